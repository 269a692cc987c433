// The first commands that a reader is given.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { NO_VIDEO } from "../clikta/support.mjs";
import { BINARY, tempDir } from "../support/backlot.mjs";
import { block } from "./pages.mjs";
import { runScript } from "./shell.mjs";

test("setup adds Backlot to the client", async (t) => {
  const inReadme = block("README.md#backlot sh").match(/^backlot .*/m)[0];
  for (const script of [inReadme, block("getting-started.md#add-it-to-a-client sh")]) {
    const HOME = tempDir();
    await runScript(t, script, { env: { HOME, CLAUDE_CONFIG_DIR: undefined } });
    const { mcpServers } = JSON.parse(fs.readFileSync(path.join(HOME, ".claude.json")));
    assert.equal(fs.realpathSync(mcpServers.backlot.command), fs.realpathSync(BINARY));
  }
});

test("doctor finds the browser, and demo makes a guide", async (t) => {
  // `tests/host` renders the demo's video.
  const printed = await runScript(t, block("getting-started.md#install sh 2"), { env: NO_VIDEO });
  assert.match(printed, /^ok +browser/m);
  assert.match(fs.readFileSync(printed.match(/^Guide +(.+)/m)[1], "utf8"), /Send your first invoice/);
});
