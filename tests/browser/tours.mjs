// Walks through the real apps. A tour starts its app, and calls `look` on each page, menu and dialog that it comes to.

import { NODE_RED, startNodeRed, startWagtail, WAGTAIL } from "../playbook/apps.mjs";
import { ADMIN, DJANGO, startDjango } from "../support/apps.mjs";

async function signIn(page, url, look) {
  await page.goto(`${url}/admin/login/`);
  await look();
  await page.fill("#id_username", ADMIN.username);
  await page.fill("#id_password", ADMIN.password);
  await page.keyboard.press("Enter");
  await page.locator("#id_password").waitFor({ state: "detached" });
}

async function visitAll(page, url, paths, look) {
  for (const path of paths.split(/\s+/)) {
    const response = await page.goto(`${url}/admin${path}`);
    if (!response.ok()) throw new Error(`${path} gave ${response.status()}`);
    await look();
  }
}

const django = (version) => async (t, page, look) => {
  const { url } = await startDjango(t, { version });
  await signIn(page, url, look);
  const paths = `/ /auth/ /auth/user/ /auth/user/1/change/ /auth/user/1/history/ /auth/user/1/delete/
    /auth/user/1/password/ /auth/group/ /auth/group/add/ /password_change/ /auth/user/add/`;
  await visitAll(page, url, paths, look);
  await page.click("[name=_save]");
  await page.locator(".errornote").waitFor();
  await look();
};

const wagtail = (version) => async (t, page, look) => {
  const { url } = await startWagtail(t, version);
  await signIn(page, url, look);
  const paths = `/pages/ /pages/3/ /pages/3/edit/ /pages/3/history/ /pages/3/copy/ /pages/3/delete/ /images/
    /images/multiple/add/ /documents/ /redirects/ /redirects/add/ /users/ /groups/ /groups/new/ /sites/ /collections/
    /workflows/list/ /reports/site-history/ /account/ /`;
  await visitAll(page, url, paths, look);
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Redirects" }).waitFor();
  await look();
};

const nodeRed = (version) => async (t, page, look) => {
  const { url } = await startNodeRed(t, version);
  const visit = async (item, shown) => {
    await page.click("#red-ui-header-button-sidemenu");
    await page.click(item);
    await page.locator(shown).waitFor();
    await look();
    await page.keyboard.press("Escape");
    await page.locator(shown).waitFor({ state: "hidden" });
  };
  await page.goto(url);
  await page.locator(".red-ui-tab-label >> text=Flow 1").waitFor();
  await page.locator("#red-ui-loading-progress").waitFor({ state: "hidden" });
  await look();
  await visit("#menu-item-import", "#red-ui-clipboard-dialog-import-text");
  await visit("#menu-item-search", "#red-ui-search");
  await page.click("#red-ui-header-button-sidemenu");
  await page.locator("#menu-item-user-settings").waitFor();
  await look();
  await page.click("#menu-item-user-settings");
  await page.locator("#user-settings-tabs").waitFor();
  await look();
};

const bothReleases = (name, versions, tour) =>
  Object.values(versions).map((version) => [`${name} ${version}`, tour(version)]);

export const TOURS = Object.fromEntries([
  ...bothReleases("Django", DJANGO, django),
  ...bothReleases("Wagtail", WAGTAIL, wagtail),
  ...bothReleases("Node-RED", NODE_RED, nodeRed),
]);
