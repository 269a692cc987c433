import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import test from "node:test";

import { filesHolding, serve, until } from "../support/backlot.mjs";
import { NEW_PASSWORD, read, startClikta } from "./support.mjs";
import { INTELLIGENCE, TOKEN, startWorkspace } from "./workspace-api.mjs";

const FORM = `<!doctype html><title>Join</title><label>Name <input id="name"></label>
  <label>Password <input type="password"></label>
  <button style="position: fixed; left: 100px; top: 200px; width: 80px; height: 40px">Join</button>`;
const routes = (requests) => requests.map(({ route }) => route.replace("/api/recordings/rec_1", "…"));
const CLOSING = ["PATCH …", "POST …/generate", "POST …/publish"];

async function start(t, env) {
  const [workspace, site] = await Promise.all([startWorkspace(t), serve(t, { "/": FORM })]);
  return { workspace, site, host: await startClikta(t, { env: { ...workspace.env, ...env } }) };
}

test("the nine tools speak the workspace's API, and a local copy is kept", async (t) => {
  const { workspace, site, host } = await start(t);
  assert.deepEqual(await host.call("clikta_list_tools"), [{ id: "tool_1", name: "Acme", url: "https://acme.example" }]);
  const started = await host.call("clikta_start_recording", {
    name: "Join",
    objective: "Why",
    toolId: "tool_1",
    toolUrl: site.url,
  });
  assert.deepEqual([started.recordingId, started.watchUrl], ["rec_1", `${workspace.url}/recordings/rec_1`]);
  assert.equal((await host.call("clikta_navigate", { url: `${site.url}/?again` })).eventOrder, 1);
  await host.call("clikta_note", { text: "Any name will do." });
  assert.deepEqual(await host.call("clikta_type", { text: "Name", value: "Someone" }), {
    ok: true,
    eventOrder: 2,
    filled: "Name",
  });
  await host.call("clikta_type", { text: "Password", value: NEW_PASSWORD });
  await host.call("clikta_click", { role: "button", name: "join" });
  assert.equal((await host.call("clikta_screenshot", { title: "Filled in" })).screenshotId, "shot_1");
  const finished = await host.call("clikta_finish_recording");
  assert.deepEqual(
    [finished.title, finished.stepsCount, finished.shareUrl],
    ["The workspace’s title", 4, `${workspace.url}/share/s1`],
  );
  const [listed, ...others] = await host.call("clikta_list_recordings");
  assert.deepEqual([listed.id, listed.name, listed.files.demo, others], ["rec_1", "Theirs", finished.files.demo, []]);
  assert.ok(existsSync(finished.files.guide));

  const event = "POST …/events";
  const recorded = [
    "POST /api/recordings",
    event,
    event,
    "POST …/transcript",
    event,
    event,
    event,
    "POST /api/screenshots",
  ];
  assert.deepEqual(routes(workspace.seen), ["GET /api/tools", ...recorded, ...CLOSING, "GET /api/recordings"]);
  const [, created, opened, , , name, password, click, shot] = workspace.seen.map(({ body }) => body);
  assert.deepEqual(created, { name: "Join", objective: "Why", toolId: "tool_1", source: "mcp" });
  assert.deepEqual([opened.type, opened.url, opened.pageTitle], ["navigate", `${site.url}/`, "Join"]);
  assert.deepEqual(
    [name.type, name.elementTag, name.elementSelector, name.inputValue],
    ["input", "input", "#name", "Someone"],
  );
  assert.deepEqual([password.type, password.inputValue], ["input", undefined]);
  assert.deepEqual([click.type, click.elementLabel, click.clickX, click.clickY], ["click", "Join", 140, 220]);
  assert.deepEqual([shot.title, shot.toolId], ["Filled in", "tool_1"]);
  assert.ok([opened, name, click].every((body) => body.screenshot));
  assert.ok(workspace.seen.every(({ raw }) => !raw.includes(NEW_PASSWORD)));
  assert.deepEqual(filesHolding(host.home, TOKEN), []);
});

test("passing faults get three attempts, others one, and finishing sends what is missing", async (t) => {
  const { workspace, site, host } = await start(t);
  await host.call("clikta_start_recording", { name: "Join", toolUrl: site.url });
  const attempts = async (faults, tool, args) => {
    const before = workspace.seen.length;
    workspace.faults.push(...faults);
    return { result: await host.call(tool, args), sent: workspace.seen.slice(before) };
  };
  for (const faults of [
    [0, 408],
    [409, 429],
  ]) {
    const { result, sent } = await attempts(faults, "clikta_note", { text: `After ${faults}` });
    assert.deepEqual([result, sent.length], [{ ok: true }, 3]);
    assert.ok(sent[1].at - sent[0].at >= 395 && sent[2].at - sent[1].at >= 795);
  }
  const down = await attempts([500, 502, 503], "clikta_type", { text: "Name", value: "Kept" });
  assert.equal(down.sent.length, 3);
  assert.match(down.result.workspaceWarning, /503.*kept on this machine/);
  const refused = await attempts([422], "clikta_click", { role: "button" });
  assert.equal(refused.sent.length, 1);
  assert.match(refused.result.workspaceWarning, /422/);

  const cut = await attempts([403], "clikta_finish_recording");
  assert.ok(cut.result.workspaceWarning && existsSync(cut.result.files.demo));
  const { result, sent } = await attempts([], "clikta_finish_recording");
  assert.deepEqual([result.shareUrl, result.workspaceWarning], [`${workspace.url}/share/s1`, undefined]);
  assert.deepEqual(routes(sent), ["POST …/events", "POST …/events", ...CLOSING]);
  assert.deepEqual(
    workspace.taken.flatMap(({ body }) => body?.type ?? []),
    ["navigate", "input", "click"],
  );
});

test("a step that the workspace keeps refusing does not hold up the rest", async (t) => {
  const { workspace, site, host } = await start(t);
  await host.call("clikta_start_recording", { name: "Join", toolUrl: site.url });
  workspace.faults.push(413, 413);
  await host.call("clikta_click", { role: "button" });
  const { shareUrl, workspaceWarning, files } = await host.call("clikta_finish_recording");
  assert.equal(shareUrl, `${workspace.url}/share/s1`);
  assert.match(workspaceWarning, /refused a part twice.*413/);
  assert.match(read(files.markdown), /Click “Join”/);
});

test("a wrong token is tried once, and is not repeated in the message", async (t) => {
  const { workspace, site, host } = await start(t, { CLIKTA_API_TOKEN: "clk_revoked_77" });
  const message = await host.fail("clikta_start_recording", { name: "Join", toolUrl: site.url });
  assert.match(message, /401.*Check CLIKTA_API_TOKEN/);
  assert.doesNotMatch(message, /clk_revoked_77/);
  assert.equal(workspace.seen.length, 1);
  assert.match(await host.fail("clikta_note", { text: "Hello" }), /No recording is in progress/);
});

test("the other seven tools speak it too, and what is hidden beforehand is never sent", async (t) => {
  const { workspace, site, host } = await start(t);
  const call = (name, args) => host.call(`clikta_${name}`, args);
  const [toolId, moduleId] = ["tool_1", "mod_1"];
  assert.match(await host.fail("clikta_describe_tool", { toolId: " " }), /`toolId` is empty/);
  assert.equal((await call("create_tool", { name: "Shop", url: site.url })).toolId, "tool_2");
  assert.deepEqual(await call("describe_tool", { toolId }), INTELLIGENCE);
  assert.equal((await call("plan_demo", { objective: "Join", toolId })).steps[0].title, "Open");
  const { moduleName: name, moduleDescription: description, message } = await call("plan_module", { objective: "All" });
  assert.match(message, /clikta_create_module/);
  assert.deepEqual(await call("list_modules", { toolId }), [
    { id: moduleId, name, description, published: false, _count: { chapters: 2 } },
  ]);
  const { chapters } = await call("get_module", { moduleId });
  assert.deepEqual(
    chapters.map((it) => it.status),
    ["recorded", "pending"],
  );
  assert.deepEqual(chapters[1], {
    chapterId: "ch_2",
    order: 20,
    title: "Join",
    objective: "Why",
    status: "pending",
    recording: null,
  });
  const planned = chapters.map(({ title, objective }) => ({ title, objective }));
  const made = await call("create_module", { toolId, name, description, chapters: planned });
  assert.deepEqual([made.moduleId, made.chapters[1]], [moduleId, { chapterId: "ch_2", ...planned[1] }]);
  assert.deepEqual(
    workspace.seen.flatMap(({ body }) => body?.insertAfterOrder ?? []),
    [0, 10],
  );
  assert.equal((await call("screenshot", { url: site.url })).screenshotId, "shot_1");
  assert.equal(workspace.seen.at(-1).body.title, "Join");

  workspace.seen.length = 0;
  await call("start_recording", {
    name: "Join",
    toolUrl: site.url,
    moduleId,
    chapterId: "ch_2",
    hide: [{ value: "Marguerite", sample: "Jane" }],
  });
  await call("type", { text: "Name", value: "Marguerite", note: "Here, Marguerite." });
  assert.match((await call("undo")).workspaceWarning, /has the step already/);
  const link = "PATCH /api/modules/mod_1/chapters/ch_2/link";
  assert.deepEqual(routes(workspace.seen), [
    "POST /api/recordings",
    link,
    "POST …/events",
    "POST …/events",
    "POST …/transcript",
  ]);
  assert.deepEqual([workspace.seen[3].body.inputValue, workspace.seen[4].body.text], ["Jane", "Here, Jane."]);
  await call("finish_recording");
  assert.match(
    await (await fetch((await call("get_module", { moduleId })).shareUrl)).text(),
    /Coming soon.*Look.*Join/s,
  );
});

test("generating outlasts its call and its host, and is never asked for twice", async (t) => {
  const GENERATE = "POST /api/recordings/rec_1/generate";
  const asked = ({ seen }) => seen.filter(({ route }) => route === GENERATE).length;

  await t.test("when it is slow", async (t) => {
    const [workspace, site] = await Promise.all([startWorkspace(t), serve(t, { "/": FORM })]);
    const options = { env: workspace.env, policy: `[plugins.clikta]\nlimits = { call = "6s" }` };
    const host = await startClikta(t, options);
    let answer;
    workspace.before[GENERATE] = () => new Promise((resolve) => (answer = resolve));
    await until(
      async () => !(await host.result("clikta_start_recording", { name: "Join", toolUrl: site.url })).isError,
    );
    for (let call = 0; call < 2; call++)
      assert.match((await host.call("clikta_finish_recording")).workspace, /still generating/);
    await host.stop();
    (await until(() => answer))();
    const later = await startClikta(t, { home: host.home, env: workspace.env, policy: "" });
    const { workspace: state } = await later.call("clikta_get_recording", { recordingId: "rec_1", waitSeconds: 20 });
    assert.deepEqual([state, asked(workspace)], [{ generating: false, shareUrl: `${workspace.url}/share/s1` }, 1]);
  });

  await t.test("when its answer is lost", async (t) => {
    const { workspace, site, host } = await start(t);
    workspace.before[GENERATE] = () => workspace.faults.push(0);
    await host.call("clikta_start_recording", { name: "Join", toolUrl: site.url });
    const { shareUrl, workspaceWarning } = await host.call("clikta_finish_recording");
    assert.match(workspaceWarning, /is not known.*not asked for again/);
    assert.match(await host.fail("clikta_finish_recording"), /No recording is in progress/);
    assert.deepEqual([shareUrl, asked(workspace)], [`${workspace.url}/share/s1`, 1]);
  });
});
