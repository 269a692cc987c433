import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { processesOf, runBacklot, spawnBacklot, tempDir, testPlugin } from "../support/backlot.mjs";

const plugins = { probe: await testPlugin("probe") };

test("call takes flags or JSON, and its status tells how it went", async () => {
  const call = (...words) => runBacklot(["call", ...words], { plugins });
  const flags = await call("typed", "--text", "-a b", "--item-count", "3", "--loud", "--tags", "x", "--tags", "y");
  assert.deepEqual(JSON.parse(flags.stdout), {
    text: "-a b",
    itemCount: 3,
    loud: true,
    tags: ["x", "y"],
    values: null,
  });
  assert.equal(JSON.parse((await call("typed", '{"text": "whole"}')).stdout).text, "whole");
  assert.match((await call()).stdout, /clikta_start_recording/);
  for (const [words, cause] of [
    [["typde"], /Did you mean typed/],
    [["typed"], /"text" is a required/],
    [["do", "--op", "panic"], /told to panic/],
    [["do", '{"op": "start", "json": [{"op": "unheard"}]}'], /no order "unheard"/],
  ]) {
    const { status, stderr } = await call(...words);
    assert.equal(status, 1, stderr);
    assert.match(stderr, cause);
  }
});

test("doctor says what it found, and how to get what is missing", async () => {
  const well = await runBacklot(["doctor"]);
  assert.equal(well.status, 0, well.stdout);
  assert.match(well.stdout, /^ok +plugins +clikta, playbook-replay, instruckt$/m);
  const bare = await runBacklot(["doctor"], {
    env: { PATH: tempDir(), BACKLOT_BROWSER: "chromium" },
    policy: "[plugins.a]\nhtp = []",
  });
  assert.equal(bare.status, 1);
  for (const advice of [
    /^missing +browser/m,
    /^missing +ffmpeg.*install/m,
    /pip install piper-tts/,
    /^missing +policy.*line 2/m,
  ]) {
    assert.match(bare.stdout, advice);
  }
});

test("a broken policy stops the start, and names its line", async () => {
  const { status, stdout, stderr } = await runBacklot(["mcp"], { policy: "[plugins.clikta]\n\nmedia = 'yes'\n" });
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /policy\.toml.*line 3/s);
});

test("demo makes a guide, a clickable demo and a video from any folder, and leaves no browser", async () => {
  const { status, stdout, stderr, home } = await runBacklot(["demo"], { cwd: tempDir() });
  assert.equal(status, 0, stderr);
  const [guide, demo, video] = stdout
    .trim()
    .split("\n")
    .map((line) => fs.readFileSync(line.slice(16)));
  for (const page of [guide, demo]) assert.match(page.toString(), /Send your first invoice[^]*Tidewater Bakery/);
  assert.equal(video.toString("latin1", 4, 8), "ftyp");
  assert.deepEqual(processesOf(home), []);
});

test("completions know the commands that plugins declare", async () => {
  assert.match((await runBacklot(["completions", "bash"])).stdout, /doctor[^]*record/);
});

test("a command whose reader has gone ends quietly, with the status that it would have had", async () => {
  const commands = [["doctor"], ["call"], ["call", "typed", "--text", "x"], ["call", "typde"], ["plugin", "list"]];
  for (const words of [...commands, ["policy", "show"], ["completions", "bash"], ["--help"]]) {
    const heard = await runBacklot(words, { plugins });
    for (const closed of [["stdout"], ["stdout", "stderr"]]) {
      const { child, done } = spawnBacklot(words, { plugins, home: heard.home });
      closed.forEach((name) => child[name].destroy());
      child.stdin.end();
      const { status, stderr } = await done;
      assert.equal(status, heard.status, `${words.join(" ")}: ${stderr}`);
      assert.doesNotMatch(stderr, /panic|pipe/i);
    }
  }
});
