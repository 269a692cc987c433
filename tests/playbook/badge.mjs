// A person at the recording's badge, whose insides no page's script can reach.

import { until } from "../support/backlot.mjs";

/** The boxes and names of the badge's buttons, and all that it says. */
async function look(page) {
  const session = await page.context().newCDPSession(page);
  try {
    const { root } = await session.send("DOM.getDocument", { depth: -1, pierce: true });
    const all = (node) => [node, ...[...(node.shadowRoots ?? []), ...(node.children ?? [])].flatMap(all)];
    const words = (node) => all(node).flatMap(({ nodeType, nodeValue }) => (nodeType === 3 ? nodeValue : []));
    const badge = all(root).find(({ localName }) => localName === "backlot-badge");
    const buttons = [];
    for (const node of badge ? all(badge).filter(({ localName }) => localName === "button") : []) {
      const label = node.attributes.indexOf("aria-label");
      const [x, y, , , right, bottom] = (await session.send("DOM.getBoxModel", { nodeId: node.nodeId })).model.border;
      const name = label < 0 ? words(node).join("") : node.attributes[label + 1];
      buttons.push({ name, x: (x + right) / 2, y: (y + bottom) / 2 });
    }
    return { buttons, says: badge ? words(badge).join(" ") : "" };
  } finally {
    await session.detach();
  }
}

export const badgeSays = async (page) => (await look(page)).says;

/** Clicks the badge's button whose name starts so. */
export async function pressInBadge(page, start) {
  const find = async () => (await look(page).catch(() => {}))?.buttons.find(({ name }) => name.startsWith(start));
  const { x, y } = await until(find, `the badge has the button ${start}`, 20_000);
  await page.mouse.click(x, y);
}

/** Points at something, presses some buttons of the panel, and names it. Gives what the panel showed. */
export async function read(page, selector, name, { presses = [], next, position } = {}) {
  await page.waitForLoadState();
  await pressInBadge(page, "Read");
  await page.locator(selector).first().click({ force: true, position });
  for (const button of presses) await pressInBadge(page, button);
  if (next) {
    await pressInBadge(page, "Point at Next");
    await page.locator(next).click({ force: true });
  }
  const preview = await badgeSays(page);
  if (process.env.PICTURES) await page.screenshot({ path: `${process.env.PICTURES}/${name}.png` });
  await page.keyboard.type(name);
  await page.keyboard.press("Enter");
  return preview;
}

/** Selects a line's text by three clicks, and copies it. */
export async function copy(page, selector, clickCount = 3) {
  await page.locator(selector).click({ clickCount });
  await page.keyboard.press("ControlOrMeta+c");
}
