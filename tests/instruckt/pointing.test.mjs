// An area, several elements, a frozen page, and the notes as Markdown.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { until } from "../support/backlot.mjs";
import { button, clickOn, markers, pin, shareOf, write } from "./browser.mjs";
import { startSite } from "./site.mjs";
import { pngSize } from "./support.mjs";

const site = await startSite({ after });
const [RED, GREEN] = [
  [200, 0, 0],
  [0, 128, 0],
];
const TILES = `<style>div { width: 100px; height: 60px; margin: 40px }</style>
  <div id="one" style="background: rgb(${RED})">One</div><div id="two" style="background: rgb(${GREEN})">Two</div>
  <div id="three">Three</div>`;

async function assertShows(page, picture, ...colours) {
  for (const colour of colours) assert.ok((await shareOf(page, picture, colour)) > 0.05, `rgb(${colour})`);
}

test("an area is dragged out, and names what it holds", async (t) => {
  const page = await site.open(t, TILES);
  const { x, y } = await page.locator("#one").boundingBox();
  await button(page, "Annotate").click();
  await page.mouse.move(x - 10, y - 5);
  await page.mouse.down();
  await page.mouse.move(x + 130, y + 175, { steps: 4 });
  await page.mouse.up();
  await write(page, "Too far apart");
  const note = await site.arrived("Too far apart");
  assert.deepEqual(note.context.area, { x: -10, y: -5, width: 140, height: 180 });
  assert.deepEqual([note.element_path, ...note.context.elements.map((it) => it.element_path)], ["#one", "#two"]);
  const { pictures } = await site.compare(note);
  assert.deepEqual(pngSize(pictures[0].bytes), pngSize(pictures[1].bytes));
  for (const picture of pictures) await assertShows(page, picture, RED, GREEN);
});

test("several elements are gathered with Shift", async (t) => {
  const page = await site.open(t, TILES);
  await button(page, "Annotate").click();
  await page.keyboard.down("Shift");
  for (const id of ["#one", "#three", "#two", "#three"]) await clickOn(page, page.locator(id));
  await page.keyboard.up("Shift");
  await button(page, "Note on 2").click();
  await write(page, "Align these");
  const note = await site.arrived("Align these");
  assert.deepEqual([note.element_path, ...note.context.elements.map(({ text }) => text)], ["#one", "Two"]);
  await assertShows(page, await site.pictureOf(note), RED, GREEN);
  site.markup = TILES.replace(/<div id="two".*/, "");
  assert.equal((await site.compare(note)).json.other_elements_not_found, 1);
});

test("what hovering shows and what moves stand still until the note is written", async (t) => {
  const page = await site.open(
    t,
    `<style>#tip { display: none; width: 150px; margin: 100px; background: rgb(${GREEN}) }
      #help:hover ~ #tip { display: block } @keyframes spin { to { rotate: 1turn } }</style>
    <i id="wheel" style="display: inline-block; animation: spin 2s infinite">+</i>
    <button id="help" onmouseleave="left = true">Help</button><p id="tip">Ask us</p>
    <script>left = false; drawn = 0; (function draw() { drawn++; requestAnimationFrame(draw); })()</script>`,
  );
  const state = () => page.evaluate("[wheel.getAnimations()[0].playState, tip.checkVisibility(), left]");
  await page.hover("#help");
  await page.keyboard.press("Alt+p");
  await clickOn(page, page.locator("#tip"));
  const drawn = await page.evaluate("drawn");
  await page.keyboard.type("Too dark");
  assert.deepEqual(await state(), ["paused", true, false]);
  assert.ok((await page.evaluate("drawn")) <= drawn + 1);
  await page.keyboard.press("Enter");
  const note = await site.arrived("Too dark");
  assert.deepEqual(await state(), ["running", false, true]);
  await until(async () => (await page.evaluate("drawn")) > drawn + 1);

  assert.deepEqual([note.context.frozen, note.context.steps], [true, [{ action: "hover", name: '"Help"' }]]);
  assert.equal(note.context.css_rules[0].selector, "#help:hover ~ #tip");
  const { json, pictures } = await site.compare(note);
  assert.deepEqual(json.changes, {});
  for (const picture of pictures) await assertShows(page, picture, GREEN);
});

test("the notes are copied as Markdown with no Backlot to reach, and the page's text stays text", async (t) => {
  const page = await site.open(t, "<p id='tip'>a ` tick &lt;b></p>");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.route(`${site.route.url}**`, (request) => request.abort());
  await pin(page, page.locator("#tip"), "# Use <b>");
  await markers(page).waitFor();
  await page.keyboard.press("Alt+l");
  await button(page, "Copy as Markdown").click();
  await page.getByText("Copied").waitFor();
  const lines = (await page.evaluate(() => navigator.clipboard.readText())).split("\n");
  for (const line of ["> \\# Use \\<b>", "- Element: `#tip`", "- Text: `` a ` tick <b> ``"]) {
    assert.ok(lines.includes(line), lines.join("\n"));
  }
});
