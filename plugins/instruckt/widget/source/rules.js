// The stylesheet rules that set an element's look, few and short enough for a note.
import { shorten } from "../dom.js";
import { asWritten } from "../freeze.js";
import { matchesOf } from "./cascade.js";
import { Files } from "./files.js";
import { placeOf } from "./sheets.js";

/** @typedef {import("./types.js").Rule} Rule */

const MOST_RULES = 8;
const MOST_CHARACTERS = 1500;
/** Long declarations are cut to the greatest of these with which all the rules fit. */
const LENGTHS = [1200, 900, 600, 400, 250, 150];

/**
 * Custom and prefixed properties come last, to be cut first.
 * @param {CSSStyleDeclaration} style
 */
function declarationsOf(style) {
  const all = style.cssText.match(/(?:"(?:\\.|[^"\\])*"|[^;])+;/g) ?? [];
  const lateness = (/** @type {string} */ text) => (/^\s*--/.test(text) ? 1 : /^\s*-/.test(text) ? 2 : 0);
  return all.sort((one, other) => lateness(one) - lateness(other)).join(" ");
}

/**
 * @param {Rule[]} rules
 * @returns {Rule[]}
 */
function fitted(rules) {
  for (const length of LENGTHS) {
    const cut = rules.map((rule) => ({ ...rule, declarations: shorten(rule.declarations, length) }));
    if (JSON.stringify(cut).length <= MOST_CHARACTERS) return cut;
  }
  return fitted(rules.slice(0, -1));
}

/**
 * Reads the rules at once, and then looks for their files.
 * @param {Element} element
 * @returns {Promise<Rule[]>} Strongest first, and one universal rule at most after them.
 */
export async function rulesOf(element) {
  if (!element.isConnected) return [];
  const matches = matchesOf(element);
  const specific = matches.filter(({ selector }) => selector !== "*");
  const universal = matches.filter(({ selector }) => selector === "*");
  const files = new Files(element.ownerDocument);
  const rules = [...specific, ...universal.slice(0, 1)].slice(0, MOST_RULES).map(async (match) => ({
    selector: shorten(asWritten(match.selector), 160),
    declarations: declarationsOf(match.style),
    media: shorten(match.around.join(" "), 160) || undefined,
    ...(match.rule && (await placeOf(match.rule, files).catch(() => ({})))),
  }));
  return fitted(await Promise.all(rules));
}
