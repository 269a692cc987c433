// The notes as functions, for servers that write their own routes.
"use strict";

const { InstrucktError, askHost } = require("./host.cjs");

/** @typedef {import("../types/index.cjs").CreateAnnotationInput} CreateAnnotationInput */
/** @typedef {import("../types/index.cjs").UpdateAnnotationInput} UpdateAnnotationInput */

/** @param {Response} response */
async function refusal(response) {
  const text = await response.text();
  return new InstrucktError(response.status, text.startsWith("{") ? JSON.parse(text).error : text);
}

class InstrucktStorage {
  #options;

  /**
   * @param {string} [dir]
   * @param {{ binary?: string }} [options]
   */
  constructor(dir, options = {}) {
    this.#options = { ...options, dir };
  }

  /**
   * @param {string} method
   * @param {string} rest
   * @param {unknown} [input]
   * @returns {Promise<any>}
   */
  async #request(method, rest, input) {
    const headers = { "content-type": "application/json" };
    const response = await askHost(this.#options, rest, { method, headers, body: JSON.stringify(input) });
    if (!response.ok) throw await refusal(response);
    return response.json();
  }

  getAll() {
    return this.#request("GET", "");
  }

  getPending() {
    return this.#request("GET", "?status=pending");
  }

  /** @param {CreateAnnotationInput} input */
  add(input) {
    return this.#request("POST", "", input);
  }

  /**
   * @param {string} id
   * @param {UpdateAnnotationInput} input
   */
  update(id, input) {
    return this.#request("PATCH", `/${encodeURIComponent(id)}`, input);
  }

  /** @param {string} id */
  resolve(id) {
    return this.update(id, { resolved: true });
  }

  /** @param {string} id */
  async getScreenshot(id) {
    const response = await askHost(this.#options, `/${encodeURIComponent(id)}.png`);
    if (response.ok) return Buffer.from(await response.arrayBuffer());
    const error = await refusal(response);
    if (error.status === 400 || error.status === 404) return null;
    throw error;
  }
}

/** @type {typeof import("../types/index.cjs").createRequestHandlers} */
const createRequestHandlers = (storage) => ({
  getAnnotations: () => storage.getAll(),
  createAnnotation: (input) => storage.add(input),
  updateAnnotation: (id, input) => storage.update(id, input),
});

module.exports = { InstrucktStorage, createRequestHandlers };
