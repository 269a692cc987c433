// The routes in servers that take Connect middleware: Express, Ember CLI and Vite.
"use strict";

const { forward } = require("./host.cjs");

/** @typedef {typeof import("../types/index.cjs")} Api */

const UUID_PICTURE = /^\/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.png$/i;

/** @param {string} [route] */
function tidyRoute(route = "/api/annotations") {
  return `/${route.trim()}`.replace(/^\/+/, "/").replace(/\/+$/, "");
}

/**
 * What follows the route in a request's target, or undefined if the request is the app's.
 * @param {string} route
 * @param {string} target
 */
function restOf(route, target) {
  const [pathname] = target.split("?");
  if (pathname === route || pathname.startsWith(`${route}/`)) return target.slice(route.length);
  // The published widget asks for pictures beside the route.
  const beside = route.slice(0, route.lastIndexOf("/"));
  const name = pathname.slice(beside.length);
  return pathname.startsWith(beside) && UUID_PICTURE.test(name) ? name : undefined;
}

/**
 * A body parser that ran first has used the stream up.
 * @param {import("node:http").IncomingMessage & { body?: unknown }} request
 */
function bodyOf(request) {
  const { body, readableEnded } = request;
  if (!readableEnded || body === undefined) return request;
  return [Buffer.isBuffer(body) ? body : Buffer.from(typeof body === "string" ? body : JSON.stringify(body))];
}

/** @type {Api["createMiddleware"]} */
const createMiddleware = (options = {}) => {
  const route = tidyRoute(options.route);
  return (request, response, next) => {
    const { method = "GET", url = "/", headers } = request;
    const rest = restOf(route, url);
    if (rest === undefined) return next();
    forward(options, { method, rest, headers: Object.entries(headers), body: bodyOf(request) })
      .then(async (answer) => {
        if (!url.startsWith(route) && !answer.ok) return next();
        response.writeHead(answer.status, Object.fromEntries(answer.headers));
        response.end(Buffer.from(await answer.arrayBuffer()));
      })
      .catch(next);
  };
};

/** @type {Api["createEmberMiddleware"]} */
const createEmberMiddleware = (options) => (app) => void app.use(createMiddleware(options));

/** @type {Api["instruckt"]} */
const instruckt = (options = {}) => ({
  name: "backlot-instruckt",
  apply: "serve",
  configureServer: (server) => void server.middlewares.use(createMiddleware(options)),
  transformIndexHtml() {
    const src = `${tidyRoute(options.route)}/widget.js`;
    return options.widget === false ? [] : [{ tag: "script", attrs: { src }, injectTo: "head-prepend" }];
  },
});

module.exports = { createEmberMiddleware, createMiddleware, instruckt };
