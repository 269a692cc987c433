// What outlasts a load of the page, for as long as its tab is open. A page may be allowed to store nothing.

const PREFIX = "backlot-notes-1-";

/**
 * @param {string} name
 * @param {unknown} value If it does not fit, the last one stays.
 */
export function keep(name, value) {
  try {
    sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The page goes without it.
  }
}

/**
 * Gives a value once, if it is wanted.
 * @param {string} name
 * @param {(value: any) => boolean} [isWanted]
 */
export function take(name, isWanted = () => true) {
  try {
    const value = JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null");
    if (!value || !isWanted(value)) return undefined;
    sessionStorage.removeItem(PREFIX + name);
    return value;
  } catch {
    return undefined;
  }
}
