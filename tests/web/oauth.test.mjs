// The authorization server, step by step, and each way of getting a step wrong.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";

import { ROOT, filesHolding, tempDir, testPlugin } from "../support/backlot.mjs";
import { audit, openDashboard } from "./browser.mjs";
import { CALLBACK, initialize, publishEndpoint, registerClient, send, signIn, startDashboard } from "./support.mjs";

const stops = [];
let up, owner;

before(async () => {
  up = await startDashboard({ after: (stop) => stops.push(stop) }, { plugins: { probe: await testPlugin("probe") } });
  owner = await signIn(up);
});
after(() => Promise.all(stops.map((stop) => stop())));

const opens = async (token, endpoint = "/mcp") => (await initialize(up.url + endpoint, token)).status;
const refused = (answer, error, status = 400) => assert.deepEqual([answer.status, answer.json?.error], [status, error]);

test("both metadata documents name the address that was asked", async () => {
  for (const origin of [up.url, up.url.replace("127.0.0.1", "localhost")]) {
    const read = async (name) =>
      (await send(`${up.url}/.well-known/${name}`, { headers: { host: new URL(origin).host } })).json;
    for (const [suffix, endpoint] of [
      ["", "/mcp"],
      ["/mcp", "/mcp"],
      ["/mcp/probe/a", "/mcp/probe/a"],
    ]) {
      const { resource, authorization_servers } = await read(`oauth-protected-resource${suffix}`);
      assert.deepEqual([resource, authorization_servers], [origin + endpoint, [origin]]);
    }
    const server = await read("oauth-authorization-server");
    assert.deepEqual([server.issuer, server.code_challenge_methods_supported], [origin, ["S256"]]);
  }
});

test("consent gives tokens for one endpoint, which are kept only as hashes", async () => {
  const endpoint = await publishEndpoint(up, "narrow");
  const client = await registerClient(up, { endpoint });
  const { code, ...rest } = await client.decided(owner);
  assert.deepEqual(rest, { state: "a&b", iss: up.url });
  const { json, headers } = await client.redeem(code);
  assert.deepEqual([json.token_type, json.expires_in, headers["cache-control"]], ["Bearer", 3600, "no-store"]);
  assert.deepEqual([await opens(json.access_token, endpoint), await opens(json.access_token)], [200, 401]);
  assert.equal(await opens(json.refresh_token, endpoint), 401);
  refused(await client.refresh(json.refresh_token, { resource: `${up.url}/mcp` }), "invalid_grant");
  for (const secret of [code, json.access_token, json.refresh_token, owner.cookie]) {
    assert.deepEqual(filesHolding(up.home, secret.slice(-64)), []);
  }
});

test("only the signed-in owner, from the dashboard's own page, decides, and only once", async () => {
  const client = await registerClient(up);
  const consent = await client.consentUrl();
  const allow = async (headers) => (await send(consent, { form: { decision: "allow" }, headers })).status;
  assert.equal((await send(consent)).status, 401);
  assert.equal(await allow({ origin: up.url }), 401);
  assert.equal(await allow({ cookie: owner.cookie }), 403);
  for (const origin of ["https://other.example", "http://127.0.0.1:1", "null"])
    assert.equal(await allow({ ...owner, origin }), 403);
  assert.match((await send(consent, { headers: owner })).headers["content-security-policy"], /frame-ancestors 'none'/);
  const decide = async (decision) => (await send(consent, { form: { decision }, headers: owner })).headers.location;
  const back = await decide("allow");
  assert.match(back, /code=/);
  assert.deepEqual([await decide("allow"), await decide("deny")], [back, undefined]);

  const denied = await client.decided(owner, "deny");
  assert.deepEqual([denied.error, denied.code], ["access_denied", undefined]);
});

test("a client that says localhost is sent to where the owner is signed in", async () => {
  const local = up.url.replace("127.0.0.1", "localhost");
  const client = await registerClient(up);
  const asked = await send(client.authorizeUrl({ resource: `${local}/mcp` }), {
    headers: { host: new URL(local).host },
  });
  assert.equal(new URL(asked.headers.location).origin, up.url);
  const allowed = await send(asked.headers.location, { form: { decision: "allow" }, headers: owner });
  assert.equal(new URL(allowed.headers.location).searchParams.get("iss"), local);
});

test("a reused code is refused, and ends the tokens that it gave", async () => {
  const client = await registerClient(up);
  const { code } = await client.decided(owner);
  const { json } = await client.redeem(code);
  refused(await client.redeem(code), "invalid_grant");
  assert.equal(await opens(json.access_token), 401);
});

test("a wrong verifier, client, redirect or resource is refused, and spends the code", async () => {
  const [client, other] = [await registerClient(up), await registerClient(up)];
  for (const [change, error] of [
    [{ code_verifier: "x".repeat(43) }, "invalid_grant"],
    [{ code_verifier: undefined }, "invalid_grant"],
    [{ client_id: other.id }, "invalid_grant"],
    [{ redirect_uri: `${CALLBACK}/other` }, "invalid_grant"],
    [{ resource: `${up.url}/mcp/probe/narrow` }, "invalid_target"],
  ]) {
    const { code } = await client.decided(owner);
    refused(await client.redeem(code, change), error);
    refused(await client.redeem(code), "invalid_grant");
  }
  refused(await client.redeem("x", { grant_type: "client_credentials" }), "unsupported_grant_type");
  refused(await client.redeem("x", { client_id: "unknown" }), "invalid_client", 401);
});

test("the browser is never sent to an unregistered redirect, nor on to a stranger's site", async () => {
  const [client, remote] = [
    await registerClient(up),
    await registerClient(up, { redirect: "https://app.example/back" }),
  ];
  for (const url of [
    client.authorizeUrl({ redirect_uri: "https://other.example/callback" }),
    client.authorizeUrl({ client_id: "unknown" }),
    client.authorizeUrl({ client_id: undefined }),
    client.authorizeUrl({ state: "x".repeat(2049) }),
    remote.authorizeUrl({ code_challenge: undefined }),
  ]) {
    const { status, headers } = await send(url);
    assert.deepEqual([status, headers.location], [400, undefined]);
  }
});

test("a request without S256, or for another server, goes back to the client as an error", async () => {
  const client = await registerClient(up);
  for (const [change, error] of [
    [{ code_challenge: undefined }, "invalid_request"],
    [{ code_challenge_method: "plain" }, "invalid_request"],
    [{ response_type: "token" }, "unsupported_response_type"],
    [{ resource: "https://other.example/mcp" }, "invalid_target"],
    [{ resource: `${up.url}/mcp/probe/unknown` }, "invalid_target"],
  ]) {
    const back = new URL((await send(client.authorizeUrl(change))).headers.location);
    assert.deepEqual([back.origin + back.pathname, back.searchParams.get("error")], [CALLBACK, error]);
  }
});

/** Makes it as if the grace of every traded refresh token had run out. */
function endGrace() {
  const file = path.join(up.home, "access/connections.json");
  const stored = JSON.parse(fs.readFileSync(file));
  for (const token of stored.connections.flatMap((it) => it.just_traded ?? [])) token.expires = new Date(0);
  fs.writeFileSync(file, JSON.stringify(stored));
}

/** Has each window refresh at once, and gives their new tokens, which all work. */
async function refreshAll(client, ...windows) {
  const answers = await Promise.all(windows.map((tokens) => client.refresh(tokens.refresh_token)));
  for (const { status, text, json } of answers)
    assert.deepEqual([status, await opens(json.access_token)], [200, 200], text);
  return answers.map(({ json }) => json);
}

async function assertEnded(client, ...windows) {
  for (const tokens of windows) {
    assert.equal(await opens(tokens.access_token), 401);
    refused(await client.refresh(tokens.refresh_token), "invalid_grant");
  }
}

test("two windows that refresh the same token both go on, each with its own", async () => {
  const client = await registerClient(up);
  const first = await client.tokens(owner);
  let [one, other] = await refreshAll(client, first, first);
  for (let round = 0; round < 3; round++) {
    endGrace();
    [one] = await refreshAll(client, one);
    assert.equal(await opens(other.access_token), 200);
  }
  endGrace();
  await refreshAll(client, other, one);
});

test("two windows that share one stored token go on, whichever stores its own last", async () => {
  const client = await registerClient(up);
  let stored = await client.tokens(owner);
  for (const last of [0, 1, 0]) {
    stored = (await refreshAll(client, stored, stored))[last];
    endGrace();
  }
  const [one] = await refreshAll(client, stored);
  await refreshAll(client, one);
  assert.equal(await opens(one.access_token), 200);
});

test("a replay after the grace, or by another client, ends the connection for every window", async () => {
  const [client, other] = [await registerClient(up), await registerClient(up)];
  for (const replaying of [client, other]) {
    const first = await client.tokens(owner);
    refused(await other.refresh(first.refresh_token), "invalid_grant");
    const windows = await refreshAll(client, first, first);
    if (replaying === client) endGrace();
    refused(await replaying.refresh(first.refresh_token), "invalid_grant");
    await assertEnded(client, first, ...windows);
  }
});

test("revoking any token of a connection ends them all", async () => {
  for (const kind of ["access_token", "refresh_token"]) {
    const client = await registerClient(up);
    for (const which of [0, 1, 2]) {
      const first = await client.tokens(owner);
      const all = [first, ...(await refreshAll(client, first, first))];
      assert.equal((await send(`${up.url}/oauth/revoke`, { form: { token: all[which][kind] } })).status, 200);
      await assertEnded(client, ...all);
    }
  }
});

test("an app gets its code at its own scheme, and at no other address than it registered", async () => {
  for (const redirect of [
    "cursor://anysphere.cursor-mcp/oauth/callback",
    "vscode://a.b/back?x=1",
    "com.example.app:/back",
  ]) {
    const client = await registerClient(up, { redirect });
    for (const change of [
      { redirect_uri: `${redirect}/more` },
      { redirect_uri: `x${redirect}` },
      { response_type: "token" },
    ]) {
      const { status, headers } = await send(client.authorizeUrl(change));
      assert.deepEqual([status, headers.location], [400, undefined]);
    }
    const { location } = (await send(await client.consentUrl(), { form: { decision: "allow" }, headers: owner }))
      .headers;
    assert.ok(location.startsWith(redirect), location);
    const { json } = await client.redeem(new URL(location).searchParams.get("code"));
    assert.equal(await opens(json.access_token), 200);
  }
});

test("the consent page names an app's scheme, not its host, and the browser sets off for it", async (t) => {
  const { up, page } = await openDashboard(t);
  const redirect = `backlot-test-editor://localhost/${"back".repeat(30)}`;
  const client = await registerClient(up, { redirect });
  await page.goto(client.authorizeUrl());
  const shown = await page.locator("dd").last().innerText();
  assert.deepEqual(shown.split("\n"), ["Whichever app opens backlot-test-editor: links An app", redirect]);
  await audit(page, "consent-app");
  const leaving = page.waitForRequest((request) => request.url().startsWith(redirect));
  await page.getByRole("button", { name: "Allow" }).click({ noWaitAfter: true });
  assert.equal((await client.redeem(new URL((await leaving).url()).searchParams.get("code"))).status, 200);
});

test("a registration keeps only safe redirects, and has limits", async (t) => {
  const fresh = await startDashboard(t);
  const register = (json) => send(`${fresh.url}/oauth/register`, { json: { redirect_uris: [CALLBACK], ...json } });
  for (const uri of [
    "http://app.example/back",
    "javascript:alert(1)",
    "javascript://x/%0aalert(1)",
    "data:text/html,x",
    "file:///back",
    "https://app.example/#x",
    "back",
  ]) {
    refused(await register({ redirect_uris: [uri] }), "invalid_redirect_uri");
  }
  refused(await register({ redirect_uris: Array(11).fill(CALLBACK) }), "invalid_redirect_uri");
  for (const client_name of ["x".repeat(101), "a\nb", 5])
    refused(await register({ client_name }), "invalid_client_metadata");
  refused(await register({ padding: "x".repeat(16 << 10) }), "invalid_client_metadata", 413);
  assert.deepEqual((await register({ redirect_uris: ["file:///back", CALLBACK] })).json.redirect_uris, [CALLBACK]);

  for (let waiting = 1; waiting < 100; waiting++) assert.equal((await register()).status, 201);
  refused(await register(), "temporarily_unavailable", 429);
});

test("after 20 wrong guesses a client must wait, and others need not", async () => {
  const [client, other] = [await registerClient(up), await registerClient(up)];
  for (let guess = 0; guess < 20; guess++) refused(await client.redeem(`guess-${guess}`), "invalid_grant");
  refused(await client.redeem("guess"), "temporarily_unavailable", 429);
  assert.equal(await opens((await other.tokens(owner)).access_token), 200);
});

test("a sign-in link works once, and guesses are limited", async (t) => {
  const fresh = await startDashboard(t);
  const [cookie] = (await send(fresh.links[0])).headers["set-cookie"];
  for (const attribute of ["HttpOnly", "SameSite=Lax", "Path=/dashboard"])
    assert.ok(cookie.includes(attribute), cookie);
  for (let guess = 0; guess < 20; guess++) {
    const { status, headers } = await send(fresh.links[0]);
    assert.deepEqual([status, headers["set-cookie"]], [403, undefined]);
  }
  assert.equal((await send(fresh.links[0])).status, 429);
});

test("version 1 of the stored files still opens", async (t) => {
  const home = tempDir();
  fs.mkdirSync(path.join(home, "access"));
  for (const name of ["owner", "clients", "connections"]) {
    fs.copyFileSync(path.join(ROOT, `tests/formats/access-${name}-1.json`), path.join(home, `access/${name}.json`));
  }
  fs.copyFileSync(path.join(ROOT, "tests/formats/ticket-key-1.json"), path.join(home, "ticket-key.json"));
  const old = await startDashboard(t, { home });
  assert.equal((await send(`${old.url}/~0ccfda85d368870024b766517f006f5e/api/annotations`)).status, 200);
  assert.equal((await send(`${old.url}/dashboard/sign-in?code=sample-link`)).status, 303);
  assert.equal((await initialize(`${old.url}/mcp`, "sample-access")).status, 200);
  const form = { grant_type: "refresh_token", client_id: "sample-client", refresh_token: "sample-refresh" };
  for (const window of ["one", "another"])
    assert.equal((await send(`${old.url}/oauth/token`, { form })).status, 200, window);
});
