// Shows a task, replays it, and judges each replay by what changed in the app's own data.
//
// A task has:
//   at      the path where it starts
//   show    what the person does: see person.mjs
//   holds   what has then changed, as fields by record
//   runs    each with `values`, pairs of a parameter's example and its new value, and what the app then `holds`
//   absent  pairs of an example and a value that does not exist. With each, a run must stop and change nothing

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { startHost, until } from "../../support/backlot.mjs";
import { after as outcomeOf, startStudio, withSettings } from "../support.mjs";
import { personAt } from "./person.mjs";

/** The order of several choices means nothing. */
const sorted = (value) => (Array.isArray(value) ? value.toSorted() : value);
const same = (one, other) => String(sorted(one)) === String(sorted(other));

/** The records that are new or changed, each with the fields that differ. Missing, null and empty are alike. */
export function changesOf(old, now) {
  const changes = {};
  for (const name of Object.keys({ ...old, ...now })) {
    const fields = Object.keys({ ...old[name], ...now[name] })
      .map((field) => [field, sorted(now[name]?.[field] ?? "")])
      .filter(([field, value]) => !same(value, old[name]?.[field] ?? ""));
    if (fields.length || !old[name]) changes[name] = Object.fromEntries(fields);
  }
  return changes;
}

/** Puts an app back as it was, and gives a function that says what has changed since. */
async function watch(app) {
  await app.reset();
  const old = await app.read();
  return async () => changesOf(old, await app.read());
}

const withExample = (playbook, value) => playbook.parameters.filter(({ example }) => same(example, value));

/** One choice in a list that could take several may have become either a text or a list. */
const given = ({ name, example }, value) => [name, Array.isArray(example) ? [value].flat() : value];

async function start(host, app, playbook, values) {
  const unknown = values.find(([old]) => !withExample(playbook, old).length);
  if (unknown) return { status: "not started", noParameter: true, error: `no parameter has the example ${unknown[0]}` };
  const parameters = Object.fromEntries([
    ...playbook.parameters.map(({ name, example }) => [name, example]),
    ...values.flatMap(([old, value]) => withExample(playbook, old).map((parameter) => given(parameter, value))),
  ]);
  const answer = await host.result("run_task", {
    playbook: playbook.name,
    parameters,
    base_url: app.url,
    confirm: true,
  });
  if (answer.isError) return { status: "refused", error: answer.content[0].text };
  const { run_id } = JSON.parse(answer.content[0].text);
  const result = await outcomeOf(host, run_id);
  await host.call("cancel_run", { run_id });
  return result;
}

/** `holds` is undefined for a run that is to stop. */
function verdictOf({ status, noParameter }, changes, holds) {
  const [untouched, done] = [isDeepStrictEqual(changes, {}), isDeepStrictEqual(changes, holds)];
  if (status === "succeeded") return done ? "right" : "WRONG";
  if (!untouched && !done) return "WRONG";
  return holds || noParameter ? "STOPPED" : "right";
}

const json = JSON.stringify;

const describe = ({ steps, parameters }) => [
  ...steps.map(({ summary }, index) => `  ${index + 1}. ${summary}`),
  ...parameters.map(({ name, type, example }) => `  ${name}: ${type} = ${json(example)}`),
];

/** Gives the lines that tell what went amiss, if anything did. */
async function replay(host, app, playbook, { values, holds }) {
  const changed = await watch(app);
  const result = await start(host, app, playbook, values);
  const changes = await changed();
  const verdict = verdictOf(result, changes, holds);
  if (verdict === "right") return [];
  return [
    `${verdict} with ${values.map((pair) => pair.map((value) => json(value)).join(" -> ")).join(", ")}`,
    `  run:    ${result.status} ${result.error ?? result.message ?? ""}`,
    `  server: ${json(changes)}`,
    `  wanted: ${holds ? json(holds) : "a stop, and no change"}`,
  ];
}

async function inTurn(runs, play) {
  const lines = [];
  for (const run of runs) lines.push(...(await play(run)));
  return lines;
}

/** Does a task in a tab, and asserts that the app then holds what the task says. */
export async function demonstrate(task, page, changed) {
  await task.show(personAt(page));
  const arrived = async () => isDeepStrictEqual(await changed(), task.holds);
  await until(arrived, "the demonstration has its effect", 15_000).catch(() => {});
  assert.deepEqual(await changed(), task.holds, `The demonstration itself gave ${json(await changed())}`);
  await personAt(page).watch();
}

/**
 * Starts one person, two hosts and the apps for a file's tests, and gives the function that tries a task.
 * `startApps` gives one app or two, each with `url`, `read` and `reset`. With two, the runs that are to stop go on
 * beside the others.
 */
export function judgeIn(startApps) {
  const cleanups = [];
  const file = { after: (cleanup) => cleanups.unshift(cleanup) };
  let studio, impatient, app, spare;

  before(async () => {
    studio = await startStudio(file);
    const host = { policy: withSettings({ patience_seconds: 3 }), env: studio.env };
    [impatient, [app, spare]] = await Promise.all([startHost(file, host), startApps(file, studio)]);
  });
  after(async () => {
    for (const cleanup of cleanups) await cleanup();
  });

  return async (name, task) => {
    const changed = await watch(app);
    const plan = { name, start_url: `${app.url}/${task.at}` };
    const { playbook } = await studio.record(plan, (page) => demonstrate(task, page, changed));
    const { content } = await studio.host.call("export_playbook", { playbook: playbook.name });
    await impatient.call("import_playbook", { content });

    const go = () => inTurn(task.runs, (run) => replay(studio.host, app, playbook, run));
    const stop = () =>
      inTurn(task.absent ?? [], (pair) => replay(impatient, spare ?? app, playbook, { values: [pair] }));
    const amiss = (spare ? await Promise.all([go(), stop()]) : [await go(), await stop()]).flat();
    assert.ok(amiss.length === 0, [...amiss, "The playbook:", ...describe(playbook)].join("\n"));
  };
}
