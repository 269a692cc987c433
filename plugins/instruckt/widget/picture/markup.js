// The copy of a page, as plain objects that are written out as XML.
//
// They are not DOM nodes, so they load nothing, run no custom element and break no Content Security Policy.

/** @typedef {Record<string, string>} Declarations */

export const SVG = "http://www.w3.org/2000/svg";
export const XHTML = "http://www.w3.org/1999/xhtml";

/** A declaration that is longer holds a file. It is written once, however many elements have it. */
const LONGEST_INLINE = 400;

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"\n]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {Iterable<[string, string]>} style */
export const cssOf = (style) => Array.from(style, ([name, value]) => `${name}:${value}`).join(";");

export class Tag {
  /**
   * @param {string} name
   * @param {Record<string, string>} [attributes]
   */
  constructor(name, attributes = {}) {
    this.name = name;
    this.attributes = attributes;
    /** @type {Map<string, string>} */
    this.style = new Map();
    /** @type {Map<string, Tag>} The styles of its pseudo-elements, by selector. */
    this.parts = new Map();
    /** @type {(Tag | string)[]} */
    this.children = [];
  }

  /**
   * Adds declarations, which win over all earlier ones.
   * @param {Declarations} declarations
   */
  set(declarations) {
    for (const [name, value] of Object.entries(declarations)) {
      this.style.delete(name);
      this.style.set(name, value);
    }
    return this;
  }

  /** @param {(Tag | string)[]} children */
  add(children) {
    this.children = this.children.concat(children);
    return this;
  }
}

/**
 * @param {Tag} stage
 * @param {string[]} firstRules
 * @param {{ width: number, height: number }} size
 * @returns {string} An SVG image that shows the stage.
 */
export function svgOf(stage, firstRules, { width, height }) {
  /** @type {Map<string, string>} */
  const classes = new Map();
  const classOf = (/** @type {string} */ rule) => {
    if (!classes.has(rule)) classes.set(rule, `r${classes.size}`);
    return classes.get(rule);
  };

  /** @type {(tag: Tag | string) => string} */
  const write = (tag) => {
    if (typeof tag === "string") return escaped(tag);
    const inline = [...tag.style].filter(([, value]) => value.length <= LONGEST_INLINE);
    const long = [...tag.style].filter(([, value]) => value.length > LONGEST_INLINE);
    const rules = Array.from(tag.parts, ([selector, { style }]) => `${selector}{${cssOf(style)}}`);
    if (long.length) rules.push(`{${cssOf(long)}}`);
    const attributes = Object.entries({
      ...tag.attributes,
      class: [tag.attributes.class, ...rules.map(classOf)].join(" "),
      style: `${tag.attributes.style ?? ""};${cssOf(inline)}`,
    }).map(([name, value]) => ` ${name}="${escaped(value)}"`);
    return `<${tag.name}${attributes.join("")}>${tag.children.map(write).join("")}</${tag.name}>`;
  };

  const body = write(stage);
  const css = [...firstRules, ...Array.from(classes, ([rule, name]) => `.${name}${rule}`)].join("\n");
  const size = `width="${width}" height="${height}"`;
  const content = `<style>${escaped(css)}</style><foreignObject ${size}>${body}</foreignObject>`;
  // XML has no way to write control characters or half of an emoji.
  const writable = content.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "");
  return `<svg xmlns="${SVG}" ${size}>${writable}</svg>`;
}
