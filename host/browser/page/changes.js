// Knowing that the page changed, or is about to, without polling it.

import { documentToken } from "./describe.js";
import { boxOf, forget, holds, listen, rootsOf } from "./dom.js";
import { watchToggles } from "./secrets.js";

/** Styles that cannot move a box. */
const PAINT_ONLY =
  /color|opacity|shadow|background|outline|filter|fill|stroke|^(offset|computedOffset|easing|composite)$/i;

const changes = { count: 0, restyledAt: -Infinity };
/** @type {Set<(records: MutationRecord[]) => void>} */
export const changeListeners = new Set();
/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();

/** @param {MutationRecord[]} records */
function noteChange(records) {
  changes.count++;
  if (records.some((record) => record.attributeName === "style")) changes.restyledAt = performance.now();
  for (const listener of [...changeListeners]) listener(records);
}

const observer = new MutationObserver(noteChange);
listen("input transitionend animationend toggle", () => noteChange([]));
listen("scroll", () => (changes.restyledAt = performance.now()));

/** Watches the document and the shadow roots that it has now. It begins late, so that parsing costs nothing. */
export function watchChanges() {
  for (const root of rootsOf(document)) {
    if (watchedRoots.has(root)) continue;
    watchedRoots.add(root);
    watchToggles(root);
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
}

/**
 * Makes a change of our own, which is no change of the page's.
 * @param {() => void} change
 */
export function unnoticed(change) {
  const earlier = observer.takeRecords();
  if (earlier.length) noteChange(earlier);
  change();
  observer.takeRecords();
}

export const revision = () => `${documentToken}.${changes.count}`;

/** Timers and animation frames are numbered in one series for the page and for us, so the gaps are the page's. */
const ours = { timers: 0, frames: 0 };

/** @type {(action: () => void, delay: number) => number} */
export function later(action, delay) {
  ours.timers++;
  return setTimeout(action, delay);
}

/** How many timers and animation frames the page has asked for so far. */
export function scheduledByPage() {
  const timer = later(() => {}, 0);
  const frame = requestAnimationFrame(() => {});
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  return { timers: timer - ours.timers, frames: frame - ++ours.frames };
}

/** @type {(delay: number) => Promise<void>} */
export const pause = (delay) => new Promise((resolve) => later(() => resolve(undefined), delay)).then(forget);

/** Waits for the next frame. A frame that is out of sight draws none, so it does not wait for long. */
export function nextFrame() {
  ours.frames++;
  return Promise.race([new Promise(requestAnimationFrame).then(forget), pause(100)]);
}

/** Waits until the page has been told what is in view now, however slowly it draws, and has had a frame to answer. */
export async function untilSeen() {
  const told = new Promise((resolve) => {
    const watcher = new IntersectionObserver(() => resolve(watcher.disconnect()));
    watcher.observe(document.documentElement);
  });
  await Promise.race([told, pause(document.hidden ? 100 : 3000)]);
  await nextFrame();
}

/** @type {(request: {since: string, timeout: number}) => Promise<void>} */
export function nextChange({ since, timeout }) {
  return new Promise((resolve) => {
    if (since !== revision()) return resolve();
    const finish = () => {
      changeListeners.delete(finish);
      clearTimeout(timer);
      resolve();
    };
    const timer = later(finish, timeout);
    changeListeners.add(finish);
  });
}

/** Waits for scrolling to end. */
export async function comeToRest() {
  for (let frames = 0; frames < 2 || (frames < 40 && performance.now() - changes.restyledAt < 40); frames++)
    await nextFrame();
}

/** The running animations that will end. */
export const passingAnimations = () =>
  rootsOf(document)
    .flatMap((root) => root.getAnimations())
    .filter(
      (animation) => animation.playState === "running" && animation.effect?.getComputedTiming().endTime !== Infinity,
    );

/** @type {(animation: Animation) => boolean} */
const isEndless = ({ effect }) => effect?.getComputedTiming().endTime === Infinity;

/** @type {(element: Element) => Animation[]} */
const animationsThatMayMove = (element) =>
  rootsOf(document)
    .flatMap((root) => root.getAnimations())
    .filter((animation) => {
      const { effect, playState } = animation;
      if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return false;
      if (isEndless(animation) && !holds(effect.target, element)) return false;
      return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => !PAINT_ONLY.test(property)));
    });

/**
 * Whether an element keeps its place. Frames are waited for only when something could be moving it: an
 * animation, a scroll, or a script that sets styles. One that pulses or bobs for ever will never stand quite still, so
 * it is enough that its middle stays well within it.
 * @type {(element: Element) => Promise<boolean>}
 */
export async function isStill(element) {
  const animations = animationsThatMayMove(element);
  if (!animations.length && performance.now() - changes.restyledAt >= 50) return true;
  const first = boxOf(element);
  const willEnd = !animations.every(isEndless);
  const clock = document.timeline.currentTime;
  const leeway = animations.length && !willEnd ? Math.min(first.width, first.height) / 8 : 0.01;
  // An animation shows its first position in two frames running.
  for (let frames = 0; frames < 2; frames++) {
    await nextFrame();
    const { x, y, width, height } = boxOf(element);
    const drift = Math.hypot(x - first.x + (width - first.width) / 2, y - first.y + (height - first.height) / 2);
    if (drift > leeway || (willEnd && (width !== first.width || height !== first.height))) return false;
  }
  // A busy browser may have drawn no frame at all meanwhile, and an animation may only just have begun.
  const hasStalled = willEnd && document.timeline.currentTime === clock;
  return !hasStalled && !animationsThatMayMove(element).some(({ pending }) => pending);
}
