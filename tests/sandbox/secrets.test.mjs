import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { filesHolding } from "../support/backlot.mjs";
import { startProbe, watchedServer } from "./support.mjs";

const KEY = "maple/7+Quartz=lantern";
const keyOf = (request) => request.headers["x-key"] ?? "none";
const to = (request) => new URL(request.url, "http://site").searchParams.get("to");

test("a secret goes only where it is bound, and never comes back", async (t) => {
  let remembered;
  const echo = (encode) => (request, response) => response.end(`<${encode((remembered = keyOf(request)))}>`);
  const pages = {
    "/": "reached",
    "/plain": echo(String),
    "/percent": echo(encodeURIComponent),
    "/base64": echo((key) => btoa(key)),
    "/hex": echo((key) => Buffer.from(key).toString("hex")),
    "/json": echo((key) => JSON.stringify(key).replace("/", "\\/")),
    "/later": (_, response) => response.end(`<${remembered}>`),
    "/header": (request, response) => response.setHeader("x-seen", keyOf(request)).end(),
    "/gzip": (request, response) => response.setHeader("content-encoding", "gzip").end(gzipSync(keyOf(request))),
    "/go": (request, response) => response.writeHead(307, { location: to(request) }).end(),
    "/leak": (request, response) => {
      response.writeHead(302, { location: `${to(request)}/?key=${encodeURIComponent(keyOf(request))}` }).end();
    },
  };
  const [site, friend] = await Promise.all([watchedServer(t, pages), watchedServer(t, pages)]);
  const http = `http = ["${site.url}", "${friend.url}"]`;
  const grants = `${http}
secrets.key = { env = "PROBE_KEY", header = "x-key", origins = ["${site.url}"] }
secrets.typed = { env = "PROBE_KEY", origins = ["${site.url}"] }
secrets.unset = { env = "PROBE_UNSET", header = "x-key" }`;
  const probe = await startProbe(t, grants, { neighbour: http, env: { PROBE_KEY: KEY, BACKLOT_LOG: "debug" } });
  const send = (url, more) => ({ op: "http", url, secret: "key", ...more });
  const arrives = async (order) => {
    const answer = await probe.allowed(order);
    assert.equal(keyOf(site.requests.at(-1)), KEY);
    return answer;
  };

  await t.test("sent to another granted origin", async () => {
    await probe.denied(send(friend.url), /use the secret "key" at/);
    assert.equal(friend.connections, 0);
    await arrives(send(site.url));
  });

  await t.test("carried along by a redirect", async () => {
    await probe.allowed(send(`${site.url}/go?to=${friend.url}`));
    assert.equal(keyOf(friend.requests.at(-1)), "none");
    await arrives(send(`${site.url}/go?to=${site.url}`));
  });

  await t.test("written into a redirect's address", async () => {
    const { url } = await arrives(send(`${site.url}/leak?to=${friend.url}`));
    assert.equal(url, `${friend.url}/?key=[redacted]`);
    assert.equal(friend.requests.at(-1).url, "/?key=[redacted]");
  });

  await t.test("another plugin's, or one that is only for typing", async () => {
    await probe.neighbour.denied(send(site.url), /use the secret "key"/);
    await probe.denied(send(site.url, { secret: "typed" }), /in a header/);
    assert.equal(await probe.neighbour.allowed({ op: "has_secret", text: "key" }), false);
    assert.equal(await probe.allowed({ op: "has_secret", text: "key" }), true);
  });

  for (const form of ["plain", "percent", "base64", "hex", "json"]) {
    await t.test(`echoed as ${form}`, async () => {
      assert.match((await arrives(send(`${site.url}/${form}`))).body, /^<"?\[redacted\].{0,4}>$/);
      assert.doesNotMatch((await probe.allowed({ op: "http", url: `${friend.url}/${form}` })).body, /redacted/);
    });
  }

  await t.test("echoed in a header", async () => {
    const { headers } = await arrives(send(`${site.url}/header`));
    assert.equal(Object.fromEntries(headers)["x-seen"], "[redacted]");
  });

  await t.test("echoed to a later request that does not carry it", async () => {
    await arrives(send(`${site.url}/plain`));
    assert.equal((await probe.allowed({ op: "http", url: `${site.url}/later` })).body, "<[redacted]>");
  });

  await t.test("echoed by a server that it is not bound to", async () => {
    await arrives(send(`${site.url}/plain`));
    assert.equal((await probe.allowed({ op: "http", url: `${friend.url}/later` })).body, "<[redacted]>");
  });

  await t.test("echoed compressed, or in slices", async () => {
    await probe.refused(send(`${site.url}/gzip`), /compressed an answer/);
    const headers = { range: "bytes=0-3", "accept-encoding": "gzip" };
    await arrives(send(site.url, { headers }));
    await probe.allowed({ op: "http", url: friend.url, headers });
    const seen = [site, friend].map(({ requests }) =>
      Object.keys(headers).map((name) => requests.at(-1).headers[name]),
    );
    assert.deepEqual(seen, [[undefined, "identity"], Object.values(headers)]);
  });

  await t.test("one with no value says how to set it", async () => {
    await probe.refused(send(site.url, { secret: "unset" }), /backlot secret set unset.*PROBE_UNSET/);
  });

  assert.deepEqual(filesHolding(probe.host.home, "Quartz"), []);
  assert.doesNotMatch(probe.host.stderr(), /Quartz/);
});
