// Watches the page's own requests: which of them failed, and when one was a write.
import { shorten } from "../dom.js";
import { withoutSecrets } from "../secrets.js";
import { withLatest } from "./latest.js";

/** @param {unknown} address */
const urlOf = (address) =>
  URL.canParse(`${address}`, document.baseURI) ? new URL(`${address}`, document.baseURI) : null;

/**
 * Whether a request may change the app's data. A GraphQL query comes by POST, and does not. Another host's are mostly
 * counts of visits. If one is not, its step is repeated with that write held back.
 * @param {string} method
 * @param {unknown} address
 * @param {unknown} body
 */
function isWrite(method, address, body) {
  const host = urlOf(address)?.hostname ?? "";
  if (host !== location.hostname && !/^(localhost|127\.0\.0\.1)$/.test(host)) return false;
  const isQuery = typeof body === "string" && /"query"\s*:\s*"(\s|\\n)*(query\b|\{)/.test(body);
  return !/^(GET|HEAD|OPTIONS)$/i.test(method) && !(isQuery && !/\bmutation\b/.test(body));
}

/**
 * Calls `before` with the object and the arguments of each call of a method.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, parts: any[]) => void} before
 */
function overhear(owner, name, before) {
  owner[name] = new Proxy(owner[name], {
    apply(original, self, parts) {
      before(self, parts);
      return Reflect.apply(original, self, parts);
    },
  });
}

/**
 * @param {() => void} wrote Is told of each write.
 * @returns {() => string[]} Gives the failures so far, oldest first, as in `GET /api/orders: 500`.
 */
export function watchRequests(wrote) {
  /** @type {string[]} */
  let failures = [];
  /** @type {(method: string, address: unknown, status: number) => void} */
  const ended = (method, address, status) => {
    const url = (status === 0 || status >= 400) && urlOf(address);
    if (!url) return;
    // A query may hold a token.
    const where = withoutSecrets(document)((url.origin === location.origin ? "" : url.origin) + url.pathname);
    const text = `${method.toUpperCase()} ${shorten(where, 200)}: ${status || "no answer"}`;
    failures = withLatest(failures, text);
  };

  window.fetch = new Proxy(fetch, {
    apply(original, self, [request, options]) {
      const [method, address] = [String(options?.method ?? request?.method ?? "GET"), request?.url ?? request];
      if (isWrite(method, address, options?.body)) wrote();
      return Reflect.apply(original, self, [request, options]).then(
        (/** @type {Response} */ response) => {
          if (response.status) ended(method, address, response.status);
          return response;
        },
        (/** @type {Error | undefined} */ error) => {
          if (error?.name === "TypeError") ended(method, address, 0);
          throw error;
        },
      );
    },
  });

  /** @type {WeakMap<XMLHttpRequest, any[]>} */
  const opened = new WeakMap();
  overhear(XMLHttpRequest.prototype, "open", (request, parts) => opened.set(request, parts));
  overhear(XMLHttpRequest.prototype, "send", (request, [body]) => {
    const [method = "GET", address] = opened.get(request) ?? [];
    if (isWrite(method, address, body)) wrote();
    for (const type of ["load", "error", "timeout"]) {
      request.addEventListener(type, () => ended(method, address, request.status), { once: true });
    }
  });
  // Development servers talk over sockets all the time. What the person caused is sent while their event is handled.
  overhear(
    WebSocket.prototype,
    "send",
    () => /^(click|submit|change|input|key|pointer|mouse)/.test(window.event?.type ?? "") && wrote(),
  );
  addEventListener("submit", (event) => {
    if (!event.defaultPrevented && /** @type {Element} */ (event.target).matches("[method=post i]")) wrote();
  });
  return () => failures;
}
