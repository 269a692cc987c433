// Reports what a person wants read.

import { describeList, describeValue, findValues } from "../read/readables.js";
import { localeOf } from "../read/locale.js";
import { labelOfValue, valueOf } from "../read/values.js";
import { positionOf } from "../dom.js";
import { finishReporting, report } from "./reporter.js";

/** @typedef {import("../read/lists.js").List} List */

const MOST_AROUND = 40;
const MOST_ROWS = 200;

/**
 * @param {Element} holder
 * @param {{name?: string, types?: Record<string, string>, part?: string}} wish
 * @param {number} [began]
 */
export function reportValueRead(holder, wish, began = Date.now()) {
  finishReporting();
  const distance = (/** @type {Element} */ other) => Math.abs(positionOf(other) - positionOf(holder));
  const others = findValues({ kind: "value", label: labelOfValue(holder).text }).filter((one) => one !== holder);
  const around = [holder, ...others.sort((one, other) => distance(one) - distance(other)).slice(0, MOST_AROUND)];
  const what = { type: "read", ...wish, reading: { value: valueOf(holder), locale: localeOf(holder) } };
  report({ what, began, element: describeValue(holder), around: around.map(describeValue) });
}

/**
 * The first rows of a list, as a `Reading` of the contract.
 * @type {(list: List, most: number) => {columns: {key: string, name: string}[], rows: {text?: string}[][]}}
 */
export function sampleOf(list, most) {
  const rows = list.rows
    .slice(0, MOST_ROWS)
    .map(list.cellsIn)
    .filter((row) => row.size);
  const columns = list.columns(list.rows.slice(0, MOST_ROWS));
  return { columns, rows: rows.slice(0, most).map((row) => columns.map(({ key }) => row.get(key) ?? {})) };
}

/**
 * @param {List} list
 * @param {{name?: string, types?: Record<string, string>, next?: object}} wish
 * @param {number} [began]
 */
export function reportListRead(list, wish, began = Date.now()) {
  finishReporting();
  const element = describeList(list);
  report({ what: { type: "read", ...wish, reading: sampleOf(list, MOST_ROWS) }, began, element, around: [element] });
}
