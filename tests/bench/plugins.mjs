// What plugins cost: a start with many of them, and a call beside a ping.

import assert from "node:assert/strict";

import { startHost, testPlugin } from "../support/backlot.mjs";
import { interleaved, scoped, timed } from "./support/measuring.mjs";

/**
 * Gives what times a start, up to the first tool list, with so many added plugins.
 * Each has a policy entry and a tool.
 */
async function startWith(count) {
  const [file, names] = [await testPlugin("plugins/examples/hello"), Array.from({ length: count }, (_, n) => `p${n}`)];
  const plugins = Object.fromEntries(names.map((name) => [name, file]));
  const policy = names.map((name) => `[plugins.${name}]\nprefix = "${name}"\n`).join("");
  let options = { plugins, policy };
  const start = async (t) => {
    const host = await startHost(t, options);
    assert.equal((await host.toolNames()).filter((name) => name.endsWith("hello_greet")).length, count);
    options = { home: host.home, project: host.project };
  };
  return () => scoped((t) => timed(() => start(t)));
}

export async function measure() {
  const starts = await interleaved({ ours: await startWith(100), peer: await startWith(3) }, 15);
  const calls = await scoped(async (t) => {
    const { client } = await startHost(t, { plugins: { probe: await testPlugin("probe") } });
    const call = async () =>
      assert.ok(!(await client.request({ method: "tools/call", params: { name: "nothing", arguments: {} } })).isError);
    return interleaved({ ours: () => timed(call), peer: () => timed(() => client.ping()) }, 1500);
  });
  return [
    { work: "Start and list tools, 100 plugins against 3", ...starts, unit: "ms", target: 2 },
    { work: "A call that does nothing, against a ping", ...calls, unit: "ms", target: 3 },
  ];
}
