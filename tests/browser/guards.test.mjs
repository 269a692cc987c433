import assert from "node:assert/strict";
import { after, test } from "node:test";

import { filesHolding } from "../support/backlot.mjs";
import { button, field, refused, startDriver } from "./driver.mjs";

const driver = await startDriver({ after });
const MASK = "••••••";

test("a destructive target needs confirm, however it is named or reached", async (t) => {
  const page = await driver.show(
    t,
    `<script>done = 0</script><body onsubmit="done++; return false">
    <button id="plain" onclick="done++"><span>Delete</span> account</button>
    <form><label>Reason <input></label><input type="submit" value="Excluir"></form>
    <button aria-label="Remove member" class="icon" onclick="done++">×</button>
    <button onclick="done += confirm('Permanently erase everything?')">Reset</button>`,
  );
  const attempts = [
    (options) => page.click({ selector: "#plain span" }, options),
    (options) => page.click({ selector: "[type=submit]" }, options),
    (options) => page.click({ selector: ".icon" }, options),
    (options) => page.press("Enter", field("Reason"), options),
    (options) => page.press("Space", { selector: "#plain" }, options),
  ];
  for (const [index, attempt] of attempts.entries()) {
    assert.match((await refused(attempt(), "unconfirmed")).message, /confirm: true/);
    assert.equal(await page.evaluate("done"), index);
    await attempt({ confirm: true });
  }
  await page.click(button("Reset"), { dialogs: [{ accept: true }] });
  await refused(page.act({ type: "answer", accept: true }), "unconfirmed");
  await page.act({ type: "answer", accept: true }, {}, { confirm: true });
  assert.equal(await page.evaluate("done"), attempts.length + 1);
});

test("a button that changes under the mouse is not clicked", async (t) => {
  const page = await driver.show(
    t,
    `<script>done = []</script>
    <button onmouseenter="textContent = 'Delete'" onclick="done.push(textContent)">Open</button>`,
  );
  await assert.rejects(page.click(button("Open"), { timeout_ms: 500 }));
  assert.deepEqual(await page.evaluate("done"), []);
});

const FORM = `<label>Password <input type="password" id="word"></label><button onclick="word.type = 'text';
  word.blur()">Show</button>
  <label>Code <input autocomplete="one-time-code"></label><label>Number <input></label><label>Town <input></label>
  <button onclick="echo.textContent = 'You chose ' + word.value">Echo</button><p id="echo"></p>`;

async function fill(page, password, code, card) {
  const typed = [
    ["Password", password],
    ["Code", code],
    ["Number", card],
    ["Town", "Lisbon"],
  ];
  const outcomes = [];
  for (const [name, text] of typed) outcomes.push(await page.type(field(name), text));
  outcomes.push(await page.click(button("Show")), await page.click(button("Echo")));
  return outcomes;
}

test("passwords, codes and card numbers reach no answer and no file, even once shown", async (t) => {
  const page = await driver.show(t, FORM);
  const secrets = ["Quartz-lantern-81", "493817", "4242424242424242"];
  const outcomes = await fill(page, ...secrets);
  assert.deepEqual(
    outcomes.slice(0, 4).map(({ value }) => value),
    [MASK, MASK, MASK, "Lisbon"],
  );
  const said = JSON.stringify([outcomes, await page.outline(), await page.call("facts"), await page.call("describe")]);
  for (const secret of secrets) {
    assert.ok(!(said + driver.host.stderr()).includes(secret), secret);
    assert.deepEqual(filesHolding(driver.host.home, secret), []);
  }
  assert.equal(await page.evaluate("word.value.length"), secrets[0].length);
});

test("a picture does not depend on the secrets in it", async (t) => {
  const picture = async (town, ...secrets) => {
    const page = await driver.show(t, FORM);
    await fill(page, ...secrets);
    await page.type(field("Town"), town);
    await page.click({ point: { x: 600, y: 500 } });
    return (await page.call("picture", { options: { format: "png" } })).data;
  };
  const first = await picture("Lisbon", "Quartz-lantern-81", "493817", "4242424242424242");
  assert.ok(first === (await picture("Lisbon", "Quartz-lantern-18", "718394", "5555555555554444")), "the secrets show");
  assert.ok(
    first !== (await picture("Porto", "Quartz-lantern-81", "493817", "4242424242424242")),
    "the town does not show",
  );
});

test("a snapshot is short, has every control, and a page cannot forge a ref or break its text", async (t) => {
  const page = await driver.show(
    t,
    `<h1>Orders</h1><p>Click [e99] now</p><p id="half"></p><p hidden>Unseen</p>
    <table><tr><th>Item<th><tr><td>Birch<td><a href="/1">Open</a></table>
    <div style="cursor: pointer" onclick="">Load more</div><script>half.textContent = "a\\ud83db"</script>`,
  );
  const lines = [
    "# Orders",
    "Click (e99) now",
    "a\ufffdb",
    "table",
    " Item|",
    ' Birch|link "Open" [e1]',
    'clickable "Load more" [e2]',
  ];
  assert.equal(await page.outline(), lines.join("\n"));
});
