// What led to a note, and the comparison that repeats it.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { button, markers, pin, shareOf } from "./browser.mjs";
import { startSite } from "./site.mjs";
import { readNotes, result } from "./support.mjs";

const site = await startSite({ after });
const MARKER = [81, 71, 229];

const shop = (more = "") => `<label>Password <input type="password"></label> <label>Find <input id="find"></label>
  <button onclick="fetch('/api/save', { method: 'POST' }); fetch('/api/broken?token=s3cr3t')">Save</button>
  <button id="next" onclick="draw(['Ash', 'Yew', 'Box']); ${more}">Next</button><ul id="rows"></ul>
  <style>li { width: 200px } li:hover { color: rgb(200, 0, 0) }</style>
  <script>const draw = (all) => (rows.innerHTML = all.map((name) => "<li>" + name).join(""));
  draw(["Oak", "Elm", "Fir"])</script>`;

test("a note has its steps and failed requests, and the comparison repeats those that write nothing", async (t) => {
  const page = await site.open(t, shop());
  await page.getByLabel("Password").fill("Quartz-lantern-81");
  await page.getByLabel("Find").pressSequentially("tree");
  await Promise.all([page.waitForResponse(/broken/), button(page, "Save").click()]);
  await button(page, "Next").click();
  await pin(page, page.getByText("Yew"), "Too pale");

  const note = await site.arrived("Too pale");
  assert.deepEqual(note.context.steps, [
    { action: "type", name: '"Password"', secret: true },
    { action: "type", name: '"Find"', value: "tree" },
    { action: "click", name: '"Save"', wrote: true },
    { action: "click", name: '"Next"' },
  ]);
  assert.deepEqual([note.context.failed_requests, note.context.identity], [["GET /api/broken: 500"], undefined]);
  assert.doesNotMatch(JSON.stringify(await readNotes(site.host.project)), /Quartz|s3cr3t/);
  assert.equal((await result(site.host, "get_screenshot", { id: note.id })).json.redrawn, true);

  // Since the change of the code, Next writes too.
  Object.assign(site, { requests: [], markup: shop("fetch('/api/count', { method: 'POST' })") });
  const { json, pictures } = await site.compare(note);
  const skipped = ['type "Password": its value is a secret', 'click "Save": it sent a write'];
  assert.deepEqual([json.found, json.changes, json.steps], [true, {}, { repeated: 2, skipped }]);
  assert.deepEqual(site.requests, []);
  assert.equal(await markers(page).count(), 1);
  assert.equal(await shareOf(page, pictures[1], MARKER), 0);
});

test("a comparison that cannot reach the element takes no other for it", async (t) => {
  const page = await site.open(t, shop("fetch('/api/count', { method: 'POST' })"));
  await button(page, "Next").click();
  await pin(page, page.getByText("Yew"), "Out of reach");
  const { json } = await site.compare(await site.arrived("Out of reach"));
  assert.deepEqual([json.found, json.changes], [false, null]);
  assert.equal((await readNotes(site.host.project))[0].after_screenshot, undefined);
});

test("a form that is answered at its own address stays among the steps", async (t) => {
  const form = (question) => `<form method="post"><p>${question}</p><button>Yes</button></form>`;
  const page = await site.open(t, form("Do you like tea?"));
  site.markup = form("Do you own a car?");
  await button(page, "Yes").click();
  await page.getByText("Do you own a car?").waitFor();
  await pin(page, button(page, "Yes"), "Second");
  const note = await site.arrived("Second");
  assert.deepEqual(note.context.steps, [{ action: "click", name: '"Yes"', wrote: true }]);
  site.markup = form("Do you like tea?");
  assert.equal((await site.compare(note)).json.found, false);
});

test("a comparison scrolls a virtual list, and opens the question before a deletion", async (t) => {
  const page = await site.open(
    t,
    `<div id="port" style="height: 100px; overflow: auto"><ul id="rows" style="height: 3000px; margin: 0"></ul></div>
    <button onclick="ask.showModal()">Delete</button><dialog id="ask"><p>Are you sure?</p><button>No</button></dialog>
    <script>(port.onscroll = () => (rows.innerHTML = [0, 1, 2].map((at) => '<li style="translate: 0 ' +
      port.scrollTop + 'px">Row ' + (port.scrollTop / 30 + at)).join("")))()</script>`,
  );
  await page.evaluate("port.scrollTop = 1500");
  await page.getByText("Row 51").waitFor();
  await pin(page, page.getByText("Row 51"), "Far down");
  assert.deepEqual((await site.compare(await site.arrived("Far down"))).json.changes, {});

  site.markup = site.markup.replace(/<button onclick.*?button>/, "<ul><li>Oak $&<li>Elm $&</ul>");
  await page.reload();
  await button(page, "Delete").last().click();
  await pin(page, button(page, "No"), "Unclear");
  const { json } = await site.compare(await site.arrived("Unclear"));
  assert.deepEqual([json.changes, json.steps], [{}, { repeated: 1, skipped: [] }]);
});

test("a code in boxes that only the label of their group names is in no step", async (t) => {
  const page = await site.open(
    t,
    `<label for="g">Verification code</label><hr><p id="g">${"<input maxlength=1>".repeat(6)}`,
  );
  for (const [at, digit] of [..."739184"].entries()) await page.locator("input").nth(at).fill(digit);
  await pin(page, page.getByText("Verification code"), "Code");
  const { steps } = (await site.arrived("Code")).context;
  assert.deepEqual(
    steps.map(({ value, secret }) => [value, secret]),
    Array(6).fill([undefined, true]),
  );
});
