// The page's nodes as they are drawn: through shadow roots and slots.
import { HOST_TAG, styleOf } from "../anchor.js";

/** @type {(node: Node) => node is Element} */
export const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;

/** @type {(node: Node) => node is Text} */
export const isText = (node) => node.nodeType === Node.TEXT_NODE;

/** @param {Element} element */
export const isOnTop = (element) => element.matches(":modal, :popover-open");

/**
 * Whether a style makes a part of a line, and not a box of its own.
 * @param {CSSStyleDeclaration} style
 */
export const isInline = ({ display }) => /^(inline|contents|ruby)$/.test(display);

/**
 * The nodes that are drawn as an element's children.
 * @param {Element} element
 * @returns {(Element | Text)[]}
 */
export function drawnChildren(element) {
  if (element.matches("details:not([open])")) return [...element.querySelectorAll(":scope > summary")].slice(0, 1);
  const slotted = element.localName === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
  const nodes = slotted.length ? slotted : [...(element.shadowRoot ?? element).childNodes];
  return /** @type {(Element | Text)[]} */ (
    nodes.filter((node) => isText(node) || (isElement(node) && !node.matches(`${HOST_TAG}, noscript`)))
  );
}

/**
 * Whether any text on an element's own lines passes a test.
 * @param {Element} element
 * @param {(text: string) => boolean} test
 * @returns {boolean}
 */
export const someText = (element, test) =>
  drawnChildren(element).some((node) =>
    isText(node) ? test(node.data) : isInline(styleOf(node)) && someText(node, test),
  );
