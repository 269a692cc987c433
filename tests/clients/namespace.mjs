// A network namespace that has only loopback, so that a real client can reach nothing but the test's own servers.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";

/** The names of this process's network interfaces, up or down. */
export const interfaces = () => fs.readFileSync("/proc/self/net/dev", "utf8").match(/[^\s:]+(?=:)/g);

/** Runs a Node script in a new one, and gives the JSON that it prints. It needs no root. */
export async function isolated(script, ...args) {
  assert.equal(process.platform, "linux", "The real clients are run only in a network namespace, which needs Linux.");
  const enter = [
    "--user",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"',
    "sh",
  ];
  const { stdout } = await promisify(execFile)("unshare", [...enter, process.execPath, script, ...args], {
    maxBuffer: 1 << 24,
  });
  return JSON.parse(stdout);
}
