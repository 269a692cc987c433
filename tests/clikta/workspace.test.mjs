import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import test from "node:test";

import { filesHolding, serve } from "../support/backlot.mjs";
import { NEW_PASSWORD, read, startClikta } from "./support.mjs";
import { TOKEN, startWorkspace } from "./workspace-api.mjs";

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
