// The office's server. It keeps whatever it is sent, so that a wrong or empty value shows.

import { readdir, readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { serve } from "../../support/backlot.mjs";
import { installOffice } from "./build.mjs";
import { COMPANIES, PEOPLE } from "./lists.mjs";
import { RECORDS } from "./records.mjs";

/** Where the menu leads. The first part of each address names a file in pages/. */
export const MENU = `tickets/41 deliveries/7 products queues suppliers/12 campaigns/3 orders budgets/5 projects/9
  shipments/new bookings/new customers/23 articles/2 reports/4 webhooks/6 rules/8 stock`.split(/\s+/);

const SEARCHES = { people: PEOPLE, companies: COMPANIES };
const SEARCH_DELAY = 350;
const TYPES = { ".js": "text/javascript", ".css": "text/css", ".ttf": "font/ttf" };

const titleOf = (path) => path[0].toUpperCase() + path.split("/")[0].slice(1);

const shell = (page, assets) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${titleOf(page)} · Back office</title>
<link rel="icon" href="data:,">
${assets.includes(`${page}.css`) ? `<link rel="stylesheet" href="/assets/${page}.css">` : ""}
<link rel="stylesheet" href="/assets/office.css">
<script type="module" src="/assets/${page}.js"></script>
<nav><b>Back office</b>${MENU.map((path) => `<a href="/${path}">${titleOf(path)}</a>`).join("")}</nav>
<main><h1>${titleOf(page)}</h1><div id="app"></div></main>
</html>`;

async function fieldsOf(request) {
  const body = await text(request);
  if (request.headers["content-type"]?.includes("json")) return JSON.parse(body);
  const form = new URLSearchParams(body);
  return Object.fromEntries(
    [...form].map(([name, value]) => (name.endsWith("[]") ? [name.slice(0, -2), form.getAll(name)] : [name, value])),
  );
}

/** Gives its `url`, `read` for a copy of its records, and `reset` to have the first ones again. */
export async function startOffice(t) {
  const folder = await installOffice();
  const assets = await readdir(folder);
  let records = structuredClone(RECORDS);
  const rowsOf = (collection) =>
    Object.entries(records)
      .filter(([path]) => path.startsWith(`${collection}/`))
      .map(([path, record]) => ({ id: path.split("/")[1], ...record }));

  async function api(request, path, query) {
    if (request.method !== "GET") {
      const fields = await fieldsOf(request);
      const address = path.includes("/") ? path : `${path}/${rowsOf(path).length + 1}`;
      return (records[address] = { ...records[address], ...fields });
    }
    if (!SEARCHES[path]) return records[path] ?? rowsOf(path);
    await sleep(SEARCH_DELAY);
    return SEARCHES[path].filter(({ name }) => name.toLowerCase().includes((query.get("q") ?? "").toLowerCase()));
  }

  const { url } = await serve(t, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const [first, ...rest] = pathname.slice(1).split("/");
    const path = rest.join("/");
    const send = (type, body, cache = "no-store") =>
      response.writeHead(200, { "content-type": `${type}; charset=utf-8`, "cache-control": cache }).end(body);
    if (first === "api") send("application/json", JSON.stringify(await api(request, path, searchParams)));
    else if (first === "assets" && assets.includes(path))
      send(TYPES[extname(path)], await readFile(join(folder, path)), "max-age=3600");
    else if (assets.includes(`${first}.js`)) send("text/html", shell(first, assets));
    else if (first === "") response.writeHead(302, { location: `/${MENU[0]}` }).end();
    else response.writeHead(404).end();
  });
  return { url, read: () => structuredClone(records), reset: () => void (records = structuredClone(RECORDS)) };
}
