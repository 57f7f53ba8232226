/** @import { Lists } from "./types.js" */
import { api, Latest } from "./api.js";
import { amount, byId, digits, el, link, part } from "./dom.js";
import { hrefOf } from "./route.js";
import { Rows } from "./rows.js";

/**
 * A row of any list. Its figures are those that it can be sorted by, beside its name and its address.
 * @typedef {{ page: string, subject: string, name: string, address?: string, figures?: Record<string, number> }} Item
 * @typedef {Item & { folded: string }} Entry
 */

/** @type {{ [K in keyof Lists]: { orders: string[], item: (row: Lists[K][number]) => Item } }} */
const LISTS = {
  functions: {
    orders: ["address", "name", "size", "callers"],
    item: ({ entry, name, size, callers }) => ({
      page: "function",
      subject: entry,
      name,
      address: entry,
      figures: { size, callers },
    }),
  },
  strings: {
    orders: ["address", "name", "length", "users"],
    item: ({ address, text, users }) => ({
      page: "data",
      subject: address,
      name: JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "\uFFFD"),
      address,
      figures: { length: text.length, users: users.length },
    }),
  },
  globals: {
    orders: ["address", "name", "size", "uses"],
    item: ({ address, name, size, references }) => ({
      page: "data",
      subject: address,
      name,
      address,
      figures: { size, uses: references },
    }),
  },
  imports: {
    orders: ["name", "uses"],
    item: ({ name, references }) => ({ page: "import", subject: name, name, figures: { uses: references } }),
  },
  types: {
    orders: ["name", "size"],
    item: ({ key, size }) => ({ page: "type", subject: key, name: key, figures: { size } }),
  },
};
const NAMES = /** @type {(keyof Lists)[]} */ (Object.keys(LISTS));

/** The side bar's lists, and the search through all of them. */
export class SideLists {
  search = byId("search", HTMLInputElement);
  /** @type {Map<keyof Lists, Entry[]>} */
  #entries = new Map();
  /** @type {keyof Lists} */
  #chosen = "functions";
  /** Whether a search covers every list. It does until one is chosen. */
  #isWide = true;
  #order = "address";
  #isReversed = false;
  #open = "";
  #request = new Latest();
  /** @type {Rows<Item>} */
  #rows = new Rows(part("list"), (item) => {
    const figure = item.figures?.[this.#order];
    const aside = this.#coversAll ? sortOf(item) : figure === undefined ? digits(item.address ?? "") : amount(figure);
    const row = link(hrefOf(item), "", el("span", "name", item.name), el("span", "faint", aside));
    row.title = `${item.name} ${item.address ?? ""}`;
    row.ariaCurrent = hrefOf(item) === this.#open ? "page" : null;
    return row;
  });

  constructor() {
    this.search.addEventListener("keydown", (event) => this.#rows.handle(event));
    this.search.addEventListener("input", () => {
      this.#isWide ||= !this.search.value;
      this.#filter();
      this.#rows.reveal(0);
    });
    this.#filter();
  }

  get #coversAll() {
    return this.#isWide && this.search.value.trim() !== "";
  }

  /** One list after the other, so that the functions do not wait for the types. */
  load() {
    this.#request.run(
      async (signal) => {
        for (const name of NAMES) this.#take(name, await api.list(name, signal));
      },
      () => {},
      (message) => {
        part("list-count").textContent = message;
      },
    );
  }

  /** @param {string} href */
  markOpen(href) {
    if (href === this.#open) return;
    this.#open = href;
    this.#revealOpen();
  }

  /** @template {keyof Lists} K @param {K} name @param {Lists[K]} rows */
  #take(name, rows) {
    const isFirst = !this.#entries.has(name);
    const { item } = LISTS[name];
    this.#entries.set(
      name,
      rows.map(item).map((each) => ({ ...each, folded: each.name.toLowerCase().replace(/^"|"$/g, "") })),
    );
    this.#filter();
    if (isFirst && name === this.#chosen) this.#revealOpen();
  }

  #revealOpen() {
    const subject = decodeURIComponent(this.#open.split("/")[2] ?? "");
    const row = this.#rows.items.findIndex((item) => item.subject === subject);
    this.#rows.show(this.#rows.items, row < 0 ? this.#rows.cursor : row);
    if (row >= 0) this.#rows.reveal(row);
  }

  /** Whole matches first, then those that start so, then the rest. A single list keeps its own order. */
  #filter() {
    const query = this.search.value.trim().toLowerCase();
    const words = query.split(/\s+/);
    const hex = query.match(/^(?:0x)?0*([\da-f]{1,16})$/)?.[1];
    const address = hex && `0x${hex}`;
    const matches = (/** @type {Entry} */ { folded, address: own = "" }) =>
      own === address || words.every((word) => folded.includes(word) || (/\d/.test(word) && own.includes(word)));
    const rank = (/** @type {Entry} */ { folded, address: own }) =>
      folded === query || (address && own === address) ? 0 : folded.startsWith(query) ? 1 : 2;
    const found = new Map(NAMES.map((name) => [name, this.#entries.get(name)?.filter(matches) ?? []]));
    const all = [...found.values()].flat();
    /** @type {Item[]} */
    const shown = this.#coversAll
      ? [0, 1, 2].flatMap((wanted) => all.filter((each) => rank(each) === wanted))
      : (found.get(this.#chosen) ?? []).sort(comparison(this.#order, this.#isReversed));
    part("list-count").textContent = amount(shown.length);
    if (address && /\d/.test(query) && !shown.some((each) => each.address === address))
      shown[query.startsWith("0x") ? "unshift" : "push"]({ page: "data", subject: address, name: `Go to ${address}` });
    this.#rows.show(shown, query ? 0 : this.#rows.cursor);
    this.#drawControls(query ? found : null);
  }

  /** @param {Map<keyof Lists, Entry[]> | null} found */
  #drawControls(found) {
    const button = (/** @type {string} */ words, /** @type {boolean} */ isOn, /** @type {() => void} */ choose) => {
      const control = el("button", "chip", words);
      control.ariaPressed = String(isOn);
      control.addEventListener("click", () => {
        choose();
        this.#filter();
        this.#rows.reveal(0);
        part("list").focus();
      });
      return control;
    };
    part("list-names").replaceChildren(
      ...NAMES.map((name) =>
        button(
          found ? `${name} ${amount(found.get(name)?.length ?? 0)}` : name,
          !this.#coversAll && name === this.#chosen,
          () => {
            this.#isWide = !found || (!this.#isWide && name === this.#chosen);
            this.#chosen = name;
            this.#order = LISTS[name].orders[0] ?? "name";
            this.#isReversed = false;
          },
        ),
      ),
    );
    part("list-orders").replaceChildren(
      ...(this.#coversAll ? [] : LISTS[this.#chosen].orders).map((order) =>
        button(order, order === this.#order, () => {
          this.#isReversed = order === this.#order && !this.#isReversed;
          this.#order = order;
        }),
      ),
    );
    part("new-type").hidden = this.#coversAll || this.#chosen !== "types";
  }
}

/** @param {Item} item */
const sortOf = ({ page, figures }) =>
  page !== "data" ? page : !figures ? "" : "users" in figures ? "string" : "global";

/** Names and addresses rise, and figures fall. @param {string} order @param {boolean} isReversed */
function comparison(order, isReversed) {
  const key = (/** @type {Entry} */ { folded, address = "", figures }) =>
    order === "name" ? folded : order === "address" ? address.slice(2).padStart(16, "0") : -(figures?.[order] ?? 0);
  return (/** @type {Entry} */ one, /** @type {Entry} */ other) =>
    (key(one) < key(other) ? -1 : Number(key(one) > key(other))) * (isReversed ? -1 : 1);
}
