// Writing a note, or editing one.
import { capitalize, h } from "../dom.js";
import { attempts, button, panelFrame, selectionQuote, textBox } from "./parts.js";

/** @typedef {import("../types.js").Words} Words */

const INTENTS = ["fix", "change", "question", "approve"];
const SEVERITIES = ["blocking", "important", "suggestion"];

/**
 * @param {string} name
 * @param {string[]} values
 * @param {string} chosen
 */
function choiceRow(name, values, chosen) {
  const option = (/** @type {string} */ value) =>
    h(
      "label",
      { "data-value": value },
      h("input", { type: "radio", name, value, checked: value === chosen }),
      capitalize(value),
    );
  const element = h(
    "div",
    { class: "choices", role: "radiogroup", "aria-label": capitalize(name) },
    ...values.map(option),
  );
  return { element, value: () => element.querySelector(":checked")?.getAttribute("value") ?? values[0] };
}

/**
 * The picture, on a canvas since the page's Content Security Policy may forbid `data:` images.
 * @param {Promise<string | null>} picture
 */
function pictureChoice(picture) {
  const canvas = h("canvas", { width: 0, height: 0 });
  const tick = h("input", { type: "checkbox", checked: true });
  const element = h("label", { class: "picture" }, tick, "Picture", canvas);
  picture.then(async (url) => {
    if (!url) return element.replaceChildren("No picture could be taken");
    const bytes = Uint8Array.from(atob(url.split(",")[1]), (letter) => letter.charCodeAt(0));
    const bitmap = await createImageBitmap(new Blob([bytes]));
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height }).getContext("2d")?.drawImage(bitmap, 0, 0);
  });
  return { element, wanted: () => tick.checked };
}

/**
 * @param {object} options
 * @param {string} options.label What the element is.
 * @param {import("../types.js").Place & Partial<Words>} options.note With words, it is being edited.
 * @param {string} [options.component]
 * @param {Partial<Words>} [options.begun] What was written before the page reloaded.
 * @param {Promise<string | null>} [options.picture]
 * @param {(words: Words, withPicture: boolean) => unknown} options.save
 * @param {() => void} options.close
 * @returns {import("./parts.js").Panel}
 */
export function composerPanel({ label, note, component, begun = note, picture, save, close }) {
  const editing = note.comment !== undefined;
  const attempt = attempts();
  const words = () => ({ comment: comment.value, intent: intent.value(), severity: severity.value() });
  const submit = () =>
    attempt.run(() => {
      if (!comment.value.trim()) throw new Error("Write a comment first.");
      return save({ ...words(), comment: comment.value.trim() }, preview?.wanted() ?? false);
    });
  const comment = textBox("Comment", "What should change here?", submit);
  comment.value = begun.comment ?? "";
  const intent = choiceRow("intent", INTENTS, begun.intent ?? "fix");
  const severity = choiceRow("severity", SEVERITIES, begun.severity ?? "important");
  const preview = picture && pictureChoice(picture);

  const title = [h("code", {}, label), component && h("span", { class: "muted" }, `in ${component}`)];
  const element = panelFrame(editing ? "Edit note" : "New note", title, close, [
    selectionQuote(note),
    comment,
    intent.element,
    severity.element,
    attempt.element,
    h(
      "div",
      { class: "actions" },
      preview?.element ?? h("span"),
      button(editing ? "Save" : "Add note", submit, "primary"),
    ),
  ]);
  const hasWriting = () => comment.value.trim() !== (note.comment ?? "");
  return { element, writing: () => (hasWriting() ? { kind: editing ? "edit" : "new", words: words(), note } : null) };
}
