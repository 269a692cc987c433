// `index.mjs FOLDER VERSION` writes what names the archives and bundles in a folder, of however many systems: their
// checksums, the installers and the registry's server.json. REPOSITORY is the GitHub owner/name that releases them.

import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";

const [folder, version] = process.argv.slice(2);
const values = { VERSION: version, REPOSITORY: process.env.REPOSITORY || "example/backlot" };
const write = (name, text) => fs.writeFileSync(path.join(folder, name), text);
const filled = (template, more) =>
  fs
    .readFileSync(new URL(template, import.meta.url), "utf8")
    .replace(/@([A-Z0-9]+)@/g, (_, name) => ({ ...values, ...more })[name]);

const names = fs.readdirSync(folder).filter((name) => name.startsWith(`backlot-${version}-`));
if (names.length === 0) throw new Error(`${folder} has no archive of version ${version}.`);
const files = names.map((NAME) => {
  const content = fs.readFileSync(path.join(folder, NAME));
  return { NAME, SHA256: createHash("sha256").update(content).digest("hex") };
});
write("SHA256SUMS", files.map(({ NAME, SHA256 }) => `${SHA256}  ${NAME}\n`).join(""));

for (const installer of ["install.sh", "install.ps1"]) write(installer, filled(installer));

const servers = files.filter(({ NAME }) => NAME.endsWith(".mcpb")).map((it) => JSON.parse(filled("server.json", it)));
const server = { ...servers[0], packages: servers.flatMap(({ packages }) => packages) };
write("server.json", `${JSON.stringify(server, null, 2)}\n`);
