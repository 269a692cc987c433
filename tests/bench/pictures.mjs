// The picture that the widget draws under a script tag, against libraries for the same job: how much of it differs
// from the browser's own screenshot on ten real pages, how long it takes on a big page, and the size of the code.

import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

import { differenceOf } from "../instruckt/difference.mjs";
import { dataUrl } from "../instruckt/support.mjs";
import { browserPath } from "../support/backlot.mjs";
import { bundleDrawers } from "./support/drawers.mjs";
import { interleaved, scoped, timed } from "./support/measuring.mjs";
import { areasInSight, startRealPages } from "./support/real-pages.mjs";

const viewport = { width: 1280, height: 800 };
/** Time for a page's animations to end. */
const SETTLING = 1500;

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const draw = (page, area) => page.evaluate((area) => window.drawPicture(document, area), area);

function cut(judge, src, areas) {
  return judge.evaluate(
    async ([src, areas]) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return areas.map(({ x, y, width, height }) => {
        const canvas = Object.assign(document.createElement("canvas"), { width, height });
        canvas.getContext("2d").drawImage(image, -x, -y);
        return canvas.toDataURL();
      });
    },
    [src, areas],
  );
}

/** For each drawer, the mean percentage of pixels that differ in a page's areas. One that fails has none. */
async function differencesOn(page, judge, drawers) {
  const areas = await page.evaluate(areasInSight);
  const differences = {};
  for (const [name, script] of Object.entries(drawers)) {
    const theirs = await cut(judge, dataUrl(await page.screenshot()), areas);
    await page.evaluate(script);
    const pictures = [];
    if (name.startsWith("Backlot")) {
      for (const area of areas) pictures.push(await draw(page, area));
    } else {
      // A library can take many seconds, so it draws the viewport once and the areas are cut from that.
      const whole = await draw(page, areas[0]).catch(() => null);
      if (!whole) continue;
      pictures.push(...(await cut(judge, whole, areas)));
    }
    const shares = await Promise.all(pictures.map((picture, index) => differenceOf(judge, picture, theirs[index])));
    differences[name] = 100 * mean(shares);
  }
  return differences;
}

/** For each drawer, the time for one cell of a table. */
async function timesOnBigPage(page, drawers) {
  const row = (index) => `<tr>${`<td style="border: 1px solid; padding: 6px">Cell ${index}`.repeat(10)}`;
  await page.setContent(`<!doctype html><table>${Array.from({ length: 400 }, (_, index) => row(index)).join("")}`);
  const time = (script) => async (round) => {
    await page.evaluate(script);
    return timed(() => draw(page, { x: 100, y: 100 + round, width: 140, height: 96 }));
  };
  return interleaved(Object.fromEntries(Object.entries(drawers).map(([name, script]) => [name, time(script)])), 1);
}

/** Gives rows of `{work, unit, values}`, with a value for each drawer. */
export const compare = (drawers) =>
  scoped(async (t) => {
    const pages = await startRealPages(t);
    // A person's browser has scroll bars, and so has the image that each drawer paints.
    const browser = await chromium.launch({
      executablePath: await browserPath(),
      ignoreDefaultArgs: ["--hide-scrollbars"],
    });
    t.after(() => browser.close());
    const judge = await browser.newPage({ viewport });
    const rows = [];
    for (const [name, open] of Object.entries(pages)) {
      const page = await browser.newPage({ viewport });
      await open(page);
      await sleep(SETTLING);
      rows.push({ work: `Pixels that differ: ${name}`, unit: "%", values: await differencesOn(page, judge, drawers) });
      await page.close();
    }
    const each = (value) => Object.fromEntries(Object.keys(drawers).map((name) => [name, value(name)]));
    return [
      ...rows,
      {
        work: "Pixels that differ: mean",
        unit: "%",
        values: each((name) => mean(rows.flatMap((row) => row.values[name] ?? []))),
      },
      { work: "A picture among 4,000 cells", unit: "ms", values: await timesOnBigPage(judge, drawers) },
      { work: "The code that draws", unit: "kB", values: each((name) => Buffer.byteLength(drawers[name]) / 1000) },
    ];
  });

export async function measure() {
  return (await compare(await bundleDrawers())).flatMap(({ work, unit, values: { Backlot: ours, ...peers } }) =>
    Object.entries(peers).map(([name, peer]) => ({ work: `${work}, against ${name}`, ours, peer, unit })),
  );
}
