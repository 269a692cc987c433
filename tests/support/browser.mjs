// A browser in which a test plays the person.

import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { browserPath, kill, ROOT, tempDir, until } from "./backlot.mjs";

/** Features that start a renderer for each new window's own bars. The host does without them too. */
const BARS = "InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup";
const WITHOUT_BARS = `--disable-features=${BARS}`;

/** It takes half a second to load, and many files that import this one never use it. */
const playwright = async () => (await import("playwright-core")).chromium;

/** Debian's command is a script that stays the shell's parent, so killing that would leave the shell running. */
const SHELL = "/usr/lib/chromium/chromium-headless-shell";

/**
 * The variables that choose Chromium's headless shell, if it is installed and BACKLOT_BROWSER is not set. It has the
 * same engine and no windows, which cost more than small pages do. It is for tests of many tasks or rows, and not for
 * those of windows, profiles, logins, downloads or permissions.
 */
export const IN_SHELL = fs.existsSync(SHELL) && !process.env.BACKLOT_BROWSER ? { BACKLOT_BROWSER: SHELL } : {};

/** Chooses the shell for every browser of this test file. */
export const preferShell = () => Object.assign(process.env, IN_SHELL);

/** `without` are more of Chromium's features to disable. */
export async function launch(t, without = []) {
  const [chromium, PROGRAM] = await Promise.all([playwright(), browserPath()]);
  const executablePath = path.join(ROOT, "tests/support/barless.sh");
  const env = { ...process.env, PROGRAM, BARS: [BARS, ...without].join() };
  const browser = await chromium.launch({ executablePath, env });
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
          args: [WITH_A_MOUSE, WITHOUT_BARS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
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
  const child = spawn(await browserPath(), [...flags, WITHOUT_BARS, `--user-data-dir=${profile}`, "about:blank"], {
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
  const [chromium, { endpoint }] = await Promise.all([playwright(), startBrowser(t)]);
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
