// Our widget, added by a script tag, in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { serve, until } from "../support/backlot.mjs";
import { launch } from "../support/browser.mjs";
import { button, clickOn, markers, markerStandsAt, pin, shareOf, shopPage, write } from "./browser.mjs";
import { pending, readNotes, result, startNotes, storedNote, writeNotes } from "./support.mjs";

const { host, route } = await startNotes({ after });
const site = await serve({ after }, (request, response) =>
  response.setHeader("content-type", "text/html").end(shopPage(route)),
);
const browser = await launch({ after });

async function openShop(t, notes = []) {
  await writeNotes(host.project, notes);
  const page = await browser.newPage({ viewport: { width: 1000, height: 760 } });
  const crashes = [];
  page.on("pageerror", (error) => crashes.push(error.stack));
  t.after(() => page.close().then(() => assert.deepEqual(crashes, [])));
  await page.goto(`${site.url}/basket`);
  return page;
}

const arrived = (comment) => until(async () => (await pending(host)).find((note) => note.comment === comment));
const pictureOf = async ({ id }) => (await result(host, "get_screenshot", { id })).pictures[0];
const heard = (page) => page.evaluate(() => window.heard.splice(0));

test("a note carries its element, styles, errors and picture, and the app hears nothing of it", async (t) => {
  const page = await openShop(t);
  await page.evaluate(() => console.error("Price failed:", { code: 7 }));
  await button(page, "Annotate").click();
  await clickOn(page, page.locator(".pay"));
  await page.getByRole("radio", { name: "Change" }).check();
  await page.getByRole("radio", { name: "Blocking" }).check();
  await page.getByRole("textbox", { name: "Comment" }).click();
  await write(page, "Make it green");

  const note = await arrived("Make it green");
  assert.deepEqual([note.element_path, note.intent, note.severity], ["button.pay", "change", "blocking"]);
  assert.equal(note.bounding_box.width, Math.round((await page.locator(".pay").boundingBox()).width));
  assert.equal(note.context.styles["background-color"], "rgb(217, 98, 43)");
  assert.deepEqual(note.context.console_errors, ['Price failed: {"code":7}']);
  assert.ok((await shareOf(page, await pictureOf(note), [217, 98, 43])) > 0.15);
  assert.deepEqual(await heard(page), []);

  await markerStandsAt(page, page.locator(".pay"));
  await host.call("resolve", { id: note.id, summary: "It is green now" });
  await page.getByText("It is green now").waitFor();
  assert.equal(await markers(page).count(), 0);
});

test("links are not followed and disabled controls can be picked", async (t) => {
  const page = await openShop(t);
  await pin(page, page.getByRole("link", { name: "Orders" }), "A link");
  await pin(page, page.locator("#share"), "Disabled");
  assert.equal((await arrived("A link")).url, `${site.url}/basket`);
  assert.equal((await arrived("Disabled")).element_path, "#share");
  assert.equal(page.url(), `${site.url}/basket`);
});

test("text can be selected while picking, or before", async (t) => {
  const page = await openShop(t);
  const { x, y } = await page.locator("#promise").boundingBox();
  await button(page, "Annotate").click();
  await page.mouse.move(x + 1, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 120, y + 10, { steps: 3 });
  await page.mouse.up();
  await write(page, "Dragged");
  assert.match((await arrived("Dragged")).selected_text, /^Order be/);

  await page.locator("h1").dblclick({ position: { x: 10, y: 20 } });
  await button(page, "Annotate").click();
  await write(page, "Selected first");
  assert.equal((await arrived("Selected first")).selected_text, "Your");
});

test("everything can be done by keyboard, and the focus comes back", async (t) => {
  const page = await openShop(t);
  await page.locator("#open-coupon").focus();
  await heard(page);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Alt+a", "Shift+Tab", "Enter");
  await page.keyboard.type("By keyboard");
  await press("Tab", "ArrowRight", "Tab", "ArrowRight", "Tab", "Space", "Tab", "Enter");
  const note = await arrived("By keyboard");
  assert.deepEqual(
    [note.element_path, note.intent, note.severity, note.screenshot],
    ["#sort", "change", "suggestion", null],
  );
  assert.equal(await page.evaluate(() => document.activeElement.id), "open-coupon");

  await press("Alt+l", "Enter");
  await page.keyboard.type("And soon");
  await press("Enter");
  await until(async () => (await pending(host))[0].thread?.[0].text === "And soon");
  await press("Escape", "Alt+a", "ArrowUp", "Enter");
  await write(page, "Its card");
  assert.equal((await arrived("Its card")).element, "section");
  assert.deepEqual(await heard(page), []);
});

test("a modal dialog, a popover and a menu stay open while they are annotated", async (t) => {
  const page = await openShop(t);
  for (const [opener, target] of [
    ["Add a coupon", "#apply"],
    ["Account", "#sign-out"],
    ["Sort", "#by-name"],
  ]) {
    await button(page, opener).click();
    await button(page, "Annotate").click();
    await page.keyboard.press("Escape");
    await button(page, "Annotate").click();
    await clickOn(page, page.locator(target));
    await page.getByRole("textbox", { name: "Comment" }).fill(opener);
    await button(page, "Add note").click();
    assert.equal((await arrived(opener)).element_path, target);
    await markerStandsAt(page, page.locator(target));
    await page.keyboard.press("Escape");
    await page.locator(target).waitFor({ state: "hidden" });
  }
});

test("elements in a frame and in a shadow root keep their markers after a reload", async (t) => {
  for (const find of [
    (page) => page.frameLocator("iframe").locator("#track"),
    (page) => page.locator("loyalty-points b"),
  ]) {
    const page = await openShop(t);
    await pin(page, find(page), "Inside");
    assert.equal((await arrived("Inside")).context.selectors.length, 2);
    await page.reload();
    await markerStandsAt(page, find(page));
  }
});

test("a marker follows its element through scrolling, sorting and route changes", async (t) => {
  const page = await openShop(t);
  const remove = page.locator("li", { hasText: "Apples" }).getByRole("button");
  await pin(page, remove, "This row");
  await arrived("This row");
  await page.evaluate(() => scrollTo(0, 90));
  await markerStandsAt(page, remove);

  await page.locator("#basket").evaluate((list) => (list.scrollTop = 400));
  await until(async () => (await markers(page).count()) === 0);
  await page.locator("#basket").evaluate((list) => (list.scrollTop = 0));
  await button(page, "Sort").click();
  await button(page, "By name").click();
  await markerStandsAt(page, remove);

  await page.getByRole("link", { name: "Orders" }).click();
  await until(async () => (await markers(page).count()) === 0);
  await page.goBack();
  await markerStandsAt(page, remove);
});

test("the agent asks, the person answers, edits and dismisses, and markup stays text", async (t) => {
  const markup = '<img src=x onerror="throw 1"> & <b>bold</b>';
  const page = await openShop(t, [storedNote("old", { url: "/basket", element_path: "button.pay", comment: markup })]);
  await markerStandsAt(page, page.locator(".pay"));
  await host.call("reply_to_annotation", { id: "old", text: `Why ${markup}?` });
  await button(page, "Answer").click();
  assert.deepEqual(await page.locator(".message p").allTextContents(), [markup, `Why ${markup}?`]);
  await page.keyboard.type("Because");
  await button(page, "Reply").click();
  await until(async () => (await pending(host))[0].thread[1]?.text === "Because");

  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Comment" }).fill("Edited");
  await button(page, "Save").click();
  await arrived("Edited");
  await markers(page).click();
  await button(page, "Dismiss").click();
  assert.equal(await markers(page).count(), 0);
  await button(page, "Undo").click();
  await markers(page).click();
  await button(page, "Dismiss").click();
  await page.reload();
  await until(async () => (await readNotes(host.project)).length === 0);
});

test("an answer to a note that the agent resolves meanwhile reopens it", async (t) => {
  const page = await openShop(t, [storedNote("old", { url: "/basket", element_path: "button.pay" })]);
  await markers(page).click();
  await page.keyboard.type("One more thing");
  await host.call("resolve", { id: "old" });
  await page.getByText("A reply reopens it").waitFor();
  await page.keyboard.press("Enter");
  await until(async () => (await pending(host))[0]?.thread[0].text === "One more thing");
});

test("a note that cannot be sent outlasts a reload, and is sent once with its picture", async (t) => {
  const page = await openShop(t);
  // The widget tries once more as its page unloads, and by then `page.route` may no longer catch it.
  await page.addInitScript(() => {
    const { fetch } = window;
    const fails = (request) => request?.method === "POST" && !sessionStorage.reachable;
    window.fetch = (url, request) =>
      fails(request) ? Promise.reject(new TypeError("Failed to fetch")) : fetch(url, request);
  });
  await page.reload();
  await pin(page, page.locator(".pay"), "Later");
  await page.getByText("1 not sent").waitFor();
  await page.reload();
  await page.getByText("1 not sent").waitFor();
  assert.deepEqual(await pending(host), []);

  // The first try that gets through loses its answer.
  await page.route(route.url, (request) => request.fetch().then(() => request.abort()), { times: 1 });
  await page.evaluate(() => {
    sessionStorage.reachable = true;
    dispatchEvent(new Event("online"));
  });
  const note = await arrived("Later");
  await page.unrouteAll({ behavior: "wait" });
  await page.getByText("1 not sent").waitFor({ state: "hidden" });
  assert.equal((await pending(host)).length, 1);
  assert.ok((await shareOf(page, await pictureOf(note), [217, 98, 43])) > 0.15);
});

test("a card number is in neither a note nor its picture", async (t) => {
  const page = await openShop(t);
  const taken = [];
  for (const number of ["4242424242424242", "5555555555554444"]) {
    await page.locator("#card").fill(number);
    await page.locator("#card").blur();
    await pin(page, page.locator("#card"), `Try ${taken.length}`);
    const note = await arrived(`Try ${taken.length}`);
    assert.ok(!JSON.stringify(note).includes(number));
    taken.push((await pictureOf(note)).bytes);
  }
  assert.ok(taken[0].equals(taken[1]), "the pictures differ");
});

test("a note's picture and words do not depend on what secret fields hold", async (t) => {
  const form = `<form id="secrets" style="position: relative; font: 16px monospace; padding: 20px">
    <input id="word" type="password"><input name="cardnumber">
    <p id="echo" style="position: absolute; inset: 0; margin: 0"></p></form>`;
  async function noteWith(password, card) {
    const page = await openShop(t);
    await page.evaluate((markup) => document.body.insertAdjacentHTML("afterbegin", markup), form);
    await page.fill("#word", password);
    await page.fill("[name=cardnumber]", card);
    await page.evaluate(() => {
      const [word, echo] = ["#word", "#echo"].map((selector) => document.querySelector(selector));
      word.type = "text";
      echo.append(word.value);
      console.error("Refused", word.value);
    });
    await pin(page, page.locator("#echo"), card.length === 4 ? "Short" : "Long");
    const note = await arrived(card.length === 4 ? "Short" : "Long");
    assert.ok(!JSON.stringify(await readNotes(host.project)).includes(password));
    return (await pictureOf(note)).bytes;
  }
  assert.deepEqual(await noteWith("Quartz-lantern-81", "4000"), await noteWith("Birch-meadow-1", "4242 4242"));
});
