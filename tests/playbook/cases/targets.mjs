// What a target is known by: a field by its keys, a list by its label, a cell by its column, a part of a row by itself.

import { type } from "../support.mjs";
import { lacksValue, needsHelp } from "./stops.mjs";

const html = String.raw;

const finder = (text, before = "") =>
  html`<p>${text}</p>${before}<input id="term" name="term"><button onclick="done(term.value)">Find</button>`;
const reviewers = (names) => html`<h2>Reviewers</h2>
  ${names.map((name) => html`<div>${name} <button>Remove</button></div>`).join("")}
  <form onsubmit="done(this.elements[0].value); return false"><div><input placeholder="Find a person"></div>
  <button>Invite</button></form>`;
const below = (labels) => html`<h1>Guest</h1><form onsubmit="done(Given.value, Family.value); return false">
  ${labels
    .map(
      (label) => html`<div><input onfocus="window.${label} = this"><br>
    <small>${label}</small></div>`,
    )
    .join("")}
  <button>Save</button></form>`;
const drawnList = (name, shown) => html`<label for="${name}">${name}</label>
  <select id="${name}" aria-hidden="true" style="position: absolute; width: 1px; height: 1px"><option>${shown}</select>
  <span><span role="combobox" tabindex="0" aria-labelledby="${name}-shown" onclick="done('${name}')">
  <span id="${name}-shown">${shown}</span></span></span><br>`;
const dateField = (name, day) => html`<div><label for="${name}">${name}</label><div style="border: 1px solid">
  <input id="${name}" style="border: 0" value="${day}"><button onclick="done('${name}')" style="width: 2em; height: 2em"
  aria-label="Choose date${day && `, selected date is ${day}`}"></button></div></div>`;

/** A grid whose first column is pinned, and whose other cells are drawn in no order. A double click opens an editor. */
function grid(rows, columns = ["Stock", "Sold"]) {
  const cell = (role, index, text) =>
    html`<div role="${role}" aria-colindex="${index}" style="order: ${index}; width: 6em"><span>${text}</span></div>`;
  const row = (index, cells) => html`<div role="row" aria-rowindex="${index}" style="display: flex">${cells}</div>`;
  const lines = [["Item", ...columns], ...rows.map((it) => [it.Item, ...columns.map((column) => it[column])])];
  const part = (keeps) =>
    lines.map((texts, line) => {
      const cells = texts.map((text, index) => cell(line ? "gridcell" : "columnheader", index + 1, text));
      return row(
        line + 1,
        cells
          .filter((_, index) => keeps(index))
          .reverse()
          .join(""),
      );
    });
  return html`<div role="grid" id="g" style="display: flex"><div>${part((index) => !index).join("")}</div>
    <div>${part((index) => index).join("")}</div></div>
    <script>g.ondblclick = ({ target }) => {
      const cell = target.closest("[role=gridcell]"), lines = ${JSON.stringify(lines)};
      cell.innerHTML = "<input aria-label='Editor' size=4>";
      cell.firstChild.focus();
      cell.onkeyup = (event) => event.key === "Enter" &&
        done(lines[cell.parentNode.ariaRowIndex - 1][0], lines[0][cell.ariaColIndex - 1], event.target.value);
    }</script>`;
}
const stock = (Item, Stock, Sold) => ({ Item, Stock, Sold });
const STOCK = [stock("Bolt", 57, 12), stock("Washer", 31, 57), stock("Rivet", 8, 31)];
const editCell = (selector, value) => async (page) => {
  await page.dblclick(selector);
  await page.keyboard.type(value);
  await page.keyboard.press("Enter");
};

const requests = (names) =>
  html`<h1>Requests</h1>${names
    .map(
      (name) => html`<div class="request" style="cursor: pointer; display: flex; width: 20em"><span>${name}</span>
        <span style="flex: 4">Grant</span><span>Refuse</span></div>`,
    )
    .join("")}<script>onclick = ({ target }) =>
    target.matches("span + span") && done(target.parentNode.firstChild.textContent, target.textContent)</script>`;
const publish = (attributes = "") => html`<button ${attributes} onclick="done('publish')">Publish</button>`;
const wiki = (age) => html`<div><a href="/">Home</a></div><div><h1>Editing</h1><p>Changed ${age}</p>
  ${Array.from({ length: 18 }, (_, index) => html`<p>Hint ${index}</p>`).join("")}<p><a href="/">Home</a></p>
  <button onclick="done('preview')">Preview</button><button onclick="done('submit')">Submit changes</button></div>`;
const GERMAN = html`<form class="card" onsubmit="done(event.submitter.title); return false"><h1>Profil</h1>
  <p><button title="oben">Speichern</button></p>${"<p>Hinweis</p>".repeat(18)}
  <p><button title="unten">Speichern</button></p></form>`;
const swatch = (state) => html`<span class="swatch ${state}" style="display: block; width: 2em; height: 2em"
  onmouseover="this.classList.add('ui-state-hover')" onclick="done('swatch')"></span>`;

export default {
  "a field after a count": {
    pages: finder("12 results"),
    async show(page) {
      await type(page, "#term", "oak");
      await page.click("button");
    },
    did: ["oak"],
    parameters: { term: "oak" },
    replays: {
      "the count changes": { pages: finder("13 results") },
      "another field comes between": { pages: finder("12 results", html`<input name="limit">`) },
      "only another field is left": {
        pages: html`<p>12 results</p><input name="limit"><button>Find</button>`,
        stops: needsHelp(2, "was not found"),
      },
    },
  },

  "a field under a list that the task adds to": {
    pages: reviewers([]),
    async show(page) {
      await type(page, "input", "Ida");
      await page.click("text=Invite");
    },
    did: ["Ida"],
    parameters: { find_a_person: "Ida" },
    replays: { "the list has grown": { pages: reviewers(["Ida"]), values: { Ida: "Max" }, does: ["Max"] } },
  },

  "fields with their labels below": {
    pages: below(["Given", "Family"]),
    async show(page) {
      await type(page, "input >> nth=0", "Ida");
      await type(page, "input >> nth=1", "Holm");
      await page.click("button");
    },
    did: ["Ida|Holm"],
    parameters: { given: "Ida", family: "Holm" },
    replays: { "they swap": { pages: below(["Family", "Given"]) } },
  },

  "a field that is typed in again": {
    pages: html`<label>Note <textarea id="n"></textarea></label>
      <button onclick="p.textContent = n.value">Preview</button>
      <p id="p"></p><button onclick="done(n.value)">Post</button>`,
    async show(page) {
      await type(page, "#n", "Helo");
      await page.click("text=Preview");
      await type(page, "#n", "Hello there");
      await page.click("text=Post");
    },
    did: ["Hello there"],
    parameters: { note: "Hello there" },
    replays: { "takes one value": { values: { "Hello there": "Bye" }, does: ["Bye"] } },
  },

  "a drawn list that is named after its value": {
    pages: drawnList("Origin", "Oslo") + drawnList("Goal", "Rome"),
    show: (page) => page.click("#Goal-shown"),
    did: ["Goal"],
    replays: { "shows what the other did": { pages: drawnList("Origin", "Rome") + drawnList("Goal", "Oslo") } },
  },

  "the button of a date field": {
    pages: dateField("Arrival", "") + dateField("Departure", "4 May 2031"),
    show: (page) => page.click("button >> nth=1"),
    did: ["Departure"],
    replays: { "tells another date": { pages: dateField("Departure", "") + dateField("Arrival", "4 May 2031") } },
  },

  "a cell of a grid with a pinned column": {
    pages: grid(STOCK),
    show: editCell("[aria-rowindex='3'] [aria-colindex='2'] span", "40"),
    did: ["Washer|Stock|40"],
    parameters: { stock: "40", item: "Washer" },
    replays: {
      "holds another number, and the columns swap": {
        pages: grid([stock("Rivet", 31, 31), stock("Washer", 40, 31)], ["Sold", "Stock"]),
      },
      "in another row": { values: { Washer: "Bolt", 40: "9" }, does: ["Bolt|Stock|9"] },
      "in a row that is not there": { values: { Washer: "Nut" }, stops: lacksValue(2) },
      "its column is gone": { pages: grid(STOCK, ["Sold"]), stops: needsHelp(2, "was not found") },
    },
  },

  "the cell that its row is known by": {
    pages: grid(STOCK),
    show: editCell("text=Washer", "Shim"),
    did: ["Washer|Item|Shim"],
    replays: { "of another row": { values: { Washer: "Rivet" }, does: ["Rivet|Item|Shim"] } },
  },

  "a part of a row that only looks clickable": {
    pages: requests(["Ida", "Max", "Uma"]),
    show: (page) => page.click("text=Refuse >> nth=1"),
    did: ["Max|Refuse"],
    parameters: { request: "Max" },
    replays: {
      "the rows move": { pages: requests(["Max", "Uma", "Ida"]) },
      "of another row": { values: { Max: "Uma" }, does: ["Uma|Refuse"] },
      "its row is gone": { pages: requests(["Ida", "Eve", "Uma"]), stops: needsHelp(2, "another row") },
    },
  },

  "a button that is hard to catch": {
    pages: publish(),
    show: (page) => page.click("button"),
    did: ["publish"],
    replays: {
      "pulses for ever": {
        pages: html`<style>@keyframes beat { 50% { scale: 1.1 } }</style>
          ${publish("style='animation: beat 1s infinite'")}`,
      },
      "is in a panel that the mouse reveals": {
        pages: html`<style>div { opacity: 0 } div:hover { opacity: 1 }</style><div>${publish()}</div>`,
      },
      "is in a panel that nothing reveals": {
        pages: html`<h1>Draft</h1><div style="opacity: 0">${publish()}</div>`,
        stops: needsHelp(2, "was not found"),
      },
    },
  },

  "a button in a panel that a script reveals": {
    pages: html`<div id="t" style="height: 90vh">Draft<div style="opacity: 0">${publish()}</div></div>
      <script>t.onmouseenter = () => (t.lastChild.style.opacity = 1)</script>`,
    show: (page) => page.click("button"),
    did: ["publish"],
  },

  "a swatch that is marked while the mouse is on it": {
    pages: swatch("is-active"),
    show: (page) => page.click("span"),
    did: ["swatch"],
    replays: { "is not marked": { pages: swatch("") } },
  },

  "the only button of a page that repeats a link of its banner": {
    pages: wiki("by Ida"),
    show: (page) => page.click("text=Submit changes"),
    did: ["submit"],
    parameters: {},
    replays: { "a line of the page changes": { pages: wiki("by Max") } },
  },

  "the second of two buttons that send one form": {
    pages: GERMAN,
    show: (page) => page.click("[title=unten]"),
    did: ["unten"],
    parameters: {},
  },
};
