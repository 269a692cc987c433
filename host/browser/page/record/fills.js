// A password manager fills fields by script. A page must not add steps that way, so only credentials count, and only
// once the person goes on with them.

import { attribute, isShown, sourceOf } from "../dom.js";
import { takesText } from "../roles.js";
import { rawValue, secretKind } from "../secrets.js";
import { reportValue } from "./keys.js";
import { approach, isRecording } from "./reporter.js";
import { gestureListeners, trail } from "./trail.js";

/** For so long after a gesture, a change is the page's answer to that. */
const ANSWERING_TIME = 300;

/** @type {Set<Element>} */
const filled = new Set();

addEventListener(
  "input",
  (event) => {
    const [field, last] = [sourceOf(event), trail.at(-1)];
    if (!isRecording() || !takesText(field)) return;
    const isAnswer =
      last !== undefined && (last.key ? last.source === field : Date.now() - last.began < ANSWERING_TIME);
    if (event.isTrusted || isAnswer) filled.delete(field);
    else filled.add(field);
  },
  true,
);

/** @type {(field: Element) => boolean} */
const isCredential = (field) =>
  Boolean(secretKind(field)) || /\b(username|email)\b/.test(attribute(field, "autocomplete"));

gestureListeners.push(({ began }) => {
  const fields = [...filled].filter((field) => isShown(field) && rawValue(field));
  filled.clear();
  if (fields.some(isCredential))
    for (const field of fields) reportValue(field, rawValue(field), { ...approach(field), began: began - 1 });
});
