// MCP over HTTP: the endpoints, and who gets through to them.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";

import { ROOT, filesHolding, freePort, runBacklot, startHost, testPlugin, textOf, until } from "../support/backlot.mjs";
import { bearer, connect, initialize, makeToken, publishEndpoint, send, signIn, startDashboard } from "./support.mjs";

const PUBLIC = "https://backlot.example";
const stops = [];
let up, token, mcp;

before(async () => {
  const options = { plugins: { probe: await testPlugin("probe") }, args: ["--public-url", PUBLIC] };
  up = await startDashboard({ after: (stop) => stops.push(stop) }, options);
  [token, mcp] = [await makeToken(up), `${up.url}/mcp`];
});
after(() => Promise.all(stops.map((stop) => stop())));

for (const [revision, mode] of [
  ["2025-11-25", "legacy"],
  ["2026-07-28", { pin: "2026-07-28" }],
]) {
  test(`a token from the command line calls tools under ${revision}`, async (t) => {
    const client = await connect(t, mcp, bearer(token), { versionNegotiation: { mode } });
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    const result = await client.callTool({ name: "typed", arguments: { text: "over HTTP" } });
    assert.equal(JSON.parse(textOf(result)).text, "over HTTP");
  });
}

test("a plugin's endpoint has only its own tools, and takes only its own token", async (t) => {
  const [first, second] = [await publishEndpoint(up, "first"), await publishEndpoint(up, "second")];
  const narrow = await makeToken(up, "narrow", "--endpoint", first);
  const client = await connect(t, up.url + first, bearer(narrow));
  assert.deepEqual(
    (await client.listTools()).tools.map((tool) => tool.name),
    ["only"],
  );
  assert.equal(JSON.parse(textOf(await client.callTool({ name: "only" }))).key, "first");
  await assert.rejects(client.callTool({ name: "typed", arguments: { text: "" } }), /no tool/);
  assert.deepEqual((await client.listResourceTemplates()).resourceTemplates, []);

  for (const [endpoint, wrong] of [
    ["/mcp", narrow],
    [second, narrow],
    [first, token],
  ]) {
    assert.equal((await initialize(up.url + endpoint, wrong)).status, 401, endpoint);
  }
  await up.command("call", "do", "--op", "withdraw", "--id", "first");
  assert.equal((await initialize(up.url + first, narrow)).status, 404);
  assert.match((await up.command("token", "create", "late", "--endpoint", first)).stderr, /no MCP endpoint/);
});

test("a missing, guessed or misplaced token gets 401 and the way to the metadata", async () => {
  const metadata = `resource_metadata="${up.url}/.well-known/oauth-protected-resource/mcp", scope="mcp"`;
  const [missing, guessed] = [await initialize(mcp), await initialize(mcp, `backlot_at_${"0".repeat(64)}`)];
  assert.deepEqual([missing.status, missing.headers["www-authenticate"]], [401, `Bearer ${metadata}`]);
  assert.deepEqual(
    [guessed.status, guessed.headers["www-authenticate"]],
    [401, `Bearer error="invalid_token", ${metadata}`],
  );
  assert.equal((await initialize(`${mcp}?access_token=${token}`)).status, 401);
  assert.equal((await initialize(`${mcp}/probe/unknown`)).status, 401);
  assert.equal((await initialize(mcp, undefined, await signIn(up))).status, 401);
});

test("a foreign Host or Origin gets 403, with a token or without", async () => {
  const origins = ["https://other.example", "http://127.0.0.1:1", "null"].map((origin) => ({ origin }));
  for (const headers of [{ host: "other.example" }, { host: "other.example@127.0.0.1" }, ...origins]) {
    for (const held of [token, undefined])
      assert.equal((await initialize(mcp, held, headers)).status, 403, JSON.stringify(headers));
  }
  assert.equal((await initialize(mcp, token, { origin: up.url })).status, 200);
});

test("a token is kept only as a hash, and ends when it expires", async () => {
  const brief = await makeToken(up, "brief", "--days", "1");
  assert.equal((await initialize(mcp, brief)).status, 200);
  assert.deepEqual(filesHolding(up.home, brief.slice(-64)), []);
  const file = path.join(up.home, "access/connections.json");
  const stored = JSON.parse(fs.readFileSync(file));
  stored.connections.find(({ name }) => name === "brief").access.expires = new Date(0);
  fs.writeFileSync(file, JSON.stringify(stored));
  assert.equal((await initialize(mcp, brief)).status, 401);
});

test("a session belongs to one token, and revoking that closes its stream", async () => {
  const doomed = await makeToken(up, "doomed");
  const session = (await initialize(mcp, doomed)).headers["mcp-session-id"];
  const listen = (held) =>
    fetch(mcp, {
      headers: { accept: "text/event-stream", "mcp-session-id": session, authorization: `Bearer ${held}` },
    });
  assert.equal((await listen(token)).status, 404);
  const stream = await listen(doomed);
  assert.equal(stream.status, 200);

  const [id] = (await up.command("token", "list")).stdout.match(/^\w+(?=\t.*doomed$)/m);
  assert.equal((await up.command("token", "revoke", id)).status, 0);
  assert.equal((await initialize(mcp, doomed)).status, 401);
  await stream.text();
  assert.match((await up.command("token", "revoke", id)).stderr, /Nothing has that id/);
});

test("a body over 4 MiB is refused", async () => {
  const headers = { authorization: `Bearer ${token}`, accept: "application/json, text/event-stream" };
  assert.equal((await send(mcp, { json: "x".repeat(4 << 20), headers })).status, 413);
});

test("through the public URL, the metadata names it and only public plugins need no sign-in", async () => {
  const host = new URL(PUBLIC).host;
  for (const headers of [{ host }, { "x-forwarded-host": host }]) {
    const { json } = await send(`${up.url}/.well-known/oauth-protected-resource/mcp`, { headers });
    assert.deepEqual([json.resource, json.authorization_servers], [`${PUBLIC}/mcp`, [PUBLIC]]);
    assert.equal((await initialize(mcp, token, { ...headers, origin: PUBLIC })).status, 200);
    assert.match(
      (await send(`${up.url}/api/annotations`, { headers })).json.error,
      /public URL without a sign-in\. Its owner can allow/,
    );
    assert.match((await send(`${up.url}/clikta/share/unknown/`, { headers })).json.error, /no such page/);
  }
  assert.deepEqual((await send(`${up.url}/api/annotations`)).json, []);
  const signedIn = await send(up.links[1].replace(PUBLIC, up.url), { headers: { host } });
  assert.match(signedIn.headers["set-cookie"][0], /; Secure/);
});

test("a public URL must be an https origin", async () => {
  for (const [url, why] of [
    ["http://backlot.example", /https:/],
    [`${PUBLIC}/path`, /no path/],
    ["backlot", /like https/],
  ]) {
    const { status, stderr } = await runBacklot(["up", "--public-url", url]);
    assert.equal(status, 2);
    assert.match(stderr, why);
  }
});

test("a stdio host points to `backlot up`, and gives the port up to it", async (t) => {
  const env = { BACKLOT_PORT: String(await freePort()) };
  const [{ home, project }, url] = [await startHost(t, { env }), `http://127.0.0.1:${env.BACKLOT_PORT}`];
  assert.match((await until(() => send(`${url}/dashboard`).catch(() => null))).json.error, /Run `backlot up`/);

  const first = await startDashboard(t, { home, project, env });
  assert.equal(first.url, url);
  assert.equal((await initialize(`${url}/mcp`)).status, 401);
  const second = await startDashboard(t, { home, project, env });
  assert.equal(second.url, url);
  assert.equal((await send(`${url}/dashboard/plugins`, { headers: await signIn(second) })).status, 200);
});

test("a project comes back to the port that version 1 of its file remembers", async (t) => {
  const env = { BACKLOT_PORT: undefined };
  const { home, project, stop } = await startDashboard(t, { env });
  await stop();
  const file = fs.readdirSync(path.join(home, "ports")).find((name) => name.endsWith(".json"));
  const [sample, port] = [fs.readFileSync(path.join(ROOT, "tests/formats/port-1.json"), "utf8"), await freePort()];
  fs.writeFileSync(path.join(home, "ports", file), sample.replace("7420", port));
  assert.equal((await startDashboard(t, { home, project, env })).url, `http://127.0.0.1:${port}`);
});
