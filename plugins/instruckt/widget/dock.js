// The toolbar, and the hint and the toasts above it.
import { h, icon, shorten } from "./dom.js";
import { on } from "./events.js";
import { button, keyHints } from "./panels/parts.js";

export const TOAST_TIME = 8000;
const PEN = "M12 20h9M16.5 3.5a2.1 2.1 0 0 1 3 3L7 19l-4 1 1-4z";
const SPEECH = "M20 4H4v12h4v4l5-4h7z";
const KEYS = [
  ["Shift", "several"],
  ["Tab", "next"],
  ["↑", "wider"],
  ["Enter", "pick"],
  ["Esc", "cancel"],
];

export class Dock {
  annotate = h("button", { "aria-keyshortcuts": "Alt+A", title: "Annotate (Alt+A)" }, icon(PEN), "Annotate");
  count = h("span");
  list = h("button", { "aria-keyshortcuts": "Alt+L", title: "Notes (Alt+L)" }, icon(SPEECH), this.count);
  freeze = h("button", { "aria-keyshortcuts": "Alt+P", title: "Alt+P also holds what the pointer is on" }, "Freeze");
  finish = h("button");
  toolbar = h("div", { class: "toolbar", role: "group", "aria-label": "Annotations" }, this.annotate, this.list);
  keys = h("div", {}, ...keyHints(KEYS));
  hint = h("div", { class: "hint" }, "Click an element, select text or drag an area", this.keys);
  toasts = h("div", { class: "toasts", role: "status" });
  element = h("div", { class: "dock" }, this.toasts, this.hint, this.toolbar);

  /** @param {Record<"annotate" | "list" | "freeze" | "finish", () => void>} actions */
  constructor(actions) {
    this.toolbar.prepend(this.finish, this.freeze);
    for (const name of /** @type {(keyof actions)[]} */ (Object.keys(actions))) on(this[name], "click", actions[name]);
    // A press here must leave the app's focus and selection alone.
    on(this.element, "mousedown", (event) => event.preventDefault());
  }

  /**
   * @param {import("./notes.js").Notes} notes
   * @param {{ isPicking: boolean, isFrozen: boolean, gathered: number }} state
   */
  show(notes, { isPicking, isFrozen, gathered }) {
    const unsent = notes.problem ? notes.outbox.notes.filter(({ status }) => status !== "dismissed").length : 0;
    this.count.textContent = unsent ? `${unsent} not sent` : String(notes.all().length);
    this.list.ariaLabel = `Notes: ${this.count.textContent}`;
    this.list.classList.toggle("troubled", Boolean(notes.problem));
    this.annotate.ariaPressed = String(isPicking);
    this.freeze.ariaPressed = String(isFrozen);
    this.hint.hidden = this.freeze.hidden = !isPicking;
    this.finish.hidden = !isPicking || !gathered;
    this.finish.textContent = `Note on ${gathered}`;
  }

  /**
   * @param {string} title
   * @param {string | undefined} text
   * @param {string} [actionLabel]
   * @param {() => void} [action]
   */
  toast(title, text, actionLabel = "Close", action = () => {}) {
    const words = h("span", {}, h("b", {}, title), " ", shorten(String(text ?? ""), 160));
    const toast = h("div", { class: actionLabel === "Undo" ? "toast undo" : "toast" }, words);
    toast.append(
      button(actionLabel, () => {
        action();
        toast.remove();
      }),
    );
    this.toasts.replaceChildren(...[...this.toasts.children].slice(-2), toast);
    setTimeout(() => toast.remove(), TOAST_TIME);
  }

  /** Takes the news away. An offer to undo stays for its time. */
  clearNews() {
    for (const toast of this.toasts.querySelectorAll(".toast:not(.undo)")) toast.remove();
  }
}
