// The official conformance suite, against a plugin with its fixtures. It cannot send a token, so a proxy adds one.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { pipeline } from "node:stream";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { cacheDir, serve, tempDir, testPlugin } from "../support/backlot.mjs";
import { bearer, connect, makeToken, startDashboard } from "./support.mjs";

const VERSION = "0.2.0-alpha.12";
const run = promisify(execFile);

/** Returns a folder of the cache, which `install` fills the first time. */
async function installed(name, install) {
  const folder = path.join(cacheDir("conformance"), name);
  if (!fs.existsSync(`${folder}.done`)) {
    fs.rmSync(folder, { recursive: true, force: true });
    await install(folder);
    fs.writeFileSync(`${folder}.done`, "");
  }
  return folder;
}

/** The suite needs Node 22. */
async function recentNode() {
  if (parseInt(process.versions.node) >= 22) return process.execPath;
  const install = (folder) => run("micromamba", ["create", "-y", "-q", "-p", folder, "-c", "conda-forge", "nodejs=22"]);
  return path.join(await installed("node-22", install), "bin/node");
}

async function suite() {
  const name = "@modelcontextprotocol/conformance";
  const install = (folder) =>
    run("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", `${name}@${VERSION}`]);
  return path.join(await installed(VERSION, install), "node_modules", name, "dist/index.js");
}

/** Passes everything on as it is, Host and Origin too. */
const addingToken = (url, token) => (request, response) => {
  const headers = { ...request.headers, authorization: `Bearer ${token}` };
  const onward = http.request(url + request.url, { method: request.method, headers, agent: false }, (answer) => {
    response.writeHead(answer.statusCode, { ...answer.headers, connection: "close" }).flushHeaders();
    pipeline(answer, response, () => {});
  });
  request.pipe(onward.on("error", () => response.destroy()));
};

for (const revision of ["2025-11-25", "2026-07-28"]) {
  test(`every required scenario of ${revision} passes, or is listed as one that Backlot leaves out`, async (t) => {
    const up = await startDashboard(t, { plugins: { conformance: await testPlugin("conformance") } });
    const token = await makeToken(up);
    const proxy = await serve(t, addingToken(up.url, token));
    // Some checks wait only 600 ms, which is not meant to cover loading the plugin.
    await (await connect(t, `${up.url}/mcp`, bearer(token))).callTool({ name: "test_simple_text" });
    const expected = fileURLToPath(new URL(`conformance/${revision}.yaml`, import.meta.url));
    const args = ["server", "--url", `${proxy.url}/mcp`, "--requirements", revision, "--expected-failures", expected];
    const {
      code = 0,
      stdout,
      stderr,
    } = await run(await recentNode(), [await suite(), ...args], { cwd: tempDir() }).catch((error) => error);
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /✓ tools-call-with-progress/);
  });
}
