import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";

import { filesHolding, serve, tempDir, until } from "../support/backlot.mjs";
import { read, settled, startClikta } from "./support.mjs";

const KEY = "key-7731-not-a-password-field";
const DONE = [
  "Team",
  "tick true",
  "enter",
  `key of ${KEY.length}`,
  "archive",
  "double",
  "right",
  "drop",
  "me.txt",
  "Roadmap",
];

test("every kind of action is done, told in words, and done again by a reshoot", async (t) => {
  const folder = tempDir();
  writeFileSync(join(folder, "me.txt"), "A face");
  const site = await serve(t, {
    "/": read(new URL("pages/controls.html", import.meta.url)),
    "/log": "",
    "/report.csv": (_, response) => response.setHeader("content-disposition", "attachment").end("a,b"),
    "/help": "<title>Help</title><a href='/help?topics'>Topics</a>",
  });
  const logged = () =>
    site.requests.filter(({ url }) => url.startsWith("/log?")).map(({ url }) => decodeURIComponent(url.slice(5)));
  const host = await startClikta(t, {
    policy: `[plugins.clikta]\nfolders = { files = { path = ${JSON.stringify(folder)} } }`,
  });
  const act = (action, args) => host.call("clikta_act", { action, ...args });
  const click = (text) => host.call("clikta_click", { text });

  const { recordingId } = await host.call("clikta_start_recording", { name: "Controls", toolUrl: site.url });
  await act("choose", { role: "combobox", value: "Team" });
  await act("check", { role: "checkbox" });
  await act("press", { role: "textbox", name: "Search", value: "Enter" });
  await host.call("clikta_type", { text: "Access key", value: KEY, mask: true });
  await act("hover", { text: "More" });
  await click("Archive");
  await act("double_click", { text: "Tile" });
  await act("right_click", { text: "Tile" });
  await act("drag", { text: "Card", to: { text: "Done column" } });
  await act("upload", { selector: "[type=file]", value: "files/me.txt" });
  assert.match((await click("Rename")).next, /accept or dismiss/);
  await act("accept", { value: "Roadmap" });
  await act("wait", { text: "Renamed" });
  assert.equal(read((await click("Report")).downloads[0].file), "a,b");
  assert.equal((await click("Help")).tab, 2);
  await click("Topics");
  await act("back");
  assert.equal((await act("close_tab")).tab, 1);
  await act("reload");
  await host.call("clikta_finish_recording");
  await until(() => logged().length >= DONE.length);
  assert.deepEqual(logged().sort(), DONE.toSorted());

  const { steps, secretParameters } = await settled(host, recordingId);
  assert.deepEqual(
    steps.filter((step) => !step.hidden).map((step) => step.text),
    [
      ...[
        "Open the “Controls” page",
        "Choose “Team” under “Plan”",
        "Select “Send news”",
        "Press Enter",
        "Enter the access key",
      ],
      ...[
        "Point at “More”",
        "Click “Archive”",
        "Double-click “Tile”",
        "Right-click “Tile”",
        "Drag “Card” to “Done column”",
      ],
      ...[
        "Choose a file for “Avatar”",
        "Click “Rename”",
        "Click “Report”",
        "Click “Help”",
        "Click “Topics”",
        "Go back",
      ],
      ...["Reload the page", "You’re done"],
    ],
  );

  assert.deepEqual(secretParameters, ["access_key"]);
  assert.match(await host.fail("clikta_reshoot", { recordingId }), /"access_key" is missing.*never stored/);
  await host.call("clikta_reshoot", { recordingId, parameters: { access_key: KEY } });
  const { reshoot } = await settled(host, recordingId);
  assert.equal(reshoot.status, "done", reshoot.error);
  await until(() => logged().length >= 2 * DONE.length);
  assert.deepEqual(logged().sort(), [...DONE, ...DONE].sort());
  assert.deepEqual(filesHolding(host.home, KEY), []);
});

test("a host secret is typed, a page is scrolled, and tabs are switched", async (t) => {
  const site = await serve(t, {
    "/": `<label>Key <input oninput="document.title = this.value.length"></label><a href="/" target="_blank">Again</a>
      <p style="height: 3000px"></p><script>onscroll = () => (document.title = "At " + scrollY)</script>`,
  });
  const policy = `[plugins.clikta]\nsecrets = { key = { env = "SITE_KEY", origins = ["${site.url}"] } }`;
  const host = await startClikta(t, { policy, env: { SITE_KEY: KEY } });
  const act = (action, args) => host.call("clikta_act", { action, ...args });
  const title = async () => (await host.call("clikta_snapshot")).title;

  await host.call("clikta_start_recording", { name: "Rest", toolUrl: site.url });
  await act("type_secret", { role: "textbox", value: "key" });
  assert.equal(await title(), String(KEY.length));
  assert.equal((await host.call("clikta_click", { text: "Again" })).tab, 2);
  await act("scroll", { value: "500" });
  assert.equal(await title(), "At 500");
  assert.equal((await act("switch_tab", { value: "1" })).tab, 1);
  assert.equal(await title(), String(KEY.length));
  assert.match(await host.fail("clikta_act", { action: "switch_tab", value: "3" }), /open ones are \[1, 2\]/);
  assert.equal((await host.call("clikta_finish_recording")).stepsCount, 3);
  assert.deepEqual(filesHolding(host.home, KEY), []);
});
