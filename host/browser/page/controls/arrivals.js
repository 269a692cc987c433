// What has come into sight, and since when. That is how a popup is known, whatever it is made of.

import { boxOf, childrenOf, closest, descendants, isShown, parentOf, remembered, tidy } from "../dom.js";

/** @type {WeakMap<Element, {text: string, stock: number, appeared: number}>} */
const seen = new WeakMap();
let latest = 0;

/**
 * The text that stands directly in an element.
 * @type {(element: Element) => string}
 */
export const ownText = remembered((element) =>
  tidy(
    childrenOf(element)
      .map((child) => (child instanceof Text ? child.data : ""))
      .join(""),
  ),
);

/**
 * Stricter than being shown: a popup may also be put away by being transparent or far off.
 * @type {(element: Element) => boolean}
 */
export const isInSight = remembered(
  (element) =>
    element.isConnected &&
    isShown(element) &&
    (element.checkVisibility({ opacityProperty: true }) || !element.checkVisibility()) &&
    boxOf(element).right + scrollX > -1000,
);

/**
 * Whether an element can be read, unlike those that are there for screen readers alone.
 * @type {(element: Element) => boolean}
 */
export const isLegible = (element) =>
  isInSight(element) &&
  boxOf(element).width > 2 &&
  !closest(element, (outer) => boxOf(outer).width === 1 && boxOf(outer).height === 1);

/** Notes what is in sight now, and gives the number of this stock. */
export function takeStock() {
  for (const element of descendants(document)) {
    if (!isInSight(element)) seen.delete(element);
    else if (seen.get(element)?.text !== ownText(element))
      seen.set(element, { text: ownText(element), stock: latest, appeared: appearanceOf(element) });
  }
  return ++latest;
}

/**
 * The last stock that was taken before an element came into sight, or came to say what it does.
 * @type {(element: Element) => number}
 */
export function arrivalOf(element) {
  const entry = seen.get(element);
  return entry?.text === ownText(element) ? entry.stock : latest;
}

/**
 * As `arrivalOf`, whatever it has said since.
 * @type {(element: Element) => number}
 */
export const appearanceOf = (element) => seen.get(element)?.appeared ?? latest;

/** @type {(stock: number) => Element[]} */
export const arrivedSince = (stock) =>
  descendants(document).filter((element) => arrivalOf(element) >= stock && isInSight(element));

/**
 * All that came into sight around an element since a stock.
 * @type {(element: Element, stock: number) => Element}
 */
export function arrivedAround(element, stock) {
  let whole = element;
  for (let outer = parentOf(element); outer && outer !== document.body; outer = parentOf(outer)) {
    if (appearanceOf(outer) < stock) break;
    whole = outer;
  }
  return whole;
}
