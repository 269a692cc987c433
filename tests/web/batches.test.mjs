// The Batches page: from a dropped file to a report.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { fileWith, gate, PASSWORD, startDesk } from "../playbook/desk.mjs";
import { add } from "../playbook/support.mjs";
import { filesHolding, startHost, until } from "../support/backlot.mjs";
import { audit, openDashboard } from "./browser.mjs";

test("a file is checked, rehearsed, run, cancelled and resumed", async (t) => {
  const { up, page, inner, menu, errors } = await openDashboard(t);
  const host = await startHost(t, { home: up.home, project: up.project });
  const desk = await startDesk(t, { needsLogin: true, button: "Delete" });
  desk.playbook.steps.at(-1).target.destructive = true;
  await add(host, "Remove member", desk.playbook);
  const button = (name) => inner.getByRole("button", { name, exact: true });
  const shows = (text) => inner.getByText(text).first().waitFor();
  const drop = (content) =>
    inner.locator(".drop").evaluate((zone, content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], "members.csv"));
      zone.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer }));
    }, content);

  await menu("Batches").click();
  await drop("who,where\nAda,1");
  await shows("No column has the name of a parameter");
  await drop("Full name;Zip\nAda;1\n;2\nBo;3;4");
  await shows('Row 2 (line 3): The parameter "full_name" is missing');
  assert.ok(await button("Run 3 rows").isDisabled());
  await audit(page, "batches-faults");

  const names = ["<b>Ada</b>", "Bo", "Cy", "Di"];
  const file = fileWith("members.csv", `Full name,Team\n${names.map((name) => `${name},Sales`).join("\n")}`);
  await inner.locator("[type=file]").setInputFiles(file);
  await shows("All 4 rows are ready");
  await shows(names[0]);
  await inner.getByRole("textbox", { name: "zip" }).fill("007");
  await inner.getByText("Sign in for me").click();
  await inner.getByLabel("login_password").fill(PASSWORD);
  await inner.getByLabel("Do it for all rows").check();
  await audit(page, "batches-ready");
  await button("Dry run").click();
  await shows("4 rehearsed");
  assert.deepEqual(desk.members, []);

  const answered = gate();
  desk.refused.add("Bo");
  desk.onSave = (name) => name === "Cy" && answered;
  await button("Run 4 rows for real").click();
  await shows("1 succeeded · 1 failed · 2 to go");
  await until(() => desk.members.length === 2);
  await button("Cancel the batch").click();
  await shows("It ends with the rows that are under way");
  answered.open();
  await shows("1 row had no effect");
  await audit(page, "batch-cancelled");
  await button("Resume").click();
  await shows("3 succeeded · 1 failed · 0 not run");
  assert.deepEqual(desk.members, ["<b>Ada</b>|007", "Cy|007", "Di|007"]);

  const downloaded = page.waitForEvent("download");
  await inner.getByRole("link", { name: "Report as CSV" }).click();
  assert.match(
    fs.readFileSync(await (await downloaded).path(), "utf8"),
    /\n2,3,failed,partial,.*Bo,007\n3,4,succeeded/,
  );
  await inner.getByRole("link", { name: "Failed (1)" }).click();
  await inner.locator("#row-1").waitFor({ state: "detached" });
  await inner.getByRole("link", { name: "Row 2" }).click();
  await shows("What was sent");
  await menu("Batches").click();
  await shows("4 rows of members.csv · dry run");
  await audit(page, "batches");
  assert.deepEqual([errors, filesHolding(path.join(up.home, "stores"), PASSWORD)], [[], []]);
});
