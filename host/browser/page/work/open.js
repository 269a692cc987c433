// Gets a control to show its list or its calendar.

import { arrivedSince, isInSight } from "../controls/arrivals.js";
import { segmentsOf } from "../controls/segments.js";
import { isTypable, opensList, widgetOf } from "../controls/widgets.js";
import { iconOf } from "../describe.js";
import { attribute, boxOf, descendants, focusedElement, holds, isFloating, textOf } from "../dom.js";
import { isActionable, isDisabled, isField, nameOf, submits } from "../roles.js";
import { click, clickOnFace, press, until } from "./moves.js";

/** How long a control that is still gets to open. */
const OPENING = 350;

/**
 * The button at a field's end. Any other there, such as one that clears or sends it, must be left alone.
 * @type {(control: Element) => Element | undefined}
 */
function toggleOf(control) {
  const buttons = descendants(widgetOf(control)).filter(
    (one) =>
      one !== control && isActionable(one) && !isField(one) && !submits(one) && isInSight(one) && !isDisabled(one),
  );
  const saysSo = (/** @type {Element} */ one) => one.matches("[aria-haspopup], [aria-expanded], [data-toggle]");
  const showsIt = (/** @type {Element} */ one) =>
    /calendar|date|clock|time|picker|arrow|caret|chevron|drop/i.test(
      `${nameOf(one)} ${iconOf(one)} ${attribute(one, "class")}`,
    );
  return buttons.find(saysSo) ?? buttons.findLast((one) => textOf(one).length < 4 && showsIt(one));
}

/** @type {(control: Element) => import("./moves.js").Move} */
function clickAfresh(control) {
  if (control instanceof HTMLInputElement) control.blur();
  return clickOnFace(control);
}

/**
 * Tries the ways in which controls open until `find` gives something, or something else has opened.
 * @template T
 * @param {Element} control
 * @param {() => T} find
 * @param {number} stock Taken before.
 * @param {boolean} [mayType] Its list may come only with typing.
 * @returns {import("./moves.js").Work<T>}
 */
export async function* open(control, find, stock, mayType = false) {
  const isExpanded = () => attribute(control, "aria-expanded") === "true";
  const hasOpened = () =>
    isExpanded() ||
    arrivedSince(stock).some((one) => isFloating(one) && boxOf(one).height > 40 && !holds(one, control));
  const ways = [
    () => !segmentsOf(control) && clickOnFace(control),
    () => !(mayType && isTypable(control)) && toggleOf(control) && click(/** @type {Element} */ (toggleOf(control))),
    () => opensList(control) && !isTypable(control) && focusedElement() === control && press("ArrowDown"),
    // The first click may have closed what was open, or the field opens only as it gets the keyboard.
    () => !(mayType && isTypable(control)) && isField(control) && clickAfresh(control),
  ];
  const isOpen = () => find() || hasOpened();
  for (const way of ways) {
    if (isOpen()) break;
    const move = way();
    if (move && (yield move)) await until(isOpen, mayType && isTypable(control) ? 100 : OPENING);
  }
  // It may be slow to open, and the ways that were tried meanwhile may have closed it again.
  const again = !mayType && !(await until(isOpen, 3 * OPENING)) && ways[0]();
  if (again && (yield again)) await until(isOpen, 3 * OPENING);
  return until(find, mayType || !hasOpened() ? 100 : 3 * OPENING);
}
