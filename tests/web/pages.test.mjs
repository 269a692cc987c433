// The bundled plugins' pages in the frame, showing what a stdio host does.

import assert from "node:assert/strict";
import { test } from "node:test";

import { IMPATIENT, add, after, assertStatus, click, fill, run, startSite, written } from "../playbook/support.mjs";
import { startHost, textOf, until } from "../support/backlot.mjs";
import { audit, openDashboard } from "./browser.mjs";
import { bearer, connect, makeToken, send } from "./support.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";
const greeter = (button) => `<label>Name <input id="who"></label> <button onclick="done(who.value)">${button}</button>`;
const greeting = (url) =>
  written(url, [fill("Name", "who"), click("Greet")], { parameters: [{ name: "who", example: "Ada" }] });

test("the plugins' pages", async (t) => {
  const { up, page, inner, menu, errors } = await openDashboard(t, {
    policy: `${IMPATIENT}[plugins.clikta]\nmedia = false`,
  });
  const host = await startHost(t, { home: up.home, project: up.project });
  const site = await startSite(t, greeter("Greet"));
  const open = (path) => page.goto(`${up.url}/dashboard/plugins/playbook-replay${path}`);
  const press = (name) => inner.getByRole("button", { name, exact: true }).click();
  const shows = (text) => inner.getByText(text).first().waitFor();
  page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : errors.push(dialog.message())));

  await t.test("each says what to do first while it is empty", async () => {
    for (const name of ["Demos", "Annotations", "Runs", "Playbooks"]) {
      await menu(name).click();
      await shows(`No ${name.toLowerCase()} yet`);
      await audit(page, `${name.toLowerCase()}-empty`);
    }
  });

  await t.test("a playbook appears without a reload, and its name stays text", async () => {
    await add(host, "Greet", greeting(site.url));
    await add(host, MARKUP, { ...greeting(site.url), description: MARKUP });
    await inner.getByRole("link", { name: MARKUP, exact: true }).waitFor();
    await audit(page, "playbooks");
    await inner.getByRole("link", { name: MARKUP, exact: true }).click();
    await inner.getByRole("heading", { name: MARKUP }).waitFor();
    await press("Delete");
    await inner.getByRole("link", { name: "Greet", exact: true }).waitFor();
    assert.equal((await host.call("list_playbooks")).total, 1);
  });

  await t.test("a file is imported, and a bad one is refused in words", async () => {
    await open("/record");
    const choose = (text) =>
      inner
        .getByLabel("File")
        .setInputFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from(text) });
    await choose("{");
    await press("Import");
    await shows("This is not JSON");
    await choose(JSON.stringify({ ...greeting(site.url), name: "Edited" }));
    await press("Import");
    await inner.getByRole("link", { name: "Edited", exact: true }).waitFor();
  });

  await t.test("steps, parameters, logins and criteria are edited, and analysed again", async () => {
    const playbook = () => host.call("get_playbook", { playbook: "Edited" });
    await open("/playbook/edited/analysis");
    await inner.getByLabel("Name of who").fill("person");
    await inner.getByLabel("Default of who").fill("Bo");
    await inner.getByLabel("Value of step 2").fill("{title} {who}");
    await inner.getByLabel("Step 1 is part of a login").check();
    await inner.getByLabel("Remove step 3").check();
    await inner.getByLabel("Another criterion").selectOption("text");
    await inner.getByLabel("Its text or path").fill("Hello, {person}");
    await press("Save");
    await shows("Succeeds when");
    const edited = await playbook();
    assert.deepEqual(
      edited.parameters.map((it) => [it.name, it.default]),
      [
        ["person", "Bo"],
        ["title", undefined],
      ],
    );
    assert.deepEqual(
      edited.steps.slice(1).map((step) => step.value),
      [[{ parameter: "title" }, " ", { parameter: "person" }]],
    );
    assert.deepEqual(edited.login_points[0].steps, [1]);
    assert.deepEqual(edited.success_criteria, [{ type: "text", text: ["Hello, ", { parameter: "person" }] }]);

    await open("/playbook/edited/analysis");
    await inner.getByLabel("Note on step 2").fill("Mine");
    await host.call("update_playbook", { playbook: "Edited", description: "Theirs" });
    await press("Save");
    await shows("has changed since this page was opened");
    assert.equal(await inner.getByLabel("Note on step 2").inputValue(), "Mine");

    await press("Analyze again");
    await inner.locator("#about textarea", { hasText: "Theirs" }).waitFor();
    const analysed = await playbook();
    assert.deepEqual([analysed.parameters, analysed.login_points], [edited.parameters, []]);
    assert.deepEqual(analysed.steps[1].value, edited.steps[1].value);
  });

  await t.test("another host's run is confirmed at one step, and cancelled at the next", async (t) => {
    const risky = await startSite(
      t,
      ["Delete draft", "Delete account"].map((name) => `<button onclick="done('${name}')">${name}</button>`).join(""),
    );
    await add(host, "Wipe", written(risky.url, [click("Delete draft"), click("Delete account")]));
    await menu("Runs").click();
    await shows("No runs yet");
    const { run_id } = await run(host, "Wipe");
    await inner.getByRole("link", { name: "Wipe" }).click();
    await shows("May it do step 2?");
    await audit(page, "run-confirmation");
    const address = await inner.locator("form.pause").evaluate((form) => form.action);
    await press("Confirm and go on");
    await shows("May it do step 3?");
    assert.equal((await send(address, { json: { pause: 1, answer: "confirm" } })).status, 409, "an old page's answer");
    await press("Cancel the run");
    await shows("Cancelled");
    assertStatus(await after(host, run_id), "cancelled");
    assert.deepEqual(risky.effects, ["Delete draft"]);
  });

  await t.test("a lost element is picked on the picture, and the heal is shown", async () => {
    const place = "position: fixed; left: 70%; top: 70%; width: 20%; height: 20%";
    site.pages = `${greeter("Forget").replace("who.value", "'wrong'")}
      <div style="${place}; background: teal" onclick="done(who.value)">Make it so</div>`;
    const { run_id, status } = await run(host, "Greet", { who: MARKUP });
    assert.equal(status, "needs_help");
    await open(`/runs/${run_id}`);
    await press("Use this element");
    await shows("Pick an element first");
    const picture = inner.getByAltText("The page where the run waits");
    await until(() => picture.evaluate((image) => image.complete));
    const { width, height } = await picture.boundingBox();
    await picture.click({ position: { x: width * 0.8, y: height * 0.8 } });
    await audit(page, "run-help");
    await press("Use this element");
    await shows("Succeeded");
    await shows("Healed");
    await inner.locator("#given").getByText(MARKUP).waitFor();
    assert.deepEqual(site.effects, [MARKUP]);
    await menu("Runs").click();
    await shows("Cancelled");
    await audit(page, "runs");
  });

  await t.test("a candidate is picked from the keyboard, and a wait for a login is shown", async () => {
    site.pages = greeter("Carry on");
    await open(`/runs/${(await run(host, "Greet", { who: "Cy" })).run_id}`);
    await inner.getByRole("radio", { name: /Carry on/ }).press("Space");
    await inner.getByRole("button", { name: "Use this element" }).press("Enter");
    await shows("Succeeded");
    assert.equal(site.effects.at(-1), "Cy");

    site.pages = `<form><label>Email <input></label> <label>Password <input type="password"></label>
      <button>Log in</button></form>`;
    await open(`/runs/${(await run(host, "Greet", { who: "Di" })).run_id}`);
    await shows("The site asks for a login");
    await audit(page, "run-login");
    await press("Cancel the run");
    await shows("Cancelled");
  });

  await t.test("a dry run shows its write, and a run that may have taken effect is not offered again", async () => {
    site.pages = {
      "/": greeter("Greet").replace("done(who.value)", "fetch('/slow', { method: 'POST', body: who.value })"),
    };
    site.pages["/slow"] = (_, __, site) => new Promise(() => site.effects.push("waiting"));
    await add(host, "Slow", greeting(site.url));
    await open("/playbook/slow/run");
    await inner.getByLabel("who").fill(MARKUP);
    await inner.getByLabel("Dry run").check();
    await press("Run the playbook");
    await shows("Rehearsed");
    assert.match(await inner.locator("#writes").innerText(), /POST .*slow\s+Not sent\s+body\s+<img src=x/);
    await inner.getByRole("link", { name: "Run again" }).waitFor();
    await audit(page, "run-rehearsed");

    await open(`/runs/${(await host.call("run_task", { playbook: "Slow", parameters: { who: "Eve" } })).run_id}`);
    await shows("No answer");
    await press("Cancel the run");
    await shows("may have taken effect");
    assert.equal(await inner.getByRole("link", { name: "Run again" }).count(), 0);
    await audit(page, "run-unknown");
  });

  await t.test("a playbook's endpoint knows nothing of another playbook's runs", async (t) => {
    const [{ run_id }] = (await host.call("list_runs")).runs;
    const endpoint = (await host.call("get_playbook", { playbook: "Wipe" })).recording_mcp_path;
    const client = await connect(t, up.url + endpoint, bearer(await makeToken(up, "wipe", "--endpoint", endpoint)));
    assert.match(textOf(await client.callTool({ name: "get_run_result", arguments: { run_id } })), /has no run/);
  });

  await t.test("nothing of Playbooks or Runs opens without a sign-in, and a missing page says so", async () => {
    for (const path of ["/", "/runs", "/files/playbooks/greet.json"])
      assert.equal((await send(`${up.url}/playbooks${path}`)).status, 403);
    await open("/playbook/unknown");
    await shows("There is no such playbook");
    await audit(page, "missing");
  });

  await t.test("a demo shows in the gallery, and its links need no sign-in", async () => {
    site.pages = greeter("Greet");
    await menu("Demos").click();
    const { watchUrl } = await host.call("clikta_start_recording", { name: "Greeting", toolUrl: site.url });
    await host.call("clikta_type", { role: "textbox", value: "Ada" });
    const { shareUrl } = await host.call("clikta_finish_recording");
    for (const link of [watchUrl, shareUrl]) assert.equal((await fetch(up.url + new URL(link).pathname)).status, 200);
    await inner.getByRole("link", { name: "Greeting" }).first().waitFor();
    await audit(page, "demos");
    await inner.getByRole("link", { name: "Edit" }).click();
    await inner.getByLabel("Title").waitFor();
    await audit(page, "demo-editor");
    for (const name of ["Screenshots", "Products"]) {
      await inner.getByRole("link", { name }).click();
      await inner.getByRole("heading", { name, level: 1 }).waitFor();
      await audit(page, name.toLowerCase());
    }
  });

  await t.test("an annotation that is posted with no sign-in shows at once", async () => {
    await menu("Annotations").click();
    const json = { url: site.url, x: 10, y: 20, element: "button", element_path: "body > button", comment: MARKUP };
    assert.equal((await send(`${up.url}/api/annotations`, { json })).status, 201);
    await shows(MARKUP);
    await audit(page, "annotations");
  });

  assert.deepEqual(errors, []);
});
