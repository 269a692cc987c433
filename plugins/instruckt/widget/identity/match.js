// Finds the element that an identity was written down for, or none. Place alone never decides.
import { rootAt } from "../anchor.js";
import { ENOUGH_AROUND, VERSION } from "./identify.js";
import { areEqual, echoes, isRewording, leadOf } from "./marks.js";
import { openerOf } from "./openers.js";
import { UNCHANGED, fitOfRow } from "./rows.js";
import { CAPTIONED, HEADING, lineOf, namesOf, ownersOf } from "./survey.js";

/** @typedef {import("./types.js").Identity} Identity */
/** @typedef {import("./types.js").Leeway} Leeway */
/** @typedef {import("./survey.js").Survey} Survey */

/** A mark that more elements have than this leads nowhere. */
const MOST_HOLDERS = 200;
/** Each kind of evidence outweighs all those after it. */
const WEIGHTS = { rows: 1000, shown: 200, words: 100, name: 50, tag: 20, surroundings: 10, place: 1, size: 0.5 };

/**
 * The rows around an element that are the identity's, or nothing if one is missing.
 * @param {Identity} was
 * @param {Element} element
 * @param {Survey} survey
 */
function rowsAround(was, element, survey) {
  let line = ownersOf(element);
  const found = [];
  for (const wanted of was.rows) {
    const fits = line.map((outer) => fitOfRow(wanted, outer, survey));
    const fit = Math.max(0, ...fits);
    if (!fit) return undefined;
    // Of wrappers that show the same, the row is the one that has its like.
    const alike = line.filter((_, index) => fits[index] === fit);
    const row = alike.find(survey.isRow) ?? alike[0];
    found.push({ row, fit });
    line = line.slice(line.indexOf(row) + 1);
  }
  return found;
}

/**
 * Whether an element has the identity's place in its row, or undefined if it is in another column.
 * @param {Identity} was
 * @param {Element} element
 * @param {Element} row
 * @param {Survey} survey
 */
function hasPlaceInRow({ column, path = [] }, element, row, survey) {
  const now = survey.placeIn(element, row);
  const goesByName = column?.name && survey.columnsOf(row).filter((name) => name === column.name).length === 1;
  const isInColumn = goesByName ? now.column?.name === column.name : now.column?.index === column?.index;
  return isInColumn ? areEqual(now.path, path) : undefined;
}

/**
 * The share of the identity's surroundings that an element in no row has, or 0 if it may be another record's.
 * @param {Identity} was
 * @param {Element} element
 * @param {Survey} survey
 * @param {{ isAlike: boolean, leeway: Leeway }} facts
 */
function surroundingsKept({ around = [], captions = [], heading, lead_in = [] }, element, survey, { isAlike, leeway }) {
  const now = survey.around(element, 2 * ENOUGH_AROUND);
  const others = around.filter((mark) => !heading?.includes(mark));
  const lost = others.filter((mark) => !echoes(now, mark));
  const kept = others.length ? 1 - lost.length / others.length : 1;
  const onlyCaptionsChanged = lost.every((mark) => captions.includes(mark));
  const isCaptioned = element.closest(CAPTIONED) !== null;
  const isUnderIt = heading === undefined || isRewording(heading, survey.headingOf(element) ?? "");
  const before = [...survey.leadInOf(element), ...now];

  const vetoes = {
    // A heading names what follows it, whatever that is.
    strangeSurroundings: kept < 0.5 && !(isAlike && element.closest(HEADING)),
    changedWithItsSurroundings: !isAlike && !isCaptioned && !onlyCaptionsChanged,
    otherHeading: !isUnderIt && !(leeway === "edits" && onlyCaptionsChanged && others.length > 1),
    otherLeadIn: leeway !== "edits" && !lead_in.every((mark) => echoes(before, mark)),
    changedWithNoLabel: leeway !== "edits" && !isAlike && !isCaptioned && !lead_in.length,
  };
  return Object.values(vetoes).some(Boolean) ? 0 : Math.max(kept, 0.1);
}

/**
 * @param {Identity} was
 * @param {Element} element
 * @param {Survey} survey
 * @param {Leeway} leeway
 * @returns {number} How well an element fits, or 0 if it is another or may be.
 */
function scoreOf(was, element, survey, leeway) {
  const rows = rowsAround(was, element, survey);
  if (!rows || (leeway === "nothing" && rows.some(({ fit }) => fit < UNCHANGED))) return 0;
  const [marks, names] = [survey.marksOf(element), namesOf(element)];
  const isSelected = element.matches(was.selectors.at(-1) ?? "*");
  const place = rows.length ? hasPlaceInRow(was, element, rows[0].row, survey) : isSelected;
  const facts = {
    words: was.marks.length > 0 && areEqual(was.marks, marks),
    name: Object.entries(was.names).some(([name, value]) => names[name] === value),
    tag: element.localName === was.tag,
    shown: element.checkVisibility(),
    size: element.getElementsByTagName("*").length === was.size,
  };
  const isReworded = was.marks.filter((mark) => echoes(marks, mark)).length * 2 > was.marks.length;
  const isSuggested = facts.words || facts.name || (facts.tag && (place || (isReworded && rows.length > 0)));
  if (place === undefined || !isSuggested) return 0;

  const isAlike = facts.words || isReworded || (!was.marks.length && !marks.length);
  const beside = (rows.length ? was.rows[0].marks : (was.around ?? [])).filter((mark) => !was.marks.includes(mark));
  const isNeighbourThatMovedUp = !isAlike && beside.includes(marks[0]);
  const isInOtherTab = was.tab !== undefined && !isRewording(was.tab, survey.tabOf(element) ?? was.tab);
  if (isNeighbourThatMovedUp || isInOtherTab || (leeway === "nothing" && !isAlike)) return 0;

  const kept = rows.length ? 1 : surroundingsKept(was, element, survey, { isAlike, leeway });
  if (!kept) return 0;
  const opener = was.opener && openerOf(element);
  if (was.opener && opener && !isOpener(was.opener, opener, survey)) return 0;

  const nearest = rows.length ? [] : survey.around(element, ENOUGH_AROUND);
  const weighed = {
    ...facts,
    rows: rows.reduce((sum, { fit }) => sum + fit, 0),
    surroundings: (kept + Number(nearest[0] === was.around?.[0])) / 2,
    place: Number(place) + Number(isSelected),
  };
  return Object.entries(WEIGHTS).reduce(
    (sum, [name, weight]) => sum + weight * Number(weighed[/** @type {keyof WEIGHTS} */ (name)]),
    0,
  );
}

/** @type {(was: Identity, opener: import("./openers.js").Opener, survey: Survey) => boolean} */
function isOpener(was, { control, row }, survey) {
  const lead = leadOf(was.rows[0]?.telling ?? []);
  if (lead && row && !echoes(row, lead)) return false;
  // What was pressed outside any row, such as a button that closed something, says nothing of rows.
  const saysNothing = !control.isConnected || (was.rows.length > 0 && !lineOf(control).some(survey.isRow));
  return saysNothing || scoreOf(was, control, survey, "edits") > 0;
}

/**
 * The elements worth a closer look: those that show its words or have its names, and all in the rows that may be its.
 * @param {Identity} was
 * @param {Document | ShadowRoot} root
 * @param {Survey} survey
 */
function candidatesFor(was, root, survey) {
  const holdersOf = (/** @type {string[]} */ marks) =>
    marks.map((mark) => survey.holdersIn(root).get(mark) ?? []).filter(({ length }) => length <= MOST_HOLDERS);
  const selected = [...root.querySelectorAll(was.selectors.at(-1) ?? "*")];
  const [row] = was.rows;
  if (!row) {
    const named = Object.entries(was.names).map(([name, value]) => `[${name}="${CSS.escape(value)}"]`);
    const holders = holdersOf(was.marks.slice(0, 2)).flat();
    const around = holders.flatMap(lineOf).filter((outer) => outer.localName === was.tag);
    return new Set([...selected, ...holders, ...around, ...(named.length ? root.querySelectorAll(named.join()) : [])]);
  }
  const rowsOf = (/** @type {Element[]} */ inner) => inner.flatMap(lineOf).filter((it) => it.localName === row.tag);
  const own = rowsOf([...selected, ...holdersOf(row.telling.length ? row.telling : row.marks).flat()]);
  const neighbours = rowsOf(holdersOf([row.before, row.after].map((it) => leadOf(it ?? []) ?? "")).flat());
  const fields = rowsOf([...root.querySelectorAll("input")].filter(({ value }) => row.telling.includes(value)));
  const rows = new Set([...own, ...fields, ...neighbours.flatMap((it) => survey.neighboursOf(it))]);
  return new Set([...rows].flatMap((it) => (it && fitOfRow(row, it, survey) ? [it, ...it.querySelectorAll("*")] : [])));
}

/**
 * @param {Identity} was
 * @param {Survey} survey
 * @param {Leeway} leeway
 * @returns {Element | null} None if two fit equally well, or if a newer widget wrote the identity.
 */
export function match(was, survey, leeway) {
  const root = was.version <= VERSION && rootAt(was.selectors);
  const scored = [...(root ? candidatesFor(was, root, survey) : [])]
    .map((element) => ({ element, score: scoreOf(was, element, survey, leeway) }))
    .sort((one, other) => other.score - one.score);
  return scored[0]?.score > (scored[1]?.score ?? 0) ? scored[0].element : null;
}
