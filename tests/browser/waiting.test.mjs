import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { processesOf } from "../support/backlot.mjs";
import { BRIEFLY, button, field, refused, startDriver } from "./driver.mjs";

const driver = await startDriver({ after });
const late = (text) => (_, response) => setTimeout(() => response.end(text), 300);
const never = () => {};

test("an action waits for its target to be there, enabled, still and on top", async (t) => {
  const page = await driver.show(
    t,
    `<script>clicks = 0; setTimeout(() => {
    document.body.innerHTML =
      '<button disabled onclick="clicks++" style="position: absolute; left: 0; transition: left .3s">Go</button>' +
      '<div style="position: fixed; inset: 0"></div>';
    const [go, veil] = document.body.children;
    setTimeout(() => { go.disabled = false }, 150);
    setTimeout(() => { veil.remove(); go.style.left = "400px" }, 300);
  }, 200)</script>`,
  );
  const { element } = await page.click(button("Go"));
  assert.equal(element.bounds.x, 400);
  assert.equal(await page.evaluate("clicks"), 1);
});

test("an action waits for the requests that it set off, and reports what they caused", async (t) => {
  const page = await driver.show(
    t,
    `<p role="status" id="out"></p>
    <button onclick="fetch('/one').then(() => fetch('/two')).then((it) => it.text()).then((text) => {
      out.textContent = text })">Save</button>
    <button onclick="fetch('/absent', { method: 'POST' })">Fail</button>
    <form><label>Mail <input required></label><button>Send</button></form>`,
    { "/one": late(""), "/two": late("Saved") },
  );
  assert.deepEqual((await page.click(button("Save"))).effects.messages, [{ kind: "status", text: "Saved" }]);
  assert.equal((await page.click(button("Fail"))).effects.failed_requests[0].status, 404);
  assert.equal((await page.click(button("Send"))).effects.invalid[0].name, "Mail");
});

test("a failure names its cause", async (t) => {
  const page = await driver.show(
    t,
    `<table><tr><td>Birch<td><button>Edit</button><tr><td>Maple<td><button>Edit</button></table>
    <button disabled>Publish</button><button>Save</button><button>Save draft</button>
    <button style="position: fixed; bottom: 10px">Help</button>
    <div role="dialog" aria-label="Cookies" style="position: fixed; inset: auto 0 0;
      height: 90px">We use cookies</div>`,
  );
  const { message } = await refused(page.click(button("Edit")), "ambiguous");
  const [, ref] = message.match(/\[(\w+)\] in "Maple"/);
  assert.match(JSON.stringify((await page.click({ ref })).element.containers), /Maple/);
  assert.equal((await page.click(button("save"))).element.name, "Save");
  await refused(page.click(button("Publish"), BRIEFLY), "disabled");
  assert.match((await refused(page.click(button("Help"), BRIEFLY), "covered")).message, /dialog "Cookies"/);
  assert.match(
    (await refused(page.click(button("Save drafts"), BRIEFLY), "not-found")).message,
    /nearest: button "Save draft"/,
  );
  await refused(page.click({ selector: "[[" }), "invalid");
  await refused(page.type(button("Save draft"), "text"), "invalid");
  await page.act({ type: "reload" });
  await refused(page.click({ ref }), "stale");
});

test("text names the field after it only for typing", async (t) => {
  const page = await driver.show(t, "<h2>Town</h2><input>");
  assert.equal((await page.click({ text: "Town" })).element.tag, "h2");
  assert.equal((await page.type({ text: "Town" }, "Lisbon")).element.tag, "input");
});

test("a ref does not follow an element that is reused for another row", async (t) => {
  const page = await driver.show(t, `<table><tr><td id="who">Birch<td><button>Edit</button></table>`);
  const [, ref] = (await page.outline()).match(/"Edit" \[(\w+)\]/);
  await page.evaluate("who.textContent = 'Maple'");
  await refused(page.click({ ref }), "stale");
});

test("only http and https are opened, and a dead or silent server is named", async (t) => {
  const page = await driver.show(t, "<h1>Home</h1>", {
    "/silent": never,
    "/drop": (request) => request.socket.destroy(),
  });
  for (const url of ["file:///etc/hostname", "javascript:alert(1)", "chrome://version", "data:text/html,hi"]) {
    await assert.rejects(page.goto(url), /http/);
  }
  await refused(page.goto(`${page.site.url}/silent`, BRIEFLY), "timeout");
  assert.match(await page.outline(), /Home/);
  assert.match((await refused(page.goto(`${page.site.url}/drop`), "unavailable")).message, /ERR_EMPTY_RESPONSE/);
  assert.equal((await page.goto(`${page.site.url}/absent`)).effects.status, 404);
});

test("a page that polls, streams or never finishes loading can still be used", async (t) => {
  const stream = (_, response) => response.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n");
  const page = await driver.show(
    t,
    `<img src="/silent"><label>Name <input></label>
    <script>new EventSource("/stream"); setInterval(() => fetch("/poll"), 40)</script>`,
    { "/silent": never, "/stream": stream, "/poll": "" },
  );
  assert.equal((await page.type(field("Name"), "Birch")).value, "Birch");
});

test("a page that hangs is stopped, and then answers", async (t) => {
  const page = await driver.show(t, `<button onclick="for (;;);">Hang</button>`);
  assert.match((await refused(page.click(button("Hang")), "timeout")).message, /did not respond/);
  assert.match(await page.outline(), /button "Hang"/);
});

test("a page that is slow to draw is not taken for one that hangs", async (t) => {
  const page = await driver.show(t, `<h1>Ledger</h1>`);
  const [{ pid }] = processesOf(driver.host.home).filter(({ command }) => command.includes("--type=gpu-process"));
  process.kill(pid, "SIGSTOP");
  // That is longer than a page gets to answer.
  const [picture] = await Promise.all([
    page.call("picture", { options: {} }),
    sleep(13_000).then(() => process.kill(pid, "SIGCONT")),
  ]);
  assert.ok(picture.width > 0);
});
