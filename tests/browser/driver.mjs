// The browser interface as a plugin sees it, through the `driver` test plugin.

import assert from "node:assert/strict";
import fs from "node:fs";

import { serve, startHost, testPlugin } from "../support/backlot.mjs";

export const POLICY = `[plugins.driver]
browser = { visit = "any", load = "any", profiles = ["default"], script = true, destructive = "confirm" }
`;

/** Starts a host with the driver. An error of the interface is thrown with its `kind` and `detail`. */
export async function startDriver(t, options = {}) {
  const host = await startHost(t, { policy: POLICY, plugins: { driver: await testPlugin("driver") }, ...options });
  const drive = async (name, page, values = {}) => {
    const file = await host.call("drive", { function: name, page, with: values });
    const { Ok, Err } = JSON.parse(fs.readFileSync(file, "utf8"));
    if (Err) throw Object.assign(new Error(Err.message), Err);
    return Ok;
  };
  const tab = (id) => {
    const act = (action, target = {}, options = {}) => drive("act", id, { action, target, options });
    return {
      id,
      act,
      call: (name, values) => drive(name, id, values),
      goto: (text, options) => drive("navigate", id, { text, options }),
      click: (target, options) => act({ type: "click" }, target, options),
      type: (target, text, options) => act({ type: "type", text }, target, options),
      press: (keys, target, options) => act({ type: "press", keys }, target, options),
      outline: async (options) => (await drive("snapshot", id, { options })).outline,
      evaluate: (text) => drive("evaluate", id, { text }),
    };
  };
  const open = async (profile = "") => tab(await drive("open", "", { text: profile, options: { keep: true } }));
  return {
    host,
    drive,
    open,
    tab,
    /** A new tab at `html`, which is served beside `more` pages until the test ends. */
    async show(test, html, more = {}) {
      const site = await serve(test, { "/": `<!doctype html><title>Page</title>${html}`, ...more });
      const page = await open();
      test.after(() => page.call("close"));
      await page.goto(site.url);
      return { ...page, site };
    },
  };
}

/** The error of a call that must fail with this kind. */
export async function refused(call, kind) {
  const error = await call.then(
    (value) => assert.fail(`It gave ${JSON.stringify(value)}`),
    (thrown) => thrown,
  );
  assert.equal(error.kind, kind, error.message);
  return error;
}

export const button = (name) => ({ role: "button", name });
export const field = (name) => ({ role: "textbox", name });
/** For a target that is not going to become ready. */
export const BRIEFLY = { timeout_ms: 300 };
