// Runs as jobs: their checks, pauses, lessons and ends.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { runBacklot, startHost, until } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";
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
  withSettings,
  written,
} from "./support.mjs";

const GREETER = '<label>Name <input id="n"></label><button onclick="done(n.value)">Greet</button>';
const greeting = (site) =>
  written(site.url, [fill("Name", "who"), click("Greet")], {
    parameters: [{ name: "who", example: "Ada" }],
    success_criteria: [{ type: "message", text: "Saved." }],
  });
const buttons = (...labels) => labels.map((label) => `<button onclick="done('${label}')">${label}</button>`).join("");
const isJpeg = (file) => fs.readFileSync(file).readUint16BE() === 0xffd8;

test("a run", async (t) => {
  const host = await startHost(t);
  const site = await startSite(t, GREETER);
  await add(host, "Greet", greeting(site));

  await t.test("is refused by name, before the browser moves, for a bad parameter", async () => {
    const parameters = ["integer", "date", "boolean"].map((type) => ({ name: type, type, example: "1" }));
    await add(
      host,
      "Typed",
      written(site.url, [], { parameters: [...parameters, { name: "size", type: "enum", options: ["S", "L"] }] }),
    );
    const good = { integer: 1, date: "2031-01-31", boolean: true, size: "S" };
    const faults = [
      [{ integer: null }, /"integer" is missing/],
      [{ integer: 1.5 }, /"integer" must be a whole/],
      [{ date: "2031-02-30" }, /"date" must be a date/],
      [{ boolean: "perhaps" }, /"boolean" must be true/],
      [{ size: "M" }, /"size" must be one of: S, L/],
      [{ colour: "red" }, /no parameter "colour"/],
    ];
    for (const [fault, message] of faults)
      assert.match(await host.fail("run_task", { playbook: "Typed", parameters: { ...good, ...fault } }), message);
    assert.equal((await host.call("list_runs")).total, 0);
    for (const run_id of ["../playbooks", "0123456789abcdef"])
      assert.match(await host.fail("get_run_result", { run_id }), /no run/);
  });

  await t.test("gets a picture of its end without being asked", async () => {
    const { run_id } = await run(host, "Greet", { who: "Cy" });
    assert.deepEqual(site.effects.splice(0), ["Cy"]);
    assert.ok(isJpeg(await until(async () => (await host.call("get_run_result", { run_id })).picture)));
  });

  await t.test("leaves its steps, outputs and pictures", async () => {
    const { run_id } = await host.call("run_task", { playbook: "Greet", parameters: { who: "Bo" }, pictures: true });
    await after(host, run_id);
    const result = await host.call("get_run_result", { run_id, wait_seconds: 1e9 });
    assertStatus(result, "succeeded");
    assert.deepEqual(
      [result.steps.map(({ step }) => step), result.heals, result.outputs.messages, result.outputs.url],
      [[1, 2, 3], [], ["Saved."], site.url],
    );
    assert.ok([result, ...result.steps].every(({ picture }) => isJpeg(picture)));
    assertStatus(await host.call("cancel_run", { run_id }), "succeeded");
    assert.match(await host.fail("resume_run", { run_id }), /not paused/);
  });

  await t.test("goes at the same time as others", async (t) => {
    // Nobody gets the page until all have asked for it.
    const waiting = [];
    const crowded = {
      "/": () => new Promise((answer) => waiting.push(answer) === 4 && waiting.forEach((each) => each(GREETER))),
    };
    const visit = async (who) => {
      const own = await startSite(t, crowded);
      assertStatus(await run(host, "Greet", { who }, { base_url: own.url }), "succeeded");
      assert.deepEqual(own.effects, [who]);
    };
    await Promise.all(["a", "b", "c", "d"].map(visit));
  });

  await t.test("starts from the playbook's own tool", async () => {
    const { run_id } = await host.call("playbook_greet", { who: "Cy" });
    assertStatus(await after(host, run_id), "succeeded");
    assert.equal(site.effects.at(-1), "Cy");
  });

  await t.test("waits before each destructive step, unless it has confirm", async (t) => {
    const risky = await startSite(t, buttons("Delete draft", "Delete account"));
    await add(host, "Wipe", written(risky.url, [click("Delete draft"), click("Delete account")]));
    const { run_id, status, step } = await run(host, "Wipe");
    assert.deepEqual([status, step, risky.effects], ["needs_confirmation", 2, []]);
    for (const answer of [{}, { confirm: false }, { skip: true }])
      assert.match(await host.fail("resume_run", { run_id, ...answer }), /confirm: true/);
    await host.call("resume_run", { run_id, confirm: true });
    const second = await after(host, run_id);
    assert.deepEqual([second.status, second.step], ["needs_confirmation", 3]);
    assertStatus(await host.call("cancel_run", { run_id }), "cancelled");
    assert.deepEqual(risky.effects, ["Delete draft"]);
    assertStatus(await run(host, "Wipe", {}, { confirm: true }), "succeeded");
  });

  await t.test("is followed from another host, and reads interrupted when its own dies", async (t) => {
    const risky = await startSite(t, buttons("Send", "Delete"));
    await add(host, "Half", written(risky.url, [click("Send"), click("Delete")]));
    const doomed = await startHost(t, { home: host.home });
    const { run_id } = await doomed.call("run_task", { playbook: "Half" });
    assertStatus(await after(host, run_id), "needs_confirmation");
    process.kill(doomed.pid, "SIGKILL");
    const result = await after(await startHost(t, { home: host.home }), run_id, "needs_confirmation");
    assert.deepEqual([result.status, result.steps.length, risky.effects], ["interrupted", 2, ["Send"]]);
    assert.match(await host.fail("resume_run", { run_id, confirm: true }), /interrupted/);
  });

  await t.test("from the command line shows its progress, and exits with its status", async (t) => {
    const command = (...args) => runBacklot(["run", ...args], { home: host.home });
    const good = await command("Greet", "who=a=b");
    assert.deepEqual([good.status, site.effects.at(-1)], [0, "a=b"], good.stderr);
    assert.match(good.stderr + good.stdout, /Go to[^]*succeeded[^]*Saved/);
    const missing = await command("Greet");
    assert.deepEqual([missing.status, missing.stderr.trim()], [1, 'The parameter "who" is missing.']);
    const risky = await startSite(t, buttons("Delete"));
    await add(host, "Risky", written(risky.url, [click("Delete")]));
    const refused = await command("Risky");
    assert.deepEqual([refused.status, risky.effects], [1, []]);
    assert.match(refused.stderr, /--confirm/);
    assert.equal((await command("Risky", "--confirm")).status, 0);
  });
});

test("a playbook learns", async (t) => {
  const { host, record } = await startStudio(t, { policy: withSettings({ patience_seconds: 2 }) });
  const site = await startSite(t, GREETER.replace("Greet", "Save"));
  const { playbook } = await record({ name: "Greet", start_url: site.url }, async (page) => {
    await type(page, "#n", "Ada");
    await page.click("button");
  });
  const again = () => run(host, "Greet", { name: "Bo" });

  await t.test("no heal of a run that fails", async () => {
    const before = fs.readFileSync(playbook.file, "utf8");
    site.pages =
      "<label>Name <input></label><button onclick=\"outcome.textContent = 'It failed.'\">Save changes</button>";
    const result = await again();
    assert.deepEqual([result.status, result.heals.length], ["failed", 1]);
    assert.equal(fs.readFileSync(playbook.file, "utf8"), before);
  });

  await t.test("the heal of one that succeeds, and still knows the old page", async () => {
    site.pages = GREETER.replace("Greet", "Save changes");
    const result = await again();
    assert.deepEqual(
      [result.heals, result.learned],
      [[{ step: 3, was: 'button "Save"', now: 'button "Save changes"', by: "matcher" }], true],
    );
    assert.ok(isJpeg(result.steps[2].picture));
    assert.deepEqual((await again()).heals, []);
    site.pages = GREETER.replace("Greet", "Save");
    assert.deepEqual((await again()).heals, []);
  });

  await t.test("the element that a helper points out", async () => {
    site.pages = buttons("Forget") + GREETER.replace("Greet", "Make it so");
    const { run_id, candidates, status, outline } = await again();
    assert.equal(status, "needs_help");
    assert.match(outline, /Make it so/);
    assert.deepEqual(
      (await host.result("get_run_result", { run_id })).content.map(({ type }) => type),
      ["text", "image"],
    );
    assert.match((await host.call("resume_run", { run_id, ref: "e999" })).message, /no ref "e999"/);
    await host.call("resume_run", {
      run_id,
      ref: candidates.find(({ summary }) => summary.includes("Make it so")).ref,
    });
    const result = await after(host, run_id);
    assert.deepEqual([result.status, result.heals[0].by], ["succeeded", "helper"]);
    assertStatus(await again(), "succeeded");
    assert.ok(!site.effects.includes("Forget"));
  });

  await t.test("nothing from a skipped step, which is no success either", async () => {
    site.pages = "<label>Name <input></label>";
    const { run_id } = await again();
    await host.call("resume_run", { run_id, skip: true });
    assertStatus(await after(host, run_id), "failed");
  });
});

test("a no_text criterion holds once the page stops showing the text, and fails a run if it never does", async (t) => {
  const queue = (script) => `<label>Name <input id="n"></label><ul><li id="ada">Ada is waiting<li>Bo is waiting</ul>
    <button onclick="done(n.value); ${script}">Greet</button>`;
  const site = await startSite(t, "");
  const success_criteria = [{ type: "no_text", text: [{ parameter: "who" }, " is waiting"] }];
  const [patient, impatient] = [await startHost(t), await startHost(t, { policy: IMPATIENT })];
  for (const host of [patient, impatient]) await add(host, "Greet", { ...greeting(site), success_criteria });

  for (const script of ["ada.remove()", "ada.hidden = true", "setTimeout(() => ada.remove(), 1500)"]) {
    site.pages = queue(script);
    assertStatus(await run(patient, "Greet", { who: "Ada" }), "succeeded");
  }
  for (const [who, script] of [
    ["Ada", ""],
    ["Bo", "ada.remove()"],
  ]) {
    site.pages = queue(script);
    const result = await run(impatient, "Greet", { who });
    assertStatus(result, "failed");
    assert.match(result.error, /the page does not show ".* is waiting"/);
  }
  assert.deepEqual(site.effects, ["Ada", "Ada", "Ada", "Ada", "Bo"]);
});

test("a paused run ends when its time is up or its tab is closed", async (t) => {
  const [site, person] = [await startSite(t, buttons("Delete")), await startPerson(t)];
  for (const [policy, message] of [
    [withSettings({ pause_minutes: 0.01 }), /pause_minutes/],
    [IMPATIENT, /tab was closed/],
  ]) {
    const host = await startHost(t, { policy, env: person.env });
    await add(host, "Wipe", written(site.url, [click("Delete")]));
    const { run_id } = await run(host, "Wipe");
    if (policy === IMPATIENT) await (await person.tabAt(site.url)).close();
    assert.match((await after(host, run_id, "needs_confirmation")).error, message);
    await until(() => person.context.pages().length === 1);
  }
  assert.deepEqual(site.effects, []);
});

test("a run of each version of the format is read", async (t) => {
  const host = await startHost(t);
  const { file } = await add(host, "Any", written("http://127.0.0.1/", []));
  const folder = path.join(file, "../../runs/00000000000000a1");
  fs.cpSync(new URL("../formats/playbook-run-1", import.meta.url), folder, { recursive: true });
  const result = await host.call("get_run_result", { run_id: "00000000000000a1" });
  assert.deepEqual(
    [result.status, result.steps.length, result.heals[0].step, result.outputs.messages],
    ["succeeded", 3, 3, ["Saved."]],
  );
  assert.deepEqual([result.effect, result.writes], ["unknown", []]);

  const second = path.join(folder, "../00000000000000a2");
  fs.cpSync(new URL("../formats/playbook-run-2", import.meta.url), second, { recursive: true });
  const read = async () => {
    const { status, effect, writes } = await host.call("get_run_result", { run_id: "00000000000000a2" });
    return [status, effect, writes[0].fields.name];
  };
  assert.deepEqual(await read(), ["rehearsed", "none", "Bo Chen"]);
  fs.writeFileSync(path.join(second, "run.json"), '{"version": 2, "id": "00000000000000a2"}');
  assert.deepEqual(await read(), ["interrupted", "unknown", "Bo Chen"]);

  fs.writeFileSync(path.join(folder, "run.json"), '{"version": 3}');
  assert.match(await host.fail("get_run_result", { run_id: "00000000000000a1" }), /newer Backlot/);
});
