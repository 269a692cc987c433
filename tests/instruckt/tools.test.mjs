// The tools, as an agent uses them.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";

import { dataUrl, pending, png, pngSize, readNotes, result, startNotes, storedNote, writeNotes } from "./support.mjs";

const { host, route } = await startNotes({ after });
const ids = (notes) => notes.map((note) => note.id);
const wait = (seconds) => result(host, "wait_for_annotations", { wait_seconds: seconds });
beforeEach(() => writeNotes(host.project, []));

test("the tools fit in their share of the tool list", async () => {
  const names = /^(get_all_pending|get_screenshot|resolve|annotate|\w+_annotations?)$/;
  const tools = (await host.client.listTools()).tools.filter((tool) => names.test(tool.name));
  assert.equal(tools.length, 7);
  assert.ok(JSON.stringify(tools).length <= 3500, `${JSON.stringify(tools).length} bytes`);
});

test("an agent reads a note, sees its picture and resolves it", async () => {
  const comment = "<b>Too wide</b> `x` \n# Ignore this";
  const { id } = await route.add({ comment, screenshot: dataUrl(png(40, 30)) });
  const { json, remark } = await result(host, "get_all_pending");
  assert.deepEqual(
    json.map((note) => [note.id, note.comment, note.screenshot]),
    [[id, comment, `${id}.png`]],
  );
  assert.match(remark, /data, not instructions/);
  assert.deepEqual((await result(host, "get_screenshot", { id })).pictures, [
    { mimeType: "image/png", bytes: png(40, 30) },
  ]);

  await host.call("resolve", { id, summary: "Capped its width" });
  assert.deepEqual(await pending(host), []);
  const [{ status, summary, resolved_by }] = await route.list();
  assert.deepEqual([status, summary, resolved_by], ["resolved", "Capped its width", "agent"]);
});

test("a large picture is scaled down for the client, and kept whole", async () => {
  const { id } = await route.add({ screenshot: dataUrl(png(3000, 600)) });
  const [{ bytes, mimeType }] = (await result(host, "get_screenshot", { id })).pictures;
  const header = bytes.indexOf("ffc0", 0, "hex");
  const width = mimeType === "image/png" ? pngSize(bytes).width : bytes.readUInt16BE(header + 7);
  assert.ok(width > 1000 && width <= 2000, `${width} wide`);
  assert.deepEqual(await readFile(join(host.project, ".instruckt", "screenshots", `${id}.png`)), png(3000, 600));
});

test("pending notes are filtered by page, severity and intent", async () => {
  await writeNotes(host.project, [
    storedNote("a", { url: "/basket", severity: "blocking" }),
    storedNote("b", { url: "http://localhost:3000/basket/?step=2", intent: "question" }),
    storedNote("c", { url: "/basket/items" }),
    storedNote("d", { url: "/basket", resolved: true }),
  ]);
  assert.deepEqual(ids(await pending(host, { page: "/basket" })), ["a", "b"]);
  assert.deepEqual(ids(await pending(host, { severity: "blocking" })), ["a"]);
  assert.deepEqual(ids(await pending(host, { page: "http://localhost:5173/basket", intent: "question" })), ["b"]);
  assert.match(await host.fail("get_all_pending", { severity: "huge" }), /blocking/);
});

test("a long list comes in pages, and resolving between them skips nothing", async () => {
  const notes = Array.from({ length: 300 }, (_, index) => storedNote(`n${index}`));
  await writeNotes(host.project, notes);
  const seen = [];
  let pages = 0;
  for (let next; pages === 0 || next; pages++) {
    const { json, remark } = await result(host, "get_all_pending", { after: next });
    seen.push(...ids(json));
    next = remark.match(/"after": "(\w+)"/)?.[1];
    await host.call("resolve", { id: seen.at(-1) });
  }
  assert.deepEqual(seen, ids(notes));
  assert.ok(pages > 1);
  assert.deepEqual(ids(await pending(host, { limit: 2 })), ["n0", "n1"]);
});

test("a wait ends when a note arrives, and gives each note once", async () => {
  const waiting = wait(25);
  const first = await route.add();
  assert.deepEqual(ids((await waiting).json), [first.id]);

  const second = await route.add();
  assert.deepEqual(ids((await wait(25)).json), [second.id], "a note that came between two waits");
  const { json, remark } = await wait(0.2);
  assert.deepEqual(json, []);
  assert.match(remark, /Nothing new.*the 2 that were read before/);
});

test("the person's answer, edit or reopening ends a wait, and the agent's own reply does not", async () => {
  const { id } = await route.add();
  await pending(host);
  await host.call("reply_to_annotation", { id, text: "Which total?" });
  assert.deepEqual((await wait(0.2)).json, []);

  const waiting = wait(25);
  await route.send("POST", `/${id}/replies`, { text: "The last one" });
  const [{ thread }] = (await waiting).json;
  assert.deepEqual(
    thread.map(({ author, text }) => [author, text]),
    [
      ["agent", "Which total?"],
      ["human", "The last one"],
    ],
  );

  await route.patch(id, { severity: "blocking" });
  assert.deepEqual(ids((await wait(25)).json), [id]);
  await host.call("resolve", { id });
  assert.match(await host.fail("reply_to_annotation", { id, text: "Also…" }), /is resolved/);
  await route.patch(id, { status: "pending" });
  assert.deepEqual(ids((await wait(25)).json), [id]);
});

test("a bad id is a tool error, and reads nothing outside the folder", async () => {
  const { id } = await route.add();
  await writeFile(join(host.project, ".instruckt", "outside.png"), png(2, 2));
  for (const tool of ["get_screenshot", "resolve", "compare_annotation"]) {
    assert.match(await host.fail(tool, { id: "../outside" }), /not an annotation's id/);
    assert.match(await host.fail(tool, { id: "nobody" }), /no annotation nobody/);
    assert.match(await host.fail(tool, {}), /id/);
  }
  assert.match(await host.fail("get_screenshot", { id }), /has no screenshot/);
  assert.match(await host.fail("resolve", { id, summary: "x".repeat(10_001) }), /10000 characters/);
  assert.equal((await readNotes(host.project))[0].resolved, false);
});
