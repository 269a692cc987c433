// What the panels are made of.
import { h, icon, shorten } from "../dom.js";
import { on } from "../events.js";

/**
 * @typedef {object} Panel
 * @property {HTMLElement} element
 * @property {() => void} [refresh] The notes have changed.
 * @property {() => void} [follow] The page has changed.
 * @property {() => import("../drafts.js").Writing | null} [writing] What closing it would lose.
 */

/**
 * @param {string} label
 * @param {() => void} action
 * @param {string} [kind]
 */
export function button(label, action, kind = "") {
  return on(h("button", { type: "button", class: kind }, label), "click", action);
}

/**
 * @param {string} name
 * @param {(Node | string | false | null | undefined)[]} title
 * @param {() => void} close
 * @param {(Node | false | null | undefined)[]} content
 */
export function panelFrame(name, title, close, content) {
  const cross = on(
    h("button", { type: "button", class: "close", "aria-label": "Close" }, icon("M6 6l12 12M18 6L6 18")),
    "click",
    close,
  );
  const panel = h("div", { class: "panel", role: "dialog", "aria-label": name, tabindex: -1 });
  panel.append(
    h("div", { class: "head" }, h("div", { class: "title" }, ...title), cross),
    h("div", { class: "body" }, ...content),
  );
  return on(panel, "keydown", (event) => {
    if (event.key !== "Tab") return;
    const stops = [...panel.querySelectorAll(":is(button, textarea, [type=checkbox], :checked):enabled")];
    const shown = /** @type {HTMLElement[]} */ (stops.filter((stop) => stop.checkVisibility()));
    const [from, to] = event.shiftKey ? [shown[0], shown.at(-1)] : [shown.at(-1), shown[0]];
    if (!from?.matches(":focus") && !panel.matches(":focus")) return;
    event.preventDefault();
    to?.focus();
  });
}

/**
 * @param {string} label
 * @param {string} placeholder
 * @param {() => void} submit
 */
export function textBox(label, placeholder, submit) {
  return on(h("textarea", { "aria-label": label, placeholder, "data-first": true }), "keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  });
}

/** Runs actions one at a time, and shows why one failed. What the person typed stays. */
export function attempts() {
  const element = h("p", { class: "problem", role: "alert" });
  let busy = false;
  /** @param {() => unknown} action */
  const run = async (action) => {
    if (busy) return;
    busy = true;
    element.textContent = "";
    try {
      await action();
    } catch (error) {
      element.textContent = /** @type {Error} */ (error).message;
    }
    busy = false;
  };
  return { element, run };
}

/** @param {import("../types.js").Place} place */
export function selectionQuote(place) {
  return place.selected_text ? h("blockquote", {}, shorten(String(place.selected_text), 160)) : null;
}

/** @param {string[][]} keys Each is a key and what it does. */
export const keyHints = (keys) => keys.flatMap(([key, effect]) => [h("kbd", {}, key), ` ${effect} `]);
