// Puts a copy where its element was measured.
//
// A parent is a grid of one empty cell, and margins move each child from that corner. So every box keeps its own
// `position`, and the browser stacks and clips the copies as it does the page.

/** @typedef {import("../types.js").Box} Box */
/** @typedef {import("./markup.js").Tag} Tag */
/**
 * The corner that children are placed from, in the viewport, and how much the things around them enlarge them.
 * @typedef {{ x: number, y: number, scaleX: number, scaleY: number }} Space
 */

/** @type {Space} */
export const VIEWPORT = { x: 0, y: 0, scaleX: 1, scaleY: 1 };

export const HOLDS_PLACED = {
  display: "grid",
  "grid-template": "0 / 0",
  "place-content": "start",
  direction: "ltr",
  padding: "0",
};

const NO_TRANSFORM = { transform: "none", translate: "none", rotate: "none", scale: "none" };

/**
 * @param {Tag} tag
 * @param {Box} box In the pixels of its parent, from the corner inside the parent's border.
 */
export function placeAt(tag, { x, y, width, height }) {
  return tag.set({
    "grid-area": /absolute|fixed/.test(tag.style.get("position") ?? "") ? "auto" : "1 / 1",
    "place-self": "start",
    inset: "auto",
    margin: `${y}px 0 0 ${x}px`,
    "box-sizing": "border-box",
    width: `${width}px`,
    height: `${height}px`,
    "min-width": "0",
    "min-height": "0",
    "max-width": "none",
    "max-height": "none",
  });
}

/**
 * @param {Space} space
 * @param {Box} box In the viewport.
 * @returns {Box}
 */
export function within({ x, y, scaleX, scaleY }, box) {
  return { x: (box.x - x) / scaleX, y: (box.y - y) / scaleY, width: box.width / scaleX, height: box.height / scaleY };
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {string} pattern A property's name, with `*` for the side.
 * @returns {number[]} Top, right, bottom and left.
 */
export const sidesOf = (style, pattern) =>
  ["top", "right", "bottom", "left"].map((side) => parseFloat(style.getPropertyValue(pattern.replace("*", side))) || 0);

/**
 * How a style turns and scales its element.
 * @param {CSSStyleDeclaration} style
 */
function warpOf({ rotate, scale, transform }) {
  const turn = /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : "";
  const grow = scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2)})`;
  return new DOMMatrix(`${turn} ${grow} ${transform === "none" ? "" : transform}`.trim());
}

/**
 * The size of an element's border box before any transform. `offsetWidth` is rounded, which would cut text short.
 * @param {CSSStyleDeclaration} style
 */
function laidOutSize(style) {
  const [border, padding] = [sidesOf(style, "border-*-width"), sidesOf(style, "padding-*")];
  const edge = (/** @type {number} */ side) => (style.boxSizing === "border-box" ? 0 : border[side] + padding[side]);
  return { width: parseFloat(style.width) + edge(1) + edge(3), height: parseFloat(style.height) + edge(0) + edge(2) };
}

/**
 * Places an element's copy.
 * @param {Tag} tag
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Space} outer
 * @returns {{ width: number, height: number, space: Space | null }} Its size, and the space that starts outside its
 * border. There is none if it is turned or mirrored, as the measures of its children are then of no use.
 */
export function placeElement(tag, element, style, outer) {
  const zoom = Number(style.zoom) || 1;
  const space = { ...outer, scaleX: outer.scaleX * zoom, scaleY: outer.scaleY * zoom };
  const rect = element.getBoundingClientRect();
  const seen = within(space, rect);
  const laidOut = laidOutSize(style);
  // Transforms do not apply to an inline box, which has no size of its own either.
  const { a, b, c, d } = Number.isNaN(laidOut.width + laidOut.height) ? new DOMMatrix() : warpOf(style);
  const upright = !b && !c && a > 0 && d > 0;
  const { width, height } = upright ? { width: seen.width / a, height: seen.height / d } : laidOut;

  // An upright box shares a corner with its measured bounds, and a turned one its centre.
  const pivot = upright ? 0 : 0.5;
  placeAt(tag, { x: seen.x + (seen.width - width) * pivot, y: seen.y + (seen.height - height) * pivot, width, height });
  if ([style.transform, style.translate, style.rotate, style.scale].some((value) => value !== "none")) {
    tag.set({
      ...NO_TRANSFORM,
      transform: `matrix(${[a, b, c, d]},0,0)`,
      "transform-origin": upright ? "0 0" : "center",
    });
  }
  const inner = { x: rect.x, y: rect.y, scaleX: space.scaleX * a, scaleY: space.scaleY * d };
  return { width, height, space: upright ? inner : null };
}

/**
 * @param {Space} space
 * @param {number} x
 * @param {number} y
 * @returns {Space}
 */
export const moved = (space, x, y) => ({ ...space, x: space.x + x * space.scaleX, y: space.y + y * space.scaleY });
