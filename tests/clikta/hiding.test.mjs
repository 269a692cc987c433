// What is hidden stays hidden. tesseract reads the pictures.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";

import { filesHolding, runBacklot, serve } from "../support/backlot.mjs";
import { NO_VIDEO, filesIn, folderOf, ocr, read, settled, startClikta } from "./support.mjs";

const EMAIL = "marguerite@wexford.example";
const PEOPLE = ["Quentin Ashdown", "Rosalind Pemberton", "Thaddeus Okonkwo"];
const SMALL = { viewport: "800x500" };

const payRow = (
  name,
) => `<tr><td class="who"><b>${name}</b><br>Clinic<td style="padding-left: 200px">${name.length}4,317
  <td style="padding-left: 100px"><button onclick="this.after('Opened')">Open</button>`;

/** A directory. `design` may be changed while it is served. */
async function serveDirectory(t) {
  const design = { banner: "", staff: ["Ashdown", "Pemberton"], owner: `<p>Owner</p><p>${EMAIL}</p><p>Since May</p>` };
  const bodies = {
    "/": () => `<h1>People</h1><label>Search <input oninput="for (const it of people.children)
      it.hidden = !it.textContent.includes(value)"></label>
      <ul id="people">${PEOPLE.map((name) => `<li>${name}`).join("")}</ul>`,
    "/new": () => `<h1>Invite</h1><form action="/sent"><label>Email <input name="to" size="30"></label>
      <button>Send</button></form>`,
    "/sent": () => `<h1>Invited</h1><a href="/people/${encodeURIComponent(EMAIL)}">${EMAIL}</a>`,
    "/account": () => `<h1>Account</h1>${design.owner}<button>Renew</button>`,
    "/pay": () => `<h1>Pay</h1><table>${design.staff.map(payRow).join("")}</table>
      <p>Thaddeus<br>Okonkwo</p><p>Løvgard, Søren</p><img src="data:," alt="Soren Lovgard">`,
    "/card": () => `<h1>Card</h1><p>Call +1 (555) 010-9988 or write to <b>marguerite</b>@wexford.example today.
      <p style="width: 190px; overflow: hidden; text-overflow: ellipsis">${EMAIL}</p>
      <p class="holder">Rosalind Pemberton</p><iframe src="/sent" width="500" height="130"></iframe>
      <div id="shade"></div>
      <script>shade.attachShadow({ mode: "open" }).innerHTML = "Due 2031-01-31 to ${EMAIL.toUpperCase()}"</script>`,
  };
  const site = await serve(t, (request, response) => {
    const body = bodies[request.url.split("?")[0]];
    const title = body ? "Directory" : `${EMAIL} | Directory`;
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(`<!doctype html><title>${title}</title><style>body, input, button { font: 20px sans-serif }</style>
      <body>${design.banner}${body?.() ?? `<h1>${EMAIL}</h1><button>Remind ${EMAIL}</button>`}`);
  });
  return { ...site, design };
}

/** All that can be read in a recording's stored pictures, of which the published ones are made. */
const readPictures = async (files) => (await ocr(filesIn(join(folderOf(files), "pictures"), ".jpg"))).join("\n");

function assertNotInWords(files, ...words) {
  for (const word of words) assert.deepEqual(filesHolding(dirname(files.demo), word), [], word);
}

test("hiding", async (t) => {
  const [site, host] = await Promise.all([serveDirectory(t), startClikta(t)]);
  const start = (path, more) =>
    host.call("clikta_start_recording", { name: path, toolUrl: site.url + path, ...SMALL, ...more });
  const finish = () => host.call("clikta_finish_recording");
  const edit = (recordingId, args) => host.call("clikta_edit_recording", { recordingId, ...args });

  await t.test("a blur over a filtered list covers all of it in the picture from before", async () => {
    await start("/");
    await host.call("clikta_type", { role: "textbox", value: "Ros" });
    const { recordingId, files } = await finish();
    assert.equal((await readPictures(files)).match(/Okonkwo/g).length, 2);
    const [whole, filtered] = [90, 32].map((height) => [{ x: 20, y: 140, width: 300, height }]);
    await edit(recordingId, {
      steps: [
        { step: 1, blur: whole },
        { step: 2, through: 3, blur: filtered },
      ],
    });
    const text = await readPictures(files);
    assert.doesNotMatch(text, /Ashdown|Pemberton|Okonkwo/);
    assert.equal(text.match(/People/g).length, 4);
  });

  await t.test("a blurred field's value goes from later links, addresses, titles and screenshots", async () => {
    await start("/new");
    await host.call("clikta_type", { role: "textbox", value: EMAIL, note: `Here it is ${EMAIL}.` });
    await host.call("clikta_click", { role: "button" });
    await host.call("clikta_click", { role: "link" });
    const shot = await host.call("clikta_screenshot");
    await host.call("clikta_click", { role: "button" });
    const { recordingId, files } = await finish();
    assert.match((await ocr([shot.file]))[0], /wexford/);
    const { hidden } = await edit(recordingId, { steps: [{ step: 2, blurTarget: true }] });
    assert.deepEqual(hidden, [EMAIL]);
    assertNotInWords(files, "wexford", "marguerite");
    assert.match(read(files.markdown), /4\. Click the marked spot.*5\. Click “Remind ••••••”/s);
    assert.match(read(files.demo), /data-address="\/people\/••••••"/);
    assert.doesNotMatch((await readPictures(files)) + (await ocr([shot.file])), /wexford|marguerite/);
    assert.doesNotMatch(await (await fetch(shot.url)).text(), /wexford/);

    await edit(recordingId, { unhide: [EMAIL] });
    assert.match(read(files.markdown), /Here it is marguerite/);
    await host.call("clikta_delete_recording", { recordingId });
  });

  await t.test(
    "kinds and elements that are named beforehand are blurred or replaced, wherever they stand",
    async () => {
      const hide = [{ kind: "email", sample: "jane@sample.example" }, { kind: "phone" }, { selector: "p.holder" }];
      const { watchUrl } = await start("/card", { hide, objective: "Meet Rosalind Pemberton." });
      assert.doesNotMatch(await (await fetch(watchUrl)).text(), /Pemberton/);
      const { recordingId, files } = await finish();
      const text = await readPictures(files);
      assert.doesNotMatch(text, /wex|marguerite|9988|Pemberton/i);
      assert.match(text, /Call.*write to jane@sample.example.*today.*Invited.*2031-01-31/s);
      assertNotInWords(files, "Pemberton");
      for (const [rule, why] of [
        [{ selector: "li:nth-child(2)" }, /cannot be followed/],
        [{ value: "…" }, /no letter or digit/],
        [{ value: "a", kind: "email" }, /one thing to hide at a time/],
      ])
        assert.match(await host.fail("clikta_edit_recording", { recordingId, hide: [rule] }), why);
      await host.call("clikta_delete_recording", { recordingId });
    },
  );

  await t.test("a column is followed to other steps and new rows, and a name however it is written", async () => {
    await start("/pay", { viewport: "800x600" });
    await host.call("clikta_click", { selector: "tr:first-child button" });
    const { recordingId, files } = await finish();
    const hide = ["Thaddeus Okonkwo", "Soren Lovgard", "Nobody Here"].map((value) => ({ value }));
    const { inNoPicture } = await edit(recordingId, {
      hide: [...hide, { selector: ".who" }],
      steps: [{ step: 1, blur: [{ x: 260, y: 90, width: 150, height: 115 }] }],
    });
    assert.deepEqual(inNoPicture, ["Nobody Here"]);
    assert.match(read(files.markdown), /1\. Open the “Directory” page.*2\. Click “Open”\n/s);
    site.design.staff.push("Wrenfield-Lee");
    await host.call("clikta_reshoot", { recordingId });
    assert.equal((await settled(host, recordingId)).reshoot.status, "done");
    const text = await readPictures(files);
    assert.doesNotMatch(text, /317|Ashdown|Wrenfield|Thaddeus|Okonkwo|gard/);
    assert.equal(text.match(/Pay/g).length, 3);
    await host.call("clikta_delete_recording", { recordingId });
  });

  await start("/account");
  const { recordingId, files, shareUrl } = await finish();
  const reshoot = async (args) => {
    await host.call("clikta_reshoot", { recordingId, ...args });
    return settled(host, recordingId);
  };

  await t.test("a dragged blur follows what it covered when a banner pushes that down", async () => {
    await edit(recordingId, { steps: [{ step: 1, blur: [{ x: 4, y: 132, width: 300, height: 32 }] }] });
    assert.deepEqual((await reshoot({ check: true })).reshoot.changed, []);
    site.design.banner = "<p>Maintenance tonight</p>";
    assert.equal((await reshoot()).reshoot.status, "done");
    const text = await readPictures(files);
    assert.doesNotMatch(text, /wexford/);
    assert.equal(text.match(/Maintenance tonight\s+Account\s+Owner\s.*?Since May/gs).length, 2);
  });

  await t.test("a blur that cannot be placed holds publication until someone has looked", async () => {
    const before = read(files.demo);
    site.design.owner = "<p>Owner</p><p>Since May</p><p>Thaddeus Okonkwo</p>";
    const command = ["call", "clikta_reshoot", "--recording-id", recordingId];
    const { status, stderr } = await runBacklot(command, { home: host.home, env: NO_VIDEO });
    assert.deepEqual([status, /held until someone has looked/.test(stderr)], [1, true]);
    const { held, watchUrl } = await settled(host, recordingId);
    assert.deepEqual(held.steps, [{ step: 1, reason: "What a blur covered was not found for sure." }]);
    assert.ok((await edit(recordingId, { title: "Renew" })).held);
    assert.equal(read(files.demo), before);
    assert.doesNotMatch(await (await fetch(watchUrl)).text(), /<img/);
    assert.match(await host.fail("clikta_export", { recordingId, format: "site" }), /held until someone has looked/);

    // The old site may show what this hides.
    await edit(recordingId, { hide: [{ value: "Thaddeus Okonkwo" }] });
    assert.deepEqual([existsSync(files.demo), (await fetch(shareUrl)).status], [false, 404]);
    assert.equal((await edit(recordingId, { reviewed: true })).held, undefined);
    assert.match(await (await fetch(shareUrl)).text(), /Renew/);
    assert.doesNotMatch(await readPictures(files), /Okonkwo/);
  });

  await t.test("so does an element that is no longer there", async () => {
    await edit(recordingId, { hide: [{ selector: "body > button" }] });
    site.design.owner = "<div>";
    assert.match((await reshoot()).held.steps[0].reason, /body > button no longer matches/);
  });

  await t.test("and a column that has lost its class, though another has kept it", async () => {
    const table = (pay) => `<table><tr><td class="private">Ashdown<td class="${pay}">74,317</table>`;
    site.design.owner = table("private");
    await reshoot();
    await edit(recordingId, { hide: [{ selector: ".private" }], reviewed: true });
    site.design.owner = table("pay");
    assert.match((await reshoot()).held.steps[0].reason, /private no longer matches/);
  });
});
