// Real apps with the packed adapters installed in them.

import { execFile, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { cacheDir, freePort, tempDir, until } from "../support/backlot.mjs";

export const run = promisify(execFile);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Runs `npm pack` on the adapters, and gives the archive's path. */
export async function packAdapters() {
  const folder = tempDir();
  const { stdout } = await run("npm", ["pack", "--json", here("../../plugins/instruckt/adapters")], { cwd: folder });
  return join(folder, JSON.parse(stdout)[0].filename);
}

export const FRAMEWORKS = ["express", "vite", "react18", "next", "ember", "desk"];

/** Installs an app's packages once, and brings its sources up to date. Gives its folder. */
export async function installPackages(name) {
  const version = createHash("sha256")
    .update(await readFile(here(`apps/${name}/package.json`)))
    .digest("hex");
  const cwd = join(cacheDir("instruckt"), `${name}-${version.slice(0, 8)}`);
  await cp(here(`apps/${name}`), cwd, { recursive: true });
  // npm writes this file last.
  if (!existsSync(join(cwd, "node_modules", ".package-lock.json"))) {
    await run("npm", ["install", "--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"], { cwd });
  }
  return cwd;
}

/** The same, with the adapters of `archive` among the packages, and no notes. */
export async function installApp(name, archive) {
  const cwd = await installPackages(name);
  const adapters = join(cwd, "node_modules", "backlot-instruckt");
  for (const old of [adapters, join(cwd, ".instruckt"), join(cwd, "notes")])
    await rm(old, { recursive: true, force: true });
  await mkdir(adapters);
  await run("tar", ["xzf", archive, "--strip-components=1"], { cwd: adapters });
  return cwd;
}

/** Replaces a file in one step: a development server that saw it empty would reload the page. */
export async function saveSource(file, text) {
  await writeFile(`${file}~`, text);
  await rename(`${file}~`, file);
}

/** Runs `node` with the arguments that `command` gives for a port, until the test ends. Gives the app's origin. */
export async function startApp(t, cwd, command, env) {
  const port = await freePort();
  const server = spawn(process.execPath, command(String(port)), {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe"],
  });
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));
  const exited = once(server, "exit");
  t.after(async () => {
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
  });
  const origin = `http://127.0.0.1:${port}`;
  await until(
    () => {
      if (server.exitCode !== null) throw new Error(`The app ended:\n${log}`);
      return fetch(`${origin}/api/annotations`).catch(() => null);
    },
    "the app starts",
    120_000,
  );
  return origin;
}

export const viteCommand = (port) => [
  "node_modules/vite/bin/vite.js",
  "--host",
  "127.0.0.1",
  "--port",
  port,
  "--strictPort",
];

export const nextCommand = (port) => [
  "node_modules/next/dist/bin/next",
  "dev",
  "--hostname",
  "127.0.0.1",
  "--port",
  port,
];
