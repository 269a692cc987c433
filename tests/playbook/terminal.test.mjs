// The commands that ask a person, run in a pseudo-terminal.

import assert from "node:assert/strict";
import { test } from "node:test";

import { runBacklot, startHost } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";
import { answer } from "../support/terminal.mjs";
import { add, click, IMPATIENT, startSite, written } from "./support.mjs";

test("backlot run asks before a destructive step, and for a lost one", async (t) => {
  const site = await startSite(
    t,
    ["Delete", "Dispatch"].map((name) => `<button onclick="done('${name}')">${name}</button>`).join(""),
  );
  const host = await startHost(t, { policy: IMPATIENT });
  for (const name of ["Delete", "Dispatch all"]) await add(host, name, written(site.url, [click(name)]));
  const run = (playbook, question, line) => answer(t, ["run", playbook], { home: host.home }, question, () => line);

  assert.equal((await run("Delete", /Go ahead\? \(yes\/no\)/, "no")).status, 1);
  assert.deepEqual(site.effects, []);
  assert.equal((await run("Delete", /Go ahead/, "Yes")).status, 0);
  const helped = await run("Dispatch all", /1\. button "Dispatch".*Type a number/s, "1");
  assert.match(helped.stdout, /succeeded.*was healed/s);
  assert.deepEqual(site.effects, ["Delete", "Dispatch"]);
});

test("backlot sign-in holds a window open until Enter, and says so where there is none", async (t) => {
  const [site, person] = [await startSite(t, "<h1>Sign in</h1>"), await startPerson(t)];
  const args = ["sign-in", "--url", site.url];
  const { status, stdout } = await answer(t, args, { env: person.env }, /press Enter here/, () =>
    person.tabAt(site.url).then(() => ""),
  );
  assert.deepEqual([status, /will use this login/.test(stdout)], [0, true]);
  assert.match((await runBacklot(args)).stderr, /no window to sign in with/);
});
