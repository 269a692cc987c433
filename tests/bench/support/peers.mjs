// The other browser servers, at pinned versions, with their telemetry and update checks off.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { browserPath, cacheDir, tempDir, textOf } from "../../support/backlot.mjs";

const PINS = ["@playwright/mcp@0.0.86", "chrome-devtools-mcp@1.13.0", "agent-browser@0.41.2"];
const folder = cacheDir("peers");
execFileSync("npm", [
  "install",
  "--prefix",
  folder,
  "--prefer-offline",
  "--ignore-scripts",
  "--no-audit",
  "--silent",
  ...PINS,
]);

export const BROWSER = await browserPath();
export const QUIET = [
  "--no-sandbox",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
];
const script = (name) => path.join(folder, "node_modules/.bin", name);

/** Starts any MCP server over stdio. `call` gives a result's text, and throws on a failure. */
export async function connect(t, command, args, env = {}) {
  const transport = new StdioClientTransport({
    command,
    args,
    env: { ...process.env, ...env },
    cwd: tempDir(),
    stderr: "ignore",
  });
  const client = new Client({ name: "bench", version: "1" });
  t.after(() => client.close());
  await client.connect(transport);
  const call = async (name, values = {}) => {
    const result = await client.callTool({ name, arguments: values });
    assert.ok(!result.isError, textOf(result));
    return textOf(result);
  };
  return { client, call, pid: transport.pid };
}

export const playwrightMcp = (t) =>
  connect(t, process.execPath, [
    script("playwright-mcp"),
    "--headless",
    "--isolated",
    "--no-sandbox",
    "--executable-path",
    BROWSER,
  ]);

export function devtoolsMcp(t) {
  const flags = [
    "--headless",
    "--isolated",
    "--no-usage-statistics",
    "--no-performance-crux",
    "--executablePath",
    BROWSER,
  ];
  const env = { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" };
  return connect(
    t,
    process.execPath,
    [script("chrome-devtools-mcp"), ...flags, ...QUIET.map((flag) => `--chromeArg=${flag}`)],
    env,
  );
}

/** Gives a function that runs one of agent-browser's commands. */
export function agentBrowser(t) {
  const program = path.join(folder, `node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  fs.chmodSync(program, 0o755);
  const flags = ["--session", "backlot-bench", "--executable-path", BROWSER, "--args", QUIET.join(",")];
  const run = async (...words) => (await promisify(execFile)(program, [...flags, ...words])).stdout;
  t.after(() => run("close"));
  return run;
}
