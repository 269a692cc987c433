// The document as a person sees it: one tree through open shadow roots and slots, with what is shown and what it says.

/** Texts in a description are cut here. */
export const TEXT_LIMIT = 300;

const UNSEEN_TAGS = new Set(["script", "style", "template", "noscript", "head", "title", "datalist", "backlot-badge"]);

/** @type {Map<unknown, unknown>[]} */
const caches = [];

/**
 * Keeps a function's answers until `forget`, which is what keeps the work on a large page linear.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function remembered(compute) {
  const cache = new Map();
  caches.push(cache);
  return (key) => {
    let value = cache.get(key);
    if (value === undefined && !cache.has(key)) cache.set(key, (value = compute(key)));
    return value;
  };
}

/** To be called whenever the page's own scripts may have run. */
export function forget() {
  for (const cache of caches) cache.clear();
}

/** @type {(element: Element) => CSSStyleDeclaration} */
export const styleOf = remembered((element) => getComputedStyle(element));

/** @type {(element: Element) => DOMRect} */
export const boxOf = remembered((element) => element.getBoundingClientRect());

/** @type {(element: Element, name: string) => string} */
export const attribute = (element, name) => element.getAttribute(name) ?? "";

/** @type {(text: string, limit?: number) => string} */
export const tidy = (text, limit = TEXT_LIMIT) =>
  text
    .replace(/[\u200b\u00ad]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, limit);

/**
 * Matches what any of the patterns does, under the flags of the first.
 * @type {(...patterns: RegExp[]) => RegExp}
 */
export const anyOf = (...patterns) => new RegExp(patterns.map(({ source }) => source).join("|"), patterns[0].flags);

/** @type {(node: Node) => Element | null} */
export function parentOf(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** @type {(node: Node) => Node[]} */
export function childrenOf(node) {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (assigned.length) return assigned;
  const children = [];
  const holder = /** @type {Element} */ (node).shadowRoot ?? node;
  for (let child = holder.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** @type {(node: Node | null, test: (element: Element) => unknown) => Element | null} */
export function closest(node, test) {
  let element = node && (node instanceof Element ? node : parentOf(node));
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/** @type {(outer: Element, inner: Node | null) => boolean} */
export const holds = (outer, inner) => closest(inner, (element) => element === outer) !== null;

/** @type {(element: Element) => boolean} */
export const isUnseen = (element) => UNSEEN_TAGS.has(element.localName);

/**
 * Every element under a node, in the order of rendering.
 * @type {(root: Node) => Element[]}
 */
export const descendants = remembered((root) => {
  const found = [];
  const stack = childrenOf(root).reverse();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!(node instanceof Element) || isUnseen(node)) continue;
    found.push(node);
    const children = childrenOf(node);
    while (children.length) stack.push(/** @type {Node} */ (children.pop()));
  }
  return found;
});

/** @type {(root: Node) => Map<Element, number>} */
const positions = remembered((root) => new Map(descendants(root).map((element, index) => [element, index])));

/** @type {(element: Element) => number} */
export const positionOf = (element) => positions(document).get(element) ?? -1;

/** @type {(root: Document) => (Document | ShadowRoot)[]} */
export const rootsOf = remembered((root) => {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [root];
  for (const scope of roots) {
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = /** @type {Element} */ (walker.currentNode).shadowRoot;
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
});

/** @type {(selector: string) => Element[]} */
export const selectAll = remembered((selector) =>
  rootsOf(document).flatMap((root) => [...root.querySelectorAll(selector)]),
);

/** @type {(element: Element) => Document | ShadowRoot} */
export const scopeOf = (element) => (element.isConnected ? /** @type {Document} */ (element.getRootNode()) : document);

/**
 * The elements that an attribute such as `aria-labelledby` names.
 * @type {(element: Element, name: string) => Element[]}
 */
export const referenced = (element, name) =>
  attribute(element, name)
    .split(/\s+/)
    .flatMap((id) => (id && scopeOf(element).getElementById(id)) || []);

/**
 * A section that is folded to nothing hides what it holds, though that keeps its size.
 * @type {(element: Element) => boolean}
 */
const foldsAway = remembered((element) => {
  const parent = parentOf(element);
  if (!parent || element === document.body) return false;
  const style = styleOf(element);
  if (style.overflow !== "visible" && style.display !== "contents" && style.display !== "inline") {
    const box = boxOf(element);
    if (box.width === 0 || box.height === 0) return true;
  }
  return foldsAway(parent) && !isFloating(element);
});

/** @type {(element: Element) => boolean} */
export const isFloating = (element) => ["fixed", "absolute"].includes(styleOf(element).position);

/** @type {(element: Element) => boolean} */
export const isRendered = remembered((element) => {
  if (element.checkVisibility()) return true;
  const parent = parentOf(element);
  return styleOf(element).display === "contents" && parent !== null && isRendered(parent);
});

/** @type {(element: Element) => boolean} */
export const isShown = remembered((element) => {
  if (!isRendered(element) || styleOf(element).visibility !== "visible" || foldsAway(element)) return false;
  const box = boxOf(element);
  if (box.width > 0 && box.height > 0) return true;
  return childrenOf(element).some((child) => (child instanceof Element ? isShown(child) : hasInk(child)));
});

/** @type {(node: Node) => boolean} */
function hasInk(node) {
  if (!(node instanceof Text) || !node.data.trim()) return false;
  const range = new Range();
  range.selectNode(node);
  return range.getBoundingClientRect().width > 0;
}

/**
 * Whether what an element holds can be seen, whatever its own size.
 * @type {(element: Element) => boolean}
 */
export const showsContent = (element) => !isUnseen(element) && isRendered(element) && !foldsAway(element);

/** Tests for the elements whose text is never to be read. @type {((element: Element) => boolean)[]} */
export const withheld = [];

/**
 * Whether the text directly in an element can be seen, and may be read.
 * @type {(element: Element) => boolean}
 */
export const showsOwnText = (element) =>
  styleOf(element).visibility === "visible" &&
  !(element instanceof HTMLDetailsElement && !element.open) &&
  !withheld.some((test) => test(element));

/** @type {(element: Element) => boolean} */
export const isInline = (element) =>
  element.localName !== "br" && /^(inline|contents|ruby)$/.test(styleOf(element).display);

/** @type {(element: Element) => boolean} */
export const isEditor = (element) =>
  element instanceof HTMLElement &&
  (element.isContentEditable
    ? !element.parentElement?.isContentEditable
    : Boolean(/** @type {any} */ (element).editContext));

/** @type {(element: Element) => boolean} */
export const holdsValue = (element) => /^(input|select|textarea)$/.test(element.localName) || isEditor(element);

/**
 * The text in an element, a piece for each block, without what fields hold. Of an element that is not shown,
 * it is the text that would be.
 * @param {Element} root
 * @param {{skip?: (element: Element) => boolean, limit?: number, splits?: (element: Element) => boolean}} [options]
 * @returns {string[]}
 */
export function piecesOf(root, { skip, limit = TEXT_LIMIT, splits } = {}) {
  const everything = !isRendered(root) || foldsAway(root) || styleOf(root).visibility !== "visible";
  const pieces = [""];
  let length = 0;
  /** @param {Element} element */
  const visit = (element) => {
    for (const child of childrenOf(element)) {
      if (length > limit) return;
      if (child instanceof Text && (everything || showsOwnText(element))) {
        pieces[pieces.length - 1] += child.data;
        length += child.data.trim().length;
      } else if (child instanceof Element && (everything ? !isUnseen(child) : showsContent(child))) {
        const omitted = holdsValue(child) || skip?.(child);
        const breaks = omitted || !isInline(child) || splits?.(child);
        if (breaks) pieces.push("");
        if (!omitted) visit(child);
        if (breaks) pieces.push("");
      }
    }
  };
  if (!holdsValue(root)) visit(root);
  return pieces.map((piece) => tidy(piece, limit)).filter(Boolean);
}

/** @type {(element: Element) => string} */
export const textOf = remembered((element) => piecesOf(element).join(" ").slice(0, TEXT_LIMIT));

/**
 * The nearest node with text on one side of an element, looking no further than the next field and a few levels up.
 * @param {Element} element
 * @param {"previousSibling" | "nextSibling"} side
 * @returns {Element | Text | undefined}
 */
export function neighbourWithText(element, side) {
  /** @type {Element | null} */
  let level = element;
  for (let depth = 0; level && level !== document.body && depth < 4; depth++, level = parentOf(level)) {
    for (let node = level[side], steps = 0; node && steps < 12; node = node[side], steps++) {
      if (node instanceof Text && tidy(node.data)) return node;
      if (!(node instanceof Element) || !showsContent(node)) continue;
      if (holdsValue(node) || node.querySelector("input:not([type=hidden]), select, textarea")) return undefined;
      if (textOf(node)) return node;
    }
  }
  return undefined;
}

/** @type {(element: Element, side: "previousSibling" | "nextSibling") => string} */
export function textBeside(element, side) {
  const node = neighbourWithText(element, side);
  if (!(node instanceof Element)) return tidy(node?.data ?? "", 100);
  return (piecesOf(node).at(side === "previousSibling" ? -1 : 0) ?? "").slice(0, 100);
}

/**
 * What a shadow host's own text at a point is drawn in. Hit testing names the host there, but events start in the slot.
 * @type {(host: Element, x: number, y: number) => Element | null}
 */
function aroundSlottedText(host, x, y) {
  const range = new Range();
  const text = [...host.childNodes].find((node) => {
    const slot = node instanceof Text && node.assignedSlot;
    if (!slot || styleOf(slot).pointerEvents === "none" || styleOf(slot).visibility !== "visible") return false;
    range.selectNodeContents(node);
    return [...range.getClientRects()].some(
      (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom,
    );
  });
  return closest(text ?? null, (outer) => styleOf(outer).display !== "contents");
}

/** @type {(x: number, y: number) => Element | null} */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) return aroundSlottedText(element, x, y) ?? element;
    element = inner;
  }
  return element;
}

/** @returns {Element} */
export function focusedElement() {
  let element = document.activeElement ?? document.documentElement;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** @type {(event: Event) => Element} */
export const sourceOf = (event) =>
  /** @type {Element | undefined} */ (event.composedPath().find((node) => node instanceof Element)) ??
  document.documentElement;

/** @type {[string, (event: any) => void][]} */
const listeners = [];

/**
 * Hears real events before any of the page's listeners.
 * @param {string} types Separated by spaces.
 * @param {(event: any) => void} listener
 */
export function listen(types, listener) {
  /** @param {Event} event */
  const ifReal = (event) => event.isTrusted && listener(event);
  for (const type of types.split(" ")) {
    listeners.push([type, ifReal]);
    addEventListener(type, ifReal, true);
  }
}

// `document.open`, with which editors fill their frames, removes every listener.
new MutationObserver(() => {
  for (const [type, listener] of listeners) addEventListener(type, listener, true);
}).observe(document, { childList: true });
