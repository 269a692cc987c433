// Wagtail and Node-RED, which the tests install once and start on loopback.

import { execFile, spawn } from "node:child_process";
import { appendFile, cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

import { ADMIN, pythonEnvironment } from "../support/apps.mjs";
import { freePort, kill, tempDir, until } from "../support/backlot.mjs";
import { installed } from "../support/install.mjs";

const execute = promisify(execFile);

export const WAGTAIL = { old: "4.1.9", new: "7.0.10" };
export const NODE_RED = { old: "2.2.3", new: "4.1.18" };

/** Runs a server until the test ends, and waits for its first answer. */
export async function startServer(t, url, command, args, options) {
  const server = spawn(command, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr.on("data", (data) => (log += data));
  t.after(() => kill(server));
  const answers = () => {
    if (server.exitCode !== null) throw new Error(`${command} did not start:\n${log}`);
    return fetch(url).then(
      ({ ok }) => ok,
      () => false,
    );
  };
  await until(answers, `${url} answers`, 170_000);
}

const WAGTAIL_SETTINGS = `
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
`;

export const installWagtail = (version) =>
  installed("wagtail", version, async (folder) => {
    const [cwd, env] = [join(folder, "project"), pythonEnvironment(folder)];
    const python = (...args) => execute("python3", args, { cwd, env });
    await mkdir(cwd);
    await python("-m", "pip", "install", "--quiet", "--no-compile", "--target", env.PYTHONPATH, `wagtail==${version}`);
    await python("-m", "wagtail.bin.wagtail", "start", "journal", ".");
    await appendFile(join(cwd, "journal/settings/base.py"), WAGTAIL_SETTINGS);
    await python("manage.py", "migrate");
    await python("manage.py", "createsuperuser", "--noinput", "--username", ADMIN.username, "--email", "a@example.com");
  });

export async function startWagtail(t, version) {
  const [folder, cwd, address] = [await installWagtail(version), tempDir(), `127.0.0.1:${await freePort()}`];
  await cp(join(folder, "project"), cwd, { recursive: true });
  const url = `http://${address}`;
  await startServer(t, `${url}/admin/login/`, "python3", ["manage.py", "runserver", "--noreload", address], {
    cwd,
    env: pythonEnvironment(folder),
  });
  const script = `import json, sqlite3
query = "select old_path, redirect_link from wagtailredirects_redirect order by id"
print(json.dumps(sqlite3.connect("db.sqlite3").execute(query).fetchall()))`;
  return { url, redirects: async () => JSON.parse((await execute("python3", ["-c", script], { cwd })).stdout) };
}

export const installNodeRed = (version) =>
  installed("node-red", version, (folder) =>
    execute("npm", [
      "install",
      "--prefix",
      folder,
      "--no-audit",
      "--no-fund",
      "--ignore-scripts",
      "--omit=optional",
      `node-red@${version}`,
    ]),
  );

export async function startNodeRed(t, version) {
  const [folder, home, port] = [await installNodeRed(version), tempDir(), await freePort()];
  const editorTheme = { tours: false, palette: { catalogues: [] } };
  const settings = {
    uiHost: "127.0.0.1",
    uiPort: port,
    flowFile: "flows.json",
    credentialSecret: false,
    telemetry: { enabled: false },
    editorTheme,
  };
  await writeFile(join(home, "settings.js"), `module.exports = ${JSON.stringify(settings)}`);
  const url = `http://127.0.0.1:${port}`;
  await startServer(t, `${url}/flows`, process.execPath, [
    join(folder, "node_modules/node-red/red.js"),
    "--userDir",
    home,
  ]);
  const deployed = async () => (await fetch(`${url}/flows`)).json();
  const nodes = async () => (await deployed()).flatMap(({ type, name }) => (type === "tab" ? [] : name));
  const flows = async () => (await deployed()).flatMap(({ type, label }) => (type === "tab" ? label : []));
  return { url, nodes, flows };
}
