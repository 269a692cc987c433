// Secrets in a real Secret Service, on a message bus of the test's own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";

import { startDriver } from "../browser/driver.mjs";
import { startProbe, watchedServer } from "../sandbox/support.mjs";
import { filesHolding, runBacklot, tempDir, until } from "../support/backlot.mjs";

const KEY = "Maple-quartz-5512";

async function startKeyring(t) {
  const folder = tempDir();
  const env = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder };
  const bus = spawn("dbus-daemon", ["--session", "--nofork", "--print-address", `--address=unix:dir=${folder}`], {
    env,
  });
  env.DBUS_SESSION_BUS_ADDRESS = String((await once(bus.stdout, "data"))[0]).trim();
  const daemon = spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], { env });
  daemon.stdin.end("keyring");
  t.after(() => [daemon, bus].forEach((child) => child.kill("SIGKILL")));
  const ask = "--session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames".split(" ");
  await until(() => execFileSync("dbus-send", ask, { env }).includes("org.freedesktop.secrets"));
  return { daemon, env: { DBUS_SESSION_BUS_ADDRESS: env.DBUS_SESSION_BUS_ADDRESS } };
}

test("a secret is kept in the keychain, and one that does not answer holds up no other call", async (t) => {
  const [{ daemon, env }, site] = [await startKeyring(t), await watchedServer(t, { "/": "reached" })];
  const probe = await startProbe(t, `http = "${site.url}"\nsecrets.key = { header = "x-key" }`, { env });
  const set = (input) => runBacklot(["secret", "set", "key"], { home: probe.host.home, env, input });
  assert.match((await set(KEY)).stdout, /kept in the system's keychain/);
  assert.deepEqual(filesHolding(probe.host.home, KEY), []);

  daemon.kill("SIGSTOP");
  // More than the runtime has threads.
  const waiting = Array.from({ length: 20 }, () => probe.allowed({ op: "http", url: site.url, secret: "key" }));
  for (let turn = 0; turn < 20; turn++) assert.ok((await probe.host.toolNames()).length);
  await probe.host.call("list_playbooks");
  assert.deepEqual(site.requests, []);
  daemon.kill("SIGCONT");
  await Promise.all(waiting);
  await set(`${KEY}-new`);
  await probe.allowed({ op: "http", url: site.url, secret: "key" });
  assert.deepEqual([...new Set(site.requests.map(({ headers }) => headers["x-key"]))], [KEY, `${KEY}-new`]);
});

test("a plugin is shown no page while a secret that pages may hold cannot be read", async (t) => {
  const [{ env }, home] = [await startKeyring(t), tempDir()];
  await runBacklot(["secret", "set", "key"], { home, env, input: KEY });
  const policy = '[plugins.driver]\nbrowser = { visit = "any" }\nsecrets.key = { origins = "https://crm.example" }';
  const withoutKeychain = await startDriver(t, { home, policy });
  await assert.rejects(withoutKeychain.open(), /"key" cannot be masked, so no page is shown/);
  assert.ok((await (await startDriver(t, { home, policy, env })).open()).id);
});
