// Every link on the pages of an old release of a real app is looked for on the same page of a release years newer.
//
// Two links are one if the browser would go to the same address for both or, where they lead nowhere, if they have
// the same id. A link has moved if its name or the tags that lead to it have changed.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { TOURS } from "../browser/tours.mjs";
import { serve, startHost, testPlugin } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";

const POLICY = `[plugins.matcher]
browser = { visit = "any", load = "any", script = true }
limits = { call = "170s", cpu = "170s" }`;

/** Spellings that the releases have for one address. These are model-labelled. */
const RENAMED = [
  [/^http:/, "https:"],
  [/^\/admin\/pages\/1\/\?/, "/admin/pages/?"],
  [/^\/admin\/users\/add\//, "/admin/users/new/"],
  [/^\/admin\/(users|groups|sites)\/edit\//, "/admin/$1/"],
  // A column's header sorts the other way from the list as it is, and the releases begin with different orders.
  [/^\/admin\/(users|groups)\/\?ordering=-?name$/, "/admin/$1/"],
  // Each installation of Node-RED makes up an id for its first flow.
  [/^\/#[0-9a-f]{16}$/, "/#flow"],
];
/** Django's link of this name has become a button, which has no address. */
const LOG_OUT = "Log out";

/** None for a link that has neither an address nor an id. */
function identityOf({ name, href, id, page }) {
  if (name === LOG_OUT) return name;
  if (!href || href === "#" || href.startsWith("javascript:")) return id && `id ${id}`;
  const { origin } = new URL(page);
  const address = new URL(href, page).href.replace(origin, "");
  return RENAMED.reduce((renamed, [old, now]) => renamed.replace(old, now), address);
}

function judge({ was, found, why }, shown) {
  const identity = identityOf(was);
  const same = [...shown, found].filter((link) => link && identityOf(link) === identity);
  const isRight = Boolean(found) && identityOf(found) === identity;
  return {
    hasMoved: same.length > 0 && !same.some(({ name, path }) => name === was.name && path === was.path),
    isGone: same.length === 0,
    isRight,
    isWrong: Boolean(found) && !isRight,
    story: `"${was.name}" to ${identity}: ${found ? `took "${found.name}" to ${identityOf(found)}` : why}`,
  };
}

test("no link is taken for another across releases, and 90% of those that moved are found", async (t) => {
  const person = await startPerson(t);
  const plugins = { matcher: await testPlugin("matcher") };
  const [host, { url }] = [
    await startHost(t, { plugins, policy: POLICY, env: person.env }),
    await serve(t, { "/": "." }),
  ];
  await host.call("open", { url });
  const [page, trials] = [await person.tabAt(url), []];

  for (const app of ["Django", "Wagtail", "Node-RED"]) {
    const releases = Object.keys(TOURS).filter((name) => name.startsWith(app));
    const recall = async (view) => {
      const { searches, shown } = JSON.parse(fs.readFileSync(await host.call("recall", view), "utf8"));
      const known = searches.filter(({ was }) => identityOf(was));
      trials.push(...known.map((search) => ({ app, ...judge(search, shown) })));
    };
    for (const [index, look] of [(view) => host.call("remember", view), recall].entries()) {
      await t.test(releases[index], async (t) => {
        let views = 0;
        await person.context.clearCookies();
        await TOURS[releases[index]](t, page, () => look({ name: `${app}-${++views}` }));
      });
    }
  }

  // A link of a menu is on every page, and counts once for each way in which it fares.
  const distinct = [...new Map(trials.map((trial) => [JSON.stringify(trial), trial])).values()];
  const [moved, wrong] = [distinct.filter(({ hasMoved }) => hasMoved), distinct.filter(({ isWrong }) => isWrong)];
  const missed = distinct.filter(({ isGone, isRight }) => !isGone && !isRight);
  const gone = distinct.filter(({ isGone }) => isGone);
  const found = moved.filter(({ isRight }) => isRight);
  const list = (some) => some.map(({ app, story }) => `${app}: ${story}`).join("\n");
  t.diagnostic(
    `${trials.length} searches, ${distinct.length} distinct: ${wrong.length} wrong; ${found.length} found of the ` +
      `${moved.length} that moved; ${missed.length} missed in all; ${gone.length} gone`,
  );
  t.diagnostic(list(missed));
  assert.ok(moved.length >= 50);
  assert.equal(wrong.length, 0, list(wrong));
  assert.ok(found.length >= moved.length * 0.9, list(missed));
});
