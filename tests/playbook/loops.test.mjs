// Steps that repeat, that depend on the page, and that are another playbook's.

import assert from "node:assert/strict";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { startHost } from "../support/backlot.mjs";
import { preferShell } from "../support/browser.mjs";
import { add, assertStatus, click, fill, IMPATIENT, run, startSite, startStudio, written } from "./support.mjs";

preferShell();

/** Invoices, of which `site.open` are listed, so many a page. An approved one leaves, unless it `stays`. */
async function startInvoices(t, open, { stays = false, size = 50 } = {}) {
  const row = (name) => `<tr><td>${name}<td>${name.length}0<td><form method="post" action="/approve">
    <button name="invoice" value="${name}">Approve</button></form>`;
  const site = await startSite(t, {
    "/": ({ url }) => {
      const at = Number(new URL(url, "http://site").searchParams.get("from"));
      return `<h1>Invoices</h1><table><thead><tr><th>Customer<th>Total<th><tbody>
        ${site.open
          .slice(at, at + size)
          .map(row)
          .join("")}</table>
        ${site.open.length > at + size ? `<a href="/?from=${at + size}">Next</a>` : ""}`;
    },
    "/approve": async (request, response) => {
      const name = new URLSearchParams(await text(request)).get("invoice");
      if (name === site.refused) return void response.writeHead(500).end("No.");
      site.effects.push(name);
      site.open = [...site.open.filter((other) => other !== name).reverse(), ...(stays ? [name] : [])];
      response.writeHead(303, { location: "/" }).end();
    },
  });
  return Object.assign(site, { open });
}

const flow = (url, steps, more) => written(url, steps, { version: 3, ...more });

test("what was done to two rows", async (t) => {
  const { host, record } = await startStudio(t, { policy: IMPATIENT });
  const TREES = ["Oak Ltd", "Elm Ltd", "Fir Ltd", "Yew Ltd", "Ash Ltd", "Oak Ltd & Sons", "Bay Ltd"];

  for (const [name, options] of Object.entries({
    "a list that shrinks": {},
    "a list that reorders": { stays: true },
    "a list of several pages": { stays: true, size: 3 },
  }))
    await t.test(`is offered as a loop, which treats each row of ${name} once`, async (t) => {
      const site = await startInvoices(t, TREES.slice(0, 4), options);
      const { status, playbook } = await record({ name, start_url: site.url }, async (page) => {
        for (const customer of ["Elm Ltd", "Fir Ltd"]) {
          const loaded = page.waitForEvent("load");
          await page.click(`tr:has-text("${customer}") button`);
          await loaded;
        }
      });
      assert.match(status.loop, /"Elm Ltd" and "Fir Ltd"/);
      assert.deepEqual(
        playbook.steps.map(({ action }) => action),
        ["navigate", "click", "click"],
      );
      const looped = await host.call("update_playbook", { playbook: name, loop: true });
      assert.deepEqual(looped.parameters, []);

      Object.assign(site, { open: TREES, effects: [] });
      const result = await run(host, name);
      assertStatus(result, "succeeded");
      assert.deepEqual([site.effects, result.effect], [TREES, "done"]);

      Object.assign(site, { open: TREES.slice(0, 3), effects: [], refused: "Elm Ltd" });
      assertStatus(await run(host, name), "failed");
      assert.deepEqual(site.effects, ["Oak Ltd"]);

      Object.assign(site, { open: [], effects: [] });
      const idle = await run(host, name);
      assert.deepEqual([idle.status, idle.effect], ["succeeded", "none"], idle.error);
    });
});

test("written by hand", async (t) => {
  const host = await startHost(t, { policy: IMPATIENT });
  const FORM = `<label>Name <input id="who"></label><button onclick="done(who.value)">Invite</button>`;
  const invite = (parameter) => [fill("Name", parameter), click("Invite")];
  const put = (name, content) => add(host, name, content, { replace: true });

  await t.test("for_each goes through a list parameter, up to a limit", async (t) => {
    const site = await startSite(t, FORM);
    const steps = [{ action: "for_each", in: "names", as: "name", steps: invite("name") }];
    await put("Invite all", flow(site.url, steps, { parameters: [{ name: "names", type: "list" }] }));
    assertStatus(await run(host, "Invite all", { names: ["Ada", "Bo", "Cy"] }), "succeeded");
    const names = Array.from({ length: 1001 }, (_, number) => `Guest ${number}`);
    assert.match(await host.fail("run_task", { playbook: "Invite all", parameters: { names } }), /1000 items/);
    assert.deepEqual(site.effects, ["Ada", "Bo", "Cy"]);
  });

  await t.test("a loop follows each row's link, and gathers what it reads there", async (t) => {
    const site = await startSite(t, {
      "/": `<table><tr><th>Name<tr><td><a href="/one?3">Ada</a><tr><td><a href="/one?5">Bo</a></table>`,
      "/one": ({ url }) => `<dl><dt>Age<dd>${url.at(-1)}0</dl>`,
    });
    const visit = [
      { action: "navigate", url: { parameter: "person.Name link" } },
      { action: "read", as: "age", type: "number", target: { label: "Age" } },
    ];
    const steps = [
      { action: "read_table", as: "people", target: { role: "table" } },
      { action: "for_each", in: "people", as: "person", steps: visit },
    ];
    await put("Ages", flow(site.url, steps));
    const result = await run(host, "Ages");
    assertStatus(result, "succeeded");
    assert.deepEqual(result.outputs.data.age, [
      { person: "Ada", age: 30 },
      { person: "Bo", age: 50 },
    ]);
  });

  await t.test("if takes one of its two ways", async (t) => {
    const buttons = ["Renew", "Share"].map((name) => `<button onclick="done('${name}')">${name}</button>`).join("");
    const site = await startSite(t, `<p>Your plan has expired.</p>${buttons}`);
    const steps = [{ action: "if", shown: { text: "has expired" }, steps: [click("Renew")], else: [click("Share")] }];
    await put("Plan", flow(site.url, steps));
    assertStatus(await run(host, "Plan"), "succeeded");
    site.pages = `<p hidden>Your plan has expired.</p>${buttons}`;
    assertStatus(await run(host, "Plan"), "succeeded");
    assert.deepEqual(site.effects, ["Renew", "Share"]);
  });

  await t.test("run does another playbook's steps, and never its own", async (t) => {
    const site = await startSite(t, FORM);
    await put("Invite", flow(site.url, invite("name"), { parameters: [{ name: "name", type: "string" }] }));
    const call = (playbook, parameters) => ({ action: "run", playbook, parameters });
    const each = {
      action: "for_each",
      in: "names",
      as: "one",
      steps: [call("Invite", { name: { parameter: "one" } })],
    };
    const parameters = [{ name: "names", type: "list" }];
    await put("Party", flow(site.url, [call("Invite", { name: "Host" }), each], { parameters }));
    assertStatus(await run(host, "Party", { names: ["Ada", "Bo"] }), "succeeded");
    assert.deepEqual(site.effects, ["Host", "Ada", "Bo"]);

    await put("Circle", flow(site.url, [call("Invite", { name: "Never" }), call("Circle")]));
    assert.match(await host.fail("run_task", { playbook: "Circle" }), /itself/);
    assert.equal(site.effects.length, 3);
  });

  await t.test("steps that are nested too deep are refused", async () => {
    const within = (steps) => [{ action: "if", shown: { text: "x" }, steps }];
    const steps = Array.from({ length: 6 }).reduce(within, [click("Go")]);
    const content = JSON.stringify(flow("http://127.0.0.1/", steps));
    assert.match(await host.fail("import_playbook", { name: "Deep", content }), /5 deep/);
  });
});

test("a run leaves its playbook's file as it was, and offers what it learned", async (t) => {
  const { host, record } = await startStudio(t, { policy: IMPATIENT });
  const page = (button) => `<h1>Notes</h1><label>Note <input id="note"></label>
    <button id="keep" onclick="done(note.value); outcome.append(' ' + note.value)">${button}</button>`;
  const site = await startSite(t, page("Save"));
  await record({ name: "Note", start_url: site.url }, async (page) => {
    await page.fill("#note", "Water the roses");
    await page.click("#keep");
  });
  const { file } = await host.call("export_playbook", { playbook: "Note" });
  const [before, learned] = [fs.readFileSync(file, "utf8"), () => host.call("get_playbook", { playbook: "Note" })];

  site.pages = page("Save note");
  assert.equal((await run(host, "Note", { note: "Private matter" })).heals.length, 1);
  assert.equal(fs.readFileSync(file, "utf8"), before);
  assert.match((await learned()).learned.join(), /Save note/);
  assert.deepEqual((await run(host, "Note", { note: "Second" })).heals, []);

  await host.call("update_playbook", { playbook: "Note", learned: "discard" });
  assert.equal((await learned()).learned, undefined);
  assert.equal((await run(host, "Note", { note: "Private matter" })).heals.length, 1);
  await host.call("update_playbook", { playbook: "Note", learned: "accept" });
  const after = fs.readFileSync(file, "utf8");
  assert.deepEqual([after.includes("Save note"), after.includes("Private matter")], [true, false]);
});
