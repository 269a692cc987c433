import assert from "node:assert/strict";
import { copyFileSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";

import { DJANGO, startDjango } from "../support/apps.mjs";
import { filesHolding, runBacklot, tempDir } from "../support/backlot.mjs";
import {
  NEW_PASSWORD,
  NO_VIDEO,
  dense,
  openPage,
  pixels,
  read,
  recordAddingUser,
  sharpness,
  startClikta,
} from "./support.mjs";

const SENTENCES = [
  "Open the “Log in” page",
  "Enter the username",
  "Enter the password",
  "Click “Log in”",
  "Click “Add” next to “Users”",
  "Enter the username",
  "Enter the password",
  "Enter the password confirmation",
  "Click “Save”",
];
const imagesOf = (markdown) =>
  [...read(markdown).matchAll(/\]\((images\/.+)\)/g)].map(([, image]) => join(dirname(markdown), image));

test("adding a user in the Django admin becomes a guide and a clickable demo", async (t) => {
  const [django, host] = await Promise.all([startDjango(t), startClikta(t)]);
  const { recordingId, warning, saved } = await recordAddingUser(host, django);
  assert.equal(warning, undefined);
  assert.match(saved.messages[0].text, /was added successfully/);
  assert.match(await host.fail("clikta_click", { role: "link", name: "Delete" }), /confirm/);
  const { files, shareUrl, stepsCount, title } = await host.call("clikta_finish_recording");
  assert.deepEqual([title, stepsCount], ["Add a user", 9]);
  assert.deepEqual(await django.usernames(), ["admin", "newcomer"]);

  await t.test("the guide has every step, with its note and its marked picture", async (t) => {
    const page = await openPage(t);
    await page.goto(`${shareUrl}guide.html`);
    assert.deepEqual(await page.locator("li h2").allTextContents(), SENTENCES);
    assert.equal(await page.locator("#step-6 .note").textContent(), "Pick a name that is easy to remember.");
    const widths = await page.locator("figure img").evaluateAll((images) => images.map((image) => image.naturalWidth));
    assert.deepEqual(widths, Array(10).fill(2848));
    assert.deepEqual(read(files.markdown).match(/(?<=^## \d\. ).*/gm), SENTENCES);

    const { target } = (await host.call("clikta_get_recording", { recordingId })).steps[8];
    const ring = await pixels(
      imagesOf(files.markdown)[8],
      dense({ x: target.x + 20, y: target.y - 6, width: 1, height: 1 }),
    );
    assert.ok(
      [0x5b, 0x4b, 0xe8].every((channel, index) => Math.abs(ring[index] - channel) < 40),
      `The ring is ${[...ring]}`,
    );
  });

  for (const [device, viewport] of Object.entries({
    desktop: { width: 1280, height: 720 },
    phone: { width: 390, height: 780 },
  })) {
    await t.test(`the demo, as a file alone, is clicked through on a ${device}`, async (t) => {
      const alone = join(tempDir(), "demo.html");
      copyFileSync(files.demo, alone);
      const page = await openPage(t, { viewport, reducedMotion: "reduce" });
      await page.goto(pathToFileURL(alone).href);
      await page.getByRole("button", { name: "Start the demo" }).click();
      for (const [index, sentence] of SENTENCES.entries()) {
        assert.equal(await page.locator(".caption:visible h2").textContent(), sentence);
        assert.equal(await page.locator("#count").textContent(), `${index + 1} / 9`);
        await page
          .locator(".shot:not([hidden]) img")
          .first()
          .evaluate((image) => image.decode());
        await page.locator(index === 0 ? "#next" : "#hotspot").click();
      }
      assert.match(await page.locator(".caption:visible").textContent(), /You’re done\s+The account is ready to use/);
      await page.keyboard.press("ArrowLeft");
      assert.match(page.url(), /#step-9$/);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    });
  }

  await t.test("no password is in any file", async () => {
    await host.stop();
    for (const password of [django.password, NEW_PASSWORD]) {
      for (const form of [password, Buffer.from(password, "utf16le")])
        assert.deepEqual(filesHolding(host.home, form), []);
      assert.ok(!host.stderr().includes(password));
    }
  });
});

test("a demo recorded on Django 3.2 is shot again on 5.2 by one command, with its edits", async (t) => {
  const [old, today, host] = await Promise.all([
    startDjango(t, { version: DJANGO.old }),
    startDjango(t),
    startClikta(t),
  ]);
  const { recordingId } = await recordAddingUser(host, old);
  await host.call("clikta_finish_recording");
  const steps = [
    { step: 1, hidden: true },
    { step: 5, text: "Begin a new user" },
    { step: 7, blurTarget: true },
  ];
  const { files } = await host.call("clikta_edit_recording", {
    recordingId,
    title: "New accounts",
    color: "#0a7c55",
    steps,
  });
  const [before, oldImages] = [await host.call("clikta_get_recording", { recordingId }), imagesOf(files.markdown)];
  assert.deepEqual(before.secretParameters, ["password", "login_password"]);
  await host.stop();

  const parameters = JSON.stringify({ login_password: today.password, password: NEW_PASSWORD });
  const command = [
    "call",
    "clikta_reshoot",
    "--recording-id",
    "New accounts",
    "--base-url",
    today.url,
    "--parameters",
    parameters,
  ];
  const { status, stdout, stderr } = await runBacklot(command, { home: host.home, env: NO_VIDEO });
  assert.equal(status, 0, stderr);
  assert.deepEqual(await today.usernames(), ["admin", "newcomer"]);
  const report = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .find((line) => line.changed);
  assert.deepEqual(report.changed, [2, 3, 4, 5, 6, 7, 8, 9, 10]);

  const after = await (await startClikta(t, { home: host.home })).call("clikta_get_recording", { recordingId });
  const edits = ({ text, note, hidden, blurs }) => ({ text, note, hidden, blurs });
  assert.deepEqual(
    [after.name, after.color, after.steps.map(edits)],
    ["New accounts", "#0a7c55", before.steps.map(edits)],
  );
  assert.deepEqual(oldImages.filter(existsSync), []);
  const inside = ({ x, y, width, height }) => dense({ x: x + 4, y: y + 4, width: width - 8, height: height - 8 });
  // Django 5.2 has the password lower down. Its blur has gone there, in its own step and in the two that follow.
  const [password, images] = [after.steps[6].target, imagesOf(files.markdown)];
  assert.ok(password.y > before.steps[6].target.y + password.height);
  for (const image of images.slice(5, 8)) assert.ok((await sharpness(image, inside(password))) < 30, image);
  assert.ok((await sharpness(images[7], inside(after.steps[7].target))) > 60);
  for (const password of [today.password, NEW_PASSWORD]) assert.deepEqual(filesHolding(host.home, password), []);
});
