// The adapters inside real development servers.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { gate } from "../playbook/desk.mjs";
import { BINARY, startHost, until } from "../support/backlot.mjs";
import { installApp, nextCommand, packAdapters, saveSource, startApp, viteCommand } from "./apps.mjs";
import { launch } from "../support/browser.mjs";
import { button, clickOn, isHydrated, markers, pin, shareOf, write } from "./browser.mjs";
import { dataUrl, note, pending, png, result, routeAt } from "./support.mjs";

const archive = await packAdapters();

/** Starts an app, and an agent's host on the same project. */
async function start(t, name, command, policy) {
  const project = await installApp(name, archive);
  const host = await startHost(t, { project, policy });
  const env = { ...host.env, BACKLOT_PROJECT: undefined, BACKLOT_BIN: BINARY, NEXT_TELEMETRY_DISABLED: "1" };
  return { host, project, origin: await startApp(t, project, command, env) };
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

/** Opens an app as a person would, who then pins notes and edits files. */
async function visit(t, { host, origin, project }) {
  const page = await (await launch(t)).newPage({ viewport: { width: 1280, height: 1000 } });
  page.setDefaultTimeout(120_000);
  await page.goto(origin);
  const tidy = (file) => file?.replace(`${project}/`, "").replace(origin, "");
  const at = (file, ...numbers) => [tidy(file), ...numbers].filter(Boolean).join(":");

  async function noteOn(text) {
    await pin(page, page.getByText(text, { exact: true }).first(), "x");
    const [note] = await until(async () => (await pending(host)).length && pending(host));
    await host.call("resolve", { id: note.id });
    return note;
  }

  /** Pins again if need be, since a hot reload takes its time, and the widget does not wait long for a slow server. */
  async function expect(text, wanted, read) {
    let seen;
    const check = async () => isDeepStrictEqual((seen = read(await noteOn(text))), wanted);
    await until(check).catch((error) => (seen ? assert.deepEqual(seen, wanted) : Promise.reject(error)));
  }

  const sourcesIn = ({ framework: it }) => [
    [it?.element && `<${it.element}>`, it?.component, at(it?.source_file, it?.source_line, it?.source_column)]
      .filter(Boolean)
      .join(" "),
    ...(it?.used_in ?? []).map((use) => `${use.component} ${at(use.source_file, use.source_line)}`),
  ];
  const rulesIn = ({ context }) =>
    context.css_rules.map((it) =>
      [it.media, it.selector, `{ ${it.declarations} }`, at(it.file, it.line)].filter(Boolean).join(" "),
    );
  return {
    page,
    noteOn,
    expectSources: (text, ...wanted) => expect(text, wanted, sourcesIn),
    expectRules: (text, ...wanted) =>
      expect(text, wanted, (note) => rulesIn(note).map((rule) => rule.replace(/\[data-v-\w+\]|\.svelte-\w+/, ""))),
    /** Moves a file's code down by two lines, and changes a text in it. */
    async edit(file, text, edited) {
      const original = await readFile(join(project, file), "utf8");
      t.after(() => writeFile(join(project, file), original));
      const source = original.replace(text, edited);
      await saveSource(join(project, file), source.replace(/^ *import /m, "console.debug(1);\nconsole.debug(2);\n$&"));
    },
  };
}

/** The app that React 18 and React 19 both run. */
async function checkout({ expectSources, edit }) {
  const file = "src/Checkout.jsx";
  await expectSources("Pay", `PayButton ${file}:5:10`, `Checkout ${file}:42`);
  // A wrapper's child, a library's clone, a library's element in a portal, and a branch that replaced another.
  await expectSources("Your order", `Checkout ${file}:41:7`);
  await expectSources("Delivery", `Delivery ${file}:20:9`, `Checkout ${file}:44`);
  await expectSources("By post", `<Menu.Item> Choice ${file}:9:10`, `Delivery ${file}:24`, `Checkout ${file}:44`);
  await expectSources("All paid", `Total ${file}:35:10`, `Checkout ${file}:43`);

  await edit(file, "By post", "By ship");
  await expectSources("By ship", `<Menu.Item> Choice ${file}:11:10`, `Delivery ${file}:26`, `Checkout ${file}:46`);
  await expectSources("Pay", `PayButton ${file}:7:10`, `Checkout ${file}:44`);
}

test("Vite", async (t) => {
  const app = await start(t, "vite", viteCommand);
  const person = await visit(t, app);
  const { page, expectSources, expectRules, edit, noteOn } = person;

  await t.test("a note has a picture, and its marker goes when it is resolved", async () => {
    await pin(page, button(page, "Pay"), "React");
    const [{ id, framework }] = await until(async () => (await pending(app.host)).length && pending(app.host));
    assert.deepEqual([framework.framework, framework.component_path], ["react", ["Checkout", "PayButton"]]);
    const [picture] = (await result(app.host, "get_screenshot", { id })).pictures;
    assert.ok((await shareOf(page, picture, [200, 0, 0])) > 0.15);
    assert.equal(await markers(page).count(), 1);
    await app.host.call("resolve", { id });
    await until(async () => (await markers(page).count()) === 0);
  });

  await t.test("the rules that apply, strongest first", async () => {
    const reset = "* { box-sizing: border-box; } src/shop.css";
    await expectRules(
      "Your order",
      "h1 { margin: 0px !important; } src/shop.css",
      "@media (min-width: 100px) section > h1 { font-size: 20px; } src/shop.css",
      "section > h1 { color: navy; } src/shop.css",
      "@container (min-width: 100px) h1 { letter-spacing: 1px; } src/shop.css",
      "h1 { padding: 4px; } /theme.css:3",
      "@layer base #react h1 { color: gray; } src/shop.css",
      "@layer type h1 { font-weight: 500; } /type.css:2",
      reset,
    );
    await expectRules("12 euros", ".price { color: green; } src/Price.vue:15", reset);
    await expectRules("3 left", ".stock { color: orange; } src/Stock.svelte:14", reset);
    await expectRules("New in", "#badge::part(label) { color: purple; } src/shop.css", ":host > span { color: teal; }");
  });

  await t.test("React 19", () => checkout(person));

  await t.test("Vue", async () => {
    await expectSources("Gift wrap", "<Toggle> Price src/Price.vue:7:3", "Offer src/Offer.vue:7");
    await expectSources("With tax", "Price src/Price.vue:9:5", "Offer src/Offer.vue:7");
    await expectSources("Today only", "Offer src/Offer.vue:8:7");
    await edit("src/Price.vue", "12 euros", "13 euros");
    await expectSources("13 euros", "Price src/Price.vue:8:3", "Offer src/Offer.vue:7");
  });

  await t.test("Svelte", async () => {
    await expectSources("Remind me", "<Toggle.Root> Stock src/Stock.svelte:9:3", "Shelf src/Shelf.svelte:5");
    await expectSources("Going fast", "Shelf src/Shelf.svelte:6:3");
    await edit("src/Stock.svelte", "3 left", "2 left");
    await expectSources("2 left", "Stock src/Stock.svelte:9:1", "Shelf src/Shelf.svelte:5");
  });

  await t.test("plain HTML has no component", async () => assert.equal((await noteOn("New in")).framework, null));
});

test("React 18", async (t) => checkout(await visit(t, await start(t, "react18", viteCommand))));

test("Next.js", async (t) => {
  const app = await start(t, "next", nextCommand);
  const route = routeAt(`${app.origin}/api/annotations`);
  const id = await roundTrip(app.host, route);
  await extras(route, id);
  await app.host.call("resolve", { id });

  const { page, expectSources, expectRules, edit } = await visit(t, app);
  const [client, server] = ["app/(shop)/Basket.jsx", "app/(shop)/page.jsx"];
  await expectSources("Pay", `<Link> Basket ${client}:8:23`, `Home ${server}:13`);
  await expectSources("Start again", `<Link> Home ${server}:12:7`);
  await expectRules("Your order", "h1 { color: navy; } app/shop.css:5");

  await t.test("an element that is picked before React has taken the server's page over", async () => {
    const held = gate();
    await page.route("**/_next/**/*.js", (route) => held.then(() => route.continue()));
    await page.reload({ waitUntil: "commit" });
    const link = page.getByText("Start again");
    await button(page, "Annotate").click();
    await clickOn(page, link);
    await page.getByRole("dialog", { name: "New note" }).waitFor();
    assert.ok(!(await link.evaluate(isHydrated)));
    held.open();
    await until(() => link.evaluate(isHydrated));
    await page.unrouteAll({ behavior: "wait" });
    await write(page, "Early");
    const [{ id, framework }] = await until(async () => (await pending(app.host)).length && pending(app.host));
    await app.host.call("resolve", { id });
    assert.deepEqual([framework?.component, framework?.source_line], ["Home", 12]);
  });

  await edit(client, "Pay", "Buy");
  await expectSources("Buy", `<Link> Basket ${client}:10:23`, `Home ${server}:13`);
  await edit(server, "Your order", "Our order");
  await expectSources("Our order", `Heading ${server}:7:10`, `Home ${server}:13`);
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
