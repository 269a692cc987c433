// The person's last gestures, each with what was in sight before it, so that a popup can be traced to what opened it.

import { takeStock } from "../controls/arrivals.js";
import { segmentedAround } from "../controls/segments.js";
import { faceOf, fieldOf, heldBy, opensList } from "../controls/widgets.js";
import { closest, holds, isEditor, sourceOf, textOf } from "../dom.js";
import { controlAround, isField, roleOf, takesText } from "../roles.js";
import { approach, finishReporting, hear } from "./reporter.js";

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

/** @type {(gesture: Gesture, opener: Gesture) => boolean} */
export const isOnSameControl = (gesture, opener) =>
  gesture.element === opener.element ||
  (gesture.field !== undefined && gesture.field === opener.field && gesture.isOnField) ||
  (opensList(opener.element) && holds(opener.element, gesture.source));
