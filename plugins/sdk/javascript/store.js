// Files: the plugin's private store, and the folders that the policy grants.

import * as raw from "backlot:plugin/store@1.0.0";

import { BacklotError } from "./error.js";
import { bytesOf, call, encode, milliseconds, textOf } from "./host.js";

/**
 * A path in the private store, with `/` between its parts, or one in a granted folder.
 * @typedef {string | {folder: string, path?: string}} Path
 */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {boolean} isFolder
 * @property {number} size In bytes.
 * @property {number} modified In milliseconds since 1970.
 */

/**
 * A path as the bindings take it.
 * @type {(at: Path) => {folder?: string, path: string}}
 */
export const locationOf = (at) => (typeof at === "string" ? { path: at } : { folder: at.folder, path: at.path ?? "" });

/** @type {(entry: any) => Entry} */
const entryOf = (entry) => ({ ...entry, size: Number(entry.size), modified: Number(entry.modified) });

/**
 * A file's bytes from `offset` on, if it is there.
 * @type {(at: Path, offset?: number) => Uint8Array | undefined}
 */
export const read = (at, offset = 0) => call(raw.read, locationOf(at), BigInt(offset));

/**
 * A UTF-8 file's text, if it is there.
 * @type {(at: Path) => string | undefined}
 */
export function readText(at) {
  const bytes = read(at);
  return bytes && textOf(bytes);
}

/**
 * A JSON file's value, if it is there.
 * @type {(at: Path) => any}
 */
export function readJson(at) {
  const text = readText(at);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (error) {
    throw new BacklotError("invalid", `${locationOf(at).path}: ${error}`);
  }
}

/**
 * Replaces a file whole or not at all, making its folders. Unless `durable`, a power cut may lose it.
 * @type {(at: Path, data: Uint8Array | string, options?: {durable?: boolean}) => void}
 */
export const write = (at, data, { durable = true } = {}) => call(raw.write, locationOf(at), bytesOf(data), durable);

/**
 * As `write`, as JSON.
 * @type {(at: Path, value: unknown) => void}
 */
export const writeJson = (at, value) => write(at, `${encode(value)}\n`);

/**
 * Adds to a file's end, making the file if need be.
 * @type {(at: Path, data: Uint8Array | string, options?: {durable?: boolean}) => void}
 */
export const append = (at, data, { durable = true } = {}) => call(raw.append, locationOf(at), bytesOf(data), durable);

/**
 * Copies a file without passing it through the plugin's memory.
 * @type {(source: Path, destination: Path) => void}
 */
export const copy = (source, destination) => call(raw.copy, locationOf(source), locationOf(destination));

/**
 * Moves a file or folder within one root, in one step.
 * @type {(source: Path, destination: Path) => void}
 */
export const rename = (source, destination) => call(raw.rename, locationOf(source), locationOf(destination));

/**
 * Removes a file, or a folder with all that it holds, if it is there.
 * @type {(at: Path) => void}
 */
export const remove = (at) => call(raw.remove, locationOf(at));

/**
 * A folder's entries by name. A missing folder has none.
 * @type {(at?: Path) => Entry[]}
 */
export const entries = (at = "") => call(raw.entries, locationOf(at)).map(entryOf);

/**
 * Describes a file or folder, if it is there.
 * @type {(at: Path) => Entry | undefined}
 */
export function stat(at) {
  const entry = call(raw.stat, locationOf(at));
  return entry && entryOf(entry);
}

/**
 * Does `work` with sole use of a path among all processes. Read, change and write in it to lose no update. The lock
 * ends when `work` returns, so that is not async.
 * @type {<T>(at: Path, work: () => T) => T}
 */
export function lock(at, work) {
  const guard = call(raw.lock, locationOf(at));
  try {
    return work();
  } finally {
    raw.Guard.release(guard);
  }
}

/**
 * A token that changes when the file, or the folder's list, does. It first waits for that to differ from `seen`.
 * @type {(at: Path, seen?: string, timeout?: number) => string}
 */
export const watch = (at, seen, timeout = 0) => call(raw.watch, locationOf(at), seen, milliseconds(timeout));

/**
 * The absolute path, to show to a person.
 * @type {(at: Path) => string}
 */
export const locate = (at) => call(raw.locate, locationOf(at));
