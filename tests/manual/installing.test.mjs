// The examples of installing, updating and publishing a plugin. Each version is a component that gives its number.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { answering, IMPORTS_OF_HTTP_AND_FILES, saved } from "../kit/components.mjs";
import { signer } from "../kit/cosign.mjs";
import { FEW_ROOTS, publish, startRegistry } from "../kit/registry.mjs";
import { fails, sha256, succeeds } from "../kit/support.mjs";
import { serve, tempDir } from "../support/backlot.mjs";
import { block } from "./pages.mjs";
import { commandsOf, local, runScript } from "./shell.mjs";

const YES = [/\[y\/N\]/, "y"];

test("plugins from a registry", async (t) => {
  const { at } = await startRegistry(t);
  const registry = { "oci://registry.example": `oci://${at}` };
  const push = (number, name, more) => publish(saved(answering(number, { more })), `oci://${at}/team/${name}`);
  const newUser = () => ({
    home: tempDir(),
    project: path.dirname(saved(answering(1), "weather.wasm")),
    env: { ...FEW_ROOTS, HOME: tempDir() },
  });
  const installed = async (user) => Number(await succeeds(["call", "answer"], user));

  await t.test("one is added from each kind of source, and updated", async (t) => {
    const web = await serve(t, { "/weather.wasm": (_, response) => response.end(answering(2)) });
    const [user, own] = [newUser(), { ...registry, "https://example.com": web.url, DIGEST: sha256(answering(2)) }];
    await push(3, "weather:1.0");
    const adding = local(block("installing-plugins.md#sharing-and-installing-plugins sh"), own);
    for (const [index, line] of adding.trim().split("\n").entries()) {
      await runScript(t, line, { ...user, answers: [YES] });
      assert.equal(await installed(user), index + 1);
    }
    await Promise.all([push(4, "weather:1.0"), push(5, "weather:2.0")]);
    const updating = local(block("installing-plugins.md#updating sh"), registry);
    for (const [index, line] of updating.trim().split("\n").entries()) {
      await runScript(t, line, { ...user, answers: [YES] });
      assert.equal(await installed(user), index + 4);
    }
  });

  await t.test("one is published, and taken once it is signed", async (t) => {
    const [user, acme] = [newUser(), await signer(t)];
    const [publishing, signing] = block("installing-plugins.md#publishing sh").split("\n");
    const printed = await runScript(t, local(publishing, registry), user);
    const DIGEST = printed.match(/@sha256:(\w+)/)[1];
    const [words] = commandsOf(local(signing, { "registry.example": at, DIGEST }));
    assert.ok(printed.includes(words.join(" ")), printed);

    fs.cpSync(acme.key, path.join(user.home, "keys/acme.pub"));
    const adding = ["plugin", "add", `oci://${at}/team/weather:1.0`, "--yes"];
    await fails(adding, /signature/, { ...user, policy: block("installing-plugins.md#signatures toml") });
    // This gives cosign the same words, and those that keep it from Sigstore's services.
    await acme.sign(words[1], words.at(-1));
    assert.match(await succeeds(adding, user), /acme/);
    assert.equal(await installed(user), 1);
  });

  await t.test("a plain component is granted an origin and two folders", async (t) => {
    const [user, api] = [newUser(), await serve(t, {})];
    const [docs, out] = [path.join(user.env.HOME, "docs"), path.join(user.project, "out")];
    for (const folder of [docs, out]) fs.mkdirSync(folder);
    await push(6, "fetch:1", IMPORTS_OF_HTTP_AND_FILES);
    const own = { ...registry, "https://api.example.com": api.url };
    await runScript(t, local(block("installing-plugins.md#plain-components sh"), own), { ...user, answers: [YES] });
    const shown = await succeeds(["policy", "show"], user);
    for (const grant of [`send requests to ${api.url}\n`, `read ${docs}`, `read and change ${out}`])
      assert.ok(shown.includes(grant), `${grant} is not in ${shown}`);
    assert.equal(await installed(user), 6);
  });
});
