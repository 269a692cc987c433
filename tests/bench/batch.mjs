// Many rows through one form: as a batch, and as a Playwright loop in one tab. ROWS says how many.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";

import { runBatch } from "../playbook/desk.mjs";
import { withSettings } from "../playbook/support.mjs";
import { serve, startHost } from "../support/backlot.mjs";
import { launch } from "../support/browser.mjs";
import { scoped, timed } from "./support/measuring.mjs";

const ROWS = Number(process.env.ROWS ?? 500);
const HEAD = `<!doctype html><link rel="icon" href="data:,"><title>Contacts</title>`;
const FORM = `${HEAD}<h1>New contact</h1><form method="post" action="/contacts">
  <p><label>Company <input name="company"></label> <p><label>Email <input name="email" type="email"></label>
  <p><label>Plan <select name="plan"><option>Basic<option>Team</select></label>
  <p><label><input name="terms" type="checkbox"> Accept the terms</label> <p><button>Save</button></form>`;

const rowsOf = (count) =>
  Array.from({ length: count }, (_, at) => ({ company: `Works ${at + 100}`, email: `post${at}@works.example` }));

/** Shows the task through clikta, so that the playbook knows its writes as a recorded one does. */
async function show(host, url) {
  const { recordingId } = await host.call("clikta_start_recording", { name: "Contact", toolUrl: url });
  await host.call("clikta_type", { role: "textbox", name: "Company", value: "Birch Works" });
  await host.call("clikta_type", { role: "textbox", name: "Email", value: "post@birch.example" });
  await host.call("clikta_act", { action: "choose", role: "combobox", name: "Plan", value: "Team" });
  await host.call("clikta_act", { action: "check", role: "checkbox", name: "Accept the terms" });
  await host.call("clikta_click", { role: "button", name: "Save" });
  await host.call("clikta_finish_recording");
  const { content } = await host.call("clikta_export", { recordingId, format: "playbook" });
  await host.call("clikta_delete_recording", { recordingId });
  return content;
}

async function loop(context, url, rows) {
  const page = await context.newPage();
  for (const { company, email } of rows) {
    await page.goto(url);
    await page.getByRole("textbox", { name: "Company" }).fill(company);
    await page.getByRole("textbox", { name: "Email" }).fill(email);
    await page.getByRole("combobox", { name: "Plan" }).selectOption("Team");
    await page.getByRole("checkbox", { name: "Accept the terms" }).check();
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("was saved").waitFor();
  }
  await page.close();
}

export const measure = () =>
  scoped(async (t) => {
    const saved = [];
    const { url } = await serve(t, {
      "/": FORM,
      "/saved": `${HEAD}<p role="status">The contact was saved.</p>`,
      async "/contacts"(request, response) {
        saved.push(await text(request));
        response.writeHead(303, { location: "/saved" }).end();
      },
    });
    /** Times all rows after a few that start the browser, and fails unless each was saved once. */
    async function secondsOf(work) {
      await work(rowsOf(3));
      saved.length = 0;
      const time = await timed(() => work(rowsOf(ROWS)));
      const wanted = rowsOf(ROWS).map((row) => String(new URLSearchParams({ ...row, plan: "Team", terms: "on" })));
      assert.deepEqual(saved.toSorted(), wanted.toSorted());
      return time / 1000;
    }
    const content = await scoped(async (t) => show(await startHost(t), url));
    const batch = (batch_at_once) =>
      scoped(async (t) => {
        const host = await startHost(t, { policy: withSettings({ batch_at_once }) });
        await host.call("import_playbook", { name: "contact", content });
        return secondsOf(async (rows) => {
          const result = await runBatch(host, { playbook: "contact", rows, parameters: { plan: "Team" } });
          assert.equal(result.status, "succeeded", JSON.stringify(result.rows.find(({ error }) => error)));
        });
      });
    const peer = await scoped(async (t) => {
      const context = await (await launch(t)).newContext();
      return secondsOf((rows) => loop(context, url, rows));
    });
    const work = `A batch of ${ROWS} rows`;
    return [
      { work: `${work}, against a Playwright loop`, ours: await batch(1), peer, unit: "s", target: 0.6 },
      { work: `${work}, four at once, against that loop`, ours: await batch(4), peer, unit: "s", target: 0.6 },
    ];
  });
