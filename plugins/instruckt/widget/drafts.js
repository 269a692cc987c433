// What is being written, kept for the tab: the agent's edits reload the page at any moment.
import { pageOf, standingOf } from "./identity/address.js";
import { keep, take } from "./tab-storage.js";

/**
 * @typedef {object} Writing
 * @property {"new" | "edit" | "reply"} kind
 * @property {Partial<import("./types.js").Words>} words
 * @property {import("./types.js").Place & Partial<import("./types.js").Note>} note The new one, or the one answered.
 */

/** @param {Writing} writing */
export function keepDraft(writing) {
  // The picture may not fit.
  keep("draft", { ...writing, note: { ...writing.note, screenshot: null } });
  keep("draft", writing);
}

/** @returns {Writing | undefined} The draft, if it is this page's. It is given once. */
export const takeDraft = () =>
  take("draft", ({ note }) => pageOf(note.url) === pageOf(location.href) && standingOf(note.url) !== "other");
