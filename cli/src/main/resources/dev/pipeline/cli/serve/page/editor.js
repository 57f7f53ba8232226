/** @import { Change, Description, FunctionDetail, Program, Typed } from "./types.js" */
import { api, explain, Refusal } from "./api.js";
import { byId, el, part } from "./dom.js";

const CONFLICT = 409;
const REGISTERS_HINTED = 8;

/**
 * @typedef {{ key: string, label: string, hint?: string, lines?: number, parse?: (text: string) => Typed }} Field
 * @typedef {{ field: Field, input: HTMLInputElement | HTMLTextAreaElement, detect: HTMLInputElement, isTouched: boolean }} Row
 */

/** @param {string} text */
const registers = (text) => text.split(/[\s,()[\]]+/).filter(Boolean);

/** The usual ones come first, and an error lists them all. @param {string[]} names */
const firstOf = (names) => `${names.slice(0, REGISTERS_HINTED).join(" ")} …`;

/** The dialog that changes what the model says of a subject. It opens at once, and takes keys while the values are fetched. */
export class Editor {
  #dialog = byId("edit", HTMLDialogElement);
  #form = byId("edit-form", HTMLFormElement);
  #save = byId("edit-save", HTMLButtonElement);
  #subject = "";
  /** What the model said when it was last asked. @type {Promise<Change | null>} */
  #stated = Promise.resolve(null);
  /** @type {Row[]} */
  #rows = [];
  #saved;

  /** @param {(subject: string, now: string) => void} saved hears of the subject's route before and after */
  constructor(saved) {
    this.#saved = saved;
    part("edit-cancel").addEventListener("click", () => this.#dialog.close());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.#submit();
    });
    this.#form.addEventListener("keydown", (event) => {
      const breaksLine = event.shiftKey || (this.#subject.startsWith("types/") && !event.ctrlKey && !event.metaKey);
      if (event.key !== "Enter" || !(event.target instanceof HTMLTextAreaElement) || breaksLine) return;
      event.preventDefault();
      this.#form.requestSubmit();
    });
  }

  /** @param {string} subject */
  rename(subject) {
    this.#open("Rename", subject, [{ key: "name", label: "Name" }]);
  }

  /** @param {string} subject */
  retype(subject) {
    if (/^types\/[^/]*$/.test(subject))
      this.#open("Define", subject, [{ key: "text", label: "C", lines: 18, hint: "Ctrl and Enter saves." }]);
    else
      this.#open("Declare", /^functions\/[^/]*$/.test(subject) ? `${subject}/prototype` : subject, [
        { key: "text", label: "C" },
      ]);
  }

  /** @param {string} subject */
  comment(subject) {
    this.#open("Comment on", subject, [
      { key: "text", label: "Comment", lines: 3, hint: "Shift and Enter starts a new line." },
    ]);
  }

  /** @param {string} subject @param {Program} program */
  registers(subject, program) {
    this.#open("Registers of", subject, [
      { key: "arguments", label: "Arguments", hint: firstOf(program.argumentRegisters), parse: registers },
      { key: "returns", label: "Returns", hint: firstOf(program.returnRegisters), parse: registers },
      { key: "stackArguments", label: "Stack arguments", hint: "bytes" },
      { key: "noreturn", label: "Never returns", hint: "true or false" },
    ]);
  }

  /** @param {string} verb @param {string} subject @param {Field[]} fields */
  #open(verb, subject, fields) {
    const rows = fields.map(rowOf);
    this.#subject = subject;
    this.#rows = rows;
    part("edit-title").textContent = `${verb} …`;
    showProblem("");
    part("edit-fields").replaceChildren(
      ...rows.flatMap(({ field, input, detect }) => [
        Object.assign(el("label", "", field.label), { htmlFor: input.id }),
        input,
        el("label", "faint", detect, field.label === "Comment" ? "none" : "automatic"),
        el("small", "faint", field.hint ?? ""),
      ]),
    );
    this.#dialog.showModal();
    rows[0]?.input.focus();
    this.#stated = api.describe(subject, null).then(
      (detail) => {
        if (rows === this.#rows) fill(verb, rows, detail);
        return { ...detail.stated };
      },
      (error) => {
        if (rows === this.#rows) showProblem(explain(error));
        return null;
      },
    );
  }

  /** Sends only the fields that were touched, each with what the model said of it. */
  async #submit() {
    if (this.#save.disabled) return;
    this.#save.disabled = true;
    const subject = this.#subject;
    const touched = this.#rows.filter(({ isTouched }) => isTouched);
    try {
      const stated = await this.#stated;
      if (!stated) return;
      /** @type {[Change, Change]} */
      const [change, expected] = [{}, "text" in stated ? stated : {}];
      for (const { field, input, detect } of touched) {
        change[field.key] = detect.checked ? null : (field.parse?.(input.value) ?? (input.value.trim() || null));
        expected[field.key] = stated[field.key] ?? null;
      }
      const answer = touched.length > 0 && (await api.edit(subject, change, expected));
      this.#dialog.close();
      if (answer) this.#saved(subject, "subject" in answer ? answer.subject : subject);
    } catch (error) {
      const isConflict = error instanceof Refusal && error.status === CONFLICT;
      if (isConflict)
        this.#stated = api.describe(subject, null).then(
          ({ stated }) => ({ ...stated }),
          () => null,
        );
      showProblem(explain(error) + (isConflict ? "\nSave again to replace that." : ""));
    } finally {
      this.#save.disabled = false;
    }
  }
}

/** @param {string} message */
function showProblem(message) {
  part("edit-problem").textContent = message;
  part("edit-problem").hidden = !message;
}

/** @param {Field} field @returns {Row} */
function rowOf(field) {
  const input = field.lines ? Object.assign(el("textarea", ""), { rows: field.lines }) : el("input", "");
  Object.assign(input, { id: `edit-${field.key}`, autocomplete: "off", spellcheck: false });
  const detect = Object.assign(el("input", ""), { type: "checkbox" });
  const row = { field, input, detect, isTouched: false };
  input.addEventListener("input", () => {
    detect.checked = false;
    row.isTouched = true;
  });
  detect.addEventListener("change", () => {
    row.isTouched = true;
  });
  return row;
}

/** Leaves alone what the user has typed meanwhile. @param {string} verb @param {Row[]} rows @param {FunctionDetail | Description} detail */
function fill(verb, rows, detail) {
  /** @type {[Record<string, unknown>, Record<string, unknown>]} */
  const [shown, stated] = [{ ...detail }, { ...detail.stated }];
  part("edit-title").textContent = `${verb} ${"title" in detail ? detail.title : detail.name}`;
  for (const { field, input, detect } of rows.filter(({ isTouched }) => !isTouched)) {
    input.value = [stated[field.key] ?? shown[field.key] ?? ""].flat().join(", ");
    detect.checked = (stated[field.key] ?? stated.text ?? null) === null;
    if (input === document.activeElement && !field.lines) input.select();
  }
}
