// Reading, editing, exchanging and deleting playbooks, and files that people have edited.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { filesHolding, ROOT, startHost } from "../support/backlot.mjs";
import { add, click, fill, written } from "./support.mjs";

const START = "http://127.0.0.1/";
const greeting = written(START, [fill("Name", "who"), click("Greet")], {
  parameters: [{ name: "who", example: "Ada" }],
});
const summaries = ({ steps }) => steps.map(({ summary }) => summary);

test("the plugin's tools take at most 8,000 bytes to list", async (t) => {
  const policy = ["clikta", "instruckt"].map((name) => `[plugins.${name}]\nenabled = false\n`).join("");
  const { tools } = await (await startHost(t, { policy })).client.listTools();
  t.diagnostic(`${tools.length} tools in ${JSON.stringify(tools).length} bytes`);
  assert.ok(tools.some(({ name }) => name === "run_task") && JSON.stringify(tools).length <= 8000);
});

test("each playbook is a typed tool, which follows its edits", async (t) => {
  const host = await startHost(t);
  const tool = async (name) =>
    (await host.client.listTools(undefined, { cacheMode: "bypass" })).tools.find((it) => it.name === name);
  const kinds = [
    { name: "who" },
    { name: "size", type: "enum", options: ["S", "L"] },
    { name: "confirm", type: "boolean", default: true },
  ];
  const { recording_mcp_path } = await add(host, "Greet someone", { ...greeting, parameters: kinds });
  const { properties, required } = (await tool("playbook_greet_someone")).inputSchema;
  assert.deepEqual(
    [required, properties.size.enum, Object.keys(properties)],
    [
      ["who", "size"],
      ["S", "L"],
      ["who", "size", "confirm", "_confirm", "dry_run"],
    ],
  );

  const renamed = await host.call("update_playbook", {
    playbook: "greet-someone",
    name: "Wave",
    defaults: { size: "L" },
    parameters: { who: { name: "person" } },
  });
  assert.equal(renamed.recording_mcp_path, recording_mcp_path);
  assert.equal(renamed.steps[1].summary, 'Type {person} into textbox "Name"');
  assert.deepEqual((await tool("playbook_wave")).inputSchema.required, ["person"]);
  assert.equal(await tool("playbook_greet_someone"), undefined);

  // Its old name is free for another.
  await add(host, "Greet someone", written(START, [click("Bow")]));
  assert.equal((await host.call("get_playbook", { playbook: "greet_someone" })).total_steps, 2);
  await host.call("delete_playbook", { playbook: "Wave" });
  assert.equal(await tool("playbook_wave"), undefined);
  assert.match(await host.fail("get_playbook", { playbook: "Greet somone" }), /Did you mean "Greet someone"/);
});

test("steps and criteria are edited, and a bad edit changes nothing", async (t) => {
  const host = await startHost(t);
  const { file, steps } = await add(host, "Greet", greeting);
  const before = fs.readFileSync(file, "utf8");
  await host.call("update_playbook", { playbook: "Greet", steps });
  await add(host, "Other", greeting);
  const refusals = [
    [{ steps: [{ step: 4, note: "x" }] }, /steps\[0\].*from 1 to 3/],
    [{ steps: [{ step: 2, value: { parameter: "whom" } }] }, /no parameter "whom"/],
    [{ steps: [{ step: 3, optionl: true }] }, /optionl/],
    [{ steps: [{ after: 0, action: "navigate", url: "javascript:1" }] }, /not an http/],
    [{ success_criteria: [{ type: "smell" }] }, /success_criteria.*smell/],
    [{ defaults: { whom: "x" } }, /no parameter "whom"/],
    [{ parameters: { who: { type: "integer", default: "many" } } }, /whole number/],
    [{ parameters: { who: { type: "secret", default: "Moss-ember-3318" } } }, /name of a host secret/],
    [{ name: "other" }, /already/],
  ];
  for (const [edit, message] of refusals)
    assert.match(await host.fail("update_playbook", { playbook: "Greet", ...edit }), message);
  assert.equal(fs.readFileSync(file, "utf8"), before);

  const success_criteria = [{ type: "text", text: "Hello" }];
  const edited = await host.call("update_playbook", {
    playbook: "Greet",
    steps: [
      { after: 3, ...click("Close") },
      { step: 1, remove: true },
      { after: 0, action: "navigate", url: `${START}new` },
      { step: 2, value: "Bo" },
    ],
    success_criteria,
  });
  assert.deepEqual(summaries(edited), [
    `Go to ${START}new`,
    'Type "Bo" into textbox "Name"',
    'Click button "Greet"',
    'Click button "Close"',
  ]);
  assert.deepEqual([edited.parameters, edited.success_criteria], [[], success_criteria]);

  await host.call("update_playbook", { playbook: "Other", defaults: { who: "Cy" } });
  assert.equal(
    (await host.call("update_playbook", { playbook: "Other", defaults: { who: null } })).parameters[0].default,
    undefined,
  );
});

test("what a release has learned of a playbook is still offered", async (t) => {
  const [host, sample] = [await startHost(t), (name) => path.join(ROOT, `tests/formats/${name}.json`)];
  const { name, file } = await host.call("import_playbook", { content: fs.readFileSync(sample("playbook-2"), "utf8") });
  fs.cpSync(sample("playbook-learned-1"), path.join(file, "../../learned", path.basename(file)));
  assert.match((await host.call("get_playbook", { playbook: name })).learned.join(), /becomes button "Keep it"/);
});

test("an import", async (t) => {
  const host = await startHost(t);

  await t.test("of each version of the format comes out as it went in", async () => {
    for (const version of [3, 2, 1]) {
      const content = fs.readFileSync(path.join(ROOT, `tests/formats/playbook-${version}.json`), "utf8");
      const { name } = await host.call("import_playbook", {
        content: `\ufeff${content.replaceAll("\n", "\r\n")}\r\n`,
        replace: true,
      });
      assert.deepEqual(
        JSON.parse((await host.call("export_playbook", { playbook: name })).content),
        JSON.parse(content),
      );
    }
  });

  await t.test("replaces a namesake only when told to", async () => {
    await add(host, "請求書", greeting);
    await add(host, "領収書", greeting);
    assert.match(await host.fail("import_playbook", { name: "請求書", content: JSON.stringify(greeting) }), /already/);
    assert.equal((await add(host, "請求書", written(START, []), { replace: true })).total_steps, 1);
    assert.equal((await host.call("get_playbook", { playbook: "領収書" })).total_steps, 3);
  });

  await t.test("masks its passwords", async () => {
    const steps = [
      { action: "type", value: "Moss-ember-3318", target: { selector: ["#password"] } },
      fill("PIN", "pin"),
      click("Open"),
    ];
    const { parameters } = await add(
      host,
      "Safe",
      written(START, steps, { parameters: [{ name: "pin", example: "73914", default: "73914" }] }),
    );
    assert.deepEqual(parameters, [
      { name: "pin", type: "secret" },
      { name: "secret", type: "secret" },
    ]);
    for (const secret of ["Moss-ember-3318", '"73914"']) assert.deepEqual(filesHolding(host.home, secret), []);
  });

  await t.test("that is wrong is refused, with the place", async () => {
    const { total } = await host.call("list_playbooks");
    const refusals = [
      ['{\n"format": }', /not JSON.*line 2/],
      ["[]", /not a Backlot flow/],
      [{ ...greeting, version: 4 }, /version: 4 is newer/],
      [{ ...greeting, step: [] }, /step: a flow has no such field/],
      [written(START, [{ action: "script", code: "alert(1)" }]), /steps\[1\].*script/],
      [written(START, [{ action: "click" }]), /steps\[1\]: it needs a target/],
      [written("file:///etc/hosts", []), /steps\[0\].*not an http/],
      [written(START, Array(1000).fill(click("Next"))), /1001, and the limit is 1000/],
      [{ ...greeting, description: "x".repeat(8 << 20) }, /limit is 8388608/],
    ];
    for (const [flow, message] of refusals) {
      assert.match(
        await host.fail("import_playbook", {
          name: "Bad",
          content: typeof flow === "string" ? flow : JSON.stringify(flow),
        }),
        message,
      );
    }
    assert.equal((await host.call("list_playbooks")).total, total);
  });
});

test("a file that a person edits is taken up, and a damaged one is named and left alone", async (t) => {
  const host = await startHost(t);
  const { file } = await add(host, "Greet", greeting);
  await add(host, "Sound", greeting);
  fs.writeFileSync(file, `\ufeff${JSON.stringify({ ...greeting, name: "Salute" }, null, 2).replaceAll("\n", "\r\n")}`);
  assert.equal((await host.call("get_playbook", { playbook: "Salute" })).tool, "playbook_salute");

  const damages = [
    ['{"format": "backlot-flow",\n"steps": [', /greet\.json.*line 2/],
    [JSON.stringify({ ...greeting, version: 9 }), /greet\.json.*newer/],
    [Buffer.from("\ufeff{}", "utf16le"), /UTF-8/],
  ];
  for (const [content, message] of damages) {
    fs.writeFileSync(file, content);
    for (const tool of ["get_playbook", "run_task", "update_playbook", "export_playbook"])
      assert.match(await host.fail(tool, { playbook: "Salute" }), message);
    const { playbooks } = await host.call("list_playbooks");
    assert.deepEqual(playbooks.map(({ name, error }) => [name, Boolean(error)]).sort(), [
      ["Salute", true],
      ["Sound", false],
    ]);
    assert.deepEqual(fs.readFileSync(file), Buffer.from(content));
  }
  assert.ok(!(await host.toolNames()).includes("playbook_salute"));
  await host.call("delete_playbook", { playbook: "Salute" });
  assert.ok(!fs.existsSync(file));
});
