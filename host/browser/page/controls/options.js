// The options of a list that a page draws itself, with roles or without.

import { attribute, closest, descendants, holds, isInline, parentOf, piecesOf, styleOf } from "../dom.js";
import { isDisabled, isField, looksClickable, roleOf } from "../roles.js";
import { isLegible, ownText } from "./arrivals.js";
import { timeOf } from "./dates.js";
import { comparable } from "./widgets.js";

/** @type {(element: Element) => boolean} */
export const saysOption = (element) => /^(option|menuitemradio|menuitemcheckbox)$/.test(roleOf(element));

/** @type {(element: Element) => boolean} */
const hasItemRole = (element) => saysOption(element) || /^(menuitem|treeitem)$/.test(roleOf(element));

/**
 * The option that an element in a popup is a part of.
 * @type {(element: Element, popup: Element) => Element | undefined}
 */
export function optionAround(element, popup) {
  const nearest = (/** @type {(outer: Element) => boolean} */ test) => {
    const found = closest(element, (outer) => test(outer) || outer === popup);
    return found && test(found) ? found : undefined;
  };
  const isEntry = (/** @type {Element} */ outer) => outer.matches("li, tr, a, button") || looksClickable(outer);
  const entry = nearest(hasItemRole) ?? nearest(isEntry);
  // The pointer cursor may be the whole list's.
  const isList = entry && !hasItemRole(entry) && !entry.matches("li, tr, a, button") && holdsLikes(entry);
  if (entry && !isList) return entry;
  const like = entry && nearest((outer) => holds(entry, outer) && outer !== entry && hasLike(outer));
  return like ?? nearest((outer) => !isInline(outer) && ownText(outer) + ownText(element) !== "");
}

/** @type {(element: Element) => boolean} */
const hasLike = (element) =>
  !isInline(element) &&
  [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && other.classList[0] === element.classList[0],
  );

/** @type {(element: Element) => boolean} */
const holdsLikes = (element) => descendants(element).filter(hasLike).length > 2;

/**
 * The options among some elements, each of which `popupOf` gives the popup of.
 * @type {(elements: Element[], popupOf: (element: Element) => Element) => Element[]}
 */
export function optionsAmong(elements, popupOf) {
  const texts = elements.filter((element) => ownText(element) && isLegible(element));
  const all = [...new Set(texts.flatMap((text) => optionAround(text, popupOf(text)) ?? []))];
  // Beside options that say what they are, other texts are headings and hints.
  return all.some(hasItemRole) ? all.filter(hasItemRole) : all.filter((one) => !isField(one));
}

/**
 * What an option may be known by, the likeliest first: its first line, all that it says, then its other lines.
 * @type {(option: Element) => string[]}
 */
export function labelsOf(option) {
  const isOther = (/** @type {Element} */ inner) => hasItemRole(inner) || inner.matches("ul, [role=group]");
  const lines = piecesOf(option, { skip: isOther }).filter((line) => /[\p{L}\d]/u.test(line));
  // An avatar's initials may stand before the name.
  const first = lines.find((line) => lines.length === 1 || !/^\p{Lu}{1,2}$/u.test(line)) ?? lines[0];
  const labels = [first, lines.join(" "), ...lines, attribute(option, "aria-label"), attribute(option, "title")];
  // A remark such as a full name in brackets may follow the label. The rest of a word that a search has marked is none.
  const own = ownText(option);
  const isRemarked = own && first?.startsWith(own) && /^ [^\p{L}\d]/u.test(first.slice(own.length));
  return [...new Set([...labels, isRemarked ? own : ""].filter(Boolean))];
}

/**
 * The options that answer best to a label. Only a whole label will do, in any letter case.
 * @type {(options: Element[], wanted: string) => Element[]}
 */
export function optionsCalled(options, wanted) {
  const isIt = (/** @type {string} */ label) =>
    comparable(label) === comparable(wanted) || (timeOf(label) ?? false) === timeOf(wanted);
  const ranked = options.map((option) => {
    const labels = labelsOf(option);
    const index = labels.findIndex(isIt);
    return { option, rank: index < 0 ? Infinity : 2 * Math.min(index, 2) + Number(labels[index] !== wanted) };
  });
  const best = Math.min(...ranked.map(({ rank }) => rank));
  const found = ranked.filter(({ rank }) => rank === best && rank < Infinity).map(({ option }) => option);
  return found.some((option) => !isRefused(option)) ? found.filter((option) => !isRefused(option)) : found;
}

/**
 * Whether an option or a day is drawn as one that cannot be chosen.
 * @type {(option: Element) => boolean}
 */
export const isRefused = (option) =>
  isDisabled(option) ||
  styleOf(option).cursor === "not-allowed" ||
  [option, parentOf(option)].some((one) => one && /(^|[\s_-])disabled(\s|$)/i.test(attribute(one, "class")));

/**
 * What is to be clicked of an option: its words, since the rest may hold a button of another meaning.
 * @type {(option: Element) => Element}
 */
export function wordsOf(option) {
  const texts = [option, ...descendants(option)].filter((one) => /[\p{L}\d]/u.test(ownText(one)) && isLegible(one));
  return texts[0] ?? option;
}
