// The voice of Windows, with a stand-in for PowerShell.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { runBacklot, tempDir } from "../support/backlot.mjs";
import { findingOf, script } from "./support.mjs";

test("the voice of Windows is chosen by language, and is given its text as input", async () => {
  const bin = tempDir();
  script(
    join(bin, "powershell"),
    `case $4 in *GetInstalledVoices*) printf 'de-DE Microsoft Hedda\\nen-US Microsoft Zira Desktop' && exit ;; esac`,
    `echo "$SAPI_VOICE|$*" >>'${bin}/commands'`,
    `tee -a '${bin}/heard' | espeak-ng -w line.wav --stdin`,
  );
  const BACKLOT_FFMPEG = script(join(bin, "quick-ffmpeg"), "echo libass libx264", '[ "$1" = -version ]');
  const env = { PATH: `${bin}:${process.env.PATH}`, BACKLOT_SPEECH: "sapi", BACKLOT_FFMPEG };
  assert.match(findingOf((await runBacklot(["doctor"], { env })).stdout, "speech"), /^ok .*sapi Microsoft Zira/);

  await runBacklot(["demo"], { env, cwd: tempDir() });
  assert.match(fs.readFileSync(join(bin, "heard"), "utf8"), /invoice/);
  const commands = fs.readFileSync(join(bin, "commands"), "utf8").trim().split("\n");
  assert.ok(commands.length > 1 && new Set(commands).size === 1, "Every line is spoken by the same command");
  assert.match(commands[0], /^Microsoft Zira Desktop\|-NoProfile [^"]*$/);
});
