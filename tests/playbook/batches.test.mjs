// One playbook for many rows. The site's own list says what was done.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { filesHolding, runBacklot, spawnBacklot, startHost, tempDir, until } from "../support/backlot.mjs";
import { batchIdIn, batchResult, fates, fileWith, gate, members, PASSWORD, runBatch, startDesk } from "./desk.mjs";
import { add, assertStatus, click, fill, startSite, startStudio, withSettings, written } from "./support.mjs";

const playbook = "Add member";
const [DONE, PENDING] = ["succeeded done", "pending none"];

async function start(t, { settings = {}, policy = "", ...options } = {}) {
  const desk = await startDesk(t, options);
  const host = await startHost(t, { policy: policy + withSettings({ patience_seconds: 5, ...settings }) });
  await add(host, playbook, desk.playbook);
  return { desk, host, command: (...words) => runBacklot(["run", ...words], { home: host.home }) };
}

test("rows from a client", async (t) => {
  const folder = tempDir();
  const policy = `[plugins.playbook-replay]\nfolders = { sheets = { path = ${JSON.stringify(folder)} } }\n`;
  const { desk, host } = await start(t, { policy, settings: { batch_failures: 3 } });
  t.beforeEach(() => void (desk.members = []));

  await t.test("every row is checked before the first is run", async () => {
    const rows = [{ full_name: "Ada" }, { zip: "1" }, { full_name: ["Cy"] }];
    const refusal = await host.fail("run_batch", { playbook, rows });
    assert.match(refusal, /Row 2: The parameter "full_name" is missing\.\nRow 3: .*must be text/);
    assert.match(await host.fail("run_batch", { playbook, rows: [] }), /no rows/);
    assert.match(await host.fail("run_batch", { playbook, rows: members(10_001).rows }), /10000 rows at most/);
    assert.match(
      await host.fail("run_batch", { playbook, file: fileWith("a.csv", "full_name\nAda") }),
      /grant its folder/,
    );
    assert.match(await host.fail("get_batch_result", { batch_id: "../runs" }), /no batch/);
    assert.equal((await host.call("list_runs")).total, 0);
  });

  await t.test("each row is a run, and one that is refused does not hold up the others", async () => {
    desk.refused.add("Bo");
    const rows = [{ "Full Name": "Ada", zip: "007", age: 3 }, { "full name": "Bo" }, { full_name: "Cy" }];
    const result = await runBatch(host, { playbook, rows, parameters: { zip: "1" } });
    assert.deepEqual(desk.members, ["Ada|007", "Cy|1"]);
    assert.deepEqual(fates(result), [DONE, "failed partial", DONE]);
    assert.deepEqual([result.status, result.counts], ["failed", { total: 3, succeeded: 2, failed: 1, pending: 0 }]);
    assert.match(result.rows[1].error, /422/);
    assert.match(result.notes[0], /ignored: "age"/);
    assert.match(
      fs.readFileSync(result.report, "utf8"),
      /^row,line,status,effect,run_id,error,full_name,zip\n1,,succeeded/,
    );
    const last = await host.call("get_run_result", { run_id: result.rows[2].run_id });
    assert.deepEqual(
      last.writes.map(({ fields }) => fields.name),
      ["Cy"],
    );
    const [newest] = (await host.call("list_runs")).runs;
    assert.deepEqual([newest.parameters, newest.batch_id], [{ full_name: "Cy", zip: "1" }, result.batch_id]);
    const later = await host.call("get_batch_result", { batch_id: result.batch_id, offset: 2 });
    assert.deepEqual(later.rows, result.rows.slice(2));
  });

  await t.test("a dry run of a file in a granted folder sends nothing", async () => {
    fs.writeFileSync(path.join(folder, "a.jsonl"), '{"full_name": "Ada"}\n\n{"full_name": "Cy", "zip": 12}\n');
    const result = await runBatch(host, { playbook, file: "sheets/a.jsonl", dry_run: true });
    assertStatus(result, "rehearsed");
    assert.deepEqual([fates(result), result.rows[1].line], [["rehearsed none", "rehearsed none"], 3]);
    assert.deepEqual(desk.members, []);
  });

  await t.test("it stops after failures in a row, and a resume runs the rest", async () => {
    const { rows, saved } = members(6);
    desk.refused = new Set(["Member 2", "Member 3", "Member 4"]);
    const stopped = await runBatch(host, { playbook, rows });
    assert.match(stopped.error, /stopped after 3 failures in a row/);
    assert.deepEqual([fates(stopped).slice(3), stopped.resumable], [["failed partial", PENDING, PENDING], 2]);
    desk.refused.clear();
    const resume = stopped.batch_id;
    assert.match(await host.fail("run_batch", { resume, rows: rows.toReversed() }), /Row 1 is not as it was/);
    assert.match(await host.fail("run_batch", { resume, dry_run: true }), /no dry run/);
    assert.equal((await runBatch(host, { resume })).counts.succeeded, 3);
    assert.deepEqual(desk.members, [saved[0], saved[4], saved[5]]);
  });

  await t.test("a cancelled batch finishes the row under way, and is resumed only once at a time", async () => {
    const [{ rows, saved }, answered] = [members(3), gate()];
    desk.onSave = () => answered;
    const { batch_id } = await host.call("run_batch", { playbook, rows });
    await until(() => desk.members.length === 1);
    assert.match(await host.fail("run_batch", { resume: batch_id }), /still running/);
    const cancelling = host.call("cancel_run", { run_id: batch_id });
    await until(async () => (await host.call("get_batch_result", { batch_id })).message?.includes("under way"));
    answered.open();
    assert.deepEqual([(await cancelling).status, fates(await cancelling)], ["cancelled", [DONE, PENDING, PENDING]]);

    const other = await startHost(t, { home: host.home });
    const held = gate();
    desk.onForm = () => held;
    const answers = await Promise.all([host, other].map((it) => it.result("run_batch", { resume: batch_id })));
    assert.deepEqual(answers.map(({ isError }) => Boolean(isError)).sort(), [false, true]);
    held.open();
    assertStatus(await batchResult(host, batch_id), "succeeded");
    assert.deepEqual(desk.members, saved);
  });
});

test("several rows go at once after the first has signed in, and no secret is stored", async (t) => {
  const { desk, host } = await start(t, { needsLogin: true, settings: { batch_at_once: 3 } });
  const { rows, saved } = members(7);
  const walled = await runBatch(host, { playbook, rows });
  assert.match(walled.error, /Row 1: .*sign in.*login_password/);
  assert.equal(walled.counts.pending, 6);

  // No save after the first is answered until three are waiting.
  const three = gate();
  desk.onSave = () => desk.members.length > 1 && (desk.members.length === 4 && three.open(), three);
  assertStatus(
    await runBatch(host, { resume: walled.batch_id, parameters: { login_password: PASSWORD } }),
    "succeeded",
  );
  assert.deepEqual([desk.members.toSorted(), desk.logins], [saved, 1]);
  assert.deepEqual(filesHolding(path.join(host.home, "stores"), PASSWORD), []);
});

test("a batch waits for a person who can see its tab to sign in", async (t) => {
  const [{ host, tabAt }, desk] = [await startStudio(t), await startDesk(t, { needsLogin: true })];
  await add(host, playbook, desk.playbook);
  const { rows, saved } = members(2);
  const { batch_id, status, message } = await runBatch(host, { playbook, rows });
  assert.equal(status, "waiting_for_login");
  assert.match(message, /Sign in there/);
  const page = await tabAt(desk.url);
  await page.fill("[name=password]", PASSWORD);
  await page.keyboard.press("Enter");
  await until(async () => (await batchResult(host, batch_id)).status !== "waiting_for_login");
  assertStatus(await batchResult(host, batch_id), "succeeded");
  assert.deepEqual(desk.members, saved);
});

test("a destructive step needs one confirmation for the whole batch", async (t) => {
  const { desk, host, command } = await start(t, { button: "Delete" });
  const { rows, saved } = members(3);
  // A playbook that was written by hand does not say that it is destructive. Its first row finds that out.
  const asked = await runBatch(host, { playbook, rows });
  assert.match(asked.error, /looks destructive.*confirm: true/);
  assert.deepEqual([fates(asked), desk.members], [["failed none", PENDING, PENDING], []]);
  assertStatus(await runBatch(host, { resume: asked.batch_id, confirm: true }), "succeeded");
  assert.deepEqual(desk.members.splice(0).sort(), saved);

  desk.playbook.steps.at(-1).target.destructive = true;
  const words = [
    fileWith("remove.json", JSON.stringify(desk.playbook)),
    "--each",
    fileWith("a.csv", "full_name\nAda\nBo"),
  ];
  const refused = await command(...words);
  assert.match(refused.stderr, /would be done for 2 rows.*--confirm/);
  assert.deepEqual([refused.status, desk.members], [1, []]);

  const through = [
    "python3",
    "-c",
    "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))",
  ];
  const { child, output, done } = spawnBacklot(["run", ...words], { home: host.home, through, env: { TERM: "xterm" } });
  t.after(() => child.kill());
  await until(() => output.stdout.includes("(yes/no)") || child.exitCode !== null);
  child.stdin.write("yes\n");
  const { status, stdout } = await done;
  assert.deepEqual([status, stdout.match(/yes\/no/g).length, desk.members], [0, 1, ["Ada|none", "Bo|none"]]);
  assert.match(stdout, /░.*\[\d\/2\]/);
});

test("backlot run --each", async (t) => {
  const { desk, host, command } = await start(t);
  t.beforeEach(() => void (desk.members = []));

  await t.test("reads a file as a spreadsheet saves it, and writes a report whose cells stay text", async () => {
    const file = fileWith(
      "a.csv",
      '\ufeffNew members;;\r\n\r\nFULL NAME;Zip;Note\r\n"=Ada; A";00123;x\r\n;;\r\nZoë;;\r\n',
    );
    const report = path.join(tempDir(), "report.csv");
    const { status, stdout, stderr } = await command(playbook, "--each", file, "--report", report);
    assert.equal(status, 0, stderr);
    assert.deepEqual(desk.members, ["=Ada; A|00123", "Zoë|none"]);
    assert.match(stdout, /^Batch \w+ of 2 rows, in .* 2 succeeded\.\nThe report: .*report\.csv\n$/);
    assert.match(stderr, /ignored: "Note"[^]*2 of 2 rows/);
    assert.match(
      fs.readFileSync(report, "utf8"),
      /\n1,4,succeeded,done,\w+,,'=Ada; A,00123\n2,6,succeeded,done,\w+,,Zoë,\n$/,
    );
  });

  await t.test("refuses what it could not finish before it begins", async () => {
    const file = fileWith("a.csv", "full_name\nAda");
    for (const [words, cause] of [
      [["--each", file, "--report", file], /is read by this command/],
      [["--each", file, "--report", path.join(file, "../missing/r.csv")], /r\.csv cannot be written/],
      [["--each", file, "--report", `${file}.pdf`], /must end in \.csv or \.json/],
      [["--each", `${file}.gone`], /gone cannot be read/],
      [["--each", fileWith("b.csv", "full_name,zip\nAda,1\nChen, Bo,2")], /Row 2 \(line 3\): It has more cells/],
      [["--each", fileWith("c.csv", Buffer.alloc(17 << 20))], /too large/],
      [["--resume", "0123456789abcdef"], /no batch/],
    ]) {
      const { status, stderr } = await command(playbook, ...words);
      assert.match(stderr, cause);
      assert.equal(status, 1);
    }
    assert.deepEqual(desk.members, []);
  });

  await t.test("Ctrl-C lets the row under way finish, and still reports", async () => {
    const [file, answered] = [fileWith("a.csv", "full_name\nAda\nBo\n"), gate()];
    desk.onSave = () => answered;
    const { child, output, done } = spawnBacklot(["run", playbook, "--each", file, "--json"], { home: host.home });
    t.after(() => child.kill());
    await until(() => desk.members.length === 1);
    child.kill("SIGINT");
    const batch_id = batchIdIn(output.stderr);
    assertStatus(await batchResult(host, batch_id), "cancelled");
    answered.open();
    const { status, stdout } = await done;
    assert.deepEqual([status, fates(JSON.parse(stdout))], [1, [DONE, PENDING]]);
    assert.equal((await command("--resume", batch_id)).status, 0);
    assert.deepEqual(desk.members, ["Ada|none", "Bo|none"]);
  });
});

test("a site that keeps something of one row in its tab gets a new tab for the next", async (t) => {
  const form = `<label>Name <input id="who"></label>
    <button onclick="sessionStorage.used = 1; done(who.value)">Save</button>`;
  const site = await startSite(
    t,
    `<main id="main">${form}</main><script>if (sessionStorage.used) main.remove()</script>`,
  );
  const host = await startHost(t, { policy: withSettings({ patience_seconds: 2 }) });
  await add(host, "Save", written(site.url, [fill("Name", "name"), click("Save")], { parameters: [{ name: "name" }] }));
  const names = ["Ada", "Bo", "Cy", "Di", "Ed"];
  assertStatus(await runBatch(host, { playbook: "Save", rows: names.map((name) => ({ name })) }), "succeeded");
  assert.deepEqual([site.effects, (await host.call("list_runs")).total], [names, names.length + 2]);
});

test("a batch of version 1 opens, with what its rows have read, and is resumed", async (t) => {
  const { desk, host, command } = await start(t);
  const batch_id = "00000000000000b1";
  const folder = path.join(host.home, "stores/playbook-replay/batches", batch_id);
  fs.cpSync(new URL("../formats/playbook-batch-1", import.meta.url), folder, { recursive: true });
  const result = await batchResult(host, batch_id);
  assert.deepEqual(fates(result), [DONE, "failed partial", "interrupted unknown", "interrupted none", PENDING]);
  assert.deepEqual([result.status, result.rows[0].data], ["interrupted", { number: -7, orders: [{ item: "Lamp" }] }]);

  const report = path.join(tempDir(), "report.json");
  assert.equal((await command("--resume", batch_id, "--report", report)).status, 1);
  assert.deepEqual(desk.members, ["Di|00501", "Ed|12"]);
  const { version, rows } = JSON.parse(fs.readFileSync(report));
  assert.deepEqual([version, rows[0].data, rows[4].values], [1, result.rows[0].data, { full_name: "Ed", zip: "12" }]);
  const csv = fs.readFileSync(path.join(folder, "report.csv"), "utf8");
  assert.match(csv, /,data\.number,data\n1,2,succeeded,.*,'-7,"\{""number"":-7,/);
});
