// The HTTP routes, as widgets use them.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";

import { dataUrl, note, notesFile, png, pngSize, readNotes, result, startNotes } from "./support.mjs";

const { host, origin, route } = await startNotes({ after });
const pictureFile = (id) => join(host.project, ".instruckt", "screenshots", `${id}.png`);
const jpeg = await readFile(new URL("pages/swatch.jpg", import.meta.url));

test("nothing is created in a project before its first note", async () => {
  assert.deepEqual(await route.list(), []);
  assert.equal((await route.patch("nobody", { resolved: true })).status, 404);
  assert.equal((await route.send("POST", "", {})).status, 400);
  assert.deepEqual((await result(host, "wait_for_annotations", { wait_seconds: 0.1 })).json, []);
  assert.match(await host.fail("resolve", { id: "nobody" }), /no annotation nobody/);
  assert.deepEqual(await readdir(host.project), []);
});

test("a note is stored with the fields of instruckt-mcp, and listed with its status", async () => {
  const { id, created_at, status, ...rest } = await route.add({ intent: undefined, severity: undefined });
  assert.match(id, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/);
  assert.equal(new Date(created_at).toISOString(), created_at);
  assert.deepEqual(rest, { ...note(), selected_text: null, screenshot: null, framework: null, resolved: false });
  assert.deepEqual((await readNotes(host.project)).at(-1), { id, created_at, ...rest });
  assert.deepEqual((await route.list()).at(-1), { id, created_at, ...rest, status });
  assert.equal(status, "pending");
});

test("a picture is served where the published widget asks for it", async () => {
  const { id, screenshot } = await route.add({ screenshot: dataUrl(png(40, 30)) });
  assert.equal(screenshot, `${id}.png`);
  for (const endpoint of ["/api", "/api/annotations", "/instruckt"]) {
    const response = await fetch(`${origin}${endpoint}/${screenshot}`);
    assert.equal(response.headers.get("content-type"), "image/png");
    assert.deepEqual(Buffer.from(await response.arrayBuffer()), png(40, 30));
  }
});

test("a JPEG is stored as a PNG", async () => {
  const { id } = await route.add({ screenshot: dataUrl(jpeg, "image/jpeg") });
  const stored = await readFile(pictureFile(id));
  assert.deepEqual([stored.toString("latin1", 1, 4), pngSize(stored)], ["PNG", { width: 48, height: 32 }]);
});

test("a note can be edited, resolved and reopened", async () => {
  const { id } = await route.add();
  const edited = (await route.patch(id, { comment: "Wider", severity: "blocking" })).body;
  assert.deepEqual([edited.comment, edited.severity, edited.status], ["Wider", "blocking", "pending"]);
  for (const [change, resolved] of [
    [{ status: "resolved" }, true],
    [{ resolved: false }, false],
    [{ resolved: true }, true],
  ]) {
    await route.patch(id, change);
    const listed = (await route.list()).find((other) => other.id === id);
    assert.deepEqual([listed.resolved, listed.status], [resolved, resolved ? "resolved" : "pending"]);
  }
});

for (const field of ["status", "severity"]) {
  test(`a ${field} of dismissed deletes the note and its picture`, async () => {
    const { id } = await route.add({ screenshot: dataUrl(png(4, 4)) });
    assert.equal((await route.patch(id, { [field]: "dismissed" })).status, 200);
    assert.ok(!(await route.list()).some((other) => other.id === id) && !existsSync(pictureFile(id)));
  });
}

test("a note that is sent twice is stored once", async () => {
  const [first, second] = await Promise.all([route.add({ client_id: "draft-1" }), route.add({ client_id: "draft-1" })]);
  assert.equal(first.id, second.id);
  assert.equal((await route.list()).filter((other) => other.client_id === "draft-1").length, 1);
});

test("text that was cut in the middle of an emoji is accepted", async () => {
  assert.equal((await route.add({ nearby_text: "Sale 🎉".slice(0, -1) })).nearby_text, "Sale \ufffd");
});

test("a poll is answered with 304 until something changes", async () => {
  const known = { "if-none-match": (await route.send("GET", "")).headers.get("etag") };
  assert.equal((await route.send("GET", "", undefined, known)).status, 304);
  await route.add();
  assert.equal((await route.send("GET", "", undefined, known)).status, 200);
});

test("bad input is refused with its cause, and changes nothing", async () => {
  const { id } = await route.add();
  const before = await readFile(notesFile(host.project));
  const cases = [
    ["POST", "", {}, 400, /`comment` is missing/],
    ["POST", "", "[]", 400, /must be a JSON object/],
    ["POST", "", "{", 400, /line 1/],
    ["POST", "", note({ x: "left" }), 400, /x: invalid type/],
    ["POST", "", note({ comment: ["a"] }), 400, /comment: invalid type/],
    ["POST", "", note({ severity: "huge" }), 400, /blocking/],
    ["POST", "", note({ comment: "x".repeat(2 << 20) }), 413, /1 MiB/],
    ["POST", "", note({ screenshot: "../../secret.png" }), 400, /`data:` URL/],
    ["POST", "", note({ screenshot: dataUrl(Buffer.from("<svg/>")) }), 400, /not a PNG or JPEG/],
    ["POST", "", note({ screenshot: dataUrl(png(300, 300).subarray(0, 70)) }), 400, /damaged/],
    ["POST", "", note({ screenshot: dataUrl(png(6000, 6000)) }), 413, /6000×6000.*24 megapixels/],
    ["PATCH", "", { resolved: true }, 400, /id is missing/],
    ["PATCH", "/nobody", { resolved: true }, 404, /no annotation nobody/],
    ["PATCH", "/..%2Fannotations", { resolved: true }, 400, /not an annotation's id/],
    ["PATCH", `/${id}`, { id: "other" }, 400, /`id` cannot be changed/],
    ["PATCH", `/${id}`, { resolved: "yes" }, 400, /resolved: invalid type/],
    ["PATCH", `/${id}`, { created_at: "never" }, 400, /unknown field `created_at`/],
    ["PATCH", `/${id}`, {}, 400, /Nothing to change/],
    ["POST", `/${id}/replies`, { text: " " }, 400, /`text` is empty/],
    ["GET", "/..%2F..%2Fsecret.png", undefined, 400, /not an annotation's id/],
    ["GET", "?status=old", undefined, 400, /status/],
    ["DELETE", `/${id}`, undefined, 405, /PATCH/],
    ["POST", "", note({ screenshot: "x".repeat(11 << 20) }), 413, /10 ?Mi?B/],
  ];
  for (const [method, path, body, status, cause] of cases) {
    const answer = await route.send(method, path, body);
    assert.match(answer.body.error, cause);
    assert.equal(answer.status, status, answer.body.error);
    if (cause.test("10 MiB")) assert.equal(answer.headers.get("connection"), "close");
  }
  assert.deepEqual(await readFile(notesFile(host.project)), before);
});

test("pages on localhost may call, with the published widget's headers, and no others", async () => {
  for (const page of [
    "http://localhost:5173",
    "http://127.0.0.1:3000",
    "http://shop.localhost:4200",
    "https://localhost:3000",
  ]) {
    const asked = {
      origin: page,
      "access-control-request-method": "PATCH",
      "access-control-request-headers": "x-requested-with,x-xsrf-token",
    };
    const { headers } = await route.send("OPTIONS", "/some-id", undefined, asked);
    assert.equal(headers.get("access-control-allow-origin"), page);
    assert.match(headers.get("access-control-allow-headers"), /x-xsrf-token/i);
    await route.add({}, { origin: page });
  }
  for (const page of ["https://shop.example", "http://localhost.shop.example", "null"]) {
    assert.equal((await route.send("POST", "", note(), { origin: page })).status, 403);
    assert.equal((await route.send("GET", "", undefined, { origin: page })).status, 403);
  }
});
