// Changes pages in seeded ways, has the real browser describe them, and puts them to the matcher.

import assert from "node:assert/strict";
import { test } from "node:test";

import { serve, startHost, testPlugin } from "../support/backlot.mjs";
import { KEEPING, REMOVING } from "./mutation/mutations.mjs";
import pages from "./mutation/pages.mjs";
import { all, dice, render } from "./mutation/tree.mjs";

const SEED = Number(process.env.MUTATION_SEED ?? 1);
const WAYS_A_TARGET = 50;
const POLICY = `[plugins.matcher]
browser = { visit = "any", load = "any", script = true }
limits = { call = "170s", cpu = "170s" }`;

/** A copy of a page in which one control is the truth. */
function aimedAt(page, name) {
  const copy = structuredClone(page);
  const target = all(copy).find(({ attributes }) => attributes.target === name);
  target.attributes.truth = "";
  return [copy, target];
}

/** Distinct changes of a page: each has up to four mutations, and three in ten lose the target. */
function changesOf(page, name, random) {
  const [original, changes] = [render(aimedAt(page, name)[0]), new Map()];
  while (changes.size < WAYS_A_TARGET) {
    const [copy, target] = aimedAt(page, name);
    const kinds = random.shuffled(Object.keys(KEEPING)).slice(0, 1 + random.below(4));
    if (changes.size % 10 >= 7) kinds.push(random.pick(Object.keys(REMOVING)));
    for (const kind of kinds) (KEEPING[kind] ?? REMOVING[kind])(copy, target, random);
    const body = render(copy);
    if (body !== original)
      changes.set(body, { body, kinds, remains: all(copy).includes(target), label: target.children[0] });
  }
  return { original, changes: [...changes.values()] };
}

test("the matcher never takes a wrong element, and finds 95% of those that remain", async (t) => {
  const host = await startHost(t, { plugins: { matcher: await testPlugin("matcher") }, policy: POLICY });
  const { url } = await serve(t, { "/": "<!doctype html><title>App</title><body>" });
  const [random, trials] = [dice(SEED), []];
  for (const [title, page] of Object.entries(pages)) {
    for (const name of all(page).flatMap(({ attributes }) => attributes.target || [])) {
      const { original, changes } = changesOf(page, name, random);
      const verdicts = await host.call("judge", { url, original, changed: changes.map(({ body }) => body) });
      trials.push(...changes.map((change, index) => ({ ...change, ...verdicts[index], target: `${title}, ${name}` })));
    }
  }
  const list = (some) =>
    some
      .map(({ target, kinds, why, label }) => `${target} (${kinds.join(", ")}; ${JSON.stringify(label)}): ${why}`)
      .join("\n");
  const remaining = trials.filter(({ remains }) => remains);
  const [wrong, missed] = [
    trials.filter(({ verdict }) => verdict === "wrong"),
    remaining.filter(({ verdict }) => verdict !== "found"),
  ];
  t.diagnostic(
    `${trials.length} changed pages: ${wrong.length} wrong; ` +
      `${remaining.length - missed.length} found of the ${remaining.length} that kept the target`,
  );
  if (process.env.MUTATION_SEED) t.diagnostic(list(missed));
  assert.ok(trials.length >= 1000);
  assert.equal(wrong.length, 0, list(wrong));
  assert.ok(missed.length <= remaining.length * 0.05, list(missed));
});
