// Installs the office's packages once, and bundles its pages whenever their sources have changed.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFile, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { build, version } from "esbuild";

import { installed } from "../../support/install.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const filesIn = async (folder) => (await readdir(here(folder))).sort().map((name) => here(`${folder}/${name}`));

async function hashOf(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(await readFile(file));
  return hash.digest("hex").slice(0, 12);
}

const installPackages = async () =>
  installed("office", `packages-${await hashOf([here("package.json")])}`, async (cwd) => {
    await copyFile(here("package.json"), join(cwd, "package.json"));
    const flags = ["--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"];
    await promisify(execFile)("npm", ["install", ...flags], { cwd });
  });

/** Gives the folder of the bundles. */
export async function installOffice() {
  const [packages, pages, parts] = [await installPackages(), await filesIn("pages"), await filesIn("parts")];
  const hash = await hashOf([here("package.json"), here("build.mjs"), here("lists.mjs"), ...pages, ...parts]);
  return installed("office", `bundles-${version}-${hash}`, (outdir) =>
    build({
      entryPoints: [...pages, here("parts/office.css"), here("parts/monaco-worker.js")],
      entryNames: "[name]",
      outdir,
      nodePaths: [join(packages, "node_modules")],
      bundle: true,
      minify: true,
      format: "esm",
      jsx: "automatic",
      define: { "process.env.NODE_ENV": '"production"' },
      loader: { ".ttf": "file" },
      logLevel: "error",
    }),
  );
}
