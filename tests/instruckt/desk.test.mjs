// A real app in MUI and Radix, under Vite and Next.js, in Chromium and Firefox. Each pinned element is also known by an
// XPath, which says where its marker must be.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { BINARY, startHost, until } from "../support/backlot.mjs";
import { launchNamed } from "../support/browser.mjs";
import { installApp, nextCommand, packAdapters, saveSource, startApp, viteCommand } from "./apps.mjs";
import { isHydrated } from "./browser.mjs";
import { readNotes, result, writeNotes } from "./support.mjs";

const archive = await packAdapters();

const row = (name) => `//tr[td[2]="${name.toLowerCase()}@shop.example"]`;
const button = (text) => `//button[.="${text}"]`;
const menuOf = (name) => `//*[@role="menu"][@aria-labelledby=${row(name)}//button[.="More"]/@id]`;
const pageButton = (number) => `//nav//button[.="${number}"]`;
const link = (text) => `//a[.="${text}"]`;
const SORT = `//th[1]/span`;

/** Each is a name, the element, and the file with a piece of the line that draws it. */
const inRow = (name) => [
  [`${name} name`, `${row(name)}/td[1]`, "Customers.jsx", "{customer.name"],
  [`${name} plan`, `${row(name)}/td[3]//span`, "Customers.jsx", "<Chip"],
  [`${name} edit`, `${row(name)}//button[1]`, "Customers.jsx", "onClick={edit}"],
  [`${name} more`, `${row(name)}//button[2]`, "Menus.jsx", "<Dropdown.Trigger"],
];
const ARCHIVE = ["archive", `${menuOf("Birch")}/*[2]`, "Menus.jsx", ">Archive<"];
const AMERICA = ["america", `//li[.="America"]`, "Menus.jsx", "<MenuItem"];
const KEEP = ["keep", `//*[@role="dialog"][h2="Change Cedar"]//button`, "Customers.jsx", ">Keep<"];

/** What to click first, and what to pin then. */
const PINS = [
  [[], ["title", `//h4[contains(., "customers") or contains(., "buys")]`, "Customers.jsx", '"h4"']],
  [[], ["export", `//main/div[1]/button[3]`, "Customers.jsx", '"contained"']],
  [[], ["search", `//input`, "Customers.jsx", "<TextField"]],
  [[], ["header", `//th[2]`, "Customers.jsx", ">Mail<"]],
  ...["Alder", "Birch", "Elm"].flatMap(inRow).map((pin) => [[], pin]),
  [[`${row("Birch")}//button[2]`], ARCHIVE],
  [["Escape", button("Region")], AMERICA],
  [["Escape", `${row("Cedar")}//button[1]`], KEEP],
  ...["Hazel", "Maple"].flatMap(inRow).map((pin, index) => [index ? [] : ["Escape", pageButton(2)], pin]),
  [[link("First product")], ["kettle", `//h4[.="Kettle"]`, "Pages.jsx", '"h4"']],
  [[], ["buy", `//main[h4="Kettle"]/button`, "Pages.jsx", ">Buy<"]],
  [[link("Inbox")], ["welcome", `//ul[li="Invoice"]/li[2]`, "Pages.jsx", "<ListItem key"]],
];
const PATHS = Object.fromEntries(PINS.map(([, [name, path]]) => [name, path]));

/** In the page: what is wrong with the markers. Under a menu or a dialog, those of the page may hide. */
function faultsOfMarkers(paths) {
  const over = document.querySelector("[role=menu], [role=dialog]");
  const pins = [...document.querySelector("backlot-notes").shadowRoot.querySelectorAll("button.pin:not([hidden])")];
  return Object.entries(paths).flatMap(([name, path]) => {
    const element = document.evaluate(path, document).iterateNext();
    const pin = pins.find(({ title }) => title.endsWith(`: ${name}`))?.getBoundingClientRect();
    if (!pin) return element && (!over || over.contains(element)) ? `${name} has no marker` : [];
    if (over?.role === "dialog" && !over.contains(element)) return `${name} shines through`;
    const box = element?.getBoundingClientRect();
    return box && Math.abs(pin.x - box.right) < 14 && Math.abs(pin.bottom - box.y) < 14 ? [] : `${name} is on another`;
  });
}

/** A person at the app. */
function personAt(page) {
  const widget = (selector) => page.waitForSelector(`backlot-notes >>> ${selector}`, { visible: true });
  const isAtRest = () =>
    document.getAnimations().every((it) => it.playState !== "running" || it.effect.getTiming().iterations > 1);
  async function click(path) {
    const element = await page.waitForSelector(`::-p-xpath(${path})`, { visible: true });
    await page.waitForFunction(isAtRest);
    const { x, y, width, height } = await element.boundingBox();
    await page.mouse.click(x + width / 3, y + height / 2);
  }
  async function act(...steps) {
    for (const step of steps) {
      if (step !== "Escape") await click(step);
      else {
        await page.keyboard.press(step);
        await page.waitForFunction(() => !document.querySelector("[role=menu], [role=dialog]"));
      }
    }
  }
  async function pin(name, path) {
    await page.waitForSelector(`::-p-xpath(${path})`, { visible: true });
    await (await widget("[aria-keyshortcuts='Alt+A']")).click();
    await click(path);
    await widget("textarea");
    await page.keyboard.type(name);
    await page.keyboard.press("Enter");
  }
  async function check(after, paths = PATHS) {
    let faults;
    await until(async () => !(faults = await page.evaluate(faultsOfMarkers, paths)).length).catch(() => {});
    assert.deepEqual(faults, [], `after ${after}`);
  }
  const sees = (path) =>
    until(async () => (await page.waitForSelector(`::-p-xpath(${path})`)).evaluate(isHydrated), path, 120_000);
  return { act, pin, check, sees };
}

async function assertSources(project, notes) {
  for (const [, [name, , file, piece]] of PINS) {
    const { framework } = notes.find(({ comment }) => comment === name);
    assert.ok(framework?.source_file.endsWith(`src/${file}`), `${name}: ${JSON.stringify(framework)}`);
    const lines = (await readFile(join(project, "src", file), "utf8")).split("\n");
    assert.ok(lines[framework.source_line - 1]?.includes(piece), `${name}: ${JSON.stringify(framework)}`);
  }
}

async function useTheApp(page, { act, check, sees }) {
  const after = async (steps, path) => {
    await act(...steps);
    await sees(path);
    await check(steps.join(", "));
  };
  await after([link("Sent")], `//li[.="Offer"]`);
  await after([link("Second product")], `//h4[.="Toaster"]`);
  await after([link("First product")], PATHS.kettle);
  await after([link("Customers")], row("Alder"));
  await after([pageButton(2)], row("Hazel"));
  await after([pageButton(3)], row("Oak"));
  await after([SORT], row("Alder"));
  await after([pageButton(2)], row("Elm"));
  await after([SORT, pageButton(1)], row("Alder"));
  await after([`${row("Cedar")}//button[2]`], menuOf("Cedar"));
  await after(["Escape", `${row("Birch")}//button[2]`], PATHS.archive);
  await after(["Escape", button("Market")], `//li[.="Asia"]`);
  await after(["Escape", button("Region")], PATHS.america);
  await after(["Escape", `${row("Alder")}//button[1]`], button("Keep"));
  await after(["Escape", `${row("Cedar")}//button[1]`], PATHS.keep);
  await act("Escape", "//input");
  for (const [key, shown] of [
    ["l", "Hazel"],
    ["m", "Elm"],
    ["Backspace", "Hazel"],
    ["Backspace", "Birch"],
  ]) {
    await page.keyboard.press(key);
    await after([], row(shown));
  }
  await after([`${row("Alder")}//button[2]`, `${menuOf("Alder")}/*[3]`], row("Fir"));
  await after([`${row("Elm")}//button[2]`, `${menuOf("Elm")}/*[3]`], row("Hazel"));
}

/** The agent's fix, which rewords three things. */
const FIX = [
  ["Our customers", "Who buys here"],
  [">Export<", ">Download<"],
  ["{customer.name}", "{customer.name.toUpperCase()}"],
];

for (const [server, command] of Object.entries({ Vite: viteCommand, "Next.js": nextCommand }))
  test(server, async (t) => {
    const project = await installApp("desk", archive);
    const host = await startHost(t, { project });
    const env = { ...host.env, BACKLOT_PROJECT: undefined, BACKLOT_BIN: BINARY, NEXT_TELEMETRY_DISABLED: "1" };
    const origin = await startApp(t, project, command, env);
    const file = join(project, "src", "Customers.jsx");
    const source = await readFile(file, "utf8");

    for (const browser of ["chromium", "firefox"])
      await t.test(browser, async (t) => {
        await Promise.all([writeNotes(project, []), saveSource(file, source)]);
        const page = await (await launchNamed(t, browser)).newPage();
        page.setDefaultTimeout(120_000);
        await page.setViewport({ width: 1100, height: 760 });
        await page.goto(origin);
        const person = personAt(page);
        await person.sees(row("Alder"));
        for (const [steps, [name, path]] of PINS) {
          await person.act(...steps);
          await person.pin(name, path);
        }
        const notes = await until(() => readNotes(project).then((all) => all.length === PINS.length && all));
        assert.ok(notes.length >= 30);
        await assertSources(project, notes);
        await useTheApp(page, person);

        async function compare(name) {
          const { id } = notes.find(({ comment }) => comment === name);
          let json;
          // A busy development server may not draw the page within one call's time.
          for (let tries = 3; tries-- && !json?.found;) ({ json } = await result(host, "compare_annotation", { id }));
          assert.ok(json.found, `${name}: ${JSON.stringify(json)}`);
          return json.changes;
        }
        // Firefox has other fonts and sizes than the browser that compares.
        for (const name of browser === "chromium"
          ? ["Hazel name", "archive", "america", "keep", "buy"]
          : ["Maple plan"]) {
          const changes = await compare(name);
          assert.deepEqual(browser === "chromium" ? changes : (changes.text ?? {}), {}, name);
        }

        await page.reload();
        await person.sees(row("Alder"));
        await saveSource(
          file,
          FIX.reduce((text, [old, mended]) => text.replace(old, mended), source),
        );
        await person.sees(button("Download"));
        await person.check("a hot reload");
        await person.act(pageButton(2));
        await person.sees(row("Hazel"));
        await person.check("a hot reload and a turn of the page");
        assert.deepEqual((await compare("Hazel name")).text, { before: "Hazel", now: "HAZEL" });
      });
  });
