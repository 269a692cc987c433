// After the badge's Read button, the mouse points at data. The page and the recorder hear none of that input.

import { boxOf, forget, listen, sourceOf, textOf } from "../dom.js";
import { isHolder } from "../read/cells.js";
import { listAround } from "../read/lists.js";
import { valueAt, valueOf } from "../read/values.js";
import { controlAround } from "../roles.js";
import { secretKind } from "../secrets.js";
import { badge, commands, isInBadge, make } from "./badge.js";
import { Panel } from "./panel.js";
import { finishReporting, isRecording } from "./reporter.js";

const SAYINGS = {
  idle: "● Backlot is recording",
  data: "Click a value, a table or a list",
  next: "Click what leads to the next page",
  panel: "● Backlot is recording",
};
/** More than this is a part of the page, and no value. */
const LONGEST_VALUE = 299;

/** @type {keyof SAYINGS} */
let mode = "idle";
/** @type {Panel | undefined} */
let panel;
/** @type {Element[]} */
let marks = [];

/** @param {(Element | undefined)[]} elements */
function mark(elements) {
  for (const old of marks) old.remove();
  marks = elements.flatMap((element) => {
    if (!element) return [];
    const [{ x, y, width, height }, outline] = [element.getBoundingClientRect(), make("div.mark")];
    Object.assign(outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    return outline;
  });
  badge?.root.prepend(...marks);
}

/** @param {keyof SAYINGS} next */
function turnTo(next) {
  if (!badge) return;
  mode = next;
  badge.words.textContent = SAYINGS[mode];
  badge.button.textContent = mode === "idle" ? "Read" : "Cancel";
  panel?.element.remove();
  if (mode === "idle") panel = undefined;
  if (mode === "panel" && panel) {
    badge.root.append(panel.element);
    panel.draw();
  }
  mark(panel?.marked ?? []);
}

/**
 * The number under the mouse, in a text that says more than that.
 * @type {(event: MouseEvent, whole: string) => string | undefined}
 */
function figureAt({ clientX, clientY }, whole) {
  const { offsetNode: node, offset = 0 } = document.caretPositionFromPoint(clientX, clientY) ?? {};
  const figures = node instanceof Text ? [...node.data.matchAll(/[\p{L}\d-]*\d([\d.,:/-]*\d)?/gu)] : [];
  const hit =
    figures.find(({ index, 0: text }) => index <= offset && offset <= index + text.length) ??
    (figures.length === 1 ? figures[0] : undefined);
  return hit && /\p{L}{2}/u.test(whole.replace(hit[0], "")) && whole.includes(hit[0]) ? hit[0] : undefined;
}

/** @type {(event: MouseEvent) => import("./panel.js").Offer} */
function offerAt(event) {
  const source = sourceOf(event);
  const found = valueAt(source);
  const isValue =
    (isHolder(found) || textOf(found).length <= LONGEST_VALUE) && !secretKind(found) && found !== document.body;
  const holder = isValue ? found : undefined;
  return { holder, part: holder && figureAt(event, valueOf(holder).text), list: listAround(source) };
}

/** @param {MouseEvent} event */
function pick(event) {
  if (mode === "next" && panel) {
    panel.next = controlAround(sourceOf(event)) ?? sourceOf(event);
    return turnTo("panel");
  }
  const offer = offerAt(event);
  if (!offer.holder && !offer.list) return;
  panel?.element.remove();
  panel = new Panel(offer, {
    redraw: () => turnTo("panel"),
    pointAtNext: () => turnTo("next"),
    end: () => turnTo("idle"),
  });
  panel.element.dataset.place = boxOf(sourceOf(event)).top > innerHeight / 2 ? "top" : "bottom";
  turnTo("panel");
}

/** @param {MouseEvent} event */
function clickInBadge({ clientX, clientY, detail }) {
  const hit = (detail ? badge?.root.elementFromPoint(clientX, clientY) : badge?.root.activeElement)?.closest("button");
  if (hit !== badge?.button) return hit && commands.get(hit)?.();
  finishReporting();
  turnTo(mode === "idle" ? "data" : mode === "next" ? "panel" : "idle");
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  if (event.key === "Escape") turnTo(mode === "next" ? "panel" : "idle");
  else if (event.key === "Enter" && panel && badge?.root.activeElement === panel.name) panel.keep();
}

const INPUT =
  `pointerdown pointerup mousedown mouseup click dblclick auxclick contextmenu mouseover keydown keyup keypress
  beforeinput input change copy cut paste focusin focusout`.replace(/\s+/g, " ");

listen(INPUT, (event) => {
  const isOwn = isInBadge(sourceOf(event)) || (event.type === "focusout" && isInBadge(event.relatedTarget));
  if (!isRecording() || (!isOwn && mode === "idle")) return;
  event.stopImmediatePropagation();
  forget();
  // The keyboard stays where the person left it, unless it is wanted for the name.
  if (
    event instanceof MouseEvent &&
    !(isOwn && badge?.root.elementFromPoint(event.clientX, event.clientY) === panel?.name)
  )
    event.preventDefault();
  if (event.type === "keydown") pressKey(event);
  if (event.type === "click") return isOwn ? clickInBadge(event) : pick(event);
  if (event.type !== "mouseover" || isOwn) return;
  if (mode === "next") mark([controlAround(sourceOf(event)) ?? undefined]);
  const { holder, list } = mode === "data" ? offerAt(event) : {};
  if (mode === "data") mark([holder, list?.root]);
});
listen("scroll", () => mode !== "idle" && mark(panel?.marked ?? []));
