// The layout that docs/architecture.md describes, where the compiler alone does not hold it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ROOT } from "../support/backlot.mjs";
import { betweenFolders, findCircle, imports, readModules } from "./modules.mjs";

const HOST = path.join(ROOT, "host");
const CRATES = fs.readdirSync(HOST).filter((name) => fs.existsSync(path.join(HOST, name, "Cargo.toml")));
const PLUGINS = ["clikta", "playbook-replay", "instruckt"];

test("a crate of the host uses only those that the manual lists under it", () => {
  const manual = fs.readFileSync(path.join(ROOT, "docs/architecture.md"), "utf8");
  const listed = [...manual.matchAll(/^\| `host\/(\w+)` \|/gm)].map(([, name]) => name);
  assert.deepEqual(listed.toSorted(), CRATES.toSorted());
  for (const [index, name] of listed.entries()) {
    const manifest = fs.readFileSync(path.join(HOST, name, "Cargo.toml"), "utf8");
    const used = [...manifest.matchAll(/^backlot-(\w+)/gm)].map(([, other]) => other);
    const above = used.filter((other) => other !== "shapes" && !listed.slice(index + 1).includes(other));
    assert.deepEqual(above, [], name);
    assert.ok(!used.includes("browser"), `${name} should know the browser through host/driver`);
  }
});

for (const name of ["", ...CRATES]) {
  test(`no two files or folders of ${path.join("host", name)} import each other`, () => {
    const pairs = imports(readModules(path.join(HOST, name, "src")));
    assert.equal(findCircle(pairs)?.join(" → "), undefined);
    assert.equal(findCircle(betweenFolders(pairs))?.join(" → "), undefined);
  });
}

test("in those crates only the demo names a plugin", () => {
  for (const name of CRATES) {
    for (const [module, code] of readModules(path.join(HOST, name, "src"))) {
      if (`${name}::${module}` === "cli::demo") continue;
      assert.doesNotMatch(code, /clikta|playbook|instruckt/i, `${name}::${module}`);
    }
  }
});

for (const name of PLUGINS) {
  test(`the logic of ${name} does not import its tools`, () => {
    const isTools = (module) => module.split("::")[0] === "tools";
    const pairs = imports(readModules(path.join(ROOT, "plugins", name, "src")));
    const importers = pairs.filter(([from, to]) => isTools(to) && !isTools(from)).map(([from]) => from);
    assert.deepEqual([...new Set(importers)], [""]);
  });
}

test("a circle is found, through a re-export, a nested list or a path in the code", () => {
  const crate = (view) =>
    new Map([
      ["", "mod family; mod tab;"],
      ["family", "use crate::tab::{self, state::{State}, Tab};"],
      ["tab", "pub use handle::Tab;"],
      ["tab::handle", "use super::view::View;"],
      ["tab::state", ""],
      ["tab::view", view],
    ]);
  assert.equal(findCircle(imports(crate("use std::sync::Arc;"))), undefined);
  assert.deepEqual(findCircle(imports(crate("use super::Tab;"))), ["tab::handle", "tab::view", "tab::handle"]);
  assert.equal(findCircle(imports(crate("fn a() { crate::family::close() }"))).length, 4);
  const folders = betweenFolders([
    ["a::x", "b::x"],
    ["b::y", "a::y"],
  ]);
  assert.deepEqual(findCircle(folders), ["a", "b", "a"]);
});
