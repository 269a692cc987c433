// Remembers the page's last errors.
import { shorten } from "../dom.js";
import { withoutSecrets } from "../secrets.js";
import { withLatest } from "./latest.js";

/** @param {unknown} value */
function errorText(value) {
  if (value instanceof Error) return value.stack?.includes(value.message) ? value.stack : String(value);
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** @returns {() => string[]} Gives the errors so far, oldest first. */
export function watchErrors() {
  /** @type {string[]} */
  let errors = [];
  /** @param {unknown[]} parts */
  const keep = (...parts) => {
    // A long value in a query may be a token.
    const whole = parts
      .map(errorText)
      .join(" ")
      .replace(/([?&#][\w-]+=)[^\s&"':)]{12,}/g, "$1…");
    const text = shorten(withoutSecrets(document)(whole), 300);
    errors = withLatest(errors, text);
  };

  const original = console.error;
  console.error = (...parts) => {
    keep(...parts);
    original.apply(console, parts);
  };
  addEventListener("unhandledrejection", (event) => keep("Unhandled rejection:", event.reason));
  addEventListener(
    "error",
    (event) => {
      if (!(event.target instanceof Element)) return keep("Uncaught", event.error ?? event.message);
      keep("Failed to load", (event.target.getAttribute("src") ?? event.target.getAttribute("href"))?.split("?")[0]);
    },
    true,
  );
  return () => errors;
}
