import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import test from "node:test";

import { processesOf, serve, textOf, until } from "../support/backlot.mjs";
import { openPage, read, serveTeam, startClikta } from "./support.mjs";

const AWKWARD = `<!doctype html><title>Awkward</title>
  <button>Edit</button> <button>Edit</button> <button disabled>Publish</button>
  <p style="position: relative"><button>Below</button><span id="veil" style="position: absolute;
  inset: -9px">A notice</span></p>
  <form onsubmit="document.title = 'Gone'; return false"><input type="submit" value="Excluir conta"></form>`;

test("the tool list is short", async (t) => {
  const { tools } = await (await startClikta(t)).client.listTools();
  const bytes = Buffer.byteLength(JSON.stringify(tools.filter(({ name }) => name.startsWith("clikta_"))));
  assert.ok(bytes <= 11_100, `It has ${bytes} bytes`);
});

test("bad input is explained, and loses no step", async (t) => {
  const [site, host] = await Promise.all([serve(t, { "/": AWKWARD, "/never"() {} }), startClikta(t)]);
  const refused = async (tool, args, why) => assert.match(await host.fail(`clikta_${tool}`, args), why);
  await refused("click", { text: "Edit" }, /No recording is in progress\. Call clikta_start_recording/);
  await refused("start_recording", { name: " " }, /name is empty/);
  await refused("start_recording", { name: "A", toolUrl: "file:///etc/hosts" }, /only http and https/);
  assert.deepEqual(await host.call("clikta_list_recordings"), []);

  await host.call("clikta_start_recording", { name: "Awkward", toolUrl: site.url });
  await refused("navigate", { url: "javascript:alert(1)" }, /only http and https/);
  await refused("click", {}, /No target was given/);
  await refused("type", { text: "Edit" }, /value/);
  await refused("note", { text: "x".repeat(2001) }, /2001 characters; the limit is 2000/);
  await refused("act", { action: "choose", text: "Edit" }, /needs `value`/);
  await refused("act", { action: "upload", text: "Edit", value: "/etc/hosts" }, /not in a granted folder/);
  await refused("click", { role: "button", name: "Excluir" }, /confirm/);
  await refused("click", { role: "button", name: "Publish" }, /"Publish".*stayed disabled/);
  await refused("click", { role: "button", name: "Below" }, /covered by .*"A notice"/);
  await refused("navigate", { url: `${site.url}/never` }, /did not answer within 20 s/);
  await refused("get_recording", { recordingId: "../.." }, /no recording/);
  const candidates = await host.fail("clikta_click", { role: "button", name: "Edit" });
  assert.equal((await host.call("clikta_click", { ref: candidates.match(/\[(\w+)\]/)[1] })).eventOrder, 2);
  await host.call("clikta_click", { role: "button", name: "Excluir", confirm: true });
  assert.equal((await host.call("clikta_snapshot")).title, "Gone");
  assert.equal((await host.call("clikta_finish_recording")).stepsCount, 3);
});

test("CLIKTA_MCP_HEADLESS is a wish, which BACKLOT_HEADLESS outranks", async (t) => {
  // No window can open on this display, so only a headless browser starts.
  const start = async (wish, rule) => {
    const host = await startClikta(t, {
      env: { DISPLAY: ":4817", WAYLAND_DISPLAY: undefined, CLIKTA_MCP_HEADLESS: wish, BACKLOT_HEADLESS: rule },
    });
    return textOf(await host.result("clikta_start_recording", { name: "Wish" }));
  };
  assert.match(await start("TRUE"), /recordingId/);
  assert.match(await start("false"), /did not start[^]*BACKLOT_HEADLESS=true/);
  assert.match(await start("false", "true"), /recordingId/);
  assert.match(await start("perhaps"), /Set it to true or false/);
});

test("a recording is watched as it grows, and outlives its host", async (t) => {
  const [team, first] = await Promise.all([serveTeam(t), startClikta(t)]);
  const { recordingId, watchUrl } = await first.call("clikta_start_recording", {
    name: "Invite",
    objective: "A long introduction. ".repeat(30),
    toolUrl: team.url,
  });
  const page = await openPage(t);
  await page.goto(watchUrl);
  await page.getByRole("heading", { name: "Open the “Team” page" }).waitFor();
  await first.call("clikta_type", { text: "Email", value: "new@example.com" });
  await page.getByRole("img", { name: "Step 2" }).evaluate((image) => image.decode());
  await page.waitForFunction(() => scrollY > 0 && innerHeight + scrollY > document.body.scrollHeight - 80);

  const second = await startClikta(t, { home: first.home });
  assert.match(
    await second.fail("clikta_start_recording", { name: "", resume: recordingId }),
    /Another client is recording/,
  );
  await first.call("clikta_note", { text: "This note waits." });
  await first.stop();
  assert.match(
    await (await fetch((await second.call("clikta_get_recording", { recordingId })).watchUrl)).text(),
    /Paused · 2 steps/,
  );
  assert.match(
    await second.fail("clikta_click", { role: "button" }),
    /keeps its 2 steps.*What was entered in the page is gone/,
  );
  await second.call("clikta_type", { text: "Email", value: "new@example.com" });
  await second.call("clikta_click", { role: "button" });
  const { stepsCount, files } = await second.call("clikta_finish_recording");
  assert.deepEqual([stepsCount, team.invited], [4, ["new@example.com"]]);
  assert.match(read(files.markdown), /## 3\. Enter the email\n\nThis note waits\./);
});

test("a crash of the browser and a full store each cost one call, and no step", async (t) => {
  const policy = (store) => `[plugins.clikta]\nlimits = { memory = "256MiB", store = "${store}" }`;
  const [team, host] = await Promise.all([serveTeam(t), startClikta(t, { policy: policy("240KiB") })]);
  await host.call("clikta_start_recording", { name: "Invite", toolUrl: team.url });
  const browsers = () => processesOf(`--user-data-dir=${host.home}`);
  process.kill(browsers().find(({ command }) => !command.includes("--type=")).pid, "SIGKILL");
  await until(() => browsers().length === 0);
  const { notice, eventOrder } = await host.call("clikta_type", { text: "Email", value: "new@example.com" });
  assert.match(notice, /closed or crashed, and was reopened/);

  let [kept, answer] = [eventOrder, undefined];
  while (!(answer = await host.result("clikta_navigate", { url: team.url })).isError) kept++;
  assert.match(answer.content[0].text, /could not be stored as a step.*limits/s);
  await host.stop();
  const roomy = await startClikta(t, { home: host.home, policy: policy("1GiB") });
  assert.equal((await roomy.call("clikta_finish_recording")).stepsCount, kept);
});

test("screenshots and products are kept, and a recording that was set aside is resumed", async (t) => {
  const [team, host] = await Promise.all([serveTeam(t), startClikta(t)]);
  const { recordingId } = await host.call("clikta_start_recording", { name: "First", toolUrl: team.url });
  const [product, ...others] = await host.call("clikta_list_tools");
  assert.deepEqual([product.name, product.url, others], ["Acme", team.url, []]);
  const { file, url } = await host.call("clikta_screenshot", { title: "The <empty> form" });
  assert.ok(existsSync(file));
  assert.match(await (await fetch(url)).text(), /<h1[^>]*>The &lt;empty&gt; form/);

  const { message } = await host.call("clikta_start_recording", { name: "Second", toolId: product.id });
  assert.ok(message.includes(recordingId));
  assert.match(await host.fail("clikta_finish_recording"), /"Second" has no steps/);
  await host.call("clikta_start_recording", { name: "First", resume: recordingId });
  assert.match((await host.call("clikta_snapshot")).outline, /Send invitation/);
  assert.equal((await host.call("clikta_finish_recording")).title, "First");
  const listed = (await host.call("clikta_list_recordings")).map(({ name, status, published }) => [
    name,
    status,
    published,
  ]);
  assert.deepEqual(listed, [
    ["Second", "recording", false],
    ["First", "done", true],
  ]);
});
