/** @import { Entry, Pipeline } from "./types.js" */
import { api, explain, Latest } from "./api.js";
import { amount, counted, el, link, part, problem } from "./dom.js";
import { Graph } from "./graph.js";
import { currentRoute, hrefOf } from "./route.js";

const LEAST_ZOOM = 0.9;

const STATES = /** @type {const} */ ([
  ["failed", "failed"],
  ["stale", "stale"],
  ["cached", "cached"],
  ["missing", "not computed"],
]);

/** The entries as a graph, and one of them in full. */
export class PipelinePage {
  /** @type {Graph | null} */
  graph = null;
  /** @type {Pipeline | null} */
  #pipeline = null;
  #request = new Latest();
  #isLoading = false;
  #isOutdated = false;

  /** Asking takes a look at every target, so one answer is awaited before the next is asked for. */
  refresh() {
    this.#isOutdated = this.#isLoading;
    if (this.#isLoading) return;
    this.#isLoading = true;
    const done = () => {
      this.#isLoading = false;
      if (this.#isOutdated) this.refresh();
    };
    this.#request.run(
      api.pipeline,
      (pipeline) => {
        if (JSON.stringify(pipeline) !== JSON.stringify(this.#pipeline)) this.#draw(pipeline);
        done();
      },
      (message) => {
        this.#pipeline = this.graph = null;
        part("pipeline-graph").replaceChildren(problem(message));
        done();
      },
    );
  }

  /** Without a choice, the first entry that is not in order. */
  select() {
    const entries = this.#pipeline?.entries ?? [];
    const { subject } = currentRoute();
    const chosen =
      entries.find(({ id }) => id === subject) ?? entries.find(({ failed, stale }) => failed + stale) ?? entries[0];
    part("pipeline-graph")
      .querySelectorAll(".box")
      .forEach((box, place) => {
        box.ariaCurrent = entries[place] === chosen ? "true" : null;
      });
    part("entry").replaceChildren(...(chosen ? describe(chosen) : []));
  }

  /** @param {Pipeline} pipeline */
  #draw(pipeline) {
    const old = this.graph;
    const { scrollLeft = 0, scrollTop = 0 } = old?.element ?? {};
    const boxes = pipeline.entries.map(boxOf);
    this.#pipeline = pipeline;
    this.graph = new Graph(pipeline.drawing, (_, place) => boxes[place] ?? el("div", ""));
    part("pipeline-graph").replaceChildren(this.graph.element);
    this.graph.keepZoom("the pipeline", LEAST_ZOOM);
    this.graph.element.scrollTo(scrollLeft, scrollTop);
    if (!old) boxes[0]?.scrollIntoView({ block: "nearest", inline: "center" });
    this.select();
  }
}

/** @param {Entry} entry */
function boxOf(entry) {
  const [state, words] = STATES.find(([each]) => entry[each] > 0) ?? STATES[3];
  const total = entry.cached + entry.stale + entry.missing + entry.failed;
  const share = entry[state] < total && state === "cached" ? ` of ${amount(total)}` : ` ${words}`;
  const summary = state === "missing" ? words : amount(entry[state]) + share;
  const box = link(
    hrefOf({ page: "pipeline", subject: entry.id }),
    "entry",
    el("strong", "", entry.id),
    el("div", "", el("span", "faint grow", entry.to), el("span", `state ${state}`, summary)),
    meterOf(entry),
  );
  box.draggable = false;
  return box;
}

/** @param {Entry} entry */
function meterOf(entry) {
  const shares = STATES.map(([state]) => {
    const share = el("span", `state ${state}`);
    share.style.flexGrow = String(entry[state]);
    share.hidden = entry[state] === 0;
    return share;
  });
  return el("div", "meter", ...shares);
}

/** @param {Entry} entry */
function describe(entry) {
  const fact = (/** @type {string} */ term, /** @type {(Node | string)[]} */ ...value) =>
    value.length ? [el("dt", "faint", term), el("dd", "", ...value)] : [];
  const compute = el("button", "primary", "Compute all");
  compute.addEventListener("click", () =>
    api.startJob(entry.id).catch((error) => compute.after(problem(explain(error)))),
  );
  return [
    el("div", "title", el("h1", "grow", entry.id), compute),
    el(
      "div",
      "counts",
      ...STATES.map(([state, words]) =>
        el("div", entry[state] ? `state ${state}` : "faint", el("b", "", amount(entry[state])), ` ${words}`),
      ),
    ),
    el(
      "dl",
      "",
      ...fact("pipe", entry.pipe),
      ...fact("turns", `${entry.from} → ${entry.to}`),
      ...fact("reads", ...entry.reads.map((id) => link(hrefOf({ page: "pipeline", subject: id }), "", id))),
      ...Object.entries(entry.options).flatMap(([name, value]) => fact(name, value)),
    ),
    ...entry.reasons.map(({ state, reason, targets, functions }) =>
      el(
        "div",
        "reason",
        el("b", `state ${state}`, `${counted(targets, "target")} ${state}`),
        el("p", "", reason),
        ...functions.map(({ entry: subject, name }) =>
          link(hrefOf({ subject, right: `stages/${entry.id}` }), "", name),
        ),
      ),
    ),
  ];
}
