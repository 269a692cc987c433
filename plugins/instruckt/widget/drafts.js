// What is being written, kept for the tab: the agent's edits reload the page at any moment.
import { pageOf, standingOf } from "./identity/address.js";

/**
 * @typedef {object} Writing
 * @property {"new" | "edit" | "reply"} kind
 * @property {Partial<import("./types.js").Words>} words
 * @property {import("./types.js").Place & Partial<import("./types.js").Note>} note The new one, or the one answered.
 */

const NAME = "backlot-notes-draft";

/** @param {Writing} writing */
export function keepDraft(writing) {
  // The picture may not fit, and the page may be allowed to store nothing.
  for (const draft of [{ ...writing, note: { ...writing.note, screenshot: null } }, writing]) {
    try {
      sessionStorage.setItem(NAME, JSON.stringify(draft));
    } catch {
      return;
    }
  }
}

/** @returns {Writing | undefined} The draft, if it is this page's. It is given once. */
export function takeDraft() {
  try {
    const draft = JSON.parse(sessionStorage.getItem(NAME) ?? "");
    if (pageOf(draft.note.url) !== pageOf(location.href) || standingOf(draft.note.url) === "other") return undefined;
    sessionStorage.removeItem(NAME);
    return draft;
  } catch {
    return undefined;
  }
}
