// An email is hidden in a recording of a real app, which is then shot again on another layout.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";

import { DJANGO, startDjango } from "../support/apps.mjs";
import { filesHolding, tempDir } from "../support/backlot.mjs";
import { WITH_VIDEO, filesIn, ocr, read, run, settled, startClikta } from "./support.mjs";

const EMAIL = "marguerite@wexford.example";
const TRACES = /marguer|guerite|wexford/i;

/** The frames of a film that differ from the one before, sampled four times a second. */
async function framesOf(film, folder, name) {
  const filters = "fps=4,mpdecimate=hi=50000:lo=1200:frac=0.01";
  await run("ffmpeg", [
    "-v",
    "error",
    "-i",
    film,
    "-vf",
    filters,
    "-vsync",
    "vfr",
    "-q:v",
    "2",
    join(folder, `${name}-%03d.jpg`),
  ]);
}

test("an email that is hidden is nowhere after a reshoot on another layout", async (t) => {
  const [old, today, host] = await Promise.all([
    startDjango(t, { version: DJANGO.old }),
    startDjango(t),
    startClikta(t),
  ]);
  // The changed app also has the user in another row.
  const columns = "username, password, is_superuser, last_name, email, is_staff, is_active, date_joined, first_name";
  for (const [django, names] of [
    [old, [EMAIL]],
    [today, ["bookkeeper", EMAIL]],
  ])
    for (const name of names)
      await django.query(`insert into auth_user (${columns}) values (?, '', 0, '', '', 0, 1, datetime(), '')`, name);

  const plan = { name: "Give a user an email", toolUrl: `${old.admin}auth/user/`, viewport: "1100x700" };
  const { recordingId } = await host.call("clikta_start_recording", plan);
  await host.call("clikta_type", { role: "textbox", name: "Username", value: old.username });
  await host.call("clikta_type", { role: "textbox", name: "Password", value: old.password });
  await host.call("clikta_click", { role: "button", name: "Log in" });
  await host.call("clikta_click", { role: "link", name: EMAIL, note: `Open ${EMAIL}.` });
  await host.call("clikta_type", { role: "textbox", name: "Email address", value: EMAIL });
  await host.call("clikta_click", { selector: "[name=_save]" });
  const shot = await host.call("clikta_screenshot");
  const { files } = await host.call("clikta_finish_recording");
  const site = dirname(files.demo);
  assert.match((await ocr([shot.file]))[0], TRACES);
  assert.notDeepEqual(filesHolding(site, "wexford"), []);
  await host.call("clikta_edit_recording", {
    recordingId,
    hide: [{ value: EMAIL }],
    steps: [{ step: 1, through: 4, hidden: true }],
  });
  await host.stop();

  const filming = await startClikta(t, { home: host.home, env: { ...WITH_VIDEO, BACKLOT_SPEECH: "none" } });
  await filming.call("clikta_reshoot", {
    recordingId,
    baseUrl: today.url,
    parameters: { login_password: today.password },
  });
  const { reshoot, video, files: made } = await settled(filming, recordingId);
  assert.deepEqual(
    [reshoot.status, reshoot.changed, video.status],
    ["done", [5, 6, 7, 8], "ready"],
    JSON.stringify(reshoot),
  );
  assert.equal((await today.query("select email from auth_user where username = ?", EMAIL))[0].email, EMAIL);

  const { file: pdf } = await filming.call("clikta_export", { recordingId, format: "pdf" });
  for (const word of ["wexford", "marguerite"]) assert.deepEqual(filesHolding(site, word), []);
  assert.doesNotMatch((await run("pdftotext", [pdf, "-"])).stdout, TRACES);

  const seen = tempDir();
  [...read(files.demo).matchAll(/data:image\/jpeg;base64,([^"]+)/g)].forEach(([, data], index) =>
    writeFileSync(join(seen, `demo-${index}.jpg`), Buffer.from(data, "base64")),
  );
  await run("pdftoppm", ["-r", "250", "-jpeg", pdf, join(seen, "pdf")]);
  await Promise.all([framesOf(made.video, seen, "video"), framesOf(made.gif, seen, "gif")]);
  const pictures = [...filesIn(seen, ".jpg"), ...filesIn(join(site, "images"), ".jpg"), shot.file];
  const texts = await ocr(pictures);
  assert.deepEqual(
    pictures.filter((_, index) => TRACES.test(texts[index])),
    [],
  );
  // The same reading finds what is not hidden, in each kind of picture.
  for (const kind of ["demo-", "pdf-", "video-", "images/"])
    assert.ok(
      texts.some((text, index) => pictures[index].includes(kind) && text.includes("bookkeeper")),
      kind,
    );
});
