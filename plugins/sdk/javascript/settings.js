// What the user has set for this plugin in the policy.

import * as raw from "backlot:plugin/settings@1.0.0";

import { BacklotError } from "./error.js";

/**
 * A value of the `settings` table. Without a fallback, a missing one is an error that tells the user what to set.
 * @type {(name: string, fallback?: unknown) => any}
 */
export function get(name, fallback) {
  const value = new Map(Object.entries(table())).get(name) ?? fallback;
  if (value !== undefined) return value;
  const message = `The plugin needs the setting "${name}", in the \`settings\` of its entry in policy.toml.`;
  throw new BacklotError("invalid", message);
}

/**
 * All of the `settings` table.
 * @type {() => Record<string, any>}
 */
export const table = () => JSON.parse(raw.get());

/**
 * Whether a secret is granted and has a value. The value itself never reaches a plugin.
 * @type {(name: string) => boolean}
 */
export const hasSecret = (name) => raw.hasSecret(name);

/**
 * The names of the granted folders.
 * @type {() => string[]}
 */
export const folders = () => raw.folders();
