// One note on the Annotations page.
import { agentSpokeLast, ago, capitalize, h, stepText, threadOf } from "../widget/dom.js";

/** @typedef {import("../widget/types.js").Note} Note */
/** @typedef {(method: string, path: string, body: object) => Promise<unknown>} Request */

const SEVERITY_TONES = new Map([
  ["blocking", "bad"],
  ["important", "warn"],
]);

/**
 * An address as a browser shows it: `/größe`.
 * @param {unknown} address
 */
export function readable(address) {
  try {
    return decodeURI(String(address ?? ""));
  } catch {
    return String(address);
  }
}

/** @type {Map<string, string>} The answers that are begun and not sent, by note. */
export const drafts = new Map();

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Parameters<typeof h>[1]} [attributes]
 */
export function actionButton(label, action, attributes = {}) {
  // The first click of two may change this button, or bring another note's under the pointer.
  const onclick = (/** @type {MouseEvent} */ event) => void (event.detail < 2 && action());
  return Object.assign(h("button", { type: "button", ...attributes }, label), { onclick });
}

/**
 * @param {Note} note
 * @param {string} base
 */
function pictures(note, base) {
  const figure = (/** @type {string} */ caption, /** @type {string} */ suffix) => {
    const src = `${base}/${encodeURIComponent(note.id)}${suffix}`;
    return h(
      "figure",
      {},
      h("figcaption", { class: "muted" }, caption),
      h("img", { src, alt: `The element ${caption.toLowerCase()} the change`, loading: "lazy" }),
    );
  };
  if (!note.screenshot && !note.after_screenshot) return null;
  const after = note.after_screenshot && figure("After", `.after.png?${encodeURIComponent(note.compared_at ?? "")}`);
  return h("div", { class: "pictures" }, note.screenshot && figure("Before", ".png"), after);
}

/** @param {Note} note */
function conversation(note) {
  const line = (/** @type {string} */ who, /** @type {string} */ text, /** @type {string | undefined} */ time) =>
    h(
      "li",
      { class: who === "You" ? "" : "agent" },
      h("b", {}, who),
      " ",
      h("span", { class: "muted" }, ago(time)),
      h("p", {}, text),
    );
  const lines = threadOf(note).map(({ author, text, created_at }) =>
    line(author === "agent" ? "Agent" : "You", text, created_at),
  );
  if (note.summary) lines.push(line("Agent resolved it", String(note.summary), note.resolved_at));
  return lines.length ? h("ol", { class: "thread" }, ...lines) : null;
}

/** @param {Note} note */
function whereabouts(note) {
  const { component, source_file: file, source_line: line } = note.framework ?? {};
  const { console_errors: errors, failed_requests: requests, steps } = note.context ?? {};
  const facts = [
    ["Page", readable(note.url)],
    ["Element", note.element_path],
    ["Component", component],
    ["Source", file && (line ? `${file}:${line}` : file)],
    ["Steps", Array.isArray(steps) && steps.map(stepText).join("\n")],
    ["Failed", Array.isArray(requests) && requests.join("\n")],
    ["Console", Array.isArray(errors) && errors.join("\n")],
    ["Id", note.id],
  ];
  const rows = facts
    .filter(([, value]) => value)
    .flatMap(([name, value]) => [h("dt", {}, String(name)), h("dd", {}, String(value))]);
  return h("details", {}, h("summary", {}, "Details"), h("dl", {}, ...rows));
}

/**
 * @param {Note} note
 * @param {Request} request
 */
function controls(note, request) {
  const path = `/annotations/${encodeURIComponent(note.id)}`;
  const problem = h("p", { class: "problem", role: "alert" });
  /** @type {Request} Gives whether it worked. */
  const send = (...parts) => {
    problem.textContent = "";
    return request(...parts).then(
      () => true,
      (error) => {
        problem.textContent = error.message;
        problem.scrollIntoView({ block: "nearest" });
      },
    );
  };
  const pending = note.status === "pending";
  const text = h("input", {
    type: "text",
    "aria-label": "Reply",
    placeholder: pending ? "Reply to the agent…" : "Reply, which reopens it…",
  });
  const setDraft = (/** @type {string} */ value) => {
    if (text.value !== value) text.value = value;
    if (value) drafts.set(note.id, value);
    else drafts.delete(note.id);
  };
  setDraft(drafts.get(note.id) ?? "");
  text.oninput = () => setDraft(text.value);
  const reply = async () => {
    const written = text.value;
    if (!written.trim()) return;
    setDraft("");
    if (!(await send("POST", `${path}/replies`, { text: written }))) setDraft(written + text.value);
  };
  text.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && reply());

  const dismiss = actionButton("Dismiss", () => {
    if (dismiss.classList.contains("danger")) {
      setDraft("");
      return send("PATCH", path, { status: "dismissed" });
    }
    Object.assign(dismiss, { className: "danger", textContent: "Delete for good" });
  });
  dismiss.onblur = () => Object.assign(dismiss, { className: "", textContent: "Dismiss" });
  const toggle = actionButton(pending ? "Resolve" : "Reopen", () =>
    send("PATCH", path, { status: pending ? "resolved" : "pending" }),
  );
  return h("div", { class: "controls" }, text, actionButton("Reply", reply), toggle, dismiss, problem);
}

/**
 * @param {Note} note
 * @param {string} page
 * @param {string} base
 * @param {Request} request
 */
export function noteCard(note, page, base, request) {
  const badge = (/** @type {unknown} */ text, tone = "") =>
    text ? h("span", { class: `badge ${tone}` }, capitalize(text)) : null;
  const head = h(
    "div",
    { class: "tags" },
    note.status === "resolved" ? badge("resolved", "ok") : badge(note.severity, SEVERITY_TONES.get(note.severity)),
    badge(note.intent),
    note.status === "pending" && agentSpokeLast(note) && badge("the agent answered", "answered"),
    h(
      "span",
      { class: "muted where" },
      [readable(page), note.framework?.component ?? note.element].filter(Boolean).join(" · "),
    ),
    h("span", { class: "muted" }, ago(note.created_at)),
  );
  return h(
    "article",
    { class: "card note" },
    head,
    h("h2", {}, String(note.comment || "No comment")),
    note.selected_text && h("blockquote", {}, String(note.selected_text)),
    pictures(note, base),
    conversation(note),
    whereabouts(note),
    controls(note, request),
  );
}
