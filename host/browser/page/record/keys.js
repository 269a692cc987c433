// Records what a person types and chooses, and the keys that are no typing.

import { later } from "../changes.js";
import { dayByPattern, dayPatternOf } from "../controls/dates.js";
import { takesCode, wholeText } from "../controls/editors.js";
import { editorOfSink } from "../controls/sinks.js";
import { isTypable } from "../controls/widgets.js";
import { anyOf, attribute, closest, forget, isEditor, sourceOf, tidy } from "../dom.js";
import { inputType, isTick, roleOf, takesText } from "../roles.js";
import { rawValue, secretKind } from "../secrets.js";
import { approach, finishReporting, hear, refilled, reportAction, reportNews, unfinished } from "./reporter.js";
import { finishSecret, noteSecret } from "./secrets.js";

const TYPING_PAUSE = 500;
const BROWSER_KEYS =
  /^(F5|F11|F12|Alt\+(ArrowLeft|ArrowRight|Tab)|Meta\+Tab|ControlOrMeta\+(Shift\+)?([rltwn0=+-]|Tab|\[|\]))$/;
const EDITING_KEYS = anyOf(
  /^(ControlOrMeta\+|Alt\+|Shift\+)*(Backspace|Delete|Insert|Home|End|ArrowLeft|ArrowRight)$/,
  /^ControlOrMeta\+(Shift\+)?[acvxyz]$/,
);

/** @typedef {import("./reporter.js").Approach} Approach */

/**
 * @typedef {object} Edit
 * @property {Element} field
 * @property {Approach} approached
 * @property {string} keyed All that was typed, for a field that keeps none of it.
 * @property {string} [held] What the field held, while only keys have been seen, which may have changed nothing.
 * @property {number} timer
 * @property {boolean} due
 */

/** @type {Edit | undefined} */
let edit;

/** @type {(event: Event) => Element} */
const fieldOf = (event) => closest(sourceOf(event), isEditor) ?? sourceOf(event);

/**
 * The day in a field that steps through its parts, which shows in that one of them is selected.
 * @type {(field: Element) => string | undefined}
 */
function dayIn(field) {
  const pattern = dayPatternOf(attribute(field, "placeholder"));
  const isInParts = field instanceof HTMLInputElement && field.selectionStart !== field.selectionEnd;
  return pattern && isInParts ? dayByPattern(field.value, pattern) : undefined;
}

/** @type {(field: Element, value: string, approached: Approach) => void} */
export function reportValue(field, value, approached) {
  const secret = secretKind(field);
  noteSecret(field);
  Object.assign(approached.sight.element.state, { secret, value: undefined });
  reportAction({ type: "type", value: secret ? undefined : value }, approached);
}

function reportEdit() {
  if (!edit?.due) return;
  const { field, approached, keyed, held } = edit;
  edit.due = false;
  forget();
  const value = wholeText(field) ?? (editorOfSink(field) ? keyed : (dayIn(field) ?? rawValue(field)));
  if (value !== held) reportValue(field, value, approached);
  edit.held = undefined;
}

function endEdit() {
  reportEdit();
  finishSecret();
  edit = undefined;
}
unfinished.push(endEdit);

/** @type {(field: Element, added?: string, isSure?: boolean) => void} */
function noteEdit(field, added = "", isSure = true) {
  if (edit?.field !== field) {
    finishReporting();
    edit = { field, approached: approach(field), keyed: "", held: rawValue(field), timer: 0, due: true };
  }
  clearTimeout(edit.timer);
  // Half of a card's number cannot be told from any other number yet. Reading a code editor moves its selection.
  const timer = later(
    () => /^[2-6][\d -]{5,}$/.test(rawValue(field)) || takesCode(field) || reportEdit(),
    TYPING_PAUSE,
  );
  Object.assign(edit, { keyed: edit.keyed + added, timer, due: true }, isSure && { held: undefined });
}

hear("beforeinput", (event) => {
  const breaks = /^insert(LineBreak|Paragraph)$/.test(event.inputType);
  if (!takesText(fieldOf(event)) || (breaks && inputType(fieldOf(event)))) return;
  noteEdit(fieldOf(event), breaks ? "\n" : event.inputType === "insertText" ? event.data : "");
});
hear(
  "paste cut",
  (event) =>
    takesText(fieldOf(event)) &&
    noteEdit(fieldOf(event), event.type === "paste" ? event.clipboardData.getData("text") : ""),
);
hear("focusout change", () => (reportEdit(), finishSecret()));
hear("input", (event) => {
  const field = fieldOf(event);
  // A script's `execCommand` makes real events too. Those name their kind, and follow no `beforeinput`.
  if (takesText(field) && !event.inputType) noteEdit(field);
  if (!(field instanceof HTMLSelectElement)) return;
  finishReporting();
  const approached = approach(field);
  // What it offers now says nothing of what it will offer another time.
  if (refilled.has(field)) approached.sight.element.state.options = [];
  reportAction({ type: "choose", options: [...field.selectedOptions].map((option) => tidy(option.label)) }, approached);
});

/**
 * The keys that are held, by the names that an action takes.
 * @type {(event: KeyboardEvent | MouseEvent) => string[]}
 */
export function modifiersOf({ ctrlKey, metaKey, altKey, shiftKey }) {
  const isMac = navigator.userAgent.includes("Mac OS");
  const held = {
    ControlOrMeta: isMac ? metaKey : ctrlKey,
    Control: isMac && ctrlKey,
    Meta: !isMac && metaKey,
    Alt: altKey,
    Shift: shiftKey,
  };
  return Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? name : []));
}

/** @type {(event: KeyboardEvent) => string} */
function chordOf(event) {
  const isSign = event.key.length === 1 && event.key.toLowerCase() === event.key.toUpperCase();
  const held = modifiersOf(event).filter((name) => name !== "Shift" || !isSign);
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  return [...held, key].join("+");
}

/** @type {(event: KeyboardEvent, element: Element, keys: string) => boolean} */
function onlyEdits(event, element, keys) {
  if (element.localName === "select") return !/Tab$/.test(keys);
  if (/^(checkbox|radio|file)$/.test(inputType(element))) return /^(Space|Arrow\w+)$/.test(keys);
  if (!takesText(element))
    return element === document.body && /^(Space|Page\w+|Home|End|ControlOrMeta\+[acf])$/.test(keys);
  const isCharacter = [...event.key].length === 1 && (event.ctrlKey ? event.altKey : !event.metaKey);
  return isCharacter || EDITING_KEYS.test(keys) || (!inputType(element) && /Arrow(Up|Down)$|Page(Up|Down)$/.test(keys));
}

/**
 * Enter in a text of several lines either breaks the line or sends the text, and only its outcome tells which.
 * @type {(field: Element, keys: string) => void}
 */
function awaitEnter(field, keys) {
  const size = () => rawValue(field).length + field.innerHTML.length;
  const [before, approached] = [size(), approach(field)];
  reportEdit();
  later(() => {
    forget();
    if (size() > before || edit?.due) return noteEdit(field);
    edit = undefined;
    reportAction({ type: "press", keys }, approached);
  }, 0);
}

hear("keydown", (event) => {
  if (
    event.isComposing ||
    !event.key ||
    /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/.test(event.key)
  )
    return;
  const [element, keys] = [fieldOf(event), chordOf(event)];
  if (keys === "Backspace" && edit) edit.keyed = edit.keyed.slice(0, -1);
  if (BROWSER_KEYS.test(keys)) return;
  const isCodeKey = /^(Enter|(Shift\+)?Tab)$/.test(keys) && takesCode(element);
  // A mask or an editor may take a key itself, so that the browser makes no input of it.
  const mayEdit = isCodeKey || /^((Shift\+)?(.|Space)|.*(Backspace|Delete)|ControlOrMeta\+(Shift\+)?[yz])$/u.test(keys);
  if (mayEdit && isTypable(element)) noteEdit(element, "", false);
  if (isCodeKey || onlyEdits(event, element, keys)) return;
  if (/^(Shift\+)?Enter$/.test(keys) && takesText(element) && !inputType(element)) return awaitEnter(element, keys);
  reportNews();
  finishReporting();
  const role = roleOf(element);
  const clicks =
    keys === "Enter"
      ? /^(button|link|menuitem|tab)$/.test(role)
      : keys === "Space" && (role === "button" || isTick(element));
  reportAction(clicks ? { type: "click", count: 1 } : { type: "press", keys }, approach(element));
});
