// A control as a person sees it: its field, the box that is drawn around that, and what the box shows.

import { attribute, boxOf, closest, descendants, holds, isShown, parentOf, remembered, tidy } from "../dom.js";
import { isField, roleOf, submits, takesText } from "../roles.js";
import { rawValue } from "../secrets.js";
import { isInSight, isLegible, ownText } from "./arrivals.js";
import { segmentedAround, segmentsOf } from "./segments.js";

const DEEPEST = 6;
const TALLEST = 200;

/** @type {(element: Element) => boolean} */
export const isListLike = (element) => /^(listbox|menu|tree|grid|dialog)$/.test(roleOf(element));

/** @type {(element: Element) => boolean} */
export const opensList = (element) =>
  roleOf(element) === "combobox" || /^(listbox|tree)$/.test(attribute(element, "aria-haspopup"));

/**
 * The fields in an element, but not their parts, nor those that only keep a value for a form.
 * @type {(outer: Element) => Element[]}
 */
export const fieldsIn = remembered((outer) => {
  const isKeeper = (/** @type {Element} */ field) => attribute(field, "aria-hidden") === "true" || isListLike(field);
  const fields = [outer, ...descendants(outer)].filter((one) => isField(one) && isShown(one) && !isKeeper(one));
  return fields.filter((field) => !fields.some((other) => other !== field && holds(other, field)));
});

/**
 * The widest part of the page around an element that belongs to one control.
 * @type {(element: Element) => Element}
 */
export function widgetOf(element) {
  let widget = segmentedAround(element) ?? element;
  for (let depth = 0, outer = parentOf(widget); outer && depth < DEEPEST; depth++, outer = parentOf(outer)) {
    const isSection = outer.matches("body, form, dialog, tr, [role=row], [role=dialog], [role=toolbar]");
    if (isSection || boxOf(outer).height > TALLEST || descendants(outer).length > 2000) break;
    const fields = fieldsIn(outer).filter((field) => field !== element && !holds(field, element));
    const isOther = (/** @type {Element} */ one) =>
      !holds(widget, one) && isShown(one) && (submits(one) || (one.hasAttribute("aria-haspopup") && ownText(one)));
    const hasOwn = fieldsIn(outer).length > fields.length || element.hasAttribute("aria-haspopup");
    if (fields.length > (hasOwn && fieldsIn(widget).length ? 0 : 1) || descendants(outer).some(isOther)) break;
    widget = outer;
  }
  return widget;
}

/**
 * The field of the control that an element is a part of.
 * @type {(element: Element) => Element | undefined}
 */
export const fieldOf = (element) =>
  segmentedAround(element) ?? (isField(element) ? element : fieldsIn(widgetOf(element))[0]);

/**
 * The box that is drawn for a control, whose own element may be a speck or lie under its value.
 * @type {(control: Element) => Element}
 */
export function faceOf(control) {
  const widget = widgetOf(control);
  const isSized = (/** @type {Element} */ one) => boxOf(one).width > 14 && boxOf(one).height > 14 && isInSight(one);
  let face = closest(control, (outer) => outer === widget || isSized(outer)) ?? control;
  const { width, height } = boxOf(face);
  for (let outer = parentOf(face); outer && holds(widget, outer); outer = parentOf(outer)) {
    if (boxOf(outer).height > height + 16 || boxOf(outer).width > width + 80 || outer.localName === "label") break;
    face = outer;
  }
  return face;
}

/** @type {(text: string) => string} */
export const comparable = (text) =>
  tidy(
    text
      .normalize("NFKC")
      .replace(/\p{Cf}/gu, "")
      .replace(/[‘’]/g, "'"),
  )
    .replace(/^[×✕✖]\s*|\s*[×✕✖]$/g, "")
    .toLowerCase();

/**
 * Whether a text is a label, or lists it among others.
 * @type {(text: string, label: string) => boolean}
 */
export const lists = (text, label) =>
  comparable(label) !== "" && `, ${comparable(text)}, `.includes(`, ${comparable(label)}, `);

/** @type {(field: Element) => boolean} */
export const isTypable = (field) => takesText(field) && !field.matches("[readonly], [aria-readonly=true]");

/** @type {(control: Element) => string} */
export const heldBy = (control) => (takesText(control) || segmentsOf(control) ? rawValue(control) : "");

/**
 * The texts that a control's box shows, apart from its label and its list.
 * @type {(widget: Element, isApart?: (element: Element) => boolean) => string[]}
 */
export function textsShownBy(widget, isApart = () => false) {
  const isOther = (/** @type {Element} */ one) => one === widget || isListLike(one) || isApart(one);
  if (!isInSight(widget)) return [];
  return [widget, ...descendants(widget)]
    .filter((one) => ownText(one) && one.localName !== "label" && isLegible(one) && closest(one, isOther) === widget)
    .map(ownText);
}
