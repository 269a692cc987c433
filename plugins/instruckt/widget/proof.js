// Finds a note's element for `compare_annotation`.
import { boxOf, findElement, keyStylesOf, pageBoxOf, pictureArea, shownBoxOf, textOf } from "./anchor.js";

/**
 * Brings the element into view and describes it, or gives null.
 * @param {import("./types.js").Note} note
 * @param {number} patience The milliseconds that the app may take to draw it.
 */
export async function inspectForProof(note, patience) {
  const deadline = performance.now() + patience;
  let element = findElement(note);
  while (!element?.checkVisibility() && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    element = findElement(note);
  }
  if (!element?.checkVisibility()) return null;

  await document.fonts.ready;
  if (shownBoxOf(element)?.height !== boxOf(element).height) {
    const tall = boxOf(element).height > innerHeight;
    element.scrollIntoView({ block: tall ? "start" : "center", inline: "nearest", behavior: "instant" });
  }
  return {
    area: pictureArea(boxOf(element), window),
    text: textOf(element),
    bounding_box: pageBoxOf(element),
    styles: keyStylesOf(element),
  };
}
