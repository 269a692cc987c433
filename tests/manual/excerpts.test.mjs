// Examples that are taken from files which other tests build and run: `tests/kit` the plugins, and `tests/instruckt`
// the apps.

import assert from "node:assert/strict";
import { test } from "node:test";

import { read } from "../kit/support.mjs";
import { ROOT } from "../support/backlot.mjs";
import { block } from "./pages.mjs";

const example = (file) => read(ROOT, "plugins/examples", file);

test("a file that is shown whole is the example's", () => {
  for (const [shown, file] of [
    [block("python.md#reading-a-signed-in-site python"), "python/orders/app.py"],
    [block("python.md#reading-a-signed-in-site toml"), "python/orders/policy.toml"],
    [block("javascript.md#reading-a-signed-in-site js"), "javascript/orders/plugin.js"],
    [block("javascript.md#reading-a-signed-in-site toml"), "javascript/orders/policy.toml"],
  ])
    assert.equal(shown, example(file));
});

test("an excerpt is a part of the example's file", () => {
  for (const [shown, file, indent] of [
    [block("writing-a-plugin.md#writing-a-plugin rust"), "hello/src/lib.rs", 0],
    [block("python.md#tests python"), "python/orders/test_app.py", 8],
    [block("javascript.md#tests js"), "javascript/orders/plugin.test.js", 2],
  ])
    assert.ok(example(file).includes(shown.replace(/^(?=.)/gm, " ".repeat(indent))), `${file} lacks:\n${shown}`);
});

test("each adapter's lines call the function that its real app calls, from the same module", () => {
  const apps = [
    "vite/vite.config.js",
    "next/app/api/annotations/[[...slug]]/route.js",
    "ember/server/index.js",
    "express/server.cjs",
  ];
  const parts = block("plugins/instruckt/adapters/README.md#backlot-instruckt js").split("\n\n");
  assert.equal(parts.length, apps.length);
  for (const [index, part] of parts.entries()) {
    const source = read(ROOT, "tests/instruckt/apps", apps[index]);
    for (const pattern of [/"backlot-instruckt[^"]*"/, /\w+\((?=\))/])
      assert.ok(source.includes(part.match(pattern)[0]), `${apps[index]} differs from:\n${part}`);
  }
});
