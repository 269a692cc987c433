// Ten steps in a browser that is already running: replayed from a playbook, and recorded as a demo.

import assert from "node:assert/strict";

import { startHost, until } from "../support/backlot.mjs";
import { launch } from "../support/browser.mjs";
import { rawCdp } from "./support/cdp.mjs";
import { interleaved, scoped, timed } from "./support/measuring.mjs";
import { playwrightMcp } from "./support/peers.mjs";
import { serveShop, STEPS } from "./support/site.mjs";

const REST = 800;
/** How many replays follow each other with no pause. */
const IN_A_ROW = 6;

async function recordDemo(host, url) {
  const { recordingId } = await host.call("clikta_start_recording", { name: "Order", toolUrl: url });
  for (const { verb, role, name, value } of STEPS) {
    if (verb === "type" || verb === "click") await host.call(`clikta_${verb}`, { role, name, value });
    else await host.call("clikta_act", { action: verb, role, name, value });
  }
  return recordingId;
}

async function runScript(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  const methods = { type: "fill", choose: "selectOption", check: "check", click: "click" };
  for (const { verb, role, name, value } of STEPS) await page.getByRole(role, { name })[methods[verb]](value);
  await page.getByText("was saved").waitFor();
  await page.close();
}

/** It is given selectors, so that it needs no snapshot between the steps. */
async function driveMcp({ call }, url) {
  await call("browser_navigate", { url });
  for (const { verb, id, value } of STEPS) {
    const target = `#${id}`;
    if (verb === "type") await call("browser_type", { target, text: value });
    else if (verb === "choose") await call("browser_select_option", { target, values: [value] });
    else await call("browser_click", { target });
  }
}

export const measure = () =>
  scoped(async (t) => {
    const [shop, host] = [await serveShop(t), await startHost(t)];
    const checked = (work) => () => timed(work).finally(shop.checkOrder);
    const recordingId = await recordDemo(host, shop.url);
    shop.checkOrder();
    await host.call("clikta_finish_recording");
    const { content } = await host.call("clikta_export", { recordingId, format: "playbook" });
    await host.call("clikta_delete_recording", { recordingId });
    await host.call("import_playbook", { name: "order", content });
    const declared = (await host.call("get_playbook", { playbook: "order" })).parameters;
    const parameters = Object.fromEntries(declared.map(({ name, example }) => [name, example]));

    const [context, cdp] = [await (await launch(t)).newContext(), rawCdp(t)];
    /** The time of one among several, with what the last has left to do after its answer. */
    const backToBack = (work, finish) => async () => {
      const time = await timed(async () => {
        let last;
        for (let turn = 0; turn < IN_A_ROW; turn++) last = await work().finally(shop.checkOrder);
        await finish?.(last);
      });
      return time / IN_A_ROW;
    };
    async function replayOnce() {
      const { run_id } = await host.call("run_task", { playbook: "order", parameters });
      const result = await host.call("get_run_result", { run_id, wait_seconds: 20 });
      assert.deepEqual([result.status, result.effect], ["succeeded", "done"], result.error);
      return run_id;
    }
    const isPictured = (run_id) => until(async () => (await host.call("get_run_result", { run_id })).picture);
    const replay = await interleaved(
      {
        ours: backToBack(replayOnce, isPictured),
        script: backToBack(() => runScript(context, shop.url)),
        cdp: backToBack(() => cdp(shop.url, STEPS)),
      },
      5,
      REST,
    );

    const peer = await playwrightMcp(t);
    const demo = await interleaved(
      {
        async ours() {
          let recordingId;
          const time = await checked(async () => (recordingId = await recordDemo(host, shop.url)))();
          await host.call("clikta_delete_recording", { recordingId });
          return time;
        },
        peer: checked(() => driveMcp(peer, shop.url)),
      },
      5,
      REST,
    );
    return [
      {
        work: "Ten-step replay, against a Playwright script",
        ours: replay.ours,
        peer: replay.script,
        unit: "ms",
        target: 0.8,
      },
      { work: "Ten-step replay, against raw CDP", ours: replay.ours, peer: replay.cdp, unit: "ms", target: 1.25 },
      {
        work: "Ten-step demo with pictures, against Playwright MCP without",
        ours: demo.ours,
        peer: demo.peer,
        unit: "ms",
        target: 0.4,
      },
    ];
  });
