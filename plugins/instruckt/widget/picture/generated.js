// Draws what no script can measure: `::before`, `::after` and the markers of lists.
import { styleOf } from "../anchor.js";
import { Tag } from "./markup.js";
import { placeAt, sidesOf, within } from "./placing.js";
import { partStyleOf } from "./styles.js";

/** @typedef {import("./copy.js").PageCopy} PageCopy */
/** @typedef {import("../types.js").Box} Box */
/** @typedef {Map<string, Tag>} Parts */

/** The most descendants of an element that is laid out again to find where its parts go. */
const MOST_LAID_OUT = 40;
/** Room above and below a line, so that a tall part does not move its baseline. */
const HEADROOM = 200;
const MARKER_STYLES = /^(content|color|-webkit-text-fill-color|font-(family|size|weight))$/;
const FLOW_STYLES =
  /^(display|direction|padding-|flex-[dw]|(align|justify)-(content|items)|grid-(template|auto)|\w+-gap)/;

/**
 * @param {Element} element
 * @param {PageCopy} page
 * @returns {Parts}
 */
export function partsOf(element, { styles, counters }) {
  const parts = new Map();
  const listed = styleOf(element).display.includes("list-item");
  for (const name of listed ? ["::marker", "::before", "::after"] : ["::before", "::after"]) {
    const style = partStyleOf(element, name);
    if (name === "::marker") {
      if (styleOf(element).listStyleType === "none" && styleOf(element).listStyleImage === "none") continue;
      parts.set(name, styles.copySome(new Tag(""), MARKER_STYLES, element, style));
    } else if (!/^(none|normal|)$/.test(style.content) && style.display !== "none") {
      parts.set(name, styles.copy(element, style));
    }
    if (style.content.includes("counter")) parts.get(name)?.set(counters.at(element, name));
  }
  return parts;
}

/**
 * A list item's number, since the items before it may not be copied.
 * @param {Element} item
 */
export function numberOf(item) {
  const list = /** @type {HTMLOListElement} */ (item.parentElement);
  const items = [...(list?.children ?? [])].filter((it) => styleOf(it).display.includes("list-item"));
  const step = list?.reversed ? -1 : 1;
  let number = Number(list?.getAttribute("start") ?? (list?.reversed ? items.length : 1)) - step;
  for (const other of items.slice(0, items.indexOf(item) + 1)) {
    number = Number(other.getAttribute("value") ?? number + step);
  }
  return { "counter-set": `list-item ${number}` };
}

/**
 * Moves the parts that lie in the flow out of a copy. Positioned ones need no help.
 * @param {Tag} tag
 * @returns {Parts}
 */
export function takeFlowingParts(tag) {
  const flowing = [...tag.parts].filter(([, { style }]) => !/absolute|fixed/.test(style.get("position") ?? ""));
  for (const [name] of flowing) tag.parts.delete(name);
  // An empty box of no height only clears floats.
  const clears = (/** @type {Tag} */ { style }) => /^" ?"$/.test(style.get("content") ?? "") && style.has("clear");
  return new Map(flowing.filter(([, part]) => !(clears(part) && part.style.get("height") === "0px")));
}

/**
 * Draws the parts of an inline element at the start of its first line and the end of its last.
 * @param {Parts} parts
 * @param {Element} element
 * @param {import("./placing.js").Space} space
 */
export function inlineParts(parts, element, space) {
  const style = styleOf(element);
  const lines = [...element.getClientRects()];
  const [border, padding] = [sidesOf(style, "border-*-width"), sidesOf(style, "padding-*")];
  const edges = border.map((width, side) => width + padding[side]);
  return [...(lines.length ? parts : [])].map(([name, part]) => {
    const first = name !== "::after";
    const box = within(space, lines[first ? 0 : lines.length - 1]);
    const holder = placeAt(new Tag("div", { class: "parts" }), { ...box, y: box.y - HEADROOM }).set({
      padding: edges.map((edge) => `${edge}px`).join(" "),
      "line-height": `${box.height - edges[0] - edges[2] + 2 * HEADROOM}px`,
      "text-align": first ? "start" : "end",
      direction: style.direction,
      "text-indent": "0",
      "text-wrap": "nowrap",
    });
    holder.parts.set(name, part);
    return holder;
  });
}

/**
 * Draws the parts of a box by laying it out again, with its children unseen.
 * @param {Parts} parts
 * @param {Element} element
 * @param {Box} box Inside its border.
 * @param {PageCopy} page
 */
export function boxParts(parts, element, box, page) {
  const style = styleOf(element);
  const holder = page.styles.copySome(new Tag("div", { class: "parts" }), FLOW_STYLES, element);
  placeAt(holder, { ...box, x: box.x - element.scrollLeft, y: box.y - element.scrollTop });
  holder.parts = parts;
  if (parts.has("::marker")) holder.set(numberOf(element));
  if (style.display.startsWith("table")) holder.set(asBlock(style));
  // A font that is a hair wider must not start a second line.
  const [top, , bottom] = sidesOf(style, "padding-*");
  if (box.height - top - bottom < 2 * parseFloat(style.fontSize)) holder.set({ "text-wrap": "nowrap" });

  const small = element.getElementsByTagName("*").length <= MOST_LAID_OUT;
  if (!small) parts.delete("::after");
  const unseen = (/** @type {Tag | string} */ child) =>
    (typeof child === "string" ? new Tag("span").add([child]) : child).set({ opacity: "0" });
  const flexes = /flex|grid/.test(style.display);
  const children = small ? page.flowChildren(element) : ["\u200b"];
  // Blank text makes no item of a flex box or a grid, but a span around it would.
  return holder.add(children.filter((it) => !flexes || typeof it !== "string" || it.trim()).map(unseen));
}

/**
 * What makes a part of a table lay out its content in the same way by itself.
 * @param {CSSStyleDeclaration} style
 */
export const asBlock = ({ verticalAlign }) => ({
  display: "block",
  "align-content": { middle: "center", bottom: "end" }[verticalAlign] ?? "normal",
});
