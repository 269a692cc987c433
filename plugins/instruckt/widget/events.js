// Keeps the widget's events from the app.
//
// An event inside a shadow root passes the window first, where the app's capturing listeners would see it. So it is
// stopped there, and handed to the widget's own handlers from here. Its default action still happens.
import { arrived } from "./shield.js";

/** The second half of a double click comes within this many milliseconds and pixels of the first. */
const DOUBLE_CLICK = { time: 500, distance: 6 };
const PRESS = /^(pointer|mouse)(down|up)$|click$/;
const GUARDED_EVENTS = [
  "pointerdown",
  "pointerup",
  "pointermove",
  "pointerover",
  "pointerout",
  "pointerenter",
  "pointerleave",
  "mousedown",
  "mouseup",
  "mousemove",
  "mouseover",
  "mouseout",
  "mouseenter",
  "mouseleave",
  "click",
  "dblclick",
  "auxclick",
  "contextmenu",
  "dragstart",
  "selectstart",
  "touchstart",
  "touchend",
  "wheel",
  "keydown",
  "keyup",
  "keypress",
  "beforeinput",
  "input",
  "compositionstart",
  "compositionupdate",
  "compositionend",
  "copy",
  "cut",
  "paste",
  "focus",
  "blur",
  "focusin",
  "focusout",
  "beforetoggle",
  "toggle",
  "scroll",
  "resize",
];

/** @type {WeakMap<EventTarget, Record<string, (event: any) => void>>} */
const handlersByElement = new WeakMap();

/**
 * As `addEventListener`, for the widget's elements.
 * @template {EventTarget} Target
 * @template {keyof HTMLElementEventMap} Type
 * @param {Target} element
 * @param {Type} type
 * @param {(event: HTMLElementEventMap[Type]) => void} handler
 */
export function on(element, type, handler) {
  handlersByElement.set(element, { ...handlersByElement.get(element), [type]: handler });
  return element;
}

/** @param {Event} event */
export function swallow(event) {
  event.stopImmediatePropagation();
  event.preventDefault();
}

/**
 * The first click of two may close a panel, and then the second would press whatever lies beneath.
 * @param {MouseEvent | undefined} click The last one on the widget.
 * @param {MouseEvent} event
 */
function continuesClick(click, event) {
  if (!click || !PRESS.test(event.type) || event.timeStamp - click.timeStamp > DOUBLE_CLICK.time) return false;
  return Math.hypot(event.screenX - click.screenX, event.screenY - click.screenY) <= DOUBLE_CLICK.distance;
}

/**
 * Whether a key is the app's though the widget has the focus: the toolbar and the pins need only those that press them.
 * @param {Event} event
 */
function passesThrough(event) {
  const inPanel = event.composedPath().some((it) => /** @type {Element} */ (it).classList?.contains("panel"));
  return event.type.startsWith("key") && !inPanel && !/^(Enter| )$/.test(/** @type {KeyboardEvent} */ (event).key);
}

/**
 * Guards this window and its same-origin frames.
 * @param {Element} host The widget's element.
 * @param {(event: Event, ours: boolean) => void} watch Sees every event first.
 * @returns {() => Document[]} Guards the frames that are new, and gives all documents.
 */
export function guardEvents(host, watch) {
  /** @type {MouseEvent | undefined} */
  let lastClick;
  /** @param {any} event */
  const listener = (event) => {
    arrived.add(event);
    const path = event.composedPath();
    const ours = path.includes(host) && !passesThrough(event);
    if (!ours && continuesClick(lastClick, event)) return swallow(event);
    if (ours && event.type === "click" && event.detail) lastClick = event;
    watch(event, ours);
    // Menus close when the focus or the pointer leaves them, even for the widget.
    if (ours || event.relatedTarget === host) event.stopImmediatePropagation();
    if (!ours || (event.type === "click" && event.detail > 1)) return;
    for (const target of path) handlersByElement.get(target)?.[event.type]?.(event);
  };

  const guarded = new WeakSet();
  /** @type {(view: Window) => Document[]} */
  const guard = (view) => {
    if (!guarded.has(view.document)) {
      guarded.add(view.document);
      for (const type of GUARDED_EVENTS) view.addEventListener(type, listener, true);
    }
    const frames = [...view.document.getElementsByTagName("iframe")].map((it) => it.contentDocument?.defaultView);
    return [view.document, ...frames.flatMap((frame) => (frame ? guard(frame) : []))];
  };
  guard(window);
  return () => guard(window);
}
