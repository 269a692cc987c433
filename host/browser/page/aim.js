// One attempt at getting a target ready for input, and the check that the input then lands on it.

import { isStill, later, revision, scheduledByPage } from "./changes.js";
import { dayPatternOf } from "./controls/dates.js";
import { takesCode } from "./controls/editors.js";
import { segmentedAround, segmentsOf } from "./controls/segments.js";
import { editorOfSink } from "./controls/sinks.js";
import { faceOf, fieldsIn, opensList, widgetOf } from "./controls/widgets.js";
import { choicesOf, describe, identityOf } from "./describe.js";
import {
  attribute,
  boxOf,
  closest,
  descendants,
  elementAt,
  focusedElement,
  forget,
  holds,
  isEditor,
  isShown,
  listen,
  parentOf,
  selectAll,
  sourceOf,
  styleOf,
} from "./dom.js";
import { best, matchesOf, nearMisses, rankText } from "./find.js";
import { frameIn, originOf } from "./frames.js";
import { takeNews } from "./messages.js";
import { isOnPart } from "./peers.js";
import {
  checkedOf,
  controlAround,
  controlOfLabel,
  inputType,
  isActionable,
  isDisabled,
  isInert,
  labelsOf,
  roleOf,
  submits,
  surfaceOf,
  takesText,
  takesValue,
} from "./roles.js";
import { codeBoxes, markSecret, rawValue, secretKind } from "./secrets.js";

/**
 * @typedef {import("./find.js").Point} Point
 * @typedef {object} Request
 * @property {import("./find.js").Target} target
 * @property {"click" | "hover" | "drop" | "view" | "type" | "choose" | "check" | "press" | "upload"} need
 * @property {Point} [offset]
 * @property {string[]} [options] For `choose`.
 * @property {string} [key] For `press`: the key, if it can set something off.
 * @property {boolean} [secret] For `type`.
 * @property {boolean} [append] For `type`.
 */

/** What each kind of action can be done to. @type {Record<string, (element: Element) => boolean>} */
export const FITS = {
  type: takesValue,
  choose: (element) => element.localName === "select" || /^(radio|radiogroup)$/.test(roleOf(element)),
  check: (element) => checkedOf(element) !== undefined,
  upload: (element) => inputType(element) === "file",
};

/** The action under way in this document. */
export const current = {
  element: /** @type {Element | undefined} */ (undefined),
  options: /** @type {Element[]} */ ([]),
  revision: "",
  scheduled: { timers: 0, frames: 0 },
  /** The input went astray, and was kept from the page. */
  missed: false,
};

/**
 * @typedef {object} Expectation
 * @property {(event: Event) => boolean} accepts
 * @property {(event: PointerEvent) => boolean} [slipped]
 * @property {boolean} [begun]
 */

/** @type {Expectation | undefined} */
let expectation;

listen(
  "pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu keydown keypress beforeinput keyup",
  (event) => {
    if (!expectation) return;
    if (!expectation.begun || (event.type === "pointerup" && !current.missed)) {
      forget();
      current.missed = expectation.begun ? Boolean(expectation.slipped?.(event)) : !expectation.accepts(event);
      if (expectation.begun) expectation.slipped = undefined;
      expectation.begun = true;
    }
    if (!current.missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
);
listen("copy cut dragstart", (event) => expectation && secretKind(focusedElement()) && event.preventDefault());

/** @type {(expected: typeof expectation) => void} */
export function expectInput(expected) {
  expectation = expected;
  // An action that is cancelled half way must not leave the page deaf to a person.
  if (expected) later(() => expectation === expected && expectInput(undefined), 5000);
}

/** Notes how things stand, so that what follows counts as the action's doing. */
export function beginAction() {
  takeNews();
  Object.assign(current, { element: undefined, missed: false, revision: revision(), scheduled: scheduledByPage() });
}

/** @type {(element: Element, need: string) => Element} */
function fittingPart(element, need) {
  const fits = FITS[need];
  const segmented = /^(type|choose)$/.test(need) && roleOf(element) !== "spinbutton" && segmentedAround(element);
  if (segmented) return segmented;
  if (!fits || fits(element)) return element;
  const around = controlOfLabel(closest(element, controlOfLabel) ?? element) ?? closest(element, isEditor);
  if (around && fits(around)) return around;
  const inside = descendants(element).filter((one) => fits(one) && segmentedAround(parentOf(one) ?? one) === null);
  return inside.length === 1 || (need === "choose" && inside.length && inside.every((one) => roleOf(one) === "radio"))
    ? inside[0]
    : element;
}

/** @type {(surface: Element, offset?: Point) => Point[]} */
function pointsOn(surface, offset) {
  const whole = boxOf(surface);
  if (offset) return [{ x: whole.x + offset.x, y: whole.y + offset.y }];
  const sized = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0;
  const own = [...surface.getClientRects()].filter(sized);
  const boxes = own.length
    ? own
    : descendants(surface)
        .map((inner) => boxOf(inner))
        .filter(sized);
  return boxes.slice(0, 3).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    const spots =
      width > 0 && height > 0
        ? [
            [0.5, 0.5],
            [0.15, 0.5],
            [0.85, 0.5],
            [0.5, 0.15],
            [0.5, 0.85],
          ]
        : [];
    return spots.map(([across, down]) => ({ x: left + width * across, y: top + height * down }));
  });
}

/**
 * A field may be a speck, or transparent, under what the page draws for it.
 * @type {(element: Element) => boolean}
 */
const isKeySink = (element) => takesText(element) && (boxOf(element).width < 12 || styleOf(element).opacity === "0");

/** @type {(element: Element, hit: Element | null, need: string) => boolean} */
function reaches(element, hit, need) {
  if (!hit) return false;
  if (holds(editorOfSink(element) ?? element, hit)) return true;
  if (labelsOf(element).some((label) => holds(label, hit))) return controlAround(hit) === element;
  if (need === "type" || need === "choose") {
    // A field's own decoration, such as a floating hint or an icon, is no cover.
    const wrapper = isKeySink(element)
      ? closest(element, (outer) => boxOf(outer).width > 40 && !takesText(outer))
      : parentOf(element);
    return (
      wrapper !== null &&
      holds(wrapper, hit) &&
      boxOf(hit).height <= (isKeySink(element) ? Infinity : 2 * boxOf(element).height)
    );
  }
  return styleOf(element).pointerEvents === "none" && !isActionable(element) && holds(hit, element);
}

/**
 * Where the mouse can reach an element, scrolling only if it cannot as things stand.
 * @type {(element: Element, surface: Element, request: Request) => {point?: Point, hit?: Element | null}}
 */
function findPoint(element, surface, { need, offset }) {
  let cover;
  for (const block of /** @type {const} */ ([undefined, "center", "end", "start"])) {
    if (block) {
      surface.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      forget();
    }
    const box = boxOf(surface);
    const cutOff = (box.top < 0 || box.bottom > innerHeight) && box.height < innerHeight;
    if (!block && cutOff) continue;
    const probes = pointsOn(surface, offset).map((point) => ({ point, hit: elementAt(point.x, point.y) }));
    const open = probes.filter(({ hit }) => need === "view" || reaches(element, hit, need));
    // The middle of a row may be a button of its own, which is not what was asked for.
    const own = open.filter(({ hit }) => !holds(element, controlAround(hit)) || controlAround(hit) === element);
    const found = own.find(({ hit }) => need !== "click" || !isOnPart(element, hit)) ?? own[0] ?? open[0];
    if (found) return found;
    cover ??= probes[0]?.hit;
  }
  return { hit: cover };
}

/** @type {(element: Element, wanted: string[]) => Element[] | object} */
function findOptions(element, wanted) {
  const choices = choicesOf(element);
  const found = wanted.map((text) => {
    const ranked = choices.map((choice) => ({
      element: choice.element,
      rank: Math.min(rankText(text, [choice.label]), choice.value === text ? 3 : Infinity),
    }));
    const matches = ranked.filter(({ rank }) => rank <= 3);
    return best(matches).find((option) => !isDisabled(option));
  });
  const missing = wanted.find((_, index) => !found[index]);
  if (missing !== undefined) return { state: "no_option", element: describe(element), wanted: missing };
  return /** @type {Element[]} */ (found);
}

/**
 * What a key would set off besides the element that has the keyboard.
 * @type {(element: Element, key: string) => Element[]}
 */
function setOffByKey(element, key) {
  if (key !== "Enter" && key !== " ")
    return selectAll("[accesskey]").filter((one) => attribute(one, "accesskey").toLowerCase() === key.toLowerCase());
  const active = selectAll("[id]").filter(
    (one) => attribute(one, "id") === attribute(element, "aria-activedescendant"),
  );
  if (key === " " && takesText(element)) return [];
  if (!takesText(element) && !/^(select|input)$/.test(element.localName)) return [element, ...active];
  if (/^(button|submit|reset|image)$/.test(inputType(element)) || key === " ") return [element];
  const { form } = /** @type {HTMLInputElement} */ (element);
  const button =
    form &&
    selectAll("button, input").find((one) => submits(one) && /** @type {HTMLInputElement} */ (one).form === form);
  if (button || form) return [button ?? /** @type {Element} */ (form), ...active];
  // Without a form, a dialog's script commonly takes Enter for its main button.
  const dialog = element.closest("dialog, [role=dialog], [role=alertdialog]");
  return [...active, ...(dialog ? descendants(dialog).filter((one) => roleOf(one) === "button" && isShown(one)) : [])];
}

/** @type {(element: Element, request: Request) => object} */
function takeKeyboard(element, { append, secret }) {
  if (segmentsOf(element)) return { drawn: true };
  const had = focusedElement() === element;
  /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
  forget();
  const field = takesText(focusedElement()) ? focusedElement() : element;
  if (focusedElement() !== field || field.matches("[readonly], [aria-readonly=true]")) return { state: "disabled" };
  if (secret) markSecret(field, secretKind(field) ?? "other");
  current.element = field;
  const type = inputType(field);
  const method = /^(date|time|datetime-local|month|week|color|range)$/.test(type)
    ? "assign"
    : takesText(field)
      ? "keys"
      : "slide";
  if (method === "keys") expectInput({ accepts: (event) => holds(field, sourceOf(event)) });
  if (method === "keys" && !append && field instanceof HTMLInputElement) field.select();
  // Its own script keeps such a field's selection, and may not know the shortcut.
  const { editContext } = /** @type {any} */ (field);
  if (!append && !editorOfSink(field)) editContext?.updateSelection(0, editContext.text.length);
  const editor = takesCode(field) ? "code" : isEditor(field) && !editContext ? "rich" : undefined;
  const pattern = dayPatternOf(attribute(field, "placeholder"));
  const upwards = roleOf(field) === "spinbutton" || attribute(field, "aria-orientation") === "vertical";
  const limit = Number(attribute(field, "maxlength")) || undefined;
  const searches =
    /^(combobox|searchbox)$/.test(roleOf(field)) ||
    /search|filter/i.test(["name", "id", "placeholder", "aria-label"].map((name) => attribute(field, name)).join());
  const row = codeBoxes(field)?.map((box) => /** @type {Element} */ (box));
  const boxes = row && { count: row.length, before: row.slice(0, row.indexOf(field)).map(rawValue).join("") };
  return { typing: { method, multiline: !type, had_keyboard: had, limit, searches, editor, pattern, upwards, boxes } };
}

/** @type {(element: Element, surface: Element, hit: Element | null | undefined) => void} */
function expectClick(element, surface, hit) {
  const identity = identityOf(element);
  const control = controlAround(hit ?? null);
  const { x, y } = boxOf(surface);
  expectInput({
    accepts(event) {
      const source = sourceOf(event);
      return reaches(element, source, "click") && controlAround(source) === control && identityOf(element) === identity;
    },
    // Pressing blurs a field, whose message may push the button from under the mouse before it is let go.
    slipped(event) {
      const box = boxOf(surface);
      const moved = isShown(surface) && (box.x !== x || box.y !== y) && surface.matches("button, a, input, label");
      return moved && !reaches(element, elementAt(event.clientX, event.clientY), "click");
    },
  });
}

/**
 * Readies a control that opens a list or a calendar of the page's own. `work/` does the rest.
 * @type {(control: Element, request: Request) => Promise<object>}
 */
async function makeDrawnReady(control, request) {
  const element = describe(control);
  if (submits(control) || control.matches("a[href]:not([href^='#'])") || FITS.check(control))
    return { state: "unfit", element };
  if (isDisabled(control)) return { state: "disabled", element };
  // An open list may well cover its own control.
  const need = attribute(control, "aria-expanded") === "true" ? "view" : "hover";
  const attempt = await makeReady(faceOf(control), { ...request, need });
  if (need === "view") beginAction();
  current.element = control;
  return { ...attempt, element, drawn: true };
}

/**
 * The widget that stands in for a select, and may fetch options that the select has not got.
 * @type {(select: Element) => Element | undefined}
 */
const standInOf = (select) =>
  boxOf(select).width <= 2
    ? fieldsIn(widgetOf(select.nextElementSibling ?? select)).find((one) => one !== select && opensList(one))
    : undefined;

/** @type {(element: Element, request: Request) => Promise<object>} */
async function makeReady(element, request) {
  const { need, target } = request;
  const failure = (/** @type {string} */ state, more = {}) => ({ state, element: describe(element), ...more });
  const ready = (more = {}) => ({ state: "ready", element: describe(element), ...more });
  const isFocus = Object.keys(target).length === 0;
  if (need === "choose" && !FITS.choose(element)) return makeDrawnReady(element, request);
  if (FITS[need] && need !== "upload" && !FITS[need](element)) return failure("unfit");
  if (/^(click|type|choose|check|upload)$/.test(need) && isDisabled(element)) return failure("disabled");

  if (need === "choose") {
    const options = findOptions(element, request.options ?? []);
    const standIn = standInOf(element);
    if (!Array.isArray(options)) return standIn ? makeDrawnReady(standIn, request) : options;
    if (element.localName !== "select") return makeReady(options[0], { ...request, need: "check" });
    current.options = options;
  }
  if (need === "upload" && inputType(element) === "file") {
    beginAction();
    current.element = element;
    return ready();
  }

  /** @type {{point?: Point, hit?: Element | null}} */
  let spot = target.point ? { point: target.point, hit: elementAt(target.point.x, target.point.y) } : {};
  const surface =
    surfaceOf(element) ?? (isKeySink(element) && element.checkVisibility() ? closest(element, isShown) : null);
  const keysOnly =
    /^(type|press)$/.test(need) &&
    (isFocus ||
      (element === focusedElement() && surface && (need === "press" || isKeySink(element) || editorOfSink(element))));
  if (!target.point && !keysOnly) {
    if (!surface) return failure("hidden");
    if (!(await isStill(surface))) return failure("moving");
    if (!element.isConnected) return { state: "missing", similar: [] };
    spot = findPoint(element, surface, request);
    // A select that a widget stands in for is hidden under it, and still takes the choice.
    const standsBehind = need === "choose" && !isInert(element) && boxOf(element).width <= 2;
    if (!spot.point && !standsBehind)
      return spot.hit ? failure("covered", { cover: describe(coverOf(spot.hit, element)) }) : failure("hidden");
  }

  const description = ready({ point: spot.point });
  if (need === "view" || need === "drop") return description;
  beginAction();
  current.element = element;
  if (need === "type") return { ...description, ...takeKeyboard(element, request) };
  if (need === "press") {
    if (!isFocus) /** @type {HTMLElement} */ (element).focus({ preventScroll: true });
    const focused = focusedElement();
    if (frameIn(focused)) return failure("unfit");
    expectInput({ accepts: () => focusedElement() === focused });
    return { ...description, triggers: request.key ? setOffByKey(focused, request.key).map(describe) : [] };
  }
  if (need === "hover" || need === "choose") return description;
  if (spot.hit && roleOf(spot.hit) === "iframe") return failure("unfit");
  expectClick(element, surface ?? element, spot.hit);
  const reached = new Set([
    controlAround(spot.hit ?? null),
    closest(spot.hit ?? null, (outer) => /^(button|link)$/.test(roleOf(outer))),
  ]);
  return { ...description, triggers: [...reached].flatMap((one) => (one && one !== element ? [describe(one)] : [])) };
}

/**
 * The whole of what is in the way, such as the banner rather than a word in it.
 * @type {(hit: Element, element: Element) => Element}
 */
const coverOf = (hit, element) =>
  closest(
    hit,
    (outer) => !holds(outer, element) && (/dialog/.test(roleOf(outer)) || styleOf(outer).position === "fixed"),
  ) ?? hit;

/**
 * Says `ready`, with the element and where to send input, or why not. The host decides whether to try again.
 * @type {(request: Request) => Promise<object>}
 */
export async function aim(request) {
  const { target, need } = request;
  expectInput(undefined);
  const found = best(matchesOf(target, (element) => FITS[need]?.(fittingPart(element, need)) ?? true));
  const distinct = [...new Set(found.map((element) => fittingPart(element, need)))];
  if (!distinct.length)
    return target.ref ? { state: "stale" } : { state: "missing", similar: nearMisses(target).map(describe) };
  if (distinct.length > 1) {
    if (!distinct.some(surfaceOf)) return { state: "hidden", element: describe(distinct[0]) };
    const isOneGroup =
      need === "choose" && distinct.every((one) => choicesOf(distinct[0]).some((choice) => choice.element === one));
    if (!isOneGroup)
      return { state: "ambiguous", candidates: distinct.slice(0, 10).map(describe), total: distinct.length };
  }
  const [element] = distinct;
  const frame = frameIn(element);
  if (frame && (target.point || Object.keys(target).length === 0))
    return { state: "frame", frame, origin: originOf(element) };
  return makeReady(element, request);
}
