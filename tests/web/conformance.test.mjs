// The official conformance suite, against a plugin with its fixtures. It cannot send a token, so a proxy adds one.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import http from "node:http";
import { pipeline } from "node:stream";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { serve, tempDir, testPlugin } from "../support/backlot.mjs";
import { installSuite } from "./conformance/suite.mjs";
import { bearer, connect, makeToken, startDashboard } from "./support.mjs";

const run = promisify(execFile);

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
    const { node, script } = await installSuite();
    const running = run(node, [script, ...args], { cwd: tempDir() });
    const { code = 0, stdout, stderr } = await running.catch((error) => error);
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /✓ tools-call-with-progress/);
  });
}
