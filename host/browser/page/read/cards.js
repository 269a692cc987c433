// Lists that are no tables: like items, whose parts are their columns.

import { ownText } from "../controls/arrivals.js";
import { childElements } from "../controls/grids.js";
import { anyOf, attribute, boxOf, isFloating, isRendered, isShown, parentOf, remembered, textOf } from "../dom.js";
import { roleOf } from "../roles.js";
import { cellFrom, isHolder } from "./cells.js";
import { holderOf, labelOfValue, valueOf } from "./values.js";

/** @typedef {import("./lists.js").List} List */
/** @typedef {{key: string, name: string, element: Element, isLabelled: boolean}} Part */

/** How many items say what a list's columns are, before it is read. */
const SAMPLE = 50;

/**
 * The classes after the first often say what state an element is in.
 * @type {(element: Element) => string}
 */
export const buildOf = (element) => {
  const [first = ""] = element.classList;
  return (
    element.localName + (element.localName === "li" || /^(odd|even|row\d)$/.test(first) || !first ? "" : `.${first}`)
  );
};

/** @type {(parent: Element) => Map<string, Element[]>} */
export const childrenByBuild = remembered((parent) => Map.groupBy(childElements(parent).filter(isRendered), buildOf));

/**
 * What tells a part from the others beside it. Those of the very same classes are several of one thing, as tags are.
 * @type {(element: Element) => string}
 */
function stepTo(element) {
  const parent = /** @type {Element} */ (parentOf(element));
  const alike = childrenByBuild(parent).get(buildOf(element)) ?? [];
  const repeats =
    element.localName === "li" || (element.className && alike.every((one) => one.className === element.className));
  const place = repeats ? 0 : alike.indexOf(element);
  return buildOf(element) + (place > 0 ? `#${place + 1}` : "");
}

/** @type {(element: Element, item: Element) => string} */
function nameOfPart(element, item) {
  for (let one = element; one !== item; one = /** @type {Element} */ (parentOf(one))) {
    if (roleOf(one) === "heading") return "Title";
    if (one.hasAttribute("datetime")) return "Time";
    const given = attribute(one, "itemprop") || attribute(one, "data-testid") || attribute(one, "data-field");
    // The last word of a class says most, as in `card-price`. Those of a size, a colour or a layout say nothing.
    const words = (given ? [given] : [...one.classList]).map((name) => name.split(/[-_]+/).at(-1) ?? "");
    const word = words.findLast((each) => /^[a-z]{4,}$/i.test(each) && !LOOKS.test(each));
    if (word) return word[0].toUpperCase() + word.slice(1);
  }
  return element.localName === "a" ? "Name" : "Text";
}

const LOOKS = anyOf(
  /^(flex|grid|block|inline|item|body|main|left|right|center|middle|root|inner|wrap(per)?|container|content)$/i,
  /^(small|large|medium|bold|semibold|muted|gr[ae]y|light|dark|black|primary|secondary)$/i,
  /^(text|link|truncate|ellipsis|underline)$/i,
);

/** @type {(item: Element) => Part[]} */
const partsOf = remembered((item) => {
  /** @type {Part[]} */
  const parts = [];
  /** @type {(element: Element, way: string[]) => void} */
  const visit = (element, way) => {
    if (!isShown(element) || (element !== item && roleOf(element) === "button")) return;
    const isText = ownText(element) !== "" || isHolder(element) || element.shadowRoot !== null;
    if (isText && (/[\p{L}\d]/u.test(textOf(element)) || isHolder(element))) {
      const label = element === item ? undefined : labelOfValue(holderOf(element));
      const isLabelled = label !== undefined && label.kind !== "nearby" && label.text !== "";
      const name = isLabelled ? label.text : nameOfPart(element, item);
      parts.push({ key: isLabelled ? name : way.join(" ") || "text", name, element, isLabelled });
    }
    // In a sentence, only what is set off is a part of its own too.
    const isApart = (/** @type {Element} */ inner) =>
      !ownText(element) || inner.matches("a, [datetime], [class], div, p");
    if (!isHolder(element))
      for (const inner of childElements(element).filter(isApart)) visit(inner, [...way, stepTo(inner)]);
  };
  visit(item, []);
  const labels = new Set(parts.map(({ element, isLabelled }) => isLabelled && labelOfValue(holderOf(element)).source));
  return parts.filter(({ element }) => !labels.has(holderOf(element)) && !labels.has(element));
});

/** @type {(item: Element) => number} */
export const countParts = (item) => partsOf(item).length;

/** @type {List["cellsIn"]} */
function cellsIn(item) {
  const read = (/** @type {Part} */ part) =>
    part.isLabelled ? valueOf(holderOf(part.element)) : cellFrom(part.element);
  const joined = (/** @type {Part[]} */ parts) => {
    const cells = (parts[0].isLabelled ? parts.slice(0, 1) : parts).map(read);
    return { ...cells[0], text: cells.map(({ text }) => text).join(", ") };
  };
  return new Map([...Map.groupBy(partsOf(item), ({ key }) => key)].map(([key, parts]) => [key, joined(parts)]));
}

/**
 * @param {Element} root
 * @param {string} item The builds that lead to its items, with `>` between them. Items may stand in groups.
 * @returns {List}
 */
export function cardsAsList(root, item) {
  const inner = (/** @type {Element[]} */ outers, /** @type {string} */ build) =>
    outers.flatMap((outer) => childrenByBuild(outer).get(build) ?? []);
  const rows = item.split(">").reduce(inner, [root]);
  if (rows[0] && isFloating(rows[0]))
    rows.sort((one, other) => boxOf(one).y - boxOf(other).y || boxOf(one).x - boxOf(other).x);
  const columns = (among = rows.slice(0, SAMPLE)) =>
    [...Map.groupBy(among.flatMap(partsOf), ({ key }) => key)].map(([key, [{ name }]]) => ({ key, name }));
  const stated = Number(rows[0]?.getAttribute("aria-setsize"));
  const indexOf = (/** @type {Element} */ row) => Number(attribute(row, "aria-posinset")) || undefined;
  return { root, item, rows, cellsIn, columns, indexOf, total: stated > 0 ? stated : undefined };
}
