// Copies SVG drawings, and the symbols, gradients, masks and filters that anything refers to.
//
// Those may be anywhere: in a hidden sprite, in a shadow root or in another file. Each gets an id of its own.
import { styleOf } from "../anchor.js";
import { SVG, Tag, XHTML } from "./markup.js";
import { drawnChildren, isText } from "./tree.js";

const PAINT = "fill|stroke|stop-|flood-|marker-|clip-(path|rule)|opacity|paint-order|shape-rendering|vector-effect";
const TEXT = "font-(family|size|weight|style)$|text-(anchor|transform|rendering|decoration|shadow)|letter-spacing";
const LAYOUT = "color$|visibility|filter|mask-|mix-blend|transform|translate|rotate|scale|white-space|\\w+-baseline";
const DRAWN_STYLES = new RegExp(`^(${PAINT}|${TEXT}|${LAYOUT}|r[xy]?$)`);
const DEFINED_STYLES = new RegExp(`^(${PAINT}|${TEXT})`);
const NOT_DRAWN = "defs, symbol, clipPath, mask, marker, pattern, filter, style, script, title, desc";
const MOVING = "animate, animateMotion, animateTransform, set, script, style, foreignObject";

export class Drawings {
  /** It has no size, but is not hidden: a browser paints no gradient that is. */
  definitions = new Tag("svg", { xmlns: SVG }).set({ position: "absolute", width: "0", height: "0" });
  /** @type {Map<Node, Map<string, string>>} For each document or shadow root, the new ids by address. */
  ids = new Map();
  count = 0;

  /** @param {import("./copy.js").PageCopy} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * @param {string} address
   * @param {Element} from
   * @returns {Promise<Element | null | undefined> | Element | null}
   */
  find(address, from) {
    const [file, id] = address.split("#");
    if (!file) return /** @type {Document} */ (from.getRootNode()).getElementById(id);
    if (!URL.canParse(file, from.baseURI)) return null;
    const loaded = this.page.files.load(new URL(file, from.baseURI).href, "document");
    return loaded.then((sprite) => (id ? sprite?.getElementById(id) : sprite?.documentElement));
  }

  /**
   * Adds what an address names to the definitions.
   * @param {string} address
   * @param {Element} from
   * @returns {string} Its address in the copy.
   */
  define(address, from) {
    const ids = this.ids.get(from.getRootNode()) ?? new Map();
    this.ids.set(from.getRootNode(), ids);
    if (!ids.has(address)) {
      const id = `d${this.count++}`;
      ids.set(address, id);
      const add = (/** @type {Element | null | undefined} */ target) => {
        if (target?.namespaceURI !== SVG) return;
        const tag = this.copyDefinition(target);
        tag.attributes.id = id;
        this.definitions.add([new Tag("defs").add([tag])]);
      };
      this.page.files.later(Promise.resolve(this.find(address, from)).then(add));
    }
    return `#${ids.get(address)}`;
  }

  /**
   * Points each `url(#id)` in a value at the definition's copy.
   * @param {string} value
   * @param {Element} from
   */
  relink(value, from) {
    if (value.includes("data:")) return value;
    return value.replace(/url\(["']?(#[^"')]+)["']?\)/g, (_, address) => `url("${this.define(address, from)}")`);
  }

  /**
   * @param {Tag} tag
   * @param {Element} element
   */
  copyAttributes(tag, element) {
    const { files, masked } = this.page;
    for (const { localName: name, value } of element.attributes) {
      if (!/^(?!on|(id|class|xmlns|xlink)$)[a-z][\w-]*$/i.test(name)) continue;
      if (name !== "href") tag.attributes[name] = this.relink(masked(value), element);
      else if (element.matches("image, feImage")) {
        files.later(files.dataUrl(value, element.baseURI).then((url) => (tag.attributes.href = url)));
      } else if (element.localName !== "a") tag.attributes.href = this.define(value, element);
    }
    return tag;
  }

  /**
   * A definition inherits from what uses it. So it gets only the styles that the page's rules give to it alone.
   * @param {Element} element
   * @returns {Tag}
   */
  copyDefinition(element) {
    const { styles, masked } = this.page;
    const tag = this.copyAttributes(new Tag(element.localName), element);
    if (element.ownerDocument.defaultView && element.parentElement) {
      const [own, inherited] = [styleOf(element), styleOf(element.parentElement)];
      for (const name of styles.namesLike(DEFINED_STYLES)) {
        const value = own.getPropertyValue(name);
        const stated = element.hasAttribute(name) || tag.attributes.style?.includes(name);
        if (!stated && value !== inherited.getPropertyValue(name)) styles.declare(tag, name, value, element);
      }
    }
    const children = drawnChildren(element).filter((node) => isText(node) || !node.matches(MOVING));
    return tag.add(children.map((node) => (isText(node) ? masked(node.data) : this.copyDefinition(node))));
  }

  /**
   * A symbol takes its colours from the custom properties of what uses it.
   * @param {Tag} tag
   * @param {SVGUseElement} use
   */
  async copyVariables(tag, use) {
    const symbol = await this.find(use.href.baseVal, use);
    for (const name of symbol?.outerHTML.match(/(?<=var\()--[\w-]+/g) ?? []) {
      const value = styleOf(use).getPropertyValue(name);
      if (value) tag.style.set(name, value);
    }
  }

  /**
   * @param {Element} element
   * @returns {(Tag | string)[]}
   */
  copyShapes(element) {
    const { styles, masked, inPicture, files } = this.page;
    return drawnChildren(element).flatMap((node) => {
      if (isText(node)) return /** @type {(Tag | string)[]} */ ([masked(node.data)]);
      if (node.namespaceURI !== SVG || node.matches(NOT_DRAWN) || styleOf(node).display === "none") return [];
      if (!inPicture.has(node) && !element.closest("text")) return [];
      const tag = styles.copySome(this.copyAttributes(new Tag(node.localName), node), DRAWN_STYLES, node);
      delete tag.attributes.style;
      // Not every browser counts the attribute in the computed style.
      if (tag.style.get("transform") === "none") tag.style.delete("transform");
      if (node.localName === "use") files.later(this.copyVariables(tag, /** @type {SVGUseElement} */ (node)));
      if (node.localName !== "foreignObject") return tag.add(this.copyShapes(node));
      return tag.add([new Tag("div", { xmlns: XHTML }).set({ height: "100%" }).add(this.page.flowChildren(node))]);
    });
  }

  /**
   * @param {Tag} tag
   * @param {Element} svg
   */
  fill(tag, svg) {
    Object.assign(this.copyAttributes(tag, svg), { name: "svg" }).attributes.xmlns = SVG;
    delete tag.attributes.style;
    tag.add(this.copyShapes(svg));
  }
}
