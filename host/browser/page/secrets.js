// Which fields hold secrets, and what any field holds.

import { codeBoxesOf, markedKindOf, secretKindOf, toggleWatcher } from "../../../wit/page/secret-fields.js";
import { segmentedValue, segmentsOf } from "./controls/segments.js";
import { attribute, childrenOf, descendants, listen, parentOf, remembered, sourceOf, tidy, withheld } from "./dom.js";
import { labelOf } from "./labels.js";
import { nameOf, takesText } from "./roles.js";

export { markSecret } from "../../../wit/page/secret-fields.js";

export const MASK = "••••••";

/** @type {(element: Element) => string} */
const calledOf = (element) => nameOf(element) || labelOf(element);

/**
 * The kind of secret that a field is for, if any.
 * @type {(element: Element) => string | undefined}
 */
export const secretKind = (element) => (takesText(element) ? secretKindOf(element, calledOf) : markedKindOf(element));

/**
 * All the boxes of the secret code that a field is one of.
 * @type {(field: Element) => HTMLInputElement[] | undefined}
 */
export const codeBoxes = (field) => codeBoxesOf(field, calledOf);

/** How far above a field the boxes that show its value are found, and how many elements they may have. */
const FACE = { levels: 3, elements: 100 };

/** @type {(element: Element) => string} */
const characterIn = (element) =>
  (!element.firstElementChild && /^\s*([\p{L}\d])\s*$/u.exec(element.textContent ?? "")?.[1]) || "";

/**
 * The elements in which a page draws what a secret field holds, a character in each, while the field itself is unseen.
 * @type {(field: Element) => Element[]}
 */
export const faceOf = remembered((field) => {
  const value = field instanceof HTMLInputElement && markedKindOf(field) ? field.value.toLowerCase() : "";
  let holder = value ? parentOf(field) : null;
  for (let level = 0; holder && level < FACE.levels; level++, holder = parentOf(holder)) {
    if (holder.getElementsByTagName("*").length > FACE.elements) break;
    const boxes = descendants(holder).filter(characterIn);
    if (boxes.map(characterIn).join("").toLowerCase() === value) return boxes;
  }
  return [];
});

/** @type {(root: Node) => Set<Element>} */
const facesIn = remembered(
  (root) => new Set([.../** @type {Document} */ (root).querySelectorAll("input")].flatMap(faceOf)),
);
withheld.push((element) => !element.firstElementChild && facesIn(element.getRootNode()).has(element));

/**
 * What a field holds, secret or not.
 * @type {(element: Element) => string}
 */
export function rawValue(element) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (element instanceof HTMLInputElement && element.files)
    return [...element.files].map((file) => file.name).join(", ");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (segmentsOf(element)) return segmentedValue(element);
  const { editContext } = /** @type {any} */ (element);
  if (editContext) return editContext.text;
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return attribute(element, "aria-valuenow");
  // `innerText` puts a blank line between paragraphs, which the person did not type.
  const lines = childrenOf(element).every(
    (child) => child instanceof HTMLParagraphElement || child instanceof HTMLDivElement,
  )
    ? childrenOf(element).map((child) => /** @type {HTMLElement} */ (child).innerText.replace(/\n$/, ""))
    : [element.innerText];
  return lines
    .join("\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\n$/, "");
}

/** @type {(element: Element) => string} */
export const maskedValue = (element) => (secretKind(element) ? rawValue(element) && MASK : rawValue(element));

export const watchToggles = toggleWatcher(calledOf);

watchToggles(document);
listen("focusin pointerdown", (event) => watchToggles(sourceOf(event).getRootNode()));
