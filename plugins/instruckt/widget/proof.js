// The page's side of `compare_annotation`.
import {
  HOST_TAG,
  boxOf,
  keyStylesOf,
  moved,
  pageBoxOf,
  pictureArea,
  rootAt,
  selectorsOf,
  shownBoxOf,
  span,
  textOf,
} from "./anchor.js";
import { finishTransitions, holdHover } from "./freeze.js";
import { findElements } from "./identity/find.js";
import { Survey } from "./identity/survey.js";
import { withoutSecrets } from "./secrets.js";

/** @typedef {import("./types.js").Place} Place */

/** Where `inspect` leaves the means to undo what it did: each call brings this script anew. */
const UNDO = Symbol.for("backlot.notes.undo");

/**
 * @template T
 * @param {() => T | null} find
 * @param {number} patience The milliseconds that the app may take.
 */
async function awaited(find, patience) {
  const deadline = performance.now() + patience;
  let found;
  while (!(found = find()) && performance.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 50));
  return found;
}

/**
 * What is still opening has another size and colour, and may not even have begun to move.
 * @param {Element} element
 */
function comeToRest(element) {
  /** @type {string[]} */
  const looks = [];
  const isPassing = (/** @type {Animation} */ it) =>
    it.playState === "running" && it.effect?.getComputedTiming().endTime !== Infinity;
  return awaited(() => {
    looks.push(JSON.stringify(boxOf(element)));
    return (
      (looks.length > 2 && new Set(looks.slice(-3)).size === 1 && !document.getAnimations().some(isPassing)) || null
    );
  }, 1500);
}

/**
 * The selectors of a step's element, or null.
 * @param {import("./identity/types.js").Identity} identity
 * @param {number} patience
 * @param {boolean} isSameState
 */
async function locate(identity, patience, isSameState) {
  const place = /** @type {Place} */ ({ context: { identity } });
  const found = await awaited(() => {
    const [element] = findElements(place, new Survey(), { isSameState, anywhere: true });
    return element?.checkVisibility() ? element : null;
  }, patience);
  // What is opening has classes that it will lose.
  if (found) await comeToRest(found);
  return found && selectorsOf(found);
}

/**
 * Brings a note's elements into view, as the note saw them and without the widget, and describes them. Or gives null.
 * @param {Place} note
 * @param {number} patience
 * @param {Parameters<typeof findElements>[2]} knowledge
 */
async function inspect(note, patience, knowledge) {
  const widget = document.querySelector(HOST_TAG);
  widget?.toggleAttribute("data-hidden", true);
  let release = () => {};
  Object.assign(window, { [UNDO]: () => (release(), widget?.toggleAttribute("data-hidden", false)) });
  const found = await awaited(() => {
    const all = findElements(note, new Survey(), knowledge);
    // With no patience this is the person's own tab, which stays as it is.
    for (const { selectors, top } of (!all[0] && patience && note.context?.scrolled) || []) {
      rootAt(selectors)
        ?.querySelector(String(selectors.at(-1)))
        ?.scrollTo({ top, behavior: "instant" });
    }
    release();
    if (all[0] && note.context?.hovered) release = holdHover(all[0]);
    return all[0]?.checkVisibility() ? all : null;
  }, patience);
  const elements = found?.filter((it) => it !== null) ?? [];
  const [element] = elements;
  if (!element) return null;

  await document.fonts.ready;
  await comeToRest(element);
  finishTransitions(element);
  if (shownBoxOf(element)?.height !== boxOf(element).height) {
    const tall = boxOf(element).height > innerHeight;
    element.scrollIntoView({ block: tall ? "start" : "center", inline: "nearest", behavior: "instant" });
  }
  const { area } = note.context ?? {};
  return {
    area: pictureArea(area ? moved(area, boxOf(element)) : span(elements.map(boxOf)), window),
    text: withoutSecrets(element.ownerDocument)(textOf(element)),
    bounding_box: pageBoxOf(element),
    styles: keyStylesOf(element),
    others_missing: (found?.length ?? 0) - elements.length,
  };
}

export const proof = { locate, inspect, undo: () => void (/** @type {any} */ (window)[UNDO]?.()) };
