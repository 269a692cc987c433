// A timeline says how the zoom, the cursor and a click look.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";

import { startHost, tempDir, testPlugin } from "../support/backlot.mjs";

const ffmpeg = (...args) => execFileSync("ffmpeg", ["-v", "error", ...args], { maxBuffer: 1 << 28 });
const [BLUE, GREEN, RED, BLACK] = [
  [0, 0, 255],
  [0, 255, 0],
  [255, 0, 0],
  [20, 20, 26],
];
const [WIDTH, HEIGHT] = [480, 200];
/** The click is at frame 24. */
const [AT_CLICK, LATE] = [25, 40];

test("a video has the look that its timeline gives", async (t) => {
  const folder = tempDir();
  const page = "color=white:s=800x500,drawbox=360:230:80:40:blue:t=fill";
  ffmpeg("-f", "lavfi", "-i", page, "-frames:v", "1", path.join(folder, "page.png"));
  const policy = `[plugins.probe]\nmedia = true\nfolders = { out = { path = '${folder}', write = true } }`;
  const host = await startHost(t, { policy, plugins: { probe: await testPlugin("probe") } });
  const target = { x: 0.45, y: 0.46, width: 0.1, height: 0.08 };
  const scenes = [{ picture: 0, result: 0, target, gesture: { type: "click" } }];
  const order = (look) => ({ op: "render", folder: "out", path: "page.png", to: "video.mp4", json: { look, scenes } });

  /** Renders, and returns a function that counts the pixels near a colour in the middle of a frame. */
  async function shoot(look) {
    await host.call("do", order(look));
    const filters = `fps=30,crop=${WIDTH}:${HEIGHT}:720:400`;
    const film = ffmpeg("-i", `${folder}/video.mp4`, "-vf", filters, "-f", "rawvideo", "-pix_fmt", "rgb24", "-");
    return (frame, color, within = 24) => {
      let count = 0;
      for (let at = frame * WIDTH * HEIGHT * 3; at < (frame + 1) * WIDTH * HEIGHT * 3; at += 3) {
        if (color.every((channel, index) => Math.abs(film[at + index] - channel) < within)) count++;
      }
      return count;
    };
  }
  const usual = await shoot(undefined);
  const bare = await shoot({ zoom: 1, cursor: { size: 0 }, ripple: { size: 0 } });
  const loud = await shoot({ zoom: 2, cursor: { size: 2, color: GREEN }, ripple: { duration_ms: 2000, color: RED } });

  const zoomOf = (film) => Math.sqrt(film(LATE, BLUE, 128) / bare(LATE, BLUE, 128));
  assert.ok(Math.abs(zoomOf(usual) - 1.3) < 0.05, `${zoomOf(usual)}`);
  assert.ok(Math.abs(zoomOf(loud) - 2) < 0.15, `${zoomOf(loud)}`);
  assert.equal(bare(AT_CLICK, BLUE, 128), bare(LATE, BLUE, 128), "nothing is drawn at the click");

  const arrow = (film, color) => film(LATE, color) - (color === BLACK ? bare(LATE, BLACK) : 0);
  assert.ok(arrow(usual, BLACK) > 200 && arrow(usual, GREEN) === 0, `${arrow(usual, BLACK)}`);
  assert.ok(arrow(loud, GREEN) > 1200 && arrow(loud, GREEN) < 2000, `${arrow(loud, GREEN)}`);

  const PURPLE = [120, 0, 135];
  assert.ok(loud(LATE, PURPLE, 40) > 1000 && usual(LATE, PURPLE, 40) === 0, "a red ripple is still on the blue");
  assert.ok(usual(AT_CLICK, BLUE) < usual(LATE, BLUE) - 500, "the usual one has gone by then");

  const wrong = [{ zoom: 0.5 }, { zoom: 100 }, { cursor: { size: -1 } }, { ripple: { duration_ms: 60_000 } }];
  for (const look of wrong) assert.match(await host.fail("do", order(look)), /look\.\S+ is \S+, and must be from/);
});
