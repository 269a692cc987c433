// A person at a tab. All input is the real mouse and keyboard, with small pauses.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PAUSE = 70;
const KEY_DELAY = 25;
const PATIENCE = { timeout: 30_000 };

export function personAt(page) {
  const { keyboard, mouse } = page;
  const named = (role, name) => page.getByRole(role, { name, exact: true });
  const see = (target) => target.waitFor(PATIENCE);

  async function click(...targets) {
    for (const target of targets) {
      await target.click(PATIENCE);
      await sleep(PAUSE);
    }
  }

  async function press(...keys) {
    for (const key of keys) {
      await keyboard.press(key);
      await sleep(PAUSE);
    }
  }

  async function type(text) {
    await keyboard.type(text, { delay: KEY_DELAY });
    await sleep(PAUSE);
  }

  /** Does `act` until `done`, as one does while watching the page. */
  async function repeat(act, done) {
    for (let times = 0; !(await done()); times++) {
      assert.ok(times < 80, `Never happened: ${done}`);
      await act();
    }
  }

  async function tabTo(target) {
    await target.waitFor({ ...PATIENCE, state: "attached" });
    await repeat(
      () => keyboard.press("Tab", { delay: KEY_DELAY }),
      () => target.evaluate((element) => element.contains(document.activeElement)),
    );
    await sleep(PAUSE);
  }

  const saveButton = page.getByRole("button", { name: /^Save / });

  return {
    page,
    named,
    see,
    click,
    press,
    type,
    repeat,
    tabTo,
    field: (label) => page.getByLabel(label, { exact: true }),
    text: (words) => page.getByText(words, { exact: true }).filter({ visible: true }),
    option: (name) => named("option", name),
    /** Waits as long as a popup takes to slide in or out. */
    watch: () => sleep(350),
    save: () => click(saveButton),
    saveByKeys: () => tabTo(saveButton).then(() => press("Enter")),
    typeOver: (text) => press("ControlOrMeta+a").then(() => type(text)),
    doubleClick: (target) => target.dblclick(PATIENCE).then(() => sleep(PAUSE)),
    /** Turns the wheel over `list` until `target` is drawn. */
    async wheelTo(target, list) {
      await list.hover(PATIENCE);
      await repeat(
        () => mouse.wheel(0, 160).then(() => sleep(PAUSE)),
        () => target.isVisible(),
      );
      await sleep(PAUSE);
    },
    /** Drags `thumb` to a fraction of the width of `track`. */
    async slide(thumb, track, fraction) {
      await thumb.hover(PATIENCE);
      const { x, y, width, height } = await track.boundingBox();
      await mouse.down();
      await mouse.move(x + width * fraction, y + height / 2, { steps: 8 });
      await sleep(PAUSE);
      await mouse.up();
      await sleep(PAUSE);
    },
  };
}
