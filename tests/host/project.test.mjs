// Which folder a host takes for the project, as clients start it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { runBacklot, spawnBacklot, startHost, tempDir, testPlugin, until } from "../support/backlot.mjs";

/** A folder with one note in it. */
function projectWith(comment, name = "my app") {
  const folder = path.join(tempDir(), name);
  fs.mkdirSync(path.join(folder, ".instruckt"), { recursive: true });
  const note = { id: "01ARZ3NDEKTSV4RRFFQ69G5FAV", comment, url: "http://localhost/", status: "pending" };
  fs.writeFileSync(path.join(folder, ".instruckt/annotations.json"), JSON.stringify([note]));
  return folder;
}

const comments = async (host) => (await host.call("get_all_pending")).map(({ comment }) => comment);

/** A host that is started in the user's home, as an editor starts it. `open` gives the editor's folders. */
function startInHome(t, { open, mode = "legacy", env, ...options } = {}) {
  const cwd = projectWith("in the home");
  const roots = () => ({ roots: open().map((it) => ({ uri: it.includes("://") ? it : pathToFileURL(it).href })) });
  return startHost(t, {
    cwd,
    ...options,
    env: { HOME: cwd, BACKLOT_PROJECT: undefined, ...env },
    clientOptions: { versionNegotiation: { mode }, capabilities: open && { roots: { listChanged: true } } },
    equip: (client) => open && client.setRequestHandler("roots/list", roots),
  });
}

test("the home folder is no project unless it is named", async (t) => {
  for (const BACKLOT_PROJECT of [undefined, "", "${workspaceFolder}", "${HOME}"]) {
    const host = await startInHome(t, { env: { BACKLOT_PROJECT } });
    assert.match(await host.fail("get_all_pending"), /it is your home folder.*BACKLOT_PROJECT/);
    assert.deepEqual((await host.call("list_playbooks")).playbooks, []);
  }
  assert.deepEqual(await comments(await startInHome(t, { env: { BACKLOT_PROJECT: "." } })), ["in the home"]);
  const cwd = tempDir();
  const { stdout } = await runBacklot(["doctor"], { cwd, env: { HOME: cwd, BACKLOT_PROJECT: undefined } });
  assert.match(stdout, /missing +project .* it is your home folder/);
});

for (const mode of ["legacy", { pin: "2026-07-28" }]) {
  test(`the first folder that the client has open is the project (${mode.pin ?? mode})`, async (t) => {
    const open = () => ["file://elsewhere/app", projectWith("first", "café #1"), projectWith("second")];
    assert.deepEqual(await comments(await startInHome(t, { open, mode })), ["first"]);
    assert.match(await (await startInHome(t, { open: () => [], mode })).fail("get_all_pending"), /your home folder/);
  });
}

test("a project with no notes is named, in case it is the wrong one", async (t) => {
  const [empty, other] = [tempDir(), projectWith("other")];
  const { content } = await (await startInHome(t, { open: () => [empty, other] })).result("get_all_pending");
  assert.equal(content[0].text, "[]");
  assert.ok(content[1].text.includes(path.join(empty, ".instruckt")));
});

test("a given project outranks the client's folders, which are not asked for", async (t) => {
  let asked = false;
  const open = () => ((asked = true), [projectWith("open")]);
  const host = await startInHome(t, { open, env: { BACKLOT_PROJECT: projectWith("given") } });
  assert.deepEqual([await comments(host), asked], [["given"], false]);
});

test("a script that never ends its handshake is not waited for", async (t) => {
  const { child, output } = spawnBacklot(["mcp"], { cwd: projectWith("here"), env: { BACKLOT_PROJECT: undefined } });
  t.after(() => child.kill());
  const send = (id, method, params) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  send(0, "initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "script", version: "1" },
  });
  const answers = () => output.stdout.split("\n").filter((line) => line.includes("01ARZ3NDEKTSV4RRFFQ69G5FAV"));
  const eachAfterTheLast = async () => {
    for (let id = 1; id <= 20; id++) {
      send(id, "tools/call", { name: "get_all_pending", arguments: {} });
      await until(() => answers().length === id);
    }
  };
  await Promise.race([eachAfterTheLast(), until(() => answers().length === 20)]);
  assert.match(answers().at(-1), /here/);
});

test("a job stays with the project in which it began", async (t) => {
  const [first, second] = [tempDir(), tempDir()];
  let folder = first;
  const policy = '[plugins.probe]\nfolders = { out = { project = "out", write = true } }\n';
  const host = await startInHome(t, { open: () => [folder], policy, plugins: { probe: await testPlugin("probe") } });
  const write = (path) => ({ op: "write", folder: "out", path, text: "x" });
  const id = await host.call("do", {
    op: "start",
    json: [write("begun"), { op: "receive", ms: 60_000 }, write("job")],
  });
  await until(() => fs.existsSync(path.join(first, "out/begun")));
  folder = second;
  await host.client.sendRootsListChanged();
  await until(async () => (await host.call("do", write("call")), fs.existsSync(path.join(second, "out/call"))));
  await host.call("do", { op: "send", id, json: "go on" });
  await until(() => fs.existsSync(path.join(first, "out/job")));
  assert.deepEqual(fs.readdirSync(path.join(second, "out")), ["call"]);
});

test("the project, and the port of its pages, follow the client to another folder", async (t) => {
  const [first, second, home] = [projectWith("first"), projectWith("second"), tempDir()];
  let folder = first;
  const host = await startInHome(t, { home, open: () => [folder], env: { BACKLOT_PORT: undefined } });
  const ports = () =>
    fs
      .readdirSync(path.join(home, "ports"))
      .filter((name) => name.endsWith(".json"))
      .map((name) => JSON.parse(fs.readFileSync(path.join(home, "ports", name))));
  const served = async (project) => {
    const { port } = await until(
      () => fs.existsSync(path.join(home, "ports")) && ports().find((it) => it.project === project),
    );
    const notes = await (await fetch(`http://127.0.0.1:${port}/api/annotations`)).json();
    return notes.map(({ comment }) => comment);
  };
  assert.deepEqual([await comments(host), await served(first)], [["first"], ["first"]]);
  folder = second;
  await host.client.sendRootsListChanged();
  assert.deepEqual([await served(second), await comments(host)], [["second"], ["second"]]);
  assert.equal(ports().length, 2, "the home has taken no port");
});
