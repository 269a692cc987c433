import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { watchedServer } from "../sandbox/support.mjs";
import { ROOT, serve, startHost } from "../support/backlot.mjs";
import { example, read } from "./support.mjs";

/** Starts an example under the policy that comes with it. */
async function start(t, name, env) {
  return startHost(t, {
    plugins: { [name]: await example(name) },
    policy: read(ROOT, "plugins/examples", name, "policy.toml"),
    env,
  });
}

test("weather calls its API with a key that it never sees", async (t) => {
  const api = await serve(t, {
    "/v1/forecast": ({ url, headers }, response) => {
      const city = new URL(url, api.url).searchParams.get("q");
      response.writeHead(city === "São Paulo" ? 200 : 404).end(JSON.stringify({ city, key: headers["x-api-key"] }));
    },
  });
  const host = await start(t, "weather", { WEATHER_API: `${api.url}/v1`, WEATHER_KEY: "maple-4417" });
  assert.deepEqual(await host.call("forecast", { city: "São Paulo" }), { city: "São Paulo", key: "[redacted]" });
  assert.equal(api.requests[0].headers["x-api-key"], "maple-4417");
  assert.match(await host.fail("forecast", { city: "Nowhere" }), /answered 404/);
});

test("notes searches and adds to its folder", async (t) => {
  const host = await start(t, "notes");
  await host.call("add_to_note", { note: "trees", line: "Plant a maple." });
  fs.writeFileSync(path.join(host.project, "notes/Old.MD"), "\ufeffMaple syrup\r\nMilk\r\n");
  assert.deepEqual((await host.call("search_notes", { text: "MAPLE" })).matches, [
    { file: "Old.MD", line: 1, text: "Maple syrup" },
    { file: "trees.md", line: 1, text: "Plant a maple." },
  ]);
  assert.match(await host.fail("add_to_note", { note: "../README", line: "x" }), /lead out of its folder/);
});

test("wiki searches its one site, and loads from no other", async (t) => {
  const tracker = await watchedServer(t, {});
  const site = await serve(t, {
    "/": `<img src="${tracker.url}/pixel"><form action=/search><input type=search name=q></form>`,
    "/search": `<title>Results</title><p></p>
      <script>document.querySelector("p").append("About ", new URLSearchParams(location.search).get("q"))</script>`,
  });
  const host = await start(t, "wiki", { WIKI_SITE: site.url });
  const found = await host.call("search_wiki", { query: "maples" });
  assert.deepEqual(found, { url: `${site.url}/search?q=maples`, title: "Results", text: "About maples" });
  assert.equal(tracker.connections, 0);
});
