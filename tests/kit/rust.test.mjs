import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ROOT, runBacklot, serve, spawnBacklot, startHost, tempDir, until } from "../support/backlot.mjs";
import { fails, read, replaceIn, SHARED_BUILD, snippets, succeeds } from "./support.mjs";

const BUILDING_TIME = 900_000;
/** Under the build's profile, the macros are compiled once for both. */
const TESTING = ["plugin", "test", "my-tool", "--", "--profile=plugin", "--config=profile.plugin.opt-level=0"];
const FAILING = '#[test]\n#[ignore]\nfn it_fails() { settings::has_secret("key"); }';

test("a Rust plugin, from an empty folder to a connected client", async (t) => {
  const [host, cwd] = [await startHost(t), tempDir()];
  const options = { cwd, home: host.home, env: SHARED_BUILD };
  const source = path.join(cwd, "my-tool/src/lib.rs");
  await succeeds(["plugin", "new", "my-tool"], options);
  // As in a fresh clone.
  fs.rmSync(path.join(cwd, "my-tool/.backlot"), { recursive: true });
  assert.match(await succeeds(TESTING, options), /it_greets_by_name \.\.\. ok/);
  assert.match(await succeeds(["plugin", "build", "my-tool"], options), /Built my-tool\/my-tool\.wasm.*my-tool_greet/);
  fs.cpSync(path.join(cwd, "my-tool/my-tool.wasm"), path.join(host.home, "plugins/my-tool.wasm"));
  await until(async () => (await host.toolNames()).includes("my-tool_greet"));
  assert.equal(await host.call("my-tool_greet", { name: "you" }), "Hello, you.");

  await t.test("--watch outlives a fault, and a running host takes up each build", async (t) => {
    replaceIn(source, "args.name", "args.nam");
    const { child, output, done } = spawnBacklot(["plugin", "build", "my-tool", "--watch", "--install"], options);
    t.after(() => (child.kill(), done));
    await until(() => /no field `nam`[^]*Watching/.test(output.stderr), "the compiler's words", BUILDING_TIME);
    replaceIn(source, `"Hello, {}.", args.nam`, `"Welcome, {}.", args.name`);
    await until(() => output.stdout.includes("Built"), "the second build", BUILDING_TIME);
    await until(async () => (await host.call("my-tool_greet", { name: "you" })) === "Welcome, you.");
  });

  await t.test("a tool that hosts would refuse fails the build", async () => {
    replaceIn(source, "my-tool_greet", "my tool");
    await fails(["plugin", "build", "my-tool", "--install"], /would not load.*"my tool" must be/, options);
    assert.equal(await host.call("my-tool_greet", { name: "you" }), "Welcome, you.");
  });

  await t.test("the guide's Rust passes its tests, builds and runs", async (t) => {
    const [first, ...rest] = snippets("writing-a-plugin.md", "rust");
    assert.ok(read(ROOT, "plugins/examples/hello/src/lib.rs").startsWith(first));
    const api = await serve(t, { "/forecast": `{"sky": "clear"}` });
    const local = (text) => text.replaceAll("https://api.weather.example", api.url);
    fs.writeFileSync(source, local([...rest, FAILING].join("\n")));
    assert.match(await succeeds(TESTING, options), / 2 passed/);
    const failed = await runBacklot([...TESTING, "--", "--ignored"], options);
    assert.deepEqual([failed.status, /Begin the test with/.test(failed.stdout)], [101, true], failed.stdout);
    await succeeds(["plugin", "build", "my-tool", "--output", "weather.wasm"], options);
    const policy = local(snippets("writing-a-plugin.md", "toml")[0]);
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
