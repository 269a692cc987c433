// The numbered pins, each following its element.
import { boxOf, moved, shownBoxOf } from "./anchor.js";
import { agentSpokeLast, h, shorten } from "./dom.js";
import { on } from "./events.js";
import { findElements } from "./identity/find.js";
import { identify } from "./identity/identify.js";
import { moveTo } from "./layer.js";
import { keyOf } from "./notes.js";

/** @typedef {import("./types.js").Note} Note */

/**
 * @typedef {object} Marker
 * @property {Note} note
 * @property {HTMLElement} pin
 * @property {Element | null} element
 * @property {import("./identity/types.js").Identity} [identity] The element's since an edit of the code changed it.
 */

const PIN_SIZE = 24;

export class Markers {
  /** @type {Map<string, Marker>} */
  byKey = new Map();
  container = h("div");

  /**
   * @param {import("./layer.js").Layer} layer
   * @param {(key: string) => void} open
   */
  constructor(layer, open) {
    this.layer = layer;
    this.open = open;
    // A press on a pin must leave the app's focus alone.
    layer.root.append(on(this.container, "mousedown", (event) => event.preventDefault()));
  }

  /** @param {Note[]} notes */
  show(notes) {
    const keys = new Set(notes.map(keyOf));
    for (const [key, { pin }] of this.byKey) {
      if (keys.has(key)) continue;
      pin.remove();
      this.byKey.delete(key);
    }
    notes.forEach((note, index) => {
      const key = keyOf(note);
      /** @type {Marker} */
      const marker = this.byKey.get(key) ?? { note, pin: this.newPin(key), element: null };
      this.byKey.set(key, Object.assign(marker, { note }));
      const state = note.unsent ? " (not sent yet)" : agentSpokeLast(note) ? " (the agent answered)" : "";
      const label = `Note ${index + 1}${state}: ${shorten(String(note.comment ?? ""), 80)}`;
      Object.assign(marker.pin, { textContent: index + 1, title: label, ariaLabel: label });
      decoratePin(marker.pin, note);
    });
  }

  /** @param {string} key */
  newPin(key) {
    return this.container.appendChild(on(h("button", { class: "pin", hidden: true }), "click", () => this.open(key)));
  }

  /** @param {string} key */
  elementOf(key) {
    const element = this.byKey.get(key)?.element;
    return element?.isConnected && element.ownerDocument.defaultView ? element : null;
  }

  /**
   * Finds every element again, also those that are still there: an app may fill one with another row.
   * @param {import("./identity/survey.js").Survey} survey
   * @param {import("./history/trail.js").Trail} trail
   */
  seek(survey, trail) {
    for (const marker of this.byKey.values()) {
      const { note } = marker;
      // What changes while the person does nothing, or has done the same, is the agent's edit.
      const isSameState = (marker.element && trail.isQuiet()) || trail.repeats(note.context?.steps);
      const renewed = marker.identity && { ...note, context: { identity: marker.identity } };
      marker.element = (renewed && findElements(renewed, survey)[0]) ?? findElements(note, survey)[0];
      if (marker.element || !isSameState || note.context?.identity?.rows?.length !== 0) continue;
      [marker.element] = findElements(renewed ?? note, survey, { isSameState });
      if (marker.element) marker.identity = identify(marker.element);
    }
  }

  place() {
    if (!this.byKey.size) return;
    const taken = new Set();
    const boxes = [...this.byKey].map(([key, { note }]) => {
      const element = this.elementOf(key);
      const box = element && shownBoxOf(element);
      if (!box || this.layer.isCovered(element, box)) return null;
      return note.context?.area ? moved(note.context.area, boxOf(element)) : box;
    });
    const rightmost = document.documentElement.clientWidth - PIN_SIZE - 2;
    [...this.byKey.values()].forEach(({ pin }, index) => {
      const box = boxes[index];
      pin.hidden = !box;
      if (!box) return;
      let x = Math.min(box.x + box.width - PIN_SIZE / 3, rightmost);
      const y = Math.max(box.y - (PIN_SIZE * 2) / 3, 2);
      while (taken.has(`${x},${y}`)) x -= PIN_SIZE + 2;
      taken.add(`${x},${y}`);
      moveTo(pin, x, y);
    });
  }
}

/**
 * @param {HTMLElement} pin
 * @param {Note} note
 */
export function decoratePin(pin, note) {
  pin.dataset.severity = note.severity;
  pin.classList.toggle("unsent", Boolean(note.unsent));
  pin.classList.toggle("answered", agentSpokeLast(note));
  return pin;
}
