// The frame and the host's own pages, in Chromium.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { click } from "../sandbox/support.mjs";
import { serve, startHost, testPlugin, until } from "../support/backlot.mjs";
import { audit, openDashboard } from "./browser.mjs";
import { initialize, makeToken, registerClient, send } from "./support.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";

test("the dashboard", async (t) => {
  const policy = '[plugins.probe]\nroutes = { mount = "/probe" }';
  const { up, browser, page, inner, menu, errors } = await openDashboard(t, {
    policy,
    plugins: { probe: await testPlugin("probe") },
  });
  const probePage = (html) => `${up.url}/dashboard/plugins/probe/page?${new URLSearchParams({ html })}`;
  const ownersBase = async () => up.url + (await page.locator("iframe").getAttribute("data-base"));

  await t.test("Plugins shows asks and grants, and then load errors and denials as they happen", async () => {
    await menu("Plugins").click();
    await menu("Plugins").and(page.locator("[aria-current=page]")).waitFor();
    const probe = page.locator("#plugin-probe");
    assert.match(await probe.innerText(), /It asks to[^]*send requests to any site[^]*It can[^]*serve \/probe/);
    await probe.getByText("and its checksum").click();

    fs.writeFileSync(path.join(up.home, "plugins/broken.wasm"), "no component");
    await up.command("call", "do", "--op", "http", "--url", "http://127.0.0.1:9/");
    await up.command("call", "do", "--op", "read", "--folder", MARKUP);
    await page.locator("#skipped-broken").getByText("Not loaded").waitFor();
    await page.locator("#denials").getByText("Or edit the policy yourself").click();
    await page.locator("#denials").getByText('[plugins.probe]\nhttp = ["http://127.0.0.1:9"]').waitFor();
    await page.locator("#denials p").getByText(MARKUP).waitFor();
    assert.match(await menu("Plugins").innerText(), /1 problem/);
    assert.ok(await probe.getByText("sha256").isVisible(), "an update leaves open what was opened");
    await audit(page, "plugins");
  });

  await t.test("Allow shows its edit first, and saves no other than the one shown", async () => {
    const file = path.join(up.home, "policy.toml");
    await page.getByRole("link", { name: "Allow…" }).click();
    assert.equal(await page.locator("ins").innerText(), '+ http = ["http://127.0.0.1:9"]');
    await audit(page, "allow");
    assert.equal((await send(page.url(), { form: { shown: "" }, headers: { origin: up.url } })).status, 401);
    fs.appendFileSync(file, '\nhttp = "https://api.test" # Mine.\n');
    await page.getByRole("button", { name: "Save this edit" }).click();
    await page.getByText("The policy has changed since that edit was shown").waitFor();
    await page.goto(page.url());
    await page.getByRole("button", { name: "Save this edit" }).dblclick();
    await page.getByText("Allowed since").waitFor();
    assert.equal(
      fs.readFileSync(file, "utf8"),
      `${policy}\nhttp = ["https://api.test", "http://127.0.0.1:9"] # Mine.\n`,
    );
  });

  await t.test("the audit log is shown by plugin, as text, a page at a time", async () => {
    await up.command("call", "do", "--op", "denials", "--count", "120");
    await up.command("call", "list_playbooks");
    await menu("Audit log").click();
    const rows = page.locator("tbody tr");
    assert.match(await rows.first().innerText(), /playbook-replay\s+tool list_playbooks.*\s+ok/);
    await audit(page, "audit");
    await page.getByRole("navigation", { name: "Plugin" }).getByRole("link", { name: "probe" }).click();
    await page.getByRole("link", { name: "Show only denials" }).click();
    await page.getByRole("link", { name: "Show everything" }).waitFor();
    assert.equal(await rows.count(), 100);
    await page.getByRole("link", { name: "Older" }).click();
    await rows.getByText(MARKUP).waitFor();
    assert.equal(await rows.count(), 22);
  });

  await t.test("a confirmation that waits shows in the menu, and is answered on its page", async (t) => {
    const site = await serve(t, { "/": `<h1>${MARKUP.replace("<", "&lt;")}</h1><button>Delete</button>` });
    const grant = '\nbrowser = { visit = "any", destructive = "ask" }\n';
    fs.appendFileSync(path.join(up.home, "policy.toml"), grant);
    const host = await startHost(t, { home: up.home });
    const id = await host.call("do", { op: "open" });
    await host.call("do", { op: "goto", id, url: site.url });
    await host.fail("do", click(id, "button"));
    await menu("Confirmations").click();
    await page.getByText(`the button "Delete" in "${MARKUP}"`).waitFor();
    await audit(page, "confirmations");
    await page.getByRole("button", { name: "Go ahead" }).click();
    await page.getByText("Nothing waits for you").waitFor();
    await host.call("do", click(id, "button"));
  });

  await t.test("Connections lists a new token by itself, and revokes it from the keyboard", async () => {
    await menu("Connections").click();
    await page.getByText("Nothing is connected yet").waitFor();
    await page.getByRole("button", { name: "VS Code" }).click();
    assert.equal(
      JSON.parse(await page.locator("backlot-connect pre").last().innerText()).servers.backlot.url,
      `${up.url}/mcp`,
    );
    const token = await makeToken(up, MARKUP);
    const revoke = page.getByRole("button", { name: `Revoke ${MARKUP}` });
    await revoke.focus();
    assert.equal((await initialize(`${up.url}/mcp`, token)).status, 200);
    await page.getByText("Never").waitFor({ state: "detached" });
    await audit(page, "connections");
    await page.keyboard.press("Enter");
    await page.getByText("Nothing is connected yet").waitFor();
    assert.equal((await initialize(`${up.url}/mcp`, token)).status, 401);
  });

  await t.test("a long name leaves Revoke in view", async () => {
    await makeToken(up, "W".repeat(80));
    const revoke = page.getByRole("button", { name: "Revoke W" });
    await revoke.waitFor();
    await audit(page, "long-name");
    const { x, width } = await revoke.boundingBox();
    assert.ok(x + width <= page.viewportSize().width);
    await revoke.click();
    await page.getByText("Nothing is connected yet").waitFor();
  });

  await t.test("a second Allow neither fails nor gives the client a second code", async (t) => {
    const slowly = (_, response) => setTimeout(() => response.end("Back"), 500);
    const back = await serve(t, { "/back": slowly });
    const client = await registerClient(up, { redirect: `${back.url}/back` });
    await page.goto(client.authorizeUrl());
    const consent = page.url();
    await page.getByRole("button", { name: "Allow" }).dblclick({ delay: 60 });
    await page.waitForURL(/\/back\?code=/);
    assert.equal(back.requests.filter(({ url }) => url.startsWith("/back")).length, 1);

    const options = { form: { decision: "allow" }, headers: { origin: up.url }, maxRedirects: 0 };
    assert.equal((await page.request.post(consent, options)).headers().location, page.url());
    assert.equal((await client.redeem(new URL(page.url()).searchParams.get("code"))).status, 200);
    assert.match(await (await page.request.post(consent, options)).text(), /The client was allowed/);
    await page.goto(`${up.url}/dashboard/connections`);
    await page.getByRole("button", { name: "Revoke By hand" }).click();
  });

  await t.test("the consent page waits for a sign-in, shows a client's name as text, and can say no", async (t) => {
    const [back, stranger] = [await serve(t, { "/back": "Back" }), await browser.newContext()];
    t.after(() => stranger.close());
    const [client, asking] = [
      await registerClient(up, { name: MARKUP, redirect: `${back.url}/back` }),
      await stranger.newPage(),
    ];
    await asking.goto(client.authorizeUrl());
    await asking.getByRole("heading", { name: "Sign in to Backlot" }).waitFor();
    await audit(asking, "signed-out");

    const again = await up.command("up", "--until-stdin-closes");
    const link = again.stdout.match(/\/dashboard\/sign-in\S+/)[0];
    await stranger.request.get(up.url + link);
    await asking.getByRole("heading", { name: MARKUP }).waitFor();
    await audit(asking, "consent");
    await asking.getByRole("button", { name: "Deny" }).click();
    await asking.waitForURL(/\/back\?error=access_denied/);
  });

  await t.test(
    "a plugin's page is the owner's to that plugin, and can be neither the dashboard nor another plugin",
    async () => {
      await makeToken(up, "kept");
      const [id] = (await up.command("token", "list")).stdout.match(/^\w+/);
      await page.goto(probePage("<title>Probe</title><p id=base>BASE</p>"));
      const base = await inner.locator("#base").innerText();
      const attempt = async ([base, id]) => {
        const read = (...request) => fetch(...request).then((answer) => answer.json());
        const tries = {
          own: async () => (await read(`${base}/who`)).context.owner,
          cookie: () => document.cookie,
          storage: () => localStorage.length,
          parent: () => parent.document.title,
          dashboard: () => fetch("/dashboard/connections", { credentials: "include" }).then((answer) => answer.text()),
          otherPlugin: () => read("/instruckt/annotations").then((answer) => answer.error ?? answer),
          otherWithTicket: () => read(base.replace("/probe", "/instruckt/annotations")),
          revoke: () =>
            fetch(`/dashboard/connections/${id}/revoke`, {
              method: "POST",
              mode: "no-cors",
              credentials: "include",
            }).then(() => "sent"),
        };
        const outcome = async ([name, run]) => [
          name,
          await Promise.resolve()
            .then(run)
            .catch(() => "blocked"),
        ];
        return Object.fromEntries(await Promise.all(Object.entries(tries).map(outcome)));
      };
      const { own, revoke, otherWithTicket, ...others } = await page.frames()[1].evaluate(attempt, [base, id]);
      assert.deepEqual([own, revoke], [true, "sent"]);
      assert.deepEqual(Object.keys(otherWithTicket), ["error"]);
      for (const [name, outcome] of Object.entries(others)) assert.equal(outcome, "blocked", name);
      assert.match((await up.command("token", "list")).stdout, /kept/);
      assert.equal((await send(`${up.url}/probe/who`)).json.context.owner, false);
    },
  );

  await t.test("a page on another port of this machine cannot revoke, though it is sent the cookie", async (t) => {
    const [id] = (await up.command("token", "list")).stdout.match(/^\w+/);
    const action = `${up.url}/dashboard/connections/${id}/revoke`;
    const site = await serve(t, { "/": `<form method=post action=${action}><button>Go</button></form>` });
    await page.goto(site.url);
    await page.getByRole("button").click();
    await page.getByText("Pages of other origins may not call this").waitFor();
    assert.match((await up.command("token", "list")).stdout, /kept/);
  });

  await t.test("the address, the title and the menu follow the framed page, and survive a reload", async () => {
    await page.goto(`${up.url}/dashboard/plugins/clikta/`);
    await inner.getByRole("link", { name: "Products" }).click();
    await page.waitForURL(`${up.url}/dashboard/plugins/clikta/products`);
    await page.reload();
    await until(async () => (await page.title()) === "Products · Backlot");
    await menu("Demos").and(page.locator("[aria-current=page]")).waitFor();
  });

  await t.test("a form whose owner has signed out in another tab says so", async (t) => {
    const context = await browser.newContext();
    t.after(() => context.close());
    const tab = await context.newPage();
    await tab.goto(
      up.url + (await up.command("up", "--until-stdin-closes")).stdout.match(/\/dashboard\/sign-in\S+/)[0],
    );
    const frame = await tab.locator("iframe").getAttribute("data-base");
    await tab.goto(`${up.url}${frame.replace(/^\/~\w+/, "")}/`);
    await context.request.post(`${up.url}/dashboard/sign-out`, { headers: { origin: up.url } });
    const post = (address) =>
      fetch(address, { method: "POST", headers: { "content-type": "application/json" } }).then((it) => it.json());
    assert.match((await tab.evaluate(post, `${up.url}${frame}/products`)).error, /You have been signed out/);
  });

  await t.test("signing out ends the session and its plugin pages", async () => {
    const base = await ownersBase();
    assert.equal((await send(`${base}/`)).status, 200);
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByRole("heading", { name: "Sign in to Backlot" }).waitFor();
    assert.equal((await send(`${base}/`)).status, 403);
    assert.equal((await send(`${up.url}/clikta/`)).status, 403);
  });

  assert.deepEqual(errors, []);
});
