// A screen of the tests' own, on which the browser has real windows.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

import { chromium } from "playwright-core";

import { browserPath, tempDir, until } from "../support/backlot.mjs";

/** A key that went astray into the address bar must not reach a search engine. */
async function browserOnLoopback() {
  const [file, rules] = [path.join(tempDir(), "browser"), "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"];
  const script = `#!/bin/sh\nexec "${await browserPath()}" --host-resolver-rules="${rules}" "$@"\n`;
  fs.writeFileSync(file, script, { mode: 0o755 });
  return file;
}

/** Starts Xvfb and a window manager. Hosts that get `env` open their windows there. */
export async function startScreen(t) {
  const flags = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1100x24"];
  const server = spawn("Xvfb", flags, { stdio: ["ignore", "pipe", "ignore"] });
  const DISPLAY = `:${parseInt((await once(server.stdout, "data"))[0])}`;
  const manager = spawn("openbox", { env: { ...process.env, DISPLAY }, stdio: "ignore" });
  t.after(() => [manager, server].forEach((child) => child.kill()));
  const xdotool = async (...words) =>
    (await promisify(execFile)("xdotool", words.map(String), { env: { ...process.env, DISPLAY } })).stdout.trim();
  return {
    env: { DISPLAY, BACKLOT_HEADLESS: undefined, BACKLOT_BROWSER: await browserOnLoopback() },
    xdotool,
    /** The id of the window with this in its title, once there is one. */
    windowOf: (title) =>
      until(() => xdotool("search", "--onlyvisible", "--name", title).catch(() => ""), `a window of ${title}`),
  };
}

/** The person's hands in the tab at `url`, of the browser that a host has started on a profile. */
export async function personAt(home, url, profile = "default") {
  const file = path.join(home, "profiles", profile, "running.json");
  const { endpoint } = JSON.parse(await until(() => fs.existsSync(file) && fs.readFileSync(file, "utf8")));
  const listed = async () => (await fetch(`http://${new URL(endpoint).host}/json/list`)).json();
  await until(async () => (await listed()).some((tab) => tab.url.startsWith(url)), `a tab at ${url}`);
  const [context] = (await chromium.connectOverCDP(endpoint, { noDefaults: true })).contexts();
  context.setDefaultTimeout(60_000);
  return context.pages().findLast((page) => page.url().startsWith(url));
}
