// Draws part of a page without the browser's help: a copy with its computed styles, painted as an SVG image.
import { HOST_TAG, ancestorsOf, everyElement, overlap, pictureArea, styleOf } from "./anchor.js";

const NEVER_COPIED = `script, style, link, meta, head, noscript, template, source, ${HOST_TAG}`;
const SECRET_FIELD = "[type=password], [autocomplete*=password], [autocomplete*=cc-], [autocomplete*=one-time-code]";
/** What an empty box needs in order to take the room of an element that is out of the picture. */
const LAYOUT_STYLES = [
  "display", "position", "float", "clear", "box-sizing", "width", "height", "margin", "padding", "border-width",
  "border-style", "flex", "order", "grid-area", "align-self", "vertical-align", "content-visibility",
];
const CSS_URL = /url\("(?!data:|#)(.*?)"\)/g;
const FETCH_PATIENCE = 3000;

/**
 * Replaces each `url()` in some CSS with the file itself: an SVG image loads nothing.
 * @param {string} css
 * @param {string} base
 */
async function embedFiles(css, base) {
  for (const [whole, address] of css.matchAll(CSS_URL)) {
    try {
      const response = await fetch(new URL(address, base), { signal: AbortSignal.timeout(FETCH_PATIENCE) });
      const reader = new FileReader();
      reader.readAsDataURL(await response.blob());
      await new Promise((resolve) => (reader.onloadend = resolve));
      css = css.replace(whole, `url("${reader.result}")`);
    } catch {
      // The picture does without this file.
    }
  }
  return css;
}

/** A copy of what lies in one area of a document. The copying is done at once, and files arrive later. */
class PageCopy {
  /**
   * @param {Document} source
   * @param {import("./types.js").Box} area
   */
  constructor(source, area) {
    this.source = source;
    /** An inert document: the copy loads nothing, runs no custom element, and is under no Content Security Policy. */
    this.paper = document.implementation.createHTMLDocument();
    /** @type {Set<Element>} */
    this.inPicture = new Set([source.documentElement]);
    for (const element of everyElement(source)) {
      if (element.ownerDocument !== source || !element.checkVisibility()) continue;
      if (overlap(element.getBoundingClientRect(), area)) {
        for (const shown of [element, ...ancestorsOf(element)]) this.inPicture.add(shown);
      }
    }
    /** @type {Promise<unknown>[]} */
    this.files = [];
    /** @type {string[]} */
    this.rules = [];
    this.fonts = new Set();
    this.stage = this.paper.createElement("div");
    const page = /** @type {HTMLElement} */ (this.copyElement(source.documentElement, false));
    const view = source.defaultView ?? window;
    Object.assign(page.style, { position: "absolute", inset: `${-view.scrollY}px auto auto ${-view.scrollX}px` });
    this.stage.prepend(page);
  }

  /**
   * @param {Element} element
   * @param {boolean} whole Copy all of it, whether in the picture or not.
   * @returns {HTMLElement | null}
   */
  copyElement(element, whole) {
    const style = styleOf(element);
    const drawing = element.namespaceURI === "http://www.w3.org/2000/svg";
    if (element.matches(NEVER_COPIED) || (style.display === "none" && !drawing)) return null;
    if (!whole && !this.inPicture.has(element) && !/^(inline|contents)$/.test(style.display)) {
      return this.emptyBox(element, style);
    }

    const copy = this.shell(element);
    this.copyStyles(style, copy.style);
    if (element.matches("html, body")) copy.style.overflow = "visible";
    this.copyGenerated(element, copy);
    if (!copy.matches("input, textarea, select, img") && element.localName !== "iframe") {
      this.copyChildren(element, copy, whole || drawing);
    }
    const floats = style.position === "fixed" || style.position === "sticky" || element.matches(":modal, :popover-open");
    return floats ? this.lift(element, copy, style) : copy;
  }

  /**
   * @param {Element} element
   * @param {HTMLElement} copy
   * @param {boolean} whole
   */
  copyChildren(element, copy, whole) {
    const slotted = element.localName === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
    const scrolled = element !== this.source.scrollingElement && (element.scrollTop || element.scrollLeft);
    for (const node of slotted.length ? slotted : (element.shadowRoot ?? element).childNodes) {
      if (node.nodeType === Node.TEXT_NODE) copy.append(node.nodeValue ?? "");
      const child = node.nodeType === Node.ELEMENT_NODE && this.copyElement(/** @type {Element} */ (node), whole);
      if (!child) continue;
      if (scrolled) child.style.translate = `${-element.scrollLeft}px ${-element.scrollTop}px`;
      copy.append(child);
    }
  }

  /**
   * The element without its children, showing what a field, a canvas or a video shows now.
   * @param {any} element
   * @returns {HTMLElement}
   */
  shell(element) {
    if (element.matches("img, canvas, video")) return this.still(element);
    const plain = element.matches("html, body, dialog, iframe, slot, object, embed") || /[-:]/.test(element.localName);
    const copy = this.paper.createElementNS(element.namespaceURI, plain ? "div" : element.localName);
    for (const { name, value } of element.attributes) {
      if (/^(?!on|xmlns|popover|style)[a-z][\w-]*$/i.test(name)) copy.setAttribute(name, value);
    }
    const shown = element.matches(SECRET_FIELD) && element.value ? "••••••••" : element.value;
    if (element.localName === "input") {
      copy.setAttribute("value", shown);
      copy.toggleAttribute("checked", element.checked);
    }
    if (element.localName === "textarea") copy.append(shown);
    if (element.localName === "select") {
      copy.appendChild(this.paper.createElement("option")).append(shown && (element.selectedOptions[0]?.label ?? ""));
      if (shown !== element.value) copy.children[0].replaceChildren(shown);
    }
    return copy;
  }

  /** @param {HTMLImageElement & HTMLVideoElement} element */
  still(element) {
    const image = this.paper.createElement("img");
    try {
      const width = element.naturalWidth || element.videoWidth || element.width;
      const height = element.naturalHeight || element.videoHeight || element.height;
      const scale = Math.min(1, 1600 / Math.max(width, height));
      const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
      canvas.getContext("2d")?.drawImage(element, 0, 0, canvas.width, canvas.height);
      image.setAttribute("src", canvas.toDataURL());
    } catch {
      // It is broken, or from another origin.
      image.setAttribute("alt", element.getAttribute("alt") ?? " ");
    }
    return image;
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  emptyBox(element, style) {
    const box = this.paper.createElement(element.matches("td, th") ? "td" : "div");
    for (const name of ["colspan", "rowspan"]) box.setAttribute(name, element.getAttribute(name) ?? "1");
    for (const name of LAYOUT_STYLES) box.style.setProperty(name, style.getPropertyValue(name));
    box.style.visibility = "hidden";
    // A margin that reaches out of the element from its first or last child would go with the children.
    for (const side of /** @type {const} */ (["Top", "Bottom"])) {
      const edge = /** @type {"top" | "bottom"} */ (side.toLowerCase());
      let inner = element;
      while (styleOf(inner).display === "block") {
        const child = side === "Top" ? inner.firstElementChild : inner.lastElementChild;
        if (child?.getBoundingClientRect()[edge] !== element.getBoundingClientRect()[edge]) break;
        const margins = [box.style, styleOf(child)].map((of) => parseFloat(of[`margin${side}`]));
        box.style[`margin${side}`] = `${Math.max(...margins)}px`;
        inner = child;
      }
    }
    return box;
  }

  /**
   * Puts an element whose place depends on scrolling where it is now, and gives what stands in for it.
   * @param {Element} element
   * @param {HTMLElement} copy
   * @param {CSSStyleDeclaration} style
   */
  lift(element, copy, style) {
    const { x, y } = element.getBoundingClientRect();
    const place = { position: "fixed", inset: `${y}px auto auto ${x}px`, margin: "0", transform: "none", translate: "none" };
    Object.assign(copy.style, place);
    if (element.matches(":modal, :popover-open")) copy.style.zIndex = "2147483647";
    this.stage.prepend(copy);
    return style.position === "sticky" ? this.emptyBox(element, style) : null;
  }

  /**
   * @param {CSSStyleDeclaration} from
   * @param {CSSStyleDeclaration} to
   */
  copyStyles(from, to) {
    for (const name of from) {
      if (/^(animation|transition|--|inset-|margin-(block|inline))/.test(name)) continue;
      const value = from.getPropertyValue(name);
      to.setProperty(name, value);
      if (value.includes("url(")) {
        this.files.push(embedFiles(value, this.source.baseURI).then((css) => to.setProperty(name, css)));
      }
    }
    for (const family of from.fontFamily.split(",")) this.fonts.add(family.trim().replaceAll('"', ""));
  }

  /**
   * Copies `::before`, `::after` and `::placeholder`.
   * @param {Element} element
   * @param {HTMLElement} copy
   */
  copyGenerated(element, copy) {
    const name = String(this.rules.length);
    for (const part of ["::before", "::after"]) {
      const style = getComputedStyle(element, part);
      if (style.content === "none" || style.content === "normal") continue;
      const { style: copied } = this.paper.createElement("div");
      this.copyStyles(style, copied);
      this.rules.push(`[data-copy="${name}"]${part} { ${copied.cssText} }`);
      copy.setAttribute("data-copy", name);
    }
    if (element.hasAttribute("placeholder")) {
      const { color } = getComputedStyle(element, "::placeholder");
      this.rules.push(`[data-copy="${name}"]::placeholder { -webkit-text-fill-color: ${color} }`);
      copy.setAttribute("data-copy", name);
    }
  }

  /** The `@font-face` rules that the copy uses. Those in another origin's style sheets cannot be read. */
  fontFaces() {
    return [...this.source.styleSheets].flatMap((sheet) => {
      try {
        const used = (/** @type {any} */ rule) =>
          rule.cssText.startsWith("@font-face") && this.fonts.has(rule.style.fontFamily.replaceAll('"', ""));
        return [...sheet.cssRules].filter(used).map((rule) => embedFiles(rule.cssText, sheet.href ?? this.source.baseURI));
      } catch {
        return [];
      }
    });
  }

  /** @returns {Promise<string>} */
  async markup() {
    const [faces] = await Promise.all([Promise.all(this.fontFaces()), ...this.files]);
    this.stage.appendChild(this.paper.createElement("style")).append([...faces, ...this.rules].join("\n"));
    // XML has no way to write control characters or half of an emoji.
    return new XMLSerializer().serializeToString(this.stage).replace(/(?![\t\n\r])[\p{Cc}\p{Cs}]/gu, "");
  }
}

/**
 * @param {Element} element
 * @returns {Promise<string>} A PNG of the element and its surroundings, as a `data:` URL.
 */
export async function drawPicture(element) {
  const source = element.ownerDocument;
  const view = source.defaultView ?? window;
  const area = pictureArea(element.getBoundingClientRect(), view);
  const size = `width="${view.innerWidth}" height="${view.innerHeight}"`;
  const markup = await new PageCopy(source, area).markup();
  const image = new Image();
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}><foreignObject ${size}>${markup}</foreignObject></svg>`;
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();

  const scale = Math.min(devicePixelRatio, 2, 2000 / Math.max(area.width, area.height));
  const canvas = Object.assign(document.createElement("canvas"), { width: area.width * scale, height: area.height * scale });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [root, body] = [source.documentElement, source.body].map(styleOf);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const dark = root.colorScheme.includes("dark") && (prefersDark || !root.colorScheme.includes("light"));
  for (const color of [dark ? "#121212" : "#fff", body.backgroundColor, root.backgroundColor]) {
    pen.fillStyle = color;
    pen.fillRect(0, 0, canvas.width, canvas.height);
  }
  pen.scale(scale, scale);
  pen.drawImage(image, -area.x, -area.y);
  return canvas.toDataURL("image/png");
}
