// Sites that want something before they give a page, in a browser with no window.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";

import { NO_VIDEO } from "../clikta/support.mjs";
import {
  add,
  after,
  assertStatus,
  click,
  fill,
  run,
  startSite,
  startStudio,
  type,
  written,
} from "../playbook/support.mjs";
import { freePort, runBacklot, serve, startHost, until } from "../support/backlot.mjs";
import { assertNowhere, behindLogin, codeOf, overhearing, page, selfSigned } from "./support.mjs";

const opening = (host, toolUrl) => host.fail("clikta_start_recording", { name: "Try", toolUrl });
const setPolicy = (host, text) => fs.writeFileSync(path.join(host.home, "policy.toml"), text);

async function outlineOf(host, toolUrl) {
  await host.call("clikta_start_recording", { name: "Try", toolUrl });
  return (await host.call("clikta_snapshot")).outline;
}

test("a secret of kind basic answers its own site's challenge, once", async (t) => {
  const login = "ada:Fern:lantern-7731";
  const [site, other] = [
    await serve(t, behindLogin(login, page("<h1>Staff</h1>"))),
    await serve(t, behindLogin(login, "")),
  ];
  const host = overhearing(await startHost(t, { env: NO_VIDEO }));
  const advice = await opening(host, site.url);
  setPolicy(host, `[plugins.clikta]\nsecrets = { ${advice.match(/site = \{.*\}/)[0]} }`);
  assert.match(await opening(host, site.url), /has no value\. Run `backlot secret set site`/);
  const set = (input) => runBacklot(["secret", "set", "site"], { home: host.home, input });
  await set("ada:Wrong-lantern-1");
  assert.match(await opening(host, site.url), /refused the user's name and password of the secret "site"/);
  assert.equal(site.requests.filter(({ url, headers }) => url === "/" && headers.authorization).length, 1);
  await set(login);
  assert.match(await outlineOf(host, site.url), /Staff/);
  assert.match(await opening(host, other.url), /asks for a user's name and password/);
  assert.deepEqual(
    other.requests.filter(({ headers }) => headers.authorization),
    [],
  );
  assertNowhere([login, "Fern:lantern-7731"], { texts: host.said });
});

test("an untrusted certificate is taken only from an origin that the policy names, as the error advises", async (t) => {
  const files = Object.entries(selfSigned()).map(([name, file]) => [name, fs.readFileSync(file)]);
  async function serveTls(body) {
    const server = https.createServer(Object.fromEntries(files), (_, response) =>
      response.setHeader("content-type", "text/html").end(body),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => void server.close().closeAllConnections());
    return `https://localhost:${server.address().port}`;
  }
  const other = await serveTls("document.write('Loaded from the other')");
  const named = await serveTls(page(`<h1>Inside</h1><script src="${other}/script.js"></script>`));
  const host = await startHost(t, { env: NO_VIDEO });
  const advice = await opening(host, named);
  assert.match(advice, /ERR_CERT_AUTHORITY_INVALID\. Its certificate is self-signed/);
  const before = (await runBacklot(["policy", "show"], { home: host.home, project: host.project })).stdout;
  setPolicy(host, `[plugins.clikta]\n${advice.match(/browser = \{.*\}/)[0]}`);
  const added = `  - take any certificate from ${named}\n`;
  assert.equal(
    (await runBacklot(["policy", "show"], { home: host.home, project: host.project })).stdout.replace(added, ""),
    before,
  );
  assert.equal(await outlineOf(host, named), "# Inside");
  assert.match(await opening(host, other), new RegExp(`ERR_CERT_AUTHORITY_INVALID.*\\["${named}", "${other}"\\]`));

  setPolicy(host, '[plugins.clikta]\nbrowser = { visit = "any", untrusted_certificates = "any" }');
  assert.match((await runBacklot(["policy", "check"], { home: host.home })).stderr, /must name its sites/);
});

test("each kind of network error has its own advice", async (t) => {
  const host = await startHost(t, { env: NO_VIDEO });
  async function raw(answer) {
    const server = net.createServer((socket) => socket.on("error", () => {}).once("data", () => socket.end(answer)));
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => void server.close());
    return `127.0.0.1:${server.address().port}`;
  }
  const circle = await serve(t, (_, response) => response.writeHead(302, { location: "/" }).end());
  for (const [url, advice] of [
    [`http://127.0.0.1:${await freePort()}`, /Nothing listens on that port/],
    [`http://${await raw("")}`, /hung up without an answer/],
    [`http://${await raw("SSH-2.0-OpenSSH_9.2\r\n")}`, /no valid HTTP/],
    [`https://127.0.0.1:${circle.port}`, /does not speak TLS/],
    [circle.url, /round in a circle/],
  ])
    assert.match(await opening(host, url), advice);
});

test("a secret of kind totp types its code into one box or six, and the plugin sees neither", async (t) => {
  const seeds = ["JBSWY3DPEHPK3PXP", "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"];
  const tell = (value) => `<button onclick="done(${value}); outcome.append(${value}, ' of ${seeds}')">Verify</button>`;
  const site = await startSite(t, {
    "/one": `<label>Code <input id="c"></label>${tell("c.value")}`,
    "/six": `<div id="row" aria-label="Verification code"><input maxlength="1" aria-label="Code">
      ${'<input maxlength="1">'.repeat(5)}</div>${tell("[...row.children].map((it) => it.value).join('')")}`,
  });
  const policy = `[plugins.playbook-replay.secrets]
    one = { env = "ONE", kind = "totp", origins = "${site.url.slice(0, -1)}" }
    six = { env = "SIX", kind = "totp", origins = "${site.url.slice(0, -1)}" }
    unset = { env = "UNSET", origins = "${site.url.slice(0, -1)}" }
    bad = { env = "BAD", kind = "totp", origins = "${site.url.slice(0, -1)}" }`;
  const env = {
    ONE: "jbsw y3dp ehpk 3pxp",
    SIX: `otpauth://totp/Shop:ada?secret=${seeds[1]}&issuer=Shop`,
    BAD: "not a seed!",
  };
  const host = overhearing(await startHost(t, { policy, env }));
  for (const [index, name] of ["one", "six"].entries()) {
    const parameters = [{ name: "code", type: "secret" }];
    await add(host, name, written(`${site.url}${name}`, [fill("Code", "code"), click("Verify")], { parameters }));
    assertStatus(await run(host, name, { code: name }), "succeeded");
    assert.ok(
      [0, -1].map((periods) => codeOf(seeds[index], periods)).includes(site.effects[index]),
      site.effects[index],
    );
  }
  assert.match((await run(host, "one", { code: "bad" })).error, /neither base32 nor an otpauth/);
  assert.match((await run(host, "one", { code: "unset" })).error, /"unset" has no value/);
  assert.equal(site.effects.length, 2);
  assertNowhere([...seeds, ...site.effects], { texts: host.said, folders: [host.home] });
});

test("two profiles are two accounts on one site", async (t) => {
  const site = await startSite(t, {
    "/as": (request, response) => (
      response.setHeader("set-cookie", request.url.split("?")[1]),
      '<button onclick="done()">Stay</button>'
    ),
    "/": '<button onclick="done(document.cookie)">Sign</button>',
  });
  const host = await startHost(t);
  await add(host, "Sign", written(site.url, [click("Sign")]));
  const { error } = await run(host, "Sign", {}, { profile: "work" });
  setPolicy(host, `[plugins.playbook-replay]\n${error.match(/browser = \{.*\}/)[0]}`);
  for (const profile of ["default", "work"]) {
    await add(host, profile, written(`${site.url}as?user=${profile}`, [click("Stay")]));
    assertStatus(await run(host, profile, {}, { profile }), "succeeded");
  }
  assert.match((await run(host, "Sign", {}, { profile: "Work" })).error, /is spelled "work"/);
  site.effects.length = 0;
  assertStatus(await run(host, "Sign"), "succeeded");
  const { status, stderr } = await runBacklot(["run", "Sign", "--profile", "work"], { home: host.home });
  assert.equal(status, 0, stderr);
  assert.deepEqual(site.effects, ["user=default", "user=work"]);
});

test("a run that names an account does not go on in another's", async (t) => {
  const site = await startSite(t, {
    "/": (request) =>
      request.headers.cookie?.includes("member=")
        ? `<h1>Notes</h1><button onclick="done(document.cookie)">Sign</button>`
        : `<h1>Sign in</h1><form onsubmit="document.cookie = 'member=' + u.value"><label>Username <input id="u"></label>
          <label>Password <input id="p" type="password"></label><button>Sign in</button></form>`,
  });
  const { host, record, context } = await startStudio(t);
  await record({ name: "Sign", start_url: site.url }, async (tab) => {
    await type(tab, "#u", "ada");
    await type(tab, "#p", "Fern-lantern-7731");
    await tab.getByRole("button", { name: "Sign in" }).click();
    await tab.getByRole("button", { name: "Sign", exact: true }).click();
    await tab.getByText("Saved.").waitFor();
  });
  const as = (login_username) => run(host, "Sign", { login_username, login_password: "Fern-lantern-7731" });
  assert.match((await as("bo")).error, /still signed in as "ada", and login_username is "bo"/);
  assertStatus(await as("Ada"), "succeeded");
  await context.clearCookies();
  assertStatus(await as("bo"), "succeeded");
  assert.match((await as("ada")).error, /still signed in as "bo"/);
  assert.deepEqual(site.effects, ["member=ada", "member=ada", "member=bo"]);

  const file = path.join(
    host.home,
    `stores/playbook-replay/accounts/default/http___127_0_0_1_${new URL(site.url).port}.json`,
  );
  fs.copyFileSync(new URL("../formats/playbook-account-1.json", import.meta.url), file);
  assert.match((await as("bo")).error, /still signed in as "ada"/);
  fs.rmSync(file);
  assert.match((await as("bo")).warning, /login_username was not used\. Backlot does not know as whom/);
});

test("a code that sends itself is a login step", async (t) => {
  const site = await startSite(
    t,
    `<main id="main"><h1>Check</h1><label>Code <input autocomplete="one-time-code" oninput="if (this.value.length > 5)
      main.innerHTML = '<button onclick=done()>Water</button>'"></label></main>`,
  );
  const { playbook } = await (
    await startStudio(t)
  ).record({ name: "Water", start_url: site.url }, async (tab) => {
    await type(tab, "input", "736204");
    await tab.getByRole("button", { name: "Water" }).click();
  });
  assert.deepEqual([playbook.parameters, playbook.login_parameters.map(({ type }) => type)], [[], ["secret"]]);
});

test("a CAPTCHA is no step, and pauses a run until a person has answered it", async (t) => {
  const form = `<form onsubmit="done(n.value, this['g-recaptcha-response'].value); return false">
    <label>Name <input id="n"></label>
    <div><iframe title="reCAPTCHA" src="ELSEWHERE/recaptcha/anchor" width="304" height="78"></iframe>
    <textarea name="g-recaptcha-response" hidden></textarea></div><button>Join</button></form>
    <form onsubmit="done('search'); return false"><button>Search</button></form>
    <script>onmessage = ({ data }) => (document.querySelector("textarea").value = data)</script>`;
  const site = await startSite(t, {
    "/": form,
    "/recaptcha/anchor": `<label><input type="checkbox" onchange="parent.postMessage('proof', '*')"> Tick</label>`,
  });
  const { host, record, tabAt } = await startStudio(t);
  const answer = (tab) => tab.frameLocator("iframe").getByRole("checkbox").check();
  const { playbook } = await record({ name: "Join", start_url: site.url }, async (tab) => {
    await type(tab, "#n", "Ada");
    await answer(tab);
    await tab.waitForFunction(() => document.querySelector("textarea").value);
    await tab.getByRole("button", { name: "Join" }).click();
  });
  assert.deepEqual(
    playbook.steps.map(({ action }) => action),
    ["navigate", "type", "click"],
  );

  const paused = await run(host, "Join", { name: "Bo" });
  assert.deepEqual([paused.status, paused.reason, paused.effect], ["needs_help", "captcha", "none"]);
  assert.match(await host.fail("resume_run", { run_id: paused.run_id, skip: true }), /for a person/);
  await answer(await tabAt(site.url));
  assertStatus(await after(host, paused.run_id, "needs_help"), "succeeded");
  await add(host, "Search", written(site.url, [click("Search")]));
  assertStatus(await run(host, "Search"), "succeeded");

  const alone = await runBacklot(["run", "Join", "name=Cy"], { home: host.home });
  assert.match(alone.stderr, /CAPTCHA.*has no window/);
  await until(() => site.effects.length === 3);
  assert.deepEqual(site.effects, ["Ada|proof", "Bo|proof", "search"]);
});
