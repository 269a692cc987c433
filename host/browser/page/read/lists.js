// Finds the tables and the lists of like items on a page.

import { childElements } from "../controls/grids.js";
import { closest, descendants, isInline, isShown, parentOf, remembered, textOf } from "../dom.js";
import { basicRoleOf } from "../roles.js";
import { buildOf, cardsAsList, childrenByBuild, countParts } from "./cards.js";
import { isOnlyHeader, isTable, tableAsList } from "./tables.js";

/**
 * @typedef {object} List A table or a list, as it is drawn now.
 * @property {Element} root
 * @property {string} item Empty for a table.
 * @property {Element[]} rows In the order in which they are seen.
 * @property {(row: Element) => Map<string, import("./cells.js").Cell>} cellsIn By the keys of their columns.
 * @property {(among?: Element[]) => {key: string, name: string}[]} columns
 * @property {(row: Element) => number | undefined} indexOf Its place among all rows, where the page says that.
 * @property {number | undefined} total
 */

/** @type {(root: Element, item?: string) => List} */
export const listAt = (root, item = "") =>
  isTable(root) ? tableAsList(root) : cardsAsList(root, item || usualItemOf(root));

/** @type {(root: Element) => string} */
function usualItemOf(root) {
  const [[build] = [""]] = [...childrenByBuild(root)].sort(([, one], [, other]) => other.length - one.length);
  return build;
}

/**
 * Items may be dealt into like groups, as cards are into the lines of a layout. The list is what holds all of those.
 * @type {(parent: Element, build: string) => List}
 */
function widest(parent, build) {
  const outer = parentOf(parent);
  const groups = (outer && childrenByBuild(outer).get(buildOf(parent))) || [];
  const holdsOnlyItems = (/** @type {Element} */ group) =>
    childElements(group).every((one) => buildOf(one) === build.split(">")[0] || !textOf(one));
  const isDealt = outer && groups.length > 1 && !parent.matches("ul, ol, [role=list]") && groups.every(holdsOnlyItems);
  return isDealt ? widest(outer, `${buildOf(parent)}>${build}`) : cardsAsList(parent, build);
}

/** @type {(element: Element) => boolean} */
const saysItem = (element) => /^(listitem|article|option|treeitem)$/.test(basicRoleOf(element));

/**
 * Whether the like children of an element are records, and not the lines or the fields of one record.
 * @type {(items: Element[]) => boolean}
 */
function areRecords(items) {
  if (items.length < 2 || (isInline(items[0]) && !items[0].matches("a"))) return false;
  const list = cardsAsList(/** @type {Element} */ (parentOf(items[0])), buildOf(items[0]));
  const [first, ...others] = items.slice(0, 6).map((item) => new Set(list.cellsIn(item).keys()));
  return others.some((keys) => keys.intersection(first).size >= 2);
}

/**
 * The table or the list that an element is a part of.
 * @type {(element: Element) => List | undefined}
 */
export function listAround(element) {
  const likesOf = (/** @type {Element} */ one) => childrenByBuild(parentOf(one) ?? one).get(buildOf(one)) ?? [];
  const found =
    closest(
      element,
      (one) =>
        isTable(one) ||
        (!one.matches("tr, td, tbody, [role=row], [role=gridcell]") &&
          !closest(one, isTable) &&
          areRecords(likesOf(one))),
    ) ??
    closest(element, saysItem) ??
    closest(element, (one) => !isInline(one) && likesOf(one).length > 2 && countParts(one) > 0);
  if (!found || isTable(found)) return found ? tableAsList(found) : undefined;
  return widest(/** @type {Element} */ (parentOf(found)), buildOf(found));
}

/**
 * The list that an element is, or else the first that it holds or the one that it is in.
 * @type {(element: Element) => List | undefined}
 */
export function listMeantBy(element) {
  const within = listsIn(document).filter(({ root }) => closest(root, (outer) => outer === element));
  const own = within.find(({ root }) => root === element);
  if (own || isTable(element)) return own ?? tableAsList(element);
  const around = listAround(element);
  const isItem = around?.rows.includes(element);
  return (
    (isItem ? around : (within[0] ?? around)) ??
    (element.matches("ul, ol, [role=list]") ? listAt(element, "li") : undefined)
  );
}

/** @type {(root: Document) => List[]} */
export const listsIn = remembered((root) => {
  /** @type {Map<Element, List>} */
  const lists = new Map();
  /** @param {Element} outer */
  const visit = (outer) => {
    if (isTable(outer)) {
      if (isShown(outer) && !isOnlyHeader(outer)) lists.set(outer, tableAsList(outer));
      return outer
        .querySelectorAll("table, [role=grid], [role=table]")
        .forEach((inner) => lists.set(inner, tableAsList(inner)));
    }
    for (const [build, items] of childrenByBuild(outer)) {
      const list = (saysItem(items[0]) || areRecords(items)) && isShown(outer) && widest(outer, build);
      if (list && !lists.has(list.root)) lists.set(list.root, list);
      // The lists within the items of a long one are parts of those.
      if (!list || items.length <= 12) items.forEach(visit);
    }
  };
  if (root.body) visit(root.body);
  return [...lists.values()];
});

/**
 * The lists of items of a known build, however few of those there are.
 * @type {(item: string) => List[]}
 */
export function listsOf(item) {
  const builds = item.split(">");
  const roots = descendants(document).filter(
    (one) => childrenByBuild(one).has(builds[0]) && !isTable(one) && isShown(one),
  );
  const lists = roots.map((root) => cardsAsList(root, item)).filter(({ rows }) => rows.length);
  return lists
    .map((list) => widest(list.root, item))
    .filter(({ root }, index, all) => all.findIndex((one) => one.root === root) === index);
}
