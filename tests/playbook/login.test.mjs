// Runs that meet a login.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { filesHolding, runBacklot, startHost } from "../support/backlot.mjs";
import { after, assertStatus, run, startSite, startStudio, type } from "./support.mjs";

const PASSWORD = "Birch-lantern-6093";
const LOGIN = `<h1>Sign in</h1><form method="post"><label>User <input name="user"></label>
  <label>Password <input name="password" type="password"></label><button>Sign in</button></form>`;

/** A site whose pages need a session. `site.session` names the one that counts. */
async function startMembersSite(t) {
  const redirect = (response, location, more) => void response.writeHead(303, { location, ...more }).end();
  const guarded = (page) => (request, response, site) =>
    request.headers.cookie?.includes(`session=${site.session}`) ? page : redirect(response, "/login");
  const site = await startSite(t, {
    "/": guarded('<h1>Home</h1><a href="/notes">Notes</a>'),
    "/notes": guarded(
      '<h1>Notes</h1><label>Note <input id="n"></label><button onclick="done(n.value)">Add note</button>',
    ),
    async "/login"(request, response, { session }) {
      if (request.method === "GET") return LOGIN;
      if ((await text(request)) !== `user=ada&password=${PASSWORD}`)
        return `<p role="alert">Wrong password.</p>${LOGIN}`;
      redirect(response, "/", { "set-cookie": `session=${session}` });
    },
  });
  return Object.assign(site, { session: 1 });
}

async function signIn(page, password = PASSWORD) {
  await type(page, "[name=user]", "ada");
  await type(page, "[name=password]", password);
  await page.click("button");
}

async function addNote(page) {
  await type(page, "#n", "first");
  await page.click("text=Add note");
}

test("a run that is signed out", async (t) => {
  const { host, record, tabAt, context } = await startStudio(t);
  const site = await startMembersSite(t);
  const { playbook } = await record({ name: "With login", start_url: site.url }, async (page) => {
    await signIn(page);
    await page.click("a");
    await addNote(page);
  });
  await record({ name: "Without login", start_url: `${site.url}notes` }, addNote);
  assert.deepEqual(
    [playbook.parameters.map(({ name }) => name), playbook.login_points[0].steps],
    [["note"], [2, 3, 4]],
  );

  for (const name of ["With login", "Without login"]) {
    await t.test(`pauses, and goes on by itself after a second attempt to sign in: ${name}`, async () => {
      site.session++;
      const { run_id, status } = await run(host, name, { note: name });
      assert.equal(status, "waiting_for_login");
      const page = await tabAt(site.url);
      await signIn(page, "not it");
      await page.locator("text=Wrong password").waitFor();
      assertStatus(await host.call("resume_run", { run_id }), "waiting_for_login");
      await signIn(page);
      assertStatus(await after(host, run_id, "waiting_for_login"), "succeeded");
      assert.deepEqual(
        site.effects.filter((note) => note === name),
        [name],
      );
    });
  }

  await t.test("goes on when the person signs in from another tab", async () => {
    site.session++;
    const { run_id } = await run(host, "With login", { note: "other tab" });
    const page = await context.newPage();
    await page.goto(site.url);
    await signIn(page);
    await page.waitForURL(site.url);
    await host.call("resume_run", { run_id });
    assertStatus(await after(host, run_id, "waiting_for_login"), "succeeded");
  });

  await t.test("with no window says how to sign in, and takes a host secret that it never sees", async (t) => {
    const policy = `[plugins.playbook-replay]
secrets = { notes = { env = "NOTES_PASSWORD", origins = ["${new URL(site.url).origin}"] } }`;
    const options = { home: host.home, policy, env: { NOTES_PASSWORD: PASSWORD } };
    const headless = await startHost(t, options);
    const { run_id, status, message } = await run(headless, "With login", { note: "x" });
    assert.equal(status, "waiting_for_login");
    assert.match(message, /no window.*backlot sign-in.*login_password/);
    assertStatus(await headless.call("cancel_run", { run_id }), "cancelled");
    const command = await runBacklot(["run", "With login", "note=x"], options);
    assert.deepEqual([command.status, /backlot sign-in/.test(command.stderr)], [1, true]);

    assert.match(
      (await run(headless, "With login", { note: "x", login_password: "a wrong one" })).error,
      /Wrong password/,
    );
    await headless.call("update_playbook", { playbook: "With login", defaults: { login_password: "notes" } });
    assertStatus(await run(headless, "With login", { note: "unattended" }), "succeeded");
    assert.deepEqual(
      site.effects.filter((note) => /^(x|unattended)$/.test(note)),
      ["unattended"],
    );
    assert.deepEqual(filesHolding(host.home, PASSWORD), []);
  });
});

test("a login form that stays on its page is the task itself", async (t) => {
  const { host, record } = await startStudio(t);
  const site = await startSite(
    t,
    LOGIN.replace('method="post"', 'onsubmit="event.preventDefault(); done(user.value)"'),
  );
  const { playbook } = await record({ name: "Try a login", start_url: site.url }, async (page) => {
    await signIn(page);
    await page.locator("text=Saved").waitFor();
  });
  assert.deepEqual(
    playbook.parameters.map(({ name }) => name),
    ["user", "password"],
  );
  assertStatus(await run(host, "Try a login", { user: "bo", password: PASSWORD }), "succeeded");
  assert.deepEqual([site.effects, filesHolding(host.home, PASSWORD)], [["ada", "bo"], []]);
});
