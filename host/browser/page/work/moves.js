// Working a control takes several inputs, each of which depends on what the page made of the last. Only the host can
// send real input, so the work is a generator of moves, which the host asks for one at a time.

import { nextChange, passingAnimations, pause, revision } from "../changes.js";
import { isInSight } from "../controls/arrivals.js";
import { faceOf } from "../controls/widgets.js";
import { refOf } from "../describe.js";
import { boxOf, closest, elementAt, focusedElement, forget, holds, isFloating, parentOf } from "../dom.js";
import { controlAround, roleOf } from "../roles.js";

/**
 * @typedef {import("../find.js").Point} Point
 * @typedef {{move: "click", ref: string, offset?: Point, picks?: boolean} | {move: "keys", text: string}
 *   | {move: "press", keys: string}} Move After a move that `picks`, the page may go elsewhere.
 */

/**
 * Each move is answered with whether it could be made.
 * @template T
 * @typedef {AsyncGenerator<Move, T, boolean>} Work
 */

/** Why a control cannot be given a value. See `Refusal` in `work.rs`. */
export class Refusal {
  /**
   * @param {"lacking" | "closed" | "ambiguous" | "unfit" | "rejected"} cause
   * @param {string} what The end of a sentence about the control.
   * @param {string} [wanted] What it lacks.
   */
  constructor(cause, what, wanted) {
    Object.assign(this, { move: "refuse", cause, what, wanted });
  }
}

/** @type {(element: Element, more?: {offset?: Point, picks?: boolean}) => Move} */
export const click = (element, more) => ({ move: "click", ref: refOf(element), ...more });

/** @type {(keys: string) => Move} */
export const press = (keys) => ({ move: "press", keys });

/**
 * Replaces what a field holds, by keys.
 * @type {(field: Element, text: string) => Work<boolean>}
 */
export async function* typeOver(field, text) {
  /** @type {HTMLElement} */ (field).focus({ preventScroll: true });
  await pause(0);
  if (focusedElement() !== field) return false;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  return yield text ? { move: "keys", text } : press("Backspace");
}

/** @type {Work<string> | undefined} */
let underWay;

/** @param {Work<string>} work It ends with what the control shows. */
export function beginWork(work) {
  underWay = work;
}

/** @type {(wasMade: boolean) => Promise<object>} */
export async function nextMove(wasMade) {
  try {
    const next = await underWay?.next(wasMade);
    return next && !next.done ? next.value : { move: "end", value: next?.value };
  } catch (thrown) {
    if (thrown instanceof Refusal) return thrown;
    throw thrown;
  }
}

/**
 * Waits for `find` to give something, for as long as the page has been still for less than `quiet` milliseconds, and
 * for three times that at most.
 * @template T
 * @param {() => T} find
 * @param {number} quiet
 * @returns {Promise<T>}
 */
export async function until(find, quiet) {
  const began = performance.now();
  for (let stirred = began; ;) {
    forget();
    const [found, since, now] = [find(), revision(), performance.now()];
    if (found || now - stirred >= quiet || now - began >= 3 * quiet) return found;
    await nextChange({ since, timeout: 30 });
    if (revision() !== since || passingAnimations().length) stirred = performance.now();
    await pause(0);
  }
}

/**
 * A click on a control's box that meets nothing else in it, such as the cross of a tag.
 * @type {(control: Element) => Move}
 */
export function clickOnFace(control) {
  const face = faceOf(control);
  face.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  forget();
  const { x, y, width, height } = boxOf(face);
  for (const across of [0.5, 0.7, 0.3, 0.8, 0.1]) {
    const point = { x: x + width * across, y: y + height / 2 };
    const hit = elementAt(point.x, point.y);
    const meant = controlAround(hit);
    const isPlain = !meant || holds(meant, control) || (holds(control, meant) && roleOf(meant) === "textbox");
    if (hit && holds(face, hit) && (isPlain || boxOf(meant).width > 40) && !hit.closest("a[href]"))
      return click(hit, { offset: { x: point.x - boxOf(hit).x, y: point.y - boxOf(hit).y } });
  }
  return click(face);
}

/** @type {(control: Element, popup: Element) => Move | undefined} */
function clickBeside(control, popup) {
  const { left, right, top } = boxOf(faceOf(control));
  const around = closest(control, (outer) => isFloating(outer) && boxOf(outer).height > 100) ?? document.body;
  const points = [6, 14, 30].flatMap((gap) => [
    { x: left - gap, y: top + 4 },
    { x: right + gap, y: top + 4 },
    { x: right - 4, y: top - gap },
  ]);
  for (const point of points) {
    const hit = elementAt(point.x, point.y);
    if (hit && holds(around, hit) && holds(hit, control) && !holds(popup, hit) && !controlAround(hit))
      return click(hit, { offset: { x: point.x - boxOf(hit).x, y: point.y - boxOf(hit).y }, picks: true });
  }
  return undefined;
}

/**
 * Sends a popup away, unless it goes by itself. Some pages save only then.
 * @type {(control: Element, popup: Element, isOpen?: () => boolean) => Work<void>}
 */
export async function* close(control, popup, isOpen = () => isInSight(popup)) {
  if (holds(control, popup) && !closest(popup, (outer) => isFloating(outer) && holds(control, parentOf(outer)))) return;
  if (await until(() => !isOpen(), 150)) return;
  // Escape may close a dialog along with the list in it.
  const inDialog = closest(control, (outer) => /dialog$/.test(roleOf(outer)));
  for (const way of inDialog ? ["beside", "escape"] : ["escape", "beside"]) {
    const move = way === "escape" ? press("Escape") : control.isConnected && clickBeside(control, popup);
    if (move && (yield move) && (await until(() => !isOpen(), 250))) return;
  }
}
