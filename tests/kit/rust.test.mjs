import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { block } from "../manual/pages.mjs";
import { argumentsOf } from "../manual/shell.mjs";
import { runBacklot, serve, spawnBacklot, startHost, tempDir, until } from "../support/backlot.mjs";
import { fails, replaceIn, SHARED_BUILD, succeeds } from "./support.mjs";

const BUILDING_TIME = 900_000;
const [NEW, TEST, INSTALL, CALL] = argumentsOf(
  block("writing-a-plugin.md#writing-a-plugin sh").replaceAll("hello", "my-tool"),
);
/** Under the build's profile, the macros are compiled once for both. */
const TESTING = [...TEST, "--", "--profile=plugin", "--config=profile.plugin.opt-level=0"];
const FAILING = '#[test]\n#[ignore]\nfn it_fails() { settings::has_secret("key"); }';
const HANDLE = `use backlot_sdk::web;
fn handle(_: web::Request) -> Result<web::Response> { Ok(web::Response::html("Clear")) }`;

test("a Rust plugin, from an empty folder to a connected client", async (t) => {
  const [host, cwd] = [await startHost(t), tempDir()];
  const options = { cwd, home: host.home, env: SHARED_BUILD };
  const source = path.join(cwd, "my-tool/src/lib.rs");
  await succeeds(NEW, options);
  // As in a fresh clone.
  fs.rmSync(path.join(cwd, "my-tool/.backlot"), { recursive: true });
  assert.match(await succeeds(TESTING, options), /it_greets_by_name \.\.\. ok/);
  assert.match(await succeeds(["plugin", "build", "my-tool"], options), /Built my-tool\/my-tool\.wasm.*my-tool_greet/);
  fs.cpSync(path.join(cwd, "my-tool/my-tool.wasm"), path.join(host.home, "plugins/my-tool.wasm"));
  await until(async () => (await host.toolNames()).includes("my-tool_greet"));
  assert.equal(await host.call("my-tool_greet", { name: "you" }), "Hello, you.");
  assert.equal(await succeeds(CALL, options), "Hello, world.\n");

  await t.test("--watch outlives a fault, and a running host takes up each build", async (t) => {
    replaceIn(source, "args.name", "args.nam");
    const { child, output, done } = spawnBacklot([...INSTALL, "--watch"], options);
    t.after(() => (child.kill(), done));
    await until(() => /no field `nam`[^]*Watching/.test(output.stderr), "the compiler's words", BUILDING_TIME);
    replaceIn(source, `"Hello, {}.", args.nam`, `"Welcome, {}.", args.name`);
    await until(() => output.stdout.includes("Built"), "the second build", BUILDING_TIME);
    await until(async () => (await host.call("my-tool_greet", { name: "you" })) === "Welcome, you.");
  });

  await t.test("a tool that hosts would refuse fails the build", async () => {
    replaceIn(source, "my-tool_greet", "my tool");
    await fails(INSTALL, /would not load.*"my tool" must be/, options);
    assert.equal(await host.call("my-tool_greet", { name: "you" }), "Welcome, you.");
  });

  await t.test("the guide's Rust passes its tests, builds and runs", async (t) => {
    const parts = [
      block("writing-a-plugin.md#reaching-outside rust"),
      block("writing-a-plugin.md#state-jobs-and-more rust"),
      block("writing-a-plugin.md#tests rust"),
      block("writing-a-plugin.md#what-a-page-sends rust"),
      `pub fn with_a_page() -> Plugin { ${block("dashboard.md#giving-a-plugin-a-page rust")} }`,
      HANDLE,
    ];
    const api = await serve(t, { "/forecast": `{"sky": "clear"}` });
    const local = (text) => text.replaceAll("https://api.weather.example", api.url);
    fs.writeFileSync(source, local([...parts, FAILING].join("\n")));
    assert.match(await succeeds(TESTING, options), / 2 passed/);
    const failed = await runBacklot([...TESTING, "--", "--ignored"], options);
    assert.deepEqual([failed.status, /Begin the test with/.test(failed.stdout)], [101, true], failed.stdout);
    await succeeds(["plugin", "build", "my-tool", "--output", "weather.wasm"], options);
    const policy = local(block("writing-a-plugin.md#reaching-outside toml"));
    const guide = await startHost(t, {
      plugins: { weather: path.join(cwd, "weather.wasm") },
      policy,
      env: { WEATHER_KEY: "maple-4417" },
    });
    assert.deepEqual(await guide.call("forecast", { city: "Oslo" }), { sky: "clear" });
    assert.equal(api.requests[0].headers["x-api-key"], "maple-4417");
    assert.equal(await guide.call("count_visit"), 1);
    const { job } = await guide.call("start_survey", { cities: ["Oslo", "Lima"] });
    assert.deepEqual((await guide.call("survey_result", { job })).result, [{ sky: "clear" }, { sky: "clear" }]);
    assert.equal((await guide.client.readResource({ uri: "weather://visits" })).contents[0].text, "1\n");
  });
});

test("new, build and test say what is wrong, and overwrite nothing", async () => {
  const cwd = tempDir();
  fs.mkdirSync(path.join(cwd, "mine"));
  fs.writeFileSync(path.join(cwd, "mine/notes.txt"), "mine");
  await fails(["plugin", "new", "mine"], /is there already/, { cwd });
  await fails(["plugin", "new", "my tool"], /not a plugin's name/, { cwd });
  await fails(["plugin", "new", "instruckt"], /part of Backlot/, { cwd });
  await fails(["plugin", "build", "mine"], /has no Cargo\.toml, app\.py or plugin\.js/, { cwd });
  await fails(["plugin", "test", "mine"], /has no Cargo\.toml, app\.py or plugin\.js/, { cwd });
  await fails(["plugin", "build", "other"], /There is no folder other/, { cwd });
  assert.deepEqual(fs.readdirSync(cwd, { recursive: true }), ["mine", "mine/notes.txt"]);
});
