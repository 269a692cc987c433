// The widget's element, and how it stays on top.
//
// It is a popover, so that it is in the top layer. A modal dialog makes all else inert, and a click outside an open
// popover closes that, so while there is one of those the widget moves inside it.
import { HOST_TAG, ancestorsOf, styleOf } from "./anchor.js";
import { h } from "./dom.js";
import { POPUP } from "./identity/survey.js";

/**
 * The focused element, inside any shadow root or same-origin frame.
 * @returns {Element | null}
 */
export function deepFocus() {
  let element = document.activeElement;
  for (;;) {
    const inside = element?.shadowRoot ?? /** @type {HTMLIFrameElement | null} */ (element)?.contentDocument;
    if (!inside?.activeElement) return element;
    element = inside.activeElement;
  }
}

/** A modal dialog's backdrop covers the viewport, so the topmost one is what any point hits. */
function topModal() {
  let hit = document.elementFromPoint(0, 0);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(0, 0)) && inner !== hit;) hit = inner;
  return hit && [hit, ...ancestorsOf(hit)].find((element) => element.matches("dialog:modal"));
}

/** @param {Element} element An absolute one of a lesser size is mostly a part of what it lies on, as a label is. */
function floats(element) {
  const { position } = styleOf(element);
  const { width, height } = element.getBoundingClientRect();
  const fills = width >= document.documentElement.clientWidth && height >= innerHeight;
  return /fixed|sticky/.test(position) || (position === "absolute" && fills) || element.matches(POPUP);
}

export class Layer {
  host = document.createElement(HOST_TAG);
  root = this.host.attachShadow({ mode: "open" });
  announcer = h("div", { class: "unseen", role: "status" });
  /** @type {Element | null | undefined} The modal dialog that the widget is in. */
  modal;

  /** @param {string} css */
  constructor(css) {
    // A constructed sheet is allowed under any Content Security Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(this.announcer);
    this.host.popover = "manual";
  }

  /** @param {boolean} [raise] Something else has entered the top layer. */
  settle(raise = false) {
    if (!document.body) return;
    this.modal = topModal();
    const menus = [...(this.modal ?? document).querySelectorAll(":popover-open:not([popover=manual])")];
    const home = menus.findLast((menu) => !menu.shadowRoot) ?? this.modal ?? document.documentElement;
    if (!raise && this.host.parentNode === home && this.host.matches(":popover-open")) return;
    const focused = /** @type {HTMLElement | null} */ (this.root.activeElement);
    home.append(this.host);
    this.host.showPopover();
    focused?.focus({ preventScroll: true });
  }

  /**
   * Whether a modal dialog hides an element.
   * @param {Element} element
   */
  isBehindModal(element) {
    return Boolean(this.modal) && ![element, ...ancestorsOf(element)].some((around) => around === this.modal);
  }

  /**
   * Whether something floats over an element, such as a dialog's backdrop or a menu.
   * @param {Element} element
   * @param {import("./types.js").Box} box Its part in the viewport.
   */
  isCovered(element, { x, y, width, height }) {
    const line = [element, ...ancestorsOf(element)];
    /** @type {(x: number, y: number) => boolean} */
    const isCoveredAt = (x, y) => {
      const hit = document.elementsFromPoint(x, y).find((it) => it !== this.host);
      const over = hit ? [hit, ...ancestorsOf(hit)].filter((it) => !line.includes(it)) : [];
      return !element.contains(hit ?? null) && over.some(floats);
    };
    const corner = isCoveredAt(x + width - Math.min(2, width), y + Math.min(2, height));
    return this.isBehindModal(element) || (corner && isCoveredAt(x + width / 2, y + height / 2));
  }

  /**
   * Tells a screen reader.
   * @param {string} text
   */
  announce(text) {
    this.announcer.textContent = text;
  }

  /**
   * Hides the widget for as long as something takes.
   * @template T
   * @param {() => Promise<T>} work
   */
  async hiddenDuring(work) {
    this.host.toggleAttribute("data-hidden", true);
    try {
      return await work();
    } finally {
      this.host.toggleAttribute("data-hidden", false);
    }
  }
}

/**
 * @param {HTMLElement} element
 * @param {number} x
 * @param {number} y
 */
export function moveTo(element, x, y) {
  element.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
}

/**
 * Puts a panel under a box, else over it, else beside it, and always in the viewport.
 * @param {HTMLElement} panel
 * @param {import("./types.js").Box} box
 */
export function placeBeside(panel, box) {
  const gap = 12;
  const { offsetWidth: width, offsetHeight: height } = panel;
  const [right, bottom] = [document.documentElement.clientWidth - width - gap, innerHeight - height - gap];
  const y = [box.y + box.height + gap, box.y - height - gap].find((top) => top >= gap && top <= bottom);
  const beside = [box.x + box.width + gap, box.x - width - gap].find((left) => left >= gap && left <= right);
  const x = y === undefined ? (beside ?? right) : box.x;
  moveTo(panel, Math.max(gap, Math.min(x, right)), Math.max(gap, Math.min(y ?? box.y, bottom)));
}
