// What has been released keeps working. `surface.json` lists it, and may only grow: `RELEASE=1` adds what is new.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ROOT, runBacklot, startHost } from "../support/backlot.mjs";

const FILE = new URL("surface.json", import.meta.url);
const LIMITS = { minimum: 1, minLength: 1, minItems: 1, maximum: -1, maxLength: -1, maxItems: -1 };

/** Each interface's and world's declarations, without comments or layout. */
function readWit() {
  const folder = path.join(ROOT, "wit");
  const files = fs.readdirSync(folder).filter((name) => name.endsWith(".wit"));
  const text = files.map((name) => fs.readFileSync(path.join(folder, name), "utf8")).join("\n").replace(/^\s*\/\/.*\n/gm, "");
  const blocks = [...text.matchAll(/^(?:interface|world) (\S+) \{$([^]*?)^\}$/gm)].map(([, name, body]) => {
    // A resource may gain functions, as an interface may.
    const flat = body.replace(/^ {4}resource (\S+) \{$([^]*?)^ {4}\}$/gm, (_, resource, functions) => {
      return `    resource ${resource};${functions.replace(/^ {8}(?=[a-z%])/gm, `    ${resource}.`)}`;
    });
    const declarations = flat.split(/^ {4}(?=[a-z%])/m).map((one) => one.replace(/\s+/g, " ").trim());
    return [name, declarations.filter((one) => one && !one.startsWith("use "))];
  });
  return { package: [text.match(/^package .*/m)[0]], ...Object.fromEntries(blocks) };
}

/** Each command's flags and variables, from its help. */
async function readCommands(words = [], inherited = []) {
  const { stdout } = await runBacklot([...words, "--help"]);
  const found = [...new Set(stdout.match(/(?<=^ +(-\w, )?)--[\w-]+|(?<=^ +)-\w(?=, )|(?<=\[env: )\w+/gm))];
  const names = stdout.match(/^Commands:\n([^]*?)\n\n/m)?.[1].match(/(?<=^ {2})[\w-]+/gm) ?? [];
  const all = { [["backlot", ...words].join(" ")]: found.filter((one) => !inherited.includes(one)) };
  for (const name of names.filter((one) => one !== "help")) Object.assign(all, await readCommands([...words, name], [...inherited, ...found]));
  return all;
}

/** The ways in which a schema refuses what an older one took. */
function narrowings(old, now, where) {
  if (!now) return [`${where} is gone`];
  const faults = ["type", "pattern", "format"].filter((key) => now[key] && now[key] !== old[key]).map((key) => `has another ${key}`);
  faults.push(...Object.keys(LIMITS).filter((key) => key in now && !((now[key] - old[key]) * LIMITS[key] <= 0)).map((key) => `has a tighter ${key}`));
  faults.push(...(now.required ?? []).filter((name) => !old.required?.includes(name)).map((name) => `now requires ${name}`));
  if (now.enum && !old.enum?.every((choice) => now.enum.includes(choice))) faults.push("has fewer choices");
  if (now.anyOf && !(old.anyOf ?? [old]).every((one) => now.anyOf.some((other) => !narrowings(one, other).length))) faults.push("has fewer forms");
  return [
    ...faults.map((fault) => `${where} ${fault}`),
    ...Object.entries(old.properties ?? {}).flatMap(([name, property]) => narrowings(property, now.properties?.[name], `${where}.${name}`)),
    ...(old.items ? narrowings(old.items, now.items, `${where}[]`) : []),
  ];
}

function breaks(old, now) {
  const missing = (from, to, how) => Object.entries(from).flatMap(([name, items]) => {
    return to[name] ? items.filter((item) => !to[name].includes(item)).map((item) => `${name} ${how} ${item}`) : [`${name} is gone`];
  });
  // A plugin that is already built cannot export a new function.
  const exported = Object.values(old.wit).flat().flatMap((item) => item.match(/^export (\S+);/)?.[1] ?? []);
  const functions = Object.fromEntries(exported.map((name) => [name, (now.wit[name] ?? []).filter((item) => item.includes(": func"))]));
  return [
    ...missing(old.wit, now.wit, "lost"),
    ...missing(functions, old.wit, "gained"),
    ...missing(old.commands, now.commands, "lost"),
    ...Object.entries(old.tools).flatMap(([name, schema]) => narrowings(schema, now.tools[name], name)),
  ];
}

test("the WIT, the tools and the flags take all that they took when released", async (t) => {
  const { tools } = await (await startHost(t)).client.listTools();
  const bare = (schema) => JSON.parse(JSON.stringify(schema), (key, value) => (key === "description" && typeof value === "string" ? undefined : value));
  const now = { wit: readWit(), commands: await readCommands(), tools: Object.fromEntries(tools.map((tool) => [tool.name, bare(tool.inputSchema)])) };
  const released = JSON.parse(fs.readFileSync(FILE));
  assert.deepEqual(breaks(released, now), []);
  if (process.env.RELEASE) fs.writeFileSync(FILE, `${JSON.stringify(now, null, 1)}\n`);
  else assert.deepEqual(now, released, "Something was added. Run this test with RELEASE=1 to promise it too.");
});

test("each kind of break is noticed", () => {
  const released = JSON.parse(fs.readFileSync(FILE));
  for (const [change, noticed] of [
    [({ wit }) => (wit.store[0] += " changed"), /^store lost/],
    [({ wit }) => wit.tools.push("more: func();"), /^tools gained more/],
    [({ commands }) => commands["backlot record"].shift(), /^backlot record lost --/],
    [({ commands }) => delete commands["backlot doctor"], /doctor is gone/],
    [({ tools }) => delete tools.resolve, /^resolve is gone/],
    [({ tools }) => delete tools.clikta_click.properties.text, /clikta_click.text is gone/],
    [({ tools }) => tools.run_task.required.push("confirm"), /now requires confirm/],
    [({ tools }) => tools.clikta_act.properties.action.enum.pop(), /fewer choices/],
    [({ tools }) => (tools.clikta_note.properties.text.maxLength = 9), /tighter maxLength/],
  ]) {
    const changed = structuredClone(released);
    change(changed);
    assert.match(breaks(released, changed).join(), noticed);
  }
});
