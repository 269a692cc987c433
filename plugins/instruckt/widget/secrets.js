// Keeps what the page's secret fields hold out of a note.
import { secretKindOf, toggleWatcher } from "../../../wit/page/secret-fields.js";
import { everyElement } from "./anchor.js";

/** A shorter value may be any word of the page. */
const SHORTEST_ECHO = 6;

const watchToggles = toggleWatcher();
watchToggles(document);
for (const type of ["focusin", "pointerdown"]) {
  addEventListener(
    type,
    (event) => {
      const [source] = event.composedPath();
      if (!(source instanceof Element)) return;
      watchToggles(source.getRootNode());
      // A toggle may put another field in its place.
      if (source.localName === "input") secretKindOf(source);
    },
    true,
  );
}

/** @param {Element} field */
export const holdsSecret = (field) => field.matches("[autocomplete*=cc-]") || Boolean(secretKindOf(field));

/**
 * @param {Document} source
 * @returns {(text: string) => string} Masks the values of its secret fields.
 */
export function withoutSecrets(source) {
  const fields = [...everyElement(source)].filter((it) => it.localName === "input" && secretKindOf(it));
  const secrets = fields
    .map((it) => /** @type {HTMLInputElement} */ (it).value)
    .filter((it) => it.length >= SHORTEST_ECHO);
  return (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, "••••••"), text);
}
