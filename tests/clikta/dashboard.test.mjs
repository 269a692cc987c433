// The Demos pages of `backlot up`, in Chromium.

import assert from "node:assert/strict";
import test from "node:test";

import { audit, openDashboard } from "../web/browser.mjs";
import { NO_VIDEO, read, serveTeam, startClikta } from "./support.mjs";

const NAME = "Invite <b>someone</b>";

test("the Demos pages", async (t) => {
  const [team, { up, context, page, inner, menu, errors }] = await Promise.all([
    serveTeam(t),
    openDashboard(t, { env: NO_VIDEO }),
  ]);
  const host = await startClikta(t, { home: up.home });
  const [link, button] = ["link", "button"].map((role) => (name) => inner.getByRole(role, { name, exact: true }));
  /** Sends a form, and waits for the page that follows. */
  const submit = (name) => Promise.all([page.waitForEvent("framenavigated"), button(name).click()]);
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

  await t.test("the editor rewords, reorders and blurs, and explains what it refuses", async () => {
    await link("Edit").click();
    await inner.getByLabel("Language").fill("english");
    await button("Save and render").click();
    await inner.getByText("english is not a language code").waitFor();
    await inner.getByLabel("Language").fill("en");
    await inner.getByRole("textbox", { name: "Step 2" }).fill("Type their address");
    await button("Move step 2 up").click();
    const picture = inner.locator("[data-step='2'] .canvas");
    await picture.dragTo(picture, { sourcePosition: { x: 10, y: 30 }, targetPosition: { x: 200, y: 70 } });
    await audit(page, "demo-editor");
    await submit("Save and render");
    const { steps } = await host.call("clikta_get_recording", { recordingId });
    assert.deepEqual(
      steps.map(({ step, blurs }) => [step, blurs]),
      [
        [2, 1],
        [1, undefined],
        [3, undefined],
        [4, undefined],
      ],
    );
    assert.match(read(files.markdown), /## 1\. Type their address/);
  });

  await t.test("a demo is shot again and downloaded", async () => {
    await inner.locator("summary", { hasText: "Shoot again" }).click();
    await inner.getByRole("textbox", { name: "email", exact: true }).fill("other@example.com");
    await submit("Shoot again");
    await inner.getByText("Shot again. Pictures that changed").waitFor();
    assert.equal(team.invited.at(-1), "other@example.com");
    await audit(page, "demo-reshot");
    for (const [name, start] of [
      ["Demo as one file", "<!doctype html>"],
      ["Guide as PDF", "%PDF"],
    ]) {
      const [download] = await Promise.all([page.waitForEvent("download"), link(name).click()]);
      assert.ok(read(await download.path()).startsWith(start), name);
    }
  });

  await t.test("screenshots and products have pages, and a demo is deleted", async () => {
    await link("Screenshots").click();
    await link("The form").waitFor();
    await audit(page, "screenshots");
    await link("Products").click();
    await inner.getByLabel("Name").last().fill("Ledger");
    await submit("Add a product");
    assert.deepEqual(
      (await host.call("clikta_list_tools")).map(({ name }) => name),
      ["Acme", "Ledger"],
    );
    await link("0 demos").waitFor();
    await audit(page, "products");
    await link("1 demo").click();
    await link("Edit").click();
    await inner.getByText("Delete this demo").click();
    await button("Delete for good").click();
    await inner.getByText("No demos yet").waitFor();
    assert.deepEqual(errors, []);
  });
});
