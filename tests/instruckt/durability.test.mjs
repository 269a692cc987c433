// No note is lost: to other writers, to kills, or to the size of the file.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";

import { startHost } from "../support/backlot.mjs";
import {
  dataUrl,
  note,
  pending,
  png,
  readNotes,
  result,
  startNotes,
  startServer,
  storedNote,
  writeNotes,
} from "./support.mjs";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test("200 posts at once all survive, beside resolves from a second host", async (t) => {
  const { host, route } = await startNotes(t);
  const second = await startHost(t, { project: host.project });
  await writeNotes(
    host.project,
    many(50, (index) => storedNote(`old${index}`)),
  );

  const [posted] = await Promise.all([
    Promise.all(many(200, (index) => route.add({ comment: `Note ${index}` }))),
    Promise.all(many(50, (index) => second.call("resolve", { id: `old${index}` }))),
  ]);

  const stored = await readNotes(host.project);
  const words = (notes) => notes.map(({ id, comment }) => `${comment} ${id}`).sort();
  assert.equal(stored.length, 250);
  assert.deepEqual(words(stored.filter((note) => !note.resolved)), words(posted));
});

test("through 100 kills during writes, the file parses and holds every acknowledged note", async (t) => {
  const { host } = await startNotes(t);
  await writeNotes(
    host.project,
    many(300, (index) => storedNote(`old${index}`)),
  );
  const acknowledged = [];
  const screenshot = dataUrl(png(8, 8));

  for (let kill = 0; kill < 100; kill++) {
    const up = await startServer(t, host);
    // Three writers keep a write under way until the host dies.
    const post = () => up.route.send("POST", "", note({ screenshot })).catch(() => null);
    const keepPosting = async () => {
      for (let answer; (answer = await post());) {
        assert.equal(answer.status, 201);
        acknowledged.push(answer.body.id);
      }
    };
    acknowledged.push((await up.route.add({ screenshot })).id);
    const writers = Promise.all(many(3, keepPosting));
    await delay((kill * 7) % 30);
    up.child.kill("SIGKILL");
    await Promise.all([up.done, writers]);

    const stored = new Set((await readNotes(host.project)).map((note) => note.id));
    assert.deepEqual(
      acknowledged.filter((id) => !stored.has(id)),
      [],
      `after kill ${kill + 1}`,
    );
  }

  const folder = join(host.project, ".instruckt");
  const pictured = (await readNotes(host.project)).filter((note) => note.screenshot);
  assert.ok(pictured.every((note) => existsSync(join(folder, "screenshots", note.screenshot))));
  const litter = (await readdir(folder)).length;
  t.diagnostic(`${acknowledged.length} notes acknowledged, ${pictured.length} stored, ${litter} entries in the folder`);
  assert.ok(litter < 10, "half-written copies must not pile up");
});

test("with 10,000 notes, a post, a poll and the tools work within the default limits", async (t) => {
  const { host, route } = await startNotes(t);
  await writeNotes(
    host.project,
    many(10_000, (index) => storedNote(`n${index}`, { url: `/page/${index % 100}` })),
  );
  const { id } = await route.add({ url: "/new" });
  assert.equal((await route.list()).length, 10_001);
  assert.equal((await route.list("?status=pending&page=/page/7")).length, 100);

  const { json, remark } = await result(host, "get_all_pending");
  assert.match(remark, new RegExp(`There are ${10_001 - json.length} more`));
  assert.equal((await pending(host, { page: "/new" }))[0].id, id);
  await host.call("resolve", { id });
  assert.deepEqual(await pending(host, { page: "/new" }), []);
});
