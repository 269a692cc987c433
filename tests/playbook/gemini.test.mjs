// Computer use and naming, against a stand-in. The real service is not tried.

import assert from "node:assert/strict";
import { test } from "node:test";

import { filesHolding, startHost } from "../support/backlot.mjs";
import { KEY, startGemini } from "./gemini.mjs";
import {
  add,
  after,
  assertStatus,
  click,
  fill,
  IMPATIENT,
  run,
  startSite,
  startStudio,
  type,
  written,
} from "./support.mjs";

/** Puts each part in a band of its own, a tenth of the page high, whose middle `at` gives. */
const bands = (...parts) =>
  `<style>.band > * { position: fixed; inset: inherit; width: 40vw; height: 9vh; margin: 0 }</style>${parts
    .map((part, index) => `<div class="band" style="top: ${index * 10}vh; left: 0">${part}</div>`)
    .join("")}`;
const at = (band, more) => ({ x: 200, y: band * 100 + 45, ...more });
const NAME = '<input id="n" aria-label="Name">';
const greeting = (site) =>
  written(site.url, [fill("Name", "who"), click("Greet")], {
    parameters: [{ name: "who", example: "Ada" }],
    success_criteria: [{ type: "message", text: "Saved." }],
  });

test("with a key", async (t) => {
  const gemini = await startGemini(t);
  const host = await startHost(t, { env: gemini.env, policy: IMPATIENT });
  t.afterEach(() => assert.deepEqual([gemini.refusals.splice(0), gemini.script.splice(0)], [[], []]));
  const prepare = async (t, page, flow = greeting) => {
    const site = await startSite(t, page);
    await add(host, "Task", flow(site), { replace: true });
    gemini.requests.length = 0;
    return site;
  };

  await t.test("a lost step is done by the model, through retries, and the next run needs none", async (t) => {
    const site = await prepare(
      t,
      bands(
        NAME,
        '<button onclick="wave.hidden = false">Gestures</button>',
        '<button id="wave" hidden onclick="done(n.value)">Wave</button>',
      ),
    );
    gemini.script.push(503, [["click", at(1)]], 429, [["click", at(2)]], "Greeted.");
    const first = await run(host, "Task", { who: "Bo" });
    assertStatus(first, "succeeded");
    assert.deepEqual([first.heals.map(({ by }) => by), first.learned], [["computer_use", "computer_use"], true]);
    assert.match(gemini.requests[0].input[0].content[0].text, /Do now:\n- Click button "Greet"\n[^]*"who":"Bo"/);
    const second = await run(host, "Task", { who: "Cy" });
    assert.deepEqual(
      [second.status, second.heals, site.effects, gemini.requests.length],
      ["succeeded", [], ["Bo", "Cy"], 5],
    );
    assert.deepEqual(filesHolding(host.home, KEY), []);
  });

  await t.test("a whole run is done on request, with a secret that the model never sees", async (t) => {
    const page = bands(
      NAME,
      '<input id="p" type="password" aria-label="New PIN">',
      '<select id="s" aria-label="Size"><option>S<option>L</select>',
      '<button onclick="done(n.value, p.value, s.value)">Greet</button>',
    );
    const parameters = [{ name: "who" }, { name: "pin", type: "secret" }, { name: "size" }];
    const size = { action: "choose", options: [{ parameter: "size" }], target: { role: "combobox", name: "Size" } };
    const site = await prepare(t, page, ({ url }) =>
      written(url, [fill("Name", "who"), fill("New PIN", "pin"), size, click("Greet")], { parameters }),
    );
    gemini.script.push(
      [
        ["click", at(0)],
        ["type", { text: "{pin}" }],
        ["type", { text: "Bo" }],
        ["type_text_at", at(1, { text: "{pin}" })],
      ],
      [
        ["click_at", at(2)],
        ["choose_option", at(2, { option: "L" })],
        ["teleport", {}],
        ["click", { x: 1000, y: 5 }],
        ["click", at(3)],
      ],
      "Done.",
    );
    assertStatus(
      await run(host, "Task", { who: "Bo", pin: "Tulip-4471", size: "L" }, { computer_use: true }),
      "succeeded",
    );
    const errors = gemini
      .reports()
      .flatMap(({ error }) => error ?? [])
      .join("\n");
    assert.match(
      errors,
      /^A secret can be typed only.*\nCall choose_option.*\nThere is no action teleport.\n.*0 to 999.$/,
    );
    assert.ok(!JSON.stringify(gemini.requests).includes("Tulip"));
    assert.equal(gemini.requests.at(-1).input.filter((step) => step.result?.length === 2).length, 3);
    assertStatus(await run(host, "Task", { who: "Cy", pin: "Aster-9920", size: "S" }), "succeeded");
    assert.deepEqual(site.effects, ["Bo|Tulip-4471|L", "Cy|Aster-9920|S"]);
  });

  await t.test("every action of both sets reaches the page", async (t) => {
    const heard = "mousedown mouseup dblclick auxclick contextmenu keydown keyup wheel".split(" ");
    const listen = `<script>log = new Set(JSON.parse(sessionStorage.log ?? "[]"));
      for (const type of ${JSON.stringify(heard)}) addEventListener(type, (event) => {
      if (type === "contextmenu") event.preventDefault();
      log.add(event.key ? type + event.key : event.deltaY ? type + Math.sign(event.deltaY) : type +
      event.target.textContent + event.button); sessionStorage.log = JSON.stringify([...log]) })</script>`;
    const pad =
      bands("<button>A</button>", "<button>B</button>", '<button onclick="done(...log)">Greet</button>') + listen;
    const site = await prepare(t, { "/": pad, "/other": "Other" }, ({ url }) => written(url, [click("Greet")]));
    gemini.script.push(
      [
        ["open_web_browser"],
        ["take_screenshot"],
        ["wait", { seconds: 0.01 }],
        ["move", at(1)],
        ["hover_at", at(0)],
        ["triple_click", at(0)],
        ["double_click", at(0)],
        ["middle_click", at(0)],
        ["right_click", at(0)],
        ["mouse_down", at(1)],
        ["mouse_up", at(1)],
        ["drag_and_drop", { start_x: 200, start_y: 45, end_x: 200, end_y: 145 }],
        ["drag_and_drop", at(1, { destination_x: 200, destination_y: 45 })],
        ["press_key", { key: "escape" }],
        ["hotkey", { keys: ["control", "k"] }],
        ["key_combination", { keys: "Shift+F2" }],
        ["key_down", { key: "x" }],
        ["key_up", { key: "x" }],
        ["scroll", at(0, { direction: "down" })],
        ["scroll_at", at(0, { direction: "up", magnitude: 100 })],
        ["scroll_document", { direction: "down" }],
        ["navigate", { url: `${site.url}other` }],
        ["go_back"],
        ["go_forward"],
        ["go_back"],
      ],
      [["click", at(2)]],
      "Done.",
    );
    assertStatus(await run(host, "Task", {}, { computer_use: true }), "succeeded");
    assert.deepEqual(
      gemini.reports().filter(({ error }) => error),
      [],
    );
    assert.deepEqual(
      gemini
        .reports()
        .slice(-5, -1)
        .map(({ url }) => new URL(url).pathname),
      ["/other", "/", "/other", "/"],
    );
    const events = `dblclickA0 auxclickA1 contextmenuA2 mousedownB0 mouseupB0
      keydownEscape keydownk keydownF2 keyupx wheel1 wheel-1`;
    for (const event of events.split(/\s+/)) {
      assert.ok(site.effects[0].split("|").includes(event), `${event} in ${site.effects}`);
    }
  });

  await t.test("a safety decision goes to the person, whatever the run's confirm", async (t) => {
    const site = await prepare(t, bands(NAME, '<button onclick="done(n.value)">Wave</button>'));
    const asking = [
      ["click", at(1, { safety_decision: { decision: "require_confirmation", explanation: "It sends a message." } })],
    ];
    gemini.script.push(asking, "Done.");
    const paused = await run(host, "Task", { who: "Bo" }, { confirm: true });
    assert.deepEqual([paused.status, site.effects], ["needs_confirmation", []]);
    assert.match(paused.message, /It sends a message/);
    await host.call("resume_run", { run_id: paused.run_id, confirm: true });
    assertStatus(await after(host, paused.run_id), "succeeded");
    assert.deepEqual([site.effects, gemini.reports()[0].safety_acknowledgement], [["Bo"], true]);
  });

  await t.test("the guard holds for the model, and it cannot take another row or a later step", async (t) => {
    const rows = `<table style="position: fixed; top: 20vh; height: 9vh; width: 40vw">
      <tr><td>Maple<td style="width: 90%"><button style="width: 100%; height: 8vh"
      onclick="done('maple')">Remind</button></table>`;
    const remind = {
      action: "click",
      target: { role: "button", name: "Remind", tag: "button", containers: [{ kind: "row", texts: ["Birch"] }] },
    };
    const site = await prepare(
      t,
      bands(`<button onclick="done('gone')">Delete all</button>`, `<button onclick="done('closed')">Archive</button>`) +
        rows,
      ({ url }) => written(url, [remind, click("Archive")]),
    );
    gemini.script.push([["click", at(2)]], [["click", at(1)]]);
    const lost = await run(host, "Task");
    assertStatus(lost, "needs_help");
    assert.match(gemini.reports()[0].error, /"Maple" is not the one/);
    await host.call("cancel_run", { run_id: lost.run_id });
    gemini.script.push([["click", at(0)]]);
    const guarded = await run(host, "Task");
    assertStatus(guarded, "needs_confirmation");
    await host.call("cancel_run", { run_id: guarded.run_id });
    assert.deepEqual(site.effects, []);
  });

  await t.test("when the model does not do the step, a helper is asked and told why", async (t) => {
    const site = await prepare(t, bands('<input aria-label="Town">'));
    for (const [script, why] of [
      [[[["give_up", { reason: "No such field." }]]], /gave up: No such field/],
      [Array(8).fill([["take_screenshot"]]), /after 8 turns/],
      [Array(5).fill(500), /answered 500: The stand-in is busy/],
      [[403], /answered 403/],
      [[[["type", at(0, { text: "Someone else" })]], "Done."], /did not use the parameter "who"/],
      [[[["click", at(0, { safety_decision: { decision: "block", explanation: "No." } })]]], /blocked the action/],
    ]) {
      gemini.script.push(...script);
      const result = await run(host, "Task", { who: "Bo" });
      assert.deepEqual([result.status, gemini.script], ["needs_help", []]);
      assert.match(result.message, why);
      await host.call("cancel_run", { run_id: result.run_id });
    }
    assert.deepEqual(site.effects, []);
  });
});

test("with a key a recording gets better names, and with a wrong answer it keeps its own", async (t) => {
  const gemini = await startGemini(t);
  const studio = await startStudio(t, { env: gemini.env });
  const site = await startSite(t, '<input name="q1"><button onclick="done()">Go</button>');
  const show = (page) =>
    type(page, "input", "Lisbon")
      .then(() => page.click("button"))
      .then(() => page.getByText("Saved.").waitFor());
  const parameters = [{ current_name: "q1", name: "Home City", description: "Where they live." }];
  gemini.script.push(
    JSON.stringify({ name: "Set a city", description: "Sets it.", parameters, success_report: "Never said" }),
    "no JSON",
  );
  const { playbook } = await studio.record({ start_url: site.url }, show);
  assert.deepEqual([playbook.name, playbook.parameters[0].name], ["Set a city", "home_city"]);
  assert.doesNotMatch(JSON.stringify(playbook.success_criteria), /Never said/);
  assert.equal((await studio.record({ start_url: site.url }, show)).playbook.parameters[0].name, "q1");
  assert.deepEqual(gemini.refusals, []);
  assert.doesNotMatch(JSON.stringify(gemini.requests), /Lisbon/);
});

test("without a key, computer_use is refused at once", async (t) => {
  const host = await startHost(t);
  await add(host, "Task", written("http://127.0.0.1:9/", []));
  assert.match(await host.fail("run_task", { playbook: "Task", computer_use: true }), /GEMINI_API_KEY/);
});
