// What release 0.2.0 wrote still works. The addresses in it are gone, so each task is pointed at a fresh site.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { read, settled, startClikta } from "../clikta/support.mjs";
import { notesFile, pending, result } from "../instruckt/support.mjs";
import { batchResult, fates } from "../playbook/desk.mjs";
import { assertStatus, run, startSite } from "../playbook/support.mjs";
import { runBacklot, tempDir } from "../support/backlot.mjs";
import { TEAM } from "./0.2.0/site.mjs";

test("the home and the notes of 0.2.0", async (t) => {
  const [home, project] = [tempDir(), tempDir()];
  fs.cpSync(new URL("0.2.0/home", import.meta.url), home, { recursive: true });
  fs.cpSync(new URL("0.2.0/notes", import.meta.url), path.dirname(notesFile(project)), { recursive: true });
  const host = await startClikta(t, { home, project });

  await t.test("have a run with its picture, and a batch", async () => {
    const { runs } = await host.call("list_runs");
    const ran = await host.call("get_run_result", { run_id: runs.find((it) => !it.batch_id).run_id });
    assertStatus(ran, "succeeded");
    assert.deepEqual([ran.playbook, ran.effect, ran.outputs.messages], ["Invite someone", "done", ["Saved."]]);
    assert.equal(fs.readFileSync(ran.picture).readUint16BE(), 0xffd8);
    const [batch] = fs.readdirSync(`${home}/stores/playbook-replay/batches`);
    assert.deepEqual(fates(await batchResult(host, batch)), ["succeeded done", "succeeded done"]);
  });

  await t.test("have a policy that holds", async (t) => {
    const { status, stderr } = await runBacklot(["policy", "check"], { home });
    assert.equal(status, 0, stderr);
    assert.ok(!(await host.toolNames()).includes("clikta_delete_recording"));
    const site = await startSite(t, TEAM);
    const base_url = site.url.replace("127.0.0.1", "localhost");
    const denied = await run(host, "Invite someone", { email: "flo@example.com", role: "Owner" }, { base_url });
    assert.match(denied.error, /may not .*http:\/\/localhost/);
    assert.deepEqual(site.effects, []);
  });

  await t.test("have a playbook that is a tool, and runs with no heal", async (t) => {
    assert.ok((await host.toolNames()).includes("playbook_invite_someone"));
    const site = await startSite(t, TEAM);
    const ran = await run(host, "Invite someone", { email: "flo@example.com", role: "Owner" }, { base_url: site.url });
    assertStatus(ran, "succeeded");
    assert.deepEqual([site.effects, ran.effect, ran.heals], [["flo@example.com|Owner"], "done", []]);
  });

  await t.test("have a demo that is shot again, and goes on hiding what it hid", async (t) => {
    const site = await startSite(t, TEAM);
    const recordingId = "Invite a reader";
    const before = await settled(host, recordingId);
    await host.call("clikta_reshoot", { recordingId, baseUrl: site.url, parameters: { email: "gil@example.com" } });
    const { reshoot, files, steps } = await settled(host, recordingId);
    assert.deepEqual([reshoot.status, reshoot.healed, site.effects], ["done", [], ["gil@example.com|Reader"]]);
    assert.equal(steps.length, before.steps.length);
    assert.match(read(files.markdown), /They get a link.*gil@example.com.*Click “Send invitation”/s);
    assert.doesNotMatch(read(files.markdown), /accounts@/);
  });

  await t.test("have a note with its thread and picture, whose element is found again", async (t) => {
    const [note] = await pending(host);
    assert.deepEqual([note.comment, note.thread.map(({ text }) => text)], ["Say whom it invites", ["By name, please"]]);
    assert.equal((await result(host, "get_screenshot", { id: note.id })).pictures.length, 1);
    const site = await startSite(t, TEAM.replace("Send invitation", "Send an invitation"));
    const file = notesFile(project);
    fs.writeFileSync(file, read(file).replaceAll(note.url, site.url));
    const { json } = await result(host, "compare_annotation", { id: note.id });
    assert.deepEqual(
      json.changes?.text,
      { before: "Send invitation", now: "Send an invitation" },
      JSON.stringify(json),
    );
  });
});
