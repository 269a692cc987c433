// A browser in which a test plays the person.

import { chromium } from "playwright-core";

import { browserPath } from "./backlot.mjs";

export async function launch(t) {
  const browser = await chromium.launch({ executablePath: await browserPath() });
  t.after(() => browser.close());
  return browser;
}
