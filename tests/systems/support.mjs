// Stand-ins for the programs that other systems have.

import fs from "node:fs";
import path from "node:path";

/** Writes a shell script, in folders that are made for it, and gives its path. */
export function script(file, ...lines) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, ["#!/bin/sh", ...lines, ""].join("\n"), { mode: 0o755 });
  return file;
}

/** The mark and the words of one thing in what `doctor` printed. */
export const findingOf = (stdout, what) => stdout.match(new RegExp(`^\\w+ +${what} .*(\n +.*)*`, "m"))[0];
