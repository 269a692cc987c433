// Where the elements and the texts in the viewport stand, for a picture of it. In doubt a text counts as shown.

import { isConcealedNode } from "./conceal.js";
import { boxOf, childrenOf, closest, holds, isFloating, isInline, isRendered, isUnseen, styleOf } from "./dom.js";
import { inputType } from "./roles.js";
import { rawValue } from "./secrets.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{text: string, element: number, bounds?: Box}} Word */
/** @typedef {{element: Element, parent?: Place, clip?: Box, index?: number}} Place */

/** A viewport with more elements or words is not described. */
const LIMIT = 30_000;
/** How many words out of view are kept on each side of those in view, since a value may begin or end there. */
const CONTEXT = 60;
const KEPT_ATTRIBUTES = /^(id|class|name|type|role|alt|aria-label|data-.*)$/;
const FIGURES = "img, svg, canvas, video, iframe, frame, embed, object";
const WITHOUT_TEXT = /^(password|hidden|checkbox|radio|range|color|image)$/;
/** Scripts that are written without spaces are taken a character at a time. */
const WORDS = /\s*(?:(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+|\S)/guy;

/** @type {(box: Box, clip: Box | undefined) => Box | undefined} */
function clipped(box, clip) {
  if (!clip) return undefined;
  const [x, y] = [Math.max(box.x, clip.x), Math.max(box.y, clip.y)];
  const width = Math.min(box.x + box.width, clip.x + clip.width) - x;
  const height = Math.min(box.y + box.height, clip.y + clip.height) - y;
  const round = (/** @type {number} */ length) => Math.round(length * 10) / 10;
  return width > 1 && height > 1 ? { x: round(x), y: round(y), width: round(width), height: round(height) } : undefined;
}

/** @type {(outer: Box, inner: Box) => boolean} */
const encloses = (outer, inner) =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  outer.x + outer.width >= inner.x + inner.width &&
  outer.y + outer.height >= inner.y + inner.height;

/** @type {(element: Element) => boolean} */
const isOpaque = (element) =>
  styleOf(element).backgroundColor.startsWith("rgb(") &&
  styleOf(element).clipPath === "none" &&
  !closest(element, (outer) => styleOf(outer).opacity !== "1");

/**
 * The box of an opaque panel that lies over the middle of a text, as a menu or a dialog does.
 * @type {(element: Element, at: Box) => Box | undefined}
 */
function panelOver(element, at) {
  const root = /** @type {Document} */ (element.getRootNode());
  const stack = root.elementsFromPoint(at.x + at.width / 2, at.y + at.height / 2);
  const depth = stack.indexOf(element);
  // What is under a modal dialog is never hit.
  const modal = stack.find((hit) => hit.matches("dialog:modal") && !holds(hit, element));
  const above = depth < 0 ? (modal ? [modal] : []) : stack.slice(0, depth);
  const panel = above.find((hit) => !holds(hit, element) && !isInline(hit) && isOpaque(hit));
  return panel && boxOf(panel);
}

/** @type {(element: Element) => string} */
const fieldText = (element) =>
  WITHOUT_TEXT.test(inputType(element)) ? "" : rawValue(element) || (element.getAttribute("placeholder") ?? "");

/** Where a field's text may stand. One line is at the middle height. @type {(element: Element) => Box} */
function innerBox(element) {
  const [{ x, y, width, height }, style] = [boxOf(element), styleOf(element)];
  const [left, top, bottom] = [style.paddingLeft, style.paddingTop, style.paddingBottom].map(
    (it) => parseFloat(it) || 0,
  );
  const [across, down] = [element.clientLeft + 1, element.clientTop + 1];
  const within = {
    x: x + across - 1 + left,
    y: y + down,
    width: width - left - 2 * across + 1,
    height: height - 2 * down,
  };
  const line = 1.5 * parseFloat(style.fontSize);
  if (!element.matches("input, select") || line >= within.height) return within;
  return { ...within, y: y + (height + top - bottom - line) / 2, height: line };
}

/** What is written in an element without being its text. @type {(element: Element) => string} */
function writtenIn(element) {
  if (element instanceof HTMLImageElement) return element.naturalWidth ? "" : element.alt;
  return element instanceof HTMLOptGroupElement ? element.label : "";
}

class Survey {
  /** @type {Record<string, unknown>[]} */
  elements = [];
  /** @type {Word[][]} */
  texts = [];
  /** @type {Word[]} */
  block = [];
  /** @type {Place[]} */
  inView = [];
  /** @type {Set<Box>} */
  panels = new Set();
  endsInSpace = false;
  size = 0;
  range = new Range();
  viewport = { x: 0, y: 0, width: innerWidth, height: innerHeight };

  /** Lists an element, after those that hold it. @param {Place} place @returns {number} */
  indexOf(place) {
    if (place.index !== undefined) return place.index;
    const { element } = place;
    const parent = place.parent && this.indexOf(place.parent);
    const kept = [...element.attributes].filter(({ name }) => KEPT_ATTRIBUTES.test(name));
    const attributes = Object.fromEntries(kept.map(({ name, value }) => [name, value.slice(0, 200)]));
    this.size++;
    return (place.index = this.elements.push({ parent, tag: element.localName, attributes }) - 1);
  }

  /** @param {Place} place @param {string} text @param {Box | undefined} bounds */
  addWord(place, text, bounds) {
    const element = bounds ? this.indexOf(place) : 0;
    if (bounds) this.elements[element].font_size = parseFloat(styleOf(place.element).fontSize);
    this.block.push({ text: text.replace(/^\s+/, " "), element, bounds });
  }

  endBlock() {
    const [first, last] = [this.block.findIndex((it) => it.bounds), this.block.findLastIndex((it) => it.bounds)];
    if (first >= 0) this.texts.push(this.block.slice(Math.max(first - CONTEXT, 0), last + 1 + CONTEXT));
    if (first >= 0) this.size += last - first;
    this.block = [];
  }

  /** @param {Element} element @param {Box} bounds */
  isUnderPanel(element, bounds) {
    const panel = panelOver(element, bounds);
    return panel !== undefined && encloses(panel, bounds);
  }

  /** Takes the elements out of view that lie wholly under one of the panels that were found over a text. */
  dropCovered() {
    for (const { element, index = 0 } of this.panels.size ? this.inView : []) {
      const bounds = /** @type {Box} */ (this.elements[index].bounds);
      if ([...this.panels].some((panel) => encloses(panel, bounds)) && this.isUnderPanel(element, bounds))
        this.elements[index].bounds = undefined;
    }
  }

  /** @param {Place} place @param {string} text @param {Box} box */
  addAlone(place, text, box) {
    this.endBlock();
    const bounds = text.trim() ? clipped(box, place.clip) : undefined;
    if (bounds && !this.isUnderPanel(place.element, bounds)) this.addWord(place, text.slice(0, 10_000), bounds);
    this.endBlock();
  }

  /** @param {Text} node @param {Place} place */
  addText(node, place) {
    const words = [...node.data.matchAll(WORDS)];
    /** @type {(from: number, to: number) => Box | undefined} */
    const boxOfWords = (from, to) => {
      this.range.setStart(node, words[from].index + words[from][0].search(/\S/));
      this.range.setEnd(node, words[to - 1].index + words[to - 1][0].length);
      return clipped(this.range.getBoundingClientRect(), place.clip);
    };
    const whole = words.length ? boxOfWords(0, words.length) : undefined;
    const panel = whole && panelOver(place.element, whole);
    if (panel) this.panels.add(panel);
    /** @type {(Box | undefined)[]} */
    const boxes = [];
    // Halving passes quickly over the part of a long text that is out of view.
    /** @type {(from: number, to: number) => void} */
    const measure = (from, to) => {
      const box = to - from === 1 || to - from > 40 ? boxOfWords(from, to) : whole;
      if (!box || (panel && encloses(panel, box))) return;
      if (to - from === 1) return void (boxes[from] = box);
      measure(from, (from + to) >> 1);
      measure((from + to) >> 1, to);
    };
    if (whole) measure(0, words.length);
    words.forEach(([text], at) => this.addWord(place, at === 0 && this.endsInSpace ? ` ${text}` : text, boxes[at]));
    if (node.data) this.endsInSpace = /\s$/.test(node.data);
  }

  /** @param {Element} element @param {Place} [parent] */
  add(element, parent) {
    if (isUnseen(element) || !isRendered(element) || this.size > LIMIT) return;
    const style = styleOf(element);
    if (style.opacity === "0") return;
    // What floats may stand outside those that would cut it off.
    const clip = parent && !isFloating(element) ? parent.clip : this.viewport;
    const [bounds, isVisible] = [clipped(boxOf(element), clip), style.visibility === "visible"];
    const cuts = style.overflowX !== "visible" && style.overflowY !== "visible" && !isInline(element);
    /** @type {Place} */
    const place = { element, parent, clip: cuts && !element.matches("html, body, tr, tbody") ? bounds : clip };
    const isReadable = isVisible && !isConcealedNode(element);
    if (bounds && isVisible) {
      const isFigure = element.matches(FIGURES) || (style.backgroundImage.includes("url(") && !element.textContent);
      Object.assign(this.elements[this.indexOf(place)], { bounds, is_figure: isFigure });
      this.inView.push(place);
      if (isReadable && writtenIn(element)) this.addAlone(place, writtenIn(element), bounds);
    }
    if (element.matches("input, textarea, option, select:not([multiple], [size])")) {
      const text = element instanceof HTMLOptionElement ? element.label : fieldText(element);
      return isReadable ? this.addAlone(place, text, innerBox(element)) : undefined;
    }
    if (!isInline(element)) this.endBlock();
    for (const child of childrenOf(element)) {
      if (child instanceof Element) this.add(child, place);
      else if (child instanceof Text && isReadable && !isConcealedNode(child)) this.addText(child, place);
    }
    if (!isInline(element)) this.endBlock();
    for (const side of bounds && isReadable ? ["::before", "::after"] : []) {
      const said = /^"(.*[\p{L}\d]{2}.*)"$/su.exec(getComputedStyle(element, side).content)?.[1];
      if (said && bounds) this.texts.push([{ text: said, element: this.indexOf(place), bounds }]);
    }
  }
}

/** The viewport's contents, unless there is too much. */
export function contents() {
  const survey = new Survey();
  if (document.documentElement) survey.add(document.documentElement);
  survey.endBlock();
  survey.dropCovered();
  return survey.size > LIMIT ? null : { elements: survey.elements, texts: survey.texts };
}
