// What is clicked though it is no control: which part of a row was meant, and the others of its kind.

import { cellOf, columnOf, isCell, rowAround } from "./controls/grids.js";
import {
  boxOf,
  childrenOf,
  closest,
  descendants,
  holds,
  isShown,
  parentOf,
  remembered,
  styleOf,
  TEXT_LIMIT,
  textOf,
  tidy,
} from "./dom.js";
import { controlAround, isActionable, isControl, nameOf, surfaceOf } from "./roles.js";

/** What only lies between the controls, unless the page makes it look clickable. */
const SPACE = "html, body, main, form, section, article, fieldset, header, footer, p, h1, h2";
const LARGEST_AREA = 300_000;
const LONGEST_TEXT = 100;

/**
 * The tags from the body down to an element.
 * @type {(element: Element) => string}
 */
export const pathOf = remembered((element) => {
  const parent = parentOf(element);
  return parent && parent !== document.body && element !== document.body
    ? `${pathOf(parent)}>${element.localName}`.slice(-TEXT_LIMIT)
    : element.localName;
});

/** @type {(root: Document) => Map<string, Element[]>} */
const byPath = remembered((root) => Map.groupBy(descendants(root), pathOf));

/** @type {(path: string) => Element[]} */
export const shownAt = remembered((path) => (byPath(document).get(path) ?? []).filter(isShown));

/** @type {(element: Element) => string} */
function headerOver(element) {
  const row = rowAround(parentOf(element));
  return row ? columnOf(row, element) : "";
}

/**
 * The elements at a path. With a header that the page has, they are those under it, or their cells where they lack one.
 * @type {(like: {path: string, column?: string}) => Element[]}
 */
export function elementsLike({ path, column }) {
  const cells = column ? descendants(document).filter((one) => isCell(one) && headerOver(one) === column) : [];
  if (!cells.length) return shownAt(path);
  return cells.flatMap((cell) => {
    const inner = descendants(cell).filter((one) => pathOf(one) === path);
    return inner.length ? inner : [cell];
  });
}

/**
 * A plain element together with those like it, from which it must be told.
 * @type {(element: Element) => Element[]}
 */
export function plainPeersOf(element) {
  const { width, height } = boxOf(element);
  const isSpace = (element.matches(SPACE) && !controlAround(element)) || width * height > LARGEST_AREA;
  if (isSpace || isActionable(element) || element.localName === "label") return [];
  return [element, ...elementsLike({ path: pathOf(element), column: headerOver(element) })];
}

/**
 * The same control in the other rows, where it is shown only under the mouse.
 * @type {(element: Element) => Element[]}
 */
export const hiddenPeersOf = (element) =>
  isControl(element) && element.matches(":hover")
    ? (byPath(document).get(pathOf(element)) ?? []).filter((one) => !surfaceOf(one) && nameOf(one) === nameOf(element))
    : [];

/**
 * Whether a node shows something by itself, as a text or a picture does.
 * @type {(node: Node) => boolean}
 */
const isContent = (node) => (node instanceof Element ? isShown(node) : node instanceof Text && tidy(node.data) !== "");

/**
 * Whether an element is one of several things in a line, as a name beside a time is, and no word of a sentence.
 * @type {(element: Element) => boolean}
 */
export function standsApart(element) {
  const line = childrenOf(parentOf(element) ?? element).filter(isContent);
  const differs = (/** @type {Node} */ other) =>
    other instanceof Element && (other.localName !== element.localName || other.className !== element.className);
  return line.every((node) => node === element || differs(node));
}

/**
 * Whether an element holds several things, each of which may answer a click in its own way.
 * @type {(element: Element) => boolean}
 */
export function hasParts(element) {
  if (element.localName === "svg") return false;
  const contents = childrenOf(element).filter(isContent);
  const inner = contents.filter((node) => node instanceof Element);
  return contents.length > 1 ? inner.length > 0 : inner.some(hasParts);
}

/**
 * What a press on `source` is meant for, within an element that only looks clickable. Its parts inherit the pointer, so
 * nothing shows whether they have handlers of their own.
 * @type {(source: Element, around: Element) => Element}
 */
export function partHit(source, around) {
  const isHandle = around.matches("[draggable=true]") || /^(grab|move)$/.test(styleOf(around).cursor);
  if (isControl(around) || isHandle || !holds(around, source) || !hasParts(around)) return around;
  const part = closest(source, (outer) => outer.localName === "svg") ?? source;
  if (!holds(around, part) || textOf(part).length > LONGEST_TEXT) return around;
  const [own, whole] = [boxOf(part), boxOf(around)];
  const [x, y] = [whole.x + whole.width / 2, whole.y + whole.height / 2];
  const holdsMiddle = own.left <= x && x <= own.right && own.top <= y && y <= own.bottom;
  // A click on the whole goes to its middle, and so to the text that is all of its name.
  const row = rowAround(part);
  return holdsMiddle && textOf(part) === textOf(around) && !(row && cellOf(row, part)) ? around : part;
}

/**
 * Whether a click on `hit` would go to one of an element's parts, and not to the element as a whole.
 * @type {(element: Element, hit: Element | null) => boolean}
 */
export const isOnPart = (element, hit) =>
  hit !== null && isActionable(element) && partHit(hit, element) !== element && textOf(hit) !== textOf(element);
