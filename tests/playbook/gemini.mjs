// A stand-in for Gemini's Interactions API. It answers from a script, and refuses what the documented API would.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";

import { serve } from "../support/backlot.mjs";

export const KEY = "stand-in-key-71c4";
const MODELS = ["gemini-3.8-flash", "gemini-3.7-flash", "gemini-2.5-computer-use-preview-10-2025"];
const FIELDS = "model input tools system_instruction generation_config response_format store stream".split(" ");
const UNHONOURED = /"(const|pattern|allOf|default)":/;

function checkBlocks(blocks) {
  for (const block of blocks) {
    if (block.type === "text") assert.equal(typeof block.text, "string");
    else
      assert.deepEqual(
        [block.type, block.mime_type, Buffer.from(block.data, "base64").toString("latin1", 1, 4)],
        ["image", "image/png", "PNG"],
      );
  }
}

/** `said` is every step that the model has given in this conversation. */
function checkConversation({ input, tools }, said) {
  assert.deepEqual(tools[0], { type: "computer_use", environment: "browser" });
  for (const { type, name, description, parameters } of tools.slice(1))
    assert.ok(type === "function" && name && description && parameters.type === "object");
  assert.equal(input[0].type, "user_input");
  checkBlocks(input[0].content);
  const [results, resent] = [true, false].map((wanted) =>
    input.slice(1).filter((step) => (step.type === "function_result") === wanted),
  );
  assert.deepEqual(resent, said, "the model's steps and signatures must come back as they were");
  const calls = said.filter((step) => step.type === "function_call");
  assert.deepEqual(
    results.map((result) => result.call_id),
    calls.map((call) => call.id),
    "each call needs its result",
  );
  for (const [index, { result }] of results.entries()) {
    checkBlocks(result);
    const report = JSON.parse(result[0].text);
    assert.ok(URL.canParse(report.url), "a result needs its url");
    assert.equal(report.safety_acknowledgement, calls[index].arguments.safety_decision && true);
  }
  assert.ok(!results.length || results.at(-1).result.length === 2, "the last result needs its picture");
}

/**
 * Each request takes the next of `script`: a list of `[name, arguments]` calls, a text, or an HTTP status.
 * `requests` holds the bodies that were accepted, and `refusals` why any was not.
 */
export async function startGemini(t) {
  const gemini = { script: [], requests: [], refusals: [] };
  let said = [];
  const { url } = await serve(t, async (request, response) => {
    const answer = (status, body) =>
      response
        .writeHead(status, { "content-type": "application/json", "retry-after-ms": "5" })
        .end(JSON.stringify(body));
    const body = await json(request);
    try {
      assert.deepEqual(
        [request.method, request.url, request.headers["x-goog-api-key"]],
        ["POST", "/v1beta/interactions", KEY],
      );
      assert.deepEqual(
        Object.keys(body).filter((field) => !FIELDS.includes(field)),
        [],
      );
      assert.ok(MODELS.includes(body.model) && body.store === false && typeof body.system_instruction === "string");
      if (body.response_format)
        assert.ok(
          body.response_format.mime_type === "application/json" &&
            !UNHONOURED.test(JSON.stringify(body.response_format.schema)),
        );
      else checkConversation(body, (said = body.input.length > 1 ? said : []));
      assert.ok(gemini.script.length, "the script has ended");
    } catch (error) {
      gemini.refusals.push(error.message);
      return answer(400, { error: { code: "invalid_argument", message: error.message } });
    }
    gemini.requests.push(body);
    const next = gemini.script.shift();
    if (typeof next === "number") return answer(next, { error: { code: next, message: "The stand-in is busy." } });
    const call = ([name, values], index) => ({
      type: "function_call",
      id: `call-${said.length}-${index}`,
      name,
      arguments: { intent: "As asked", ...values },
    });
    const steps = [
      { type: "thought", signature: `signed/${said.length}==` },
      ...(Array.isArray(next) ? next.map(call) : [{ type: "model_output", content: [{ type: "text", text: next }] }]),
    ];
    said.push(...steps);
    return answer(200, { status: Array.isArray(next) ? "requires_action" : "completed", steps });
  });
  /** What the model was told of each call so far. */
  const reports = () =>
    gemini.requests
      .at(-1)
      .input.filter((step) => step.result)
      .map((step) => JSON.parse(step.result[0].text));
  return Object.assign(gemini, { reports, env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url } });
}
