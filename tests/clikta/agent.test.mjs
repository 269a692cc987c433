// What spares an agent calls and mistakes: notes, accounts of changes, undoing, looking around, and dialogs.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";

import { processesOf, serve, until } from "../support/backlot.mjs";
import { WITH_VIDEO, ocr, pixels, read, recordInviting, serveTeam, settled, startClikta } from "./support.mjs";

const NOTES = `<!doctype html><title>Notes</title>
  <style>:root { color-scheme: light dark; font: 18px sans-serif }</style>
  <nav><a href="/help">Help</a></nav><label>Title <input id="title" value="Draft"></label>
  <button onclick="fetch('/star', { method: 'POST' })">Star</button>
  <button onclick="fetch('/add', { method: 'POST', body: document.getElementById('title').value });
    list.innerHTML = '<li>Added <button>Share</button>'">Add</button>
  <button onclick="confirm('Archive all of these notes?') && list.replaceChildren()">Archive</button>
  <ul id="list"></ul>`;
const HELP = `<title>Help</title><nav><a href="/help">Help</a></nav><h1>Topics</h1><a href="/help?more">More</a>`;
const ROWS = `<table><tr><td id="who">Ada<td><button onclick="document.title = who.textContent">Open</button></table>
  <button onclick="who.textContent = 'Bo'">Turn</button>`;
const headings = (files) => read(files.markdown).match(/(?<=^## ).*/gm);

test("recording", async (t) => {
  const pages = { "/": NOTES, "/help": HELP, "/rows": ROWS, "/star": "", "/add": "" };
  const [site, host] = await Promise.all([serve(t, pages), startClikta(t)]);
  const start = (more) =>
    host.call("clikta_start_recording", { name: "Notes", toolUrl: site.url, viewport: "800x500", ...more });
  const click = (name, more) => host.call("clikta_click", { name, ...more });
  const act = (action, more) => host.call("clikta_act", { action, ...more });
  const posts = () => site.requests.filter(({ method }) => method === "POST").map(({ url }) => url);

  await t.test("a screenshot needs no recording, and can be returned", async () => {
    assert.match((await host.call("clikta_screenshot")).notice, /blank/);
    const { content } = await host.result("clikta_screenshot", { url: `${site.url}/help`, show: true });
    assert.match(await (await fetch(JSON.parse(content[0].text).url)).text(), /<h1[^>]*>Help/);
    assert.equal(content[1].mimeType, "image/jpeg");
  });

  await t.test("each action takes its note and says what changed, and a confirm dialog is a step", async () => {
    assert.match((await start()).changes, /\+ button "Add" \[e\d+\]/);
    assert.equal(
      (await host.call("clikta_type", { name: "Title", value: "Plan", note: "Name it." })).changes,
      undefined,
    );
    assert.match(await host.fail("clikta_click", { ref: "e999", note: "Never kept." }), /e999/);
    const [, ref] = (await click("Add")).changes.match(/^\+ Added\n\+ button "Share" \[(\w+)\]$/);
    await host.call("clikta_note", { text: "It is in the list now.", previous: true });
    await host.call("clikta_click", { ref });
    await click("Archive");
    await act("accept", { note: "They can be restored." });
    assert.match((await click("Help")).changes, /^\+ # Topics\n\+ link "More" \[\w+\]$/);
    const { recordingId, files, stepsCount } = await host.call("clikta_finish_recording");
    const markdown = read(files.markdown);
    assert.match(markdown, /title\n\nName it\..*“Add”\n\nIt is in the list now\./s);
    assert.doesNotMatch(markdown, /Never kept/);
    const [, image] = markdown.match(
      /6\. Answer “Archive all of these notes\?” with “OK”\n\nThey can be restored\.\n\n!.*\((.+)\)/,
    );
    assert.match((await ocr([join(dirname(files.markdown), image)]))[0], /Archive all of these notes\?.*Cancel/s);
    assert.equal(stepsCount, 7);

    const steps = [{ step: 5, dialog: 1, text: "Confirm it" }];
    await host.call("clikta_edit_recording", { recordingId, steps });
    await host.call("clikta_reshoot", { recordingId });
    assert.equal((await settled(host, recordingId)).steps[4].dialogs[0].text, "Confirm it");
    assert.deepEqual(headings(files).slice(4, 7), ["5. Click “Archive”", "6. Confirm it", "7. Click “Help”"]);
  });

  await t.test("what is undone or only looked at is in no guide, playbook or reshoot", async () => {
    const { recordingId } = await start();
    await host.call("clikta_type", { name: "Title", value: "Wrong", note: "Oops." });
    assert.equal((await host.call("clikta_undo")).droppedNote, "Oops.");
    assert.match((await host.call("clikta_snapshot")).outline, /= "Draft"/);
    await click("Help");
    assert.equal((await host.call("clikta_undo")).url, `${site.url}/`);
    await host.call("clikta_type", { name: "Title", value: "Right" });
    await click("Star");
    assert.equal((await host.call("clikta_undo")).undone, "Click “Star”");

    assert.match((await act("look_around", { value: `${site.url}/help` })).outline, /Topics/);
    assert.deepEqual(await click("More"), { ok: true, recorded: false, url: `${site.url}/help?more`, clicked: "More" });
    assert.match(await host.fail("clikta_undo"), /go_on/);
    assert.match((await act("go_on")).outline, /= "Right"/);
    assert.equal((await click("Add")).eventOrder, 3);
    const { files } = await host.call("clikta_finish_recording");
    assert.deepEqual(headings(files), [
      "1. Open the “Notes” page",
      "2. Enter the title",
      "3. Click “Add”",
      "You’re done",
    ]);
    const { content } = await host.call("clikta_export", { recordingId, format: "playbook" });
    assert.deepEqual(
      JSON.parse(content).steps.map(({ writes }) => writes?.length ?? 0),
      [0, 0, 1],
    );
    site.requests.length = 0;
    await host.call("clikta_reshoot", { recordingId });
    assert.deepEqual([(await settled(host, recordingId)).reshoot.status, posts()], ["done", ["/add"]]);
  });

  await t.test("the account of a change does not give an old ref a new meaning", async () => {
    const [, ref] = (await start({ toolUrl: `${site.url}/rows` })).changes.match(/"Open" \[(\w+)\]/);
    const [, renewed] = (await click("Turn")).changes.match(/^\+ Bo.*\[(\w+)\]/);
    assert.match(await host.fail("clikta_click", { ref }), new RegExp(ref));
    await host.call("clikta_click", { ref: renewed });
  });

  await t.test("a phone's screen in the dark is kept through a reshoot, until another is asked for", async () => {
    assert.match(await host.fail("clikta_start_recording", { name: "A", viewport: "watch" }), /no viewport/);
    await start({ viewport: "Phone", dark: true });
    const { recordingId, files } = await host.call("clikta_finish_recording");
    const look = async () => {
      const image = join(dirname(files.markdown), read(files.markdown).match(/\((images.+)\)/)[1]);
      const [red] = await pixels(image, { x: 770, y: 1600, width: 2, height: 2 });
      return [red < 60, (await settled(host, recordingId)).viewport.width];
    };
    await host.call("clikta_reshoot", { recordingId });
    assert.deepEqual(await look(), [true, 390]);
    await host.call("clikta_reshoot", { recordingId, viewport: "tablet", dark: false });
    assert.deepEqual(await look(), [false, 820]);
  });
});

test("the video is finished although its host is killed as soon as it has answered", async (t) => {
  const [team, host] = await Promise.all([
    serveTeam(t),
    startClikta(t, { env: { ...WITH_VIDEO, BACKLOT_SPEECH: "none" } }),
  ]);
  const { recordingId, files, shareUrl, video } = await recordInviting(host, team);
  const coming = await (await fetch(shareUrl)).text();
  process.kill(host.pid, "SIGKILL");
  assert.deepEqual([video.status, coming.includes("The video is being made")], ["rendering", true]);
  const ended = await settled(await startClikta(t, { home: host.home }), recordingId);
  assert.deepEqual([ended.video.status, existsSync(ended.files.video)], ["ready", true]);
  assert.match(read(join(dirname(files.demo), "index.html")), /<video src="video.mp4"/);
  const isOurs = ({ pid }) => existsSync(`/proc/${pid}/environ`) && read(`/proc/${pid}/environ`).includes(host.home);
  await until(() => !processesOf("run-job").some(isOurs), "its process ends");
});
