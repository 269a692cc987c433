// Panels that are there but transparent, and whether anything would show them.

import {
  boxOf,
  childrenOf,
  closest,
  holdsValue,
  isShown,
  parentOf,
  remembered,
  rootsOf,
  styleOf,
  textOf,
} from "./dom.js";

const UNDER_THE_USER = /:(hover|focus-within|focus-visible|focus)\b/g;

/** @type {(rules: Iterable<CSSRule>, outer?: string) => string[]} */
const revealingIn = (rules, outer) =>
  [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return revealingIn(rule.styleSheet?.cssRules ?? []);
    const own = rule instanceof CSSStyleRule ? rule.selectorText.replaceAll("&", `:is(${outer})`) : outer;
    const style = /** @type {CSSStyleRule} */ (rule).style;
    const reveals = own && style?.opacity && style.opacity !== "0" && own.search(UNDER_THE_USER) >= 0;
    const inner = revealingIn(/** @type {CSSGroupingRule} */ (rule).cssRules ?? [], own);
    return reveals ? [own.replace(UNDER_THE_USER, ":is(*)"), ...inner] : inner;
  });

/**
 * Selectors for what a rule makes opaque under the mouse or the keyboard. Another site's sheet cannot be read, and may
 * do that to anything.
 * @type {(root: Document) => string[]}
 */
const revealedByRules = remembered((root) =>
  rootsOf(root)
    .flatMap((scope) => [...scope.styleSheets, ...scope.adoptedStyleSheets])
    .flatMap((sheet) => {
      try {
        return revealingIn(sheet.cssRules);
      } catch {
        return ["*"];
      }
    }),
);

/**
 * A script's listeners cannot be seen. It commonly shows the tools of the row, card or tile that the mouse is on.
 * @type {(panel: Element) => boolean}
 */
function mayBeRevealedByScript(panel) {
  if (closest(panel, (outer) => outer.matches("li, tr, article, [role=row], [onmouseenter], [onmouseover]")))
    return true;
  const owner = closest(parentOf(panel), (outer) =>
    childrenOf(outer).some((child) => child !== panel && isSeen(child)),
  );
  return owner !== null && !owner.matches("body, main, html") && boxOf(owner).height < innerHeight / 2;
}

/** @type {(node: Node) => boolean} */
const isSeen = (node) =>
  node instanceof Element ? isShown(node) && styleOf(node).opacity !== "0" : Boolean(node.nodeValue?.trim());

/** @type {(panel: Element) => boolean} */
const staysTransparent = remembered((panel) => {
  if (styleOf(panel).opacity !== "0" || panel.getAnimations().length) return false;
  // A page may fade its parts in as they are scrolled to.
  const isOutOfView = boxOf(panel).top > innerHeight * 0.75 && styleOf(panel).transitionDuration !== "0s";
  const isRevealed = () => revealedByRules(document).some((selector) => panel.matches(selector));
  return !isOutOfView && !mayBeRevealedByScript(panel) && !isRevealed();
});

/**
 * The transparent panel around an element that nothing is known to reveal. An element's own opacity does not count,
 * nor that of a field's bare wrapper, since pages lay transparent controls over the ones that they draw.
 * @type {(element: Element) => Element | null}
 */
export function veilOver(element) {
  if (element.checkVisibility({ opacityProperty: true })) return null;
  return closest(parentOf(element), (outer) => staysTransparent(outer) && !(holdsValue(element) && !textOf(outer)));
}
