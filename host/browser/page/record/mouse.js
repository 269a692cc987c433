// Records what a person clicks, ticks, drags and uploads.

import { changeListeners, later } from "../changes.js";
import { describe } from "../describe.js";
import { boxOf, closest, holds, sourceOf } from "../dom.js";
import { partHit } from "../peers.js";
import { controlAround, inputType, isActionable, surfaceOf, takesText } from "../roles.js";
import { modifiersOf } from "./keys.js";
import {
  approach,
  finishReporting,
  hear,
  isRecording,
  notePress,
  reportAction,
  reportNews,
  unfinished,
} from "./reporter.js";

/**
 * @typedef {import("../find.js").Point} Point
 * @typedef {import("./reporter.js").Approach} Approach
 * @typedef {{
 *   element: Element, approached: Approach, at: Point, offset: Point, button: number, modifiers: string[]
 * }} Press
 */

/** A press that travels further than this is a drag. */
const DRAG_DISTANCE = 8;
/** How soon a page moves what follows the mouse. */
const FOLLOWING_TIME = 250;

const pointer = {
  /** Pressed, and not reported yet. */
  press: /** @type {Press | undefined} */ (undefined),
  /** The last press, which may have opened a file chooser or begun an HTML drag. */
  last: /** @type {Press | undefined} */ (undefined),
  keyCameLast: false,
};

/** @type {(element: Element, event: MouseEvent) => Point} */
function offsetIn(element, event) {
  const { x, y } = boxOf(surfaceOf(element) ?? element);
  return { x: event.clientX - x, y: event.clientY - y };
}

/** @param {number} inSeries How many quick clicks there have been on this spot. */
function reportPress(inSeries = 1) {
  const { press } = pointer;
  pointer.press = undefined;
  if (!press || press.button === 2) return;
  const { element, approached, offset, modifiers } = press;
  const type = inputType(element);
  if (
    element.closest("select") ||
    /^(file|range)$/.test(type) ||
    inSeries > (takesText(element) ? 1 : controlAround(element) ? Infinity : 2)
  )
    return;
  const count = inSeries % 2 ? 1 : 2;
  const checked = type === "radio" || !approached.sight.element.state.checked;
  const click = { type: "click", button: press.button ? "middle" : "left", count, modifiers, offset };
  reportAction(/^(checkbox|radio)$/.test(type) ? { type: "check", checked } : click, approached);
}
unfinished.push(reportPress);

/** @type {(press: Press, under: Element, event: MouseEvent) => void} */
function reportDrag({ approached, offset }, under, event) {
  const to = closest(under, (outer) => outer.matches("[ondrop], [draggable=true], li, tr, canvas")) ?? under;
  reportAction({ type: "drag", to: describe(to), from_offset: offset, offset: offsetIn(to, event) }, approached);
}

/** What the page has moved in step with the mouse since the last press. @type {Set<Node>} */
const carried = new Set();
let movedAt = -Infinity;

hear("pointermove", (event) => (movedAt = event.buttons ? -Infinity : performance.now()));
changeListeners.add((records) => {
  if (performance.now() - movedAt > FOLLOWING_TIME) return;
  for (const { target, attributeName } of records) if (attributeName === "transform") carried.add(target);
});

/**
 * A shape that hangs on the mouse is put down by a click, which is meant for the drawing beneath it.
 * @type {(source: Element, event: MouseEvent) => Element}
 */
function beneathCarried(source, { clientX, clientY }) {
  const shape = closest(source, (outer) => carried.has(outer) && boxOf(outer).width < innerWidth / 2);
  carried.clear();
  return (shape && document.elementsFromPoint(clientX, clientY).find((under) => !holds(shape, under))) ?? source;
}

/**
 * Whatever revealed a row revealed its parts too.
 * @type {(element: Element, control: Element | null) => Approach}
 */
function approachPart(element, control) {
  if (!control || control === element) return approach(element);
  const { hovers } = approach(control);
  return { ...approach(element), hovers: [...hovers, ...approach(element).hovers] };
}

hear("pointerdown", (event) => {
  finishReporting();
  reportNews();
  const source = beneathCarried(sourceOf(event), event);
  const isScrollBar =
    event.offsetX > source.clientWidth && source.clientWidth > 0 && source.scrollHeight > source.clientHeight;
  if (isScrollBar || event.button > 2) return;
  const drawing = closest(source, (outer) => outer.localName === "svg");
  const control = controlAround(source);
  const element = (source !== sourceOf(event) && drawing) || (control ? partHit(source, control) : (drawing ?? source));
  const at = { x: event.clientX, y: event.clientY };
  const press = {
    element,
    approached: approachPart(element, control),
    at,
    offset: offsetIn(element, event),
    button: event.button,
    modifiers: modifiersOf(event),
  };
  Object.assign(pointer, { press, last: press, keyCameLast: false });
  notePress(!isActionable(control ?? element));
});

hear("pointerup", (event) => {
  const { press } = pointer;
  if (!press) return;
  const distance = Math.hypot(event.clientX - press.at.x, event.clientY - press.at.y);
  const stayed =
    /^(button|a|label|input|textarea|select)$/.test(press.element.localName) && holds(press.element, sourceOf(event));
  // An element that vanishes when it is pressed gets no click.
  if (distance <= DRAG_DISTANCE || stayed) return void later(() => pointer.press === press && reportPress(), 0);
  pointer.press = undefined;
  const selects = takesText(press.element) || (!controlAround(press.element) && getSelection()?.isCollapsed === false);
  if (selects || press.button !== 0) return;
  const isCarried = (/** @type {Element} */ element) =>
    holds(controlAround(press.element) ?? press.element, element) && press.element.localName !== "canvas";
  const under = document.elementsFromPoint(event.clientX, event.clientY).find((element) => !isCarried(element));
  if (under) reportDrag(press, under, event);
});

hear("keydown", () => (pointer.keyCameLast = true));
hear("click auxclick", (event) => {
  const source = sourceOf(event);
  if (pointer.press) return reportPress(event.detail || 1);
  if (!pointer.keyCameLast || !(source instanceof HTMLInputElement) || !/^(checkbox|radio)$/.test(source.type)) return;
  finishReporting();
  reportAction({ type: "check", checked: source.checked }, approach(source));
});

// The browser's own menu is no step.
hear("contextmenu", (event) => {
  const { last } = pointer;
  later(
    () =>
      last &&
      event.defaultPrevented &&
      reportAction({ type: "click", button: "right", count: 1, offset: last.offset }, last.approached),
    0,
  );
});

hear("dragstart pointercancel", () => (pointer.press = undefined));
hear("drop", (event) => {
  const files = [...event.dataTransfer.files].map((file) => file.name);
  if (files.length)
    reportAction({ type: "upload", files }, approach(controlAround(sourceOf(event)) ?? sourceOf(event)));
  else if (pointer.last) reportDrag(pointer.last, sourceOf(event), event);
});
hear("dragend", () => (pointer.last = undefined));

/** @type {WeakMap<Element, Approach>} */
const openedBy = new WeakMap();
/** The inputs whose choosers are open. @type {WeakSet<Element>} */
const choosing = new WeakSet();
/** @type {WeakSet<Event>} */
const uploads = new WeakSet();

/** @param {Event} event */
function reportUpload(event) {
  const input = sourceOf(event);
  // Once a person has opened an input's chooser, a tool that acts for them may fill it by script.
  if (
    !isRecording() ||
    !(event.isTrusted || choosing.delete(input)) ||
    uploads.has(event) ||
    !(input instanceof HTMLInputElement) ||
    !input.files?.length
  )
    return;
  uploads.add(event);
  finishReporting();
  reportAction(
    { type: "upload", files: [...input.files].map((file) => file.name) },
    openedBy.get(input) ?? approach(input),
  );
}
hear("input", reportUpload);

/**
 * Takes note of the input whose chooser the last press opened.
 * @param {Element} input
 */
export function watchChooser(input) {
  if (pointer.last && !pointer.keyCameLast) openedBy.set(input, pointer.last.approached);
  choosing.add(input);
  input.addEventListener("input", reportUpload);
}
// The browser names every such input, even one that is in no document, but a tool may have filled it by then.
hear("click", (event) => {
  const input = sourceOf(event);
  const opensChooser = input instanceof HTMLInputElement && input.type === "file" && navigator.userActivation.isActive;
  if (isRecording() && opensChooser) watchChooser(input);
});
