// The last few things that the person did at this address, which lead to what they see.
import { CONTROL, styleOf, textOf } from "../anchor.js";
import { shorten } from "../dom.js";
import { identify } from "../identity/identify.js";
import { leadOf } from "../identity/marks.js";
import { notePress, openerOf } from "../identity/openers.js";
import { holdsSecret, withoutSecrets } from "../secrets.js";
import { keep, take } from "../tab-storage.js";

/** @typedef {import("../types.js").Step} Step */

const STEPS_KEPT = 12;
/** A write that comes later than this after a step is not that step's. */
const CONSEQUENCE_TIME = 1500;
const ANSWER_TIME = 30_000;
const HEARD = new Set(["pointerdown", "pointerup", "keydown", "input"]);
const TEXT_FIELD = "textarea, input:read-write, [contenteditable]:read-write";
const PRESSED = `${CONTROL}, [role=option], [role=combobox], [role=checkbox], [role=switch], [role=treeitem]`;

/** What the page keeps in the browser. */
function stored() {
  try {
    return JSON.stringify(localStorage);
  } catch {
    return "";
  }
}

/** @param {Element} element A large part of the page that gives no sign of taking clicks. */
const isBlank = (element) =>
  !element.closest(`${PRESSED}, tr, li`) &&
  element.querySelectorAll("*").length > 10 &&
  styleOf(element).cursor !== "pointer";

/**
 * An element as a person would name it: `"Edit" in the row of "Oak"`.
 * @param {Element} element
 * @param {import("../identity/types.js").Identity} target
 */
function nameOf(element, target) {
  const [label] = /** @type {HTMLInputElement} */ (element).labels ?? [];
  const own = element.matches(`${TEXT_FIELD}, select`) ? "" : textOf(element);
  const name = element.ariaLabel || (label && textOf(label)) || own || target.marks[0];
  const leads = target.rows.map(({ telling }) => leadOf(telling));
  const lead = leads.find((mark) => mark && !target.marks.includes(mark) && !name?.includes(mark));
  const quoted = name && JSON.stringify(shorten(withoutSecrets(element.ownerDocument)(name), 60));
  if (lead) return `${quoted || `a ${target.tag}`} in the row of ${JSON.stringify(lead)}`;
  return quoted || String(target.selectors.at(-1));
}

/**
 * @param {Element} element
 * @returns {Step}
 */
export function hoverStep(element) {
  const target = identify(element);
  return { action: "hover", name: nameOf(element, target), target };
}

export class Trail {
  /** @type {{ step: Step, element?: WeakRef<Element>, address: string, time: number, stored?: string }[]} */
  entries = take("trail") ?? [];
  lastInput = -Infinity;
  /** The address at which a key was last pressed that is no step, such as an arrow or a shortcut of the app's. */
  untoldAt = "";

  constructor() {
    // A form may be answered at its own address, with a page that only those steps lead to.
    addEventListener("pagehide", () => {
      const isSubmitted = this.entries.at(-1)?.step.wrote && !this.isQuiet(ANSWER_TIME);
      if (isSubmitted)
        keep(
          "trail",
          this.steps().map((step) => ({ step, address: location.href, time: -ANSWER_TIME })),
        );
    });
  }

  /**
   * Takes an event that is on its way to the app.
   * @param {Event} event
   */
  hear(event) {
    if (!HEARD.has(event.type)) return;
    const [source] = /** @type {Element[]} */ (event.composedPath());
    if (!event.isTrusted || source.nodeType !== Node.ELEMENT_NODE) return;
    const { key, button, pointerType } = /** @type {KeyboardEvent & PointerEvent} */ (event);
    const field = source.closest(TEXT_FIELD);
    const control = source.closest(PRESSED) ?? source.closest("svg") ?? source;
    // Menus open as the button goes down, and then no click may come. A finger that goes down may only be scrolling.
    const isPointed = event.type === (pointerType === "touch" ? "pointerup" : "pointerdown") && button !== 1;
    const isKeyed = event.type === "keydown" && (key === "Enter" || key === " ") && control.matches(PRESSED) && !field;
    const isKey = event.type === "keydown" && !/^(Alt|Control|Meta|Shift|Tab|F5)$/.test(key);
    if (isPointed || isKey || event.type === "input") this.lastInput = performance.now();
    if (isKey && !isKeyed && !field && key !== "Escape") this.untoldAt = location.href;
    if (source.matches("html, body")) return;
    if (isPointed || isKeyed) {
      if (!control.closest("select") && !isBlank(control)) this.add(control, button === 2 ? "right_click" : "click");
      notePress(source);
    } else if (event.type === "keydown" && (key === "Escape" || (key === "Enter" && field))) {
      if (key !== "Escape" || !this.takesBack(source)) this.add(source, "press", key);
    } else if (event.type === "input" && source.localName === "select") {
      this.add(source, "choose", /** @type {HTMLSelectElement} */ (source).selectedOptions[0]?.label);
    } else if (event.type === "input" && field) {
      this.add(field, "type", /** @type {HTMLInputElement} */ (field).value ?? field.textContent);
    }
  }

  /**
   * @param {Element} element
   * @param {Step["action"]} action
   * @param {string} [value]
   */
  add(element, action, value) {
    const isSecret = action !== "press" && value !== undefined && holdsSecret(element);
    const content = isSecret ? { value: undefined, secret: true } : { value: value?.slice(0, 500) };
    const last = this.entries.at(-1);
    if (last?.element?.deref() === element && action === "type" && last.step.action === "type") {
      Object.assign(last.step, content);
      last.time = performance.now();
      return;
    }
    const [target, now] = [identify(element), this.noteStorage()];
    const step = { action, name: nameOf(element, target), ...content, target };
    const entry = { step, element: new WeakRef(element), address: location.href, time: performance.now(), stored: now };
    this.entries = [...this.entries, entry].slice(-STEPS_KEPT);
  }

  /**
   * Drops the last step, if Escape in an element closes what only that step opened.
   * @param {Element} element
   */
  takesBack(element) {
    const [last, opener] = [this.entries.at(-1), openerOf(element)?.control];
    const isUndone = last?.step.action === "click" && !last.step.wrote && opener && opener === last.element?.deref();
    if (isUndone) this.entries.pop();
    return isUndone;
  }

  /** Marks the last step if the page's storage has changed since. */
  noteStorage() {
    const [last, now] = [this.entries.at(-1), stored()];
    if (last?.stored !== undefined && last.stored !== now) last.step.stored = true;
    return now;
  }

  /** Whether the person's last input is too long ago to be changing the page still. */
  isQuiet(time = 2 * CONSEQUENCE_TIME) {
    return performance.now() - this.lastInput > time;
  }

  /**
   * Whether the person has done just these steps at this address.
   * @param {Step[]} [steps]
   */
  repeats(steps = []) {
    const told = (/** @type {Step[]} */ all) => all.map(({ action, name, value }) => [action, name, value]).join("\n");
    return Array.isArray(steps) && this.isWhole() && told(steps) === told(this.here().map(({ step }) => step));
  }

  /** Whether the steps are all that the person did at this address. */
  isWhole() {
    return this.here().length < STEPS_KEPT && this.untoldAt !== location.href;
  }

  /** The entries since the address last changed: what came before is in the address. */
  here() {
    return this.entries.slice(this.entries.findLastIndex(({ address }) => address !== location.href) + 1);
  }

  /** The page has sent a write. */
  noteWrite() {
    const last = this.entries.at(-1);
    if (last && performance.now() - last.time < CONSEQUENCE_TIME) last.step.wrote = true;
  }

  /** @returns {Step[]} Those at this address, without secrets. */
  steps() {
    this.noteStorage();
    const masked = withoutSecrets(document);
    return this.here().map(({ step, element }) => {
      // A field may turn out to be secret after it was typed in, and a secret may have been typed in another too.
      const field = step.action === "type" && element?.deref();
      const isSecret = (field && holdsSecret(field)) || (step.value && masked(step.value) !== step.value);
      return isSecret ? { ...step, value: undefined, secret: true } : { ...step };
    });
  }
}
