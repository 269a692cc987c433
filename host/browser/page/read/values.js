// The single values that a page shows, and what each is labelled as.

import { labelInPlace } from "../containers.js";
import { ownText } from "../controls/arrivals.js";
import { cellOf, columnOf, isCell, rowAround } from "../controls/grids.js";
import { childrenOf, closest, descendants, isShown, parentOf, referenced, remembered, textOf, tidy } from "../dom.js";
import { labelsOf, nameOf, roleOf, surfaceOf } from "../roles.js";
import { cellFrom, isHolder } from "./cells.js";

/**
 * @typedef {object} Label
 * @property {string} text
 * @property {"own" | "caption" | "nearby"} kind What only stands nearby may well be data itself.
 * @property {Node} [source] Where it stands, if that is beside the value.
 */

const LONGEST_LABEL = 60;
/** As in "Total: 12", but not "12:30" or "https://". */
const LEADING_LABEL = /^(\p{L}[^:：]{0,40}?)\s*(?:: |：)\s*(?=\S)/u;
/** @type {Label} */
const NONE = { text: "", kind: "nearby" };

/** @type {(node: Node) => string} */
const said = (node) => (node instanceof Element ? textOf(node) : tidy(node.textContent ?? ""));

/** @type {(text: string) => string} */
const bare = (text) => text.replace(/[\s:：*]+$/, "");

/** @type {(element: Element) => Node[]} */
const partsOf = remembered((element) =>
  childrenOf(element).filter((node) =>
    node instanceof Element ? isShown(node) && (textOf(node) || isHolder(node)) : node instanceof Text && said(node),
  ),
);

/** @type {(element: Element) => boolean} */
const isWhole = (element) => element.localName === "dd" || isCell(element);

/**
 * The element that stands for a value: a field, a cell that holds no table, or the widest that says just the same.
 * @type {(element: Element) => Element}
 */
export const holderOf = remembered((element) => {
  const field = closest(element, isHolder);
  if (field && !closest(field, isCell)) return field;
  const whole = closest(element, isWhole);
  if (whole && !whole.querySelector("table, dl, h1, h2, h3, form")) return whole;
  const outer = parentOf(element);
  const isWrapper = outer && outer !== document.body && !element.id && partsOf(outer).length === 1 && textOf(element);
  return field ?? (isWrapper ? holderOf(outer) : element);
});

/** @type {(node: Node) => boolean} */
const isSetAsLabel = (node) =>
  /[:：]$/.test(said(node)) ||
  (node instanceof Element &&
    node.matches("label, dt, th, legend, [role=term], [role=rowheader], [class*=label i]:not(a)"));

/** @type {(node: Node | undefined) => boolean} */
const couldLabel = (node) => node !== undefined && said(node).length <= LONGEST_LABEL && /\p{L}/u.test(said(node));

/** @type {(source: Node, kind: Label["kind"]) => Label} */
const from = (source, kind) => ({ text: bare(said(source)), kind, source });

/**
 * The words of a sentence around a value, as far as no figure is among them.
 * @type {(before: string, after: string) => Label}
 */
function inSentence(before, after) {
  const text = tidy(`${/\D{0,30}$/.exec(before)?.[0]} … ${/^\D{0,30}/.exec(after)?.[0]}`);
  return /\p{L}/u.test(text) ? { text, kind: "nearby" } : NONE;
}

/** @type {(holder: Element) => Label | undefined} */
function labelBeside(holder) {
  const parts = partsOf(parentOf(holder) ?? holder);
  const [before, after] = [parts[parts.indexOf(holder) - 1], parts[parts.indexOf(holder) + 1]];
  if (couldLabel(before) && isSetAsLabel(before)) return from(before, "caption");
  if (before instanceof Text || after instanceof Text)
    return inSentence(before ? said(before) : "", after ? said(after) : "");
  if (isSetAsLabel(holder) || roleOf(holder) === "heading") return undefined;
  // A figure may stand over its caption.
  if (!before && parts.length <= 3 && couldLabel(after) && /\d/.test(textOf(holder)) && !/\d/.test(said(after)))
    return from(after, "nearby");
  return couldLabel(before) && !/\d/.test(said(before)) ? from(before, "nearby") : undefined;
}

/** @type {(holder: Element) => Label} */
export const labelOfValue = remembered((holder) => {
  if (isHolder(holder)) return { text: bare(labelInPlace(holder).text || nameOf(holder)), kind: "own" };
  const row = isCell(holder) ? rowAround(holder) : null;
  const column = row && cellOf(row, holder) && columnOf(row, holder);
  if (column) return { text: column, kind: "caption" };
  const [own] = [...referenced(holder, "aria-labelledby"), ...labelsOf(holder)].filter((one) => one !== holder);
  if (own) return from(own, "own");
  if (holder.ariaLabel && holder.matches("output, [role=status], [role=definition]"))
    return { text: holder.ariaLabel, kind: "own" };
  const beside = labelBeside(holder);
  if (beside?.kind === "caption") return beside;
  const [, leading] = LEADING_LABEL.exec(textOf(holder)) ?? [];
  if (leading && !/\d/.test(leading)) return { text: leading, kind: "caption" };
  if (beside) return row ? { ...beside, kind: "caption" } : beside;
  // As in "203 users". The letters of "ZX-81" are part of the value.
  const [, before, after] = /^(.*?)\d[\d\s.,]*(\D*)$/.exec(ownText(holder)) ?? [];
  return before === undefined || /[a-z][-_/]?$/i.test(before) ? NONE : inSentence(before, after);
});

/** @type {(holder: Element) => import("./cells.js").Cell} */
export function valueOf(holder) {
  const [cell, label] = [cellFrom(holder), labelOfValue(holder)];
  const [leading, words] = LEADING_LABEL.exec(cell.text) ?? [];
  return leading && !label.source && words === label.text ? { ...cell, text: cell.text.slice(leading.length) } : cell;
}

/** @type {(root: Document) => Element[]} */
export const holdersIn = remembered((root) => {
  const shows = (/** @type {Element} */ one) =>
    isHolder(one) ? surfaceOf(one) : (ownText(one) || isWhole(one)) && isShown(one);
  // What is labelled is a value though it is made of several parts, or is empty for now.
  const isLabelled = (/** @type {Element} */ one) =>
    one.matches("output") ||
    (one.previousElementSibling && isSetAsLabel(one.previousElementSibling) && one.checkVisibility());
  return [
    ...new Set(
      descendants(root)
        .filter((one) => shows(one) || isLabelled(one))
        .map(holderOf),
    ),
  ];
});

/**
 * The value that is meant by an element, which may be its label.
 * @type {(element: Element) => Element}
 */
export function valueAt(element) {
  const holder = holderOf(element);
  if (!isSetAsLabel(holder) || columnOf(rowAround(holder) ?? holder, holder)) return holder;
  const control = holder instanceof HTMLLabelElement ? holder.control : null;
  const next = partsOf(parentOf(holder) ?? holder).find((_, index, parts) => parts[index - 1] === holder);
  // The value may be plain text after its label.
  return control ?? (next instanceof Element ? holderOf(next) : next ? holderOf(parentOf(holder) ?? holder) : holder);
}
