// From a `Target` or a `Query` to elements.

import { recordKey } from "./containers.js";
import { elementOf } from "./describe.js";
import {
  attribute,
  childrenOf,
  descendants,
  elementAt,
  focusedElement,
  parentOf,
  remembered,
  selectAll,
  textOf,
  tidy,
} from "./dom.js";
import { labelOf } from "./labels.js";
import { elementsLike } from "./peers.js";
import {
  basicRoleOf,
  controlAround,
  inputType,
  isActionable,
  isField,
  isInert,
  nameOf,
  roleOf,
  surfaceOf,
} from "./roles.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{
 *   ref?: string, point?: Point, role?: string, name?: string, text?: string, selector?: string,
 *   alternatives?: string[][]
 * }} Target
 * @typedef {{element: Element, rank: number}} Match A lower rank is a better match.
 * @typedef {{
 *   target?: Target, roles?: string[], also_texts?: string[], also_selectors?: string[], hidden?: boolean,
 *   also_like?: {path: string, column?: string}, limit?: number, prefer?: string[]
 * }} Query
 */

/** What makes a match worse, in rising order of weight. */
const PENALTY = { notAControl: 1, otherCase: 2, partial: 4, inert: 8, unfit: 16, hidden: 32 };

/** @type {(text: string) => string} */
const comparable = remembered((text) =>
  tidy(text)
    .normalize("NFKC")
    .replace(/[‘’]/g, "'")
    .replace(/[\s:*]+$/, ""),
);

/**
 * How well the best of some texts answers to a wanted one; `Infinity` if none does.
 * @type {(wanted: string, texts: string[]) => number}
 */
export function rankText(wanted, texts) {
  const exact = comparable(wanted) || tidy(wanted);
  const lower = exact.toLowerCase();
  const ranks = texts.map((text) => {
    const found = comparable(text) || tidy(text);
    if (found === exact) return 0;
    if (found.toLowerCase() === lower) return PENALTY.otherCase;
    return lower && found.toLowerCase().includes(lower) ? PENALTY.partial : Infinity;
  });
  return Math.min(...ranks);
}

/** @type {(element: Element) => string[]} */
const namesOf = (element) =>
  isField(element) ? [nameOf(element), labelOf(element), attribute(element, "placeholder")] : [nameOf(element)];

/** @type {(element: Element, role: string) => boolean} */
const playsRole = (element, role) =>
  roleOf(element) === role ||
  basicRoleOf(element) === role ||
  (role === "clickable" && roleOf(element) === "generic" && isActionable(element)) ||
  (role === "textbox" && /^(searchbox|spinbutton)$/.test(roleOf(element)));

/** @type {(elements: Element[], role?: string, name?: string) => Match[]} */
function byRole(elements, role, name) {
  const wanted = role?.trim().toLowerCase();
  return elements
    .filter((element) => !wanted || playsRole(element, wanted))
    .map((element) => {
      // A name that is the element's own outranks a label that merely stands near it.
      const guessed =
        name && nameOf(element) && rankText(name, [nameOf(element)]) === Infinity ? PENALTY.notAControl : 0;
      const plain = !wanted && !isActionable(element) ? PENALTY.notAControl : 0;
      return { element, rank: (name ? rankText(name, namesOf(element)) : 0) + Math.max(guessed, plain) };
    })
    .filter(({ rank }) => rank < Infinity);
}

/**
 * An element's text without its spaces and case, which is cheap and rules out most of a page.
 * @type {(element: Element) => string}
 */
const squeezed = remembered((element) =>
  childrenOf(element)
    .map((child) => (child instanceof Element ? squeezed(child) : child instanceof Text ? squeeze(child.data) : ""))
    .join(""),
);

/** @type {(text: string) => string} */
const squeeze = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** @type {(elements: Element[], text: string) => Element[]} */
function innermostShowing(elements, text) {
  const key = squeeze(text);
  const showing = elements.filter(
    (element) => squeezed(element).includes(key) && rankText(text, [textOf(element)]) < Infinity,
  );
  const parents = new Set(showing.map(parentOf));
  return showing.filter(
    (element) => !parents.has(element) && !element.closest("select") && element !== document.documentElement,
  );
}

/** @type {(elements: Element[], text: string) => Match[]} */
function byText(elements, text) {
  const written = innermostShowing(elements, text).map((element) => {
    const control = controlAround(element);
    // Text in a clickable row or card is clicked where it stands, since the middle may hold another control.
    const stands = control && !descendants(control).some(isActionable);
    return {
      element: stands ? control : element,
      rank: rankText(text, [textOf(element)]) + (control ? 0 : PENALTY.notAControl),
    };
  });
  const named = elements
    .filter(isActionable)
    .filter((element) => isField(element) || inputType(element) || !textOf(element));
  // A field with no name of its own only stands after that text, so the text itself comes first.
  const guessed = (/** @type {Match} */ { element, rank }) => ({
    element,
    rank: rank + (nameOf(element) ? 0 : PENALTY.otherCase),
  });
  return [...written, ...byRole(named, undefined, text).map(guessed)];
}

/** @type {(scope: Element | null, selector: string) => Element[]} */
function bySelector(scope, selector) {
  const [, kind, rest] = /^(?:(aria|text|xpath|pierce)\/)?(.*)$/s.exec(selector) ?? [];
  const elements = () => descendants(scope ?? document);
  if (kind === "text")
    return best(
      innermostShowing(elements(), rest).map((element) => ({ element, rank: rankText(rest, [textOf(element)]) })),
    );
  if (kind === "pierce") return elements().filter((element) => element.matches(rest));
  if (kind === "aria") {
    const role = /\[role=["']?(\w+)["']?\]/.exec(rest)?.[1];
    const name = rest.replace(/\[role=.*?\]/, "").replace(/^\[name=["'](.*)["']\]$/, "$1");
    return best(byRole(elements(), role, name).filter(({ rank }) => rank < PENALTY.partial));
  }
  if (kind === "xpath") {
    const found = document.evaluate(rest, scope ?? document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)).filter(
      (node) => node instanceof Element,
    );
  }
  return [...(scope?.shadowRoot ?? scope ?? document).querySelectorAll(rest)];
}

/** @type {(find: () => Element[]) => Element[]} */
function unlessMalformed(find) {
  try {
    return find();
  } catch {
    return [];
  }
}

/** @type {(alternatives: string[][]) => Match[]} */
function byAlternatives(alternatives) {
  const found = alternatives.map(([first, ...inner]) =>
    unlessMalformed(() =>
      inner.reduce((scopes, part) => scopes.flatMap((scope) => bySelector(scope, part)), bySelector(null, first)),
    ),
  );
  const shown = found.map((elements) => (elements.some(surfaceOf) ? elements.filter(surfaceOf) : elements));
  const chosen = shown.find((elements) => elements.length === 1) ?? shown.find((elements) => elements.length) ?? [];
  return chosen.map((element) => ({ element, rank: 0 }));
}

/** @type {(target: Target) => Match[]} */
function candidates(target) {
  const only = (/** @type {Element | null | undefined} */ element) => (element ? [{ element, rank: 0 }] : []);
  if (target.ref) return only(elementOf(target.ref));
  if (target.point) {
    const hit = elementAt(target.point.x, target.point.y);
    return only(hit && roleOf(hit) !== "iframe" ? (controlAround(hit) ?? hit) : hit);
  }
  if (target.role || target.name) return byRole(descendants(document), target.role, target.name);
  if (target.text) return byText(descendants(document), target.text);
  if (target.selector) return selectAll(target.selector).map((element) => ({ element, rank: 0 }));
  return target.alternatives?.length ? byAlternatives(target.alternatives) : only(focusedElement());
}

/**
 * Everything that a target may mean. What is shown, and what fits the action, ranks first.
 * @type {(target: Target, fits?: (element: Element) => boolean) => Match[]}
 */
export const matchesOf = (target, fits = () => true) =>
  candidates(target).map(({ element, rank }) => ({
    element,
    rank:
      rank +
      (surfaceOf(element) ? (isInert(element) ? PENALTY.inert : 0) : PENALTY.hidden) +
      (fits(element) ? 0 : PENALTY.unfit),
  }));

/** @type {(matches: Match[]) => number} */
export const bestRank = (matches) => matches.reduce((lowest, { rank }) => Math.min(lowest, rank), Infinity);

/** @type {(matches: Match[]) => Element[]} */
export function best(matches) {
  const lowest = bestRank(matches);
  return [...new Set(matches.filter(({ rank }) => rank === lowest).map(({ element }) => element))];
}

/**
 * The shown controls whose names are most like a target's, to suggest when it matches nothing.
 * @type {(target: Target) => Element[]}
 */
export function nearMisses(target) {
  const wanted = squeeze(target.name ?? target.text ?? "");
  const grams = Array.from({ length: Math.max(wanted.length - 2, 0) }, (_, index) => wanted.slice(index, index + 3));
  const scored = descendants(document)
    .filter(isActionable)
    .filter(surfaceOf)
    .map((element) => {
      const name = squeeze(nameOf(element) || labelOf(element));
      return {
        element,
        score:
          grams.filter((gram) => name.includes(gram)).length / grams.length +
          (roleOf(element) === target.role ? 0.3 : 0),
      };
    });
  return scored
    .filter(({ score }) => score >= 0.3)
    .sort((one, other) => other.score - one.score)
    .slice(0, 5)
    .map(({ element }) => element);
}

/** @type {(query: Query) => Element[]} */
function everyMatch({
  target,
  roles = [],
  also_texts: texts = [],
  also_selectors: selectors = [],
  also_like: like,
  hidden,
}) {
  const all = descendants(document);
  const wanted = (/** @type {Element} */ element) =>
    roles.length
      ? roles.includes(roleOf(element)) || roles.includes(basicRoleOf(element))
      : Boolean(target) || isActionable(element);
  const found = new Set([
    ...(target ? candidates(target).map(({ element }) => element) : all).filter(wanted),
    ...texts.flatMap((text) =>
      innermostShowing(all, text).filter((element) => rankText(text, [textOf(element)]) < PENALTY.partial),
    ),
    ...selectors.flatMap((selector) => unlessMalformed(() => selectAll(selector))),
    ...(like ? elementsLike(like) : []),
  ]);
  return all.filter((element) => found.has(element) && (hidden || surfaceOf(element)));
}

/**
 * The elements that a query asks for, in document order, and how many there were before its limit.
 * @type {(query: Query, found?: Element[]) => {elements: Element[], total: number}}
 */
export function runQuery(query, found = everyMatch(query)) {
  const limit = Math.min(query.limit ?? 300, 5000);
  if (found.length <= limit) return { elements: found, total: found.length };
  const preferred = (query.prefer ?? []).map((text) => tidy(text).toLowerCase()).filter(Boolean);
  const scored = found.map((element) => {
    const attributes = element
      .getAttributeNames()
      .filter((name) => name !== "value")
      .map((name) => attribute(element, name));
    const parts = preferred.length
      ? [...namesOf(element), ...attributes, ...recordKey(element).split("|")].map((part) => part.toLowerCase())
      : [];
    const score = preferred.reduce(
      (sum, text) => sum + (parts.includes(text) ? 2 : Number(parts.some((part) => part.includes(text)))),
      0,
    );
    return { element, score };
  });
  const kept = new Set(
    scored
      .sort((one, other) => other.score - one.score)
      .slice(0, limit)
      .map(({ element }) => element),
  );
  return { elements: found.filter((element) => kept.has(element)), total: found.length };
}
