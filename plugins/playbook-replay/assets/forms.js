// Sends each `method="post"` form as JSON, and shows a refusal in its `<output>` with nothing typed lost.
//
// The form then gets a `refused` event, or a `sent` event whose listener may take over the way to the next page.

import { edits, fieldsOf } from "./edits.js";
import { answerOf } from "./picker.js";

/**
 * A plain form's filled fields. Those marked `data-value` are a run's parameters.
 * @param {HTMLFormElement} form
 */
export async function filled(form) {
  /** @type {Record<string, unknown>} */
  const body = {};
  for (const field of fieldsOf(form, "[name]").filter(({ value }) => value)) {
    body[field.name] = field.type === "checkbox" ? field.checked : ((await field.files?.[0].text()) ?? field.value);
  }
  const given = [
    ...fieldsOf(form, "[data-value]").flatMap(({ dataset, value }) => (value ? [[dataset.value, value]] : [])),
    ...fieldsOf(form, "[data-empty]:checked").map(({ dataset }) => [dataset.empty, ""]),
  ];
  return given.length ? { ...body, parameters: Object.fromEntries(given) } : body;
}

/** @type {(form: HTMLFormElement, button: HTMLElement | null) => unknown} */
function bodyOf(form, button) {
  if (form.matches("#editor")) return edits(form);
  return form.matches(".pause") ? answerOf(form, button?.getAttribute("value")) : filled(form);
}

/** @type {(address: string, body: unknown) => Promise<Response>} */
export const post = (address, body) =>
  fetch(address, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("Backlot cannot be reached. Is `backlot up` still running?");
  });

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const status = form.querySelector("output");
  if (form.method !== "post" || !status) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.ask && !confirm(form.dataset.ask))) return;
  [form.ariaBusy, status.value] = ["true", ""];
  try {
    // A field that is named "action" hides the form's property.
    const response = await post(form.getAttribute("action") ?? "", await bodyOf(form, event.submitter));
    const { error, next } = await response.json();
    if (error) throw new Error(error);
    // The form stays busy until the next page, or the live one's next round, takes it away.
    if (next && form.dispatchEvent(new CustomEvent("sent", { bubbles: true, cancelable: true, detail: next })))
      location.assign(next);
  } catch (error) {
    [form.ariaBusy, status.value] = [null, /** @type {Error} */ (error).message];
    form.dispatchEvent(new Event("refused"));
  }
});

// A refusal is about what the form held then.
document.addEventListener("input", ({ target }) => {
  if (target instanceof Element) target.closest("form")?.querySelector("output")?.replaceChildren();
});

/** A field that is left empty on purpose is not asked for. */
function showEmptied() {
  for (const tick of fieldsOf(document, "[data-empty]"))
    fieldsOf(tick.closest(".value") ?? document, "[data-value]")[0].disabled = tick.checked;
}
document.addEventListener("change", showEmptied);

// A page that the Back button brings back is as it was left.
addEventListener("pageshow", () => {
  [...document.forms].forEach((form) => (form.ariaBusy = null));
  showEmptied();
});
