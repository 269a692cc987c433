// Says what was chosen, once the clicks and keys in a list or a calendar have come to something.

import { arrivalOf, arrivedAround, arrivedSince, isInSight, isLegible, ownText } from "./arrivals.js";
import { dayAround } from "./calendars.js";
import { changeListeners, later } from "./changes.js";
import { mentionsDay, timeOf } from "./dates.js";
import { attribute, boxOf, closest, descendants, forget, holds, isFloating, referenced, styleOf } from "./dom.js";
import { isRefused, labelsOf, optionAround, optionsAmong, saysOption } from "./options.js";
import { isRecording, lastWords, reportSummary } from "./reporter.js";
import { controlAround, isActionable, isField, isTick, roleOf, takesText } from "./roles.js";
import { secretKind } from "./secrets.js";
import { gestureListeners, isOnSameControl, traceOpener, trail, wasIn } from "./trail.js";
import { comparable, faceOf, heldBy, lists, opensList, textsShownBy, widgetOf } from "./widgets.js";
import { daysShownBy } from "./work-calendar.js";

/**
 * @typedef {import("./trail.js").Gesture} Gesture
 * @typedef {object} Pick A click or a key that may have chosen something.
 * @property {string[][]} candidates The labels of each option that it may have been. A key does not always say which.
 * @property {Element} option
 * @property {boolean} isSure The page's roles say that it is a choice, and which.
 * @property {boolean} undoes The control showed it already.
 * @property {boolean} stayed The list was still there at the next gesture.
 * @property {string} [day]
 */

/** How far from a control the page may show what a key or a plain click chose. */
const NEAR = 150;

/** What the person has chosen in each control so far. @type {WeakMap<Element, string[]>} */
const chosenIn = new WeakMap();

/** From the gesture that opened a control to the last that belongs to it. */
class Picking {
  /** @type {Pick[]} */
  picks = [];
  /** The options of a list that was seen whole. @type {string[]} */
  offered = [];
  /** When the first gesture in the popup since the last pick began. @type {number | undefined} */
  wentOnAt;
  takesSeveral = false;
  /** @type {{control: Element, options: string[]} | undefined} */
  verdict;

  /** @type {(opener: Gesture, popup: Element) => void} */
  resume(opener, popup) {
    Object.assign(this, { popup, wentOnAt: undefined });
    const isSearched = trail.some((one) => one.began >= opener.began && one.key.length === 1 && takesText(one.source));
    const inside = [popup, ...descendants(popup)];
    const isCut = inside.some(
      (one) => one.scrollHeight > one.clientHeight + 20 && styleOf(one).overflowY !== "visible",
    );
    if (!this.picks.length && !isSearched && !isCut)
      this.offered = optionsAmong(inside, () => popup).flatMap((one) =>
        isRefused(one) ? [] : labelsOf(one).slice(0, 1),
      );
    this.takesSeveral ||= inside.some((one) => attribute(one, "aria-multiselectable") === "true");
  }

  /**
   * @param {Gesture} opener
   * @param {Element} popup
   */
  constructor(opener, popup) {
    this.opener = opener;
    this.popup = popup;
  }

  /** The field, if the choice is for that, or else what was clicked. */
  get control() {
    const { element, field, looks, held } = this.opener;
    const isFields = field && looks.has(field) && (opensList(field) || heldBy(field) !== held);
    return isFields && !opensList(element) ? field : element;
  }

  /**
   * What the control holds or shows, and what has appeared outside the popup.
   * @type {(anywhere: boolean) => string[]}
   */
  texts(anywhere) {
    const { control, popup, opener } = this;
    const face = boxOf(faceOf(control));
    const isNear = (/** @type {Element} */ one) =>
      boxOf(one).top < face.bottom + NEAR && boxOf(one).bottom > face.top - NEAR;
    const isOption = (/** @type {Element} */ one) => closest(one, (outer) => outer === popup || saysOption(outer));
    const fresh = arrivedSince(opener.stock).filter((one) => ownText(one) && isLegible(one) && !isOption(one));
    const beside = fresh.filter((one) => anywhere || isNear(one)).map(ownText);
    return [heldBy(control), ...textsShownBy(widgetOf(control), (one) => one === popup), ...beside].filter(Boolean);
  }

  /** The label by which the page shows a pick as chosen. @type {(pick: Pick, texts: string[]) => string | undefined} */
  shownAs({ candidates, isSure }, texts) {
    const labels = isSure || candidates.length === 1 ? candidates[0] : candidates.map(([first]) => first);
    const whole = labels.filter((label) => texts.some((text) => comparable(text) === comparable(label)));
    const paths = texts.map((text) => text.split(/\s*[/>›]\s+/)).filter((parts) => parts.length > 1);
    const path = paths.find((parts) => candidates.some(([first]) => first === parts.at(-1)));
    const shown = whole.length
      ? whole
      : path
        ? [path.join(" / ")]
        : labels.filter((label) => texts.some((text) => lists(text, label)));
    return candidates.length === 1
      ? shown[0]
      : shown.filter((label) => !chosenIn.get(this.control)?.includes(label)).at(-1);
  }

  get days() {
    const days = this.picks.flatMap(({ day }) => day ?? []).slice(-2);
    const isRange =
      days.length === 2 &&
      this.picks.at(-2)?.stayed &&
      days.every((day) => mentionsDay(daysShownBy(this.control), day));
    return isRange ? days.sort() : days.slice(-1);
  }

  /** @returns {string[]} */
  get labels() {
    const { control, picks } = this;
    const last = picks[picks.length - 1];
    const time = timeOf(heldBy(control));
    if (time && /^(\d\d?|[ap]m)$/i.test(last.candidates[0][0])) return [time];
    const isGone = !isInSight(last.option) || last.option.getAnimations().length > 0;
    const isPlausible = isInSight(widgetOf(control)) && (isGone || closest(last.option, isFloating));
    if (last.undoes && (last.stayed || !last.isSure)) return [];
    const texts = last.isSure || isPlausible ? this.texts(last.isSure) : [];
    // What was only typed is no choice.
    const typed = last.candidates.length > 1 && isInSight(control) ? this.typed : undefined;
    const shown = picks.map((pick) =>
      this.shownAs(
        pick,
        texts.filter((text) => text !== typed),
      ),
    );
    if (shown.at(-1)) {
      const own = textsShownBy(widgetOf(control), (one) => one === this.popup);
      const earlier = (chosenIn.get(control) ?? []).filter((label) => own.some((text) => lists(text, label)));
      const kept = shown.flatMap((label) => label ?? []);
      return kept.at(-1)?.includes(" / ") ? kept.slice(-1) : [...new Set([...earlier, ...kept])];
    }
    if (!last.isSure) return [];
    // Some show what was ticked in them only once the site has it.
    const ticked = picks.filter(
      (pick) => pick.isSure && pick.stayed && pick.option.parentNode === last.option.parentNode,
    );
    const names = ticked.map(({ candidates }) => candidates[0][0]);
    const isOn = (/** @type {string} */ name) => names.filter((other) => other === name).length % 2;
    return ticked.length > 1 ? [...new Set(names.filter(isOn))] : [last.candidates[0][0]];
  }

  /** What the field held at the last pick. */
  typed = "";

  /** The page may go on to show something else, so what it has once shown is kept. */
  judge() {
    const { control, verdict } = this;
    if (verdict && !isInSight(widgetOf(control))) return;
    const options = this.picks.some(({ day }) => day) ? this.days : this.labels;
    if (options.length && !secretKind(control)) this.verdict = { control, options };
  }

  /** @param {number} until When the first gesture that is no part of it began. */
  report(until) {
    this.judge();
    const { control, options } = this.verdict ?? {};
    const approached = control && this.opener.looks.get(control);
    if (!approached || !options) return;
    chosenIn.set(control, options);
    const element = structuredClone(approached.sight.element);
    element.state.options = this.picks.some(({ day }) => day)
      ? []
      : this.offered.map((label) => ({ label, value: "" }));
    if (this.takesSeveral) element.attributes.multiple = "";
    const what = { type: "picked", options, left_open: this.wentOnAt !== undefined, until: this.wentOnAt ?? until };
    reportSummary(what, this.opener.began, { ...approached.sight, element });
  }
}

/** @type {Picking | undefined} */
let picking;

/** @param {number} until */
function conclude(until) {
  picking?.report(until);
  // What has been summed up must not be taken for a part of the next choice.
  if (picking?.verdict) trail.length = 0;
  picking = undefined;
}

/** The options that a gesture may pick. @type {(gesture: Gesture) => Element[]} */
function aimedAt({ source, key, field }) {
  const picks = /^(Enter|Tab)$/.test(key) || (key === " " && !takesText(source));
  if (key && !picks) return [];
  const inList = (/** @type {Element} */ one) => optionAround(one, arrivedAround(one, arrivalOf(one))) ?? [];
  const control = controlAround(source);
  const isOwnField =
    control && isField(control) && roleOf(control) !== "listbox" && !(isTick(control) && closest(source, saysOption));
  if (!key) return isOwnField ? [] : [inList(source)].flat();
  if (!isOwnField && isActionable(source) && !opensList(source) && roleOf(source) !== "listbox")
    return key === "Tab" ? [] : [source];
  const active = referenced(source, "aria-activedescendant").filter(isLegible);
  if (active.length) return active;
  const since = trail.findLastIndex((one) => one.field !== field && one.source !== source) + 1;
  const stock = Math.min(trail[since]?.stock ?? Infinity, arrivalOf(source) || Infinity);
  const fresh = arrivedSince(trail[since]?.stock ?? stock).filter((one) => !holds(faceOf(source), one));
  const declared = referenced(source, "aria-controls").flatMap(descendants);
  return optionsAmong([...new Set([...declared, ...fresh])], (one) => arrivedAround(one, arrivalOf(one)));
}

/** @type {(gesture: Gesture) => boolean} */
function notePick(gesture) {
  const day = !gesture.key || /^(Enter| )$/.test(gesture.key) ? dayAround(gesture.source) : undefined;
  const options = (day ? [day.number] : aimedAt(gesture)).filter((one) => day || labelsOf(one).length);
  const [option] = options;
  if (!option || (options.length === 1 && isRefused(option)) || gesture.isSpecial) return false;
  const isInOpen = picking && holds(picking.popup, option);
  const traced = isInOpen ? picking : traceOpener(option, Boolean(day));
  // After a day, whatever else is in the calendar is for its month, or its time.
  if (!traced || (isInOpen && !day && picking?.picks.some((pick) => pick.day))) return false;
  const { opener, popup } = traced;
  if (picking && !isOnSameControl(opener, picking.opener)) conclude(opener.began);
  picking ??= new Picking(opener, popup);
  picking.resume(opener, popup);
  const { control } = picking;
  const candidates = options.map(labelsOf);
  const isOption =
    saysOption(option) ||
    (opensList(control) &&
      closest(option, (outer) => isFloating(outer) || outer === popup) !== null &&
      !option.matches("a[href]:not([href^='#']), button"));
  const shown = textsShownBy(widgetOf(control), (one) => one === popup);
  const undoes = options.length === 1 && shown.some((text) => lists(text, candidates[0][0] ?? ""));
  picking.typed = heldBy(control);
  picking.picks.push({
    candidates,
    option,
    isSure: options.length === 1 && isOption && gesture.key !== "Tab",
    undoes,
    stayed: false,
    day: day?.day,
  });
  picking.verdict = undefined;
  return true;
}

gestureListeners.push((gesture) => {
  if (gesture.key === "focus") return;
  const last = picking?.picks.at(-1);
  const isOpen =
    picking !== undefined &&
    isInSight(picking.popup) &&
    (last?.day !== undefined ||
      optionsAmong(descendants(picking.popup), () => /** @type {Picking} */ (picking).popup).length > 0);
  if (last) last.stayed ||= isOpen;
  picking?.judge();
  if (notePick(gesture) || !picking) return;
  const { opener, popup } = picking;
  const isOnControl =
    isOnSameControl(gesture, opener) || (takesText(gesture.source) && holds(popup, gesture.source) && !last?.day);
  const isBlank = !gesture.key && !controlAround(gesture.source);
  if (isOpen && (/^(Escape|Tab)$/.test(gesture.key) || (isBlank && !holds(popup, gesture.source)))) return;
  if (isOpen && wasIn(popup, gesture, opener) && !isOnControl) {
    if (!/^(Arrow|Page|Home|End)/.test(gesture.key) && !isBlank) picking.wentOnAt ??= gesture.began;
  } else if (!isOpen || !isOnControl || gesture.key === "Enter") {
    conclude(gesture.began);
  }
});

let isDue = false;
changeListeners.add(() => {
  if (!picking || isDue || !isRecording()) return;
  isDue = true;
  later(() => {
    isDue = false;
    forget();
    picking?.judge();
  }, 60);
});
lastWords.push(() => conclude(Date.now()));
