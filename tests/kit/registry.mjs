// A registry on loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { rootCertificates } from "node:tls";

import { tempDir, until } from "../support/backlot.mjs";
import { succeeds } from "./support.mjs";

const roots = tempDir();
fs.writeFileSync(path.join(roots, "one.pem"), rootCertificates[0]);
/** Loopback needs no certificate, and reading the system's is most of the work of a debug build's request. */
export const FEW_ROOTS = { SSL_CERT_FILE: path.join(roots, "one.pem"), SSL_CERT_DIR: roots };

/** Starts Debian's docker-registry, and returns its host and port, and the folder that it stores in. */
export async function startRegistry(t) {
  const folder = tempDir();
  const settings = {
    version: "0.1",
    storage: { filesystem: { rootdirectory: folder } },
    http: { addr: "127.0.0.1:0" },
  };
  fs.writeFileSync(path.join(folder, "config.yml"), JSON.stringify(settings));
  const registry = spawn("docker-registry", ["serve", path.join(folder, "config.yml")], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  await once(registry, "spawn").catch(() =>
    assert.fail("This test needs docker-registry: apt install docker-registry"),
  );
  t.after(() => registry.kill());
  let log = "";
  registry.stderr.on("data", (text) => (log += text));
  return { at: await until(() => log.match(/listening on (127\.0\.0\.1:\d+)/)?.[1]), folder };
}

/** Runs `plugin publish`, and returns the reference to sign. */
export async function publish(...args) {
  return (await succeeds(["plugin", "publish", ...args], { env: FEW_ROOTS })).match(
    /cosign sign --key cosign\.key (\S+)/,
  )[1];
}
