// What opened a menu or a dialog. "Archive" in the menu of one row is not "Archive" in that of the next.
import { CONTROL } from "../anchor.js";
import { POPUP, Survey, ownersOf } from "./survey.js";

/**
 * @typedef {object} Opener
 * @property {Element} control It may have gone since, or have been filled with another row.
 * @property {string[]} [row] The marks of its row when it was pressed.
 */

const LINKS = ["aria-controls", "aria-describedby", "popovertarget"];

/** @type {(Opener & { popup: Element | null })[]} The last press on the page and in each dialog, the latest first. */
let presses = [];

/**
 * Takes note of a press on the page.
 * @param {Element} element
 */
export function notePress(element) {
  // A closing menu's backdrop is no control, and opens nothing.
  const control = element.closest(`${CONTROL}, tr, li, [role=row], [role=combobox]`);
  if (!control || control.closest("[role=menu], [role=listbox]")) return;
  const [popup, survey] = [control.closest(POPUP), new Survey()];
  const row = ownersOf(control).find(survey.isRow);
  const others = presses.filter((press) => press.popup !== popup && press.popup?.isConnected !== false);
  presses = [{ control, popup, row: row && survey.rowMarksOf(row) }, ...others];
}

/**
 * The control that the page names as the opener of what an element is in, or else the last one pressed outside that.
 * @param {Element} element
 * @returns {Opener | undefined}
 */
export function openerOf(element) {
  const popup = element.closest(POPUP);
  if (!popup) return undefined;
  const root = /** @type {Document | ShadowRoot} */ (popup.getRootNode());
  const id = CSS.escape(popup.id);
  const named = popup.id ? root.querySelectorAll(LINKS.map((name) => `[${name}~="${id}"]`).join()) : [];
  const label = root.getElementById(popup.getAttribute("aria-labelledby") ?? "");
  const linked = [named.length === 1 ? named[0] : null, label?.matches("[aria-haspopup]") ? label : null];
  const control = linked.find((it) => it && !popup.contains(it));
  if (control) return { control };
  return presses.find((press) => !press.popup || (press.popup.checkVisibility() && !popup.contains(press.popup)));
}
