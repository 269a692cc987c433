// The size of each server's snapshot of one page: a search form and a table of 20 rows.

import assert from "node:assert/strict";

import { serve, startHost, textOf } from "../support/backlot.mjs";
import { scoped } from "./support/measuring.mjs";
import { agentBrowser, devtoolsMcp, playwrightMcp } from "./support/peers.mjs";
import { tablePage } from "./support/site.mjs";

export const measure = () =>
  scoped(async (t) => {
    const { url } = await serve(t, { "/": tablePage(20) });
    const takers = {
      async Backlot() {
        const host = await startHost(t);
        await host.call("clikta_start_recording", { name: "Snapshot", toolUrl: url });
        return textOf(await host.result("clikta_snapshot"));
      },
      async "Playwright MCP"() {
        const { call } = await playwrightMcp(t);
        await call("browser_navigate", { url });
        return call("browser_snapshot");
      },
      async "Chrome DevTools MCP"() {
        const { call } = await devtoolsMcp(t);
        await call("navigate_page", { url, pageId: 1 });
        return call("take_snapshot", { pageId: 1 });
      },
      async "agent-browser"() {
        const run = agentBrowser(t);
        await run("open", url);
        return run("snapshot");
      },
    };
    const sizes = [];
    for (const [name, take] of Object.entries(takers)) {
      const text = await take();
      assert.ok(text.match(/button \\?"Edit/g).length === 20 && /Search/.test(text) && /Customer 20/.test(text), text);
      sizes.push({ name, bytes: Buffer.byteLength(text) });
    }
    const [ours, ...peers] = sizes;
    const [smallest] = peers.sort((one, other) => one.bytes - other.bytes);
    return [
      {
        work: `Snapshot, against the smallest peer (${smallest.name})`,
        ours: ours.bytes,
        peer: smallest.bytes,
        unit: "bytes",
        target: 1,
      },
    ];
  });
