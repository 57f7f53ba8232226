/** @typedef {Record<string, (() => void) | undefined>} Keys */

/**
 * Hands each key that no field or dialog wants to its action.
 * @param {{ anywhere: Keys, onSubject: Keys, inPane: Keys }} keys those of a pane mean something else to a button or a list
 */
export function followKeys({ anywhere, onSubject, inPane }) {
  addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.defaultPrevented || !(target instanceof Element) || document.querySelector("dialog[open]")) return;
    if (target instanceof HTMLInputElement) {
      if (event.key === "Escape") target.blur();
      return;
    }
    const modifier = event.getModifierState("AltGraph")
      ? ""
      : event.altKey
        ? "Alt+"
        : event.ctrlKey || event.metaKey
          ? "Ctrl+"
          : "";
    const isInPane = target === document.body || target.closest(".pane .body");
    const own = document.body.dataset.page === "subject" ? { ...onSubject, ...(isInPane ? inPane : {}) } : {};
    const action = { ...anywhere, ...own }[modifier + event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  });
}
