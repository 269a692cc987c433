// Ten pages of real apps, each in a state in which a person might pin a note.

import { execFile } from "node:child_process";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

import { NODE_RED, WAGTAIL, startNodeRed, startServer, startWagtail } from "../../playbook/apps.mjs";
import { startGarden } from "../../playbook/gitea-garden.mjs";
import { startOffice } from "../../playbook/office/server.mjs";
import { ADMIN, startDjango } from "../../support/apps.mjs";
import { freePort, tempDir } from "../../support/backlot.mjs";
import { installed } from "../../support/install.mjs";

/** Gives the `node_modules` folder that holds some packages, each named with its version. */
export async function installPins(pins) {
  const flags = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--silent"];
  const folder = await installed("pictures", pins.join("+").replaceAll("/", "-"), (prefix) =>
    promisify(execFile)("npm", ["install", "--prefix", prefix, ...flags, ...pins]),
  );
  return join(folder, "node_modules");
}

async function startViteStarter(t) {
  const [packages, cwd, port] = [await installPins(["create-vite@9.4.1", "vite@8.4.6"]), tempDir(), await freePort()];
  await cp(join(packages, "create-vite/template-vanilla"), cwd, { recursive: true });
  const url = `http://127.0.0.1:${port}`;
  const args = [join(packages, "vite/bin/vite.js"), "--host", "127.0.0.1", "--port", String(port)];
  await startServer(t, url, process.execPath, args, { cwd });
  return { url };
}

const PLAN = `${"Dig the bed, and rake it **level**. ".repeat(6)}

- [x] Order \`beans\`
- [ ] Sow them

| Bed | Crop |
|---|---|
| North | Beans |
`;

/** Starts the apps. Gives each page's name, with a function that takes a browser's page there. */
export async function startRealPages(t) {
  const vite = await startViteStarter(t);
  const django = await startDjango(t);
  const wagtail = await startWagtail(t, WAGTAIL.new);
  const nodeRed = await startNodeRed(t, NODE_RED.new);
  const gitea = await startGarden(t);
  const office = await startOffice(t);

  const signedIn = async (page, login, url) => {
    await page.goto(login);
    await page.fill("[name=username], [name=user_name]", ADMIN.username);
    await page.fill("[name=password]", ADMIN.password);
    await page.keyboard.press("Enter");
    await page.waitForURL((address) => address.href !== login);
    await page.goto(url);
  };
  const inGitea = (page, path) => signedIn(page, `${gitea.url}/user/login`, `${gitea.url}/admin/garden/${path}`);
  const inOffice = async (page, path, ready) => {
    await page.goto(`${office.url}/${path}`);
    await page.locator(ready).first().waitFor();
  };
  return {
    "Vite's starter": (page) => page.goto(vite.url),
    async "Django's user form, scrolled"(page) {
      await signedIn(page, `${django.admin}login/`, `${django.admin}auth/user/1/change/`);
      await page.locator("#id_user_permissions_from").evaluate((list) => {
        list.scrollIntoView({ block: "end" });
        list.scrollTop = 90;
      });
    },
    "Wagtail's page editor": (page) =>
      signedIn(page, `${wagtail.url}/admin/login/`, `${wagtail.url}/admin/pages/3/edit/`),
    async "Node-RED's editor"(page) {
      await page.goto(nodeRed.url);
      await page.locator(".red-ui-palette-node").first().waitFor();
      await page.locator("#red-ui-loading-progress").waitFor({ state: "hidden" });
      // Its tips change by themselves.
      await page.addStyleTag({ content: ".red-ui-help-tips { visibility: hidden }" });
    },
    "Gitea's issue list": (page) => inGitea(page, "issues"),
    async "Gitea's issue, with a long comment typed"(page) {
      await inGitea(page, "issues/2");
      await page.locator("#comment-form textarea").fill(PLAN.repeat(4));
      await page.locator("#comment-form textarea").evaluate((field) => (field.scrollTop = 150));
    },
    "A form in MUI": (page) => inOffice(page, "tickets/41", ".MuiInputLabel-root"),
    "A table in Ant Design": (page) => inOffice(page, "orders", ".ant-table-row"),
    "AG Grid": (page) => inOffice(page, "stock", ".ag-cell"),
    Monaco: (page) => inOffice(page, "rules/8", ".view-line"),
  };
}

/**
 * Runs in a page. Gives the areas to compare: the viewport, and eight elements with the widget's margin. They are
 * taken at even steps from the controls, pictures and texts that are in sight, so nobody picks them.
 */
export function areasInSight() {
  const inSight = [...document.body.querySelectorAll("*")].filter((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const hasWords = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (width < 8 || height < 8 || !(hasWords || element.matches("input, textarea, select, img, svg"))) return false;
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
  const areas = Array.from({ length: 8 }, (_, step) => {
    const box = inSight[Math.floor(((step + 0.5) * inSight.length) / 8)].getBoundingClientRect();
    const [x, y] = [box.x, box.y].map((edge) => Math.max(0, Math.floor(edge) - 32));
    const right = Math.min(innerWidth, Math.ceil(box.right) + 32);
    const bottom = Math.min(innerHeight, Math.ceil(box.bottom) + 32);
    return { x, y, width: right - x, height: bottom - y };
  });
  return [{ x: 0, y: 0, width: innerWidth, height: innerHeight }, ...areas];
}
