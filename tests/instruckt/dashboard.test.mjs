// The Annotations page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startHost, until } from "../support/backlot.mjs";
import { openDashboard } from "../web/browser.mjs";
import { button } from "./browser.mjs";
import { readNotes, storedNote, writeNotes } from "./support.mjs";

test("the Annotations page", async (t) => {
  const { up, page, inner, menu } = await openDashboard(t);
  const host = await startHost(t, { home: up.home, project: up.project });
  const urlOf = (index) => (index < 517 ? "/basket" : "http://localhost/gr%C3%B6%C3%9Fe");
  const notes = Array.from({ length: 520 }, (_, at) => storedNote(`n${at}`, { url: urlOf(at), comment: `Note ${at}` }));
  await writeNotes(host.project, notes);
  await menu("Annotations").click();
  const card = (index) => inner.locator("article", { has: inner.locator(`h2:text-is("Note ${index}")`) });
  const stored = async (index) => (await readNotes(host.project)).find(({ id }) => id === `n${index}`);

  await t.test("reaches the oldest of many notes, and shows an error where it happened", async () => {
    for (const oldest of [420, 320, 120, 0]) {
      await inner.getByText("Show more").click();
      await card(oldest).waitFor();
    }
    await card(0).locator("input").fill("x".repeat(10_001));
    await card(0).locator("input").press("Enter");
    const error = card(0).getByText("10000 characters");
    await until(() => error.evaluate((it) => it.getBoundingClientRect().bottom <= innerHeight + 1));
    await card(0).locator("input").fill("");
  });

  await t.test("keeps its filter through a reload, and a half-written answer through a resolve", async () => {
    await inner.locator("#pages").getByText("/größe").click();
    await card(0).waitFor({ state: "detached" });
    await page.waitForURL(/page=/);
    await page.reload();
    await card(519).locator("input").fill("Red, not blue");
    assert.equal(await inner.locator("article").count(), 3);
    await host.call("resolve", { id: "n519" });
    await button(card(519), "Reopen").waitFor();
    await button(card(519), "Reply").click();
    await until(async () => (await stored(519)).thread?.[0].text === "Red, not blue");
  });

  await t.test("takes a double click for one", async () => {
    await button(card(518), "Dismiss").dblclick();
    await button(card(518), "Delete for good").waitFor();
    await button(card(517), "Resolve").click();
    await until(async () => (await stored(517)).resolved);
    assert.ok(await stored(518));
  });
});
