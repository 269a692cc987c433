// Shortcuts and editing keys, in a browser that says it is on each system.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { field, startDriver } from "../browser/driver.mjs";
import { startGemini } from "../playbook/gemini.mjs";
import { IMPATIENT, add, assertStatus, click, run, startSite, written } from "../playbook/support.mjs";
import { startHost, tempDir } from "../support/backlot.mjs";

const MAC = "Macintosh; Intel Mac OS X 10_15_7";
const SYSTEMS = { [MAC]: "Meta", "Windows NT 10.0": "Control", "X11; Linux": "Control" };

/** A home whose default profile has had a window on a system, and so goes by that name. */
function homeOn(system) {
  const home = tempDir();
  fs.mkdirSync(join(home, "profiles/default/data"), { recursive: true });
  fs.writeFileSync(join(home, "profiles/default/data/User Agent"), `Mozilla/5.0 (${system}) Chrome/140.0.0.0`);
  return home;
}

test("the editing keys of macOS edit", async (t) => {
  const driver = await startDriver(t, { home: homeOn(MAC) });
  const site = await startSite(t, '<textarea id="note" aria-label="Note">old</textarea>');
  const page = await driver.open("default");
  await page.goto(site.url);
  for (const [keys, wanted] of [
    ["ControlOrMeta+a ControlOrMeta+c ControlOrMeta+End Meta+v", "one two\nsixone two\nsix"],
    ["Alt+Shift+ArrowLeft Meta+x Meta+ArrowUp Meta+v", "sixone two\n"],
    ["Meta+Backspace", "one two\n"],
    ["Alt+Backspace Meta+z", "one two\nsix"],
    ["Alt+Backspace Meta+z Meta+Shift+z", "one two\n"],
    ["Alt+Backspace ControlOrMeta+z ControlOrMeta+y", "one two\n"],
    ["ControlOrMeta+Home Alt+ArrowRight Meta+Shift+ArrowRight Delete", "one\nsix"],
    ["Meta+ArrowLeft x Meta+ArrowDown y", "one two\nxsixy"],
    ["Control+a Alt+Delete", "one two\n"],
    ["Meta+ArrowUp Control+e x Alt+ArrowLeft Control+k", "one \nsix"],
  ]) {
    await page.type(field("Note"), "one two\nsix");
    for (const chord of keys.split(" ")) await page.press(chord, field("Note"));
    assert.equal(await page.evaluate("document.getElementById('note').value"), wanted, keys);
  }
});

const LISTENER = `<h1>Shop</h1><script>onkeydown = (event) => event.key.length === 1 &&
  done([event.ctrlKey && "Control", event.metaKey && "Meta", event.key].filter(Boolean).join("+"))</script>`;

/** What Chrome's Recorder writes of a shortcut. */
const recorded = (url, held) => ({
  title: held,
  steps: [{ type: "navigate", url }].concat(
    [held, "k"].map((key) => ({ type: "keyDown", key })),
    ["k", held].map((key) => ({ type: "keyUp", key })),
  ),
});

for (const [system, shortcut] of Object.entries(SYSTEMS)) {
  test(`on ${system}, a shortcut from any system is ${shortcut}, and a named key stays that key`, async (t) => {
    const [host, site] = [await startHost(t, { home: homeOn(system) }), await startSite(t, LISTENER)];
    for (const held of ["Meta", "Control"]) {
      await host.call("import_playbook", { content: JSON.stringify(recorded(site.url, held)) });
      assertStatus(await run(host, held), "succeeded");
    }
    await add(host, "Named", written(site.url, [{ action: "press", keys: "ctrl+J" }]));
    assertStatus(await run(host, "Named"), "succeeded");
    assert.deepEqual(site.effects, [`${shortcut}+k`, `${shortcut}+k`, "Control+j"]);

    const exported = (playbook) => host.call("export_playbook", { playbook, format: "playwright" });
    assert.match((await exported("Meta")).content, /press\("ControlOrMeta\+k"\)/);
    assert.match((await exported("Named")).content, /press\("Control\+j"\)/);
  });
}

test("Gemini's control is Cmd on macOS", async (t) => {
  const [gemini, site] = [await startGemini(t), await startSite(t, LISTENER)];
  const host = await startHost(t, { home: homeOn(MAC), env: gemini.env, policy: IMPATIENT });
  const success_criteria = [{ type: "message", text: "Saved." }];
  await add(host, "Search", written(site.url, [click("Search")], { success_criteria }));
  const holding = [
    ["key_down", { key: "control" }],
    ["press_key", { key: "j" }],
    ["key_up", { key: "control" }],
  ];
  gemini.script.push([["hotkey", { keys: ["control", "k"] }], ...holding], "Done.");
  assertStatus(await run(host, "Search", {}, { computer_use: true }), "succeeded");
  assert.deepEqual(site.effects, ["Meta+k", "Meta+j"]);
});
