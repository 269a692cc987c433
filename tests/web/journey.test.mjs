// Record, analyse, connect and run, all from the dashboard, against the real Django admin.

import assert from "node:assert/strict";
import { test } from "node:test";

import { StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

import { after, type } from "../playbook/support.mjs";
import { startDjango } from "../support/apps.mjs";
import { serve, textOf, until } from "../support/backlot.mjs";
import { startPerson } from "../support/browser.mjs";
import { audit, openDashboard } from "./browser.mjs";
import { connect } from "./support.mjs";

/** What an MCP client keeps for OAuth. It knows nothing of the server. */
function oauthProvider(redirectUrl, redirectToAuthorization) {
  const kept = {};
  return {
    redirectUrl,
    redirectToAuthorization,
    clientMetadata: { client_name: "Helpdesk agent", redirect_uris: [redirectUrl] },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  };
}

async function addUser(tab, django) {
  await type(tab, "#id_username", django.username);
  await type(tab, "#id_password", django.password);
  await tab.getByRole("button", { name: "Log in" }).click();
  await tab.locator(".model-user .addlink").click();
  await type(tab, "#id_username", "first-user");
  for (const field of ["#id_password1", "#id_password2"]) await type(tab, field, "Maple-harbour-2291");
  await tab.getByRole("button", { name: "Save", exact: true }).click();
  await tab.getByText("was added successfully").waitFor();
}

test("a task shown once becomes an endpoint that the official client runs, given only its URL", async (t) => {
  const [django, person] = await Promise.all([startDjango(t), startPerson(t)]);
  const { context, page, inner, menu, errors } = await openDashboard(t, { env: person.env });
  const tab = (name) => inner.getByRole("navigation").getByRole("link", { name, exact: true }).click();

  await menu("Playbooks").click();
  await inner.getByRole("link", { name: "Record a task" }).click();
  await inner.getByLabel("Where it starts").fill(django.admin);
  await inner.getByLabel("Name", { exact: true }).fill("Add a user");
  await inner.getByLabel("What it achieves").fill("Creates an account in the Django admin.");
  await audit(page, "record");
  await inner.getByRole("button", { name: "Start recording" }).click();
  await inner.getByText("Recording", { exact: true }).waitFor();
  await addUser(await person.tabAt(django.url), django);
  await inner.getByAltText("Keyframe 5").waitFor();
  await audit(page, "recording");

  await inner.getByRole("button", { name: "Stop and analyze" }).click();
  const keyframe = inner.getByAltText(/The page at step/).first();
  await until(() => keyframe.evaluate((image) => image.naturalWidth > 0));
  assert.match(await inner.locator(".facts").innerText(), /username[^]*Signs in/);
  await audit(page, "keyframes");

  await tab("Analyze and edit");
  await inner.getByLabel("Name of username").fill("login_name");
  await audit(page, "analysis");
  await inner.getByRole("button", { name: "Save" }).click();
  await inner.locator(".facts").getByText("login_name", { exact: true }).waitFor();

  await tab("Connect");
  const url = await inner.locator("backlot-connect pre").first().innerText();
  await audit(page, "connect");

  const [back, consent] = [await serve(t, { "/back": "Done" }), await context.newPage()];
  const authProvider = oauthProvider(`${back.url}/back`, (address) => consent.goto(address.href));
  await assert.rejects(connect(t, url, { authProvider }), UnauthorizedError);
  assert.match(await consent.locator("main").innerText(), /Helpdesk agent[^]*run_task get_run_result/);
  await consent.getByRole("button", { name: "Allow" }).click();
  await consent.waitForURL(/\/back\?/);
  await new StreamableHTTPClientTransport(new URL(url), { authProvider }).finishAuth(
    new URL(consent.url()).searchParams,
  );
  await consent.close();

  const client = await connect(t, url, { authProvider });
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map((tool) => tool.name),
    ["run_task", "get_run_result"],
  );
  const [name, ...secrets] = tools[0].inputSchema.required;
  assert.equal(name, "login_name");
  const call = async (name, args) => JSON.parse(textOf(await client.callTool({ name, arguments: args })));
  const passwords = Object.fromEntries(secrets.map((secret) => [secret, "Copper-meadow-7730"]));
  const { run_id } = await call("run_task", { login_name: "over-oauth", ...passwords });
  const result = await after({ call }, run_id);
  assert.equal(result.status, "succeeded", JSON.stringify(result));

  await tab("Run");
  await inner.getByLabel("login_name").fill("from-the-form");
  for (const secret of secrets) await inner.locator(`[data-value="${secret}"]`).fill(passwords[secret]);
  await audit(page, "run-form");
  await inner.getByRole("button", { name: "Run the playbook" }).click();
  await inner.getByText("Succeeded", { exact: true }).waitFor();
  assert.ok((await inner.locator(".timeline img").count()) >= 4);
  assert.doesNotMatch(await inner.locator("main").innerHTML(), /Copper-meadow/);
  await audit(page, "run");
  assert.deepEqual(await django.usernames(), ["admin", "first-user", "over-oauth", "from-the-form"]);

  await menu("Connections").click();
  await page.getByRole("button", { name: "Revoke Helpdesk agent" }).click();
  await page.getByText("Nothing is connected yet").waitFor();
  await assert.rejects(call("get_run_result", { run_id }));
  assert.deepEqual(errors, []);
});
