import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import path from "node:path";
import { test } from "node:test";

import { serve, startHost, tempDir, testPlugin, until } from "../support/backlot.mjs";
import { startRegistry } from "./registry.mjs";
import { example, fails, read, sha256, succeeds } from "./support.mjs";

const MINE = "# My policy.\r\n[plugins.clikta] # Staging only.\r\nmedia = false\r\n";
const installed = (home) =>
  fs.existsSync(path.join(home, "plugins")) ? fs.readdirSync(path.join(home, "plugins")) : [];

test("a plugin is installed only on a yes, pinned, and removed again", async (t) => {
  const [file, folder] = [await example("notes"), tempDir()];
  const host = await startHost(t, { policy: MINE });
  const { home } = host;
  const add = ["plugin", "add", file, "--folder", `notes=${folder}`];

  for (const input of ["n\n", "\n", ""]) {
    const { stdout } = await fails(add, /Nothing was installed/, { home, input });
    assert.match(stdout, /asks to:\n {2}- read and change the folder "notes"[^]*\[plugins\.notes\][^]*\[y\/N\]/);
    assert.deepEqual([installed(home), read(home, "policy.toml")], [[], MINE]);
  }

  await succeeds(add, { home, input: "Y\r\n" });
  const entry = [
    `sha256 = "${sha256(fs.readFileSync(file))}"`,
    `folders = { notes = { path = "${folder}", write = true } }`,
  ];
  assert.equal(read(home, "policy.toml"), [MINE, "[plugins.notes]", ...entry, ""].join("\r\n"));
  await until(async () => (await host.toolNames()).includes("add_to_note"));
  await host.call("add_to_note", { note: "a", line: "It works." });
  assert.equal(read(folder, "a.md"), "It works.\n");

  assert.match(await succeeds(["plugin", "list"], { home }), /^clikta .*bundled[^]*^notes +0\.2\.0 +added +2 tools$/m);
  assert.match(
    await succeeds(["plugin", "inspect", "Notes"], { home }),
    /the tool search_notes[^]*it can:[^]*read and change \//,
  );
  assert.equal(JSON.parse(await succeeds(["plugin", "inspect", file, "--json"])).tools.length, 2);
  await fails(["plugin", "inspect", "nots"], /Did you mean notes/, { home });

  fs.copyFileSync(await example("hello"), path.join(home, "plugins/notes.wasm"));
  await until(() => /notes is skipped.*pins sha256/.test(host.stderr()));
  await succeeds(["plugin", "remove", "notes"], { home });
  assert.deepEqual([installed(home), read(home, "policy.toml")], [[], MINE]);
  await fails(["plugin", "remove", "notes"], /There is no plugin/, { home });
  await fails(["plugin", "remove", "clikta"], /enabled = false/, { home });
  await fails(["plugin", "remove", "../plugins", "--purge"], /There is no plugin/, { home });
});

test("what is written grants what was asked for, and no stored secret of another's", async () => {
  const home = tempDir();
  const said = await succeeds(["plugin", "add", await example("weather"), "--yes"], { home });
  assert.match(said, /send requests to any site[^]*backlot secret set weather\.key[^]*give it `origins`/);
  assert.match(read(home, "policy.toml"), /secrets = \{ key = \{ stored = "weather\.key", header = "x-api-key" \} \}/);

  await succeeds(["plugin", "add", await testPlugin("probe"), "--yes"], { home });
  assert.match(
    read(home, "policy.toml"),
    /browser = \{ visit = "any", load = "any", script = true \}\nroutes = \{ mount = "\/probe" \}\nmedia = true\n$/,
  );
  await succeeds(["call", "do", "--op", "write", "--path", "kept"], { home });
  assert.match(await succeeds(["plugin", "remove", "probe"], { home }), /still in/);
  assert.deepEqual(fs.readdirSync(path.join(home, "stores/probe")), ["kept"]);
  await succeeds(["plugin", "remove", "probe", "--purge"], { home });
  assert.deepEqual(fs.readdirSync(path.join(home, "stores")), []);
});

test("what would not work is not installed", async () => {
  const [home, file] = [tempDir(), await example("hello")];
  const refuses = (args, reason) => fails(["plugin", "add", ...args, "--yes"], reason, { home });
  await succeeds(["plugin", "add", file, "--yes"], { home });
  const policy = read(home, "policy.toml");
  await refuses([file, "--name", "again"], /hello already has the tool hello_greet/);
  await refuses([file, "--name", "../up"], /not a plugin's name/);
  await refuses([file, "--name", "clikta"], /part of Backlot/);
  await refuses([file, "--sha256", "0".repeat(64)], /Its digest is/);
  await refuses([file, "--folder", "notes=."], /asks for no folder/);
  await refuses([path.join(home, "policy.toml")], /not a whole Backlot plugin/);
  await refuses(["missing.wasm"], /missing\.wasm cannot be read/);
  assert.deepEqual([installed(home), read(home, "policy.toml")], [["hello.wasm"], policy]);
  await succeeds(["plugin", "add", file, "--name", "again", "--prefix", "again", "--yes"], { home });
  assert.equal(await succeeds(["call", "again_hello_greet", "--name", "you"], { home }), "Hello, you.\n");
});

test("from an HTTPS address", async (t) => {
  const [component, folder] = [fs.readFileSync(await example("hello")), tempDir()];
  const make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=tests";
  const extensions = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"];
  execFileSync("openssl", [...make.split(" "), ...extensions], { cwd: folder, stdio: "pipe" });
  const server = https.createServer({ key: read(folder, "key"), cert: read(folder, "cert") }, ({ url }, response) => {
    if (url === "/latest") response.writeHead(302, { location: "/hello.wasm" }).end();
    else response.writeHead(url === "/hello.wasm" ? 200 : 404).end(component);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const add = (at) => [
    "plugin",
    "add",
    `https://127.0.0.1:${server.address().port}/${at}`,
    "--yes",
    "--sha256",
    sha256(component),
  ];

  const options = { home: tempDir(), env: { SSL_CERT_FILE: path.join(folder, "cert") } };
  await fails(add("latest"), /certificate/i);
  await fails(add("missing"), /404/, options);
  await succeeds(add("latest"), options);
  assert.equal(await succeeds(["call", "hello_greet", "--name", "you"], options), "Hello, you.\n");
});

/** Pushes a component as a wasm OCI artifact, and returns its manifest's digest. */
async function push(at, tag, component, mediaType = "application/wasm") {
  const repository = `http://${at}/v2/tools/hello`;
  const blob = async (mediaType, body) => {
    const digest = `sha256:${sha256(body)}`;
    const upload = await fetch(`${repository}/blobs/uploads/`, { method: "POST" });
    assert.equal(
      (await fetch(`${upload.headers.get("location")}&digest=${digest}`, { method: "PUT", body })).status,
      201,
    );
    return { mediaType, digest, size: body.length };
  };
  const manifest = {
    schemaVersion: 2,
    mediaType: "application/vnd.oci.image.manifest.v1+json",
    config: await blob("application/vnd.wasm.config.v0+json", "{}"),
    layers: [await blob(mediaType, component)],
  };
  const request = { method: "PUT", headers: { "content-type": manifest.mediaType }, body: JSON.stringify(manifest) };
  return (await fetch(`${repository}/manifests/${tag}`, request)).headers.get("docker-content-digest");
}

test("from an OCI registry", async (t) => {
  const [hello, notes] = [fs.readFileSync(await example("hello")), fs.readFileSync(await example("notes"))];
  const { at, folder } = await startRegistry(t);
  const digestOf = async (source, env) => {
    const home = tempDir();
    await succeeds(["plugin", "add", source, "--yes"], { home, env });
    const digest = sha256(fs.readFileSync(path.join(home, "plugins", installed(home)[0])));
    assert.ok(read(home, "policy.toml").includes(`sha256 = "${digest}"`));
    return digest;
  };
  const refuses = (source, reason) => fails(["plugin", "add", source, "--yes"], reason);

  const first = await push(at, "1", hello);
  assert.equal(await digestOf(`oci://${at}/tools/hello:1`), sha256(hello));
  await push(at, "1", notes);
  assert.equal(await digestOf(`${at}/tools/hello:1`), sha256(notes));
  assert.equal(await digestOf(`oci://${at}/tools/hello@${first}`), sha256(hello));
  await refuses(`oci://${at}/tools/hello:2`, /manifest unknown/);
  await push(at, "image", hello, "application/vnd.oci.image.layer.v1.tar");
  await refuses(`oci://${at}/tools/hello:image`, /0 layers of type application\/wasm/);

  await t.test("that wants a login", async (t) => {
    const front = await serve(t, (request, response) => {
      if (request.headers.authorization !== `Basic ${btoa("user:word")}`) {
        return response.writeHead(401, { "www-authenticate": 'Basic realm="tests"' }).end();
      }
      const { accept = "*/*" } = request.headers;
      http.get(`http://${at}${request.url}`, { headers: { accept } }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
    });
    const source = `oci://127.0.0.1:${front.port}/tools/hello:1`;
    await refuses(source, /BACKLOT_REGISTRY_USER/);
    assert.equal(
      await digestOf(source, { BACKLOT_REGISTRY_USER: "user", BACKLOT_REGISTRY_PASSWORD: "word" }),
      sha256(notes),
    );
  });

  await t.test("whose words would drive a terminal", async (t) => {
    const rude = await serve(t, (_, response) => response.writeHead(500).end("one\x1b[2Jtwo"));
    await refuses(`oci://127.0.0.1:${rude.port}/tools/hello:1`, /one \[2Jtwo/);
  });

  await t.test("whose content has been changed", async () => {
    const stored = path.join(
      folder,
      "docker/registry/v2/blobs/sha256",
      sha256(hello).slice(0, 2),
      sha256(hello),
      "data",
    );
    fs.writeFileSync(stored, notes);
    await refuses(`oci://${at}/tools/hello@${first}`, /digest/i);
  });
});

test("a profile that will be the plugin's own is not promised to have your logins", async () => {
  const add = async (policy) => succeeds(["plugin", "add", await testPlugin("driver"), "--yes"], { policy });
  const [, own] = (
    await add(`[plugins.driver]\nbrowser = { visit = "https://shop.test", profiles = "default" }`)
  ).split("With that it can");
  assert.match(
    own,
    /"default" as its own, with none of your logins[^]*sign-in --plugin driver --profile default --url/,
  );
  assert.doesNotMatch(own, /with your logins/);
  assert.match((await add("")).split("With that it can")[1], /"default", with your logins in it/);
});
