// Tasks with Gitea's pickers, editor and lists. Gitea's API judges: see office/judge.mjs.

import { test } from "node:test";

import { ADMIN } from "../support/apps.mjs";
import { startGarden } from "./gitea-garden.mjs";
import { americanDigits, day, NO_SUCH_DAY } from "./office/dates.mjs";
import { judgeIn } from "./office/judge.mjs";
import { type } from "./support.mjs";

const REPOSITORY = `${ADMIN.username}/garden`;

const picker = ({ page }, name) => page.locator(".issue-content-right .ui.dropdown", { hasText: name });
const item = ({ page }, name) => page.locator(".issue-content-right .menu.visible").getByText(name, { exact: true });
/** Gitea saves labels and assignees when their list closes. */
const elsewhere = ({ page }) => page.locator("#issue-title-display h1");
const collaborators = (name) => ({ repository: { collaborators: ["anna", "bo", "joanna", name].sort() } });

const SHOWN_CODE = 'if (dry) {\n    water("roses", [1, 2]);\n}';
const NEW_CODE = `function sow(bed) {\n  const rows = { "beans": [2, 3] };\n\n  return rows[bed]; // it's May :)\n}`;

const TASKS = {
  "Gitea label": {
    at: `${REPOSITORY}/issues/1`,
    show: (I) => I.click(picker(I, "Labels"), item(I, "help wanted"), elsewhere(I)),
    holds: { "#1": { labels: ["help wanted"] } },
    runs: [{ values: [["help wanted", "urgent"]], holds: { "#1": { labels: ["urgent"] } } }],
    absent: [["help wanted", "wontfix"]],
  },
  "Gitea labels of an issue that has one": {
    at: `${REPOSITORY}/issues/2`,
    show: (I) => I.click(picker(I, "Labels"), item(I, "bug report"), item(I, "urgent"), elsewhere(I)),
    holds: { "#2": { labels: ["bug report", "compost", "urgent"] } },
    runs: [
      {
        values: [
          [
            ["bug report", "urgent"],
            ["bug", "help wanted"],
          ],
        ],
        holds: { "#2": { labels: ["bug", "compost", "help wanted"] } },
      },
    ],
    absent: [
      [
        ["bug report", "urgent"],
        ["bug", "wontfix"],
      ],
    ],
  },
  "Gitea assignee by keys": {
    at: `${REPOSITORY}/issues/1`,
    async show(I) {
      await I.click(picker(I, "Assignees"));
      await I.type("b");
      await I.watch();
      await I.press("Enter");
      await I.click(elsewhere(I));
    },
    holds: { "#1": { assignees: ["bo"] } },
    runs: [{ values: [["bo", "anna"]], holds: { "#1": { assignees: ["anna"] } } }],
    absent: [["bo", "nora"]],
  },
  "Gitea milestone": {
    at: `${REPOSITORY}/issues/1`,
    show: (I) => I.click(picker(I, "Milestone"), item(I, "Autumn")),
    holds: { "#1": { milestone: "Autumn" } },
    runs: [{ values: [["Autumn", "Spring"]], holds: { "#1": { milestone: "Spring" } } }],
    absent: [["Autumn", "Winter"]],
  },
  "Gitea due date": {
    at: `${REPOSITORY}/issues/4`,
    async show(I) {
      await I.page.locator("input[name=deadline]").click({ position: { x: 20, y: 18 } });
      await I.type(americanDigits(day(2, 15)));
      await I.click(I.page.locator(".issue-due-form button"));
    },
    holds: { "#4": { due: day(2, 15) } },
    runs: [{ values: [[day(2, 15), day(7, 3)]], holds: { "#4": { due: day(7, 3) } } }],
    absent: [[day(2, 15), NO_SUCH_DAY]],
  },
  "Gitea collaborator": {
    at: `${REPOSITORY}/settings/collaboration`,
    async show(I) {
      await I.click(I.page.locator("input[name=collaborator]"));
      await I.type("car");
      await I.click(I.page.locator("#search-user-box .result", { hasText: "carlos" }));
      await I.click(I.named("button", "Add Collaborator"));
    },
    holds: collaborators("carlos"),
    runs: [{ values: [["carlos", "dana"]], holds: collaborators("dana") }],
    absent: [["carlos", "carl"]],
  },
  "Gitea file in its editor": {
    at: `${REPOSITORY}/_edit/main/plan.js`,
    async show(I) {
      await I.click(I.page.locator(".view-line").first());
      await I.typeOver('if (dry) {\nwater("roses", [1, 2]);');
      await I.click(I.named("button", "Commit Changes"));
    },
    holds: { "plan.js": { text: SHOWN_CODE } },
    runs: [{ values: [[SHOWN_CODE, NEW_CODE]], holds: { "plan.js": { text: NEW_CODE } } }],
  },
  "Gitea comment on an issue that was clicked in the list": {
    at: `${REPOSITORY}/issues`,
    async show(I) {
      await I.click(I.named("link", "Sow the beans"), I.page.locator("#comment-form textarea[name=content]"));
      await I.type("Two rows are in.");
      await I.click(I.named("button", "Comment"));
    },
    holds: { "#4": { comments: ["Two rows are in."] } },
    runs: [
      {
        values: [
          ["Sow the beans", "Mend the gate"],
          ["Two rows are in.", "The hinge is oiled."],
        ],
        holds: { "#2": { comments: ["The hinge is oiled."] } },
      },
    ],
    absent: [["Sow the beans", "Paint the shed"]],
  },
};

/** The person signs in once, and the runs work in their browser. */
async function startSignedIn(t, { context }) {
  const [garden, page] = [await startGarden(t), await context.newPage()];
  await page.goto(`${garden.url}/user/login`);
  await type(page, "#user_name", ADMIN.username);
  await type(page, "#password", ADMIN.password);
  await page.keyboard.press("Enter");
  await page.waitForURL(`${garden.url}/`);
  await page.close();
  return [garden];
}

const judge = judgeIn(startSignedIn);

for (const [name, task] of Object.entries(TASKS)) test(name, () => judge(name, task));
