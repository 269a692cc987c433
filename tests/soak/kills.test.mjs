import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { after, assertStatus, run } from "../playbook/support.mjs";
import { freePort, prepare, processesOf, startHost, until } from "../support/backlot.mjs";
import { FULL, postNote, seeded, startDesk } from "./support.mjs";

const KILLS = FULL ? 200 : 6;

test(`through ${KILLS} kills of host or browser, nothing acknowledged is lost and nothing done twice`, async (t) => {
  const [port, random] = [await freePort(), seeded(8)];
  const { home, project } = prepare();
  const start = () => startHost(t, { home, project, env: { BACKLOT_PORT: String(port) } });
  let host = await start();
  const site = await startDesk(t, host);
  const [notes, runs, recordings] = [[], new Map(), new Map()];
  const killed = { host: 0, browser: 0 };
  /** How often a run succeeded straight after a kill of each kind. */
  const recovered = { host: 0, browser: 0 };
  let victim;

  // Each goes on until a call fails or it is told to stop, and notes what was acknowledged.
  const workers = {
    async notes() {
      const response = await postNote(port, "Still here");
      assert.equal(response.status, 201);
      notes.push((await response.json()).id);
      await sleep(50);
    },
    async runs(round) {
      const token = `t${runs.size}-${random(1e9)}`;
      const { run_id } = await host.call("run_task", { playbook: "Send", parameters: { token } });
      runs.set(run_id, { token });
      const result = await after(host, run_id);
      runs.get(run_id).status = result.status;
      // Only the run that a kill strikes may end in another way.
      if (!round.struck) assertStatus(result, "succeeded");
    },
    async recordings(round) {
      if (!round.recording) {
        round.recording = (await host.call("clikta_start_recording", { name: "Soak", toolUrl: site.url })).recordingId;
        recordings.set(round.recording, 1);
      }
      recordings.set(
        round.recording,
        (await host.call("clikta_type", { role: "textbox", value: `v${random(1e9)}` })).eventOrder,
      );
    },
  };

  for (let kill = 0; kill < KILLS; kill++) {
    await until(() => fetch(`http://127.0.0.1:${port}/api/annotations?page=/none`).catch(() => null));
    const round = { struck: false, done: new Set(), faults: [] };
    const working = Object.entries(workers).map(async ([name, work]) => {
      try {
        while (!round.struck) await work(round).then(() => round.done.add(name));
      } catch (error) {
        if (!round.struck) round.faults.push(error);
      }
    });
    // Two rounds in three show that all three work again. The third may strike while the browser starts.
    await until(() => kill % 3 === 2 || round.done.size === 3 || round.faults.length);
    if (victim && round.done.has("runs")) recovered[victim]++;
    await sleep(random(1200));
    round.struck = true;
    const browser =
      kill % 2 ? processesOf(`--user-data-dir=${home}`).find(({ command }) => !command.includes("--type=")) : undefined;
    process.kill(browser?.pid ?? host.pid, "SIGKILL");
    victim = browser ? "browser" : "host";
    killed[victim]++;
    await Promise.all(working);
    assert.deepEqual(round.faults, []);
    if (!browser) {
      await until(() => processesOf(home).length === 0, "no browser is left");
      host = await start();
    }
  }

  assert.ok(recovered.host > 0 && recovered.browser > 0, JSON.stringify(recovered));
  const last = await run(host, "Send", { token: "last" });
  assertStatus(last, "succeeded");
  runs.set(last.run_id, { token: "last", status: last.status });

  const listed = await until(() => fetch(`http://127.0.0.1:${port}/api/annotations`).catch(() => null));
  const stored = new Set((await listed.json()).map(({ id }) => id));
  const lost = notes.filter((id) => !stored.has(id));
  assert.deepEqual(lost, []);
  for (const [recordingId, count] of recordings) {
    const steps = (await host.call("clikta_get_recording", { recordingId })).steps.filter(
      ({ action }) => action !== "ending",
    );
    assert.ok(steps.length === count || steps.length === count + 1, `${steps.length} steps of ${count}`);
  }
  const endings = {};
  for (const [run_id, { token, status }] of runs) {
    const now = (await host.call("get_run_result", { run_id, wait_seconds: 20 })).status;
    endings[now] = (endings[now] ?? 0) + 1;
    assert.ok(
      ["succeeded", "failed", "interrupted"].includes(now) && (status !== "succeeded" || now === status),
      `${status}, then ${now}`,
    );
    if (now === "succeeded")
      assert.deepEqual(
        site.effects.filter((effect) => effect.endsWith(`|${token}`)),
        [`held|${token}`, `sent|${token}`],
      );
  }
  assert.ok(runs.size - endings.succeeded <= KILLS, `A kill may cost one run: ${JSON.stringify(endings)}`);
  assert.equal(new Set(site.effects).size, site.effects.length);
  await host.stop();
  await until(() => processesOf(home).length === 0, "no browser is left");
  const steps = [...recordings.values()].reduce((sum, count) => sum + count, 0);
  t.diagnostic(JSON.stringify({ killed, recovered, notes: notes.length, steps, runs: endings }));
});
