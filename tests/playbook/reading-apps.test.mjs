// Reading in real apps and real grids. Each one's own data judges.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { ADMIN, startDjango } from "../support/apps.mjs";
import { read } from "./badge.mjs";
import { GITEA, startGitea } from "./gitea.mjs";
import { startOffice } from "./office/server.mjs";
import { exportToPlaywright } from "./playwright.mjs";
import { assertStatus, run, startStudio, type } from "./support.mjs";

function wholeData(result) {
  assertStatus(result, "succeeded");
  assert.equal(result.outputs.cut, undefined, String(result.outputs.notes));
  return JSON.parse(fs.readFileSync(result.outputs.files[0], "utf8"));
}

async function signIn(page, name, password) {
  await type(page, name, ADMIN.username);
  await type(page, password, ADMIN.password);
  await page.keyboard.press("Enter");
}

async function search(page, field, text) {
  await type(page, field, text);
  await page.keyboard.press("Enter");
  await page.waitForURL(({ searchParams }) => searchParams.get("q") === text);
}

test("Django and Gitea", async (t) => {
  const [{ host, record }, django, gitea] = await Promise.all([
    startStudio(t),
    startDjango(t),
    startGitea(t, GITEA.new),
  ]);
  await django.query(`with recursive numbers(n) as (select 1 union all select n + 1 from numbers where n < 460)
    insert into auth_user (username, email, first_name, last_name, is_staff,
      is_active, is_superuser, password, date_joined)
    select 'user' || n, n || '@' || iif(n % 4, 'north', 'south') || '.test', iif(n % 7, 'Ada', '=Bo'),
      '', n % 2, 1, 0, '', date()
    from numbers`);
  const issues = `/repos${gitea.repository}/issues`;
  for (let n = 0; n < 68; n++) await gitea.api(issues, { title: `${n % 3 ? "Water" : "Prune"} bed ${n}` });

  await t.test("users that are searched for come back from all pages", async () => {
    const start_url = `${django.admin}auth/user/`;
    const { playbook } = await record({ name: "Find users", start_url }, async (page) => {
      await signIn(page, "#id_username", "#id_password");
      await search(page, "#searchbar", "south");
      await read(page, "td.field-email", "users");
    });
    const [{ name }] = playbook.parameters;
    const shown = ({ users }) =>
      users.map((it) => [it.Username, it["Email address"], it["First name"], it["Staff status"]]);
    async function stored(text) {
      const users = await django.query("select * from auth_user where email like ? order by username", `%${text}%`);
      return users.map((it) => [it.username, it.email, it.first_name, it.is_staff ? "True" : "False"]);
    }
    for (const text of ["north", "17@", "nobody"])
      assert.deepEqual(shown(wholeData(await run(host, "Find users", { [name]: text }))), await stored(text));

    const exported = await exportToPlaywright(host, "Find users");
    const variables = { PLAYBOOK_LOGIN_PASSWORD: ADMIN.password, [`PLAYBOOK_${name.toUpperCase()}`]: "north" };
    assert.deepEqual(shown(await exported.run(variables)), await stored("north"));
  });

  await t.test("issues that are searched for come back from all pages", async () => {
    const start_url = `${gitea.url}${gitea.repository}/issues`;
    const { playbook } = await record({ name: "Find issues", start_url }, async (page) => {
      await search(page, "input[name=q]", "Prune");
      await read(page, "#issue-list .issue-title", "issues");
    });
    const { issues: rows } = wholeData(await run(host, "Find issues", { [playbook.parameters[0].name]: "Water" }));
    const pages = await Promise.all([1, 2].map((page) => gitea.api(`${issues}?limit=50&page=${page}`)));
    const stored = pages.flat().filter(({ title }) => title.startsWith("Water"));
    assert.deepEqual(
      rows.map((row) => [row.Title, row["Title link"]]).sort(),
      stored.map(({ title, html_url }) => [title, html_url]).sort(),
    );
  });

  await t.test("a number from one is typed into the other", async () => {
    const start_url = `${django.admin}auth/user/`;
    const { playbook } = await record({ name: "Report the count", start_url }, async (page) => {
      await search(page, "#searchbar", "south");
      await read(page, "#changelist-search .quiet", "count", { presses: ["Only"], position: { x: 8, y: 6 } });
      await page.goto(`${gitea.url}${gitea.repository}/issues/new`);
      await signIn(page, "#user_name", "#password");
      await type(page, "#issue_title", "115");
      await page.getByRole("button", { name: "Create Issue" }).click();
      await page.waitForURL("**/issues/69");
    });
    assert.equal(playbook.parameters.length, 1);
    const result = await run(host, "Report the count", { [playbook.parameters[0].name]: "north" });
    assert.deepEqual([wholeData(result), (await gitea.api(`${issues}/70`)).title], [{ count: "345" }, "345"]);
  });
});

test("the grids of libraries", async (t) => {
  const [{ host, record }, office] = await Promise.all([startStudio(t), startOffice(t)]);
  for (const [name, path, cell, columns] of [
    ["AG Grid", "stock", "[role=gridcell]", { Part: "name", Aisle: "aisle", Quantity: "quantity" }],
    ["MUI DataGrid", "products", "[role=gridcell]", { Product: "name", Category: "category" }],
    ["Ant Design Table", "orders", "td", { Customer: "name", Status: "status" }],
  ])
    await t.test(name, async () => {
      await record({ name, start_url: `${office.url}/${path}` }, async (page) => {
        await page.locator(cell).first().waitFor();
        await read(page, cell, "rows");
      });
      const stored = Object.entries(office.read()).filter(([key]) => key.startsWith(`${path}/`));
      assert.deepEqual(
        wholeData(await run(host, name)).rows.map((row) => Object.keys(columns).map((header) => row[header])),
        stored.map(([, record]) => Object.values(columns).map((field) => String(record[field]))),
      );
    });
});
