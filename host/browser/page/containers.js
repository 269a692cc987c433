// What is around an element and tells it from its look-alikes.

import { attribute, childrenOf, closest, descendants, isShown, parentOf, piecesOf, remembered, textOf } from "./dom.js";
import { basicRoleOf, controlOfLabel, isActionable, isField, labelOf, nameOf, roleOf } from "./roles.js";

const KINDS = new Map(
  Object.entries({
    row: "row",
    item: "listitem treeitem",
    card: "article",
    fieldset: "group radiogroup",
    dialog: "dialog alertdialog",
    form: "form search",
    menu: "menu menubar listbox",
    table: "table grid treegrid",
    section: "region tabpanel",
    navigation: "navigation",
    header: "banner",
    footer: "contentinfo",
    aside: "complementary",
  }).flatMap(([kind, roles]) => roles.split(" ").map((role) => /** @type {[string, string]} */ ([role, kind]))),
);
const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
const MOST_TEXTS = 16;
const MOST_CELLS = 32;
const MOST_LINKS = 4;
const HEADER_LIMIT = 40;

/** @type {(element: Element) => Element[]} */
const childElements = remembered((element) => childrenOf(element).filter((child) => child instanceof Element));

/** @type {(block: Element) => Set<string>} */
const controlsIn = remembered(
  (block) =>
    new Set(
      descendants(block)
        .filter(isActionable)
        .map((control) => `${roleOf(control)} ${nameOf(control) || labelOf(control)}`),
    ),
);

/**
 * A plain block is a card when a block like it, beside it, repeats one of its controls. The wrappers of a
 * form's fields are alike too, but hold different controls.
 * @type {(block: Element) => boolean}
 */
const isCard = remembered((block) => {
  if (block === document.body || (isActionable(block) && !controlsIn(block).size)) return false;
  if (/(^|[\s_-])(card|tile|list-?(group-)?item)(\s|$)/i.test(attribute(block, "class"))) return true;
  const before = block.previousElementSibling;
  const after = block.nextElementSibling;
  return [before, after, before?.previousElementSibling, after?.nextElementSibling].some((other) => {
    if (other?.localName !== block.localName) return false;
    const alike =
      other.classList[0] === block.classList[0] || [...other.classList].some((name) => block.classList.contains(name));
    return alike && !controlsIn(block).isDisjointFrom(controlsIn(other));
  });
});

/** @type {(element: Element) => string | undefined} */
const kindOf = remembered((element) => {
  const kind = KINDS.get(basicRoleOf(element));
  if (kind) return kind;
  if (element !== document.body && /(^|\s)(modal|dialog|ui-dialog)(\s|$)/.test(attribute(element, "class")))
    return "dialog";
  if (/^(td|th|tbody|thead|label|html)$/.test(element.localName)) return undefined;
  if (isCard(element)) return "card";
  return element.localName === "section" && element.querySelector(HEADINGS) ? "section" : undefined;
});

/** @type {(element: Element) => boolean} */
const isRecord = (element) => /^(row|item|card)$/.test(kindOf(element) ?? "");

/** @type {(container: Element) => string} */
const titleOf = remembered((container) => {
  if (roleOf(container) === "row") return attribute(container, "aria-label");
  const own = isActionable(container) ? "" : nameOf(container);
  const heading = own
    ? null
    : container.querySelector(kindOf(container) === "dialog" ? `${HEADINGS}, [class*=title]` : HEADINGS);
  return heading && closest(parentOf(heading), (outer) => outer === container || isRecord(outer)) === container
    ? textOf(heading)
    : own;
});

/**
 * The cell in each column of a row. One that spans several is in each of them.
 * @type {(row: Element) => Element[]}
 */
const cellsOf = remembered((row) =>
  childElements(row).flatMap((cell) =>
    Array(Math.min(Math.max(Math.trunc(Number(attribute(cell, "colspan"))) || 1, 1), MOST_CELLS)).fill(cell),
  ),
);

/**
 * What a row, an item or a card says besides an element. For a row, that includes the column of each text.
 * @type {(record: Element, element: Element) => {texts: string[]}}
 */
function contentOf(record, element) {
  /** @param {Element} inner */
  const skip = (inner) => inner === element || (isField(element) && controlOfLabel(inner) === element);
  if (kindOf(record) !== "row") return { texts: piecesOf(record, { skip, limit: 600 }).slice(0, MOST_TEXTS) };
  const filled = childElements(record)
    .filter((cell) => cell !== element && isShown(cell) === isShown(record))
    .slice(0, MOST_CELLS)
    .map((cell) => ({ text: piecesOf(cell, { skip }).join(" · "), column: cellsOf(record).indexOf(cell) }))
    .filter(({ text }) => text);
  const columns = {
    cells: filled.map(({ column }) => column),
    cell: Math.max(cellOf(record, element), 0),
    column: columnOf(record, element),
    headers: headersOf(record)
      .slice(0, MOST_CELLS)
      .map((header) => header.slice(0, HEADER_LIMIT)),
  };
  return { texts: filled.map(({ text }) => text), ...columns };
}

/**
 * A record's links often hold the id by which the site knows it. A query may hold a token, and is left out.
 * @type {(record: Element) => string[]}
 */
const linksOf = remembered((record) => {
  const paths = [...record.querySelectorAll("a[href]")].map((link) => attribute(link, "href").split("?")[0]);
  return [...new Set(paths.filter((path) => /\d/.test(path) && path.length <= 200))].slice(0, MOST_LINKS);
});

/** @type {(table: Element) => Element | undefined} */
const headerRowOf = remembered((table) => {
  const header = table.querySelector("thead th, thead td, [role=columnheader], tr:first-child > th");
  return header && roleOf(header) !== "rowheader" ? (parentOf(header) ?? undefined) : undefined;
});

/** @type {(row: Element) => string[]} */
const headersOf = remembered((row) => {
  const table = closest(row, (outer) => kindOf(outer) === "table");
  const headers = table && headerRowOf(table);
  return headers && headers !== row ? cellsOf(headers).map((header) => textOf(header)) : [];
});

/** @type {(row: Element, element: Element) => number} */
const cellOf = (row, element) => cellsOf(row).indexOf(closest(element, (inner) => parentOf(inner) === row) ?? row);

/** @type {(row: Element, element: Element) => string} */
const columnOf = (row, element) => headersOf(row)[cellOf(row, element)] ?? "";

/**
 * A field's label. In a table with headers, one that has none in its own cell goes by its column, not by the next cell.
 * @type {(element: Element) => string}
 */
export const labelInPlace = remembered((element) => {
  const row = isField(element) && !nameOf(element) ? closest(element, (outer) => roleOf(outer) === "row") : null;
  const table = row && closest(row, (outer) => kindOf(outer) === "table");
  const cell = table && headerRowOf(table) && closest(element, (inner) => parentOf(inner) === row);
  return row && cell && !textOf(cell) ? columnOf(row, element) : labelOf(element);
});

/** @type {(element: Element) => object[]} */
export function containersOf(element) {
  const containers = [];
  for (let outer = parentOf(element); outer && containers.length < 6; outer = parentOf(outer)) {
    const kind = kindOf(outer);
    if (!kind) continue;
    const content = isRecord(outer) ? { ...contentOf(outer, element), links: linksOf(outer) } : { texts: [] };
    if (kind === "card" && !content.texts.length) continue;
    const names = outer
      .getAttributeNames()
      .filter((name) => /^(id|name|action|data-.*)$/.test(name))
      .slice(0, 8);
    const attributes = Object.fromEntries(
      names.map((name) => [name, attribute(/** @type {Element} */ (outer), name).slice(0, 100)]),
    );
    containers.push({ kind, name: titleOf(outer), ...content, attributes });
  }
  return containers;
}

/** @type {(record: Element) => string} */
const leadingTexts = remembered((record) =>
  piecesOf(record, { skip: (inner) => roleOf(inner) === "button" })
    .slice(0, 3)
    .join("|"),
);

/**
 * The texts that say which row, item or card an element is in.
 * @type {(element: Element) => string}
 */
export function recordKey(element) {
  const record = closest(parentOf(element), (outer) => isRecord(outer) && leadingTexts(outer));
  return record ? leadingTexts(record) : "";
}
