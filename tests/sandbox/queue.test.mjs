import assert from "node:assert/strict";
import { test } from "node:test";

import { until } from "../support/backlot.mjs";
import { startProbe } from "./support.mjs";

const UNTIL_TOLD = { op: "receive", ms: 600_000 };

async function startJobs(t, grants) {
  const probe = await startProbe(t, grants);
  return {
    ...probe,
    start: (...json) => probe.allowed({ op: "start", json }),
    status: (id, ms = 0) => probe.allowed({ op: "status", id, ms }),
    tell: (id) => probe.allowed({ op: "send", id, json: 1 }),
    cancel: (id) => probe.allowed({ op: "cancel", id }),
  };
}

test("jobs past the limit wait in order, and one that is cancelled meanwhile never starts", async (t) => {
  const { allowed, start, status, tell, cancel } = await startJobs(t);
  const running = [];
  while (running.length < 32) running.push(await start(UNTIL_TOLD));
  const waiting = [];
  for (const text of "abcd") waiting.push(await start({ op: "append", path: "order", text }));
  const { state, queued } = await status(waiting[0], 200);
  assert.deepEqual([state, queued, (await status(running[31])).queued], ["running", true, undefined]);
  await cancel(waiting[1]);
  assert.equal((await status(waiting[1], 20_000)).state, "cancelled");
  await tell(running[0]);
  assert.equal((await status(waiting[3], 20_000)).state, "succeeded");
  assert.equal(await allowed({ op: "read", path: "order" }), "acd");
});

test("a job waits for a lock past a call's time limit, and can be cancelled while it does", async (t) => {
  const { allowed, regrant, start, status, tell, cancel } = await startJobs(t);
  const locked = (...json) => start({ op: "lock", path: "turn", json });
  const holder = await locked({ op: "write", path: "held", text: "1" }, UNTIL_TOLD);
  await until(() => allowed({ op: "read", path: "held" }));
  regrant(`limits = { call = "1s", job_cpu = "1s" }`);
  const [impatient, patient] = [await locked(), await locked()];
  await cancel(impatient);
  regrant("");
  assert.match((await status(impatient, 20_000)).error.message, /while it waited for a lock/);
  assert.equal((await status(patient, 1000)).state, "running");
  await tell(holder);
  assert.equal((await status(patient, 20_000)).state, "succeeded");
});
