// From starting a server to having its tool list, and what it holds while idle.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { BINARY, memoryOf, prepare, tempDir } from "../support/backlot.mjs";
import { interleaved, median, scoped } from "./support/measuring.mjs";
import { connect, playwrightMcp } from "./support/peers.mjs";

const FIRST_CALLS = ["clikta_list_recordings", "list_playbooks", "get_all_pending"];

export async function measure() {
  const seen = { warm: { memory: [] }, first: { memory: [] }, peer: { memory: [] } };
  const start = (name, launch) => () =>
    scoped(async (t) => {
      const began = performance.now();
      const { client, pid } = await launch(t);
      const { tools } = await client.listTools();
      const time = performance.now() - began;
      assert.ok(tools.length > 15);
      await sleep(500);
      seen[name].memory.push(memoryOf(pid));
      seen[name].bytes = Buffer.byteLength(JSON.stringify(tools));
      return time;
    });
  const calling = async (t, tools, BACKLOT_CACHE) => {
    const { client } = await connect(t, BINARY, ["mcp"], prepare({ env: { BACKLOT_CACHE } }).env);
    await client.listTools();
    for (const name of tools) assert.ok(!(await client.callTool({ name, arguments: {} })).isError);
  };
  const firstCalls = (hosts) => () =>
    scoped(async (t) => {
      const [cache, began] = [tempDir(), performance.now()];
      await Promise.all(Array.from({ length: hosts }, () => calling(t, FIRST_CALLS, cache)));
      return performance.now() - began;
    });
  const { env } = prepare();
  const times = await interleaved({
    warm: start("warm", (t) => connect(t, BINARY, ["mcp"], env)),
    peer: start("peer", playwrightMcp),
    first: start("first", (t) => connect(t, BINARY, ["mcp"], prepare({ env: { BACKLOT_CACHE: tempDir() } }).env)),
    calls: firstCalls(1),
    together: firstCalls(3),
  });
  const against = "against Playwright MCP";
  return [
    { work: `Start to tool list, warm, ${against}`, ours: times.warm, peer: times.peer, unit: "ms", target: 0.1 },
    { work: `First start after installing, ${against}`, ours: times.first, peer: times.peer, unit: "ms", target: 1 },
    {
      work: `Start and a first call of each bundled plugin, with an empty cache, ${against}'s start`,
      ours: times.calls,
      peer: times.peer,
      unit: "ms",
      target: 2,
    },
    { work: "The same, by three hosts at once", ours: times.together, peer: times.peer, unit: "ms", target: 2 },
    {
      work: `Idle memory, ${against}`,
      ours: median(seen.warm.memory),
      peer: median(seen.peer.memory),
      unit: "MB",
      target: 0.3,
    },
    { work: `Tool list, ${against}`, ours: seen.warm.bytes, peer: seen.peer.bytes, unit: "bytes", target: 1 },
  ];
}
