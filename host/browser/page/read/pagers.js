// The control that leads to a list's next page.

import { attribute, descendants, holds, isShown, parentOf, positionOf, textOf } from "../dom.js";
import { isActionable, isDisabled, nameOf } from "../roles.js";

const NEXT = /^[›»>→\s]*((go to )?(the )?next( page)?|(load|show) more.{0,20}|older)?[›»>→\s]*$/i;
const LEVELS = 5;

/** @type {(element: Element) => number} */
const pageOf = (element) => (/^\d{1,5}$/.test(textOf(element)) ? Number(textOf(element)) : 0);

/** @type {(control: Element) => boolean} */
const isSpent = (control) => isDisabled(control) || control.closest(".disabled, [aria-disabled=true]") !== null;

/**
 * Among a line of pages' numbers, the one after that which is shown.
 * @type {(control: Element) => boolean}
 */
function isNextNumber(control) {
  const line = parentOf(parentOf(control) ?? control) ?? control;
  const isCurrent = (/** @type {Element} */ one) =>
    one.closest("[aria-current]:not([aria-current=false]), .active") !== null ||
    (!one.closest("a[href], button") && !one.firstElementChild);
  return (
    pageOf(control) > 1 &&
    descendants(line).some((one) => pageOf(one) === pageOf(control) - 1 && isCurrent(one) && !one.closest("td"))
  );
}

/** @type {(list: import("./lists.js").List) => Element | undefined} */
export function nextPageOf({ root, rows }) {
  const inRows = new Set(rows);
  /** @type {(outer: Element) => Element[]} */
  const controlsIn = (outer) =>
    [...outer.children].flatMap((one) =>
      inRows.has(one) ? [] : isActionable(one) && textOf(one).length < 40 ? one : controlsIn(one),
    );
  const saysNext = (/** @type {Element} */ one) =>
    /\bnext\b/.test(attribute(one, "rel")) ||
    (nameOf(one) !== "" && NEXT.test(nameOf(one)) && !one.matches("form [type=submit], form button:not([type])"));
  let around = root;
  for (let level = 0; level < LEVELS && around !== document.body; level++) {
    around = parentOf(around) ?? document.body;
    // A pager beside another list is that one's.
    if (
      [...around.querySelectorAll("table, [role=grid]")].some(
        (other) => !holds(root, other) && !holds(other, root) && other.querySelector("td, [role=gridcell]"),
      )
    )
      break;
    const controls = controlsIn(around).filter((one) => (saysNext(one) || isNextNumber(one)) && isShown(one));
    const after = controls.filter((one) => positionOf(one) > positionOf(root));
    const likely = after.length ? after : controls;
    const named = likely.filter(saysNext);
    if (likely.length) return (named.length ? named : likely).find((one) => !isSpent(one));
  }
  return undefined;
}
