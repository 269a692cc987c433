// The two ways to reach the plugin: HTTP from a script tag, and the host's channel in the `annotate` window.

/** @typedef {import("./types.js").Transport} Transport */
/** @typedef {{ status: number, body: string, etag?: string | null }} Answer */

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
 * Asks for a list with the tag of the last one, and gives that very list again if nothing has changed.
 * @param {(method: string, address: string, body: string, etag?: string) => Promise<Answer>} exchange
 * @returns {Transport["request"]}
 */
function requester(exchange) {
  /** @type {{ address: string, etag: string, value: unknown } | undefined} */
  let last;
  return async (method, address, content) => {
    const known = method === "GET" && last?.address === address ? last : undefined;
    const { status, body, etag } = await exchange(method, address, JSON.stringify(content) ?? "", known?.etag);
    if (status === 304 && known) return known.value;
    const value = readAnswer(status, body);
    if (etag) last = { address, etag, value };
    return value;
  };
}

/**
 * @param {string} route The absolute address of the annotations route.
 * @returns {Transport}
 */
export function httpTransport(route) {
  // Taken now, before the app or the widget can wrap it.
  const send = fetch.bind(window);
  return {
    request: requester(async (method, address, body, etag) => {
      const headers = { ...(body && { "content-type": "application/json" }), ...(etag && { "if-none-match": etag }) };
      const signal = AbortSignal.timeout(ANSWER_PATIENCE);
      // A change that is sent as the page unloads must outlive it. Only small bodies may.
      const options = { method, headers, body: body || null, signal, keepalive: Boolean(body) && body.length < 2000 };
      const response = await send(route + address, options).catch(() => {
        throw new Error("Backlot cannot be reached. Start your agent, or run `backlot up`.");
      });
      return { status: response.status, body: await response.text(), etag: response.headers.get("etag") };
    }),
  };
}

/**
 * @param {import("./types.js").Bridge} bridge
 * @returns {Transport}
 */
export function bridgeTransport(bridge) {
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

  return {
    request: requester((method, address, body, etag) => {
      const [path, query = ""] = address.split("?");
      return ask({ kind: "request", method, path, query, body, etag });
    }),
    async picture(area, selector) {
      const answer = await ask({ kind: "picture", area, selector });
      return answer.status === 200 ? answer.body : readAnswer(answer.status, answer.body);
    },
  };
}
