// Pages a calendar to a day, and picks that.

import {
  arrivalOf,
  arrivedAround,
  arrivedSince,
  isInSight,
  isLegible,
  ownText,
  takeStock,
} from "../controls/arrivals.js";
import { daysShownBy, sheetsOf } from "../controls/calendars.js";
import { mentionsDay, monthOf } from "../controls/dates.js";
import { isRefused } from "../controls/options.js";
import { heldBy } from "../controls/widgets.js";
import { attribute, boxOf, closest, descendants, holds, isFloating, textOf } from "../dom.js";
import { controlAround, isActionable, isDisabled, nameOf, takesText } from "../roles.js";
import { rawValue } from "../secrets.js";
import { announceEdit } from "../settle.js";
import { click, close, press, Refusal, typeOver, until } from "./moves.js";
import { open } from "./open.js";

/**
 * @template T
 * @typedef {import("./moves.js").Work<T>} Work
 */
/** @typedef {import("../controls/calendars.js").Sheet} Sheet */

const FORWARD = /next|forward|right|[›»>→]/i;
const BACKWARD = /prev|back(?!ground)|left|[‹«<←]/i;
/** Beyond this many months, the year is picked first where that can be done. */
const FAR = 18;
const MOST_PAGES = 600;

/** The calendar that a control has opened, or is. */
class Calendar {
  /** By a button's place among those above the days: how many months it turns. @type {Map<number, number>} */
  strides = new Map();

  /** @param {Element} root */
  constructor(root) {
    this.root = root;
    this.width = this.sheets.length;
  }

  get sheets() {
    return sheetsOf(document).filter(({ grid }) => holds(this.root, grid));
  }

  /** The first month that it shows, once the months before have slid away. */
  async month() {
    await until(() => this.sheets.length === this.width, 300);
    return this.sheets[0]?.month;
  }

  /** What stands above the days. */
  get heading() {
    const top = Math.min(...this.sheets.map(({ days }) => boxOf(days[0]).top));
    return descendants(this.root).filter((one) => isInSight(one) && boxOf(one).bottom <= top + 2);
  }

  /** The buttons that may turn its pages, each with the way that it seems to point. Only trying one tells. */
  get turners() {
    const { x, width } = boxOf(this.root);
    // A link with no address does not look clickable, and may still have a handler.
    const isBare = (/** @type {Element} */ one) => one.matches("a, [title]") && !controlAround(one);
    return this.heading
      .filter((one) => (isActionable(one) || isBare(one)) && !takesText(one) && one.localName !== "select")
      .map((element) => {
        const said = `${nameOf(element)} ${textOf(element)} ${attribute(element, "class")}`;
        const hint = Number(FORWARD.test(said)) - Number(BACKWARD.test(said));
        const isMute = !/[\p{L}\d]/u.test(textOf(element)) && !/close|clear/i.test(said);
        return { element, hint, way: hint || (isMute ? Math.sign(boxOf(element).x - x - width / 2) : 0) };
      })
      .filter(({ way }) => way);
  }

  /** @type {(distance: number) => number | undefined} */
  turnerFor(distance) {
    const places = this.turners
      .map((turner, place) => ({ ...turner, place, stride: this.strides.get(place) }))
      .filter(({ element }) => !isDisabled(element));
    const fitting = places.filter(({ stride }) => stride && distance / stride >= 1);
    const [longest] = fitting.sort((one, other) => Math.abs(other.stride ?? 0) - Math.abs(one.stride ?? 0));
    const untried = places.filter(({ stride }) => stride === undefined);
    const likely = untried.filter(({ way }) => way === Math.sign(distance));
    const next =
      likely.find(({ hint }) => hint) ?? likely[0] ?? (longest ? undefined : untried.find(({ hint }) => !hint));
    return (longest && (Math.abs(distance) < 12 || !next?.hint) ? longest : next)?.place;
  }

  /**
   * Picks a year in a list, a field, or a view of years that the heading opens.
   * @type {(year: number) => Work<void>}
   */
  async *turnToYear(year) {
    const shown = String(Math.floor(this.sheets[0].month / 12));
    const field = this.heading.find((one) => one.matches("select, input") && rawValue(one) === shown);
    if (field instanceof HTMLSelectElement) {
      const option = [...field.options].find(({ label }) => label.trim() === String(year));
      if (option) option.selected = true;
      return announceEdit(field);
    }
    if (field) return void ((yield* typeOver(field, String(year))) && (yield press("Enter")));
    // Where a button turns a whole year, that is quick enough.
    const title = this.turners.length < 4 && this.heading.find((one) => ownText(one).includes(shown));
    if (!title || !closest(title, (outer) => holds(this.root, outer) && isActionable(outer))) return;
    const stock = takeStock();
    yield click(title);
    const isIt = (/** @type {Element} */ one) => ownText(one) === String(year) && isLegible(one) && !isRefused(one);
    const wanted = await until(() => arrivedSince(stock).find(isIt), 200);
    if (wanted) yield click(wanted);
    if (!(await until(() => this.sheets.length, 300)) && title.isConnected) yield click(title);
  }

  /**
   * Gives the month's sheet, unless the calendar does not go there.
   * @type {(month: number) => Work<Sheet | undefined>}
   */
  async *turnTo(month) {
    if (Math.abs(month - ((await this.month()) ?? month)) > FAR) yield* this.turnToYear(Math.floor(month / 12));
    for (let pages = 0; pages < MOST_PAGES;) {
      const from = await this.month();
      const sheet = this.sheets.find((one) => one.month === month);
      const place = sheet || from === undefined ? undefined : this.turnerFor(month - from);
      if (place === undefined) return sheet;
      const stride = this.strides.get(place);
      const turns = stride ? Math.trunc((month - from) / stride) : 1;
      let element = this.turners[place].element;
      for (let turn = 0; turn < turns && pages++ < MOST_PAGES; turn++) {
        if (!element.isConnected) element = this.turners[place]?.element ?? element;
        if (!(yield click(element))) break;
      }
      await until(() => this.sheets.length && this.sheets.every((one, index) => one.month !== from + index), 300);
      const to = await this.month();
      // It has opened another view.
      if (to === undefined && element.isConnected) yield click(element);
      if (!stride || to === from) this.strides.set(place, (to ?? from) - from);
    }
    return undefined;
  }
}

/** @type {(control: Element, stock: number) => Element | undefined} */
function calendarOf(control, stock) {
  const sheets = sheetsOf(document);
  if (sheets.some(({ grid }) => holds(control, grid))) return control;
  const isOpen = attribute(control, "aria-expanded") === "true";
  const own =
    sheets.find(({ grid }) => arrivalOf(grid) >= stock) ??
    sheets.find(({ grid }) => isOpen && closest(grid, isFloating));
  return (
    own &&
    (arrivalOf(own.grid) >= stock ? arrivedAround(own.grid, stock) : arrivedAround(own.grid, arrivalOf(own.grid)))
  );
}

/**
 * Picks a day, or the two ends of a range. Gives nothing if the control opens no calendar.
 * @type {(control: Element, days: string[], leaveOpen: boolean) => Work<string | undefined>}
 */
export async function* chooseDays(control, days, leaveOpen) {
  const stock = takeStock();
  const root = yield* open(control, () => calendarOf(control, stock), stock);
  if (!root) return undefined;
  const [calendar, before] = [new Calendar(root), heldBy(control)];
  const isOpen = () => root !== control && isInSight(root) && calendar.sheets.length > 0;
  if (days.length === 2 && days[0] > days[1]) {
    yield* close(control, root, isOpen);
    throw new Refusal("unfit", "takes a range that does not end before it begins");
  }
  for (const day of days) {
    const find = () => calendar.sheets.find(({ month }) => month === monthOf(day))?.days[Number(day.slice(8)) - 1];
    const number = (yield* calendar.turnTo(monthOf(day))) && find();
    if (!number || isRefused(number)) {
      yield* close(control, root, isOpen);
      throw new Refusal("lacking", `does not offer ${day} in its calendar`, day);
    }
    const isPicked = (yield click(number, { picks: true })) || (yield click(find() ?? number, { picks: true }));
    if (!isPicked) throw new Refusal("closed", `kept ${day} out of reach`);
  }
  if (leaveOpen || root === control) return days.join(", ");
  yield* close(control, root, isOpen);
  const isShown = () => !control.isConnected || days.every((day) => mentionsDay(daysShownBy(control), day));
  // A control may well show "Tomorrow", but it has not taken the day if it shows another, or nothing.
  const isSilent = () => takesText(control) && heldBy(control) === before;
  if (!(await until(isShown, 300)) && (/\d/.test(heldBy(control)) || isSilent()))
    throw new Refusal("rejected", `holds ${JSON.stringify(heldBy(control))}`);
  return heldBy(control) || days.join(", ");
}
