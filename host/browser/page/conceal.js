// Hiding secrets from pictures and from print.

import { childrenOf, forget, isShown, isUnseen, parentOf, selectAll, styleOf } from "./dom.js";
import { inputType } from "./roles.js";
import { faceOf, rawValue, secretKind } from "./secrets.js";

/** @type {Map<Element, string>} */
const dotted = new Map();
/** The texts that are painted over, with what they said then. @type {Map<Text, string>} */
const painted = new Map();
/** What was taken out of a print's notes, with what it said. @type {Map<Attr | Text, string>} */
const emptied = new Map();
const echoStyle = new CSSStyleSheet();
/** What the picture that is being taken must not show. */
let hidden = { secrets: /** @type {string[]} */ ([]), printed: false };
/** It runs before the page is drawn again. */
const watch = new MutationObserver(() => (forget(), hideEchoes()));

/** A print may show what the screen does not. */
const fields = (printed = hidden.printed) =>
  selectAll("input, textarea, select, [contenteditable]").filter(
    (field) => !/^(password|hidden)$/.test(inputType(field)) && (printed || isShown(field)),
  );

/** The document's texts, in the order of rendering. */
function textNodes() {
  const [found, stack] = [/** @type {Text[]} */ ([]), childrenOf(document).reverse()];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (node instanceof Text) found.push(node);
    if (!(node instanceof Element) || isUnseen(node)) continue;
    for (const child of childrenOf(node).reverse()) stack.push(child);
  }
  return found;
}

/** What a PDF holds without showing it: its title, its links' addresses and what stands for its pictures. */
const notesInPrint = () => [
  ...selectAll("title").flatMap((title) => [...title.childNodes].filter((node) => node instanceof Text)),
  ...["href", "alt", "aria-label", "title"].flatMap((name) =>
    selectAll(`[${name}]:not(link, base)`).flatMap((element) => element.getAttributeNode(name) ?? []),
  ),
];

/**
 * All that a picture or a print may hold as text, for the host to search.
 * @param {boolean} printed
 */
export const shownTexts = (printed) => [
  ...textNodes().map((node) => node.data),
  ...fields(printed).map((field) => `\n${rawValue(field)}`),
  ...(printed ? notesInPrint() : []).map((note) => `\n${note.nodeValue}`),
];

/** @type {(text: string | null) => boolean} */
const holdsSecret = (text) => hidden.secrets.some((secret) => text?.includes(secret));

/** @type {(element: Element | null) => void} */
function showDots(element) {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  if (!dotted.has(element)) dotted.set(element, element.style.getPropertyValue("-webkit-text-security"));
  element.style.setProperty("-webkit-text-security", "disc", "important");
}

/**
 * The texts that hold a secret, or a part of one.
 * @type {(secrets: string[]) => Text[]}
 */
function echoesOf(secrets) {
  const nodes = secrets.length ? textNodes() : [];
  const whole = nodes.map((node) => node.data).join("");
  const isSecret = new Uint8Array(whole.length);
  for (const secret of secrets)
    for (let at = whole.indexOf(secret); at >= 0; at = whole.indexOf(secret, at + 1))
      isSecret.fill(1, at, at + secret.length);
  let end = 0;
  return nodes.filter((node) => isSecret.subarray(end, (end += node.length)).includes(1));
}

function hideEchoes() {
  const echoes = echoesOf(hidden.secrets);
  for (const node of echoes) {
    painted.set(node, node.data);
    if (hidden.printed || !(parentOf(node) instanceof HTMLElement)) showDots(parentOf(node));
    const root = /** @type {Document} */ ((parentOf(node) ?? node).getRootNode());
    if (!root.adoptedStyleSheets.includes(echoStyle)) root.adoptedStyleSheets.push(echoStyle);
  }
  if (!echoes.length) return;
  const whole = (/** @type {Text} */ node) =>
    new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: node.length });
  echoStyle.replaceSync("::highlight(backlot-secret) { color: transparent; background: #555; text-shadow: none }");
  CSS.highlights.set("backlot-secret", new Highlight(...echoes.map(whole)));
}

/** Shows dots in every secret field. */
export function concealFields() {
  for (const field of fields()) if (secretKind(field) || holdsSecret(rawValue(field))) showDots(field);
  selectAll("input").flatMap(faceOf).forEach(showDots);
}

/**
 * Does that, and hides these texts wherever else they stand or come to stand.
 * @type {(secrets: string[], printed: boolean) => void}
 */
export function conceal(secrets, printed) {
  hidden = { secrets, printed };
  concealFields();
  if (!secrets.length) return;
  for (const note of printed ? notesInPrint().filter((it) => holdsSecret(it.nodeValue)) : []) {
    emptied.set(note, note.nodeValue ?? "");
    note.nodeValue = "";
  }
  hideEchoes();
  watch.observe(document, { subtree: true, childList: true, characterData: true });
}

/** Whether none of them has come where that went unseen, as in a field or in a shadow root. */
export const isConcealed = () =>
  echoesOf(hidden.secrets).every((node) => painted.get(node) === node.data) &&
  fields().every((field) => dotted.has(field) || !holdsSecret(rawValue(field))) &&
  !(hidden.printed && notesInPrint().some((note) => holdsSecret(note.nodeValue)));

/** Whether a text is painted over, or an element shows dots. @type {(node: Node) => boolean} */
export const isConcealedNode = (node) =>
  node instanceof Element
    ? styleOf(node).getPropertyValue("-webkit-text-security") !== "none"
    : painted.has(/** @type {Text} */ (node));

/** Undoes `conceal`. */
export function reveal() {
  watch.disconnect();
  hidden = { secrets: [], printed: false };
  for (const [element, before] of dotted)
    /** @type {HTMLElement} */ (element).style.setProperty("-webkit-text-security", before);
  for (const [note, before] of emptied) note.nodeValue ||= before;
  for (const changed of [dotted, painted, emptied]) changed.clear();
  CSS.highlights.delete("backlot-secret");
}
