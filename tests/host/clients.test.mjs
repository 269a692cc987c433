// What particular clients need: instructions, annotations, results of a size that they take, and a short list.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { answering, saved } from "../kit/components.mjs";
import { add, click, fill, written } from "../playbook/support.mjs";
import { runBacklot, startHost, testPlugin, textOf } from "../support/backlot.mjs";

const plugins = { probe: await testPlugin("probe") };
const host = await startHost({ after }, { plugins });
/** What Codex shows a model of a result. */
const assertFits = (result) => assert.ok(Buffer.byteLength(JSON.stringify(result)) < 39_000);
const hintsOf = async ({ client }) =>
  Object.fromEntries(
    (await client.listTools(undefined, { cacheMode: "bypass" })).tools.map((it) => [it.name, it.annotations]),
  );

for (const mode of ["legacy", { pin: "2026-07-28" }]) {
  test(`the instructions name each plugin that is on in their first line (${mode.pin ?? mode})`, async (t) => {
    const policy = '[plugins.clikta]\nenabled = false\n[plugins.probe]\nprefix = "p_"\n';
    const { client } = await startHost(t, { plugins, policy, clientOptions: { versionNegotiation: { mode } } });
    const lines = client.getInstructions().split("\n");
    assert.match(lines[0], /^playbook-replay: .* instruckt: .* probe \(its tools' names begin with p_\): Does what/);
    assert.match(lines[1], /^playbook-replay: .*list_playbooks/);
    assert.match(lines[2], /^instruckt: .*get_all_pending/);
    assert.equal(lines.length, 3);
  });
}

test("the instructions fit, and name only tools that exist", async () => {
  const [text, names] = [host.client.getInstructions(), await host.toolNames()];
  assert.ok(text.length <= 2048);
  for (const name of text.match(/\b[a-z]+(_[a-z]+)+\b/g)) assert.ok(names.includes(name), name);
});

test("the bundled tools take no more bytes to list than those of Playwright MCP 0.0.86", async (t) => {
  const { tools } = await (await startHost(t)).client.listTools();
  const bytes = Buffer.byteLength(JSON.stringify(tools));
  assert.ok(bytes <= 21_199, `${bytes} bytes`);
});

test("every tool says whether it only reads or may destroy", async () => {
  const hints = await hintsOf(host);
  for (const [name, { readOnlyHint, destructiveHint }] of Object.entries(hints))
    assert.ok(readOnlyHint ? destructiveHint === undefined : typeof destructiveHint === "boolean", name);
  for (const name of ["run_task", "run_batch", "resume_run", "clikta_click", "clikta_act", "clikta_reshoot"])
    assert.deepEqual(hints[name], { destructiveHint: true }, name);
  assert.deepEqual(hints.delete_playbook, { destructiveHint: true, openWorldHint: false });
  assert.deepEqual(hints.clikta_navigate, { destructiveHint: false });
  assert.deepEqual(hints.resolve, { destructiveHint: false, openWorldHint: false });
  assert.deepEqual(hints.get_run_result, { readOnlyHint: true });
  assert.deepEqual(hints.nothing, { destructiveHint: false, openWorldHint: false, idempotentHint: true });
});

test("a tool that declares nothing is told of as the worst that its grants allow", async (t) => {
  const tiny = saved(answering(7));
  const closed = await hintsOf(await startHost(t, { plugins: { ...plugins, tiny } }));
  assert.deepEqual(closed.do, { destructiveHint: true, openWorldHint: false });
  assert.deepEqual(closed.answer, { readOnlyHint: true });
  const policy = '[plugins.probe]\nhttp = ["http://127.0.0.1:*"]\n';
  assert.deepEqual((await hintsOf(await startHost(t, { plugins, policy }))).do, { destructiveHint: true });
});

test("a long reply comes in pages that fit, and lose nothing", async () => {
  const text = 'é"\n🦀\u0001';
  let [result, read, cursor] = [await host.result("reply", { text, times: 10_000 }), ""];
  for (let page = 1; ; page++) {
    assertFits(result);
    const [part, footer] = result.content.map((block) => block.text);
    read += part;
    assert.match(footer, new RegExp(`age ${page} of 5`));
    if (page === 5) break;
    ({ cursor } = JSON.parse(footer.match(/call backlot_more with (\{.*\})/)[1]));
    result = await host.result("backlot_more", { cursor });
  }
  assert.ok(read === text.repeat(10_000));
  assert.deepEqual(await host.result("backlot_more", { cursor }), result);
  for (const wrong of [{}, { cursor: 2 }, { cursor: cursor.replace(/5$/, "6") }, { cursor: cursor.replace(/5$/, "0") }])
    assert.match(await host.fail("backlot_more", wrong), /No page has the cursor/);
  for (let count = 0; count < 8; count++) await host.result("reply", { text, times: 3000 });
  assert.match(await host.fail("backlot_more", { cursor }), /The last 8 of those are kept/);
});

test("a choice among thousands is not in the list, and is checked all the same", async () => {
  const options = Array.from({ length: 2500 }, (_, index) => `Town number ${index}`);
  const steps = [fill("Town", "town")];
  await add(
    host,
    "Move",
    written("http://127.0.0.1/", steps, { parameters: [{ name: "town", type: "enum", options }] }),
  );
  const { tools } = await host.client.listTools(undefined, { cacheMode: "bypass" });
  assert.ok(JSON.stringify(tools.find(({ name }) => name === "playbook_move")).length < 2000);
  assert.match(await host.fail("playbook_move", { town: "Nowhere" }), /town/);
});

test("a long playbook is read in whole pages of its own, and exported as a file", async () => {
  const steps = Array.from({ length: 400 }, (_, index) => click(`"${index}" ${'"'.repeat(40)}`));
  assertFits(await add(host, "Long", written("http://127.0.0.1/", steps)));
  let [offset, count] = [0, 0];
  while (offset !== undefined) {
    const result = await host.result("get_playbook", { playbook: "Long", offset, full: true });
    assertFits(result);
    const page = JSON.parse(textOf(result));
    [offset, count] = [page.next_offset, count + page.steps.length];
  }
  assert.equal(count, 401);
  const { content, note } = await host.call("export_playbook", { playbook: "Long" });
  assert.deepEqual([content, note], [undefined, "It is too long for a reply. Read the file."]);
  const { stdout } = await runBacklot(["call", "export_playbook", "--playbook", "Long"], { home: host.home });
  assert.equal(JSON.parse(JSON.parse(stdout).content).steps.length, 401);
});
