/** @import { Use } from "./types.js" */
import { api, Latest } from "./api.js";
import { amount, digits, el, link, part } from "./dom.js";
import { hrefOf, pageOf } from "./route.js";
import { Rows } from "./rows.js";

/** The list of what refers to one subject. */
export class References {
  /** @type {Rows<Use>} */
  #rows = new Rows(part("references"), ({ subject, name, kind, at }) =>
    link(
      hrefOf({ ...pageOf(subject), at }),
      "",
      el("span", "name", name),
      el("span", "faint", `${kind} ${digits(at)}`),
    ),
  );
  #request = new Latest();
  #subject = "";

  /** @param {string} subject @param {string} name */
  show(subject, name) {
    const show = (/** @type {Use[]} */ uses, /** @type {string} */ count) => {
      part("reference-count").textContent = count;
      this.#rows.show(uses, subject === this.#subject ? Math.max(0, this.#rows.cursor) : 0);
    };
    if (subject !== this.#subject) show([], "…");
    this.#subject = subject;
    part("referent").textContent = name;
    this.#request.run(
      (signal) => api.references(subject, signal),
      (uses) => show(uses, amount(uses.length)),
      () => show([], "unknown"),
    );
  }

  /** Whether one of its rows leads into a subject, so that the user may be working through them. @param {string} subject */
  leadsTo(subject) {
    return this.#rows.items[this.#rows.cursor]?.subject === subject;
  }
}
