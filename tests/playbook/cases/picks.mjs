// What was clicked among its like, and an id in an address, are parameters. The frame of a site and its forms are not.

import { type } from "../support.mjs";
import { fails, lacksValue } from "./stops.mjs";

const html = String.raw;

const each = (items, draw) => items.map(draw).join("");
const PEOPLE = ["Bo Chen", "Joanna Leeds", "Omar Ali"];
const slug = (name) => name.toLowerCase().replace(" ", "-");
const directory = (names, heading = (name) => name) => ({
  "/": html`<nav><a href="/people">People</a> <a href="/teams">Teams</a></nav>`,
  "/people": html`<p><a href="/me">Anna Lee</a></p><h1>Members</h1>
    <ul>${each(names, (name) => html`<li><a href="/people/${slug(name)}">${name}</a>`)}</ul>`,
  ...Object.fromEntries(
    names.map((name) => [
      `/people/${slug(name)}`,
      html`<h1>${heading(name)}</h1><button onclick="done('${name}')">Approve</button><button>Cancel</button>`,
    ]),
  ),
});
const bills = (sent = (number) => number) =>
  html`<h1>Bills</h1><table><tr><th>Number<th>Customer<th></tr>${each(
    ["B-17", "B-18", "B-180"],
    (number) => html`<tr><td>${number}<td>Elm Ltd<td><button
    onclick="did('${sent(number)}'); outcome.textContent = 'Reminder for ${number} sent.'">Remind</button>`,
  )}</table>`;
const tab = (name, index) =>
  html`<button role="tab" id="tab-${"abc"[index]}" onclick="done(${index})">${name}</button>`;
const project = (name) => html`<li><a href="#" onclick="c.hidden = false; window.picked = '${name}'">${name}</a>`;
const tabs = (names) => html`<div role="tablist">
  ${each(names, tab)}</div>`;
const order = (id, sent = id) => html`<h1>Order ${id}</h1><button onclick="done('order', ${sent})">Ship</button>`;
const node = (name, inner = "") =>
  html`<li role="treeitem"><span>${name}</span>${inner && html`<ul role="group">${inner}</ul>`}`;

export default {
  "a link in a list, and a button on its page": {
    pages: directory(PEOPLE),
    async show(page) {
      await page.click("text=People");
      await page.click("text=Bo Chen");
      await page.click("text=Approve");
    },
    did: ["Bo Chen"],
    parameters: { member: "Bo Chen" },
    replays: {
      "is another": { values: { "Bo Chen": "Omar Ali" }, does: ["Omar Ali"] },
      "is neither a near miss nor a link elsewhere": { values: { "Bo Chen": "Anna Lee" }, stops: lacksValue(3) },
      "is not the start of a name": { values: { "Bo Chen": "Omar" }, stops: lacksValue(3) },
      "leads to the page of the recorded one": {
        pages: directory(PEOPLE, () => "Bo Chen"),
        values: { "Bo Chen": "Omar Ali" },
        stops: { status: "needs_help", step: 4, reason: "was not found" },
      },
    },
  },

  "a button in a row": {
    pages: bills(),
    show: (page) => page.click("button >> nth=0"),
    did: ["B-17"],
    parameters: { number: "B-17" },
    replays: {
      "of another row": { values: { "B-17": "B-18" }, does: ["B-18"] },
      "of no row": { values: { "B-17": "B-1" }, stops: lacksValue(2) },
      "that sends the recorded row": {
        pages: bills(() => "B-17"),
        values: { "B-17": "B-18" },
        stops: fails(2, "should hold"),
      },
    },
  },

  "a card that is one link": {
    pages: html`<h1>Our plants</h1>${each(
      ["Fern", "Ivy", "Ivy League"],
      (name) =>
        html`<a href="#" style="display: block" onclick="done('${name}')"><h3>${name}</h3><p>€${name.length}</p></a>`,
    )}`,
    show: (page) => page.click("text=Ivy League"),
    did: ["Ivy League"],
    parameters: { plant: "Ivy League" },
    replays: { "is another": { values: { "Ivy League": "Ivy" }, does: ["Ivy"] } },
  },

  "a card whose button the mouse reveals": {
    pages: html`<style>article button { visibility: hidden } article:hover button { visibility: visible }</style>
      <h1>Plants</h1>${each(
        ["Fern", "Ivy", "Moss"],
        (name) =>
          html`<article><h3>${name}</h3><p>€${name.length}</p>
          <button onclick="done('${name}')">Water</button></article>`,
      )}`,
    async show(page) {
      await page.hover("p >> nth=1");
      await page.click("button >> nth=1");
    },
    did: ["Ivy"],
    parameters: { plant: "Ivy" },
    replays: { "is another": { values: { Ivy: "Moss" }, does: ["Moss"] } },
  },

  "a tick and a button that are named after their rows": {
    pages: html`<table><tr><th><th>Guest<th></tr>${each(
      PEOPLE,
      (name) => html`<tr><td><input type="checkbox" aria-label="Select ${name}" onchange="did('${name}')"><td>${name}
        <td><button aria-label="Check ${name} in" onclick="done('${name}')">✓</button>`,
    )}</table>`,
    async show(page) {
      await page.click("input >> nth=0");
      await page.click("button >> nth=0");
    },
    did: ["Bo Chen", "Bo Chen"],
    parameters: { guest: "Bo Chen" },
    replays: {
      "are another row's": { values: { "Bo Chen": "Omar Ali" }, does: ["Omar Ali", "Omar Ali"] },
      "are no near miss's": { values: { "Bo Chen": "Leeds" }, stops: lacksValue(2) },
    },
  },

  "a picture in a post that has its author and its age in one line": {
    pages: html`<style>.star, .flag { cursor: pointer; display: inline-block; width: 1em; height: 1em }</style>
      <h1>Posts</h1>${each(
        PEOPLE,
        (name) => html`<div class="post" onclick="done('${name}', event.target.className)">
          <p><b>${name}</b> <small>${name.length} h ago</small></p>
          <span class="flag"></span><span class="star"></span></div>`,
      )}`,
    show: (page) => page.click(".star >> nth=0"),
    did: ["Bo Chen|star"],
    parameters: { post: "Bo Chen" },
    replays: { "is another author's": { values: { "Bo Chen": "Omar Ali" }, does: ["Omar Ali|star"] } },
  },

  "a plain node within another": {
    pages: html`<ul id="t"><li><span>Home</span><ul><li><span>Photos</span><li><span>Letters</span></ul>
      <li><span>Work</span></ul><script>t.onclick = ({ target }) => done(target.textContent)</script>`,
    show: (page) => page.click("text=Photos"),
    did: ["Photos"],
    replays: { "is at another depth": { values: { Photos: "Work" }, does: ["Work"] } },
  },

  "a tab": {
    pages: tabs(["Orders", "Invoices", "Notes"]),
    show: (page) => page.click("text=Invoices"),
    did: ["1"],
    parameters: { tab: "Invoices" },
    replays: {
      "is another": { values: { Invoices: "Notes" }, does: ["2"] },
      "is reworded, and the run has no other in mind": { pages: tabs(["Orders", "Bills", "Notes"]) },
    },
  },

  "a node of a tree": {
    pages: html`<h1>Folders</h1><ul role="tree" onclick="done(event.target.closest('li').firstChild.textContent)">
      ${node("Home", node("Photos") + node("Letters"))}${node("Work")}</ul>`,
    show: (page) => page.click("text=Photos"),
    did: ["Photos"],
    parameters: { folder: "Photos" },
    replays: { "is at another depth": { values: { Photos: "Work" }, does: ["Work"] } },
  },

  "plain words among others": {
    pages: html`<div>Pick <span>amet</span> or <span>dolor</span>.</div><div id="w">
      ${each(["lorem", "ipsum", "Amet", "amet"], (word) => html`<span class="word">${word}</span> `)}</div>
      <script>w.onclick = ({ target }) => done(target.textContent)</script>`,
    show: (page) => page.click("text=ipsum"),
    did: ["ipsum"],
    parameters: { item: "ipsum" },
    replays: {
      "is spelled just so": { values: { ipsum: "amet" }, does: ["amet"] },
      "is only outside the list": { values: { ipsum: "dolor" }, stops: lacksValue(2) },
    },
  },

  "a name that is clicked, and then typed to confirm": {
    pages: html`<h1>Projects</h1><ul>${each(["Apollo", "Gemini"], project)}</ul>
      <p id="c" hidden><label>Its name <input id="n"></label>
      <button onclick="done(picked, n.value)">Archive</button></p>`,
    async show(page) {
      await page.click("text=Apollo");
      await type(page, "#n", "Apollo");
      await page.click("button");
    },
    did: ["Apollo|Apollo"],
    parameters: { project: "Apollo" },
    replays: { "is one value": { values: { Apollo: "Gemini" }, does: ["Gemini|Gemini"] } },
  },

  "an id in the address": {
    pages: {
      "/": "<h1>Orders</h1>",
      "/orders/4101": order(4101),
      "/orders/4102": order(4102),
      "/orders/4103": order(4103, 4101),
    },
    async show(page) {
      await page.goto(new URL("/orders/4101", page.url()).href);
      await page.click("button");
    },
    did: ["order|4101"],
    parameters: { order_id: "4101" },
    replays: {
      "is another": { values: { 4101: "4102" }, does: ["order|4102"] },
      "is not the one that the page sends": { values: { 4101: "4103" }, stops: fails(3, "should hold") },
    },
  },
};
