// A browser with real windows, and a person at them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { after as afterAll, test } from "node:test";

import { NO_VIDEO } from "../clikta/support.mjs";
import { pin, shopPage } from "../instruckt/browser.mjs";
import { result } from "../instruckt/support.mjs";
import { add, after, assertStatus, click, record, run, startSite, type, written } from "../playbook/support.mjs";
import { runBacklot, serve, spawnBacklot, startHost, tempDir, testPlugin, until } from "../support/backlot.mjs";
import { personAt, startScreen } from "./screen.mjs";
import { behindLogin, page, textOfPdf } from "./support.mjs";

const screen = await startScreen({ after: afterAll });
const env = { ...screen.env, ...NO_VIDEO };

/** Its login holds only for the user agent that made it. */
async function startMembersSite(t) {
  const redirect = (response, location, more) => void response.writeHead(303, { location, ...more }).end();
  return startSite(t, {
    "/": (request, response, site) =>
      request.headers.cookie?.includes(`session=${site.session}`) && request.headers["user-agent"] === site.agent
        ? '<h1>Notes</h1><label>Note <input id="n"></label><button onclick="done(n.value)">Add note</button>'
        : redirect(response, "/login"),
    async "/login"(request, response, site) {
      if (request.method === "GET")
        return `<h1>Sign in</h1><form method="post"><label>Password <input name="p" type="password"></label>
          <button>Sign in</button></form>`;
      Object.assign(site, { session: (await text(request)).length + Date.now(), agent: request.headers["user-agent"] });
      redirect(response, "/", { "set-cookie": `session=${site.session}` });
    },
  });
}

async function signIn(tab) {
  await type(tab, "[name=p]", "Birch-lantern-6093");
  await tab.keyboard.press("Enter");
  await tab.locator("#n").waitFor();
}

test("a task is recorded, a run waits for a login, and that login holds with no window", async (t) => {
  const [site, host] = [await startMembersSite(t), await startHost(t, { env })];
  await record(
    host,
    { tabAt: (url) => personAt(host.home, url) },
    { name: "Note", start_url: site.url },
    async (tab) => {
      await signIn(tab);
      await type(tab, "#n", "first");
      await tab.click("text=Add note");
    },
  );
  site.session = 0;
  const paused = await run(host, "Note", { note: "second" });
  assertStatus(paused, "waiting_for_login");
  await signIn(await personAt(host.home, site.url));
  assertStatus(await after(host, paused.run_id, "waiting_for_login"), "succeeded");
  await host.stop();
  const { status, stderr } = await runBacklot(["run", "Note", "note=third"], { home: host.home });
  assert.equal(status, 0, stderr);
  assert.deepEqual(site.effects, ["first", "second", "third"]);
});

test("sign-in reaches a second profile, and one that is a plugin's own", async (t) => {
  const [site, home] = [await startMembersSite(t), tempDir()];
  const policy = `[plugins.playbook-replay]\nbrowser = { visit = "any", profiles = ["default", "work"] }
    [plugins.driver]\nbrowser = { visit = "${site.url.slice(0, -1)}", profiles = "default" }`;
  const options = { home, policy, plugins: { driver: await testPlugin("driver") } };
  async function signInWith(flags, folder) {
    const { child, output, done } = spawnBacklot(["sign-in", "--url", site.url, ...flags], { ...options, env });
    await until(() => output.stderr.includes("Sign in there") || child.exitCode !== null);
    assert.equal(child.exitCode, null, output.stderr);
    await signIn(await personAt(home, site.url, folder));
    child.stdin.end("\n");
    assert.equal((await done).status, 0, output.stderr);
  }
  await signInWith(["--profile", "work"], "work");
  const host = await startHost(t, { home });
  await add(host, "Note", written(site.url, [click("Add note")]));
  assertStatus(await run(host, "Note", {}, { profile: "work" }), "succeeded");

  await signInWith(["--plugin", "driver"], "default@driver");
  const drive = async (name, page, values) =>
    JSON.parse(readFileSync(await host.call("drive", { function: name, page, with: values }))).Ok;
  const tab = await drive("open", "", { text: "default", options: { keep: true } });
  assert.equal((await drive("navigate", tab, { text: site.url })).url, site.url);
});

test("in a window", async (t) => {
  const host = await startHost(t, { env });

  await t.test("a person answers HTTP authentication, and the run goes on", async (t) => {
    const clicks = [];
    const body = page(
      `<button onclick="fetch('/did', { method: 'POST' }).then(() => (said.textContent = 'Saved.'))">
      Save</button><p id="said" role="status">`,
    );
    const site = await serve(t, {
      "/": behindLogin("ada:fern", body),
      "/did": (_, response) => (clicks.push(1), response.end()),
    });
    await add(host, "Save", written(site.url, [click("Save")]));
    const paused = await run(host, "Save");
    assertStatus(paused, "waiting_for_login");
    await screen.xdotool("windowactivate", "--sync", await screen.windowOf(`127.0.0.1:${site.port}`));
    await screen.xdotool("sleep", 2, "type", "--delay", 50, "ada\tfern\n");
    assertStatus(await after(host, paused.run_id, "waiting_for_login"), "succeeded");
    assert.deepEqual(clicks, [1]);
  });

  await t.test("printing gives a PDF, and a minimised window takes a click", async (t) => {
    const site = await serve(t, {
      "/": page(
        `<h1>Invoice 7</h1><button onclick="print()">Print</button>
          <button onclick="said.append('Paid')">Mark</button><p id="said" role="status">`,
        "Invoice",
      ),
    });
    await host.call("clikta_start_recording", { name: "Print", toolUrl: site.url });
    const { downloads } = await host.call("clikta_click", { role: "button", name: "Print" });
    assert.match(textOfPdf(downloads[0].file), /Invoice 7/);
    await screen.xdotool("windowminimize", "--sync", await screen.windowOf("^Invoice"), "sleep", 2);
    const { messages } = await host.call("clikta_click", { role: "button", name: "Mark" });
    assert.deepEqual(messages, [{ kind: "status", text: "Paid" }]);
    await host.call("clikta_finish_recording");
  });

  await t.test("what a person says to the browser's own prompt is what a run says", async (t) => {
    const site = await startSite(
      t,
      `<button onclick="Notification.requestPermission().then((it) => done(it))">Notify</button>`,
    );
    await record(
      host,
      { tabAt: (url) => personAt(host.home, url) },
      { name: "Notify", start_url: site.url },
      async (tab) => {
        await tab.click("button");
        const window = await screen.windowOf("^App");
        // Where Allow is, whether the prompt's title takes one line or two. It ignores a click that comes too soon.
        const allow = () => screen.xdotool("sleep", 2, "mousemove", "--window", window, 400, 205, "click", 1);
        await until(async () => (await allow(), await screen.xdotool("sleep", 1), site.effects.length));
        await tab.getByText("Saved.").waitFor();
      },
    );
    const { content } = await host.call("export_playbook", { playbook: "Notify" });
    const elsewhere = await startHost(t);
    await elsewhere.call("import_playbook", { content });
    assertStatus(await run(elsewhere, "Notify"), "succeeded");
    assert.deepEqual(site.effects, ["granted", "granted"]);
  });

  await t.test("a note is pinned by annotate", async (t) => {
    const site = await serve(t, { "/": shopPage() });
    assert.equal((await host.call("annotate", { url: site.url })).visible, true);
    const tab = await personAt(host.home, site.url, "instruckt");
    await pin(tab, tab.locator(".pay"), "Make it green");
    const { id, comment } = await until(async () => (await result(host, "get_all_pending")).json[0]);
    assert.equal(comment, "Make it green");
    assert.equal((await result(host, "get_screenshot", { id })).pictures.length, 1);
  });
});
