// What a run says of its writes, and the runs that let none out: dry ones and read-only ones.

import assert from "node:assert/strict";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { filesHolding, runBacklot, startHost, until } from "../support/backlot.mjs";
import {
  add,
  after,
  assertStatus,
  click,
  fill,
  IMPATIENT,
  run,
  startSite,
  startStudio,
  type,
  written,
} from "./support.mjs";

const TOKEN = "q7Zp41LmXw90RtBv52Kd";
const form = (
  action,
  label,
  button,
) => `<form method="post" action="${action}"><input type="hidden" name="nonce" value="${TOKEN}">
  <label>${label} <input name="value"></label><button>${button}</button></form>`;
const valueOf = async (request) => new URLSearchParams(await text(request)).get("value");
const redirect = (response, location) => void response.writeHead(303, { location }).end();

/** Keeps what it is sent, and then answers as `answer` does. */
const tickets = (answer = (response) => redirect(response, "/thanks")) => ({
  "/": form("/tickets", "Subject", "Create"),
  "/tickets": async (request, response, site) => {
    site.effects.push(await valueOf(request));
    await answer(response);
  },
  "/thanks": "<h1>Thanks</h1>",
});
const ticket = (site) =>
  written(site.url, [fill("Subject", "subject"), click("Create")], {
    parameters: [{ name: "subject", example: "Printer" }],
  });
const never = () => new Promise(() => {});

test("a run's writes", async (t) => {
  const [host, site] = [await startHost(t), await startSite(t, tickets())];
  const { file } = await add(host, "Ticket", ticket(site));
  const start = async (subject, on = host) =>
    (await on.call("run_task", { playbook: "Ticket", parameters: { subject } })).run_id;
  const arrives = (subject) => until(() => site.effects.includes(subject));

  await t.test("are shown by a dry run, with a picture, and not sent", async () => {
    const { run_id, status, effect, writes } = await run(host, "Ticket", { subject: "Fax" }, { dry_run: true });
    const fields = { nonce: "••••••", value: "Fax" };
    assert.deepEqual([status, effect, site.effects], ["rehearsed", "none", []]);
    assert.deepEqual(writes, [{ step: 3, method: "POST", url: `${site.url}tickets`, sent: false, fields }]);
    assert.equal((await host.result("get_run_result", { run_id })).content[1].type, "image");
    const command = await runBacklot(["run", "Ticket", "subject=Fax", "--dry-run"], { home: host.home });
    assert.deepEqual([command.status, site.effects], [0, []], command.stderr);
    assert.match(command.stdout, /rehearsed[^]*Not sent: POST[^]*value: "Fax"/);
    assertStatus(
      await after(host, (await host.call("playbook_ticket", { subject: "Fax", dry_run: true })).run_id),
      "rehearsed",
    );
    assert.equal(JSON.parse(fs.readFileSync(file)).version, 1);
  });

  await t.test("are learned by a written playbook's first proven run, without the token", async () => {
    const { effect, writes, outputs } = await run(host, "Ticket", { subject: "Scanner" });
    assert.deepEqual([effect, writes[0].sent, writes[0].status, outputs.proof], ["done", true, 303, "writes"]);
    const { steps } = await host.call("get_playbook", { playbook: "Ticket" });
    assert.deepEqual([steps[2].sends, JSON.parse(fs.readFileSync(file)).version], [[`POST ${site.url}tickets`], 1]);
    assert.deepEqual(filesHolding(host.home + "/stores", TOKEN), []);
  });

  await t.test("are checked from then on", async () => {
    site.pages["/"] += `<script>onformdata = ({ formData }) => formData.set("value", "Kettle")</script>`;
    const { status, reason, effect, error, writes } = await run(host, "Ticket", { subject: "Lamp" });
    assert.deepEqual([status, reason, effect, writes[0].sent], ["failed", "write_stopped", "none", false]);
    assert.match(error, /"value" should hold "Lamp", and it holds "Kettle"/);
    assert.deepEqual(site.effects, ["Scanner"]);
  });

  await t.test("are waited for until they are answered", async () => {
    site.pages = tickets((response) => sleep(17_000).then(() => response.writeHead(500).end("Oops")));
    const { status, effect, error } = await run(host, "Ticket", { subject: "Desk" });
    assert.deepEqual([status, effect], ["failed", "partial"], error);
    assert.match(error, /HTTP 500/);
  });

  await t.test("may have taken effect when the answer is lost, or the run is cancelled or killed", async (t) => {
    site.pages = tickets((response) => response.writeHead(200).destroy());
    const lost = await after(host, await start("Chair"));
    site.pages = tickets(never);
    const run_id = await start("Sofa");
    await arrives("Sofa");
    assert.equal((await host.call("get_run_result", { run_id })).effect, "unknown");
    const cancelled = await host.call("cancel_run", { run_id });
    const doomed = await startHost(t, { home: host.home });
    const last = await start("Shelf", doomed);
    await arrives("Shelf");
    process.kill(doomed.pid, "SIGKILL");
    const results = [lost, cancelled, await after(await startHost(t, { home: host.home }), last)];
    assert.deepEqual(
      results.map(({ status, effect, writes }) => [status, effect, writes[0].sent, writes[0].status]),
      ["failed", "cancelled", "interrupted"].map((status) => [status, "unknown", true, undefined]),
    );
    for (const { error, message } of results)
      for (const said of [error, message]) assert.match(said, /may have taken effect/);
  });
});

test("a read-only playbook says so to clients, and lets out only the reads that it names", async (t) => {
  const [host, site] = [await startHost(t), await startSite(t, tickets())];
  await add(host, "Ticket", ticket(site));
  const isReadOnly = async () => {
    const { tools } = await host.client.listTools(undefined, { cacheMode: "bypass" });
    return tools.find(({ name }) => name === "playbook_ticket").annotations?.readOnlyHint === true;
  };
  assert.equal(await isReadOnly(), false);
  await host.call("update_playbook", { playbook: "Ticket", read_only: true });
  await until(isReadOnly);
  const stopped = await run(host, "Ticket", { subject: "Fax" });
  assert.deepEqual([stopped.status, stopped.effect, site.effects], ["failed", "none", []]);
  assert.match(stopped.error, /read-only/);
  await host.call("update_playbook", { playbook: "Ticket", steps: [{ step: 3, reads: true }] });
  const read = await run(host, "Ticket", { subject: "Fax" });
  assert.deepEqual([read.status, read.effect, site.effects], ["succeeded", "none", ["Fax"]]);
});

test("runs of a wizard that keeps its state in the session take turns", async (t) => {
  let draft;
  const site = await startSite(t, {
    "/": form("/first", "Name", "Next"),
    "/first": async (request, response) => ((draft = await valueOf(request)), redirect(response, "/second")),
    "/second": () => sleep(300).then(() => form("/last", "City", "Finish")),
    "/last": async (request, response, site) => (
      site.effects.push(`${draft} ${await valueOf(request)}`),
      redirect(response, "/thanks")
    ),
    "/thanks": "<h1>Thanks</h1>",
  });
  const host = await startHost(t);
  const steps = [fill("Name", "name"), click("Next"), fill("City", "city"), click("Finish")];
  await add(host, "Join", written(site.url, steps, { parameters: [{ name: "name" }, { name: "city" }] }));
  const people = ["Ada Rome", "Bodhi Oslo", "Cyril Bern", "Dinah Riga"];
  const join = ([name, city]) => run(host, "Join", { name, city });
  for (const result of await Promise.all(people.map((it) => join(it.split(" "))))) assertStatus(result, "succeeded");
  assert.deepEqual(site.effects.sort(), people);
});

test("runs past the host's limit wait, and can be cancelled while they do", async (t) => {
  const buttons = ["Delete", "Send"].map((name) => `<button onclick="done('${name}')">${name}</button>`);
  const [host, site] = [await startHost(t), await startSite(t, buttons.join(""))];
  await add(host, "Both", written(site.url, [click("Delete"), click("Send")]));
  const ids = [(await run(host, "Both")).run_id];
  while (ids.length < 34) ids.push((await host.call("run_task", { playbook: "Both", confirm: true })).run_id);
  const last = ids.pop();
  const { status, effect, message } = await host.call("get_run_result", { run_id: last });
  assert.deepEqual([status, effect, /waits for its turn/.test(message)], ["running", "none", true]);
  const cancelled = await Promise.all(ids.slice(1).map((run_id) => host.call("cancel_run", { run_id })));
  assert.deepEqual(new Set(cancelled.map((it) => `${it.status} ${it.effect}`)), new Set(["cancelled none"]));
  await host.call("cancel_run", { run_id: ids[0] });
  assertStatus(await after(host, last), "succeeded");
  assert.deepEqual(site.effects, ["Delete", "Send"]);
});

test("help", async (t) => {
  const { host, record } = await startStudio(t, { policy: IMPATIENT });
  const people = (...names) => `<label>Search <input id="q" type="search"></label><table><tr><th>Name<th>
    ${names.map((name) => `<tr><td>${name}<td><button onclick="done('${name}')">Delete</button>`).join("")}</table>`;

  await t.test("with a value's row holds for that run alone", async (t) => {
    const site = await startSite(t, people("Mira Holt", "Joann Lee"));
    await record({ name: "Remove", start_url: site.url }, async (page) => {
      await type(page, "#q", "Mira Holt");
      await page.click("button");
    });
    const remove = () => run(host, "Remove", { search: "Ann Lee" }, { confirm: true });
    const { run_id, status, reason, message, outline } = await remove();
    assert.deepEqual([status, reason, /skip/.test(message)], ["needs_help", "value_not_found", false]);
    await host.call("resume_run", { run_id, ref: [...outline.matchAll(/button "Delete".*?\b(e\d+)/g)].at(-1)[1] });
    assertStatus(await after(host, run_id), "succeeded");
    const again = await remove();
    assert.deepEqual([again.status, site.effects], ["needs_help", ["Mira Holt", "Joann Lee"]]);
    await host.call("cancel_run", { run_id: again.run_id });
  });

  await t.test("that picks a destructive element is confirmed by that element's name and row", async (t) => {
    const site = await startSite(t, `<button onclick="done('saved')">Save</button>`);
    await record({ name: "Save", start_url: site.url }, (page) => page.click("button"));
    site.pages = people("Sam Field", "Joann Lee").replaceAll("Delete", "Delete account");
    const { run_id, reason, outline } = await run(host, "Save", {}, { confirm: true });
    assert.equal(reason, "target_not_found");
    await host.call("resume_run", { run_id, ref: /button "Delete account".*?\b(e\d+)/.exec(outline)[1] });
    const { status, message, target } = await after(host, run_id, "needs_help");
    assert.deepEqual([status, site.effects], ["needs_confirmation", ["saved"]]);
    assert.match(message, /Click button "Delete account" in "Sam Field" looks destructive/);
    assert.ok(target.bounds.width > 0);
  });
});

test("no_text reads a long page to its end", async (t) => {
  const filler = "<p>Some words of no importance</p>".repeat(3000);
  const page = `<button onclick="done('x')">Clear</button>${filler}<p>Ada is waiting`;
  const [host, site] = [await startHost(t, { policy: IMPATIENT }), await startSite(t, page)];
  await add(
    host,
    "Clear",
    written(site.url, [click("Clear")], { success_criteria: [{ type: "no_text", text: "Ada is waiting" }] }),
  );
  assert.match((await run(host, "Clear", {}, { confirm: true })).error, /does not show "Ada is waiting"/);
});
