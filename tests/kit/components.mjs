// Components that know nothing of Backlot.

import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

import { ROOT, tempDir } from "../support/backlot.mjs";
import { installed } from "../support/install.mjs";
import { read, sha256 } from "./support.mjs";

const COMPONENTIZE_PY = "0.25.1";
export const PLAIN_PYTHON = path.join(ROOT, "tests/kit/plain-python");

/** Builds with componentize-py alone. Each build has other bytes, so one is kept, and hosts compile it only once. */
export async function installPlainPython() {
  const sources = sha256(read(PLAIN_PYTHON, "app.py") + read(PLAIN_PYTHON, "world.wit")).slice(0, 12);
  const folder = await installed("plain-python", `${COMPONENTIZE_PY}-${sources}`, async (staging) => {
    const [cwd, packages] = [tempDir(), tempDir()];
    fs.cpSync(PLAIN_PYTHON, cwd, { recursive: true });
    const python = (...args) =>
      promisify(execFile)("python3", args, { cwd, env: { ...process.env, PYTHONPATH: packages } });
    await python("-m", "pip", "install", "--quiet", "--target", packages, `componentize-py==${COMPONENTIZE_PY}`);
    const build = ["--wit-path", "world.wit", "componentize", "app", "-o", path.join(staging, "words.wasm")];
    await python("-c", "import componentize_py; componentize_py.script()", ...build);
  });
  return path.join(folder, "words.wasm");
}

/** A name, or the content of a section, after its length. */
const sized = (content) => [content.length, ...Buffer.from(content)];
/** A section with one item. */
const section = (id, ...item) => [id, ...sized([1, ...item])];

/** A core module whose one function returns a number under 64. */
export const coreModule = (number) => [
  ...Buffer.from("\0asm\x01\0\0\0"),
  ...section(1, 0x60, 0, 1, 0x7f),
  ...section(3, 0),
  ...section(7, ...sized("f"), 0, 0),
  ...section(10, ...sized([0, 0x41, number, 0x0b])),
];

/** The smallest component, `export answer: func() -> u32`. It compiles at once, and its bytes never change. */
export const answering = (number, { name = "answer", more = [] } = {}) =>
  Buffer.from([
    ...Buffer.from("\0asm\x0d\0\x01\0"),
    ...[1, ...sized(coreModule(number))],
    ...section(2, 0, 0, 0), // An instance of the module,
    ...section(6, 0, 0, 1, 0, ...sized("f")), // its function,
    ...section(7, 0x40, 0, 0, 0x79), // the type in WIT,
    ...section(8, 0, 0, 0, 0, 0), // the function as one of that type,
    ...section(11, 0, ...sized(name), 1, 0, 0), // and its export.
    ...more,
  ]);

/** Sections for `more`. */
export const IMPORT_OF_ORACLE = section(10, 0, ...sized("oracle"), 1, 0);
export const STREAM_TYPE = section(7, 0x66, 0);
/** Two interfaces, with none of their functions. That is enough for a component to be granted origins and folders. */
export const IMPORTS_OF_HTTP_AND_FILES = [
  ...section(7, 0x42, 0),
  ...["http/outgoing-handler", "filesystem/preopens"].flatMap((name) =>
    section(10, 0, ...sized(`wasi:${name}@0.2.0`), 5, 1),
  ),
];

/** Writes a component into a folder of its own, and returns its path. */
export function saved(bytes, name = "tiny.wasm") {
  const file = path.join(tempDir(), name);
  fs.writeFileSync(file, Buffer.from(bytes));
  return file;
}
