// Wrote `home`, which is never written again: BACKLOT_BIN=<Backlot 0.1.0> node tests/releases/0.1.0/write.mjs

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { NO_VIDEO, settled } from "../../clikta/support.mjs";
import { assertStatus, choose, run, startSite, startStudio, type } from "../../playbook/support.mjs";
import { until } from "../../support/backlot.mjs";
import { CLICKED, PARTS, TEAM } from "./site.mjs";

const POLICY = `version = 1

[plugins.playbook-replay]
browser = { visit = ["http://127.0.0.1:*"], load = "any", profiles = ["default"] }
settings = { keep_runs = 50 }

[plugins.clikta]
disabled_tools = ["clikta_delete_recording"]

[plugins.instruckt]
enabled = false
`;

/** The rest of a home is the browser's profile, keys, logs, and jobs that hold the paths of their machine. */
const KEPT = ["policy.toml", "catalog", "stores"];

test("a home with two playbooks, a run, a demo and a policy", async (t) => {
  const { host, record } = await startStudio(t, { policy: POLICY, env: NO_VIDEO });
  const [team, parts] = [await startSite(t, TEAM), await startSite(t, PARTS)];

  await record({ name: "Invite someone", start_url: team.url }, async (page) => {
    await type(page, "#email", "ada@example.com");
    await choose(page, "#rank", "Editor");
    await page.click("button");
    await page.locator("text=Saved").waitFor();
  });
  const result = await run(host, "Invite someone", { email: "bo@example.com", role: "Owner" });
  assertStatus(result, "succeeded");
  await until(async () => (await host.call("get_run_result", { run_id: result.run_id })).picture);

  await record({ name: "Open the parts", start_url: parts.url }, async (page) => {
    for (const id of CLICKED) {
      await page.click(`#${id}`);
      await page.locator(`text=Opened the ${id}`).waitFor();
    }
  });

  const { recordingId } = await host.call("clikta_start_recording", { name: "Invite a reader", toolUrl: team.url });
  await host.call("clikta_note", { text: "They get a link." });
  await host.call("clikta_type", { role: "textbox", name: "Email", value: "cy@example.com" });
  await host.call("clikta_click", { role: "button", name: "Send invitation" });
  await host.call("clikta_finish_recording");
  await settled(host, recordingId);
  assert.deepEqual(team.effects, ["ada@example.com|Editor", "bo@example.com|Owner", "cy@example.com|Reader"]);
  await host.stop();

  const home = fileURLToPath(new URL("home", import.meta.url));
  fs.rmSync(home, { recursive: true, force: true });
  const filter = (file) => !file.endsWith(".lock");
  for (const name of KEPT) fs.cpSync(path.join(host.home, name), path.join(home, name), { recursive: true, filter });
});
