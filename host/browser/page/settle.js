// The parts of an action that happen inside the page, and what the page did in return.

import { current, expectInput } from "./aim.js";
import { nextFrame, pause, revision, scheduledByPage, watchChanges } from "./changes.js";
import { paste, wholeText } from "./controls/editors.js";
import { editorOfSink } from "./controls/sinks.js";
import { hasValue } from "./describe.js";
import { attribute, focusedElement, piecesOf } from "./dom.js";
import { showsProgress, takeNews } from "./messages.js";
import { checkedOf } from "./roles.js";
import { codeBoxes, rawValue, secretKind } from "./secrets.js";

/** @param {Element} element */
export function announceEdit(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Sets a date, a colour or a range, whose keys differ by locale. Gives false, and changes nothing, if the
 * input cannot hold the value.
 * @type {(text: string) => boolean}
 */
export function assignValue(text) {
  const input = /** @type {HTMLInputElement} */ (current.element);
  const probe = /** @type {HTMLInputElement} */ (input.cloneNode());
  probe.value = text;
  const fits =
    input.type === "range"
      ? Number(probe.value) === Number(text)
      : input.type === "color"
        ? probe.value === text.toLowerCase()
        : probe.value || !text;
  if (!fits) return false;
  input.value = text;
  announceEdit(input);
  return true;
}

/** Chooses the options that `aim` found. The list that a `<select>` drops down is out of reach of real input. */
export function chooseOptions() {
  const select = /** @type {HTMLSelectElement} */ (current.element);
  select.focus({ preventScroll: true });
  for (const option of select.options)
    if (select.multiple || current.options.includes(option)) option.selected = current.options.includes(option);
  announceEdit(select);
}

/** @type {(text: string) => boolean} */
export const pasteText = (text) => paste(/** @type {Element} */ (current.element), text);

/**
 * Gives the keyboard to one box of the action's code, once the page has dealt with the last. Says whether it took it.
 * @type {(index: number) => Promise<boolean>}
 */
export async function enterBox(index) {
  expectInput(undefined);
  await nextFrame();
  const box = current.element && codeBoxes(current.element)?.[index];
  box?.focus({ preventScroll: true });
  box?.select();
  return Boolean(box?.matches(":focus"));
}

/** A code editor gives its text only when it is asked to copy it. */
export const readCode = () => wholeText(/** @type {Element} */ (current.element));

/** What the element of the action holds now, unless that cannot be told. */
export function readBack() {
  const { element } = current;
  if (!element?.isConnected) return undefined;
  const movedOn = attribute(element, "maxlength") === "1" && focusedElement() !== element;
  const readable = hasValue(element) && !movedOn && !editorOfSink(element);
  const options = element instanceof HTMLSelectElement ? [...element.selectedOptions] : [];
  return {
    value: readable ? rawValue(element) : undefined,
    secret: Boolean(secretKind(element)),
    code: codeBoxes(element)?.map(rawValue).join(""),
    checked: checkedOf(element),
    chosen:
      options.length === new Set(current.options).size &&
      options.every((option, index) => !current.options[index]?.isConnected || current.options.includes(option)),
  };
}

/** Whether the page says that it is loading, or says next to nothing. */
function isUnfinished() {
  const words = piecesOf(document.documentElement, { limit: 2000 });
  const isBare = words.join("").length < 20 && !document.querySelector("button, input, a[href]");
  return isBare || showsProgress() || words.some((piece) => /^[^.]{0,30}(…|\.\.\.)$|^loading$/i.test(piece));
}

/**
 * Lets the work that the page has queued run, and reports what is new since the action began.
 * @param {boolean} asksWhetherDone A request is under way that the page may or may not need.
 */
export async function settle(asksWhetherDone) {
  expectInput(undefined);
  const scheduled = scheduledByPage();
  const began = current.revision !== "";
  if (began && scheduled.frames > current.scheduled.frames) await nextFrame();
  for (let turns = 0, seen = ""; turns < 4 && seen !== revision(); turns++) {
    seen = revision();
    await pause(0);
  }
  watchChanges();
  const news = takeNews();
  const hasTimers = began && scheduled.timers > current.scheduled.timers;
  return {
    ...news,
    title: document.title,
    missed: current.missed,
    changed: revision() !== current.revision,
    has_timers: hasTimers,
    in_progress: hasTimers && showsProgress(),
    is_unfinished: asksWhetherDone && isUnfinished(),
    held: readBack(),
  };
}
