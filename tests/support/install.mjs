// What the tests install once, and keep in the user's cache folder.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

import { cacheDir } from "./backlot.mjs";

/**
 * The folder that `install` has filled, in this run or an earlier one. It appears whole or not at all, so several
 * test files may ask at once.
 */
export async function installed(app, version, install) {
  const folder = join(cacheDir(app), version);
  if (existsSync(folder)) return folder;
  const staging = await mkdtemp(join(cacheDir(app), "staging-"));
  try {
    await install(staging);
    await rename(staging, folder);
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

/** Installs from conda-forge into `prefix`, with the first of conda's clients that is on the PATH. */
export async function fromCondaForge(prefix, ...args) {
  const create = ["create", "-y", "-q", "--override-channels", "-c", "conda-forge", "-p", prefix, ...args];
  for (const client of ["micromamba", "mamba", "conda"]) {
    try {
      return await promisify(execFile)(client, create);
    } catch (error) {
      if (error.code !== "ENOENT") throw error;
    }
  }
  throw new Error(`Install micromamba, mamba or conda, and then try again. The tests need: ${args.at(-1)}`);
}
