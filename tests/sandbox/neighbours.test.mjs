import assert from "node:assert/strict";
import { test } from "node:test";

import { startProbe } from "./support.mjs";

test("a plugin reaches nothing of another's, nor of the host's", async (t) => {
  const grants = `http = "any"\nroutes = { mount = "/probe" }`;
  const probe = await startProbe(t, grants, { neighbour: `routes = { mount = "/second" }` });
  const { host, neighbour } = probe;
  const own = await probe.allowed({ op: "base_url" });
  const { origin, port } = new URL(own);
  const get = (url) => ({ op: "http", url });

  await t.test("another plugin's job", async () => {
    const id = await neighbour.allowed({ op: "start", json: [{ op: "receive", ms: 600_000 }] });
    for (const op of ["status", "cancel", "send"]) {
      await probe.refused({ op, id, json: "forged" }, /There is no job/);
      await probe.refused({ op, id: `../second/${id}`, json: "forged" }, /There is no job/);
    }
    await neighbour.allowed({ op: "send", id, json: "real" });
    assert.equal((await neighbour.allowed({ op: "status", id, ms: 25_000 })).result, "real");
  });

  const ways = [
    ["another plugin's route", `${origin}/second/a`],
    ["that route through its own", `${own}/../second/a`],
    ["that route through its own, encoded", `${own}/%2e%2e/second/a`],
    ["a mount that only starts like its own", `${own}s/a`],
    ["Backlot's MCP endpoint", `${origin}/mcp`],
    ["Backlot's dashboard by another name", `http://app.localhost:${port}/`],
    ["Backlot's port by a redirect", `${own}/redirect?to=/second/a`],
  ];
  for (const [way, url] of ways) {
    await t.test(way, async () => {
      await probe.denied(get(url), /Backlot's own port/);
      assert.equal(JSON.parse((await probe.allowed(get(`${own}/a`))).body).path, "/a");
    });
  }

  await t.test("serving a file from outside its store", async () => {
    await neighbour.allowed({ op: "write", path: "diary", text: "theirs" });
    await probe.allowed({ op: "write", path: "diary", text: "mine" });
    assert.equal((await fetch(`${own}/file?path=../second/diary`)).status, 403);
    assert.equal(await (await fetch(`${own}/file?path=diary`)).text(), "mine");
  });

  await t.test("setting a cookie for the whole port", async () => {
    const header = async (name) => (await fetch(`${own}/header?name=${name}&value=a=b`)).headers.get(name);
    assert.deepEqual([await header("set-cookie"), await header("etag")], [null, "a=b"]);
  });

  await t.test("publishing a tool under a name that is taken", async () => {
    const entry = (...names) => ({ tools: names.map((name) => ({ name, input_schema: { type: "object" } })) });
    await neighbour.allowed({ op: "publish", id: "theirs", json: entry("later") });
    await probe.allowed({ op: "publish", id: "mine", json: entry("second_typed", "second_later", "free") });
    assert.equal((await host.call("second_typed", { text: "a" })).text, "a");
    assert.equal((await host.call("second_later")).key, "theirs");
    assert.equal((await host.call("free")).key, "mine");
  });

  await t.test("routes, the browser or media with no grant", async () => {
    probe.regrant("");
    await probe.denied({ op: "base_url" }, /serve routes/);
    assert.equal((await fetch(`${own}/a`)).status, 404);
    await probe.denied({ op: "open" }, /use the browser/);
    await probe.denied({ op: "abilities" }, /media = true/);
    probe.regrant("media = true");
    assert.ok("no_video" in (await probe.allowed({ op: "abilities" })));
  });

  await t.test("a running job loses a grant when the policy does", async () => {
    probe.regrant(grants);
    const start = () => probe.allowed({ op: "start", json: [{ op: "receive", ms: 600_000 }, get(`${own}/a`)] });
    const finish = async (id) => {
      await probe.allowed({ op: "send", id, json: 1 });
      return probe.allowed({ op: "status", id, ms: 25_000 });
    };
    const [before, after] = [await start(), await start()];
    assert.equal((await finish(before)).result.status, 200);
    probe.regrant(`routes = { mount = "/probe" }`);
    assert.equal((await finish(after)).error.kind, "denied");
  });
});
