// Sets up a real client, has its model run a playbook, and prints what was seen. It is run inside the namespace.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

import { add, click, fill, startSite, written } from "../playbook/support.mjs";
import { BINARY, browserPath, cacheDir, processesOf, startHost, tempDir, until } from "../support/backlot.mjs";
import { IN_SHELL } from "../support/browser.mjs";
import { DIALECTS, startModel } from "./model.mjs";
import { interfaces } from "./namespace.mjs";
import { USERS } from "./users.mjs";

assert.deepEqual(interfaces(), ["lo"], "No client is started where it could reach a network.");

const { program, dialect, approvals, policy, variables } = JSON.parse(process.argv[2]);
const [stops, HOME, project] = [[], tempDir(), tempDir()];
const t = { after: (stop) => stops.push(stop) };
const seen = { interfaces: interfaces(), project, results: [] };

/** Its input is ended, since a client would wait for more of its prompt. */
function run(command, args, env) {
  const running = promisify(execFile)(command, args, { env, cwd: project, timeout: 240_000 });
  running.child.stdin.end();
  return running;
}

function append(files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(HOME, name)), { recursive: true });
    fs.appendFileSync(path.join(HOME, name), text);
  }
}

/** The working folder and the variables of the host that the client started. */
function startedHost() {
  const { pid } = processesOf(`${fs.realpathSync(BINARY)} mcp`).find(({ pid }) => variablesOf(pid).HOME === HOME);
  return { folder: fs.readlinkSync(`/proc/${pid}/cwd`), variables: variablesOf(pid) };
}

function variablesOf(pid) {
  try {
    return Object.fromEntries(
      fs
        .readFileSync(`/proc/${pid}/environ`, "utf8")
        .split("\0")
        .map((pair) => pair.split(/=(.*)/s)),
    );
  } catch {
    return {}; // It is another test's.
  }
}

const speech = DIALECTS[dialect];

function* script(request) {
  seen.host = startedHost();
  seen.tools = speech.listed ? speech.listed(request) : yield* speech.askForTools();
  seen.results.push(yield* speech.call("run_task", { playbook: "Greet", parameters: { who: "Grace" } }, "start"));
  const run_id = seen.results[0].match(/"run_id": ?"(\w+)"/)?.[1];
  if (!run_id) return;
  do seen.results.push(yield* speech.call("get_run_result", { run_id, wait_seconds: 20 }, `ask${seen.results.length}`));
  while (/"status": ?"running"/.test(seen.results.at(-1)));
}

try {
  const site = await startSite(t, '<label>Name <input id="n"></label><button onclick="done(n.value)">Greet</button>');
  const author = await startHost(t, { project, policy });
  const more = {
    parameters: [{ name: "who", example: "Ada" }],
    success_criteria: [{ type: "message", text: "Saved." }],
  };
  await add(author, "Greet", written(site.url, [fill("Name", "who"), click("Greet")], more));
  seen.offered = await author.toolNames();
  await author.stop();

  const user = USERS[dialect]((await startModel(t, speech, script)).url);
  const env = { PATH: process.env.PATH, HOME, ...user.env, ...variables };
  const browser = IN_SHELL.BACKLOT_BROWSER ?? (await browserPath());
  append(user.files);
  const settings = ["--home", author.home, "--cache", cacheDir("host"), "--browser", browser, "--headless", "--port=0"];
  await run(BINARY, ["setup", user.client, ...settings], env);
  seen.configuration = Object.keys(user.files)
    .map((name) => fs.readFileSync(path.join(HOME, name), "utf8"))
    .join("");
  append({ [user.approvals]: `\n${approvals}` });

  const output = await run(process.execPath, [program, ...user.args], env);
  await until(() => processesOf(author.home).length === 0, "the browser closes");
  console.log(JSON.stringify({ ...seen, ...output, effects: site.effects }));
} finally {
  await Promise.all(stops.map((stop) => stop()));
}
