// Choosing an element or some text, by pointer or by keyboard, without the app noticing.
import { ancestorsOf, boxOf, everyElement, shownBoxOf, textOf } from "./anchor.js";
import { labelOf } from "./describe.js";
import { h, shorten } from "./dom.js";
import { swallow } from "./events.js";
import { moveTo } from "./layer.js";
import { componentOf } from "./source/components.js";

const CONTROL = "a[href], button, input, select, textarea, label, summary, [role=button], [role^=menuitem], [role=tab]";
/** What Tab stops at, besides whatever has text of its own. */
const STOP = `${CONTROL}, img, svg, video, canvas`;

/** @typedef {{ element: Element, selection: string }} Choice */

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
  return element && { element, selection: String(selection) };
}

/**
 * The element that an event is on. Nobody means one stroke of an icon.
 * @param {Event} event
 */
function pointedAt(event) {
  const target = /** @type {Element} */ (event.composedPath()[0]);
  if (target.nodeType !== Node.ELEMENT_NODE) return null;
  const drawing = target.closest("svg");
  return drawing && boxOf(drawing).width <= 64 ? (drawing.closest(CONTROL) ?? drawing) : target;
}

export class Picker {
  /** @type {Element | null} What is outlined. */
  element = null;
  caption = h("span");
  outline = h("div", { class: "outline", hidden: true }, this.caption);
  /** Whether the press that is ending began while picking. */
  pressed = false;

  /**
   * @param {import("./layer.js").Layer} layer
   * @param {(choice: Choice) => void} choose
   */
  constructor(layer, choose) {
    this.layer = layer;
    this.choose = choose;
    layer.root.append(this.outline);
  }

  /**
   * @param {Element | null} element
   * @param {boolean} [named] Say what it is, too.
   */
  show(element, named = false) {
    if (element !== this.element || !named) {
      const component = named && element && componentOf(element);
      this.caption.textContent = named && element ? labelOf(element) + (component ? ` in ${component}` : "") : "";
    }
    this.element = element;
    this.place();
  }

  place() {
    const box = this.element?.isConnected ? shownBoxOf(this.element) : null;
    this.outline.hidden = !box;
    if (!box) return;
    moveTo(this.outline, box.x, box.y);
    Object.assign(this.outline.style, { width: `${box.width}px`, height: `${box.height}px` });
    this.outline.classList.toggle("at-top", box.y < 28);
    this.outline.classList.toggle("at-right", box.x > innerWidth - 240);
  }

  /**
   * Takes a pointer event of the page.
   * @param {Event} event
   */
  point(event) {
    const element = pointedAt(event);
    if (!element) return;
    if (event.type === "pointermove") this.show(element, true);
    if (event.type === "pointerdown") this.pressed = /** @type {PointerEvent} */ (event).button === 0;
    // A press may start a selection, but must not focus a control or open a list.
    if (event.type === "mousedown" && element.closest(CONTROL)) event.preventDefault();
    // Disabled controls get no click.
    if (event.type === "pointerup" && this.pressed) {
      this.pressed = false;
      this.choose((!element.closest(CONTROL) && selectedText(element.ownerDocument)) || { element, selection: "" });
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const current = this.element;
    if (event.key === "Enter" || event.key === " ") {
      swallow(event);
      if (current) this.choose({ element: current, selection: "" });
      return;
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
    this.show(next, true);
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
