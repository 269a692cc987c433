// What one element shows, as data.

import { attribute, closest, descendants, holdsValue, isShown, piecesOf, tidy } from "../dom.js";
import { checkedOf, inputType, isTick, roleOf } from "../roles.js";
import { maskedValue } from "../secrets.js";

/** @typedef {{text: string, link?: string, time?: string}} Cell */

/** In characters. The host refuses a text of this length, so that none is cut unnoticed. */
const LONGEST = 100_001;

/** @type {(field: Element) => string} */
const heldIn = (field) => (isTick(field) ? String(checkedOf(field) === true) : maskedValue(field).slice(0, LONGEST));

/** @type {(element: Element) => boolean} */
export const isHolder = (element) =>
  (holdsValue(element) || isTick(element)) && !/^(hidden|submit|button|reset|image|file)$/.test(inputType(element));

/**
 * A button among other text is a tool, and no part of the data.
 * @type {(element: Element) => string}
 */
function wordsIn(element) {
  if (!element.firstElementChild && !element.shadowRoot) return tidy(element.textContent ?? "", LONGEST);
  const words = (/** @type {(inner: Element) => boolean} */ skip) => piecesOf(element, { skip, limit: LONGEST });
  const text = words((inner) => roleOf(inner) === "button").join(" ") || words(() => false).join(" ");
  if (text) return text;
  const inner = descendants(element).filter(isShown);
  const field = inner.find(isHolder);
  if (field) return heldIn(field);
  const said = (/** @type {Element} */ one) =>
    attribute(one, "alt") || attribute(one, "aria-label") || attribute(one, "title");
  return tidy(
    inner
      .filter((one) => roleOf(one) !== "button")
      .map(said)
      .find(Boolean) ?? "",
  );
}

/** @type {(element: Element) => Cell} */
export function cellFrom(element) {
  if (isHolder(element)) return { text: heldIn(element) };
  const own = (/** @type {string} */ selector) =>
    element.matches(selector) ? element : element.firstElementChild && element.querySelector(selector);
  const anchor =
    own("a[href]") ?? (element.matches("td, th") ? null : closest(element, (one) => one.matches("a[href]")));
  const leads = anchor instanceof HTMLAnchorElement && !/^(#?$|javascript:)/i.test(attribute(anchor, "href"));
  const time = own("[datetime]");
  return {
    text: wordsIn(element),
    link: leads ? anchor.href : undefined,
    time: time?.getAttribute("datetime") ?? undefined,
  };
}
