// The examples of steps that read and repeat.

import assert from "node:assert/strict";
import { test } from "node:test";

import { add, assertStatus, click, fill, run, startSite, written } from "../playbook/support.mjs";
import { startHost } from "../support/backlot.mjs";
import { IN_SHELL } from "../support/browser.mjs";
import { block } from "./pages.mjs";

const row = (cells) => `<tr><td>${cells.join("<td>")}`;
const table = (headers, ...rows) => `<table><tr><th>${headers.join("<th>")}${rows.map(row).join("")}</table>`;
const orders = (...rows) => table(["Customer", "Town", "Amount due"], ...rows);
const invoice = (number, email) => [`<a href="/invoices/${number}">INV-${number}</a>`, email];

const PAGES = {
  "/account": "<dl><dt>Limit<dd>$5,000.00<dt>Balance<dd>$1,250.50</dl>",
  "/orders": `${orders(["Ada", "Oslo", "$7.25"], ["Bo", "Lima", "$12.00"])}<a href="/orders/2">Next</a>`,
  "/orders/2": orders(["Cy", "Riga", "$0.50"]),
  "/invoices": table(["Number", "Email"], invoice(7, "ada@example.com"), invoice(8, "bo@example.com")),
  "/invoices/7": "<h1>INV-7</h1><p>Paid</p>",
  "/invoices/8": "<h1>INV-8</h1><p>Overdue</p>",
  "/remind": `<label>To <input id="to"></label><button onclick="done(to.value)">Send</button>`,
};

test("the steps that read", async (t) => {
  const [site, host] = [await startSite(t, PAGES), await startHost(t, { env: IN_SHELL })];
  async function dataOf(page, example) {
    await add(host, page, written(site.url + page, [JSON.parse(example)].flat(), { version: 3 }));
    const result = await run(host, page);
    assertStatus(result, "succeeded");
    return result.outputs.data;
  }

  await t.test("a value", async () => {
    assert.deepEqual(await dataOf("account", block("data.md#values json")), { balance: 1250.5 });
  });

  await t.test("a table, through its pages", async () => {
    assert.deepEqual((await dataOf("orders", block("data.md#tables-and-lists json"))).orders, [
      { Customer: "Ada", total: 7.25 },
      { Customer: "Bo", total: 12 },
      { Customer: "Cy", total: 0.5 },
    ]);
  });

  await t.test("a loop that runs another playbook for some rows", async () => {
    const steps = [fill("To", "to"), click("Send")];
    await add(host, "Send reminder", written(`${site.url}remind`, steps, { parameters: [{ name: "to" }] }));
    await dataOf("invoices", block("data.md#loops-conditions-and-other-playbooks json"));
    assert.deepEqual(site.effects, ["bo@example.com"]);
  });
});
