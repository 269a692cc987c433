// `plugin publish`, and `plugin update` from what was published.

import assert from "node:assert/strict";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";

import { serve, tempDir } from "../support/backlot.mjs";
import { answering, saved } from "./components.mjs";
import { signer, trusting } from "./cosign.mjs";
import { FEW_ROOTS as env, publish, startRegistry } from "./registry.mjs";
import { example, fails, read, replaceIn, sha256, succeeds } from "./support.mjs";

const MANIFEST = "application/vnd.oci.image.manifest.v1+json";

test("what is published has the layout that wkg and Wassette read", async (t) => {
  const [{ at }, file] = [await startRegistry(t), await example("weather")];
  const get = (what) => fetch(`http://${at}/v2/team/weather/${what}`, { headers: { accept: MANIFEST } });
  const pushed = await publish(file, `oci://${at}/team/weather:0.2.0`);
  const text = await (await get("manifests/0.2.0")).text();
  assert.equal(pushed, `${at}/team/weather@sha256:${sha256(text)}`);

  const { mediaType, config, layers, annotations } = JSON.parse(text);
  const digest = `sha256:${sha256(fs.readFileSync(file))}`;
  assert.deepEqual([mediaType, config.mediaType], [MANIFEST, "application/vnd.wasm.config.v0+json"]);
  assert.deepEqual(
    layers.map((layer) => [layer.mediaType, layer.digest]),
    [["application/wasm", digest]],
  );
  assert.equal(annotations["org.opencontainers.image.version"], "0.2.0");
  const { created, component, ...rest } = await (await get(`blobs/${config.digest}`)).json();
  assert.deepEqual(rest, { architecture: "wasm", os: "wasip2", layerDigests: [digest] });
  assert.match(created, /^\d{4}-\d\d-\d\dT[\d:]{8}Z$/);
  assert.ok(component.exports.includes("backlot:plugin/tools@1.0.0"), component.exports);
  assert.ok(component.imports.includes("backlot:plugin/http@1.0.0"), component.imports);
  assert.ok(
    component.imports.every((name) => name.startsWith("backlot:plugin/")),
    component.imports,
  );

  const refuses = (reason, ...args) => fails(["plugin", "publish", ...args], reason);
  await refuses(/Nothing was published/, saved("text"), `${at}/team/weather:2`);
  await refuses(/cannot be read as WIT/, file, `${at}/team/weather:2`, "--wit", saved("text", "a.wit"));
  await refuses(/cannot be chosen/, file, pushed);
  assert.deepEqual((await (await get("tags/list")).json()).tags, ["0.2.0"]);

  await t.test("also behind a login", async (t) => {
    const front = await serve(t, (request, response) => {
      if (request.headers.authorization !== `Basic ${btoa("user:word")}`) {
        return response.writeHead(401, { "www-authenticate": 'Basic realm="tests"' }).end();
      }
      const pass = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      request.pipe(
        http.request(`http://${at}${request.url}`, { method: request.method, headers: request.headers }, pass),
      );
    });
    const args = ["plugin", "publish", file, `127.0.0.1:${front.port}/team/weather:3`];
    await fails(args, /BACKLOT_REGISTRY_USER/);
    await succeeds(args, { env: { BACKLOT_REGISTRY_USER: "user", BACKLOT_REGISTRY_PASSWORD: "word" } });
    assert.equal((await get("manifests/3")).status, 200);
  });
});

/** All that an update may change. */
const state = (home, name) => [
  read(home, "policy.toml"),
  read(home, "provenance", `${name}.json`),
  sha256(fs.readFileSync(path.join(home, "plugins", `${name}.wasm`))),
];

test("an update shows what is asked for beyond the installed version, and waits for a yes", async (t) => {
  const [{ at }, home] = [await startRegistry(t), tempDir()];
  const [source, update] = [`oci://${at}/hello:latest`, ["plugin", "update", "Hello"]];
  await publish(await example("hello"), source);
  await succeeds(["plugin", "add", source, "--yes"], { home, env });
  assert.match(await succeeds(update, { home, env }), /^hello is as it is at oci:/);

  await publish(await example("weather"), source);
  const before = state(home, "hello");
  const { stdout } = await fails(update, /Nothing was installed/, { home, env, input: "n\n" });
  assert.match(
    stdout,
    /Tools that are gone: hello_greet\n\nBeyond the installed version, it asks to:\n {2}- send requests/,
  );
  assert.deepEqual(state(home, "hello"), before);
  await succeeds(update, { home, env, input: "y\n" });
  assert.equal(state(home, "hello")[2], sha256(fs.readFileSync(await example("weather"))));

  // A grant that its user took away does not come back with the next version.
  replaceIn(path.join(home, "policy.toml"), 'http = "any"\n', "");
  const next = saved(Buffer.concat([fs.readFileSync(await example("weather")), Buffer.from("\0\x02\x01a")]));
  const said = await succeeds([...update, "--from", path.basename(next), "--yes"], { home, cwd: path.dirname(next) });
  assert.match(said, /nothing beyond the installed version/);
  assert.doesNotMatch(read(home, "policy.toml"), /http =/);
  assert.equal(await succeeds(update, { home, env }), `hello is as it is at ${next}.\n`);

  fs.copyFileSync(await example("hello"), path.join(home, "plugins/hello.wasm"));
  await fails(update, /does not know where this file of hello came from/, { home, env });
  await fails(["plugin", "update", "clikta"], /part of Backlot/, { home, env });
  await fails(["plugin", "update", "other"], /There is no plugin/, { home, env });
  await succeeds(["plugin", "remove", "hello"], { home, env });
  assert.deepEqual(fs.readdirSync(path.join(home, "provenance")), []);
});

test("an update fetches a signature that has become required, and does not let one be dropped", async (t) => {
  const [{ at }, acme, home] = [await startRegistry(t), await signer(t), tempDir()];
  const [source, update] = [`oci://${at}/tiny:latest`, ["plugin", "update", "tiny", "--yes"]];
  await acme.sign("sign", await publish(saved(answering(1)), source));
  assert.match(await succeeds(["plugin", "add", source, "--yes"], { home, env }), /No signature was checked/);
  fs.appendFileSync(path.join(home, "policy.toml"), trusting(acme.key));
  await fails(["call", "answer"], /no tool/, { home, env });
  await succeeds(update, { home, env });
  assert.equal(await succeeds(["call", "answer"], { home, env }), "1\n");

  await publish(saved(answering(2)), source);
  await fails(update, /requires a trusted signature/, { home, env });
  replaceIn(path.join(home, "policy.toml"), "required = true", "");
  const before = state(home, "tiny");
  await fails(update, /was signed, and this one is not/, { home, env });
  assert.deepEqual(state(home, "tiny"), before);
  await succeeds([...update, "--unsigned"], { home, env });
  assert.equal(await succeeds(["call", "answer"], { home, env }), "2\n");
});
