// Starting and ending a recording, what it keeps, and what it must never keep.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { filesHolding, spawnBacklot, startHost, tempDir, until } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";
import { assertStatus, choose, run, startSite, startStudio, type } from "./support.mjs";

const FORM = `<h1>New contact</h1>
  <label>Full name: <input id="n"></label><label>Age <input id="a" type="number"></label>
  <label>Plan <select id="p"><option>Free<option>Pro</select></label>
  <button onclick="console.log('sending'); done(n.value, a.value, p.value)">Save</button>`;

async function fillIn(page) {
  await type(page, "#n", "Ada");
  await type(page, "#a", "36");
  await choose(page, "#p", "Pro");
  await page.click("button");
}

const finished = (host, job_id) =>
  until(async () => {
    const status = await host.call("get_recording_status", { job_id });
    return status.status !== "recording" && status;
  });

test("a recording", async (t) => {
  const { host, record, tabAt } = await startStudio(t);

  await t.test("becomes steps, typed parameters and criteria, with a keyframe for each step", async (t) => {
    const site = await startSite(t, FORM);
    const { status, playbook } = await record(
      { name: "Add contact", start_url: site.url, purpose: "Adds one.", video: true },
      async (page) => {
        await page.locator("backlot-badge").waitFor({ state: "attached" });
        // An action before the first picture has no keyframe. The video's first frame shows when that has been taken.
        await until(() => filesHolding(path.join(host.home, "stores/playbook-replay"), "JFIF").length);
        await fillIn(page);
      },
    );
    assert.deepEqual(
      playbook.steps.map(({ summary }) => summary),
      [
        `Go to ${site.url}`,
        'Type {full_name} into textbox "Full name"',
        'Type {age} into spinbutton "Age"',
        'Choose {plan} in combobox "Plan"',
        'Click button "Save"',
      ],
    );
    assert.deepEqual(playbook.parameters, [
      { name: "full_name", type: "string", description: "Full name", example: "Ada" },
      { name: "age", type: "number", description: "Age", example: "36" },
      { name: "plan", type: "enum", description: "Plan", example: "Pro", options: ["Free", "Pro"] },
    ]);
    assert.deepEqual(playbook.success_criteria, [{ type: "message", text: "Saved." }]);
    assert.equal(playbook.description, "Adds one.");
    assert.equal(status.recording_mcp_path, "/mcp/playbook-replay/add_contact");
    const { steps } = await host.call("get_playbook", { playbook: "add contact", full: true });
    for (const { keyframe } of steps.slice(1)) {
      assert.equal(fs.readFileSync(path.join(status.files.keyframes, path.basename(keyframe))).readUint16BE(), 0xffd8);
    }
    await host.call("delete_playbook", { playbook: "Add contact" });
    assert.ok(!fs.existsSync(status.files.keyframes));
  });

  await t.test("ends when its tab is closed, is named after the task, and never replaces a namesake", async (t) => {
    const site = await startSite(t, FORM);
    for (const name of ["New contact: Save", "New contact: Save 2"]) {
      const { job_id } = await host.call("start_recording", { start_url: site.url });
      const page = await tabAt(site.url);
      await fillIn(page);
      await page.close();
      assert.equal((await finished(host, job_id)).playbook, name);
      assert.equal((await host.call("stop_recording", { job_id })).playbook, name);
    }
  });

  await t.test("starts at the address that was asked for, not where the site sent it", async (t) => {
    const site = await startSite(t, {
      "/": (_, response) => void response.writeHead(302, { location: "/form?visit=81" }).end(),
      "/form": FORM,
    });
    const { playbook } = await record({ start_url: site.url }, fillIn);
    assert.equal(playbook.steps[0].url, site.url);
  });

  await t.test("keeps no password, code or card number, even where the page repeats them", async (t) => {
    const secrets = ["Plum-anchor-7781", "904417", "4242424242424242"];
    const site = await startSite(
      t,
      `<h1>New account</h1><label>New password <input id="a" type="password"></label><label>Verification code <input
        id="b"></label>
      <label>Reference <input id="c"></label><button onclick="a.type = 'text';
        const all = [a.value, b.value, c.value].join(' '); console.log(all);
      fetch('/echo/' + a.value); document.title = all; history.pushState(0, '', '?p=' + a.value); did(all);
        outcome.textContent = 'Saved ' + all">Create</button>`,
    );
    const { playbook } = await record(
      { name: "Secrets", start_url: site.url, trace: true, video: true },
      async (page) => {
        for (const [index, field] of ["#a", "#b", "#c"].entries()) await type(page, field, secrets[index]);
        await page.click("button");
      },
    );
    assert.deepEqual(
      playbook.parameters.map(({ type, example }) => [type, example]),
      Array(3).fill(["secret", undefined]),
    );
    const fresh = ["Fern-copper-1204", "551902", "5555555555554444"];
    const result = await run(
      host,
      "Secrets",
      Object.fromEntries(playbook.parameters.map(({ name }, index) => [name, fresh[index]])),
    );
    assertStatus(result, "succeeded");
    assert.deepEqual(site.effects, [secrets.join(" "), fresh.join(" ")]);
    for (const secret of [...secrets, ...fresh]) {
      assert.deepEqual(filesHolding(host.home, secret), []);
      assert.ok(!(host.stderr() + JSON.stringify(result)).includes(secret));
    }
  });

  await t.test("that cannot start says why", async (t) => {
    assert.match(await host.fail("start_recording", { start_url: "file:///etc/hosts" }), /start_url.*not an http/);
    assert.match(await host.fail("start_recording", { name: " " }), /name/);
    const site = await startSite(t, { "/": (request) => void request.socket.destroy() });
    assert.match(await host.fail("start_recording", { start_url: site.url }), /ERR_EMPTY_RESPONSE/);
    for (const job_id of ["../runs", "0123456789abcdef"])
      assert.match(await host.fail("get_recording_status", { job_id }), /no recording/);
    const { job_id } = await host.call("start_recording", {});
    assert.match((await host.call("stop_recording", { job_id })).error, /Nothing was done/);
  });
});

test("an upload and a download are recorded, and a run takes and gives files", async (t) => {
  const granted = tempDir();
  for (const name of ["old.txt", "new.txt"]) fs.writeFileSync(path.join(granted, name), `text of ${name}`);
  const { host, record } = await startStudio(t, {
    policy: `[plugins.playbook-replay]\nfolders = { papers = { path = ${JSON.stringify(granted)} } }`,
  });
  const site = await startSite(t, {
    "/": `<input type="file" id="f" hidden onchange="f.files[0].text().then(did)"><button
      onclick="f.click()">Attach</button> <a href="/receipt">Receipt</a>`,
    "/receipt": (_, response, { effects }) =>
      void response.writeHead(200, { "content-disposition": 'attachment; filename="receipt.csv"' }).end(effects.at(-1)),
  });
  const { playbook } = await record({ name: "Files", start_url: site.url }, async (page) => {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("button")]);
    await chooser.setFiles(path.join(granted, "old.txt"));
    await until(() => site.effects.length);
    await page.click("a");
    await until(() => filesHolding(path.join(host.home), '"type":"download"').length);
  });
  assert.deepEqual(
    playbook.steps.map(({ action }) => action),
    ["navigate", "upload", "click"],
  );
  assert.match(
    await host.fail("run_task", { playbook: "Files", parameters: { attach: import.meta.filename } }),
    /"attach".*none of the folders/,
  );
  const result = await run(host, "Files", { attach: path.join(granted, "new.txt") });
  assertStatus(result, "succeeded");
  assert.deepEqual(
    result.outputs.downloads.map((file) => [path.basename(file), fs.readFileSync(file, "utf8")]),
    [["receipt.csv", "text of new.txt"]],
  );
});

test("an unfinished recording of the first version of the format becomes a playbook", async (t) => {
  const [host, job_id] = [await startHost(t), "00000000000000b1"];
  const folder = path.join(host.home, "stores/playbook-replay/recordings", job_id);
  fs.cpSync(new URL("../formats/playbook-recording-1", import.meta.url), folder, { recursive: true });
  const { status, parameters, warning } = await host.call("get_recording_status", { job_id });
  assert.deepEqual([status, parameters], ["done", ["full_name"]]);
  assert.match(warning, /cut short/);
});

test("backlot record", async (t) => {
  const person = await startPerson(t);

  await t.test("ends on Enter, with a video and a trace", async (t) => {
    const site = await startSite(t, FORM);
    const command = spawnBacklot(
      ["record", "--url", site.url, "--name", "By command", "--video", "--trace", "--no-upload"],
      { env: person.env },
    );
    t.after(() => command.child.kill());
    await until(() => command.output.stderr.includes("press Enter"));
    await fillIn(await person.tabAt(site.url));
    command.child.stdin.write("\n");
    const { status, stdout, stderr } = await command.done;
    assert.equal(status, 0, stderr);
    assert.match(stdout, /5\. Click button "Save"[^]*backlot run by_command full_name=… age=… plan=…/);
    const [video, trace] = ["video", "trace"].map((what) => stdout.match(`The ${what}: (.*)`)[1]);
    assert.match(
      execFileSync("ffprobe", ["-v", "error", "-show_streams", video], { encoding: "utf8" }),
      /codec_name=h264/,
    );
    const traced = fs
      .readFileSync(trace, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).what);
    assert.ok(traced.some(({ text }) => text === "sending") && traced.some(({ url }) => url?.endsWith("/did")));
  });

  await t.test("that is killed leaves what was done", async (t) => {
    const site = await startSite(t, FORM);
    const { child, home, output, done } = spawnBacklot(["record", "--url", site.url, "--name", "Cut short"], {
      env: person.env,
    });
    t.after(() => child.kill());
    await until(() => output.stderr.includes("press Enter"));
    await fillIn(await person.tabAt(site.url));
    const journal = await until(() =>
      filesHolding(home, '"text":"Saved."').find((file) => file.endsWith("events.jsonl")),
    );
    child.kill("SIGKILL");
    await done;
    fs.appendFileSync(journal, '{"event":{"ti');
    const { playbooks } = await (await startHost(t, { home })).call("list_playbooks");
    assert.deepEqual(playbooks, [{ name: "Cut short", parameters: ["full_name", "age", "plan"], steps: 5 }]);
  });
});
