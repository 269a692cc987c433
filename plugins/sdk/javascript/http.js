// Requests to the origins that the policy grants. Unlike `fetch`, these follow redirects, and hold no handle.

/** @import { Given } from "./given.js" */
/** @import { HttpOptions } from "./shapes/core.js" */

import * as raw from "backlot:plugin/http@1.0.0";

import { BacklotError } from "./error.js";
import { bytesOf, call, encode, textOf } from "./host.js";

/**
 * What a request may have besides its address.
 * @typedef {object} Parts
 * @property {Record<string, string | number | boolean>} [query]
 * @property {Record<string, string>} [headers]
 * @property {Uint8Array | string} [body]
 * @property {unknown} [json] Instead of `body`. It sets the content type.
 * @property {string[]} [secrets] Granted secrets by name. The host puts each into the header that the policy names.
 * @property {Given<HttpOptions>} [options]
 */

/** What came back, whatever its status. */
export class Response {
  /** @param {{status: number, url: string, headers: [string, string][], body: Uint8Array}} response */
  constructor({ status, url, headers, body }) {
    this.status = status;
    /** The address that answered, after redirects. */
    this.url = url;
    /** Names, in lower case, and values. */
    this.headers = headers;
    this.body = body;
  }

  /**
   * A header's first value.
   * @param {string} name
   */
  header(name) {
    return this.headers.find(([key]) => key === name.toLowerCase())?.[1];
  }

  /** The body as UTF-8. */
  text() {
    return textOf(this.body);
  }

  /** The body as JSON. A status other than 2xx is an error that quotes the body's start. */
  json() {
    if (this.status < 200 || this.status >= 300)
      throw new BacklotError("failed", `${this.url} answered ${this.status}: ${this.text().slice(0, 300)}`);
    try {
      return JSON.parse(this.text());
    } catch (error) {
      throw new BacklotError("invalid", `The answer from ${this.url} is not JSON: ${error}`);
    }
  }
}

/**
 * Sends a GET request.
 * @type {(url: string, parts?: Parts) => Response}
 */
export const get = (url, parts) => request("GET", url, parts);

/**
 * Sends a POST request.
 * @type {(url: string, parts?: Parts) => Response}
 */
export const post = (url, parts) => request("POST", url, parts);

/**
 * Sends a request. Any status is a response; a network fault is an `unavailable` or `timeout` error.
 * @type {(method: string, url: string, parts?: Parts) => Response}
 */
export function request(method, url, { query = {}, headers = {}, body = "", json, secrets = [], options = {} } = {}) {
  const pairs = Object.entries(query).map((pair) => pair.map(encodeURIComponent).join("="));
  if (pairs.length) url += (url.includes("?") ? "&" : "?") + pairs.join("&");
  const named = new Map(json === undefined ? [] : [["content-type", "application/json"]]);
  for (const [name, value] of Object.entries(headers)) named.set(name.toLowerCase(), value);
  const sent = { method, url, headers: [...named], body: bytesOf(json === undefined ? body : encode(json)), secrets };
  return new Response(call(raw.send, sent, encode(options)));
}
