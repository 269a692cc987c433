// What a page reports: its messages, its invalid fields, and whether it asks for a login.

import { changeListeners } from "./changes.js";
import {
  anyOf,
  attribute,
  closest,
  descendants,
  holds,
  isShown,
  listen,
  parentOf,
  referenced,
  selectAll,
  sourceOf,
  textOf,
} from "./dom.js";
import { labelOf } from "./labels.js";
import { inputType, isControl, isField, isInert, nameOf, roleOf, submits, takesText } from "./roles.js";
import { secretKind } from "./secrets.js";

const LIVE = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output";
const HINTS = "alert toast snackbar flash notif notice message error success warning invalid-feedback".split(" ");
const STYLED = HINTS.map((hint) => `[class*=${hint} i]`).join(", ");
const MESSAGE_CLASS = anyOf(
  /(^|[\s_-])(alert|toast|snackbar|flash|notification|notice|messagelist|messages)(\s|$|[_-]{2})/i,
  /(^|[\s_-])(errornote|errorlist|errors?|success|warning|invalid-feedback)(\s|$|[_-]{2})/i,
  /(^|[\s_-])(error|success|status|warning)-?(message|msg|text)(\s|$|[_-]{2})/i,
);
const SIGN_IN = anyOf(
  /\b(log ?(in|on)|sign ?(in|on))\b/i,
  /\b(entrar|iniciar sess|iniciar sesi|acceder|connexion|se connecter|anmeld|einloggen|accedi|inloggen|zaloguj)/i,
  /войти/i,
);
const USER_NAME = /user|mail|login|account|identifier|phone/i;
const NOT_SIGN_IN = anyOf(
  /\b(sign ?up|regist|create|add|save|update|change|invite|reset|delete|connect|subscribe)/i,
  /\b(criar|salvar|crear|guardar|speichern)/i,
);

/** @typedef {{kind: string, text: string}} Message */

/** @type {(element: Element) => boolean} */
function isMessage(element) {
  if (!element.matches(LIVE) && !MESSAGE_CLASS.test(attribute(element, "class"))) return false;
  if (
    isControl(element) ||
    element === document.body ||
    /^(tr|td|label|html)$/.test(element.localName) ||
    !isShown(element)
  )
    return false;
  return textOf(element) !== "" && !element.querySelector("input:not([type=hidden]), select, textarea, table");
}

/** @type {(element: Element) => string} */
function messageKind(element) {
  const family = [element, parentOf(element), element.firstElementChild].filter((one) => one !== null);
  const marks = family.map((one) =>
    ["class", "id", "data-type", "data-variant"].map((name) => attribute(one, name)).join(" "),
  );
  for (const mark of marks) {
    if (/error|danger|invalid|fail|critical/i.test(mark)) return "error";
    if (/warn/i.test(mark)) return "warning";
    if (/success/i.test(mark)) return "success";
  }
  return closest(element, (outer) => roleOf(outer) === "alert") ? "alert" : "status";
}

/**
 * The messages shown now: the innermost elements that are marked as one, or the items of such a list.
 * @returns {Map<Element, Message>}
 */
export function shownMessages() {
  const marked = selectAll(`${LIVE}, ${STYLED}`).slice(0, 500).filter(isMessage);
  const innermost = marked.filter((outer) => !marked.some((inner) => inner !== outer && outer.contains(inner)));
  const items = innermost.flatMap((element) =>
    element.matches("ul, ol") ? [...element.querySelectorAll(":scope > li")] : [element],
  );
  return new Map(
    items
      .filter(textOf)
      .slice(0, 30)
      .map((element) => [element, { kind: messageKind(element), text: textOf(element) }]),
  );
}

/** @type {(field: Element) => {name: string, message: string}} */
function invalidField(field) {
  const notes = [...referenced(field, "aria-errormessage"), ...referenced(field, "aria-describedby")].filter(isShown);
  const after = field.nextElementSibling;
  const note = notes.find(isMessage) ?? notes[0] ?? (after && isShown(after) && isMessage(after) ? after : undefined);
  const native =
    field instanceof HTMLInputElement && secretKind(field)
      ? ""
      : /** @type {HTMLInputElement} */ (field).validationMessage;
  return {
    name: nameOf(field) || labelOf(field) || attribute(field, "name"),
    message: native || (note ? textOf(note) : ""),
  };
}

const markedInvalid = () =>
  selectAll("[aria-invalid=true], .is-invalid").filter((field) => isField(field) && isShown(field));

export const invalidFields = () =>
  [...new Set([...markedInvalid(), ...selectAll(":user-invalid").filter(isShown)])].map(invalidField);

/** What has been reported already. A new document starts with nothing, so all that it shows is news. */
const told = {
  messages: /** @type {Map<Element, Message>} */ (new Map()),
  invalid: /** @type {Set<Element>} */ (new Set()),
};
/** @type {Set<Element>} */
const rewritten = new Set();
/** @type {Set<Element>} */
const refused = new Set();

changeListeners.add((records) => {
  for (const element of told.messages.keys()) {
    if (records.some((record) => record.type !== "attributes" && holds(element, record.target))) rewritten.add(element);
  }
});
listen("invalid", (event) => {
  // A script's `checkValidity` sends the same event. Only a refusal moves the keyboard to the field.
  refused.add(sourceOf(event));
});

/** The messages and invalid fields that have appeared since the last call. */
export function takeNews() {
  const messages = shownMessages();
  const marked = new Set(markedInvalid());
  const fresh = [...messages].filter(
    ([element, { text }]) => rewritten.has(element) || told.messages.get(element)?.text !== text,
  );
  const stopped = [...refused].some((field) => field.matches(":focus")) ? refused : [];
  const invalid = [...new Set([...marked.difference(told.invalid), ...stopped])].map(invalidField);
  Object.assign(told, { messages, invalid: marked });
  rewritten.clear();
  refused.clear();
  return { messages: fresh.map(([, message]) => message), invalid };
}

/** Whether the page says that it is still at work. */
export const showsProgress = () =>
  selectAll("[aria-busy=true], [role=progressbar]:not([aria-valuenow]), .spinner, .loading").some(isShown) ||
  [...told.messages.values()].some(({ text }) => /(…|\.\.\.)$/.test(text));

/** @type {(element: Element) => Element | null} */
const landmarkOf = (element) => closest(element, (outer) => /^(banner|navigation|contentinfo)$/.test(roleOf(outer)));

/**
 * The names of the buttons that could send a field. Those of a header or a menu lead to a form, and do not send one.
 * @type {(field: Element, form: Element) => string}
 */
function actionsOf(field, form) {
  const buttons = descendants(form).filter(
    (one) => roleOf(one) === "button" && isShown(one) && landmarkOf(one) === landmarkOf(field),
  );
  return (buttons.some(submits) ? buttons.filter(submits) : buttons).map((button) => nameOf(button)).join("\n");
}

/** Whether the page's title, or a heading that is no link to elsewhere, speaks of signing in. */
function isTitledSignIn() {
  const isLink = (/** @type {Element} */ heading) =>
    heading.closest("a[href]") || [...heading.querySelectorAll("a[href]")].some((link) => SIGN_IN.test(textOf(link)));
  const headings = selectAll("h1, h2").filter((heading) => isShown(heading) && !isLink(heading));
  return SIGN_IN.test([document.title, ...headings.map((heading) => textOf(heading))].join("\n"));
}

/**
 * Whether a field is for a user's name, and not a search box that happens to be the page's only field.
 * @type {(field: Element) => boolean}
 */
const takesUserName = (field) =>
  !closest(field, (outer) => roleOf(outer) === "search") &&
  USER_NAME.test(
    [nameOf(field), ...["type", "name", "id", "autocomplete"].map((it) => attribute(field, it))].join(" "),
  );

/** Whether the document shows a form for signing in. */
export function asksForLogin() {
  const fields = selectAll("input").filter((field) => takesText(field) && isShown(field));
  return fields.some((field) => {
    const kind = secretKind(field);
    const isUserName =
      /username/.test(attribute(field, "autocomplete")) ||
      (fields.length === 1 && /^(email|text)$/.test(inputType(field)));
    if ((kind !== "password" && kind !== "one-time-code" && !isUserName) || isInert(field)) return false;
    const form = field.closest("form, dialog, [role=dialog]") ?? document.documentElement;
    const others = fields.filter((other) => other !== field && holds(form, other));
    if (kind === "one-time-code")
      return others.every((other) => secretKind(other) || attribute(other, "maxlength") === "1");
    if (others.some((other) => /password/.test(secretKind(other) ?? ""))) return false;
    const action = actionsOf(field, form);
    if (!kind) {
      const asksForName = takesUserName(field) || SIGN_IN.test(action);
      return (
        !others.length && asksForName && isTitledSignIn() && !NOT_SIGN_IN.test(action) && !/search/i.test(nameOf(field))
      );
    }
    if (SIGN_IN.test(action)) return true;
    return others.length <= 2 && !NOT_SIGN_IN.test(action) && (others.length <= 1 || isTitledSignIn());
  });
}
