// The commands, flags, tools and fields that the manual names are the product's.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { ROOT, runBacklot, startHost } from "../support/backlot.mjs";
import { BLOCKS, flatten, inlineCode, PAGES } from "./pages.mjs";
import { commandsOf } from "./shell.mjs";
import { SOURCES } from "./sources.mjs";

/** Names that belong to other programs, to the tests, or to what an example makes. */
const OTHERS = new Set([
  ...["--tlog-upload", "--use-signing-config", "HTTPS_PROXY", "MUTATION_SEED", "tool_output_token_limit"],
  ...["survey", "hello_greet", "list_orders", "add_contact", "playbook_add_contact", "order_id"],
  ...["PLAYBOOK_FULL_NAME", "INTERFACE_FUNCTION"],
]);

const host = await startHost({ after });
const TOOLS = new Map((await host.client.listTools()).tools.map((tool) => [tool.name, tool.inputSchema]));

const helps = new Map();

/** The `commands` and `flags` that a command's help lists. */
function helpOf(words) {
  const read = async () => {
    const { status, stdout } = await runBacklot([...words, "--help"], { home: host.home, project: host.project });
    const commands = stdout.match(/^Commands:\n([^]*?)\n\n/m)?.[1].match(/(?<=^ {2})[\w-]+/gm) ?? [];
    return status === 0 && { commands, flags: stdout.match(/(?<=^ +(-\w, )?)--[\w-]+|(?<=^ +)-\w(?=, )/gm) ?? [] };
  };
  if (!helps.has(words.join())) helps.set(words.join(), read());
  return helps.get(words.join());
}

async function allFlags(words = []) {
  const { commands, flags } = await helpOf(words);
  const below = commands.filter((name) => name !== "help").map((name) => allFlags([...words, name]));
  return [...flags, ...(await Promise.all(below)).flat()];
}

const flagOf = (word) => word.match(/^--?[a-z][\w-]*/)?.[0] ?? [];

/** The words after `backlot` that are no command or flag of it. A word in capitals stands for the reader's own. */
async function unknownIn(words) {
  const [command, rest] = [[], words.includes("--") ? words.slice(0, words.indexOf("--")) : [...words]];
  while (/^[a-z]/.test(rest[0] ?? "") && (command.join() === "call" || (await helpOf(command)).commands.length)) {
    command.push(rest.shift());
    if (!(await helpOf(command))) return command.filter((word, at) => at === command.length - 1 && !OTHERS.has(word));
  }
  // Any tool's flags may follow the placeholder for one.
  if (command.join() === "call") return [];
  const { flags } = await helpOf(command);
  return rest.flatMap(flagOf).filter((flag) => !flags.includes(flag));
}

/** Each command of the shell blocks and of the code within lines. */
const LINES = [...BLOCKS.filter(({ language }) => language === "sh"), ...inlineCode()].flatMap(({ file, text }) =>
  commandsOf(text.replace(/\w+=\$\((.*)\)/g, "$1")).map((words) => ({ file, words })),
);

function assertNone(faults, among) {
  assert.ok(among.length, "nothing was looked at");
  assert.deepEqual([...new Set(faults)], []);
}

test("each backlot command takes the flags that it is given", async () => {
  const { commands } = await helpOf([]);
  const isOwn = ({ words }) =>
    words[0] === "backlot" || (commands.includes(words[0]) && /^[-a-z]/.test(words[1] ?? ""));
  const [lines, faults] = [LINES.filter(isOwn), []];
  for (const { file, words } of lines)
    for (const word of await unknownIn(words.slice(words[0] === "backlot" ? 1 : 0))) faults.push(`${file}: ${word}`);
  assertNone(faults, lines);
  assert.deepEqual(await unknownIn(["plugin", "biuld"]), ["biuld"]);
  assert.deepEqual(await unknownIn(["call", "clikta_reshoot", "--check", "--each"]), ["--each"]);
});

test("a flag that stands alone is some command's", async () => {
  const known = [...(await allFlags()), ...(await helpOf(["call", "clikta_reshoot"])).flags, ...OTHERS];
  const lines = LINES.filter(({ words }) => words[0].startsWith("--"));
  // Those of the dashboard's stylesheet.
  const variables = fs.readFileSync(path.join(ROOT, "host/server/assets/backlot.css"), "utf8").match(/--[\w-]+(?=:)/g);
  const isKnown = (flag) => known.includes(flag) || variables.includes(flag);
  const unknown = ({ file, words }) => words.flatMap(flagOf).flatMap((it) => (isKnown(it) ? [] : `${file}: ${it}`));
  assertNone(lines.flatMap(unknown), lines);
});

test("each make target is in the Makefile, and cargo is pointed at the binary's crate", () => {
  const targets = fs.readFileSync(path.join(ROOT, "Makefile"), "utf8").match(/(?<=^|^[\w-]+ )[\w-]+(?=[\w -]*:)/gm);
  const made = LINES.filter(({ words }) => words[0] === "make" && words[1]).map(({ words }) => words[1]);
  assertNone(
    made.filter((target) => !targets.includes(target)),
    made,
  );
  const installs = LINES.filter(({ words }) => words[0] === "cargo" && words.includes("--path"));
  assert.ok(installs.length);
  for (const { words } of installs) {
    const manifest = path.join(ROOT, words[words.indexOf("--path") + 1], "Cargo.toml");
    assert.match(fs.readFileSync(manifest, "utf8"), /^name = "backlot"$/m);
  }
});

test("what is named as a tool is one, and takes the arguments that it is given", () => {
  const codeIn = (cell) => flatten(cell).flatMap(({ type, value }) => (type === "inlineCode" ? value : []));
  const titleOf = (cell) => cell?.children[0]?.value;
  const inTables = PAGES.flatMap(({ file, nodes }) =>
    nodes
      .filter(({ type, children }) => type === "table" && titleOf(children[0].children[0]) === "Tool")
      .flatMap(({ children: [head, ...rows] }) =>
        rows.map(({ children: [first, second] }) => {
          const named = codeIn(first);
          // Other code in a row's first cell is an argument.
          const tools = named.filter((name, at) => at === 0 || first.children[2 * at - 1].value.match(/^[,;] $/));
          return { file, tools, given: titleOf(head.children[1]) === "Input" ? codeIn(second) : [] };
        }),
      ),
  );
  const inText = inlineCode().flatMap(({ file, text }) => {
    const [, tool, input = ""] = text.match(/^(clikta_\w+)$/) ?? text.match(/^(\w+) \{(.*)\}$/) ?? [];
    return tool ? { file, tools: [tool], given: input.match(/\w+(?=: )|^\w+$/g) ?? [] } : [];
  });
  const uses = [...inTables, ...inText].filter(({ tools }) => !tools.includes("playbook_NAME"));
  const faults = uses.flatMap(({ file, tools, given }) => {
    const schemas = JSON.stringify(tools.map((tool) => TOOLS.get(tool)));
    const unknown = given.filter((name) => !schemas.includes(`"${name.replace("?", "")}"`));
    return [...tools.filter((tool) => !TOOLS.has(tool)), ...unknown].map((name) => `${file}: ${name}`);
  });
  assertNone(faults, uses);
});

test("each tool is in the manual", () => {
  const named = inlineCode().map(({ text }) => text);
  assertNone(
    [...TOOLS.keys()].filter((tool) => !named.includes(tool)),
    [...TOOLS],
  );
});

test("each other name of a field, a setting or a variable is in the source", () => {
  const known = new Set(SOURCES.flatMap(({ text }) => text.match(/\w+/g) ?? []));
  // Rust spells many as `NeedsHelp`, or as `watch_url` for `watchUrl`.
  const plain = (name) => name.toLowerCase().replaceAll("_", "");
  const spellings = new Set([...known].map(plain));
  const names = inlineCode().filter(({ text }) => /^([a-z]+(_[a-z]+|[A-Z][a-z]+)+|[A-Z]+(_[A-Z]+)+)\??$/.test(text));
  const isKnown = (name) => OTHERS.has(name) || TOOLS.has(name) || spellings.has(plain(name));
  assertNone(
    names.filter(({ text }) => !isKnown(text.replace("?", ""))).map(({ file, text }) => `${file}: ${text}`),
    names,
  );
});
