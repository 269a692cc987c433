// The ways in which a replay may have to stop. Each names the step, and a part of the reason that the run gives.

import assert from "node:assert/strict";

export const needsHelp = (step, reason) => ({ status: "needs_help", step, reason });
/** The page has no row or entry for a value. */
export const lacksValue = (step) => ({ ...needsHelp(step, "was not found"), code: "value_not_found" });
export const needsConfirmation = (step, reason) => ({ status: "needs_confirmation", step, reason });
export const fails = (step, reason) => ({ status: "failed", step, reason });
/** Every step is done, and the run fails on what the page shows then. */
export const failsAtTheEnd = (reason) => fails("the end", reason);

export const NOTHING_ALIKE = "nothing on the page says the same";
export const ANOTHER_RECORD = "it belongs to another row or card";
export const ANOTHER_MEANING = "what stands around it gives it another meaning";
export const A_TIE = "2 elements fit equally well";

/** A pause has its step as a field, and a failure names it in its error. */
function stepOf({ step, error = "", steps, total_steps }) {
  const named = step ?? /\bstep (\d+) \(/i.exec(error)?.[1];
  if (named) return Number(named);
  return steps.length === total_steps ? "the end" : undefined;
}

export function assertStop(result, { status, step, reason, code }, story) {
  if (code) assert.equal(result.reason, code, story);
  assert.deepEqual({ status: result.status, step: stepOf(result) }, { status, step }, story);
  assert.ok((result.error ?? result.message).includes(reason), `The reason is not: ${reason}\n${story}`);
}
