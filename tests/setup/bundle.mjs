// Bundles the modules that run where a page takes only a plain script. With `--check` it writes nothing, and fails if
// a bundle is not what its sources give.
//
// A bundle is one expression in strict mode, which declares no global. Its value is its `entry`, if it has one.

import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const BUNDLES = {
  "host/browser/page/bundles/world.js": { source: "host/browser/page/main.js" },
  "host/browser/page/bundles/asks.js": { source: "host/browser/page/asks.js" },
  "host/browser/page/bundles/injected.js": { source: "host/browser/page/injected.js", entry: "startInjected" },
  "plugins/instruckt/bundles/widget.js": { source: "plugins/instruckt/widget/widget.js", entry: "startWidget" },
  "plugins/instruckt/bundles/proof.js": { source: "plugins/instruckt/widget/proof.js", entry: "proof" },
  "plugins/instruckt/bundles/dashboard.js": {
    source: "plugins/instruckt/dashboard/dashboard.js",
    entry: "startDashboard",
  },
};

/** The licences of the packages among some files, each text once. */
function noticesOf(files) {
  const packages = new Set(files.flatMap((file) => file.match(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = new Map();
  for (const name of [...packages].sort()) {
    const text = fs.readFileSync(path.join(ROOT, "tests/node_modules", name, "LICENSE"), "utf8").trim();
    notices.set(text, [...(notices.get(text) ?? []), name]);
  }
  return [...notices].map(([text, names]) => `\n/* Holds ${names.join(", ")}:\n\n${text} */`).join("");
}

async function bundle({ source, entry }) {
  const contents = entry ? `import { ${entry} } from "./${source}"; bundleEntry = ${entry};` : `import "./${source}";`;
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: ROOT },
    absWorkingDir: ROOT,
    nodePaths: [path.join(ROOT, "tests/node_modules")],
    bundle: true,
    format: "esm",
    // Names stay, so that a stack trace can be read.
    minifySyntax: true,
    minifyWhitespace: true,
    metafile: true,
    write: false,
  });
  const header = `/* Made from ${source} by \`make bundles\`. */${noticesOf(Object.keys(metafile.inputs))}`;
  return `${header}\n(() => {\n"use strict";\nlet bundleEntry;\n${outputFiles[0].text}return bundleEntry;\n})()\n`;
}

for (const [name, parts] of Object.entries(BUNDLES)) {
  const [file, text] = [path.join(ROOT, name), await bundle(parts)];
  // An untouched file spares Cargo a rebuild.
  if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === text) continue;
  if (process.argv.includes("--check")) {
    console.error(`${name} is stale. Run \`make bundles\`, and commit the result.`);
    process.exitCode = 1;
  } else {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
}
