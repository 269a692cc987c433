// Types a date or a time into a field of segments.

import { pause } from "../changes.js";
import { isDay, padded, timeOf } from "../controls/dates.js";
import { segmentedValue, segmentsOf } from "../controls/segments.js";
import { focusedElement } from "../dom.js";
import { click, press, Refusal, until } from "./moves.js";

/** @typedef {import("../controls/segments.js").Unit} Unit */

/**
 * The keys for each segment. The year and the month come first, since they decide which days there are.
 * @type {(day: string, time: string, hasHalves: boolean) => [Unit, string][]}
 */
function keysFor(day, time, hasHalves) {
  const [year, month, date] = day.split("-");
  const [hour, minute, second = "00"] = time.split(":");
  return [
    ["year", year],
    ["month", month],
    ["day", date],
    ["hour", hasHalves ? padded(Number(hour) % 12 || 12) : hour],
    ["minute", minute],
    ["second", second],
    ["half", Number(hour) < 12 ? "a" : "p"],
  ];
}

/** @type {(field: Element, text: string) => import("./moves.js").Work<string>} */
export async function* typeSegments(field, text) {
  const segments = segmentsOf(field) ?? new Map();
  const [hasDay, hasTime] = [segments.has("day"), segments.has("hour")];
  const [, day, rest] = (hasDay ? /^(.{0,10})[T ]?(.*)$/s : /^()(.*)$/s).exec(text.trim()) ?? [];
  const time = timeOf(rest) ?? "";
  if (text && ((hasDay && !isDay(day)) || (hasTime ? !time : rest))) {
    const example = [hasDay && "2031-01-31", hasTime && "14:30"].filter(Boolean).join("T");
    throw new Refusal("unfit", `cannot hold that. It takes what exists, written like ${example}`);
  }
  for (const [unit, keys] of keysFor(day, time, segments.has("half"))) {
    const segment = segmentsOf(field)?.get(unit);
    if (!(segment instanceof HTMLElement)) continue;
    segment.focus({ preventScroll: true });
    await pause(0);
    if (focusedElement() !== segment) yield click(segment);
    if (focusedElement() !== segment) throw new Refusal("rejected", "does not take the keyboard");
    if (text) yield { move: "keys", text: keys };
    else for (let digit = 0; digit < 4 && focusedElement() === segment; digit++) yield press("Backspace");
  }
  const wanted = text && [day, time].filter(Boolean).join("T");
  if (!(await until(() => segmentedValue(field) === wanted, 200)))
    throw new Refusal("rejected", `holds ${JSON.stringify(segmentedValue(field))}`);
  if (text && (field.matches("[aria-invalid=true]") || field.querySelector("[aria-invalid=true]")))
    throw new Refusal("lacking", `marks ${wanted} as invalid`, wanted);
  return wanted;
}
