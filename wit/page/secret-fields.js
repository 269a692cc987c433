// Which fields hold secrets. The host's page code and any plugin's own go by this one rule.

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
const PART_OF_A_CODE = /\b(code|c[oó]digo|digit|pin)\b/;
const TYPED = /^(text|password|tel|number)$/;
/** How many boxes a code may have, and how far above one of them all are found. */
const BOXES = { fewest: 4, most: 12, levels: 4 };

/** @type {WeakMap<Element, string>} */
const secretFields = new WeakMap();
/** Kinds by `name` or `id`, for a "show" toggle that swaps the field for another. @type {Map<string, string>} */
const secretNames = new Map();

/** @param {RegExp[]} patterns */
function anyOf(...patterns) {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** @type {(element: Element, name: string) => string} */
const attribute = (element, name) => element.getAttribute(name) ?? "";

/** @type {(element: Element) => string} */
const typeOf = (element) => (element.localName === "input" ? /** @type {HTMLInputElement} */ (element).type : "");

/** @type {(text: string) => string} */
const spelledOut = (text) =>
  text
    .replace(/([a-z])([A-Z\d])/g, "$1 $2")
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim()
    .toLowerCase();

/** @type {(element: Element) => string} */
const fieldKey = (element) => attribute(element, "name") || attribute(element, "id");

/** @type {(text: string) => boolean} */
function isCardNumber(text) {
  const digits = text.replace(/[ -]/g, "");
  if (!/^(3[47]\d{13}|[2456]\d{15})$/.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, index) => Number(digit) * (1 + (index % 2)));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/**
 * Forms also point a label at a group of fields, which the browser does not count.
 * @param {Element} element
 */
const labelFor = (element) =>
  element.id
    ? /** @type {Document} */ (element.getRootNode()).querySelector(`label[for="${CSS.escape(element.id)}"]`)
    : null;

/**
 * What an element's own markup calls it, or else the words just before it.
 * @type {(element: Element) => string}
 */
function plainLabel(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const named = attribute(element, "aria-labelledby").split(" ");
  const { labels } = /** @type {HTMLInputElement} */ (element);
  const label = named.map((id) => root.getElementById?.(id)).find(Boolean) ?? labels?.[0] ?? labelFor(element);
  const before = element.previousElementSibling?.textContent ?? "";
  return (
    attribute(element, "aria-label") ||
    (label ?? element.querySelector(":scope > legend"))?.textContent ||
    attribute(element, "placeholder") ||
    attribute(element, "title") ||
    (before.length < 80 ? before : "")
  );
}

/** @typedef {(element: Element) => string} Labeller Gives what a field is called. */

/** @type {(element: Element, labelOf: Labeller) => (pattern: RegExp) => boolean} */
function wordsOf(element, labelOf) {
  const hints = [labelOf(element), attribute(element, "name"), attribute(element, "id")].map(spelledOut);
  return (pattern) => hints.some((hint) => pattern.test(hint) && !ABOUT_A_SECRET.test(hint));
}

/** @type {(element: Element, wasPassword: boolean, labelOf: Labeller) => string | undefined} */
function classify(element, wasPassword, labelOf) {
  const [autocomplete, says] = [attribute(element, "autocomplete").toLowerCase(), wordsOf(element, labelOf)];
  const { value } = /** @type {HTMLInputElement} */ (element);
  if (autocomplete.includes("one-time-code") || says(ONE_TIME_CODE)) return "one-time-code";
  if (/cc-(number|csc)/.test(autocomplete) || says(CARD) || isCardNumber(value)) return "card";
  // Lists say so too, only to keep the browser's own suggestions away.
  if (
    autocomplete.includes("new-password") &&
    (wasPassword || !element.matches("[role=combobox], [aria-autocomplete]"))
  )
    return "new-password";
  if (autocomplete.includes("current-password")) return "password";
  if (says(OTHER_SECRET)) return "other";
  const masked = wasPassword || getComputedStyle(element).getPropertyValue("-webkit-text-security") === "disc";
  if (!masked && !(typeOf(element) === "text" && says(PASSWORD))) return undefined;
  return says(NEW_PASSWORD) ? "new-password" : "password";
}

/** @type {(field: Element) => boolean} */
function takesOneCharacter(field) {
  if (!TYPED.test(typeOf(field))) return false;
  const { offsetWidth, offsetHeight, maxLength, value } = /** @type {HTMLInputElement} */ (field);
  return maxLength === 1 || (offsetWidth > 0 && offsetWidth < 1.6 * offsetHeight && value.length < 2);
}

/**
 * The row of boxes for one character each that a field is in, with what holds them.
 * @type {(field: Element) => {boxes: HTMLInputElement[], holder: Element} | undefined}
 */
function rowOf(field) {
  let holder = takesOneCharacter(field) ? field.parentElement : null;
  for (let level = 0; holder && level < BOXES.levels; level++, holder = holder.parentElement) {
    const all = holder.getElementsByTagName("input");
    if (all.length > 2 * BOXES.most) return undefined;
    const boxes = [...all].filter(takesOneCharacter);
    if (boxes.length >= BOXES.fewest) return boxes.length <= BOXES.most ? { boxes, holder } : undefined;
  }
  return undefined;
}

/**
 * One box that says so, or the row's own label, makes a secret of them all.
 * @type {(field: Element, labelOf: Labeller) => string | undefined}
 */
function classifyRow(field, labelOf) {
  const { boxes, holder } = rowOf(field) ?? {};
  if (!boxes || !holder) return undefined;
  const own = boxes.map((box) => secretFields.get(box) ?? classify(box, typeOf(box) === "password", labelOf));
  const words = [wordsOf(holder, plainLabel), wordsOf(boxes[0], labelOf)];
  if (own.includes("one-time-code") || words.some((says) => says(ONE_TIME_CODE))) return "one-time-code";
  const isPlace = words.some((says) => says(/\b(post|postal|zip|area|country)\b/));
  return own.find(Boolean) ?? (!isPlace && words.some((says) => says(PART_OF_A_CODE)) ? "other" : undefined);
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
 * @type {(element: Element, labelOf?: Labeller, wasPassword?: boolean) => string | undefined}
 */
export function secretKindOf(element, labelOf = plainLabel, wasPassword = typeOf(element) === "password") {
  const known = secretFields.get(element) ?? secretNames.get(fieldKey(element));
  const isTyped = !known && TYPED.test(typeOf(element));
  const kind = isTyped ? (classifyRow(element, labelOf) ?? classify(element, wasPassword, labelOf)) : known;
  if (kind) markSecret(element, kind);
  return kind;
}

/** @type {(element: Element) => string | undefined} */
export const markedKindOf = (element) => secretFields.get(element);

/**
 * All the boxes of the secret code that a field is one of.
 * @type {(field: Element, labelOf?: Labeller) => HTMLInputElement[] | undefined}
 */
export const codeBoxesOf = (field, labelOf) => {
  const boxes = rowOf(field)?.boxes;
  return boxes && secretKindOf(field, labelOf) ? boxes : undefined;
};

/**
 * Notices the password fields of a document or a shadow root that a "show" toggle turns into text fields.
 * @type {(labelOf?: Labeller) => (root: Node) => void}
 */
export function toggleWatcher(labelOf) {
  const toggles = new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === "password") secretKindOf(/** @type {Element} */ (target), labelOf, true);
    }
  });
  return (root) => toggles.observe(root, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}
