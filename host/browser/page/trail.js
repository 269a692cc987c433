// The person's last gestures, each with what was in sight before it, so that a popup can be traced to what opened it.

import { appearanceOf, arrivalOf, arrivedAround, takeStock } from "./arrivals.js";
import { boxOf, closest, descendants, holds, isEditor, isFloating, parentOf, sourceOf, textOf } from "./dom.js";
import { approach, finishReporting, hear } from "./reporter.js";
import { controlAround, isActionable, isField, roleOf, submits, takesText } from "./roles.js";
import { segmentedAround } from "./segments.js";
import { faceOf, fieldOf, fieldsIn, heldBy, opensList } from "./widgets.js";

/**
 * @typedef {import("./reporter.js").Approach} Approach
 * @typedef {object} Gesture
 * @property {number} began In Unix milliseconds.
 * @property {number} stock Taken just before.
 * @property {string} key Empty for the mouse, and `focus` for a field that Tab has come to.
 * @property {Element} source
 * @property {Element[]} path All that was around the source, which may be gone by now.
 * @property {Element} element The control that it was meant for.
 * @property {Element | undefined} field The field of that control.
 * @property {boolean} isOnField It is in the box that is drawn for that field, and on no button with words.
 * @property {string} held What that field held.
 * @property {Map<Element, Approach>} looks At the element and the field, before the page could react.
 * @property {boolean} isSpecial A double click, or another button than the left.
 */

const LONGEST = 1000;

/** Oldest first. @type {Gesture[]} */
export const trail = [];
/** Each hears of a gesture before that is reported, or on the trail. @type {((gesture: Gesture) => void)[]} */
export const gestureListeners = [];

/** @type {(key: string) => boolean} */
export const isTyping = (key) => [...key].length === 1 || /^(Backspace|Delete|Process|Dead)$/.test(key);

/** @type {(source: Element, key: string, stock?: number, isSpecial?: boolean) => void} */
function note(source, key, stock, isSpecial = false) {
  const began = Date.now();
  const element = segmentedAround(source) ?? (key ? closest(source, isEditor) : controlAround(source)) ?? source;
  const field = fieldOf(element);
  const mayOpen = field && (opensList(field) || field.localName === "input" || segmentedAround(field));
  const seen = new Set([element, ...(mayOpen ? [field] : [])]);
  const looks = new Map([...seen].map((one) => [one, approach(one)]));
  /** @type {Element[]} */
  const path = [];
  closest(source, (outer) => void path.push(outer));
  const held = field ? heldBy(field) : "";
  const isOnField =
    field === element ||
    (field !== undefined &&
      holds(faceOf(field), source) &&
      !(roleOf(element) === "button" && textOf(element).length > 1));
  const gesture = {
    began,
    stock: stock ?? takeStock(),
    key,
    source,
    path,
    element,
    field,
    isOnField,
    held,
    looks,
    isSpecial,
  };
  for (const listener of gestureListeners) {
    // One that fails must not keep the others from seeing that their control has been left.
    try {
      listener(gesture);
    } catch (error) {
      reportError(error);
    }
  }
  trail.push(gesture);
  if (trail.length > LONGEST) trail.shift();
}

hear("pointerdown", (event) => {
  finishReporting();
  note(sourceOf(event), "", undefined, event.button !== 0);
});
hear("dblclick", () => trail.slice(-2).forEach((gesture) => (gesture.isSpecial = !takesText(gesture.element))));
hear("keydown", (event) => {
  const [source, last, key] = [sourceOf(event), trail.at(-1), event.key ?? ""];
  if (/^(Shift|Control|Alt|AltGraph|Meta|CapsLock|)$/.test(key)) return;
  const goesOn = isTyping(key) && takesText(source) && last?.source === source && isTyping(last.key);
  // In a text of several lines, Enter and the arrows are typing too.
  const isProse = last?.source === source && takesText(source) && source.localName !== "input" && !opensList(source);
  if (!goesOn && !(isProse && !segmentedAround(source) && key !== "Tab")) note(source, key);
});
hear("focusin", (event) => {
  const [source, last] = [sourceOf(event), trail.at(-1)];
  if (last?.key === "Tab" && Date.now() - last.began < 100 && isField(source)) note(source, "focus", last.stock);
});

/**
 * A calendar that is always there was opened by nothing, so the first of the last gestures in it stands for that.
 * @type {(calendar: Element, gesture: Gesture) => {opener: Gesture, popup: Element}}
 */
export function traceInline(calendar, gesture) {
  const isInside = (/** @type {Gesture} */ one) => one.path.includes(calendar);
  const first = trail[trail.findLastIndex((one) => !isInside(one)) + 1] ?? gesture;
  const looks = new Map([[calendar, approach(calendar)]]);
  return { opener: { ...first, element: calendar, field: undefined, looks }, popup: calendar };
}

/** @type {(gesture: Gesture, opener: Gesture) => boolean} */
export const isOnSameControl = (gesture, opener) =>
  gesture.element === opener.element ||
  (gesture.field !== undefined && gesture.field === opener.field && gesture.isOnField) ||
  (opensList(opener.element) && holds(opener.element, gesture.source));

/**
 * Whether what came into sight is one picker, in which `inner` is only a part: no dialog or page with a form in it.
 * @type {(whole: Element, inner: Element, option: Element) => boolean}
 */
function isOnePicker(whole, inner, option) {
  const floats = closest(option, (outer) => isFloating(outer) || outer === whole);
  const ownPopup = closest(option, (outer) => outer === inner || (outer !== option && isFloating(outer)));
  const isNested =
    ownPopup && isFloating(ownPopup) && fieldsIn(whole).some((field) => takesText(field) && !holds(inner, field));
  const isForm = descendants(whole).some(
    (one) => submits(one) || (roleOf(one) === "heading" && fieldsIn(whole).some(takesText)),
  );
  return floats !== null && isFloating(floats) && !isNested && !isForm;
}

/**
 * The gesture that began the picking of an option, and the popup that holds it.
 * @type {(option: Element, isCalendar: boolean) => {opener: Gesture, popup: Element} | undefined}
 */
export function traceOpener(option, isCalendar) {
  const causeOf = (/** @type {number} */ arrival) => trail.findLastIndex(({ stock }) => stock <= arrival);
  const isOnePicking = (/** @type {number} */ from, /** @type {Element} */ popup) =>
    trail.slice(from + 1).every((one) => isOnSameControl(one, trail[from]) || wasIn(popup, one, trail[from]));
  let index = causeOf(arrivalOf(option));
  if (index < 0) return undefined;
  let popup = arrivedAround(option, trail[index].stock);
  for (let outer = parentOf(popup); outer && outer !== document.body; outer = parentOf(popup)) {
    const earlier = causeOf(appearanceOf(outer));
    const whole = earlier >= 0 && earlier < index && arrivedAround(option, trail[earlier].stock);
    if (!whole || whole === popup || holds(whole, trail[earlier].source) || !isOnePicking(earlier, whole)) break;
    // A calendar's own fields and headings are for its month, so only a field that it floats beside is another control.
    const isOwn = isCalendar ? !isWholeCalendar(popup, option) : isOnePicker(whole, popup, option);
    if (!isOwn) break;
    [index, popup] = [earlier, whole];
  }
  if (!isOnePicking(index, popup) || trail[index].isSpecial || trail[index].path.includes(popup)) return undefined;
  // The typing that led to the list, and the click that put the caret there.
  for (
    let before = trail[index - 1];
    trail[index].key && before && isOnSameControl(before, trail[index]);
    before = trail[index - 1]
  ) {
    const isOwnClick = !before.key && (before.element === before.field || !isActionable(before.element));
    if (!isOwnClick && !isTyping(before.key) && !/^(Arrow|focus)/.test(before.key)) break;
    index--;
  }
  return { opener: trail[index], popup };
}

/**
 * A page of a calendar comes into sight by itself too. The whole floats, and a field that is no part of it was used.
 * @type {(popup: Element, day: Element) => boolean}
 */
function isWholeCalendar(popup, day) {
  const cause = trail.findLast(({ stock }) => stock <= arrivalOf(popup));
  const floating = cause && closest(cause.source, (outer) => isFloating(outer) && holds(outer, day));
  const isByField =
    cause?.field !== undefined && cause.field.localName !== "select" && !/^\d{0,4}$/.test(cause.held || "-");
  const isByButton =
    cause !== undefined &&
    (!cause.source.isConnected || (floating && boxOf(floating).width < 720 && !descendants(floating).some(submits)));
  return isByField || !isByButton;
}

/**
 * Whether a gesture was in a popup. What it met there may be gone by now, as a calendar's last page is.
 * @type {(popup: Element, gesture: Gesture, opener: Gesture) => boolean}
 */
export const wasIn = (popup, gesture, opener) =>
  gesture.path.includes(popup) || (!gesture.source.isConnected && arrivalOf(gesture.source) >= opener.stock);
