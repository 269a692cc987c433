// What a note says about its element.
import { ancestorsOf, keyStylesOf, nearbyTextOf, pageBoxOf, selectorsOf, stableClasses, textOf } from "./anchor.js";
import { shorten } from "./dom.js";
import { identify } from "./identity/identify.js";
import { withoutSecrets } from "./secrets.js";
import { frameworkOf } from "./source/components.js";
import { rulesOf } from "./source/rules.js";

/** @typedef {import("./types.js").Place} Place */

/**
 * A short name, as in `button.primary`.
 * @param {Element} element
 */
export function labelOf(element) {
  const name = element.getAttribute("id") ? `#${element.getAttribute("id")}` : `.${stableClasses(element)[0] ?? ""}`;
  return shorten(element.localName + (name === "." ? "" : name), 40);
}

/**
 * All that can be said at once.
 * @param {import("./types.js").Choice} choice
 * @param {import("./types.js").Context} context What is known of the page.
 * @returns {Place}
 */
export function describePlace({ elements: [element, ...others], selection = "", area }, context) {
  const box = pageBoxOf(element);
  const selectors = selectorsOf(element);
  const masked = withoutSecrets(element.ownerDocument);
  const ports = ancestorsOf(element).filter(({ scrollTop }) => scrollTop);
  const scrolled = ports.map((port) => ({ selectors: selectorsOf(port), top: Math.round(port.scrollTop) }));
  const elements = others.map((other) => ({
    element_path: selectorsOf(other).join(" >>> "),
    text: shorten(masked(textOf(other)), 80),
    identity: identify(other),
  }));
  return {
    url: location.href.replace(/^(\w+:\/\/)[^/?#]*@/, "$1"),
    x: Math.round(((box.x - scrollX + box.width / 2) / innerWidth) * 10_000) / 100,
    y: Math.round(box.y + box.height / 2),
    element: element.localName,
    element_path: selectors.join(" >>> "),
    css_classes: element.getAttribute("class"),
    bounding_box: box,
    selected_text: shorten(masked(selection), 2000) || null,
    nearby_text: masked(nearbyTextOf(element)) || null,
    context: {
      title: document.title,
      viewport: { width: innerWidth, height: innerHeight },
      selectors,
      text: masked(textOf(element)),
      styles: keyStylesOf(element),
      identity: identify(element),
      elements: elements.length ? elements : undefined,
      area,
      scrolled: scrolled.length ? scrolled : undefined,
      ...context,
    },
  };
}

/**
 * Adds to a place the files that its elements come from, which takes source maps.
 * @param {Place} place
 * @param {Element[]} elements
 */
export async function addSources(place, elements) {
  // A note goes out even where the page's style sheets cannot be made sense of.
  const reading = rulesOf(elements[0]).catch(() => []);
  const [rules] = await Promise.all([reading, addComponents(place, elements)]);
  if (rules.length && place.context) place.context.css_rules = rules;
}

/**
 * @param {Place} place
 * @param {Element[]} elements
 */
export async function addComponents(place, elements) {
  const [framework, ...others] = await Promise.all(elements.map(frameworkOf));
  const { context = {} } = Object.assign(place, { framework });
  context.elements?.forEach(
    (other, index) => (other.framework = others[index] && { ...others[index], used_in: undefined }),
  );
}
