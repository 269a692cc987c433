// Reading a note and answering the agent.
import { ago, capitalize, h, threadOf } from "../dom.js";
import { keyOf } from "../notes.js";
import { attempts, button, panelFrame, selectionQuote, textBox } from "./parts.js";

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
 * @param {import("../notes.js").Notes} notes
 * @param {import("../types.js").Note} opened
 * @param {{ edit(): void, dismiss(): void, close(): void }} actions
 * @param {string} begun An answer that was begun before the page reloaded.
 * @returns {import("./parts.js").Panel}
 */
export function threadPanel(notes, opened, { edit, dismiss, close }, begun) {
  const key = keyOf(opened);
  const attempt = attempts();
  const send = () =>
    attempt.run(async () => {
      const text = answer.value.trim();
      if (!text) return;
      await notes.reply(key, text);
      if (answer.value.trim() === text) answer.value = "";
    });
  /** @param {() => unknown} action */
  const unlessWriting = (action) => () =>
    attempt.run(() => {
      if (hasWriting()) throw new Error("Send your reply first, or clear it.");
      return action();
    });
  const finish = unlessWriting(() => notes.update(key, { status: "resolved" }).then(close));
  const answer = textBox("Reply", "Reply to the agent…", send);
  answer.value = begun;
  const title = h("b");
  const tags = h("span", { class: "muted" });
  const messages = h("div", { class: "messages", role: "log" });
  const [resolve, reply] = [button("Resolve", finish), button("Reply", send, "primary")];
  const changes = h(
    "span",
    {},
    button("Edit", unlessWriting(edit)),
    button("Dismiss", unlessWriting(dismiss)),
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
  return {
    element,
    refresh,
    writing: () => (hasWriting() ? { kind: "reply", words: { comment: answer.value }, note: opened } : null),
  };
}
