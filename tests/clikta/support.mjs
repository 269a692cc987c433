// What clikta's tests share: recordings to start from, and ways to look at what comes out.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { promisify } from "node:util";

import { serve, startHost, tempDir } from "../support/backlot.mjs";
import { launch } from "../support/browser.mjs";

export const run = promisify(execFile);
export const read = (file) => readFileSync(file, "utf8");

/** Rendering takes most of a test's time, so only the tests of the video have an ffmpeg. */
export const NO_VIDEO = { BACKLOT_FFMPEG: "no-such-ffmpeg" };
export const WITH_VIDEO = { BACKLOT_FFMPEG: process.env.BACKLOT_FFMPEG };
export const NEW_PASSWORD = "Harbour-violet-9052";

/** A host without ffmpeg, unless `env` gives it one. */
export const startClikta = (t, options = {}) => startHost(t, { ...options, env: { ...NO_VIDEO, ...options.env } });

/** A reader's tab, in the browser that Backlot finds. An error in one of its scripts fails the test. */
export async function openPage(t, options) {
  const browser = await launch(t);
  const [page, errors] = [await browser.newPage(options), []];
  page.on("pageerror", (error) => errors.push(error.message));
  t.after(() => assert.deepEqual(errors, []));
  return page;
}

/** The folder of the recording that these files were published from. */
export const folderOf = (files) => dirname(dirname(files.demo));

/** Reads a recording once nothing is being shot or rendered. */
export async function settled(host, recordingId) {
  for (;;) {
    const recording = await host.call("clikta_get_recording", { recordingId, waitSeconds: 20 });
    if (recording.video?.status !== "rendering" && recording.reshoot?.status !== "running") return recording;
  }
}

/** Signs in to the Django admin and adds a user, in 9 steps. The recording is left open. */
export async function recordAddingUser(host, django) {
  const objective = "Give a new colleague an account in the admin site.";
  const started = await host.call("clikta_start_recording", { name: "Add a user", objective, toolUrl: django.admin });
  const note = (text) => host.call("clikta_note", { text });
  const type = (name, value) => host.call("clikta_type", { role: "textbox", name, value });
  const click = (role, name) => host.call("clikta_click", { role, name });
  await note("Sign in with an administrator's account.");
  await type("Username", django.username);
  await type("Password", django.password);
  await click("button", "Log in");
  await note("Every new account starts here.");
  await host.call("clikta_click", { selector: "#content-main .model-user .addlink" });
  await note("Pick a name that is easy to remember.");
  await type("Username", "newcomer");
  await type("Password:", NEW_PASSWORD);
  await type("Password confirmation", NEW_PASSWORD);
  const saved = await click("button", "Save");
  await note("The account is ready to use.");
  return { ...started, saved };
}

/** A form that invites someone. `design` may be changed while it is served; `invited` lists what was sent. */
export async function serveTeam(t) {
  const design = { button: "Send invitation", margin: 40, field: true };
  const invited = [];
  const page = (body) => `<!doctype html><title>Team | Acme</title>
    <body style="font: 20px sans-serif; margin: ${design.margin}px"><h1>Team</h1>${body}`;
  const site = await serve(t, (request, response) => {
    const email = new URL(request.url, site.url).searchParams.get("email");
    if (email) invited.push(email);
    const field = design.field ? `<p><label>Email <input name="email" size="30" style="font: inherit"></label>` : "";
    const form = `<form action="/invited">${field}<p><button style="font: inherit">${design.button}</button></form>`;
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(page(email ? `<p role="status" class="success">The invitation was sent.</p>` : form));
  });
  return { ...site, design, invited };
}

/** Records and finishes the invitation, in 3 steps. */
export async function recordInviting(host, team, { name = "Invite someone", note = "They get a link." } = {}) {
  await host.call("clikta_start_recording", { name, toolUrl: team.url });
  await host.call("clikta_note", { text: note });
  await host.call("clikta_type", { role: "textbox", name: "Email", value: "new@example.com" });
  await host.call("clikta_click", { role: "button" });
  const finished = await host.call("clikta_finish_recording");
  assert.equal(finished.stepsCount, 3);
  return finished;
}

const TYPES = { ".html": "text/html; charset=utf-8", ".jpg": "image/jpeg", ".mp4": "video/mp4" };

/** Serves a folder as any static host would. */
export const serveFolder = (t, folder) =>
  serve(t, (request, response) => {
    const file = join(folder, request.url.split("?")[0].replace(/\/$/, "/index.html"));
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(readFileSync(file));
  });

/** The files in a folder and under it that have this extension. */
export const filesIn = (folder, extension) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name));

/** What tesseract reads in each of some pictures. */
export async function ocr(pictures) {
  const list = join(tempDir(), "pictures.txt");
  writeFileSync(list, pictures.join("\n"));
  const env = { ...process.env, OMP_THREAD_LIMIT: "1" };
  const { stdout } = await run("tesseract", [list, "-", "--psm", "11"], { env, maxBuffer: 1 << 26 });
  return stdout.split("\f").slice(0, pictures.length);
}

/** An area of the viewport, in the pixels of a recording's picture. */
export const dense = ({ x, y, width, height }) => ({ x: 2 * x, y: 2 * y, width: 2 * width, height: 2 * height });

/** A part of a picture, or of a video's frame, as rows of red, green and blue bytes. */
export async function pixels(file, { x, y, width, height }, seconds) {
  const crop = `format=rgb24,crop=${[width, height, x, y].map(Math.round).join(":")}`;
  const seek = seconds === undefined ? [] : ["-ss", String(seconds)];
  const args = ["-v", "error", ...seek, "-i", file, "-frames:v", "1", "-vf", crop, "-f", "rawvideo", "-"];
  return (await run("ffmpeg", args, { encoding: "buffer", maxBuffer: 1 << 26 })).stdout;
}

/** The largest step in red between neighbouring pixels. Legible text has one of over 100. */
export async function sharpness(file, area) {
  const [bytes, row] = [await pixels(file, area), Math.round(area.width) * 3];
  let most = 0;
  for (let at = 3; at < bytes.length; at += 3) if (at % row) most = Math.max(most, Math.abs(bytes[at] - bytes[at - 3]));
  return most;
}

/** What ffprobe says of a film. */
export async function probe(file) {
  const args = ["-v", "error", "-show_streams", "-show_chapters", "-show_format", "-of", "json", file];
  const { streams, chapters, format } = JSON.parse((await run("ffprobe", args)).stdout);
  const of = (kind) => streams.find((stream) => stream.codec_type === kind);
  return { picture: of("video"), sound: of("audio"), chapters, seconds: Number(format.duration) };
}

/** The loudest sample of a stretch of a film's sound, from 0 to 1. */
export async function loudness(file, from, seconds) {
  const args = ["-v", "error", "-ss", String(from), "-t", String(seconds), "-i", file, "-vn", "-f", "f32le", "-"];
  const { stdout } = await run("ffmpeg", args, { encoding: "buffer", maxBuffer: 1 << 26 });
  let most = 0;
  for (let at = 0; at < stdout.length; at += 4) most = Math.max(most, Math.abs(stdout.readFloatLE(at)));
  return most;
}
