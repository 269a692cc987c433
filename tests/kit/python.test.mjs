import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { watchedServer } from "../sandbox/support.mjs";
import { startHost, tempDir, until } from "../support/backlot.mjs";
import { read, replaceIn, snippets, succeeds } from "./support.mjs";

/** Python's own files, sockets and environment are WASI's. */
const WASI_TOOLS = `
import encodings.idna, os, socket

@plugin.tool("wasi", "Evaluates an expression.")
def wasi(expression: str) -> object:
    return [eval(expression, {"os": os, "socket": socket})]
`;

test("a Python plugin, from an empty folder to a connected client", async (t) => {
  const [cwd, root, server] = [tempDir(), tempDir(), await watchedServer(t, {})];
  for (const name of ["work", "shelf"]) fs.mkdirSync(path.join(root, name));
  fs.writeFileSync(path.join(root, "outside"), "not for plugins");
  fs.writeFileSync(path.join(root, "shelf/book"), "a book");
  fs.symlinkSync("../outside", path.join(root, "shelf/out"));
  fs.symlinkSync("book", path.join(root, "shelf/in"));
  const policy = `[plugins.snake]
http = "${server.url}"
folders = { work = { path = '${root}/work', write = true }, shelf = { path = '${root}/shelf' } }`;
  // The compiled interpreter is large, and differs with each build, so it stays out of the lasting cache.
  const env = { BACKLOT_CACHE: tempDir(), PROBE_KEY: "maple-4417" };
  const host = await startHost(t, { policy, env });
  const options = { cwd, home: host.home, env };

  await succeeds(["plugin", "new", "snake", "--language", "python"], options);
  const app = path.join(cwd, "snake/app.py");
  replaceIn(app, `"Greets people."`, `"Greets people.", {"http": ["any"], "folders": {"*": {"write": True}}}`);
  replaceIn(app, "Tools =", `${snippets("writing-a-plugin.md", "python").join("\n")}${WASI_TOOLS}\nTools =`);
  await succeeds(["plugin", "build", "snake"], options);
  fs.cpSync(path.join(cwd, "snake/snake.wasm"), path.join(host.home, "plugins/snake.wasm"));
  await until(async () => (await host.toolNames()).includes("snake_greet"));
  assert.equal(await host.call("snake_greet", { name: "you" }), "Hello, you.");
  assert.match(await host.fail("snake_greet"), /name/);

  const value = async (expression) => (await host.call("wasi", { expression }))[0];
  const error = (expression) => host.fail("wasi", { expression });

  await t.test("the guide's tool uses the store, and hears of a denial", async () => {
    assert.deepEqual(await host.call("remember", { key: "a", text: "b" }), { kept: "a" });
    assert.equal(read(host.home, "stores/snake/a"), "b");
    assert.match(await host.fail("remember", { key: "../a", text: "b" }), /^Denied: /);
  });

  await t.test("what it prints, and its traceback, reach its author and not the client", async () => {
    await value(`print('{"jsonrpc": "2.0"}')`);
    assert.match(await error("1 / 0"), /ZeroDivisionError/);
    await until(() => /snake: \{"jsonrpc[^]*snake: .*app\.py", line/.test(host.stderr()));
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
  assert.deepEqual([read(root, "shelf/book"), read(root, "work/new"), server.connections], ["a book", "new", 0]);
});
