// A stand-in for a client's model, which makes the calls that it is told to.

import { json } from "node:stream/consumers";

import { serve } from "../support/backlot.mjs";

const withPrefix = (names, prefix) => names.filter((it) => it.startsWith(prefix)).map((it) => it.slice(prefix.length));

const asEvents = (item) => [
  { type: "response.output_item.done", item },
  { type: "response.completed", response: { id: "response" } },
];

const RESPONSES = {
  path: /^\/v1\/responses$/,
  say: (text) => asEvents({ type: "message", role: "assistant", content: [{ type: "output_text", text }] }),
  /** The first block is the client's own heading. */
  result({ input }) {
    const { output } = input.findLast(({ type }) => type?.endsWith("_output"));
    return typeof output === "string"
      ? output.replace(/^[^]*?Output:\n/, "")
      : output
          .slice(1)
          .map(({ text }) => text)
          .join("\n");
  },
};

const exec = (code, call_id) =>
  asEvents({ type: "custom_tool_call", call_id, name: "exec", input: `// @exec: {"yield_time_ms": 120000}\n${code}` });

const asCandidate = (part) => [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];

/**
 * How a model is spoken to. Backlot's tools are `listed` in a request, or else must be asked for. The generators yield
 * the events of an answer, and are given the request that follows. `call` returns the text of a result.
 */
export const DIALECTS = {
  /** Codex, to a model that it does not know. */
  functions: {
    ...RESPONSES,
    listed: ({ tools }) => tools.find(({ name }) => name === "mcp__backlot")?.tools.map(({ name }) => name) ?? [],
    *call(name, args, call_id) {
      const item = { type: "function_call", call_id, namespace: "mcp__backlot", name, arguments: JSON.stringify(args) };
      return this.result(yield asEvents(item));
    },
  },
  /** Codex, to its own models, which call tools from JavaScript. */
  code: {
    ...RESPONSES,
    *askForTools() {
      const names = this.result(yield exec("text(ALL_TOOLS.map((tool) => tool.name).join())", "tools"));
      return withPrefix(names.split(","), "mcp__backlot__");
    },
    *call(name, args, id) {
      const code = `text((await tools.mcp__backlot__${name}(${JSON.stringify(args)})).content[0].text)`;
      return this.result(yield exec(code, id));
    },
  },
  gemini: {
    path: /:streamGenerateContent/,
    say: (text) => asCandidate({ text }),
    listed({ tools }) {
      const names = tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name);
      return withPrefix(names, "mcp_backlot_");
    },
    *call(name, args, id) {
      const { contents } = yield asCandidate({ functionCall: { id, name: `mcp_backlot_${name}`, args } });
      const { response } = contents
        .flatMap(({ parts }) => parts)
        .findLast((part) => part.functionResponse).functionResponse;
      return response.output ?? response.error;
    },
  },
};

/** Serves a conversation: `script` is given the first request, and is a generator like those above. */
export async function startModel(t, dialect, script) {
  let turns;
  return serve(t, async (request, response) => {
    if (!dialect.path.test(request.url)) return response.writeHead(404).end();
    const body = await json(request);
    const { done, value } = (turns ??= script(body)).next(body);
    const events = done ? dialect.say("That is all.") : value;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
}
