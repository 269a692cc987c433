// A batch on a pool of browsers.

import assert from "node:assert/strict";
import { test } from "node:test";

import { runBacklot, startHost, until } from "../support/backlot.mjs";
import { startBrowser } from "../support/browser.mjs";
import { fates, gate, members, PASSWORD, runBatch, startDesk } from "./desk.mjs";
import { startPool, TOKEN } from "./pool.mjs";
import { add, assertStatus, withSettings } from "./support.mjs";

async function start(t, endpoint) {
  const desk = await startDesk(t, { needsLogin: true });
  const policy = withSettings({ batch_at_once: 3 });
  const host = await startHost(t, { policy, env: { BACKLOT_BROWSER_ENDPOINT: endpoint } });
  await add(host, "Add member", desk.playbook);
  const run = (rows) => runBatch(host, { playbook: "Add member", rows, parameters: { login_password: PASSWORD } });
  return { desk, run };
}

test("a batch on a pool", async (t) => {
  const pool = await startPool(t, 3);
  const { desk, run } = await start(t, `${pool.url}?token=${TOKEN}`);
  const { rows, saved } = members(8);
  t.beforeEach(() => void Object.assign(desk, { members: [], sessions: [], onForm() {}, onSave() {} }));

  await t.test("each worker has a browser, signs in there, and gives it back", async () => {
    const three = gate();
    desk.onSave = () => desk.members.length > 1 && (desk.members.length === 4 && three.open(), three);
    assertStatus(await run(rows), "succeeded");
    assert.deepEqual([desk.members.toSorted(), desk.logins, new Set(desk.sessions).size], [saved, 3, 3]);
    await until(() => pool.taken.size === 1);
  });

  await t.test("a browser that is lost is replaced, and its row is repeated only if it had sent nothing", async () => {
    pool.size = 1;
    const lose = () => [...pool.taken].forEach((it) => it());
    desk.onForm = () => desk.members.length === 2 && ((desk.onForm = () => {}), lose());
    desk.onSave = (name) => name === "Member 5" && lose();
    const result = await run(rows);
    assert.deepEqual(desk.members, saved);
    assert.deepEqual(fates(result), Array(8).fill("succeeded done").with(4, "failed unknown"));
    assert.equal(new Set(desk.sessions).size, 3);
  });

  await t.test("a pool that refuses is named without its token", async () => {
    const env = { BACKLOT_BROWSER_ENDPOINT: `${pool.url}?token=wrong-4410` };
    const { stderr } = await runBacklot(["sign-in", "--url", desk.url], { env });
    assert.match(stderr, /No browser answers at .*401/);
    assert.doesNotMatch(stderr, /wrong-4410/);
  });
});

test("one browser at an http address is shared by all workers, with its login", async (t) => {
  const { endpoint } = await startBrowser(t);
  const { desk, run } = await start(t, `http://${new URL(endpoint).host}`);
  const { rows, saved } = members(5);
  assertStatus(await run(rows), "succeeded");
  assert.deepEqual([desk.members.toSorted(), desk.logins], [saved, 1]);
});
