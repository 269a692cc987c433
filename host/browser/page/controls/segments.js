// A date or a time that is typed in parts, each of which is a spin button.

import { attribute, closest, parentOf, remembered, selectAll, tidy } from "../dom.js";
import { isDay, padded } from "./dates.js";

/** @typedef {"year" | "month" | "day" | "hour" | "minute" | "second" | "half"} Unit */

/** @type {(segment: Element) => string} */
export const segmentText = (segment) =>
  tidy((segment instanceof HTMLInputElement ? segment.value : segment.textContent).replace(/\p{Cf}/gu, ""));

/** @type {(segment: Element) => number} */
export const mostOf = (segment) => Number(attribute(segment, "aria-valuemax"));

/** @type {(segment: Element, next: Element | undefined, earlier: Unit | undefined) => Unit | undefined} */
function unitOf(segment, next, earlier) {
  const most = mostOf(segment);
  if (earlier === "minute" || earlier === "second") return most === 59 ? "second" : "half";
  if (most === 59) return "minute";
  if (next && mostOf(next) === 59 && most <= 24) return "hour";
  return most === 12 ? "month" : most >= 28 && most <= 31 ? "day" : most > 2000 ? "year" : undefined;
}

/**
 * Each field that is made of segments, with those by their units.
 * @type {(root: Document) => Map<Element, Map<Unit, Element>>}
 */
const fieldsOf = remembered(() => {
  const all = selectAll("[role=spinbutton]");
  const heldBy = (/** @type {Element} */ outer) => all.filter((segment) => outer.contains(segment));
  const fields = new Map();
  for (const segment of all.length <= 300 ? all : []) {
    const row = closest(parentOf(segment), (outer) => heldBy(outer).length > 1);
    const segments = row ? heldBy(row) : [];
    if (!row || segments[0] !== segment || segments.length > 7) continue;
    /** @type {(Unit | undefined)[]} */
    const units = [];
    segments.forEach((one, index) => units.push(unitOf(one, segments[index + 1], units.at(-1))));
    const has = (/** @type {Unit[]} */ ...wanted) => wanted.every((unit) => units.includes(unit));
    const isWhole = has("year", "month", "day") || (has("hour", "minute") && !has("day") && !has("month"));
    if (!isWhole || units.includes(undefined) || new Set(units).size < units.length) continue;
    const group = row.closest("[role=group]");
    const field = group && heldBy(group).length === segments.length ? group : row;
    fields.set(field, new Map(units.map((unit, index) => [unit, segments[index]])));
  }
  return fields;
});

/** @type {(element: Element) => Map<Unit, Element> | undefined} */
export const segmentsOf = (element) => fieldsOf(document).get(element);

/** @type {(element: Element) => Element | null} */
export const segmentedAround = (element) => (fieldsOf(document).size ? closest(element, segmentsOf) : null);

/**
 * What a field of segments holds, as in `2031-01-31`, `14:30` or `2031-01-31T14:30`. Nothing until it is whole.
 * @type {(field: Element) => string}
 */
export function segmentedValue(field) {
  const segments = segmentsOf(field) ?? new Map();
  /** @type {(unit: Unit) => number} */
  const numberOf = (unit) => {
    const segment = segments.get(unit);
    const shown = segment && (/^\d+$/.exec(segmentText(segment))?.[0] ?? segment.getAttribute("aria-valuenow"));
    return shown ? Number(shown) : NaN;
  };
  const day = `${padded(numberOf("year"), 4)}-${padded(numberOf("month"))}-${padded(numberOf("day"))}`;
  const half = segments.has("half") ? segmentText(segments.get("half")) : undefined;
  const afternoon = /^p/i.test(half ?? "") ? 12 : /^a\.?m/i.test(half ?? "") ? 0 : NaN;
  const hour = half === undefined ? numberOf("hour") : (numberOf("hour") % 12) + afternoon;
  const seconds = numberOf("second") ? `:${padded(numberOf("second"))}` : "";
  const time = `${padded(hour)}:${padded(numberOf("minute"))}${seconds}`;
  const value = [segments.has("day") && day, segments.has("hour") && time].filter(Boolean).join("T");
  return value.includes("NaN") || (segments.has("day") && !isDay(day)) ? "" : value;
}
