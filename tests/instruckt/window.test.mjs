// `annotate`, which needs no change to the app, and `compare_annotation`.

import assert from "node:assert/strict";
import { test } from "node:test";

import { serve, startHost, until } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";
import { markers, pin, shareOf, shopPage } from "./browser.mjs";
import { result } from "./support.mjs";

test("a note is pinned in a page with no widget, wakes the agent, and is seen before and after a fix", async (t) => {
  const person = await startPerson(t);
  const host = await startHost(t, { env: person.env });
  let fix = "";
  const site = await serve(t, (_, response) => {
    response.writeHead(200, {
      "content-type": "text/html",
      "content-security-policy": "script-src 'unsafe-inline'; connect-src 'none'",
    });
    response.end(shopPage() + fix);
  });
  assert.equal((await host.call("annotate", { url: `127.0.0.1:${site.port}/basket` })).visible, true);
  const page = await person.tabAt(site.url);
  const waiting = until(async () => (await result(host, "wait_for_annotations")).json[0]);
  await pin(page, page.locator(".pay"), "Make it green");
  const { id, comment, element_path } = await waiting;
  assert.deepEqual([comment, element_path], ["Make it green", "button.pay"]);

  fix = "<style>button.pay { background: rgb(0, 128, 0) !important }</style>";
  const { json, pictures } = await result(host, "compare_annotation", { id });
  assert.deepEqual(json.changes, { "background-color": { before: "rgb(217, 98, 43)", now: "rgb(0, 128, 0)" } });
  assert.ok((await shareOf(page, pictures[0], [217, 98, 43])) > 0.15);
  assert.ok((await shareOf(page, pictures[1], [0, 128, 0])) > 0.15);

  await page.reload();
  await until(async () => (await markers(page).count()) === 1);
  await host.call("resolve", { id });
  await until(async () => (await markers(page).count()) === 0);

  fix = "<script>document.querySelector('.pay').remove()</script>";
  await page.close();
  assert.equal((await result(host, "compare_annotation", { id })).json.found, false);
  assert.match(
    await host.fail("annotate", { url: "https://shop.example" }),
    /browser = \{.*visit = .*"https:\/\/shop\.example"/,
  );
});
