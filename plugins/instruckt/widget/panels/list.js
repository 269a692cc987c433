// The notes of this page.
import { agentSpokeLast, ago, capitalize, h, shorten } from "../dom.js";
import { on } from "../events.js";
import { markdownOf } from "../markdown.js";
import { decoratePin } from "../markers.js";
import { keyOf } from "../notes.js";
import { button, keyHints, panelFrame } from "./parts.js";

/** @typedef {import("../types.js").Note} Note */

const KEYS = [
  ["Alt A", "annotate"],
  ["Alt P", "freeze"],
  ["Alt L", "list"],
];

/** @param {() => Note[]} notes */
function copyButton(notes) {
  const outcome = h("div", { class: "muted copied", role: "status" });
  const copy = async () => {
    const text = markdownOf(notes());
    try {
      await navigator.clipboard.writeText(text);
      outcome.replaceChildren("Copied. Paste it to your agent.");
    } catch {
      // Only a secure page has a clipboard.
      const box = h("textarea", { "aria-label": "Markdown", readonly: true }, text);
      outcome.replaceChildren("This page may not use the clipboard. Copy the text from here:", box);
      box.select();
    }
  };
  return { outcome, element: button("Copy as Markdown", copy) };
}

/**
 * @param {import("../notes.js").Notes} notes
 * @param {{ isShown(key: string): boolean, open(key: string): void, move(): void, close(): void }} actions
 * @returns {import("./parts.js").Panel}
 */
export function listPanel(notes, { isShown, open, move, close }) {
  const rows = h("div", { class: "rows" });
  const copy = copyButton(() => notes.all());
  /** @type {Map<HTMLElement, Note>} By the second line of its row. */
  const noteOf = new Map();
  // The rows stay, since one may be under a press.
  const follow = () => {
    for (const [details, note] of noteOf) {
      const state = note.unsent
        ? "Not sent yet"
        : agentSpokeLast(note)
          ? "The agent answered"
          : capitalize(note.severity);
      const text = `${state} · ${isShown(keyOf(note)) ? ago(note.created_at) : "element not shown now"}`;
      if (details.textContent !== text) details.textContent = text;
    }
  };
  /**
   * @param {Note} note
   * @param {number} index
   */
  const row = (note, index) => {
    const details = h("small");
    noteOf.set(details, note);
    const words = h("span", {}, h("span", {}, shorten(String(note.comment ?? ""), 90)), details);
    const pin = decoratePin(h("span", { class: "pin" }, String(index + 1)), note);
    return on(h("button", { type: "button", class: "row", "data-first": index === 0 }, pin, words), "click", () =>
      open(keyOf(note)),
    );
  };
  const refresh = () => {
    const focused = [...rows.children].findIndex((child) => child.matches(":focus"));
    const empty = h("p", { class: "empty" }, "No notes here yet. Press Annotate, then click what should change.");
    noteOf.clear();
    rows.replaceChildren(...(notes.all().length ? notes.all().map(row) : [empty]));
    copy.element.hidden = !notes.all().length;
    if (notes.problem) rows.append(h("p", { class: "notice" }, notes.problem));
    if (focused >= 0) (rows.querySelectorAll("button")[focused] ?? element).focus();
  };
  const keys = keyHints(KEYS);
  const element = panelFrame("Notes on this page", [h("b", {}, "Notes on this page")], close, [
    rows,
    h("div", { class: "muted keys" }, ...keys),
    h("div", { class: "actions" }, button("Move toolbar", move), copy.element),
    copy.outcome,
  ]);
  element.classList.add("list");
  return { element, refresh, follow };
}
