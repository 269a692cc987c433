// Code editors, which draw their text themselves and take the keys in a field that is out of sight.

import { boxOf, closest, isFloating, parentOf, remembered, selectAll, styleOf } from "../dom.js";

/** @type {(element: Element) => boolean} */
function isOutOfSight(element) {
  const [box, style, wrapper] = [boxOf(element), styleOf(element), parentOf(element)];
  const isClipped = wrapper !== null && styleOf(wrapper).overflow !== "visible" && boxOf(wrapper).height < 4;
  return box.width < 12 || box.height < 4 || style.opacity === "0" || Number(style.zIndex) < 0 || isClipped;
}

/**
 * The editor that a field takes the keys for, if it does.
 * @type {(element: Element) => Element | null}
 */
export const editorOfSink = remembered((element) => {
  const mayBe = element.matches("textarea:not([tabindex='-1'])") || /** @type {any} */ (element).editContext;
  if (!mayBe || !element.checkVisibility({ visibilityProperty: true })) return null;
  if (!isFloating(element) || !isOutOfSight(element)) return null;
  const editor = closest(parentOf(element), (outer) => boxOf(outer).width > 40 && boxOf(outer).height > 14);
  return editor === document.body || editor === document.documentElement ? null : editor;
});

/** @type {(root: Document) => Map<Element | null, Element>} */
const sinksByEditor = remembered(
  () => new Map(selectAll("textarea, [role=textbox]").map((field) => [editorOfSink(field), field])),
);

/** @type {(element: Element) => Element | undefined} */
export const sinkOfEditor = (element) => sinksByEditor(document).get(element);
