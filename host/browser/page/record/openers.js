// Traces an option or a day to the gesture that opened its popup.

import { appearanceOf, arrivalOf, arrivedAround } from "../controls/arrivals.js";
import { fieldsIn } from "../controls/widgets.js";
import { boxOf, closest, descendants, holds, isFloating, parentOf } from "../dom.js";
import { isActionable, roleOf, submits, takesText } from "../roles.js";
import { approach } from "./reporter.js";
import { isOnSameControl, isTyping, trail } from "./trail.js";

/** @typedef {import("./trail.js").Gesture} Gesture */
/** @typedef {{opener: Gesture, popup: Element}} Opening */

/** What floats and is wider than this is a dialog, and no calendar. */
const WIDEST_CALENDAR = 720;

/**
 * The place on the trail of the last gesture before something arrived.
 * @type {(arrival: number) => number}
 */
const causeOf = (arrival) => trail.findLastIndex(({ stock }) => stock <= arrival);

/**
 * Whether a gesture was in a popup. What it met there may be gone by now, as a calendar's last page is.
 * @type {(popup: Element, gesture: Gesture, opener: Gesture) => boolean}
 */
export const wasIn = (popup, gesture, opener) =>
  gesture.path.includes(popup) || (!gesture.source.isConnected && arrivalOf(gesture.source) >= opener.stock);

/**
 * Whether the person has kept to a control and its popup since a place on the trail.
 * @type {(from: number, popup: Element) => boolean}
 */
const hasKeptTo = (from, popup) =>
  trail.slice(from + 1).every((one) => isOnSameControl(one, trail[from]) || wasIn(popup, one, trail[from]));

/**
 * Whether what came into sight is one picker, in which `inner` is only a part: no dialog or page with a form in it.
 * @type {(whole: Element, inner: Element, option: Element) => boolean}
 */
function isOnePicker(whole, inner, option) {
  const floatsUpTo = (/** @type {Element} */ limit, /** @type {Element | undefined} */ skipped) => {
    const found = closest(option, (outer) => outer === limit || (outer !== skipped && isFloating(outer)));
    return found !== null && isFloating(found);
  };
  const texts = fieldsIn(whole).filter(takesText);
  const isNested = floatsUpTo(inner, option) && texts.some((field) => !holds(inner, field));
  const isForm = descendants(whole).some((one) => submits(one) || (roleOf(one) === "heading" && texts.length > 0));
  return floatsUpTo(whole, undefined) && !isNested && !isForm;
}

/**
 * Whether what brought some days only turned a page of their calendar: its field of the month or the year, or a button
 * in the same small popup.
 * @type {(days: Element, day: Element) => boolean}
 */
function wasTurnedTo(days, day) {
  const cause = trail[causeOf(arrivalOf(days))];
  if (!cause) return false;
  const { field, held, source } = cause;
  if (field && field.localName !== "select" && !/^\d{1,4}$/.test(held)) return false;
  if (!source.isConnected) return true;
  const popup = closest(source, (outer) => isFloating(outer) && holds(outer, day));
  return popup !== null && boxOf(popup).width < WIDEST_CALENDAR && !descendants(popup).some(submits);
}

/**
 * Goes back over the typing that led to a list, and the click that put the caret there.
 * @type {(index: number) => Gesture}
 */
function firstOfTyping(index) {
  const [gesture, before] = [trail[index], trail[index - 1]];
  if (!gesture.key || !before || !isOnSameControl(before, gesture)) return gesture;
  const isOwnClick = !before.key && (before.element === before.field || !isActionable(before.element));
  return isOwnClick || isTyping(before.key) || /^(Arrow|focus)/.test(before.key) ? firstOfTyping(index - 1) : gesture;
}

/**
 * The gesture that began the picking of an option, and the popup that holds it.
 * @type {(option: Element, isDay: boolean) => Opening | undefined}
 */
export function traceOpener(option, isDay) {
  let index = causeOf(arrivalOf(option));
  if (index < 0) return undefined;
  let popup = arrivedAround(option, trail[index].stock);
  // What the last gesture brought may be a part of what an earlier one opened.
  for (let outer = parentOf(popup); outer && outer !== document.body; outer = parentOf(popup)) {
    const earlier = causeOf(appearanceOf(outer));
    if (earlier < 0 || earlier >= index) break;
    const whole = arrivedAround(option, trail[earlier].stock);
    if (whole === popup || holds(whole, trail[earlier].source) || !hasKeptTo(earlier, whole)) break;
    if (!(isDay ? wasTurnedTo(popup, option) : isOnePicker(whole, popup, option))) break;
    [index, popup] = [earlier, whole];
  }
  if (!hasKeptTo(index, popup) || trail[index].isSpecial || trail[index].path.includes(popup)) return undefined;
  return { opener: firstOfTyping(index), popup };
}

/**
 * A calendar that is always there was opened by nothing, so the first of the last gestures in it stands for that.
 * @type {(calendar: Element, gesture: Gesture) => Opening}
 */
export function traceInline(calendar, gesture) {
  const first = trail[trail.findLastIndex((one) => !one.path.includes(calendar)) + 1] ?? gesture;
  const looks = new Map([[calendar, approach(calendar)]]);
  return { opener: { ...first, element: calendar, field: undefined, looks }, popup: calendar };
}
