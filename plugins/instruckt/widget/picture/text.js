// Puts each line of a text where it was measured, so that it breaks as on the page even without the page's font.
import { overlap } from "../anchor.js";
import { Tag } from "./markup.js";
import { placeAt, within } from "./placing.js";

/** @typedef {import("../types.js").Box} Box */
/** @typedef {{ start: number, end: number, box: Box }} Run */

const BLANK = /[ \t\n\r\f]/;

/**
 * The stretches of a text that each lie on one line. It halves the text, so a long one out of the area costs little.
 * @param {Text} node
 * @param {Box} area
 */
function runsOf(node, area) {
  const text = node.data;
  const range = node.ownerDocument.createRange();
  /** @type {Run[]} */
  const runs = [];

  /** @type {(start: number, end: number) => DOMRect[]} */
  const boxesOf = (start, end) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((box) => box.width);
  };
  // How wide a tab is depends on where its line starts.
  /** @type {(start: number, end: number, boxes: Box[]) => boolean} */
  const isRun = (start, end, boxes) => boxes.length === 1 && !text.slice(start, end).includes("\t");

  /** @type {(start: number, end: number) => void} */
  const visit = (start, end) => {
    while (start < end && BLANK.test(text[start])) start++;
    while (start < end && BLANK.test(text[end - 1])) end--;
    const boxes = start < end ? boxesOf(start, end) : [];
    if (!boxes.some((box) => overlap(box, area))) return;
    let middle = (start + end) >> 1;
    if (/[\udc00-\udfff]/.test(text[middle])) middle++;
    if (!isRun(start, end, boxes) && start < middle && middle < end) {
      visit(start, middle);
      return visit(middle, end);
    }
    const last = runs.at(-1);
    const joined = last?.box.y === boxes[0].y ? boxesOf(last.start, end) : [];
    if (last && isRun(last.start, end, joined)) Object.assign(last, { end, box: joined[0] });
    else runs.push({ start, end, box: boxes[boxes.length - 1] });
  };
  visit(0, text.length);
  return runs;
}

/**
 * @param {Text} node
 * @param {CSSStyleDeclaration} style Its parent's.
 * @param {import("./placing.js").Space} space
 * @param {Box} area
 */
export function placeText(node, style, space, area) {
  return runsOf(node, area).map(({ start, end, box }) => {
    const line = within(space, box);
    return placeAt(new Tag("span"), line)
      .set({
        "line-height": `${line.height}px`,
        direction: style.direction,
        "text-wrap": "nowrap",
        "text-indent": "0",
        "text-align-last": style.textAlign === "justify" ? "justify" : "start",
      })
      .add([node.data.slice(start, end)]);
  });
}
