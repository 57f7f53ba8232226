// The answers of the routes, as docs/explorer-api.md describes them. An address is hex text.

export interface Status {
  serial: number;
  revision: number;
  error: string | null;
  standIn: string | null;
  work: {
    running: string | null;
    settled: number;

    job: { entry: string; done: number; total: number } | null;
  };
}

export interface Program {
  name: string;
  model: string;
  stages: { id: string; kind: string }[];
  argumentRegisters: string[];
  returnRegisters: string[];
}

export interface FunctionRow {
  entry: string;
  name: string;
  size: number;
}

export interface Stated {
  name: string | null;
  arguments: string[] | null;
  returns: string[] | null;
  stackArguments: number | null;
  noreturn: boolean | null;
}

export interface FunctionDetail extends FunctionRow {
  arguments: string[] | null;
  returns: string[] | null;
  stackArguments: number | null;
  noreturn: boolean;
  addressTaken: boolean;
  stated: Stated;
}

/** The server checks what the user typed. */
export type Typed = string | string[] | number | boolean | null;
export type Change = Record<string, Typed>;

/** Of any subject but a function. */
export interface Description {
  subject: string;
  title: string;
  name: string | null;
  text: string | null;
  stated: { name: string | null; text: string | null };
}

export interface Location {
  subject: string;
  at: string | null;
}

export interface Lists {
  functions: (FunctionRow & { callers: number })[];
  strings: { address: string; text: string; users: string[] }[];
  globals: { address: string; name: string; type: string; size: number; references: number }[];
  imports: { name: string; references: number }[];
  types: { key: string; size: number }[];
}

export interface Use {
  at: string;
  kind: string;
  subject: string;
  name: string;
}

export interface Link {
  start: number;
  end: number;
  function: string;
  address: string | null;
  line: number | null;
}

export interface Line {
  text: string;
  address: string | null;
  links: Link[];
  note: string | null;
  names: { start: number; end: number; subject: string }[];
  others: string[];
}

/** A link or a name of a line. */
export interface Token {
  start: number;
  end: number;
  subject: string;
  /** Where it leads. A field leads to its struct, though a click only selects it. */
  href: string | null;
  isLink: boolean;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
  first: number;
  count: number;
}

export interface Drawing {
  width: number;
  height: number;
  boxes: Box[];
  arrows: { from: number; to: number; sort: string; points: number[] }[];
}

export interface View {
  language: string;
  lines: Line[];
  start: number;
  drawing: Drawing | null;
}

export interface Entry {
  id: string;
  pipe: string;
  from: string;
  to: string;
  reads: string[];
  options: Record<string, string>;
  cached: number;
  stale: number;
  missing: number;
  failed: number;
  reasons: { state: string; reason: string; targets: number; functions: FunctionRow[] }[];
}

export interface Pipeline {
  entries: Entry[];
  drawing: Drawing;
}

export interface Diagnostic {
  severity: string;
  code: string;
  pipe: string;
  address: string | null;
  function: FunctionRow | null;
  message: string;
}

export type Side = "left" | "right";

/** What follows the # of the page's URL. */
export interface Route {
  /** One of function, data, import, type, pipeline and diagnostics. */
  page: string;
  /** An address, a name, or an entry's id. */
  subject: string | null;
  left: string | null;
  right: string | null;
  at: string | null;
  /** The selected line, as in `right:12`, and perhaps a token of it, as in `right:12:3`. */
  line: string | null;
  /** Each pane's position. It is kept in the history, and not in the URL. */
  scroll: Partial<Record<Side, [number, number]>>;
}

/** Where a pane puts its lines. */
export interface Surface {
  /** It scrolls. */
  element: HTMLElement;
  /** Makes sure that the line has its element. */
  prepare(line: number): void;
  dispose(): void;
}
