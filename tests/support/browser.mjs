// A browser in which a test plays the person.

import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { chromium } from "playwright-core";

import { browserPath, kill, tempDir, until } from "./backlot.mjs";

export async function launch(t) {
  const browser = await chromium.launch({ executablePath: await browserPath() });
  t.after(() => browser.close());
  return browser;
}

const WITH_A_MOUSE = "--blink-settings=primaryHoverType=2,availableHoverTypes=2";

/** Starts "chromium" or "firefox" under Puppeteer, which can drive a stock Firefox. */
export async function launchNamed(t, name) {
  const firefox = () =>
    execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"], { encoding: "utf8" }).trim();
  const { default: puppeteer } = await import("puppeteer-core");
  const browser = await puppeteer.launch(
    name === "firefox"
      ? { browser: name, executablePath: firefox() }
      : {
          executablePath: await browserPath(),
          args: [WITH_A_MOUSE, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
        },
  );
  t.after(() => browser.close());
  return browser;
}

/** Starts a browser that no host owns, and gives its DevTools `endpoint`. */
export async function startBrowser(t) {
  const profile = tempDir();
  const flags = "--headless --remote-debugging-port=0 --site-per-process --no-first-run --disable-gpu --disable-sync \
    --disable-background-networking --disable-component-update --window-size=1280,900".split(/\s+/);
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const child = spawn(await browserPath(), [...flags, `--user-data-dir=${profile}`, "about:blank"], {
    stdio: "ignore",
  });
  t.after(() => kill(child));
  const file = path.join(profile, "DevToolsActivePort");
  const [, port, route] = await until(
    () => fs.existsSync(file) && fs.readFileSync(file, "utf8").match(/^(\d+)\n(.+)/),
    "the browser starts",
  );
  return { endpoint: `ws://127.0.0.1:${port}${route}`, kill: () => child.kill() };
}

/** Starts the person's browser. Hosts that get `env` work in it. */
export async function startPerson(t) {
  const { endpoint } = await startBrowser(t);
  const [context] = (await chromium.connectOverCDP(endpoint)).contexts();
  context.setDefaultTimeout(120_000);
  // Without a listener, Playwright would answer the dialogs of a run's tabs.
  context.on("dialog", () => {});
  return {
    context,
    env: { BACKLOT_BROWSER_ENDPOINT: endpoint },
    /** The tab that shows an address of this site. */
    tabAt: (url) =>
      until(() => context.pages().findLast((page) => page.url().startsWith(new URL(url).origin)), `a tab at ${url}`),
  };
}
