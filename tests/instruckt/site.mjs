// A host, a browser and a site whose page each test writes itself.

import assert from "node:assert/strict";

import { serve, until } from "../support/backlot.mjs";
import { launch } from "../support/browser.mjs";
import { pending, result, startNotes, writeNotes } from "./support.mjs";

const STYLE = "<style>body { margin: 40px; font: 16px/2 sans-serif } td, th { padding: 4px 24px }</style>";

export async function startSite(owner) {
  const { host, route } = await startNotes(owner);
  const browser = await launch(owner);
  /** `before` stands before the widget's tag. `requests` are those for anything but the page. */
  const site = { host, route, markup: "", before: "", requests: [] };
  const { url } = await serve(owner, (request, response) => {
    if (request.url.startsWith("/api/")) {
      site.requests.push(`${request.method} ${request.url}`);
      return response.writeHead(request.url.includes("broken") ? 500 : 200).end("{}");
    }
    const tag = `<script src="${route.url}/widget.js"></script>`;
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(`<!doctype html>${site.before}${tag}${STYLE}${site.markup}`);
  });
  return Object.assign(site, {
    url,
    async open(t, markup, { path = "/", notes = [], before = "" } = {}) {
      Object.assign(site, { markup, before, requests: [] });
      await writeNotes(host.project, notes);
      const page = await browser.newPage({ viewport: { width: 1000, height: 760 } });
      const crashes = [];
      page.on("pageerror", (error) => crashes.push(error.stack));
      t.after(() => page.close().then(() => assert.deepEqual(crashes, [])));
      await page.goto(url + path);
      return page;
    },
    arrived: (comment) => until(async () => (await pending(host)).find((note) => note.comment === comment)),
    compare: ({ id }) => result(host, "compare_annotation", { id }),
    pictureOf: async ({ id }) => (await result(host, "get_screenshot", { id })).pictures[0],
  });
}
