// The rows and columns of a table or a grid.

import { cellsOf, childElements, headerRowsOf, headersOfTable, partsOfRow } from "../controls/grids.js";
import { attribute, boxOf, descendants, isRendered, parentOf, remembered, styleOf, textOf } from "../dom.js";
import { basicRoleOf, roleOf } from "../roles.js";
import { cellFrom } from "./cells.js";

/** @typedef {import("./lists.js").List} List */

/** @type {(element: Element) => boolean} */
export const isTable = (element) => /^(table|grid|treegrid)$/.test(basicRoleOf(element));

/**
 * Its own rows, without a look into any of them.
 * @type {(outer: Element) => Element[]}
 */
const rowsIn = remembered((outer) =>
  outer instanceof HTMLTableElement
    ? [...outer.rows]
    : childElements(outer).flatMap((one) => (roleOf(one) === "row" ? one : isTable(one) ? [] : rowsIn(one))),
);

/** @type {(row: Element) => boolean} */
const isHeaderRow = (row) =>
  parentOf(row)?.localName === "thead" ||
  (row.localName === "tr"
    ? childElements(row).every((cell) => cell.localName === "th" || !textOf(cell)) &&
      row === parentOf(row)?.firstElementChild &&
      row.querySelector(":scope > th") !== null
    : row.querySelector("[role=columnheader]") !== null);

/**
 * Each row's cells by column, where some cells reach down into the rows below.
 * @type {(table: Element) => Map<Element, Element[]> | undefined}
 */
const spannedLayout = remembered((table) => {
  if (!(table instanceof HTMLTableElement) || !table.querySelector("[rowspan]:not([rowspan='1'])")) return undefined;
  const rows = [...table.rows];
  /** @type {Element[][]} */
  const slots = rows.map(() => []);
  rows.forEach((row, top) => {
    for (const cell of row.cells) {
      let left = 0;
      while (slots[top][left]) left++;
      for (const below of slots.slice(top, cell.rowSpan ? top + cell.rowSpan : undefined))
        for (let column = left; column < left + Math.min(cell.colSpan, 32); column++) below[column] = cell;
    }
  });
  return new Map(rows.map((row, index) => [row, slots[index]]));
});

/** @type {(table: Element, row: Element) => Element[]} */
function slotsOf(table, row) {
  const slots = spannedLayout(table)?.get(row) ?? [];
  if (!slots.length)
    for (const { cell, column, span } of cellsOf(row)) for (let at = 0; at < span; at++) slots[column + at] = cell;
  return slots;
}

/**
 * A header's own words, without the signs and buttons by which its column is sorted.
 * @type {(text: string) => string}
 */
const plainHeader = (text) => text.replace(/[▲▼△▽▴▾↑↓↕⇅⬆⬇\p{Co}]/gu, "").trim();

/** @type {(table: Element) => string[]} */
function headersFor(table) {
  const rows = table instanceof HTMLTableElement ? rowsIn(table).slice(0, 6).filter(isHeaderRow) : [];
  const first = rowsIn(table).find((row) => !isHeaderRow(row));
  const levels = rows
    .filter((row) => parentOf(row)?.localName === "thead" || row === rowsIn(table)[0])
    .map((row) =>
      slotsOf(table, row).map((cell) => (styleOf(cell).display === "none" ? "" : plainHeader(textOf(cell)))),
    );
  const width = Math.max(0, ...levels.map((level) => level.length), first ? slotsOf(table, first).length : 0);
  const above = (/** @type {number} */ column) => [...new Set(levels.map((level) => level[column]).filter(Boolean))];
  const own = levels.length
    ? Array.from({ length: width }, (_, column) => above(column).at(-1) ?? "")
    : headersOfTable(table).map(plainHeader);
  if (!own.some(Boolean)) return Array.from({ length: width }, (_, column) => `Column ${column + 1}`);
  // Two columns of one header are told apart by the headers over them, or else by their order.
  const isShared = (/** @type {string[]} */ all, /** @type {string} */ one) =>
    all.indexOf(one) !== all.lastIndexOf(one);
  const grouped = own.map((header, column) => (header && isShared(own, header) && above(column).join(" ")) || header);
  return grouped.map((header, column) => {
    const earlier = grouped.slice(0, column).filter((other) => other === header).length;
    return header && earlier ? `${header} ${earlier + 1}` : header;
  });
}

/** @type {(row: Element) => number} */
const indexOf = (row) => Number(attribute(row, "aria-rowindex"));

/** @type {(table: Element) => Element[]} */
function dataRowsOf(table) {
  const isData = (/** @type {Element} */ row) =>
    parentOf(row)?.localName !== "tfoot" && !isHeaderRow(row) && isRendered(row);
  const rows = rowsIn(table).filter(isData);
  // A grid that draws only the rows in view may keep them in any order, and each in several parts.
  if (rows.every(indexOf))
    return [...Map.groupBy(rows, indexOf)].sort(([one], [other]) => one - other).map(([, [row]]) => partsOfRow(row)[0]);
  return rows[0] && styleOf(rows[0]).position === "absolute"
    ? rows.sort((one, other) => boxOf(one).y - boxOf(other).y)
    : rows;
}

/**
 * A header that stays in view while the rows scroll may be a table of its own.
 * @type {(table: Element) => boolean}
 */
export function isOnlyHeader(table) {
  const levels = [table, parentOf(table), parentOf(parentOf(table) ?? table)];
  const after = levels.map((level) => level?.nextElementSibling).find(Boolean);
  const body = after && [after, ...descendants(after)].find(isTable);
  return rowsIn(table).every(isHeaderRow) && Boolean(body && textOf(after) === textOf(body));
}

/** @type {(table: Element) => List} */
export function tableAsList(table) {
  const headers = headersFor(table);
  const rows = dataRowsOf(table);
  const stated = Number(attribute(table, "aria-rowcount"));
  /** @type {List["cellsIn"]} */
  const cellsIn = (row) => {
    const slots = slotsOf(table, row);
    const isBanner =
      headers.length > 2 &&
      new Set(slots.filter((cell) => cell && textOf(cell))).size <= 1 &&
      slots.length > new Set(slots).size;
    const isSpanning = headers.length > 1 && slots.length > 1 && new Set(slots).size === 1;
    if (isBanner || isSpanning) return new Map();
    const isOwn = (/** @type {Element} */ cell, /** @type {number} */ column) =>
      headers[column] && slots[column - 1] !== cell;
    return new Map(slots.flatMap((cell, column) => (isOwn(cell, column) ? [[headers[column], cellFrom(cell)]] : [])));
  };
  return {
    root: table,
    item: "",
    rows,
    cellsIn,
    columns: () => headers.filter(Boolean).map((key) => ({ key, name: key })),
    indexOf: (row) => indexOf(row) || undefined,
    total: stated > 0 ? stated - Math.max(headerRowsOf(table).length, 1) : undefined,
  };
}
