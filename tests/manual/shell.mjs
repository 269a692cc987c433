// Runs the manual's commands as a reader would: in a shell that has `backlot` on its path.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { BINARY, prepare, tempDir, until } from "../support/backlot.mjs";
import { TERMINAL } from "../support/terminal.mjs";

/** Puts the test's own addresses, ids and digests in the place of an example's. No other address may be left. */
export function local(text, substitutes = {}) {
  let rest = text;
  for (const [shown, own] of Object.entries(substitutes)) {
    assert.ok(rest.includes(shown), `The example lacks ${shown}:\n${text}`);
    [text, rest] = [text.replaceAll(shown, () => own), rest.replaceAll(shown, "")];
  }
  const address = /\w:\/\/[\w[]|\w\.(example|internal|test)\/|(localhost|127\.0\.0\.1):\d/;
  assert.doesNotMatch(rest, address, "The example names an address that is not the test's own");
  return text;
}

/** A script's commands, each as its words without their quotes. */
export function commandsOf(script) {
  const lines = script.replaceAll("\\\n", " ").split("\n");
  const wordsOf = (line) => line.match(/#.*|(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return lines
    .map((line) => wordsOf(line).filter((word) => !word.startsWith("#")))
    .map((words) => words.map((word) => word.replace(/(["'])(.*?)\1/g, "$2")))
    .filter((words) => words.length);
}

/** The arguments of each line, for a test that has to run a block's `backlot` commands at different times. */
export const argumentsOf = (script) =>
  commandsOf(script).map(([program, ...words]) => (assert.equal(program, "backlot"), words));

const programs = tempDir();
fs.symlinkSync(BINARY, path.join(programs, "backlot"));

/**
 * Runs a script in the project, with the options of `prepare`. Each command must succeed. Gives what was printed.
 * With `answers` it has a terminal. Each is a question, and the line to type then or a function that gives it.
 */
export async function runScript(t, script, { answers, ...options } = {}) {
  const { env, project } = prepare(options);
  const [command, ...words] = [...(answers ? TERMINAL : []), "sh", "-ec", script];
  const variables = { ...env, TERM: "xterm", PATH: `${programs}${path.delimiter}${env.PATH}` };
  // A question that the test does not expect would wait for ever.
  const child = spawn(command, words, { cwd: project, env: variables, timeout: 300_000 });
  t.after(() => child.kill());
  const done = once(child, "close");
  let [printed, answered] = ["", 0];
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (printed += text));
  for (const [question, line] of answers ?? []) {
    await until(() => question.test(printed.slice(answered)) || child.exitCode !== null, `${question}`, 170_000);
    assert.match(printed.slice(answered), question);
    answered = printed.length;
    child.stdin.write(`${typeof line === "function" ? await line() : line}\n`);
  }
  if (!answers) child.stdin.end();
  assert.equal((await done)[0], 0, `${script}\n${printed}`);
  return printed.replaceAll("\r\n", "\n");
}

/** Fails unless these lines were printed. In them, `…` stands for any text within a line. */
export function assertPrinted(printed, shown) {
  const literal = (text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  assert.match(printed, new RegExp(shown.split("…").map(literal).join(".+")));
}
