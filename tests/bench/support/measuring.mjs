import { setTimeout as sleep } from "node:timers/promises";

export const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

/** How many milliseconds some work takes. */
export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/**
 * Runs the contenders in turn, once unmeasured and then `rounds` times, and gives the median that each returns.
 * `rest` milliseconds before each keep it from paying for what the one before left its browser to do.
 */
export async function interleaved(contenders, rounds = 7, rest = 0) {
  const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      if (rest) await sleep(rest);
      results[name].push(await run(round));
    }
  }
  return Object.fromEntries(Object.entries(results).map(([name, values]) => [name, median(values.slice(1))]));
}

/** Does some work with what the tests' helpers take as `t`, and then cleans up as a test would. */
export async function scoped(work) {
  const cleanups = [];
  try {
    return await work({ after: (cleanup) => cleanups.unshift(cleanup) });
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
