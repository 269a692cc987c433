// A run's result says, on request, which of the matcher's rules took or refused each element.

import assert from "node:assert/strict";
import { test } from "node:test";

import { block } from "../manual/pages.mjs";
import { after, assertStatus, IMPATIENT, run, startSite, startStudio } from "./support.mjs";

function invoices(label, numbers) {
  const row = (number) => `<tr><td>${number}<td><button name="remind" onclick="done('${number}')">${label}</button>`;
  return `<h1>Invoices</h1><table>${numbers.map(row).join("")}</table>`;
}

test("the rules that fired", async (t) => {
  const { host, record } = await startStudio(t, { policy: IMPATIENT });
  const site = await startSite(t, invoices("Remind", ["INV-7", "INV-8", "INV-9"]));
  await record({ name: "Remind", start_url: site.url }, async (page) => {
    await page.click("tr:has-text('INV-8') >> button");
    await page.locator("text=Saved").waitFor();
  });
  const explained = ({ run_id }) => host.call("get_run_result", { run_id, rules: true });

  await t.test("are listed for a healed step, and only on request", async () => {
    site.pages = invoices("Nudge", ["INV-9", "INV-8", "INV-7"]);
    const result = await run(host, "Remind");
    assertStatus(result, "succeeded");
    assert.doesNotMatch(JSON.stringify(result), /"rules"/);

    const [start, { rules }] = (await explained(result)).steps;
    assert.equal(start.rules, undefined);
    assert.deepEqual(
      [...rules.slice(0, 3), rules.at(-1)],
      JSON.parse(block("matching.md#why-an-element-was-taken json")),
    );
  });

  await t.test("say why a step is lost, while it waits and after it is skipped", async () => {
    site.pages = invoices("Nudge", ["INV-80"]);
    const paused = await run(host, "Remind");
    assertStatus(paused, "needs_help");
    assert.equal(paused.rules, undefined);
    const vetoes = [{ rule: "other_record_code", element: 'button "Nudge" in "INV-80"', vetoed: 1 }];
    assert.deepEqual((await explained(paused)).rules, vetoes);

    await host.call("resume_run", { run_id: paused.run_id, skip: true });
    const ended = await explained(await after(host, paused.run_id, "needs_help"));
    assert.deepEqual([ended.rules, ended.steps[1].rules], [undefined, vetoes]);
  });

  await t.test("are kept for a step that the page refused", async () => {
    site.pages = invoices("Nudge", ["INV-8"]).replace("done('INV-8')", "outcome.textContent = 'That failed.'");
    const { status, steps } = await explained(await run(host, "Remind"));
    assert.deepEqual([status, steps[1].failed, steps[1].rules[0]], ["failed", true, { rule: "same_name", points: 5 }]);
  });
});
