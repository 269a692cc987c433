// Runs an exported playbook in Playwright Test itself.

import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

import { browserPath, ROOT, tempDir } from "../support/backlot.mjs";

/** Gives the file's `source` and `gaps`, and `run`, which takes variables and gives what the test read. */
export async function exportToPlaywright(host, playbook) {
  const { file, gaps } = await host.call("export_playbook", { playbook, format: "playwright" });
  const [cwd, modules] = [tempDir(), path.join(ROOT, "tests/node_modules")];
  const config = { timeout: 120_000, use: { launchOptions: { executablePath: await browserPath() } } };
  fs.symlinkSync(modules, path.join(cwd, "node_modules"));
  fs.copyFileSync(file, path.join(cwd, path.basename(file)));
  fs.writeFileSync(path.join(cwd, "playwright.config.mjs"), `export default ${JSON.stringify(config)};`);
  async function run(variables = {}) {
    const words = [path.join(modules, "@playwright/test/cli.js"), "test", "--reporter=json"];
    const options = { cwd, env: { ...process.env, ...variables }, maxBuffer: 1 << 26 };
    const { stdout } = await promisify(execFile)(process.execPath, words, options).catch((failure) => failure);
    const { suites, errors } = JSON.parse(stdout);
    const result = suites[0]?.specs[0].tests[0].results[0] ?? { error: errors[0] };
    if (result.status !== "passed") throw new Error(`${result.error.message}\n${fs.readFileSync(file, "utf8")}`);
    return result.attachments.map(({ body }) => JSON.parse(Buffer.from(body, "base64")))[0];
  }
  return { source: fs.readFileSync(file, "utf8"), gaps, run };
}
