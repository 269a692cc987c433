// Finds an option in a list that the page draws itself: by looking, searching, scrolling and unfolding.

import { nextFrame } from "../changes.js";
import {
  arrivalOf,
  arrivedAround,
  arrivedSince,
  isInSight,
  isLegible,
  ownText,
  takeStock,
} from "../controls/arrivals.js";
import { padded, timeOf } from "../controls/dates.js";
import { isRefused, labelsOf, optionsAmong, optionsCalled } from "../controls/options.js";
import { comparable, faceOf, heldBy, isListLike, isTypable, textsShownBy, widgetOf } from "../controls/widgets.js";
import {
  attribute,
  boxOf,
  closest,
  descendants,
  focusedElement,
  holds,
  isFloating,
  parentOf,
  referenced,
  selectAll,
  styleOf,
  textOf,
} from "../dom.js";
import { isTick, roleOf } from "../roles.js";
import { click, Refusal, typeOver, until } from "./moves.js";
import { open } from "./open.js";

/**
 * @template T
 * @typedef {import("./moves.js").Work<T>} Work
 */

/** @typedef {Element[] | undefined} Found The options of one label, if there are any. */

/** How long a page that is still gets to bring options. */
export const SUGGESTING = 1200;
const MOST_SCROLLS = 400;
const MOST_BRANCHES = 60;
export const PATH_SIGN = / [/>›] /;

export class List {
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

  /** A search may go by a part of the label only, or by small letters. @type {(label: string) => Work<Found>} */
  async *search(label) {
    const last = label.split(PATH_SIGN).at(-1) ?? label;
    const word = /[\p{L}\d]{3,}/u.exec(last)?.[0] ?? last;
    for (const text of new Set([last, (word === last ? word.slice(0, 3) : word).toLowerCase()])) {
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
      const nodes = this.options.flatMap((one) => closest(one, (outer) => roleOf(outer) === "treeitem") ?? []);
      const branch = nodes.find((one) => isFolded(one) && !tried.has(textOf(one)));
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
}
