// Editors that keep a document of their own. They take and give its text through the events of the clipboard, which
// leaves the real clipboard alone.

import { attribute, isEditor, styleOf } from "../dom.js";
import { editorOfSink } from "./sinks.js";

/** @type {(field: Element, type: string, clipboardData: DataTransfer) => boolean} */
const isTaken = (field, type, clipboardData) =>
  !field.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }));

/**
 * Whether the editor took a key that only it hears.
 * @type {(field: Element, key: string, keyCode: number) => boolean}
 */
function takesKey(field, key, keyCode) {
  const shortcut = key.length === 1 && { [navigator.userAgent.includes("Mac OS") ? "metaKey" : "ctrlKey"]: true };
  const code = shortcut ? `Key${key.toUpperCase()}` : key;
  const event = { key, code, keyCode, which: keyCode, ...shortcut, bubbles: true, cancelable: true, composed: true };
  return !field.dispatchEvent(new KeyboardEvent("keydown", event));
}

/** @type {(field: Element) => string | undefined} */
function copied(field) {
  const data = new DataTransfer();
  if (isTaken(field, "copy", data)) return data.getData("text/plain");
  // Some put the text into their field, for the browser to copy from there.
  if (!(field instanceof HTMLTextAreaElement) || field.selectionStart === field.selectionEnd) return undefined;
  return field.value.slice(field.selectionStart, field.selectionEnd);
}

/** @type {WeakSet<Element>} */
const codeFields = new WeakSet();

/**
 * Whether a field is a code editor's, which may draw only a part of its text. A terminal is made alike, but has no
 * line to copy, and must not be sent shortcuts.
 * @type {(field: Element) => boolean}
 */
export function takesCode(field) {
  if (codeFields.has(field)) return true;
  const saysSo = attribute(field, "aria-multiline") === "true" || field.hasAttribute("aria-roledescription");
  const isCode = editorOfSink(field)
    ? saysSo || copied(field) !== undefined
    : isEditor(field) && saysSo && /mono/i.test(styleOf(field).fontFamily);
  if (isCode) codeFields.add(field);
  return isCode;
}

/**
 * The whole text of the code editor that has the keyboard, unless it does not give that.
 * @type {(field: Element) => string | undefined}
 */
export function wholeText(field) {
  if (!takesCode(field) || !takesKey(field, "a", 65)) return undefined;
  const text = copied(field) ?? "";
  // No shortcut restores the selection in every editor, and one that does in some changes the text in others.
  takesKey(field, "ArrowRight", 39);
  return text === "\n" ? "" : text.replaceAll("\r\n", "\n");
}

/**
 * Offers a text in place of the selection, and says whether the page took it. Typed, an editor would indent it, close
 * its brackets, or send it at the first line break.
 * @type {(field: Element, text: string) => boolean}
 */
export function paste(field, text) {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  if (isEditor(field) && !takesCode(field)) {
    // As plain text, blank lines would be dropped.
    const paragraphs = text.split("\n").map((line) => {
      const paragraph = document.createElement("p");
      paragraph.setAttribute("style", "white-space: pre-wrap");
      paragraph.append(line || document.createElement("br"));
      return paragraph.outerHTML;
    });
    data.setData("text/html", paragraphs.join(""));
  }
  return isTaken(field, "paste", data);
}
