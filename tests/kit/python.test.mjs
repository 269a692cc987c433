import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { watchedServer } from "../sandbox/support.mjs";
import { runBacklot, tempDir, until } from "../support/backlot.mjs";
import { assemble, checkExample, checkSdk, startProbe } from "./interpreted.mjs";
import { read, succeeds } from "./support.mjs";

/** As the released manual had it. */
const RELEASED_TOOL = `
from wit_world.imports import store

@plugin.tool("remember", "Keeps a text under a key.")
def remember(key: str, text: str = "") -> dict[str, str]:
    store.write(store.Location(folder=None, path=key), text.encode(), durable=True)
    return {"kept": key}
`;

const OWN_TEST = `
import unittest
import app
from backlot.testing import Host

class Own(unittest.TestCase):
    def test_it(self):
        with Host() as host:
            self.assertEqual(host.call(app.list_orders.__name__)[0]["Order"], "7001")
`;

test("Python plugins, from an empty folder to a connected client", async (t) => {
  const plugin = await assemble(t, "python", (app) => app.replace("Tools =", `${RELEASED_TOOL}\nTools =`));
  await succeeds(["plugin", "build", "probe"], plugin.options);

  const [root, server] = [tempDir(), await watchedServer(t, {})];
  fs.mkdirSync(path.join(root, "shelf"));
  fs.writeFileSync(path.join(root, "outside"), "not for plugins");
  fs.writeFileSync(path.join(root, "shelf/book"), "a book");
  fs.symlinkSync("../outside", path.join(root, "shelf/out"));
  fs.symlinkSync("book", path.join(root, "shelf/in"));
  const host = await startProbe(t, plugin, { folders: `, shelf = { path = '${root}/shelf' }`, origins: [server.url] });
  await checkSdk(t, plugin, host);

  await t.test("arguments are described by their hints, and arrive as those say", async () => {
    const pace = { type: "string", enum: ["slow", "fast"] };
    const stop = {
      type: "object",
      properties: {
        town: { type: "string", description: "Its name." },
        nights: { type: "integer" },
        paces: { type: "array", items: pace },
      },
      required: ["town"],
      additionalProperties: false,
    };
    const { inputSchema } = (await host.client.listTools()).tools.find(({ name }) => name === "typed");
    assert.deepEqual(inputSchema.required, ["stops"]);
    assert.deepEqual(inputSchema.properties, {
      stops: { type: "array", items: stop },
      budget: { type: "number", minimum: 0 },
      by: { type: "string", enum: ["rail", "road"], default: "rail" },
      pace: { ...pace, default: "slow" },
      back: { anyOf: [stop, { type: "string" }] },
    });
    assert.equal(
      await host.call("typed", { stops: [{ town: "Oslo", paces: ["fast"] }], back: "home" }),
      "[[Stop(town='Oslo', nights=None, paces=[<Pace.FAST: 'fast'>])], None, 'rail', <Pace.SLOW: 'slow'>, 'home']",
    );
    assert.equal(
      await host.call("typed", { stops: [], budget: 5, by: "road", pace: "fast", back: { town: "Lima", nights: 2 } }),
      "[[], 5.0, 'road', <Pace.FAST: 'fast'>, Stop(town='Lima', nights=2, paces=[])]",
    );
    assert.match(await host.fail("typed", { stops: [], by: "air" }), /by/);
    assert.deepEqual(await host.call("forecast", { place: { city: "Oslo", unit: "f" } }), { key: "[redacted]" });
  });

  await t.test("the released manual's tool uses the store, and hears of a denial", async () => {
    assert.deepEqual(await host.call("remember", { key: "a", text: "b" }), { kept: "a" });
    assert.equal(read(host.home, "stores/probe/a"), "b");
    assert.match(await host.fail("remember", { key: "../a", text: "b" }), /^Denied: /);
  });

  await t.test("the template's test passes, as do those of the test host", async () => {
    fs.rmSync(path.join(plugin.folder, "backlot.py"));
    const testing = ["plugin", "test", "probe", "--component", plugin.component];
    assert.match((await runBacklot(testing, plugin.options)).stderr, /^Ran 3 tests.*\n\nOK$/m);
  });

  await checkExample(t, plugin, OWN_TEST);

  const value = async (expression) => (await host.call("wasi", { expression }))[0];
  const error = (expression) => host.fail("wasi", { expression });

  await t.test("what it prints, and its traceback, reach its author and not the client", async () => {
    await value(`print('{"jsonrpc": "2.0"}')`);
    assert.match(await error("1 / 0"), /ZeroDivisionError/);
    await until(() => /probe: \{"jsonrpc[^]*probe: .*probe\.py", line/.test(host.stderr()));
  });

  const ways = [
    ["a path outside its folders", `open("${root}/outside").read()`, `open("/shelf/book").read()`],
    ["..", `open("/shelf/../outside").read()`, `open("/shelf/./book").read()`],
    ["a link", `open("/shelf/out").read()`, `open("/shelf/in").read()`],
    [
      "a link of its own making",
      `[os.symlink("../outside", "/work/l"), open("/work/l").read()]`,
      `os.listdir("/work")`,
    ],
    ["writing in a read-only folder", `open("/shelf/book", "w")`, `open("/work/new", "wb", 0).write(b"new")`],
    [
      "a hard link out of a read-only folder",
      `os.link("/shelf/book", "/work/book")`,
      `os.link("/work/new", "/work/too")`,
    ],
    ["a socket", `socket.socket().connect(("127.0.0.1", ${server.port}))`, "socket.AF_INET.name"],
  ];
  for (const [way, out, twin] of ways) {
    await t.test(`WASI denies ${way}`, async () => {
      assert.match(await error(out), /^((Permission|FileNotFound|OS)Error|gaierror)/);
      await value(twin);
    });
  }
  assert.equal(await value(`os.environ.get("PROBE_KEY")`), null);
  assert.deepEqual([read(root, "shelf/book"), read(host.work, "new"), server.connections], ["a book", "new", 0]);
});
