// Playbooks that are run from their files, as in a repository.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { runBacklot, startHost } from "../support/backlot.mjs";
import { batchIdIn, fileWith, startDesk } from "./desk.mjs";
import { add, startSite, written } from "./support.mjs";

test("backlot run with a path", async (t) => {
  const [desk, host] = [await startDesk(t), await startHost(t)];
  const content = JSON.stringify(desk.playbook);
  const file = fileWith("add-member.json", content);
  const command = (...words) => runBacklot(["run", ...words], { home: host.home, cwd: path.dirname(file) });
  t.beforeEach(() => void (desk.members = []));

  await t.test("it writes neither the file nor the library, and --json gives what a client gets", async () => {
    const { status, stdout, stderr } = await command("./add-member.json", "full_name=Ada", "--json");
    assert.equal(status, 0, stderr);
    const result = JSON.parse(stdout);
    assert.deepEqual(result, await host.call("get_run_result", { run_id: result.run_id }));
    assert.deepEqual([result.status, result.effect, desk.members], ["succeeded", "done", ["Ada|none"]]);
    assert.deepEqual([fs.readFileSync(file, "utf8"), (await host.call("list_playbooks")).total], [content, 0]);
    assert.deepEqual((await host.call("list_runs")).runs[0].parameters, { full_name: "Ada", zip: "none" });
  });

  await t.test("a failure is JSON too, also where no run began", async () => {
    desk.refused.add("Bo");
    for (const [words, effect, cause] of [
      [["add-member.json", "full_name=Bo"], "partial", /422/],
      [[file], "none", /"full_name" is missing/],
      [["./gone.json"], "none", /gone\.json cannot be read/],
      [[fileWith("cut.json", content.slice(0, 40))], "none", /cut\.json: .*line 1/],
      [[file, "full_name=Cy", "--with", fileWith("other.json", "[]")], "none", /other\.json: /],
    ]) {
      const { status, stdout } = await command(...words, "--json");
      const result = JSON.parse(stdout);
      assert.deepEqual([status, result.status, result.effect], [1, "failed", effect]);
      assert.match(result.error, cause);
    }
    assert.deepEqual(desk.members, []);
  });

  await t.test("another playbook comes from its file too", async () => {
    const steps = ["Ada", "Bo Chen"].map((full_name) => ({
      action: "run",
      playbook: "Add member",
      parameters: { full_name },
    }));
    const both = fileWith("both.json", JSON.stringify({ format: "backlot-flow", version: 3, steps }));
    assert.match((await command(both)).stderr, /Add member/);
    const { status, stderr } = await command(both, "--with", file);
    assert.deepEqual([status, desk.members], [0, ["Ada|none", "Bo Chen|none"]], stderr);
  });

  await t.test("a heal is offered as a file to review, and a script gets all that was read", async () => {
    const site = await startSite(t, `<table><tr><th>Name${"<tr><td>A name of some length".repeat(900)}</table>`);
    site.pages += `<button id="keep" onclick="done()">Save changes</button>`;
    const target = { role: "button", name: "Save", tag: "button", attributes: { id: "keep" } };
    const steps = [
      { action: "read_table", as: "rows", target: { role: "table" } },
      { action: "click", target },
    ];
    const text = JSON.stringify(written(site.url, steps, { version: 3 }));
    const own = fileWith("send.json", text);
    const { proposed, outputs, error } = JSON.parse((await command(own, "--json")).stdout);
    assert.deepEqual([outputs.data.rows.length, fs.readFileSync(own, "utf8")], [900, text], error);
    assert.equal(JSON.parse(fs.readFileSync(proposed, "utf8")).steps[2].target.name, "Save changes");
  });

  await t.test("a name with a slash or a dot is still a name", async () => {
    await add(host, "In/out v1.2", desk.playbook);
    assert.match((await command("In/out v1.2", "full_name=Cy")).stdout, /^Run \w+ succeeded/);
  });

  await t.test("a batch is resumed without the file", async () => {
    const other = await startDesk(t, { button: "Delete" });
    const words = [
      fileWith("remove.json", JSON.stringify(other.playbook)),
      "--each",
      fileWith("a.csv", "full_name\nDi"),
    ];
    const { stderr } = await command(...words);
    assert.equal((await command("--resume", batchIdIn(stderr), "--confirm")).status, 0);
    assert.deepEqual(other.members, ["Di|none"]);
  });

  await t.test("a tool that the policy has switched off is not reached through the command", async () => {
    const without = (tool, ...words) =>
      runBacklot(["run", file, ...words], { policy: `[plugins.playbook-replay]\ndisabled_tools = ["${tool}"]` });
    assert.match((await without("run_task", "full_name=Ada")).stderr, /no tool "run_task"/);
    assert.match(
      (await without("run_batch", "--each", fileWith("a.csv", "full_name\nDi"))).stderr,
      /no tool "run_batch"/,
    );
    assert.deepEqual(desk.members, []);
  });
});
