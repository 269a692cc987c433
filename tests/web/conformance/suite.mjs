// The official conformance suite, and a Node that can run it.

import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";

import { installed } from "../../support/install.mjs";

const NAME = "@modelcontextprotocol/conformance";
const VERSION = "0.2.0-alpha.12";
const run = promisify(execFile);

/** The suite needs Node 22. */
async function recentNode() {
  if (parseInt(process.versions.node) >= 22) return process.execPath;
  const folder = await installed("node", "22", (staging) =>
    run("micromamba", ["create", "-y", "-q", "-p", path.join(staging, "prefix"), "-c", "conda-forge", "nodejs=22"]),
  );
  return path.join(folder, "prefix/bin/node");
}

/** Installs both if need be, and gives the `node` and the `script` to run. */
export async function installSuite() {
  const folder = await installed("conformance", VERSION, (staging) =>
    run("npm", ["install", "--prefix", staging, "--ignore-scripts", "--no-audit", `${NAME}@${VERSION}`]),
  );
  return { node: await recentNode(), script: path.join(folder, "node_modules", NAME, "dist/index.js") };
}
