// Draws part of a page without the browser's help: a copy with its computed styles, painted as an SVG image.
//
// Each box is put where it was measured, so what is out of the picture can be left out, and scrolling needs no care.
// Only small things with text in them are copied whole and laid out again.
import { HOST_TAG, ancestorsOf, everyElement, overlap, styleOf } from "../anchor.js";
import { holdsSecret, withoutSecrets } from "../secrets.js";

const NEVER_COPIED = `script, style, link, meta, head, noscript, template, source, ${HOST_TAG}`;
/** The most descendants of an element that is copied whole. */
const MOST_COPIED_WHOLE = 150;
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

/**
 * The nodes that are drawn as an element's children.
 * @param {Element} element
 */
function drawnChildren(element) {
  if (element.matches("input, textarea, select, img, canvas, video, iframe")) return [];
  const slotted = element.localName === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
  return slotted.length ? slotted : [...(element.shadowRoot ?? element).childNodes];
}

/** @param {Node} node */
function isWords(node) {
  return node.nodeType === Node.TEXT_NODE && Boolean(node.nodeValue?.trim());
}

/**
 * Whether an element's content is lines of text, which cannot be placed box by box.
 * @param {Element} element
 * @returns {boolean}
 */
function holdsLines(element) {
  const inline = (/** @type {any} */ node) =>
    node.nodeType === Node.ELEMENT_NODE && /^(inline|contents)$/.test(styleOf(node).display);
  return drawnChildren(element).some(
    (node) => isWords(node) || (inline(node) && holdsLines(/** @type {Element} */ (node))),
  );
}

/**
 * @param {HTMLElement} copy
 * @param {import("../types.js").Box} box
 * @param {{ x: number, y: number }} origin The corner of what it is placed in.
 */
function placeAt(copy, { x, y, width, height }, origin) {
  const inset = `${y - origin.y}px auto auto ${x - origin.x}px`;
  const size = {
    width: `${width}px`,
    height: `${height}px`,
    minWidth: "0",
    minHeight: "0",
    maxWidth: "none",
    maxHeight: "none",
  };
  Object.assign(copy.style, {
    position: "absolute",
    inset,
    margin: "0",
    boxSizing: "border-box",
    gridArea: "auto",
    ...size,
  });
}

/** A copy of what lies in one area of a document. The copying is done at once, and files arrive later. */
class PageCopy {
  /**
   * @param {Document} source
   * @param {import("../types.js").Box} area
   */
  constructor(source, area) {
    this.source = source;
    this.masked = withoutSecrets(source);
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
    this.stage.prepend(this.copyElement(source.documentElement, { x: 0, y: 0 }) ?? "");
  }

  /**
   * @param {Element} element
   * @param {{ x: number, y: number } | null} origin The corner to place it from, or null to leave it in the flow.
   * @returns {HTMLElement | null}
   */
  copyElement(element, origin) {
    const style = styleOf(element);
    const drawing = element.namespaceURI === "http://www.w3.org/2000/svg";
    const onTop = element.matches(":modal, :popover-open");
    const floats = onTop || style.position === "fixed";
    if (element.matches(NEVER_COPIED) || (style.display === "none" && !drawing)) return null;
    if ((origin || floats) && !this.inPicture.has(element)) return null;

    const copy = this.shell(element);
    this.copyStyles(style, copy.style);
    const decorated = this.copyGenerated(element, copy);
    if (/auto|scroll/.test(style.overflow)) copy.style.overflow = "hidden";
    if (element.matches("html, body")) copy.style.overflow = "visible";
    if (element.localName === "iframe") copy.style.display = "inline-block";

    let inner = null;
    if (origin || floats) {
      const warped = this.place(element, copy, floats || !origin ? { x: 0, y: 0 } : origin);
      const small = element.getElementsByTagName("*").length <= MOST_COPIED_WHOLE && !element.matches("html, body");
      const { x, y } = element.getBoundingClientRect();
      const whole = drawing || warped || (small && (decorated || holdsLines(element)));
      inner = whole ? null : { x: x + element.clientLeft, y: y + element.clientTop };
    }
    if (onTop) copy.style.zIndex = "2147483647";
    if (floats) this.stage.append(copy);
    for (const node of drawnChildren(element)) {
      if (node.nodeType === Node.TEXT_NODE) copy.append(this.copyText(node, inner));
      if (node.nodeType === Node.ELEMENT_NODE)
        copy.append(this.copyElement(/** @type {Element} */ (node), inner) ?? "");
    }
    return floats ? null : copy;
  }

  /**
   * @param {Element} element
   * @param {HTMLElement} copy
   * @param {{ x: number, y: number }} origin
   * @returns {boolean} Whether it is turned or scaled, so that its children's measures are of no use.
   */
  place(element, copy, origin) {
    const style = styleOf(element);
    const { a, b, c, d } = new DOMMatrix(style.transform);
    const warped = a !== 1 || b !== 0 || c !== 0 || d !== 1 || style.rotate !== "none" || style.scale !== "none";
    const box = element.getBoundingClientRect();
    const { offsetWidth = element.clientWidth, offsetHeight = element.clientHeight } = /** @type {HTMLElement} */ (
      element
    );
    const [width, height] = warped ? [offsetWidth, offsetHeight] : [box.width, box.height];
    placeAt(copy, { x: box.x + (box.width - width) / 2, y: box.y + (box.height - height) / 2, width, height }, origin);
    const transform = warped ? `matrix(${[a, b, c, d]}, 0, 0)` : "none";
    Object.assign(copy.style, { transform, transformOrigin: "center", translate: "none" });

    if (style.display === "contents") copy.style.display = "block";
    if (style.display === "table-cell" && style.verticalAlign === "middle") copy.style.alignContent = "center";
    if (style.zIndex === "auto" && /absolute|fixed|sticky/.test(style.position)) copy.style.zIndex = "1";
    return warped;
  }

  /**
   * @param {Node} node
   * @param {{ x: number, y: number } | null} origin
   */
  copyText(node, origin) {
    if (!origin || !isWords(node)) return origin ? "" : this.masked(node.nodeValue ?? "");
    const range = this.source.createRange();
    range.selectNode(node);
    const span = this.paper.createElement("span");
    span.append(this.masked(node.nodeValue ?? ""));
    placeAt(span, range.getBoundingClientRect(), origin);
    return span;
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
    if (!element.matches("input, textarea, select")) return copy;
    const shown = holdsSecret(element) && element.value ? "••••••••" : this.masked(element.value);
    if (element.localName === "input") {
      copy.setAttribute("value", shown);
      copy.toggleAttribute("checked", element.checked);
    }
    if (element.localName === "textarea") copy.append(shown);
    if (element.localName === "select") {
      const label = shown === element.value ? element.selectedOptions[0]?.label : shown;
      copy.appendChild(this.paper.createElement("option")).append(label ?? "");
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
   * @param {CSSStyleDeclaration} from
   * @param {CSSStyleDeclaration} to
   */
  copyStyles(from, to) {
    for (const name of from) {
      if (/^(animation|transition|--|inset-|margin-(block|inline))|(block|inline)-size$/.test(name)) continue;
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
   * @returns {boolean} Whether it has any of them.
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
    return copy.hasAttribute("data-copy");
  }

  /** The `@font-face` rules that the copy uses. Those in another origin's style sheets cannot be read. */
  fontFaces() {
    return [...this.source.styleSheets].flatMap((sheet) => {
      try {
        const used = (/** @type {any} */ rule) =>
          rule.cssText.startsWith("@font-face") && this.fonts.has(rule.style.fontFamily.replaceAll('"', ""));
        return [...sheet.cssRules]
          .filter(used)
          .map((rule) => embedFiles(rule.cssText, sheet.href ?? this.source.baseURI));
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
 * @param {Document} source
 * @param {import("../types.js").Box} area
 */
export async function drawPicture(source, area) {
  const view = source.defaultView ?? window;
  const size = `width="${view.innerWidth}" height="${view.innerHeight}"`;
  const markup = await new PageCopy(source, area).markup();
  const image = new Image();
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}><foreignObject ${size}>${markup}</foreignObject></svg>`;
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();

  const scale = Math.min(devicePixelRatio, 2, 2000 / Math.max(area.width, area.height));
  const canvas = Object.assign(document.createElement("canvas"), {
    width: area.width * scale,
    height: area.height * scale,
  });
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
