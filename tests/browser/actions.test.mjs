import assert from "node:assert/strict";
import { after, test } from "node:test";

import { serve } from "../support/backlot.mjs";
import { BRIEFLY, button, field, refused, startDriver } from "./driver.mjs";

const driver = await startDriver({ after });

/** Page script that keeps the type of each real event on an element in `heard`. */
const hear = (selector, types) => `<script>heard = []; for (const type of ${JSON.stringify(types.split(" "))})
  document.querySelector(${JSON.stringify(selector)}).addEventListener(type, (event) => event.isTrusted &&
  heard.push(type))</script>`;

test("clicks are real: single, double and right", async (t) => {
  const page = await driver.show(t, `<button>Go</button>${hear("button", "mousedown click dblclick contextmenu")}`);
  await page.click(button("go"));
  assert.deepEqual(await page.evaluate("heard.splice(0)"), ["mousedown", "click"]);
  await page.act({ type: "click", count: 2 }, button("Go"));
  assert.equal((await page.evaluate("heard.splice(0)")).at(-1), "dblclick");
  await page.act({ type: "click", button: "right" }, button("Go"));
  assert.deepEqual(await page.evaluate("heard"), ["mousedown", "contextmenu"]);
});

test("typing replaces the content, sends keys, and is read back", async (t) => {
  const page = await driver.show(
    t,
    `<label>Name <input value="old"></label>${hear("input", "keydown keyup")}
    <label>Story <textarea>old</textarea></label><div contenteditable role="textbox" aria-label="Rich"><b>old</b></div>
    <label>Day <input type="date"></label><label>Level <input type="range" max="10"></label>
    <label>Joined <input oninput="if (value.length === 1) value = '000' + value + '-01-01'"></label>
    <label>Digits <input oninput="value = value.replace(/\\D/g, '')"></label>`,
  );
  assert.equal((await page.type(field("Name"), "Zoë 東京 🙂 x")).value, "Zoë 東京 🙂 x");
  assert.deepEqual((await page.evaluate("heard")).slice(-2), ["keydown", "keyup"]);
  assert.equal((await page.type(field("Name"), "")).value ?? "", "");
  assert.equal((await page.type(field("Story"), "one\r\ntwo")).value, "one\ntwo");
  assert.equal((await page.type(field("Rich"), "new")).value, "new");
  assert.equal((await page.type(field("Day"), "2031-01-31")).value, "2031-01-31");
  assert.equal((await page.type({ role: "slider" }, "7")).value, "7");
  assert.equal((await page.type(field("Joined"), "2025-02-11")).value, "2025-02-11");
  assert.match((await refused(page.type(field("Digits"), "a1b2"), "rejected")).message, /holds "12"/);
  assert.match((await refused(page.type(field("Day"), "tomorrow"), "invalid")).message, /2031-01-31/);
  await refused(page.type(field("Name"), "one\ntwo"), "invalid");
});

test("choosing and ticking set a state, and do not toggle it", async (t) => {
  const page = await driver.show(
    t,
    `<label>Size <select><option>Small<option value="l">Large</select></label>
    <label><input type="checkbox" style="position: absolute; opacity: 0; width: 0">Gift</label>
    <label><input type="radio" name="by">Post</label><label><input type="radio" name="by">Courier</label>`,
  );
  assert.equal((await page.act({ type: "choose", options: ["large"] }, { role: "combobox" })).value, "Large");
  const missing = await refused(
    page.act({ type: "choose", options: ["Huge"] }, { role: "combobox" }, BRIEFLY),
    "not-found",
  );
  assert.match(missing.message, /Small, Large/);
  for (const checked of [true, true, false]) {
    await page.act({ type: "check", checked }, { role: "checkbox", name: "Gift" });
    assert.equal(await page.evaluate("document.querySelector('[type=checkbox]').checked"), checked);
  }
  await page.act({ type: "choose", options: ["Courier"] }, { role: "radio", name: "Post" });
  assert.match(await page.outline(), /radio "Courier" \[e\d+\] checked/);
});

test("a hover opens a menu, and a far target is scrolled to", async (t) => {
  const page = await driver.show(
    t,
    `<style>nav a { display: none } nav:hover a { display: block }</style>
    <nav><button>More</button><a href="#deep">Deep</a></nav><div style="height: 3000px"></div>
    <header style="position: fixed; bottom: 0; height: 80px; width: 100%; background: red"></header>
    <button onclick="textContent = 'Reached'">Far</button><div style="height: 200px"></div>`,
  );
  await refused(page.click({ text: "Deep" }, BRIEFLY), "hidden");
  await page.act({ type: "hover" }, button("More"));
  assert.match((await page.click({ text: "Deep" })).url, /#deep$/);
  await page.act({ type: "scroll", y: 500 });
  assert.equal(await page.evaluate("scrollY"), 500);
  await page.click(button("Far"));
  assert.match(await page.outline(), /Reached/);
});

test("drags work by HTML drag and drop, and by the mouse", async (t) => {
  const page = await driver.show(
    t,
    `<style>div { width: 120px; height: 60px; margin: 20px }</style>
    <div draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
    <div ondragover="event.preventDefault()"
      ondrop="textContent = 'Got ' + event.dataTransfer.getData('text')">Lane</div>
    <div onmousedown="held = true; event.preventDefault()">Knob</div>
      <div onmouseup="if (window.held) textContent = 'Slid'">End</div>`,
  );
  await page.act({ type: "drag", to: { text: "Lane" } }, { text: "Card" });
  await page.act({ type: "drag", to: { text: "End" } }, { text: "Knob" });
  assert.match(await page.outline(), /Got card[^]*Slid/);
});

test("a file goes up through an input or a chooser, and one comes down", async (t) => {
  const report = (_, response) =>
    response.writeHead(200, { "content-disposition": "attachment; filename=report.csv" }).end("a,b");
  const page = await driver.show(
    t,
    `<input type="file" hidden onchange="files[0].text().then((text) => { out.textContent = files[0].name + text })">
    <button onclick="document.querySelector('input').click()">Attach</button><p id="out"></p>
      <a href="/report">Report</a>
    <a href="/late" download>Later</a>`,
    { "/report": report, "/late": (_, response) => setTimeout(() => response.end("c"), 300) },
  );
  for (const [target, name] of [
    [button("Attach"), "one.txt"],
    [{ selector: "input" }, "two.txt"],
  ]) {
    await page.call("upload", { target, name, text: " says hi" });
    assert.ok((await page.call("wait", { options: { shown: { text: `${name} says hi` } } })).met);
  }
  const [download] = (await page.click({ text: "Report" })).effects.downloads;
  assert.equal(download.name, "report.csv");
  assert.equal(await page.call("download", { download }), "a,b");
  assert.equal((await page.click({ text: "Later" })).effects.downloads.length, 1);
});

test("a dialog never hangs a call", async (t) => {
  const page = await driver.show(
    t,
    `<button onclick="alert('Hello')">Greet</button>
    <button onclick="document.title = prompt('Name?')">Ask</button>`,
  );
  assert.equal((await page.click(button("Greet"))).effects.dialogs[0].message, "Hello");
  assert.equal((await page.click(button("Ask"))).effects.dialogs[0].answer, undefined);
  assert.match((await refused(page.outline(), "dialog")).message, /Name\?/);
  assert.equal((await page.act({ type: "answer", accept: true, text: "Late" })).title, "Late");
  assert.equal((await page.click(button("Ask"), { dialogs: [{ accept: true, text: "Ready" }] })).title, "Ready");
});

test("a new tab is reported, can be used, and may close itself", async (t) => {
  const page = await driver.show(t, `<a href="/help" target="_blank">Help</a>`, {
    "/help": `<button onclick="window.close()">Done</button>`,
  });
  const [opened] = (await page.click({ text: "Help" })).effects.opened;
  const help = driver.tab(opened);
  await help.click(button("Done"));
  await refused(help.call("wait", { options: { shown: { text: "never" } } }), "closed");
  assert.match(await page.outline(), /link "Help"/);
});

test("back, forward and reload", async (t) => {
  const page = await driver.show(t, `<a href="/next">Next</a>`, { "/next": "<title>Second</title>" });
  assert.equal((await page.click({ text: "Next" })).title, "Second");
  assert.equal((await page.act({ type: "back" })).title, "Page");
  assert.equal((await page.act({ type: "forward" })).title, "Second");
  await page.act({ type: "reload" });
  assert.ok(page.site.requests.filter(({ url }) => url === "/next").length >= 2);
  await refused(page.act({ type: "forward" }), "invalid");
});

test("a click lands on a web component's slotted text", async (t) => {
  const component = (text, inner, more = "") => `<p><span ${more} onclick="heard.push('${text}')">
    <template shadowrootmode="open">${inner}</template>${text}</span></p>`;
  const page = await driver.show(
    t,
    `${component("Export", '<span style="cursor: pointer"><slot></slot></span>', 'role="menuitem"')}
    ${component("Details", '<a href="#details"><slot></slot></a>')}
    ${component("Share", '<span style="cursor: pointer; pointer-events: none"><slot></slot></span>', 'role="tab"')}
    <script>heard = []</script>`,
  );
  await page.click({ role: "menuitem", name: "Export" });
  await page.click({ role: "link", name: "Details" });
  await page.click({ role: "tab", name: "Share" });
  assert.deepEqual(await page.evaluate("[heard, location.hash]"), [["Export", "Details", "Share"], "#details"]);
});

test("cross-origin frames and open shadow roots are part of the page", async (t) => {
  const other = await serve(t, {
    "/": `<label>Code <input></label><button
      onclick="textContent = 'Applied ' + document.querySelector('input').value">Apply</button>`,
  });
  const page = await driver.show(
    t,
    `<div style="height: 1200px"></div><iframe title="Coupon" src="http://localhost:${other.port}/"></iframe>
    <div id="host"></div>
      <script>host.attachShadow({ mode: "open" }).innerHTML =
      '<button onclick="textContent = 1 + 1">Inside</button>'</script>`,
  );
  const [, ref] = (await page.outline()).match(/iframe "Coupon"\n +textbox "Code" \[(\w+)\]/);
  await page.type({ ref }, "FALL");
  const { element } = await page.click(button("Apply"));
  assert.equal(element.frames[0].title, "Coupon");
  await page.click(button("Inside"));
  assert.match(await page.outline(), /Applied FALL[^]*button "2"/);
});

test("a cross-origin frame keeps its own frames when it loads while the page is busy", async (t) => {
  const other = await serve(t, { "/": `<iframe src="/inner"></iframe>`, "/inner": "<button>Deep</button>" });
  const page = await driver.show(
    t,
    `<iframe src="http://localhost:${other.port}/"></iframe>
    <script>setTimeout(() => { for (const end = Date.now() + 1500; Date.now() < end; ); })</script>`,
  );
  assert.equal((await page.click(button("Deep"))).element.frames.length, 2);
});
