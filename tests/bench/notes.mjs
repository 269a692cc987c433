// A poll, a post and `get_all_pending`, at 1,000 notes and against that at 10,000.

import assert from "node:assert/strict";

import { pending, startNotes, storedNote, writeNotes } from "../instruckt/support.mjs";
import { interleaved, scoped, timed } from "./support/measuring.mjs";

const timesAt = (count) =>
  scoped(async (t) => {
    const { host, route } = await startNotes(t);
    await writeNotes(
      host.project,
      Array.from({ length: count }, (_, index) => storedNote(`n${index}`)),
    );
    const unchanged = async () => {
      const headers = { "if-none-match": (await route.send("GET", "?page=/none")).headers.get("etag") };
      return timed(async () => assert.equal((await route.send("GET", "", undefined, headers)).status, 304));
    };
    return interleaved({
      "An unchanged poll": unchanged,
      "A post": () => timed(() => route.add()),
      "A list of them all": () => timed(async () => assert.ok((await route.list()).length > count)),
      get_all_pending: () => timed(async () => assert.ok((await pending(host)).length > 0)),
    });
  });

export async function measure() {
  const [usual, large] = [await timesAt(1000), await timesAt(10_000)];
  return Object.keys(usual).map((work) => ({
    work: `${work} with 10,000 notes, against 1,000`,
    ours: large[work],
    peer: usual[work],
    unit: "ms",
    target: work === "An unchanged poll" ? 1.5 : 10,
  }));
}
