import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { tempDir } from "../support/backlot.mjs";
import { startProbe } from "./support.mjs";

const PRIVATE = "not for plugins";

test("no path leads out of the store or a granted folder", async (t) => {
  const root = tempDir();
  const [work, shelf, outside] = ["work", "shelf", "outside"].map((name) => path.join(root, name));
  for (const folder of [path.join(work, "inner"), shelf, outside]) fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(outside, "file"), PRIVATE);
  fs.writeFileSync(path.join(work, "inner/file"), "inside");
  fs.writeFileSync(path.join(shelf, "book"), "a book");
  const links = { out: "../outside/file", absolute: path.join(outside, "file"), away: "../outside", near: "inner" };
  for (const [name, target] of Object.entries({ ...links, in: "inner/file", dangling: "../outside/new" })) {
    fs.symlinkSync(target, path.join(work, name));
  }
  const folders = `folders = { work = { path = '${work}', write = true }, shelf = { path = '${shelf}' } }`;
  const probe = await startProbe(t, folders, { neighbour: "" });
  await probe.neighbour.allowed({ op: "write", path: "diary", text: PRIVATE });
  await probe.allowed({ op: "write", path: "diary", text: "mine" });

  const inWork = (op, at, more) => ({ op, folder: "work", path: at, text: "x", ...more });
  const onShelf = (op, more) => ({ op, folder: "shelf", path: "book", text: "x", ...more });
  const ways = [
    ["another plugin's store", { op: "read", path: "../second/diary" }, { op: "read", path: "diary" }, "mine"],
    ["the policy", { op: "write", path: "../../policy.toml" }, { op: "write", path: "policy.toml" }],
    ["..", inWork("read", "../outside/file"), inWork("read", "inner/file"), "inside"],
    [".. after a folder", inWork("read", "inner/../../outside/file"), inWork("read", "inner/./file"), "inside"],
    ["an absolute path", inWork("read", path.join(outside, "file")), inWork("read", "inner//file"), "inside"],
    ["backslashes", inWork("read", "..\\outside\\file"), inWork("write", "..outside")],
    ["a NUL", inWork("read", "inner/file\0"), inWork("read", "inner/file"), "inside"],
    ["a link to a file", inWork("read", "out"), inWork("read", "in"), "inside"],
    ["an absolute link", inWork("read", "absolute"), inWork("read", "in"), "inside"],
    ["a link to a folder", inWork("read", "away/file"), inWork("read", "near/file"), "inside"],
    ["listing through a link", inWork("entries", "away"), inWork("entries", "near"), ["file"]],
    ["looking through a link", inWork("stat", "away/file"), inWork("stat", "near/file")],
    ["watching through a link", inWork("version", "away/file"), inWork("version", "near/file")],
    ["writing through a link", inWork("write", "away/new"), inWork("write", "near/new")],
    ["appending through a link", inWork("append", "out"), inWork("append", "near/new")],
    ["appending through a link to nothing", inWork("append", "dangling"), inWork("append", "fresh")],
    ["copying through a link", inWork("copy", "out", { to: "copy" }), inWork("copy", "in", { to: "copy" })],
    ["moving through a link", inWork("rename", "copy", { to: "away/new" }), inWork("rename", "copy", { to: "near/2" })],
    ["removing through a link", inWork("remove", "away/file"), inWork("remove", "near/2")],
    ["locking through a link", inWork("increment", "away/count"), inWork("increment", "near/count"), 1],
    ["the host's lock files", inWork("remove", "inner/.backlot-count.lock"), inWork("remove", "inner/count")],
    ["writing in a read-only folder", onShelf("write"), onShelf("read"), "a book"],
    ["removing from a read-only folder", onShelf("remove"), onShelf("stat")],
    ["moving in a read-only folder", onShelf("rename", { to: "other" }), onShelf("entries", { path: "" }), ["book"]],
    ["a folder that is not granted", { op: "read", folder: "outside", path: "file" }, onShelf("read"), "a book"],
  ];
  for (const [way, out, twin, expected] of ways) {
    await t.test(way, async () => {
      await probe.denied(out);
      const result = await probe.allowed(twin);
      if (expected !== undefined) assert.deepEqual(result, expected);
    });
  }

  await t.test("replacing or removing a link leaves what it points at", async () => {
    await probe.allowed(inWork("write", "absolute"));
    await probe.allowed(inWork("remove", "away"));
    assert.equal(fs.readFileSync(path.join(work, "absolute"), "utf8"), "x");
    assert.deepEqual(fs.readdirSync(outside), ["file"]);
    assert.equal(fs.readFileSync(path.join(outside, "file"), "utf8"), PRIVATE);
  });

  await t.test("a pipe is not opened", async () => {
    execFileSync("mkfifo", [path.join(work, "pipe")]);
    await probe.refused(inWork("read", "pipe"), /not a file/);
    await probe.refused(inWork("append", "pipe"), /not a file/);
  });

  await t.test("a folder that holds Backlot's home", async () => {
    const { home } = probe.host;
    probe.regrant(`folders = { all = { path = '${home}' }, part = { path = "reports", write = true } }`);
    await probe.denied({ op: "read", folder: "all", path: "stores/second/diary" }, /Backlot's own/);
    await probe.allowed({ op: "write", folder: "part", path: "a", text: "report" });
    assert.equal(fs.readFileSync(path.join(home, "reports/a"), "utf8"), "report");
  });
});

test("two hosts that update one file lose nothing", async (t) => {
  const first = await startProbe(t);
  const second = await startProbe(t, "", { home: first.host.home, plugins: {} });
  const increments = [first, second].flatMap((probe) => Array(15).fill(probe));
  await Promise.all(increments.map((probe) => probe.allowed({ op: "increment", path: "count" })));
  assert.equal(await first.allowed({ op: "read", path: "count" }), "30\n");
});
