// The files of a release, packed as on each system, and the shell's installer.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { getMcpConfigForManifest, unpackExtension } from "@anthropic-ai/mcpb";

import { BINARY, ROOT, serve, tempDir } from "../support/backlot.mjs";
import { script } from "./support.mjs";

const run = (command, args, env) => promisify(execFile)(command, args, { env: { ...process.env, ...env } });

/** The variables under which `uname` names this system and this machine. */
function on(system, machine) {
  const bin = tempDir();
  script(join(bin, "uname"), `[ "$1" = -m ] && echo ${machine} || echo ${system}`);
  return { PATH: `${bin}:${process.env.PATH}` };
}

const [dist, version] = [tempDir(), (await run(BINARY, ["--version"])).stdout.trim().split(" ")[1]];
// Packing the binary itself would take a minute.
const binary = script(join(tempDir(), "built"), `exec '${BINARY}' "$@"`);
for (const env of [on("Linux", "x86_64"), on("Darwin", "arm64"), on("MINGW64_NT-10.0", "x86_64")]) {
  await run(join(ROOT, "host/packaging/dist.sh"), [binary, dist], { ...env, REPOSITORY: "ada/backlot" });
}

test("each system has a bundle that names it and its program, and has no default project", async () => {
  const { packages } = JSON.parse(fs.readFileSync(join(dist, "server.json"), "utf8"));
  for (const [platform, machine, program] of [
    ["darwin", "arm64", "backlot"],
    ["linux", "x86_64", "backlot"],
    ["win32", "x86_64", "backlot.exe"],
  ]) {
    const name = `backlot-${version}-${platform}-${machine}.mcpb`;
    const bundle = fs.readFileSync(join(dist, name));
    const { identifier, fileSha256 } = packages.shift();
    assert.ok(identifier.endsWith(`/ada/backlot/releases/download/v${version}/${name}`), identifier);
    assert.equal(fileSha256, createHash("sha256").update(bundle).digest("hex"));

    const outputDir = tempDir();
    await unpackExtension({ mcpbPath: join(dist, name), outputDir, silent: true });
    const manifest = JSON.parse(fs.readFileSync(join(outputDir, "manifest.json"), "utf8"));
    assert.deepEqual([manifest.compatibility.platforms, manifest.server.entry_point], [[platform], program]);
    assert.ok(fs.existsSync(join(outputDir, program)));
    const { command, env } = await getMcpConfigForManifest({
      manifest,
      extensionPath: "/here",
      systemDirs: { HOME: "/home/ada" },
      userConfig: {},
      pathSeparator: "/",
    });
    assert.deepEqual([command, env.BACKLOT_PROJECT], [`/here/${program}`, "${user_config.project}"]);
  }
});

test("the installer takes its system's archive, and leaves what is installed alone when it cannot", async (t) => {
  let damage = "";
  const site = await serve(t, ({ url }, response) =>
    response.end(Buffer.concat([fs.readFileSync(join(dist, url)), Buffer.from(url.endsWith(".gz") ? damage : "")])),
  );
  const HOME = join(tempDir(), "a home");
  const installed = join(HOME, ".local/bin/backlot");
  const install = (env) =>
    run("sh", [join(dist, "install.sh")], { ...env, HOME, BACKLOT_DOWNLOADS: site.url, no_proxy: "*" });

  assert.match((await install(on("Darwin", "arm64"))).stdout, /Installed .*\nFirst add .* to your PATH/);
  assert.equal(site.requests.at(-1).url, `/backlot-${version}-darwin-arm64.tar.gz`);
  assert.equal((await run(installed, ["--version"])).stdout, `backlot ${version}\n`);

  fs.writeFileSync(installed, "earlier");
  await assert.rejects(install(on("Linux", "riscv64")), { stderr: /has no backlot-.*-linux-riscv64/ });
  damage = "x";
  await assert.rejects(install(on("Linux", "x86_64")), { stderr: /does not match its checksum/ });
  assert.equal(fs.readFileSync(installed, "utf8"), "earlier");
  damage = "";
  await install(on("Linux", "x86_64"));
  assert.deepEqual(fs.readFileSync(installed), fs.readFileSync(binary));
});
