// Commands in a pseudo-terminal.

import assert from "node:assert/strict";

import { spawnBacklot, until } from "./backlot.mjs";

export const TERMINAL = [
  "python3",
  "-c",
  "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))",
];

/** Runs a command, types a line once it has asked `question`, and gives how it ended. */
export async function answer(t, args, options, question, line) {
  const { child, output, done } = spawnBacklot(args, {
    ...options,
    through: TERMINAL,
    env: { ...options.env, TERM: "xterm" },
  });
  t.after(() => child.kill());
  await until(() => question.test(output.stdout) || child.exitCode !== null);
  assert.match(output.stdout, question);
  child.stdin.write(`${await line()}\n`);
  return done;
}
