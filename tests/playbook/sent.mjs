// What must hold of the writes of a task in any real app. The app's own data judges.

import assert from "node:assert/strict";
import { join } from "node:path";

import { filesHolding } from "../support/backlot.mjs";
import { run } from "./support.mjs";

const holds = ({ fields }, value) => Object.values(fields).includes(value);

/**
 * Runs a playbook three times through `proxy`, in subtests, on a host that is signed in there.
 *
 * `values` has what each run gives one parameter, which the task's first write carries, and `valuesWith` adds the other
 * parameters. In the `swapped` run the page sends `wrong` instead. `data` lists what the app holds in that field.
 * `secrets` are the names of those that the proxy must have seen, so that the search for them means something.
 */
export async function checkWrites(t, { host, playbook, proxy, values, wrong, valuesWith, data, secrets }) {
  const results = [];
  async function replay(value, more) {
    const result = await run(host, playbook.name, valuesWith(value), { base_url: proxy.url, confirm: true, ...more });
    // A run that paused would keep the next one waiting for its turn.
    await host.call("cancel_run", { run_id: result.run_id });
    results.push(result);
    return { ...result, story: JSON.stringify(result, null, 1) };
  }

  await t.test("a wrong value that the page sends does not arrive", async (t) => {
    const before = await data();
    proxy.swap = { right: values.swapped, wrong };
    t.after(() => (proxy.swap = undefined));
    const { status, effect, error, writes, story } = await replay(values.swapped);
    assert.deepEqual(await data(), before);
    assert.deepEqual([status, effect], ["failed", "none"], story);
    assert.ok(error.includes(values.swapped) && error.includes(wrong), story);
    assert.ok(
      writes.some((write) => holds(write, wrong)),
      story,
    );
    assert.deepEqual(new Set(writes.map(({ sent }) => sent)), new Set([false]), story);
  });

  await t.test("a dry run shows what it would send, and changes nothing", async () => {
    const before = await data();
    const { status, effect, writes, story } = await replay(values.rehearsed, { dry_run: true });
    assert.deepEqual(await data(), before);
    assert.deepEqual([status, effect], ["rehearsed", "none"], story);
    assert.equal(writes.find((write) => holds(write, values.rehearsed))?.sent, false, story);
  });

  await t.test("a right value arrives, and the run has the proof", async () => {
    const { status, effect, writes, story } = await replay(values.right);
    assert.equal((await data()).at(-1), values.right, story);
    assert.deepEqual([status, effect], ["succeeded", "done"], story);
    assert.ok(
      writes.some((write) => holds(write, values.right) && write.sent === true && write.status < 400),
      story,
    );
  });

  await t.test("no token, cookie or password is in the store or in a result", async () => {
    const seen = [...proxy.secrets.values()];
    for (const name of [...secrets, "gateway_session"]) assert.ok(seen.includes(name), `${name} is not among ${seen}`);
    const told = JSON.stringify([results, await host.call("get_playbook", { playbook: playbook.name, full: true })]);
    for (const [secret, name] of proxy.secrets) {
      assert.deepEqual(filesHolding(join(host.home, "stores/playbook-replay"), secret), [], `${name} is stored`);
      assert.ok(!told.includes(secret), `${name} is in a result: ${told}`);
    }
  });
}
