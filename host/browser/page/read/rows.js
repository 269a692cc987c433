// Goes through the rows of a list, which may draw only those in view, or load more at its end.

import { nextChange, revision, scheduledByPage, untilSeen } from "../changes.js";
import { boxOf, closest, forget, styleOf } from "../dom.js";
import { showsProgress } from "../messages.js";
import { listAt } from "./lists.js";
import { nextPageOf } from "./pagers.js";

/** @typedef {import("./lists.js").List} List */
/** @typedef {Map<string, import("./cells.js").Cell>} Row */

/** One call ends after this long, or with this many rows. */
const TURN_MS = 600;
const MOST_ROWS = 2000;
/** How long a page that has set a timer, or says that it is loading, gets to bring more. */
const DEFERRED_MS = 700;
const LOADING_MS = 3000;

/**
 * How far the last list was read. A row is known again by its index or, without one, by what it says and where it is.
 * `drawn` counts its rows, and `mayGrow` says that it was scrolled since its end was last tried.
 * @type {{first: string, last?: {element: Element, index?: number, says: string, top: number}, scrolled: boolean,
 *   drawn?: number, mayGrow?: boolean}}
 */
let progress = { first: "", scrolled: false };

/** @type {(row: Row) => string} */
const saying = (row) => JSON.stringify([...row.values()].map(({ text, link }) => [text, link]));

/** @type {(row: Row) => boolean} */
const isBlank = (row) => [...row.values()].every(({ text }) => !text || text === "false");

/** @type {(list: List, axis: "X" | "Y") => Element | null} */
function portOf({ root, rows }, axis) {
  const hasMore = (/** @type {Element} */ one) =>
    axis === "Y" ? one.scrollHeight > one.clientHeight + 20 : one.scrollWidth > one.clientWidth + 20;
  const scrolls = (/** @type {Element} */ one) =>
    hasMore(one) && one.clientHeight > 20 && !/^(visible|clip)$/.test(styleOf(one)[`overflow${axis}`]);
  const port = closest(
    rows.at(-1) ?? root,
    (one) => one !== document.body && one !== document.documentElement && scrolls(one),
  );
  return port ?? (axis === "Y" ? document.scrollingElement : null);
}

/** @type {(row: Element, port: Element) => number} */
const topIn = (row, port) =>
  boxOf(row).top + port.scrollTop - (port === document.scrollingElement ? 0 : boxOf(port).top);

/** @type {(port: Element, place: ScrollToOptions) => Promise<boolean>} */
async function scroll(port, place) {
  const before = [port.scrollLeft, port.scrollTop].join();
  port.scrollTo({ ...place, behavior: "instant" });
  if (before === [port.scrollLeft, port.scrollTop].join()) return false;
  await untilSeen();
  return true;
}

/**
 * The place of the first row that has not been read. Nothing if the last that was read is gone.
 * @type {(list: List, port: Element) => number | undefined}
 */
function firstUnread({ rows, cellsIn, indexOf }, port) {
  const { last } = progress;
  if (!last) return 0;
  if (last.index !== undefined) {
    const place = rows.findLastIndex((row) => (indexOf(row) ?? Infinity) <= /** @type {number} */ (last.index)) + 1;
    return place > 0 || indexOf(rows[0] ?? port) === last.index + 1 ? place : undefined;
  }
  const distance = (/** @type {Element} */ row) => Math.abs(topIn(row, port) - last.top);
  const isIt = (/** @type {Element} */ row) => saying(cellsIn(row)) === last.says;
  const kept = rows.lastIndexOf(last.element);
  if (kept >= 0 && isIt(last.element) && distance(last.element) < 2) return kept + 1;
  const [nearest] = rows.filter(isIt).sort((one, other) => distance(one) - distance(other));
  return nearest && rows.indexOf(nearest) + 1;
}

/**
 * A wide grid may draw only the columns in view.
 * @type {(list: () => List, rows: Map<number | undefined, Row>, columns: Map<string, string>) => Promise<void>}
 */
async function readAcross(list, rows, columns) {
  const port = list().root.matches("[aria-colcount]") && !rows.has(undefined) && portOf(list(), "X");
  if (!port || !list().root.contains(port)) return;
  while (await scroll(port, { left: port.scrollLeft + port.clientWidth * 0.7 })) {
    const now = list();
    for (const { key, name } of now.columns()) columns.set(key, name);
    for (const row of now.rows) for (const [key, cell] of now.cellsIn(row)) rows.get(now.indexOf(row))?.set(key, cell);
  }
  await scroll(port, { left: 0 });
}

/**
 * Waits for as long as the page shows a sign of bringing more.
 * @type {(timers: number, hasCome: () => boolean) => Promise<boolean>}
 */
async function awaitMore(timers, hasCome) {
  const began = performance.now();
  const patience = () => (showsProgress() ? LOADING_MS : scheduledByPage().timers > timers ? DEFERRED_MS : 0);
  while (!hasCome() && performance.now() - began < patience()) {
    await nextChange({ since: revision(), timeout: 50 });
    forget();
  }
  return hasCome();
}

/** @type {(list: List, port: Element, from: string) => boolean} */
function canContinue(list, port, from) {
  if (from === "start" || !progress.last) return from === "last";
  const startsAlike = list.rows[0] && saying(list.cellsIn(list.rows[0])) === progress.first;
  return from === "last" || (startsAlike && firstUnread(list, port) !== undefined);
}

/**
 * A `Reading` of the contract. `has_scrolled` tells the host that the page may be asking for more.
 * @type {(root: Element, item: string, from: "start" | "last" | "last_or_start") => Promise<object>}
 */
export async function readRows(root, item, from) {
  const [list, began] = [() => listAt(root, item), performance.now()];
  const portNow = (/** @type {List} */ now) => /** @type {Element} */ (portOf(now, "Y"));
  let now = list();
  const continues = canContinue(now, portNow(now), from);
  if (!continues) {
    progress = { first: "", scrolled: false };
    for (const port of [portOf(now, "X"), portNow(now)]) if (port) await scroll(port, { top: 0, left: 0 });
    now = list();
  }
  /** @type {Row[]} */
  const rows = [];
  const columns = new Map(now.columns().map(({ key, name }) => [key, name]));
  const answer = (/** @type {object} */ more) => ({
    columns: [...columns].map(([key, name]) => ({ key, name })),
    rows: rows.map((row) => [...columns.keys()].map((key) => row.get(key) ?? {})),
    continues,
    total: now.total,
    ...more,
  });
  for (; root.isConnected && rows.length < MOST_ROWS && performance.now() - began < TURN_MS; now = list()) {
    const [port, timers] = [portNow(now), scheduledByPage().timers];
    const start = firstUnread(now, port);
    if (start === undefined) return { is_lost: true };
    const elements = now.rows.slice(start, start + MOST_ROWS - rows.length);
    const fresh = elements.map((element) => ({
      element,
      index: now.indexOf(element),
      top: topIn(element, port),
      row: now.cellsIn(element),
    }));
    // A row that is drawn before its data has come is read once that has.
    const pending = fresh.findIndex(
      ({ row, element }) => row.size > 0 && isBlank(row) && (progress.scrolled || element.ariaBusy),
    );
    const hasFilled = () => !isBlank(list().cellsIn(elements[pending])) || !elements[pending].isConnected;
    if (pending === 0 && (await awaitMore(-1, hasFilled))) continue;
    const ready = (pending > 0 ? fresh.slice(0, pending) : fresh).filter(({ row }) => !isBlank(row));
    if (ready.length) {
      for (const { key, name } of now.columns(elements)) columns.set(key, name);
      const { row, ...place } = ready[ready.length - 1];
      progress.first ||= saying(ready[0].row);
      progress.last = { ...place, says: saying(row) };
      await readAcross(list, new Map(ready.map(({ index, row }) => [index, row])), columns);
      rows.push(...ready.map(({ row }) => row));
      if (start + elements.length < now.rows.length) continue;
    }
    // A page that watches its end asks for more only if it has seen that leave the view.
    if (now.rows.length > (progress.drawn ?? Infinity) && now.total === undefined) await untilSeen();
    progress.drawn = Math.max(progress.drawn ?? 0, now.rows.length);
    // The last row stays in view, so that none can pass unseen. Then comes whatever follows the list.
    const top = ready.length
      ? (progress.last?.top ?? 0) - port.clientHeight / 4
      : port.scrollTop + port.clientHeight / 2;
    const isNear = ready.length > 0 || top < (progress.last?.top ?? 0);
    const hasMoved = isNear && top > port.scrollTop && (await scroll(port, { top }));
    progress.scrolled ||= hasMoved;
    progress.mayGrow ||= hasMoved && now.total === undefined;
    const hasCome = () => (
      (now = list()),
      (firstUnread(now, port) ?? 0) + (ready.length ? 0 : fresh.length) < now.rows.length
    );
    if (hasCome() || (await awaitMore(hasMoved ? timers : Infinity, hasCome))) continue;
    if (hasMoved) return answer({ has_more: true, has_scrolled: true });
    if (ready.length) continue;
    if (progress.mayGrow) {
      // As a person would, it comes to the end once more before taking that for the last.
      const end = port.scrollTop;
      progress.mayGrow = false;
      await scroll(port, { top: end - port.clientHeight });
      await scroll(port, { top: end });
      await awaitMore(timers, hasCome);
      return answer({ has_more: true, has_scrolled: true });
    }
    // An answer that has just come may not be drawn yet.
    if (progress.scrolled && (await untilSeen().then(hasCome))) continue;
    const hasNextPage = nextPageOf(now) !== undefined;
    // A later step looks for its row from the top.
    if (progress.scrolled) port.scrollTo({ top: 0, behavior: "instant" });
    return answer({ has_next_page: hasNextPage });
  }
  return answer({ has_more: true });
}
