// Several clients of one `backlot up`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { NO_VIDEO, serveTeam } from "../clikta/support.mjs";
import { textOf } from "../support/backlot.mjs";
import { bearer, connect, makeToken, startDashboard } from "./support.mjs";

test("each client has a recording of its own", async (t) => {
  const [up, team] = [await startDashboard(t, { env: NO_VIDEO }), await serveTeam(t)];
  const [one, other] = [await makeToken(up, "one"), await makeToken(up, "other")];
  async function caller(token) {
    const client = await connect(t, `${up.url}/mcp`, bearer(token));
    return async (name, values = {}) => {
      const result = await client.callTool({ name: `clikta_${name}`, arguments: values }, { timeout: 180_000 });
      return result.isError ? { error: textOf(result) } : JSON.parse(textOf(result));
    };
  }
  const invite = async (call, value) => {
    await call("type", { role: "textbox", name: "Email", value });
    await call("click", { role: "button", name: "Send invitation" });
  };

  await t.test("with two tokens, or two sessions of one", async () => {
    const callers = [await caller(one), await caller(other), await caller(one)];
    const started = [];
    for (const [index, call] of callers.entries())
      started.push(await call("start_recording", { name: `Demo ${index}`, toolUrl: team.url }));
    for (const [index, call] of callers.entries()) await invite(call, `to${index}@example.com`);
    assert.match(
      (await callers[1]("start_recording", { name: "", resume: started[0].recordingId })).error,
      /Another client/,
    );
    for (const [index, call] of callers.entries()) {
      assert.equal((await call("finish_recording")).recordingId, started[index].recordingId);
      assert.match(
        JSON.stringify(await call("get_recording", { recordingId: started[index].recordingId })),
        new RegExp(`to${index}@`),
      );
      assert.match((await call("snapshot")).error, /No recording is in progress/);
    }
  });

  await t.test("also one that begins a session for each call", async () => {
    const call = async (...request) => (await caller(one))(...request);
    const { recordingId } = await call("start_recording", { name: "Fleeting", toolUrl: team.url });
    await invite(call, "fleeting@example.com");
    assert.match((await (await caller(other))("finish_recording")).error, /No recording is in progress/);
    assert.equal((await call("finish_recording")).recordingId, recordingId);
    assert.equal(team.invited.at(-1), "fleeting@example.com");
  });
});
