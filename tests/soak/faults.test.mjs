// A machine that misbehaves. Disks are made in a mount namespace of the host's own, so this needs Linux.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { assertStatus, run } from "../playbook/support.mjs";
import { freePort, prepare, processesOf, serve, spawnBacklot, startHost, tempDir, until } from "../support/backlot.mjs";
import { postNote, startDesk } from "./support.mjs";

/** Runs a shell command, which may mount things, and then the host. */
const afterMounting = (script) => ["unshare", "--map-root-user", "--mount", "sh", "-c", `${script} && exec "$@"`, "sh"];

test("on a full disk each plugin says so and loses nothing, and works once there is room", async (t) => {
  const [port, { home, project }] = [await freePort(), prepare()];
  const stores = path.join(home, "stores");
  const through = afterMounting(
    `mkdir ${stores} && mount -t tmpfs -o size=4m tmpfs ${stores} &&
    mkdir ${stores}/project && mount --bind ${stores}/project ${project}`,
  );
  const host = await startHost(t, { home, project, through, env: { BACKLOT_PORT: String(port) } });
  const site = await startDesk(t, host);
  const { recordingId } = await host.call("clikta_start_recording", { name: "Full", toolUrl: site.url });
  assert.equal((await postNote(port, "Before")).status, 201);

  const ballast = `/proc/${host.pid}/root${stores}/ballast`;
  assert.throws(() => fs.writeFileSync(ballast, Buffer.alloc(8 << 20)), /ENOSPC/);
  const full = /disk is full|No space left/i;
  assert.match(await host.fail("clikta_type", { role: "textbox", value: "lost" }), full);
  assert.match((await (await postNote(port, "During")).json()).error, full);
  assert.match((await run(host, "Send", { token: "during" })).error, full);
  assert.deepEqual(site.effects, []);

  fs.rmSync(ballast);
  assert.equal((await host.call("clikta_type", { role: "textbox", value: "kept" })).eventOrder, 2);
  assert.equal((await host.call("clikta_get_recording", { recordingId })).steps[1].value, "kept");
  assert.equal((await postNote(port, "After")).status, 201);
  assert.deepEqual((await host.call("get_all_pending")).map(({ comment }) => comment).sort(), ["After", "Before"]);
  assertStatus(await run(host, "Send", { token: "after" }), "succeeded");
});

test("with a read-only home the host starts, names the cause, and does what needs no writing", async (t) => {
  const home = tempDir();
  const host = await startHost(t, { home, through: afterMounting(`mount -t tmpfs -o ro tmpfs ${home}`) });
  assert.match(await host.fail("clikta_start_recording", { name: "Nowhere" }), /read-only/i);
  assert.deepEqual(await host.call("get_all_pending"), []);
  assert.deepEqual(await host.call("clikta_list_recordings"), []);
});

test("a damaged compile cache is mended", async (t) => {
  const cache = tempDir();
  const ask = async () => {
    const host = await startHost(t, { env: { BACKLOT_CACHE: cache } });
    assert.deepEqual(await host.call("get_all_pending"), []);
    await host.stop();
  };
  await ask();
  const [file] = fs
    .readdirSync(cache, { recursive: true })
    .filter((name) => name.endsWith(".cwasm"))
    .map((name) => path.join(cache, name));
  const sound = fs.readFileSync(file);
  fs.writeFileSync(file, Buffer.from(sound).fill(0xcc, 4096, sound.length >> 1));
  await ask();
  assert.ok(fs.readFileSync(file).equals(sound));
});

test("a client that vanishes in the middle of a call leaves no host and no browser", async (t) => {
  let asked = false;
  const site = await serve(t, () => (asked = true));
  const { child, done, home } = spawnBacklot(["mcp"]);
  t.after(() => child.kill());
  const messages = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "gone", version: "1" } },
    },
    { method: "notifications/initialized" },
    {
      id: 2,
      method: "tools/call",
      params: { name: "clikta_start_recording", arguments: { name: "Left", toolUrl: site.url } },
    },
  ];
  for (const message of messages) child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  await until(() => asked);
  child.stdout.destroy();
  child.stdin.destroy();
  assert.equal((await done).status, 0);
  await until(() => processesOf(home).length === 0, "no browser is left");
});
