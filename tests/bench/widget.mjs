// What the widget costs a page of 4,000 cells on which three notes have lost their elements.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { markers, pin } from "../instruckt/browser.mjs";
import { startSite } from "../instruckt/site.mjs";
import { until } from "../support/backlot.mjs";
import { scoped } from "./support/measuring.mjs";

const SPAN_MS = 4000;
const row = (at) => `<tr>${Array.from({ length: 10 }, (_, column) => `<td>Cell ${at}.${column}`).join("")}`;
const TABLE = `<p id="clock">0</p><table>${Array.from({ length: 403 }, (_, at) => row(at)).join("")}</table>`;

/** The time that the page's main thread works, in milliseconds. */
async function workIn(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () =>
    (await session.send("Performance.getMetrics")).metrics.find((it) => it.name === "TaskDuration");
  const before = await read();
  await sleep(SPAN_MS);
  return ((await read()).value - before.value) * 1000;
}

async function workWhileChanging(page) {
  const timer = await page.evaluate("clock.textContent = 0, setInterval(() => clock.textContent++, 100)");
  const work = await workIn(page);
  assert.ok(await page.evaluate(`clearInterval(${timer}), clock.textContent > 10`));
  return work;
}

export const measure = () =>
  scoped(async (t) => {
    const site = await startSite(t);
    const page = await site.open(t, TABLE);
    const own = await workWhileChanging(page);
    for (const at of [0, 1, 2]) await pin(page, page.getByText(`Cell ${at}.1`, { exact: true }), `Note ${at}`);
    await site.arrived("Note 2");
    await page.evaluate(() => [...document.querySelectorAll("tr")].slice(0, 3).forEach((it) => it.remove()));
    await until(async () => (await markers(page).count()) === 0);
    await sleep(1000);
    const idle = await workIn(page);
    const busy = (await workWhileChanging(page)) - own;
    return [
      { work: "The widget's work in an idle page, against the time that passed", ours: idle, target: 0.005 },
      { work: "What the notes add while it changes ten times a second", ours: busy, target: 0.1 },
    ].map((figures) => ({ ...figures, peer: SPAN_MS, unit: "ms" }));
  });
