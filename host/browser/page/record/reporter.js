// What the recorder tells the host, and when a document is recorded at all.

import { answersCaptcha } from "../captcha.js";
import { changeListeners, later, unnoticed, watchChanges } from "../changes.js";
import { concealFields, reveal } from "../conceal.js";
import { describe } from "../describe.js";
import { descendants, focusedElement, forget, holds, holdsValue, listen, positionOf } from "../dom.js";
import { asksForLogin, takeNews } from "../messages.js";
import { hiddenPeersOf, plainPeersOf } from "../peers.js";
import { listAround } from "../read/lists.js";
import { nextPageOf } from "../read/pagers.js";
import { describeList } from "../read/readables.js";
import { isActionable, nameOf, roleOf, surfaceOf } from "../roles.js";
import { codeBoxes, faceOf } from "../secrets.js";
import { removeBadge, showBadge } from "./badge.js";
import { hoversFor, mouseArrived, pageChanged, personActed } from "./hover.js";

/**
 * @typedef {{element: any, around: object[], asks_for_login: boolean, listed?: object}} Sight An element, before the
 *   page could react.
 * @typedef {{began: number, sight: Sight, hovers: Sight[], isCaptcha?: boolean}} Approach `began` is in Unix
 *   milliseconds.
 */

/** Describing them holds up the person's click. */
const MOST_AROUND = 60;

/** How soon after a click a change of the page counts as its doing. */
const REACTION_TIME = 250;
const DOUBLE_CLICK_GAP = 250;

const recorder = { on: false, newsDue: false, hasActed: false };
/** The last press, if it was on something that does not look clickable. */
const plainPress = { at: -Infinity, reported: false, reacted: false };
/** Lists whose options depend on what the person did before. @type {WeakSet<Node>} */
export const refilled = new WeakSet();
/** Each reports what has been begun and not reported yet. @type {(() => void)[]} */
export const unfinished = [];
/**
 * Each reports what can only be told once the person has gone on, as the document or the recording ends.
 * @type {(() => void)[]}
 */
export const lastWords = [];
/** Describing takes time, and several listeners may ask. @type {{event?: Event, looks: Map<Element, Approach>}} */
const present = { looks: new Map() };
/**
 * What was seen at the last whole click, and at a press since. A page that times double clicks by itself would miss one
 * whose second press waited for another look around.
 * @type {{releasedAt: number, looks: Map<Element, Approach>, next: Map<Element, Approach>}}
 */
const pressed = { releasedAt: -Infinity, looks: new Map(), next: new Map() };
/** @type {Set<() => void>} */
const stirWaiters = new Set();

export const isRecording = () => recorder.on;

/** @type {(fields: object) => void} */
export function report(fields) {
  const event = { title: document.title, viewport: { width: innerWidth, height: innerHeight }, ...fields };
  /** @type {any} */ (globalThis).backlotReport(
    JSON.stringify(event, (_, part) => (typeof part === "string" ? part.toWellFormed() : part)),
  );
}

/**
 * Hears real events while the document is recorded.
 * @type {(types: string, listener: (event: any) => void) => void}
 */
export function hear(types, listener) {
  listen(types, (event) => {
    if (!recorder.on) return;
    forget();
    listener(event);
  });
}

/** @type {(element: Element) => Sight} */
function sightOf(element) {
  const likeness = (/** @type {Element} */ other) =>
    Number(roleOf(other) === roleOf(element)) + Number(nameOf(other) === nameOf(element));
  const distance = (/** @type {Element} */ other) => Math.abs(positionOf(other) - positionOf(element));
  const controls = [...new Set([...plainPeersOf(element), ...descendants(document).filter(isActionable)])].filter(
    surfaceOf,
  );
  controls.push(...hiddenPeersOf(element));
  const nearest = controls.sort((one, other) => distance(one) - distance(other)).slice(0, 10 * MOST_AROUND);
  const around = nearest.sort((one, other) => likeness(other) - likeness(one)).slice(0, MOST_AROUND);
  return {
    element: describe(element),
    around: around.sort((one, other) => positionOf(one) - positionOf(other)).map(describe),
    asks_for_login: asksForLogin(),
    listed: window.event?.type === "pointerdown" ? listedAround(element) : undefined,
  };
}

/**
 * A `Listed` of the contract. What is done to two rows may be meant for all.
 * @type {(element: Element) => object | undefined}
 */
function listedAround(element) {
  const list = listAround(element);
  const row = list?.rows.find((one) => holds(one, element));
  if (!list || !row || list.rows.length < 2) return undefined;
  const [cells, columns, next] = [list.cellsIn(row), list.columns([row]), nextPageOf(list)];
  const reading = { columns, rows: [columns.map(({ key }) => cells.get(key) ?? {})] };
  return { list: describeList(list), reading, next: next && describe(next) };
}

/**
 * Looks at an element that the person is about to act on. The boxes of a code are one field, known by the first.
 * @type {(target: Element) => Approach}
 */
export function approach(target) {
  const element = codeBoxes(target)?.[0] ?? target;
  watchChanges();
  const { event } = window;
  if (!event || present.event !== event) Object.assign(present, { event, looks: new Map() });
  const isPress = event?.type === "pointerdown";
  const first = isPress && event.timeStamp - pressed.releasedAt < DOUBLE_CLICK_GAP && pressed.looks.get(element);
  const approached = present.looks.get(element) ?? {
    began: Date.now(),
    isCaptcha: answersCaptcha(element),
    hovers: hoversFor(element).map(sightOf),
    sight: first ? { ...first.sight, element: describe(element) } : sightOf(element),
  };
  present.looks.set(element, approached);
  if (isPress) pressed.next = present.looks;
  return approached;
}

export function reportNews() {
  forget();
  const { messages, invalid } = takeNews();
  for (const message of messages) report({ what: { type: "message", ...message } });
  for (const field of invalid) report({ what: { type: "invalid", ...field } });
}

/** @type {(what: object, approached: Approach) => void} */
export function reportAction(what, { began, sight, hovers, isCaptcha }) {
  if (isCaptcha) return;
  for (const hover of hovers.splice(0)) report({ what: { type: "hover" }, began, ...hover });
  report({ what, began, ...sight });
  recorder.hasActed = plainPress.reported = true;
  reportReaction();
}

/**
 * Says what the gestures since `began` came to.
 * @type {(what: object, began: number, sight: Sight) => void}
 */
export const reportSummary = (what, began, sight) => report({ what, began, ...sight });

/** @param {boolean} isPlain */
export function notePress(isPlain) {
  Object.assign(plainPress, { at: isPlain ? performance.now() : -Infinity, reported: false, reacted: false });
}

function reportReaction() {
  if (!plainPress.reported || !plainPress.reacted) return;
  notePress(false);
  report({ what: { type: "reacted" } });
}

export function finishReporting() {
  for (const finish of unfinished) finish();
}

function finishForGood() {
  finishReporting();
  for (const finish of lastWords) finish();
}

function stir() {
  for (const waiter of [...stirWaiters]) waiter();
}

/** Waits until the document may look different, or for a second. */
export function nextStir() {
  return new Promise((resolve) => {
    const finish = () => resolve(stirWaiters.delete(finish));
    stirWaiters.add(finish);
    later(finish, 1000);
  });
}

/** @type {(node: Node) => boolean} */
const mayBringField = (node) =>
  node instanceof Element &&
  (holdsValue(node) || node.shadowRoot !== null || node.querySelector("input, textarea, [contenteditable]") !== null);

/** @param {MutationRecord[]} records */
function noticeChange(records) {
  if (!recorder.on) return;
  forget();
  // Before the page is drawn again: a "show" toggle, a new field, or a character of a code.
  if (
    faceOf(focusedElement()).length ||
    records.some((record) => record.attributeName === "type" || [...record.addedNodes].some(mayBringField))
  )
    unnoticed(concealFields);
  pageChanged(records);
  for (const { target, type } of records)
    if (recorder.hasActed && type === "childList" && target instanceof HTMLSelectElement) refilled.add(target);
  // A page marks the field that has lost the keyboard by its attributes alone.
  const shows = (/** @type {MutationRecord} */ { target, attributeName }) =>
    !attributeName || !(target instanceof Element && (holdsValue(target) || target.querySelector("input")));
  plainPress.reacted ||= performance.now() - plainPress.at < REACTION_TIME && records.some(shows);
  reportReaction();
  stir();
  if (recorder.newsDue) return;
  recorder.newsDue = true;
  later(() => {
    recorder.newsDue = false;
    if (!recorder.on) return;
    showBadge();
    reportNews();
  }, 20);
}

function watchDocument() {
  forget();
  watchChanges();
  showBadge();
  noticeChange([]);
}

export function startRecording() {
  if (recorder.on) return;
  recorder.on = true;
  if (document.readyState === "loading") return;
  takeNews();
  watchDocument();
}

export function stopRecording() {
  if (!recorder.on) return;
  forget();
  finishReporting();
  reportNews();
  finishForGood();
  recorder.on = false;
  removeBadge();
  unnoticed(reveal);
}

changeListeners.add(noticeChange);
hear("DOMContentLoaded", watchDocument);
hear("invalid click keyup", () => later(() => noticeChange([]), 0));
hear("pointerdown keydown", personActed);
hear("pointerup", (event) => Object.assign(pressed, { releasedAt: event.timeStamp, looks: pressed.next }));
hear("focusin", () => unnoticed(concealFields));
hear("scroll", () => (showBadge(), stir()));
hear("beforeunload pagehide", finishForGood);
hear("mouseover", (event) => {
  mouseArrived(event.composedPath()[0]);
  stir();
});
/** @type {any} */ (globalThis).navigation?.addEventListener("navigate", (/** @type {any} */ event) => {
  if (recorder.on && event.isTrusted && event.navigationType === "traverse" && !event.userInitiated)
    report({ steered: true });
});
