// Reads `cargo metadata`, and fails if a dependency cannot be had under a permissive licence.

import { json } from "node:stream/consumers";

import satisfies from "spdx-satisfies";

const PERMISSIVE = [
  "Apache-2.0",
  "Apache-2.0 WITH LLVM-exception",
  "MIT",
  "MIT-0",
  "BSD-2-Clause",
  "BSD-3-Clause",
  "ISC",
  "IJG",
  "Zlib",
  "BSL-1.0",
  "CC0-1.0",
  "Unicode-3.0",
  "CDLA-Permissive-2.0",
];

const { packages } = await json(process.stdin);
// Older crates write a choice of licences with a slash.
const isAllowed = ({ license }) => license && satisfies(license.replace(/\s*\/\s*/g, " OR "), PERMISSIVE);
const refused = packages.filter((crate) => crate.source && !isAllowed(crate));
for (const { name, version, license } of refused)
  console.error(`${name} ${version} is under ${license ?? "no stated licence"}.`);
console.log(`${packages.length - refused.length} of ${packages.length} crates have a permissive licence.`);
process.exitCode = refused.length ? 1 : 0;
