// The picture that the widget draws under a script tag, against the browser's own.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { serve, until } from "../support/backlot.mjs";
import { launch } from "../support/browser.mjs";
import { button, write } from "./browser.mjs";
import { differenceOf } from "./difference.mjs";
import { FILES, SCENES, pageOf } from "./scenes.mjs";
import { dataUrl, pending, result, startNotes, writeNotes } from "./support.mjs";

/** Letters and curves may be smoothed in another way. */
const TOLERANCE = 0.003;
const MARGIN = 32;
const VIEWPORT = { width: 1000, height: 760 };

const { host, origin, route } = await startNotes({ after });
const pages = { ...FILES };
const site = await serve({ after }, pages);
const browser = await launch({ after });
const judge = await browser.newPage();
const tab = await browser.newPage({ viewport: VIEWPORT });

async function open(scene, page = tab) {
  await writeNotes(host.project, []);
  const html = pageOf(scene, `<script src="${route.url}/widget.js"></script>`);
  pages["/"] = (request, response) =>
    response.writeHead(200, { "content-type": "text/html", ...scene.headers }).end(html);
  page.setDefaultTimeout(120_000);
  await page.goto(site.url);
  await page.evaluate(() => document.fonts.ready);
  if (scene.prepare) await page.evaluate(scene.prepare);
  return page;
}

/** Pins a note just inside an element's corner, where none of its children is. Gives the note's picture. */
async function pinCorner(page, target, hover) {
  await button(page, "Annotate").click();
  if (hover) await page.hover(hover, { force: true });
  const { x, y } = await target.boundingBox();
  await page.mouse.click(x + 4, y + 4);
  await write(page, "Look");
  const { id } = await until(async () => (await pending(host))[0]);
  return dataUrl((await result(host, "get_screenshot", { id })).pictures[0].bytes);
}

async function assertAlike(page, target, hover) {
  if (hover) await page.hover(hover);
  const box = await target.boundingBox();
  const [x, y] = [box.x, box.y].map((edge) => Math.floor(edge) - MARGIN);
  const [width, height] = [box.width, box.height].map((side) => Math.ceil(side) + 2 * MARGIN);
  // Hiding the caret would change the page.
  const theirs = dataUrl(await page.screenshot({ clip: { x, y, width, height }, caret: "initial" }));
  const share = await differenceOf(judge, await pinCorner(page, target, hover), theirs);
  assert.ok(share < TOLERANCE, `${(100 * share).toFixed(2)}% of the pixels differ`);
}

for (const [name, scene] of Object.entries(SCENES)) {
  test(`the picture shows ${name}`, async () => {
    const page = await open(scene);
    await assertAlike(page, page.locator(scene.target ?? "#scene"), scene.hover);
  });
}

test("the picture of an element in a scrolled frame is as sharp as the screen", async () => {
  const stripes = "repeating-linear-gradient(to right, navy 0 0.5px, gold 0 1px)";
  const framed = `<p id='far' style='margin: 400px 40px; height: 40px; background: ${stripes}'>`;
  const scene = {
    html: `<iframe width="400" height="300" srcdoc="<!doctype html>${framed}"></iframe>`,
    prepare: () => frames[0].scrollTo(0, 300),
  };
  const page = await open(scene, await browser.newPage({ viewport: VIEWPORT, deviceScaleFactor: 2 }));
  await assertAlike(page, page.frameLocator("iframe").locator("#far"));
});

test("the picture shows the fonts and images of another origin that shares them", async (t) => {
  const css = "@font-face { font-family: icons; src: url(icons.ttf) }";
  const other = await serve(t, (request, response) => {
    response.setHeader("access-control-allow-origin", "*");
    if (FILES[request.url]) FILES[request.url](request, response);
    else response.setHeader("content-type", "text/css").end(css);
  });
  const page = await open({
    html: `<link rel="stylesheet" href="${other.url}/fonts.css">
      <img src="${other.url}/tile.svg" width="60"> <span style="font: 60px icons">&#xea60;&#xea61;</span>`,
  });
  await assertAlike(page, page.locator("#scene"));
});

test("under a strict policy the picture is drawn, and the page notices nothing", async () => {
  const policy = `default-src 'self' ${origin}; img-src 'self' data:; require-trusted-types-for 'script'`;
  const page = await open({
    headers: { "content-security-policy": policy },
    html: `<svg width="60" height="60" color="green"><use href="/sprite.svg#face"/></svg>
      <img src="/tile.svg" width="60"> <my-price>12.50</my-price>`,
    prepare() {
      window.noticed = [];
      customElements.define(
        "my-price",
        class extends HTMLElement {
          made = window.noticed.push("an element");
        },
      );
      window.noticed.length = 0;
      addEventListener("securitypolicyviolation", (event) => window.noticed.push(event.violatedDirective));
      const watch = { subtree: true, childList: true, characterData: true };
      new MutationObserver(() => window.noticed.push("a change")).observe(document.querySelector("#scene"), watch);
    },
  });
  await assertAlike(page, page.locator("#scene"));
  assert.deepEqual(await page.evaluate(() => window.noticed), []);
});

test("no echo of a secret shows in the picture, wherever it is", async () => {
  const html = `<style>#hint::after { content: attr(title) }</style>
    <input id="word" type="password"> <input id="copy" size="4"> <input id="empty">
    <textarea rows="1" cols="4"></textarea>
    <p style="text-align: center">Is <b></b> right?</p> <p id="hint"></p>
    <select size="2" style="width: 200px"><option></select>
    <svg height="30"><text y="20"></text></svg> <iframe height="40"></iframe>`;
  async function pictureWith(secret) {
    const page = await open({ html });
    await page.evaluate((secret) => {
      const all = (selector) => [...document.querySelectorAll(selector)];
      for (const field of all("#word, #copy, textarea")) Object.assign(field, { value: secret }).scrollTo(999, 999);
      for (const holder of [...all("b, option, text"), frames[0].document.body]) holder.append(secret);
      all("#hint")[0].title = all("#empty")[0].placeholder = secret;
    }, secret);
    return pinCorner(page, page.locator("#scene"));
  }
  assert.ok((await pictureWith('Quartz-"lantern"-81')) === (await pictureWith("Birch\\meadow")), "the pictures differ");
});
