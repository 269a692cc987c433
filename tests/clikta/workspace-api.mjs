// A stand-in for a Clikta workspace. It knows the API's requests and their bodies, and refuses all else.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";

import { serve } from "../support/backlot.mjs";

export const TOKEN = "clk_stand_in_5f1c9e7a";

const string = (value) => typeof value === "string";
const jpeg = (value) => string(value) && /^\/9j\/[A-Za-z0-9+/]+=*$/.test(value);
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
const viewport = { "viewportWidth?": oneOf(1424), "viewportHeight?": oneOf(893) };

const PLAN = { objective: string, "toolId?": string, "toolUrl?": string };
export const INTELLIGENCE = {
  tool: { id: "tool_1" },
  hasLoginSession: true,
  modules: [],
  recordings: [],
  knownPages: [],
};
const MODULE = {
  ...{ id: "mod_1", name: "Basics", description: "All" },
  chapters: [
    {
      id: "ch_1",
      order: 10,
      title: "Look",
      description: "What",
      recording: { id: "rec_0", name: "Look", stepsCount: 3, published: true },
    },
    { id: "ch_2", order: 20, title: "Join", description: "Why", recording: null },
  ],
};

/** For each request: its fields, where `?` marks an optional one, and its reply. */
const API = {
  "POST /api/recordings": {
    fields: { name: string, "objective?": string, "toolId?": string, source: oneOf("mcp") },
    reply: ({ name }) => ({ id: "rec_1", name, status: "recording", shareId: "s1", published: false }),
  },
  "POST /api/recordings/rec_1/events": {
    fields: {
      type: oneOf("navigate", "click", "input", "submit"),
      url: (value) => URL.canParse(value),
      ...{ "pageTitle?": string, "elementTag?": string, "elementLabel?": string, "elementSelector?": string },
      ...{ "inputValue?": string, "clickX?": Number.isFinite, "clickY?": Number.isFinite, "screenshot?": jpeg },
      ...viewport,
    },
    reply: (_, earlier) => ({ id: `evt_${earlier}`, order: earlier }),
  },
  "POST /api/recordings/rec_1/transcript": {
    fields: { text: string, timestamp: (value) => Number.isInteger(value) && value > 1e12 },
    reply: () => ({ ok: true, id: "note_1" }),
  },
  "POST /api/screenshots": {
    fields: { image: jpeg, "title?": string, "url?": string, "pageTitle?": string, "toolId?": string, ...viewport },
    reply: () => ({ id: "shot_1", shareId: "s2" }),
  },
  "PATCH /api/recordings/rec_1": { fields: { status: oneOf("done") }, reply: () => ({ id: "rec_1", status: "done" }) },
  "POST /api/recordings/rec_1/generate": { reply: () => ({ ok: true, title: "The workspace’s title", stepsCount: 4 }) },
  "POST /api/recordings/rec_1/publish": { reply: () => ({ shareId: "s1", published: true, url: "/share/s1" }) },
  "GET /api/recordings": { reply: () => [{ id: "rec_1", name: "Theirs", status: "done", published: true, more: 1 }] },
  "POST /api/tools": { fields: { name: string, "url?": string }, reply: (body) => ({ id: "tool_2", ...body }) },
  "GET /api/tools/tool_1/intelligence": { reply: () => INTELLIGENCE },
  "POST /api/demo-plan": {
    fields: PLAN,
    reply: () => ({ title: "Join", steps: [{ title: "Open", description: "It" }] }),
  },
  "POST /api/module-plan": {
    fields: PLAN,
    reply: () => ({ moduleName: "Basics", moduleDescription: "All", chapters: [{ title: "Join", objective: "Why" }] }),
  },
  "POST /api/tools/tool_1/modules": { fields: { name: string }, reply: ({ name }) => ({ id: "mod_1", name }) },
  "GET /api/tools/tool_1/modules": {
    reply: () => [
      { id: "mod_1", name: "Basics", description: "All", published: false, _count: { chapters: 2 }, more: 1 },
    ],
  },
  "PATCH /api/modules/mod_1": { fields: { description: string }, reply: () => ({ id: "mod_1" }) },
  "POST /api/modules/mod_1/chapters": {
    fields: { title: string, type: oneOf("demo"), description: string, insertAfterOrder: Number.isInteger },
    reply: (_, earlier) => ({ id: `ch_${earlier + 1}`, order: 10 * (earlier + 1) }),
  },
  "GET /api/modules/mod_1/chapters": { reply: () => MODULE },
  "PATCH /api/modules/mod_1/chapters/ch_2/link": {
    fields: { recordingId: oneOf("rec_1") },
    reply: () => ({ ok: true }),
  },
  "GET /api/tools": { reply: () => [{ id: "tool_1", name: "Acme", url: "https://acme.example", more: 1 }] },
};

function check(route, request, raw) {
  assert.ok(API[route], `There is no ${route}`);
  const { fields } = API[route];
  if (!fields) return void assert.equal(raw, "", `${route} takes no body`);
  assert.equal(request.headers["content-type"], "application/json");
  const body = JSON.parse(raw);
  for (const name of Object.keys(body)) assert.ok(name in fields || `${name}?` in fields, `${route} has no ${name}`);
  for (const [name, isValid] of Object.entries(fields)) {
    const value = body[name.replace("?", "")];
    assert.ok((value === undefined && name.endsWith("?")) || isValid(value), `${route}: ${name} is ${value}`);
  }
  return body;
}

/**
 * Starts it. `seen` has every request and `taken` those that succeeded, each as `{route, body, at}`.
 * Each status that is pushed on `faults` answers one request; 0 cuts the connection. `before` may hold a function
 * for a route, which is awaited with the request before that is answered.
 */
export async function startWorkspace(t) {
  const [seen, taken, faults, complaints, before] = [[], [], [], [], {}];
  const { url } = await serve(t, async (request, response) => {
    const [route, raw] = [`${request.method} ${request.url}`, await text(request)];
    const answer = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const entry = { route, raw, at: performance.now() };
    seen.push(entry);
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return answer(401, { error: "Unauthorized" });
    try {
      entry.body = check(route, request, raw);
    } catch (error) {
      complaints.push(error.message);
      return answer(400, { error: error.message });
    }
    await before[route]?.(request);
    const fault = faults.shift();
    if (fault !== undefined) return fault === 0 ? request.socket.destroy() : answer(fault, { error: "Try later" });
    answer(200, API[route].reply(entry.body, taken.filter((other) => other.route === route).length));
    taken.push(entry);
  });
  t.after(() => assert.deepEqual(complaints, []));
  return { url, seen, taken, faults, before, env: { CLIKTA_API_URL: url, CLIKTA_API_TOKEN: TOKEN } };
}
