/** @import { Box, Drawing, Surface } from "./types.js" */
import { clamp, el } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const MOST_ZOOM = 2;
const LEAST_ZOOM = 0.01;

const OUTLINE_ZOOM = 0.3;
const STEP = 1.25;
const MARGIN = 32;
const DRAG_PIXELS = 4;

/**
 * A drawing that is dragged, scrolled and zoomed.
 * @implements {Surface}
 */
export class Graph {
  element = el("div", "graph");
  zoom = 1;
  #sheet = el("div", "sheet");
  #frame = el("div", "frame", this.#sheet);
  #drawing;
  #name = "";

  /** @param {Drawing} drawing @param {(box: Box, place: number) => HTMLElement} fill makes a box's element */
  constructor(drawing, fill) {
    this.#drawing = drawing;
    this.#sheet.append(arrowsOf(drawing));
    drawing.boxes.forEach((box, place) => {
      const element = fill(box, place);
      element.classList.add("box");
      Object.assign(element.style, { left: px(box.x), top: px(box.y), width: px(box.width), height: px(box.height) });
      this.#sheet.append(element);
    });
    this.element.append(this.#frame);
    this.element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.element.addEventListener("pointerdown", (event) => this.#drag(event));
    this.#setZoom(1);
  }

  prepare() {}

  dispose() {}

  /**
   * Takes the zoom that the user last gave a graph of this name, or else fits its width.
   * @param {string} name @param {number} least the zoom below which the text would be too small to read
   */
  keepZoom(name, least) {
    this.#name = `zoom of ${name}`;
    const fitting = clamp((this.element.clientWidth - MARGIN) / this.#drawing.width, least, 1);
    this.#setZoom(Number(sessionStorage.getItem(this.#name)) || fitting);
  }

  fit() {
    const { clientWidth, clientHeight } = this.element;
    const { width, height } = this.#drawing;
    this.#setZoom(Math.min(1, (clientWidth - MARGIN) / width, (clientHeight - MARGIN) / height));
    sessionStorage.removeItem(this.#name);
  }

  /** @param {number} steps */
  zoomBy(steps) {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    this.#zoomAround(STEP ** steps, x + width / 2, y + height / 2);
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    this.zoom = clamp(zoom, LEAST_ZOOM, MOST_ZOOM);
    this.#sheet.style.setProperty("--zoom", String(this.zoom));
    this.#sheet.classList.toggle("far", this.zoom < OUTLINE_ZOOM);
    this.#frame.style.width = px(this.#drawing.width * this.zoom);
    this.#frame.style.height = px(this.#drawing.height * this.zoom);
  }

  /** @param {number} factor @param {number} x @param {number} y the point of the window that stays */
  #zoomAround(factor, x, y) {
    const before = this.#frame.getBoundingClientRect();
    const old = this.zoom;
    this.#setZoom(old * factor);
    sessionStorage.setItem(this.#name, String(this.zoom));
    const after = this.#frame.getBoundingClientRect();
    const grown = this.zoom / old;
    this.element.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.#zoomAround(STEP ** clamp(-event.deltaY / 50, -1, 1), event.clientX, event.clientY);
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    if (down.button !== 0 || down.pointerType !== "mouse") return;
    const { scrollLeft, scrollTop } = this.element;
    const ended = new AbortController();
    const move = (/** @type {PointerEvent} */ now) => {
      const [dx, dy] = [now.clientX - down.clientX, now.clientY - down.clientY];
      // Capturing takes the click away from the line under the pointer, so a mere click must not.
      if (Math.hypot(dx, dy) > DRAG_PIXELS) this.element.setPointerCapture(down.pointerId);
      if (this.element.hasPointerCapture(down.pointerId)) this.element.scrollTo(scrollLeft - dx, scrollTop - dy);
    };
    addEventListener("pointermove", move, { signal: ended.signal });
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, () => ended.abort(), { signal: ended.signal });
  }
}

/** @param {number} pixels */
const px = (pixels) => `${pixels}px`;

/** @param {Drawing} drawing */
function arrowsOf({ width, height, arrows }) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("width", String(width));
  svg.setAttribute("height", String(height));
  for (const { sort, points } of arrows) {
    const [fromX = 0, fromY = 0, x = 0, y = 0] = points.slice(-4);
    const [dx, dy] = [Math.sign(x - fromX), Math.sign(y - fromY)];
    const head = [x, y, x - 7 * dx - 4 * dy, y - 7 * dy - 4 * dx, x - 7 * dx + 4 * dy, y - 7 * dy + 4 * dx];
    const arrow = document.createElementNS(SVG, "g");
    arrow.setAttribute("class", `arrow ${sort}`);
    arrow.append(shape("polyline", points), shape("polygon", head));
    svg.append(arrow);
  }
  return svg;
}

/** @param {"polyline" | "polygon"} tag @param {number[]} points */
function shape(tag, points) {
  const element = document.createElementNS(SVG, tag);
  element.setAttribute("points", points.join(" "));
  return element;
}
