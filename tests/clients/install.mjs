// The real Codex and Gemini CLIs. Installing runs none of their code.

import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";

import { installed } from "../support/install.mjs";

export const PACKAGES = {
  codex: { name: "@openai/codex", version: "0.177.4", script: "bin/codex.js" },
  gemini: { name: "@google/gemini-cli", version: "0.72.0", script: "bundle/gemini.js" },
};

/** Installs a client if need be, and gives the script that starts it. */
export async function installClient(client) {
  const { name, version, script } = PACKAGES[client];
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"];
  const folder = await installed(`${client}-cli`, version, (staging) =>
    promisify(execFile)("npm", ["install", "--prefix", staging, ...flags, `${name}@${version}`]),
  );
  return path.join(folder, "node_modules", name, script);
}
