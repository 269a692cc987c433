// A Gitea repository with people, labels, milestones, issues and a file, which can be read and put back by the API.

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";

import { GITEA, startGitea } from "./gitea.mjs";

const LABELS = ["bug report", "bug", "compost", "help wanted", "not urgent", "urgent"];
const MILESTONES = ["Autumn", "Late spring", "Spring"];
const MEMBERS = ["joanna", "anna", "bo"];
const OTHERS = ["carlos", "dana-w", "dana"];
const ISSUES = ["Prune the roses", "Mend the gate", "Mend the gate latch", "Sow the beans"];
const FILE = "plan.js";

async function plant(api, repo) {
  for (const username of [...MEMBERS, ...OTHERS]) {
    const account = { username, email: `${username}@example.com`, password: "a garden password" };
    await api("/admin/users", { ...account, must_change_password: false });
  }
  for (const name of MEMBERS) await api(`${repo}/collaborators/${name}`, { permission: "write" }, "PUT");
  for (const name of LABELS) await api(`${repo}/labels`, { name, color: "#2e7d32" });
  for (const title of MILESTONES) await api(`${repo}/milestones`, { title });
  for (const title of ISSUES) await api(`${repo}/issues`, { title });
  await api(`${repo}/issues/2/labels`, { labels: ["compost"] });
  await api(`${repo}/contents/${FILE}`, { content: btoa("// Nothing yet") });
}

/** Gives an app as office/judge.mjs wants it. Its records are `#1` and so on, `repository`, and the file. */
export async function startGarden(t) {
  const { url, repository, api } = await startGitea(t, GITEA.new);
  const repo = `/repos${repository}`;
  await plant(api, repo);

  async function read() {
    const paths = ["issues?state=all", "issues/comments", "collaborators", `contents/${FILE}`];
    const [issues, comments, collaborators, file] = await Promise.all(paths.map((path) => api(`${repo}/${path}`)));
    const fieldsOf = (issue) => ({
      title: issue.title,
      state: issue.state,
      labels: issue.labels.map(({ name }) => name),
      assignees: issue.assignees?.map(({ login }) => login) ?? [],
      milestone: issue.milestone?.title,
      due: issue.due_date?.slice(0, 10),
      comments: comments.filter(({ issue_url }) => issue_url.endsWith(`/${issue.number}`)).map(({ body }) => body),
    });
    return {
      ...Object.fromEntries(issues.map((issue) => [`#${issue.number}`, fieldsOf(issue)])),
      repository: { collaborators: collaborators.map(({ login }) => login).sort() },
      [FILE]: { text: Buffer.from(file.content, "base64").toString() },
    };
  }

  const first = await read();
  const remove = (path) => api(`${repo}/${path}`, undefined, "DELETE");

  async function reset() {
    const now = await read();
    const changed = (name) => !isDeepStrictEqual(now[name], first[name]);
    for (const { id } of await api(`${repo}/issues/comments`)) await remove(`issues/comments/${id}`);
    for (const number of ISSUES.map((_, index) => index + 1).filter((number) => changed(`#${number}`))) {
      const { title, state, labels } = first[`#${number}`];
      const bare = { title, state, assignees: [], milestone: 0, unset_due_date: true };
      await api(`${repo}/issues/${number}`, bare, "PATCH");
      await api(`${repo}/issues/${number}/labels`, { labels }, "PUT");
    }
    for (const name of now.repository.collaborators) if (!MEMBERS.includes(name)) await remove(`collaborators/${name}`);
    if (changed(FILE)) {
      const { sha } = await api(`${repo}/contents/${FILE}`);
      await api(`${repo}/contents/${FILE}`, { sha, content: btoa(first[FILE].text) }, "PUT");
    }
    assert.deepEqual(await read(), first);
  }

  return { url, read, reset };
}
