// Turns functions into Backlot tools. The host's own functions are modules such as "backlot:plugin/store@1.0.0",
// and .backlot/wit documents them.

/**
 * @typedef {object} Tool
 * @property {string} description What it does, for a model.
 * @property {Record<string, object>} [properties] A JSON Schema for each argument.
 * @property {string[]} [required] The arguments that a call must give.
 * @property {(input: any) => unknown} run It may be async. A string is the reply; anything else is sent as JSON.
 */

/**
 * Makes the `tools` export. `asks` names the grants that the plugin wants, as in `{ http: ["https://example.com"] }`.
 * @param {{name: string, description: string, asks?: object, tools: Record<string, Tool>}} definition
 */
export function plugin({ tools, ...descriptor }) {
  const listed = Object.entries(tools).map(([name, { description, properties = {}, required = [] }]) => ({
    name,
    description,
    input_schema: { type: "object", properties, required },
  }));
  return {
    describe: () => JSON.stringify({ ...descriptor, tools: listed }),

    /** @type {(name: string, input: string) => Promise<string>} */
    async call(name, input) {
      try {
        const result = await tools[name].run(JSON.parse(input));
        const text = typeof result === "string" ? result : JSON.stringify(result ?? null);
        return JSON.stringify({ content: [{ type: "text", text }] });
      } catch (/** @type {any} */ error) {
        // A host function's error has its kind and its message as the payload.
        if (error?.payload?.kind) throw error.payload;
        console.error(`${error}\n${error?.stack ?? ""}`);
        throw { kind: "failed", message: String(error) };
      }
    },
  };
}
