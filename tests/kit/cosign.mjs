// The real cosign, with keys of the test's own, no transparency log and none of Sigstore's services.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";

import { serve, tempDir } from "../support/backlot.mjs";
import { fromCondaForge, installed } from "../support/install.mjs";

const VERSION = "3.0.4";
const OFFLINE = ["--use-signing-config=false", "--tlog-upload=false", "--yes"];

/** The flag for what cosign wrote before its version 3. */
export const CLASSIC = "--new-bundle-format=false";

export const installCosign = () =>
  installed("cosign", VERSION, (folder) =>
    fromCondaForge(path.join(folder, "prefix"), "--no-deps", `cosign=${VERSION}`),
  );

/**
 * Makes a key pair, or imports the private key in the file `imported`. Returns the path of the public `key`, and
 * `sign`, which runs one of cosign's signing commands with it.
 */
export async function signer(t, imported) {
  const [program, cwd] = [path.join(await installCosign(), "prefix/bin/cosign"), tempDir()];
  // Whatever is not for loopback would come here, and go no further.
  const proxy = await serve(t, {});
  let escapes = 0;
  proxy.server.on("connection", () => escapes++);
  const env = { HOME: cwd, COSIGN_PASSWORD: "", HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url };
  const cosign = async (...args) => {
    await promisify(execFile)(program, args, { cwd, env });
    assert.equal(escapes, 0, "cosign tried to reach another machine");
  };
  await (imported ? cosign("import-key-pair", "--key", imported, "-o", "cosign") : cosign("generate-key-pair"));
  const sign = (command, ...args) => cosign(command, "--key", "cosign.key", ...OFFLINE, ...args);
  return { key: path.join(cwd, "cosign.pub"), sign };
}

/** A policy that trusts one key, under the name acme. */
export const trusting = (key, required = true) => `[signatures]\nrequired = ${required}\nkeys.acme = '''${key}'''\n`;
