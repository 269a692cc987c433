import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { audit, watchedServer } from "../sandbox/support.mjs";
import { startHost, tempDir, until } from "../support/backlot.mjs";
import { replaceIn, snippets, succeeds } from "./support.mjs";

/** JavaScript's `fetch` is wasi:http. */
const FETCH_TOOLS = `
    fetch: {
      description: "Fetches an address.",
      properties: { url: { type: "string" }, init: { type: "object" } },
      run: async ({ url, init }) => [await (await fetch(url, init)).text()],
    },
    hoard: {
      description: "Fetches an address many times, and reads no answer.",
      properties: { url: { type: "string" }, count: { type: "integer" } },
      async run({ url, count }) {
        const answers = [];
        while (answers.length < count) answers.push(await fetch(url));
        return count;
      },
    },`;

test("a JavaScript plugin, from an empty folder to a connected client", async (t) => {
  const pages = {
    "/": "reached",
    "/forecast": ({ headers }, response) => response.end(JSON.stringify({ key: headers["x-api-key"] })),
    "/large": (_, response) => response.end(Buffer.alloc(25 << 20)),
    "/body": (request, response) => request.pipe(response),
    "/go": (_, response) => response.writeHead(302, { location: other.url }).end("moved"),
  };
  const [site, friend, other] = await Promise.all([1, 2, 3].map(() => watchedServer(t, pages)));
  const policy = `[plugins.weather]
http = ["${site.url}", "${friend.url}"]
secrets = { key = { env = "WEATHER_KEY", header = "x-api-key", origins = "${site.url}" } }`;
  // The compiled interpreter is large, and differs with each build, so it stays out of the lasting cache.
  const env = { BACKLOT_CACHE: tempDir(), WEATHER_KEY: "maple-4417" };
  const [host, cwd] = [await startHost(t, { policy, env }), tempDir()];
  const options = { cwd, home: host.home, env };

  await succeeds(["plugin", "new", "weather", "--language", "js"], options);
  const source = path.join(cwd, "weather/plugin.js");
  const guide = snippets("writing-a-plugin.md", "js").join("\n").replaceAll("https://api.weather.example", site.url);
  replaceIn(source, "export const", `${guide}\nexport const`);
  replaceIn(
    source,
    "  tools: {",
    `  asks: { http: ["any"], secrets: { key: {} } },\n  tools: {\n    forecast,${FETCH_TOOLS}`,
  );
  await succeeds(["plugin", "build", "weather"], options);
  fs.cpSync(path.join(cwd, "weather/weather.wasm"), path.join(host.home, "plugins/weather.wasm"));
  await until(async () => (await host.toolNames()).includes("weather_greet"));
  assert.equal(await host.call("weather_greet", { name: "you" }), "Hello, you.");

  const fetched = async (url, init) => (await host.call("fetch", { url, init }))[0];
  const denials = () =>
    audit(host.home)
      .filter(({ event }) => event === "denial")
      .map(({ what }) => what);

  await t.test("wasi:http denies another origin", async () => {
    await host.fail("fetch", { url: other.url });
    assert.deepEqual(denials(), [`send requests to ${other.url}`]);
    await until(() => /under \[plugins\.weather\]/.test(host.stderr()));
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
    assert.deepEqual(await host.call("forecast", { city: "Oslo" }), { key: "[redacted]" });
    const { headers } = site.requests.at(-1);
    assert.deepEqual([headers["x-api-key"], headers["backlot-secret"]], ["maple-4417", undefined]);
    await until(() => host.stderr().includes("weather: Looking up Oslo"));
  });
});
