// What `doctor` says of the browser and of the other programs, and where they are found.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { startDriver } from "../browser/driver.mjs";
import { browserPath, processesOf, runBacklot, spawnBacklot, tempDir, until } from "../support/backlot.mjs";
import { findingOf, script } from "./support.mjs";

const BROWSER = await browserPath();
const standIn = (...lines) => script(join(tempDir(), "chromium"), ...lines);
const saying = (words, end) => standIn("cat >&2 <<'END'", words, "END", end);
const profilesOf = (home) => fs.readdirSync(join(home, "profiles"));

async function assertBroken(env, ...patterns) {
  const { status, stdout, home } = await runBacklot(["doctor"], { env });
  assert.equal(status, 1, stdout);
  for (const pattern of [/^broken/, ...patterns]) assert.match(findingOf(stdout, "browser"), pattern);
  assert.deepEqual([profilesOf(home), processesOf(home)], [[], []]);
}

test("doctor loads a page, in a browser that can reach nothing else, and leaves nothing", async () => {
  const log = join(tempDir(), "network.json");
  const env = { BACKLOT_BROWSER: standIn(`exec '${BROWSER}' --log-net-log='${log}' "$@"`) };
  const { status, stdout, home } = await runBacklot(["doctor"], { env });
  assert.equal(status, 0, stdout);
  assert.match(findingOf(stdout, "browser"), /^ok .*chromium\n +\w+\/[\d.]+ started, and loaded a page$/);
  assert.deepEqual([profilesOf(home), processesOf(home)], [[], []]);

  const { constants, events } = JSON.parse(fs.readFileSync(log, "utf8"));
  const of = (type) => events.filter((event) => event.type === (constants.logEventTypes[type] ?? assert.fail(type)));
  const hosts = of("TCP_CONNECT_ATTEMPT").flatMap(({ params }) => params?.address?.replace(/:\d+$/, "") ?? []);
  assert.deepEqual([...new Set(hosts)], ["127.0.0.1"]);
  assert.deepEqual([of("UDP_BYTES_SENT"), of("HOST_RESOLVER_SYSTEM_TASK"), of("DNS_TRANSACTION")], [[], [], []]);
});

test("a doctor that is killed leaves no browser and no profile", async () => {
  const started = join(tempDir(), "started");
  const env = { BACKLOT_BROWSER: standIn(`touch '${started}'`, `exec '${BROWSER}' "$@"`) };
  const { child, home } = spawnBacklot(["doctor"], { env });
  await until(() => fs.existsSync(started));
  child.kill("SIGKILL");
  await until(() => profilesOf(home).length + processesOf(home).length === 0);
});

test("the real browser without a library, a sandbox or a screen is explained", async () => {
  const libraries = tempDir();
  fs.writeFileSync(join(libraries, "libnss3.so"), "");
  const BACKLOT_BROWSER = standIn(`LD_LIBRARY_PATH='${libraries}' exec '${BROWSER}' "$@"`);
  await assertBroken({ BACKLOT_BROWSER }, /exit status: 127/, /library that it needs[^]*libnss3\.so/);

  const unsandboxed = standIn(
    'for flag; do shift; [ "$flag" = --no-sandbox ] || set -- "$@" "$flag"; done',
    `exec unshare --map-user=1000 '${BROWSER}' --disable-namespace-sandbox --disable-setuid-sandbox "$@"`,
  );
  await assertBroken({ BACKLOT_BROWSER: unsandboxed }, /AppArmor[^]*It said: .*No usable sandbox/);

  const screenless = { BACKLOT_HEADLESS: "false", DISPLAY: undefined, WAYLAND_DISPLAY: undefined };
  await assertBroken(screenless, /cannot reach the screen.*BACKLOT_HEADLESS=true/);
});

test("each way in which a browser fails has its cause and its cure, for doctor and for a tool", async (t) => {
  const trace = Array.from({ length: 30 }, (_, frame) => `#${frame} 0x55d0 <unknown>`).join("\n");
  const program = join(tempDir(), "chromium");
  const env = { BACKLOT_BROWSER: program };
  const driver = await startDriver(t, { env });
  for (const [words, end, wanted] of [
    [`[7:7:FATAL:zygote_host.cc:129] No usable sandbox!\n${trace}`, "kill -ABRT $$", /SIGABRT[^]*AppArmor[^]*userns,/],
    ["Command 'chromium-browser' requires the chromium snap to be installed.", "exit 1", /sudo snap install chromium/],
    ["/system.slice/cron.service is not a snap cgroup", "exit 1", /a snap, which runs only in a login session/],
    ["Failed to create /a/SingletonLock: Permission denied (13)", "exit 21", /cannot write its profile.*BACKLOT_HOME/],
    ["DevTools remote debugging is disallowed by the system admin.", "exit 1", /RemoteDebuggingAllowed/],
    ["Failed to create /a/SingletonLock: No space left on device (28)", "exit 21", /A disk is full/],
    [`[7:7:FATAL:other.cc:1] Out of luck\n${trace}`, "exit 3", /status: 3[^]*does not know why[^]*Out of luck$/],
  ]) {
    fs.copyFileSync(saying(words, end), program);
    await assertBroken(env, wanted);
    await assert.rejects(driver.open(), ({ message }) => wanted.test(message) || assert.fail(message));
  }
});

test("a browser that starts and loads no page is not called well", async () => {
  const BACKLOT_BROWSER = standIn(`exec '${BROWSER}' "$@" --host-resolver-rules='MAP * ~NOTFOUND'`);
  await assertBroken({ BACKLOT_BROWSER }, /started, but did not load a page.*net::ERR_/);
});

test("programs are found with no PATH, and off a bare one, where Homebrew's full ffmpeg comes first", async () => {
  for (const PATH of [undefined, ""]) {
    const { stdout } = await runBacklot(["doctor"], { env: { PATH } });
    for (const what of ["browser", "ffmpeg", "speech"]) assert.match(findingOf(stdout, what), /^ok/);
  }
  const [HOME, HOMEBREW_PREFIX] = [tempDir(), tempDir()];
  const chrome = script(join(HOME, ".local/bin/own-chrome"), `exec '${BROWSER}' "$@"`);
  const ffmpeg = script(join(HOMEBREW_PREFIX, "opt/ffmpeg-full/bin/ffmpeg"), "echo libass libx264");
  const env = { HOME, HOMEBREW_PREFIX, PATH: "/usr/bin:/bin:/usr/sbin:/sbin", BACKLOT_BROWSER: "own-chrome" };
  const { stdout } = await runBacklot(["doctor"], { env });
  assert.ok(stdout.includes(`ok      browser  ${chrome}\n`) && stdout.includes(`ok      ffmpeg   ${ffmpeg}\n`), stdout);
});

test("a Python that only offers to install one is passed over", async () => {
  const [bin, folder] = [tempDir(), join(tempDir(), "greeter")];
  await runBacklot(["plugin", "new", folder, "-l", "python"]);
  script(join(bin, "python3"), 'echo "Python was not found" >&2', "exit 49");
  script(
    join(bin, "python"),
    '[ "$1" = --version ] && echo Python 3.12.0 && exit',
    'echo "the real one: $2"',
    "exit 1",
  );
  const { stderr } = await runBacklot(["plugin", "build", folder], { env: { PATH: bin } });
  assert.match(stderr, /the real one: pip/);
});
