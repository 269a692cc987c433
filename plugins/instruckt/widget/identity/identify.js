// Writes down what an element is known by.
import { selectorsOf } from "../anchor.js";
import { withoutSecrets } from "../secrets.js";
import { openerOf } from "./openers.js";
import { Survey, namesOf, ownersOf } from "./survey.js";

/** @typedef {import("./types.js").Identity} Identity */

export const VERSION = 1;
export const ENOUGH_AROUND = 4;

/**
 * @param {Element} row
 * @param {Survey} survey
 * @returns {import("./types.js").Row}
 */
function describeRow(row, survey) {
  const [before, after] = survey.neighboursOf(row).map((other) => (other ? survey.tellingOf(other) : null));
  const [marks, telling] = [survey.rowMarksOf(row), survey.tellingOf(row)];
  return { tag: row.localName, marks, telling, before, after, count: survey.likesOf(row).length };
}

/**
 * @param {Element} element
 * @param {Survey} survey
 */
function surroundingsOf(element, survey) {
  const captions = new Set();
  const around = survey.around(element, ENOUGH_AROUND, captions).slice(0, 2 * ENOUGH_AROUND);
  return {
    around,
    captions: around.filter((mark) => captions.has(mark)),
    heading: survey.headingOf(element),
    lead_in: survey.leadInOf(element),
  };
}

/**
 * @param {Element} element
 * @param {Survey} survey
 * @returns {Identity}
 */
function describe(element, survey) {
  const rows = ownersOf(element).filter(survey.isRow);
  const place = rows.length ? survey.placeIn(element, rows[0]) : surroundingsOf(element, survey);
  return {
    version: VERSION,
    selectors: selectorsOf(element),
    tag: element.localName,
    names: namesOf(element),
    marks: survey.marksOf(element),
    size: element.getElementsByTagName("*").length,
    rows: rows.map((row) => describeRow(row, survey)),
    tab: survey.tabOf(element),
    ...place,
  };
}

/**
 * @param {Element} element
 * @returns {Identity}
 */
export function identify(element) {
  const survey = new Survey(withoutSecrets(element.ownerDocument));
  const opener = openerOf(element)?.control;
  const opened = opener?.isConnected ? describe(opener, survey) : undefined;
  // One dialog is opened from many places. Only a row makes it that row's.
  const counts = opened?.rows.length || element.closest("[role=menu], [role=listbox]");
  return { ...describe(element, survey), opener: counts ? opened : undefined };
}
