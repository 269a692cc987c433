import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { setPolicy } from "../sandbox/support.mjs";
import { startHost, tempDir, testPlugin, until } from "../support/backlot.mjs";
import { example, succeeds } from "./support.mjs";

function put(home, name, content) {
  fs.mkdirSync(path.join(home, "plugins"), { recursive: true });
  fs.writeFileSync(path.join(home, "plugins", name), content);
}
const bytesOf = async (file) => fs.readFileSync(await file);
const has = async (host, tool) => (await host.toolNames()).includes(tool);

for (const mode of ["legacy", { pin: "2026-07-28" }]) {
  test(`a client of ${mode.pin ?? "the handshake"} hears of a plugin that comes and goes`, async (t) => {
    let heard;
    const onChanged = (_, tools) => (heard = tools?.map((tool) => tool.name));
    const clientOptions = { versionNegotiation: { mode }, listChanged: { tools: { debounceMs: 0, onChanged } } };
    const hello = await bytesOf(example("hello"));
    const host = await startHost(t, { clientOptions });
    assert.equal(host.client.getNegotiatedProtocolVersion(), mode.pin ?? "2025-11-25");
    assert.ok(!(await has(host, "hello_greet")));

    const copied = performance.now();
    put(host.home, "hello.wasm", hello);
    await until(() => heard?.includes("hello_greet"));
    t.diagnostic(`live ${Math.round(performance.now() - copied)} ms after the copy`);
    assert.equal(await host.call("hello_greet", { name: "you" }), "Hello, you.");

    fs.rmSync(path.join(host.home, "plugins/hello.wasm"));
    await until(() => !heard.includes("hello_greet"));
    await assert.rejects(host.result("hello_greet", { name: "you" }), /There is no tool/);
  });
}

test("replacing or removing a plugin leaves its running calls alone", async (t) => {
  const [probe, hello] = [await testPlugin("probe"), await bytesOf(example("hello"))];
  const host = await startHost(t, {
    plugins: { replaced: probe, removed: probe },
    policy: "plugins.removed.prefix = 'r'",
  });
  const json = [
    { op: "log", text: "waiting" },
    { op: "watch", path: "go", text: "none", ms: 600_000 },
    { op: "read", path: "go" },
  ];
  const running = ["do", "r_do"].map((tool) => host.call(tool, { op: "all", json }));
  await until(() => host.stderr().match(/: waiting/g)?.length === 2);

  put(host.home, "replaced.wasm", hello);
  fs.rmSync(path.join(host.home, "plugins/removed.wasm"));
  await until(async () => (await has(host, "hello_greet")) && !(await has(host, "do")) && !(await has(host, "r_do")));
  for (const name of ["replaced", "removed"]) {
    const store = tempDir();
    fs.writeFileSync(path.join(store, "go"), name);
    fs.cpSync(store, path.join(host.home, "stores", `${name}.next`), { recursive: true });
    fs.renameSync(path.join(host.home, "stores", `${name}.next`), path.join(host.home, "stores", name));
  }
  assert.deepEqual(await Promise.all(running), ["replaced", "removed"]);
});

test("a broken, half-copied or clashing plugin is skipped with a reason, and the rest go on", async (t) => {
  const [hello, notes] = [await bytesOf(example("hello")), await bytesOf(example("notes"))];
  const host = await startHost(t, { plugins: { hello: await example("hello") } });
  const { home } = host;
  await host.toolNames();
  const skipped = {
    "half.wasm": [notes.subarray(0, notes.length / 2), /half is skipped.*not a whole Backlot plugin/],
    "empty.wasm": ["", /empty is skipped/],
    "text.wasm": ["<html>Not found</html>", /text is skipped/],
    "module.wasm": [Buffer.from("0061736d01000000", "hex"), /module is skipped.*component/],
    "bare.wasm": [Buffer.from("0061736d0d000100", "hex"), /bare is skipped.*exports no function that can be a tool/],
    "a-copy.wasm": [hello, /a-copy is skipped.*hello already has the tool hello_greet/],
    "Clikta.WASM": [notes, /clikta is skipped.*Another plugin has that name/],
    "my notes.wasm": [notes, /my notes is skipped.*not a plugin's name/],
  };
  for (const [file, [content]] of Object.entries(skipped)) put(home, file, content);
  for (const [, reason] of Object.values(skipped)) await until(() => reason.test(host.stderr()), `${reason}`);
  assert.equal(await host.call("hello_greet", { name: "you" }), "Hello, you.");
  assert.ok(!(await has(host, "search_notes")));

  fs.appendFileSync(path.join(home, "plugins/half.wasm"), notes.subarray(notes.length / 2));
  await until(() => has(host, "search_notes"));

  await t.test("the earlier one stays after a restart, and a prefix lets both in", async () => {
    assert.match(await succeeds(["plugin", "list"], { home }), /^hello .* 1 tool$[^]*^a-copy .*not in use/m);
    setPolicy(home, "plugins.a-copy.prefix = 'other'");
    assert.equal(await host.call("other_hello_greet", { name: "you" }), "Hello, you.");
  });

  await t.test("a new version cannot take a later plugin's tool", async () => {
    put(home, "hello.wasm", notes);
    await until(() => /hello is skipped.*half already has the tool search_notes/.test(host.stderr()));
    assert.match(await host.fail("search_notes", { text: "a" }), /half may not use the folder/);
  });
});

test("a plugin offers tools, resources, prompts, routes, jobs and commands", async (t) => {
  const host = await startHost(t, {
    plugins: { probe: await testPlugin("probe") },
    policy: "plugins.probe.routes.mount = '/p'",
  });
  assert.equal((await host.client.readResource({ uri: "probe://things/7" })).contents[0].text, "7");
  const { messages } = await host.client.getPrompt({ name: "ask", arguments: { topic: "maples" } });
  assert.equal(messages[0].content.text, "About maples?");
  assert.equal((await (await fetch(`${await host.call("do", { op: "base_url" })}/a`)).json()).path, "/a");
  const id = await host.call("do", { op: "start", json: [{ op: "increment", path: "count" }] });
  assert.equal((await host.call("do", { op: "status", id, ms: 25_000 })).result, 1);
  const echoed = JSON.parse(await succeeds(["echo", "words", "a=b"], { home: host.home }));
  assert.deepEqual([echoed.text, echoed.values], ["words", { a: "b" }]);
});

test("a damaged index or compile cache is made again", async () => {
  const [home, cache] = [tempDir(), tempDir()];
  const options = { home, plugins: { hello: await example("hello") }, env: { BACKLOT_CACHE: cache } };
  const greet = async () =>
    assert.equal(await succeeds(["call", "hello_greet", "--name", "you"], options), "Hello, you.\n");
  await greet();
  const compiled = fs.readdirSync(path.join(cache, "compiled")).find((file) => file.endsWith(".cwasm"));
  fs.truncateSync(path.join(cache, "compiled", compiled), 5000);
  fs.writeFileSync(path.join(home, "plugin-index.json"), '{"version":1,"fi');
  await greet();
});
