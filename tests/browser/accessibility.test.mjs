// Backlot computes roles and names itself. On the pages of real apps they are Chrome's, but for the kinds of
// difference that differences.mjs explains.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PARTS } from "../releases/0.1.0/site.mjs";
import { serve } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";
import { sideBySide } from "./accessibility.mjs";
import { CHROMES_WORDS, NAME_KINDS, ROLE_KINDS } from "./differences.mjs";
import { startDriver } from "./driver.mjs";
import { TOURS } from "./tours.mjs";

/** Each difference of an element, with its `kind` if it has one. */
function differencesOf({ ours, chrome }) {
  const aspects = [
    [ours.role, CHROMES_WORDS[chrome.role] ?? chrome.role, ROLE_KINDS],
    [ours.name, chrome.name, NAME_KINDS],
  ];
  return aspects
    .filter(([our, their]) => our !== their)
    .map(([our, their, kinds]) => ({
      kind: Object.keys(kinds).find((kind) => kinds[kind](ours, chrome)),
      story: `${ours.selector} is "${our}", and for Chrome "${their}"`,
    }));
}

test("roles and names", async (t) => {
  const person = await startPerson(t);
  const [driver, site] = [await startDriver(t, { env: person.env }), await serve(t, { "/": PARTS })];
  const tab = await driver.open();
  await tab.goto(site.url);
  const page = await person.tabAt(site.url);

  await t.test("a part of the page has its exact role, and answers to its basic one too", async () => {
    const roles = async (target) =>
      (await tab.call("describe", { options: { target } })).elements.map(({ role }) => role);
    const parts = "header, footer, section, caption, thead";
    assert.equal(
      (await roles({ selector: parts })).join(" "),
      "sectionheader sectionfooter generic caption rowgroup generic sectionheader sectionfooter",
    );
    assert.deepEqual(await roles({ role: "banner" }), ["sectionheader", "sectionheader"]);
    assert.deepEqual(await roles({ role: "sectionheader" }), ["sectionheader", "sectionheader"]);
  });

  for (const [app, tour] of Object.entries(TOURS)) {
    await t.test(`are Chrome's in ${app}`, async (t) => {
      const [counts, unexplained] = [{ pages: 0, elements: 0 }, []];
      await person.context.clearCookies();
      await tour(t, page, async () => {
        const pairs = await sideBySide(tab, page);
        assert.ok(pairs.length >= 5, `Only ${pairs.length} elements were compared at ${page.url()}`);
        counts.pages++;
        counts.elements += pairs.length;
        for (const { kind, story } of pairs.flatMap(differencesOf)) {
          if (kind) counts[kind] = (counts[kind] ?? 0) + 1;
          else unexplained.push(`At ${page.url()}, ${story}`);
        }
      });
      t.diagnostic(JSON.stringify(counts));
      assert.deepEqual(unexplained, []);
    });
  }
});
