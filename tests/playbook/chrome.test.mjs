// Chrome Recorder's format, in and out.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { createRunner, parse, PuppeteerRunnerExtension } from "@puppeteer/replay";
import puppeteer from "puppeteer-core";

import { filesHolding, startHost } from "../support/backlot.mjs";
import { IMPATIENT, add, assertStatus, choose, click, run, startSite, startStudio, type, written } from "./support.mjs";

const SAMPLE = fs.readFileSync(new URL("../formats/chrome-recorder.json", import.meta.url), "utf8");
const ACCOUNT = `<label>Company <input id="company"></label><label>New password <input id="word"
  type="password"></label>
  <label>Plan <select id="plan"><option value="b">Basic<option value="t">Team</select></label>
  <button onclick="done(company.value, word.value, plan.value)">Create</button>`;

test("a Recorder flow becomes a playbook with parameters, and its password is not kept", async (t) => {
  const [host, site] = [await startHost(t), await startSite(t, ACCOUNT)];
  const content = `\ufeff${SAMPLE.replaceAll("http://localhost:3000/", site.url).replaceAll("\n", "\r\n")}`;
  const { name, parameters, steps } = await host.call("import_playbook", { content });
  assert.deepEqual(
    parameters.map((it) => [it.name, it.type, it.example]),
    [
      ["company", "string", "Birch Works"],
      ["new_password", "secret", undefined],
      ["plan", "string", "t"],
    ],
  );
  assert.deepEqual([name, steps.length], ["Open an account", 7]);
  assert.deepEqual(filesHolding(host.home, "Tulip-4471"), []);
  assertStatus(await run(host, name, { company: "Maple", new_password: "Aster-9920", plan: "Team" }), "succeeded");
  assert.deepEqual(site.effects, ["Maple|Aster-9920|t"]);

  for (const [step, cause] of [
    [{ type: "waitForExpression", expression: "fetch('/did')" }, /steps\[1\].*script/],
    [{ type: "customStep", name: "other", parameters: {} }, /steps\[1\].*extension/],
    [{ type: "waitForElement", selectors: ["li"], count: 3 }, /steps\[1\].*count/],
    [{ type: "fly" }, /steps\[1\].*"fly"/],
    [{ type: "click", selectors: [7] }, /steps\[1\].*selectors/],
    [{ type: "navigate", url: "javascript:did()" }, /not an http/],
  ]) {
    const flow = { title: "Wrong", steps: [{ type: "navigate", url: site.url }, step] };
    assert.match(await host.fail("import_playbook", { content: JSON.stringify(flow) }), cause);
  }
});

test("an export runs in @puppeteer/replay, and comes back in", async (t) => {
  const studio = await startStudio(t);
  const site = await startSite(t, {
    "/": `<form action="/next"><label>Company <input name="company"></label><label>Plan <select name="plan"><option
      value="b">Basic<option value="t">Team</select></label>
      <label><input type="checkbox" name="gift"> Gift</label><label>Note <input
      name="note"></label><button>Next</button></form>`,
    "/next": `<table><tr><td>Birch<td><button onclick="done('birch')">Send</button>
      <tr><td>Maple<td><button onclick="done('maple', location.search)">Send</button></table>`,
  });
  await studio.record({ name: "Order", start_url: site.url }, async (page) => {
    await type(page, "[name=company]", "Alder");
    await choose(page, "select", "Team");
    await page.check("[name=gift]");
    await type(page, "[name=note]", "Soon");
    await page.keyboard.press("Enter");
    await page.click("tr:last-child button");
  });
  const { content, gaps, file } = await studio.host.call("export_playbook", { playbook: "Order", format: "chrome" });
  assert.deepEqual([gaps, JSON.parse(fs.readFileSync(file))], [undefined, JSON.parse(content)]);

  const browser = await puppeteer.connect({ browserWSEndpoint: studio.env.BACKLOT_BROWSER_ENDPOINT });
  t.after(() => browser.disconnect());
  const extension = new PuppeteerRunnerExtension(browser, await browser.newPage(), { timeout: 30_000 });
  assert.ok(await (await createRunner(parse(JSON.parse(content)), extension)).run());
  const { parameters } = await studio.host.call("import_playbook", { name: "Again", content });
  assertStatus(
    await run(studio.host, "Again", Object.fromEntries(parameters.map(({ name, example }) => [name, example]))),
    "succeeded",
  );
  assert.deepEqual(site.effects, Array(3).fill("maple|?company=Alder&plan=t&gift=on&note=Soon"));

  await add(studio.host, "Back", written(site.url, [click("Next"), { action: "back" }]));
  const lossy = await studio.host.call("export_playbook", { playbook: "Back", format: "chrome" });
  assert.match(lossy.gaps.join(), /Step 3 is left out by Chrome/);
  assert.equal(parse(JSON.parse(lossy.content)).steps.at(-1).type, "customStep");
  assert.match(
    JSON.stringify(
      (await studio.host.call("import_playbook", { name: "Back again", content: lossy.content })).steps.at(-1),
    ),
    /Go back/,
  );
});

test("a Recorder flow may begin at a new tab, and keeps to each step's frame", async (t) => {
  const host = await startHost(t, { policy: IMPATIENT });
  const form = `<label>Note <input id="note"></label>
    <button onclick="done(location.pathname, note.value)">Send</button>`;
  const site = await startSite(t, {
    "/": `${form}<iframe src="/left"></iframe><iframe src="/right"></iframe><iframe src="ELSEWHERE/far"></iframe>`,
    "/left": form,
    "/right": form,
    "/far": `${form}<iframe src="/inner"></iframe>`,
    "/inner": form,
  });
  const far = `${site.url.replace("127.0.0.1", "localhost")}far`;
  const newTab = { type: "navigate", url: "chrome://new-tab-page/" };
  const tile = { type: "click", selectors: ["#tile"], assertedEvents: [{ type: "navigation", url: site.url }] };
  const flow = (start, place) => ({
    title: "Framed",
    steps: [
      ...start,
      { type: "change", selectors: [["aria/Note"], ["#note"]], value: "Hello", ...place },
      { type: "click", selectors: [["aria/Send"], ["button"]], ...place },
    ],
  });
  for (const [start, place, path] of [
    [[newTab, { type: "navigate", url: site.url }], { target: "main" }, "/"],
    [[newTab, tile], { target: "main", frame: [1] }, "/right"],
    [[{ type: "navigate", url: "about:blank" }, tile], { target: far }, "/far"],
    [[newTab, tile], { target: far, frame: [0] }, "/inner"],
  ]) {
    const { steps } = await add(host, "Framed", flow(start, place), { replace: true });
    assert.deepEqual([steps.length, steps[0].url], [3, site.url]);
    const { content } = await host.call("export_playbook", { playbook: "Framed", format: "chrome" });
    const { target = "main", frame } = JSON.parse(content).steps.at(-1);
    assert.deepEqual([target, frame], [place.target, place.frame]);
    // The second run goes by what the first one learned.
    for (const note of ["One", "Two"]) assertStatus(await run(host, "Framed", { note }), "succeeded");
    assert.deepEqual(site.effects.splice(0), [`${path}|One`, `${path}|Two`]);
  }

  await add(host, "Framed", flow([newTab, tile], { frame: [5] }), { replace: true });
  assertStatus(await run(host, "Framed", { note: "Lost" }), "needs_help");
  await assert.rejects(add(host, "Nowhere", flow([newTab], {})), /never leaves the browser's new tab/);
});
