// The examples of what `backlot up` serves.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { note } from "../instruckt/support.mjs";
import { add, written } from "../playbook/support.mjs";
import { serve, startHost, startUp } from "../support/backlot.mjs";
import { launch } from "../support/browser.mjs";
import { initialize, send, signIn, startDashboard } from "../web/support.mjs";
import { block } from "./pages.mjs";
import { argumentsOf, commandsOf, local, runScript } from "./shell.mjs";

/** Starts the one `backlot up` of a script. */
function startAs(t, script) {
  const [[command, ...args], ...others] = argumentsOf(script);
  assert.deepEqual([command, others], ["up", []]);
  return startDashboard(t, { args });
}

test("the dashboard", async (t) => {
  const up = await startAs(t, block("dashboard.md#the-dashboard sh"));

  await t.test("its link signs a browser in", async () => {
    assert.match((await send(`${up.url}/dashboard/connections`, { headers: await signIn(up) })).text, /Connections/);
  });

  await t.test("a page gets its look and its helpers", async (t) => {
    const page = await (await launch(t)).newPage();
    const time = `<backlot-time datetime="${new Date(Date.now() - 330_000).toISOString()}"></backlot-time>`;
    const body = `<!doctype html>${block("dashboard.md#giving-a-plugin-a-page html")}<p class="row">${time}`;
    await page.route("**/forecasts", (route) => route.fulfill({ contentType: "text/html", body }));
    await page.goto(`${up.url}/forecasts`);
    await page.getByText("minutes ago").waitFor();
    assert.equal(await page.locator(".row").evaluate((row) => getComputedStyle(row).display), "flex");
  });
});

test("MCP over HTTP", async (t) => {
  const [serving, adding] = block("http.md#mcp-over-http sh").split("\n");
  const up = await startAs(t, serving);

  await t.test("the address that a client is given leads it to OAuth", async () => {
    const { status, headers } = await initialize(
      local(commandsOf(adding)[0].at(-1), { "http://127.0.0.1:7420": up.url }),
    );
    assert.deepEqual([status, /resource_metadata=/.test(headers["www-authenticate"])], [401, true]);
  });

  await t.test("a token opens one playbook until it is revoked", async (t) => {
    await add(await startHost(t, { home: up.home }), "Add a user", written(up.url, []));
    const [create, list, revoke] = block("http.md#tokens-for-scripts sh").split("\n");
    const printed = await runScript(t, `${create}\n${list}\necho "token: $token"`, { home: up.home });
    const [token, id] = [printed.match(/^token: (\S+)/m)[1], printed.match(/^(\w+)\t.*nightly/m)[1]];
    const statusAt = async (endpoint) => (await initialize(up.url + endpoint, token)).status;
    const endpoint = create.match(/--endpoint (\S+)/)[1];
    assert.deepEqual([await statusAt(endpoint), await statusAt("/mcp")], [200, 401]);
    await runScript(t, local(revoke, { ID: id }), { home: up.home });
    assert.equal(await statusAt(endpoint), 401);
  });
});

test("a public URL gets a sign-in link of its own", async (t) => {
  const front = `https://localhost:${(await serve(t, {})).port}`;
  const up = await startAs(t, local(block("http.md#a-public-url sh"), { "https://backlot.example.com": front }));
  assert.deepEqual(
    up.links.map((link) => new URL(link).origin),
    [up.url, front],
  );
});

test("instruckt's folder and routes are moved, and one more origin may call them", async (t) => {
  // An origin is only compared, and nothing is sent to it.
  const { url, project } = await startUp(t, { policy: block("instruckt.md#files-and-settings toml") });
  const post = async (origin) =>
    (await send(`${url}/feedback/annotations`, { json: note(), headers: { origin } })).status;
  assert.deepEqual([await post("https://shop.test"), await post("https://other.test")], [201, 403]);
  assert.equal(JSON.parse(fs.readFileSync(path.join(project, "notes/ui/annotations.json"))).length, 1);
});
