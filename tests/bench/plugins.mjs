// What plugins cost: a start with many of them, and a call beside a ping.

import { startHost, testPlugin } from "../support/backlot.mjs";

const STARTS = 15;
const CALLS = 1000;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The medians, in milliseconds, of two kinds of work done in turn. A third of the rounds come first, to warm up. */
async function interleaved(rounds, ours, peer) {
  const times = { ours: [], peer: [] };
  for (let round = -Math.ceil(rounds / 3); round < rounds; round++) {
    for (const [side, work] of Object.entries({ ours, peer })) {
      const cleanUp = [];
      const started = performance.now();
      await work({ after: (step) => cleanUp.push(step) });
      if (round >= 0) times[side].push(performance.now() - started);
      for (const step of cleanUp) await step();
    }
  }
  return { ours: median(times.ours), peer: median(times.peer), unit: "ms" };
}

/** A start, up to the first tool list, in a home with so many added plugins. Each has a policy entry and a tool. */
async function startWith(count) {
  const [file, names] = [await testPlugin("plugins/examples/hello"), Array.from({ length: count }, (_, n) => `p${n}`)];
  const plugins = Object.fromEntries(names.map((name) => [name, file]));
  const policy = names.map((name) => `[plugins.${name}]\nprefix = "${name}"\n`).join("");
  let options = { plugins, policy };
  return async (t) => {
    const host = await startHost(t, options);
    const listed = (await host.toolNames()).filter((name) => name.endsWith("hello_greet")).length;
    if (listed !== count) throw new Error(`${listed} of ${count} plugins were listed`);
    options = { home: host.home, project: host.project };
  };
}

/** `target` is the most that `ours / peer` may be. */
export async function measure() {
  const starts = await interleaved(STARTS, await startWith(100), await startWith(3));
  const host = await startHost({ after() {} }, { plugins: { probe: await testPlugin("probe") } });
  const call = () => host.client.request({ method: "tools/call", params: { name: "nothing", arguments: {} } });
  const calls = await interleaved(CALLS, call, () => host.client.ping()).finally(host.stop);
  return [
    { work: "Start and list tools, 100 plugins against 3", ...starts, target: 2 },
    { work: "A call that does nothing, against a ping", ...calls, target: 3 },
  ];
}
