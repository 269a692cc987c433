// A playbook's editor and its Run form, as a person uses them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { IMPATIENT, add, click, fill, record, startSite, type, written } from "../playbook/support.mjs";
import { startHost, until } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";
import { audit, openDashboard } from "./browser.mjs";

const row = (name) => `<tr><td>${name}<td><button onclick="done('${name}', subject.value, note.value)">Remind</button>`;
const REMINDERS = `<label>Subject <input id="subject"></label> <label>Message <textarea id="note"></textarea></label>
  <table><tr><th>Customer<th>${["Birch & Co", "Maple"].map(row).join("")}</table>`;
const ORDER = `<label>Price <input id="price"></label> <label>Serial <input id="serial"></label>
  <label>Size <select id="size"><option>Small<option>Large<option>Huge</select></label>
  <label>Tags <select id="tags" multiple><option>Red<option>Green<option>Blue</select></label>
  <button onclick="done(price.value, serial.value, size.value,
    [...tags.selectedOptions].map((it) => it.text))">Order</button>`;

test("the editor and the Run form", async (t) => {
  const person = await startPerson(t);
  const { up, page, inner, menu, errors } = await openDashboard(t, { policy: IMPATIENT, env: person.env });
  const host = await startHost(t, { home: up.home, project: up.project, env: person.env });
  const site = await startSite(t, REMINDERS);
  const open = (path) => page.goto(`${up.url}/dashboard/plugins/playbook-replay/playbook/${path}`);
  const press = (name) => inner.getByRole("button", { name, exact: true }).click();
  const field = (label) => inner.getByLabel(label, { exact: true });
  const tab = (name) => inner.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  const shows = (text) => inner.getByText(text).first().waitFor();
  const playbook = (name) => host.call("get_playbook", { playbook: name });
  const save = () => press("Save").then(() => shows("Succeeds when"));
  const runIt = () => press("Run the playbook").then(() => shows("Succeeded"));
  const asked = [];
  page.on("dialog", (dialog) => {
    asked.push(dialog.type());
    return dialog.type() === "confirm" ? dialog.accept() : dialog.dismiss();
  });

  await record(host, person, { name: "Remind", start_url: site.url }, async (tab) => {
    await type(tab, "#subject", "Invoice");
    await type(tab, "#note", "Please pay");
    await tab.locator("button").first().click();
    await tab.getByText("Saved.").waitFor();
  });
  await host.call("update_playbook", { playbook: "Remind", steps: [{ step: 4, parameter: null }] });

  await t.test("one click makes a step follow a parameter, and one fixes it again", async () => {
    await open("remind/analysis");
    const step = inner.locator("#edit-4");
    await step.getByText("Fixed", { exact: true }).waitFor();
    await press("Make a parameter: step 4");
    await step.getByText("Follows customer").waitFor();
    assert.equal(await field("Default of customer").inputValue(), "Birch & Co");
    await audit(page, "editor");
    await press("Make fixed: step 4");
    await shows("No step uses customer any more");
    await field("Parameter of step 4").fill("client");
    await save();
    assert.deepEqual((await playbook("Remind")).steps[3].follows, ["client"]);
  });

  await t.test("the Run form takes several lines, and an empty value", async () => {
    await tab("Run");
    const message = inner.locator("[data-value=message]");
    await message.pressSequentially("Dear Maple,\nplease pay.");
    await inner.locator("[data-value=client]").fill("Maple");
    await inner.getByLabel("Leave empty").first().check();
    await audit(page, "run-form-lines");
    await runIt();
    assert.equal(site.effects.at(-1), "Maple||Dear Maple,\nplease pay.");
  });

  await t.test("analyzing again keeps the parameters that were made here, and lifts a fixed value", async () => {
    await open("remind/analysis");
    await field("Value of step 2").fill("{prefix}: {subject}");
    await field("Value of step 3").fill("Always this");
    await save();
    const before = await playbook("Remind");
    await tab("Analyze and edit");
    await press("Analyze again");
    await field("Name of message").waitFor();
    const after = await playbook("Remind");
    assert.deepEqual(after.parameters.slice(0, -1), before.parameters);
    assert.deepEqual(
      after.steps.map((step) => step.follows),
      [undefined, ["prefix", "subject"], ["message"], ["client"]],
    );
    assert.deepEqual(after.steps[1].value, before.steps[1].value);
  });

  await t.test("edits are not lost by changing tabs or leaving", async () => {
    const note = async () => (await playbook("Remind")).steps[1].note;
    await field("Note on step 2").fill("Kept");
    await tab("Run");
    await shows("Keep your edits?");
    await audit(page, "editor-leaving");
    await press("Stay here");
    asked.length = 0;
    await menu("Runs").click({ noWaitAfter: true });
    await until(() => asked.includes("beforeunload"));
    assert.equal(await field("Note on step 2").inputValue(), "Kept");
    await tab("Run");
    await press("Keep them and go on");
    await shows("Run the playbook");
    assert.equal(await note(), "Kept");

    await tab("Analyze and edit");
    await field("Note on step 2").fill("Dropped");
    await tab("Recording");
    await press("Discard them");
    await shows("Succeeds when");
    assert.deepEqual([await note(), asked], ["Kept", ["beforeunload"]]);
  });

  const choose = (role, name, parameter) => ({ action: "choose", options: [{ parameter }], target: { role, name } });
  const steps = [click("Order"), fill("Price", "serial"), fill("Serial", "price"), choose("combobox", "Size", "size")];
  const parameters = [
    { name: "serial", type: "number" },
    { name: "price", type: "integer", description: "Two\nlines" },
    { name: "size", type: "enum", options: ["Small", "Large"] },
  ];

  await t.test("steps are added and moved, two names are swapped, and numbers stay as they are typed", async () => {
    site.pages = ORDER;
    await add(host, "Order", written(site.url, steps, { parameters }));
    await open("order/analysis");
    await field("Name of serial").fill("price");
    await field("Name of price").fill("serial");
    await field("Default of serial").fill("1.50");
    await field("Default of price").fill("9007199254740993");
    for (const number of [2, 3, 4]) await press(`Move step ${number} down`);
    await press("Add a step after step 4");
    await field("Action of step 5").selectOption("navigate");
    await field("Value of step 5").fill("nowhere");
    await press("Save");
    await shows('Step 5: "nowhere" is not an http');
    await field("Action of step 5").selectOption("choose");
    await field("Named, in step 5").fill("Tags");
    await field("Value of step 5").fill("{tags}");
    await audit(page, "editor-new-step");
    await save();
    const saved = await playbook("Order");
    assert.deepEqual(
      saved.steps.slice(1).map((step) => step.summary),
      [
        'Type {price} into textbox "Price"',
        'Type {serial} into textbox "Serial"',
        'Choose {size} in combobox "Size"',
        'Choose {tags} in combobox "Tags"',
        'Click button "Order"',
      ],
    );
    assert.equal(saved.parameters[1].description, "Two\nlines");
  });

  await t.test("a list has an item a line, and an open choice takes what was not recorded", async () => {
    await tab("Analyze and edit");
    await field("Type of tags").selectOption("list");
    await field("Default of tags").fill("Red\nGreen");
    await field("Default of size").fill("Tiny");
    await save();
    assert.deepEqual((await playbook("Order")).parameters[3].default, ["Red", "Green"]);
    await tab("Run");
    await inner.locator("input[list][data-value=size]").fill("Huge");
    await inner.locator("[data-value=tags]").pressSequentially("Green\nBlue");
    await audit(page, "run-form-list");
    await runIt();
    assert.equal(site.effects.at(-1), "1.50|9007199254740993|Huge|Green,Blue");
  });

  await t.test("a parameter that no step uses is shown, and removed by a tick", async () => {
    await host.call("update_playbook", { playbook: "Order", parameters: { idle: {} } });
    await open("order/analysis");
    await shows('No step uses the parameter "idle"');
    await field("Remove idle").check();
    await save();
    assert.equal((await playbook("Order")).parameters.length, 4);
  });

  assert.deepEqual(errors, []);
});
