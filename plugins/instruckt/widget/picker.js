// Choosing elements, an area or some text, by pointer or by keyboard, without the app noticing.
import { CONTROL, ancestorsOf, boxOf, everyElement, shownBoxOf, span, textOf } from "./anchor.js";
import { MOST_ELEMENTS, areaChoice, from, isOnText } from "./area.js";
import { labelOf } from "./describe.js";
import { shorten } from "./dom.js";
import { swallow } from "./events.js";
import { componentOf } from "./source/components.js";

/** What Tab stops at, besides whatever has text of its own. */
const STOP = `${CONTROL}, img, svg, video, canvas`;

/** In pixels. */
const SHORTEST_DRAG = 10;

/** @typedef {import("./types.js").Choice} Choice */

/**
 * @param {Document} owner
 * @returns {Choice | null}
 */
export function selectedText(owner) {
  const selection = owner.getSelection();
  if (!selection || selection.isCollapsed || !String(selection).trim()) return null;
  const range = selection.getRangeAt(0);
  // A triple click selects up to the start of the next block.
  const node = range.endOffset === 0 ? range.startContainer : range.commonAncestorContainer;
  const element = node.nodeType === Node.ELEMENT_NODE ? /** @type {Element} */ (node) : node.parentElement;
  return element && { elements: [element], selection: String(selection) };
}

/**
 * The element that an event is on. Nobody means one stroke of an icon, or the wrapper of a button's caption.
 * @param {Event} event
 */
export function pointedAt(event) {
  const target = /** @type {Element} */ (event.composedPath()[0]);
  if (target.nodeType !== Node.ELEMENT_NODE) return null;
  const drawing = target.closest("svg");
  if (drawing && boxOf(drawing).width <= 64) return drawing.closest(CONTROL) ?? drawing;
  const control = target.localName === "span" ? target.closest("button, a[href], [role=button]") : null;
  return control && [control.textContent, ""].includes(target.textContent) ? control : target;
}

/** @type {(event: MouseEvent) => import("./types.js").Box} */
const pointOf = ({ clientX: x, clientY: y }) => ({ x, y, width: 0, height: 0 });

export class Picker {
  /** @type {Element | null} What the pointer or the keyboard is on. */
  element = null;
  /** @type {Element[]} What was picked with Shift. */
  gathered = [];
  /** @type {{ element: Element, event: MouseEvent, draws: boolean } | undefined} The press under way. */
  pressed;

  /**
   * @param {import("./layer.js").Layer} layer
   * @param {import("./outlines.js").Outlines} outlines
   * @param {{ choose(choice: Choice): void, changed(): void }} listener
   */
  constructor(layer, outlines, listener) {
    this.layer = layer;
    this.outlines = outlines;
    this.listener = listener;
  }

  /** @param {Element | null} element */
  begin(element) {
    Object.assign(this, { gathered: [], pressed: undefined });
    this.show(element);
  }

  /** @param {Element | null} element */
  show(element) {
    this.element = element;
    const component = element && componentOf(element);
    const caption = element ? labelOf(element) + (component ? ` in ${component}` : "") : "";
    this.outlines.show({ elements: [...this.gathered.filter((it) => it !== element), element ?? []].flat() }, caption);
  }

  /**
   * @param {Element | null} element
   * @param {boolean} [more] It is added, or taken out again, and the picking goes on.
   */
  pick(element, more = false) {
    const isKnown = this.gathered.some((it) => it === element);
    if (element && !isKnown && this.gathered.length < MOST_ELEMENTS) this.gathered.push(element);
    if (!more && this.gathered.length) return this.listener.choose({ elements: this.gathered });
    if (isKnown) this.gathered = this.gathered.filter((it) => it !== element);
    this.layer.announce(`${this.gathered.length} chosen.`);
    this.listener.changed();
  }

  /**
   * The area that the press under way has drawn by now, if it draws one.
   * @param {MouseEvent} event
   */
  areaAt(event) {
    const area = this.pressed?.draws && span([this.pressed.event, event].map(pointOf));
    return area && Math.min(area.width, area.height) >= SHORTEST_DRAG ? area : undefined;
  }

  /**
   * Takes a pointer event of the page.
   * @param {PointerEvent} event
   */
  point(event) {
    const element = pointedAt(event);
    if (!element) return;
    const [{ pressed }, area] = [this, this.areaAt(event)];
    if (event.type === "pointermove") {
      if (pressed && area) this.outlines.show({ elements: [pressed.element], area: from(pressed.element, area) });
      else if (element !== this.element) this.show(element);
    }
    if (event.type === "pointerdown" && event.button === 0) {
      const selects = !event.shiftKey && !element.closest(CONTROL) && isOnText(element, event);
      this.pressed = { element, event, draws: !selects };
    }
    // A press on text may start a selection. None may focus a control or open a list.
    if (event.type === "mousedown" && pressed?.draws) event.preventDefault();
    // Disabled controls get no click.
    if (event.type !== "pointerup" || !pressed) return;
    this.pressed = undefined;
    const choice = area ? areaChoice(pressed.element, area) : !pressed.draws && selectedText(element.ownerDocument);
    if (choice) this.listener.choose(choice);
    else this.pick(element, event.shiftKey);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const current = this.element;
    if (event.key === "Enter" || event.key === " ") {
      swallow(event);
      return this.pick(this.gathered.length && !event.shiftKey ? null : current, event.shiftKey);
    }
    const backwards = event.key === "ArrowLeft" || (event.key === "Tab" && event.shiftKey);
    let next;
    if (["Tab", "ArrowLeft", "ArrowRight"].includes(event.key)) next = this.neighbour(backwards ? -1 : 1);
    else if (event.key === "ArrowUp") next = current && ancestorsOf(current).find((around) => this.canShow(around));
    else if (event.key === "ArrowDown")
      next = this.candidates().find((it) => !current || ancestorsOf(it).includes(current));
    else return;

    swallow(event);
    if (!next) return;
    next.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    this.show(next);
    this.layer.announce(`${labelOf(next)}: ${shorten(textOf(next), 80)}`);
  }

  /** @param {Element} element */
  canShow(element) {
    if (element.localName === "html" || element.parentElement?.closest("svg, select")) return false;
    const { width, height } = element.getBoundingClientRect();
    return (
      width > 1 &&
      height > 1 &&
      element.checkVisibility({ visibilityProperty: true }) &&
      !this.layer.isBehindModal(element)
    );
  }

  candidates() {
    return [...everyElement(document)].filter((element) => this.canShow(element));
  }

  /** @param {1 | -1} direction */
  neighbour(direction) {
    const hasText = (/** @type {Element} */ element) =>
      [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
    const isStop = (/** @type {Element} */ element) =>
      (element.matches(STOP) || hasText(element)) && !element.parentElement?.closest("a[href], button");
    const stops = this.candidates().filter((element) => element === this.element || isStop(element));
    if (!this.element || !stops.includes(this.element)) return stops.find(shownBoxOf) ?? stops[0];
    return stops.at((stops.indexOf(this.element) + direction) % stops.length);
  }
}
