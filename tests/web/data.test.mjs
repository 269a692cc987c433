// What was read, and the offer of a loop, on the dashboard.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { assertStatus, run, startSite, startStudio } from "../playbook/support.mjs";
import { audit, openDashboard } from "./browser.mjs";

test("a loop is taken on its playbook's page, and its run shows the rows as text", async (t) => {
  const { up, page, inner, menu, errors } = await openDashboard(t);
  const { host, record } = await startStudio(t, { home: up.home, project: up.project });
  const names = ["Oak Ltd", "Elm Ltd", "Fir Ltd", "&lt;b&gt;Yew&lt;/b&gt; Ltd"];
  const row = (name, index) =>
    `<tr><td>${name}<td><form method="post"><button name="id" value="7${index}">Approve</form>`;
  const site = await startSite(t, {
    "/": async (request, _, { effects }) => {
      if (request.method === "POST") effects.push(await text(request));
      return `<h1>Invoices</h1><table><thead><tr><th>Customer<th><tbody>${names.map(row).join("")}</table>`;
    },
  });
  await record({ name: "Approve", start_url: site.url }, async (tab) => {
    for (const name of names.slice(1, 3))
      await Promise.all([tab.waitForEvent("load"), tab.click(`tr:has-text("${name}") button`)]);
  });

  await menu("Playbooks").click();
  await inner.getByRole("link", { name: "Approve", exact: true }).click();
  const take = inner.getByRole("button", { name: "Do it for every row" });
  await take.waitFor();
  await audit(page, "loop-offered");
  await take.click();
  await take.waitFor({ state: "detached" });
  site.effects.length = 0;
  assertStatus(await run(host, "Approve"), "succeeded");
  assert.deepEqual(site.effects, ["id=70", "id=71", "id=72", "id=73"]);

  await menu("Runs").click();
  await inner.getByRole("link", { name: "Approve" }).first().click();
  await inner.locator("#data").getByRole("cell", { name: "<b>Yew</b> Ltd" }).waitFor();
  await inner.getByText(/^7 steps in/).waitFor();
  await audit(page, "run-data");
  assert.deepEqual(errors, []);
});
