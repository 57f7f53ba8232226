/** @import { Side, Surface, View } from "./types.js" */
import { clamp, digits, el } from "./dom.js";
import { Graph } from "./graph.js";
import { renderLine, tokensOf } from "./line.js";
import { Listing } from "./listing.js";

/** One view on the screen, with its cursor and the lines that are marked. */
export class Code {
  /** @type {Surface} */
  surface;
  cursor = -1;
  /** The place of the selected token in the cursor's line, or -1. */
  place = -1;
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  /** @type {Set<string>} */
  #addresses = new Set();
  /** The subject whose uses are marked. */
  #named = "";
  #side;
  /** Stands in where no line has the address. */
  #nearest = -1;

  /** @param {View} view @param {Side} side @param {(line: number, place: number) => void} clicked */
  constructor(view, side, clicked) {
    this.#side = side;
    this.view = view;
    const row = (/** @type {number} */ index) => this.#render(index);
    this.surface = view.drawing
      ? new Graph(view.drawing, ({ first, count }) =>
          el("div", "", ...Array.from({ length: count }, (_, i) => row(first + i))),
        )
      : new Listing(view.lines, row);
    this.surface.element.addEventListener("click", ({ target, detail }) => {
      const [line, token] = [".line", ".token"].map((sort) => target instanceof Element && target.closest(sort));
      if (line instanceof HTMLElement && detail <= 1)
        clicked(Number(line.dataset.line), token instanceof HTMLElement ? Number(token.dataset.place) : -1);
    });
  }

  /** Those of the cursor's line. */
  get tokens() {
    const line = this.view.lines[this.cursor];
    return line ? tokensOf(line, this.#side) : [];
  }

  /** @param {string} subject */
  markUses(subject) {
    if (subject === this.#named) return;
    this.#named = subject;
    for (const [index, row] of this.#rows) this.#decorate(index, row);
  }

  /**
   * Marks what comes from these instructions. Unless it has the selection, its cursor goes to a line that stands for the first.
   * @param {string[]} addresses @param {boolean} hasSelection
   */
  mark(addresses, hasSelection) {
    const [first] = addresses;
    const { lines } = this.view;
    const exact = lines.flatMap((line, index) =>
      first && (line.address === first || line.others.includes(first)) ? [index] : [],
    );
    this.#addresses = new Set(addresses);
    this.#nearest = first && exact.length === 0 ? this.#closestTo(BigInt(first)) : -1;
    if (!hasSelection) {
      this.place = -1;
      const isCode = (/** @type {number} */ index) => !/:$|^ *(;|\/\*)/.test(lines[index]?.text ?? "");
      if (!exact.includes(this.cursor)) this.cursor = exact.find(isCode) ?? exact[0] ?? this.#nearest;
    }
    for (const [index, row] of this.#rows) this.#decorate(index, row);
  }

  /** @param {number} lines */
  lineAfterMoving(lines) {
    return this.cursor < 0 ? this.view.start : clamp(this.cursor + lines, 0, this.view.lines.length - 1);
  }

  /** @param {number} line @param {"start" | "center" | "nearest"} where it goes unless it is in sight; "start" always moves it */
  reveal(line, where) {
    this.surface.prepare(line);
    const row = this.#rows.get(line)?.getBoundingClientRect();
    if (!row) return;
    const { element } = this.surface;
    const { top, left } = element.getBoundingClientRect();
    const above = row.top - top - row.height / 2;
    const below = row.bottom + row.height - top - element.clientHeight;
    const isAside = this.view.drawing !== null && (row.left < left || row.right > left + element.clientWidth);
    const sideways = isAside ? row.left + row.width / 2 - left - element.clientWidth / 2 : 0;
    const needed = Math.min(above, 0) + Math.max(below, 0);
    const down = {
      start: above - (this.view.drawing ? row.height : 0),
      nearest: needed,
      center: needed && above - element.clientHeight / 3,
    };
    element.scrollBy(sideways, down[where]);
  }

  /** Optimised code keeps few addresses. What an instruction computed is most often used by a later one. @param {bigint} wanted */
  #closestTo(wanted) {
    let best = -1;
    let least = 0n;
    this.view.lines.forEach(({ address }, index) => {
      if (!address) return;
      const ahead = BigInt(address) - wanted;
      const distance = ahead < 0n ? -4n * ahead : ahead;
      if (best < 0 || distance < least) [best, least] = [index, distance];
    });
    return best;
  }

  /** @param {number} index */
  #render(index) {
    const line = this.view.lines[index];
    if (!line) throw new RangeError(`the view has no line ${index}`);
    const row = renderLine(line, this.view.language, tokensOf(line, this.#side));
    row.dataset.line = String(index);
    if (line.address) row.dataset.address = digits(line.address);
    row.classList.toggle("again", line.address === this.view.lines[index - 1]?.address);
    this.#rows.set(index, row);
    this.#decorate(index, row);
    return row;
  }

  /** @param {number} index @param {HTMLElement} row */
  #decorate(index, row) {
    const { address = null, others = [] } = this.view.lines[index] ?? {};
    row.classList.toggle(
      "marked",
      [address, ...others].some((each) => each && this.#addresses.has(each)),
    );
    for (const token of row.children) {
      if (!(token instanceof HTMLElement && token.dataset.subject)) continue;
      token.classList.toggle("same", token.dataset.subject === this.#named);
      token.classList.toggle("chosen", index === this.cursor && token.dataset.place === String(this.place));
    }
    row.classList.toggle("near", index === this.#nearest);
    row.classList.toggle("cursor", index === this.cursor);
  }
}
