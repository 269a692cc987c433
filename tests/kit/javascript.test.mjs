import assert from "node:assert/strict";
import { test } from "node:test";

import { audit, watchedServer } from "../sandbox/support.mjs";
import { until } from "../support/backlot.mjs";
import { assemble, checkExample, checkSdk, startProbe } from "./interpreted.mjs";
import { succeeds } from "./support.mjs";

/** As the released manual had it, with the address as an argument. */
const RELEASED_TOOL = `
import { write } from "backlot:plugin/log@1.0.0";

const forecast = {
  description: "Tomorrow's weather for a city.",
  properties: { url: { type: "string" } },
  async run({ url }) {
    write("info", "Fetching the forecast");
    return (await fetch(url, { headers: { "backlot-secret": "key" } })).json();
  },
};
`;

const OWN_TEST = `
import assert from "node:assert/strict";
import { test } from "node:test";
import { startHost } from "./.backlot/javascript/testing.js";

test("own", async (t) => assert.equal((await (await startHost(t)).call("list_orders"))[0].Order, "7001"));
`;

test("JavaScript plugins, from an empty folder to a connected client", async (t) => {
  const withTool = (source) => RELEASED_TOOL + source.replace("tools: {", "tools: { forecast,");
  const plugin = await assemble(t, "javascript", withTool);
  // The template's test, and those of the test host.
  assert.match(await succeeds(["plugin", "test", "probe"], plugin.options), /^Built [^]*^. pass 3$/m);

  const pages = {
    "/": "reached",
    "/large": (_, response) => response.end(Buffer.alloc(25 << 20)),
    "/body": (request, response) => request.pipe(response),
    "/go": (_, response) => response.writeHead(302, { location: other.url }).end("moved"),
  };
  const [site, friend, other] = await Promise.all([1, 2, 3].map(() => watchedServer(t, pages)));
  const host = await startProbe(t, plugin, { origins: [site.url, friend.url] });
  await checkSdk(t, plugin, host);
  await checkExample(t, plugin, OWN_TEST);

  const fetched = async (url, init) => (await host.call("fetch", { url, init }))[0];
  const denials = () =>
    audit(host.home)
      .filter(({ event }) => event === "denial")
      .map(({ what }) => what);

  await t.test("wasi:http denies another origin", async () => {
    await host.fail("fetch", { url: other.url });
    assert.deepEqual(denials().at(-1), `send requests to ${other.url}`);
    await until(() => /under \[plugins\.probe\]/.test(host.stderr()));
    assert.equal(await fetched(site.url), "reached");
    assert.equal(await fetched(`${friend.url}/body`, { method: "POST", body: "sent" }), "sent");
  });

  await t.test("wasi:http follows no redirect by itself", async () => {
    assert.equal(await fetched(`${site.url}/go`), "moved");
    assert.equal(other.connections, 0);
  });

  await t.test("wasi:http holds only so many requests, and so many unread bytes", async () => {
    assert.equal(await host.call("hoard", { url: site.url, count: 30 }), 30);
    assert.match(await host.fail("hoard", { url: site.url, count: 300 }), /limit of 256 open/);
    assert.equal(await host.call("hoard", { url: `${friend.url}/large`, count: 2 }), 2);
    await host.fail("hoard", { url: `${friend.url}/large`, count: 3 });
  });

  await t.test("wasi:http sends a secret only where it is bound, and blanks its echo", async () => {
    await host.fail("fetch", { url: friend.url, init: { headers: { "backlot-secret": "key" } } });
    assert.equal(denials().at(-1), `use the secret "key" at ${friend.url}`);
    assert.deepEqual(await host.call("forecast", { url: `${plugin.api.url}/forecast` }), { key: "[redacted]" });
    const { headers } = plugin.api.requests.at(-1);
    assert.deepEqual([headers["x-api-key"], headers["backlot-secret"]], ["maple-4417", undefined]);
    await until(() => host.stderr().includes("probe: Fetching the forecast"));
  });
});
