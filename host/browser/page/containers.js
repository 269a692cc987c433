// What is around an element and tells it from its look-alikes.

import { cellOf, cellsOf, childElements, columnOf, headersOf, partsOfRow, rowAround } from "./controls/grids.js";
import {
  attribute,
  closest,
  descendants,
  holds,
  isShown,
  parentOf,
  piecesOf,
  positionOf,
  remembered,
  selectAll,
  textOf,
} from "./dom.js";
import { labellingOf, labelOf, showsValue } from "./labels.js";
import { hasParts, pathOf, standsApart } from "./peers.js";
import { basicRoleOf, controlOfLabel, isActionable, isControl, isField, labelsOf, nameOf, roleOf } from "./roles.js";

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
const MOST_PHRASES = 4;
const MOST_CELLS = 32;
const MOST_LINKS = 4;
const HEADER_LIMIT = 40;

/** @type {(control: Element) => string} */
const signOf = (control) => `${roleOf(control)} ${nameOf(control) || labelOf(control)}`;

/** @type {(block: Element) => Element[]} */
const controlsIn = remembered((block) => descendants(block).filter(isActionable));

/** @type {(block: Element) => Set<string>} */
const signsIn = remembered((block) => new Set(controlsIn(block).map(signOf)));

/** @type {(block: Element) => Set<string>} */
const placedSignsIn = remembered(
  (block) => new Set(controlsIn(block).map((control) => `${pathOf(control)} ${signOf(control)}`)),
);

/**
 * Whether two blocks have a control in common. A page's banner and its content may both link to one thing, but they
 * are built differently and are far from one size.
 * @type {(block: Element, other: Element) => boolean}
 */
function repeatsControl(block, other) {
  if (signsIn(block).isDisjointFrom(signsIn(other))) return false;
  const [small, large] = [block, other].map((one) => descendants(one).length).sort((one, next) => one - next);
  return large <= 2 * small || !placedSignsIn(block).isDisjointFrom(placedSignsIn(other));
}

/**
 * A block that can be clicked as a whole, and whose parts are plain text.
 * @type {(block: Element) => boolean}
 */
const isPlainEntry = (block) => isActionable(block) && !controlsIn(block).length;

/**
 * A plain block is a card when a block like it, beside it, repeats one of its controls. The wrappers of a
 * form's fields are alike too, but hold different controls.
 * @type {(block: Element) => boolean}
 */
const isCard = remembered((block) => {
  if (block === document.body || selectAll("main, [role=main]").some((main) => holds(block, main))) return false;
  const isEntry = isPlainEntry(block);
  if (isEntry && (isControl(block) || !hasParts(block))) return false;
  if (/(^|[\s_-])(card|tile|list-?(group-)?item)(\s|$)/i.test(attribute(block, "class"))) return true;
  const before = block.previousElementSibling;
  const after = block.nextElementSibling;
  return [before, after, before?.previousElementSibling, after?.nextElementSibling].some((other) => {
    if (other?.localName !== block.localName) return false;
    const alike =
      other.classList[0] === block.classList[0] || [...other.classList].some((name) => block.classList.contains(name));
    return alike && (isEntry ? isPlainEntry(other) : repeatsControl(block, other));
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
 * What a row, an item or a card says besides an element. For a row, that includes the column of each text.
 * @type {(record: Element, element: Element) => {texts: string[]}}
 */
function contentOf(record, element) {
  /** @param {Element} inner */
  const skip = (inner) => inner === element || (isField(element) && controlOfLabel(inner) === element);
  if (kindOf(record) !== "row") {
    // The parts of an entry may stand in one line with nothing between them.
    const parts = kindOf(record) === "card" && isPlainEntry(record) ? childElements(record) : [];
    const isSplit =
      parts.length > 1 && textOf(record).replaceAll(" ", "") === parts.map(textOf).join("").replaceAll(" ", "");
    const texts = (isSplit ? parts.filter((part) => !skip(part)) : [record]).flatMap((part) =>
      piecesOf(part, { skip, limit: 600 }),
    );
    return { texts: texts.slice(0, MOST_TEXTS) };
  }
  const filled = cellsOf(record)
    .filter(({ cell }) => cell !== element && isShown(cell) === isShown(record))
    .slice(0, MOST_CELLS)
    .map(({ cell, column }) => ({ text: piecesOf(cell, { skip }).join(" · "), column }))
    .filter(({ text }) => text);
  const columns = {
    cells: filled.map(({ column }) => column),
    cell: cellOf(record, element)?.column ?? 0,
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

/** @type {(root: Document) => Element[]} */
export const headingsOf = remembered(() =>
  selectAll(HEADINGS)
    .filter(isShown)
    .sort((one, other) => positionOf(one) - positionOf(other)),
);

/** @type {(heading: Element) => Element | null} */
const recordAround = remembered((heading) => closest(heading, isRecord));

/**
 * The heading over a record's list, which is not the title of the record before it.
 * @type {(record: Element) => string}
 */
const headingOver = remembered((record) => {
  const heading = headingsOf(document).findLast((one) => {
    const owner = positionOf(one) < positionOf(record) ? recordAround(one) : undefined;
    return owner === null || (owner !== undefined && holds(owner, record));
  });
  return heading ? textOf(heading) : "";
});

/**
 * A field's label. In a table with headers, one that has none in its own cell goes by its column, not by the next cell.
 * So does the editor that a grid opens in a cell, whose name is the same in every column.
 * @type {(element: Element) => import("./labels.js").Label}
 */
export const labelInPlace = remembered((element) => {
  const row = isField(element) || showsValue(element) ? rowAround(element) : null;
  const cell = row && headersOf(row).length > 0 && cellOf(row, element)?.cell;
  if (!row || !cell || textOf(cell) !== textOf(element)) return labellingOf(element);
  const isEditor = roleOf(cell) === "gridcell" && !labelsOf(element).length && columnOf(row, element) !== "";
  return !nameOf(element) || isEditor ? { text: columnOf(row, element), kind: "caption" } : labellingOf(element);
});

/**
 * The first things that an item or a card says, where it says several in a line.
 * @type {(record: Element) => string[] | undefined}
 */
const phrasesOf = remembered((record) => {
  if (kindOf(record) === "row") return undefined;
  const phrases = piecesOf(record, { splits: standsApart });
  return phrases.length > piecesOf(record).length ? phrases.slice(0, MOST_PHRASES) : undefined;
});

/** @type {(record: Element, element: Element) => {texts: string[], [more: string]: unknown}} */
const recordOf = (record, element) => ({
  ...contentOf(record, element),
  phrases: phrasesOf(record),
  links: linksOf(record),
  heading: headingOver(record),
  position: positionOf(kindOf(record) === "row" ? partsOfRow(record)[0] : record),
});

/** @type {(element: Element) => object[]} */
export function containersOf(element) {
  const containers = [];
  for (let outer = parentOf(element); outer && containers.length < 6; outer = parentOf(outer)) {
    const kind = kindOf(outer);
    if (!kind) continue;
    const content = isRecord(outer) ? recordOf(outer, element) : { texts: [] };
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
  (kindOf(record) === "row" ? partsOfRow(record) : [record])
    .flatMap((part) => piecesOf(part, { skip: (inner) => roleOf(inner) === "button" }))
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
