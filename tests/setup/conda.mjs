// `conda.mjs NAME VERSION PACKAGE...` installs that version of each package once, and prints where their programs are.

import { join } from "node:path";

import { fromCondaForge, installed } from "../support/install.mjs";

const [name, version, ...packages] = process.argv.slice(2);
const wanted = packages.map((it) => `${it}=${version}`);
console.log(join(await installed(name, version, (prefix) => fromCondaForge(prefix, ...wanted)), "bin"));
