// Opens the panels, and says what their buttons do.
import { moved, pictureArea, selectorsOf, shownBoxOf, span } from "../anchor.js";
import { addComponents, addSources, describePlace, labelOf } from "../describe.js";
import { TOAST_TIME } from "../dock.js";
import { finishTransitions, holdHover } from "../freeze.js";
import { keyOf } from "../notes.js";
import { drawPicture } from "../picture/draw.js";
import { componentOf } from "../source/components.js";
import { composerPanel } from "./composer.js";
import { listPanel } from "./list.js";
import { threadPanel } from "./thread.js";

/** @typedef {import("../types.js").Note} Note */
/** @typedef {import("../types.js").Words} Words */
/** @typedef {import("../widget.js").Widget} Widget */

/**
 * @param {Widget} widget
 * @param {import("../types.js").Choice} choice
 */
function takePicture({ transport, layer }, { elements, area }) {
  const { ownerDocument: source } = elements[0];
  const boxes = elements.filter((it) => it.ownerDocument === source).map((it) => it.getBoundingClientRect());
  const shown = pictureArea(area ? moved(area, boxes[0]) : span(boxes), source.defaultView ?? window);
  const { picture } = transport;
  if (!picture) return drawPicture(source, shown);
  return layer.hiddenDuring(() => picture(source.defaultView === top ? shown : null, selectorsOf(elements[0])));
}

/**
 * @param {Widget} widget
 * @param {import("../types.js").Choice} choice
 */
export function compose(widget, choice) {
  const { elements, area, selection } = choice;
  const [element] = elements;
  const facts = widget.facts();
  const hovered = !area && element.matches(":hover");
  if (!facts.frozen) finishTransitions(element);
  /** @type {import("../drafts.js").Writing["note"]} */
  const note = describePlace(choice, { ...facts, hovered: hovered || undefined });
  const looking = addSources(note, elements);
  // A page that a server drew has no components until its scripts take it over, which may be while the person writes.
  const sources = () => looking.then(() => (note.framework ? undefined : addComponents(note, elements)));
  if (hovered) widget.holds.push(holdHover(element));
  if (selection) widget.holds.push(() => element.ownerDocument.getSelection()?.removeAllRanges());
  const picture = takePicture(widget, choice).catch(() => null);
  picture.then((screenshot) => (note.screenshot = screenshot));
  const label = area ? "An area" : elements.length > 1 ? `${elements.length} elements` : labelOf(element);
  write(widget, { label, note, component: componentOf(element), picture }, sources);
}

/**
 * @param {Widget} widget
 * @param {Omit<Parameters<typeof composerPanel>[0], "save" | "close"> & { picture: Promise<string | null> }} options
 * @param {() => Promise<void>} [sources] Completes the note with them.
 */
function write(widget, options, sources) {
  const { note, picture } = options;
  /** @type {(words: Words, withPicture: boolean) => void} */
  const save = (words, withPicture) => {
    const rest = Promise.all([withPicture ? picture : null, sources?.()]);
    widget.notes.add(
      { ...note, ...words, screenshot: null },
      rest.then(([screenshot]) => ({ framework: note.framework, screenshot })),
    );
    widget.layer.announce("Note added.");
    widget.enter("idle");
  };
  widget.enter("writing", composerPanel({ ...options, save, close: () => widget.cancel() }), note);
}

/**
 * @param {Widget} widget
 * @param {Note | undefined} note
 * @param {string} [begun]
 */
export function read(widget, note, begun = "") {
  if (!note || widget.holdsWriting()) return;
  const key = keyOf(note);
  const element = widget.markers.elementOf(key);
  if (element && !shownBoxOf(element)) element.scrollIntoView({ block: "center", behavior: "instant" });
  const dismiss = () => {
    widget.enter("idle");
    const failed = (/** @type {Error} */ error) => widget.dock.toast("Not dismissed", error.message);
    widget.dock.toast("Dismissed", note.comment, "Undo", widget.notes.dismiss(key, TOAST_TIME, failed));
  };
  const close = () => widget.panel === panel && widget.cancel();
  const change = () => edit(widget, widget.notes.get(key) ?? note);
  const panel = threadPanel(widget.notes, note, { edit: change, dismiss, close }, begun);
  widget.dock.clearNews();
  widget.enter("reading", panel, note);
}

/**
 * @param {Widget} widget
 * @param {Note} note
 * @param {Partial<Words>} [begun]
 */
function edit(widget, note, begun) {
  // The agent may resolve it meanwhile, and would then never read the edit.
  const save = (/** @type {Words} */ words) =>
    widget.notes.update(keyOf(note), { ...words, status: "pending" }).then(() => widget.enter("idle"));
  const element = widget.markers.elementOf(keyOf(note));
  const label = element ? labelOf(element) : String(note.element);
  const component = note.framework?.component;
  widget.enter("writing", composerPanel({ label, note, component, begun, save, close: () => widget.cancel() }), note);
}

/** @param {Widget} widget */
export function list(widget) {
  const { notes, markers, dock } = widget;
  const panel = listPanel(notes, {
    isShown: (key) => markers.elementOf(key)?.checkVisibility() ?? false,
    open: (key) => read(widget, notes.get(key)),
    move: () => dock.element.classList.toggle("left"),
    close: () => widget.enter("idle"),
  });
  dock.clearNews();
  widget.enter("reading", panel);
  notes.sync();
}

/**
 * Opens a panel again, with what was written in it.
 * @param {Widget} widget
 * @param {import("../drafts.js").Writing} writing
 */
export async function resume(widget, { kind, words, note }) {
  if (kind === "new") {
    const picture = Promise.resolve(note.screenshot ?? null);
    return write(widget, { label: note.element, note, component: note.framework?.component, begun: words, picture });
  }
  const stored = /** @type {Note} */ (note);
  await widget.notes.sync();
  if (!stored.unsent) widget.notes.seen.set(keyOf(stored), stored);
  if (kind === "edit") edit(widget, stored, words);
  else read(widget, stored, words.comment);
}
