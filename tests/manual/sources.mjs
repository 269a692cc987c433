// The product's source files, in which the manual's names are looked for.

import fs from "node:fs";
import path from "node:path";

import { ROOT } from "../support/backlot.mjs";

const isSource = (file) =>
  /\.(rs|[cm]?js|py|toml|wit|html|sh)$/.test(file) && !/node_modules|target|bundles/.test(file);

export const SOURCES = ["host", "plugins", "wit"]
  .flatMap((folder) => fs.readdirSync(path.join(ROOT, folder), { recursive: true }).map((it) => path.join(folder, it)))
  .filter(isSource)
  .map((file) => ({ file, text: fs.readFileSync(path.join(ROOT, file), "utf8") }));
