// Whether a row is the one that was written down. Paging, sorting and filtering put another in its place, and a fix may
// change its words, so each way to recognise one is a rule of its own.
import { areEqual, echoes, isCode, leadOf } from "./marks.js";

/** @typedef {import("./types.js").Row} Row */
/** @typedef {{ marks: string[], neighbours: (string[] | undefined)[], count: number }} Seen */
/** @typedef {(was: Row, now: Seen) => boolean} Rule */

/** @type {(marks: string[], wanted: string[]) => boolean} */
const holdsAll = (marks, wanted) => wanted.every((mark) => marks.includes(mark));

/** @type {(telling: string[], marks: string[]) => boolean} Its name and half of the rest, or one of its codes. */
function isRecognised(telling, marks) {
  const kept = telling.filter((mark) => echoes(marks, mark));
  const keepsName = kept.includes(leadOf(telling) ?? "") && 2 * kept.length >= telling.length;
  return keepsName || telling.some((mark) => isCode(mark) && marks.includes(mark));
}

/** @type {(was: Row, now: Seen, isKnown: (telling: string[], marks: string[]) => boolean) => boolean} */
function standsWhereItStood({ before, after, count }, { neighbours, count: countNow }, isKnown) {
  const isSame = (/** @type {string[] | null} */ telling, /** @type {number} */ side) => {
    const marks = neighbours[side];
    return telling && marks ? telling.length > 0 && isKnown(telling, marks) : !telling && !marks;
  };
  return count === countNow && count > 1 && [before, after].every(isSame);
}

/** @type {Rule} */
const isUnchanged = (was, now) => areEqual(was.marks, now.marks);

/** @type {Rule} As when buttons appear under the pointer. */
function onlyGainedOrLost(was, { marks }) {
  const lead = leadOf(was.telling);
  if (lead === undefined || marks[was.marks.indexOf(lead)] !== lead) return false;
  return holdsAll(marks, was.marks) || holdsAll(was.marks, marks);
}

/** @type {Rule} Only what it shares with its like has changed, or the number before it, which is its rank. */
function keepsAllThatTellsIt(was, { marks }) {
  const telling = was.telling.filter((mark) => !(mark === was.marks[0] && /^\d{1,3}\.?$/.test(mark)));
  return telling.length > 1 && holdsAll(marks, telling);
}

/** @type {Rule} */
function keepsItsNameAndCode({ telling }, { marks }) {
  const kept = telling.filter((mark) => marks.includes(mark));
  return (
    kept.length > 1 &&
    kept.includes(leadOf(telling) ?? "") &&
    kept.some(isCode) &&
    holdsAll(marks, telling.filter(isCode))
  );
}

/** @type {Rule} */
const isRewordedInPlace = (was, now) =>
  isRecognised(was.telling, now.marks) && standsWhereItStood(was, now, isRecognised);

/** @type {Rule} With nothing beside it, it has only its own words to go by. */
const isRewordedAlone = ({ telling, count }, now) =>
  count === 1 &&
  now.count === 1 &&
  telling.some((mark) => now.marks.includes(mark)) &&
  telling.every((mark) => echoes(now.marks, mark));

/** @type {Rule} The last of a list is not known so: when it is removed, the first of the next page takes its place. */
const isRenamedInPlace = (was, now) =>
  was.telling.length === 1 &&
  was.after !== null &&
  standsWhereItStood(was, now, (telling, marks) => holdsAll(marks, telling));

/** The surest first. */
const RULES = [
  isUnchanged,
  onlyGainedOrLost,
  keepsAllThatTellsIt,
  keepsItsNameAndCode,
  isRewordedInPlace,
  isRewordedAlone,
  isRenamedInPlace,
];

export const UNCHANGED = RULES.length;

/**
 * @param {Row} was
 * @param {Element} row
 * @param {import("./survey.js").Survey} survey
 * @returns {number} From `UNCHANGED` down to 0, for another row.
 */
export function fitOfRow(was, row, survey) {
  if (row.localName !== was.tag) return 0;
  const now = {
    marks: survey.rowMarksOf(row),
    get neighbours() {
      return survey.neighboursOf(row).map((other) => other && survey.rowMarksOf(other));
    },
    get count() {
      return survey.likesOf(row).length;
    },
  };
  const rank = RULES.findIndex((rule) => rule(was, now));
  return rank < 0 ? 0 : UNCHANGED - rank;
}
