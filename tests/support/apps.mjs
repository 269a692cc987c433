// Real applications that the tests install once, and start on loopback.

import { execFile, spawn } from "node:child_process";
import { appendFile, cp, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";

import { freePort, kill, tempDir } from "./backlot.mjs";
import { installed } from "./install.mjs";

const run = promisify(execFile);

/** Two releases of Django, four years and one redesign of the admin apart. */
export const DJANGO = { old: "3.2.25", new: "5.2.20" };

/** The admin's superuser. */
export const ADMIN = { username: "admin", password: "Lantern-quartz-4417" };

/** The variables for an app that is installed in `folder`. Without bytecode, each start would compile it again. */
export const pythonEnvironment = (folder) => ({
  ...process.env,
  PYTHONPATH: join(folder, "packages"),
  PYTHONDONTWRITEBYTECODE: undefined,
  DJANGO_SUPERUSER_PASSWORD: ADMIN.password,
});

/** Installs Django and makes a migrated project with a superuser. */
export const installDjango = (version) =>
  installed("django", version, async (staging) => {
    const cwd = join(staging, "project");
    const env = pythonEnvironment(staging);
    const python = (...args) => run("python3", args, { cwd, env });
    await mkdir(cwd);
    await python("-m", "pip", "install", "--quiet", "--no-compile", "--target", env.PYTHONPATH, `django==${version}`);
    await python("-m", "django", "startproject", "shop", ".");
    // The default hasher spends most of a second on each login, by design.
    const hashers = "\nPASSWORD_HASHERS = ['django.contrib.auth.hashers.MD5PasswordHasher']\n";
    await appendFile(join(cwd, "shop", "settings.py"), hashers);
    await python("manage.py", "migrate");
    await python("manage.py", "createsuperuser", "--noinput", "--username", ADMIN.username, "--email", "a@example.com");
  });

/**
 * Starts the Django admin on a database of its own, until the test ends or `stop` is called.
 * Give the `port` of a stopped one to play an upgrade in place.
 */
export async function startDjango(t, { version = DJANGO.new, port } = {}) {
  const folder = await installDjango(version);
  const cwd = await tempDir(t);
  await cp(join(folder, "project"), cwd, { recursive: true });
  const address = `127.0.0.1:${port ?? (await freePort())}`;
  const options = { cwd, env: pythonEnvironment(folder), stdio: ["ignore", "ignore", "pipe"] };
  const server = spawn("python3", ["manage.py", "runserver", "--noreload", address], options);
  let log = "";
  server.stderr.on("data", (data) => (log += data));
  const stop = () => kill(server);
  t.after(stop);

  const url = `http://${address}`;
  while (!(await fetch(`${url}/admin/login/`).catch(() => null))) {
    if (server.exitCode !== null || server.signalCode) throw new Error(`Django ${version} did not start:\n${log}`);
    await delay(100);
  }

  /** The rows that an SQL statement gives, as objects. */
  const query = async (sql, ...values) => {
    const script = `import json, sqlite3, sys
with sqlite3.connect("db.sqlite3") as database:
    database.row_factory = sqlite3.Row
    print(json.dumps([dict(row) for row in database.execute(sys.argv[1], json.loads(sys.argv[2]))]))`;
    return JSON.parse((await run("python3", ["-c", script, sql, JSON.stringify(values)], { cwd })).stdout);
  };
  const usernames = async () => (await query("select username from auth_user order by id")).map((row) => row.username);
  return { url, admin: `${url}/admin/`, port: Number(new URL(url).port), version, ...ADMIN, query, usernames, stop };
}
