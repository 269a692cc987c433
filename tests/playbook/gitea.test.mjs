// A task is shown on one release of Gitea, and replayed on that and on the next. Gitea's own data judges.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ADMIN } from "../support/apps.mjs";
import { startHost } from "../support/backlot.mjs";
import { GITEA, startGitea } from "./gitea.mjs";
import { startProxies } from "./proxy.mjs";
import { checkWrites } from "./sent.mjs";
import { assertStatus, run, startStudio, type } from "./support.mjs";

test("Gitea: an issue is opened on the old release, and then on the old and the new", async (t) => {
  const [{ host, record }, old, recent] = await Promise.all([
    startStudio(t),
    startGitea(t, GITEA.old),
    startGitea(t, GITEA.new),
  ]);
  const shown = ["Prune the roses", "They hang over the path."];
  const [toOld, proxy] = await startProxies(t, old, recent);
  const start_url = `${toOld.url}${old.repository}/issues`;
  const { playbook } = await record({ name: "Open an issue", start_url }, async (page) => {
    await page.getByRole("link", { name: "Sign In" }).click();
    await type(page, "#user_name", ADMIN.username);
    await type(page, "#password", ADMIN.password);
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "New Issue" }).click();
    await type(page, "#issue_title", shown[0]);
    await type(page, "textarea[name=content]", shown[1]);
    await page.getByRole("button", { name: "Create Issue" }).click();
    await page.waitForURL("**/issues/1");
  });
  assert.deepEqual(await old.issues(), [shown]);
  assert.deepEqual(
    playbook.parameters.map(({ name, example }) => [name, example]),
    [
      ["title", shown[0]],
      ["content", shown[1]],
    ],
  );

  const password = playbook.login_parameters.find(({ type }) => type === "secret").name;
  const valuesOf = (issue) => ({
    ...Object.fromEntries(playbook.parameters.map(({ name }, index) => [name, issue[index]])),
    [password]: ADMIN.password,
  });
  const player = await startHost(t, { home: host.home });
  const second = ["Mend the gate", "It sticks when it rains."];
  assertStatus(await run(player, playbook.name, valuesOf(second)), "succeeded");
  assert.deepEqual(await old.issues(), [shown, second]);

  // A form sends a line break as CR LF.
  const third = ["Sow beans & peas", "Two rows of each.\nWater them “well”."];
  assertStatus(await run(player, playbook.name, valuesOf(third), { base_url: proxy.url }), "succeeded");
  assert.deepEqual(await recent.issues(), [[third[0], third[1].replace("\n", "\r\n")]]);

  await checkWrites(t, {
    host: player,
    playbook,
    proxy,
    values: { swapped: "Rake the leaves", rehearsed: "Paint the shed", right: "Turn the compost" },
    wrong: shown[0],
    valuesWith: (title) => valuesOf([title, third[1]]),
    data: async () => (await recent.issues()).map(([title]) => title),
    secrets: ["_csrf", "i_like_gitea", "password"],
  });
});
