// The frames in this document. Only the host can say which element holds which frame, so it introduces them.

import { isStill, nextFrame } from "./changes.js";
import { describe } from "./describe.js";
import { attribute, boxOf, elementAt, isShown, selectAll, styleOf } from "./dom.js";
import { isInert } from "./roles.js";

/** @typedef {import("./find.js").Point} Point */

/** @type {Map<string, Element>} */
const frameElements = new Map();
/** @type {Animation[]} */
let blanks = [];

/** @type {(id: string, element: Element) => void} */
export function introduceFrame(id, element) {
  for (const [known, holder] of frameElements) if (!holder.isConnected) frameElements.delete(known);
  frameElements.set(id, element);
}

/** @type {(element: Element) => string | undefined} */
export const frameIn = (element) => [...frameElements].find(([, holder]) => holder === element)?.[0];

/**
 * Where a frame's own viewport begins, and how much it is scaled.
 * @type {(element: Element) => {x: number, y: number, scale: number}}
 */
export function originOf(element) {
  const box = boxOf(element);
  const style = styleOf(element);
  const scale = box.width / /** @type {HTMLElement} */ (element).offsetWidth || 1;
  const inset = {
    x: element.clientLeft + parseFloat(style.paddingLeft),
    y: element.clientTop + parseFloat(style.paddingTop),
  };
  return { x: box.x + (inset.x || 0) * scale, y: box.y + (inset.y || 0) * scale, scale };
}

export const placeFrames = () =>
  [...frameElements].map(([id, element]) => ({
    id,
    origin: originOf(element),
    hidden: !isShown(element),
    inert: isInert(element),
    name: attribute(element, "name") || attribute(element, "id"),
    title: attribute(element, "title") || attribute(element, "aria-label"),
    index: Math.max(selectAll("iframe, frame").indexOf(element), 0),
  }));

/**
 * Carries a point of a frame out into this document, once the frame is still and nothing covers it there.
 * @type {(request: {frame: string, point: Point}) => Promise<object>}
 */
export async function reachFrame({ frame, point }) {
  const element = frameElements.get(frame);
  if (!element || !isShown(element)) return { state: "hidden" };
  if (!(await isStill(element))) return { state: "moving" };
  const origin = originOf(element);
  const outer = { x: origin.x + point.x * origin.scale, y: origin.y + point.y * origin.scale };
  const hit = elementAt(outer.x, outer.y);
  if (hit === element) return { state: "ready", point: outer, origin };
  const cover = hit && describe(hit);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  scrollBy({ top: originOf(element).y + point.y * origin.scale - innerHeight / 2, behavior: "instant" });
  await nextFrame();
  return cover ? { state: "covered", cover } : { state: "moving" };
}

/**
 * Blanks these frames, and no others, without touching the document.
 * @type {(ids: string[]) => void}
 */
export function blankFrames(ids) {
  for (const blank of blanks) blank.cancel();
  blanks = ids.flatMap(
    (id) => frameElements.get(id)?.animate({ filter: ["contrast(0)", "contrast(0)"] }, { fill: "forwards" }) ?? [],
  );
}
