// Which fields hold secrets, what any field holds, and hiding secrets from pictures.

import { segmentedValue, segmentsOf } from "./controls/segments.js";
import {
  anyOf,
  attribute,
  childrenOf,
  descendants,
  isShown,
  listen,
  selectAll,
  sourceOf,
  styleOf,
  tidy,
} from "./dom.js";
import { labelOf } from "./labels.js";
import { inputType, nameOf, takesText } from "./roles.js";

export const MASK = "••••••";

const PASSWORD =
  /\b(pass ?(word|wd|phrase|code)|pwd|senha|contrase[nñ]a|mot de passe|passwort|kennwort|wachtwoord|has[lł]o)\b|пароль/;
const NEW_PASSWORD = /\b(new|confirm\w*|repeat|again|retype|nova|nueva|nouveau|neues|nuova)\b/;
const ONE_TIME_CODE = anyOf(
  /\b(t?otp|2 ?fa|mfa|one time (code|pass\w*))/,
  /\b(verification|authentication|authenticator|sms|recovery|backup|login|digit) code/,
  /\b(c[oó]digo de verifica\w*|code de v[eé]rification|bestätigungscode)/,
);
const CARD = anyOf(
  /\b((card|cc) ?(number|num|no)|credit ?card$|cvv2?|cvc2?|csc|security code)\b/,
  /\b(n[uú]mero d[oe] (cart[aã]o|(la )?tarjeta)|num[eé]ro de (la )?carte|(kredit)?kartennummer)\b/,
);
const OTHER_SECRET = /^(pin|pin code|(api|secret|private) key|client secret|(api|access) token)$/;
const ABOUT_A_SECRET = /\b(hint|reminder|question|policy|length|search|e ?mail|user ?name)\b/;

/** @type {WeakMap<Element, string>} */
const secretFields = new WeakMap();
/** Kinds by `name` or `id`, for a "show" toggle that swaps the field for another. @type {Map<string, string>} */
const secretNames = new Map();
/** @type {Map<HTMLElement, string>} */
const concealed = new Map();

/** @type {(text: string) => string} */
const spelledOut = (text) =>
  tidy(text.replace(/([a-z])([A-Z\d])/g, "$1 $2").replace(/[^\p{L}\d]+/gu, " ")).toLowerCase();

/** @type {(element: Element) => string} */
const fieldKey = (element) => attribute(element, "name") || attribute(element, "id");

/** @type {(text: string) => boolean} */
function isCardNumber(text) {
  const digits = text.replace(/[ -]/g, "");
  if (!/^(3[47]\d{13}|[2456]\d{15})$/.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, index) => Number(digit) * (1 + (index % 2)));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/** @type {(element: Element, wasPassword: boolean) => string | undefined} */
function classify(element, wasPassword) {
  const autocomplete = attribute(element, "autocomplete").toLowerCase();
  const label = nameOf(element) || labelOf(element);
  const hints = [label, attribute(element, "name"), attribute(element, "id")].map(spelledOut);
  const says = (/** @type {RegExp} */ pattern) =>
    hints.some((hint) => pattern.test(hint) && !ABOUT_A_SECRET.test(hint));
  if (autocomplete.includes("one-time-code") || says(ONE_TIME_CODE)) return "one-time-code";
  if (/cc-(number|csc)/.test(autocomplete) || says(CARD) || isCardNumber(rawValue(element))) return "card";
  // Lists say so too, only to keep the browser's own suggestions away.
  if (
    autocomplete.includes("new-password") &&
    (wasPassword || !element.matches("[role=combobox], [aria-autocomplete]"))
  )
    return "new-password";
  if (autocomplete.includes("current-password")) return "password";
  if (says(OTHER_SECRET)) return "other";
  const masked = wasPassword || styleOf(element).getPropertyValue("-webkit-text-security") === "disc";
  if (!masked && !(inputType(element) === "text" && says(PASSWORD))) return undefined;
  return says(NEW_PASSWORD) ? "new-password" : "password";
}

/**
 * Makes a field secret for as long as the document lasts.
 * @type {(element: Element, kind: string) => void}
 */
export function markSecret(element, kind) {
  secretFields.set(element, kind);
  if (fieldKey(element)) secretNames.set(fieldKey(element), kind);
}

/**
 * The kind of secret that a field is for, if any.
 * @type {(element: Element, wasPassword?: boolean) => string | undefined}
 */
export function secretKind(element, wasPassword = inputType(element) === "password") {
  const known = secretFields.get(element);
  if (known || !takesText(element)) return known;
  const typed = /^(text|password|tel|number)$/.test(inputType(element));
  const kind = secretNames.get(fieldKey(element)) ?? (typed ? classify(element, wasPassword) : undefined);
  if (kind) markSecret(element, kind);
  return kind;
}

/**
 * What a field holds, secret or not.
 * @type {(element: Element) => string}
 */
export function rawValue(element) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (element instanceof HTMLInputElement && element.files)
    return [...element.files].map((file) => file.name).join(", ");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (segmentsOf(element)) return segmentedValue(element);
  const { editContext } = /** @type {any} */ (element);
  if (editContext) return editContext.text;
  if (!(element instanceof HTMLElement) || !element.isContentEditable) return attribute(element, "aria-valuenow");
  // `innerText` puts a blank line between paragraphs, which the person did not type.
  const lines = childrenOf(element).every(
    (child) => child instanceof HTMLParagraphElement || child instanceof HTMLDivElement,
  )
    ? childrenOf(element).map((child) => /** @type {HTMLElement} */ (child).innerText.replace(/\n$/, ""))
    : [element.innerText];
  return lines
    .join("\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\n$/, "");
}

/** @type {(element: Element) => string} */
export const maskedValue = (element) => (secretKind(element) ? rawValue(element) && MASK : rawValue(element));

/** @type {(element: Element) => void} */
function concealField(element) {
  if (!(element instanceof HTMLElement)) return;
  if (!concealed.has(element)) concealed.set(element, element.style.getPropertyValue("-webkit-text-security"));
  element.style.setProperty("-webkit-text-security", "disc", "important");
}

const echoStyle = new CSSStyleSheet();

/**
 * Paints over the places where the page repeats a secret as text.
 * @type {(secrets: string[]) => void}
 */
function concealEchoes(secrets) {
  const ranges = [];
  for (const node of secrets.length ? descendants(document).flatMap(childrenOf) : []) {
    if (!(node instanceof Text) || !secrets.some((secret) => node.data.includes(secret))) continue;
    ranges.push(new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: node.length }));
  }
  if (!ranges.length) return;
  echoStyle.replaceSync("::highlight(backlot-secret) { color: transparent; background: #555; text-shadow: none }");
  if (!document.adoptedStyleSheets.includes(echoStyle)) document.adoptedStyleSheets.push(echoStyle);
  CSS.highlights.set("backlot-secret", new Highlight(...ranges));
}

/**
 * Shows dots in every secret field, and hides these texts wherever else they stand.
 * @type {(secrets: string[]) => void}
 */
export function conceal(secrets) {
  for (const field of selectAll("input, textarea, [contenteditable]")) {
    if (inputType(field) === "password" || !isShown(field)) continue;
    if (secretKind(field) || secrets.some((secret) => rawValue(field).includes(secret))) concealField(field);
  }
  concealEchoes(secrets);
}

/** Undoes `conceal`. */
export function reveal() {
  for (const [field, before] of concealed) field.style.setProperty("-webkit-text-security", before);
  concealed.clear();
  CSS.highlights.delete("backlot-secret");
}

/** Notices a password field as it is turned into a text field. */
const toggles = new MutationObserver((records) => {
  for (const { target, oldValue } of records) {
    if (oldValue?.toLowerCase() === "password") secretKind(/** @type {Element} */ (target), true);
  }
});

/** @type {(root: Node) => void} */
export const watchToggles = (root) =>
  toggles.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });

watchToggles(document);
listen("focusin pointerdown", (event) => watchToggles(sourceOf(event).getRootNode()));
