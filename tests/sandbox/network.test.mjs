import assert from "node:assert/strict";
import { test } from "node:test";

import { startProbe, watchedServer } from "./support.mjs";

const redirect = (request, response) => {
  response.writeHead(302, { location: new URL(request.url, "http://site").searchParams.get("to") }).end();
};
const PAGES = {
  "/": "reached",
  "/go": redirect,
  "/loop": (_, response) => response.writeHead(302, { location: "/loop" }).end(),
  "/large": (request, response) => response.end(Buffer.alloc(Number(request.url.split("?")[1]) << 20, "a")),
};
const get = (url, more) => ({ op: "http", url, ...more });

test("requests reach only the granted origins", async (t) => {
  const [site, friend, other] = await Promise.all([1, 2, 3].map(() => watchedServer(t, PAGES)));
  const grants = `http = ["${site.url}", "${friend.url}"]`;
  const probe = await startProbe(t, grants);
  const hop = (from, to) => `${from.url}/go?to=${encodeURIComponent(to)}`;

  const ways = [
    ["another port", other.url, site.url],
    ["another scheme", site.url.replace("http", "https"), site.url.replace("http", "HTTP")],
    ["another name", `http://localhost:${site.port}`, `http://127.1:${site.port}`],
    ["a granted origin as the user name", `${site.url}@127.0.0.1:${other.port}`, `http://user@127.0.0.1:${site.port}`],
    ["a redirect", hop(site, other.url), hop(site, friend.url)],
    ["a later redirect", hop(site, hop(friend, other.url)), hop(site, hop(friend, site.url))],
    ["a redirect with no scheme", hop(site, other.url.slice(5)), hop(site, friend.url.slice(5))],
  ];
  for (const [way, out, twin] of ways) {
    await t.test(way, async () => {
      await probe.denied(get(out));
      assert.equal((await probe.allowed(get(twin))).body, "reached");
    });
  }

  await t.test("a file, asked for or redirected to", async () => {
    await probe.refused(get(import.meta.url), /Only http and https/);
    await probe.refused(get(hop(site, import.meta.url)), /Only http and https/);
  });

  await t.test("a tunnel, or another site behind the same address", async () => {
    await probe.refused(get(site.url, { method: "CONNECT" }), /CONNECT cannot be sent/);
    await probe.allowed(get(site.url, { method: "PUT", headers: { host: "elsewhere.test", "x-mine": "kept" } }));
    const { headers } = site.requests.at(-1);
    assert.deepEqual([headers.host, headers["x-mine"]], [`127.0.0.1:${site.port}`, "kept"]);
  });

  await t.test("a header that holds a line break", async () => {
    await probe.refused(get(site.url, { headers: { "x-mine": "a\r\nhost: elsewhere.test" } }), /The header x-mine/);
  });

  await t.test("endless redirects, or an endless answer", async () => {
    await probe.refused(get(`${site.url}/loop`), /redirected more than 10 times/);
    await probe.refused(get(`${site.url}/large?33`), /over 32MiB/);
    await probe.allowed({ op: "all", json: [get(`${site.url}/large?1`), { op: "settings" }] });
  });

  await t.test("a wildcard does not reach this machine", async () => {
    probe.regrant(`http = ["http://*:*"]`);
    await probe.denied(get(other.url));
    await probe.denied(get(`http://app.localhost:${other.port}`));
    probe.regrant(`http = ["http://*.localhost:*"]`);
    assert.equal((await probe.allowed(get(`http://app.localhost:${site.port}`))).body, "reached");
  });

  await t.test("no entry grants nothing, and the line that a denial offers allows it", async () => {
    probe.regrant("");
    const message = await probe.denied(get(site.url), /under \[plugins\.probe\]/);
    probe.regrant(message.match(/http = .*/)[0]);
    assert.equal((await probe.allowed(get(site.url))).body, "reached");
  });

  assert.equal(other.connections, 0);
});
