// Reads a calendar by what every one shows: the numbers of a month in rows of seven, and that month's name.

import {
  attribute,
  boxOf,
  closest,
  descendants,
  holds,
  isFloating,
  parentOf,
  remembered,
  selectAll,
  textOf,
} from "../dom.js";
import { takesText } from "../roles.js";
import { rawValue } from "../secrets.js";
import { isLegible, ownText } from "./arrivals.js";
import { dayIn, monthOfDay, monthsNamed } from "./dates.js";
import { heldBy, textsShownBy, widgetOf } from "./widgets.js";

/**
 * @typedef {object} Sheet One month of a calendar.
 * @property {number} month As `dates.js` counts them.
 * @property {Element[]} days From the first.
 * @property {Element} grid What holds them, and the days of the months beside it.
 */

/** A day that no month can be taken for. */
const MIDDLE = 15;

/** @type {(element: Element) => number} */
const numberOf = (element) => (/^\d\d?$/.test(ownText(element)) ? Number(ownText(element)) : 0);

/** @type {(element: Element) => number} */
const acrossOf = (element) => boxOf(element).x + boxOf(element).width / 2;

/** @type {(numbers: Element[], start: number) => Element[]} */
function runFrom(numbers, start) {
  const days = [numbers[start]];
  for (let index = start + 1, skipped = 0; index < numbers.length && skipped < 2; index++) {
    // The number of a week begins its row, and may be that of the day after it.
    const [one, next] = [numbers[index], numbers[index + 1]];
    const isWeek = next && numberOf(next) === numberOf(one) && acrossOf(next) > acrossOf(one);
    const follows = numberOf(numbers[index]) === days.length + 1 && !isWeek;
    skipped = follows ? 0 : skipped + 1;
    if (follows) days.push(numbers[index]);
  }
  return days;
}

/** @type {(days: Element[]) => boolean} */
const isMonth = (days) =>
  days.length >= 28 &&
  days.length <= 31 &&
  Math.abs(acrossOf(days[9]) - acrossOf(days[16])) < 8 &&
  Math.abs(acrossOf(days[9]) - acrossOf(days[10])) >= 8;

/** @type {(day: Element, grid: Element) => number | undefined} */
function monthByAttributes(day, grid) {
  for (let cell = /** @type {Element | null} */ (day); cell && cell !== grid; cell = parentOf(cell)) {
    const names = cell.getAttributeNames().filter((name) => /^(aria-label|title|datetime|value|data-.*)$/.test(name));
    const months = names.flatMap((name) => monthOfDay(attribute(/** @type {Element} */ (cell), name), MIDDLE) ?? []);
    if (months.length) return months[0];
  }
  return undefined;
}

/**
 * The least that holds some days and the name of a month above them, and the months that it names.
 * @type {(grid: Element, days: Element[]) => {whole: Element, months: number[]} | undefined}
 */
function headingOver(grid, days) {
  const said = (/** @type {Element} */ one) => (one.matches("select, input") ? rawValue(one) : ownText(one));
  for (
    let outer = /** @type {Element | null} */ (grid), depth = 0;
    outer && depth < 6;
    outer = parentOf(outer), depth++
  ) {
    const isAbove = (/** @type {Element} */ one) => holds(one, grid) || boxOf(one).bottom <= boxOf(days[0]).top + 2;
    const above = [outer, ...descendants(outer)].filter((one) => isLegible(one) && isAbove(one));
    const months = monthsNamed(above.map(said).join(" "));
    if (months.length) return { whole: outer, months };
  }
  return undefined;
}

/** @type {(grid: Element, runs: Element[][], days: Element[]) => number | undefined} */
function monthByHeading(grid, runs, days) {
  const { whole, months } = headingOver(grid, days) ?? {};
  const sheets = runs.filter(([first]) => whole && holds(whole, first));
  return months?.length === sheets.length ? months[sheets.indexOf(days)] : undefined;
}

/**
 * A sheet's calendar, with its heading and the buttons that turn it.
 * @type {(sheet: Sheet) => Element | undefined}
 */
export const calendarOver = ({ grid, days }) => headingOver(grid, days)?.whole;

/** @type {(element: Element) => boolean} */
export const isCalendar = (element) =>
  /27\D*28/.test(textOf(element)) && sheetsOf(document).some((sheet) => calendarOver(sheet) === element);

/**
 * The months that are in sight, as far as it can be told which they are.
 * @type {(root: Document) => Sheet[]}
 */
export const sheetsOf = remembered((root) => {
  const numbers = descendants(root).filter((one) => numberOf(one) && isLegible(one) && !one.closest("th"));
  const starts = numbers.flatMap((one, index) =>
    numberOf(one) === 1 && numberOf(numbers[index + 1] ?? one) !== 1 ? index : [],
  );
  const runs = starts.map((start) => runFrom(numbers, start)).filter(isMonth);
  // The first week of a year has the number 1 too, and begins a second run over the same days.
  const distinct = runs.filter((days, index) => runs[index + 1]?.[MIDDLE] !== days[MIDDLE]);
  return distinct.flatMap((days) => {
    const grid = closest(days[0], (outer) => holds(outer, days[27])) ?? days[0];
    const month = monthByAttributes(days[MIDDLE - 1], grid) ?? monthByHeading(grid, distinct, days);
    return month === undefined ? [] : { month, days, grid };
  });
});

/**
 * The day that an element shows or is a part of, and the number that stands for it.
 * @type {(element: Element) => {day: string, number: Element, sheet: Sheet} | undefined}
 */
export function dayAround(element) {
  const numbersIn = (/** @type {Element} */ outer) => [outer, ...descendants(outer)].filter(numberOf);
  const cell = closest(element, (outer) => numbersIn(outer).length > 0);
  const [number, other] = cell ? numbersIn(cell) : [];
  const sheet = number && !other ? sheetsOf(document).find(({ grid }) => holds(grid, number)) : undefined;
  if (!sheet) return undefined;
  const isBefore = Boolean(number.compareDocumentPosition(sheet.days[0]) & Node.DOCUMENT_POSITION_FOLLOWING);
  const month = sheet.month + (sheet.days.includes(number) ? 0 : isBefore ? -1 : 1);
  return { day: dayIn(month, numberOf(number)), number, sheet };
}

/**
 * What a control and the fields beside it hold, which for a range are two.
 * @type {(control: Element) => string}
 */
export function daysShownBy(control) {
  const widget = widgetOf(control);
  const fields = selectAll("input").filter((one) => takesText(one) && holds(parentOf(widget) ?? widget, one));
  const isPopup = (/** @type {Element} */ one) =>
    isFloating(one) && sheetsOf(document).some(({ grid }) => holds(one, grid));
  return [
    heldBy(control),
    ...fields.filter((one) => one !== control).map(rawValue),
    ...textsShownBy(widget, isPopup),
  ].join(" ");
}
