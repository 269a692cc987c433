// What an agent did through clikta is repeated with no model.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startHost } from "../support/backlot.mjs";
import { assertStatus, run, startSite } from "./support.mjs";

const row = (name) => `<tr><td>${name}<td><button id="${name}" onclick="done('${name}', m.value)">Notify</button>`;
const page = (names) => `<h1>Customers</h1><label>Message <input id="m"></label>
  <table>${names.map(row).join("")}</table>`;

test("a clikta recording becomes a playbook by one export and one import", async (t) => {
  const [host, site] = [await startHost(t), await startSite(t, page(["Oak", "Elm", "Fir"]))];
  const { recordingId } = await host.call("clikta_start_recording", { name: "Notify a customer", toolUrl: site.url });
  await host.call("clikta_type", { role: "textbox", name: "Message", value: "Hello" });
  await host.call("clikta_click", { selector: "#Elm" });
  await host.call("clikta_finish_recording");

  const { content } = await host.call("clikta_export", { recordingId, format: "playbook" });
  const { name, parameters } = await host.call("import_playbook", { content });
  assert.deepEqual([name, parameters.map(({ example }) => example)], ["Notify a customer", ["Hello"]]);
  site.pages = page(["Elm", "Oak"]).replace("m.value", "'Hello'");
  assert.match((await run(host, name, { message: "Goodbye" })).error, /should hold "Goodbye"/);
  site.pages = page(["Yew", "Fir", "Elm"]);
  assertStatus(await run(host, name, { message: "Goodbye" }), "succeeded");
  assert.deepEqual(site.effects, ["Elm|Hello", "Elm|Goodbye"]);
});
