import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import test from "node:test";

import { runBacklot, serve } from "../support/backlot.mjs";
import { NEW_PASSWORD, NO_VIDEO, folderOf, read, recordInviting, serveTeam, settled, startClikta } from "./support.mjs";

/** A digest of each published file and each picture. */
function digests(files) {
  const entries = readdirSync(folderOf(files), { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile() && entry.name !== "recording.json")
    .map((entry) => join(entry.parentPath, entry.name));
  return paths.sort().map((path) => [path, createHash("sha256").update(readFileSync(path)).digest("hex")]);
}

test("shooting again", async (t) => {
  const [team, host] = await Promise.all([serveTeam(t), startClikta(t)]);
  const { recordingId, files } = await recordInviting(host, team);
  const command = (...flags) =>
    runBacklot(["call", "clikta_reshoot", "--recording-id", recordingId, ...flags], { home: host.home, env: NO_VIDEO });
  const reshoot = async (args) => {
    await host.call("clikta_reshoot", { recordingId, ...args });
    return (await settled(host, recordingId)).reshoot;
  };

  await t.test("an app that is the same gives the same pictures", async () => {
    assert.deepEqual(await reshoot({ check: true }), { status: "done", healed: [], changed: [] });
    assert.equal(team.invited.length, 2);
  });

  await t.test("wrong input is refused before anything is done", async () => {
    assert.match(
      await host.fail("clikta_reshoot", { recordingId, parameters: { mail: "x" } }),
      /no parameter "mail".*email/,
    );
    assert.match(await host.fail("clikta_reshoot", { recordingId, baseUrl: "file:///etc" }), /only http and https/);
    assert.equal(team.invited.length, 2);
  });

  await t.test("a check fails on a stale demo, and changes nothing", async () => {
    team.design.button = "Send the invitation";
    const [before, { status, stderr }] = [digests(files), await command("--check")];
    assert.match(stderr, /stale: changed pictures \[1,2,3\], healed steps \[3\]/);
    assert.deepEqual([status, digests(files)], [1, before]);
  });

  await t.test("a renamed button is healed, reported and told by its new name", async () => {
    const { healed, changed } = await reshoot({ parameters: { email: "other@example.com" } });
    assert.deepEqual(healed, [{ step: 3, was: 'button "Send invitation"', now: 'button "Send the invitation"' }]);
    assert.deepEqual([changed, team.invited.at(-1)], [[1, 2, 3], "other@example.com"]);
    assert.match(read(files.markdown), /They get a link.*other@example.com.*Click “Send the invitation”/s);
  });

  await t.test("a lost step stops it with an exit status, and the published version stays", async () => {
    team.design.field = false;
    const [before, { status, stderr }] = [digests(files), await command()];
    assert.match(stderr, /Step 2 .* is lost.*The published demo is unchanged/);
    assert.deepEqual([status, digests(files)], [1, before]);
    const { reshoot } = await settled(host, recordingId);
    assert.deepEqual([reshoot.status, reshoot.outOfDate], ["failed", true]);
  });
});

test("a mistyped password does not mark a demo as out of date", async (t) => {
  const login = `<form method="post"><label>Name <input name="user"></label>
    <label>Password <input name="key" type="password"></label><button>Sign in</button></form>`;
  const site = await serve(t, async (request, response) => {
    const isIn = (await text(request)).includes(NEW_PASSWORD);
    response.setHeader("content-type", "text/html").end(isIn ? "<h1>Home</h1><button>Reports</button>" : login);
  });
  const host = await startClikta(t);
  const { recordingId } = await host.call("clikta_start_recording", { name: "Reports", toolUrl: site.url });
  await host.call("clikta_type", { name: "Name", value: "someone" });
  await host.call("clikta_type", { name: "Password", value: NEW_PASSWORD });
  for (const name of ["Sign in", "Reports"]) await host.call("clikta_click", { name });
  await host.call("clikta_finish_recording");
  await host.result("clikta_reshoot", { recordingId, parameters: { login_password: "Harbour-violet-0000" } });
  const { reshoot } = await settled(host, recordingId);
  assert.deepEqual([reshoot.status, reshoot.outOfDate], ["failed", false]);
  assert.match(reshoot.error, /login/);
});

test("a demo becomes a playbook, and a playbook a demo", async (t) => {
  const [team, host] = await Promise.all([serveTeam(t), startClikta(t)]);
  const { recordingId } = await recordInviting(host, team);
  const { content } = await host.call("clikta_export", { recordingId, format: "playbook" });
  await host.call("import_playbook", { name: "invite", content });
  const exported = await host.call("export_playbook", { playbook: "invite" });

  const imported = await host.call("clikta_import", {
    name: "From a playbook",
    content: exported.content ?? JSON.stringify(exported),
  });
  const { files, steps, status } = await settled(host, imported.recordingId);
  assert.deepEqual([status, team.invited], ["done", ["new@example.com", "new@example.com"]]);
  assert.deepEqual(
    steps.map(({ text }) => text),
    ["Open the “Team” page", "Enter the email", "Click “Send invitation”", "You’re done"],
  );
  assert.equal(read(files.markdown).match(/^!\[/gm).length, 4);
  assert.match(read(files.guide), /They get a link/);

  assert.match(await host.fail("clikta_import", { content: content.slice(0, 200) }), /not JSON/);
  assert.equal((await host.call("clikta_list_recordings")).length, 2);
});
