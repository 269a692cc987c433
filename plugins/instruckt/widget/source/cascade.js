// Finds the style rules that apply to an element, and ranks them as the cascade does.
import { styleOf } from "../anchor.js";
import { rulesIn } from "../dom.js";
import { specificityOf, split, unnest } from "./selectors.js";

/**
 * @typedef {object} Match
 * @property {string} selector The one of the rule's selectors that matches.
 * @property {CSSStyleDeclaration} style
 * @property {string[]} around The at-rules.
 * @property {CSSStyleRule} [rule]
 * @property {number[]} rank Compared from the left. The greater wins.
 */

/**
 * What a rule is within.
 * @typedef {object} Within
 * @property {string[]} around
 * @property {string} layer Its names, with a dot before each.
 * @property {string[]} containers
 * @property {string} [selector]
 * @property {CSSStyleRule} [rule]
 */

/**
 * @param {Element | null | undefined} element
 * @param {string} selector
 */
function matches(element, selector) {
  try {
    return Boolean(element?.matches(selector));
  } catch {
    return false;
  }
}

/**
 * No function evaluates a container query, so a sheet is tried for a moment.
 * @param {Element} element
 * @param {string} condition
 */
function containerHolds(element, condition) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const trial = new (element.ownerDocument.defaultView ?? window).CSSStyleSheet();
  trial.replaceSync(`* { --backlot-holds: 0 } @container ${condition} { * { --backlot-holds: 1 } }`);
  root.adoptedStyleSheets.push(trial);
  const holds = styleOf(element).getPropertyValue("--backlot-holds") === "1";
  root.adoptedStyleSheets.pop();
  return holds;
}

/**
 * The matches in the sheets of one document or shadow root.
 * @param {Element} element
 * @param {Document | ShadowRoot} root
 * @param {(selector: string) => boolean} applies
 * @param {number} outwards How the root ranks among the others.
 */
function matchesIn(element, root, applies, outwards) {
  const view = element.ownerDocument.defaultView ?? window;
  /** @type {string[]} In the order in which they are first named. */
  const layers = [];
  /** @type {(Within & { selector: string, style: CSSStyleDeclaration })[]} */
  const found = [];

  /** @type {(outer: string, name: string) => string} */
  const declare = (outer, name) =>
    (name || String(layers.length)).split(".").reduce((layer, part) => {
      if (!layers.includes(`${layer}.${part}`)) layers.push(`${layer}.${part}`);
      return `${layer}.${part}`;
    }, outer);

  /** @type {(holder: any, outer: Within) => void} */
  const visit = (holder, outer) => {
    const kind = holder.constructor.name.replace(/^CSS|Rule$/g, "");
    if (holder.disabled || /Keyframes|StartingStyle|Page|FontFace|PositionTry/.test(kind)) return;
    const within = { ...outer };
    const note = (/** @type {string} */ text) => (within.around = [...within.around, text.trim()]);

    // An imported sheet may repeat the media of its rule.
    const media = !holder.ownerRule && holder.media?.mediaText;
    if (media && !view.matchMedia(media).matches) return;
    if (media) note(`@media ${media}`);
    const supports = kind === "Supports" ? holder.conditionText : holder.supportsText;
    if (supports && !CSS.supports(supports)) return;
    if (supports) note(`@supports ${supports}`);
    for (const name of holder.nameList ?? []) declare(outer.layer, name);
    const layer = kind === "LayerBlock" ? holder.name : holder.layerName;
    if (typeof layer === "string") {
      within.layer = declare(outer.layer, layer);
      note(`@layer ${layer}`);
    }
    if (kind === "Container") {
      within.containers = [...outer.containers, holder.conditionText];
      note(`@container ${holder.conditionText}`);
    }
    if (kind === "Scope") {
      const start = holder.start && unnest(holder.start, outer.selector ?? ":root");
      if (!start || (holder.end && matches(element, `:is(${start}) :is(${holder.end}, :is(${holder.end}) *)`))) return;
      within.selector = `:where(${start})`;
      note(`@scope (${start})`);
    }
    if (kind === "Style") {
      const [own, parent] = [holder.selectorText, outer.selector];
      const nested = (/** @type {string} */ one) => (/&|:scope/.test(one) ? one.replace(":scope", "&") : `& ${one}`);
      within.selector = parent ? unnest(split(own).map(nested).join(", "), parent) : own;
      within.rule = holder;
    }

    // Declarations after a nested rule, or within a nested at-rule, have no selector of their own.
    // Most lists match nothing, and are not worth taking apart.
    if (within.selector && (outwards || applies(within.selector)) && holder.style?.length) {
      const [selector] = split(within.selector)
        .filter(applies)
        .sort((one, other) => specificityOf(other) - specificityOf(one));
      const holds = (/** @type {string} */ condition) => containerHolds(element, condition);
      if (selector && within.containers.every(holds)) found.push({ ...within, selector, style: holder.style });
    }
    for (const inner of holder.styleSheet ? [holder.styleSheet] : rulesIn(holder)) visit(inner, within);
  };
  for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
    visit(sheet, { around: [], layer: "", containers: [] });
  }

  /** @type {(outer: string) => string[]} A layer's own rules win over those of the layers in it. */
  const weakestFirst = (outer) => [
    ...layers.filter((layer) => layer.replace(/\.[^.]*$/, "") === outer).flatMap(weakestFirst),
    outer,
  ];
  const order = weakestFirst("");
  return found.map((match, at) => {
    const sign = signOf(match.style);
    const rank = [-sign, sign * outwards, 0, sign * order.indexOf(match.layer), specificityOf(match.selector), at];
    return { ...match, rank };
  });
}

/**
 * `!important` turns the order of layers and of shadow roots around.
 * @param {CSSStyleDeclaration} style
 */
function signOf(style) {
  return [...style].some((name) => style.getPropertyPriority(name)) ? -1 : 1;
}

/**
 * @param {Element} element
 * @returns {Match[]} Strongest first. A rule ranks as its strongest declaration.
 */
export function matchesOf(element) {
  const rootOf = (/** @type {Element} */ it) => /** @type {ShadowRoot} */ (it.getRootNode());
  const { assignedSlot: slot, shadowRoot, style } = /** @type {HTMLElement} */ (element);
  const { host } = rootOf(element);
  /** @type {(pattern: RegExp, test: (before: string, inner: string) => boolean) => (selector: string) => boolean} */
  const by = (pattern, test) => (selector) => {
    const [whole, before, inner] = pattern.exec(selector) ?? [];
    return Boolean(whole) && test(before.replace(/(^|[\s>+~])$/, "$1*"), inner ?? "*");
  };
  const asHost = by(/^():host(?:\((.*)\))?$/, (_, inner) => matches(element, inner));
  const asSlotted = by(/^(.*)::slotted\((.*)\)$/, (before, inner) => matches(slot, before) && matches(element, inner));
  const asPart = by(
    /^(.*)::part\((.*)\)$/,
    (before, names) => matches(host, before) && names.split(" ").every((name) => element.part.contains(name)),
  );

  /** @type {Match[]} */
  const found = [
    ...(host && element.part.length ? matchesIn(element, rootOf(host), asPart, 1) : []),
    ...matchesIn(element, rootOf(element), (selector) => matches(element, selector), 0),
    ...(slot ? matchesIn(element, rootOf(slot), asSlotted, -1) : []),
    ...(shadowRoot ? matchesIn(element, shadowRoot, asHost, -2) : []),
  ];
  if (style?.length) found.push({ selector: "style attribute", style, around: [], rank: [-signOf(style), 0, 1] });
  return found.sort((one, other) => other.rank.map((value, at) => value - one.rank[at]).find(Boolean) ?? 0);
}
