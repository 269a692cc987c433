// Questions for the person behind a call, which no model can answer for them.
//
// The wait does not count towards the call's time. A question fails as `unavailable` where nobody can be asked, and as
// `timeout` after 10 minutes. Never ask for a password or a key: use a secret.

/** @import { Given } from "./given.js" */
/** @import { Answer, Question } from "./shapes/person.js" */

import * as raw from "backlot:plugin/person@1.0.0";

import { call, encode } from "./host.js";

/**
 * Asks for a yes or a no. A question that is put away unanswered is a no.
 * @type {(message: string) => boolean}
 */
export const confirm = (message) => put({ message }).action === "accept";

/**
 * Asks to fill in a form, and gives undefined for a no. Each property is the JSON Schema of a string, a number, a
 * boolean, a choice or a list of choices.
 * @type {(message: string, properties: Record<string, object>, required?: string[]) => Record<string, any> | undefined}
 */
export function ask(message, properties, required = []) {
  const { action, content } = put({ message, schema: { type: "object", properties, required } });
  return action === "accept" ? content : undefined;
}

/**
 * Asks a question whose schema is your own, and tells a no from no answer.
 * @type {(question: Given<Question>) => Answer}
 */
export const put = (question) => JSON.parse(call(raw.ask, encode(question)));
