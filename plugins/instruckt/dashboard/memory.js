// What the page keeps for as long as its tab is open: the filter, and answers that are half written.

const PREFIX = "backlot-annotations ";

/** @type {(name: string, value: string) => void} */
export const keep = (name, value) =>
  value ? sessionStorage.setItem(PREFIX + name, value) : sessionStorage.removeItem(PREFIX + name);

/** @param {string} name */
export const kept = (name) => sessionStorage.getItem(PREFIX + name);
