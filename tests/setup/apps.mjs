// Installs the real apps that the tests run. It needs no build of Backlot, so it can go on beside one.

import { installClient, PACKAGES } from "../clients/install.mjs";
import { FRAMEWORKS, installPackages } from "../instruckt/apps.mjs";
import { installPlainPython } from "../kit/components.mjs";
import { installCosign } from "../kit/cosign.mjs";
import { installNodeRed, installWagtail, NODE_RED, WAGTAIL } from "../playbook/apps.mjs";
import { GITEA, installGitea } from "../playbook/gitea.mjs";
import { installOffice } from "../playbook/office/build.mjs";
import { DJANGO, installDjango } from "../support/apps.mjs";
import { installSuite } from "../web/conformance/suite.mjs";

async function installPythonApps() {
  for (const version of Object.values(DJANGO)) await installDjango(version);
  for (const version of Object.values(WAGTAIL)) await installWagtail(version);
  await installPlainPython();
}

async function installNodeApps() {
  for (const version of Object.values(NODE_RED)) await installNodeRed(version);
  for (const name of FRAMEWORKS) await installPackages(name);
  await installSuite();
  await installOffice();
  for (const client of Object.keys(PACKAGES)) await installClient(client);
}

async function installCondaApps() {
  for (const version of Object.values(GITEA)) await installGitea(version);
  await installCosign();
}

await Promise.all([installPythonApps(), installNodeApps().then(installCondaApps)]);
