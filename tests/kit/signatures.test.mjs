import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { setPolicy } from "../sandbox/support.mjs";
import { ROOT, serve, startHost, tempDir, until } from "../support/backlot.mjs";
import { answering, saved } from "./components.mjs";
import { CLASSIC, signer, trusting } from "./cosign.mjs";
import { FEW_ROOTS, publish, startRegistry } from "./registry.mjs";
import { fails, read, sha256, succeeds } from "./support.mjs";

const UNTRUSTED = /No trusted key signed it/;
const ANOTHER = /What the key "acme" signed is something else/;

/** Adds a source to a new home, and has another process call it there. */
async function takes(policy, ...args) {
  const home = tempDir();
  const said = await succeeds(["plugin", "add", ...args, "--yes"], { home, policy, env: FEW_ROOTS });
  assert.equal(await succeeds(["call", "answer"], { home }), "42\n");
  return said;
}

async function refuses(policy, reason, ...args) {
  const { home } = await fails(["plugin", "add", ...args, "--yes"], reason, { policy, env: FEW_ROOTS });
  assert.deepEqual([fs.readdirSync(home), read(home, "policy.toml")], [["policy.toml"], policy]);
}

test("a signature in a registry", async (t) => {
  const [{ at }, acme, stranger] = await Promise.all([startRegistry(t), signer(t), signer(t)]);
  const [policy, lenient] = [trusting(acme.key), trusting(acme.key, false)];
  const forms = [
    ["a bundle", "bundle", "", []],
    ["classic", "classic", ".sig", [CLASSIC]],
  ];
  for (const [form, name, ending, flags] of forms) {
    await t.test(`that is ${form}`, async () => {
      const source = `oci://${at}/${name}:1`;
      const pushed = await publish(saved(answering(42)), source);
      await refuses(policy, /It has no signature. The policy requires/, source);
      assert.match(await takes(lenient, source), /It has no signature/);
      await stranger.sign("sign", ...flags, pushed);
      await refuses(policy, UNTRUSTED, source);
      await refuses(policy, /--unsigned cannot be used/, source, "--unsigned");
      await refuses(lenient, /add --unsigned/, source);
      assert.match(await takes(lenient, source, "--unsigned"), /No signature was checked/);
      await acme.sign("sign", ...flags, pushed);
      assert.match(await takes(policy, source), /signed by the key "acme"/);

      // The tag moves to a component with one other byte, and the signatures are copied to it.
      const changed = await publish(saved(answering(43)), source);
      const place = (reference) => `http://${at}/v2/${name}/manifests/sha256-${reference.slice(-64)}${ending}`;
      const accept = "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json";
      const body = await (await fetch(place(pushed), { headers: { accept } })).text();
      const headers = { "content-type": JSON.parse(body).mediaType };
      assert.equal((await fetch(place(changed), { method: "PUT", headers, body })).status, 201);
      await refuses(policy, ANOTHER, source);
      await takes(policy, pushed);
    });
  }

  await t.test("is not an attestation by the same key", async () => {
    const pushed = await publish(saved(answering(42)), `${at}/attested:1`);
    await acme.sign("attest", "--predicate", saved("{}", "scan.json"), "--type", "https://example.com/scan", pushed);
    await refuses(policy, ANOTHER, pushed);
  });
});

test("a signature of a file", async (t) => {
  const [acme, stranger, file] = [await signer(t), await signer(t), saved(answering(42))];
  const [policy, aside] = [trusting(acme.key), tempDir()];
  const [bundle, old, bare, foreign] = ["bundle", "old", "bare", "foreign"].map((name) => path.join(aside, name));
  await acme.sign("sign-blob", "--bundle", bundle, file);
  await acme.sign("sign-blob", CLASSIC, "--bundle", old, "--output-signature", bare, file);
  await stranger.sign("sign-blob", "--bundle", foreign, file);
  const windows = (text) => saved(`\ufeff${text.trim()}\n`.replaceAll("\n", "\r\n"), "saved");

  await t.test("is taken in each form, and only for those bytes and that key", async () => {
    for (const signature of [bundle, old, bare, windows(read(bare))])
      await takes(policy, file, "--signature", signature);
    await refuses(policy, /It has no signature/, file);
    await refuses(policy, UNTRUSTED, file, "--signature", foreign);
    await refuses(policy, UNTRUSTED, saved(answering(43)), "--signature", bundle);
    await refuses(policy, /no form that cosign writes/, file, "--signature", saved("<html>"));
    await refuses("", /trusts no key/, file, "--signature", bundle);
  });

  await t.test("is found beside it, also on the web", async () => {
    fs.copyFileSync(bundle, `${file}.sigstore.json`);
    await takes(policy, file);
    const send = (from) => (_, response) => response.end(fs.readFileSync(from));
    const { url } = await serve(t, { "/a.wasm": send(file), "/a.wasm.sig": send(bare), "/b.wasm": send(file) });
    await takes(policy, `${url}/a.wasm`);
    await refuses(policy, /It has no signature/, `${url}/b.wasm`);
  });

  await t.test("is checked with a key however it was saved, or the cause is named", async () => {
    await takes(trusting(windows(read(acme.key))), file);
    await takes(trusting(`\n${read(acme.key)}`.replaceAll("\n", "\n  ")), file);
    const pem = (key, type) => saved(key.export({ type, format: "pem" }), "key");
    const rsa = await signer(t, pem(generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey, "pkcs1"));
    await rsa.sign("sign-blob", "--bundle", path.join(aside, "rsa"), file);
    await takes(trusting(rsa.key), file, "--signature", path.join(aside, "rsa"));

    await refuses(trusting(pem(generateKeyPairSync("ed25519").publicKey, "spki")), /neither ECDSA P-256 nor RSA/, file);
    await refuses(trusting(acme.key.replace(/pub$/, "key")), /"acme".*it is a private key/, file);
    await refuses(trusting(saved(Buffer.from(`\ufeff${read(acme.key)}`, "utf16le"))), /not text in UTF-8/, file);
    await refuses(trusting("missing.pub"), /missing\.pub cannot be read/, file);
    await refuses("[signatures]\nrequired = true\n", /names no key/, file);
  });

  await t.test("is required of a file that is dropped in, for as long as it runs", async (t) => {
    const cache = tempDir();
    const host = await startHost(t, { policy, plugins: { tiny: file }, env: { BACKLOT_CACHE: cache } });
    const offered = (wanted) => until(async () => (await host.toolNames()).includes("answer") === wanted);
    const place = path.join(host.home, "plugins/tiny.wasm");
    await until(() => /tiny is skipped. The policy requires a signature. It has no signature/.test(host.stderr()));
    assert.ok((await host.toolNames()).length > 0, "the bundled plugins need none");
    assert.ok(
      !fs
        .readdirSync(cache, { recursive: true })
        .join()
        .includes(sha256(answering(42))),
      "it was compiled",
    );

    setPolicy(host.home, trusting(acme.key, false));
    await offered(true);
    setPolicy(host.home, policy);
    await offered(false);
    fs.copyFileSync(bundle, `${place}.sigstore.json`);
    await offered(true);
    assert.equal(await host.call("answer"), 42);
    setPolicy(host.home, trusting(stranger.key));
    await offered(false);
    setPolicy(host.home, policy);
    await offered(true);
    fs.writeFileSync(place, answering(43));
    await offered(false);
    await fails(["plugin", "inspect", "tiny"], UNTRUSTED, { home: host.home });
    await succeeds(["plugin", "remove", "tiny"], { home: host.home });
    assert.deepEqual(fs.readdirSync(path.dirname(place)), []);
  });
});

test("a stored provenance of version 1 still proves its component, by either signature", async () => {
  const [sample, key] = ["json", "pub"].map((ending) => path.join(ROOT, `tests/formats/provenance-1.${ending}`));
  const provenance = JSON.parse(read(sample));
  const homeWith = (change) => {
    const home = tempDir();
    fs.mkdirSync(path.join(home, "provenance"));
    fs.writeFileSync(path.join(home, "provenance/tiny.json"), JSON.stringify({ ...provenance, ...change }));
    return { home, policy: trusting(key), plugins: { tiny: saved(answering(42)) } };
  };
  assert.equal(provenance.signatures.length, 2);
  for (const signature of provenance.signatures) {
    assert.equal(await succeeds(["call", "answer"], homeWith({ signatures: [signature] })), "42\n");
  }
  await fails(["plugin", "inspect", "tiny"], /written by a newer Backlot/, homeWith({ version: 2 }));
  const [real, forged] = [42, 43].map((number) => sha256(answering(number)));
  const forgery = homeWith({ sha256: forged, manifest: provenance.manifest.replace(real, forged) });
  await fails(["plugin", "inspect", "tiny"], ANOTHER, { ...forgery, plugins: { tiny: saved(answering(43)) } });
});
