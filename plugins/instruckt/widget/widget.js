// The widget as a whole: its toolbar, its modes, and what each key and click does in them.
import { boxOf, pictureArea, selectorsOf, shownBoxOf } from "./anchor.js";
import { describePlace, labelOf } from "./describe.js";
import { h, icon, shorten, threadOf } from "./dom.js";
import { watchErrors } from "./errors.js";
import { guardEvents, on, swallow } from "./events.js";
import { Layer, deepFocus, placeBeside } from "./layer.js";
import { Markers } from "./markers.js";
import { Notes, keyOf } from "./notes.js";
import { button, composerPanel, listPanel, threadPanel } from "./panels.js";
import { Picker, selectedText } from "./picker.js";
import { drawPicture } from "./picture/draw.js";
import { bridgeTransport, httpTransport } from "./transport.js";

const STARTED = Symbol.for("backlot.notes");
/** How often to look for what sends no event: route changes, new frames, replaced elements. */
const TICK = 250;
const TOAST_TIME = 8000;
const PEN = "M12 20h9M16.5 3.5a2.1 2.1 0 0 1 3 3L7 19l-4 1 1-4z";
const SPEECH = "M20 4H4v12h4v4l5-4h7z";

class Widget {
  /** @type {"idle" | "picking" | "writing" | "reading"} While picking or writing, the app hears nothing. */
  mode = "idle";
  /** @type {import("./panels.js").Panel | null} */
  panel = null;
  /** @type {Element | null} What had the keyboard before the widget took it. */
  focusBefore = null;
  recentErrors = watchErrors();
  /** @type {Set<string>} Keys that were pressed for the widget, whose release is not the app's business either. */
  heldKeys = new Set();

  annotateButton = h("button", { "aria-keyshortcuts": "Alt+A", title: "Annotate (Alt+A)" }, icon(PEN), "Annotate");
  count = h("span");
  listButton = h("button", { "aria-keyshortcuts": "Alt+L", title: "Notes (Alt+L)" }, icon(SPEECH), this.count);
  toolbar = h(
    "div",
    { class: "toolbar", role: "group", "aria-label": "Annotations" },
    this.annotateButton,
    this.listButton,
  );
  hint = h("div", { class: "hint", hidden: true }, "Click an element or select text");
  toasts = h("div", { class: "toasts", role: "status" });
  dock = h("div", { class: "dock" }, this.toasts, this.hint, this.toolbar);

  /**
   * @param {string} css
   * @param {import("./types.js").Transport} transport
   */
  constructor(css, transport) {
    this.transport = transport;
    this.layer = new Layer(css);
    this.picker = new Picker(this.layer, (choice) => this.compose(choice));
    this.markers = new Markers(this.layer, (key) => this.read(key));
    this.notes = new Notes(transport, {
      changed: () => this.render(),
      resolved: (note) => this.toast("Resolved", note.summary ?? note.comment, () => this.reopen(note), "Reopen"),
      answered: (note) => this.toast("Agent", threadOf(note).at(-1)?.text, () => this.read(keyOf(note)), "Answer"),
    });
    this.guardFrames = guardEvents(this.layer.host, (event, ours) => this.watch(event, ours));

    const keys = [
      ["Tab", "next"],
      ["↑", "wider"],
      ["Enter", "pick"],
      ["Esc", "cancel"],
    ];
    this.hint.append(h("div", {}, ...keys.flatMap(([key, effect]) => [h("kbd", {}, key), ` ${effect} `])));
    this.layer.root.append(this.dock);
    // A press on the toolbar must leave the app's focus and selection alone.
    on(this.toolbar, "mousedown", (event) => event.preventDefault());
    on(this.annotateButton, "click", () => this.togglePicking());
    on(this.listButton, "click", () => this.toggleList());
    addEventListener("DOMContentLoaded", () => this.tick());
    setInterval(() => this.tick(), TICK);
    this.tick();
    this.render();
  }

  tick() {
    this.layer.settle();
    this.guardFrames();
    this.notes.followRoute();
    this.markers.seek();
    this.follow();
  }

  /** Moves the markers, the outline and the panel to where their elements are now. */
  follow() {
    this.markers.place();
    this.picker.place();
    const anchor = this.picker.element?.isConnected && shownBoxOf(this.picker.element);
    if (this.panel) placeBeside(this.panel.element, anchor || boxOf(this.toolbar));
  }

  render() {
    const notes = this.notes.all();
    const unsent = this.notes.problem ? this.notes.outbox.notes.length : 0;
    this.count.textContent = unsent ? `${unsent} not sent` : String(notes.length);
    this.listButton.ariaLabel = `Notes: ${this.count.textContent}`;
    this.listButton.classList.toggle("troubled", Boolean(this.notes.problem));
    this.annotateButton.ariaPressed = String(this.mode === "picking");
    this.hint.hidden = this.mode !== "picking";
    this.markers.container.inert = this.mode === "picking";
    this.markers.show(notes);
    this.panel?.refresh?.();
    this.follow();
  }

  /**
   * Sees every event before the app does.
   * @param {Event} event
   * @param {boolean} ours
   */
  watch(event, ours) {
    if (event.type === "toggle" && !ours && /** @type {Element} */ (event.target).matches("dialog, [popover]")) {
      this.layer.settle(true);
    }
    if (event.type === "scroll" || event.type === "resize") return this.follow();
    if (event.type === "keydown") this.watchKey(/** @type {KeyboardEvent} */ (event), ours);
    if (event.type === "keyup" && this.heldKeys.delete(/** @type {KeyboardEvent} */ (event).code)) {
      event.stopImmediatePropagation();
    }
    if (ours || /toggle|wheel/.test(event.type)) return;

    if (this.mode === "reading" && event.type === "pointerdown" && !this.panel?.hasWriting?.()) this.enter("idle");
    if (this.mode !== "picking" && this.mode !== "writing") return;
    event.stopImmediatePropagation();
    if (/click|dragstart|contextmenu|beforeinput/.test(event.type)) event.preventDefault();
    if (this.mode === "picking") this.picker.point(event);
    else if (event.type === "mousedown") event.preventDefault();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {boolean} ours
   */
  watchKey(event, ours) {
    // On a Mac, these chords type letters.
    const typing = /^[^al]$/i.test(event.key) && deepFocus()?.matches(":read-write");
    const chord = event.altKey && !event.ctrlKey && !event.metaKey && !event.shiftKey && !typing;
    const busy = this.mode !== "idle";
    if (chord && event.code === "KeyA") this.togglePicking();
    else if (chord && event.code === "KeyL") this.toggleList();
    else if (event.key === "Escape" && busy && !event.isComposing) this.enter("idle");
    else {
      if (ours) this.heldKeys.add(event.code);
      if (this.mode === "picking") this.picker.press(event);
      return;
    }
    this.heldKeys.add(event.code);
    swallow(event);
  }

  /**
   * @param {Widget["mode"]} mode
   * @param {import("./panels.js").Panel | null} [panel]
   * @param {Element | null} [about] The element to outline and stand beside.
   */
  enter(mode, panel = null, about = null) {
    if (this.mode === "idle") this.focusBefore = deepFocus();
    const earlier = this.panel;
    const hadFocus = earlier?.element.matches(":focus-within");
    this.layer.settle();
    this.mode = mode;
    this.panel = panel;
    this.picker.show(about, mode === "picking");
    if (panel) this.layer.root.append(panel.element);
    this.render();

    // The focus moves before the old panel goes, so that the app takes it for the widget's doing.
    const first = panel?.element.querySelector("[data-first]:not([hidden])") ?? panel?.element;
    const next = /** @type {HTMLElement | null} */ (first ?? (hadFocus ? this.focusBefore : null));
    next?.focus({ preventScroll: true });
    earlier?.element.remove();
  }

  /** Whether the open panel has writing in it, which only Escape or its close button discards. */
  holdsWriting() {
    if (!this.panel?.hasWriting?.()) return false;
    this.panel.element.querySelector("textarea")?.focus();
    return true;
  }

  togglePicking() {
    if (this.holdsWriting()) return;
    if (this.mode === "picking") return this.enter("idle");
    const focused = deepFocus();
    const ours = focused?.getRootNode() === this.layer.root;
    const selection = selectedText(focused?.ownerDocument ?? document);
    if (selection && !this.panel) return void this.compose(selection);
    this.enter("picking", null, ours || focused?.matches("html, body") ? null : focused);
    this.layer.announce(
      "Choose an element: Tab for the next, Up for the one around it, Enter to pick, Escape to cancel.",
    );
  }

  toggleList() {
    if (this.holdsWriting()) return;
    if (this.panel?.element.classList.contains("list")) return this.enter("idle");
    const panel = listPanel(this.notes, {
      isShown: (key) => this.markers.elementOf(key)?.checkVisibility() ?? false,
      open: (key) => this.read(key),
      move: () => this.dock.classList.toggle("left"),
      close: () => this.enter("idle"),
    });
    panel.element.classList.add("list");
    this.toasts.replaceChildren();
    this.enter("reading", panel);
    this.notes.sync();
  }

  /** @param {import("./picker.js").Choice} choice */
  compose({ element, selection }) {
    const context = { console_errors: this.recentErrors(), window: this.transport.picture ? true : undefined };
    const place = describePlace(element, selection, context);
    const picture = this.takePicture(element).catch(() => null);
    const close = () => {
      if (selection) element.ownerDocument.getSelection()?.removeAllRanges();
      this.enter("idle");
    };
    /** @type {(...values: Parameters<Parameters<typeof composerPanel>[0]["save"]>) => void} */
    const save = (words, withPicture) => {
      this.notes.add({ ...place, ...words }, withPicture ? picture : Promise.resolve(null));
      this.layer.announce("Note added.");
      close();
    };
    this.enter("writing", composerPanel({ label: labelOf(element), note: place, picture, save, close }), element);
  }

  /** @param {Element} element */
  takePicture(element) {
    const { picture } = this.transport;
    const source = element.ownerDocument;
    if (!picture)
      return drawPicture(source, pictureArea(element.getBoundingClientRect(), source.defaultView ?? window));
    const area = window === top ? pictureArea(boxOf(element), window) : null;
    return this.layer.hiddenDuring(() => picture(area, selectorsOf(element)));
  }

  /** @param {string} key */
  read(key) {
    if (this.holdsWriting() || !this.notes.get(key)) return;
    this.toasts.replaceChildren();
    const element = this.markers.elementOf(key);
    if (element && !shownBoxOf(element)) element.scrollIntoView({ block: "center", behavior: "instant" });
    const close = () => this.panel === panel && this.enter("idle");
    const panel = threadPanel(this.notes, key, { edit: () => this.edit(key), close });
    this.enter("reading", panel, element);
  }

  /** @param {string} key */
  edit(key) {
    const note = this.notes.get(key);
    if (!note) return;
    const element = this.markers.elementOf(key);
    const close = () => this.enter("idle");
    const save = (/** @type {import("./types.js").Words} */ words) => this.notes.update(key, words).then(close);
    const label = element ? labelOf(element) : String(note.element);
    this.enter("writing", composerPanel({ label, note, save, close }), element);
  }

  /** @param {import("./types.js").Note} note */
  async reopen(note) {
    await this.notes.update(keyOf(note), { status: "pending" }).catch(() => this.notes.sync());
    this.read(keyOf(note));
  }

  /**
   * @param {string} title
   * @param {string | undefined} text
   * @param {() => void} action
   * @param {string} actionLabel
   */
  toast(title, text, action, actionLabel) {
    const words = h("span", {}, h("b", {}, title), " ", shorten(String(text ?? ""), 160));
    const toast = h("div", { class: "toast" }, words);
    toast.append(
      button(actionLabel, () => {
        action();
        toast.remove();
      }),
    );
    this.toasts.replaceChildren(...[...this.toasts.children].slice(-2), toast);
    setTimeout(() => toast.remove(), TOAST_TIME);
  }
}

/**
 * @param {string} css
 * @param {import("./types.js").Bridge} [bridge] Without one, the script's own address tells where the route is.
 */
export function startWidget(css, bridge) {
  // The widget of a same-origin parent looks after this frame too.
  if (STARTED in window || (frameElement && STARTED in parent) || !location.protocol.startsWith("http")) return;
  Object.assign(window, { [STARTED]: true });
  if (bridge) return void new Widget(css, bridgeTransport(bridge));

  const script = document.currentScript ?? document.querySelector("script[src*='/widget.js']");
  const source = new URL(script?.getAttribute("src") ?? "/api/annotations/widget.js", document.baseURI);
  new Widget(css, httpTransport(new URL(".", source).href.slice(0, -1)));
}
