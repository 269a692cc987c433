// Words for the plugin's author, on the host's standard error, and progress for whoever waits.

import * as raw from "backlot:plugin/log@1.0.0";

/** @type {(level: string) => (message: unknown) => void} */
const writer = (level) => (message) => raw.write(level, String(message));

/** A line that is shown only with `BACKLOT_LOG=debug`. */
export const debug = writer("debug");

/** A line about the ordinary course of things. */
export const info = writer("info");

/** A line about something that went wrong, though the plugin goes on. */
export const warning = writer("warning");

/** A line about a failure. */
export const error = writer("error");

/**
 * Tells the client or the terminal how far this call or job is. `done` should rise.
 * @type {(done: number, total?: number, message?: string) => void}
 */
export const progress = (done, total, message = "") => raw.progress(done, total, message);
