// Damaged copies of good files go to each parser. It may take one or refuse it, but never crash, hang or overwrite it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ROOT, runBacklot, startHost, tempDir, testPlugin, textOf } from "../support/backlot.mjs";
import { FULL, seeded } from "./support.mjs";

const CASES = FULL ? 3000 : 60;
const ODD_TEXTS = [
  "",
  " ",
  "\0",
  "\ud83d",
  "é",
  "🙂",
  "İß",
  "\r\n",
  "\ufeff",
  "../",
  "*",
  "{}",
  '"',
  "\\",
  "[[",
  "]",
  "=",
  "#",
  ":*",
  "http://",
  "-",
  "9".repeat(30),
  "x".repeat(70_000),
];
const ODD_VALUES = [
  null,
  true,
  0,
  -1,
  0.5,
  1e308,
  2 ** 32,
  2 ** 64,
  [],
  {},
  [[]],
  [null],
  { $ref: "#" },
  JSON.parse("[".repeat(35) + "]".repeat(35)),
  ...ODD_TEXTS,
];
const sample = (name) => fs.readFileSync(path.join(ROOT, name), "utf8");

function damageText(text, random) {
  const [at, from, length] = [random(text.length), random(text.length), random(24)];
  const put = [ODD_TEXTS[random(ODD_TEXTS.length)], text.slice(from, from + length), ""][random(3)];
  return text.slice(0, at) + put + text.slice(at + random(2) * length);
}

function damageValues(text, random) {
  const [whole, places] = [{ value: JSON.parse(text) }, []];
  const collect = (holder) =>
    Object.entries(holder).forEach(
      ([key, value]) => (places.push([holder, key]), value instanceof Object && collect(value)),
    );
  collect(whole);
  const anyPlace = () => places[random(places.length)];
  for (let changes = 1 + random(3); changes > 0; changes--) {
    const [[holder, key], [other, otherKey]] = [anyPlace(), anyPlace()];
    const changed = typeof holder[key] === "string" ? damageText(holder[key], random) : undefined;
    holder[key] = [ODD_VALUES[random(ODD_VALUES.length)], structuredClone(other[otherKey]), changed][random(3)];
  }
  return JSON.stringify(whole.value) ?? "null";
}

/** Most cases stay JSON, so that they get past its reader to ours. */
const damageJson = (text, random) => (random(5) ? damageValues : damageText)(text, random);

/** Hands each damaged sample to `attempt`, which gives a tool's result. */
function fuzz(name, samples, damage, attempt, options) {
  test(`${CASES} damaged ${name}`, async (t) => {
    const [host, random] = [await startHost(t, await options?.()), seeded(name.length)];
    const texts = await samples(host);
    let refused = 0;
    for (let number = 0; number < CASES; number++) {
      const input = damage(texts[number % texts.length], random).toWellFormed();
      const result = await attempt(host, input, number).catch((error) => {
        assert.match(error.message, /request cannot be read/);
        return { isError: true, content: [{ text: error.message }] };
      });
      assert.doesNotMatch(
        textOf(result) + host.stderr(),
        /crashed, which|was stopped at its|panicked at/,
        input.slice(0, 5000),
      );
      refused += Boolean(result.isError);
    }
    assert.ok(refused > 0 && refused < CASES, `${refused} were refused`);
    t.diagnostic(`${refused} were refused`);
  });
}

async function importAndExport(host, content) {
  const imported = await host.result("import_playbook", { name: "Fuzzed", content });
  if (imported.isError) return imported;
  const exported = await host.result("export_playbook", { playbook: "Fuzzed", format: "chrome" });
  await host.call("get_playbook", { playbook: "Fuzzed" });
  await host.call("delete_playbook", { playbook: "Fuzzed" });
  return { ...exported, isError: false };
}

fuzz("playbooks", () => [sample("tests/formats/playbook-1.json")], damageJson, importAndExport);

fuzz("Chrome Recorder flows", () => [sample("tests/formats/chrome-recorder.json")], damageJson, importAndExport);

fuzz(
  "annotation files",
  () => [sample("tests/formats/instruckt-annotations.json")],
  damageJson,
  async (host, text) => {
    const file = path.join(host.project, ".instruckt/annotations.json");
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
    const result = await host.result("get_all_pending");
    assert.equal(fs.readFileSync(file, "utf8"), text);
    return result;
  },
);

const withProbe = async () => ({ plugins: { probe: await testPlugin("probe") } });

const defaultPolicies = () =>
  ["clikta", "playbook-replay", "instruckt"].map((name) => sample(`plugins/${name}/policy.toml`));
fuzz("policies", defaultPolicies, damageText, async (host, text) => {
  const { status, stdout, stderr } = await runBacklot(["policy", "show"], { home: tempDir(), policy: text });
  assert.ok(status === 0 || status === 1, stderr);
  return { isError: status === 1, content: [{ text: stdout + stderr }] };
});

async function toolDescriptors(host) {
  const { tools } = await host.client.listTools();
  return tools.map(({ description, inputSchema }) =>
    JSON.stringify({ tools: [{ name: "fuzzed", description, input_schema: inputSchema }] }),
  );
}

fuzz(
  "descriptors of tools",
  toolDescriptors,
  damageValues,
  async (host, text) => {
    const published = await host.result("do", { op: "publish", id: "fuzzed", json: JSON.parse(text) });
    if (!published.isError && (await host.toolNames()).includes("fuzzed"))
      await host.result("fuzzed", { name: "a", offset: "1" });
    return published;
  },
  withProbe,
);
