// Answering a paused run, and picking a lost step's element on the picture.

import { fieldsOf } from "./editor.js";

/**
 * @param {HTMLFormElement} form
 * @param {string | null | undefined} choice The value of the button that was pressed.
 */
export function answerOf(form, choice) {
  const pause = Number(form.dataset.pause);
  if (choice !== "use") return { pause, answer: choice };
  const [picked] = fieldsOf(form, "[name=element]:checked");
  if (!picked) throw new Error("Pick an element first.");
  return { pause, answer: picked.id === "point" ? { at: JSON.parse(picked.value) } : { use: picked.value } };
}

document.addEventListener("click", ({ target, offsetX, offsetY }) => {
  if (!(target instanceof HTMLImageElement) || !target.matches(".picking img")) return;
  const stage = /** @type {HTMLElement} */ (target.parentElement);
  const [left, top, width, height] = (stage.dataset.view ?? "").split(" ").map(Number);
  const [across, down] = [offsetX / target.width, offsetY / target.height];
  stage.style.setProperty("--spot", `${100 * down}% auto auto ${100 * across}%`);
  const [point] = fieldsOf(document, "#point");
  point.value = JSON.stringify({ x: left + across * width, y: top + down * height });
  point.parentElement?.removeAttribute("hidden");
  point.click();
});

document.addEventListener("change", () => {
  for (const refusal of fieldsOf(document, ".pause output")) refusal.value = "";
  const [picked] = fieldsOf(document, "[name=element]:checked");
  for (const box of document.querySelectorAll(".stage label"))
    box.classList.toggle("picked", box.getAttribute("for") === picked?.id);
});
