// Whether a page wants proof of a person. Backlot only notices that, and never answers.

import { attribute, boxOf, closest, isShown, remembered, selectAll } from "./dom.js";
import { checkedOf, inputType, nameOf } from "./roles.js";

const NAMED = /captcha|turnstile|challenges\.cloudflare\.com|arkoselabs/i;
const CLAIM = /\b(not a robot|(you are|you're|I am|I'm) (a )?human)\b/i;
const ANSWERS = "[name$=captcha-response], [name$=turnstile-response]";
/** A widget that only watches has no room of its own on the page. */
const LEAST_HEIGHT = 40;

/** @type {(element: Element) => Element | null} */
const formOf = (element) => closest(element, (outer) => outer.matches("form, dialog, [role=dialog]"));

/** @type {(field: Element) => string} */
const valueOf = (field) => /** @type {HTMLInputElement} */ (field).value;

/**
 * A field for the letters of a picture, or a tick that says that one is no robot.
 * @type {(element: Element) => boolean}
 */
function isOwnControl(element) {
  if (inputType(element) === "checkbox") return CLAIM.test(nameOf(element));
  // A site's settings have fields for the keys of such a service.
  const words = [nameOf(element), attribute(element, "name"), attribute(element, "id")].join(" ");
  return inputType(element) === "text" && /captcha/i.test(words) && !/key|secret|url|threshold|score/i.test(words);
}

/**
 * Whether an action on an element answers a CAPTCHA, and so is no step of a task.
 * @type {(element: Element) => boolean}
 */
export const answersCaptcha = (element) =>
  isOwnControl(element) || (window !== top && NAMED.test(location.host + location.pathname));

/** @type {(root: Document) => Element[]} */
const ownControls = remembered(() => selectAll("input").filter((it) => isOwnControl(it) && isShown(it)));

/** @type {(root: Document) => Element[]} */
const unanswered = remembered(() => {
  const answers = selectAll(ANSWERS);
  const frames = selectAll("iframe").filter((it) => NAMED.test(`${attribute(it, "src")} ${attribute(it, "title")}`));
  const isWatcher = (/** @type {Element} */ widget) =>
    widget.matches("button, input, [src*='size=invisible'], :has([src*='size=invisible'])");
  const widgets = [
    ...frames,
    ...selectAll("[data-sitekey]"),
    ...answers.flatMap((it) => it.parentElement ?? []),
  ].filter((it) => it.localName !== "form" && !isWatcher(it) && isShown(it) && boxOf(it).height >= LEAST_HEIGHT);
  const isAnswered = (/** @type {Element} */ widget) =>
    answers.some((answer) => valueOf(answer) && (formOf(answer) === formOf(widget) || !formOf(widget)));
  const isEmpty = (/** @type {Element} */ it) => (inputType(it) === "checkbox" ? !checkedOf(it) : !valueOf(it));
  return [...widgets.filter((widget) => !isAnswered(widget)), ...ownControls(document).filter(isEmpty)];
});

/** @type {(element: Element) => boolean} */
export const awaitsCaptcha = (element) => unanswered(document).some((it) => formOf(it) === formOf(element));

export const showsCaptcha = () =>
  unanswered(document).length > 0 || ownControls(document).some((it) => it.matches(":focus:not([type=checkbox])"));
