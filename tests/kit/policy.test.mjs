import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { audit, setPolicy, startProbe } from "../sandbox/support.mjs";
import { filesHolding, ROOT, runBacklot, serve, startHost, tempDir, testPlugin, until } from "../support/backlot.mjs";
import { example, fails, read, sha256, succeeds } from "./support.mjs";

test("an edit applies at once, and a broken one keeps the last good policy", async (t) => {
  const probe = await startProbe(t, "", { env: { PROBE_COLOUR: "teal" } });
  const { host } = probe;
  const digest = sha256(fs.readFileSync(await testPlugin("probe")));
  const offered = async () => (await host.toolNames()).filter((name) => /^(p_)?(do|typed)$/.test(name));

  for (const [keys, tools] of [
    ["enabled = false", []],
    [`sha256 = "${digest.toUpperCase()}"`, ["typed", "do"]],
    [`sha256 = "${"0".repeat(64)}"`, []],
    [`prefix = "p"`, ["p_typed", "p_do"]],
    [`disabled_tools = ["typed"]`, ["do"]],
  ]) {
    probe.regrant(keys);
    assert.deepEqual(await offered(), tools, keys);
  }
  await assert.rejects(host.result("typed", { text: "a" }), /There is no tool/);
  await until(() => host.stderr().includes(`this file's is "${digest}"`));

  probe.regrant(
    `settings = { size = 3, colour = { env = "PROBE_COLOUR" }, shape = { env = "UNSET", default = "round" } }`,
  );
  const settings = { size: 3, colour: "teal", shape: "round" };
  assert.deepEqual(await probe.allowed({ op: "settings" }), settings);
  probe.regrant("setings = {}");
  assert.deepEqual(await probe.allowed({ op: "settings" }), settings);
  await until(() => /line 2[^]*unknown field `setings`[^]*last good policy stays in force/.test(host.stderr()));
  await fails(["mcp"], /line 2/, { home: host.home });
  probe.regrant("");
  assert.deepEqual(await probe.allowed({ op: "settings" }), {});
});

test("a plugin gets only what it both asks for and is granted", async () => {
  const policy = `[plugins.notes]
http = "any"
media = true
browser = { visit = "any" }
routes = { mount = "/notes" }
secrets = { key = { header = "x-key" } }
folders = { notes = { path = "/data/notes" }, more = { path = "/data/more", write = true } }`;
  const shown = await succeeds(["policy", "show"], { policy, plugins: { notes: await example("notes") } });
  assert.equal(shown.split("notes can:\n")[1], "  - keep up to 100MiB in a private store\n  - read /data/notes\n");
  assert.match(shown, /clikta can:[^]*open and act on any site[^]*instruckt can:[^]*\.instruckt in the project/);
});

test("policy check names a fault's line, and warns of what has no effect", async () => {
  await fails(["policy", "check"], /line 3[^]*must start with http/, {
    policy: "[plugins.a]\n\nhttp = ['example.com']",
  });
  const warned = await succeeds(["policy", "check"], {
    policy: "[plugins.clickta]\n[plugins.instruckt]\ndisabled_tools = ['x']",
  });
  assert.match(warned, /Did you mean clikta\?[^]*"x", which instruckt does not declare[^]*is a valid policy/);
  const wide = path.join(tempDir(), "wide.toml");
  fs.writeFileSync(wide, Buffer.from("\ufeffversion = 1", "utf16le"));
  await fails(["policy", "check", wide], /UTF-8/);
});

test("the reference names every key of the schema", async () => {
  const schema = JSON.parse(await succeeds(["policy", "schema"]));
  const keys = Object.values(schema.$defs).flatMap((shape) => Object.keys(shape.properties ?? {}));
  const reference = read(ROOT, "docs/policy.md");
  assert.ok(keys.length > 30);
  assert.deepEqual(
    keys.filter((key) => !new RegExp(`[\`.]${key}[\`.]`).test(reference)),
    [],
  );
});

test("the audit log has every call and denial, no argument, and is rotated", async (t) => {
  const probe = await startProbe(t);
  const { home } = probe.host;
  const site = await serve(t, {});
  await probe.allowed({ op: "log", text: "an argument" });
  await probe.denied({ op: "http", url: `${site.url}/an argument?token=an argument` });
  const lines = audit(home).map(({ plugin, event, name, outcome, policy }) => [plugin, event, name ?? policy, outcome]);
  assert.deepEqual(lines, [
    ["probe", "call", "do", "ok"],
    ["probe", "denial", `http = ["${site.url}"]`, undefined],
    ["probe", "call", "do", "denied"],
  ]);
  assert.deepEqual(filesHolding(path.join(home, "audit"), "argument"), []);

  for (let round = 0; round < 5; round++) {
    fs.appendFileSync(path.join(home, "audit/audit.jsonl"), `${" ".repeat(5 << 20)}{}\n`);
    await probe.host.call("nothing");
  }
  await probe.host.call("nothing");
  assert.deepEqual(fs.readdirSync(path.join(home, "audit")), [
    "audit.1.jsonl",
    "audit.2.jsonl",
    "audit.3.jsonl",
    "audit.jsonl",
  ]);
  assert.equal(audit(home).length, 1);
});

test("a flood of denials cannot push other lines out of the audit log", async (t) => {
  const probe = await startProbe(t);
  await probe.allowed({ op: "denials", count: 2000 });
  assert.ok(probe.denials().length <= 602, `${probe.denials().length} lines`);
  assert.ok(probe.denials().some(({ what }) => /further denials/.test(what)));
});

test("a stored secret is never an argument, and only its owner can read it", async (t) => {
  const site = await serve(t, { "/": "reached" });
  const probe = await startProbe(t, `http = "${site.url}"\nsecrets.key = { stored = "probe.key", header = "x-key" }`);
  const { home } = probe.host;
  const { stderr } = await fails(["secret", "set", "probe.key", "Maple-4417"], /never an argument/, { home });
  assert.doesNotMatch(stderr, /Maple/);
  await fails(["secret", "set", "probe.key"], /empty/, { home, input: "\n" });

  await succeeds(["secret", "set", "probe.key"], { home, input: "\ufeffMaple-4417\r\n" });
  await probe.allowed({ op: "http", url: site.url, secret: "key" });
  assert.equal(site.requests[0].headers["x-key"], "Maple-4417");
  const file = path.join(home, "secrets.json");
  assert.equal(await succeeds(["secret", "list"], { home }), `probe.key\t${file}\n`);
  assert.deepEqual([filesHolding(home, "Maple"), fs.statSync(file).mode & 0o777], [[file], 0o600]);

  await succeeds(["secret", "remove", "probe.key"], { home });
  await probe.refused({ op: "http", url: site.url, secret: "key" }, /backlot secret set probe\.key/);
  await fails(["secret", "remove", "probe.key"], /no secret/, { home });
  assert.deepEqual(filesHolding(home, "Maple"), []);
});

test("a call that comes while the host is reading an edit is under that edit", async (t) => {
  const probe = await startProbe(t);
  // The host reads an edit by itself some 60 ms after it.
  for (let turn = 0; turn < 60; turn++) {
    probe.regrant(`settings.turn = ${turn}`);
    await sleep(58 + (turn % 10));
    assert.deepEqual(await probe.allowed({ op: "settings" }), { turn });
  }
});

test("version 1 of each of the home's files still opens", async (t) => {
  const home = tempDir();
  fs.cpSync(path.join(ROOT, "tests/formats/home-1"), home, { recursive: true });
  const site = await serve(t, { "/": "reached" });
  const host = await startHost(t, {
    home,
    plugins: { probe: await testPlugin("probe") },
    env: { PROBE_SITE: site.url },
  });
  await host.call("do", { op: "http", url: site.url, secret: "key" });
  assert.equal(site.requests[0].headers.authorization, "Bearer a-sample-value");
  assert.equal((await host.call("do", { op: "status", id: "0123456789abcdef" })).result, 42);
  assert.equal((await host.call("sample_tool")).key, "sample");
  assert.deepEqual(Object.keys(audit(home).at(-1)), Object.keys(audit(home)[0]));

  setPolicy(home, "version = 2");
  assert.match((await runBacklot(["policy", "check"], { home })).stderr, /update Backlot/);
});
