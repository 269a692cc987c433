// Finds an option in a list that the page draws itself, and picks it.

import { arrivalOf, arrivedAround, arrivedSince, isInSight, isLegible, ownText, takeStock } from "./arrivals.js";
import { nextFrame } from "./changes.js";
import { padded, timeOf } from "./dates.js";
import {
  attribute,
  boxOf,
  closest,
  descendants,
  focusedElement,
  holds,
  isFloating,
  parentOf,
  positionOf,
  referenced,
  selectAll,
  styleOf,
  textOf,
} from "./dom.js";
import { click, close, press, Refusal, typeOver, until } from "./moves.js";
import { isRefused, labelsOf, optionsAmong, optionsCalled, wordsOf } from "./options.js";
import { isTick, roleOf } from "./roles.js";
import { comparable, faceOf, heldBy, isListLike, isTypable, lists, textsShownBy, widgetOf } from "./widgets.js";
import { open } from "./work-open.js";

/**
 * @template T
 * @typedef {import("./moves.js").Work<T>} Work
 */

/** @typedef {Element[] | undefined} Found The options of one label, if there are any. */

/** How long a page that is still gets to bring options. */
const SUGGESTING = 1200;
const MOST_SCROLLS = 400;
const MOST_BRANCHES = 60;
const PATH_SIGN = / [/>›] /;

class List {
  stock = takeStock();
  /** The labels that it has shown. @type {Set<string>} */
  offered = new Set();
  /** Where its options were last seen. @type {Element | undefined} */
  popup;
  /** The field that was typed into, and what it held before. @type {{field: Element, held: string} | undefined} */
  searched;

  /** @param {Element} control */
  constructor(control) {
    this.control = control;
    this.widget = widgetOf(control);
    this.face = faceOf(control);
  }

  /** The lists that the control says are its own, which may have been open already. */
  get declared() {
    const { control } = this;
    if (isListLike(control)) return [control];
    const named = [...referenced(control, "aria-controls"), ...referenced(control, "aria-owns")];
    if (attribute(control, "aria-expanded") !== "true") return named.filter(isInSight);
    const drawn = (/** @type {Element} */ list) => (isInSight(list) ? list : parentOf(list));
    const all = named.length ? named : selectAll("[role=listbox]");
    return all.flatMap((list) => drawn(list) ?? []).filter((list) => isInSight(list) && !holds(list, control));
  }

  get options() {
    const { declared, stock, face } = this;
    const popupOf = (/** @type {Element} */ one) =>
      declared.find((list) => holds(list, one)) ?? arrivedAround(one, stock);
    const floats = (/** @type {Element} */ one) => closest(one, (outer) => isFloating(outer) && !holds(outer, face));
    const isBelow = (/** @type {Element} */ one) =>
      !holds(face, one) || Math.abs(boxOf(one).y - boxOf(face).y) >= boxOf(face).height - 4;
    const fresh = arrivedSince(stock).filter(isBelow);
    const found = optionsAmong([...new Set([...declared.flatMap(descendants), ...fresh])], popupOf);
    // What else is new on the page, such as the tag for the last choice, is no option.
    const isListed = (/** @type {Element} */ one) => declared.some((list) => holds(list, one)) || floats(one);
    const options = found.some(isListed) || (this.popup && floats(this.popup)) ? found.filter(isListed) : found;
    if (options.length) this.popup = popupOf(options[0]);
    for (const option of options.slice(0, 30 - this.offered.size)) this.offered.add(labelsOf(option)[0]);
    return options;
  }

  get isOpen() {
    return (
      this.popup !== undefined &&
      isInSight(this.popup) &&
      descendants(this.popup)
        .concat(this.popup)
        .some((one) => ownText(one) && isLegible(one))
    );
  }

  /** What the control shows as chosen. What may only have been typed does not count. */
  get shown() {
    const { control, popup } = this;
    const texts = isListLike(control) ? [] : textsShownBy(this.widget, (one) => one === popup && this.isOpen);
    return isTypable(control) ? texts : [heldBy(control), ...texts].filter(Boolean);
  }

  get searchField() {
    const isOwn = (/** @type {Element} */ one) => holds(this.widget, one) || arrivalOf(one) >= this.stock;
    const fields = [focusedElement(), this.control, ...arrivedSince(this.stock)];
    return fields.find((one) => isTypable(one) && isOwn(one) && roleOf(one) !== "spinbutton");
  }

  /** @type {(label: string, among?: (option: Element) => boolean) => Found} */
  find(label, among = () => true) {
    const found = optionsCalled(this.options.filter(among), label);
    return found.length ? found : undefined;
  }

  /** A search may go by a part of the label only. @type {(label: string) => Work<Found>} */
  async *search(label) {
    const last = label.split(PATH_SIGN).at(-1) ?? label;
    const word = /[\p{L}\d]{3,}/u.exec(last)?.[0] ?? last;
    for (const text of new Set([last, word === last ? word.slice(0, 3) : word])) {
      const field = this.searchField;
      if (!field) break;
      this.searched ??= { field, held: heldBy(field) };
      if (!(yield* typeOver(field, text))) break;
      const found = (await until(() => this.find(label), SUGGESTING)) ?? (await this.scroll(() => this.find(label)));
      if (found) return found;
    }
    return undefined;
  }

  /**
   * Goes through a list that draws only the options in view.
   * @type {(find: () => Found, among?: Element[]) => Promise<Found>}
   */
  async scroll(find, among = this.options) {
    const scrolls = (/** @type {Element} */ one) =>
      one.scrollHeight > one.clientHeight + 20 && one.clientHeight > 40 && styleOf(one).overflowY !== "visible";
    const port = among.length
      ? closest(among[among.length - 1], (outer) => scrolls(outer) || holds(outer, this.control))
      : null;
    if (!port || !scrolls(port) || (port !== this.control && holds(port, this.control))) return undefined;
    for (let turn = 0, top = 0; turn < MOST_SCROLLS; turn++, top = port.scrollTop + port.clientHeight - 10) {
      const [before, height] = [port.scrollTop, port.scrollHeight];
      port.scrollTo({ top, behavior: "instant" });
      await nextFrame();
      await nextFrame();
      const isAtEnd = turn > 0 && port.scrollTop <= before;
      // At its end a list may load more.
      if (isAtEnd && !(await until(() => find() || port.scrollHeight > height, SUGGESTING / 2))) break;
      if (find()) return find();
    }
    return undefined;
  }

  /** Opens the branches of a tree. @type {(label: string) => Work<Found>} */
  async *unfold(label) {
    const tried = new Set();
    for (let turn = 0; turn < MOST_BRANCHES; turn++) {
      const isFolded = (/** @type {Element} */ one) =>
        roleOf(one) === "treeitem" && attribute(one, "aria-expanded") === "false";
      const branch = this.options.find((one) => isFolded(one) && !tried.has(textOf(one)));
      if (!branch) break;
      tried.add(textOf(branch));
      const isToggle = (/** @type {Element} */ one) =>
        isLegible(one) && !textOf(one) && !isTick(one) && styleOf(one).cursor === "pointer";
      const toggle = descendants(branch).find(isToggle);
      const found = toggle && (yield click(toggle)) && (await until(() => this.find(label), 200));
      if (found) return found;
    }
    return undefined;
  }

  /** @type {(label: string, find: () => Work<Found>, among?: (option: Element) => boolean) => Work<Element>} */
  async *pick(label, find, among) {
    for (let attempt = 0; attempt < 3; attempt++) {
      const found = (attempt ? this.find(label, among) : undefined) ?? (yield* find());
      const option = this.single(label, found);
      const [drawn, stock] = [option.outerHTML, takeStock()];
      if (!(yield click(wordsOf(option), { picks: true }))) continue;
      const isTaken = () => !isInSight(option) || option.outerHTML !== drawn || arrivedSince(stock).length > 0;
      if (!(await until(isTaken, 300))) yield* this.pickByKeys(option);
      return option;
    }
    throw new Refusal("closed", `kept its option ${JSON.stringify(label)} out of reach`);
  }

  /**
   * For a list that does not hear the mouse. An arrow key has come to an option when that is drawn otherwise.
   * @type {(option: Element) => Work<void>}
   */
  async *pickByKeys(option) {
    /** @type {HTMLElement} */ (this.searched?.field ?? this.control).focus({ preventScroll: true });
    for (let turns = this.options.length; turns > 0 && option.isConnected; turns--) {
      const following = this.options.filter((one) => positionOf(one) > positionOf(option));
      const look = () => [option.outerHTML, following.map((one) => one.outerHTML).join()];
      const [own, others] = look();
      yield press("ArrowDown");
      if (look()[0] !== own && look()[1] === others) return void (yield press("Enter"));
    }
    throw new Refusal("closed", "takes neither a click nor the keys for its option");
  }

  /** Picks in lists that stand side by side, or follow from each other. @type {(parts: string[]) => Work<void>} */
  async *pickPath(parts) {
    let edge = -Infinity;
    for (const part of parts) {
      const isBeyond = (/** @type {Element} */ one) => boxOf(one).left > edge;
      const nearest = () => Math.min(...this.options.filter(isBeyond).map((one) => boxOf(one).right));
      let limit = Infinity;
      const among = (/** @type {Element} */ one) => isBeyond(one) && boxOf(one).left < limit;
      const look = () => ((limit = nearest()), this.find(part, among));
      const scroll = () => this.scroll(look, this.options.filter(among));
      // eslint-disable-next-line require-yield -- Looking takes no input here.
      const find = async function* () {
        return (await until(look, SUGGESTING / 2)) ?? scroll();
      };
      const { x, width } = boxOf(yield* this.pick(part, find, among));
      edge = x + width / 2;
    }
  }

  /** The parts in which the list takes a label that is no option of its own. @type {(label: string) => string[]} */
  pathOf(label) {
    const [time, labels] = [timeOf(label), this.options.map((one) => labelsOf(one)[0])];
    if (!time) return this.find(label.split(PATH_SIGN)[0]) ? label.split(PATH_SIGN) : [];
    const columns = new Set(
      this.options.filter((one) => /^\d\d?$/.test(textOf(one))).map((one) => Math.round(boxOf(one).x / 10)),
    ).size;
    const [hour, ...rest] = time.split(":").map(Number);
    const half = labels.find((one) => comparable(one ?? "") === (hour < 12 ? "am" : "pm"));
    const numbers = [half ? hour % 12 || 12 : hour, ...rest, 0].slice(0, Math.max(columns, rest.length + 1));
    return columns > 1 ? [...numbers.map((number) => padded(number)), ...(half ? [half] : [])] : [];
  }

  /** @type {(label: string) => Work<Found>} */
  async *seek(label) {
    const look = () => this.find(label);
    if (this.searchField) return look() ?? (yield* this.search(label));
    return (
      (await until(look, 200)) ?? (await this.scroll(look)) ?? (yield* this.unfold(label)) ?? until(look, SUGGESTING)
    );
  }

  /** @returns {Work<void>} */
  async *open() {
    if (this.popup && !(await until(() => !this.isOpen, 100))) await until(() => this.options.length, 100);
    else yield* open(this.control, () => this.options.length > 0, (this.stock = takeStock()), true);
    if (!(await until(() => this.options.length || this.searchField, SUGGESTING)))
      throw new Refusal("closed", "opened no list");
  }

  /**
   * Picks again whatever else is chosen. The control's other texts, such as its heading, are no options.
   * @type {(labels: string[]) => Work<void>}
   */
  async *keepOnly(labels) {
    const isOther = (/** @type {string} */ text) => !labels.some((label) => lists(label, text));
    const shown = () => this.shown.flatMap((text) => [text, ...text.split(", ")]);
    for (const label of new Set(shown().filter(isOther))) {
      yield* this.open();
      const look = () => this.find(label);
      if (shown().includes(label) && (look() ?? (await this.scroll(look))))
        yield* this.pick(label, () => this.seek(label));
    }
  }

  /**
   * Fails unless the list has an option. Some save what is ticked when they close, so all are looked for first.
   * @type {(label: string) => Work<void>}
   */
  async *ensure(label) {
    if (this.shown.some((text) => lists(text, label))) return;
    yield* this.open();
    if (this.pathOf(label).length < 2) this.single(label, yield* this.seek(label));
  }

  /** @returns {Work<void>} */
  async *clearSearch() {
    const { field, held } = this.searched ?? {};
    if (field?.isConnected && heldBy(field) !== held) yield* typeOver(field, held ?? "");
  }

  /** @type {(label: string, found: Found) => Element} */
  single(label, found) {
    const offered = this.offered.size ? `It showed: ${[...this.offered].join(", ")}` : "It suggested nothing";
    if (!found) throw new Refusal("lacking", `has no option ${JSON.stringify(label)}. ${offered}`, label);
    if (isRefused(found[0])) throw new Refusal("lacking", `does not let ${JSON.stringify(label)} be chosen`, label);
    if (found.length > 1) throw new Refusal("ambiguous", `has ${found.length} options ${JSON.stringify(label)}`);
    return found[0];
  }

  /** @type {(label: string) => Work<void>} */
  async *choose(label) {
    const isShown = () => this.shown.some((text) => lists(text, label));
    const isOwnList = isListLike(this.control);
    if (isOwnList ? this.find(label)?.[0].matches("[aria-selected=true]") : isShown()) return;
    yield* this.open();
    const path = this.find(label) ? [] : this.pathOf(label);
    if (path.length > 1) return yield* this.pickPath(path);
    yield* this.pick(label, () => this.seek(label));
  }

  /**
   * Fails if the control shows another option than the one that was picked.
   * @type {(labels: string[], before: string) => Promise<void>}
   */
  async check(labels, before) {
    const { control } = this;
    const all = () => [heldBy(control), ...this.shown, ...arrivedSince(this.stock).filter(isLegible).map(ownText)];
    const ends = (/** @type {string} */ label) => comparable(label.split(PATH_SIGN).at(-1) ?? "");
    const isShown = (/** @type {string} */ label) =>
      all().some((text) => comparable(text).includes(ends(label)) || (timeOf(text) ?? false) === timeOf(label));
    if (!isInSight(this.widget) || (await until(() => labels.every(isShown), 400))) return;
    const now = [heldBy(control), ...this.shown].filter(Boolean);
    const other = now.find((text) => this.offered.has(text) && !labels.some((label) => lists(text, label)));
    if (other || (now.join() === before && !isListLike(control) && roleOf(control) === "combobox"))
      throw new Refusal("rejected", `shows ${JSON.stringify(other ?? now.join(" "))}`);
  }
}

/** @type {(control: Element, labels: string[], leaveOpen: boolean, only: boolean) => Work<string>} */
export async function* chooseLabels(control, labels, leaveOpen, only) {
  const list = new List(control);
  const before = [heldBy(control), ...list.shown].filter(Boolean).join();
  const shut = () => close(control, list.popup ?? control, () => list.isOpen);
  try {
    if (only || labels.length > 1) for (const label of labels) yield* list.ensure(label);
    yield* list.clearSearch();
    if (only) yield* list.keepOnly(labels);
    for (const label of labels) yield* list.choose(label);
  } catch (refusal) {
    yield* list.clearSearch();
    if (list.options.length) yield* shut();
    throw refusal;
  }
  if (!leaveOpen) yield* shut();
  if (!leaveOpen) await list.check(labels, before);
  return heldBy(control) || labels.join(", ");
}
