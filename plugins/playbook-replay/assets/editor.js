// The editor's buttons: adding and moving steps, and making what a step picks a parameter.

import { fieldsOf } from "./edits.js";
import { saveAndGo, showUnsaved } from "./unsaved.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("editor"));
const list = /** @type {HTMLElement} */ (document.getElementById("step-list"));
const template = /** @type {HTMLTemplateElement} */ (document.getElementById("new-step"));

function renumber() {
  [...list.children].forEach((row, index) => {
    const number = String(index + 1);
    fieldsOf(row, ".number")[0].textContent = number;
    for (const control of row.querySelectorAll("[aria-label]"))
      control.ariaLabel = control.ariaLabel?.replace(/\d+/, number) ?? null;
  });
}

/**
 * Shows the fields that a new step's action needs.
 * @param {Element} row
 */
function fitToAction(row) {
  const [action, role, name, text] = fieldsOf(row, "[name]");
  const { role: usual, field } = fieldsOf(action, ":checked")[0].dataset;
  role.value = usual ?? "";
  [role.disabled, name.disabled, text.disabled] = [usual === undefined, usual === undefined, !field];
  text.required = field !== "value";
  text.placeholder = { url: "https://…", keys: "As in Enter", options: "One a line" }[field ?? ""] ?? "";
}

/** @param {Element | null} previous */
function add(previous) {
  const row = /** @type {Element} */ (template.content.firstElementChild?.cloneNode(true));
  list.insertBefore(row, previous?.nextSibling ?? null);
  fitToAction(row);
  fieldsOf(row, "select")[0].focus();
}

/** @type {(row: HTMLElement, name: string) => void} */
function follow(row, name) {
  const [field] = fieldsOf(row, "[name=parameter]");
  // A name that was typed comes before the suggested one.
  field.value = name && (field.value || name);
  saveAndGo((next) => `${next}#edit-${[...list.children].indexOf(row) + 1}`, { stay: true });
}

form.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement) || !target.dataset.do) return;
  const row = target.closest("li");
  // The neighbour is what moves, so that the button keeps the focus.
  const actions = {
    add: () => add(row),
    up: () => row?.previousElementSibling && row.after(row.previousElementSibling),
    down: () => row?.nextElementSibling && row.before(row.nextElementSibling),
    discard: () => row?.remove(),
    follow: () => row && follow(row, target.value),
  };
  actions[/** @type {keyof actions} */ (target.dataset.do)]();
  renumber();
  showUnsaved();
});

list.addEventListener("change", ({ target }) => {
  const row = target instanceof HTMLSelectElement && target.name === "action" && target.closest("li");
  if (row) fitToAction(row);
});
