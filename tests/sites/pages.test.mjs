// Pages that print, show PDFs, ask for permissions, and never stop talking to their servers.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after as afterAll, test } from "node:test";

import { NO_VIDEO } from "../clikta/support.mjs";
import { add, assertStatus, click, run, startSite, written } from "../playbook/support.mjs";
import { serve, startHost, until } from "../support/backlot.mjs";
import { page, respond, textOfPdf } from "./support.mjs";

const host = await startHost({ after: afterAll }, { env: NO_VIDEO });
const start = (toolUrl) => host.call("clikta_start_recording", { name: "Try", toolUrl });
const press = (name, role = "button") => host.call("clikta_click", { role, name });

test("what a page prints, and a PDF that it links to, come as downloads", async (t) => {
  const script = `
    function swap() { const all = document.body.innerHTML; document.body.innerHTML = "Only the label";
      print(); document.body.innerHTML = all }
    function popup() { const tab = open(); tab.document.write("<h1>Packing slip</h1>"); tab.document.close();
      tab.print(); tab.close() }
    const file = async () => URL.createObjectURL(await (await fetch("/file")).blob());
    async function made() { open(await file()) }
    async function framed() { const frame = Object.assign(document.createElement("iframe"), { src: await file() });
      frame.onload = () => frame.contentWindow.print(); document.body.append(frame) }`;
  const served = {};
  const file = (_, response) =>
    response
      .writeHead(200, { "content-type": "application/pdf", "content-disposition": 'inline; filename="terms.pdf"' })
      .end(served.pdf);
  const site = await serve(t, {
    "/": page(
      `<style>@media print { button, a, iframe { display: none } }</style><h1>Invoice 7</h1>
      <button onclick="print()">Whole</button><button onclick="swap()">Swapped</button>
        <button onclick="popup()">Popup</button>
      <button onclick="frames[0].print()">Frame</button><iframe srcdoc="<p>Receipt</p>"></iframe>
        <button onclick="made()">Made</button><button onclick="framed()">Framed</button>
      <button onclick="setTimeout(print, 900)">Late</button>
      <a href="/file">Same tab</a> <a href="/file" target="_blank">New tab</a>
      <form method="post" action="/file"><button>Posted</button></form><script>${script}</script>`,
      "Invoice 7/12",
    ),
    "/file": file,
  });
  await start(site.url);
  const { downloads } = await press("Whole");
  assert.deepEqual([downloads[0].name, textOfPdf(downloads[0].file)], ["Invoice 7 12.pdf", "Invoice 7"]);
  served.pdf = fs.readFileSync(downloads[0].file);
  for (const [name, text, role] of [
    ["Swapped", "Only the label"],
    ["Frame", "Receipt"],
    ["Popup", "Packing slip"],
    ["Same tab", "Invoice 7", "link"],
    ["New tab", "Invoice 7", "link"],
    ["Posted", "Invoice 7"],
    ["Made", "Invoice 7"],
  ]) {
    await host.call("clikta_navigate", { url: site.url });
    const result = await press(name, role);
    assert.deepEqual(
      result.downloads?.map((it) => textOfPdf(it.file)),
      [text],
      `${name}: ${JSON.stringify(result)}`,
    );
    if (role) assert.equal(result.downloads[0].name, "terms.pdf");
  }

  for (const name of ["Late", "Framed"])
    await t.test(`also one that comes after its step: ${name}`, async () => {
      const { recordingId } = await start(site.url);
      const files =
        (await press(name)).downloads ?? (await until(async () => (await host.call("clikta_snapshot")).downloads));
      assert.deepEqual(
        files.map((it) => textOfPdf(it.file)),
        ["Invoice 7"],
      );
      assert.equal((await host.call("clikta_snapshot")).downloads, undefined);
      await host.call("clikta_finish_recording");
      const { content } = await host.call("clikta_export", { recordingId, format: "playbook" });
      await host.call("import_playbook", { name, content });
      const result = await run(host, name);
      assertStatus(result, "succeeded");
      assert.deepEqual(result.outputs.downloads.map(textOfPdf), ["Invoice 7"]);
    });
  await add(host, "Written", written(site.url, [click("Late")], { success_criteria: [{ type: "download" }] }));
  assertStatus(await run(host, "Written"), "succeeded");
});

test("a request for a permission is a dialog that blocks nothing, and a run answers as it was answered", async (t) => {
  const site = await startSite(
    t,
    `<button onclick="Notification.requestPermission().then((it) => done('notify', it))">Notify</button>
    <button onclick="navigator.clipboard.readText().then(() => done('pasted'), () => done('no paste'))">Paste</button>
    <button onclick="navigator.geolocation.getCurrentPosition(() => {},
      ({ code }) => done('place', code))">Locate</button>`,
  );
  const { recordingId } = await start(site.url);
  const asked = await press("Notify");
  assert.deepEqual(asked.dialogs, [{ kind: "permission", message: "The page asks to show notifications." }]);
  assert.match(
    (await host.call("clikta_snapshot")).outline,
    /^dialog "The page asks to show notifications\."[^]*Paste/,
  );
  await host.call("clikta_act", { action: "accept" });
  await press("Locate");
  await host.call("clikta_act", { action: "dismiss" });
  await press("Paste");
  await host.call("clikta_act", { action: "accept" });
  const expected = ["notify|granted", "place|1", "pasted"];
  assert.deepEqual(site.effects.splice(0), expected);
  await host.call("clikta_finish_recording");
  const { content } = await host.call("clikta_export", { recordingId, format: "playbook" });
  await host.call("import_playbook", { name: "Ask", content });
  assertStatus(await run(host, "Ask"), "succeeded");
  assert.deepEqual(site.effects.splice(0), expected);

  await add(host, "Unasked", written(site.url, [click("Notify")]));
  await run(host, "Unasked");
  assert.deepEqual(site.effects.splice(0), ["notify|denied"]);

  const policy = path.join(host.home, "policy.toml");
  fs.writeFileSync(policy, '[plugins.playbook-replay]\nbrowser = { visit = "any", profiles = "default" }');
  t.after(() => fs.rmSync(policy));
  assert.match(
    (await run(host, "Ask")).error,
    /may not give a page the permission "notifications".*permissions = \["notifications"\]/,
  );
  assert.deepEqual(site.effects, []);
});

test("a step waits for what it sent, and for nothing that the page sends anyway", async (t) => {
  // No poll is ever answered but by a save, so a step that waited for one would be busy at its end.
  const polls = [];
  const site = await serve(t, {
    "/": page(`<h1>The day's orders</h1><button id="save">Save</button><p id="said" role="status"></p><script>
      setInterval(() => fetch("/tick?_=" + Date.now()), 100);
      (async () => { for (let since = 1; ; since++) 
        await fetch("/events", { method: "POST", body: "since=" + since }) })();
      save.onclick = async () => (said.textContent =
        await (await fetch("/save", { method: "POST" })).text());</script>`),
    "/tick": (_, response) => setTimeout(() => response.end(), 250),
    "/events": (_, response) => polls.push(response),
    "/save": (_, response) => (polls.at(-1).end(), setTimeout(() => response.end(`Saved ${polls.length - 1}`), 1500)),
    "/slow": page(
      `<h1>The day's orders</h1><p id="list">Loading…</p>
        <script>fetch("/list").then(() => (list.textContent = "Birch"))</script>`,
    ),
    "/list": (_, response) => setTimeout(() => respond(response, ""), 2000),
  });
  await start(site.url);
  await until(() => site.requests.filter(({ url }) => url.startsWith("/tick")).length > 3);
  for (const text of ["Saved 1", "Saved 2"]) {
    const { messages, stillLoading } = await press("Save");
    assert.deepEqual([messages, stillLoading], [[{ kind: "status", text }], undefined]);
  }
  await host.call("clikta_navigate", { url: `${site.url}/slow` });
  assert.match((await host.call("clikta_snapshot")).outline, /Birch/);
});
