/** @import { Program, Status } from "./types.js" */
import { api, explain, Latest } from "./api.js";
import { DiagnosticsPage } from "./diagnostics-page.js";
import { byId, part } from "./dom.js";
import { Editor } from "./editor.js";
import { followKeys } from "./keys.js";
import { SideLists } from "./lists.js";
import { PipelinePage } from "./pipeline-page.js";
import { References } from "./references.js";
import { amendRoute, currentRoute, followHistory, go, goBack, hrefOf, pageOf, subjectOf } from "./route.js";
import { followStatus, notify } from "./status.js";
import { SubjectPage } from "./subject-page.js";

const PAGE_LINES = 30;
const JOB_PAUSE_MILLIS = 1000;

const lists = new SideLists();
const references = new References();
const pipelinePage = new PipelinePage();
const diagnosticsPage = new DiagnosticsPage();
const subjectPage = new SubjectPage(opened);
const editor = new Editor(saved);
const programRequest = new Latest();

/** @type {Program | null} */
let program = null;
let revision = 0;
/** The revision that the lists are of. They wait for the view, which matters more. */
let listed = 0;
let results = "";
let refreshedAt = 0;
let lastOpened = "";

/** Which of the header's pages the route belongs to. */
const currentPage = () => (["pipeline", "diagnostics"].includes(currentRoute().page) ? currentRoute().page : "subject");

function navigate() {
  const page = currentPage();
  const hasTurned = part(`${page}-page`).hidden;
  for (const each of ["subject", "pipeline", "diagnostics"]) {
    part(`${each}-page`).hidden = each !== page;
    part(`to-${each}`).ariaCurrent = each === page ? "page" : null;
  }
  document.body.dataset.page = page;
  if (page === "subject") {
    if (program) subjectPage.show(revision);
    return;
  }
  subjectPage.hide();
  loadTheRest();
  document.title = `${page} · ${program?.name ?? ""}`;
  if (page === "pipeline") {
    pipelinePage.select();
    if (hasTurned) pipelinePage.refresh();
  }
}

/** @param {string} subject @param {string} name */
function opened(subject, name) {
  const href = hrefOf(pageOf(subject));
  if (listed !== revision || (subject !== lastOpened && !references.leadsTo(subject))) references.show(subject, name);
  lastOpened = subject;
  byId("to-subject", HTMLAnchorElement).href = href;
  lists.markOpen(href);
  diagnosticsPage.showOwn(pageOf(subject).subject);
  document.title = `${name} · ${program?.name}`;
  loadTheRest();
}

function loadTheRest() {
  if (listed === revision) return;
  listed = revision;
  lists.load();
  diagnosticsPage.refresh();
}

/** @param {string} subject @param {string} now */
function saved(subject, now) {
  notify(`Saved in ${program?.model}.`);
  if (now !== subject && subject === subjectOf(currentRoute())) {
    amendRoute(pageOf(now));
    navigate();
  } else if (now !== subject && subject === "types/+") go(hrefOf(pageOf(now)));
}

/** @param {Status} status */
function follow({ revision: newest, work }) {
  if (newest !== revision) {
    revision = newest;
    programRequest.run(api.program, load, (message) => subjectPage.fail(message));
  }
  const now = `${newest} ${work.settled} ${work.job === null}`;
  const isDue = work.job ? Date.now() - refreshedAt > JOB_PAUSE_MILLIS : !work.running;
  if (now !== results && isDue) {
    results = now;
    refreshedAt = Date.now();
    if (listed === revision && !work.job) diagnosticsPage.refresh();
    if (currentPage() === "pipeline") pipelinePage.refresh();
  }
}

/** @param {Program} loaded */
function load(loaded) {
  program = loaded;
  part("program").textContent = loaded.name;
  part("edit-file").textContent = `It will be saved in ${loaded.model}.`;
  subjectPage.offer(loaded);
  navigate();
}

/** What a key is about: the token under the cursor, or else what the page shows. @param {(subject: string) => void} act */
function onTarget(act) {
  return () => {
    const subject = subjectPage.token?.replace(/^addresses\//, "functions/") ?? subjectOf(currentRoute());
    if (subject) act(subject);
  };
}

/** @param {(subject: string) => void} act */
function onPage(act) {
  return () => {
    const subject = subjectOf(currentRoute());
    if (subject) act(subject);
  };
}

/** @param {string} subject */
function comment(subject) {
  const { page, subject: entry, at } = currentRoute();
  if (page === "function") editor.comment(at && at !== entry ? `comments/${at}` : `${subject}/comment`);
  else notify("A comment goes on a function or on an instruction.");
}

/** @param {string} subject */
function editRegisters(subject) {
  if (program && currentRoute().page === "function") editor.registers(subject, program);
}

/** @param {string} subject */
function listReferences(subject) {
  const { token } = subjectPage;
  const name = token ? document.querySelector(".token.same")?.textContent : part("name").textContent;
  references.show(token ?? subject, name ?? "");
  part("references").focus();
}

/** @param {"undo" | "redo"} step */
const revert = (step) =>
  api.revert(step).then(
    () => notify(step === "undo" ? "The last edit is undone." : "The edit is made again."),
    (error) => notify(explain(error)),
  );

const help = () => byId("help", HTMLDialogElement).showModal();
const graph = () => (currentPage() === "pipeline" ? pipelinePage.graph : subjectPage.active.graph);

followKeys({
  anywhere: {
    "/": () => lists.search.select(),
    g: () => lists.search.select(),
    "?": help,
    1: () => part("to-subject").click(),
    2: () => part("to-pipeline").click(),
    3: () => part("to-diagnostics").click(),
    "+": () => graph()?.zoomBy(1),
    "=": () => graph()?.zoomBy(1),
    "-": () => graph()?.zoomBy(-1),
    0: () => graph()?.fit(),
    u: () => revert("undo"),
    U: () => revert("redo"),
    "Ctrl+z": () => revert("undo"),
    "Ctrl+Z": () => revert("redo"),
    Backspace: goBack,
  },
  onSubject: {
    n: onTarget((subject) => editor.rename(subject)),
    y: onTarget((subject) => editor.retype(subject)),
    ";": onPage(comment),
    p: onPage(editRegisters),
    x: onPage(listReferences),
    h: () => subjectPage.left.focus(),
    l: () => subjectPage.right.focus(),
    j: () => subjectPage.active.move(1),
    k: () => subjectPage.active.move(-1),
    "[": () => subjectPage.active.step(-1),
    "]": () => subjectPage.active.step(1),
    Escape: () => subjectPage.active.focus(),
  },
  inPane: {
    ArrowDown: () => subjectPage.active.move(1),
    ArrowUp: () => subjectPage.active.move(-1),
    ArrowRight: () => subjectPage.active.moveInLine(1),
    ArrowLeft: () => subjectPage.active.moveInLine(-1),
    PageDown: () => subjectPage.active.move(PAGE_LINES),
    PageUp: () => subjectPage.active.move(-PAGE_LINES),
    Home: () => subjectPage.active.move(-Infinity),
    End: () => subjectPage.active.move(Infinity),
    Enter: () => subjectPage.active.follow(),
  },
});

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const { style } = document.documentElement;
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", style.colorScheme === system ? "" : style.colorScheme);
}

/** @type {Record<string, () => void>} */
const BUTTONS = {
  theme: switchTheme,
  "show-help": help,
  undo: () => revert("undo"),
  rename: onPage((subject) => editor.rename(subject)),
  retype: onPage((subject) => editor.retype(subject)),
  registers: onPage(editRegisters),
  "new-type": () => editor.retype("types/+"),
};

document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
for (const [id, act] of Object.entries(BUTTONS)) part(id).addEventListener("click", act);
followHistory(() => {
  navigate();
  if (currentPage() === "subject") subjectPage.active.focus();
});
void followStatus(follow);
