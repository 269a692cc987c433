// The two ways to reach the plugin: HTTP from a script tag, and the host's channel in the `annotate` window.

/** @typedef {import("./types.js").Transport} Transport */

const ANSWER_PATIENCE = 30_000;

/**
 * @param {number} status
 * @param {string} body
 */
function readAnswer(status, body) {
  if (status < 300) return JSON.parse(body);
  const reason = body.startsWith("{") ? JSON.parse(body).error : undefined;
  throw Object.assign(new Error(reason ?? `The server answered with status ${status}.`), { status });
}

/**
 * @param {string} route The absolute address of the annotations route.
 * @returns {Transport}
 */
export function httpTransport(route) {
  // Taken now, before the app can wrap it.
  const send = fetch.bind(window);
  return {
    async request(method, path, body) {
      const content = body ? { body: JSON.stringify(body), headers: { "content-type": "application/json" } } : {};
      const signal = AbortSignal.timeout(ANSWER_PATIENCE);
      const response = await send(route + path, { method, signal, ...content }).catch(() => {
        throw new Error("Backlot cannot be reached. Start your agent, or run `backlot up`.");
      });
      return readAnswer(response.status, await response.text());
    },
  };
}

/**
 * @param {import("./types.js").Bridge} bridge
 * @returns {Transport}
 */
export function bridgeTransport(bridge) {
  /** @typedef {{ status: number, body: string, etag?: string }} Answer */
  /** @type {Map<number, (answer: Answer) => void>} */
  const waiting = new Map();
  // Every frame of the tab hears every answer.
  bridge.onmessage = (answer) => waiting.get(answer?.ticket)?.(answer);

  /**
   * @param {object} question
   * @returns {Promise<Answer>}
   */
  const ask = (question) => {
    const [ticket] = crypto.getRandomValues(new Uint32Array(1));
    return new Promise((resolve, reject) => {
      waiting.set(ticket, resolve);
      setTimeout(
        () => reject(new Error("Backlot does not answer. Open the page again with `annotate`.")),
        ANSWER_PATIENCE,
      );
      bridge.send({ ticket, ...question });
    }).finally(() => waiting.delete(ticket));
  };

  /** @type {(Answer & { address: string }) | undefined} */
  let cached;
  return {
    async request(method, address, body) {
      const [path, query = ""] = address.split("?");
      const known = method === "GET" && cached?.address === address ? cached : undefined;
      const answer = await ask({
        kind: "request",
        method,
        path,
        query,
        body: JSON.stringify(body) ?? "",
        etag: known?.etag,
      });
      if (answer.status === 304 && known) return readAnswer(known.status, known.body);
      if (answer.etag) cached = { ...answer, address };
      return readAnswer(answer.status, answer.body);
    },
    async picture(area, selector) {
      const answer = await ask({ kind: "picture", area, selector });
      return answer.status === 200 ? answer.body : readAnswer(answer.status, answer.body);
    },
  };
}
