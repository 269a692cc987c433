// Runs the benchmarks that are named, or all, and prints a table of medians and ratios.
// Each module's `measure` gives rows of `{work, ours, peer, unit, target}`, where `target` is the highest ratio wanted.

import fs from "node:fs";
import os from "node:os";

const modules = fs
  .readdirSync(new URL(".", import.meta.url))
  .filter((name) => name.endsWith(".mjs") && name !== "run.mjs");
const wanted = process.argv.length > 2 ? process.argv.slice(2).map((name) => `${name}.mjs`) : modules;
const figure = (value, unit) =>
  value === undefined ? "" : `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`;

console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${os.type()}, load ${os.loadavg()[0].toFixed(1)}\n`,
);
console.log("| Work | Backlot | Against | Ratio | Target |\n|---|---|---|---|---|");
for (const name of wanted) {
  const { measure } = await import(`./${name}`);
  for (const { work, ours, peer, unit, target } of await measure()) {
    const ratio = peer ? `${(ours / peer).toPrecision(2)}×` : "";
    const verdict = target === undefined ? "" : `≤ ${target}×${ours / peer <= target ? "" : ", missed"}`;
    console.log(`| ${work} | ${figure(ours, unit)} | ${figure(peer, unit)} | ${ratio} | ${verdict} |`);
  }
}
