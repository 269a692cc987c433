// The widget's panels: writing a note, reading one, and the list.
import { agentSpokeLast, ago, capitalize, h, icon, shorten, threadOf } from "./dom.js";
import { on } from "./events.js";
import { decoratePin } from "./markers.js";
import { keyOf } from "./notes.js";

/** @typedef {import("./types.js").Note} Note */
/** @typedef {import("./types.js").Words} Words */
/**
 * @typedef {object} Panel
 * @property {HTMLElement} element
 * @property {() => void} [refresh] The notes have changed.
 * @property {() => boolean} [hasWriting] Closing it would lose something that the person typed.
 */

const INTENTS = ["fix", "change", "question", "approve"];
const SEVERITIES = ["blocking", "important", "suggestion"];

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
function panelFrame(name, title, close, content) {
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
function textBox(label, placeholder, submit) {
  return on(h("textarea", { "aria-label": label, placeholder, "data-first": true }), "keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  });
}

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

/** Runs actions one at a time, and shows why one failed. What the person typed stays. */
function attempts() {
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

/** @param {import("./types.js").Place} place */
function selectionQuote(place) {
  return place.selected_text ? h("blockquote", {}, shorten(String(place.selected_text), 160)) : null;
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
 * @param {import("./types.js").Place & Partial<Words>} options.note With words, it is being edited.
 * @param {Promise<string | null>} [options.picture]
 * @param {(words: Words, withPicture: boolean) => unknown} options.save
 * @param {() => void} options.close
 * @returns {Panel}
 */
export function composerPanel({ label, note, picture, save, close }) {
  const editing = note.comment !== undefined;
  const attempt = attempts();
  const submit = () =>
    attempt.run(() => {
      if (!comment.value.trim()) throw new Error("Write a comment first.");
      const words = { comment: comment.value.trim(), intent: intent.value(), severity: severity.value() };
      return save(words, preview?.wanted() ?? false);
    });
  const comment = textBox("Comment", "What should change here?", submit);
  comment.value = note.comment ?? "";
  const intent = choiceRow("intent", INTENTS, note.intent ?? "fix");
  const severity = choiceRow("severity", SEVERITIES, note.severity ?? "important");
  const preview = picture && pictureChoice(picture);

  const title = [
    h("code", {}, label),
    note.framework && h("span", { class: "muted" }, `in ${note.framework.component}`),
  ];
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
  return { element, hasWriting: () => comment.value.trim() !== (note.comment ?? "") };
}

/**
 * @param {string} author
 * @param {string} text
 * @param {string | undefined} time
 */
function bubble(author, text, time) {
  const agent = author === "agent";
  const byline = h("div", { class: "byline" }, h("b", {}, agent ? "Agent" : "You"), ago(time));
  return h("div", { class: agent ? "message agent" : "message" }, byline, h("p", {}, String(text ?? "")));
}

/**
 * @param {import("./notes.js").Notes} notes
 * @param {string} key
 * @param {{ edit(): void, close(): void }} actions
 * @returns {Panel}
 */
export function threadPanel(notes, key, { edit, close }) {
  const attempt = attempts();
  const send = () =>
    attempt.run(async () => {
      const text = answer.value.trim();
      if (!text) return;
      await notes.reply(key, text);
      if (answer.value.trim() === text) answer.value = "";
    });
  const finish = (/** @type {string} */ status) => attempt.run(() => notes.update(key, { status }).then(close));
  const answer = textBox("Reply", "Reply to the agent…", send);
  const title = h("b");
  const tags = h("span", { class: "muted" });
  const messages = h("div", { class: "messages", role: "log" });
  const [resolve, reply] = [button("Resolve", () => finish("resolved")), button("Reply", send, "primary")];
  const changes = h(
    "span",
    {},
    button("Edit", edit),
    button("Dismiss", () => finish("dismissed")),
    resolve,
  );
  const hasWriting = () => Boolean(answer.value.trim());

  const refresh = () => {
    const note = notes.get(key);
    changes.hidden = !note;
    if (!note) {
      tags.textContent = "Resolved. A reply reopens it.";
      if (!hasWriting()) close();
      return;
    }
    title.textContent = `Note ${notes.all().indexOf(note) + 1}`;
    tags.textContent = [note.intent, note.severity].filter(Boolean).map(capitalize).join(" · ");
    answer.hidden = resolve.hidden = reply.hidden = Boolean(note.unsent);
    messages.replaceChildren(
      selectionQuote(note) ?? "",
      bubble("human", note.comment, note.created_at),
      ...threadOf(note).map(({ author, text, created_at }) => bubble(author, text, created_at)),
      note.unsent ? h("p", { class: "notice" }, `Kept here until it can be sent. ${notes.problem}`) : "",
    );
    messages.scrollTop = messages.scrollHeight;
  };
  const element = panelFrame("Note", [title, tags], close, [
    messages,
    answer,
    attempt.element,
    h("div", { class: "actions" }, changes, reply),
  ]);
  return { element, refresh, hasWriting };
}

/**
 * @param {import("./notes.js").Notes} notes
 * @param {{ isShown(key: string): boolean, open(key: string): void, move(): void, close(): void }} actions
 * @returns {Panel}
 */
export function listPanel(notes, { isShown, open, move, close }) {
  const rows = h("div", { class: "rows" });
  /**
   * @param {Note} note
   * @param {number} index
   */
  const row = (note, index) => {
    const details = [
      note.unsent ? "Not sent yet" : agentSpokeLast(note) ? "The agent answered" : capitalize(note.severity),
      isShown(keyOf(note)) ? ago(note.created_at) : "element not shown now",
    ];
    const words = h(
      "span",
      {},
      h("span", {}, shorten(String(note.comment ?? ""), 90)),
      h("small", {}, details.join(" · ")),
    );
    const pin = decoratePin(h("span", { class: "pin" }, String(index + 1)), note);
    return on(h("button", { type: "button", class: "row", "data-first": index === 0 }, pin, words), "click", () =>
      open(keyOf(note)),
    );
  };
  const refresh = () => {
    const focused = [...rows.children].findIndex((child) => child.matches(":focus"));
    const empty = h("p", { class: "empty" }, "No notes here yet. Press Annotate, then click what should change.");
    rows.replaceChildren(...(notes.all().length ? notes.all().map(row) : [empty]));
    if (notes.problem) rows.append(h("p", { class: "notice" }, notes.problem));
    if (focused >= 0) (rows.querySelectorAll("button")[focused] ?? element).focus();
  };
  const keys = h("span", { class: "muted" }, h("kbd", {}, "Alt A"), " annotate ", h("kbd", {}, "Alt L"), " list");
  const element = panelFrame("Notes on this page", [h("b", {}, "Notes on this page")], close, [
    rows,
    h("div", { class: "actions" }, keys, button("Move toolbar", move)),
  ]);
  return { element, refresh };
}
