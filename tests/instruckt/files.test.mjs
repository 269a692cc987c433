// The project's folder: files that others wrote, damage, and the settings that move things.

import assert from "node:assert/strict";
import { copyFile, readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";

import {
  dataUrl,
  note,
  notesFile,
  pending,
  png,
  readNotes,
  result,
  startNotes,
  storedNote,
  writeNotes,
} from "./support.mjs";

const { host, route } = await startNotes({ after });
const sample = await readFile(new URL("../formats/instruckt-annotations.json", import.meta.url), "utf8");

const savedAs = { "as it was written": sample, "with a BOM and CRLF": `\ufeff${sample.replaceAll("\n", "\r\n")}` };
for (const [how, content] of Object.entries(savedAs)) {
  test(`an existing file opens ${how}, and keeps what we do not know`, async () => {
    const [first, second, third] = JSON.parse(sample);
    await writeNotes(host.project, content);
    assert.deepEqual(await pending(host), [first, third]);
    assert.equal(await readFile(notesFile(host.project), "utf8"), content, "reading changes nothing");

    await host.call("resolve", { id: first.id });
    const added = await route.add();
    const [resolved, ...rest] = await readNotes(host.project);
    assert.deepEqual(resolved, { ...first, resolved: true, resolved_by: "agent", resolved_at: resolved.resolved_at });
    assert.deepEqual([rest[0], rest[1], rest[2].id], [second, third, added.id]);
  });
}

test("a JPEG that instruckt-mcp named .png is given as a JPEG", async () => {
  await writeNotes(host.project, [storedNote("old", { screenshot: "old.png" })]);
  await copyFile(
    new URL("pages/swatch.jpg", import.meta.url),
    join(host.project, ".instruckt", "screenshots", "old.png"),
  );
  assert.equal((await result(host, "get_screenshot", { id: "old" })).pictures[0].mimeType, "image/jpeg");
});

test("dismissing deletes no file that a note's screenshot field points at", async () => {
  await writeNotes(host.project, [storedNote("odd", { screenshot: "../annotations.json" }), storedNote("kept")]);
  await route.patch("odd", { status: "dismissed" });
  assert.deepEqual(await readNotes(host.project), [storedNote("kept")]);
});

test("a damaged file is reported and never overwritten", async () => {
  for (const content of [sample.slice(0, 400), "", '{"annotations": []}', "[1]", `<<<<<<< HEAD\n${sample}`]) {
    await writeNotes(host.project, content);
    const errors = [
      await host.fail("get_all_pending", {}),
      await host.fail("resolve", { id: "any" }),
      (await route.list()).error,
      (await route.send("POST", "", note())).body.error,
      (await route.patch("any", { status: "dismissed" })).body.error,
    ];
    for (const error of errors) assert.match(error, /annotations\.json is damaged: .+ Repair it/);
    assert.equal(await readFile(notesFile(host.project), "utf8"), content);
  }
});

test("the settings dir and route move the folder and the routes", async (t) => {
  const policy = '[plugins.instruckt]\nsettings = { dir = "notes/ui", route = "/feedback/notes//" }\n';
  const moved = await startNotes(t, { policy, route: "/feedback/notes" });
  const { id } = await moved.route.add({ screenshot: dataUrl(png(4, 4)) });
  assert.equal((await moved.route.patch(id, { comment: "Moved" })).status, 200);
  assert.equal((await pending(moved.host))[0].comment, "Moved");
  assert.deepEqual(await readdir(moved.host.project), ["notes"]);
  assert.deepEqual(await readdir(join(moved.host.project, "notes", "ui", "screenshots")), [`${id}.png`]);
  assert.equal((await fetch(`${moved.route.url}/${id}.png`)).status, 200);
  assert.equal((await fetch(`${moved.origin}/api/annotations`)).status, 404);
});

test("the policy can let another origin call", async (t) => {
  const policy = '[plugins.instruckt.routes]\nmount = "/api"\norigins = ["https://shop.test"]\n';
  const named = await startNotes(t, { policy });
  await named.route.add({}, { origin: "https://shop.test" });
  assert.equal((await named.route.send("GET", "", undefined, { origin: "https://other.test" })).status, 403);
});
