// Answering a paused run, and picking a lost step's element on the picture.

import { fieldsOf } from "./edits.js";

/** @typedef {{x: number, y: number}} Point A spot of the run's viewport. */

const DIRECTIONS = ["up", "down", "left", "right"];
/**
 * The last scroll, until its picture has come.
 * @type {{pause: number, direction: string, at: Point | null} | undefined}
 */
let scrolled;

/**
 * @param {HTMLFormElement} form
 * @param {string | null | undefined} choice The value of the button that was pressed.
 */
export function answerOf(form, choice) {
  const pause = Number(form.dataset.pause);
  const [picked] = fieldsOf(form, "[name=element]:checked");
  if (choice && DIRECTIONS.includes(choice)) {
    const at = picked?.id === "point" ? JSON.parse(picked.value) : null;
    scrolled = { pause, direction: choice, at };
    return { pause, answer: { scroll: { direction: choice, at } } };
  }
  if (choice !== "use") return { pause, answer: choice };
  if (!picked) throw new Error("Pick an element first.");
  return { pause, answer: picked.id === "point" ? { at: JSON.parse(picked.value) } : { use: picked.value } };
}

/** @param {HTMLElement} stage */
const viewOf = (stage) => (stage.dataset.view ?? "").split(" ").map(Number);

/** @type {(stage: HTMLElement, spot: Point) => void} */
function mark(stage, spot) {
  const [left, top, width, height] = viewOf(stage);
  stage.style.setProperty(
    "--spot",
    `${(100 * (spot.y - top)) / height}% auto auto ${(100 * (spot.x - left)) / width}%`,
  );
  const [point] = fieldsOf(document, "#point");
  point.value = JSON.stringify(spot);
  point.parentElement?.removeAttribute("hidden");
  point.click();
}

document.addEventListener("click", ({ target, offsetX, offsetY }) => {
  if (!(target instanceof HTMLImageElement) || !target.matches(".picking img")) return;
  const stage = /** @type {HTMLElement} */ (target.parentElement);
  const [left, top, width, height] = viewOf(stage);
  mark(stage, { x: left + (offsetX / target.width) * width, y: top + (offsetY / target.height) * height });
});

// Each picture comes with a new form. The next scroll goes on from the same spot, and from the same button.
document.addEventListener("live", () => {
  const [[form], [stage]] = [fieldsOf(document, ".pause"), fieldsOf(document, ".picking")];
  if (!scrolled || !stage || Number(form.dataset.pause) === scrolled.pause) return;
  if (scrolled.at) mark(stage, scrolled.at);
  fieldsOf(form, `[value=${scrolled.direction}]`)[0].focus({ preventScroll: true });
  scrolled = undefined;
});

document.addEventListener("change", () => {
  const [picked] = fieldsOf(document, "[name=element]:checked");
  for (const box of document.querySelectorAll(".stage label"))
    box.classList.toggle("picked", box.getAttribute("for") === picked?.id);
});
