// A task is shown on an old release of a real app, and replayed on one that is years newer. The app's own data judges.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ADMIN, DJANGO, startDjango } from "../support/apps.mjs";
import { filesHolding, startHost, until } from "../support/backlot.mjs";
import { NODE_RED, startNodeRed, startWagtail, WAGTAIL } from "./apps.mjs";
import { startProxies, startProxy } from "./proxy.mjs";
import { checkWrites } from "./sent.mjs";
import { after, assertStatus, run, startStudio, type } from "./support.mjs";

async function signIn(page) {
  await type(page, "#id_username", ADMIN.username);
  await type(page, "#id_password", ADMIN.password);
  await page.keyboard.press("Enter");
}

const shapeOf = ({ parameters }) => Object.fromEntries(parameters.map(({ name, type }) => [name, type]));

test("Django: a user is added on 3.2, and then on 5.2 after a pause to sign in", async (t) => {
  const [{ host, record, tabAt, context }, old] = await Promise.all([
    startStudio(t),
    startDjango(t, { version: DJANGO.old }),
  ]);
  const proxy = await startProxy(t, old.url);
  const { playbook } = await record({ name: "Add a user", start_url: `${proxy.url}/admin/` }, async (page) => {
    await signIn(page);
    await page.click(".model-user >> text=Add");
    await type(page, "#id_username", "ada");
    for (const field of ["#id_password1", "#id_password2"]) await type(page, field, "Heron-marble-9021");
    await page.click("[name=_save]");
    await type(page, "#id_first_name", "Ada");
    await type(page, "#id_email", "ada@example.test");
    await page.click("#id_is_staff");
    await page.click("[name=_save]");
    await page.locator("text=was changed successfully").waitFor();
  });
  const shape = {
    username: "string",
    password: "secret",
    first_name: "string",
    email_address: "string",
    staff_status: "boolean",
  };
  assert.deepEqual(shapeOf(playbook), shape);
  assert.deepEqual(
    playbook.login_points.map(({ steps }) => steps),
    [[2, 3, 4]],
  );

  await old.stop();
  await context.clearCookies();
  const django = await startDjango(t, { port: old.port });
  const values = { username: "bo", password: "Otter-gravel-5530", first_name: "Bo", email_address: "bo@example.test" };
  const paused = await run(host, "Add a user", values);
  assertStatus(paused, "waiting_for_login");
  await signIn(await tabAt(proxy.url));
  assertStatus(await after(host, paused.run_id, "waiting_for_login"), "succeeded");
  const users = () => django.query("select username, first_name, email, is_staff from auth_user where id > 1");
  assert.deepEqual(await users(), [{ username: "bo", first_name: "Bo", email: "bo@example.test", is_staff: 1 }]);

  const second = await run(host, "Add a user", { ...values, username: "cy", staff_status: false });
  assertStatus(second, "succeeded");
  assert.deepEqual(
    second.steps.filter(({ skipped }) => skipped).map(({ step }) => step),
    [2, 3, 4],
  );
  assert.equal((await users())[1].is_staff, 0);

  const taken = await run(host, "Add a user", values);
  assertStatus(taken, "failed");
  assert.match(taken.error, /already exists/);
  assert.equal((await users()).length, 2);
  for (const secret of [ADMIN.password, "Heron-marble-9021", values.password])
    assert.deepEqual(filesHolding(host.home, secret), []);

  await checkWrites(t, {
    host,
    playbook,
    proxy,
    values: { swapped: "dorothea", rehearsed: "evander", right: "fenella" },
    wrong: "ada",
    valuesWith: (username) => ({ ...values, username }),
    data: django.usernames,
    secrets: ["csrfmiddlewaretoken", "csrftoken", "password", "password2", "sessionid"],
  });
});

test("Wagtail: a redirect is added on 4.1, and then on 7.0, where Save has become Create", async (t) => {
  const [{ host, record }, old, wagtail] = await Promise.all([
    startStudio(t),
    startWagtail(t, WAGTAIL.old),
    startWagtail(t, WAGTAIL.new),
  ]);
  const [toOld, proxy] = await startProxies(t, old, wagtail);
  const { playbook } = await record({ name: "Add a redirect", start_url: `${toOld.url}/admin/` }, async (page) => {
    await signIn(page);
    await page.getByRole("button", { name: "Settings" }).click();
    await page.getByRole("link", { name: "Redirects" }).click();
    await page.getByRole("link", { name: "Add redirect" }).click();
    await type(page, "#id_old_path", "/spring");
    await type(page, "#id_redirect_link", "https://example.com/sale");
    await page.getByRole("button", { name: "Save" }).click();
    await page.locator("text=added").waitFor();
  });
  assert.deepEqual(await old.redirects(), [["/spring", "https://example.com/sale"]]);

  const [from, to] = playbook.parameters.map(({ name }) => name);
  const password = playbook.login_parameters.find(({ type }) => type === "secret").name;
  const values = { [from]: "/autumn", [to]: "https://example.com/leaves", [password]: ADMIN.password };
  const player = await startHost(t, { home: host.home });
  const result = await run(player, playbook.name, values, { base_url: proxy.url });
  assertStatus(result, "succeeded");
  assert.deepEqual(await wagtail.redirects(), [["/autumn", "https://example.com/leaves"]]);
  assert.match(result.heals.at(-1).now, /Create/);

  await checkWrites(t, {
    host: player,
    playbook,
    proxy,
    values: { swapped: "/winter", rehearsed: "/summer", right: "/harvest" },
    wrong: "/elsewhere",
    valuesWith: (path) => ({ ...values, [from]: path }),
    data: async () => (await wagtail.redirects()).map(([path]) => path),
    secrets: ["csrfmiddlewaretoken", "csrftoken", "password", "sessionid"],
  });
});

test("Node-RED: a flow is imported and renamed on 2.2, and then on 4.1", async (t) => {
  const [{ host, record }, old, recent] = await Promise.all([
    startStudio(t),
    startNodeRed(t, NODE_RED.old),
    startNodeRed(t, NODE_RED.new),
  ]);
  const flow = (name) => JSON.stringify([{ id: name, type: "comment", name, x: 200, y: 100, wires: [] }]);
  const { playbook } = await record({ name: "Import a flow", start_url: old.url }, async (page) => {
    await page.locator(".red-ui-tab-label >> text=Flow 1").waitFor();
    await page.click("#red-ui-header-button-sidemenu");
    await page.click("#menu-item-import");
    await type(page, "#red-ui-clipboard-dialog-import-text", flow("first"));
    await page.click("#red-ui-clipboard-dialog-ok");
    // The imported node hangs on the mouse until it is put down.
    await page.locator("g#first").waitFor({ state: "attached" });
    await page.mouse.move(500, 400);
    await page.mouse.click(520, 420);
    await page.click("#red-ui-header-button-deploy");
    await page.locator("text=Successfully deployed").waitFor();
  });
  await until(async () => (await old.nodes()).includes("first"));

  const [player, [{ name }]] = [await startHost(t, { home: host.home }), playbook.parameters];
  assertStatus(await run(player, playbook.name, { [name]: flow("second") }), "succeeded");
  assert.deepEqual(await old.nodes(), ["first", "second"]);
  assertStatus(await run(player, playbook.name, { [name]: flow("third") }, { base_url: recent.url }), "succeeded");
  assert.deepEqual(await recent.nodes(), ["third"]);

  // The editor takes an imported flow apart, so no write holds that text. A flow's name is sent as it was typed.
  const [toOld, proxy] = await startProxies(t, old, recent);
  const { playbook: rename } = await record({ name: "Rename a flow", start_url: toOld.url }, async (page) => {
    // The editor times the two clicks itself, so on a busy machine it may take them for single ones.
    await until(async () => {
      await page.dblclick(".red-ui-tab-label >> text=Flow 1");
      return page.waitForSelector("#node-input-name", { timeout: 15_000 }).catch(() => null);
    });
    await type(page, "#node-input-name", "Watering");
    await page.click("#node-dialog-ok");
    await page.click("#red-ui-header-button-deploy");
    await page.locator("text=Successfully deployed").waitFor();
  });
  assert.deepEqual(await old.flows(), ["Watering"]);
  await checkWrites(t, {
    host: player,
    playbook: rename,
    proxy,
    values: { swapped: "Heating", rehearsed: "Lighting", right: "Airing" },
    wrong: "Flooding",
    valuesWith: (label) => ({ [rename.parameters[0].name]: label }),
    data: recent.flows,
    secrets: [],
  });
});
