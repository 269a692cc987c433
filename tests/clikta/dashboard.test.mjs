// The Demos pages of `backlot up`, in Chromium.

import assert from "node:assert/strict";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { freePort } from "../support/backlot.mjs";
import { audit, openDashboard } from "../web/browser.mjs";
import { NO_VIDEO, read, run, serveTeam, startClikta } from "./support.mjs";

const NAME = "Invite <b>someone</b>";

test("the Demos pages", async (t) => {
  const [team, { up, browser, context, page, inner, menu, errors }] = await Promise.all([
    serveTeam(t),
    openDashboard(t, { env: NO_VIDEO }),
  ]);
  const host = await startClikta(t, { home: up.home });
  const [link, button] = ["link", "button"].map((role) => (name) => inner.getByRole(role, { name, exact: true }));
  /** The dashboard's own address follows the frame's some time later, which Playwright counts as a navigation too. */
  const nextPage = () => page.waitForEvent("framenavigated", (frame) => frame !== page.mainFrame());
  /** Sends a form, and waits for the page that follows. */
  const submit = (name) => Promise.all([nextPage(), button(name).click()]);
  let recordingId, files;

  await t.test("the gallery says what to do first, and then shows another host's recording by itself", async () => {
    await menu("Demos").click();
    await inner.getByText("No demos yet").waitFor();
    await audit(page, "demos-empty");
    ({ recordingId } = await host.call("clikta_start_recording", { name: NAME, toolUrl: team.url }));
    await link("Watch").waitFor();
    await host.call("clikta_type", { text: "Email", value: "new@example.com" });
    await host.call("clikta_screenshot", { title: "The form" });
    await host.call("clikta_click", { role: "button" });
    ({ files } = await host.call("clikta_finish_recording"));
    const [opened] = await Promise.all([context.waitForEvent("page"), link("Demo").click()]);
    await opened.getByRole("heading", { name: NAME }).waitFor();
    await audit(opened, "demo");
    await opened.goto(new URL("guide.html", opened.url()).href);
    await audit(opened, "guide");
    await opened.close();
    await audit(page, "demos");
    assert.equal((await fetch(`${up.url}/clikta/recordings/${recordingId}`)).status, 403);
  });

  const recording = () => host.call("clikta_get_recording", { recordingId });
  const shows = (text) => inner.getByText(text).first().waitFor();
  const sentence = (step) => inner.getByRole("textbox", { name: `Step ${step}` });

  await t.test("the editor rewords and reorders, and explains what it refuses", async () => {
    await link("Edit").click();
    await inner.getByLabel("Language").fill("english");
    await button("Save and render").click();
    await shows("english is not a language code");
    await inner.getByLabel("Language").fill("ja");
    await sentence(2).fill("Type their address");
    await button("Move step 2 up").click();
    await submit("Save and render");
    await shows("In ja, write each step's sentence yourself");
    assert.deepEqual(
      (await recording()).steps.map(({ step }) => step),
      [2, 1, 3, 4],
    );
    assert.match(read(files.markdown), /## 1\. Type their address/);
  });

  await t.test("it shows every picture, and a blur is moved or removed until it is saved", async () => {
    assert.equal(await inner.locator(".canvas").count(), read(files.demo).match(/data:image\/jpeg/g).length);
    const [before, after] = [0, 1].map((index) => inner.locator("[data-step='2'] .canvas").nth(index));
    const drag = (canvas, [x, y], to) => canvas.dragTo(canvas, { sourcePosition: { x, y }, targetPosition: to });
    await drag(after, [200, 200], { x: 300, y: 260 });
    await button("Remove this blur").click();
    await drag(before, [100, 100], { x: 180, y: 130 });
    await drag(before, [140, 115], { x: 45, y: 23 });
    await inner.getByLabel("What").selectOption("email");
    await inner.getByLabel("Show in its place").fill("jane@sample.example");
    await button("Add").click();
    await shows("Found in 2 of the pictures");
    await audit(page, "demo-editor");
    await submit("Save and render");
    await shows("All email addresses, shown as “jane@sample.example”");
    const { steps, hidden } = await recording();
    assert.deepEqual(
      steps.map(({ blurs }) => blurs),
      [1, undefined, undefined, undefined],
    );
    assert.deepEqual(hidden, [{ kind: "email", sample: "jane@sample.example" }, { value: "Team" }]);
    assert.match(read(files.markdown), /> jane@sample\.example/);
  });

  await t.test("edits are not lost by changing tabs, and a page that is behind saves nothing", async () => {
    await sentence(3).fill("Send it");
    await link("Products").click();
    await button("Stay here").click();
    await host.call("clikta_edit_recording", { recordingId, order: [1, 2, 3] });
    await shows("your edits cannot be saved");
    await button("Save and render").click();
    await shows("so nothing was saved");
    assert.deepEqual(
      (await recording()).steps.map(({ step }) => step),
      [1, 2, 3, 4],
    );
    page.once("dialog", (dialog) => dialog.accept());
    await Promise.all([nextPage(), link("load it as it is now").click()]);
  });

  await t.test("a demo is shot again with its unsaved edits, and its new pictures come by themselves", async () => {
    await sentence(3).fill("Send it now");
    await inner.locator("summary", { hasText: "Shoot again" }).click();
    await inner.getByRole("textbox", { name: "email", exact: true }).fill("other@example.com");
    const old = await inner.locator(".canvas img").first().getAttribute("src");
    await button("Shoot again").click();
    await button("Keep them and go on").click();
    await shows("Shot again. Pictures that changed");
    await inner.locator(`.canvas img[src="${old}"]`).waitFor({ state: "detached" });
    await inner
      .locator(".canvas img")
      .first()
      .evaluate((image) => Object.assign(image, { loading: "eager" }).decode());
    assert.deepEqual([team.invited.at(-1), await sentence(3).inputValue()], ["other@example.com", "Send it now"]);
    await audit(page, "demo-reshot");
  });

  await t.test("a reshoot that fails for another cause than the app marks nothing as out of date", async () => {
    await inner.locator("summary", { hasText: "Shoot again" }).click();
    await inner.getByLabel("Another address").fill(`http://127.0.0.1:${await freePort()}`);
    await submit("Shoot again");
    await shows("The published demo is unchanged");
    assert.doesNotMatch(await inner.locator("#state").textContent(), /Out of date|clikta_|`/);
    await button("Dismiss").click();
    await button("Dismiss").waitFor({ state: "detached" });
  });

  await t.test("it is downloaded, and no link that is passed on opens the editor", async (t) => {
    for (const [control, holds] of [
      [link("Demo as one file"), /^<!doctype html>/],
      [link("Guide as PDF"), /^%PDF/],
      [button("Playbook"), /"steps"/],
    ]) {
      const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
      assert.match(read(await download.path()), holds);
    }
    for (const [name, holds] of [
      ["Whole site", /^images\/.*demo\.html.*index\.html/s],
      ["Guide as Markdown", /^(images\/\S+ )+guide\.md$/],
    ]) {
      const [download] = await Promise.all([page.waitForEvent("download"), link(name).click()]);
      const script =
        "import sys, zipfile; it = zipfile.ZipFile(sys.argv[1]); assert not it.testzip(); print(*it.namelist())";
      assert.match((await run("python3", ["-c", script, await download.path()])).stdout.trim(), holds);
    }
    const [shareUrl, embed] = await inner.locator(".copy code").allTextContents();
    assert.match(embed, /^<iframe src="http:\S+\/demo\.html" title="Invite &lt;b&gt;someone/);
    const links = await inner.locator("#state a").evaluateAll((all) => all.map(({ href }) => href));
    assert.deepEqual(
      [...links, embed].filter((it) => !it.includes(shareUrl) || it.includes("~")),
      [],
    );

    const stranger = await browser.newPage();
    t.after(() => stranger.close());
    await stranger.goto(await link("Demos").evaluate(({ href }) => href));
    await stranger.getByRole("heading", { name: "Sign in to Backlot" }).waitFor();
  });

  await t.test("a course has its link and its chapters", async () => {
    await link("Courses").click();
    await shows("No courses yet");
    const [{ id: toolId }] = await host.call("clikta_list_tools");
    const planned = ["Invite", "Remove"].map((title) => ({ title, objective: `${title} someone.` }));
    const { moduleId, chapters } = await host.call("clikta_create_module", { toolId, name: NAME, chapters: planned });
    await host.call("clikta_start_recording", {
      name: "Look",
      toolUrl: team.url,
      moduleId,
      chapterId: chapters[0].chapterId,
    });
    const { recordingId } = await host.call("clikta_finish_recording");
    await link("Courses").click();
    await shows("Not recorded yet");
    await audit(page, "courses");
    const [opened] = await Promise.all([context.waitForEvent("page"), link("Open").click()]);
    await opened.getByRole("heading", { name: NAME }).waitFor();
    await audit(opened, "course");
    await opened.getByRole("link", { name: "Start the course" }).click();
    await opened.frameLocator("iframe").getByRole("button", { name: "Start the demo" }).waitFor();
    await audit(opened, "chapter");
    await opened.close();
    await inner.getByText("Delete this course").click();
    await submit("Delete for good");
    await shows("No courses yet");
    await host.call("clikta_delete_recording", { recordingId });
  });

  await t.test("screenshots and products have pages, and a demo is deleted", async () => {
    await link("Screenshots").click();
    await link("The form").waitFor();
    await audit(page, "screenshots");
    // The form must not be there to be sent before its script is.
    await context.route("**/assets/*.js", (route) => sleep(500).then(() => route.continue()));
    await link("Products").click();
    await inner.getByLabel("Name").last().fill("Ledger");
    await Promise.all([nextPage(), button("Add a product").dblclick()]);
    assert.deepEqual(
      (await host.call("clikta_list_tools")).map(({ name }) => name),
      ["Acme", "Ledger"],
    );
    await link("0 demos").waitFor();
    await context.unrouteAll({ behavior: "wait" });
    await audit(page, "products");
    await link("1 demo").click();
    await link("Edit").click();
    await inner.getByText("Delete this demo").click();
    await button("Delete for good").click();
    await inner.getByText("No demos yet").waitFor();
    assert.deepEqual(errors, []);
  });
});
