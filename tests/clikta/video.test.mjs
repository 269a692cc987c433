import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";

import { tempDir } from "../support/backlot.mjs";
import {
  WITH_VIDEO,
  loudness,
  openPage,
  pixels,
  probe,
  read,
  recordInviting,
  run,
  serveTeam,
  settled,
  startClikta,
} from "./support.mjs";

const NAME = "-y; #1 = 100% \\";
const NOTE = `--help "%{pts}" 'a'\n<b>{\\an8}</b> [[x]] --> 保存`;

test("a recording becomes a narrated video, whatever its words hold", async (t) => {
  const [team, host] = await Promise.all([
    serveTeam(t),
    startClikta(t, { env: { ...WITH_VIDEO, BACKLOT_SPEECH: "espeak-ng" } }),
  ]);
  const { recordingId, shareUrl } = await recordInviting(host, team, { name: NAME, note: NOTE });
  const { files, video, steps } = await settled(host, recordingId);
  assert.deepEqual([video.status, video.voice], ["ready", "espeak-ng en-us"], video.reason);
  assert.equal((await host.call("clikta_list_recordings"))[0].files.video, files.video);

  const { picture, sound, chapters } = await probe(files.video);
  assert.deepEqual(
    [picture.codec_name, picture.pix_fmt, picture.width, sound.codec_name],
    ["h264", "yuv420p", 1920, "aac"],
  );
  assert.ok(Math.abs(picture.duration - sound.duration) < 0.1, `${picture.duration} s against ${sound.duration} s`);
  const titles = [NAME, "Open the “Team” page", "Enter the email", "Click “Send invitation”", "You’re done"];
  assert.deepEqual(
    chapters.map(({ tags }) => tags.title.trim()),
    titles,
  );
  assert.ok(
    read(files.captions)
      .replaceAll("\n", " ")
      .includes(`--help "%{pts}" 'a' &lt;b&gt;{\\an8}&lt;/b&gt; [[x]] --&gt; 保存`),
  );
  assert.match(read(files.chapters), /^WEBVTT\n.*Enter the email/s);
  assert.equal(readFileSync(files.gif).toString("latin1", 0, 6), "GIF89a");

  await t.test("each scene lasts as long as its narration", async () => {
    for (const { start_time: start, end_time: end } of chapters) {
      assert.ok((await loudness(files.video, start, 1.2)) > 0.1, `Nothing is said at ${start} s`);
      assert.ok((await loudness(files.video, end - 0.2, 0.15)) < 0.01, `The speech is cut at ${end} s`);
    }
    const [, opening, typing] = chapters.map((chapter) => chapter.end_time - chapter.start_time);
    assert.ok(typing > 2 * opening);
  });

  await t.test("typed text appears bit by bit, above its caption", async () => {
    const ink = async (area, seconds, isInk) =>
      (await pixels(files.video, area, Number(chapters[2].start_time) + seconds)).filter(isInk).length;
    // The picture begins at 248,36, and is enlarged 1.3 times about its corner.
    const { x, y, width, height } = steps[1].target;
    const field = { x: 252 + 1.3 * x, y: 40 + 1.3 * y, width: 0.8 * width, height };
    // Typing lasts from the scene's first second to its second.
    const [empty, early, late, whole, after] = await Promise.all(
      [0.9, 1.35, 1.7, 2.1, 3.2].map((seconds) => ink(field, seconds, (byte) => byte < 90)),
    );
    assert.ok(
      empty < early && early < late && late < whole && Math.abs(whole - after) < whole / 20,
      String([empty, early, late, whole, after]),
    );
    assert.ok((await ink({ x: 400, y: 950, width: 1100, height: 110 }, 1, (byte) => byte > 200)) > 3000);
  });

  await t.test("it plays in a browser, from a chapter", async (t) => {
    const page = await openPage(t);
    await page.goto(shareUrl);
    await page.getByRole("button", { name: "Send invitation" }).click();
    await page.waitForFunction(
      (start) => document.querySelector("video").currentTime > start + 0.2,
      Number(chapters[3].start_time),
    );
    assert.equal(await page.locator("video").evaluate((video) => video.videoWidth), 1920);
  });
});

test("without its programs, a recording says what it lacks and keeps the rest", async (t) => {
  const [team, first] = await Promise.all([serveTeam(t), startClikta(t)]);
  const { recordingId, files, video } = await recordInviting(first, team);
  assert.match(`${video.status} ${video.reason}`, /^unavailable .*needs ffmpeg.*install/);
  assert.deepEqual(Object.keys(files).sort(), ["demo", "guide", "markdown"]);
  const site = readdirSync(dirname(files.demo));
  const renderWith = async (env, edit) => {
    const host = await startClikta(t, { home: first.home, env: { ...env, BACKLOT_SPEECH: "none" } });
    await host.call("clikta_edit_recording", { recordingId, ...edit });
    return settled(host, recordingId);
  };

  await t.test("an ffmpeg that fails leaves no half-written file", async () => {
    const [broken, scratch] = [join(tempDir(), "ffmpeg"), tempDir()];
    const script = [
      '[ "$1" = -version ] && echo libass libx264 && exit',
      "for last; do :; done",
      'echo half > "$last"',
      'echo "No space left on device" >&2',
      "exit 1",
    ].join("\n");
    writeFileSync(broken, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const { video } = await renderWith({ BACKLOT_FFMPEG: broken, TMPDIR: scratch });
    assert.match(`${video.status} ${video.reason}`, /^failed .*No space left on device/);
    assert.deepEqual([readdirSync(dirname(files.demo)), readdirSync(scratch)], [site, []]);
  });

  await t.test("with no voice, the video has captions and says why it is silent, and a dark logo shows", async () => {
    const black = ["-v", "error", "-f", "lavfi", "-i", "color=black:40x40", "-frames:v", "1", "-f", "apng", "-"];
    const { stdout: picture } = await run("ffmpeg", black, { encoding: "buffer" });
    const logo = `data:image/png;base64,${picture.toString("base64")}`;
    const { files, video } = await renderWith(WITH_VIDEO, { logo, steps: [{ step: 1, through: 2, hidden: true }] });
    const band = await pixels(files.video, { x: 760, y: 170, width: 400, height: 2 }, 0.5);
    assert.ok(band[0] > 230 && band[600] < 40, "The dark logo is not on a light ground");
    assert.match(video.silent, /BACKLOT_SPEECH=none/);
    assert.match(read(files.captions), /Click “Send invitation”/);
    assert.ok(existsSync(files.video) && (await loudness(files.video, 0, 30)) < 0.001);
  });
});
