// Finds a note's element.
import { nearbyTextOf, pageBoxOf, rootAt, textOf } from "../anchor.js";
import { standingOf } from "./address.js";
import { match } from "./match.js";
import { lineOf } from "./survey.js";

/** @typedef {import("../types.js").Place} Place */
/** @typedef {import("./survey.js").Survey} Survey */

/**
 * For a note with no identity, which has only a selector, a box and some text. In a row, only the text can tell.
 * @param {Place} note
 * @param {Survey} survey
 */
function bySelector({ context, element: tag, element_path, bounding_box: box, nearby_text: nearby }, survey) {
  const selectors = context?.selectors ?? [element_path];
  const root = rootAt(selectors);
  if (!root) return null;
  const text = context?.text;
  const packed = (/** @type {string | null | undefined} */ words) => (words ?? "").replace(/\s/g, "").slice(0, 80);
  // The published widget's `nearby_text` is the element's own, and ours is that of its row.
  const saysIt = (/** @type {Element} */ element) =>
    text === undefined
      ? packed(element.textContent) === packed(nearby)
      : textOf(element) === text && nearbyTextOf(element) === (nearby ?? "");
  const isInRow = (/** @type {Element} */ element) => lineOf(element).some(survey.isRow);
  const distance = (/** @type {Element} */ element) => {
    const { x, y } = pageBoxOf(element);
    return box ? Math.hypot(x - box.x, y - box.y) : 0;
  };
  // The published widget's selectors can match many elements.
  const selected = [...root.querySelectorAll(selectors.at(-1) ?? "")].map((it) => ({ it, away: distance(it) }));
  const nearest = selected.sort((one, other) => one.away - other.away).map(({ it }) => it);
  const holders = (survey.holdersIn(root).get(text ?? nearby ?? "") ?? []).map((it) => it.closest(CSS.escape(tag)));
  const agreeing = [...new Set([...nearest.slice(0, 50), ...holders.slice(0, 50)])].filter((it) => it && saysIt(it));
  if (nearby && agreeing.length === 1) return agreeing[0];
  const best = nearest.find((it) => agreeing.includes(it)) ?? nearest[0];
  return best && !isInRow(best) ? best : null;
}

/**
 * A note's element and then its others, with null for each that is not there or cannot be told from another.
 * @param {Place} note
 * @param {Survey} survey
 * @param {object} [knowledge]
 * @param {boolean} [knowledge.isSameState] The page is in the note's state, so that only an edit can have changed it.
 * @param {boolean} [knowledge.anywhere] The page is taken for the note's, whatever its address.
 * @returns {(Element | null)[]}
 */
export function findElements(note, survey, { isSameState = false, anywhere = false } = {}) {
  try {
    const standing = anywhere ? "same" : standingOf(note.url);
    const { identity, elements = [] } = note.context ?? {};
    if (standing === "other" || (standing === "doubtful" && !identity?.rows.length)) return [null];
    if (!identity) return [bySelector(note, survey)];
    const leeway = standing === "doubtful" ? "nothing" : isSameState ? "edits" : "state";
    return [identity, ...elements.map((it) => it.identity)].map((it) => match(it, survey, leeway));
  } catch {
    // Another program's note may hold anything.
    return [null];
  }
}

/**
 * The frames' documents and the shadow roots on the way to a note's element, as far as they are there.
 * @param {Place} note
 */
export function rootsOf(note) {
  try {
    const selectors = note.context?.selectors ?? [];
    return selectors.flatMap((_, index) => rootAt(selectors.slice(0, index + 1)) ?? []);
  } catch {
    return [];
  }
}
