// What the instruckt tests share: a host with its route, sample notes and pictures.

import assert from "node:assert/strict";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";

import { freePort, startHost, startUp, until } from "../support/backlot.mjs";

/** A client of an annotations route. Each call gives `{status, body, headers}`. */
export function routeAt(url) {
  const send = async (method, path, body, headers) => {
    const response = await fetch(url + path, {
      method,
      headers: { "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const json = text && response.headers.get("content-type")?.includes("json");
    return { status: response.status, body: json ? JSON.parse(text) : text, headers: response.headers };
  };
  return {
    url,
    send,
    list: async (query = "") => (await send("GET", query)).body,
    patch: (id, change) => send("PATCH", `/${id}`, change),
    /** Posts a note that must be accepted, and gives it as it was stored. */
    async add(fields, headers) {
      const { status, body } = await send("POST", "", note(fields), headers);
      assert.equal(status, 201, JSON.stringify(body));
      return body;
    },
  };
}

/** Starts `backlot mcp`, and waits for its port. */
export async function startNotes(t, { env, port, route = "/api/annotations", ...options } = {}) {
  port ??= await freePort();
  const host = await startHost(t, { ...options, env: { BACKLOT_PORT: String(port), ...env } });
  const origin = `http://127.0.0.1:${port}`;
  await until(() => fetch(origin + route).catch(() => null));
  return { host, port, origin, route: routeAt(origin + route) };
}

/** Starts `backlot up` on any port, with its route. */
export async function startServer(t, { home, project }) {
  const up = await startUp(t, { home, project });
  return { ...up, route: routeAt(`${up.url}/api/annotations`) };
}

/** A note with the fields that the published widget sends. */
export function note(fields) {
  return {
    x: 41.5,
    y: 312,
    comment: "The total is cut off",
    element: "span",
    element_path: "main > span.total",
    css_classes: "total",
    bounding_box: { x: 480, y: 300, width: 96, height: 24 },
    nearby_text: "Total 46.20",
    intent: "fix",
    severity: "important",
    url: "http://localhost:5173/basket",
    ...fields,
  };
}

/** A note as instruckt-mcp stores it. */
export function storedNote(id, fields) {
  const empty = { selected_text: null, screenshot: null, framework: null };
  return { id, ...note(), ...empty, resolved: false, created_at: "2026-03-01T10:00:00.000Z", ...fields };
}

export const notesFile = (project) => join(project, ".instruckt", "annotations.json");

export const readNotes = async (project) => JSON.parse(await readFile(notesFile(project), "utf8"));

/** Writes the file from a list of notes, or from its very content. */
export async function writeNotes(project, content) {
  await mkdir(join(project, ".instruckt", "screenshots"), { recursive: true });
  await writeFile(notesFile(project), Array.isArray(content) ? JSON.stringify(content, null, 2) : content);
}

/** A black PNG, which is tiny however many pixels it has. */
export function png(width, height) {
  const number = (value) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);
  const chunk = (type, data) => {
    const content = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([number(data.length), content, number(crc32(content))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([number(width), number(height), Buffer.from([8, 0, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.alloc((width + 1) * height))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

export const pngSize = (bytes) => ({ width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) });

export const dataUrl = (bytes, type = "image/png") => `data:${type};base64,${bytes.toString("base64")}`;

/** A tool's result: the JSON of its first text, its second text, and its pictures. */
export async function result(host, name, args = {}) {
  const { content, isError } = await host.client.callTool({ name, arguments: args });
  assert.ok(!isError, JSON.stringify(content));
  const [first, remark] = content.filter((block) => block.type === "text").map((block) => block.text);
  const images = content.filter((block) => block.type === "image");
  const pictures = images.map(({ data, mimeType }) => ({ mimeType, bytes: Buffer.from(data, "base64") }));
  return { json: first && JSON.parse(first), remark, pictures };
}

export const pending = async (host, args) => (await result(host, "get_all_pending", args)).json;
