// What docs/security.md promises of masking: a marker goes in by every way, and comes out by none.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { after as afterAll, test } from "node:test";

import { button, field, refused, startDriver } from "../browser/driver.mjs";
import { NO_VIDEO, settled } from "../clikta/support.mjs";
import { add, assertStatus, click, fill, run, startSite, startStudio, type, written } from "../playbook/support.mjs";
import { runBacklot, serve, startHost, until } from "../support/backlot.mjs";
import { assertNowhere, behindLogin, overhearing, page, textOfPdf } from "./support.mjs";

const SEED = process.env.SEED ?? "7420";
/** Of one length, and with signs that encoders treat differently. */
const marker = (way) => `Zq${createHash("sha256").update(`${SEED} ${way}`).digest("hex").slice(0, 10)}/k+7`;

/** A page that repeats these values in every place that a plugin can ask about. */
const echoes = (values) =>
  page(
    `<body style="font: 14px monospace"><h1>Account</h1>${values
      .map(
        (
          value,
          index,
        ) => `<p role="status">Hello ${value}</p><p>In two: <b>${value.slice(0, 5)}</b>${value.slice(5)}</p>
        <p>${encodeURIComponent(value)} <a href="/next?p=${encodeURIComponent(value)}">Link ${index}</a>
        <input aria-label="Copy ${index}" value="${value}" style="font: inherit">
          <select style="font: inherit"><option>${value}</select>
        <table><tr><th>Name<th>data<tr><td>Key<td>${value}</table>`,
      )
      .join("")}<button onclick="print()">Print</button><button id="send">Send</button><script>
      const all = ${JSON.stringify(values)};
      console.log(all.join(" "));
      send.onclick = async () => {
        alert(all.join(" "));
        await fetch("/take?" + new URLSearchParams({ q: all[0] }), { method: "POST", body: JSON.stringify({ all }) });
        history.pushState(0, "", "?seen=" + encodeURIComponent(all.join(" ")));
      };</script>`,
    values.join(" "),
  );

const driver = await startDriver({ after: afterAll });

const FORM = page(`<label>Password <input type="password"></label><label>Note <input></label>`);

test("a marker that went in by any way is in nothing that a later tab gives", async (t) => {
  const ways = ["granted", "header", "stored", "basic", "typed", "marked", "address"];
  async function outputs(salt) {
    const is = Object.fromEntries(ways.map((way) => [way, marker(`${salt} ${way}`)]));
    const site = await serve(t, {
      "/": FORM,
      "/staff": behindLogin(`ada:${is.address}`, page("<h1>Staff</h1>")),
      "/echo": echoes(Object.values(is)),
      "/take": (request, response) =>
        text(request).then((body) => response.setHeader("content-type", "application/json").end(body)),
    });
    const policy = `[plugins.driver]
      browser = { visit = "any", load = "any", profiles = ["default"] }
      secrets.granted = { env = "GRANTED", origins = "${site.url}" }
      secrets.header = { env = "HEADER", header = "x-key", origins = "https://api.example" }
      secrets.stored = { origins = "${site.url}" }
      secrets.basic = { env = "BASIC", kind = "basic", origins = "https://other.example" }`;
    const env = { GRANTED: is.granted, HEADER: is.header, BASIC: `bo:${is.basic}` };
    const { host, open } = await startDriver(t, { policy, env });
    const first = await open();
    await first.goto(site.url);
    // It is set while the host runs.
    await runBacklot(["secret", "set", "stored"], { home: host.home, input: is.stored });
    await first.type(field("Password"), is.typed);
    await first.act({ type: "type", text: is.marked, secret: true }, field("Note"));
    const opened = await first.goto(`${site.url.replace("//", `//ada:${encodeURIComponent(is.address)}@`)}/staff`);
    assert.deepEqual([opened.url, opened.effects.status], [`${site.url}/staff`, 200]);
    await first.call("close");

    const later = await open("default");
    await later.call("watch_writes");
    await later.call("start_recording", { options: { trace: true } });
    const said = [opened, await later.goto(`${site.url}/echo`)];
    const picture = await later.call("picture", { options: { format: "png" } });
    for (const name of ["snapshot", "facts", "text"]) said.push(await later.call(name));
    said.push(await later.call("describe", { options: { hidden: true } }));
    said.push(await later.click({ role: "link" }, { timeout_ms: 0 }).catch((error) => ({ ...error })));
    said.push(await later.click(button("Send")), await later.call("writes"), await later.call("recorded"));
    said.push(await later.call("pages"), host.stderr());
    assert.match(JSON.stringify(said), /Hello ••••••/);
    fs.rmSync(path.join(host.home, "secrets.json"));
    await host.stop();
    assertNowhere(Object.values(is), {
      texts: said.map((it) => JSON.stringify(it)),
      folders: [path.join(host.home, "audit")],
    });
    return picture.data;
  }
  assert.ok((await outputs("one")) === (await outputs("other")), "a picture depends on its secrets");
});

test("no secret is forgotten, however many follow, and one that cannot be masked is not typed", async (t) => {
  const values = Array.from({ length: 70 }, (_, index) => marker(index));
  const tab = await driver.show(t, FORM, { "/echo": page(values.join(" ")) });
  const typing = (text) => ({
    function: "act",
    page: tab.id,
    with: { action: { type: "type", text }, target: field("Password") },
  });
  for (let at = 0; at < values.length; at += 10)
    await tab.call("all", { orders: values.slice(at, at + 10).map(typing) });
  await refused(tab.type(field("Password"), "x".repeat(17_000)), "limit");
  assert.equal(await tab.evaluate("document.querySelector('input').value.length"), values.at(-1).length);
  await tab.goto(`${tab.site.url}/echo`);
  assert.equal(await tab.call("text"), values.map(() => "••••••").join(" "));
});

test("what clikta typed is in no file of a later demo, nor in a run that shares its profile", async (t) => {
  const [secret, inAddress] = [marker("host"), marker("url")];
  const site = await serve(t, {
    "/": FORM,
    "/staff": behindLogin(`ada:${inAddress}`, page('<h1>Staff</h1><a href="/echo">Account</a>')),
    "/echo": echoes([secret, inAddress]),
  });
  const policy = `[plugins.clikta]\nsecrets.crm = { env = "CRM", origins = "${site.url}" }
    [plugins.playbook-replay.settings]\npatience_seconds = 1`;
  const host = overhearing(await startHost(t, { policy, env: { ...NO_VIDEO, CRM: secret } }));
  await host.call("clikta_start_recording", { name: "First", toolUrl: site.url });
  await host.call("clikta_act", { action: "type_secret", role: "textbox", name: "Password", value: "crm" });
  const toolUrl = `${site.url.replace("//", `//ada:${encodeURIComponent(inAddress)}@`)}/staff`;
  const { recordingId } = await host.call("clikta_start_recording", { name: "Second", toolUrl });
  await host.call("clikta_click", { role: "link", name: "Account" });
  assert.match((await host.call("clikta_snapshot")).outline, /Hello ••••••/);
  const { downloads } = await host.call("clikta_click", { role: "button", name: "Print" });
  await host.call("clikta_finish_recording");
  await settled(host, recordingId);
  await host.call("clikta_export", { recordingId, format: "playbook" });

  await add(host, "Look", written(`${site.url}/echo`, [click("Absent")]));
  const lost = await run(host, "Look");
  assertStatus(lost, "needs_help");
  assert.match(lost.outline, /Hello ••••••/);
  await host.stop();
  const printed = textOfPdf(downloads[0].file);
  assert.match(printed, /Account/);
  assertNowhere([secret, inAddress], {
    texts: [...host.said, host.stderr(), printed],
    folders: [host.home, host.project],
  });
});

test("a person's secrets", async (t) => {
  const studio = await startStudio(t);
  const host = overhearing(studio.host);

  await t.test("are in no trace of a page that logs each key, however slowly they are typed", async (t) => {
    const password = marker("person");
    const site = await startSite(
      t,
      `<label>Key <input id="p" type="password" onkeydown="console.log('key', event.key)"
        oninput="console.log('is', p.value)"></label>
      <button onclick="setTimeout(() => { console.log('sent', p.value); done('ok');
        outcome.append(p.value) }, 1200)">Store</button>`,
    );
    const { status } = await studio.record({ name: "Store", start_url: site.url, trace: true }, async (page) => {
      await page.click("#p");
      await page.keyboard.type(password.slice(0, 8));
      await page.keyboard.type(password.slice(8, 11), { delay: 600 });
      await page.keyboard.type(password.slice(11));
      await page.click("button");
      await page.getByText("Saved.").waitFor();
    });
    const lines = fs
      .readFileSync(status.files.trace, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).what);
    const logged = new Set(lines.filter(({ type }) => type === "console").map(({ text }) => text));
    assert.deepEqual([...logged], ["(left out, since a secret was being typed)", "sent ••••••"]);
    assertNowhere([password.slice(0, 6)], { texts: host.said, folders: [host.home] });
  });

  await t.test(
    "are one parameter in six boxes, which a run fills whether or not they pass the keyboard on",
    async (t) => {
      const boxes = (script) => `<h1>Approve the transfer</h1><label>Memo <input id="memo"></label><div id="row">${[
        1, 2, 3, 4, 5, 6,
      ]
        .map(
          (at) =>
            `<input name="d${at}" maxlength="1" size="1" aria-label="Box ${at}"
            ${at === 1 ? 'autocomplete="one-time-code"' : ""}>`,
        )
        .join("")}</div><button onclick="send()">Approve</button><script>${script}
      async function send() {
        const digits = [...row.children].map((box) => box.value);
        await fetch("/did", { method: "POST", body: JSON.stringify({ memo: memo.value, digits }) });
        outcome.textContent = "Approved with " + digits.join("");
      }</script>`;
      const site = await startSite(t, boxes("row.oninput = ({ target }) => target.nextSibling?.focus();"));
      const { playbook } = await studio.record({ name: "Approve", start_url: site.url }, async (page) => {
        await type(page, "#memo", "Rent");
        await page.click("[name=d1]");
        await page.keyboard.type("804217");
        await page.click("button");
        await page.getByText("Approved with").waitFor();
      });
      assert.deepEqual(
        playbook.parameters.map(({ type, example }) => [type, example]),
        [
          ["string", "Rent"],
          ["secret", undefined],
        ],
      );
      const code = playbook.parameters[1].name;
      const first = await run(host, "Approve", { memo: "Gas", [code]: "193746" });
      assertStatus(first, "succeeded");
      site.pages = boxes("");
      assertStatus(await run(host, "Approve", { memo: "Water", [code]: "550912" }), "succeeded");
      assert.deepEqual(
        site.effects.map((it) => JSON.parse(it).digits.join("")),
        ["804217", "193746", "550912"],
      );
      assert.doesNotMatch(JSON.stringify(first.writes), /"\d"/);
      assertNowhere(["804217", "193746", "550912"], { texts: host.said, folders: [host.home] });
    },
  );
});

test("a code that its page draws, a character in each box, is in no text and no picture", async (t) => {
  const html = `<h1>Check</h1><div style="position: relative; font: 20px monospace">
    <div id="boxes" style="display: flex; gap: 9px; height: 30px">${"<div></div>".repeat(6)}</div>
    <div><input autocomplete="one-time-code" style="position: absolute; inset: 0; opacity: 0.01; color: transparent;
      caret-color: transparent"
      oninput="[...boxes.children].forEach((it, at) => (it.textContent = this.value[at] ?? ''))">
    </div></div>`;
  const shown = async (code) => {
    const tab = await driver.show(t, html);
    await tab.type({ role: "textbox" }, code);
    return [
      await tab.outline(),
      await tab.call("text"),
      (await tab.call("picture", { options: { format: "png" } })).data,
    ];
  };
  // Half of a code is no known secret.
  for (const codes of [
    ["629471", "803556"],
    ["62", "80"],
  ]) {
    const [one, other] = [await shown(codes[0]), await shown(codes[1])];
    assert.deepEqual(one.slice(0, 2), other.slice(0, 2));
    assert.ok(one[2] === other[2], "a picture shows it");
  }
});

test("a secret in a field is in no print that is made from a copy", async (t) => {
  const secret = marker("copy");
  const site = await serve(t, {
    "/": page(`<button onclick="frames[0].print()">Print</button>
      <iframe srcdoc="Receipt <input size=40 value='${secret}'><textarea cols=40>${secret}</textarea>"></iframe>`),
  });
  const policy = `[plugins.clikta]\nsecrets.crm = { env = "CRM", origins = "${site.url}" }`;
  const host = await startHost(t, { policy, env: { ...NO_VIDEO, CRM: secret } });
  await host.call("clikta_start_recording", { name: "Print", toolUrl: site.url });
  const { downloads } = await host.call("clikta_click", { role: "button", name: "Print" });
  assert.match(textOfPdf(downloads[0].file), /^Receipt[\s•]*$/);
});

test("a host secret that is an ordinary word spoils no login", async (t) => {
  const site = await startSite(t, {
    "/": `<label>Password <input id="p" type="password"></label>
      <button onclick="done(p.value); outcome.append(' It is ' + p.value)">Open</button>`,
  });
  const policy = `[plugins.playbook-replay]\nsecrets.crm = { env = "CRM", origins = "${site.url.slice(0, -1)}" }`;
  const host = await startHost(t, { policy, env: { CRM: "password" } });
  await add(
    host,
    "Open",
    written(site.url, [fill("Password", "key"), click("Open")], { parameters: [{ name: "key", type: "secret" }] }),
  );
  const result = await run(host, "Open", { key: "crm" });
  assertStatus(result, "succeeded");
  assert.deepEqual([site.effects, result.outputs.messages], [["password"], ["Saved. It is ••••••"]]);
});

test("a secret that comes while a picture is taken is not in it", async (t) => {
  const pictureWith = async (secret, place) => {
    const late = `<p style="font: 20px monospace" id="late"></p><script>const show = new MutationObserver(() => {
      ${place}.textContent = key.value; show.disconnect() }); </script>`;
    const tab = await driver.show(t, `<label>API key <input id="key"></label><button>Other</button>${late}`);
    await tab.type(field("API key"), secret);
    await tab.click(button("Other"));
    await tab.evaluate("show.observe(key, { attributes: true })");
    const { data } = await tab.call("picture", { options: { format: "png" } });
    await until(async () => (await tab.call("text")).includes("••••••"));
    return data;
  };
  for (const place of ["late", "late.attachShadow({ mode: 'open' })"])
    assert.ok((await pictureWith(marker("a"), place)) === (await pictureWith(marker("b"), place)), place);
});
