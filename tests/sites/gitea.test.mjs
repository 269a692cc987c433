// Gitea with two-factor login, behind nginx with basic authentication and a self-signed certificate.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";

import { GITEA, startGitea } from "../playbook/gitea.mjs";
import { startStudio, type } from "../playbook/support.mjs";
import { BINARY, cacheDir, freePort, tempDir, until } from "../support/backlot.mjs";
import { assertNowhere, codeOf, overhearing, selfSigned } from "./support.mjs";

const [GATE, PASSWORD] = ["staff:Harbour-slate-2290", "Copper-meadow-7730"];

async function startNginx(t, behind) {
  const [folder, port, { key, cert }] = [tempDir(), await freePort(), selfSigned()];
  const [user, password] = GATE.split(":");
  fs.writeFileSync(path.join(folder, "users"), `${user}:${execFileSync("openssl", ["passwd", "-apr1", password])}`);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder};`);
  const settings = `daemon off; master_process off; pid ${folder}/pid; events {}
    http { access_log off; ${temporary.join(" ")}
      server { listen 127.0.0.1:${port} ssl; ssl_certificate ${cert}; ssl_certificate_key ${key};
        auth_basic Staff; auth_basic_user_file ${folder}/users;
        location / { proxy_pass ${behind}; proxy_set_header Authorization ""; proxy_set_header Host $http_host;
          proxy_set_header X-Forwarded-Proto https; } } }`;
  fs.writeFileSync(path.join(folder, "nginx.conf"), settings);
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { env, stdio: "ignore" });
  t.after(() => (nginx.kill(), once(nginx, "exit")));
  const listens = () =>
    once(net.connect(port, "127.0.0.1").end(), "connect").then(
      () => true,
      () => false,
    );
  await until(listens, "nginx listens");
  return `https://localhost:${port}`;
}

/** Gives an account a second factor on Gitea's own pages, and gives its seed. */
async function enrol(tab, url) {
  // The release of Enter may make Gitea ask whether to leave the form that it is sending.
  tab.on("dialog", (dialog) => dialog.accept());
  await tab.goto(`${url}/user/login`);
  await tab.fill("#user_name", "ada");
  await tab.fill("#password", PASSWORD);
  await tab.keyboard.press("Enter");
  await tab.waitForURL(`${url}/`);
  await tab.goto(`${url}/user/settings/security/two_factor/enroll`);
  const [seed] = (await tab.locator("body").innerText()).match(/\b[A-Z2-7]{32,}\b/);
  await tab.fill("#passcode", codeOf(seed));
  await tab.keyboard.press("Enter");
  await tab.waitForURL("**/security");
  await tab.close();
  return seed;
}

test("backlot run signs in through all of them from an empty environment, and keeps no secret", async (t) => {
  const gitea = await startGitea(t, GITEA.new);
  const url = await startNginx(t, gitea.url);
  await gitea.api("/admin/users", {
    username: "ada",
    email: "ada@example.com",
    password: PASSWORD,
    must_change_password: false,
  });
  const policy = `[plugins.playbook-replay]
    browser = { visit = "any", profiles = "default", untrusted_certificates = "${url}" }
    secrets.gate = { env = "GATE", kind = "basic", origins = "${url}" }
    secrets.forge = { env = "FORGE", origins = "${url}" }
    secrets.codes = { env = "CODES", kind = "totp", origins = "${url}" }`;
  const { host, record, context } = await startStudio(t, { policy, env: { GATE } });
  overhearing(host);
  const seed = await enrol(await context.newPage(), gitea.url);

  // Gitea takes the last period's code too, which leaves this one's for the run.
  const shownCode = () => codeOf(seed, Date.now() % 30_000 < 25_000 ? -1 : 0);
  const { playbook } = await record(
    { name: "Open an issue", start_url: `${url}${gitea.repository}/issues/new` },
    async (tab) => {
      await type(tab, "#user_name", "ada");
      await type(tab, "#password", PASSWORD);
      await tab.keyboard.press("Enter");
      await tab.locator("#passcode").waitFor();
      await type(tab, "#passcode", shownCode());
      await tab.keyboard.press("Enter");
      await type(tab, "#issue_title", "Prune the roses");
      await tab.getByRole("button", { name: "Create Issue" }).click();
      await tab.waitForURL("**/issues/1");
    },
  );
  await host.stop();
  const secrets = playbook.login_parameters.filter(({ type }) => type === "secret").map(({ name }) => name);
  assert.equal(secrets.length, 2, JSON.stringify(playbook));

  const env = { BACKLOT_HOME: host.home, BACKLOT_CACHE: cacheDir("host"), GATE, FORGE: PASSWORD, CODES: seed };
  const outputs = [];
  for (const title of ["Mend the gate", "Sweep the path"]) {
    const words = ["run", playbook.name, `title=${title}`, `${secrets[0]}=forge`, `${secrets[1]}=codes`, "--json"];
    const { status, stdout, stderr } = spawnSync(BINARY, words, { env, cwd: host.project, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    outputs.push(stdout, stderr);
  }
  assert.deepEqual(
    (await gitea.issues()).map(([title]) => title),
    ["Prune the roses", "Mend the gate", "Sweep the path"],
  );
  assertNowhere([GATE, GATE.split(":")[1], PASSWORD, seed], {
    texts: [...outputs, ...host.said],
    folders: [host.home, host.project],
  });
});
