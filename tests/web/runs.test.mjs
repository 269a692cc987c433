// The pages of runs and recordings when something goes wrong, and what they show of it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { IMPATIENT, add, after, click, fill, record, run, startSite, written } from "../playbook/support.mjs";
import { freePort, serve, startHost, until } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";
import { audit, openDashboard } from "./browser.mjs";

/** Something that fills a known part of the first screen, given in percent. */
const placed = (left, top) =>
  `style="position: absolute; margin: 0; left: ${left}vw; top: ${top}vh; width: 20vw; height: 20vh"`;

test("runs and recordings", async (t) => {
  const person = await startPerson(t);
  const { up, page, inner, menu, errors } = await openDashboard(t, { policy: IMPATIENT, env: person.env });
  const host = await startHost(t, { home: up.home, project: up.project, env: person.env });
  const site = await startSite(t, "");
  const open = (path) => page.goto(`${up.url}/dashboard/plugins/playbook-replay${path}`);
  const press = (name) => inner.getByRole("button", { name, exact: true }).click();
  const shows = (text) => inner.getByText(text).first().waitFor();
  /** Marks a spot of the paused run's picture, given in percent. */
  const mark = async (left, top) => {
    const picture = inner.getByAltText("The page where the run waits");
    await until(() => picture.evaluate((image) => image.complete));
    const { width, height } = await picture.boundingBox();
    await picture.click({ position: { x: (width * left) / 100, y: (height * top) / 100 } });
  };
  const pick = (left, top) => mark(left, top).then(() => press("Use this element"));
  const scrollDown = async () => {
    const pause = await inner.locator("form.pause").getAttribute("data-pause");
    await press("Scroll down");
    await inner.locator(`#pause-${Number(pause) + 1}`).waitFor();
  };

  await t.test("a stray pick is asked again, and a control below the fold is scrolled to", async () => {
    site.pages = `<body style="height: 300vh; margin: 0"><p ${placed(0, 0)}>Welcome</p>
      <label ${placed(70, 0)}>Zip <input id="zip" style="width: 100%; height: 80%"></label>
      <button ${placed(40, 130)} onclick="done(zip.value)">Make it so</button>`;
    const parameters = [{ name: "recipient_of_the_greeting" }];
    const flow = written(site.url, [fill("Name", parameters[0].name), click("Greet")], { parameters });
    await add(host, "Greet", { ...flow, description: "Sends a greeting to someone who has not heard from us." });
    const { run_id } = await run(host, "Greet", { recipient_of_the_greeting: "Ada" });
    await open(`/runs/${run_id}`);
    await pick(10, 10);
    await shows("was picked, but it does not take this text");
    await pick(80, 12);
    await shows("Which element does step 3 need?");
    await pick(50, 80);
    await shows("only what lies around the controls");
    await pick(10, 10);
    await shows("a click on it did nothing");
    await shows("further down");
    await scrollDown();
    await audit(page, "run-scrolled");
    await pick(50, 60);
    await shows("Succeeded");
    assert.deepEqual(site.effects, ["Ada"]);
  });

  await t.test("a pane is scrolled at the marked spot", async () => {
    site.pages = `<div style="position: fixed; inset: 0 60% 0 0; overflow: auto"><div style="height: 300vh">
      <button ${placed(10, 110)} onclick="done('deep')">Make it so</button></div></div>`;
    await add(host, "Deep", written(site.url, [click("Greet")]));
    await open(`/runs/${(await run(host, "Deep")).run_id}`);
    await mark(20, 20);
    await scrollDown();
    await inner.locator("#point:checked").waitFor();
    await scrollDown();
    await pick(20, 80);
    await shows("Succeeded");
    assert.equal(site.effects.at(-1), "deep");
  });

  await t.test("a failed step is not counted or shown as done, and a wide picture is whole", async (t) => {
    // A run keeps the size of a window that a person has, so this one gets its own browser.
    const host = await startHost(t, { home: up.home, project: up.project });
    site.pages = `<body style="margin: 0; height: 96vh; border: solid teal; border-width: 0 40px">
      <button onclick="fetch('/missing', { method: 'POST' })">Send</button>`;
    await add(host, "Wide", written(site.url, [click("Send")], { viewport: { width: 1900, height: 600 } }));
    await open(`/runs/${(await run(host, "Wide", {}, { pictures: true })).run_id}`);
    await inner.locator("#step-2").getByText("Failed", { exact: true }).waitFor();
    await shows("1 of 2 steps");
    const pictures = await inner.locator(".picture img").all();
    assert.equal(pictures.length, 2);
    for (const picture of pictures) {
      await until(() => picture.evaluate((image) => image.naturalWidth));
      const look = (image) => [image.naturalWidth > image.naturalHeight * 3, getComputedStyle(image).objectFit];
      assert.deepEqual(await picture.evaluate(look), [true, "contain"]);
    }
    await audit(page, "run-failed");
  });

  await t.test("the lists fit a phone, with nothing to scroll sideways to", async () => {
    for (const name of ["Runs", "Playbooks"]) {
      await menu(name).click();
      await inner.getByRole("heading", { name, level: 1 }).waitFor();
      await audit(page, `${name.toLowerCase()}-full`);
      await page.setViewportSize({ width: 390, height: 800 });
      await until(() => inner.locator("#list").evaluate(() => innerWidth <= 390));
      assert.equal(await inner.locator("#list").evaluate((list) => list.scrollWidth - list.clientWidth), 0, name);
      await page.setViewportSize({ width: 1280, height: 800 });
    }
  });

  await t.test("an address that is down is refused in the form, and one that fails later on its page", async (t) => {
    const down = `http://127.0.0.1:${await freePort()}/`;
    await open("/record");
    await inner.getByLabel("Where it starts").fill(down);
    await press("Start recording");
    await shows("CONNECTION_REFUSED");
    assert.equal(await inner.getByLabel("Where it starts").inputValue(), down);
    await audit(page, "record-down");

    const waiting = [];
    let isDown = false;
    const slow = await serve(t, ({ socket }) => new Promise(() => (isDown ? socket.destroy() : waiting.push(socket))));
    await inner.getByLabel("Where it starts").fill(slow.url);
    await press("Start recording");
    await shows("Opening");
    isDown = true;
    waiting.forEach((socket) => socket.destroy());
    await inner.getByRole("link", { name: "Record again" }).waitFor();
    assert.match(await inner.locator("#error").innerText(), /127\.0\.0\.1/);
    await audit(page, "recording-failed");
  });

  await t.test("a recording's video and trace are linked, and a heal says what changed", async () => {
    const ticket = (heading) => `<h1>${heading}</h1><button onclick="done('resolved')">Resolve</button>`;
    site.pages = ticket("Ticket");
    const plan = { name: "Resolve", start_url: site.url, video: true, trace: true };
    const { status } = await record(host, person, plan, async (tab) => {
      await tab.click("button");
      await tab.getByText("Saved.").waitFor();
    });
    for (const path of [`/recordings/${status.job_id}`, "/playbook/resolve"]) {
      await open(path);
      const fetched = async (name) => fetch(await inner.getByRole("link", { name }).evaluate((link) => link.href));
      const { headers } = await fetched("Watch the video");
      assert.deepEqual([headers.get("content-type"), headers.get("content-disposition")], ["video/mp4", null]);
      assert.match(await (await fetched("Download the trace")).text(), /"click"/);
    }
    await audit(page, "keyframes-links");

    site.pages = ticket("Ticket details");
    const { run_id } = await run(host, "Resolve");
    const [{ was, now }] = (await after(host, run_id)).heals;
    assert.deepEqual(
      [was, now],
      ["Ticket", "Ticket details"].map((it) => `button "Resolve" under the heading "${it}"`),
    );
  });

  assert.deepEqual(errors, []);
});
