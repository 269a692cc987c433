// The sign that a page is being recorded, with its Read button. It is in no description.

import { unnoticed } from "../changes.js";
import { boxOf, holds } from "../dom.js";
import { controlAround } from "../roles.js";

const STYLE = `
  * { box-sizing: border-box; font: inherit; color: inherit; margin: 0 }
  .badge { position: fixed; left: 50%; bottom: 12px; translate: -50%; display: flex; align-items: center; gap: 10px;
    padding: 4px 4px 4px 14px; border-radius: 99px; background: #b3261e; color: #fff; font-weight: 600;
    box-shadow: 0 2px 8px #0005; white-space: nowrap }
  .badge[data-place="1"] { bottom: auto; top: 12px }
  .badge[data-place="2"] { left: 12px; translate: none }
  button, .panel { pointer-events: auto }
  button { border: 1px solid #79747e; border-radius: 99px; padding: 3px 12px; background: #fff; color: #1d1b20;
    cursor: pointer }
  .badge button { border: 0; color: #b3261e }
  .keep { background: #0b57d0; border-color: #0b57d0; color: #fff; font-weight: 600 }
  .mark { position: fixed; outline: 2px solid #0b57d0; background: #0b57d022; border-radius: 2px }
  .panel { position: fixed; left: 50%; bottom: 56px; translate: -50%; width: min(560px, 100vw - 24px); padding: 14px;
    display: grid; gap: 10px; border-radius: 12px; background: #fff; color: #1d1b20; box-shadow: 0 4px 24px #0006 }
  .panel[data-place="top"] { bottom: auto; top: 56px }
  .line { display: flex; flex-wrap: wrap; align-items: center; gap: 8px }
  .line .keep { margin-left: auto }
  [aria-pressed=true] { background: #d3e3fd; border-color: #0b57d0; font-weight: 600 }
  input { flex: 1; min-width: 8em; padding: 4px 8px; border: 1px solid #79747e; border-radius: 6px; background: #fff }
  .preview { overflow: auto; max-height: 170px; padding: 6px 8px; border-radius: 6px; background: #f3f4f6 }
  table { border-collapse: collapse }
  th, td { padding: 2px 12px 2px 0; max-width: 14em; overflow: hidden; text-align: left;
    text-overflow: ellipsis; white-space: nowrap }
  th { font-weight: 600; vertical-align: top }
  th button { display: block; margin: 2px 0; padding: 0 8px; font-weight: 400 }
  small { color: #49454f }`;
const HOST_STYLE = `all: initial; position: fixed; pointer-events: none; z-index: 2147483647;
  font: 13px/1.4 system-ui, sans-serif`;
const PLACES = 3;

/** What a click on a part of the badge does. @type {WeakMap<Element, () => void>} */
export const commands = new WeakMap();

/**
 * @param {string} tag With its class after a dot.
 * @param {(Node | string | false | undefined)[]} [content]
 * @param {() => void} [command]
 */
export function make(tag, content = [], command = undefined) {
  const [name, className = ""] = tag.split(".");
  const element = Object.assign(document.createElement(name), { className });
  element.append(...content.flatMap((part) => part || []));
  if (command) commands.set(element, command);
  return element;
}

/** @type {(Record<"host" | "pill" | "words" | "button", HTMLElement> & {root: ShadowRoot}) | undefined} */
export let badge;

function build() {
  const host = document.createElement("backlot-badge");
  host.style.cssText = HOST_STYLE;
  host.popover = "manual";
  const [root, sheet] = [host.attachShadow({ mode: "closed" }), new CSSStyleSheet()];
  sheet.replaceSync(STYLE);
  root.adoptedStyleSheets = [sheet];
  const [words, button] = [make("span", ["● Backlot is recording"]), make("button", ["Read"])];
  // The page's own order of Tab stays as it is. Copying reads by keys.
  button.tabIndex = -1;
  const pill = root.appendChild(make("div.badge", [words, button]));
  return { host, root, pill, words, button };
}

/** @type {(button: Element) => boolean} */
function coversControl(button) {
  const { left, top, right, bottom } = button.getBoundingClientRect();
  const isCovered = (/** @type {Element} */ control) => {
    const { x, y, width, height } = boxOf(control);
    const [across, down] = [x + width / 2, y + height / 2];
    return across > left - 8 && across < right + 8 && down > top - 8 && down < bottom + 8;
  };
  const beneath = [left, (left + right) / 2, right].flatMap((x) => document.elementsFromPoint(x, (top + bottom) / 2));
  return beneath.flatMap((one) => controlAround(one) ?? []).some(isCovered);
}

/** Shows it, or shows it again if the page has removed it. It moves off a control that its button would cover. */
export function showBadge() {
  if (window !== top || !document.body) return;
  const { host, pill, button } = (badge ??= build());
  // All that is outside a modal dialog takes no input.
  const home = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.documentElement;
  if (host.parentNode !== home)
    unnoticed(() => {
      home.append(host);
      host.showPopover();
    });
  for (let tries = 0; tries < PLACES && !button.matches(":hover") && coversControl(button); tries++)
    pill.dataset.place = String((Number(pill.dataset.place ?? 0) + 1) % PLACES);
}

export const removeBadge = () => unnoticed(() => badge?.host.remove());

/** @type {(element: Element) => boolean} */
export const isInBadge = (element) => badge !== undefined && holds(badge.host, element);
