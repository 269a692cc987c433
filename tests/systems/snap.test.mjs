// The real browser, kept out of the home's hidden folders and given a temporary folder of its own, as a snap is.

import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { POLICY, startDriver } from "../browser/driver.mjs";
import { browserPath, processesOf, runBacklot, serve, tempDir, until } from "../support/backlot.mjs";
import { findingOf, script } from "./support.mjs";

const BROWSER = await browserPath();
const SITE = {
  "/": `<input type="file" onchange="files[0].text().then((text) => out.append(text))"><p id="out"></p>
    <a href="/report">Report</a>`,
  "/report": (_, response) => response.writeHead(200, { "content-disposition": "attachment" }).end("a,b"),
  "/login": (_, response) => response.writeHead(200, { "set-cookie": "who=birch" }).end("In"),
  "/who": (request, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`I see ${request.headers.cookie}`),
};

/** A user's home with Backlot's at `within`, and the snap under each of its names. */
function ubuntu(within) {
  const [HOME, TMPDIR, root] = [tempDir(), tempDir(), tempDir()];
  const home = join(HOME, within);
  for (const folder of [home, join(HOME, ".local")]) fs.mkdirSync(folder, { recursive: true });
  const confine = 'mount -t tmpfs -o ro none "$HOME/.local" && mount -t tmpfs none "$TMPDIR" && exec "$@"';
  const snap = script(join(root, "bin/snap"), `exec unshare -rm sh -c '${confine}' - '${BROWSER}' --no-sandbox "$@"`);
  const [launcher, link] = [join(root, "snap/bin/chromium"), join(root, "bin/chromium")];
  fs.mkdirSync(join(root, "snap/bin"), { recursive: true });
  fs.symlinkSync(snap, launcher);
  fs.symlinkSync("../snap/bin/chromium", link);
  const wrapper = script(join(root, "bin/chromium-browser"), `exec ${launcher} "$@"`);
  const using = (BACKLOT_BROWSER) => ({ home, env: { HOME, TMPDIR, BACKLOT_BROWSER } });
  const kept = () => fs.readdirSync(join(HOME, "snap/chromium/common/backlot")).map((name) => name.split("-")[0]);
  return { HOME, home, snap, launcher, link, wrapper, using, kept };
}

async function inProfile(t, options, work) {
  const driver = await startDriver(t, options);
  const result = await work(await driver.open("default"), driver);
  await driver.host.stop();
  await until(() => processesOf(options.env.HOME).length === 0);
  return result;
}

test("doctor starts a snap by each of its names, and explains one that it cannot tell for a snap", async () => {
  const { snap, launcher, link, wrapper, using, kept } = ubuntu(".local/share/backlot");
  const finding = async (program) => findingOf((await runBacklot(["doctor"], using(program))).stdout, "browser");
  assert.match(await finding(snap), /^broken[^]*cannot write its profile/);
  for (const program of [launcher, link, wrapper]) assert.match(await finding(program), /^ok/);
  assert.deepEqual(kept(), []);
});

test("a profile keeps its login on the way to a snap and back, and files go both ways", async (t) => {
  const [site, { home, wrapper, using, kept }] = [await serve(t, SITE), ubuntu(".local/share/backlot")];
  const who = (page) => page.goto(`${site.url}/who`).then(() => page.outline());
  await inProfile(t, using(BROWSER), (page) => page.goto(`${site.url}/login`));
  await inProfile(t, { ...using(wrapper), policy: POLICY }, async (page) => {
    assert.equal(await who(page), "I see who=birch");
    await page.goto(site.url);
    await page.call("upload", { target: { selector: "input" }, name: "one.txt", text: "It arrived" });
    assert.ok((await page.call("wait", { options: { shown: { text: "It arrived" } } })).met);
    const [download] = (await page.click({ text: "Report" })).effects.downloads;
    assert.equal(await page.call("download", { download }), "a,b");

    const { endpoint } = JSON.parse(fs.readFileSync(join(home, "profiles/default/running.json")));
    const other = await startDriver(t, using(wrapper));
    await assert.rejects((await other.open()).goto(`http://${new URL(endpoint).host}/json/list`), { kind: "denied" });
    await other.host.stop();
  });
  assert.deepEqual(kept(), ["default"]);
  assert.equal(await inProfile(t, using(BROWSER), who), "I see who=birch");
  fs.rmSync(join(home, "profiles/default"), { recursive: true });
  assert.equal(await inProfile(t, using(wrapper), who), "I see undefined");
});

test("a profile that the snap can reach stays where it is", async (t) => {
  const { HOME, home, launcher, using } = ubuntu("backlot");
  await inProfile(t, using(launcher), () => {});
  assert.ok(fs.existsSync(join(home, "profiles/default/data/Local State")) && !fs.existsSync(join(HOME, "snap")));
});
