// Uses each part of testing.js.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { startHost } from "./.backlot/javascript/testing.js";

test("it is granted what it asks for", async (t) => {
  const host = await startHost(t, { settings: { greeting: { words: ["hi", 1.5] } }, secrets: { key: "maple-4417" } });
  assert.deepEqual((await host.call("circumstances")).slice(2), [{ words: ["hi", 1.5] }, 0, true, ["work"]]);
  await host.call("files");
  assert.equal(fs.readFileSync(`${host.folders.work}/copy`, "utf8"), "é!");
  await host.call("start_survey", { cities: ["Oslo"] });
  assert.deepEqual((await host.finishJobs())[0].result, [{ key: "[redacted]" }]);
  await assert.rejects(host.call("refuse"), { kind: "conflict", detail: { until: 3 } });
});

test("a broken policy is named", (t) => assert.rejects(startHost(t, { policy: "plugins.probe.htp = 'any'" }), /htp/));
