// The examples of editing, hiding, exporting and shooting a demo again, on one recording of the Django admin.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import * as clikta from "../clikta/support.mjs";
import { startDjango } from "../support/apps.mjs";
import { filesHolding, serve, tempDir } from "../support/backlot.mjs";
import { block } from "./pages.mjs";
import { local, runScript } from "./shell.mjs";

const { NEW_PASSWORD, NO_VIDEO, read, startClikta } = clikta;

test("a demo of adding a user", async (t) => {
  const [django, next, HOME] = [await startDjango(t), await startDjango(t), tempDir()];
  const docs = path.join(HOME, "product/docs");
  fs.mkdirSync(docs, { recursive: true });
  const policy = `${block("clikta.md#what-comes-out toml")}settings = { density = 1 }`;
  const host = await startClikta(t, { policy, env: { HOME } });
  const { recordingId } = await clikta.recordAddingUser(host, django);
  const { files } = await host.call("clikta_finish_recording");
  const edit = (example) => host.call("clikta_edit_recording", JSON.parse(example));

  await t.test("is shot again on another server", async (t) => {
    const script = local(block("clikta.md#shooting-again sh"), {
      "http://localhost:8001": next.url,
      '"login_password": "…"': `"login_password": "${next.password}"`,
      '"password": "…"': `"password": "${NEW_PASSWORD}"`,
    });
    await runScript(t, script, { home: host.home, env: { ...NO_VIDEO, HOME } });
    assert.deepEqual(await next.usernames(), ["admin", "newcomer"]);
  });

  await t.test("is exported to the granted folder, and embedded at one of its steps", async (t) => {
    await host.call("clikta_export", { recordingId, format: "site", to: policy.match(/to: "(.+)"/)[1] });
    fs.writeFileSync(path.join(docs, "add-a-user/blog.html"), block("clikta.md#what-comes-out html"));
    const [{ url }, page] = [await clikta.serveFolder(t, docs), await clikta.openPage(t)];
    await page.goto(`${url}/add-a-user/blog.html`);
    await page.frameLocator("iframe").getByRole("heading", { name: "Enter the password" }).waitFor();
  });

  await t.test("has a field and an area blurred", async () => {
    const { steps } = await host.call("clikta_get_recording", { recordingId });
    assert.notDeepEqual(filesHolding(path.dirname(files.demo), "newcomer"), [], JSON.stringify(steps[5]));
    const { hidden } = await edit(block("hiding.md#blurs json"));
    assert.ok(hidden.includes("newcomer"), hidden);
    assert.deepEqual(filesHolding(path.dirname(files.demo), "newcomer"), []);
  });

  await t.test("is renamed, branded and shortened", async () => {
    await clikta.run("ffmpeg", ["-f", "lavfi", "-i", "color=green:s=64x64", "-frames:v", "1", `${docs}/logo.png`]);
    await edit(block("clikta.md#editing json"));
    assert.match(read(files.markdown), /^# New accounts\n[^#]*## 1\. Begin a new user\n\nIt takes a minute\./);
    assert.match(read(files.guide), /#0a7c55/);
  });
});

test("what is named is hidden, by an edit or in every recording", async (t) => {
  const rows = `<tr><td><a href="/">Ada Byron</a><td><a href="/">ada@wexford.example</a><td class="salary">81,500`;
  const site = await serve(t, { "/": `<!doctype html><title>Staff</title><table>${rows}</table>` });
  async function record(policy) {
    const host = await startClikta(t, { policy });
    await host.call("clikta_start_recording", { name: "Add a user", toolUrl: site.url, viewport: "600x400" });
    for (const name of ["Ada Byron", "ada@wexford.example"]) await host.call("clikta_click", { role: "link", name });
    return { host, ...(await host.call("clikta_finish_recording")) };
  }

  const { host, files } = await record();
  assert.match(read(files.markdown), /Ada Byron[^]*wexford/);
  const edited = await host.call("clikta_edit_recording", JSON.parse(block("hiding.md#hiding-things-in-a-demo json")));
  assert.equal(edited.inNoPicture, undefined);
  assert.match(read(files.markdown), /Click “Jane Doe”/);
  assert.doesNotMatch(read(files.markdown), /Ada Byron|wexford/);

  const guide = read((await record(block("hiding.md#hiding-things-in-a-demo toml"))).files.markdown);
  assert.match(guide, /jane@example\.com/);
  assert.doesNotMatch(guide, /wexford/);
});

test("with the grant, Gemini polishes the wording", async (t) => {
  const text = JSON.stringify([{ step: 2, text: "Type their address", note: "" }]);
  const answer = JSON.stringify({ candidates: [{ content: { parts: [{ text }] } }] });
  const [gemini, team] = [await serve(t, (_, response) => response.end(answer)), await clikta.serveTeam(t)];
  const grant = local(block("clikta.md#editing toml"), { "https://generativelanguage.googleapis.com": gemini.url });
  const policy = `${grant}settings = { gemini_url = "${gemini.url}", density = 1 }`;
  const host = await startClikta(t, { policy, env: { GEMINI_API_KEY: "stand-in-key" } });
  const { recordingId, files } = await clikta.recordInviting(host, team);
  await host.call("clikta_edit_recording", { recordingId, polish: true });
  assert.match(read(files.markdown), /## 2\. Type their address/);
  assert.equal(gemini.requests[0].headers["x-goog-api-key"], "stand-in-key");
});
