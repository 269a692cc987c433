import assert from "node:assert/strict";
import { test } from "node:test";

import { serve, until } from "../support/backlot.mjs";
import { audit, startProbe } from "./support.mjs";

const ENDLESS = 4_000_000_000;

test("a plugin that uses too much costs one failed call", async (t) => {
  const probe = await startProbe(t);
  const { host } = probe;
  const silent = await serve(t, { "/": () => {} });

  // A short clock is set only for the call that must run into it, so that a busy machine cannot fail a twin.
  const ways = [
    ["spinning", `cpu = "200ms"`, { op: "spin", count: ENDLESS }, /CPU time limit of 200ms/, { op: "spin", count: 1 }],
    [
      "spinning past the clock",
      `call = "200ms"`,
      { op: "spin", count: ENDLESS },
      /time limit/,
      { op: "spin", count: 1 },
    ],
    [
      "sleeping in a host call",
      `call = "200ms"`,
      { op: "sleep", ms: ENDLESS },
      /limits\.call/,
      { op: "sleep", ms: 300 },
    ],
    ["waiting for a server", `call = "200ms"`, { op: "http", url: silent.url }, /time limit/, { op: "settings" }],
    [
      "waiting for a change",
      `call = "200ms"`,
      { op: "watch", path: "a", text: "none", ms: ENDLESS },
      /time limit/,
      { op: "watch", path: "a", text: "none", ms: 1 },
    ],
    ["eating memory", `memory = "16MiB"`, { op: "eat", count: 17 }, /memory limit of 16MiB/, { op: "eat", count: 17 }],
    ["eating all memory", "", { op: "eat", count: 4000 }, /memory limit of 128MiB/, { op: "eat", count: 8 }],
    ["overflowing its stack", "", { op: "recurse", count: ENDLESS }, /crashed/, { op: "recurse", count: 100 }],
    ["holding handles", "", { op: "locks", count: 300 }, /too many locks/, { op: "locks", count: 20 }],
    [
      "filling its store",
      `store = "64KiB"`,
      { op: "write", path: "a", text: "x", count: 70_000 },
      /limit of 64KiB/,
      { op: "write", path: "a", text: "x", count: 70_000 },
    ],
    [
      "filling it with empty files",
      `store = "300KiB"`,
      { op: "files", count: 1000 },
      /limit of 300KiB/,
      { op: "files", count: 10 },
    ],
  ];
  for (const [way, limit, out, reason, twin] of ways) {
    await t.test(way, async () => {
      probe.regrant(`http = "${silent.url}"\nlimits = { ${limit} }`);
      assert.match(await host.fail("do", out), reason);
      probe.regrant("");
      await probe.allowed(twin);
    });
  }

  await t.test("a panic reaches its author, with its place", async () => {
    await probe.refused({ op: "panic" }, /crashed[^]*misbehave\.rs:\d+.*told to panic/);
    await until(() => /probe: .*told to panic/.test(host.stderr()));
  });

  await t.test("flooding its result", async () => {
    assert.match(await host.fail("reply", { text: "x", times: 9 << 20 }), /output limit of 8MiB/);
    assert.match(await host.call("reply", { text: "x", times: 100_000 }), /^x{38000}$/);
    assert.equal(await host.call("reply", { text: "x", times: 3 }), "xxx");
  });

  await t.test("flooding the log, or posing as the host in it", async () => {
    await probe.allowed({ op: "logs", count: 5000 });
    await probe.allowed({ op: "log", text: "first\n\u001b[2JERROR second" });
    await until(() => host.stderr().includes("probe: first  [2JERROR second"));
    assert.equal(host.stderr().match(/probe: line \d+/g).length, 1000);
    assert.match(host.stderr(), /lines past 1000 are dropped/);
  });

  await t.test("a job that spins", async () => {
    const run = async (count) => {
      const id = await probe.allowed({ op: "start", json: [{ op: "spin", count }] });
      return probe.allowed({ op: "status", id, ms: 25_000 });
    };
    assert.equal((await run(1)).state, "succeeded");
    probe.regrant(`limits = { job_cpu = "200ms" }`);
    assert.match((await run(ENDLESS)).error.message, /limits\.job_cpu/);
  });

  await t.test("flooding a job's inbox", async () => {
    const id = await probe.allowed({ op: "start", json: [{ op: "sleep", ms: ENDLESS }] });
    const messages = (count) => ({ op: "all", json: Array(count).fill({ op: "send", id, json: 1 }) });
    await probe.allowed(messages(100));
    await probe.refused(messages(1), /holds 100 messages/);
    await probe.allowed({ op: "cancel", id });
    assert.equal((await probe.allowed({ op: "status", id, ms: 25_000 })).state, "cancelled");
  });

  await t.test("flooding jobs", async () => {
    probe.regrant(`limits = { cpu = "1h", call = "1h" }`);
    assert.equal(await probe.allowed({ op: "jobs", count: 1032 }), 1032);
    await probe.refused({ op: "jobs", count: 1 }, /32 jobs running and 1000 waiting/);
  });

  await t.test("spinning calls hold up no other, and end when they are cancelled", async () => {
    probe.regrant(`limits = { cpu = "1h", call = "1h" }`);
    const cancelled = () =>
      audit(host.home).filter((record) => record.kind === "tool" && record.outcome === "cancelled");
    const stop = new AbortController();
    const spin = (_, n) => {
      const json = [
        { op: "log", text: `spinner ${n}` },
        { op: "spin", count: ENDLESS },
      ];
      return host.result("do", { op: "all", json }, { signal: stop.signal });
    };
    const spinning = Promise.allSettled(Array.from({ length: 4 }, spin));
    await until(() => host.stderr().match(/spinner \d/g)?.length === 4);
    assert.equal(await host.call("reply", { text: "served", times: 1 }), "served");
    stop.abort();
    await spinning;
    await until(() => cancelled().length === 4);
  });
});
