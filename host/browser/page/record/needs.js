// Tab and scrolling are mostly how a person gets about. They are steps where they did something.

import { later } from "../changes.js";
import { arrivalOf, arrivedSince, isInSight, takeStock } from "../controls/arrivals.js";
import { boxOf, closest, forget, holds, isFloating, selectAll, sourceOf, styleOf } from "../dom.js";
import { isDisabled } from "../roles.js";
import { approach, finishReporting, hear, report, reportAction } from "./reporter.js";
import { gestureListeners, trail } from "./trail.js";

/**
 * @typedef {{stock: number, disabled: Set<Element>}} Before
 * @typedef {{port: Element, x: number, y: number, approached: import("./reporter.js").Approach} & Before} Scrolling
 */

/** Further than any list is long. */
const TO_THE_END = 100_000;
const CLOSING_TIME = 400;

/** @type {({popups: Element[]} & Before) | undefined} */
let tab;
/** @type {Scrolling | undefined} */
let scrolling;

const disabledNow = () => new Set(selectAll(":disabled, [aria-disabled=true]"));

/** @type {(element: Element, before: Before) => boolean} */
const wasOutOfReach = (element, { stock, disabled }) =>
  arrivalOf(element) >= stock || (closest(element, (outer) => disabled.has(outer)) !== null && !isDisabled(element));

/** @param {Element} [next] What the next gesture is for. */
function judgeTab(next) {
  const isGoing = (/** @type {Element} */ popup) =>
    !isInSight(popup) || popup.getAnimations({ subtree: true }).length > 0;
  if (!tab || !(tab.popups.some(isGoing) || (next && wasOutOfReach(next, tab)))) return;
  tab = undefined;
  report({ what: { type: "mattered" } });
}

/**
 * What a list brings into itself is searched for by a replay, since it may be another row then.
 * @param {Element} next
 */
function judgeScrolling(next) {
  if (!scrolling || !wasOutOfReach(next, scrolling)) return;
  const { port, x, y, approached, disabled } = scrolling;
  if (holds(port, next) && !disabled.has(next)) return;
  const isAtEnd = port.scrollTop + port.clientHeight >= port.scrollHeight - 2;
  const distance = { x: port.scrollLeft - x, y: isAtEnd && port.scrollTop > y ? TO_THE_END : port.scrollTop - y };
  if (distance.x || distance.y) reportAction({ type: "scroll", ...distance }, approached);
}

/** @type {(element: Element) => boolean} */
const scrolls = (element) =>
  /auto|scroll/.test(styleOf(element).overflow) &&
  (element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth);

/** @param {Element | null} port */
function noteScrolling(port) {
  if (!port || port === scrolling?.port || port === document.documentElement || port === document.body) return;
  finishReporting();
  const [x, y] = [port.scrollLeft, port.scrollTop];
  scrolling = { port, x, y, approached: approach(port), stock: takeStock(), disabled: disabledNow() };
}

gestureListeners.push(({ element, source, key, stock }) => {
  if (key === "focus") return;
  // A list that opens for the field that Tab has come to is that field's.
  judgeTab(closest(element, isFloating) ? undefined : element);
  judgeScrolling(element);
  tab = scrolling = undefined;
  // Passing through a control does nothing for the task, whatever that opens while it has the keyboard.
  if (key !== "Tab" || /^(Tab|focus)$/.test(trail.at(-1)?.key ?? "")) return;
  const since = trail[trail.findLastIndex((one) => !holds(one.element, source) && !holds(source, one.element)) + 1];
  const isPopup = (/** @type {Element} */ one) => isFloating(one) && boxOf(one).height > 40 && !holds(one, source);
  const pressed = (tab = {
    stock,
    disabled: disabledNow(),
    popups: since ? arrivedSince(since.stock).filter(isPopup) : [],
  });
  later(() => tab === pressed && (forget(), judgeTab()), CLOSING_TIME);
});

hear("wheel", (event) => noteScrolling(closest(sourceOf(event), scrolls)));
hear(
  "pointerdown",
  (event) => event.offsetX > sourceOf(event).clientWidth && scrolls(sourceOf(event)) && noteScrolling(sourceOf(event)),
);
