// A course on Gitea: recorded over MCP, exported, and taken in two browsers from a static host.

import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";

import { GITEA, startGitea } from "../playbook/gitea.mjs";
import { ADMIN } from "../support/apps.mjs";
import { filesHolding, tempDir } from "../support/backlot.mjs";
import { launchNamed } from "../support/browser.mjs";
import { WITH_VIDEO, read, serveFolder, settled, startClikta } from "./support.mjs";

const CHAPTERS = [
  { title: "Create a repository", objective: "Give your project a home." },
  { title: "Report an issue", objective: "Write down what has to be done." },
  { title: "Plan a milestone", objective: "Group the work towards a date." },
];
const SIZES = { desktop: { width: 1360, height: 860 }, phone: { width: 390, height: 780 } };
/** With SCREENSHOTS set to a folder, the course is exported there with its videos, beside a picture of each page. */
const KEPT = process.env.SCREENSHOTS;

async function record(host, gitea, moduleId, chapters) {
  const type = (selector, value, note) => host.call("clikta_type", { selector, value, note });
  const click = (role, name, note) => host.call("clikta_click", { role, name, note });
  const scripts = [
    [
      "/repo/create",
      async () => {
        await type("#user_name", ADMIN.username, "Sign in first.");
        await type("#password", ADMIN.password);
        await click("button", "Sign In");
        await type("#repo_name", "orchard", "A short name is easiest to clone.");
        await click("button", "Create Repository");
      },
    ],
    [
      "/admin/orchard/issues",
      async () => {
        await click("link", "New Issue", "Anyone who can see the repository can do this.");
        await type("#issue_title", "Prune the quince");
        await click("button", "Create Issue", "Watchers are told at once.");
      },
    ],
    [
      "/admin/orchard/milestones",
      async () => {
        await click("link", "New Milestone");
        await type("[name=title]", "Spring", "Name it after its deadline.");
        await click("button", "Create Milestone");
      },
    ],
  ];
  const finished = [];
  for (const [index, [path, script]] of scripts.entries()) {
    const { title: name, chapterId } = chapters[index];
    await host.call("clikta_start_recording", { name, moduleId, chapterId, toolUrl: gitea.url + path });
    await script();
    finished.push(await host.call("clikta_finish_recording"));
  }
  return finished;
}

/** Goes through each chapter's demo by its hotspots, as a reader would. */
async function take(page, url, lengths, keep) {
  const text = (within, selector) => within.$eval(selector, (it) => it.textContent.trim());
  const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
  await page.goto(url);
  assert.deepEqual([await text(page, "#tally"), await fits()], ["0 of 3 done", true]);
  await keep("contents");
  await page.click("#begin");
  for (const [index, length] of lengths.entries()) {
    const chapter = `#chapter-${index + 1}`;
    const frame = await page.waitForSelector(`${chapter} iframe`, { visible: true });
    await frame.scrollIntoView();
    const demo = await page.waitForFrame((it) => it.url().includes(`chapter-${index + 1}/demo.html`));
    await demo.waitForFunction(() => document.querySelector("#camera")?.style.transform);
    await demo.addStyleTag({ content: "* { transition: none !important }" });
    await keep(`chapter-${index + 1}`);
    await demo.click("#start");
    for (let step = 1; step <= length; step++) {
      assert.equal(await text(demo, "#count"), `${step} / ${length}`);
      const { height, scale } = await demo.$eval(".shot:not([hidden]) img", async (image) => {
        await image.decode();
        return {
          height: document.querySelector("#stage").clientHeight,
          scale: image.getBoundingClientRect().width / image.width,
        };
      });
      assert.ok(height > 300 && scale > 0.6, `Step ${step} is ${height} high, at ${scale}`);
      await keep(`chapter-${index + 1}-step-${step}`);
      await demo.click(step === 1 ? "#next" : "#hotspot");
    }
    await page.waitForFunction((count) => document.querySelector("progress").value === count, {}, index + 1);
    await keep(`chapter-${index + 1}-ending`);
    assert.ok(await fits());
    await page.click(`${chapter} .onward`);
  }
  await page.reload();
  assert.equal(await text(page, "#tally"), "3 of 3 done");
  await page.type("#search", "QUINCE");
  assert.equal(await text(page, "#results li"), "Report an issueEnter the title");
  await keep("search");
  await page.click("#results a");
  await page.waitForSelector("#chapter-2-step-3 img", { visible: true });
  await page.$eval("#chapter-2-step-3 img", (image) => image.decode());
  await keep("found");
  await page.evaluate(() => localStorage.clear());
}

test("a course on Gitea", async (t) => {
  const out = KEPT ?? tempDir();
  const policy = `[plugins.clikta]\nfolders = { out = { path = ${JSON.stringify(out)}, write = true } }`;
  const [gitea, host] = await Promise.all([
    startGitea(t, GITEA.new),
    startClikta(t, { policy, env: KEPT && WITH_VIDEO }),
  ]);
  const { toolId } = await host.call("clikta_create_tool", { name: "Gitea", url: gitea.url });
  const plan = await host.call("clikta_plan_module", { objective: "First steps", toolUrl: gitea.url });
  assert.deepEqual([plan.chapters, plan.known.tool.id], [[], toolId]);
  assert.match(`${plan.message} ${plan.page.outline}`, /clikta_create_module.*link "Explore"/s);

  const course = {
    toolId,
    name: "First steps in Gitea",
    description: "From an empty account to a plan.",
    chapters: CHAPTERS,
  };
  assert.match(await host.fail("clikta_create_module", { ...course, chapters: [] }), /1 to 100 chapters/);
  assert.match(await host.fail("clikta_create_module", { ...course, toolId: "other" }), /no product/);
  const { moduleId, chapters } = await host.call("clikta_create_module", course);
  const statuses = async () => (await host.call("clikta_get_module", { moduleId })).chapters.map((it) => it.status);
  assert.deepEqual(await statuses(), Array(3).fill("pending"));
  assert.match(await host.fail("clikta_export", { recordingId: moduleId, format: "site" }), /Record one first/);
  const recordings = await record(host, gitea, moduleId, chapters);
  const settledAll = async () => {
    const all = [];
    for (const { recordingId } of recordings) all.push(await settled(host, recordingId));
    return all;
  };
  await settledAll();
  const exported = () => host.call("clikta_export", { recordingId: moduleId, format: "site", to: "out/course" });
  const { folder } = await exported();

  await t.test("the tools tell of it", async () => {
    assert.deepEqual(await statuses(), Array(3).fill("recorded"));
    const { name, description } = course;
    const listed = { id: moduleId, name, description, published: true, _count: { chapters: 3 } };
    assert.deepEqual(await host.call("clikta_list_modules", { toolId }), [listed]);
    const { hasLoginSession, modules, knownPages } = await host.call("clikta_describe_tool", { toolId });
    assert.deepEqual([hasLoginSession, modules], [true, [listed]]);
    assert.deepEqual(knownPages.find(({ url }) => url.endsWith("/issues/new")).controls, ["Title", "Create Issue"]);
    const { shareUrl } = await host.call("clikta_get_module", { moduleId });
    assert.equal(await (await fetch(`${shareUrl}chapter-2/guide.md`)).text(), read(recordings[1].files.markdown));
  });

  const site = await serveFolder(t, folder);
  for (const name of ["chromium", "firefox"])
    await t.test(`it is taken in ${name}`, async (t) => {
      const [page, errors] = [await (await launchNamed(t, name)).newPage(), []];
      page.on("pageerror", (error) => errors.push(error.message));
      for (const [size, viewport] of Object.entries(SIZES)) {
        await page.setViewport(viewport);
        const keep = (what) => KEPT && page.screenshot({ path: join(KEPT, `${name}-${size}-${what}.png`) });
        await take(
          page,
          `${site.url}/?${size}`,
          recordings.map((it) => it.stepsCount),
          keep,
        );
      }
      assert.deepEqual(errors, []);
    });

  await t.test("it is shot again as a whole, with one login, or not at all", async (t) => {
    const before = recordings.map(({ files }) => read(files.demo));
    const parameters = { login_password: ADMIN.password };
    // There the repository gets another name, so the second chapter's page is missing.
    await host.result("clikta_reshoot", {
      recordingId: moduleId,
      parameters: { ...parameters, repository_name: "grove" },
      baseUrl: (await startGitea(t, GITEA.new)).url,
    });
    assert.match((await settledAll())[0].reshoot.error, /In "Report an issue".*The published course is unchanged/);
    assert.deepEqual(
      recordings.map(({ files }) => read(files.demo)),
      before,
    );

    const fresh = await startGitea(t, GITEA.new);
    await host.call("clikta_edit_recording", { recordingId: moduleId, hide: [{ value: "quince", sample: "pear" }] });
    await settledAll();
    await host.call("clikta_reshoot", { recordingId: moduleId, parameters, baseUrl: fresh.url });
    assert.deepEqual(
      (await settledAll()).map(({ reshoot }) => reshoot.status),
      Array(3).fill("done"),
    );
    const titles = async (what) => (await fresh.api(`/repos/admin/orchard/${what}`)).map(({ title }) => title);
    assert.deepEqual([await titles("issues"), await titles("milestones")], [["Prune the quince"], ["Spring"]]);
    await exported();
    assert.deepEqual(
      [filesHolding(folder, "the quince"), read(join(folder, "index.html")).includes("the pear")],
      [[], true],
    );
  });
});
