// Components with no export of Backlot's: their functions as tools, under the policy.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { audit, watchedServer } from "../sandbox/support.mjs";
import { ROOT, startHost, tempDir, testPlugin } from "../support/backlot.mjs";
import {
  answering,
  coreModule,
  IMPORT_OF_ORACLE,
  installPlainPython,
  PLAIN_PYTHON,
  saved,
  STREAM_TYPE,
} from "./components.mjs";
import { signer, trusting } from "./cosign.mjs";
import { publish, startRegistry } from "./registry.mjs";
import { fails, read, succeeds } from "./support.mjs";

const EVERYTHING = {
  on: true,
  small: [-128, 255, -32768, 65535],
  count: 4294967295,
  offset: -2147483648,
  large: [-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
  ratio: 0.1,
  letter: "🦀",
  pair: ["7", 7],
  shapes: [
    { tag: "circle", val: 1.5 },
    {
      tag: "polygon",
      val: [
        { x: 1, y: 2, label: "<b>\n" },
        { x: 0, y: 0 },
      ],
    },
    { tag: "empty" },
  ],
  unit: "foot",
  style: ["italic"],
  gaps: ["metre", null],
  twice: { some: 3 },
  outcome: { tag: "err", val: "no" },
  "bare-outcome": { tag: "ok" },
};

test("components of plain wit-bindgen and componentize-py are pushed, signed, added and called", async (t) => {
  const [{ at }, acme, stranger] = await Promise.all([startRegistry(t), signer(t), signer(t)]);
  const [home, texts] = [tempDir(), tempDir()];
  fs.writeFileSync(path.join(texts, "poem"), "a rose is a rose is a");
  fs.writeFileSync(path.join(home, "policy.toml"), trusting(acme.key));
  const components = [
    ["toolbox", await testPlugin("plain"), path.join(ROOT, "tests/plugins/plain/wit"), []],
    ["words", await installPlainPython(), path.join(PLAIN_PYTHON, "world.wit"), ["--folder", `texts=${texts}`]],
  ];
  for (const [name, file, wit, grants] of components) {
    const source = `oci://${at}/team/${name}:1`;
    const pushed = await publish(file, source, "--wit", wit);
    const add = ["plugin", "add", source, ...grants, "--yes"];
    await stranger.sign("sign", pushed);
    await fails(add, /No trusted key signed it/, { home });
    await acme.sign("sign", pushed);
    assert.match(await succeeds(add, { home }), /signed by the key "acme"/);

    const changed = fs.readFileSync(path.join(home, "plugins", `${name}.wasm`));
    changed[changed.length - 9] ^= 1;
    const other = tempDir();
    fs.cpSync(path.join(home, "provenance"), path.join(other, "provenance"), { recursive: true });
    const options = { home: other, policy: trusting(acme.key), plugins: { [name]: saved(changed) } };
    await fails(["plugin", "inspect", name], /signed is something else than this component/, options);
  }

  const host = await startHost(t, { home });
  const tools = Object.fromEntries((await host.client.listTools()).tools.map((tool) => [tool.name, tool]));
  assert.deepEqual(await host.call("count-words", { path: "/texts/poem", most: 1 }), [{ word: "a", count: 3 }]);
  assert.match(await host.fail("count-words", { path: path.join(texts, "poem") }), /^(FileNotFound|Permission)Error$/);
  assert.equal(await host.call("divide", { dividend: -7, divisor: 2 }), -3);
  assert.equal(await host.fail("divide", { dividend: 1, divisor: 0 }), "That has no answer.");
  assert.deepEqual([await host.call("values_name"), await host.call("outside_name")], ["values", "outside"]);

  await t.test("descriptions come from the WIT's comments, or else its types", () => {
    assert.match(tools["count-words"].description, /^Counts the words of a text file/);
    assert.equal(tools.divide.description, "Divides, rounding towards zero.");
    assert.equal(tools.fill.description, "Calls fill: func(mebibytes: u32) -> u32");
    assert.equal(tools.shift.description, "Moves a point to the right.");
    const point = {
      type: "object",
      description: "A place on the plane.",
      properties: {
        x: { type: "number", description: "From the left." },
        y: { type: "number" },
        label: { type: "string" },
      },
      required: ["x", "y"],
      additionalProperties: false,
    };
    assert.deepEqual(tools.shift.inputSchema.properties, { point, by: { type: "number" } });
    assert.deepEqual(tools.shift.inputSchema.required, ["point"]);
    assert.deepEqual(tools["count-words"].inputSchema.properties.most, { type: "integer", minimum: 0, maximum: 255 });
    assert.doesNotMatch(JSON.stringify(tools.echo), /"(\$ref|oneOf|prefixItems)"|"type":(\[|"null")/);
  });

  await t.test("every kind of value goes in and comes back", async () => {
    assert.deepEqual(await host.call("echo", { value: EVERYTHING }), EVERYTHING);
    const sparse = { ...EVERYTHING, twice: {}, style: [], outcome: { tag: "ok", val: 0 } };
    assert.deepEqual(await host.call("echo", { value: sparse }), sparse);
    assert.deepEqual(await host.call("shift", { point: { x: 1, y: 2, label: null } }), { x: 2, y: 2 });
    assert.deepEqual(await host.call("shift", { point: { x: 1e308, y: 0 }, by: 1e308 }), { x: "inf", y: 0 });
    const exact = JSON.stringify({ value: EVERYTHING }).replace(/,9007199254740991/, ",18446744073709551615");
    assert.match(await succeeds(["call", "echo", exact], { home }), /18446744073709551615/);
  });

  await t.test("a value that does not fit is named, and nothing is rounded or dropped", async () => {
    const wrong = [
      ["small", [200, 0, 0, 0]],
      ["count", 2 ** 32],
      ["count", 1.5],
      ["large", [0, -1]],
      ["large", [0, 1e19 * 2]],
      ["ratio", 1e39],
      ["letter", "ab"],
      ["pair", [7, "7"]],
      ["shapes", [{ tag: "circle" }]],
      ["shapes", [{ tag: "empty", val: 1 }]],
      ["shapes", [{ tag: "polygon", val: [{ x: 1, y: 1, z: 1 }] }]],
      ["unit", "mile"],
      ["style", ["loud"]],
      ["gaps", ["mile"]],
      ["twice", 3],
      ["outcome", { tag: "ok", val: "text" }],
    ];
    for (const [field, value] of wrong) {
      const message = await host.fail("echo", { value: { ...EVERYTHING, [field]: value } });
      assert.match(message, new RegExp(`^Wrong arguments for echo: value\\.${field}\\b`));
    }
  });

  await t.test("what cannot be a tool is left out, with the reason", async () => {
    assert.ok(!tools["new-counter"] && !tools.init);
    const said = await succeeds(["plugin", "inspect", "toolbox"], { home });
    assert.match(said, /^toolbox 1\.2\.0\n[^]*Odds and ends/);
    assert.match(said, /\[constructor\]counter of acme:toolbox\/values@1\.2\.0: it belongs to a resource/);
    assert.match(said, /new-counter of .*: it takes or gives a resource/);
  });
});

test("a plain component gets only what the policy grants", async (t) => {
  const [file, home, root] = [await testPlugin("plain"), tempDir(), tempDir()];
  const [granted, other] = [await watchedServer(t, { "/": "here" }), await watchedServer(t, { "/": "there" })];
  for (const name of ["shelf", "work"]) fs.mkdirSync(path.join(root, name));
  fs.writeFileSync(path.join(root, "outside"), "not for plugins");
  fs.writeFileSync(path.join(root, "shelf/book"), "a book");
  fs.symlinkSync("../outside", path.join(root, "shelf/out"));
  fs.symlinkSync("book", path.join(root, "shelf/in"));
  const at = (server) => ({ authority: `127.0.0.1:${server.port}` });

  const said = await succeeds(["plugin", "add", file, "--yes"], { home });
  assert.match(said, /asks for nothing[^]*--http[^]*--folder/);
  assert.doesNotMatch(said, /\bany\b/);
  assert.match(read(home, "policy.toml"), /\[plugins\.plain\]\nsha256 = "\w+"\n$/);
  await fails(["call", "fetch", JSON.stringify(at(granted))], /HttpRequestDenied/, { home });
  await fails(["call", "read-file", "--folder", "/shelf", "--path", "book"], /no such folder/, { home });
  assert.equal(granted.connections, 0);

  const grants = ["--http", granted.url, "--folder", `shelf=${root}/shelf`, "--writable-folder", `work=${root}/work`];
  await succeeds(["plugin", "add", file, ...grants, "--yes"], { home });
  fs.appendFileSync(path.join(home, "policy.toml"), `limits = { cpu = "1s", memory = "16MiB", output = "1MiB" }\n`);
  const host = await startHost(t, { home, env: { PROBE_KEY: "maple-4417" } });
  const [shelf, work] = ["/shelf", "/work"].map((folder) => (name) => ({ folder, path: name }));
  const ways = [
    ["an origin that is not granted", "fetch", at(other), /HttpRequestDenied/, at(granted), 200],
    ["..", "read-file", shelf("../outside"), /not-permitted/, shelf("./book"), "a book"],
    ["an absolute path", "read-file", shelf(`${root}/outside`), /not-permitted/, shelf("book"), "a book"],
    ["a link", "read-file", shelf("out"), /not-permitted/, shelf("in"), "a book"],
    ["writing in a read-only folder", "write-file", shelf("book"), /not-permitted/, work("new"), "Done."],
    ["a loop", "spin", { rounds: 9e14 }, /CPU time limit/, { rounds: 1000 }, "Done."],
    ["too much memory", "fill", { mebibytes: 32 }, /memory limit/, { mebibytes: 2 }, 2],
    ["a flood", "repeat", { times: 1.1e6 }, /output limit/, { times: 3 }, "aaa"],
  ];
  for (const [way, tool, out, reason, twin, answer] of ways) {
    await t.test(`it is denied ${way}`, async () => {
      assert.match(await host.fail(tool, out), reason);
      assert.equal(await host.call(tool, twin), answer);
    });
  }
  await t.test("it is denied a socket, even to where it may send requests", async () => {
    const before = granted.connections;
    assert.match(await host.fail("connect", { port: granted.port }), /access-denied/);
    assert.equal(granted.connections, before);
    assert.equal(await host.call("fetch", at(granted)), 200);
  });
  assert.deepEqual(await host.call("variables"), []);
  assert.deepEqual([read(root, "shelf/book"), read(root, "work/new"), other.connections], ["a book", "written", 0]);
  const records = audit(home).filter(({ plugin }) => plugin === "plain");
  assert.ok(records.some((record) => record.event === "denial" && JSON.stringify(record).includes(other.url)));
  assert.ok(records.some(({ name, outcome }) => name === "spin" && outcome === "limit"));
});

test("a component that cannot run is refused, with the cause", async () => {
  const refuses = (bytes, reason, ...flags) => fails(["plugin", "add", saved(bytes), "--yes", ...flags], reason);
  await refuses(answering(1, { more: IMPORT_OF_ORACLE }), /imports something that Backlot cannot supply.*`oracle`/);
  await refuses(answering(1, { more: STREAM_TYPE }), /streams or futures, which Backlot cannot run/);
  await refuses(answering(1, { name: "a".repeat(49) }), /no function that can be a tool.*over 48 characters/);
  await refuses(coreModule(1), /it is a core module/);
  await refuses(answering(1), /sends no requests/, "--http", "https://example.com");
});
