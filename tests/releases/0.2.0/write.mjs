// Wrote `home` and `notes`, once and for all: BACKLOT_BIN=<Backlot 0.2.0> node tests/releases/0.2.0/write.mjs

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { NO_VIDEO, settled } from "../../clikta/support.mjs";
import { pin } from "../../instruckt/browser.mjs";
import { pending, startServer } from "../../instruckt/support.mjs";
import { runBatch } from "../../playbook/desk.mjs";
import { assertStatus, choose, run, startSite, startStudio, type } from "../../playbook/support.mjs";
import { until } from "../../support/backlot.mjs";
import { launch } from "../../support/browser.mjs";
import { TEAM } from "./site.mjs";

const POLICY = `version = 1

[plugins.playbook-replay]
browser = { visit = ["http://127.0.0.1:*"], load = "any", profiles = ["default"], destructive = "ask" }
settings = { keep_runs = 50, batch_at_once = 1 }

[plugins.clikta]
disabled_tools = ["clikta_delete_recording"]
`;

/** The rest of a home is the browser's profile, keys, logs, and jobs that hold the paths of their machine. */
const KEPT = ["policy.toml", "catalog", "stores"];

function keep(from, to) {
  const filter = (file) => !/\.(lock|gitignore)$/.test(file);
  fs.cpSync(from, fileURLToPath(new URL(to, import.meta.url)), {
    recursive: true,
    filter,
    force: false,
    errorOnExist: true,
  });
}

test("a home with a playbook, a run, a batch, a demo and a policy, and a project's note", async (t) => {
  const { host, record } = await startStudio(t, { policy: POLICY, env: NO_VIDEO });
  const team = await startSite(t, TEAM);

  const playbook = "Invite someone";
  await record({ name: playbook, start_url: team.url }, async (page) => {
    await type(page, "#email", "ada@example.com");
    await choose(page, "#rank", "Editor");
    await page.click("button");
    await page.locator("text=Saved").waitFor();
  });
  const result = await run(host, playbook, { email: "bo@example.com", role: "Owner" });
  assertStatus(result, "succeeded");
  await until(async () => (await host.call("get_run_result", { run_id: result.run_id })).picture);
  const rows = ["cy", "di"].map((name) => ({ email: `${name}@example.com`, role: "Reader" }));
  assertStatus(await runBatch(host, { playbook, rows }), "succeeded");

  const demo = { name: "Invite a reader", toolUrl: team.url, hide: [{ selector: ".holder" }] };
  const { recordingId } = await host.call("clikta_start_recording", demo);
  await host.call("clikta_note", { text: "They get a link, and accounts@birch.example gets the bill." });
  await host.call("clikta_type", { role: "textbox", name: "Email", value: "ed@example.com" });
  await host.call("clikta_click", { role: "button", name: "Send invitation" });
  await host.call("clikta_finish_recording");
  await settled(host, recordingId);
  assert.equal(team.effects.length, 5);

  const { route, stop } = await startServer(t, host);
  const page = await (await launch(t)).newPage();
  await page.goto(team.url);
  await page.addScriptTag({ url: `${route.url}/widget.js` });
  await pin(page, page.getByRole("button", { name: "Send invitation" }), "Say whom it invites");
  const [{ id }] = await until(async () => (await pending(host)).length && pending(host));
  assert.equal((await route.send("POST", `/${id}/replies`, { text: "By name, please" })).body.status, "pending");
  await Promise.all([host.stop(), stop()]);

  for (const name of KEPT) keep(path.join(host.home, name), `home/${name}`);
  keep(path.join(host.project, ".instruckt"), "notes");
});
