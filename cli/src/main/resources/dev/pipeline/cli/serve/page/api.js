/** @import { Change, Description, Diagnostic, FunctionDetail, Lists, Location, Pipeline, Program, Status, Use, View } from "./types.js" */

/** The server answered, with an error. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @template T
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<T>}
 */
async function call(path, options) {
  const response = await fetch(`api/${path}`, options);
  const body = await response.json();
  if (!response.ok) throw new Refusal(response.status, body.error);
  return body;
}

export const api = {
  /** @type {(after: number, signal: AbortSignal) => Promise<Status>} */
  status: (after, signal) => call(`status?after=${after}`, { signal }),
  /** @type {(signal: AbortSignal) => Promise<Program>} */
  program: (signal) => call("program", { signal }),
  /** @type {<K extends keyof Lists>(name: K, signal: AbortSignal) => Promise<Lists[K]>} */
  list: (name, signal) => call(name, { signal }),
  /** @type {(signal: AbortSignal) => Promise<Location>} */
  start: (signal) => call("start", { signal }),
  /** @type {(address: string, signal: AbortSignal) => Promise<Location>} */
  locate: (address, signal) => call(`addresses/${address}`, { signal }),
  /** @type {(subject: string, signal: AbortSignal | null) => Promise<FunctionDetail | Description>} */
  describe: (subject, signal) => call(subject, { signal }),
  /** @type {(subject: string, signal: AbortSignal) => Promise<Use[]>} */
  references: (subject, signal) => call(`${subject}/references`, { signal }),
  /** @type {(subject: string, stage: string, signal: AbortSignal) => Promise<View>} */
  view: (subject, stage, signal) => call(`${subject}/${stage}`, { signal }),
  /** @type {(signal: AbortSignal) => Promise<Pipeline>} */
  pipeline: (signal) => call("pipeline", { signal }),
  /** @type {(signal: AbortSignal) => Promise<Diagnostic[]>} */
  diagnostics: (signal) => call("diagnostics", { signal }),
  /** @type {(subject: string, change: Change, expected: Change) => Promise<FunctionDetail | Location>} */
  edit: (subject, change, expected) =>
    call(subject, { method: "PATCH", body: JSON.stringify({ ...change, expected }) }),
  /** @type {(step: "undo" | "redo") => Promise<Status>} */
  revert: (step) => call(step, { method: "POST" }),
  /** @type {(entry: string) => Promise<Status>} */
  startJob: (entry) => call("job", { method: "PUT", body: JSON.stringify({ entry }) }),
  /** @type {() => Promise<Status>} */
  cancelJob: () => call("job", { method: "DELETE" }),
};

/** @param {unknown} error */
export function explain(error) {
  return error instanceof Refusal
    ? error.message
    : "The server does not answer. If it was started again, open the URL that it printed.";
}

/** A request that gives way to the next one, so that a slow answer never covers a newer one. */
export class Latest {
  #controller = new AbortController();

  /**
   * @template T
   * @param {(signal: AbortSignal) => Promise<T>} ask
   * @param {(answer: T) => void} show
   * @param {(message: string) => void} fail
   */
  run(ask, show, fail) {
    this.cancel();
    const { signal } = this.#controller;
    return ask(signal).then(
      (answer) => (signal.aborted ? undefined : show(answer)),
      (error) => (signal.aborted ? undefined : fail(explain(error))),
    );
  }

  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
  }
}
