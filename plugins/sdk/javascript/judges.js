// The functions that decide on held writes in this instance.

/** @import { Write, Writes } from "./shapes/browser.js" */

import * as raw from "backlot:plugin/browser@1.0.0";

import { BacklotError } from "./error.js";
import { call, encode } from "./host.js";

/** @type {Map<string, (write: Write) => boolean>} */
export const byPage = new Map();

/**
 * Whether a call failed only for a held write that has a judge.
 * @type {(error: unknown) => boolean}
 */
export const canLift = (error) =>
  error instanceof BacklotError &&
  error.kind === "held" &&
  error.detail.pages.some((/** @type {string} */ page) => byPage.has(page));

/** Puts each held write to its judge, and does as that says. Gives whether there was any. */
export function ask() {
  let wasAny = false;
  for (const [page, judge] of byPage) {
    try {
      /** @type {Writes} */
      const { writes } = JSON.parse(call(raw.writes, page, encode({ held: true })));
      wasAny ||= writes.length > 0;
      // The promise of an async judge is no yes.
      for (const write of writes) call(judge(write) === true ? raw.releaseWrite : raw.dropWrite, page, write.id);
    } catch (error) {
      if (!(error instanceof BacklotError && error.kind === "closed")) throw error;
    }
  }
  return wasAny;
}
