// What opened a menu or a dialog. "Archive" in the menu of one row is not "Archive" in that of the next.
import { CONTROL } from "../anchor.js";
import { POPUP } from "./survey.js";

const LINKS = ["aria-controls", "aria-describedby", "popovertarget"];

/** @type {Element[]} The last control that was pressed on the page itself and in each dialog, the latest first. */
let pressed = [];

/**
 * Takes note of a press on the page.
 * @param {Element} element
 */
export function notePress(element) {
  // A closing menu's backdrop is no control, and opens nothing.
  const control = element.closest(`${CONTROL}, tr, li, [role=row], [role=combobox]`);
  if (!control || control.closest("[role=menu], [role=listbox]")) return;
  pressed = [control, ...pressed.filter((it) => it.isConnected && it.closest(POPUP) !== control.closest(POPUP))];
}

/**
 * The control that the page names as the opener of what an element is in, or else the last one pressed outside that.
 * @param {Element} element
 */
export function openerOf(element) {
  const popup = element.closest(POPUP);
  if (!popup) return undefined;
  const root = /** @type {Document | ShadowRoot} */ (popup.getRootNode());
  const id = CSS.escape(popup.id);
  const named = popup.id ? root.querySelectorAll(LINKS.map((name) => `[${name}~="${id}"]`).join()) : [];
  const label = root.getElementById(popup.getAttribute("aria-labelledby") ?? "");
  const openers = [named.length === 1 ? named[0] : null, label?.matches("[aria-haspopup]") ? label : null];
  const opener = [...openers, ...pressed].find((it) => it?.isConnected && !popup.contains(it));
  return opener ?? undefined;
}
