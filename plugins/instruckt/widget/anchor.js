// Names an element and measures it, through open shadow roots and same-origin frames.
import { shorten } from "./dom.js";

/** @typedef {import("./types.js").Box} Box */

/** The widget's own element. */
export const HOST_TAG = "backlot-notes";
export const CONTROL =
  "a[href], button, input, select, textarea, label, summary, [role=button], [role^=menuitem], [role=tab]";

const NAMING_ATTRIBUTES = ["data-testid", "data-test", "data-cy", "name", "aria-label"];
/** Ids and classes that a build or a state makes up, and that will not be there next time. */
export const UNSTABLE_NAME =
  /\d{3}|[:«[/]|^_r_|^(css|sc|svelte|jsx|is|has)-|^ember\d|^(active|open|selected|focus|hover)/;
const KEY_STYLES = [
  "display",
  "position",
  "color",
  "background-color",
  "font-family",
  "font-size",
  "font-weight",
  "line-height",
  "text-align",
  "margin",
  "padding",
  "border",
  "border-radius",
  "gap",
  "opacity",
];
const PICTURE_MARGIN = 32;

/** @param {Element} element */
export function styleOf(element) {
  return (element.ownerDocument.defaultView ?? window).getComputedStyle(element);
}

/**
 * The frame element that holds a document, unless it is the widget's own.
 * @param {Document} owner
 */
function frameOf(owner) {
  return owner === document ? null : (owner.defaultView?.frameElement ?? null);
}

/**
 * The shadow host or the frame element around an element.
 * @param {Element} element
 * @returns {Element | null}
 */
function hostOf(element) {
  const root = element.getRootNode();
  return root.nodeType === Node.DOCUMENT_FRAGMENT_NODE
    ? /** @type {ShadowRoot} */ (root).host
    : frameOf(element.ownerDocument);
}

/**
 * The elements that an element is drawn within, from the inside out.
 * @param {Element} element
 * @returns {Element[]}
 */
export function ancestorsOf(element) {
  const parent = element.assignedSlot ?? element.parentElement ?? hostOf(element);
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/**
 * @param {Element} element
 * @returns {Document | ShadowRoot | null}
 */
function insideOf(element) {
  return element.shadowRoot ?? /** @type {HTMLIFrameElement} */ (element).contentDocument ?? null;
}

/**
 * Every element in a root, in order, but for the widget.
 * @param {ParentNode} root
 * @returns {Generator<Element>}
 */
export function* everyElement(root) {
  for (const element of root.querySelectorAll(`:not(${HOST_TAG})`)) {
    yield element;
    const inside = insideOf(element);
    if (inside) yield* everyElement(inside);
  }
}

/** @param {Element} element */
export function stableClasses(element) {
  return [...element.classList].filter((name) => !UNSTABLE_NAME.test(name));
}

/**
 * A selector that matches only this element in its document or shadow root.
 * @param {Element} element
 * @returns {string}
 */
function selectorOf(element) {
  const root = /** @type {ParentNode} */ (element.getRootNode());
  const tag = CSS.escape(element.localName);
  const byAttribute = NAMING_ATTRIBUTES.filter((name) => /^[^"\\\n]{1,60}$/.test(element.getAttribute(name) ?? ""));
  const byClass = stableClasses(element)
    .slice(0, 3)
    .map((name) => `${tag}.${CSS.escape(name)}`);
  const names = [
    ...(element.id && !UNSTABLE_NAME.test(element.id) ? [`#${CSS.escape(element.id)}`] : []),
    ...byAttribute.map((name) => `${tag}[${name}="${element.getAttribute(name)}"]`),
    ...byClass,
    ...(/^(html|body|main)$/.test(tag) ? [tag] : []),
  ];
  const unique = names.find((name) => root.querySelectorAll(name).length === 1);
  if (unique) return unique;

  const siblings = [...(element.parentNode?.children ?? [])].filter((other) => other.localName === element.localName);
  const step = siblings.length === 1 ? tag : `${tag}:nth-of-type(${siblings.indexOf(element) + 1})`;
  if (element.parentElement) return `${selectorOf(element.parentElement)} > ${step}`;
  return root.querySelectorAll(step).length === 1 ? step : `:host > ${step}`;
}

/**
 * One selector for each frame or shadow host around the element, then its own.
 * @param {Element} element
 * @returns {string[]}
 */
export function selectorsOf(element) {
  const host = hostOf(element);
  return [...(host ? selectorsOf(host) : []), selectorOf(element)];
}

/**
 * The start of the text shown in an element. What fields hold is never part of it.
 * @param {Element} element
 */
export function textOf(element) {
  const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = "";
  let lastBlock;
  while (text.length < 400 && walker.nextNode()) {
    let block = walker.currentNode.parentElement;
    if (!block || block.localName === "textarea" || !block.checkVisibility()) continue;
    while (block.parentElement && styleOf(block).display === "inline") block = block.parentElement;
    text += (block === lastBlock ? "" : " ") + walker.currentNode.nodeValue?.replace(/\s+/g, " ");
    lastBlock = block;
  }
  return shorten(text, 200);
}

/**
 * The text of the nearest thing around an element that says more than it does, such as its row.
 * @param {Element} element
 */
export function nearbyTextOf(element) {
  const own = textOf(element);
  for (const ancestor of ancestorsOf(element).slice(0, 4)) {
    const text = textOf(ancestor);
    if (text && text !== own) return text;
  }
  return own;
}

/**
 * The document or shadow root in which the last of some selectors holds.
 * @param {string[]} selectors
 * @returns {Document | ShadowRoot | null}
 */
export function rootAt(selectors) {
  /** @type {Document | ShadowRoot | null} */
  let root = document;
  for (const selector of selectors.slice(0, -1)) {
    /** @type {Element | null | undefined} */
    const host = root?.querySelector(selector);
    root = host ? insideOf(host) : null;
  }
  return root;
}

/**
 * An element's box in the widget's viewport.
 * @param {Element} element
 * @returns {Box}
 */
export function boxOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const frame = frameOf(element.ownerDocument);
  if (!frame) return { x, y, width, height };
  const outer = boxOf(frame);
  const { paddingLeft, paddingTop } = styleOf(frame);
  const left = outer.x + frame.clientLeft + parseFloat(paddingLeft);
  const top = outer.y + frame.clientTop + parseFloat(paddingTop);
  return { x: x + left, y: y + top, width, height };
}

/**
 * An element's box on the whole page, in whole pixels.
 * @param {Element} element
 * @returns {Box}
 */
export function pageBoxOf(element) {
  const box = boxOf(element);
  const [x, y, width, height] = [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round);
  return { x, y, width, height };
}

/**
 * @param {Box} one
 * @param {Box} other
 * @returns {Box | null}
 */
export function overlap(one, other) {
  const x = Math.max(one.x, other.x);
  const y = Math.max(one.y, other.y);
  const width = Math.min(one.x + one.width, other.x + other.width) - x;
  const height = Math.min(one.y + one.height, other.y + other.height) - y;
  return width >= 0 && height >= 0 ? { x, y, width, height } : null;
}

/**
 * The smallest box around some.
 * @param {Box[]} boxes
 * @returns {Box}
 */
export function span(boxes) {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

/**
 * A box that is given from the corner of another.
 * @param {Box} box
 * @param {{ x: number, y: number }} corner
 * @returns {Box}
 */
export function moved(box, corner) {
  return { ...box, x: box.x + corner.x, y: box.y + corner.y };
}

/**
 * The part of an element that is in the viewport and not scrolled out of anything around it.
 * @param {Element} element
 * @returns {Box | null}
 */
export function shownBoxOf(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) return null;
  let box = overlap(boxOf(element), { x: 0, y: 0, width: innerWidth, height: innerHeight });
  let position = styleOf(element).position;
  for (const ancestor of ancestorsOf(element)) {
    const style = styleOf(ancestor);
    const escapes = position === "fixed" || (position === "absolute" && style.position === "static");
    if (escapes && ancestor.localName !== "iframe") continue;
    position = style.position;
    if (box && style.overflow !== "visible" && !ancestor.matches("html, body")) box = overlap(box, boxOf(ancestor));
  }
  return box;
}

/**
 * What a picture of a box shows: the box and a margin, as far as they are in the viewport.
 * @param {Box} box
 * @param {Window} view
 * @returns {Box}
 */
export function pictureArea(box, view) {
  const viewport = { x: 0, y: 0, width: view.innerWidth, height: view.innerHeight };
  const [x, y] = [box.x, box.y].map((edge) => Math.floor(edge) - PICTURE_MARGIN);
  const [width, height] = [box.width, box.height].map((side) => Math.ceil(side) + 2 * PICTURE_MARGIN);
  const area = overlap({ x, y, width, height }, viewport);
  return area?.width && area.height ? area : viewport;
}

/** @param {Element} element */
export function keyStylesOf(element) {
  const style = styleOf(element);
  return Object.fromEntries(KEY_STYLES.map((name) => [name, style.getPropertyValue(name)]));
}
