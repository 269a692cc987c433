// Keeps the widget's keys from listeners that the app added to the window before the widget came.
//
// Those run first, and nothing can be put before them. So for as long as a key is the widget's and has not reached it,
// the event names no key and cannot be cancelled.

/** @type {Record<string, unknown>} */
const BLANK = { key: "Unidentified", code: "", keyCode: 0, which: 0, charCode: 0 };
const CANCELLING = ["preventDefault", "stopPropagation", "stopImmediatePropagation"];

/** @type {WeakSet<Event>} */
export const arrived = new WeakSet();

/**
 * @param {(event: KeyboardEvent) => boolean} isOurs
 * @returns {() => void} Puts all back as it was.
 */
export function shieldKeys(isOurs) {
  const { prototype } = KeyboardEvent;
  const isShielded = (/** @type {KeyboardEvent} */ event) => event.isTrusted && !arrived.has(event) && isOurs(event);
  const originals = [...Object.keys(BLANK), ...CANCELLING].map((name) => {
    const own = Object.getOwnPropertyDescriptor(prototype, name);
    const original = Object.create(Object.getPrototypeOf(prototype), own ? { [name]: own } : {});
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        return isShielded(this) ? (BLANK[name] ?? (() => {})) : Reflect.get(original, name, this);
      },
    });
    return { name, own };
  });
  return () => {
    for (const { name, own } of originals) {
      if (own) Object.defineProperty(prototype, name, own);
      else Reflect.deleteProperty(prototype, name);
    }
  };
}
