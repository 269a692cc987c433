// Builds elements without parsing HTML, so that text from people and pages stays text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} [attributes] `false` and `undefined` are left out.
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} path A line drawing on a 24-unit square. */
export function icon(path) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path")).setAttribute("d", path);
  return svg;
}

/**
 * Collapses white space, and cuts between characters.
 * @param {string} text
 * @param {number} limit
 */
export function shorten(text, limit) {
  const line = text.replace(/\s+/g, " ").trim();
  if (line.length <= limit) return line;
  const characters = [...line.slice(0, 2 * limit + 2)];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : characters.join("");
}

/** @param {unknown} word */
export function capitalize(word) {
  return String(word ?? "").replace(/^./, (first) => first.toUpperCase());
}

/** @param {string | undefined} time In ISO 8601. */
export function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time ?? "")) / 60_000);
  if (Number.isNaN(minutes)) return "";
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(time ?? "").toLocaleDateString(undefined, { dateStyle: "medium" });
}

/**
 * A note's messages. Other programs write notes too, so the field may hold anything.
 * @param {import("./types.js").Note} note
 */
export function threadOf(note) {
  return Array.isArray(note.thread) ? note.thread.filter((message) => typeof message?.text === "string") : [];
}

/** @param {import("./types.js").Note} note */
export function agentSpokeLast(note) {
  return threadOf(note).at(-1)?.author === "agent";
}

/** @param {import("./types.js").Step} step */
export function stepText({ action, name, value, secret }) {
  const content = secret ? " a secret in" : value === undefined ? "" : ` ${JSON.stringify(value)} in`;
  return `${String(action).replace("_", "-")}${content} ${name}`;
}

/**
 * The rules directly in a sheet or a rule. A sheet from another origin cannot be read.
 * @param {any} holder A sheet or a rule.
 * @returns {any[]}
 */
export function rulesIn(holder) {
  try {
    return [...(holder?.cssRules ?? [])];
  } catch {
    return [];
  }
}
