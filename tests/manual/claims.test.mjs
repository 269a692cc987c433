// Each fenced block of the manual is some test's example. A test claims one by calling `block` with its id.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ROOT } from "../support/backlot.mjs";
import { BLOCKS } from "./pages.mjs";

/** What no test can run, and why. `names.test.mjs` still checks that their commands and flags exist. */
const NOT_RUN = {
  "README.md#backlot sh": "Its `make` and `cargo` lines build Backlot and start these tests. Its last line is run",
  "getting-started.md#install sh": "It builds Backlot",
  "architecture.md#architecture text": "It is a diagram",
  "systems.md#apparmor text": "It needs Ubuntu's AppArmor, and changes the machine",
  "http.md#mcp-over-http sh": "Its second line needs Claude Code. The first is run, and the address is asked",
};

function claimedIds() {
  const tests = path.join(ROOT, "tests");
  const folders = fs.readdirSync(tests, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const files = folders.flatMap(({ name }) => fs.readdirSync(path.join(tests, name)).map((it) => path.join(name, it)));
  const sources = files.filter((file) => file.endsWith(".mjs")).map((file) => fs.readFileSync(path.join(tests, file)));
  return [...sources.join("\n").matchAll(/\bblock\(\s*"([^"]+\.md#[^"]+)"/g)].map(([, id]) => id);
}

const [ids, claimed] = [BLOCKS.map(({ id }) => id), [...claimedIds(), ...Object.keys(NOT_RUN)]];

test("each block is taken by a test, or is listed with the reason why none can run it", () => {
  const unclaimed = ids.filter((id) => !claimed.includes(id));
  assert.deepEqual(unclaimed, [], `Run each with block(ID) in a test, or add it to NOT_RUN:\n${unclaimed.join("\n")}`);
});

test("each claim is of a block that is there", () => {
  assert.deepEqual(
    claimed.filter((id) => !ids.includes(id)),
    [],
  );
});
