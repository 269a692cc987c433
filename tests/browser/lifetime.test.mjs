import assert from "node:assert/strict";
import { test } from "node:test";

import { processesOf, serve, tabsOf, until } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";
import { button, refused, startDriver } from "./driver.mjs";

const browsersOf = (home) =>
  processesOf(`--user-data-dir=${home}`).filter(({ command }) => !command.includes("--type="));
const SITE = {
  "/": "<button>Go</button>",
  "/login": (_, response) =>
    response.writeHead(200, { "set-cookie": "who=birch; HttpOnly", "content-type": "text/html" }).end("In"),
  "/who": (request, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`I see ${request.headers.cookie}`),
};

async function whoIsSeen(driver, site, profile) {
  const page = await driver.open(profile);
  await page.goto(`${site.url}/who`);
  return page.outline();
}

test("the browser starts on first use, is shared by hosts, keeps a login, and goes with its last host", async (t) => {
  const site = await serve(t, SITE);
  const first = await startDriver(t);
  const { home } = first.host;
  await first.host.toolNames();
  assert.deepEqual(browsersOf(home), []);
  await (await first.open("default")).goto(`${site.url}/login`);
  assert.equal(browsersOf(home)[0].command.includes("--no-sandbox"), process.getuid() === 0);

  const second = await startDriver(t, { home });
  assert.equal(await whoIsSeen(second, site, "default"), "I see who=birch");
  assert.equal(await whoIsSeen(second, site, ""), "I see undefined");
  assert.equal(browsersOf(home).length, 1);
  await first.host.stop();
  assert.equal(await whoIsSeen(second, site, "default"), "I see who=birch");
  process.kill(second.host.pid, "SIGKILL");
  await until(() => processesOf(home).length === 0, "the browser ends");

  assert.equal(await whoIsSeen(await startDriver(t, { home }), site, "default"), "I see who=birch");
});

test("a spare tab is used once, may be lost, and goes with its host", async (t) => {
  const [site, first] = [await serve(t, SITE), await startDriver(t)];
  const { home } = first.host;
  const spareAfter = async (page) => {
    await page.goto(site.url);
    await page.call("close");
    return until(async () => (await tabsOf(home)).find(({ url }) => url === "about:blank"));
  };
  const spare = await spareAfter(await first.open("default"));
  const page = await first.open("default");
  assert.ok(page.id.endsWith(spare.id.slice(0, 16).toLowerCase()));
  await (await spareAfter(page)).close();
  await until(async () => (await tabsOf(home)).length === 0);
  await spareAfter(await first.open("default"));

  const second = await startDriver(t, { home });
  await whoIsSeen(second, site, "default");
  await first.host.stop();
  await until(async () => (await tabsOf(home)).map(({ url }) => url).join() === `${site.url}/who`);
});

test("after a crash of the browser the next call says so, and a new tab works", async (t) => {
  const [site, driver] = [await serve(t, SITE), await startDriver(t)];
  const page = await driver.open("default");
  await page.goto(site.url);
  process.kill(browsersOf(driver.host.home)[0].pid, "SIGKILL");
  assert.match((await refused(page.click(button("Go")), "closed")).message, /closed or crashed/);
  assert.equal(await whoIsSeen(driver, site, "default"), "I see undefined");
});

test("an attached browser lends its logins, keeps its own tabs, and is never closed", async (t) => {
  const site = await serve(t, SITE);
  const { context, env } = await startPerson(t);
  const own = await context.newPage();
  await own.goto(`${site.url}/login`);
  const tabs = context.pages().length;

  const driver = await startDriver(t, { env });
  assert.equal(await whoIsSeen(driver, site, "default"), "I see who=birch");
  assert.equal((await driver.drive("pages")).length, 1);
  assert.deepEqual(browsersOf(driver.host.home), []);
  await driver.host.stop();
  await until(() => context.pages().length === tabs);
  assert.equal(await own.textContent("body"), "In");
});

test("a browser that is missing or does not start is explained", async (t) => {
  for (const [env, cause] of [
    [{ BACKLOT_BROWSER: "/nowhere/chrome" }, /BACKLOT_BROWSER is \/nowhere\/chrome/],
    [{ BACKLOT_BROWSER: "false" }, /did not start/],
    [{ BACKLOT_BROWSER_ENDPOINT: "localhost" }, /WebSocket address/],
  ]) {
    await assert.rejects((await startDriver(t, { env })).open(), cause);
  }
});
