// Offers functions as tools and jobs, and answers the host's calls.

/** @import { Given } from "./given.js" */
/** @import { Job } from "./jobs.js" */
/** @import { Asks, Context } from "./shapes/core.js" */

import { BacklotError } from "./error.js";
import { encode } from "./host.js";
import { Reply, reply } from "./replies.js";

/**
 * @typedef {object} Tool
 * @property {string} description What it does, for a model.
 * @property {Record<string, object>} [properties] A JSON Schema for each argument.
 * @property {string[]} [required] The arguments that a call must give.
 * @property {boolean} [readOnly] Tells clients that it changes nothing.
 * @property {boolean} [destructive] Whether it may delete or overwrite something. Unless it says, it may.
 * @property {boolean} [openWorld] Whether it deals with sites or people outside. Unless it says, the grants do.
 * @property {boolean} [idempotent] A second call with the same arguments changes nothing more.
 * @property {(input: any) => unknown} run It may be async. It returns a `reply`, or what is one block of that.
 */

/**
 * @typedef {object} Definition
 * @property {string} name
 * @property {string} description One sentence on what it is for.
 * @property {string} [instructions] When and how to use its tools, for a model, in up to 600 characters.
 * @property {string} [version]
 * @property {Given<Asks>} [asks] The grants that it wants. It gets what it both asks for and is granted.
 * @property {Record<string, Tool>} tools By name.
 * @property {Job<any, any>[]} [jobs] Those that it may start.
 */

let currentContext = "{}";

/**
 * The circumstances of the current call or job.
 * @type {() => Context}
 */
export const context = () => JSON.parse(currentContext);

/**
 * Makes what plugin.js must export as `tools`.
 * @param {Definition} definition
 */
export function plugin({ tools, jobs = [], ...descriptor }) {
  const listed = Object.entries(tools).map(([name, { description, properties = {}, required = [], ...hints }]) => ({
    name,
    description,
    input_schema: { type: "object", properties, required },
    read_only: hints.readOnly,
    destructive: hints.destructive,
    open_world: hints.openWorld,
    idempotent: hints.idempotent,
  }));
  const twice = jobs.find(({ kind }, index) => jobs.findIndex((job) => job.kind === kind) < index);
  if (twice) throw new Error(`There are two jobs of the kind "${twice.kind}".`);
  const detached = jobs.filter((job) => job.detached).map((job) => job.kind);
  return {
    describe: () => encode({ ...descriptor, tools: listed, detached_jobs: detached }),

    /** @type {(name: string, input: string, context: string) => Promise<string>} */
    call: (name, input, context) =>
      enter(context, async () => {
        const result = await tools[name].run(JSON.parse(input));
        return result instanceof Reply ? result : reply(result);
      }),

    /** @type {(kind: string, input: string, context: string) => Promise<string>} */
    run: (kind, input, context) =>
      enter(context, () => {
        const job = jobs.find((job) => job.kind === kind);
        if (!job) throw new BacklotError("not-found", `This plugin has no job "${kind}" among its \`jobs\`.`);
        return job.run(JSON.parse(input));
      }),
  };
}

/**
 * What it throws is the WIT's `error`.
 * @type {(context: string, work: () => unknown) => Promise<string>}
 */
async function enter(context, work) {
  currentContext = context;
  try {
    return encode(await work());
  } catch (/** @type {any} */ error) {
    if (error instanceof BacklotError)
      throw { kind: error.kind, message: error.message, detail: JSON.stringify(error.detail) };
    // The failure of a host's function that was called without its wrapper.
    if (error?.payload?.kind) throw error.payload;
    console.error(`${error}\n${error?.stack ?? ""}`);
    throw { kind: "failed", message: String(error) };
  }
}
