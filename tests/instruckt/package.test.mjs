// The adapters as a package: what `npm pack` makes installs, loads, has types and works.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { BINARY, serve, startHost, tempDir, until } from "../support/backlot.mjs";
import { packAdapters, run } from "./apps.mjs";
import { dataUrl, note, pending, png, routeAt } from "./support.mjs";

const cwd = await tempDir({ after });
await writeFile(join(cwd, "package.json"), "{}");
await run("npm", ["install", "--no-audit", "--no-fund", "--offline", await packAdapters()], { cwd });
const adapters = createRequire(join(cwd, "app.js"))("backlot-instruckt");
const host = await startHost({ after }, { project: cwd });

/** Runs a module in the app's folder, which must end by itself, and gives what it prints. */
async function script(source) {
  const env = { ...host.env, BACKLOT_PROJECT: undefined, BACKLOT_BIN: BINARY };
  return JSON.parse((await run(process.execPath, ["--input-type=module", "--eval", source], { cwd, env })).stdout);
}

test("InstrucktStorage keeps notes that an agent then reads", async () => {
  const printed = await script(`
    import { InstrucktStorage } from "backlot-instruckt";
    const storage = new InstrucktStorage(".instruckt");
    const first = await storage.add(${JSON.stringify(note({ screenshot: dataUrl(png(4, 4)) }))});
    const second = await storage.add(${JSON.stringify(note())});
    await storage.update(second.id, { comment: "Edited" });
    await storage.resolve(first.id);
    console.log(JSON.stringify({
      all: (await storage.getAll()).map((note) => note.resolved),
      pending: (await storage.getPending()).map((note) => note.comment),
      pictures: await Promise.all([first.id, second.id, "../x"]
        .map(async (id) => (await storage.getScreenshot(id))?.length)),
      refusals: await Promise.all([storage.resolve("nobody"), storage.resolve(".."), storage.add({})]
        .map((it) => it.catch((error) => error.status))),
    }));`);
  const pictures = [png(4, 4).length, null, null];
  assert.deepEqual(printed, { all: [true, false], pending: ["Edited"], pictures, refusals: [404, 400, 400] });
  assert.equal((await pending(host))[0].comment, "Edited");
});

test("a dir anywhere works, the host starts again when it dies, and it ends with the server", async () => {
  const dir = join(tempDir(), "not", "yet");
  const wrapper = join(cwd, "backlot.sh");
  await writeFile(wrapper, `#!/bin/sh\necho $$ > host.pid\nexec "$BACKLOT_BIN" "$@"\n`, { mode: 0o755 });
  const pid = await script(`
    import { readFileSync } from "node:fs";
    import { InstrucktStorage } from "backlot-instruckt";
    const storage = new InstrucktStorage(${JSON.stringify(dir)}, { binary: ${JSON.stringify(wrapper)} });
    const pid = () => Number(readFileSync("host.pid"));
    await storage.add(${JSON.stringify(note())});
    process.kill(pid(), "SIGKILL");
    while (!(await storage.getAll().catch(() => null)));
    console.log(pid());`);
  assert.equal(JSON.parse(await readFile(join(dir, "annotations.json"))).length, 1);
  const state = () =>
    run("ps", ["-o", "state=", "-p", String(pid)]).then(
      ({ stdout }) => stdout.trim(),
      () => "gone",
    );
  await until(async () => /^(gone|Z)/.test(await state()));
});

test("with no binary, every adapter answers 503 and says how to install it", async (t) => {
  const options = { binary: join(cwd, "missing") };
  const middleware = adapters.createMiddleware(options);
  const site = await serve(t, (request, response) => middleware(request, response, () => response.end("the app")));
  const { status, body } = await routeAt(`${site.url}/api/annotations`).send("POST", "", note());
  assert.equal(status, 503);
  assert.match(body.error, /cargo install/);
  assert.equal(await (await fetch(`${site.url}/api/annotations-of-the-app`)).text(), "the app");
  assert.equal((await adapters.createHandlers(options).GET()).status, 503);
  await assert.rejects(new adapters.InstrucktStorage(undefined, options).getAll(), { status: 503 });
});

test("its types accept right use and refuse wrong use", async () => {
  const source = `
    import { InstrucktStorage, createRequestHandlers, type Annotation } from "backlot-instruckt";
    import { createEmberMiddleware } from "backlot-instruckt/ember";
    import { createHandlers } from "backlot-instruckt/nextjs";
    import { instruckt } from "backlot-instruckt/vite";
    const storage = new InstrucktStorage(".instruckt");
    export const notes: Annotation[] = await createRequestHandlers(storage).getAnnotations();
    export const picture: Buffer | null = await storage.getScreenshot("id");
    export const response: Response = await createHandlers({ dir: "notes" }).POST(new Request("/"));
    export const plugins = [instruckt({ widget: false }), createEmberMiddleware({ route: "/notes" })];
    // @ts-expect-error: a note needs a comment.
    await storage.add({ url: "/" });`;
  await writeFile(join(cwd, "use.mts"), source);
  const tools = (path) => fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url));
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node", "--typeRoots", tools("@types")];
  const { stdout } = await run(tools(".bin/tsc"), [...flags, "use.mts"], { cwd }).catch((failure) => failure);
  assert.equal(stdout, "");
});
