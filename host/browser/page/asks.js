// Runs in the page's own world, and holds back the calls that would open a dialog which no plugin can reach.

import { copyForPrint, showInPrint } from "./printing.js";

const KEY = Symbol.for("backlot.asks");
const world = /** @type {any} */ (globalThis);

/** @type {Map<string, PromiseWithResolvers<void>>} */
const waiting = new Map();
/** @type {{copy: Element, markup?: string, undo?: () => void, closes?: boolean} | undefined} */
let printing;

/**
 * Puts a function of ours around a method, which keeps its name and its look.
 * @type {(owner: any, name: string, around: (call: () => any) => unknown) => void}
 */
function wrap(owner, name, around) {
  if (!owner?.[name]) return;
  const apply = (/** @type {any} */ method, /** @type {any} */ self, /** @type {any[]} */ values) =>
    around(() => Reflect.apply(method, self, values));
  owner[name] = new Proxy(owner[name], { apply });
}

/** @type {(tell: (payload: string) => void) => void} */
function install(tell) {
  const { print, close } = world;
  /** @type {(name: string, call: () => any) => Promise<any>} */
  function once(name, call) {
    const answer = waiting.get(name) ?? Promise.withResolvers();
    waiting.set(name, answer);
    tell(JSON.stringify({ permission: name }));
    return answer.promise.then(call);
  }

  wrap(world.Notification, "requestPermission", (call) => once("notifications", call));
  for (const name of ["read", "readText"])
    wrap(world.Clipboard?.prototype, name, (call) => once("clipboard-read", call));
  wrap(world.Geolocation?.prototype, "getCurrentPosition", (call) => void once("geolocation", call));
  // A watch has to give its number at once, so it gets one of ours.
  /** @type {(Promise<number> | undefined)[]} */
  const watches = [undefined];
  wrap(world.Geolocation?.prototype, "watchPosition", (call) => watches.push(once("geolocation", call)) - 1);
  if (world.Geolocation) {
    /** @type {(clear: Function, self: unknown, values: any[]) => void} */
    const apply = (clear, self, [number]) => void watches[number]?.then((real) => clear.call(self, real));
    world.Geolocation.prototype.clearWatch = new Proxy(world.Geolocation.prototype.clearWatch, { apply });
  }

  const controls = {
    /** @param {string} name */
    resume: (name) => (waiting.get(name)?.resolve(), waiting.delete(name)),

    /** @param {string} name */
    refuse(name) {
      waiting.get(name)?.reject(new DOMException("Permission denied.", "NotAllowedError"));
      waiting.delete(name);
    },

    /** @param {Document} source This document, or that of a frame in it. */
    beginPrint(source) {
      if (source.contentType === "application/pdf")
        return Object.assign(document.createElement("a"), { href: source.URL, download: "" }).click();
      if (printing) return;
      printing = { copy: copyForPrint(source) };
      if (source === document) printing.markup = document.documentElement.outerHTML;
      tell(JSON.stringify({ print: { title: source.title || document.title } }));
    },

    /** A page may have put back what it changed for the printer, since a real `print` returns only afterwards. */
    async preparePrint() {
      if (printing && printing.markup !== document.documentElement.outerHTML)
        printing.undo = await showInPrint(printing.copy);
    },

    /** @param {boolean} byDialog The person is to have the browser's own dialog after all. */
    endPrint(byDialog) {
      const { undo, closes } = printing ?? {};
      printing = undefined;
      undo?.();
      if (byDialog) print.call(world);
      if (closes) close.call(world);
    },
  };
  Object.defineProperty(world, KEY, { value: controls });

  wrap(world, "print", () => {
    let outer = controls;
    try {
      outer = world.top[KEY] ?? controls;
    } catch {
      // A frame of another site can only have its whole tab printed.
    }
    outer.beginPrint(document);
  });
  wrap(world, "close", (call) => (printing ? void (printing.closes = true) : call()));
}

if (world.backlotAsks && !world[KEY]) install(world.backlotAsks);
delete world.backlotAsks;
