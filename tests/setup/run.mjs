// Runs test files two at a time, in the order given, which `node --test` would not keep. Ends with the slowest files.

import path from "node:path";
import { finished } from "node:stream/promises";
import { run } from "node:test";
import { spec } from "node:test/reporters";

import { browserPath, tempDir } from "../support/backlot.mjs";

process.env.BUILT_PLUGINS = tempDir();
process.env.FOUND_BROWSER = await browserPath();
const files = process.argv.slice(2).map((file) => path.resolve(file));
const seconds = new Map();

// A file that hangs fails by its name, and holds back the report of no other.
const results = run({ files, concurrency: 2, timeout: 15 * 60_000 });
results.on("test:fail", () => (process.exitCode = 1));
results.on(
  "test:complete",
  ({ name, details }) => files.includes(name) && seconds.set(name, details.duration_ms / 1e3),
);
const report = results.compose(new spec());
report.pipe(process.stdout);
await finished(report);

console.log("\nThe slowest files:");
for (const [file, time] of [...seconds].sort(([, one], [, other]) => other - one).slice(0, 10))
  console.log(`${time.toFixed().padStart(5)} s  ${path.relative("", file)}`);
