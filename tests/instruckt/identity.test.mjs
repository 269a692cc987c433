// A marker follows its element or hides. In each page the pinned element, and only that, has the attribute `it`.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";

import { until } from "../support/backlot.mjs";
import { button, markers, markerStandsAt, pin } from "./browser.mjs";
import { startSite } from "./site.mjs";
import { storedNote } from "./support.mjs";

const site = await startSite({ after });

/** A `*` before a text marks its element. */
const tag = (name) => (text) => `<${name}${text.startsWith("*") ? " it" : ""}>${text.replace("*", "")}</${name}>`;
const cells = (row, name) => `<tr>${row.split("|").map(tag(name)).join("")}</tr>`;
const table = (head, ...rows) => `<table>${cells(head, "th")}${rows.map((row) => cells(row, "td")).join("")}</table>`;
const trees = (...rows) => table("Name|Kind|", ...rows);
const list = (...items) => `<ul>${items.map(tag("li")).join("")}</ul>`;
const card = (text) => {
  const [name, price, action] = text.split("|");
  return `<div class="card"><div>${tag("b")(name)} ${tag("span")(price)}</div>${tag("button")(action)}</div>`;
};
const cards = (...all) => `<div>${all.map(card).join("")}</div>`;
const pane = (title, ...texts) => `<section>${tag("h2")(title)}${texts.map(tag("p")).join("")}</section>`;
const fields = (...rows) =>
  trees(...rows.map((name) => `<input value="${name.replace("*", "")}">|Tree|${name.includes("*") ? "*" : ""}Edit`));
const details = (action) => `<tr><td colspan="3">${tag("button")(action)}</table>`;
function tabs(selected, content) {
  const all = ["Park", "Wood"].map(
    (name) => `<button role="tab" aria-selected="${name === selected}">${name}</button>`,
  );
  return `<div role="tablist">${all.join("")}</div>${content}`;
}

/** The first page is pinned. Each of the others then takes its place. */
const CASES = {
  "a cell": [
    trees("Oak|Tall|Edit", "*Elm|Wide|Edit", "Fir|Thin|Edit"),
    trees("Ash|Tall|Edit", "Yew|Wide|Edit", "Box|Thin|Edit"),
    trees("*Elm|Wide|Edit", "Fir|Thin|Edit"),
    trees("Oak|Tall|Edit", "Fir|Thin|Edit", "Ash|Wide|Edit"),
    trees("Oak tree|Tall|Edit", "*Elm tree|Wide|Edit", "Fir tree|Thin|Edit"),
    trees("Elm|Old|Edit"),
    table("Kind|Name|", "Tall|Oak|Edit", "Wide|*Elm|Edit", "Thin|Fir|Edit"),
  ],
  "a button that every row has": [
    trees("1|Oak|Edit", "2|Elm|*Edit", "3|Fir|Edit"),
    trees("1|Ash|Edit", "2|Yew|Edit", "3|Box|Edit"),
    trees("1|Oak|Change", "2|Elm|*Change", "3|Fir|Change"),
  ],
  "a row whose name is rewritten, and whose code stays": [
    trees("Oak|T-1|Edit", "*Elm|T-2|Edit", "Fir|T-3|Edit"),
    trees("Oak|T-4|Edit", "Ash|T-5|Edit", "Fir|T-6|Edit"),
    trees("Quercus|T-1|Edit", "*Ulmus|T-2|Edit", "Abies|T-3|Edit"),
  ],
  "a row with its rank before it": [
    table("No.|Name|Height", "1|Oak|40 m", "2|*Elm|30 m", "3|Fir|50 m"),
    table("No.|Name|Height", "1|Ash|20 m", "2|Yew|10 m", "3|Box|5 m"),
    table("No.|Name|Height", "1|*Elm|30 m", "2|Ash|20 m"),
  ],
  "a header": [
    table("Name|*Kind|Height", "Oak|Tall|40 m"),
    table("Name|*Sort|Height", "Elm|Wide|30 m"),
    table("Name|Height", "Oak|40 m"),
  ],
  "the details under a row": [
    trees("Oak|Tall|Edit", "Elm|Wide|Edit").replace("</table>", details("*Water")),
    trees("Elm|Wide|Edit", "Oak|Tall|Edit").replace("</table>", details("Water")),
    trees("Fir|Thin|Edit", "Elm|Wide|Edit").replace("</table>", details("*Water")),
  ],
  "an item under a tab": [tabs("Park", list("Oak", "*Elm")), tabs("Wood", list("Oak", "Elm"))],
  "an item": [
    list("Oak", "*Walnot", "Fir"),
    list("Oak", "Fir", "Ash"),
    list("Oak", "*Walnut", "Fir"),
    list("Ash", "Yew", "Box"),
    list("Oak", "*Juglans", "Fir"),
  ],
  "the last item": [list("Oak", "Elm", "*Fir"), list("Oak", "Elm", "Ash"), list("*Fir", "Ash")],
  "a card with no role": [
    cards("Oak|5 €|Buy", "Elm|7 €|*Buy", "Fir|9 €|Buy"),
    cards("Ash|5 €|Buy", "Yew|7 €|Buy", "Box|9 €|Buy"),
    cards("Elm|7 €|*Buy"),
    cards("Yew|7 €|Buy"),
    cards("Oak|5.00 €|Order", "Elm|7.00 €|*Order", "Fir|9.00 €|Order"),
  ],
  "a row of fields": [fields("Oak", "*Elm", "Fir"), fields("Ash", "Yew", "Box"), fields("Fir", "Oak", "*Elm")],
  "a text in the pane of a record": [
    pane("Oak", "Height", "*40 m", "Bark", "Rough"),
    pane("Elm", "Height", "30 m", "Bark", "Corky"),
    pane("Oak", "Height", "*Forty metres", "Bark", "Rough"),
    pane("Oak", "Height", "Bark", "Rough"),
    `<p>Sale</p><div>${pane("Oak", "Since 1900", "Height", "*40 m", "Bark", "Rough")}</div>`,
  ],
  "the heading of that pane": [
    pane("*Oak", "Height", "40 m"),
    pane("Elm", "Height", "30 m"),
    pane("*Quercus", "Height", "40 m"),
  ],
};

const show = (page, markup) => page.evaluate((markup) => (document.body.innerHTML = markup), markup);

async function assertFollows(page, markup) {
  if (/ it>/.test(markup)) await markerStandsAt(page, page.locator("[it]"));
  else await until(async () => (await markers(page).count()) === 0, `no marker in ${markup}`);
}

for (const [name, [first, ...others]] of Object.entries(CASES))
  test(name, async (t) => {
    const page = await site.open(t, first);
    await pin(page, page.locator("[it]"), name);
    for (const other of others)
      for (const markup of [first, other]) {
        await show(page, markup);
        await assertFollows(page, markup);
      }
  });

test("a button is not followed to the question that a click brings, but is when its question is edited", async (t) => {
  const next = `<button onclick="question.textContent = 'Do you own a car?'">Next</button>`;
  const page = await site.open(t, `<p id="question">Do you like tea?</p><button it><span>Yes</span></button> ${next}`);
  await pin(page, page.locator("[it] span"), "Yes");
  await page.evaluate("question.innerHTML = 'Is that<br>your drink?'");
  await markerStandsAt(page, page.locator("[it]"));
  await button(page, "Next").click();
  await until(async () => (await markers(page).count()) === 0);
});

test("nor is it followed to the record that a shortcut brings", async (t) => {
  const shortcut = `<script>onkeydown = ({ key }) => key === "j" && (tree.textContent = "Elm")</script>`;
  const page = await site.open(t, `<p id="tree">Oak</p><button it>Water</button> <button>Fell</button>${shortcut}`);
  await pin(page, page.locator("[it]"), "Oak's");
  await markerStandsAt(page, page.locator("[it]"));
  await page.keyboard.press("j");
  await until(async () => (await markers(page).count()) === 0);
});

test("a dialog stays that of the row that opened it, also when that row is gone", async (t) => {
  const ask = `<dialog id="ask"><p>Sure?</p><button it>OK</button></dialog>`;
  const page = await site.open(
    t,
    list(...["Oak", "Elm"].map((name) => `${name} <button onclick="ask.show()">Fell</button>`)) + ask,
  );
  await button(page, "Fell").last().click();
  await pin(page, page.locator("[it]"), "Elm's");
  await markerStandsAt(page, page.locator("[it]"));
  await page.evaluate("ask.close()");
  await button(page, "Fell").first().click();
  await page.evaluate("document.querySelector('li').remove()");
  await page.keyboard.press("Alt+l");
  await page.getByText("element not shown now").waitFor();
  assert.equal(await markers(page).count(), 0);
});

test("the open list follows an element that goes and comes back", async (t) => {
  const markup = list("Oak", "*Elm");
  const page = await site.open(t, markup);
  await pin(page, page.locator("[it]"), "Elm's");
  await page.getByRole("button", { name: "Notes: 1" }).click();
  const row = page.getByRole("dialog", { name: "Notes on this page" }).getByRole("button", { name: "Elm's" });
  await row.filter({ hasNotText: /not shown|Not sent/ }).waitFor();
  await show(page, list("Oak"));
  await row.getByText("element not shown now").waitFor();
  await show(page, markup);
  await row.filter({ hasNotText: "not shown" }).waitFor();
});

test("a note that an earlier widget stored still finds its element", async (t) => {
  const notes = JSON.parse(await readFile(new URL("../formats/instruckt-identity-1.json", import.meta.url), "utf8"));
  const page = await site.open(t, trees("Fir|Thin|Edit", "Oak|Tall|Edit", "*Elm|Wide|Edit"), { notes });
  await markerStandsAt(page, page.locator("[it]"));
});

test("an address that names another record has no marker, and one that only sorts or scrolls has", async (t) => {
  const markup = `<button id="buy">Buy</button>${list("Oak", "Elm")}<p id="end">End`;
  const page = await site.open(t, markup, { path: "/?id=1" });
  await pin(page, page.locator("#buy"), "Button");
  for (const [address, count] of Object.entries({ "?id=2": 0, "?id=1&sort=up": 1, "?id=1#sent": 0, "?id=1#end": 1 })) {
    await page.evaluate((address) => history.pushState(null, "", address), address);
    await until(async () => (await markers(page).count()) === count, address);
  }
});

test("a note with only a selector is not put on another row", async (t) => {
  const place = { url: "/", element: "li", element_path: "li:nth-of-type(2)", nearby_text: "Elm" };
  const first = list("Oak", "*Elm", "Fir");
  const page = await site.open(t, first, { notes: [storedNote("old", place)] });
  for (const markup of [first, list("Ash", "Yew"), list("*Elm", "Fir")]) {
    await show(page, markup);
    await assertFollows(page, markup);
  }
});

test("a marker hides under a backdrop, and not under a label that lies on its field", async (t) => {
  const label = `<label style="position: absolute; inset: 0">Name</label>`;
  const page = await site.open(t, `<div style="position: relative"><input it>${label}</div>`);
  await page.locator("[it]").focus();
  for (const key of ["Alt+a", "Enter", "x", "Enter"]) await page.keyboard.press(key);
  await markerStandsAt(page, page.locator("[it]"));
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", `<p style="position: fixed; inset: 0">`));
  await until(async () => (await markers(page).count()) === 0);
});

test("an idle widget does not look at the page", async (t) => {
  const place = { url: "/", element: "td", element_path: "#gone", context: { text: "Gone" } };
  const notes = ["a", "b", "c"].map((id) => storedNote(id, place));
  const page = await site.open(t, trees(...Array(200).fill("Oak|Tall|Edit")), { notes });
  await page.getByRole("button", { name: "Notes: 3" }).waitFor();
  const poll = () => page.waitForResponse((response) => response.url().includes("status=pending"));
  await poll();
  await page.evaluate(() => {
    window.looks = 0;
    for (const name of ["querySelectorAll", "elementFromPoint"]) {
      document[name] = (...parts) => (window.looks++, Document.prototype[name].apply(document, parts));
    }
  });
  await poll();
  assert.equal((await poll()).status(), 304);
  assert.equal(await page.evaluate("looks"), 0);
});
