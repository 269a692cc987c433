// The examples of policies. Those of a plugin's page are also run with that page's other examples.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startClikta } from "../clikta/support.mjs";
import { answering, IMPORTS_OF_HTTP_AND_FILES, saved } from "../kit/components.mjs";
import { succeeds } from "../kit/support.mjs";
import { assertStatus, run } from "../playbook/support.mjs";
import { runBacklot, serve, tempDir } from "../support/backlot.mjs";
import { BO, startCrm, startWithPlaybook } from "./crm.mjs";
import { block, BLOCKS } from "./pages.mjs";
import { local } from "./shell.mjs";

/** An example's own plugin is not installed, and its page says to keep the default secrets where they are used. */
const EXPECTED = /names no installed plugin|`secrets` under .* leaves out `(gemini|token)`/;

/** What `policy show` says that a plugin of this name can do, if it takes any origin, secret and folder. */
async function grantsOf(name, policy, env) {
  const plugins = { [name]: saved(answering(1, { more: IMPORTS_OF_HTTP_AND_FILES })) };
  const shown = await succeeds(["policy", "show"], { policy, plugins, env: { HOME: tempDir(), ...env } });
  return shown.split("\n\n").find((part) => part.startsWith(`${name} can:`)) ?? assert.fail(shown);
}

test("each entry of a plugin passes `policy check`", async () => {
  const policies = BLOCKS.filter(({ language, text }) => language === "toml" && /^\[plugins\./m.test(text));
  assert.ok(policies.length);
  for (const { id, text } of policies) {
    const { status, stdout, stderr } = await runBacklot(["policy", "check"], {
      policy: text,
      env: { HOME: tempDir() },
    });
    assert.equal(status, 0, `${id}: ${stdout}${stderr}`);
    const warnings = (stdout + stderr).match(/^Warning.*/gm) ?? [];
    assert.deepEqual(
      warnings.filter((warning) => !EXPECTED.test(warning)),
      [],
      id,
    );
  }
});

test("the entries grant what their pages say", async () => {
  const weather = await grantsOf("weather", block("policy.md#the-policy toml"));
  assert.match(
    weather,
    /requests to https:\/\/api\.weather\.example$[^]*read and change .*reports[^]*"key" sent as x-api-key/m,
  );
  assert.match(await grantsOf("wiki", block("policy.md#origins toml")), /requests to .*wiki\.corp.*10\.0\.0\.5/);
  const stranger = await grantsOf("stranger", block("security.md#what-it-does-not toml"));
  assert.match(stranger, /requests to https:\/\/api\.example\.com$[^]*read (?!and).*shared-with-stranger/m);
});

test("an address comes from the environment, or else from the default", async () => {
  const policy = block("policy.md#values-from-the-environment toml");
  assert.match(await grantsOf("weather", policy), /requests to https:\/\/api\.weather\.example$/m);
  const env = { WEATHER_API: "https://other.example/v2" };
  assert.match(await grantsOf("weather", policy, env), /requests to https:\/\/other\.example$/m);
});

test("clikta is held to one site, and instruckt is off", async (t) => {
  const [staging, other] = [await serve(t, { "/": "<h1>Staging</h1>" }), await serve(t, {})];
  const policy = local(block("policy.md#the-policy toml 2"), { "https://staging.example.com": staging.url });
  const host = await startClikta(t, { policy });
  await host.call("clikta_start_recording", { name: "Staging", toolUrl: staging.url });
  assert.match(await host.fail("clikta_navigate", { url: other.url }), /Denied/);
  assert.deepEqual(other.requests, []);
  assert.ok(!(await host.toolNames()).includes("get_all_pending"));
});

test("a plugin that only reads sends no form", async (t) => {
  const crm = await startCrm(t);
  const host = await startWithPlaybook(t, crm, { policy: block("policy.md#reading-only toml") });
  const result = await run(host, "Add contact", { full_name: BO.name, email: BO.email });
  assertStatus(result, "failed");
  assert.match(result.error, /writes/);
  assert.deepEqual(crm.contacts, []);
});
