// Decides how a control that the page draws itself is given its value.

import { current } from "../aim.js";
import { isDay, timeOf } from "../controls/dates.js";
import { segmentsOf } from "../controls/segments.js";
import { chooseDays } from "./calendar.js";
import { chooseLabels } from "./choose.js";
import { beginWork, nextMove, Refusal } from "./moves.js";
import { typeSegments } from "./segments.js";

/** @typedef {{values: string[], types: boolean, leave_open: boolean, only: boolean}} Wanted */

/** @type {(control: Element, wanted: Wanted) => import("./moves.js").Work<string>} */
async function* work(control, { values, types, leave_open: leaveOpen, only }) {
  const [first] = values;
  const fitsSegments = values.length === 1 && !leaveOpen && (isDay(first.slice(0, 10)) || timeOf(first));
  if (segmentsOf(control) && (types || fitsSegments)) return yield* typeSegments(control, first);
  if (!values.length || !values.every((value) => /^\d{4}-\d\d-\d\d$/.test(value)))
    return yield* chooseLabels(control, values, leaveOpen, only);
  const impossible = values.find((value) => !isDay(value));
  if (impossible) throw new Refusal("unfit", `cannot take ${impossible}, since there is no such day`);
  // A list may have days for its options.
  return (yield* chooseDays(control, values, leaveOpen)) ?? (yield* chooseLabels(control, values, leaveOpen, only));
}

/**
 * Begins to work the control that `aim` found, and gives the first move.
 * @type {(wanted: Wanted) => Promise<object>}
 */
export function firstMove(wanted) {
  beginWork(work(/** @type {Element} */ (current.element), wanted));
  return nextMove(true);
}
