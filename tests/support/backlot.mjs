// Starts the real binary, and talks to it as an MCP client does.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = path.resolve(process.env.BACKLOT_BIN ?? path.join(ROOT, "target/debug/backlot"));

/** A folder that outlasts the tests, for what they install. */
export function cacheDir(name) {
  const folder = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "backlot-tests", name);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

const temporary = [];
// Removed at exit, when the hosts that use them have been stopped.
process.on("exit", () =>
  temporary.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 })),
);

/** An empty folder. */
export function tempDir() {
  temporary.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "backlot-"))));
  return temporary.at(-1);
}

/**
 * Makes a home and a project unless they are given, and returns them with the variables of a host that uses them.
 * `policy` is the text of policy.toml. `plugins` maps names to component files.
 */
export function prepare({ home = tempDir(), project = tempDir(), policy, plugins = {}, env = {} } = {}) {
  if (policy !== undefined) fs.writeFileSync(path.join(home, "policy.toml"), policy);
  for (const [name, file] of Object.entries(plugins)) {
    fs.mkdirSync(path.join(home, "plugins"), { recursive: true });
    fs.copyFileSync(file, path.join(home, "plugins", `${name}.wasm`));
  }
  // No key, keychain or setting of the person who runs the tests reaches a host.
  const personal = /^(BACKLOT_(?!BROWSER$|LOG$)|CLIKTA_|INSTRUCKT_|GOOGLE_|GEMINI_)/;
  const variables = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !personal.test(name))),
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    BACKLOT_HOME: home,
    BACKLOT_PROJECT: project,
    BACKLOT_CACHE: cacheDir("host"),
    BACKLOT_PORT: "0",
    BACKLOT_HEADLESS: "true",
    ...env,
  };
  return {
    home,
    project,
    env: Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined)),
  };
}

/** The text of a tool's result. */
export const textOf = (result) => result.content.flatMap((block) => block.text ?? []).join("\n");

/**
 * Starts `backlot mcp` with the options of `prepare`, and connects the official client, made with `clientOptions`.
 * `t` needs only `after`. `through` is a command that is given the host's, and becomes it.
 * `equip` gets the client before it connects. Unless `impatient`, this waits until every plugin is read.
 */
export async function startHost(
  t,
  { clientOptions, cwd, through = [], equip, impatient, name = "tests", ...options } = {},
) {
  const { home, project, env } = prepare(options);
  const [command, ...args] = [...through, BINARY, "mcp"];
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: "pipe" });
  let stderr = "";
  transport.stderr.on("data", (chunk) => {
    stderr += chunk;
    if (process.env.BACKLOT_LOG) process.stderr.write(chunk);
  });
  const client = new Client({ name, version: "1" }, clientOptions);
  t.after(() => client.close());
  equip?.(client);
  await client.connect(transport).catch((error) => assert.fail(`${error}\n${stderr}`));
  const result = (name, args = {}, request = {}) =>
    client.callTool({ name, arguments: args }, { timeout: 180_000, ...request });
  // A tool that does not exist is refused only once no plugin is left that might have it.
  if (!impatient && fs.existsSync(path.join(home, "plugins"))) while (await result("-").catch(() => null));
  return {
    client,
    home,
    project,
    env,
    pid: transport.pid,
    stderr: () => stderr,
    stop: () => client.close(),
    /** The whole result. */
    result,
    /** The first block's text, parsed if it is JSON. It throws on `isError`. */
    async call(name, args) {
      const answer = await result(name, args);
      assert.ok(!answer.isError, `${name} failed: ${textOf(answer)}`);
      const text = answer.content[0]?.text;
      try {
        return JSON.parse(text);
      } catch {
        return text;
      }
    },
    /** The text of a call that must fail. */
    async fail(name, args) {
      const answer = await result(name, args);
      assert.ok(answer.isError, `${name} should have failed, but gave: ${textOf(answer)}`);
      return textOf(answer);
    },
    toolNames: async () => (await client.listTools(undefined, { cacheMode: "bypass" })).tools.map((tool) => tool.name),
  };
}

/**
 * Starts a command with the options of `prepare`. `done` resolves to `{status, stdout, stderr}`.
 * `through` is as in `startHost`.
 */
export function spawnBacklot(args, { cwd, through = [], ...options } = {}) {
  const { home, project, env } = prepare(options);
  const [command, ...words] = [...through, BINARY, ...args];
  const child = spawn(command, words, { env, cwd });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => {});
  return {
    child,
    home,
    project,
    output,
    done: once(child, "close").then(([status]) => ({ status, home, project, ...output })),
  };
}

/** Runs a command to its end, with `input` on its standard input. */
export function runBacklot(args, { input, ...options } = {}) {
  const { child, done } = spawnBacklot(args, options);
  child.stdin.end(input);
  return done;
}

/** Starts `backlot up`, and adds its `url` to what `spawnBacklot` returns. */
export async function startUp(t, { args = [], ...options } = {}) {
  if (options.plugins) await runBacklot(["plugin", "list"], { plugins: options.plugins });
  const up = spawnBacklot(["up", "--until-stdin-closes", ...args], options);
  const stop = () => (up.child.stdin.end(), up.done);
  t.after(stop);
  const ended = up.done.then(({ stderr }) => [`it ended: ${stderr}`]);
  const [line] = await Promise.race([once(createInterface(up.child.stdout), "line"), ended]);
  return { ...up, stop, url: line.match(/^Backlot is up at (\S+)/)?.[1] ?? assert.fail(line) };
}

const built = new Map();

/** Builds a plugin of this workspace, such as `probe` or `plugins/examples/weather`, and returns its component. */
export function testPlugin(name) {
  const build = async () => {
    // The files of one run share what they build.
    const output = path.join(process.env.BUILT_PLUGINS ?? tempDir(), `${path.basename(name)}.wasm`);
    if (fs.existsSync(output)) return output;
    const folder = path.join(ROOT, name.includes("/") ? "" : "tests/plugins", name);
    const env = { CARGO_TARGET_DIR: path.join(ROOT, "target/plugins") };
    const { status, stderr } = await runBacklot(
      ["plugin", "build", folder, "--profile", "plugin", "--output", output],
      { env },
    );
    assert.equal(status, 0, stderr);
    return output;
  };
  if (!built.has(name)) built.set(name, build());
  return built.get(name);
}

/**
 * Serves a request handler on loopback, or a map from paths to HTML or to handlers.
 * Returns `{url, port, requests}`; each of the requests has `method`, `url` and `headers`.
 */
export async function serve(t, pages) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    const page = typeof pages === "function" ? pages : pages[request.url.split("?")[0]];
    if (typeof page === "function") return page(request, response);
    response.writeHead(page === undefined ? 404 : 200, { "content-type": "text/html; charset=utf-8" }).end(page);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, server };
}

/**
 * Ends a program that keeps nothing of worth, and waits for that. It is not asked to: a browser with a dialog open, or
 * a server with a connection open, may never agree.
 */
export async function kill(child) {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** Calls `look` until it returns something truthy, and returns that. */
export async function until(look, what = look.toString(), limit = 60_000) {
  for (const end = Date.now() + limit; Date.now() < end; await sleep(40)) {
    const seen = await look();
    if (seen) return seen;
  }
  assert.fail(`Never happened: ${what}`);
}

/** The paths of the files under a folder that hold this text. It looks again if a host removes one meanwhile. */
export function filesHolding(folder, text) {
  for (let attempt = 1; ; attempt++) {
    try {
      const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
      const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
      return files.filter((file) => fs.readFileSync(file).includes(text));
    } catch (error) {
      if (error.code !== "ENOENT" || attempt === 100) throw error;
    }
  }
}

/** The processes whose command line holds this text, as `{pid, command}`. */
export function processesOf(text) {
  const lines = execFileSync("ps", ["-axww", "-o", "pid=,command="], { encoding: "utf8" }).split("\n");
  return lines.filter((line) => line.includes(text)).map((line) => ({ pid: parseInt(line), command: line }));
}

/** The open tabs of the browser that has a home's default profile. Each has an `id`, a `url` and `close`. */
export async function tabsOf(home) {
  const { endpoint } = JSON.parse(fs.readFileSync(path.join(home, "profiles/default/running.json")));
  const ask = (what) => fetch(`http://${new URL(endpoint).host}/json/${what}`);
  const tabs = (await (await ask("list")).json()).filter(({ type }) => type === "page");
  return tabs.map(({ id, url }) => ({ id, url, close: () => ask(`close/${id}`) }));
}

/** A process's resident memory, in MB. */
export const memoryOf = (pid) =>
  Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024;

/** A port that nothing listens on. */
export async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

let diagnosis;

/** The browser that the host would launch. `doctor` starts it, so the files of one run share the answer. */
export async function browserPath() {
  if (process.env.FOUND_BROWSER) return process.env.FOUND_BROWSER;
  const { stdout } = await (diagnosis ??= runBacklot(["doctor"]));
  return stdout.match(/^ok +browser +(.+)$/m)?.[1] ?? assert.fail(stdout);
}
