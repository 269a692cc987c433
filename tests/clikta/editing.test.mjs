import assert from "node:assert/strict";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import test from "node:test";

import { filesHolding, serve, tempDir } from "../support/backlot.mjs";
import {
  dense,
  folderOf,
  openPage,
  read,
  recordInviting,
  run,
  serveFolder,
  serveTeam,
  sharpness,
  startClikta,
} from "./support.mjs";

const MARKUP = `</script><img src=x onerror="document.title='taken'"> & "q" [a](b) {{ 7 * 7 }} <embed-picture x>`;
const headings = (files) => read(files.markdown).match(/(?<=^#+ ).*/gm);

test("a finished recording", async (t) => {
  const exports = tempDir();
  const policy = `[plugins.clikta]\nfolders = { out = { path = ${JSON.stringify(exports)}, write = true } }`;
  const [team, host] = await Promise.all([serveTeam(t), startClikta(t, { policy })]);
  team.design.button = "Send &lt;b&gt;it&lt;/b&gt;";
  const { recordingId, files, shareUrl } = await recordInviting(host, team, { name: MARKUP, note: MARKUP });
  const edit = (args) => host.call("clikta_edit_recording", { recordingId, ...args });
  const page = await openPage(t);

  await t.test("keeps names, notes and page text as text", async () => {
    for (const file of ["", "guide.html", "demo.html"]) {
      await page.goto(shareUrl + file);
      assert.deepEqual([await page.title(), await page.locator("h1").textContent()], [MARKUP, MARKUP]);
      assert.ok((await page.locator(".note").allTextContents()).includes(MARKUP));
      assert.ok((await page.locator("h2").allTextContents()).includes("Click “Send <b>it</b>”"));
    }
    assert.doesNotMatch(read(files.markdown), /<|[^\\]\[a/);
  });

  await t.test("is reworded, reordered, hidden, translated and branded", async () => {
    const logo = join(exports, "logo.png");
    await run("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", "color=red:90x30", "-frames:v", "1", logo]);
    const steps = [
      { step: 1, hidden: true },
      { step: 3, text: "Envie o convite" },
      { step: 2, note: "" },
    ];
    await edit({ title: "Convidar", language: "pt-BR", color: "#c30", logo: "out/logo.png", order: [3, 1, 2], steps });
    assert.deepEqual(headings(files).slice(0, 3), ["Convidar", "1. Envie o convite", "2. Preencha “Email”"]);
    await page.goto(`${shareUrl}guide.html`);
    assert.equal(await page.locator("html").getAttribute("lang"), "pt-BR");
    assert.equal(await page.locator(".logo").evaluate((image) => image.naturalWidth), 90);
    assert.equal(
      await page.locator("#step-1 .number").evaluate((it) => getComputedStyle(it).backgroundColor),
      "rgb(204, 51, 0)",
    );
    await edit({
      language: "en",
      order: [1, 2, 3],
      steps: [
        { step: 1, hidden: false },
        { step: 3, text: "Send it" },
      ],
    });
  });

  await t.test("takes all of an edit or none", async () => {
    const before = [read(join(folderOf(files), "recording.json")), readdirSync(join(folderOf(files), "pictures"))];
    for (const [wrong, why] of [
      [{ color: "red;}" }, /not a colour/],
      [{ order: [1, 1, 2] }, /each step from 1 to 3 once/],
      [{ logo: "data:image/png;base64,AAAA" }, /PNG or a JPEG/],
      [
        {
          steps: [
            { step: 2, blurTarget: true },
            { step: 9, note: "x" },
          ],
        },
        /no step 9/,
      ],
      [{ steps: [{ step: 1, through: 3, hidden: true }] }, /hide every step/],
      [{ polish: true }, /needs a Gemini key/],
    ]) {
      assert.match(await host.fail("clikta_edit_recording", { recordingId, title: "Other", ...wrong }), why);
    }
    assert.deepEqual(
      [read(join(folderOf(files), "recording.json")), readdirSync(join(folderOf(files), "pictures"))],
      before,
    );
  });

  await t.test("loses blurred pixels from the store and from an earlier export", async () => {
    await host.call("clikta_export", { recordingId, format: "site", to: "out/site" });
    const { target } = (await host.call("clikta_get_recording", { recordingId })).steps[1];
    const area = { x: target.x + 4, y: target.y + 4, width: target.width - 8, height: target.height - 8 };
    const legible = async (...folders) => {
      const pictures = folders.flatMap((folder) =>
        readdirSync(folder)
          .filter((name) => name.endsWith(".jpg"))
          .map((name) => join(folder, name)),
      );
      return (await Promise.all(pictures.map((picture) => sharpness(picture, dense(area))))).filter((step) => step > 60)
        .length;
    };
    const folders = [join(folderOf(files), "pictures"), join(exports, "site/images")];
    assert.ok((await legible(...folders)) >= 4);
    await edit({
      steps: [
        { step: 2, blurTarget: true },
        { step: 4, blur: [target] },
      ],
    });
    await host.call("clikta_export", { recordingId, format: "site", to: "out/site" });
    assert.equal(await legible(...folders), 0);
    assert.deepEqual(filesHolding(exports, "new@example.com"), []);
  });

  await t.test("is served by a static host, in a frame, at one of its steps", async (t) => {
    writeFileSync(join(exports, "site/blog.html"), `<iframe src="demo.html#step-3" width="900" height="600"></iframe>`);
    const { url } = await serveFolder(t, join(exports, "site"));
    await page.goto(`${url}/blog.html`);
    await page.frameLocator("iframe").getByRole("heading", { name: "Send it" }).waitFor();
    await page.frameLocator("iframe").locator("#hotspot").click();
    await page.frameLocator("iframe").getByRole("button", { name: "Start again" }).waitFor();
  });

  await t.test(
    "can be started and read in a low frame on a phone, and ends on a picture without its ending",
    async (t) => {
      await edit({ objective: "A long introduction. ".repeat(8), steps: [{ step: 4, hidden: true }] });
      const frame = `<iframe src="${shareUrl}demo.html" style="width: 100%; aspect-ratio: 1.43; border: 0"></iframe>`;
      const blog = await serve(t, { "/": `<meta name="viewport" content="width=device-width">${frame}` });
      const phone = await openPage(t, { viewport: { width: 390, height: 780 }, reducedMotion: "reduce" });
      await phone.goto(blog.url);
      const [demo, whole] = [phone.frameLocator("iframe"), await phone.locator("iframe").boundingBox()];
      assert.equal(await demo.locator(".hint").textContent(), "Use “Next”, or the arrow keys");
      for (const button of ["#start", "#next", "#hotspot", "#hotspot"]) {
        const { y, height } = await demo.locator(button).boundingBox();
        assert.ok(y >= whole.y && y + height <= whole.y + whole.height, `${button} is cut off`);
        await demo.locator(button).click();
        const [stage, picture] = await Promise.all(
          ["#stage", ".shot:not([hidden]) img >> nth=0"].map((it) => demo.locator(it).boundingBox()),
        );
        assert.ok(stage.height > 160 && picture.width > 0.6 * 1424, `${stage.height} high, ${picture.width} wide`);
        if (process.env.SCREENSHOTS)
          await phone.screenshot({ path: join(process.env.SCREENSHOTS, `low-${Date.now()}.png`), clip: whole });
      }
      await demo.getByRole("button", { name: "Start again" }).waitFor();
      await edit({ steps: [{ step: 4, hidden: false }] });
    },
  );

  await t.test("is printed as a PDF", async () => {
    const { file } = await host.call("clikta_export", { recordingId, format: "pdf" });
    assert.match(
      (await run("pdftotext", [file, "-"])).stdout,
      /Convidar.*Open the “Team” page.*Enter the email.*Send it/s,
    );
    assert.equal((await run("pdfimages", ["-list", file])).stdout.match(/image +2848/g).length, 4);
  });

  await t.test("is deleted with its link", async () => {
    await host.call("clikta_delete_recording", { recordingId });
    assert.deepEqual([existsSync(folderOf(files)), (await fetch(shareUrl)).status], [false, 404]);
    await page.goto(`${shareUrl}demo.html`);
    await page.getByRole("heading", { name: "This page is not here" }).waitFor();
  });
});

test("with a key, Gemini polishes the wording once it has time, and sees no picture or typed value", async (t) => {
  const asked = [];
  const gemini = await serve(t, async (request, response) => {
    asked.push({ key: request.headers["x-goog-api-key"], body: await text(request), time: Date.now() });
    const details = [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "2.5s" }];
    if (asked.length === 1) return response.writeHead(429).end(JSON.stringify({ error: { code: 429, details } }));
    const answer = JSON.stringify([{ step: 2, text: "Type their address", note: "We send them a link." }]);
    response.end(JSON.stringify({ candidates: [{ content: { parts: [{ text: answer }] } }] }));
  });
  const policy = `[plugins.clikta]
    http = ["${gemini.url}"]
    secrets = { gemini = { env = "GEMINI_API_KEY", header = "x-goog-api-key" } }
    settings = { gemini_url = "${gemini.url}" }`;
  const [team, host] = await Promise.all([
    serveTeam(t),
    startClikta(t, { policy, env: { GEMINI_API_KEY: "stand-in-key" } }),
  ]);
  const { recordingId, files } = await recordInviting(host, team);
  assert.equal(asked.length, 0);
  await host.call("clikta_edit_recording", { recordingId, polish: true });
  assert.match(read(files.markdown), /## 2\. Type their address\n\nWe send them a link\./);
  assert.equal(asked[0].key, "stand-in-key");
  assert.ok(asked[1].time - asked[0].time >= 2500, "it did not wait for as long as it was asked to");
  assert.doesNotMatch(asked[0].body, /new@example|\/9j\//);
});
