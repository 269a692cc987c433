// A person or an agent shows what is to be read, and runs return what the page has by then.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { filesHolding, startHost } from "../support/backlot.mjs";
import { copy, read } from "./badge.mjs";
import { add, assertStatus, fill, IMPATIENT, run, startSite, startStudio, type, written } from "./support.mjs";

const dataOf = (result) => (assertStatus(result, "succeeded"), result.outputs.data);

const facts = (pairs, lang = "en-US") =>
  `<main lang="${lang}"><h1>Account</h1><dl>${Object.entries(pairs)
    .map(([label, value]) => `<dt>${label}<dd id="v${value.length}">${value}`)
    .join("")}</dl></main>`;

const table = (headers, rows) =>
  `<table><thead><tr>${headers.map((header) => `<th>${header}`).join("")}<tbody>${rows
    .map((row) => `<tr>${headers.map((header) => `<td>${row[header] ?? ""}`).join("")}`)
    .join("")}</table>`;

test("what a person points at", async (t) => {
  const { host, record } = await startStudio(t, { policy: IMPATIENT });

  await t.test("a value is found by its label, and typed in the page's locale", async (t) => {
    const site = await startSite(t, facts({ Owner: "Ada", Balance: "$1,250.50", Limit: "$900.00", Due: "3/14/2031" }));
    const { playbook } = await record({ name: "Balance", start_url: site.url }, async (page) => {
      assert.match(await read(page, "text=$1,250.50", "balance", { presses: ["This value", "money"] }), /1,250\.50/);
      await read(page, "text=3/14/2031", "due", { presses: ["This value", "date"] });
    });
    assert.deepEqual([playbook.parameters, Object.keys(playbook.returns)], [[], ["balance", "due"]]);
    const { tools } = await host.client.listTools(undefined, { cacheMode: "bypass" });
    assert.match(tools.find(({ name }) => name.includes("balance")).description, /Returns in outputs.data: balance/);

    site.pages = facts({ Limit: "$1,250.50", Due: "1/2/2032", Balance: "-$7.25", Owner: "Bo" });
    assert.deepEqual(dataOf(await run(host, "Balance")), { balance: -7.25, due: "2032-01-02" });
    site.pages = facts({ Balance: "1.250 €", Due: "1.2.2032" }, "de");
    assert.deepEqual(dataOf(await run(host, "Balance")), { balance: 1250, due: "2032-02-01" });
    site.pages = facts({ Balance: "$3.00", Due: "1/2/2032" }, "en");
    assert.match((await run(host, "Balance")).error, /"1\/2\/2032" cannot be read/);
    site.pages = facts({ Owner: "Ada", Limit: "$1,250.50", Due: "3/14/2031" });
    const lost = await run(host, "Balance");
    assertStatus(lost, "needs_help");
    await host.call("cancel_run", { run_id: lost.run_id });
  });

  await t.test("a cell is found by its row and its column", async (t) => {
    const stock = (headers, ...rows) =>
      table(
        headers,
        rows.map(([Item, Stock, Sold]) => ({ Item, Stock, Sold })),
      );
    const site = await startSite(t, stock(["Item", "Stock", "Sold"], ["Oak", 4, 9], ["Elm", 17, 2], ["Fir", 5, 1]));
    await record({ name: "Stock", start_url: site.url }, (page) =>
      read(page, "text=17", "stock", { presses: ["This value", "number"] }),
    );
    site.pages = stock(["Item", "Sold", "Stock"], ["Elm", 3, 17], ["Yew", 17, 17], ["Oak", 8, 17]);
    assert.deepEqual(dataOf(await run(host, "Stock")), { stock: 3 });
  });

  await t.test("a table is read over its pages, by its headers", async (t) => {
    const orders = (count) =>
      Array.from({ length: count }, (_, n) => ({
        Order: `<a href="/orders/${n}">No. ${n}</a>`,
        Total: `$${n},000.50`,
        Note: n % 2 ? "=1+1" : "",
        Paid: "yes",
      }));
    const paged = (headers, rows) => (request) => {
      const at = Number(new URL(request.url, "http://site").searchParams.get("p"));
      const next = rows.length > 4 * at + 4 ? `<a href="?p=${at + 1}">Onward</a>` : "";
      return `<h1>Orders</h1>${table(headers, rows.slice(4 * at, 4 * at + 4))}${next}`;
    };
    const site = await startSite(t, { "/": paged(["Order", "Total", "Note"], orders(7).slice(1)) });
    await record({ name: "Orders", start_url: site.url }, async (page) => {
      const presses = ["Total as", "Total as"];
      assert.match(await read(page, "td >> nth=1", "orders", { presses, next: "text=Onward" }), /No\. 2.*Onward/);
    });
    site.pages = { "/": paged(["Paid", "Note", "Order", "Total"], orders(12).slice(1)) };
    const result = await run(host, "Orders");
    const wanted = Array.from({ length: 11 }, (_, n) => ({
      Order: `No. ${n + 1}`,
      "Order link": `${site.url}orders/${n + 1}`,
      Total: 1000 * n + 1000.5,
      Note: n % 2 ? "" : "=1+1",
    }));
    assert.deepEqual([dataOf(result), result.outputs.cut, result.effect], [{ orders: wanted }, undefined, "none"]);
    const [json, csv] = result.outputs.files.map((file) => fs.readFileSync(file, "utf8"));
    assert.deepEqual(JSON.parse(json), { orders: wanted });
    assert.equal(csv.split("\n")[1], `No. 1,${site.url}orders/1,1000.5,'=1+1`);

    site.pages = { "/": paged(["Order", "Note", "Paid"], orders(3)) };
    assert.match((await run(host, "Orders")).error, /no column "Total"/);
    site.pages = { "/": paged(["Order", "Total", "Note"], []) };
    assert.deepEqual(dataOf(await run(host, "Orders")), { orders: [] });
  });

  await t.test("cards are read by their parts", async (t) => {
    const cards = (...all) =>
      `<h1>Shop</h1><div id="all">${all
        .map(
          ([name, price, tag]) => `<div class="card"><h3><a href="/${name}">${name}</a></h3>
            ${tag ? `<span class="card-badge">${tag}</span>` : ""}<p class="card-price">${price}</p></div>`,
        )
        .join("")}</div>`;
    const site = await startSite(t, cards(["Oak", "$4", "New"], ["Elm", "$5"], ["Fir", "$6"]));
    await record({ name: "Cards", start_url: site.url }, (page) => read(page, "text=$5", "trees"));
    const card = (Title, Price, Badge = "") => ({ Title, "Title link": site.url + Title, Badge, Price });
    site.pages = cards(["Yew", "$1"], ["Ash", "$2", "Sale"]);
    assert.deepEqual(dataOf(await run(host, "Cards")).trees, [card("Yew", "$1"), card("Ash", "$2", "Sale")]);
    site.pages = cards(["Yew", "$1"]);
    assert.deepEqual(dataOf(await run(host, "Cards")).trees, [card("Yew", "$1")]);
  });

  await t.test("what is copied is read, and pasted as it is by then", async (t) => {
    const page = (code, sentence) =>
      `${facts({ Voucher: code })}<p>${sentence}</p><label>Code <input id="code"></label>
      <label>Note <input id="note"></label><button onclick="done(code.value, note.value)">Redeem</button>`;
    const site = await startSite(t, page("QX 7731", "Your ticket is <b>88412</b> for now."));
    const { playbook } = await record({ name: "Redeem", start_url: site.url }, async (page) => {
      await copy(page, "dd");
      await page.click("#code");
      await page.keyboard.press("ControlOrMeta+v");
      await copy(page, "b", 2);
      await type(page, "#note", "For ");
      await page.keyboard.press("ControlOrMeta+v");
      await page.click("text=Redeem");
    });
    assert.deepEqual(playbook.parameters, []);
    site.pages = page("ZZ 1", "Your ticket is <b>5</b> for now.");
    assertStatus(await run(host, "Redeem"), "succeeded");
    assert.deepEqual(site.effects, ["QX 7731|For 88412", "ZZ 1|For 5"]);
  });

  await t.test("pointing does nothing to the page", async (t) => {
    const site = await startSite(t, `<h1>Jobs</h1><p>Queue <button onclick="done('emptied')">12 waiting</button></p>`);
    const { playbook } = await record({ name: "Waiting", start_url: site.url }, (page) =>
      read(page, "button", "count"),
    );
    assert.deepEqual([playbook.steps.map(({ action }) => action), site.effects], [["navigate", "read"], []]);
    site.pages = site.pages.replace("12", "340");
    assert.deepEqual([dataOf(await run(host, "Waiting")), site.effects], [{ count: "340" }, []]);
  });
});

test("what an agent reads through clikta goes into the playbook, by a file", async (t) => {
  const page = (total, ...names) =>
    facts({ Total: total }) +
    table(
      ["Name", "City"],
      names.map((Name) => ({ Name, City: "Oslo" })),
    );
  const [host, site] = [await startHost(t), await startSite(t, page("1,200", "Ada", "Bo"))];
  const { recordingId } = await host.call("clikta_start_recording", { name: "People", toolUrl: site.url });
  assert.equal((await host.call("clikta_act", { action: "read", name: "Total", value: "total:number" })).data, 1200);
  const { data } = await host.call("clikta_act", { action: "read_table", role: "table", value: "people" });
  assert.deepEqual(data.at(-1), { Name: "Bo", City: "Oslo" });
  await host.call("clikta_finish_recording");
  const { file } = await host.call("clikta_export", { recordingId, format: "playbook" });
  await host.call("import_playbook", { file });
  site.pages = page("7", "Cy");
  assert.deepEqual(dataOf(await run(host, "People")), { total: 7, people: [{ Name: "Cy", City: "Oslo" }] });
  assert.match(await host.fail("import_playbook", { file: `${host.home}/policy.toml` }), /grant/);
});

test("a secret that the page shows again is masked in what was read", async (t) => {
  const page = `<label>Key <input oninput="shown.textContent = cell.textContent = 'is ' + value"></label>
    <dl><dt>Echo<dd id="shown">none</dl><table><tr><th>Said<tr><td id="cell">none</table>`;
  const [host, site, key] = [await startHost(t), await startSite(t, page), "Walrus-fennel-7781"];
  const steps = [
    fill("Key", "key"),
    { action: "read", as: "echo", target: { label: "Echo" } },
    { action: "read_table", as: "rows", target: { role: "table" } },
  ];
  await add(host, "Echo", written(site.url, steps, { version: 3, parameters: [{ name: "key", type: "secret" }] }));
  const { echo, rows } = dataOf(await run(host, "Echo", { key }));
  assert.match(`${echo}, ${rows[0].Said}`, /^is \W+, is \W+$/);
  assert.deepEqual(filesHolding(host.home, key), []);
});
