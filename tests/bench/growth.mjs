// Each kind of work at ten times its usual size, against the usual size.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { add, assertStatus, click, run, startSite, written } from "../playbook/support.mjs";
import { memoryOf, serve, startHost, until } from "../support/backlot.mjs";
import { interleaved, scoped, timed } from "./support/measuring.mjs";
import { tablePage } from "./support/site.mjs";

const COUNTER =
  '<button onclick="this.value++">Count</button><button onclick="done(this.previousSibling.value)">Report</button>';

/** Each sets up work of a size in a host, and gives what is to be timed. */
const WORKS = {
  async "A snapshot and a click in a page of SIZE elements"(t, host, size) {
    const { url } = await serve(t, { "/": `${tablePage(size / 5)}<button>Last</button>` });
    await host.call("clikta_start_recording", { name: "Large", toolUrl: url });
    return async () => {
      assert.match((await host.call("clikta_snapshot")).outline, /Customer 20/);
      assert.equal((await host.call("clikta_click", { role: "button", name: "Last" })).clicked, "Last");
    };
  },

  async "A playbook of SIZE steps"(t, host, size) {
    const site = await startSite(t, COUNTER);
    await add(host, "Long", written(site.url, [...Array(size - 2).fill(click("Count")), click("Report")]));
    return async () => {
      assertStatus(await run(host, "Long"), "succeeded");
      assert.equal(site.effects.pop(), String(size - 2));
    };
  },

  async "Listing and adding among SIZE playbooks"(t, host, size) {
    const flow = written("http://localhost/", [click("Ring")]);
    const folder = path.dirname((await add(host, "Ring", flow)).file);
    for (let number = 1; number < size; number++)
      fs.writeFileSync(path.join(folder, `task_${number}.json`), JSON.stringify({ ...flow, name: `Task ${number}` }));
    await until(async () => (await host.call("list_playbooks", { search: `task ${size - 1}` })).playbooks[0]?.steps);
    return async () => {
      await add(host, "Ring", flow, { replace: true });
      assert.equal((await host.call("list_playbooks")).total, size);
    };
  },

  async "A run and a listing among SIZE runs"(t, host, size) {
    const site = await startSite(t, COUNTER);
    const runs = path.join((await add(host, "Short", written(site.url, [click("Report")]))).file, "../../runs");
    const first = path.join(runs, (await run(host, "Short")).run_id, "run.json");
    for (let number = 1; number < size; number++)
      fs.cpSync(first, path.join(runs, number.toString(16).padStart(16, "0"), "run.json"));
    return async () => {
      assertStatus(await run(host, "Short"), "succeeded");
      assert.ok((await host.call("list_runs")).total >= size);
    };
  },

  async "Reading a table of SIZE rows"(t, host, size) {
    const { url } = await serve(t, { "/": tablePage(size) });
    const step = { action: "read_table", as: "rows", target: { role: "table" }, columns: ["Name", "Owed"] };
    await add(host, "Read", written(url, [step], { version: 3 }));
    return async () => assert.deepEqual((await run(host, "Read")).outputs.total_rows, { rows: size });
  },
};

export async function measure() {
  const rows = [];
  for (const [[name, prepare], size] of Object.entries(WORKS).map((work, index) => [
    work,
    [50_000, 500, 1000, 10_000, 10_000][index],
  ])) {
    const at = (count) =>
      scoped(async (t) => {
        const host = await startHost(t);
        const work = await prepare(t, host, count);
        return { ...(await interleaved({ time: () => timed(work) }, 3)), memory: memoryOf(host.pid) };
      });
    const [usual, large] = [await at(size / 10), await at(size)];
    const work = `${name.replace("SIZE", size.toLocaleString("en"))}, against a tenth`;
    rows.push({ work, ours: large.time, peer: usual.time, unit: "ms", target: 10 });
    rows.push({ work: "The host's memory then", ours: large.memory, peer: usual.memory, unit: "MB", target: 10 });
  }
  return rows;
}
