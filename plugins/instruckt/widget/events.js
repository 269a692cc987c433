// Keeps the widget's events from the app.
//
// An event inside a shadow root passes the window first, where the app's capturing listeners would see it. So it is
// stopped there, and handed to the widget's own handlers from here. Its default action still happens.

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
 * Guards this window and its same-origin frames.
 * @param {Element} host The widget's element.
 * @param {(event: Event, ours: boolean) => void} watch Sees every event first.
 * @returns {() => void} Call it from time to time, to guard new frames.
 */
export function guardEvents(host, watch) {
  /** @param {Event} event */
  const listener = (event) => {
    const path = event.composedPath();
    const ours = path.includes(host);
    watch(event, ours);
    // Menus close when the focus or the pointer leaves them, even for the widget.
    if (ours || /** @type {FocusEvent} */ (event).relatedTarget === host) event.stopImmediatePropagation();
    if (ours) for (const target of path) handlersByElement.get(target)?.[event.type]?.(event);
  };

  const guarded = new WeakSet();
  /** @param {Window} view */
  const guard = (view) => {
    if (!guarded.has(view.document)) {
      guarded.add(view.document);
      for (const type of GUARDED_EVENTS) view.addEventListener(type, listener, true);
    }
    for (const frame of view.document.querySelectorAll("iframe")) {
      if (frame.contentDocument?.defaultView) guard(frame.contentDocument.defaultView);
    }
  };
  guard(window);
  return () => guard(window);
}
