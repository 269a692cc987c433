// Reads a whole table, out of the browser's `describe` and `read`.

/** @import { Page } from "./browser.js" */
/** @import { Given } from "./given.js" */
/** @import { Column, Target } from "./shapes/browser.js" */

import { BacklotError } from "./error.js";

const PATIENCE = 10_000;

/** @type {(page: Page, target: Given<Target>, limit: number) => Record<string, string>[]} */
export function readTable(page, target, limit) {
  const { ref, readable } = find(page, target);
  const all = [];
  for (let isFirst = true, lastNews = Date.now(); Date.now() - lastNews < PATIENCE; isFirst = false) {
    const { columns = [], rows = [], has_more } = page.read({ ref, readable, from: isFirst ? "start" : "last" });
    const names = namesOf(columns);
    for (const row of rows) all.push(Object.fromEntries(names.map((name, index) => [name, row[index]?.text ?? ""])));
    if (!has_more || all.length >= limit) return all.slice(0, limit);
    if (rows.length) lastNews = Date.now();
  }
  throw new BacklotError("timeout", "The table keeps loading, and brings no further rows.");
}

/**
 * @param {Page} page
 * @param {Given<Target>} target
 */
function find(page, target) {
  const look = () => page.describe({ target, sought: { kind: "table" } });
  let found = look();
  if (!found.elements.length && !found.asks_for_login) {
    page.wait({ shown: target });
    found = look();
  }
  const { elements, url } = found;
  if (elements.length === 1) return elements[0];
  if (elements.length)
    throw new BacklotError("ambiguous", `${url} has ${elements.length} such tables. Name one by a target.`);
  const advice = found.asks_for_login ? " It asks for a login: run `backlot sign-in --plugin NAME --url URL`." : "";
  throw new BacklotError("not-found", `${url} has no such table.${advice}`);
}

/**
 * Columns that share a name are numbered, so that none is lost.
 * @param {Column[]} columns
 */
function namesOf(columns) {
  /** @type {string[]} */
  const names = [];
  for (const column of columns) {
    let name = column.name || column.key;
    for (let count = 2; names.includes(name); count++) name = `${column.name || column.key} ${count}`;
    names.push(name);
  }
  return names;
}
