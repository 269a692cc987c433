// Copies form fields as they are now: their values, how far they are scrolled, and the browser's own look.
import { styleOf } from "../anchor.js";
import { holdsSecret } from "../secrets.js";
import { Tag } from "./markup.js";
import { HOLDS_PLACED, placeAt, sidesOf } from "./placing.js";
import { scrollBars } from "./skins.js";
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
  const usualBorder = / (in|out)set | solid rgb\((118, 118, 118|133, 133, 133)\)/.test(style.borderTop);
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

/** @param {Element} field */
const overflows = (field) => field.scrollHeight > field.clientHeight || field.scrollWidth > field.clientWidth;

/**
 * Markup cannot scroll a text area, so a plain box stands in for it.
 * @param {Tag} tag
 * @param {HTMLTextAreaElement} field
 */
function fillScrolledText(tag, field) {
  const { offsetWidth: width, offsetHeight: height, scrollLeft, scrollTop } = field;
  const [top, right, bottom, left] = sidesOf(styleOf(field), "border-*-width");
  const box = { x: -scrollLeft, y: -scrollTop, width: field.clientWidth, height: field.scrollHeight };
  const text = placeAt(new Tag("div"), box)
    .set({ padding: styleOf(field).padding })
    .add([field.value]);
  tag.set({ ...HOLDS_PLACED, "box-sizing": "border-box", width: `${width}px`, height: `${height}px` });
  tag.add([text.set({ direction: styleOf(field).direction })]);
  tag.add(scrollBars(field, { width: width - left - right, height: height - top - bottom }));
}

/**
 * Firefox draws no check box, radio button or date in an image, so text stands in for them.
 * @param {Tag} tag
 * @param {HTMLInputElement} field
 */
function standInForFirefox(tag, field) {
  if (/date|time/.test(field.type)) tag.attributes.type = "text";
  const signs = { checkbox: "☐☑", radio: "○◉" }[field.type];
  if (!signs || styleOf(field).appearance === "none") return;
  tag.name = "span";
  tag.set({ font: `${field.offsetHeight}px/1 sans-serif`, overflow: "visible" }).add([signs[Number(field.checked)]]);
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

  if (field.localName === "textarea" && whole && overflows(field)) return fillScrolledText(tag, field);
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
    if (CSS.supports("-moz-appearance", "none")) standInForFirefox(tag, field);
  }
}
