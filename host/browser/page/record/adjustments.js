// Says what a slider, a spinner, a field of segments or a closed list came to hold, once the person has left it.

import { segmentedAround } from "../controls/segments.js";
import { fieldOf, opensList, textsShownBy } from "../controls/widgets.js";
import { attribute, closest, descendants, holds, selectAll, textOf } from "../dom.js";
import { controlAround, isField, nameOf, roleOf, submits, takesText } from "../roles.js";
import { rawValue, secretKind } from "../secrets.js";
import { approach, lastWords, reportSummary } from "./reporter.js";
import { gestureListeners } from "./trail.js";

/** @typedef {import("./trail.js").Gesture} Gesture */

const STEPPING = /^[+\-−–▲▼˄˅]$|\b(incr|decr|plus|minus|up\b|down\b)/i;

/** @type {{first: Gesture, before: Map<Element, string>} | undefined} */
let adjusting;

/** @type {(holder: Element) => string} */
const valueOf = (holder) =>
  opensList(holder) ? (textsShownBy(holder).find((text) => /[\p{L}\d]/u.test(text)) ?? "") : rawValue(holder);

/** @type {(element: Element) => boolean} */
const isSlider = (element) => roleOf(element) === "slider";

/** @type {(source: Element) => Element[]} */
function slidersAt(source) {
  const sliders = selectAll("[role=slider], input[type=range]");
  const track = sliders.length ? closest(source, (outer) => sliders.some((one) => holds(outer, one))) : null;
  const isOther = (/** @type {Element} */ one) => !isSlider(one) && (isField(one) || roleOf(one) === "button");
  return track && !descendants(track).some(isOther) ? sliders.filter((one) => holds(track, one)) : [];
}

/** What a gesture may give another value. @type {(gesture: Gesture) => Element[]} */
function holdersOf({ source, element, key }) {
  const segmented = segmentedAround(source);
  if (segmented) return key !== "Enter" && roleOf(controlAround(source) ?? source) !== "button" ? [segmented] : [];
  const moves = /^(Arrow|Page|Home|End)/.test(key);
  if (key && opensList(source) && !takesText(source) && source.localName !== "select")
    return (moves || /^\S$/.test(key)) && attribute(source, "aria-expanded") !== "true" ? [source] : [];
  if (key) return moves && /^(slider|spinbutton)$/.test(roleOf(source)) ? [source] : [];
  const field = element === source && isField(source) ? undefined : fieldOf(element);
  const said = [textOf(element), nameOf(element), attribute(element, "class")];
  const isNumber = field && takesText(field) && !field.matches("[readonly]") && /^-?[\d.,]*$/.test(rawValue(field));
  const steps = field !== element && !submits(element) && said.some((text) => STEPPING.test(text));
  return field && steps && (roleOf(field) === "spinbutton" || isNumber) ? [field] : slidersAt(source);
}

/** @param {number} until When the first gesture that is no part of it began. */
function conclude(until) {
  const { first, before } = adjusting ?? {};
  adjusting = undefined;
  const changed = [...(before ?? [])].filter(([holder, value]) => holder.isConnected && valueOf(holder) !== value);
  if (!first || changed.length !== 1) return;
  const [[holder]] = changed;
  const value = valueOf(holder);
  if (!value || secretKind(holder) || attribute(holder, "aria-expanded") === "true") return;
  const { sight } = first.looks.get(holder) ?? approach(holder);
  const what = opensList(holder) ? { type: "picked", options: [value] } : { type: "adjusted", value };
  reportSummary({ ...what, until }, first.began, sight);
}

gestureListeners.push((gesture) => {
  if (gesture.key === "focus") return;
  const holders = holdersOf(gesture);
  const before = adjusting?.before ?? new Map();
  // Each thumb of a range is a value of its own.
  const goesOn = holders.length === 1 && before.has(holders[0]) && (before.size === 1 || gesture.key);
  if (goesOn) return;
  conclude(gesture.began);
  if (holders.length) adjusting = { first: gesture, before: new Map(holders.map((one) => [one, valueOf(one)])) };
});
lastWords.push(() => conclude(Date.now()));
