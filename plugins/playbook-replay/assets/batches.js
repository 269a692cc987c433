// Puts a dropped or chosen file into its form, and shows the server's check of the rows. `forms.js` sends the form.

import { fieldsOf } from "./edits.js";
import { filled, post } from "./forms.js";

/** The server refuses more, and could not say why of a request that is much larger. */
const MOST_BYTES = 7 << 20;

/** @type {(form: HTMLFormElement, name: string) => HTMLInputElement} */
const fieldOf = (form, name) => fieldsOf(form, `[name=${name}]`)[0];

/** @type {(file: File) => Promise<string>} */
const inBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });

let latest = 0;

/**
 * The fields stay, with what was typed into them, unless the file or the playbook is another.
 * @type {(form: HTMLFormElement, isAnother: boolean) => Promise<void>}
 */
async function check(form, isAnother) {
  if (!form.dataset.check || !fieldOf(form, "file_name").value) return;
  const round = ++latest;
  if (isAnother) clear(form);
  const response = await post(form.dataset.check, await filled(form));
  const text = await response.text();
  if (round !== latest) return;
  if (!response.ok) throw new Error(JSON.parse(text).error);
  for (const fresh of new DOMParser().parseFromString(text, "text/html").querySelectorAll("[data-part]")) {
    const name = fresh.getAttribute("data-part");
    const shown = form.querySelector(`[data-part=${name}]`);
    // A button that is replaced while it is pressed gets no click.
    const stays = name === "fields" ? shown?.hasChildNodes() : shown?.innerHTML === fresh.innerHTML;
    if (!stays) shown?.replaceChildren(...fresh.childNodes);
  }
}

/** @param {HTMLFormElement} form */
const clear = (form) => form.querySelectorAll("[data-part]").forEach((part) => part.replaceChildren());

/** @type {(form: HTMLFormElement, file?: File) => Promise<void>} */
async function take(form, file) {
  const [name, content] = [fieldOf(form, "file_name"), fieldOf(form, "file_content")];
  [name.value, content.value] = ["", ""];
  clear(form);
  if (!file) return;
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is over 7 MiB. Split it into several files.`);
  [content.value, name.value] = [await inBase64(file), file.name];
  await check(form, true);
}

/** @param {Event} event */
async function changed({ type, target }) {
  const field = /** @type {HTMLInputElement} */ (target);
  const form = field.closest("form");
  const status = form?.querySelector("output");
  if (!form || !status) return;
  try {
    if (type === "input") await (field.matches("[data-value]") && check(form, false));
    else if (field.type === "file") await take(form, field.files?.[0]);
    else if (field.matches("[name=playbook], [data-empty]")) await check(form, field.name === "playbook");
  } catch (error) {
    status.value = /** @type {Error} */ (error).message;
  }
}
document.addEventListener("change", changed);

/** @type {ReturnType<typeof setTimeout>} */
let typing;
document.addEventListener("input", (event) => {
  const { type, target } = event;
  clearTimeout(typing);
  typing = setTimeout(changed, 300, { type, target });
});

document.addEventListener("click", ({ target }) => {
  const form = target instanceof HTMLButtonElement && target.form;
  if (form && form.dataset.check) fieldOf(form, "dry_run").checked = target.value === "dry_run";
});

// A file may be dropped anywhere on the page. The browser would open one that misses the field.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("is-dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("is-dragging"));
document.addEventListener("drop", (event) => {
  document.body.classList.remove("is-dragging");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  for (const field of fieldsOf(document, ".drop input")) {
    field.files = event.dataTransfer.files;
    field.dispatchEvent(new Event("change", { bubbles: true }));
  }
});
