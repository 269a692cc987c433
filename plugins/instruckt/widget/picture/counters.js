// Works out CSS counters, such as line numbers. No script can read them, and the copy lacks most of what they count.
import { styleOf } from "../anchor.js";
import { partStyleOf } from "./styles.js";
import { drawnChildren, isElement } from "./tree.js";

/** @typedef {Map<string, { value: number }>} Scope */

/**
 * @param {string} list Such as `line 1 step 2`.
 * @returns {[string, number][]}
 */
const pairsOf = (list) => Array.from(list.matchAll(/(\S+) (-?\d+)/g), ([, name, value]) => [name, Number(value)]);

export class Counters {
  /** @type {Map<Element, Record<string, string>>} The counters at each pseudo-element that shows one. */
  shown = new Map();

  /**
   * @param {Element} element
   * @param {string} part
   * @returns {Record<string, string>} The declaration that gives its counters their values.
   */
  at(element, part) {
    if (!this.shown.has(element)) this.count(element.ownerDocument.documentElement, new Map());
    return { "counter-set": this.shown.get(element)?.[part] || "none" };
  }

  /**
   * @param {Element} element
   * @param {Scope} scope It is shared with later siblings, which see the counters that this one starts.
   */
  count(element, scope) {
    const style = styleOf(element);
    if (style.display === "none") return;
    this.apply(style, scope);
    const inner = new Map(scope);
    const countPart = (/** @type {string} */ part) => {
      const style = partStyleOf(element, part);
      if (style.content === "none") return;
      this.apply(style, inner);
      const values = Array.from(inner, ([name, { value }]) => `${name} ${value}`).join(" ");
      this.shown.set(element, { ...this.shown.get(element), [part]: values });
    };
    if (style.display.includes("list-item")) countPart("::marker");
    countPart("::before");
    for (const child of drawnChildren(element).filter(isElement)) this.count(child, inner);
    countPart("::after");
  }

  /**
   * @param {CSSStyleDeclaration} style
   * @param {Scope} scope
   */
  apply({ counterReset, counterIncrement, counterSet }, scope) {
    const counter = (/** @type {string} */ name) => {
      const found = scope.get(name) ?? { value: 0 };
      scope.set(name, found);
      return found;
    };
    for (const [name, value] of pairsOf(counterReset)) scope.set(name, { value });
    for (const [name, step] of pairsOf(counterIncrement)) counter(name).value += step;
    for (const [name, value] of pairsOf(counterSet)) counter(name).value = value;
  }
}
