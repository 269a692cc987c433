// Small steps that the tests of the plugin commands share.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

import { ROOT, runBacklot, testPlugin } from "../support/backlot.mjs";

export const example = (name) => testPlugin(`plugins/examples/${name}`);
export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
export const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");

/** With these, a plugin outside the checkout finds its dependencies compiled. */
export const SHARED_BUILD = { CARGO_TARGET_DIR: path.join(ROOT, "target/plugins") };

/** Runs a command that must succeed, and returns what it printed. */
export async function succeeds(args, options) {
  const { status, stdout, stderr } = await runBacklot(args, options);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** Runs a command that must fail for this reason. */
export async function fails(args, reason, options) {
  const result = await runBacklot(args, options);
  assert.equal(result.status, 1, result.stdout + result.stderr);
  assert.match(result.stderr, reason);
  return result;
}

/** Changes a text in a file, where it must be. */
export function replaceIn(file, from, to) {
  assert.ok(read(file).includes(from), `${file} lacks ${from}`);
  fs.writeFileSync(
    file,
    read(file).replace(from, () => to),
  );
}
