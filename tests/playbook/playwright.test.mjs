// A playbook's export runs in Playwright Test, and does there what the playbook does.

import assert from "node:assert/strict";
import { test } from "node:test";

import { exportToPlaywright } from "./playwright.mjs";
import { add, choose, click, fill, startSite, startStudio, type, written } from "./support.mjs";

test("in Playwright", async (t) => {
  const { host, record } = await startStudio(t);

  await t.test("a recorded form is filled with other values, and a row is picked by one", async (t) => {
    const row = (name) =>
      `<tr><td>${name}<td><button onclick="done('${name}', note.value, plan.value, urgent.checked)">Send</button>`;
    const site = await startSite(
      t,
      `<label>Note <input id="note"></label><label><input type="checkbox" id="urgent"> Urgent</label>
      <label>Plan <select id="plan"><option>Free<option>Pro<option>Team</select></label>
      <table><tr><th>Customer<th>${["Oak Ltd", "Elm Ltd & Sons", "Elm Ltd", "Fir Ltd"].map(row).join("")}</table>`,
    );
    const name = 'Send a "note" */ `${x}`';
    await record({ name, start_url: site.url }, async (page) => {
      await type(page, "#note", 'It is "due" \\ `${now}`');
      await page.check("#urgent");
      await choose(page, "#plan", "Pro");
      await page.click("tr:has-text('Oak Ltd') button");
    });
    const { run, source } = await exportToPlaywright(host, name);
    assert.match(source, /getByRole\("textbox", \{ name: "Note"/);
    await run();
    await run({ PLAYBOOK_NOTE: "Hi", PLAYBOOK_PLAN: "Team", PLAYBOOK_URGENT: "false", PLAYBOOK_CUSTOMER: "Elm Ltd" });
    assert.deepEqual(site.effects.slice(1), [site.effects[0], "Elm Ltd|Hi|Team|false"]);
  });

  await t.test("a list ends at a Next that only looks disabled", async (t) => {
    const site = await startSite(t, {
      "/": ({ url }) =>
        url.endsWith("2")
          ? `<table><tr><th>Guest<tr><td>Bo</table>
            <p class="disabled" style="pointer-events: none"><a href="#">Next</a>`
          : `<table><tr><th>Guest<tr><td>Ada</table><p><a href="?2">Next</a>`,
    });
    const step = { action: "read_table", as: "all", target: { role: "table" }, next: { role: "link", name: "Next" } };
    await add(host, "Guests", written(site.url, [step], { version: 3 }));
    const { run } = await exportToPlaywright(host, "Guests");
    assert.deepEqual(await run(), { all: [{ Guest: "Ada" }, { Guest: "Bo" }] });
  });

  await t.test("reading, a loop and a condition are code, and the gaps are named", async (t) => {
    const site = await startSite(
      t,
      `<dl><dt>Event<dd>Picnic</dl><table><tr><th>Guest<tr><td>Ada<tr><td>Bo</table>
      <label>Name <input id="who"></label><label>Code <input id="code" type="password"></label>
      <button onclick="done(who.value, code.value)">Invite</button><button onclick="done('wrong')">Reopen</button>`,
    );
    const steps = [
      { action: "read", as: "event", target: { label: "Event" } },
      { action: "read_table", as: "guests", target: { role: "table" } },
      { action: "if", shown: { text: "Closed" }, steps: [click("Reopen")] },
      fill("Code", "code"),
      { action: "for_each", in: "guests", as: "guest", steps: [fill("Name", "guest.Guest"), click("Invite")] },
    ];
    await add(host, "Party", written(site.url, steps, { version: 3, parameters: [{ name: "code", type: "secret" }] }));
    const { run, gaps, source } = await exportToPlaywright(host, "Party");
    assert.deepEqual(await run({ PLAYBOOK_CODE: "7" }), {
      event: "Picnic",
      guests: [{ Guest: "Ada" }, { Guest: "Bo" }],
    });
    assert.deepEqual(site.effects, ["Ada|7", "Bo|7"]);
    assert.match(gaps.join(), /PLAYBOOK_CODE/);
    assert.ok(gaps.every((gap) => source.includes(gap)));
  });
});
