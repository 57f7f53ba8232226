import { clamp, el } from "./dom.js";
import { go } from "./route.js";

const ROW_PIXELS = 22;
const SPARE_ROWS = 10;

/**
 * A list of links of which only those in sight are in the page. One row is the current one, for the keyboard.
 * @template T
 */
export class Rows {
  /** @type {T[]} */
  items = [];
  cursor = -1;
  #sheet = el("div", "rows");
  #scroller;
  #render;
  #drawn = "";

  /** @param {HTMLElement} scroller @param {(item: T) => HTMLAnchorElement} render */
  constructor(scroller, render) {
    this.#scroller = scroller;
    this.#render = render;
    scroller.tabIndex = 0;
    scroller.append(this.#sheet);
    scroller.addEventListener("scroll", () => this.#drawIfMoved());
    scroller.addEventListener("keydown", (event) => this.handle(event));
    // Rows are made anew as the list scrolls, so none may hold the focus.
    this.#sheet.addEventListener("mousedown", (event) => event.preventDefault());
    new ResizeObserver(() => this.#drawIfMoved()).observe(scroller);
  }

  /** @param {T[]} items @param {number} cursor */
  show(items, cursor) {
    this.items = items;
    this.cursor = cursor;
    this.#sheet.style.height = `${items.length * ROW_PIXELS}px`;
    this.#draw();
  }

  /** @param {number} row */
  reveal(row) {
    const { scrollTop, clientHeight } = this.#scroller;
    const top = row * ROW_PIXELS;
    const nearest = clamp(scrollTop, top + ROW_PIXELS - clientHeight, top);
    this.#scroller.scrollTop = Math.abs(nearest - scrollTop) > 2 * ROW_PIXELS ? top - clientHeight / 2 : nearest;
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  handle(event) {
    const page = Math.floor(this.#scroller.clientHeight / ROW_PIXELS);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page }[event.key];
    const item = this.items[this.cursor];
    if (step) {
      this.cursor = clamp(this.cursor + step, 0, this.items.length - 1);
      this.reveal(this.cursor);
    } else if (event.key === "Enter" && item) {
      go(this.#render(item).hash);
    } else {
      return;
    }
    event.preventDefault();
  }

  #range() {
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PIXELS) - SPARE_ROWS);
    return { first, end: first + Math.ceil(clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS };
  }

  #drawIfMoved() {
    if (this.#drawn !== JSON.stringify(this.#range())) this.#draw();
  }

  #draw() {
    const { first, end } = this.#range();
    this.#drawn = JSON.stringify({ first, end });
    const rows = this.items.slice(first, end).map((item, i) => {
      const row = this.#render(item);
      row.tabIndex = -1;
      row.addEventListener("click", () => {
        this.cursor = first + i;
      });
      row.classList.toggle("cursor", first + i === this.cursor);
      return row;
    });
    this.#sheet.style.paddingTop = `${first * ROW_PIXELS}px`;
    this.#sheet.replaceChildren(...rows);
  }
}
