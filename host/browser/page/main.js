// What the host can ask of a document. These scripts run in an isolated world, which the page cannot reach.

// Pointing at data is no gesture. The trail hears each of those before the modules that report it.
import "./record/pointing.js";
import "./record/trail.js";
import "./record/fills.js";
import "./record/picks.js";
import "./record/adjustments.js";
import "./record/needs.js";
import "./record/copies.js";
import { aim, beginAction, current, expectInput, FITS } from "./aim.js";
import { showsCaptcha } from "./captcha.js";
import { comeToRest, nextChange, passingAnimations, pause, revision, unnoticed, watchChanges } from "./changes.js";
import { conceal, concealFields, isConcealed, reveal, shownTexts } from "./conceal.js";
import { headingsOf } from "./containers.js";
import { contents } from "./contents.js";
import { describe, documentToken, elementOf, numbering } from "./describe.js";
import { focusedElement, forget, piecesOf, textOf } from "./dom.js";
import { best, bestRank, matchesOf, runQuery } from "./find.js";
import { blankFrames, introduceFrame, placeFrames, reachFrame } from "./frames.js";
import { asksForLogin, invalidFields, shownMessages } from "./messages.js";
import { outline } from "./outline.js";
import { describeList, describeValue, findLists, findValues, read } from "./read/readables.js";
import { watchChooser } from "./record/mouse.js";
import { isRecording, nextStir, startRecording, stopRecording } from "./record/reporter.js";
import { surfaceOf } from "./roles.js";
import { assignValue, chooseOptions, enterBox, pasteText, readBack, readCode, settle } from "./settle.js";
import { firstMove } from "./work/begin.js";
import { nextMove } from "./work/moves.js";

const FACTS_TEXT_LIMIT = 50_000;

const pageRoot = () => document.body ?? document.documentElement ?? document.createElement("body");

const obstacles = () => ({ asks_for_login: asksForLogin(), shows_captcha: showsCaptcha() });

/**
 * `granted`, `denied` or `prompt`.
 * @type {(name: PermissionName, onceDecided: boolean) => Promise<string>}
 */
async function permissionState(name, onceDecided) {
  const status = await navigator.permissions.query({ name });
  if (onceDecided && status.state === "prompt") await new Promise((resolve) => (status.onchange = resolve));
  return status.state;
}

/** @type {Record<string, (request: any) => unknown>} */
const methods = {
  aim,
  assignValue,
  beginAction,
  chooseOptions,
  comeToRest,
  contents,
  enterBox,
  firstMove,
  isConcealed,
  nextChange,
  nextMove,
  nextStir,
  pasteText,
  placeFrames,
  reachFrame,
  read,
  readBack,
  readCode,
  settle,
  shownTexts,
  startRecording,
  stopRecording,
  standDown: () => expectInput(undefined),
  hasKeyboard: () => focusedElement() === current.element,
  isHovered: () => document.documentElement.matches(":hover"),
  saveDocument: () =>
    Object.assign(document.createElement("a"), { href: location.href, download: "document.pdf" }).click(),
  title: () => document.title,
  viewport: () => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight }),

  /** How well this document answers to a target. */
  survey({ target, need }) {
    const matches = matchesOf(target, FITS[need]);
    return {
      rank: matches.length ? bestRank(matches) : undefined,
      shown: matches.some(({ element }) => surfaceOf(element)),
    };
  },

  candidates: ({ target, need }) => best(matchesOf(target, FITS[need])).slice(0, 10).map(describe),

  describe(query) {
    const { sought, target } = query;
    const lists = sought?.kind === "table" && findLists(sought, target);
    if (lists)
      return {
        elements: lists.map((list) => describeList(list, target ? undefined : lists)),
        total: lists.length,
        ...obstacles(),
      };
    const { elements, total } = runQuery(query, sought && findValues(sought, target));
    return { elements: elements.map(sought ? describeValue : describe), total, ...obstacles() };
  },

  outline({ ref, controls_only: controlsOnly, keep_refs: keepsRefs }) {
    Object.assign(numbering, { keepsRefs });
    return { title: document.title, outline: outline((ref && elementOf(ref)) || pageRoot(), controlsOnly) };
  },

  facts: () => ({
    title: document.title,
    headings: headingsOf(document)
      .slice(0, 100)
      .map((heading) => textOf(heading))
      .filter(Boolean),
    text: piecesOf(pageRoot(), { limit: FACTS_TEXT_LIMIT }).join("\n").slice(0, FACTS_TEXT_LIMIT),
    messages: [...shownMessages().values()],
    invalid: invalidFields(),
    asks_for_login: asksForLogin(),
    viewport: { width: innerWidth, height: innerHeight },
  }),

  /** All that the document says, or nothing if that is longer than the limit. */
  text(limit) {
    const text = piecesOf(pageRoot(), { limit: Infinity }).join("\n");
    return text.length <= limit ? text : null;
  },

  /** Gets the document ready for a picture, and says which part of it the viewport shows. */
  async prepareForPicture({ secrets, printed, blank }) {
    const arriving = passingAnimations().filter(({ effect }) => Number(effect?.getComputedTiming().endTime) <= 600);
    if (arriving.length) await Promise.race([Promise.allSettled(arriving.map(({ finished }) => finished)), pause(400)]);
    forget();
    unnoticed(() => conceal(secrets, printed));
    blankFrames(blank);
    return methods.viewport(undefined);
  },

  restoreAfterPicture() {
    unnoticed(() => (reveal(), isRecording() && concealFields()));
    blankFrames([]);
  },
};

/**
 * The one way in. Gives JSON text, which crosses far faster than a value.
 * @param {string} method
 * @param {unknown} request
 * @param {{prefix: string, next: number}} [refs]
 */
async function call(method, request, refs = numbering) {
  forget();
  watchChanges();
  const own = { prefix: `r${documentToken}-`, keepsRefs: false };
  Object.assign(numbering, { prefix: refs.prefix, next: Math.max(refs.next, numbering.next) });
  try {
    const value = (await methods[method](request)) ?? null;
    const reply = { value, next: numbering.next, revision: revision() };
    return JSON.stringify(reply, (_, part) => (typeof part === "string" ? part.toWellFormed() : part));
  } finally {
    Object.assign(numbering, own);
    forget();
  }
}

Object.assign(globalThis, {
  backlot: { call, introduceFrame, permissionState, watchChooser, currentElement: () => current.element },
});
if ("backlotReport" in globalThis) startRecording();
