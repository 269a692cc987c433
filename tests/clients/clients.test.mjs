// The real Codex and Gemini CLIs, set up by `backlot setup`, with a stand-in for their model.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { block } from "../manual/pages.mjs";
import { installClient } from "./install.mjs";
import { isolated } from "./namespace.mjs";

const CONVERSATION = fileURLToPath(new URL("conversation.mjs", import.meta.url));
const [CODEX_RULE, GEMINI_RULE] = [block("clients.md#codex toml"), block("clients.md#gemini-cli toml")];
const policy = '[plugins.shop]\nsecrets = { key = { env = "SHOP_KEY" } }\n';
/** What Backlot needs: for its browser, its keychain, a bundled plugin and another. */
const NEEDED = {
  DISPLAY: ":7777",
  XAUTHORITY: "/nowhere/authority",
  DBUS_SESSION_BUS_ADDRESS: "disabled:",
  BACKLOT_VOICE: "en",
  CLIKTA_API_TOKEN: "the-bundled-key",
  SHOP_KEY: "the-shop-key",
};

async function converse(client, dialect, approvals) {
  const variables = { ...NEEDED, OTHER_KEY: "nobody-names-this" };
  const program = await installClient(client);
  const seen = await isolated(CONVERSATION, JSON.stringify({ program, dialect, approvals, policy, variables }));
  assert.deepEqual(seen.interfaces, ["lo"]);
  assert.match(seen.stdout, /That is all/, seen.stderr);
  return seen;
}

for (const [title, client, dialect, approvals] of [
  ["Codex", "codex", "functions", CODEX_RULE],
  ["Codex, whose model calls tools from code,", "codex", "code", CODEX_RULE],
  // It shows its model no tool that it would have to ask about.
  ["Gemini CLI", "gemini", "gemini", GEMINI_RULE.replace(/\[".*"\]/, '"*"')],
]) {
  test(`${title} lists the tools, passes on what Backlot needs and runs a playbook`, async () => {
    const { tools, offered, results, effects, host, project, configuration } = await converse(
      client,
      dialect,
      approvals,
    );
    assert.deepEqual(tools.toSorted(), offered.toSorted());
    assert.deepEqual(effects, ["Grace"], results.join("\n"));
    assert.match(results.at(-1), /"status": ?"succeeded"/);

    assert.equal(host.folder, project);
    for (const [name, value] of Object.entries(NEEDED)) assert.equal(host.variables[name], value, name);
    assert.equal(host.variables.OTHER_KEY, undefined);
    assert.doesNotMatch(configuration, /the-\w+-key/);
  });
}

for (const [title, client, dialect, approvals, refusal] of [
  ["Codex", "codex", "functions", "", /cancelled.*approval/],
  ["Gemini CLI", "gemini", "gemini", GEMINI_RULE.replace("run_task", "list_runs"), /denied|not found/i],
]) {
  test(`${title} runs no playbook that its user has not allowed`, async () => {
    const { tools, results, effects } = await converse(client, dialect, approvals);
    assert.ok(tools.includes("get_run_result"));
    assert.match(results[0], refusal);
    assert.deepEqual(effects, []);
  });
}
