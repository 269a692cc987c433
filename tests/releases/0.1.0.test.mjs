// A home that release 0.1.0 wrote still works. The addresses in it are gone, so each task is pointed at a fresh site.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { read, settled, startClikta } from "../clikta/support.mjs";
import { assertStatus, run, startSite } from "../playbook/support.mjs";
import { runBacklot, tempDir } from "../support/backlot.mjs";
import { CLICKED, PARTS, TEAM } from "./0.1.0/site.mjs";

test("the home of 0.1.0", async (t) => {
  const home = tempDir();
  fs.cpSync(new URL("0.1.0/home", import.meta.url), home, { recursive: true });
  const host = await startClikta(t, { home });

  await t.test("has a run that can be read, with its picture", async () => {
    const { runs } = await host.call("list_runs");
    assert.equal(runs.length, 1);
    const result = await host.call("get_run_result", { run_id: runs[0].run_id });
    assertStatus(result, "succeeded");
    assert.deepEqual(
      [result.playbook, result.steps.length, result.outputs.messages],
      ["Invite someone", 4, ["Saved."]],
    );
    assert.equal(fs.readFileSync(result.picture).readUint16BE(), 0xffd8);
  });

  await t.test("has a policy that holds", async (t) => {
    const { status, stderr } = await runBacklot(["policy", "check"], { home });
    assert.equal(status, 0, stderr);
    const tools = await host.toolNames();
    const listed = ["clikta_reshoot", "clikta_delete_recording", "get_all_pending"].filter((it) => tools.includes(it));
    assert.deepEqual(listed, ["clikta_reshoot"]);
    const site = await startSite(t, PARTS);
    const base_url = site.url.replace("127.0.0.1", "localhost");
    assert.match((await run(host, "Open the parts", {}, { base_url })).error, /may not .*http:\/\/localhost/);
    assert.deepEqual(site.effects, []);
  });

  await t.test("has a playbook that is a tool, shows its recording, and runs with no heal", async (t) => {
    assert.ok((await host.toolNames()).includes("playbook_invite_someone"));
    const { parameters } = await host.call("get_playbook", { playbook: "Invite someone" });
    assert.deepEqual(Object.fromEntries(parameters.map(({ name, type }) => [name, type])), {
      email: "string",
      role: "enum",
    });
    const recordings = fs.readdirSync(`${home}/stores/playbook-replay/recordings`);
    const statuses = await Promise.all(recordings.map((job_id) => host.call("get_recording_status", { job_id })));
    assert.deepEqual(statuses.map(({ playbook }) => playbook).sort(), ["Invite someone", "Open the parts"]);

    const site = await startSite(t, TEAM);
    const result = await run(
      host,
      "Invite someone",
      { email: "di@example.com", role: "Owner" },
      { base_url: site.url },
    );
    assertStatus(result, "succeeded");
    assert.deepEqual([site.effects, result.heals], [["di@example.com|Owner"], []]);
  });

  await t.test("has a playbook that finds the targets whose roles have become more exact", async (t) => {
    const site = await startSite(t, PARTS);
    const result = await run(host, "Open the parts", {}, { base_url: site.url });
    assertStatus(result, "succeeded");
    assert.deepEqual([site.effects, result.heals], [CLICKED, []]);
  });

  await t.test("has a demo that can be read, and shot again", async (t) => {
    const site = await startSite(t, TEAM);
    const recordings = await host.call("clikta_list_recordings");
    assert.deepEqual(
      recordings.map(({ name }) => name),
      ["Invite a reader"],
    );
    const recordingId = "Invite a reader";
    const before = await settled(host, recordingId);
    assert.match(read(before.files.markdown), /They get a link.*cy@example.com/s);

    await host.call("clikta_reshoot", { recordingId, baseUrl: site.url, parameters: { email: "ed@example.com" } });
    const { reshoot, files, steps } = await settled(host, recordingId);
    assert.deepEqual([reshoot.status, reshoot.healed, site.effects], ["done", [], ["ed@example.com|Reader"]]);
    assert.equal(steps.length, before.steps.length);
    assert.match(read(files.markdown), /They get a link.*ed@example.com.*Click “Send invitation”/s);
  });
});
