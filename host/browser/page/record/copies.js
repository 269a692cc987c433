// Copying a value counts as reading it.

import { closest, focusedElement, holds, textOf, tidy } from "../dom.js";
import { isHolder } from "../read/cells.js";
import { listAround } from "../read/lists.js";
import { holderOf, valueOf } from "../read/values.js";
import { controlAround } from "../roles.js";
import { secretKind } from "../secrets.js";
import { reportListRead, reportValueRead } from "./readings.js";
import { hear } from "./reporter.js";
import { trail } from "./trail.js";

/** More than this is prose that is on its way elsewhere. */
const LONGEST = 2000;

/**
 * When the clicks began by which something was selected. They are no steps.
 * @type {(selected: Element) => number}
 */
function selectedSince(selected) {
  const selects = (/** @type {import("./trail.js").Gesture} */ { key, source }) =>
    key
      ? /^[ac]$/i.test(key) && !isHolder(source)
      : (holds(selected, source) || holds(source, selected)) && (!controlAround(source) || isHolder(source));
  return trail[trail.findLastIndex((gesture) => !selects(gesture)) + 1]?.began ?? Date.now();
}

/**
 * The innermost element that holds all the words of a selection. That of a whole line ends at the start of the next.
 * @type {(range: Range) => Element | null}
 */
function aroundWords(range) {
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  const texts = [];
  for (let node = /** @type {Node | null} */ (walker.currentNode); node; node = walker.nextNode()) {
    const data = node instanceof Text && range.intersectsNode(node) ? node.data : "";
    const selected = data.slice(
      node === range.startContainer ? range.startOffset : 0,
      node === range.endContainer ? range.endOffset : undefined,
    );
    if (selected.trim()) texts.push(node);
  }
  const last = texts.at(-1) ?? null;
  return closest(texts[0] ?? null, (outer) => holds(outer, last));
}

hear("copy", () => {
  const [selection, field] = [getSelection(), focusedElement()];
  const part = tidy(String(selection), LONGEST + 1);
  const selected = isHolder(field) ? field : selection?.rangeCount ? aroundWords(selection.getRangeAt(0)) : null;
  if (!selected || !part || secretKind(selected)) return;
  const list = isHolder(selected) ? undefined : listAround(selected.firstElementChild ?? selected);
  if (
    list &&
    list.rows.filter((row) => selection?.containsNode(row, true) && textOf(row) && holds(selected, row)).length > 1
  )
    return reportListRead(list, {}, selectedSince(list.root));
  const holder = holderOf(selected);
  if (part.length <= LONGEST && tidy(valueOf(holder).text, LONGEST).includes(part))
    reportValueRead(holder, { part }, selectedSince(holder));
});
