// The examples of recording, running, writing and editing a playbook.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { assertStatus, run, type } from "../playbook/support.mjs";
import { personAt } from "../sites/screen.mjs";
import { startHost } from "../support/backlot.mjs";
import { BO, CRM, startCrm, startWithPlaybook } from "./crm.mjs";
import { block } from "./pages.mjs";
import { assertPrinted, local, runScript } from "./shell.mjs";

test("a task is recorded and run as the way in says", async (t) => {
  const [crm, host] = [await startCrm(t), await startHost(t)];
  const [here, at] = [{ home: host.home, project: host.project }, { [CRM]: crm.url }];
  async function addOne() {
    const tab = await personAt(host.home, crm.url);
    await type(tab, "[name=name]", "Ada Byron");
    await type(tab, "[name=email]", "ada@example.com");
    await tab.getByRole("button", { name: "Save" }).click();
    await tab.getByText("Added").waitFor();
    return "";
  }
  const recording = local(block("playbook-replay.md#record-a-task sh"), at);
  const saved = await runScript(t, recording, { ...here, answers: [[/press Enter/, addOne]] });
  assertPrinted(saved, local(block("playbook-replay.md#record-a-task text"), at));
  t.beforeEach(() => void (crm.contacts = []));

  await t.test("a rehearsal and a run add one contact", async (t) => {
    const printed = await runScript(t, block("playbook-replay.md#run-it sh"), here);
    assertPrinted(printed, local(block("playbook-replay.md#read-the-result text"), at));
    assert.deepEqual(crm.contacts, [BO]);
    assert.ok((await host.toolNames()).includes("playbook_add_contact"));
  });

  await t.test("a dry run shows its write, and sends nothing", async (t) => {
    assert.match(await runScript(t, block("writes.md#dry-runs sh"), here), /Not sent: POST.*\n +name: "Bo Chen"/);
    assert.deepEqual(crm.contacts, []);
  });

  await t.test("its file is run from a repository", async (t) => {
    const { file } = JSON.parse(await runScript(t, block("playbook-exchange.md#in-a-repository sh"), here));
    fs.copyFileSync(file, path.join(host.project, path.basename(file)));
    await host.call("delete_playbook", { playbook: "Add contact" });
    const printed = await runScript(t, block("playbook-exchange.md#in-a-repository sh 2"), here);
    const { status, effect } = JSON.parse(printed.match(/^\{.*/m)[0]);
    assert.deepEqual([status, effect, crm.contacts], ["succeeded", "done", [BO]]);
  });
});

test("the written playbook runs, before and after the edit", async (t) => {
  const crm = await startCrm(t);
  const host = await startWithPlaybook(t, crm);
  assertStatus(await run(host, "Add contact", { full_name: BO.name, email: BO.email }), "succeeded");
  await host.call("update_playbook", JSON.parse(block("playbook-format.md#editing json")));
  assertStatus(await run(host, "Add contact", { person: "Cy Lund" }), "succeeded");
  assert.deepEqual(crm.contacts, [BO, { name: "Cy Lund", email: "sales@example.com", plan: "Pro", welcome: "on" }]);
});
