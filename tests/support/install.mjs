// What the tests install once, and keep in the user's cache folder.

import { existsSync } from "node:fs";
import { mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";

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
