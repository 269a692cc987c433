// The one error of the whole contract.

/** Why something did not happen. The host's functions throw it, and a tool may, to fail without a stack trace. */
export class BacklotError extends Error {
  name = "BacklotError";

  /**
   * @param {string} kind An open set: `denied`, `invalid`, `not-found`, `conflict`, `limit`, `timeout`, `cancelled`,
   *   `unavailable`, `failed`, and those of the browser.
   * @param {string} message The cause and the next move.
   * @param {any} [detail] The same for a program, where there is more to say.
   */
  constructor(kind, message, detail) {
    super(message);
    this.kind = kind;
    this.detail = detail;
  }
}
