// Gitea, which the tests install once and start on loopback.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import { ADMIN } from "../support/apps.mjs";
import { freePort, tempDir } from "../support/backlot.mjs";
import { fromCondaForge, installed } from "../support/install.mjs";
import { startServer } from "./apps.mjs";

const execute = promisify(execFile);

export const GITEA = { old: "1.25.4", new: "1.25.5" };

const settings = (port) => `
RUN_USER = ${userInfo().username}
; The tests may run as root, as in a container.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true

[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
PUBLIC_URL_DETECTION = auto
OFFLINE_MODE = true
DISABLE_SSH = true

[database]
DB_TYPE = sqlite3

[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$16

[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false

[cron.update_checker]
ENABLED = false

[oauth2]
ENABLED = false

[log]
LEVEL = Error
console.STDERR = true
`;

/** Makes `home` the folder of a Gitea's settings and data, and gives the variables of one that uses it. */
async function configure(home, port) {
  await mkdir(join(home, "custom/conf"), { recursive: true });
  await writeFile(join(home, "custom/conf/app.ini"), settings(port));
  return { ...process.env, GITEA_WORK_DIR: home, GITEA_CUSTOM: join(home, "custom") };
}

const programIn = (folder) => join(folder, "prefix/bin/gitea");

/** Installs Gitea and makes a database with an admin. It uses the machine's git, as conda's cannot be moved. */
export const installGitea = (version) =>
  installed("gitea", version, async (folder) => {
    await fromCondaForge(join(folder, "prefix"), "--no-deps", `gitea=${version}`);
    const env = await configure(join(folder, "home"), 3000);
    const gitea = (...args) => execute(programIn(folder), args, { env });
    const admin = ["--username", ADMIN.username, "--password", ADMIN.password, "--email", "a@example.com"];
    await gitea("migrate");
    await gitea("admin", "user", "create", "--admin", "--must-change-password=false", ...admin);
  });

/** Starts a Gitea with one empty repository, whose page is at the path `repository`. */
export async function startGitea(t, version) {
  const [folder, home, port] = [await installGitea(version), tempDir(), await freePort()];
  await cp(join(folder, "home"), home, { recursive: true });
  const url = `http://127.0.0.1:${port}`;
  await startServer(t, `${url}/api/healthz`, programIn(folder), ["web"], { env: await configure(home, port) });

  const api = async (path, body, method = body ? "POST" : "GET") => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Basic ${btoa(`${ADMIN.username}:${ADMIN.password}`)}`,
        "content-type": "application/json",
      },
      body: JSON.stringify(body),
    });
    assert.ok(response.ok, `Gitea answers ${path} with ${response.status}`);
    return response.status === 204 ? undefined : response.json();
  };
  const repository = `/${(await api("/user/repos", { name: "garden" })).full_name}`;
  const issues = async () =>
    (await api(`/repos${repository}/issues`)).map(({ title, body }) => [title, body]).reverse();
  return { url, repository, issues, api };
}
