// Copies form fields as they are now: their values, how far they are scrolled, and the browser's own look.
import { styleOf } from "../anchor.js";
import { holdsSecret } from "../secrets.js";
import { Tag } from "./markup.js";
import { sidesOf } from "./placing.js";
import { partStyleOf } from "./styles.js";

/** @typedef {import("./copy.js").PageCopy} PageCopy */

const KEPT_ATTRIBUTES = ["type", "placeholder", "readonly", "min", "max", "step", "low", "high", "optimum"];
const PLACEHOLDER_STYLES = /^(color|-webkit-text-fill-color|opacity|font-(size|style|weight))$/;

/**
 * Whether a `select` is drawn option by option. That would show which one a secret field holds.
 * @param {any} element
 */
export const isListBox = (element) =>
  element.localName === "select" && (element.multiple || element.size > 1) && !holdsSecret(element);

/** @param {Element} element */
export const isField = (element) => element.matches("input, textarea, select, progress, meter") && !isListBox(element);

/**
 * Makes a copy the same kind of control as its element. A browser gives up its own look for a control once a border or
 * a background is declared, even at its usual value. So those that seem to be the browser's are taken back.
 * @param {Tag} tag
 * @param {Element} element
 */
export function makeControl(tag, element) {
  const style = styleOf(element);
  tag.name = element.localName;
  if (element.matches(":disabled")) tag.attributes.disabled = "";
  if (style.appearance === "none" || style.borderTopLeftRadius !== "0px") return;
  const [red, green, blue, alpha = 1] = style.backgroundColor.match(/[\d.]+/g)?.map(Number) ?? [];
  const plain = Math.abs(red - green) + Math.abs(green - blue) < 12 && alpha > 0 && style.backgroundImage === "none";
  const usualBorder = /^2px (in|out)set|^1px solid rgb\((118, 118, 118|133, 133, 133)\)/.test(style.borderTop);
  if ((plain && usualBorder) || element.matches("progress, meter, [type=range]")) {
    tag.set({ border: "revert", "border-image": "revert", "border-radius": "revert", background: "revert" });
  }
}

/**
 * Content that is laid out again, moved as far as its element is scrolled.
 * @param {Element} element
 * @param {(Tag | string)[]} content
 */
export function scrolled(element, content) {
  if (!element.scrollTop && !element.scrollLeft) return content;
  const [, right, , left] = sidesOf(styleOf(element), "padding-*");
  const margin = `${-element.scrollTop}px 0 0 ${-element.scrollLeft}px`;
  return [new Tag("div").set({ margin, width: `${element.clientWidth - left - right}px` }).add(content)];
}

/**
 * @param {Tag} tag
 * @param {any} field
 * @param {PageCopy} page
 */
export function fillField(tag, field, { masked, styles }) {
  const value = String(field.value);
  const secret = holdsSecret(field) && value;
  const shown = secret ? "••••••••" : masked(value);
  // How far a field is scrolled tells how long its value is.
  const whole = !secret && shown === value;

  // Markup cannot scroll a text area, so a plain box stands in for it.
  if (field.localName === "textarea" && whole && (field.scrollTop || field.scrollLeft)) {
    return void tag.add(scrolled(field, [shown]));
  }
  makeControl(tag, field);
  for (const name of KEPT_ATTRIBUTES.filter((name) => field.hasAttribute(name))) {
    tag.attributes[name] = masked(field.getAttribute(name));
  }
  if (field.placeholder) {
    const style = partStyleOf(field, "::placeholder");
    tag.parts.set("::placeholder", styles.copySome(new Tag(""), PLACEHOLDER_STYLES, field, style));
  }

  if (tag.name === "select") {
    tag.add([new Tag("option").add([whole ? masked(field.selectedOptions[0]?.label ?? "") : shown])]);
  } else if (tag.name === "textarea") {
    tag.add([shown]);
  } else {
    if (value || field.hasAttribute("value")) tag.attributes.value = shown;
    if (field.checked) tag.attributes.checked = "";
    if (whole && field.scrollLeft) tag.set({ "text-indent": `${-field.scrollLeft}px` });
  }
}
