// Keeps the editor's edits from being lost by leaving it. The page has no storage, so it asks.

import { hasEdits } from "./edits.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("editor"));
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("leaving"));

/** The edits are saved, or the user has given them up. */
let isSettled = false;
/** @type {((next: string) => string) | undefined} Where to go after the save under way, given its usual page. */
let wayOn;

export const showUnsaved = () => document.getElementById("unsaved")?.toggleAttribute("hidden", !hasEdits(form));

/** @type {(where: (next: string) => string, options?: {stay: boolean}) => void} */
export function saveAndGo(where, options) {
  if (!form.reportValidity()) return;
  wayOn = where;
  form.toggleAttribute("data-stay", Boolean(options?.stay));
  form.requestSubmit();
}

form.addEventListener("input", showUnsaved);
form.addEventListener("refused", () => {
  wayOn = undefined;
  form.removeAttribute("data-stay");
});

document.addEventListener("sent", (event) => {
  isSettled = true;
  event.preventDefault();
  const { detail: usual } = /** @type {CustomEvent<string>} */ (event);
  const next = new URL(wayOn?.(usual) ?? usual, location.href);
  // An address that differs only in its fragment would not be loaded.
  if (next.pathname === location.pathname) next.searchParams.set("saved", String(Date.now()));
  location.assign(next);
});

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest(".tabs a, a.back");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!(link instanceof HTMLAnchorElement) || opensElsewhere || !hasEdits(form)) return;
  event.preventDefault();
  dialog.returnValue = "";
  dialog.onclose = () => {
    // The query says which parameters the save removed.
    if (dialog.returnValue === "save") saveAndGo((next) => link.href + new URL(next, location.href).search);
    isSettled = dialog.returnValue === "discard";
    if (isSettled) location.assign(link.href);
  };
  dialog.showModal();
});

// The dashboard's menu, a reload and closing the tab are beyond this page, so there the browser asks.
addEventListener("beforeunload", (event) => {
  if (!isSettled && hasEdits(form)) event.preventDefault();
});

addEventListener("pageshow", () => {
  isSettled = false;
  showUnsaved();
});
