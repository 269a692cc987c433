// The adapters inside real development servers.

import assert from "node:assert/strict";
import { test } from "node:test";

import { BINARY, startHost, until } from "../support/backlot.mjs";
import { FRAMEWORKS, installApp, packAdapters, startApp, viteCommand } from "./apps.mjs";
import { launch } from "../support/browser.mjs";
import { button, markers, pin, shareOf } from "./browser.mjs";
import { dataUrl, note, pending, png, result, routeAt } from "./support.mjs";

const archive = await packAdapters();
const installing = Object.fromEntries(FRAMEWORKS.map((name) => [name, installApp(name, archive)]));

/** Starts an app, and an agent's host on the same project. */
async function start(t, name, command, policy) {
  const project = await installing[name];
  const host = await startHost(t, { project, policy });
  const env = { ...host.env, BACKLOT_PROJECT: undefined, BACKLOT_BIN: BINARY, NEXT_TELEMETRY_DISABLED: "1" };
  return { host, origin: await startApp(t, project, command, env) };
}

/** A note is posted with a picture, an agent reads, sees and resolves it, and the next poll says so. */
async function roundTrip(host, route) {
  const { id } = await route.add({ screenshot: dataUrl(png(40, 30)) });
  assert.equal((await route.patch(id, { comment: "Edited" })).status, 200);
  assert.deepEqual(
    (await pending(host)).map((note) => [note.id, note.comment]),
    [[id, "Edited"]],
  );
  assert.deepEqual((await result(host, "get_screenshot", { id })).pictures[0].bytes, png(40, 30));
  await host.call("resolve", { id });
  assert.equal((await route.list()).at(-1).status, "resolved");
  assert.equal((await route.patch("nobody", { resolved: true })).status, 404);
  assert.equal((await route.send("POST", "", {})).status, 400);
  return id;
}

/** What the adapters serve beyond the routes of instruckt-mcp. */
async function extras(route, id) {
  assert.deepEqual(Buffer.from(await (await fetch(`${route.url}/${id}.png`)).arrayBuffer()), png(40, 30));
  assert.match((await route.send("GET", "/widget.js")).body, /startWidget/);
  assert.equal((await route.send("POST", `/${id}/replies`, { text: "Not yet" })).body.status, "pending");
  assert.equal((await route.send("PATCH", "", { resolved: true })).status, 400);
  assert.equal((await route.send("POST", "", note(), { origin: "https://shop.example" })).status, 403);
}

test("Express, by createRequestHandlers and by the middleware", async (t) => {
  const { host, origin } = await start(t, "express", (port) => ["server.cjs", port]);
  await roundTrip(host, routeAt(`${origin}/own/annotations`));
  const route = routeAt(`${origin}/api/annotations`);
  await extras(route, await roundTrip(host, route));
});

test("Vite: the widget names the component in React, Vue and Svelte, and a resolved note's marker goes", async (t) => {
  const { host, origin } = await start(t, "vite", viteCommand);
  const page = await (await launch(t)).newPage();
  await page.goto(origin);
  await pin(page, button(page, "Pay"), "React");
  await pin(page, page.getByText("12 euros"), "Vue");
  await pin(page, page.getByText("3 left"), "Svelte");
  await until(async () => (await pending(host)).length === 3);

  const notes = await pending(host);
  const sources = notes.map(({ framework }) => [framework.component, framework.source_file.match(/src\/.*/)[0]]);
  assert.deepEqual(sources, [
    ["PayButton", "src/Checkout.jsx"],
    ["Price", "src/Price.vue"],
    ["Stock", "src/Stock.svelte"],
  ]);
  assert.equal(notes[2].framework.source_line, 2);
  const [picture] = (await result(host, "get_screenshot", { id: notes[0].id })).pictures;
  assert.ok((await shareOf(page, picture, [200, 0, 0])) > 0.15);

  assert.equal(await markers(page).count(), 3);
  for (const { id } of notes) await host.call("resolve", { id });
  await until(async () => (await markers(page).count()) === 0);
});

test("Next.js", async (t) => {
  const command = (port) => ["node_modules/next/dist/bin/next", "dev", "--hostname", "127.0.0.1", "--port", port];
  const { host, origin } = await start(t, "next", command);
  const route = routeAt(`${origin}/api/annotations`);
  await extras(route, await roundTrip(host, route));
});

test("ember serve, with its own route and dir", async (t) => {
  const command = (port) => [
    "node_modules/ember-cli/bin/ember",
    "serve",
    "--host",
    "127.0.0.1",
    "--port",
    port,
    "--live-reload=false",
  ];
  const { host, origin } = await start(t, "ember", command, '[plugins.instruckt]\nsettings = { dir = "notes/ui" }\n');
  const route = routeAt(`${origin}/feedback/annotations`);
  const id = await roundTrip(host, route);
  await extras(route, id);
  assert.equal((await fetch(`${origin}/feedback/${id}.png`)).status, 200);
  assert.equal((await route.send("POST", "", note({ screenshot: "x".repeat(11 << 20) }))).status, 413);
  assert.match(await (await fetch(origin, { headers: { accept: "text/html" } })).text(), /<title>Ember app/);
});
