// The routes in a Next.js App Router route handler.
"use strict";

const { forward } = require("./host.cjs");

/**
 * What follows the route. A handler is not told its route, but a catch-all one is told the rest.
 * @param {string} pathname
 * @param {Record<string, unknown>} params
 */
function restOf(pathname, params) {
  const afterUsualName = pathname.match(/^.*\/annotations(\/.*|)$/)?.[1];
  const caught = Object.values(params).find(Array.isArray) ?? (params.id ? [params.id] : []);
  return afterUsualName ?? caught.map((part) => `/${encodeURIComponent(part)}`).join("");
}

/** @type {typeof import("../types/index.cjs").createHandlers} */
const createHandlers = (options = {}) => {
  /**
   * @param {Request} request
   * @param {{ params?: Promise<Record<string, unknown>> }} [context]
   */
  const handle = async (request, context) => {
    const { pathname, search } = new URL(request.url);
    const rest = restOf(pathname, (await context?.params) ?? {}) + search;
    const body = /** @type {AsyncIterable<Uint8Array> | null} */ (request.body) ?? [];
    return forward(options, { method: request.method, rest, headers: request.headers, body });
  };
  // The `GET` of instruckt-mcp took no request.
  const GET = (request = new Request("http://localhost/annotations"), context = undefined) => handle(request, context);
  return { GET, POST: handle, PATCH: handle, OPTIONS: handle };
};

module.exports = { createHandlers };
