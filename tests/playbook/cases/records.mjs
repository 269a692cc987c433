// Rows, cards and suggestions: the step belongs to one thing among many that look alike.

import { type } from "../support.mjs";
import { A_TIE, ANOTHER_RECORD, lacksValue, needsHelp, NOTHING_ALIKE } from "./stops.mjs";

const html = String.raw;

const action = (label, ...what) => html`<button onclick="done(${what.map((part) => `'${part}'`)})">${label}</button>`;
const table = (headers, rows) =>
  html`<table><tr>${headers.map((it) => `<th>${it}`).join("")}</tr>
    ${rows.map((cells) => `<tr>${cells.map((it) => `<td>${it}`).join("")}</tr>`).join("")}</table>`;
const invoices = (rows) =>
  html`<h1>Invoices</h1>${table(
    ["Number", "Customer", "Due", ""],
    rows.map((row) => [
      ...row,
      action("View", "view", row[0]) + action("Remind", "remind", row[0]) + action("Print", "print", row[0]),
    ]),
  )}`;
const staff = (rows) =>
  table(
    ["Name", "Team", ""],
    rows.map((row) => [...row, action("Promote", ...row)]),
  );
const products = (names) =>
  names
    .map(
      (name) =>
        html`<div class="product"><h3>${name}</h3><p>$${name.length}.00</p>${action("Add to cart", name)}</div>`,
    )
    .join("");
const searchable = (
  names,
) => html`<input id="q" type="search" aria-label="Search customers" oninput="clearTimeout(window.t);
  t = setTimeout(draw, 200)"><table id="list"></table>
  <script>function draw() { list.innerHTML = ${JSON.stringify(names)}.filter((name) => name.includes(q.value))
    .map((name) => "<tr><td>" + name + "<td>Active<td><button onclick='done(" + JSON.stringify(name) +
  ")'>Suspend</button>").join("") } draw()</script>`;
const CUSTOMERS = ["Oak Ltd", "Elm Ltd", "Elm Ltd Holdings", "Fir Inc", "Ash SA"];
const suggesting = (
  list,
) => html`<label>Assignee <input id="a" role="combobox" oninput="o.innerHTML = ${list}.map((it) => '<li role=option>' +
  it).join('')"></label>
  <ul id="o" role="listbox" onclick="done(event.target.textContent)"></ul>`;
const todo = (name) =>
  html`<li><input type="checkbox" onchange="done('${name}', this.checked)">
    <span>${name}</span> ${action("×", "delete", name)}`;
const tasks = (names) => html`<ul>${names.map(todo).join("")}</ul>`;
const rights = (areas, kinds) =>
  table(
    ["Area", ...kinds],
    areas.map((area) => [
      area,
      ...kinds.map((kind) => html`<input type="checkbox" onchange="done('${area}', '${kind}')">`),
    ]),
  );
const detail = (name) => html`<h1>${name}</h1>${action("Approve", name)}`;
const orders = (links) => ({
  "/": html`<h1>Orders</h1><ul>
    ${links.map(([id, name]) => html`<li><a href="/order/${id}">${name}</a>`).join("")}</ul>`,
  ...Object.fromEntries(links.map(([id, name]) => [`/order/${id}`, detail(name)])),
});
const shipments = (rows) =>
  table(
    ["Nr.", "Kunde", ""],
    rows.map((row) => [...row, action("Versenden", row[0])]),
  );
const person = (name) => html`<div>${name}</div><div>${name.length}@example.test</div>`;
const deals = (headers, rows) =>
  html`<input id="q" type="search" aria-label="Search">${table(
    [...headers, ""],
    rows.map((row) => [...row.map(person), action("Invoice", row[headers.indexOf("Customer")])]),
  )}`;

export default {
  "a row": {
    pages: invoices([
      ["INV-7", "Oak Ltd", "$10"],
      ["INV-8", "Elm Ltd", "$25"],
      ["INV-9", "Elm Ltd", "$40"],
    ]),
    show: (page) => page.click("tr:has-text('INV-8') >> text=Remind"),
    did: ["remind|INV-8"],
    replays: {
      "has another sum, among five hundred": {
        pages: invoices(Array.from({ length: 500 }, (_, index) => [`INV-${500 - index}`, "Elm Ltd", "$99"])),
      },
      "is a card": {
        pages: [
          ["INV-9", "Elm Ltd"],
          ["INV-8", "Elm Ltd"],
        ]
          .map(
            ([id, name]) =>
              html`<article><h3>${name}</h3><p>${id} · $25</p>${action("Remind", "remind", id)}</article>`,
          )
          .join(""),
      },
      "has its actions in a menu": {
        pages: table(
          ["Number", "Customer", ""],
          ["INV-7", "INV-8", "INV-9"].map((id) => [
            id,
            "Elm Ltd",
            html`<details><summary>Actions</summary>${action("Remind", "remind", id)}</details>`,
          ]),
        ),
      },
      "is far down a list that draws only what is in view": {
        pages: html`<h1>Invoices</h1><div id="v" style="height: 300px; overflow: auto" onscroll="draw()">
          <div style="height: 1500px"><div id="r"></div></div></div>
          <script>function draw() {
            const first = Math.floor(v.scrollTop / 30);
            const ids = Array.from({ length: 10 }, (_, index) => "INV-" + (40 - first - index));
            r.style.translate = "0 " + first * 30 + "px";
            r.innerHTML = "<table>" + ids.map((id) => "<tr height=30><td>" + id + "<td>Elm Ltd" +
              "<td><button onclick=done('remind','" + id + "')>Remind</button>").join("") + "</table>"
          } draw()</script>`,
      },
      "is gone, and the customer's other invoice is left": {
        pages: invoices([
          ["INV-7", "Oak Ltd", "$10"],
          ["INV-9", "Elm Ltd", "$25"],
        ]),
        stops: needsHelp(2, ANOTHER_RECORD),
      },
      "is gone, and one with a longer number is the only row": {
        pages: invoices([["INV-80", "Elm Ltd", "$25"]]),
        stops: needsHelp(2, ANOTHER_RECORD),
      },
      "has lost its button": {
        pages: invoices([
          ["INV-7", "Oak Ltd", "$10"],
          ["INV-8", "Elm Ltd", "$25"],
        ]).replace(action("Remind", "remind", "INV-8"), ""),
        stops: needsHelp(2, ANOTHER_RECORD),
      },
    },
  },

  "a row with a short number": {
    pages: shipments([
      [123, "Acme"],
      [131, "Birch"],
    ]),
    show: (page) => page.click("button >> nth=0"),
    did: ["123"],
    replays: {
      "gets a neighbour of the same customer": {
        pages: shipments([
          [124, "Acme"],
          [123, "Acme"],
        ]),
      },
      "is gone, and that neighbour is left": {
        pages: shipments([
          [124, "Acme"],
          [131, "Birch"],
        ]),
        stops: needsHelp(2, ANOTHER_RECORD),
      },
    },
  },

  "the row whose customer was typed": {
    pages: deals(
      ["Customer", "Owner"],
      [
        ["Mira Holt", "Tom Reed"],
        ["Otto Lind", "Ann Lee"],
      ],
    ),
    async show(page) {
      await type(page, "#q", "Mira Holt");
      await page.click("button >> nth=0");
    },
    did: ["Mira Holt"],
    replays: {
      "is not the owner's": { values: { "Mira Holt": "Ann Lee" }, stops: needsHelp(3, "was not found") },
      "is not a longer name's": {
        pages: deals(["Customer", "Owner"], [["Ann Lee Smith", "Tom Reed"]]),
        values: { "Mira Holt": "Ann Lee" },
        stops: needsHelp(3, ANOTHER_RECORD),
      },
      "is found after the columns swap": {
        pages: deals(
          ["Owner", "Customer"],
          [
            ["Ann Lee", "Otto Lind"],
            ["Tom Reed", "Ann Lee"],
          ],
        ),
        values: { "Mira Holt": "Ann Lee" },
        does: ["Ann Lee"],
      },
    },
  },

  "the only row": {
    pages: staff([["Kim Lee", "Sales"]]),
    show: (page) => page.click("button"),
    did: ["Kim Lee|Sales"],
    replays: {
      "gets company": {
        pages: staff([
          ["Kim Leeds", "Sales"],
          ["Kim Lee", "Sales"],
        ]),
      },
      "gets a namesake": {
        pages: staff([
          ["Kim Lee", "Legal"],
          ["Kim Lee", "Sales"],
        ]),
      },
      "is someone else's": { pages: staff([["Jo Park", "Sales"]]), stops: needsHelp(2, ANOTHER_RECORD) },
    },
  },

  "one of two namesakes": {
    pages: staff([
      ["Kim Lee", "Legal"],
      ["Kim Lee", "Sales"],
      ["Jo Park", "Sales"],
    ]),
    show: (page) => page.click("button >> nth=1"),
    did: ["Kim Lee|Sales"],
    replays: {
      "they swap": {
        pages: staff([
          ["Kim Lee", "Sales"],
          ["Kim Lee", "Legal"],
        ]),
      },
      "the other is left": {
        pages: staff([
          ["Kim Lee", "Legal"],
          ["Jo Park", "Sales"],
        ]),
        stops: needsHelp(2, ANOTHER_RECORD),
      },
      "nothing tells them apart": {
        pages: staff([
          ["Kim Lee", "Sales"],
          ["Kim Lee", "Sales"],
          ["Jo Park", "Sales"],
        ]),
        stops: needsHelp(2, A_TIE),
      },
    },
  },

  "a card": {
    pages: products(["Kettle", "Toaster", "Blender"]),
    show: (page) => page.click("button >> nth=1"),
    did: ["Toaster"],
    replays: {
      moves: { pages: products(["Toaster Pro", "Blender", "Toaster"]) },
      "gives way to a dearer model": {
        pages: products(["Kettle", "Toaster Pro", "Blender"]),
        stops: needsHelp(2, ANOTHER_RECORD),
      },
      "is gone, and one other is left": { pages: products(["Kettle"]), stops: needsHelp(2, ANOTHER_RECORD) },
    },
  },

  "the row that was searched for": {
    pages: searchable(CUSTOMERS),
    async show(page) {
      await type(page, "#q", "Fir Inc");
      await page.locator("text=Oak Ltd").waitFor({ state: "detached" });
      await page.click("button");
    },
    did: ["Fir Inc"],
    replays: {
      "follows the search": { values: { "Fir Inc": "Ash SA" }, does: ["Ash SA"] },
      "is the whole match": { values: { "Fir Inc": "Elm Ltd" }, does: ["Elm Ltd"] },
      "is not a longer name": {
        pages: searchable(["Fir Inc", "Elm Ltd Holdings"]),
        values: { "Fir Inc": "Elm Ltd" },
        stops: needsHelp(3, ANOTHER_RECORD),
      },
      "is not the recorded one when the search does nothing": {
        pages: searchable(CUSTOMERS).replace("q.value", "''"),
        values: { "Fir Inc": "Yew AG" },
        stops: needsHelp(3, ANOTHER_RECORD),
      },
    },
  },

  "the row whose short number was typed": {
    pages: html`<label>Ticket number <input id="q"></label>${table(
      ["No.", ""],
      ["#17", "#7", "#71"].map((id) => [id, action("Reopen", id)]),
    )}`,
    async show(page) {
      await type(page, "#q", "17");
      await page.click("button >> nth=0");
    },
    did: ["#17"],
    replays: {
      "follows the number": { values: { 17: "7" }, does: ["#7"] },
      "is not there": { values: { 17: "8" }, stops: needsHelp(3, ANOTHER_RECORD) },
    },
  },

  "a suggestion for the start of a name": {
    pages: suggesting("['Dana Fox', 'Omar Ali', 'Ola Berg'].filter((it) => it.toLowerCase().startsWith(a.value))"),
    async show(page) {
      await type(page, "#a", "dan");
      await page.click("li");
    },
    did: ["Dana Fox"],
    replays: {
      "is the value": { values: { "Dana Fox": "Omar Ali" }, does: ["Omar Ali"] },
      "is not guessed from a start": {
        values: { "Dana Fox": "Oma" },
        stops: { ...lacksValue(2), reason: "has no option" },
      },
    },
  },

  "a tick in a list": {
    pages: tasks(["Call the bank", "Water plants", "Pay rent"]),
    show: (page) => page.click("input >> nth=1"),
    did: ["Water plants|true"],
    replays: {
      moves: { pages: tasks(["Pay rent", "Call the bank", "Buy plants", "Water plants"]) },
      "is gone": { pages: tasks(["Call the bank", "Buy plants", "Pay rent"]), stops: needsHelp(2, NOTHING_ALIKE) },
    },
  },

  "a tick in a grid": {
    pages: rights(["Sales", "Payroll"], ["Read", "Write"]),
    show: (page) => page.click("input >> nth=2"),
    did: ["Payroll|Read"],
    replays: {
      "rows and columns swap": { pages: rights(["Payroll", "Sales"], ["Write", "Admin", "Read"]) },
      "its column is gone": {
        pages: rights(["Sales", "Payroll"], ["Write", "Admin"]),
        stops: needsHelp(2, NOTHING_ALIKE),
      },
    },
  },

  "a link to a thing, and a button on its page": {
    pages: orders([
      [1, "Order 1041"],
      [2, "Order 1042"],
    ]),
    async show(page) {
      await page.click("text=Order 1042");
      await page.click("button");
    },
    did: ["Order 1042"],
    replays: {
      "has another address": {
        pages: orders([
          [2, "Order 1040"],
          [3, "Order 1042"],
        ]),
      },
      "is gone, and its address is another's": {
        pages: orders([
          [1, "Order 1041"],
          [2, "Order 1043"],
        ]),
        stops: needsHelp(2, NOTHING_ALIKE),
      },
    },
  },
};
