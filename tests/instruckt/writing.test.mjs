// No word that the person writes is lost, and none of their keys or clicks goes astray.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { until } from "../support/backlot.mjs";
import { button, clickOn, markers, markerStandsAt, pin, shareOf } from "./browser.mjs";
import { startSite } from "./site.mjs";
import { pending, readNotes, storedNote } from "./support.mjs";

const site = await startSite({ after });
const { host, route } = site;
const PAY = `<button id="pay" style="padding: 30px; background: rgb(200, 0, 0)">Pay</button>`;
const notes = [storedNote("old", { url: "/", element_path: "#pay" })];

async function begin(page, words) {
  await button(page, "Annotate").click();
  await clickOn(page, page.locator("#pay"));
  await page.keyboard.type(words);
}

test("resolve gives back what the person wrote since the agent last read the note", async () => {
  const { id } = await route.add();
  const answer = (text) => route.send("POST", `/${id}/replies`, { text });
  const unread = async () => (await host.call("resolve", { id })).unread?.map((it) => it.text ?? it.comment);
  await answer("Blue");
  await pending(host);
  await answer("Red, not blue");
  assert.deepEqual([await unread(), await unread()], [["Red, not blue"], undefined]);
  await route.patch(id, { comment: "And wider" });
  assert.equal((await unread())[0], "And wider");
});

test("a half-written note outlasts a reload, and Escape can be undone", async (t) => {
  const page = await site.open(t, PAY);
  await begin(page, "Make it");
  await page.getByRole("radio", { name: "Blocking" }).check();
  await page.locator("backlot-notes canvas:not([width='0'])").waitFor();
  await page.reload();
  await page.getByRole("textbox", { name: "Comment" }).waitFor();
  await page.keyboard.type(" green");
  await page.keyboard.press("Escape");
  await button(page, "Undo").click();
  await page.keyboard.press("Enter");
  const note = await site.arrived("Make it green");
  assert.equal(note.severity, "blocking");
  assert.ok((await shareOf(page, await site.pictureOf(note), [200, 0, 0])) > 0.1);
  await page.reload();
  await markerStandsAt(page, page.locator("#pay"));
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("a half-written answer outlasts a reload, though the agent has resolved the note", async (t) => {
  const page = await site.open(t, PAY, { notes });
  await markers(page).click();
  await page.keyboard.type("One more thing");
  await host.call("resolve", { id: "old" });
  await page.reload();
  await page.getByText("A reply reopens it").waitFor();
  await page.keyboard.press("Enter");
  await until(async () => (await pending(host))[0]?.thread[0].text === "One more thing");
});

test("a note whose POST lost its answer can still be edited or dismissed", async (t) => {
  for (const isDismissed of [false, true]) {
    const page = await site.open(t, PAY);
    await page.route(`${route.url}**`, async (request) => {
      if (request.request().method() === "POST") await request.fetch();
      await request.abort();
    });
    await pin(page, page.locator("#pay"), "First");
    await site.arrived("First");
    await markers(page).click();
    await button(page, isDismissed ? "Dismiss" : "Edit").click();
    if (!isDismissed) {
      await page.getByRole("textbox", { name: "Comment" }).fill("Second");
      await button(page, "Save").click();
      await page.getByRole("dialog").waitFor({ state: "hidden" });
    }
    await page.unrouteAll({ behavior: "wait" });
    const comments = async () => (await readNotes(host.project)).map(({ comment }) => comment).join();
    await until(async () => (await comments()) === (isDismissed ? "" : "Second"));
    await page.close();
  }
});

test("the second half of a double click does not reach what lies under the panel", async (t) => {
  const under = `<button style="width: 100%; height: 600px" onpointerdown="heard++" onclick="heard++">Under</button>`;
  const page = await site.open(t, `<script>heard = 0</script>${PAY}${under}`);
  await begin(page, "Twice");
  await button(page, "Add note").dblclick();
  await site.arrived("Twice");
  assert.deepEqual([await page.evaluate("heard"), (await pending(host)).length], [0, 1]);
});

test("shortcuts that the app set up first eat no letters, and work again after Escape", async (t) => {
  const before = `<script>keys = ""; addEventListener("keydown", (event) => {
    if (/^[esr]$/.test(event.key)) { keys += event.key; event.preventDefault(); event.stopImmediatePropagation(); }
  }, true); document.addEventListener("keydown", ({ key }) => key === "x" && (keys += key))</script>`;
  const page = await site.open(t, PAY, { before });
  await pin(page, page.locator("#pay"), "please use less space");
  await site.arrived("please use less space");
  await markers(page).click();
  for (const key of ["Escape", "s", "x"]) await page.keyboard.press(key);
  await markers(page).focus();
  for (const key of ["Enter", "Escape", "e", "x"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate("keys"), "sxex");
});
