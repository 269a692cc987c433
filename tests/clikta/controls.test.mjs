// An agent gives real libraries' controls their values, one step each.

import assert from "node:assert/strict";
import test from "node:test";

import { sunday, thursday } from "../playbook/office/dates.mjs";
import { startOffice } from "../playbook/office/server.mjs";
import { serve } from "../support/backlot.mjs";
import { read, startClikta } from "./support.mjs";

test("lists, a calendar and segments each take one step", async (t) => {
  const [office, host] = await Promise.all([startOffice(t), startClikta(t)]);
  const choose = (name, value) => ["clikta_act", { action: "choose", name, value }];
  const save = (name) => host.call("clikta_click", { role: "button", name });
  const go = (path) => host.call("clikta_navigate", { url: `${office.url}/${path}` });
  const plan = { name: "Update the office", objective: "Keep it current.", toolUrl: `${office.url}/suppliers/12` };
  await host.call("clikta_start_recording", plan);

  assert.match(await host.fail(...choose("Country", "Bissau")), /has no option "Bissau".*Guinea-Bissau/);
  await host.call(...choose("Country", "Guinea"));
  await host.call(...choose("Certificates", "FSC\nB Corp"));
  await host.call(...choose("Nearest office", "Europe / Portugal / Lisbon"));
  await save("Save supplier");
  const { country, certificates, office: nearest } = office.read()["suppliers/12"];
  assert.deepEqual([country, certificates, nearest], ["GN", ["iso-9001", "fsc", "b-corp"], "europe/portugal/lisbon"]);

  await go("campaigns/3");
  assert.match(await host.fail(...choose("Launch date", sunday(2, 10))), /does not offer/);
  await host.call(...choose("Launch date", thursday(14, 3)));
  await save("Save campaign");
  assert.equal(office.read()["campaigns/3"].launch, thursday(14, 3));

  await go("deliveries/7");
  assert.match(await host.fail("clikta_type", { name: "Delivery date", value: "2031-02-30" }), /cannot hold that/);
  await host.call("clikta_type", { name: "Delivery date", value: thursday(2, 3) });
  await save("Save delivery");
  assert.equal(office.read()["deliveries/7"].date, thursday(2, 3));

  const { files, stepsCount } = await host.call("clikta_finish_recording");
  assert.equal(stepsCount, 11);
  assert.match(read(files.markdown), /Guinea.*Country/);
});

test("a calendar that is slow to open is not taken for a list", async (t) => {
  const days = Array.from({ length: 31 }, (_, index) => `<button onclick="pick(this)">${index + 1}</button>`);
  const page = `<!doctype html><title>Trip</title>
    <label>Leaving <input id="day" readonly onclick="setTimeout(() => (popup.hidden = false), 1400)"></label>
    <div id="popup" hidden style="position: absolute">March 2032
      <div style="display: grid; grid-template-columns: repeat(7, 36px)">${days.join("")}</div></div>
    <script>const pick = (it) => ((day.value = "2032-03-" + it.textContent), (popup.hidden = true))</script>`;
  const [site, host] = await Promise.all([serve(t, { "/": page }), startClikta(t)]);
  await host.call("clikta_start_recording", { name: "Plan a trip", toolUrl: site.url });
  await host.call("clikta_act", { action: "choose", name: "Leaving", value: "2032-03-18" });
  assert.match(JSON.stringify(await host.call("clikta_snapshot")), /Leaving.*2032-03-18/);
});
