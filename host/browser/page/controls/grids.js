// The columns of a table or a grid, which may be drawn in several parts and in any order.

import { attribute, childrenOf, closest, descendants, parentOf, remembered, textOf } from "../dom.js";
import { basicRoleOf, roleOf } from "../roles.js";

/** @typedef {{cell: Element, column: number, span: number}} Cell `column` counts from 0. */

const WIDEST_SPAN = 32;
const MOST_COLUMNS = 500;

/** @type {(element: Element) => Element[]} */
export const childElements = remembered((element) => childrenOf(element).filter((child) => child instanceof Element));

/** @type {(element: Element) => boolean} */
export const isCell = (element) => /^(cell|gridcell|rowheader|columnheader)$/.test(roleOf(element));

/** @type {(node: Node | null) => Element | null} */
export const rowAround = (node) => closest(node, (outer) => roleOf(outer) === "row");

/** @type {(row: Element) => Element | null} */
const tableOf = remembered((row) => closest(row, (outer) => /^(table|grid|treegrid)$/.test(basicRoleOf(outer))));

/** @type {(table: Element) => Element[]} */
const rowsOf = remembered((table) =>
  descendants(table).filter((inner) => roleOf(inner) === "row" && tableOf(inner) === table),
);

/** @type {(table: Element) => Map<string, Element[]>} */
const rowsByIndex = remembered((table) => Map.groupBy(rowsOf(table), (row) => attribute(row, "aria-rowindex")));

/** @type {(row: Element) => boolean} */
const isIndexed = remembered((row) =>
  descendants(row).some((inner) => inner.hasAttribute("aria-colindex") && rowAround(inner) === row),
);

/**
 * The elements that make up a row. A grid draws its pinned columns as rows of their own, with the same index.
 * @type {(row: Element) => Element[]}
 */
export function partsOfRow(row) {
  const [table, index] = [tableOf(row), attribute(row, "aria-rowindex")];
  return (table && index && isIndexed(row) && rowsByIndex(table).get(index)) || [row];
}

/** @type {(row: Element) => Cell[]} */
export const cellsOf = remembered((row) => {
  const ownCells = (/** @type {Element} */ part) =>
    descendants(part).filter((inner) => isCell(inner) && rowAround(inner) === part);
  let next = 0;
  const cells = (isIndexed(row) ? partsOfRow(row).flatMap(ownCells) : childElements(row)).map((cell) => {
    const spanned = Math.trunc(Number(attribute(cell, "colspan") || attribute(cell, "aria-colspan"))) || 1;
    const given = Math.trunc(Number(attribute(cell, "aria-colindex")));
    const place = { cell, column: given > 0 ? given - 1 : next, span: Math.min(Math.max(spanned, 1), WIDEST_SPAN) };
    next = place.column + place.span;
    return place;
  });
  return cells.filter(({ column }) => column < MOST_COLUMNS).sort((one, other) => one.column - other.column);
});

/** @type {(row: Element, element: Element) => Cell | undefined} */
export function cellOf(row, element) {
  const around = closest(element, (outer) => parentOf(outer) === row || (isCell(outer) && rowAround(outer) === row));
  return cellsOf(row).find(({ cell }) => cell === around);
}

/** @type {(table: Element) => Element | undefined} */
function firstHeaderRow(table) {
  const header = table.querySelector("thead th, thead td, [role=columnheader], tr:first-child > th");
  return header && roleOf(header) !== "rowheader" ? (rowAround(header) ?? parentOf(header) ?? undefined) : undefined;
}

/**
 * A header that stays in view while the rows scroll is often a table of its own, just before theirs.
 * @type {(table: Element) => Element | undefined}
 */
function detachedHeaderRow(table) {
  const levels = [table, parentOf(table), parentOf(parentOf(table) ?? table)];
  const before = levels.map((level) => level?.previousElementSibling).find(Boolean);
  const other = before?.matches("table") ? before : before?.querySelector("table");
  const [header, last] = [other && firstHeaderRow(other), rowsOf(table).at(-1)];
  const fits = other && header && last && rowsOf(other).length === 1 && cellsOf(header).length === cellsOf(last).length;
  return fits ? header : undefined;
}

/** @type {(table: Element) => Element[]} */
export const headerRowsOf = remembered((table) => {
  const first = firstHeaderRow(table) ?? detachedHeaderRow(table);
  if (!first || !isIndexed(first)) return first ? [first] : [];
  const rows = rowsOf(table).filter((row) => cellsOf(row).some(({ cell }) => roleOf(cell) === "columnheader"));
  return rows.sort((one, other) => Number(attribute(one, "aria-rowindex")) - Number(attribute(other, "aria-rowindex")));
});

/** @type {(table: Element) => string[]} */
export const headersOfTable = remembered((table) => {
  /** @type {string[]} */
  const headers = [];
  // A lower header is the column's own, and an upper one its group's.
  for (const { cell, column, span } of headerRowsOf(table).flatMap(cellsOf))
    for (let index = column; index < column + span; index++) headers[index] = textOf(cell) || (headers[index] ?? "");
  return Array.from(headers, (header) => header ?? "");
});

/**
 * The header of each column. None for a row of headers, or in a table without any.
 * @type {(row: Element) => string[]}
 */
export function headersOf(row) {
  const table = tableOf(row);
  return table && !headerRowsOf(table).includes(row) ? headersOfTable(table) : [];
}

/** @type {(row: Element, element: Element) => string} */
export const columnOf = (row, element) => headersOf(row)[cellOf(row, element)?.column ?? -1] ?? "";
