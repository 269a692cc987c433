// What MCP clients need of the server, whichever plugin a tool is from.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { spawnBacklot, startHost, tempDir, testPlugin, until } from "../support/backlot.mjs";

const plugins = { probe: await testPlugin("probe") };
const host = await startHost({ after }, { plugins });
const FORMATS = "date-time date time duration email hostname ipv4 ipv6 uri uri-reference uuid regex".split(" ");

function checkSchema(schema, where) {
  for (const key of ["$ref", "$schema", "oneOf"]) assert.ok(!(key in schema), `${where} has ${key}`);
  assert.ok(!Array.isArray(schema.type), `${where} has several types`);
  assert.ok(!schema.format || FORMATS.includes(schema.format), `${where} has the format ${schema.format}`);
  assert.ok(schema.type !== "array" || schema.items, `${where} has no items`);
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    assert.match(name, /^[\w.-]{1,64}$/);
    checkSchema(property, `${where}.${name}`);
  }
  for (const part of [schema.items ?? [], schema.anyOf ?? []].flat()) checkSchema(part, where);
}

for (const [revision, mode] of [
  ["2025-11-25", "legacy"],
  ["2026-07-28", { pin: "2026-07-28" }],
]) {
  test(`a client of ${revision} lists the tools and calls one`, async (t) => {
    const { client, call, toolNames } = await startHost(t, {
      plugins,
      clientOptions: { versionNegotiation: { mode } },
    });
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    const names = await toolNames();
    for (const name of ["clikta_start_recording", "run_task", "get_all_pending", "typed"])
      assert.ok(names.includes(name), name);
    assert.equal((await call("typed", { text: "hi" })).text, "hi");
  });
}

test("every tool has a name and a schema that all clients take", async () => {
  for (const { name, description, inputSchema } of (await host.client.listTools()).tools) {
    assert.match(name, /^[\w-]{1,48}$/);
    assert.ok(description, name);
    assert.ok(inputSchema.type === "object" && !inputSchema.anyOf, name);
    checkSchema(inputSchema, name);
  }
});

test("listing the bundled tools compiles nothing and starts no browser, even the first time", async (t) => {
  const cache = tempDir();
  const fresh = await startHost(t, { env: { BACKLOT_CACHE: cache } });
  assert.ok((await fresh.toolNames()).length > 20);
  assert.ok(!fs.existsSync(path.join(fresh.home, "profiles")));
  assert.deepEqual(fs.readdirSync(cache), []);
  assert.deepEqual(fs.readdirSync(fresh.project), []);
});

test("arguments are checked first, and JSON in a string is taken where no string fits", async () => {
  const given = { text: "7", itemCount: "7", loud: "true", tags: '["a"]', values: '{"b": 1}' };
  assert.deepEqual(await host.call("typed", given), {
    text: "7",
    itemCount: 7,
    loud: true,
    tags: ["a"],
    values: { b: 1 },
  });
  assert.match(await host.fail("typed", {}), /"text" is a required property/);
  assert.match(await host.fail("typed", { text: "", itemCount: "many" }), /itemCount .*integer/);
  assert.match(await host.fail("typed", { text: "", tag: [] }), /Did you mean tags\?/);
  await assert.rejects(host.result("typde"), /no tool "typde". Did you mean typed\?/);
});

test("progress arrives in order, and a cancelled call ends", async () => {
  const [reports, cancel] = [[], new AbortController()];
  const json = [
    { op: "progress", count: 1, text: "Begun" },
    { op: "sleep", ms: 25_000 },
    { op: "write", path: "late", text: "x" },
  ];
  const onprogress = (report) => (reports.push(report), cancel.abort());
  await assert.rejects(host.result("do", { op: "all", json }, { onprogress, signal: cancel.signal }));
  assert.deepEqual(reports, [{ progress: 1, total: 100, message: "Begun" }]);
  await until(() => fs.readFileSync(path.join(host.home, "audit/audit.jsonl"), "utf8").includes("cancelled"));
  assert.equal(await host.call("do", { op: "read", path: "late" }), null);
});

test("standard output carries only MCP, junk input costs nothing, and a bad request is answered", async (t) => {
  const { child, done, output } = spawnBacklot([], { plugins });
  t.after(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const answerTo = async (id) => {
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      if (message.id === id) return message;
    }
  };
  send({
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "raw", version: "1" } },
  });
  assert.equal((await answerTo(1)).result.protocolVersion, "2024-11-05");
  send({ method: "notifications/initialized" });
  child.stdin.write(Buffer.concat([Buffer.from('not json\n{"half":\n\n[]\n'), Buffer.from([0xff, 0xfe, 10])]));
  send({ id: 2, method: "no/such" });
  assert.equal((await answerTo(2)).error.code, -32601);
  const unreadable = {
    "half an emoji": '"\\ud83d"',
    "a huge number": "1e999",
    "deep nesting": "[".repeat(200) + "]".repeat(200),
  };
  for (const [id, value] of Object.entries(unreadable)) {
    child.stdin.write(
      `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"do","arguments":{"text":${value}}},"id":"${id}"}\n`,
    );
    const { code, message } = (await answerTo(id)).error;
    assert.equal(code, -32700);
    assert.match(message, /tools\/call request cannot be read: .+ at line 1 column \d+/);
  }
  send({ id: 3, method: "tools/call", params: { name: "do", arguments: { op: "log", text: "for the author" } } });
  assert.equal((await answerTo(3)).result.isError, false);
  child.stdin.end();
  assert.equal((await done).status, 0);
  assert.match(output.stderr, /probe.*for the author/);
  assert.doesNotMatch(output.stdout, /for the author/);
});
