// Work that outlasts a call. `define` makes a kind of job; the other functions take any job's id.

/** @import { JobStatus } from "./shapes/core.js" */

import * as raw from "backlot:plugin/jobs@1.0.0";

import { BacklotError } from "./error.js";
import { call, encode, milliseconds } from "./host.js";

/**
 * A kind of job. Its input and its result cross as JSON.
 * @template Input, Result
 */
export class Job {
  /**
   * @param {string} kind
   * @param {(input: Input) => Result | Promise<Result>} run
   * @param {boolean} detached
   */
  constructor(kind, run, detached) {
    this.kind = kind;
    this.run = run;
    this.detached = detached;
  }

  /**
   * Starts one in a new instance, and returns its id. The input is never written to disk.
   * @param {Input} input
   * @returns {string}
   */
  start(input) {
    return call(raw.start, this.kind, encode(input));
  }

  /**
   * Where one stands, after waiting up to `timeout` for it to end. A job is forgotten a week after that.
   * @param {string} id
   * @returns {Omit<JobStatus, "result"> & {result: Result | null}}
   */
  wait(id, timeout = 0) {
    const status = JSON.parse(call(raw.status, id, milliseconds(timeout)));
    if (status.kind === this.kind) return status;
    throw new BacklotError("invalid", `The job ${id} is of the kind "${status.kind}", not "${this.kind}".`);
  }
}

/**
 * Makes a kind of job, for the plugin's `jobs`. A `detached` one has a process of its own, which goes on for up to
 * three hours after its host has ended.
 * @template Input, Result
 * @param {string} kind
 * @param {(input: Input) => Result | Promise<Result>} run
 */
export function define(kind, run, { detached = false } = {}) {
  return new Job(kind, run, detached);
}

/**
 * Asks a job to stop. Its waiting calls fail as `cancelled`, and 5 seconds later it is ended.
 * @type {(id: string) => void}
 */
export const cancel = (id) => call(raw.cancel, id);

/**
 * Leaves a message for a running job.
 * @type {(id: string, message: unknown) => void}
 */
export const send = (id, message) => call(raw.send, id, encode(message));

/**
 * Within a job: takes its next message, waiting up to `timeout`. It is undefined if there is none.
 * @returns {any}
 */
export function receive(timeout = 0) {
  const message = call(raw.receive, milliseconds(timeout));
  return message === undefined ? undefined : JSON.parse(message);
}
