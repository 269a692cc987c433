// A real browser, under the plugin's `browser` grant. In what it gives, a field at its default may be left out.
//
// Besides the common kinds, an error may be `ambiguous`, `hidden`, `disabled`, `covered`, `stale`, `unconfirmed`,
// `rejected`, `dialog`, `held` or `closed`.

/** @import { Given } from "./given.js" */
/** @import * as shapes from "./shapes/browser.js" */
/** @import { Path } from "./store.js" */

import * as raw from "backlot:plugin/browser@1.0.0";

import { call, encode, milliseconds, textOf } from "./host.js";
import * as judges from "./judges.js";
import { locationOf } from "./store.js";
import { readTable } from "./tables.js";

/**
 * Which element is meant. A string is a CSS selector, and a described element stands for its ref.
 * @typedef {Given<shapes.Target> | shapes.Element | string} Aim
 */

/** @typedef {Given<shapes.ActOptions>} ActOptions */

/** @type {(aim: Aim) => Given<shapes.Target>} */
const targetOf = (aim) => (typeof aim === "string" ? { selector: aim } : "tag" in aim ? { ref: aim.ref } : aim);

/**
 * Opens a blank tab: in a lasting profile that the grant names, or else in a context that is thrown away.
 * @type {(profile?: string, options?: Given<shapes.Open>) => Page}
 */
export const open = (profile, options = {}) => new Page(JSON.parse(call(raw.open, profile, encode(options))).id);

/**
 * The plugin's open tabs in this host, oldest first.
 * @type {() => shapes.PageInfo[]}
 */
export const pages = () => JSON.parse(call(raw.pages));

/**
 * Sees a call to its end, past the writes that hold it up. After those, its answer comes as bytes.
 * @type {(page: Page, hostFunction: (...given: any[]) => any, ...given: unknown[]) => any}
 */
function finish(page, hostFunction, ...given) {
  for (;;) {
    try {
      return call(hostFunction, page.id, ...given);
    } catch (error) {
      if (!judges.canLift(error)) throw error;
    }
    judges.ask();
    [hostFunction, given] = [raw.resume, []];
  }
}

/** @type {typeof finish} */
const answer = (page, hostFunction, ...given) => JSON.parse(textOf(finish(page, hostFunction, ...given)));

/** A tab. It closes when its call or job ends, unless it was opened with `keep`; then store its id for later calls. */
export class Page {
  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /** Closes the tab and those that it opened. */
  close() {
    judges.byPage.delete(this.id);
    call(raw.close, this.id);
  }

  /**
   * Goes to a URL and waits for the page.
   * @type {(url: string, options?: ActOptions) => shapes.Outcome}
   */
  goto(url, options = {}) {
    return answer(this, raw.navigate, url, encode(options));
  }

  /**
   * Does any action: waits for the target, sends real input, and waits for what that set off.
   * @type {(action: shapes.Action, target?: Aim, options?: ActOptions) => shapes.Outcome}
   */
  act(action, target = {}, options = {}) {
    return answer(this, raw.act, encode({ action, target: targetOf(target), options }));
  }

  /**
   * Clicks an element.
   * @type {(target: Aim, options?: ActOptions) => shapes.Outcome}
   */
  click(target, options) {
    return this.act({ type: "click" }, target, options);
  }

  /**
   * Replaces a field's content.
   * @type {(target: Aim, text: string) => shapes.Outcome}
   */
  fill(target, text) {
    return this.act({ type: "type", text }, target);
  }

  /**
   * Chooses in a list, a group of radio buttons or a calendar.
   * @type {(target: Aim, ...options: string[]) => shapes.Outcome}
   */
  choose(target, ...options) {
    return this.act({ type: "choose", options }, target);
  }

  /**
   * Presses a key or a chord on whatever has the keyboard.
   * @type {(keys: string) => shapes.Outcome}
   */
  press(keys) {
    return this.act({ type: "press", keys });
  }

  /**
   * Types a host secret, which the plugin never sees, into a field.
   * @type {(secret: string, target: Aim, options?: ActOptions) => shapes.Outcome}
   */
  typeSecret(secret, target, options = {}) {
    return answer(this, raw.typeSecret, secret, encode(targetOf(target)), encode(options));
  }

  /**
   * Gives files to a file input, or to the chooser that a click on the target opens.
   * @type {(files: Path[], target: Aim, options?: ActOptions) => shapes.Outcome}
   */
  upload(files, target, options = {}) {
    return answer(this, raw.upload, files.map(locationOf), encode(targetOf(target)), encode(options));
  }

  /**
   * Waits for a download to end and writes it to a file. Gives its size in bytes.
   * @type {(download: shapes.Download, to: Path) => number}
   */
  saveDownload(download, to) {
    return Number(call(raw.saveDownload, this.id, download.id, locationOf(to)));
  }

  /**
   * The page as an outline with refs.
   * @type {(options?: Given<shapes.SnapshotOptions>) => shapes.Snapshot}
   */
  snapshot(options = {}) {
    return answer(this, raw.snapshot, encode(options));
  }

  /**
   * Describes elements as they are now, without waiting.
   * @type {(query?: Given<shapes.Query>) => shapes.Elements}
   */
  describe(query = {}) {
    return answer(this, raw.describe, encode(query));
  }

  /**
   * Reads a value, or some rows of a table. A query with `sought` finds those.
   * @type {(request: Given<shapes.Read>) => shapes.Reading}
   */
  read(request) {
    return answer(this, raw.read, encode(request));
  }

  /**
   * Waits for a table, a grid or a list, and gives its rows by column. It scrolls for more, but turns no page.
   * @type {(target?: Aim, limit?: number) => Record<string, string>[]}
   */
  table(target = "table", limit = Infinity) {
    return readTable(this, targetOf(target), limit);
  }

  /**
   * What the page is and says now.
   * @type {() => shapes.Facts}
   */
  facts() {
    return answer(this, raw.facts);
  }

  /**
   * All the text that the page and its frames show, a block to a line.
   * @type {() => string}
   */
  text() {
    return answer(this, raw.text);
  }

  /**
   * Waits for a condition. Running out of time is no error.
   * @type {(condition?: Given<shapes.Wait>) => shapes.Waited}
   */
  wait(condition = {}) {
    return answer(this, raw.wait, encode(condition));
  }

  /**
   * Takes a picture, with secret fields masked. `image` makes a reply of it.
   * @type {(options?: Given<shapes.PictureOptions>) => shapes.Picture}
   */
  picture(options = {}) {
    return answer(this, raw.picture, encode(options));
  }

  /**
   * Prints the page.
   * @type {(options?: Given<shapes.PdfOptions>) => Uint8Array}
   */
  pdf(options = {}) {
    return finish(this, raw.pdf, encode(options));
  }

  /**
   * Starts to record what a person does here and in the tabs that open from here.
   * @type {(options?: Given<shapes.RecordOptions>) => void}
   */
  startRecording(options = {}) {
    finish(this, raw.startRecording, encode(options));
  }

  /**
   * Takes the events recorded since the last call, waiting for the first.
   * @type {(timeout?: number) => shapes.Recorded}
   */
  recorded(timeout = 0) {
    return answer(this, raw.recorded, milliseconds(timeout));
  }

  /** Ends the recording. Go on calling `recorded` until it says `ended`. */
  stopRecording() {
    call(raw.stopRecording, this.id);
  }

  /**
   * Starts to log the writes of this tab and of those that it opens. To hold them, use `holdWrites`.
   * @type {(options?: Given<shapes.WatchWrites>) => void}
   */
  watchWrites(options = {}) {
    call(raw.watchWrites, this.id, encode(options));
  }

  /**
   * As `watchWrites`, and a write leaves only if `judge` says `true`.
   *
   * The judge is asked during this instance's calls on these tabs, which then go on. Between calls a write waits.
   * The judge may use the store, but not the browser, and is not async.
   * @type {(judge: (write: shapes.Write) => boolean, options?: Given<shapes.WatchWrites>) => void}
   */
  holdWrites(judge, options) {
    this.watchWrites({ ...options, hold: true });
    judges.byPage.set(this.id, judge);
  }

  /**
   * The writes that began or changed after a `revision`, waiting for the first. Held ones are judged first.
   * @type {(since?: number, timeout?: number) => shapes.Writes}
   */
  writes(since = 0, timeout = 0) {
    judges.ask();
    for (; ; timeout = 0) {
      /** @type {shapes.Writes} */
      const log = JSON.parse(call(raw.writes, this.id, encode({ since, timeout_ms: milliseconds(timeout) })));
      if (!log.writes.some(({ stage }) => stage === "held") || !judges.ask()) return log;
    }
  }

  /**
   * Evaluates a JavaScript expression in the top frame, and awaits it. Needs `script`.
   * @type {(expression: string) => any}
   */
  evaluate(expression) {
    return answer(this, raw.evaluate, expression);
  }

  /**
   * Runs a script now and in every later document. Its `backlot` has `send` and `onmessage`. Needs `script`.
   * @type {(script: string) => void}
   */
  inject(script) {
    finish(this, raw.inject, script);
  }

  /**
   * Hands a value to `backlot.onmessage` of the scripts injected in this tab. Needs `script`.
   * @type {(message: unknown) => void}
   */
  send(message) {
    call(raw.send, this.id, encode(message));
  }

  /**
   * Takes what injected scripts sent since the last call, waiting for the first. Needs `script`.
   * @type {(timeout?: number) => shapes.Received}
   */
  receive(timeout = 0) {
    return answer(this, raw.receive, milliseconds(timeout));
  }
}
