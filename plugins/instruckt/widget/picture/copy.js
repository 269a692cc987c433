// Copies what lies in one area of a document. The copying is done at once, and files arrive later.
//
// Each box and each line is put where it was measured. So what is out of the picture can be left out, and scrolling
// needs no care. Content is laid out again only where measures are of no use, or would give a secret away.
import { ancestorsOf, everyElement, overlap, styleOf } from "../anchor.js";
import { withoutSecrets } from "../secrets.js";
import { Counters } from "./counters.js";
import { Drawings } from "./drawings.js";
import { fillField, isField, isListBox, makeControl, scrolled } from "./fields.js";
import { Files } from "./files.js";
import { asBlock, boxParts, inlineParts, numberOf, partsOf, takeFlowingParts } from "./generated.js";
import { SVG, Tag } from "./markup.js";
import { fillMedia, isMedia } from "./media.js";
import { HOLDS_PLACED, VIEWPORT, moved, placeAt, placeElement, sidesOf } from "./placing.js";
import { backgroundOwnerOf, scrollBars, skinsOf, viewportSkin } from "./skins.js";
import { Styles, partStyleOf } from "./styles.js";
import { placeText } from "./text.js";
import { drawnChildren, isInline, isOnTop, isText, someText } from "./tree.js";

/** @typedef {import("../types.js").Box} Box */
/** @typedef {import("./placing.js").Space} Space */

/** How far outside its box an element may paint, as with a shadow or a tooltip in `::after`. */
const REACH = 64;
/** Elements whose layout or look does not come from their styles alone. */
const KEPT_NAMES = /^(br|wbr|button|fieldset|legend|table|caption|col|colgroup|t[dhr]|thead|tbody|tfoot|ruby|rt)$/;

export class PageCopy {
  files = new Files();
  counters = new Counters();
  drawings = new Drawings(this);
  styles = new Styles(this);
  /** A frame may echo what was typed into the page around it. */
  masked = withoutSecrets(document);
  /** @type {Set<Element>} */
  inPicture = new Set();
  /** @type {Map<Document, Box>} What is copied of each document, in its own viewport. */
  areas = new Map();

  /**
   * @param {Document} source
   * @param {Box} area
   * @returns {Tag} Its whole viewport.
   */
  copyDocument(source, { x, y, width, height }) {
    const area = { x: x - REACH, y: y - REACH, width: width + 2 * REACH, height: height + 2 * REACH };
    this.areas.set(source, area);
    const onTop = [];
    for (const element of everyElement(source)) {
      if (element.ownerDocument !== source) continue;
      const covers = isOnTop(element);
      if (covers) onTop.push(element);
      if (!(covers || overlap(element.getBoundingClientRect(), area)) || !element.checkVisibility()) continue;
      for (const shown of [element, ...ancestorsOf(element)]) this.inPicture.add(shown);
    }

    const { innerWidth, innerHeight } = source.defaultView ?? window;
    const viewport = { x: 0, y: 0, width: innerWidth, height: innerHeight };
    const layer = () => placeAt(new Tag("div"), viewport).set({ ...HOLDS_PLACED, contain: "paint" });
    const page = layer().add([viewportSkin(source, this.styles), ...this.place(source.documentElement, VIEWPORT)]);
    // No script can read the order of the top layer. A modal dialog closes the popovers below it.
    onTop.sort((one, other) => Number(other.matches(":modal")) - Number(one.matches(":modal")));
    const covers = onTop
      .filter((it) => this.inPicture.has(it))
      .map((element) => {
        const backdrop = placeAt(this.styles.copy(element, partStyleOf(element, "::backdrop")), viewport);
        return layer().add([backdrop, ...this.place(element, VIEWPORT).map((tag) => tag.set({ "z-index": "auto" }))]);
      });
    return layer().add([page, ...covers, ...scrollBars(source.scrollingElement ?? source.documentElement, viewport)]);
  }

  /**
   * An element with its styles. It is `filled` if its content is not made of its children.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  shell(element, style) {
    const tag = this.styles.copy(element, style);
    if (/auto|scroll/.test(style.overflow)) tag.set({ overflow: "hidden" });
    // A browser reports this box under another name, which does not cut lines.
    if (style.webkitLineClamp !== "none" && style.display === "flow-root") tag.set({ display: "-webkit-box" });
    if (element.localName === "button") makeControl(tag, element);

    if (isField(element)) fillField(tag, element, this);
    else if (isMedia(element)) fillMedia(tag, element, this);
    else if (element.namespaceURI === SVG) this.drawings.fill(tag, element);
    else if (element.matches("iframe, object, embed, audio")) this.fillFrame(tag, element, style);
    else if (element.localName === "option") tag.add([this.masked(/** @type {HTMLOptionElement} */ (element).label)]);
    else return { tag: Object.assign(tag, { parts: partsOf(element, this) }), filled: false };
    // A page may draw its own check box in these.
    if (element.localName === "input" && style.appearance === "none") {
      for (const [name, part] of partsOf(element, this)) tag.parts.set(name, part);
    }
    return { tag, filled: true };
  }

  /**
   * @param {Tag} tag
   * @param {any} frame
   * @param {CSSStyleDeclaration} style
   */
  fillFrame(tag, frame, style) {
    if (style.display === "inline") tag.set({ display: "inline-block" });
    const inner = frame.contentDocument;
    if (!inner?.documentElement || !this.inPicture.has(frame)) return;
    const { innerWidth: width, innerHeight: height } = inner.defaultView;
    tag.add([this.copyDocument(inner, { x: 0, y: 0, width, height })]);
  }

  /**
   * Whether an element's content is laid out again.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  mustFlow(element, style) {
    if (isInline(style)) return false;
    const shortened = style.textOverflow !== "clip" && style.overflowX !== "visible" && !element.scrollLeft;
    return (
      (shortened && element.scrollWidth > element.clientWidth) ||
      style.webkitLineClamp !== "none" ||
      style.writingMode !== "horizontal-tb" ||
      someText(element, (text) => this.masked(text) !== text)
    );
  }

  /**
   * Copies an element to where it was measured.
   * @param {Element} element
   * @param {Space} outer
   * @returns {Tag[]}
   */
  place(element, outer) {
    const shown = this.inPicture.has(element);
    const style = styleOf(element);
    if (style.display === "contents") return [this.styles.copy(element, style).add(this.placeChildren(element, outer))];
    if (!shown || style.display === "none") return [];

    const { tag, filled } = this.shell(element, style);
    const { width, height, space } = placeElement(tag, element, style, outer);
    this.keepLayer(tag, element, style);
    if (filled) return [tag];
    if (!space || this.mustFlow(element, style)) {
      if (style.display === "table-cell") tag.set(asBlock(style));
      if (tag.parts.has("::marker")) tag.set(numberOf(element));
      return [tag.add(scrolled(element, this.flowChildren(element)))];
    }

    const skins = skinsOf(tag, element, { x: 0, y: 0, width, height }, space, this.styles);
    const [top, right, bottom, left] = skins ? [0, 0, 0, 0] : sidesOf(style, "border-*-width");
    const inner = moved(space, left, top);
    const inside = { x: 0, y: 0, width: width - left - right, height: height - top - bottom };
    const parts = takeFlowingParts(tag);
    tag.add(skins ?? []);
    if (isInline(style)) tag.add(inlineParts(parts, element, inner));
    else if (parts.size) tag.add([boxParts(parts, element, inside, this)]);
    tag.add(this.placeChildren(element, inner));
    const scrolls = /auto|scroll/.test(style.overflow) && tag.style.get("overflow") === "hidden";
    if (scrolls || isListBox(element)) tag.add(scrollBars(element, inside));
    return [tag.set(HOLDS_PLACED)];
  }

  /**
   * Makes a placed copy stack and clip as its element does, though it is now an item of a grid.
   * @param {Tag} tag
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  keepLayer(tag, element, style) {
    const { documentElement: root, body } = element.ownerDocument;
    if (style.position === "static") {
      const parent = ancestorsOf(element).find((it) => styleOf(it).display !== "contents");
      if (!parent || !/flex|grid/.test(styleOf(parent).display)) tag.set({ "z-index": "auto", order: "0" });
      // A float is painted above the blocks that follow it.
      if (style.float !== "none") tag.set({ position: "relative" });
    }
    // The viewport takes these over.
    const scrollsViewport = element === root || (element === body && styleOf(root).overflow === "visible");
    const cannotClip = /^(inline$|table-(row|header|footer))/.test(style.display) && !tag.children.length;
    if (scrollsViewport || (cannotClip && tag.name === "div")) tag.set({ overflow: "visible" });
    if (element.matches("html, body") && element === backgroundOwnerOf(element.ownerDocument)) {
      tag.set({ background: "none" });
    }
  }

  /**
   * @param {Element} element
   * @param {Space} space
   * @returns {Tag[]}
   */
  placeChildren(element, space) {
    const style = styleOf(element);
    const area = /** @type {Box} */ (this.areas.get(element.ownerDocument));
    if (style.contentVisibility === "hidden") return [];
    return drawnChildren(element).flatMap((node) => {
      if (isText(node)) return placeText(node, style, space, area);
      return isOnTop(node) ? [] : this.place(node, space);
    });
  }

  /**
   * Copies an element's children for the browser to lay out.
   * @param {Element} element
   * @returns {(Tag | string)[]}
   */
  flowChildren(element) {
    return drawnChildren(element).flatMap((node) => {
      if (isText(node)) return /** @type {(Tag | string)[]} */ ([this.masked(node.data)]);
      const style = styleOf(node);
      if (style.display === "none" || isOnTop(node)) return [];
      const { tag, filled } = this.shell(node, style);
      // A computed width is rounded. If it is rounded down, the last word no longer fits.
      if (style.width.endsWith("px")) tag.set({ width: `${parseFloat(style.width) + 0.005}px` });
      if (filled) return tag;
      if (KEPT_NAMES.test(node.localName)) tag.name = node.localName;
      for (const name of ["colspan", "rowspan"]) tag.attributes[name] = node.getAttribute(name) ?? "1";
      if (tag.parts.has("::marker")) tag.set(numberOf(node));
      // A block out of the picture only has to take up its room.
      const hollow = !this.inPicture.has(node) && /^(block|flex|grid|list-item)$/.test(style.display);
      return hollow ? tag : tag.add(scrolled(node, this.flowChildren(node)));
    });
  }
}
