// An area that is dragged out, and the elements by which it is known.
import { HOST_TAG, ancestorsOf, moved, overlap } from "./anchor.js";

/** @typedef {import("./types.js").Box} Box */

/** The most elements that one note is about. */
export const MOST_ELEMENTS = 12;

/** @type {(outer: Box, inner: Box) => boolean} */
function holds(outer, inner) {
  const common = overlap(outer, inner);
  return common !== null && common.width >= inner.width - 1 && common.height >= inner.height - 1;
}

/**
 * Whether a pointer event is on text, where a drag selects.
 * @param {Element} element
 * @param {MouseEvent} event
 */
export function isOnText(element, { clientX, clientY }) {
  const range = element.ownerDocument.createRange();
  const near = { x: clientX - 3, y: clientY - 3, width: 6, height: 6 };
  return [...element.childNodes].some((node) => {
    range.selectNode(node);
    return node.nodeType === Node.TEXT_NODE && [...range.getClientRects()].some((line) => overlap(line, near));
  });
}

/**
 * The outermost elements that lie wholly in an area.
 * @param {Element} parent
 * @param {Box} area
 * @returns {Element[]}
 */
function within(parent, area) {
  return [...(parent.shadowRoot ?? parent).children].flatMap((child) => {
    const box = child.getBoundingClientRect();
    const isDrawn = box.width > 1 && box.height > 1 && child.checkVisibility({ visibilityProperty: true });
    if (child.localName === HOST_TAG || (isDrawn && !overlap(box, area))) return [];
    return isDrawn && holds(area, box) ? [child] : within(child, area);
  });
}

/**
 * @param {Element} start Where the drag began.
 * @param {Box} area In the viewport of its document.
 * @returns {import("./types.js").Choice} What the area holds, or else what holds it.
 */
export function areaChoice(start, area) {
  const line = [start, ...ancestorsOf(start)].filter(({ ownerDocument }) => ownerDocument === start.ownerDocument);
  const outer = line.find((it) => holds(it.getBoundingClientRect(), area)) ?? start.ownerDocument.body;
  const inner = within(outer, area).slice(0, MOST_ELEMENTS);
  const elements = inner.length ? inner : [outer];
  return { elements, area: from(elements[0], area) };
}

/**
 * An area of the viewport, from an element's corner and in whole pixels.
 * @param {Element} element
 * @param {Box} area
 * @returns {Box}
 */
export function from(element, area) {
  const corner = element.getBoundingClientRect();
  const { x, y, width, height } = moved(area, { x: -corner.x, y: -corner.y });
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
}
