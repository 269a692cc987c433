// What a note says about its element.
import { keyStylesOf, nearbyTextOf, pageBoxOf, selectorsOf, stableClasses, textOf } from "./anchor.js";
import { shorten } from "./dom.js";
import { withoutSecrets } from "./secrets.js";

/**
 * A short name, as in `button.primary`.
 * @param {Element} element
 */
export function labelOf(element) {
  const name = element.getAttribute("id") ? `#${element.getAttribute("id")}` : `.${stableClasses(element)[0] ?? ""}`;
  return shorten(element.localName + (name === "." ? "" : name), 40);
}

/**
 * @param {Element} element
 * @param {string} selection The selected text, if that is what the note is about.
 * @param {import("./types.js").Context} context What is known of the page.
 * @returns {import("./types.js").Place}
 */
export function describePlace(element, selection, context) {
  const box = pageBoxOf(element);
  const selectors = selectorsOf(element);
  const masked = withoutSecrets(element.ownerDocument);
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
      ...context,
    },
  };
}
