// The owner's browser.

import assert from "node:assert/strict";
import path from "node:path";

import axe from "axe-core";

import { launch } from "../support/browser.mjs";
import { startDashboard } from "./support.mjs";

const PHONE = { width: 390, height: 800 };

/** Starts `backlot up` and signs a page in. `inner` finds things in the framed page of a plugin. */
export async function openDashboard(t, options) {
  // Chromium routes a click to a frame in another process by the last picture that it drew. On a busy machine, one that
  // comes straight after a resize or a new page is lost. The frame is as sandboxed in its page's process.
  const browser = await launch(t, ["IsolateSandboxedIframes"]);
  const up = await startDashboard(t, options);
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  context.setDefaultTimeout(170_000);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().message));
  const page = await context.newPage();
  await page.goto(up.links[0]);
  const menu = (name) => page.getByRole("navigation", { name: "Dashboard" }).getByRole("link", { name });
  return { up, browser, context, page, menu, errors, inner: page.frameLocator("iframe#content") };
}

const loadedFrames = (page) => page.frames().filter((frame) => frame.url().startsWith("http"));

/**
 * Fails on whatever axe-core calls serious or critical, in the page and its frame, in light and in dark, and on a
 * page that is wider than a phone.
 * With SCREENSHOTS set to a folder, it also saves a picture of each there.
 */
export async function audit(page, name) {
  const keep = (look) =>
    process.env.SCREENSHOTS && page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}-${look}.png`) });
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    for (const frame of loadedFrames(page)) {
      await frame.waitForFunction((scheme) => matchMedia(`(prefers-color-scheme: ${scheme})`).matches, colorScheme);
      await frame.waitForLoadState();
      if (!(await frame.evaluate(() => "axe" in window))) await frame.evaluate(axe.source);
      const { violations } = await frame.evaluate(() =>
        window.axe.run({ iframes: false, resultTypes: ["violations"] }),
      );
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      const found = serious.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
      );
      assert.deepEqual(found, [], `${name}, ${colorScheme}`);
    }
    await keep(colorScheme);
  }
  const usual = page.viewportSize();
  await page.setViewportSize(PHONE);
  for (const frame of loadedFrames(page)) {
    await frame.waitForFunction((width) => innerWidth <= width, PHONE.width);
    assert.equal(
      await frame.evaluate(() => Math.max(document.documentElement.scrollWidth - innerWidth, 0)),
      0,
      `${name} on a phone`,
    );
  }
  await keep("phone");
  await page.setViewportSize(usual);
}
