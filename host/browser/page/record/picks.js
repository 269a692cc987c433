// Follows the clicks and keys in a list or a calendar, and says what was chosen once the person has gone on.

import { changeListeners, later, passingAnimations } from "../changes.js";
import { arrivalOf, arrivedAround, arrivedSince, isInSight, isLegible, ownText } from "../controls/arrivals.js";
import { calendarOver, dayAround } from "../controls/calendars.js";
import { isRefused, labelsOf, optionAround, optionsAmong, saysOption } from "../controls/options.js";
import { faceOf, opensList } from "../controls/widgets.js";
import { attribute, closest, descendants, forget, holds, isFloating, referenced } from "../dom.js";
import { controlAround, isActionable, isField, isTick, roleOf, takesText } from "../roles.js";
import { traceInline, traceOpener, wasIn } from "./openers.js";
import { Picking } from "./picking.js";
import { isRecording, lastWords } from "./reporter.js";
import { gestureListeners, isOnSameControl, isTyping, trail } from "./trail.js";

/** @typedef {import("./trail.js").Gesture} Gesture */
/** @typedef {import("../controls/calendars.js").Sheet} Sheet */

/** The last choice, while the person has not left its control. @type {Picking | undefined} */
let previous;
/** @type {Picking | undefined} */
let picking;

/** @param {number} until */
function conclude(until) {
  picking?.report(until);
  // What has been summed up must not be taken for a part of the next choice.
  if (picking?.verdict) trail.length = 0;
  previous = picking?.verdict && picking.wentOnAt === undefined ? picking : undefined;
  picking = undefined;
}

/** The options that a gesture may pick. @type {(gesture: Gesture) => Element[]} */
function aimedAt({ source, key, field }) {
  const before = trail.at(-1)?.key ?? "";
  const isAimed = isTyping(before) || /^Arrow/.test(before);
  const picks = key === "Enter" || (key === "Tab" && isAimed) || (key === " " && !takesText(source));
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
  const fresh =
    since < trail.length ? arrivedSince(trail[since].stock).filter((one) => !holds(faceOf(source), one)) : [];
  // The search field of a popup filters what came with it.
  const beside = arrivalOf(source) > 0 && !opensList(source) && traceOpener(source, false)?.popup;
  const declared = referenced(source, "aria-controls").flatMap(descendants);
  return optionsAmong([...new Set([...declared, ...fresh, ...(beside ? descendants(beside) : [])])], (one) =>
    arrivedAround(one, arrivalOf(one)),
  );
}

/** @type {(day: {number: Element, sheet: Sheet}, gesture: Gesture) => ReturnType<typeof traceOpener>} */
function traceDay({ number, sheet }, gesture) {
  const calendar = calendarOver(sheet);
  const traced = traceOpener(number, true);
  // What brought a calendar as a part of the page, such as a wizard's Next, did more than open it.
  const isOpened =
    traced &&
    calendar &&
    !traced.opener.path.includes(calendar) &&
    (traced.opener.field || closest(calendar, isFloating));
  return isOpened || !calendar ? traced : traceInline(calendar, gesture);
}

/**
 * A popup that fades away is still in sight.
 * @type {(picking: Picking) => boolean}
 */
function isStillOpen({ popup, control, picks, hasDays }) {
  const { began, candidates } = picks[picks.length - 1];
  const isLeaving = passingAnimations().some(({ effect, startTime }) => {
    const target = effect instanceof KeyframeEffect && effect.target;
    const isWhole =
      target && holds(popup, target) && target !== candidates[0].option && holds(target, candidates[0].option);
    return (
      isWhole &&
      (startTime === null || performance.timeOrigin + Number(startTime) >= began) &&
      effect.getKeyframes().some((frame) => "opacity" in frame)
    );
  });
  const hasOptions = hasDays || optionsAmong(descendants(popup), () => popup).length > 0;
  return isInSight(popup) && hasOptions && !isLeaving && attribute(control, "aria-expanded") !== "false";
}

/** @type {(gesture: Gesture) => boolean} */
function notePick(gesture) {
  const day = !gesture.key || /^(Enter| )$/.test(gesture.key) ? dayAround(gesture.source) : undefined;
  const options = (day ? [day.number] : aimedAt(gesture)).filter((one) => day || labelsOf(one).length);
  const [option] = options;
  if (!option || (options.length === 1 && isRefused(option)) || gesture.isSpecial) return false;
  const isInOpen = picking && holds(picking.popup, option);
  const traced = isInOpen ? picking : day ? traceDay(day, gesture) : traceOpener(option, false);
  // After a day, whatever else is in the calendar is for its month, or its time.
  if (!traced || (isInOpen && !day && picking?.hasDays)) return false;
  // Below options that are no buttons, a button confirms them.
  const isButton = (/** @type {Element} */ one) => roleOf(controlAround(one) ?? one) === "button";
  const hasOthers = picking?.picks.some(({ candidates }) => !isButton(candidates[0].option));
  if (isInOpen && !day && isButton(gesture.source) && hasOthers) return false;
  const { opener, popup } = traced;
  if (picking && !isOnSameControl(opener, picking.opener)) conclude(opener.began);
  picking ??= new Picking(opener, popup, previous);
  picking.add(gesture, options, popup, day?.day);
  return true;
}

/** @param {Gesture} gesture */
function follow(gesture) {
  const last = picking?.picks.at(-1);
  const isOpen = picking !== undefined && isStillOpen(picking);
  if (last) last.stayed ||= isOpen;
  picking?.judge();
  if (notePick(gesture) || !picking) return;
  const { opener, popup } = picking;
  const isOnControl =
    isOnSameControl(gesture, opener) || (takesText(gesture.source) && holds(popup, gesture.source) && !last?.day);
  // Plain words may well have a handler.
  const isBlank =
    !gesture.key &&
    !controlAround(gesture.source) &&
    (!ownText(gesture.source) || gesture.source.matches("h1, h2, h3, h4, p, legend"));
  if (isOpen && (/^(Escape|Tab)$/.test(gesture.key) || (isBlank && !holds(popup, gesture.source)))) return;
  if (isOpen && wasIn(popup, gesture, opener) && !isOnControl) {
    if (!/^(Arrow|Page|Home|End)/.test(gesture.key) && !isBlank) picking.wentOnAt ??= gesture.began;
  } else if (!isOpen || !isOnControl || gesture.key === "Enter") {
    conclude(gesture.began);
  }
}

gestureListeners.push((gesture) => {
  if (gesture.key === "focus") return;
  follow(gesture);
  const { opener, control } = previous ?? {};
  // A button in the control, such as the cross of a tag, does something of its own.
  const staysIn =
    opener &&
    isOnSameControl(gesture, opener) &&
    gesture.key !== "Enter" &&
    (gesture.element === control || !isActionable(gesture.element));
  if (!staysIn && !picking) previous = undefined;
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
