// Tells the host what a secret field holds before the page can repeat it, and again once the person has gone on.

import { forget, sourceOf } from "../dom.js";
import { codeBoxes, rawValue, secretKind } from "../secrets.js";
import { isRecording, report } from "./reporter.js";

/** What was typed last, and may be whole. */
let typed = "";

/** @type {(field: Element) => void} */
export function noteSecret(field) {
  if (!secretKind(field)) return;
  const parts = (codeBoxes(field) ?? [field]).map(rawValue);
  typed = parts.every(Boolean) ? parts.join("") : typed;
  report({ draft: parts.join("") });
}

export function finishSecret() {
  if (typed) report({ secret: typed });
  typed = "";
}

// Also what a password manager fills in, whose events are not real.
for (const type of ["keydown", "paste", "input"])
  addEventListener(type, (event) => isRecording() && (forget(), noteSecret(sourceOf(event))), true);
