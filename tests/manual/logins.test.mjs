// The examples of signing in.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { add, click, fill, written } from "../playbook/support.mjs";
import { startScreen } from "../sites/screen.mjs";
import { behindLogin, codeOf, page, respond, selfSigned } from "../sites/support.mjs";
import { startHost } from "../support/backlot.mjs";
import * as site from "./crm.mjs";
import { block } from "./pages.mjs";
import { local, runScript } from "./shell.mjs";

const { BO, CRM, PASSWORD, field } = site;
const [GATE, SEED] = ["staff:Copper-meadow-7730", "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"];

const startCrm = async (t) => Object.assign(await site.startCrm(t), { needsLogin: true });

/** A site behind a self-signed certificate, HTTP authentication, a password and a one-time code. */
async function startForge(t) {
  const form = (fields, button) => page(`<form method="post">${fields}<p><button>${button}</button></form>`);
  const pages = [site.LOGIN, form(field("Passcode", "code"), "Verify"), form(field("Title", "title"), "Create")];
  const [issues, { key, cert }] = [[], selfSigned()];
  let passed = 0;
  const server = https.createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }, async (...exchange) => {
    const [request, response] = exchange;
    const { user, password, code, title } = Object.fromEntries(new URLSearchParams(await text(request)));
    if (passed === 0 && user === "ada" && password === PASSWORD) passed++;
    if (passed === 1 && [0, -1].some((periods) => code === codeOf(SEED, periods))) passed++;
    if (passed < 2 || !title) return behindLogin(GATE, pages[passed])(request, response);
    issues.push(title);
    respond(response, page(`<p role="status">The issue was created.</p>`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => void server.close().closeAllConnections());
  return { url: `https://127.0.0.1:${server.address().port}`, issues };
}

test("a run types a host secret", async (t) => {
  const crm = await startCrm(t);
  const policy = local(block("real-sites.md#signing-in-with-nobody-there toml"), { [CRM]: crm.url });
  const { home } = await site.startWithPlaybook(t, crm, { withLogin: true, policy });
  await runScript(t, block("real-sites.md#signing-in-with-nobody-there sh"), { home, env: { CRM_PASSWORD: PASSWORD } });
  assert.deepEqual(crm.contacts, [{ ...BO, by: "ada" }]);
  const again = block("real-sites.md#signing-in-with-nobody-there sh");
  const printed = await runScript(t, again, { home, env: { CRM_PASSWORD: PASSWORD } });
  assert.match(printed, /^Skipped, since the user is signed in: .*Sign in/m);
});

test("a run passes a certificate, HTTP authentication and a second factor", async (t) => {
  const forge = await startForge(t);
  const policy = local(block("real-sites.md#more-than-a-password toml"), { "https://forge.internal": forge.url });
  const host = await startHost(t, { policy });
  const secondFactor = [fill("Passcode", "login_passcode"), click("Verify")].map((step) => ({
    ...step,
    login: true,
  }));
  const steps = [...site.LOGIN_STEPS, ...secondFactor, fill("Title", "title"), click("Create")];
  const login_parameters = [...site.LOGIN_PARAMETERS, { name: "login_passcode", type: "secret" }];
  await add(host, "Open an issue", written(forge.url, steps, { parameters: [{ name: "title" }], login_parameters }));
  const answers = Object.entries({ gate: GATE, forge: PASSWORD, codes: SEED }).map(([name, value]) => [
    new RegExp(`Value of ${name}`),
    value,
  ]);
  await runScript(t, block("real-sites.md#more-than-a-password sh"), { home: host.home, answers });
  assert.deepEqual(forge.issues, ["Mend the gate"]);
});

test("a person signs in to two profiles, and a run has the login of the one that it names", async (t) => {
  const [crm, { env }] = [await startCrm(t), await startScreen(t)];
  const { home } = await site.startWithPlaybook(t, crm, { policy: block("real-sites.md#profiles toml") });
  for (const [script, user, profile] of [
    [block("real-sites.md#profiles sh"), "ada", "default"],
    [block("real-sites.md#profiles sh 2"), "grace", "work"],
  ]) {
    const signIn = () => site.signIn(home, crm, user, profile).then(() => "");
    await runScript(t, local(script, { [CRM]: crm.url }), { home, env, answers: [[/press Enter/, signIn]] });
  }
  await runScript(t, block("playbook-replay.md#run-it sh"), { home });
  assert.deepEqual(
    crm.contacts.map(({ by }) => by),
    ["grace", "ada"],
  );
});
