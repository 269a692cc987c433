// Each case is a task that a person shows on a small site, and the sites on which it is then replayed. A replay is
// judged by what the site's server saw, never by what Backlot says.
//
// A case has `pages`, `show`, the effects that showing `did`, and its `replays` by name. A replay has other `pages` or
// the same, `values` from each recorded one to a new one, and either the effects that it `does`, or how it `stops`,
// with no effect at all: see cases/stops.mjs. A case may also list all its `parameters`, each with its example,
// and say how many `steps` it has.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { startHost, until } from "../support/backlot.mjs";
import { IN_SHELL } from "../support/browser.mjs";
import changes from "./cases/changes.mjs";
import controls from "./cases/controls.mjs";
import gestures from "./cases/gestures.mjs";
import outcomes from "./cases/outcomes.mjs";
import picks from "./cases/picks.mjs";
import records from "./cases/records.mjs";
import { assertStop } from "./cases/stops.mjs";
import targets from "./cases/targets.mjs";
import writes from "./cases/writes.mjs";
import { assertStatus, IMPATIENT, run, startSite, startStudio } from "./support.mjs";

const cleanups = [];
const file = { after: (cleanup) => cleanups.unshift(cleanup) };
let studio, patient, impatient;

before(async () => {
  studio = await startStudio(file);
  patient = await startHost(file, { env: IN_SHELL });
  impatient = await startHost(file, { env: IN_SHELL, policy: IMPATIENT });
});
after(async () => {
  for (const cleanup of cleanups) await cleanup();
});

function parametersOf(playbook, values = {}) {
  const examples = playbook.parameters.map(({ example }) => String(example));
  for (const old of Object.keys(values))
    assert.ok(examples.includes(old), `${old} is no parameter of ${JSON.stringify(playbook)}`);
  return Object.fromEntries(playbook.parameters.map(({ name, example }) => [name, values[example] ?? example]));
}

async function replay(t, task, playbook, { pages = task.pages, values, does = task.did, stops }) {
  const [site, host] = [await startSite(t, pages), stops ? impatient : patient];
  const result = await run(host, playbook.name, parametersOf(playbook, values), { base_url: site.url, confirm: true });
  await host.call("cancel_run", { run_id: result.run_id });
  const story = JSON.stringify(
    { steps: playbook.steps.map(({ summary }) => summary), criteria: playbook.success_criteria, result },
    null,
    1,
  );
  assert.deepEqual(site.effects, stops ? [] : does, story);
  if (stops) assertStop(result, stops, story);
  else assertStatus(result, "succeeded");
}

for (const [group, tasks] of Object.entries({
  gestures,
  controls,
  changes,
  records,
  targets,
  picks,
  outcomes,
  writes,
})) {
  describe(group, () => {
    for (const [name, task] of Object.entries(tasks)) {
      test(name, { concurrency: 3 }, async (t) => {
        const site = await startSite(t, task.pages);
        const { playbook } = await studio.record({ name, start_url: site.url }, async (page) => {
          await task.show(page);
          await until(() => site.effects.length >= task.did.length, "the demonstration has its effects");
          await task.settled?.(page);
        });
        assert.deepEqual(site.effects, task.did);
        const examples = Object.fromEntries(playbook.parameters.map(({ name, example }) => [name, example]));
        if (task.parameters) assert.deepEqual(examples, task.parameters, JSON.stringify(playbook.steps));
        if (task.steps) assert.equal(playbook.steps.length, task.steps, JSON.stringify(playbook.steps));
        const { content } = await studio.host.call("export_playbook", { playbook: playbook.name });
        for (const host of [patient, impatient]) await host.call("import_playbook", { content });
        const replays = Object.entries(task.replays ?? { "as it was": {} });
        await Promise.all(replays.map(([title, how]) => t.test(title, (t) => replay(t, task, playbook, how))));
      });
    }
  });
}
