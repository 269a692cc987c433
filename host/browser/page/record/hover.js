// Which resting of the mouse revealed what, so that a hover menu is recorded with the hover that opens it.

import { later } from "../changes.js";
import { closest, forget, holds, isShown, parentOf, selectAll } from "../dom.js";
import { controlAround, isActionable } from "../roles.js";
import { veilOver } from "../veils.js";

const MAY_BE_REVEALED = "a, button, input, select, li, [role], [onclick], [tabindex]";
const MOST_WATCHED = 3000;
/** How long after the mouse arrives a script may still open a menu for it. */
const HOVER_DELAY = 700;

/** @type {WeakMap<Node, Element>} */
const revealedBy = new WeakMap();
/** The transparent panel that each was in. @type {WeakMap<Node, Element>} */
const veils = new WeakMap();
/** @type {Element[]} */
let outOfSight = [];
const mouse = { over: /** @type {Element | undefined} */ (undefined), since: 0, actedAt: -Infinity };

/** @type {(element: Element) => boolean} */
const isDrawn = (element) => element.checkVisibility({ visibilityProperty: true }) && !veilOver(element);

/** @type {(trigger: Element | undefined, added?: Node[]) => void} */
function noteRevealed(trigger, added = []) {
  for (const node of [...outOfSight.filter(isDrawn), ...added]) {
    // The mouse can rest on what is transparent, where a replay can only point at what is around that.
    const veil = veils.get(node);
    if (trigger) revealedBy.set(node, (veil && holds(veil, trigger) && parentOf(veil)) || trigger);
    else revealedBy.delete(node);
  }
  forget();
  outOfSight = selectAll(MAY_BE_REVEALED)
    .slice(0, MOST_WATCHED)
    .filter((element) => !isDrawn(element));
  for (const element of outOfSight) {
    const veil = element.checkVisibility() && veilOver(element);
    if (veil) veils.set(element, veil);
  }
}

/** The mouse is over another element, whose styles already say so. @param {Element} element */
export function mouseArrived(element) {
  Object.assign(mouse, { over: controlAround(element) ?? element, since: performance.now() });
  noteRevealed(mouse.over);
}

/** What appears from now on is the doing of a click or a key. */
export function personActed() {
  Object.assign(mouse, { over: undefined, actedAt: performance.now() });
}

let isLookDue = false;

function lookSoon() {
  if (isLookDue) return;
  isLookDue = true;
  later(() => {
    isLookDue = false;
    if (!mouse.since) noteRevealed(undefined);
  }, 100);
}

/** @param {MutationRecord[]} records */
export function pageChanged(records) {
  const { over, since, actedAt } = mouse;
  // A page that is still building itself changes all the time, and each look lays it out.
  if (!since && !records.length) return noteRevealed(undefined);
  if (!since) return lookSoon();
  const around = over && parentOf(parentOf(over) ?? over);
  const isNear = around && around !== document.documentElement && records.some(({ target }) => holds(around, target));
  const isTrigger =
    over &&
    performance.now() - since < HOVER_DELAY &&
    (since - actedAt > 1000 ? isNear || isActionable(over) : performance.now() - since < 30);
  noteRevealed(isTrigger ? over : undefined, isTrigger ? records.flatMap((record) => [...record.addedNodes]) : []);
}

/**
 * What the mouse had to rest on to get at an element, outermost first.
 * @type {(element: Element, depth?: number) => Element[]}
 */
export function hoversFor(element, depth = 0) {
  const revealed = closest(element, (outer) => revealedBy.has(outer));
  const trigger = revealed && revealedBy.get(revealed);
  if (!revealed || !trigger || depth > 3 || holds(revealed, trigger) || !trigger.isConnected || !isShown(trigger))
    return [];
  revealedBy.delete(revealed);
  return /^(html|body)$/.test(trigger.localName) ? [] : [...hoversFor(trigger, depth + 1), trigger];
}
