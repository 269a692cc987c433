// Picks options in a list that the page draws itself, and sees that its control took them.

import { arrivedSince, isInSight, isLegible, ownText, takeStock } from "../controls/arrivals.js";
import { timeOf } from "../controls/dates.js";
import { labelsOf, wordsOf } from "../controls/options.js";
import { comparable, heldBy, isListLike, isTypable, lists, textsShownBy } from "../controls/widgets.js";
import { attribute, boxOf } from "../dom.js";
import { roleOf } from "../roles.js";
import { List, PATH_SIGN, SUGGESTING } from "./list.js";
import { click, close, press, Refusal, until } from "./moves.js";

/**
 * @template T
 * @typedef {import("./moves.js").Work<T>} Work
 */
/** @typedef {import("./list.js").Found} Found */

/** @type {(option: Element) => string} */
const markOf = (option) =>
  ["class", "style", "aria-selected"].map((name) => attribute(option, name).replace(/^false$/, "")).join() +
  option.hasAttribute("data-highlighted");

/** @type {(option: Element) => boolean} */
const isChosen = (option) =>
  option.matches("[aria-selected=true], [aria-checked=true], :has(:checked)") ||
  /\b(checked|selected)\b/.test(attribute(option, "class"));

class Choosing extends List {
  /** All that the options which were picked say. @type {Set<string>} */
  picked = new Set();
  /** An option was taken for its second line or its title, which others may share. */
  isDoubtful = false;

  /** @type {(label: string, find: () => Work<Found>, among?: (option: Element) => boolean) => Work<Element>} */
  async *pick(label, find, among) {
    for (let attempt = 0; attempt < 3; attempt++) {
      const found = (attempt ? this.find(label, among) : undefined) ?? (yield* find());
      const option = this.single(label, found);
      const said = labelsOf(option);
      for (const one of said) this.picked.add(one);
      this.isDoubtful ||=
        !timeOf(label) && !said.slice(0, 2).some((one) => comparable(one).startsWith(comparable(label)));
      const [drawn, held, stock] = [option.outerHTML, heldBy(this.control), takeStock()];
      if (!(yield click(wordsOf(option), { picks: true }))) continue;
      const isRedrawn = () => !isInSight(option) || option.outerHTML !== drawn || arrivedSince(stock).length > 0;
      if (await until(() => isRedrawn() || heldBy(this.control) !== held, 300)) return option;
      // A column may slide from under the mouse. It holds one choice, so a second click takes nothing back.
      if (among && attempt === 0) continue;
      if (!among || !isChosen(option)) yield* this.pickByKeys(option);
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
      const options = this.options;
      const before = options.map(markOf);
      yield press("ArrowDown");
      const changed = options.filter((one, index) => markOf(one) !== before[index]);
      const isFirst = changed.length === 1 && changed[0] === option;
      if (
        isFirst ||
        (changed.length === 2 && changed[1] === option && changed[0] === options[options.indexOf(option) - 1])
      )
        return void (yield press("Enter"));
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
    if (this.showsOnFace(label)) return;
    yield* this.open();
    if (this.pathOf(label).length < 2 && !(yield* this.hasChosen(label))) this.single(label, yield* this.seek(label));
  }

  /** @type {(label: string) => boolean} */
  showsOnFace(label) {
    const own = [
      isTypable(this.control) ? "" : heldBy(this.control),
      ...textsShownBy(this.face, (one) => one === this.popup),
    ];
    return this.shown.some((text) => own.includes(text) && comparable(text) === comparable(label));
  }

  /**
   * Whether picking an option would take it back. A text near a control, or a part of one, does not prove that.
   * @type {(label: string) => Work<boolean>}
   */
  async *hasChosen(label) {
    if (!isListLike(this.control) && !this.shown.some((text) => lists(text, label))) return false;
    const [option] = (yield* this.seek(label)) ?? [];
    return Boolean(option && isChosen(option));
  }

  /** @type {(label: string) => Work<void>} */
  async *choose(label) {
    if (this.showsOnFace(label)) return;
    yield* this.open();
    if (yield* this.hasChosen(label)) return;
    const path = this.find(label) ? [] : this.pathOf(label);
    if (path.length > 1) return yield* this.pickPath(path);
    yield* this.pick(label, () => this.seek(label));
  }

  /**
   * Fails if the control shows another option than the one that was picked.
   * @type {(labels: string[], before: string[]) => Promise<void>}
   */
  async check(labels, before) {
    const { control } = this;
    const all = () => [heldBy(control), ...this.shown, ...arrivedSince(this.stock).filter(isLegible).map(ownText)];
    const ends = (/** @type {string} */ label) => comparable(label.split(PATH_SIGN).at(-1) ?? "");
    const isShown = (/** @type {string} */ label) =>
      all().some((text) => comparable(text).includes(ends(label)) || (timeOf(text) ?? false) === timeOf(label));
    if (!isInSight(this.widget)) return;
    const isTaken = await until(() => labels.every(isShown), 400);
    const now = [heldBy(control), ...this.shown].filter(Boolean);
    const isOther = (/** @type {string} */ text) =>
      this.offered.has(text) && !labels.some((label) => label.split(PATH_SIGN).some((part) => lists(text, part)));
    // The option's other lines are its own, and what a list of several held before is still there.
    const other = now.find((text) => isOther(text) && !this.picked.has(text) && !(isTaken && before.includes(text)));
    const isEmpty = !now.length && roleOf(control) === "combobox" && arrivedSince(this.stock).length === 0;
    const wasTakenBack = labels.some((label) => before.includes(label) && !isShown(label));
    if (other || wasTakenBack || (!isTaken && (isEmpty || this.isDoubtful)))
      throw new Refusal("rejected", `shows ${JSON.stringify(other ?? now.join(" "))}`);
  }
}

/** @type {(control: Element, labels: string[], leaveOpen: boolean, only: boolean) => Work<string>} */
export async function* chooseLabels(control, labels, leaveOpen, only) {
  const list = new Choosing(control);
  const before = [heldBy(control), ...list.shown].filter(Boolean);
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
