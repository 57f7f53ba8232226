/** @import { Description, FunctionDetail, Program, Route } from "./types.js" */
import { api, Latest } from "./api.js";
import { clamp, counted, el, part } from "./dom.js";
import { OWN_VIEWS, Pane } from "./pane.js";
import { amendRoute, currentRoute, pageOf, subjectOf } from "./route.js";

const FAVOURITE_KINDS = ["ReadableC", "DecompiledC", "StackAccessesSegregated", "CSVsPromoted"];
const LEAST_PERCENT = 15;

/** A function at two stages, or data, an import or a type in one pane. */
export class SubjectPage {
  left = this.#pane("left");
  right = this.#pane("right");
  /** The pane that the keyboard moves in. */
  active = this.right;
  #stages = { left: "disassembly", right: "" };
  /** @type {string[]} */
  #offered = [];
  #favourite = "disassembly";
  /** The subject of the link that the mouse is on, unless a key has moved the selection since. */
  #pointedAt = "";
  #request = new Latest();
  #opened;

  /** @param {(subject: string, name: string) => void} opened hears of a subject once its views are there */
  constructor(opened) {
    this.#opened = opened;
    part("panes").append(this.left.element, divider(part("panes")), this.right.element);
    part("panes").addEventListener("mousemove", ({ target, movementX, movementY }) => {
      const token = target instanceof Element && target.closest("a.token");
      if (movementX || movementY) this.#pointAt(token instanceof HTMLElement ? String(token.dataset.subject) : "");
    });
    part("panes").addEventListener("mouseleave", () => this.#pointAt(""));
    this.#activate(this.right);
  }

  /** What is under the mouse or the cursor, if that names anything. */
  get token() {
    const { code } = this.active;
    const subject = this.#pointedAt || code?.tokens[code.place]?.subject;
    return subject ?? null;
  }

  /** @param {Program} program */
  offer(program) {
    this.#offered = [...Object.keys(OWN_VIEWS), ...program.stages.map(({ id }) => `stages/${id}`)];
    const favourites = FAVOURITE_KINDS.map((wanted) => program.stages.find(({ kind }) => kind === wanted));
    const favourite = favourites.find(Boolean) ?? program.stages.at(-1);
    this.#favourite = favourite ? `stages/${favourite.id}` : "disassembly";
    this.left.offer(program);
    this.right.offer(program);
  }

  /** Shows what the route names. @param {number} revision */
  show(revision) {
    const route = currentRoute();
    const offered = (/** @type {(string | null)[]} */ ...wishes) =>
      wishes.find((wish) => wish && this.#offered.includes(wish));
    this.#stages = {
      left: offered(route.left, this.#stages.left) ?? "disassembly",
      right: offered(route.right, this.#stages.right) ?? this.#favourite,
    };
    this.#pointedAt = "";
    for (const [pane, stage] of this.#panesFor(route)) pane.expect(subjectOf(route) ?? "", stage);
    this.#request.run(
      (signal) => resolve(route, signal),
      (found) => void this.#display(found, revision),
      (message) => this.fail(message),
    );
  }

  hide() {
    this.#request.cancel();
    for (const pane of [this.left, this.right]) pane.expect("", "");
  }

  /** @param {string} message */
  fail(message) {
    for (const id of ["name", "extent", "prototype"]) part(id).replaceChildren();
    this.left.fail("");
    this.right.fail(message);
  }

  /** @param {Route} route @returns {[Pane, string][]} */
  #panesFor({ page }) {
    return page === "function"
      ? [
          [this.right, this.#stages.right],
          [this.left, this.#stages.left],
        ]
      : [[this.right, "view"]];
  }

  /** @param {Awaited<ReturnType<typeof resolve>>} found @param {number} revision */
  async #display({ detail, asked, at }, revision) {
    const isFunction = "entry" in detail;
    const subject = isFunction ? `functions/${detail.entry}` : detail.subject;
    const name = isFunction ? detail.name : detail.title;
    const stages = isFunction ? this.#stages : { left: null, right: null };
    amendRoute({ ...pageOf(subject), ...stages, ...(currentRoute().at === asked ? { at } : {}) });
    part("subject-page").dataset.sort = currentRoute().page;
    part("name").textContent = part("name").title = name;
    part("extent").textContent = isFunction ? `${detail.entry} · ${counted(detail.size, "byte")}` : currentRoute().page;
    part("prototype").replaceChildren(...(isFunction ? prototypeOf(detail) : []));
    if (!isFunction) {
      this.left.fail("");
      this.#activate(this.right);
    }
    const loads = this.#panesFor(currentRoute()).map(([pane, stage]) => pane.show(subject, stage, revision));
    this.#mark();
    for (const pane of [this.left, this.right]) pane.restore();
    await Promise.all(loads);
    if (subjectOf(currentRoute()) === subject) this.#opened(subject, name);
  }

  /** Brings both panes in line with the route. */
  #mark() {
    const { at } = currentRoute();
    const selections = [this.left, this.right].map((pane) => ({ pane, addresses: pane.takeSelection() }));
    const own = at ? [at] : [];
    const related = selections.find(({ addresses }) => addresses)?.addresses ?? own;
    for (const { pane, addresses } of selections) pane.code?.mark(addresses ? own : related, addresses !== null);
    this.#markUses();
  }

  #markUses() {
    for (const pane of [this.left, this.right]) pane.code?.markUses(this.token ?? "");
  }

  /** @param {string} subject */
  #pointAt(subject) {
    this.#pointedAt = subject;
    this.#markUses();
  }

  /** @param {"left" | "right"} side */
  #pane(side) {
    const pane = new Pane(side, () => {
      this.#pointedAt = "";
      this.#activate(pane);
      this.#mark();
      const { code } = pane === this.left ? this.right : this.left;
      code?.reveal(code.cursor, "center");
    });
    pane.element.addEventListener("focusin", () => this.#activate(pane));
    pane.element.addEventListener("displayed", (event) => {
      const isNew = event instanceof CustomEvent && event.detail;
      if (isNew && currentRoute().line?.startsWith(side)) this.#activate(pane);
      this.#mark();
      if (isNew) pane.restore();
    });
    return pane;
  }

  /** @param {Pane} pane */
  #activate(pane) {
    this.active = pane;
    for (const each of [this.left, this.right]) each.element.classList.toggle("active", each === pane);
  }
}

/**
 * What a route stands for: without a subject the program's start, and for an address the instruction or the data that holds it.
 * @param {Route} route @param {AbortSignal} signal
 */
async function resolve(route, signal) {
  const named = subjectOf(route);
  const isAddress = route.page === "data" && route.subject;
  const address = isAddress ? (route.at ?? route.subject) : route.page === "function" && !route.line && route.at;
  const place = address ? await api.locate(address, signal) : null;
  const subject = (isAddress ? place?.subject : named) ?? (await api.start(signal)).subject;
  /** @type {FunctionDetail | Description} */
  const detail = await api.describe(subject, signal);
  return { detail, asked: route.at, at: place && !route.line ? place.at : route.at };
}

/** What the model file states stands out from what was detected. @param {FunctionDetail} detail */
function prototypeOf({ arguments: takes, returns, stackArguments, noreturn, stated }) {
  if (!takes || !returns) return ["no prototype"];
  const fact = (/** @type {unknown} */ given, /** @type {string} */ text) =>
    Object.assign(el("span", given === null ? "" : "stated", text), {
      title: given === null ? "detected" : "stated in the model",
    });
  return [
    fact(stated.arguments, `(${takes.join(", ")})`),
    ...(stackArguments ? [" + ", fact(stated.stackArguments, `${stackArguments} on the stack`)] : []),
    " → ",
    noreturn ? fact(stated.noreturn, "noreturn") : fact(stated.returns, returns.join(", ") || "nothing"),
  ];
}

/** The line between the panes, which is dragged to give one more room. @param {HTMLElement} panes */
function divider(panes) {
  const line = el("div", "divider");
  panes.style.setProperty("--left", sessionStorage.getItem("divider"));
  line.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    line.setPointerCapture(event.pointerId);
  });
  line.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (!line.hasPointerCapture(pointerId)) return;
    const { left, width } = panes.getBoundingClientRect();
    const share = `${clamp((100 * (clientX - left)) / width, LEAST_PERCENT, 100 - LEAST_PERCENT)}%`;
    panes.style.setProperty("--left", share);
    sessionStorage.setItem("divider", share);
  });
  return line;
}
