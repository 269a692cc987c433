// What the wrappers of the host's functions share.

/// <reference path="./bindings.d.ts" />

import { BacklotError } from "./error.js";

/**
 * Calls one of the host's functions, and throws its failure as a `BacklotError`.
 * @type {(hostFunction: (...given: any[]) => any, ...given: unknown[]) => any}
 */
export function call(hostFunction, ...given) {
  try {
    return hostFunction(...given);
  } catch (/** @type {any} */ error) {
    if (!error?.payload?.kind) throw error;
    const { kind, message, detail } = error.payload;
    throw new BacklotError(kind, message, detail && JSON.parse(detail));
  }
}

/** @type {(value: unknown) => string} */
export const encode = (value) => JSON.stringify(value) ?? "null";

/** @type {(data: Uint8Array | string) => Uint8Array} */
export const bytesOf = (data) => (typeof data === "string" ? new TextEncoder().encode(data) : data);

/** @type {(data: Uint8Array | string) => string} */
export const textOf = (data) => (typeof data === "string" ? data : new TextDecoder().decode(data));

/**
 * A time as the WIT's `u32`, which would wrap around.
 * @type {(time: number) => number}
 */
export const milliseconds = (time) => Math.round(Math.min(Math.max(time, 0), 2 ** 32 - 1));
