// Write a Backlot plugin in JavaScript. Each call runs in a fresh instance, so state belongs in the `store`.
// The host's functions are synchronous, and their times are in milliseconds.

export * as browser from "./browser.js";
export { BacklotError } from "./error.js";
export * as http from "./http.js";
export * as jobs from "./jobs.js";
export * as log from "./log.js";
export * as person from "./person.js";
export { context, plugin } from "./plugin.js";
export { image, reply } from "./replies.js";
export * as settings from "./settings.js";
export * as store from "./store.js";
