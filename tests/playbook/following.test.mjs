// Making what a step clicks a parameter, and the other edits that change which steps follow which.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startHost } from "../support/backlot.mjs";
import { preferShell } from "../support/browser.mjs";
import { IMPATIENT, add, assertStatus, click, fill, run, startSite, startStudio, written } from "./support.mjs";

preferShell();

const customers = (
  sent = "name",
) => `<table><thead><tr><th>State<th>Customer<th></thead><tbody id="rows"></table><script>
  for (const name of ["Birch & Co", "Maple", "Maple Works"]) {
    const row = rows.insertRow();
    row.innerHTML = "<td>Due<td>" + name + "<td><button>Remind</button>";
    row.querySelector("button").onclick = () => { did(${sent}); outcome.textContent = "Reminded " + name + "."; };
  }</script>`;

const plans = (sent = "this.textContent") =>
  `<h1>Plans</h1>${["Basic", "Team"].map((name) => `<a href="#" onclick="done(${sent})">${name}</a>`).join(" or ")}`;

/** Each step's parameters, or "fixed". */
const sources = ({ steps }) => steps.map((step) => (step.fixed ? "fixed" : step.follows.join()));

test("a recorded click", async (t) => {
  const { host, record } = await startStudio(t, { policy: IMPATIENT });
  const site = await startSite(t, customers());
  const update = (playbook, ...steps) => host.call("update_playbook", { playbook, steps });
  /** Records one click, and fixes it, whatever the analysis made of it. */
  const recordFixed = async (name, selector) => {
    await record({ name, start_url: site.url }, async (page) => {
      await page.locator(selector).first().click();
      await page.locator("#outcome:not(:empty)").waitFor();
    });
    site.effects.length = 0;
    return update(name, { step: 2, parameter: null });
  };

  await t.test("on a row's button follows the row's text, with its write checked, and is fixed again", async () => {
    const before = await recordFixed("Remind", "button");
    assert.deepEqual([sources(before), before.parameters], [["fixed", "fixed"], []]);
    const after = await update("Remind", { step: 2, parameter: "client" });
    assert.deepEqual(after.parameters, [
      { name: "client", type: "string", description: "Customer", example: "Birch & Co", default: "Birch & Co" },
    ]);
    assert.deepEqual([sources(after), after.steps[1].sends], [["fixed", "client"], before.steps[1].sends]);
    assertStatus(await run(host, "Remind"), "succeeded");
    const other = await run(host, "Remind", { client: "Maple" });
    assertStatus(other, "succeeded");
    assert.equal(other.steps[1].summary, 'Click button "Remind" in "Maple"');
    const missing = await run(host, "Remind", { client: "Oak" });
    assert.equal(missing.reason, "value_not_found");
    await host.call("cancel_run", { run_id: missing.run_id });
    assert.match(await host.fail("run_task", { playbook: "Remind", parameters: { client: " " } }), /cannot be empty/);

    site.pages = customers('"Birch & Co"');
    assert.equal((await run(host, "Remind", { client: "Maple" })).reason, "write_stopped");
    site.pages = customers();

    const fixed = await update("Remind", { step: 2, parameter: null });
    assert.deepEqual([fixed.parameters, fixed.success_criteria], [[], before.success_criteria]);
    assert.match(fixed.warnings[0], /"client" was removed/);
    assertStatus(await run(host, "Remind"), "succeeded");
    assert.deepEqual(site.effects, ["Birch & Co", "Maple", "Birch & Co"]);
  });

  await t.test("on a link follows its name, and a write that keeps the recorded one is stopped", async () => {
    site.pages = plans();
    await recordFixed("Plan", "a");
    await update("Plan", { step: 2, parameter: "plan" });
    assertStatus(await run(host, "Plan", { plan: "Team" }), "succeeded");
    site.pages = plans("'Basic'");
    assert.equal((await run(host, "Plan", { plan: "Team" })).reason, "write_stopped");
    assert.deepEqual(site.effects, ["Team"]);
  });

  const act = (name) => `onclick="done('${name}')"`;
  const each = (write) => ["Birch", "Maple", "Maple Works"].map(write).join("");
  const table = (write) => `<table><tr><th>Name<th>Town<th>${each(write)}</table>`;
  const kinds = {
    tab: `<div role="tablist">${each((it) => `<button role="tab" class="it" ${act(it)}>${it}</button>`)}</div>`,
    "lone button": each((it) => `<button class="it" ${act(it)}>${it}</button>`),
    "card's button": each((it) => `<article><h3>${it}</h3><button class="it" ${act(it)}>Greet</button></article>`),
    "whole row": table((it) => `<tr style="cursor: pointer" ${act(it)}><td class="it">${it}<td>Oslo<td>`),
    "row's tick": table((it) => `<tr><td>${it}<td>Oslo<td><input type="checkbox" class="it" ${act(it)}>`),
  };
  for (const [kind, page] of Object.entries(kinds)) {
    await t.test(`on a ${kind} follows its text`, async () => {
      site.pages = page;
      assert.deepEqual((await recordFixed(kind, ".it")).parameters, []);
      assert.equal((await update(kind, { step: 2, parameter: "which" })).parameters[0].default, "Birch");
      for (const given of [{ which: "Maple" }, {}]) assertStatus(await run(host, kind, given), "succeeded");
      assert.deepEqual(site.effects, ["Maple", "Birch"]);
    });
  }
});

test("a written playbook", async (t) => {
  const host = await startHost(t, { policy: IMPATIENT });
  const buttons = ["Open Ann Lee", "Open Ann", "Open Bo"].map((it) => `<button onclick="done('${it}')">${it}</button>`);
  const site = await startSite(t, buttons.join(""));
  const update = (edit) => host.call("update_playbook", { playbook: "Trip", ...edit });
  const trip = written(site.url, [fill("From", "from"), fill("To", "to"), click("Go")], {
    parameters: [{ name: "from", default: "Oslo" }, { name: "to" }],
  });

  await t.test("has a parameter in a target's name, whether imported or edited in", async () => {
    await add(
      host,
      "Open",
      written(site.url, [click(["Open ", { parameter: "who" }])], { parameters: [{ name: "who" }] }),
    );
    for (const who of ["Ann", "Bo", "Ann Lee"]) assertStatus(await run(host, "Open", { who }), "succeeded");
    const steps = [{ step: 2, ...click({ parameter: "label" }) }];
    assert.match(await host.fail("update_playbook", { playbook: "Open", steps }), /no parameter "label"/);
    const edited = await host.call("update_playbook", { playbook: "Open", parameters: { label: {} }, steps });
    assert.equal(edited.steps[1].summary, 'Click button "{label}"');
    assertStatus(await run(host, "Open", { label: "Open Bo" }), "succeeded");
    assert.deepEqual(site.effects, ["Open Ann", "Open Bo", "Open Ann Lee", "Open Bo"]);
  });

  await t.test("finds a list, radio buttons and a text by role and name alone", async () => {
    const page = site.pages;
    site.pages = `<label>Size <select id="size"><option>Small<option>Large</select></label><p>In stock</p>
      <fieldset><legend>Speed</legend><label><input type="radio" name="speed">Fast</label>
      <label><input type="radio" name="speed" id="slow">Slow</label></fieldset>
      <button onclick="done(size.value, slow.checked)">Order</button>`;
    const choose = (role, name, option) => ({ action: "choose", options: [option], target: { role, name } });
    const wait = { action: "wait", target: { role: "paragraph", name: "In stock" } };
    const steps = [wait, choose("combobox", "Size", "Large"), choose("radio", "Speed", "Slow"), click("Order")];
    await add(host, "Order", written(site.url, steps));
    assertStatus(await run(host, "Order"), "succeeded");
    assert.equal(site.effects.at(-1), "Large|true");
    site.pages = page;
  });

  await t.test("keeps a parameter that no step uses, and says so until it is removed", async () => {
    const edit = (parameters) => host.call("update_playbook", { playbook: "Open", parameters });
    assert.match((await edit({ idle: { default: "x" } })).warnings.join(), /No step uses the parameter "idle"/);
    assert.match((await run(host, "Open", { label: "Open Bo", idle: "y" })).warning, /No step uses "idle"/);
    await assert.rejects(edit({ label: { remove: true } }), /while it is used/);
    const { parameters, warnings } = await edit({ idle: { remove: true } });
    assert.deepEqual([parameters.length, warnings], [1, undefined]);
  });

  await t.test("swaps two names, moves a step, and refuses what cannot be meant", async () => {
    await add(host, "Trip", trip);
    const swapped = await update({ parameters: { from: { name: "to" }, to: { name: "from" } } });
    assert.deepEqual([sources(swapped), swapped.parameters[0].default], [["fixed", "to", "from", "fixed"], "Oslo"]);
    const moved = await update({ steps: [{ step: 2, after: 3, note: "Moved" }] });
    assert.deepEqual([sources(moved), moved.steps[2].note], [["fixed", "from", "to", "fixed"], "Moved"]);
    const move = { step: 2, after: 4 };
    for (const [edit, cause] of [
      [{ parameters: { from: { name: "to" } } }, /another parameter is named "to"/],
      [{ steps: [move, move] }, /moved twice/],
      [{ steps: [{ step: 1, parameter: "site" }] }, /Step 1 .*into its address/],
      [{ steps: [{ step: 2, parameter: null }] }, /no value of \{from\} was recorded/],
      [{ steps: [{ step: 4, parameter: "two words" }] }, /must be 1 to 64/],
      [{ steps: [{ step: 4, follows: ["to"] }] }, /Set parameter/],
      [{ parameters: { flag: { type: "boolean" } }, steps: [{ step: 4, parameter: "flag" }] }, /cannot name/],
    ])
      await assert.rejects(update(edit), cause);
    assert.deepEqual((await update({ steps: moved.steps })).steps, moved.steps);
  });
});
