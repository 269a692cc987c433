// A post, a poll and `get_all_pending`, at 1,000 notes and against that at 10,000.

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
    return interleaved({
      "A post": () => timed(() => route.add()),
      "A poll": () => timed(async () => assert.ok((await route.list()).length > count)),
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
    target: 10,
  }));
}
