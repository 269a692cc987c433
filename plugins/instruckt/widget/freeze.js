// Holds what would pass: the page's `:hover` rules for an element, and its animations.
import { ancestorsOf } from "./anchor.js";
import { rulesIn } from "./dom.js";

const HELD = "data-backlot-hover";
/** Not a class such as `md\:hover\:underline`. */
const HOVER = /(?<!\\):hover\b/g;
const HOVER_OR_HELD = `:is(:hover, [${HELD}])`;

/**
 * A selector as the page wrote it.
 * @param {string} selector
 */
export const asWritten = (selector) => selector.replaceAll(HOVER_OR_HELD, ":hover");

/** @type {(holder: any) => CSSRule[]} */
const allRulesIn = (holder) => rulesIn(holder.styleSheet ?? holder).flatMap((rule) => [rule, ...allRulesIn(rule)]);

/** @param {Element[]} elements */
const rootsOf = (elements) => [...new Set(elements.map((it) => /** @type {ShadowRoot} */ (it.getRootNode())))];

/**
 * Keeps an element looking as if the pointer were on it. Rules are changed in place, so they keep their rank.
 * @param {Element} element
 * @returns {() => void} Ends that.
 */
export function holdHover(element) {
  const line = [element, ...ancestorsOf(element)];
  const sheets = rootsOf(line).flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
  const rules = /** @type {CSSStyleRule[]} */ (sheets.flatMap(allRulesIn))
    .filter(({ selectorText }) => selectorText?.match(HOVER) && !selectorText.includes(HELD))
    .map((rule) => ({ rule, selectorText: rule.selectorText }));
  for (const { rule, selectorText } of rules) rule.selectorText = selectorText.replace(HOVER, HOVER_OR_HELD);
  for (const held of line) held.setAttribute(HELD, "");
  return () => {
    for (const { rule, selectorText } of rules) rule.selectorText = selectorText;
    for (const held of line) held.removeAttribute(HELD);
  };
}

/**
 * As `holdHover`, while the app hears nothing of the pointer. At the end it is told if that has left.
 * @param {Element} element
 */
export function holdPointer(element) {
  const release = holdHover(element);
  return () => {
    release();
    const left = [element, ...ancestorsOf(element)].filter((it) => !it.matches(":hover"));
    for (const kind of left.length ? ["pointer", "mouse"] : []) {
      element.dispatchEvent(new PointerEvent(`${kind}out`, { bubbles: true, composed: true, pointerType: "mouse" }));
      for (const it of left) it.dispatchEvent(new PointerEvent(`${kind}leave`, { pointerType: "mouse" }));
    }
  };
}

/**
 * Brings the transitions of an element and of those around it to their end, so that its styles can be compared.
 * @param {Element} element
 */
export function finishTransitions(element) {
  for (const animation of [element, ...ancestorsOf(element)].flatMap((it) => it.getAnimations())) {
    if ("transitionProperty" in animation && animation.playState === "running") animation.finish();
  }
}

/**
 * Stops the page's animations and videos, and the frames that its scripts ask for.
 * @returns {() => void} Lets them go on.
 */
export function holdAnimations() {
  const videos = [...document.querySelectorAll("video")].filter(({ paused }) => !paused);
  const moving = [...document.getAnimations().filter(({ playState }) => playState === "running"), ...videos];
  for (const it of moving) it.pause();

  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
  /** @type {Map<number, FrameRequestCallback>} */
  const waiting = new Map();
  window.requestAnimationFrame = (callback) => {
    const id = request(() => {});
    waiting.set(id, callback);
    return id;
  };
  window.cancelAnimationFrame = (id) => (waiting.delete(id), cancel(id));
  return () => {
    Object.assign(window, { requestAnimationFrame: request, cancelAnimationFrame: cancel });
    for (const callback of waiting.values()) request(callback);
    for (const it of moving) if (!("playState" in it) || it.playState === "paused") it.play();
  };
}
