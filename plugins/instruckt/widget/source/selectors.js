// Takes selectors apart.
import { asWritten } from "../freeze.js";

/** An escape, a string, a bracket or a comma. */
const MARK = /\\.|"(?:\\.|[^"\\])*"|[()[\],]/g;
/** One simple selector. It takes in brackets up to four deep. */
const SIMPLE = new RegExp(
  String.raw`\[(?:"(?:\\.|[^"\\])*"|[^\]"])*\]|([#.]|::?)?((?:\\[\da-f]+ |\\.|[\w\u0080-\uffff-])+)` +
    String.raw`(?:\((${"(?:\\\\.|[^()\\\\]|\\(".repeat(3)}[^()]*${"\\))*".repeat(3)})\))?`,
  "g",
);

/**
 * The selectors in a list.
 * @param {string} list
 */
export function split(list) {
  const cuts = [-1];
  let depth = 0;
  for (const { 0: mark, index } of list.matchAll(MARK)) {
    if (mark === "(" || mark === "[") depth++;
    else if (mark === ")" || mark === "]") depth--;
    else if (mark === "," && !depth) cuts.push(index);
  }
  return cuts.map((cut, at) => list.slice(cut + 1, cuts[at + 1]).trim());
}

/**
 * Writes out a nested selector.
 * @param {string} list
 * @param {string} parent
 */
export function unnest(list, parent) {
  const alone = split(parent).length === 1;
  return list.replace(/\\.|"(?:\\.|[^"\\])*"|&/g, (mark, offset) => {
    if (mark !== "&") return mark;
    return alone && !offset ? parent : `:is(${parent})`;
  });
}

/**
 * The greatest specificity in a list, as one number.
 * @param {string} list
 * @returns {number}
 */
export function specificityOf(list) {
  const weigh = (/** @type {RegExpExecArray} */ [, sign, name, inner = ""]) => {
    if (sign === "#") return 1e6;
    if (!name || sign === ".") return 1e3;
    if (sign !== ":") return 1;
    if (name === "where") return 0;
    if (/^(is|not|has)$/.test(name)) return specificityOf(inner);
    return 1e3 + specificityOf(name === "host" ? inner : (inner.split(" of ")[1] ?? ""));
  };
  return Math.max(...split(list).map((one) => [...one.matchAll(SIMPLE)].reduce((sum, it) => sum + weigh(it), 0)));
}

/**
 * What stays the same between a selector as it is written, as a component scopes it, and as the browser gives it.
 * @param {string} list
 */
export function gistOf(list) {
  return asWritten(list)
    .replace(/\[data-v-\w+\]|:where\(\.svelte-\w+\)|\.svelte-\w+/g, "")
    .replace(/\s*([>+~,])\s*|["'*]|:(?=:)/g, "$1")
    .replace(/(^|,)\s*&\s*/g, "$1")
    .replace(/\s+/g, " ")
    .trim();
}
