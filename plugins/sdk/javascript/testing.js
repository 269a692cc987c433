// For tests, which `backlot plugin test` runs with Node: calls the plugin's component in the real host.

/** @import { JobStatus, Reply } from "./shapes/core.js" */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { BacklotError } from "./error.js";

/**
 * @typedef {object} Setup
 * @property {string} [policy] The text of policy.toml. Without one, the plugin is granted what it asks for.
 * @property {Record<string, unknown>} [settings] They go into its entry.
 * @property {Record<string, string>} [secrets] The values of its secrets, by name.
 */

/**
 * Starts a host that has the plugin, in an empty home of its own. It ends with the test, and its home is removed.
 * @param {{after(end: () => unknown): void}} test
 * @param {Setup} [setup]
 */
export async function startHost(test, { policy, settings = {}, secrets = {} } = {}) {
  const ask = connect(test, secrets);
  /** @type {{store: string, folders: Record<string, string>}} */
  const { store, folders } = await ask({ policy, settings, secrets: Object.keys(secrets) });
  /** @type {(tool: string, input?: object) => Promise<Reply>} */
  const reply = (tool, input = {}) => ask({ do: "call", tool, arguments: input });
  return {
    /** The folder of the plugin's private store. */
    store,
    /** Its granted folders, by name. */
    folders,
    /** Calls a tool, and gives its whole reply. */
    reply,

    /**
     * Calls a tool, and gives its first text, parsed if it is JSON. A failure is thrown as a `BacklotError`.
     * @type {(tool: string, input?: object) => Promise<any>}
     */
    async call(tool, input) {
      const { content, is_error } = await reply(tool, input);
      const text = content.find((block) => block.type === "text")?.text ?? "null";
      if (is_error) throw new BacklotError("failed", text);
      try {
        return JSON.parse(text);
      } catch {
        return text;
      }
    },

    /**
     * Opens a link that signs in, in the plugin's first profile or in this one.
     * @type {(url: string, profile?: string) => Promise<void>}
     */
    signIn: (url, profile) => ask({ do: "sign_in", url, profile }),

    /**
     * Waits for the jobs that began since this was last called, and says how each ended.
     * @type {() => Promise<JobStatus[]>}
     */
    finishJobs: () => ask({ do: "finish_jobs" }),
  };
}

/**
 * Starts the process, and gives the function that has it obey an order. It obeys them in turn.
 * @type {(test: {after(end: () => unknown): void}, secrets: Record<string, string>) => (order: object) => Promise<any>}
 */
function connect(test, secrets) {
  const command = process.env.BACKLOT_TEST_HOST;
  if (!command) throw new Error("Run these tests with `backlot plugin test`, which builds the plugin for them.");
  const [program, ...words] = JSON.parse(command);
  const values = Object.entries(secrets).map(([name, value]) => [`BACKLOT_TEST_SECRET_${name}`, value]);
  const env = { ...process.env, ...Object.fromEntries(values) };
  const child = spawn(program, words, { env, stdio: ["pipe", "pipe", "inherit"] });
  const [ended, answers] = [once(child, "close"), createInterface(child.stdout)[Symbol.asyncIterator]()];
  // A host that has ended is reported where its answer is missed.
  child.stdin.on("error", () => {});
  test.after(() => (child.stdin.end(), ended));
  return async (order) => {
    child.stdin.write(`${JSON.stringify(order)}\n`);
    const { done, value } = await answers.next();
    if (done) throw new BacklotError("unavailable", "The host has ended. It says why on standard error.");
    const { Ok, Err } = JSON.parse(value);
    if (Err) throw new BacklotError(Err.kind, Err.message, Err.detail);
    return Ok;
  };
}
