// `backlot plugin test` builds the plugin and runs this. Each host is the real one, in an empty home.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startHost } from "./.backlot/javascript/testing.js";

test("it greets by name", async (t) => {
  const host = await startHost(t);
  assert.equal(await host.call("hello_greet", { name: "world" }), "Hello, world.");
});
