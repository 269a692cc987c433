// What the soak tests share. `make soak` sets SOAK=full; without it they run in a short form.

import { add, click, fill, startSite, written } from "../playbook/support.mjs";

export const FULL = process.env.SOAK === "full";

/** Gives whole numbers below a bound, the same on every run. */
export function seeded(seed) {
  return (bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}

/** A site whose two buttons each have an effect, and the playbook "Send", which sets off both for a `token`. */
export async function startDesk(t, host) {
  const site = await startSite(
    t,
    `<label>Token <input id="token"></label>
    <button onclick="did('held', token.value)">Hold</button><button onclick="done('sent', token.value)">Send</button>`,
  );
  const more = {
    parameters: [{ name: "token", example: "a" }],
    success_criteria: [{ type: "message", text: "Saved." }],
  };
  await add(host, "Send", written(site.url, [fill("Token", "token"), click("Hold"), click("Send")], more));
  return site;
}

/** Posts a note to the host that serves a port, and gives the response. */
export const postNote = (port, comment) =>
  fetch(`http://127.0.0.1:${port}/api/annotations`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ comment, url: "/", x: 1, y: 1, element: "p", element_path: "p" }),
  });
