// Shown once in the real Django admin, and done for a whole spreadsheet. The app's own database judges.

import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";

import { ADMIN, startDjango } from "../support/apps.mjs";
import { filesHolding, runBacklot, serve, spawnBacklot, tempDir } from "../support/backlot.mjs";
import { IN_SHELL } from "../support/browser.mjs";
import { batchIdIn, workbookWith } from "./desk.mjs";
import { startStudio, type } from "./support.mjs";

/** Passes requests on to an app, and notes the usernames that are sent to be added. `onAnswer` may hold an answer. */
async function startRelay(t, port) {
  const relay = { added: [], onAnswer() {} };
  const { url } = await serve(t, async (request, response) => {
    const [{ method, url: path, headers }, body] = [request, await buffer(request)];
    const isForm = path === "/admin/auth/user/add/";
    if (isForm && method === "POST") relay.added.push(new URLSearchParams(String(body)).get("username"));
    const answered = async (answer) => {
      if (isForm) await relay.onAnswer(method);
      // As in production. The development server would be asked for each file again on every page.
      if (path.startsWith("/static/")) answer.headers["cache-control"] = "max-age=3600";
      pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {});
    };
    const onward = http.request({ host: "127.0.0.1", port, method, path, headers, agent: false }, answered);
    onward.on("error", () => response.destroy()).end(body);
  });
  return Object.assign(relay, { url });
}

test("200 users are made from a spreadsheet, each exactly once, through two kills", async (t) => {
  const [{ host, record }, django] = await Promise.all([startStudio(t), startDjango(t)]);
  const relay = await startRelay(t, django.port);
  const { playbook } = await record(
    { name: "Add a user", start_url: `${relay.url}/admin/auth/user/add/` },
    async (page) => {
      await type(page, "#id_username", ADMIN.username);
      await type(page, "#id_password", ADMIN.password);
      await page.keyboard.press("Enter");
      await page.locator("#id_password1").waitFor();
      await type(page, "#id_username", "ada");
      for (const field of ["#id_password1", "#id_password2"]) await type(page, field, "Heron-marble-9021");
      await page.click("[name=_save]");
      await page.locator("text=was added successfully").waitFor();
    },
  );
  await host.stop();
  relay.added = [];

  const names = Array.from({ length: 200 }, (_, index) => `user${String(index + 1).padStart(3, "0")}`);
  const rows = names.map((name, index) => [name, `Otter-gravel-${7000 + index}`, "Sales"]);
  // Django refuses a name that is taken, and a password that is common.
  rows.splice(30, 0, ["ada", "Otter-gravel-6001", "Sales"]);
  rows.splice(170, 0, ["careless", "password123", "Sales"]);
  const file = workbookWith("users.xlsx", [["New staff"], [], ["Username", "Password", "Team"], ...rows]);
  const [name, secret] = playbook.login_parameters.map((parameter) => parameter.name);
  const words = ["run", "Add a user", `${name}=${ADMIN.username}`, `${secret}=${ADMIN.password}`];
  const options = { home: host.home, env: IN_SHELL };

  /** Kills the command while Django's answer is on its way, once so many users have been sent. */
  async function runUntil(method, count, ...more) {
    const { child, done } = spawnBacklot([...words, "--each", file, ...more], options);
    t.after(() => child.kill());
    relay.onAnswer = (now) => now === method && relay.added.length === count && (child.kill("SIGKILL"), done);
    const { status, stderr } = await done;
    relay.onAnswer = () => {};
    assert.equal(status, null, stderr);
    return batchIdIn(stderr);
  }
  const batch = await runUntil("GET", 60);
  assert.match((await runBacklot([...words, "--resume", batch], options)).stderr, /give users\.xlsx again/);
  await runUntil("POST", 120, "--resume", batch);

  const report = path.join(tempDir(), "report.json");
  const { status, stdout } = await runBacklot(
    [...words, "--each", file, "--resume", batch, "--report", report],
    options,
  );
  assert.deepEqual(
    relay.added,
    rows.map(([username]) => username),
    stdout,
  );
  assert.deepEqual(await django.usernames(), ["admin", "ada", ...names]);
  const others = JSON.parse(fs.readFileSync(report)).rows.filter((row) => row.status !== "succeeded");
  assert.deepEqual(
    others.map(({ row, line, status, effect }) => [row, line, status, effect]),
    [
      [31, 34, "failed", "partial"],
      [120, 123, "interrupted", "unknown"],
      [171, 174, "failed", "partial"],
    ],
  );
  assert.match(stdout, /199 succeeded[^]*Row 31 .*already exists[^]*Row 120 .*Check the site[^]*Row 171 .*too common/);
  assert.equal(status, 1);
  for (const password of [ADMIN.password, "Otter-gravel-"])
    for (const folder of ["stores", "jobs", "audit"])
      assert.deepEqual(filesHolding(path.join(host.home, folder), password), []);
});
