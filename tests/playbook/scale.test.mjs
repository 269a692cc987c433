// A thousand playbooks, ten thousand runs and five hundred steps.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { startHost, until } from "../support/backlot.mjs";
import { add, assertStatus, click, run, startSite, written } from "./support.mjs";

/** The items of every page of a tool's list. */
async function everyPage(host, tool, args, list) {
  const items = [];
  for (let offset = 0; offset !== undefined;) {
    const page = await host.call(tool, { ...args, offset });
    items.push(...page[list]);
    offset = page.next_offset;
  }
  return items;
}

test("a large store", async (t) => {
  const host = await startHost(t);
  const site = await startSite(
    t,
    `<button onclick="done()">Ring</button><button onclick="this.value++">Count</button><button
      onclick="done(this.previousSibling.value)">Report</button>`,
  );
  const flow = written(site.url, [click("Ring")]);
  const store = path.join((await add(host, "Ring", flow)).file, "../..");
  const timed = async (what, work) => {
    const [began, result] = [performance.now(), await work()];
    t.diagnostic(`${what}: ${Math.round(performance.now() - began)} ms`);
    return result;
  };

  await t.test("of 1,000 playbooks is listed in pages, and the newest 25 as tools", async () => {
    for (let number = 1; number < 1000; number++) {
      fs.writeFileSync(
        path.join(store, `playbooks/task_${number}.json`),
        JSON.stringify({ ...flow, name: `Task ${number}`, description: "Rings. ".repeat(9) }),
      );
    }
    await until(
      async () => (await everyPage(host, "list_playbooks", {}, "playbooks")).every(({ steps }) => steps === 2),
      "all are read",
      170_000,
    );
    const names = (await everyPage(host, "list_playbooks", {}, "playbooks")).map(({ name }) => name);
    assert.equal(new Set(names).size, 1000);
    assert.equal((await timed("list_playbooks", () => host.call("list_playbooks", { search: "task 999" }))).total, 1);
    await timed("import_playbook", () => add(host, "Newest", flow));
    const all = await host.toolNames();
    const tools = all.filter((name) => name.startsWith("playbook_"));
    assert.deepEqual([tools.length, tools.includes("playbook_newest"), all.length < 80], [25, true, true]);
  });

  await t.test("of 10,000 runs drops the oldest for a new one", async () => {
    const { run_id } = await run(host, "Task 1");
    const [record, idOf] = [
      fs.readFileSync(path.join(store, "runs", run_id, "run.json")),
      (number) => number.toString(16).padStart(16, "0"),
    ];
    for (let number = 1; number < 10_000; number++) {
      const folder = path.join(store, "runs", idOf(number));
      fs.mkdirSync(folder);
      fs.writeFileSync(path.join(folder, "run.json"), record);
      fs.utimesSync(folder, number, number);
    }
    const newest = await timed("a run", () => run(host, "Task 2"));
    assertStatus(newest, "succeeded");
    await until(() => !fs.existsSync(path.join(store, "runs", idOf(1))));
    const { total, runs } = await timed("list_runs", () => host.call("list_runs"));
    assert.deepEqual([total, runs[0].run_id], [10_000, newest.run_id]);
    assertStatus(await host.call("get_run_result", { run_id: idOf(2) }), "succeeded");
  });

  await t.test("runs a playbook by a tool that is not listed", async () => {
    const listed = await host.toolNames();
    const names = Array.from({ length: 30 }, (_, index) => `playbook_task_${index + 1}`);
    assertStatus(await host.call(names.find((name) => !listed.includes(name))), "succeeded");
  });

  await t.test("runs a playbook of 500 steps, and pages them", async () => {
    await add(host, "Long", written(site.url, [...Array(498).fill(click("Count")), click("Report")]));
    const result = await timed("500 steps", () => run(host, "Long"));
    assert.deepEqual([result.status, site.effects.at(-1)], ["succeeded", "498"]);
    const numbers = Array.from({ length: 500 }, (_, index) => index + 1);
    for (const [tool, args] of [
      ["get_run_result", { run_id: result.run_id }],
      ["get_playbook", { playbook: "Long", full: true }],
    ]) {
      assert.deepEqual(
        (await everyPage(host, tool, args, "steps")).map(({ step }) => step),
        numbers,
      );
    }
  });
});
