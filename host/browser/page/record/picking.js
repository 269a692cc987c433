// Works out what was chosen, from the picks in a popup and from what the page shows after them.

import { arrivedSince, isInSight, isLegible, ownText } from "../controls/arrivals.js";
import { daysShownBy } from "../controls/calendars.js";
import { mentionsDay, timeOf } from "../controls/dates.js";
import { isRefused, labelsOf, optionsAmong, saysOption } from "../controls/options.js";
import { comparable, faceOf, heldBy, lists, opensList, textsShownBy, widgetOf } from "../controls/widgets.js";
import { attribute, boxOf, closest, descendants, isFloating, styleOf } from "../dom.js";
import { takesText } from "../roles.js";
import { secretKind } from "../secrets.js";
import { reportSummary } from "./reporter.js";
import { trail } from "./trail.js";

/**
 * @typedef {import("./trail.js").Gesture} Gesture
 * @typedef {{option: Element, labels: string[], drawn: string}} Candidate `drawn` is its markup before the pick.
 * @typedef {object} Pick A click or a key that may have chosen something.
 * @property {number} began
 * @property {Candidate[]} candidates A key does not always say which option it is for.
 * @property {boolean} isOption The page's roles say that it chooses.
 * @property {string} typed What was typed into the control.
 * @property {string[]} shown What the control showed.
 * @property {boolean} stayed The list was still there at the next gesture.
 * @property {string} [day]
 */

/** How far from a control the page may show what a key or a plain click chose. */
const NEAR = 150;

/** What the person has chosen in each control so far. @type {WeakMap<Element, string[]>} */
const chosenIn = new WeakMap();

/** @type {(pick: Pick) => boolean} */
const isSure = ({ isOption, candidates }) => isOption && candidates.length === 1;

/** @type {(pick: Pick) => string} */
const labelOf = ({ candidates }) => candidates[0].labels[0] ?? "";

/** @type {(pick: Pick) => boolean} */
const repeats = (pick) => pick.candidates.length === 1 && pick.shown.some((text) => lists(text, labelOf(pick)));

/**
 * The label by which some texts show a pick as chosen.
 * @type {(pick: Pick, texts: string[]) => string | undefined}
 */
function shownAs({ candidates, typed, shown }, texts) {
  const isKnown = candidates.length === 1;
  // What was only typed, or was there before, does not say which option a key took.
  const telling = isKnown ? texts : texts.filter((text) => text !== typed && !shown.includes(text));
  const labels = isKnown ? candidates[0].labels : candidates.map((one) => one.labels[0]);
  const paths = telling.map((text) => text.split(/\s*[/>›]\s+/)).filter((parts) => parts.length > 1);
  return (
    labels.find((label) => telling.some((text) => comparable(text) === comparable(label))) ??
    paths.find((parts) => labels.includes(parts[parts.length - 1]))?.join(" / ") ??
    labels.find(
      (label) => telling.some((text) => lists(text, label)) && (isKnown || !shown.some((text) => lists(text, label))),
    )
  );
}

/** From the gesture that opened a control to the last that belongs to it. */
export class Picking {
  /** @type {Pick[]} */
  picks = [];
  /** The options of a list that was seen whole. @type {string[]} */
  offered = [];
  /** @type {string[]} */
  chosenAtFirst = [];
  takesSeveral = false;
  /** When the first gesture in the popup since the last pick began. @type {number | undefined} */
  wentOnAt;
  /**
   * What the first so many `picks` came to.
   * @type {{control: Element, options: string[], picks: number} | undefined}
   */
  verdict;

  /**
   * @param {Gesture} opener
   * @param {Element} popup
   * @param {Picking} [previous] A list may close after each of several choices.
   */
  constructor(opener, popup, previous) {
    this.opener = opener;
    this.popup = popup;
    /** @type {Picking | undefined} */
    this.continues = previous?.control === this.control && !previous.hasUndone ? previous : undefined;
    const inside = [popup, ...descendants(popup)];
    const options = optionsAmong(inside, () => popup);
    const isSearched = trail.some(
      ({ began, key, source }) => began >= opener.began && key.length === 1 && takesText(source),
    );
    const isCut = inside.some(
      (one) => one.scrollHeight > one.clientHeight + 20 && styleOf(one).overflowY !== "visible",
    );
    const firstLabels = (/** @type {Element[]} */ some) => some.flatMap((one) => labelsOf(one).slice(0, 1));
    if (!isSearched && !isCut) this.offered = firstLabels(options.filter((one) => !isRefused(one)));
    this.chosenAtFirst = firstLabels(options).filter((label) => this.shown.some((text) => lists(text, label)));
    this.takesSeveral = inside.some((one) => attribute(one, "aria-multiselectable") === "true");
  }

  /** @returns {Gesture} */
  get first() {
    return this.continues?.first ?? this.opener;
  }

  /** The field, if the choice is for that, or else what was clicked. */
  get control() {
    const { element, field, looks, held } = this.opener;
    const isFields = field && looks.has(field) && (opensList(field) || heldBy(field) !== held);
    return isFields && !opensList(element) ? field : element;
  }

  get shown() {
    return textsShownBy(widgetOf(this.control), (one) => one === this.popup);
  }

  get hasDays() {
    return this.picks.some(({ day }) => day);
  }

  /** A list that takes several stays open, and a pick of what it has chosen takes that back. */
  get hasUndone() {
    return this.picks.some((pick) => isSure(pick) && repeats(pick) && (pick.stayed || this.takesSeveral));
  }

  /** @type {(gesture: Gesture, options: Element[], popup: Element, day?: string) => void} */
  add({ began, key }, options, popup, day) {
    Object.assign(this, { popup, wentOnAt: undefined });
    const [{ control, shown }, [first]] = [this, options];
    const leadsAway = first.matches("a[href]:not([href^='#']), button");
    const isOption = key !== "Tab" && (saysOption(first) || (opensList(control) && !leadsAway));
    const candidates = options.map((option) => ({ option, labels: labelsOf(option), drawn: option.outerHTML }));
    // The arrow keys may have put an option's text into the field.
    const firstArrow = trail[trail.findLastIndex((one) => !one.key.startsWith("Arrow")) + 1];
    this.picks.push({
      began,
      candidates,
      isOption,
      typed: firstArrow?.held ?? heldBy(control),
      shown,
      stayed: false,
      day,
    });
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
    return [heldBy(control), ...this.shown, ...fresh.filter((one) => anywhere || isNear(one)).map(ownText)].filter(
      Boolean,
    );
  }

  days() {
    const picks = this.picks.filter(({ day }) => day).slice(-2);
    const days = picks.flatMap(({ day }) => day ?? []);
    const isRange = picks[0].stayed && days.every((day) => mentionsDay(daysShownBy(this.control), day));
    return isRange ? days.sort() : days.slice(-1);
  }

  /**
   * What a list of several holds, if it held these before the picks.
   * @type {(before: string[], picks: Pick[]) => string[]}
   */
  static toggled(before, picks) {
    const held = new Set(before);
    for (const label of picks.filter(isSure).map(labelOf)) if (!held.delete(label)) held.add(label);
    return [...held];
  }

  /** @returns {string[]} */
  labels() {
    const { control, picks } = this;
    const last = picks[picks.length - 1];
    const redrawn = last.candidates.filter(({ option, drawn }) => option.outerHTML !== drawn);
    if (redrawn.length === 1 && last.candidates.every(({ option }) => isInSight(option))) last.candidates = redrawn;
    const [{ option }] = last.candidates;
    const time = timeOf(heldBy(control));
    if (time && /^(\d\d?|[ap]m)$/i.test(labelOf(last))) return [time];
    if (this.hasUndone) return Picking.toggled(this.chosenAtFirst, picks);
    // A row that was clicked in the results of a search, or a dialog's button, may well show its text again.
    const isPlausible =
      isInSight(widgetOf(control)) && (!isInSight(option) || closest(option, isFloating)) && !repeats(last);
    const texts = isSure(last) || isPlausible ? this.texts(isSure(last)) : [];
    const label = shownAs(last, texts);
    if (label?.includes(" / ")) return [label];
    if (label) {
      const isKept = (/** @type {string} */ earlier) => this.shown.some((text) => lists(text, earlier));
      const labels = picks.flatMap((pick) => shownAs(pick, texts) ?? []);
      this.takesSeveral ||= (chosenIn.get(control) ?? []).some((one) => isKept(one) && !labels.includes(one));
      return [...new Set([...(this.continues?.verdict?.options ?? []).filter(isKept), ...labels])];
    }
    // Some show what was ticked in them only once the site has it.
    const ticked = picks.filter(
      ({ stayed, candidates }) => stayed && candidates[0].option.parentNode === option.parentNode,
    );
    if (isSure(last) && ticked.length > 1) return Picking.toggled([], ticked);
    return isSure(last) ? [labelOf(last)] : [];
  }

  /** The page may go on to show something else, so what it has once shown is kept. */
  judge() {
    const { control, verdict, picks } = this;
    if (verdict?.picks === picks.length && !isInSight(widgetOf(control))) return;
    const options = this.hasDays ? this.days() : this.labels();
    if ((options.length || this.hasUndone) && !secretKind(control))
      this.verdict = { control, options, picks: picks.length };
  }

  /** @param {number} until When the first gesture that is no part of it began. */
  report(until) {
    this.judge();
    if (!this.verdict) return;
    const { control, options, picks } = this.verdict;
    const sight = (this.first.looks.get(control) ?? this.opener.looks.get(control))?.sight;
    if (!sight) return;
    chosenIn.set(control, options);
    // A pick that came to nothing was something else, such as the OK below the options.
    this.wentOnAt = this.picks[picks]?.began ?? this.wentOnAt;
    const element = structuredClone(sight.element);
    element.state.options = this.hasDays ? [] : this.offered.map((label) => ({ label, value: "" }));
    if (this.takesSeveral || this.hasUndone) element.attributes.multiple = "";
    const end = { left_open: this.wentOnAt !== undefined, until: this.wentOnAt ?? until };
    reportSummary({ type: "picked", options, only: this.hasUndone, ...end }, this.first.began, { ...sight, element });
  }
}
