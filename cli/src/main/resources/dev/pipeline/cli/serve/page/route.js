/** @import { Route } from "./types.js" */

/** Browsers ignore a page that changes its URL more often than about twenty times a second. */
const PAUSE_MILLIS = 150;

/** The server's route for what each page shows. @type {Record<string, string | undefined>} */
const FOLDERS = { function: "functions", data: "data", import: "imports", type: "types" };

/** What the URL says, or will say in a moment. */
let current = fromLocation();
let isWritten = true;
let timer = 0;
let changedAt = 0;

/** @returns {Route} */
function fromLocation() {
  const [path = "", query = ""] = location.hash.slice(1).split("?");
  const [, page = "", subject] = path.split("/");
  const options = new URLSearchParams(query);
  const at = options.get("at") ?? "";
  return {
    page: page === "pipeline" || page === "diagnostics" || Object.hasOwn(FOLDERS, page) ? page : "function",
    subject: subject ? new URLSearchParams(`s=${subject}`).get("s") : null,
    left: options.get("left"),
    right: options.get("right"),
    at: /^0x[\da-f]+$/i.test(at) ? `0x${BigInt(at).toString(16)}` : null,
    line: options.get("line"),
    scroll: history.state?.scroll ?? {},
  };
}

export const currentRoute = () => current;

/** The server's route for what a route shows, if it is about the program. @param {Route} route */
export function subjectOf({ page, subject }) {
  return FOLDERS[page] && subject ? `${FOLDERS[page]}/${encodeURIComponent(subject)}` : null;
}

/** The page that shows one of the server's subjects, or the function or the type that it is part of. @param {string} subject */
export function pageOf(subject) {
  const [folder, name = ""] = subject.split("/");
  const page = Object.keys(FOLDERS).find((each) => FOLDERS[each] === folder) ?? "function";
  return { page, subject: decodeURIComponent(name) };
}

/** A link that names no stages keeps those in use. @param {Partial<Route>} route */
export function hrefOf({ page = "function", subject, left, right, at, line }) {
  const query = Object.entries({ left, right, at, line }).flatMap(([key, value]) => (value ? [`${key}=${value}`] : []));
  return `#/${page}${subject ? `/${encodeURIComponent(subject)}` : ""}${query.length ? `?${query.join("&")}` : ""}`;
}

/** Changes the route without a step in the history. @param {Partial<Route>} change */
export function amendRoute(change) {
  current = { ...current, ...change };
  isWritten = false;
  if (hrefOf(current) !== location.hash && Date.now() - changedAt > PAUSE_MILLIS) write();
  else timer ||= window.setTimeout(write, 2 * PAUSE_MILLIS);
}

/** Takes a step in the history. @param {string} href */
export function go(href) {
  write();
  if (href !== location.hash) history.pushState(null, "", href);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function goBack() {
  write();
  history.back();
}

/** Calls back at each step in the history. Every link of the page becomes one. @param {() => void} arrived */
export function followHistory(arrived) {
  addEventListener("popstate", () => {
    current = fromLocation();
    isWritten = true;
    arrived();
  });
  addEventListener("beforeunload", write);
  addEventListener("click", (event) => {
    const anchor = event.target instanceof Element && event.target.closest("a");
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // The second half of a double click may land on the page that the first one opened.
    if (event.detail <= 1) go(anchor.hash);
  });
}

function write() {
  clearTimeout(timer);
  timer = 0;
  if (isWritten) return;
  if (hrefOf(current) !== location.hash) changedAt = Date.now();
  history.replaceState({ scroll: current.scroll }, "", hrefOf(current));
  isWritten = true;
}
