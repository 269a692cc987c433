// What the SDKs for Python and JavaScript both do. Each language builds one component, from its folder here.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";

import { block } from "../manual/pages.mjs";
import { argumentsOf, local } from "../manual/shell.mjs";
import { watchedServer } from "../sandbox/support.mjs";
import { startScreen } from "../sites/screen.mjs";
import { ROOT, runBacklot, serve, startHost, tempDir, until } from "../support/backlot.mjs";
import { fails, read, succeeds } from "./support.mjs";

/** `commands` are the manual's for the example, and `guide` has the parts of the manual's own plugin. */
const LANGUAGES = {
  python: {
    main: "app.py",
    test: "test_app.py",
    commands: block("python.md#reading-a-signed-in-site sh"),
    guide: [block("python.md#arguments-and-replies python"), block("python.md#state-and-jobs python")],
  },
  javascript: {
    main: "plugin.js",
    test: "plugin.test.js",
    commands: block("javascript.md#reading-a-signed-in-site sh"),
    guide: [block("javascript.md#requests-state-and-jobs js")],
  },
};

const FORM = `<title>Form</title>
  <table><tr><th>Town<th>Price<th>Price<tr><td>Oslo<td>1<td>2<tr><td>Lima<td><td>4</table>
  <label>Name <input id="who"></label><input type="file"><select><option>Small<option>Large</select>
  <label><input type="checkbox"> Wrap</label>
  <button onclick="const request = new XMLHttpRequest(); request.open('POST', '/save', false); request.send(who.value)">
    Save</button>
  <script>const $ = (one) => document.querySelector(one);
    state = async () => [await $("[type=file]").files[0].text(), $("select").value, $("[type=checkbox]").checked];
  </script>`;

/**
 * Makes a plugin's folder that has the template, the released template, the example, the manual's plugin and the probe.
 * `more` goes into the released one. Gives what the other functions here take.
 */
export async function assemble(t, language, more) {
  const { main, guide } = LANGUAGES[language];
  const api = await watchedServer(t, {
    "/forecast": ({ headers }, response) => response.end(JSON.stringify({ key: headers["x-api-key"] })),
    "/echo": async (request, response) => response.writeHead(201, { "x-said": "yes" }).end(await text(request)),
  });
  // The compiled interpreter is large, and differs with each build, so it stays out of the lasting cache.
  const env = { BACKLOT_CACHE: tempDir(), PROBE_KEY: "maple-4417" };
  // With this variable of our own runner's, a plugin's `node --test` would run nothing.
  const options = { cwd: tempDir(), home: tempDir(), env: { ...env, NODE_TEST_CONTEXT: undefined } };
  const folder = path.join(options.cwd, "probe");
  const [example, released] = [`plugins/examples/${language}/orders`, `tests/kit/released/${language}`];
  await succeeds(["plugin", "new", "probe", "--language", language], options);

  const write = (name, source) => fs.writeFileSync(path.join(folder, name + path.extname(main)), source);
  const orders = read(ROOT, example, main);
  assert.ok(orders.split("\n").length < 40);
  write("template", read(folder, main));
  write("orders", orders);
  write("guide", guide.join("\n\n").replaceAll("https://api.weather.example", api.url));
  write("released", more(read(ROOT, released, main)));
  write("backlot", read(ROOT, released, `backlot${path.extname(main)}`));
  fs.cpSync(path.join(ROOT, "tests/kit", language), folder, { recursive: true });
  return { ...LANGUAGES[language], language, api, options, folder, example, component: `${folder}/probe.wasm` };
}

/** Starts a host with the component. `folders` and `origins` are granted besides those that `checkSdk` needs. */
export async function startProbe(t, { api, options, component }, { folders = "", origins = [] }) {
  const work = tempDir();
  const policy = `[plugins.probe]
settings = { greeting = "hi" }
http = ${JSON.stringify([api.url, ...origins])}
secrets = { key = { env = "PROBE_KEY", header = "x-api-key", origins = "${api.url}" } }
folders = { work = { path = '${work}', write = true }${folders} }
browser = { visit = ["http://127.0.0.1:*"], script = true }`;
  return { work, ...(await startHost(t, { policy, env: options.env, plugins: { probe: component } })) };
}

export async function checkSdk(t, { api }, host) {
  await t.test("the template and the released template greet", async () => {
    assert.equal(await host.call("probe_greet", { name: "you" }), "Hello, you.");
    assert.equal(await host.call("hello_greet", { name: "you" }), "Hello, you.");
    assert.match(await host.fail("probe_greet"), /name/);
  });

  await t.test("the manual's plugin keeps state, and runs a job that sends a secret", async () => {
    assert.deepEqual([await host.call("count_visit"), await host.call("count_visit")], [1, 2]);
    const { job } = await host.call("start_survey", { cities: ["Oslo"] });
    assert.deepEqual((await host.call("survey_result", { job })).result, [{ key: "[redacted]" }]);
    assert.match(api.requests.at(-1).url, /^\/forecast\?q=Oslo/);
    await until(() => host.stderr().includes("probe: Looking up Oslo"));
    const { asks } = (await host.call("descriptors")).find(({ name }) => name === "weather");
    assert.deepEqual([asks.http, asks.secrets.key.header], [[api.url], "x-api-key"]);
  });

  await t.test("the store, requests, settings, the context and a job's messages", async () => {
    const files = [[["c", false, 3]], "é!", [33], true, null, null, path.join(host.work, "copy")];
    assert.deepEqual(await host.call("files"), files);
    assert.deepEqual(await host.call("send", { url: `${api.url}/echo?a` }), [201, "yes", { é: 1 }]);
    const { url, headers } = api.requests.at(-1);
    assert.deepEqual(
      [url, headers["x-own"], headers["x-api-key"], headers["content-type"]],
      ["/echo?a&q=a%26b", "1", "maple-4417", "application/json"],
    );
    assert.deepEqual((await host.call("circumstances")).slice(0, 5), ["client", 28_000, "hi", 0, true]);
    assert.deepEqual(await host.call("converse"), [true, { done: 1, total: 2, message: "listening" }, "cancelled"]);
  });

  await t.test("the host's errors are exceptions with a kind, and a plugin's own reach the client", async (t) => {
    const other = await serve(t, {});
    const failures = await host.call("failures", { url: other.url });
    assert.equal(failures.map(([kind]) => kind).join(), "denied,invalid,unavailable,unavailable");
    assert.ok(failures[0][1].policy.includes(other.url));
    assert.equal(await host.fail("refuse"), "Not now.");
    assert.match(await host.fail("send", { url: `${api.url}/absent` }), /absent\S* answered 404/);
  });

  await t.test("the browser reads, acts, goes on past held writes, and its picture is in the reply", async (t) => {
    const saved = [];
    const site = await serve(t, {
      "/": FORM,
      "/save": async (request, response) => (saved.push(await text(request)), response.end()),
    });
    const [said, picture] = (await host.result("browse", { url: site.url })).content;
    assert.equal(picture?.mimeType, "image/png", said.text);
    const rows = [
      { "Town": "Oslo", "Price": "1", "Price 2": "2" },
      { "Town": "Lima", "Price": "", "Price 2": "4" },
    ];
    const acted = [["dropped", "answered"], ["a note", "Large", true], true, "%PDF", "ambiguous", []];
    assert.deepEqual([JSON.parse(said.text), saved], [["Form", rows, [rows[0]], ...acted], ["right"]]);
    const bytes = Buffer.from(picture.data, "base64");
    assert.equal(bytes.readUInt32BE(16), 400);
    assert.deepEqual((await host.result("show", { data: [...bytes] })).content, [picture]);
  });

  await t.test("the example asks only to read", async () => {
    const { asks } = (await host.call("descriptors")).find(({ name }) => name === "orders");
    assert.equal(asks.browser.read_only, true);
  });
}

/** `ownTest` is a test's source, which passes if `list_orders` first gives the order 7001. */
export async function checkExample(t, { language, options, example, component, test, commands }, ownTest) {
  const cwd = tempDir();
  fs.cpSync(path.join(ROOT, example), path.join(cwd, "orders"), { recursive: true });
  const testing = ["plugin", "test", "orders", "--component", component];

  await t.test("a fresh clone of the example passes its test", async () => {
    const { status, stdout, stderr, home } = await runBacklot(testing, { cwd, env: options.env });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout + stderr, /^(Ran 1 test|. pass 1$)/m);
    assert.deepEqual(fs.readdirSync(home), []);
  });

  await t.test(
    `a person signs in for the ${language} example, and its tests get that login only if told`,
    async (t) => {
      const shop = await serve(t, {
        "/login": (_, response) => response.setHeader("set-cookie", "session=ada; Max-Age=3600").end(),
        "/orders": ({ headers }, response) =>
          headers.cookie === "session=ada"
            ? response.setHeader("content-type", "text/html").end("<table><tr><th>Order<th>Status<tr><td>7001<td>Open")
            : response.writeHead(403).end(),
      });
      const policy = read(ROOT, example, "policy.toml").replace("https://shop.example.com", shop.url);
      const own = { cwd, home: tempDir(), env: options.env };
      const windowed = {
        ...own,
        policy,
        plugins: { orders: component },
        env: { ...own.env, ...(await startScreen(t)).env },
      };
      // The component is built already.
      const [, signIn, call] = argumentsOf(local(commands, { "https://shop.example.com": `${shop.url}/login` }));
      await succeeds(signIn, { ...windowed, input: "\n" });
      assert.deepEqual(JSON.parse(await succeeds(call, own)), [{ Order: "7001", Status: "Open" }]);

      fs.writeFileSync(path.join(cwd, "orders", test), ownTest);
      const { status, stdout, stderr } = await runBacklot(testing, own);
      assert.deepEqual([status, /needs the setting/.test(stdout + stderr)], [1, true], stdout + stderr);
      await succeeds([...testing, "--own-home"], own);
      await fails(["plugin", "test", "orders", "--component", "absent.wasm"], /There is no file/, own);
    },
  );
}
