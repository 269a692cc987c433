import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { assertStatus, run } from "../playbook/support.mjs";
import { memoryOf, processesOf, startHost, tabsOf, until } from "../support/backlot.mjs";
import { FULL, startDesk } from "./support.mjs";

const RUNS = FULL ? 1000 : 32;

test(`${RUNS} runs, 4 at a time from two hosts, each have their effect once, and nothing grows`, async (t) => {
  const first = await startHost(t);
  const hosts = [first, await startHost(t, { home: first.home })];
  const site = await startDesk(t, first);
  let next = 0;
  const runUpTo = (last) =>
    Promise.all(
      [...hosts, ...hosts].map(async (host) => {
        while (next < last) assertStatus(await run(host, "Send", { token: `t${next++}` }), "succeeded");
      }),
    );
  const atRest = async () => {
    await until(
      async () => (await tabsOf(first.home)).map(({ url }) => url).join() === "about:blank,about:blank",
      "each host has only its spare tab",
    );
    const sum = (count) => hosts.reduce((total, { pid }) => total + count(pid), 0);
    return {
      megabytes: Math.round(sum(memoryOf)),
      handles: sum((pid) => fs.readdirSync(`/proc/${pid}/fd`).length),
      processes: processesOf(first.home).length,
    };
  };

  await runUpTo(RUNS / 4);
  const early = await atRest();
  await runUpTo(RUNS);
  let late;
  const isLevel = () =>
    late.handles <= early.handles + 4 &&
    late.processes <= early.processes + 1 &&
    late.megabytes <= early.megabytes * 1.15 + 10;
  await until(async () => ((late = await atRest()), isLevel()), "nothing has grown", 20_000).finally(() => {
    t.diagnostic(`after ${RUNS / 4} runs ${JSON.stringify(early)}, after ${RUNS} ${JSON.stringify(late)}`);
  });
  const expected = Array.from({ length: RUNS }, (_, index) => [`held|t${index}`, `sent|t${index}`]).flat();
  assert.deepEqual(site.effects.sort(), expected.sort());
});
