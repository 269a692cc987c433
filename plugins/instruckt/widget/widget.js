// The widget as a whole: its modes, and what each key and click does in them.
import { boxOf, span } from "./anchor.js";
import { Changes } from "./changes.js";
import { Dock } from "./dock.js";
import { threadOf } from "./dom.js";
import { keepDraft, takeDraft } from "./drafts.js";
import { guardEvents, swallow } from "./events.js";
import { holdAnimations, holdPointer } from "./freeze.js";
import { watchErrors } from "./history/errors.js";
import { watchRequests } from "./history/requests.js";
import { Trail, hoverStep } from "./history/trail.js";
import { findElements, rootsOf } from "./identity/find.js";
import { Survey } from "./identity/survey.js";
import { Layer, deepFocus, placeBeside } from "./layer.js";
import { Markers } from "./markers.js";
import { Notes, keyOf } from "./notes.js";
import { Outlines } from "./outlines.js";
import { compose, list, read, resume } from "./panels/open.js";
import { Picker, pointedAt, selectedText } from "./picker.js";
import { shieldKeys } from "./shield.js";
import { bridgeTransport, httpTransport } from "./transport.js";

const STARTED = Symbol.for("backlot.notes");

export class Widget {
  /** @type {"idle" | "picking" | "writing" | "reading"} While picking or writing, the app hears nothing. */
  mode = "idle";
  /** @type {import("./panels/parts.js").Panel | null} */
  panel = null;
  /** @type {import("./types.js").Place | undefined} What the panel is about. */
  about;
  /** @type {Element | null} What had the keyboard before the widget took it. */
  focusBefore = null;
  /** @type {Element | null} What the pointer is on, in the app. */
  pointed = null;
  /** @type {Set<string>} Keys that were pressed for the widget, whose release is not the app's business either. */
  heldKeys = new Set();
  /** @type {(() => void)[]} Each gives back something of the page that is held until the widget is idle again. */
  holds = [];
  /** @type {{ steps: import("./types.js").Step[], thaws: (() => void)[] } | undefined} */
  frozen;
  trail = new Trail();
  recentErrors = watchErrors();
  failedRequests = watchRequests(() => this.trail.noteWrite());
  outlines = new Outlines();
  changes = new Changes((hasMutated) => this.look(hasMutated));
  dock = new Dock({
    annotate: () => this.togglePicking(),
    list: () => this.toggleList(),
    freeze: () => this.toggleFreeze(),
    finish: () => this.picker.pick(null),
  });

  /**
   * @param {string} css
   * @param {import("./types.js").Transport} transport
   */
  constructor(css, transport) {
    this.transport = transport;
    this.layer = new Layer(css);
    this.layer.root.append(this.outlines.container);
    this.picker = new Picker(this.layer, this.outlines, {
      choose: (choice) => compose(this, choice),
      changed: () => this.render(),
    });
    const open = (/** @type {string} */ key) => read(this, this.notes.get(key));
    this.markers = new Markers(this.layer, open);
    /** @type {Notes} */
    this.notes = new Notes(transport, {
      changed: () => this.render(),
      resolved: (note) => this.dock.toast("Resolved", note.summary ?? note.comment, "Reopen", () => this.reopen(note)),
      answered: (note) => this.dock.toast("Agent", threadOf(note).at(-1)?.text, "Answer", () => open(keyOf(note))),
    });
    this.layer.root.append(this.dock.element);
    this.guardFrames = guardEvents(this.layer.host, (event, ours) => this.watch(event, ours));

    addEventListener("pagehide", () => {
      const writing = this.panel?.writing?.();
      if (writing) keepDraft(writing);
    });
    // The page that the browser kept has its panel still.
    addEventListener("pageshow", ({ persisted }) => persisted && this.panel && takeDraft());
    this.render();
  }

  /**
   * Catches up with the page.
   * @param {boolean} hasMutated More may have changed than where things are.
   */
  look(hasMutated) {
    this.layer.settle();
    if (hasMutated) {
      for (const owner of this.guardFrames()) this.changes.watch(owner);
      this.notes.followRoute();
      this.seek();
      const draft = this.mode === "idle" && document.body && takeDraft();
      if (draft) resume(this, draft);
    }
    this.follow();
  }

  /** Finds the elements of the markers and of the panel. */
  seek() {
    const survey = new Survey();
    this.markers.seek(survey, this.trail);
    if (this.mode !== "picking") {
      const [first, ...others] = this.about ? findElements(this.about, survey) : [];
      const marked = first ?? (this.about && this.markers.elementOf(keyOf(/** @type {any} */ (this.about))));
      const elements = marked ? [marked, ...others.filter((it) => it !== null)] : [];
      this.outlines.choice = { elements, area: this.about?.context?.area };
      this.outlines.caption = "";
    }
    const notes = this.notes.all();
    for (const root of notes.flatMap(rootsOf)) this.changes.watch(root);
    this.changes.measure(notes.flatMap((note) => this.markers.elementOf(keyOf(note)) ?? []));
  }

  /** Moves the markers, the outlines and the panel to where their elements are now. */
  follow() {
    this.markers.place();
    this.outlines.place();
    this.panel?.follow?.();
    if (this.panel)
      placeBeside(
        this.panel.element,
        this.outlines.box ?? span([this.dock.toolbar, ...this.dock.toasts.children].map(boxOf)),
      );
  }

  render() {
    const isPicking = this.mode === "picking";
    this.dock.show(this.notes, { isPicking, isFrozen: Boolean(this.frozen), gathered: this.picker.gathered.length });
    this.markers.container.inert = isPicking;
    this.markers.show(this.notes.all());
    this.panel?.refresh?.();
    this.layer.settle();
    this.seek();
    this.follow();
  }

  /** @returns {import("./types.js").Context} What a new note is told of the page. */
  facts() {
    const [steps, failures] = [[...this.trail.steps(), ...(this.frozen?.steps ?? [])], this.failedRequests()];
    return {
      frozen: this.frozen ? true : undefined,
      steps: steps.length ? steps : undefined,
      steps_cut: !this.trail.isWhole() || undefined,
      failed_requests: failures.length ? failures : undefined,
      console_errors: this.recentErrors(),
      ...(this.transport.picture ? { window: true } : { picture_redrawn: true }),
    };
  }

  /**
   * Sees every event before the app does.
   * @param {Event} event
   * @param {boolean} ours
   */
  watch(event, ours) {
    if (event.type === "toggle" && !ours && /** @type {Element} */ (event.target).matches("dialog, [popover]")) {
      this.layer.settle(true);
      this.changes.notice(true);
    }
    if (event.type === "scroll" || event.type === "resize") return this.follow();
    if (event.type === "pointerover") this.pointed = ours ? null : pointedAt(event);
    if (event.type === "keydown" && this.watchKey(/** @type {KeyboardEvent} */ (event), ours)) return;
    if (event.type === "keyup" && this.heldKeys.delete(/** @type {KeyboardEvent} */ (event).code)) {
      event.stopImmediatePropagation();
    }
    if (ours || /toggle|wheel/.test(event.type)) return;

    if (this.mode === "reading" && event.type === "pointerdown" && !this.panel?.writing?.()) this.enter("idle");
    if (this.mode !== "picking" && this.mode !== "writing") return this.trail.hear(event);
    event.stopImmediatePropagation();
    if (/click|dragstart|contextmenu|beforeinput/.test(event.type)) event.preventDefault();
    if (this.mode === "picking") this.picker.point(/** @type {PointerEvent} */ (event));
    else if (event.type === "mousedown") event.preventDefault();
    // An app that has just loaded may have taken the focus.
    else if (event.type === "keydown") this.panel?.element.querySelector("textarea")?.focus();
  }

  /**
   * @param {KeyboardEvent} event
   * @param {boolean} ours
   * @returns {boolean} Whether it was a command of the widget's.
   */
  watchKey(event, ours) {
    // On a Mac, these chords type letters.
    const typing = /^[^alp]$/i.test(event.key) && deepFocus()?.matches(":read-write");
    const chord = event.altKey && !event.ctrlKey && !event.metaKey && !event.shiftKey && !typing;
    if (chord && event.code === "KeyA") this.togglePicking();
    else if (chord && event.code === "KeyL") this.toggleList();
    else if (chord && event.code === "KeyP") this.toggleFreeze();
    else if (event.key === "Escape" && this.mode !== "idle" && !event.isComposing) this.cancel();
    else {
      if (ours) this.heldKeys.add(event.code);
      if (this.mode === "picking") this.picker.press(event);
      return false;
    }
    this.heldKeys.add(event.code);
    swallow(event);
    return true;
  }

  /**
   * @param {Widget["mode"]} mode
   * @param {Widget["panel"]} [panel]
   * @param {Widget["about"]} [about]
   */
  enter(mode, panel = null, about = undefined) {
    if (this.mode === "idle" && mode !== "idle") {
      this.focusBefore = deepFocus();
      this.holds.push(shieldKeys(({ target }) => target === this.layer.host || /picking|writing/.test(this.mode)));
    }
    const earlier = this.panel;
    const hadFocus = earlier?.element.matches(":focus-within");
    Object.assign(this, { mode, panel, about });
    if (mode === "idle") {
      for (const release of this.holds.splice(0).reverse()) release();
      this.thaw();
    }
    if (panel) this.layer.root.append(panel.element);
    this.render();

    // The focus moves before the old panel goes, so that the app takes it for the widget's doing.
    const first = panel?.element.querySelector("[data-first]:not([hidden])") ?? panel?.element;
    const next = /** @type {HTMLElement | null} */ (first ?? (hadFocus ? this.focusBefore : null));
    next?.focus({ preventScroll: true });
    earlier?.element.remove();
  }

  /** Closes the panel, and offers to bring back what was written in it. */
  cancel() {
    const writing = this.panel?.writing?.();
    this.enter("idle");
    if (!writing) return;
    this.dock.toast("Discarded", writing.words.comment, "Undo", () => this.holdsWriting() || resume(this, writing));
  }

  /** Whether the open panel has writing in it, which only Escape or its close button discards. */
  holdsWriting() {
    if (!this.panel?.writing?.()) return false;
    this.panel.element.querySelector("textarea")?.focus();
    return true;
  }

  togglePicking() {
    if (this.holdsWriting()) return;
    if (this.mode === "picking") return this.enter("idle");
    const focused = deepFocus();
    const ours = focused?.getRootNode() === this.layer.root;
    const selection = selectedText(focused?.ownerDocument ?? document);
    if (selection && !this.panel) return compose(this, selection);
    this.picker.begin(ours || focused?.matches("html, body") ? null : focused);
    this.enter("picking");
    this.layer.announce(
      "Choose an element: Tab for the next, Up for the one around it, Enter to pick, Escape to cancel.",
    );
  }

  toggleList() {
    if (this.holdsWriting()) return;
    if (this.panel?.element.classList.contains("list")) this.enter("idle");
    else list(this);
  }

  /** Starts to pick in a page that stands still, with the pointer held on what it is on. */
  toggleFreeze() {
    if (this.holdsWriting()) return;
    if (this.frozen) this.thaw();
    else {
      const held = this.pointed?.isConnected ? [this.pointed] : [];
      this.frozen = { steps: held.map(hoverStep), thaws: [holdAnimations(), ...held.map(holdPointer)] };
      if (this.mode !== "picking") this.togglePicking();
    }
    this.render();
  }

  thaw() {
    for (const thaw of this.frozen?.thaws ?? []) thaw();
    this.frozen = undefined;
  }

  /** @param {import("./types.js").Note} note */
  async reopen(note) {
    await this.notes.update(keyOf(note), { status: "pending" }).catch(() => this.notes.sync());
    read(this, this.notes.get(keyOf(note)));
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
