// How long a video of the Django admin takes to render, speech apart, and whether memory grows with its steps.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { recordAddingUser, settled, startClikta } from "../clikta/support.mjs";
import { startDjango } from "../support/apps.mjs";
import { BINARY, prepare } from "../support/backlot.mjs";
import { scoped } from "./support/measuring.mjs";

const run = promisify(execFile);
const PAGES = ["auth/user/", "auth/group/add/", "auth/user/add/"];

/** Records "Add a user", and goes on through the admin until there are this many steps. */
const record = (steps) =>
  scoped(async (t) => {
    const [django, host] = await Promise.all([startDjango(t), startClikta(t)]);
    const { recordingId } = await recordAddingUser(host, django);
    for (let step = 9; step < steps; step++) {
      await host.call("clikta_note", { text: `This is what comes after step ${step}.` });
      if (step % 3 === 0) await host.call("clikta_navigate", { url: django.admin + PAGES[(step / 3) % 3] });
      else await host.call("clikta_type", { selector: "#searchbar, #id_name, #id_username", value: `entry-${step}` });
    }
    assert.equal((await host.call("clikta_finish_recording")).stepsCount, steps);
    await settled(host, recordingId);
    return { home: host.home, recordingId };
  });

/** The resident memory of a process and its descendants, in MB. */
async function familyMemory(pid) {
  const rows = (await run("ps", ["-A", "-o", "pid=,ppid=,rss="])).stdout
    .trim()
    .split("\n")
    .map((row) => row.trim().split(/ +/).map(Number));
  const below = (parent) =>
    rows.filter((row) => row[1] === parent).reduce((sum, [child, , rss]) => sum + rss + below(child), 0);
  return below(pid) / 1024;
}

/** Renders in a process of its own, with no browser. The shell's `times` gives the CPU of all that it started. */
async function render({ home, recordingId }) {
  const { env } = prepare({ home, env: { BACKLOT_SPEECH: "espeak-ng" } });
  const rendering = run(
    "sh",
    ["-c", '"$0" call clikta_edit_recording --recording-id "$1" </dev/null && times', BINARY, recordingId],
    { env },
  );
  let memory = 0;
  while (rendering.child.exitCode === null) {
    memory = Math.max(memory, await familyMemory(rendering.child.pid));
    await sleep(250);
  }
  const lines = (await rendering).stdout.trim().split("\n");
  const cpu = [...lines.at(-1).matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + 60 * minutes + Number(seconds),
    0,
  );
  const { durationMs, renderMs } = JSON.parse(lines.at(-3)).video;
  return { length: durationMs / 1000, seconds: renderMs / 1000, cpu, memory };
}

export async function measure() {
  const [few, many] = [await render(await record(10)), await render(await record(100))];
  const times = (steps, { length, seconds, cpu }) => [
    {
      work: `Video and GIF of ${steps} steps, against the video's length`,
      ours: seconds,
      peer: length,
      unit: "s",
      target: 0.5,
    },
    { work: "The same in CPU time, with the pages and espeak-ng", ours: cpu, peer: length, unit: "s" },
  ];
  const memory = {
    work: "Peak memory with ffmpeg's, 100 steps against 10",
    ours: many.memory,
    peer: few.memory,
    unit: "MB",
    target: 1.1,
  };
  return [...times(10, few), ...times(100, many), memory];
}
