// What tools return.

/** @import { Picture } from "./shapes/browser.js" */
/** @import { Content } from "./shapes/core.js" */

import { encode } from "./host.js";

/** `String.fromCharCode` takes its bytes as arguments, of which a call has only so many. */
const CHUNK = 8192;

export class Reply {
  /** @param {Content[]} content */
  constructor(content) {
    this.content = content;
    this.is_error = false;
  }

  /** Marks it as a failure, for when an error cannot carry it, as with a picture. */
  failed() {
    this.is_error = true;
    return this;
  }
}

/**
 * A reply of several blocks. A string is text, an `image` is shown, and anything else is sent as JSON.
 * @param {...unknown} blocks
 */
export function reply(...blocks) {
  /** @type {(block: unknown) => Content[]} */
  const contentOf = (block) =>
    block instanceof Reply
      ? block.content
      : [{ type: "text", text: typeof block === "string" ? block : encode(block) }];
  return new Reply(blocks.flatMap(contentOf));
}

/**
 * A page's picture, or the bytes of a PNG or a JPEG, as a reply. The host scales it down to what clients take.
 * @param {Picture | Uint8Array} picture
 * @param {string} [mimeType] That of the bytes.
 */
export function image(picture, mimeType = "image/png") {
  if ("data" in picture) return new Reply([{ type: "image", data: picture.data, mimeType: `image/${picture.format}` }]);
  let binary = "";
  for (let at = 0; at < picture.length; at += CHUNK) binary += String.fromCharCode(...picture.subarray(at, at + CHUNK));
  return new Reply([{ type: "image", data: btoa(binary), mimeType }]);
}
