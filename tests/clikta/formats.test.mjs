// The files that each version of clikta has stored still open.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";

import { tempDir } from "../support/backlot.mjs";
import { read, run, startClikta } from "./support.mjs";
import { startWorkspace } from "./workspace-api.mjs";

const sample = (name, version = 1) =>
  JSON.parse(read(new URL(`../formats/clikta-${name}-${version}.json`, import.meta.url)));

test("version 1 is read, and a damaged or newer recording is named and left alone", async (t) => {
  const [home, workspace, recording, screenshot] = [
    tempDir(),
    await startWorkspace(t),
    sample("recording"),
    sample("screenshot"),
  ];
  const place = (path) => {
    const file = join(home, "stores/clikta", path);
    mkdirSync(dirname(file), { recursive: true });
    return file;
  };
  const put = (path, value) => writeFileSync(place(path), JSON.stringify(value));
  put(`recordings/${recording.id}/recording.json`, recording);
  put(`recordings/${recording.id}/outbox.json`, { ...sample("outbox"), api: workspace.url });
  put(`screenshots/${screenshot.id}.json`, screenshot);
  put("products.json", sample("products"));
  put("recordings/newer/recording.json", { ...recording, version: 4 });
  writeFileSync(place("recordings/damaged/recording.json"), '{"version": 1, "steps": [');
  const picture = place(`screenshots/${screenshot.id}.jpg`);
  await run("ffmpeg", ["-v", "error", "-f", "lavfi", "-i", "color=white:1424x894", "-frames:v", "1", picture]);
  for (const name of JSON.stringify(recording).match(/\w+\.jpg/g))
    copyFileSync(picture, place(`recordings/${recording.id}/pictures/${name}`));

  const host = await startClikta(t, { home });
  const [listed, damaged, newer] = await host.call("clikta_list_recordings");
  assert.deepEqual([listed.name, listed.video.status, damaged.status], ["Sign in", "ready", "unreadable"]);
  assert.match(newer.name, /version 4, from a newer Backlot/);
  assert.match(await host.fail("clikta_edit_recording", { recordingId: "newer", title: "Mine" }), /newer Backlot/);
  assert.deepEqual(await host.call("clikta_list_tools"), sample("products").products);

  const { files, shareUrl } = await host.call("clikta_edit_recording", { recordingId: recording.id });
  assert.deepEqual(read(files.markdown).match(/(?<=^## ).*/gm), [
    "1. Enter the username",
    "2. Enter the password",
    "3. Sign in",
    "You’re done",
  ]);
  assert.match(await (await fetch(new URL(`../../screenshots/${screenshot.id}`, shareUrl))).text(), /The login/);

  const hide = [{ kind: "email" }];
  const { notFollowed } = await host.call("clikta_edit_recording", { recordingId: recording.id, hide });
  assert.deepEqual([notFollowed.steps, notFollowed.screenshots], [[2, 3, 4, 5], ["The login"]]);
  assert.match(notFollowed.reason, /may still be in the pictures/);

  await (await startClikta(t, { home, env: workspace.env })).call("clikta_finish_recording");
  assert.deepEqual(
    workspace.taken.map(({ route }) => route.split("/").at(-1)),
    ["transcript", "events", "rec_1", "generate", "publish"],
  );
});

test("version 2 of a recording keeps its writes in the playbook that it becomes", async (t) => {
  const [home, recording] = [tempDir(), sample("recording", 2)];
  const folder = join(home, "stores/clikta/recordings", recording.id);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "recording.json"), JSON.stringify(recording));
  const host = await startClikta(t, { home });
  const { content } = await host.call("clikta_export", { recordingId: recording.id, format: "playbook" });
  const { version, steps } = JSON.parse(content);
  assert.deepEqual([version, steps.map(({ writes }) => writes)], [2, recording.steps.map(({ step }) => step.writes)]);
});

test("version 3 of a recording opens with its legends, its outbox and its course", async (t) => {
  const [home, recording, course] = [tempDir(), sample("recording", 3), sample("course")];
  const put = (path, content) => {
    const file = join(home, "stores/clikta", path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
    return file;
  };
  const folder = `recordings/${recording.id}`;
  put(`${folder}/recording.json`, recording);
  put(`${folder}/outbox.json`, sample("outbox", 2));
  put(`${folder}/published.json`, sample("published"));
  put(`courses/${course.id}/course.json`, course);
  put(`course-shares/${course.share_id}`, course.id);
  for (const name of new Set(JSON.stringify(recording).match(/\w+\.jpg/g))) {
    put(`${folder}/legends/${name}.json`, sample("legend"));
    await run("ffmpeg", [
      "-v",
      "error",
      "-y",
      "-f",
      "lavfi",
      "-i",
      "color=white:1424x894",
      "-frames:v",
      "1",
      put(`${folder}/pictures/${name}`, ""),
    ]);
  }

  const host = await startClikta(t, { home });
  const { hidden, workspace, steps } = await host.call("clikta_get_recording", { recordingId: "rec_1" });
  assert.deepEqual(hidden, [{ kind: "email", sample: "jane@sample.example" }, { value: "Team" }]);
  assert.deepEqual([workspace.shareUrl, steps[0].blurs], [sample("outbox", 2).closing.share_url, 1]);
  const { chapters, shareUrl } = await host.call("clikta_get_module", { moduleId: "mod_1" });
  assert.deepEqual(
    chapters.map(({ status }) => status),
    ["pending", "recorded"],
  );
  assert.match(await (await fetch(shareUrl)).text(), /They get a link\..*jane@sample\.example/s);
  const edited = await host.call("clikta_edit_recording", { recordingId: "rec_1", hide: [{ selector: "button" }] });
  assert.deepEqual([edited.hidden.at(-1), edited.notFollowed], ["Send invitation", undefined]);
});
