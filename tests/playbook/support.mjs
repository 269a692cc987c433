// Small sites that know what was really done to them, and runs.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";

import { serve, startHost, until } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";

/** A policy with these settings of the plugin's. */
export const withSettings = (settings) =>
  `[plugins.playbook-replay.settings]\n${Object.entries(settings)
    .map(([name, value]) => `${name} = ${value}\n`)
    .join("")}`;

/** For runs that are to stop, and so wait for as long as they may. */
export const IMPATIENT = withSettings({ patience_seconds: 1 });

/** Starts a person, and a host that works in their browser. */
export async function startStudio(t, options = {}) {
  const person = await startPerson(t);
  const host = await startHost(t, { ...options, env: { ...person.env, ...options.env } });
  return { ...person, host, record: (plan, show) => record(host, person, plan, show) };
}

/** Records what `show` does to the tab, and gives the recording's status and its playbook. */
export async function record(host, person, plan, show) {
  const { job_id } = await host.call("start_recording", plan);
  try {
    await show(await person.tabAt(plan.start_url));
  } finally {
    await host.call("stop_recording", { job_id });
  }
  const status = await host.call("get_recording_status", { job_id });
  assert.equal(status.status, "done", JSON.stringify(status));
  return { status, playbook: await host.call("get_playbook", { playbook: status.playbook }) };
}

/** Clicks a field, and types over what it holds, key by key. */
export async function type(within, selector, value) {
  const field = within.locator(selector);
  await field.click();
  await field.page().keyboard.press("ControlOrMeta+a");
  await field.page().keyboard.type(value);
}

/** Chooses in a list by typing an option's label. */
export async function choose(page, selector, label) {
  await page.focus(selector);
  await page.keyboard.type(label);
}

/** `did` tells the server of an effect. `done` also tells the person. */
const PRELUDE = `<!doctype html><title>App</title><body><script>
  function did(...parts) {
    const request = new XMLHttpRequest();
    request.open("POST", "/did", false);
    request.send(parts.join("|"));
  }
  function done(...parts) { did(...parts); outcome.textContent = "Saved."; }
</script>`;

/**
 * Serves `pages`: the start page, or a map from paths to pages or handlers, which `site.pages` can replace.
 * `ELSEWHERE` in a page is the same server as another site. `effects` lists what was done.
 */
export async function startSite(t, pages) {
  const site = { pages, effects: [] };
  const { url, port } = await serve(t, async (request, response) => {
    if (request.url === "/did") return (site.effects.push(await text(request)), response.end());
    const page = (typeof site.pages === "string" ? { "/": site.pages } : site.pages)[request.url.split("?")[0]];
    const body = typeof page === "function" ? await page(request, response, site) : page;
    if (response.headersSent) return;
    response.writeHead(body ? response.statusCode : 404, {
      "content-type": "text/html; charset=utf-8",
      "cache-control": "no-store",
    });
    response.end(
      `${PRELUDE}${body?.replaceAll("ELSEWHERE", `http://localhost:${port}`) ?? ""}<p id="outcome" role="status"></p>`,
    );
  });
  return Object.assign(site, { url: `${url}/` });
}

/** A run's result once its status is none of these. */
export function after(host, run_id, ...statuses) {
  return until(
    async () => {
      const result = await host.call("get_run_result", { run_id, wait_seconds: 5 });
      return ![...statuses, "running"].includes(result.status) && result;
    },
    "the run goes on",
    170_000,
  );
}

/** Starts a run, and gives its result once it has paused or ended. */
export async function run(host, playbook, parameters = {}, more = {}) {
  return after(host, (await host.call("run_task", { playbook, parameters, ...more })).run_id);
}

export const assertStatus = (result, status) => assert.equal(result.status, status, JSON.stringify(result, null, 1));

/** A playbook as someone would write one: it goes to `url`, and then does `steps`. */
export const written = (url, steps, more = {}) => ({
  format: "backlot-flow",
  version: 1,
  steps: [{ action: "navigate", url }, ...steps],
  ...more,
});

export const click = (name) => ({ action: "click", target: { role: "button", name } });

export const fill = (name, parameter) => ({ action: "type", value: { parameter }, target: { role: "textbox", name } });

export const add = (host, name, flow, more = {}) =>
  host.call("import_playbook", { name, content: JSON.stringify(flow), ...more });
