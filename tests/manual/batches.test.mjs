// The examples of a playbook that is run for each row of a file.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { batchIdIn, workbookWith } from "../playbook/desk.mjs";
import { startPool, TOKEN } from "../playbook/pool.mjs";
import { type } from "../playbook/support.mjs";
import { personAt } from "../sites/screen.mjs";
import { startDjango } from "../support/apps.mjs";
import { spawnBacklot, tempDir } from "../support/backlot.mjs";
import { BO, CRM, PASSWORD, startCrm, startWithPlaybook } from "./crm.mjs";
import { block } from "./pages.mjs";
import { local, runScript } from "./shell.mjs";

const CONTACTS = [BO, { ...BO, name: "Cy Lund", email: "cy@example.com" }];

/** A folder that holds the examples' spreadsheet. */
const withContacts = () =>
  path.dirname(workbookWith("contacts.xlsx", [["Full name", "Email"], ...CONTACTS.map((it) => [it.name, it.email])]));

const statusesIn = (project) => fs.readFileSync(path.join(project, "done.csv"), "utf8").match(/succeeded|failed/g);

test("the README's users are added to the Django admin", async (t) => {
  const [django, home] = [await startDjango(t), tempDir()];
  const rows = ["bo", "cy"].map((name) => [name, `Otter-gravel-70${name.charCodeAt(0)}`]);
  const project = path.dirname(workbookWith("users.xlsx", [["Username", "Password"], ...rows]));
  async function addOne() {
    const tab = await personAt(home, django.url);
    await type(tab, "#id_username", django.username);
    await type(tab, "#id_password", django.password);
    await tab.keyboard.press("Enter");
    await tab.click("#content-main .model-user .addlink");
    await tab.locator("#id_password1").waitFor();
    await type(tab, "#id_username", "ada");
    for (const field of ["#id_password1", "#id_password2"]) await type(tab, field, "Heron-marble-9021");
    await tab.click("[name=_save]");
    await tab.getByText("was added successfully").waitFor();
    return "";
  }
  const script = local(block("README.md#backlot sh 2"), { "http://localhost:8000": django.url });
  await runScript(t, script, { home, project, answers: [[/press Enter/, addOne]] });
  assert.deepEqual(await django.usernames(), ["admin", "ada", "bo", "cy"]);
  assert.deepEqual(statusesIn(project), ["succeeded", "succeeded"]);
});

test("a batch is rehearsed, run and resumed", async (t) => {
  const crm = await startCrm(t);
  const { home, project } = await startWithPlaybook(t, crm, { project: withContacts() });
  await runScript(t, block("batches.md#batches sh"), { home, project });
  assert.deepEqual(
    crm.contacts,
    CONTACTS.map((contact) => ({ ...contact, plan: "Pro" })),
  );
  assert.deepEqual(statusesIn(project), ["succeeded", "succeeded"]);

  const cutShort = spawnBacklot(["run", "add_contact", "--each", "contacts.xlsx"], { home, cwd: project });
  t.after(() => cutShort.child.kill());
  crm.contacts = [];
  crm.onForm = () => crm.contacts.length === 1 && (cutShort.child.kill("SIGKILL"), cutShort.done);
  const id = batchIdIn((await cutShort.done).stderr);
  crm.onForm = () => {};
  assert.deepEqual(crm.contacts, [BO]);
  await runScript(t, local(block("batches.md#batches sh 2"), { "3f9a1c0d5e7b2a64": id }), { home, project });
  assert.deepEqual(crm.contacts, CONTACTS);
});

test("a batch signs in on a browser of the pool", async (t) => {
  const [crm, pool] = [Object.assign(await startCrm(t), { needsLogin: true }), await startPool(t, 1)];
  const policy = local(block("real-sites.md#signing-in-with-nobody-there toml"), { [CRM]: crm.url });
  const { home, project } = await startWithPlaybook(t, crm, { withLogin: true, policy, project: withContacts() });
  const address = { "http://pool.example.com:3000": pool.url, "=TOKEN": `=${TOKEN}` };
  // With no browser of its own, only the pool's can do the rows.
  const env = { CRM_PASSWORD: PASSWORD, BACKLOT_BROWSER: "no-such-browser" };
  await runScript(t, local(block("batches.md#a-pool-of-browsers sh"), address), { home, project, env });
  assert.deepEqual(
    crm.contacts,
    CONTACTS.map((contact) => ({ ...contact, by: "ada" })),
  );
});
