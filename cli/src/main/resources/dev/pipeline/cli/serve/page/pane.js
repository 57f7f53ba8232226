/** @import { Program, Side, View } from "./types.js" */
import { api, Latest } from "./api.js";
import { Code } from "./code.js";
import { clamp, counted, el, problem } from "./dom.js";
import { Graph } from "./graph.js";
import { amendRoute, currentRoute, go, hrefOf } from "./route.js";

/** The views of a function that are no stage of the pipeline. */
export const OWN_VIEWS = { disassembly: "Disassembly", neighbours: "Callers and callees" };
const LEAST_READABLE_ZOOM = 0.85;

/** @type {Record<string, string | undefined>} */
const LEGEND = { taken: "taken", otherwise: "not taken", case: "case", goto: "goto", "scope-closer": "scope closer" };

/** One side of a page: a choice of stage, and the subject at that stage. The route holds what is selected in it. */
export class Pane {
  #choice = el("select", "");
  #summary = el("span", "faint summary");
  #body = el("div", "body");
  element = el("section", "pane", el("div", "bar", this.#choice, this.#summary), this.#body);
  #request = new Latest();
  #preview = new Latest();
  /** The stage that has one. */
  #previewed = "";
  /** @type {Code | null} */
  #code = null;
  /** The subject and the stage that are on the screen, and those that the route names. */
  #shown = "";
  #wanted = "";
  #revision = 0;
  #loaded = Promise.resolve();
  #side;
  #selected;

  /** @param {Side} side @param {() => void} selected */
  constructor(side, selected) {
    this.#side = side;
    this.#selected = selected;
    this.element.id = side;
    this.#body.tabIndex = 0;
    this.#choice.ariaLabel = `Stage on the ${side}`;
    this.#choice.addEventListener("change", () => {
      const route = currentRoute();
      go(hrefOf({ ...route, [side]: this.#choice.value, line: route.line?.startsWith(side) ? null : route.line }));
    });
  }

  /** The view, unless it is one that the route has left, which takes no more keys or clicks. */
  get code() {
    return this.#shown === this.#wanted ? this.#code : null;
  }

  get graph() {
    return this.code?.surface instanceof Graph ? this.code.surface : null;
  }

  /** @param {Program} program */
  offer({ stages }) {
    const { value } = this.#choice;
    this.#previewed = `stages/${stages.findLast(({ kind }) => kind === "ReadableC")?.id}`;
    this.#choice.replaceChildren(
      ...Object.entries(OWN_VIEWS).map(([view, words]) => new Option(words, view)),
      ...stages.map(({ id, kind }) => new Option(`${kind}  ·  ${id}`, `stages/${id}`)),
    );
    this.#choice.value = value;
  }

  /** The old view stays in sight until the new one is there. @param {string} subject @param {string} stage */
  expect(subject, stage) {
    if (this.#wanted === `${subject}/${stage}`) return;
    this.#wanted = `${subject}/${stage}`;
    this.#request.cancel();
    this.#revision = 0;
    this.#choice.value = stage;
    this.element.ariaBusy = "true";
    this.element.classList.toggle("left-behind", !this.code);
  }

  /** @param {string} subject @param {string} stage @param {number} revision */
  show(subject, stage, revision) {
    this.expect(subject, stage);
    if (this.#revision !== revision) {
      this.#revision = revision;
      this.element.ariaBusy = "true";
      if (this.code && stage === this.#previewed)
        this.#preview.run(
          (signal) => api.view(subject, "preview", signal),
          (view) => {
            if (!this.code || this.element.ariaBusy !== "true") return;
            this.#display(view, stage);
            this.element.ariaBusy = "true";
            this.element.classList.add("preview");
          },
          () => {},
        );
      this.#loaded = this.#request.run(
        (signal) => api.view(subject, stage, signal),
        (view) => this.#display(view, stage),
        (message) => this.fail(message),
      );
    }
    return this.#loaded;
  }

  /** @param {string} message */
  fail(message) {
    this.#request.cancel();
    this.#shown = this.#wanted = "";
    this.#replace(null, message ? problem(message) : el("p", ""));
    this.#summary.replaceChildren();
  }

  /** Puts the cursor on the line that the route names, and gives the instructions that it comes from. */
  takeSelection() {
    const { at, line } = currentRoute();
    const [side, index, place = -1] = line?.split(":") ?? [];
    const { code } = this;
    const own = code?.view.lines[Number(index)];
    // An edit may have moved the lines, and then only the address still holds. A label has none.
    if (!code || side !== this.#side || !own || (own.address && own.address !== at)) return null;
    code.cursor = Number(index);
    code.place = Number(place);
    return at ? [at, ...own.others] : [];
  }

  /** Scrolls to where it was when the route was left, or else to the selection. */
  restore() {
    const { code } = this;
    const position = currentRoute().scroll[this.#side];
    if (position) code?.surface.element.scrollTo(...position);
    else code?.reveal(code.cursor, "center");
  }

  focus() {
    this.#body.focus();
  }

  /** @param {number} lines */
  move(lines) {
    if (!this.code) return;
    const line = this.code.lineAfterMoving(lines);
    this.code.reveal(line, "nearest");
    this.#select(line, -1);
  }

  /** @param {number} tokens */
  moveInLine(tokens) {
    if (this.code && this.code.cursor >= 0)
      this.#select(this.code.cursor, clamp(this.code.place + tokens, -1, this.code.tokens.length - 1));
  }

  /** Without a selected token, the first call of the line, or else its first link. */
  follow() {
    const { tokens = [], place = -1 } = this.code ?? {};
    const call = tokens.find(({ isLink, subject }) => isLink && /^(functions|imports)\//.test(subject));
    const { href } = tokens[place] ?? call ?? tokens.find(({ isLink }) => isLink) ?? {};
    if (href) go(href);
  }

  /** @param {number} stages */
  step(stages) {
    this.#choice.selectedIndex = clamp(this.#choice.selectedIndex + stages, 0, this.#choice.length - 1);
    this.#choice.dispatchEvent(new Event("change"));
  }

  /** @param {number} line @param {number} place */
  #select(line, place) {
    if (!this.code) return;
    amendRoute({
      at: this.code.view.lines[line]?.address ?? null,
      line: [this.#side, line, ...(place < 0 ? [] : [place])].join(":"),
    });
    this.#selected();
  }

  /** @param {View} view @param {string} stage */
  #display(view, stage) {
    const old = this.code;
    const { scrollLeft = 0, scrollTop = 0 } = old?.surface.element ?? {};
    const code = new Code(view, this.#side, (line, place) => this.#select(line, place));
    const { element } = code.surface;
    this.#shown = this.#wanted;
    this.#replace(code, element);
    this.#summary.replaceChildren(...summaryOf(view));
    this.graph?.keepZoom(stage, LEAST_READABLE_ZOOM);
    if (old) element.scrollTo(scrollLeft, scrollTop);
    else code.reveal(view.start, view.drawing && view.language === "text" ? "center" : "start");
    element.dispatchEvent(new CustomEvent("displayed", { bubbles: true, detail: !old }));
    element.addEventListener("scroll", () => {
      if (this.code === code)
        amendRoute({ scroll: { ...currentRoute().scroll, [this.#side]: [element.scrollLeft, element.scrollTop] } });
    });
  }

  /** @param {Code | null} code @param {HTMLElement} content */
  #replace(code, content) {
    const hadFocus = this.#body.contains(document.activeElement);
    this.#code?.surface.dispose();
    this.#code = code;
    this.element.ariaBusy = "false";
    this.element.classList.remove("left-behind", "preview");
    this.#body.replaceChildren(content);
    if (hadFocus) this.focus();
  }
}

/** @param {View} view */
function summaryOf({ lines, drawing }) {
  if (!drawing) return [counted(lines.length, "line")];
  const sorts = new Set(drawing.arrows.map(({ sort }) => sort));
  const keys = Object.entries(LEGEND).filter(([sort]) => sorts.has(sort));
  return [
    ...keys.map(([sort, words = ""]) => el("span", `key ${sort}`, words)),
    counted(drawing.boxes.length, "block"),
  ];
}
