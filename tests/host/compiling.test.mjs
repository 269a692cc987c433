// Nobody waits for a bundled plugin to be compiled, and no client waits long for any other.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { answering, saved } from "../kit/components.mjs";
import { runBacklot, startHost, tempDir, testPlugin, until } from "../support/backlot.mjs";

const compiles = (text) => text.match(/Compiling [0-9a-f]{64}/g)?.length ?? 0;

test("with an empty cache, or one that cannot be written, a bundled plugin's first call compiles nothing", async () => {
  const blocked = path.join(tempDir(), "a file");
  fs.writeFileSync(blocked, "");
  for (const BACKLOT_CACHE of [tempDir(), blocked]) {
    for (const tool of ["clikta_list_recordings", "list_playbooks", "get_all_pending"]) {
      const { status, stderr } = await runBacklot(["call", tool], { env: { BACKLOT_CACHE, BACKLOT_LOG: "debug" } });
      assert.equal(status, 0, stderr);
      assert.equal(compiles(stderr), 0, "`make build` compiles them ahead, and a plain debug build does not");
    }
  }
});

test("three hosts that start together compile a plugin once", async () => {
  const plugins = { hello: await testPlugin("plugins/examples/hello") };
  const env = { BACKLOT_CACHE: tempDir(), BACKLOT_LOG: "debug" };
  const ended = await Promise.all([1, 2, 3].map(() => runBacklot(["plugin", "list"], { plugins, env })));
  for (const { stdout } of ended) assert.match(stdout, /hello/);
  assert.equal(compiles(ended.map(({ stderr }) => stderr).join()), 1);
});

test("a plugin that takes long to compile holds up no client", async (t) => {
  const [plugins, cache, known] = [{ tiny: saved(answering(7)) }, tempDir(), tempDir()];
  const env = { BACKLOT_CACHE: cache };
  await runBacklot(["plugin", "list"], { home: known, plugins, env });
  // Another process now has the turn to compile it, for as long as the test likes.
  const files = fs.readdirSync(path.join(cache, "compiled")).map((name) => path.join(cache, "compiled", name));
  files.filter((file) => !file.endsWith(".lock")).forEach((file) => fs.rmSync(file));
  const hold = "import fcntl, sys; f = open(sys.argv[1]); fcntl.flock(f, fcntl.LOCK_EX); print(flush=True); input()";
  const other = spawn("python3", ["-c", hold, files.find((file) => file.endsWith(".lock"))]);
  t.after(() => other.kill());
  await once(other.stdout, "data");

  const connected = [];
  const meetsNew = async () => {
    const host = await startHost(t, { plugins, env, impatient: true });
    connected.push("another client");
    assert.ok(!(await host.toolNames()).includes("answer"));
    assert.deepEqual(await host.call("get_all_pending"), []);
    assert.match(await host.fail("answer"), /A new plugin is still being compiled.*Call again/);
    return host;
  };
  const meetsKnown = async () => {
    const host = await startHost(t, { home: known, env });
    assert.ok((await host.toolNames()).includes("answer"));
    assert.match(await host.fail("answer"), /tiny is still being compiled.*Nothing was run/);
    return host;
  };
  const meetsCodex = async () => {
    const host = await startHost(t, { plugins, env, impatient: true, name: "codex-mcp-client" });
    connected.push("Codex");
    return host;
  };
  const hosts = await Promise.all([meetsNew(), meetsKnown(), meetsCodex()]);
  assert.deepEqual(connected, ["Codex", "another client"]);
  let told = false;
  hosts[0].client.setNotificationHandler("notifications/tools/list_changed", () => (told = true));
  other.kill("SIGKILL");
  await until(() => told);
  for (const host of hosts) assert.equal(await host.call("answer"), 7);
});
