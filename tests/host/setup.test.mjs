import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { BINARY, runBacklot, tempDir } from "../support/backlot.mjs";

const APPLICATIONS = process.platform === "darwin" ? "Library/Application Support" : ".config";
const FILES = {
  "claude-code": ".claude.json",
  "claude-desktop": `${APPLICATIONS}/Claude/claude_desktop_config.json`,
  cursor: ".cursor/mcp.json",
  vscode: `${APPLICATIONS}/Code/User/mcp.json`,
  codex: ".codex/config.toml",
};
const command = fs.realpathSync(BINARY);

/** Runs `setup` for a new user whose file holds `before`. */
async function setUp(client, before, ...flags) {
  const HOME = tempDir();
  const file = path.join(HOME, FILES[client]);
  if (before !== undefined) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, before, { mode: 0o640 });
  }
  const unset = "XDG_CONFIG_HOME CLAUDE_CONFIG_DIR CODEX_HOME BACKLOT_HOME BACKLOT_PROJECT BACKLOT_PORT".split(" ");
  const env = { HOME, ...Object.fromEntries(unset.map((name) => [name, undefined])) };
  const result = await runBacklot(["setup", client, ...flags], { env });
  return { ...result, text: fs.readFileSync(file, "utf8"), mode: fs.statSync(file).mode & 0o777 };
}

test("each client gets an entry in its own form, and a second run changes nothing", async () => {
  const stdio = { type: "stdio", command, args: ["mcp"] };
  for (const [client, expected] of [
    ["claude-code", { mcpServers: { backlot: stdio } }],
    ["claude-desktop", { mcpServers: { backlot: { command, args: ["mcp"] } } }],
    ["cursor", { mcpServers: { backlot: { ...stdio, env: { BACKLOT_PROJECT: "${workspaceFolder}" } } } }],
    ["vscode", { servers: { backlot: stdio } }],
  ]) {
    const { text } = await setUp(client);
    assert.deepEqual(JSON.parse(text), expected);
    assert.equal((await setUp(client, text)).text, text);
  }
  assert.equal((await setUp("codex")).text, `[mcp_servers.backlot]\ncommand = "${command}"\nargs = ["mcp"]\n`);
});

test("comments, other servers, the entry's own variables and the file's permissions are kept", async () => {
  const json =
    '\ufeff{\r\n\t// Mine\r\n\t"servers": {\r\n\t\t"other": { "command": "x" },\r\n' +
    '\t\t"backlot": { "command": "old", "env": { "A": "1" } },\r\n\t},\r\n}\r\n';
  const { text, mode } = await setUp("vscode", json, "--project", "/srv/my app");
  for (const part of [
    "\t// Mine\r\n",
    '"other": { "command": "x" }',
    '"A": "1"',
    '"BACKLOT_PROJECT": "/srv/my app"',
    command,
  ]) {
    assert.ok(text.includes(part), `${part} in ${text}`);
  }
  assert.equal(mode, 0o640);
  const toml = '# Mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x" # Kept\n';
  assert.ok((await setUp("codex", toml)).text.startsWith(toml));
});

test("a file that cannot be read is left as it was", async () => {
  for (const [client, before, cause] of [
    ["cursor", '{\n"mcpServers": {', /line 2/],
    ["cursor", '{"mcpServers": []}', /mcpServers is not an object/],
    ["codex", "mcp_servers = 1", /mcp_servers is not a table/],
  ]) {
    const { status, stderr, text } = await setUp(client, before);
    assert.deepEqual([status, text], [1, before]);
    assert.match(stderr, cause);
  }
});
