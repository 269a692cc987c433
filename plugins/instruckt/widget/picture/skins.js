// Draws the backgrounds, borders and scroll bars that do not simply follow an element's box.
import { styleOf } from "../anchor.js";
import { Tag } from "./markup.js";
import { placeAt, sidesOf, within } from "./placing.js";

/** @typedef {import("./styles.js").Styles} Styles */
/** @typedef {import("../types.js").Box} Box */

const BACKGROUND = /^background-/;
const BORDER = /^border-(top|right|bottom|left)-/;
const SKIN = /^(background-|border-(top|right|bottom|left)-|box-shadow|outline-|direction)/;
const BARE = { background: "none", border: "none", "box-shadow": "none", outline: "none" };
/** In percent of its bar. */
const SHORTEST_THUMB = 8;

/** @param {number[]} sides */
const pixels = (sides) => sides.map((side) => `${side}px`).join(" ");

/**
 * An inline element has a box on each of its lines.
 * @param {Element} element
 * @param {import("./placing.js").Space} space
 * @param {Styles} styles
 */
function lineSkins(element, space, styles) {
  return [...element.getClientRects()].map((line, index, { length }) => {
    const skin = placeAt(styles.copySome(new Tag("div"), SKIN, element), within(space, line));
    if (index > 0) skin.set({ "border-inline-start": "none" });
    return index < length - 1 ? skin.set({ "border-inline-end": "none" }) : skin;
  });
}

/**
 * A collapsed border lies half in each of two cells, above the backgrounds of both.
 * @param {Element} element
 * @param {Box} box
 * @param {Styles} styles
 */
function collapsedBorder(element, box, styles) {
  const style = styleOf(element);
  const [top, right, bottom, left] = sidesOf(style, "border-*-width").map((width) => width / 2);
  if (top + right + bottom + left === 0) return [];
  const around = { x: -left, y: -top, width: box.width + left + right, height: box.height + top + bottom };
  const skin = styles.copySome(new Tag("div"), BORDER, element).set({ position: "relative", "border-radius": "0" });
  return [placeAt(skin, style.display.endsWith("table") ? box : around)];
}

/**
 * A field set's border runs through the middle of its legend, and leaves a gap for it.
 * @param {Element} element
 * @param {Element} legend
 * @param {Box} box
 * @param {Styles} styles
 */
function notchedBorder(element, legend, box, styles) {
  const skin = styles.copySome(new Tag("fieldset"), SKIN, element).set({ padding: styleOf(element).padding });
  const gap = styles.copy(legend).set({ visibility: "hidden" });
  return [placeAt(skin, box).add([Object.assign(gap, { name: "legend" })])];
}

/**
 * Takes the background or the border off a copy if they need boxes of their own.
 * @param {Tag} tag
 * @param {Element} element
 * @param {Box} box The element's, from its own corner.
 * @param {import("./placing.js").Space} space The same corner.
 * @param {Styles} styles
 * @returns {Tag[] | null} Those boxes, or null if the copy keeps its border.
 */
export function skinsOf(tag, element, box, space, styles) {
  const { display, borderCollapse } = styleOf(element);
  if (display === "inline" && element.getClientRects().length > 1) {
    tag.set(BARE);
    return lineSkins(element, space, styles);
  }
  const legend = element.localName === "fieldset" && element.querySelector(":scope > legend");
  if (legend) {
    tag.set(BARE);
    return notchedBorder(element, legend, box, styles);
  }
  const collapsed = borderCollapse === "collapse" && /^(inline-)?table(?!-caption)/.test(display);
  if (!collapsed && !/^table-(row|header|footer|column)/.test(display)) return null;
  tag.set({ border: "none" });
  return collapsed ? collapsedBorder(element, box, styles) : [];
}

/**
 * Plain bars where the browser has its own, since markup cannot say how far those are scrolled.
 * @param {Element} element
 * @param {{ width: number, height: number }} inside The size within its border.
 */
export function scrollBars(element, inside) {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight, scrollLeft, scrollTop } = element;
  /** @type {(box: Box, side: string, start: number, seen: number, all: number) => Tag[]} */
  const bar = (box, side, start, seen, all) => {
    if (Math.min(box.width, box.height) < 4 || seen >= all) return [];
    const thumb = Math.max(SHORTEST_THUMB, (100 * seen) / all);
    const from = ((100 - thumb) * start) / (all - seen);
    const stops = `#0000 ${from}%, #8b8b8b 0 ${from + thumb}%, #0000 0`;
    const track = placeAt(new Tag("div"), box).set({
      position: "relative",
      padding: `${Math.min(box.width, box.height) / 4}px`,
      background: `linear-gradient(to ${side}, ${stops}) content-box, light-dark(#fcfcfc, #2c2c2c)`,
    });
    return [track];
  };
  const thickness = inside.width - clientWidth;
  const x = styleOf(element).direction === "rtl" ? 0 : clientWidth;
  const upright = { x, y: 0, width: thickness, height: clientHeight };
  const level = { x: 0, y: clientHeight, width: inside.width, height: inside.height - clientHeight };
  return [
    ...bar(upright, "bottom", scrollTop, clientHeight, scrollHeight),
    ...bar(level, "right", (x ? 0 : scrollWidth - clientWidth) + scrollLeft, clientWidth, scrollWidth),
  ];
}

/**
 * The element whose background fills the whole viewport.
 * @param {Document} source
 */
export function backgroundOwnerOf({ documentElement, body }) {
  const { backgroundColor, backgroundImage } = styleOf(documentElement);
  return body && backgroundColor === "rgba(0, 0, 0, 0)" && backgroundImage === "none" ? body : documentElement;
}

/**
 * That background. It is laid out on the root's box, and a clear border takes it on to the viewport's edges.
 * @param {Document} source
 * @param {Styles} styles
 */
export function viewportSkin(source, styles) {
  const { innerWidth, innerHeight } = source.defaultView ?? window;
  const owner = backgroundOwnerOf(source);
  const fixed = styleOf(owner).backgroundAttachment.includes("fixed");
  const root = fixed ? new DOMRect(0, 0, innerWidth, innerHeight) : source.documentElement.getBoundingClientRect();
  const rest = [root.top, innerWidth - root.right, innerHeight - root.bottom, root.left];
  const [top, right, bottom, left] = rest.map((gap) => Math.max(0, Math.ceil(gap)));
  const size = { width: root.width + left + right, height: root.height + top + bottom };
  return placeAt(styles.copySome(new Tag("div"), BACKGROUND, owner), {
    x: root.x - left,
    y: root.y - top,
    ...size,
  }).set({
    border: "solid transparent",
    "border-width": pixels([top, right, bottom, left]),
    "background-attachment": "scroll",
    "z-index": "-2147483647",
  });
}
