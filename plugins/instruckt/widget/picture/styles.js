// Gives copies the computed styles of their elements.
import { styleOf } from "../anchor.js";
import { Tag, cssOf } from "./markup.js";

/** What a still picture does not show, and the logical twins of physical properties. */
const LEFT_OUT = new RegExp(
  [
    "^(--|animation|transition|view-|scroll-|overscroll|timeline|anchor|position-|offset|interest|caret|counter)",
    "^(cursor|pointer-events|touch-action|user-select|content-visibility|contain-intrinsic|-webkit-locale)",
    "(^|-)(block|inline)(-|$)|-(start|end)-(start|end)-",
  ].join("|"),
);

/**
 * @param {Element} element
 * @param {string} part Such as `::before`.
 */
export const partStyleOf = (element, part) =>
  (element.ownerDocument.defaultView ?? window).getComputedStyle(element, part);

/**
 * A string in CSS escapes its quotes, so a secret that has one would not be found in it as it stands.
 * @param {string} css
 * @param {(text: string) => string} masked
 */
const maskStrings = (css, masked) =>
  css.replace(/"((?:[^"\\]|\\.)*)"/g, (whole, inner) => {
    const text = inner.replace(/\\(["\\])/g, "$1");
    return masked(text) === text ? whole : JSON.stringify(masked(text));
  });

export class Styles {
  /** @type {Set<string>} */
  fontStacks = new Set();
  /** @type {Map<RegExp, string[]>} */
  matched = new Map();

  /** @param {import("./copy.js").PageCopy} page */
  constructor(page) {
    this.page = page;
    const root = styleOf(document.documentElement);
    /** One rule holds these values, and each copy only what differs from them. */
    this.usual = new Map([...root].filter((name) => !LEFT_OUT.test(name)).map((name) => [name, ""]));
    for (const name of this.usual.keys()) {
      const value = root.getPropertyValue(name);
      this.usual.set(name, value.includes("url(") ? "initial" : value);
    }
  }

  get rule() {
    return `.copy,.copy::before,.copy::after,.parts::before,.parts::after{${cssOf(this.usual)}}`;
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} [style] Its own, or that of one of its pseudo-elements.
   * @returns {Tag} An empty `div` with that style.
   */
  copy(element, style = styleOf(element)) {
    const tag = new Tag("div", { class: "copy" });
    for (const [name, usual] of this.usual) {
      const value = style.getPropertyValue(name);
      if (value !== usual) this.declare(tag, name, value, element);
    }
    this.fontStacks.add(style.fontFamily);
    // A raised or sunken border is paler when it has no colour of its own.
    if (/set|groove|ridge/.test(style.borderTopStyle) && style.borderColor === style.color) {
      tag.set({ "border-color": "currentcolor" });
    }
    return tag;
  }

  /**
   * @param {Tag} tag
   * @param {RegExp} names
   * @param {Element} element
   * @param {CSSStyleDeclaration} [style]
   */
  copySome(tag, names, element, style = styleOf(element)) {
    for (const name of this.namesLike(names)) this.declare(tag, name, style.getPropertyValue(name), element);
    this.fontStacks.add(style.fontFamily);
    return tag;
  }

  /** @param {RegExp} names */
  namesLike(names) {
    const found = this.matched.get(names) ?? [...this.usual.keys()].filter((name) => names.test(name));
    this.matched.set(names, found);
    return found;
  }

  /**
   * Sets one property, and brings along the files and the SVG definitions that it names.
   * @param {Tag} tag
   * @param {string} name
   * @param {string} value
   * @param {Element} element
   */
  declare(tag, name, value, element) {
    const { files, drawings, masked } = this.page;
    if (name === "content") value = maskStrings(value, masked);
    if (!value.includes("url(")) return void tag.style.set(name, value);
    const linked = drawings.relink(value, element);
    tag.style.set(name, linked);
    const embed = (/** @type {string} */ css) => tag.style.get(name) === linked && tag.style.set(name, css);
    files.later(files.embed(linked, element.baseURI).then(embed));
  }
}
