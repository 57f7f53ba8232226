/** @import { Line, Side, Token } from "./types.js" */
import { el, link } from "./dom.js";
import { hrefOf, pageOf } from "./route.js";

const { register = [] } = /** @type {Record<string, Prism.GrammarValue>} */ (Prism.languages.nasm);

/** A greedy pattern sees the whole line, so its ^ is the line's start. @type {Record<string, Prism.Grammar | undefined>} */
const GRAMMARS = {
  asm: {
    label: /^\S.*:$/,
    comment: { pattern: /^ *(?:\+[\da-f]+|;.*)/, greedy: true },
    keyword: { pattern: /(?<=^ *(?:\+[\da-f]+ +)?)[a-z]\w*/, greedy: true },
    register: [register, /\b(?:[sd]il|[sb]pl|rip)\b/].flat(),
    type: /\b(?:\w*word|byte) ptr\b/,
    number: /\b(?:0x[\da-f]+|\d+)\b/,
  },
  llvm: { function: /@(?:"[^"]*"|[-\w.$]+)/, ...Prism.languages.llvm },
  data: {
    comment: { pattern: /^(?:[\da-f]{2} )+|^\/\/.*/, greedy: true },
    string: /\|.*\||".*"/,
    number: /\b(?:0x[\da-f]+|\d[\d.]*)\b/,
  },
  c: { ...Prism.languages.c, type: /\b(?:v\d+)?[uifUIF]\d+\b/ },
};

/**
 * The text in pieces, each with its classes.
 * @param {Prism.TokenStream} tokens
 * @param {string} classes
 * @returns {[string, string][]}
 */
function flatten(tokens, classes) {
  if (typeof tokens === "string") return [[tokens, classes]];
  if (Array.isArray(tokens)) return tokens.flatMap((token) => flatten(token, classes));
  return flatten(tokens.content, `t-${tokens.type}`);
}

/** @param {string} text @param {string} language */
function highlight(text, language) {
  const grammar = GRAMMARS[language];
  return grammar ? flatten(Prism.tokenize(text, grammar), "") : flatten(text, "");
}

/**
 * The part of the pieces between two offsets.
 * @param {[string, string][]} pieces @param {number} start @param {number} end
 */
function slice(pieces, start, end) {
  let offset = 0;
  return pieces.flatMap(([text, classes]) => {
    const inside = text.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    offset += text.length;
    if (!inside) return [];
    return [classes ? el("span", classes, inside) : inside];
  });
}

/** A line's links and names, from left to right. @param {Line} line @param {Side} side @returns {Token[]} */
export function tokensOf({ links, names }, side) {
  const toCode = links.map(({ start, end, function: entry, address: at, line }) => ({
    start,
    end,
    subject: at ? `addresses/${at}` : `functions/${entry}`,
    href: hrefOf({ subject: entry, at, line: line === null ? null : `${side}:${line}` }),
    isLink: true,
  }));
  const others = names.map(({ start, end, subject }) => ({
    start,
    end,
    subject,
    href: subject.includes("/variables/") ? null : hrefOf(pageOf(subject)),
    isLink: subject.split("/").length === 2,
  }));
  return [...toCode, ...others].sort((one, other) => one.start - other.start);
}

/** @param {Line} line @param {string} language @param {Token[]} tokens */
export function renderLine(line, language, tokens) {
  const pieces = highlight(line.text, language);
  if (line.note) pieces.push([`  ${line.note}`, "note"]);
  const row = el("div", "line");
  let done = 0;
  tokens.forEach(({ start, end, subject, href, isLink }, place) => {
    const inside = slice(pieces, start, end);
    const token = isLink && href ? link(href, "token", ...inside) : el("span", "token", ...inside);
    if (isLink) Object.assign(token, { tabIndex: -1, draggable: false });
    Object.assign(token.dataset, { subject, place: String(place) });
    row.append(...slice(pieces, done, start), token);
    done = end;
  });
  row.append(...slice(pieces, done, Infinity));
  return row;
}
