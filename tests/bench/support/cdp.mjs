// The floor: the steps as bare DevTools commands, with no check of any target.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";

import { tempDir } from "../../support/backlot.mjs";
import { BROWSER, QUIET } from "./peers.mjs";

/** Starts a browser, and gives a function that does the steps in a new tab. */
export function rawCdp(t) {
  const flags = [...QUIET, "--headless", "--remote-debugging-pipe", `--user-data-dir=${tempDir()}`];
  const child = spawn(BROWSER, flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  t.after(() => (child.kill(), once(child, "exit")));
  const heard = new EventEmitter();
  let [unread, count] = ["", 0];
  child.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json)))
      heard.emit(message.id ?? message.method, message.result);
  });
  const command = async (method, params, sessionId) => {
    child.stdio[3].write(`${JSON.stringify({ id: ++count, method, params, sessionId })}\0`);
    return (await once(heard, count))[0];
  };

  return async (url, steps) => {
    const { targetId } = await command("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await command("Target.attachToTarget", { targetId, flatten: true });
    const send = (method, params) => command(method, params, sessionId);
    const loading = (work) => Promise.all([once(heard, "Page.loadEventFired"), work()]);
    const when = async (expression) => {
      const waiting = `new Promise((done) => { const look = () => { const it = ${expression}; if (it) done(it) };
        new MutationObserver(look).observe(document, { subtree: true, childList: true }); look() })`;
      return (await send("Runtime.evaluate", { expression: waiting, awaitPromise: true, returnByValue: true })).result
        .value;
    };
    const click = async (id) => {
      const { x, y } = await when(`document.getElementById("${id}")?.getBoundingClientRect().toJSON()`);
      for (const type of ["mousePressed", "mouseReleased"])
        await send("Input.dispatchMouseEvent", { type, x: x + 5, y: y + 5, button: "left", clickCount: 1 });
    };
    await send("Page.enable");
    await loading(() => send("Page.navigate", { url }));
    for (const { verb, id, value } of steps) {
      if (verb === "choose") await when(`document.getElementById("${id}").value = "${value}"`);
      else if (id === "next") await loading(() => click(id));
      else await click(id);
      if (verb === "type") await send("Input.insertText", { text: value });
    }
    await when(`document.getElementById("said").textContent`);
    await command("Target.closeTarget", { targetId });
  };
}
