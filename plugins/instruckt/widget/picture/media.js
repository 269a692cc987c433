// Copies what an image, a canvas or a video shows now.
import { styleOf } from "../anchor.js";

const LONGEST_SIDE = 2000;

/** @param {Element} element */
export const isMedia = (element) => element.matches("img, canvas, video");

/**
 * @param {any} element
 * @returns {string} A `data:` URL. It throws if the element is broken, or from another origin.
 */
function stillOf(element) {
  const width = element.naturalWidth ?? element.videoWidth ?? element.width;
  const height = element.naturalHeight ?? element.videoHeight ?? element.height;
  if (!width || !height) throw new Error("There is nothing to draw");
  // A photograph is often far larger than it is shown. These two fits show it at its own size.
  const shown = 2 * devicePixelRatio * Math.max(element.clientWidth / width, element.clientHeight / height);
  const scale = /none|scale-down/.test(styleOf(element).objectFit) ? 1 : shown;
  const kept = Math.min(1, scale, LONGEST_SIDE / Math.max(width, height));
  const size = { width: Math.ceil(width * kept), height: Math.ceil(height * kept) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d")?.drawImage(element, 0, 0, size.width, size.height);
  return canvas.toDataURL();
}

/**
 * @param {import("./markup.js").Tag} tag
 * @param {any} element
 * @param {import("./copy.js").PageCopy} page
 */
export function fillMedia(tag, element, { files, masked }) {
  tag.name = "img";
  tag.attributes.alt = masked(element.alt ?? "");
  const address = element.localName === "img" ? element.naturalWidth && element.currentSrc : element.poster;
  let still = "";
  try {
    const showsPoster = element.poster && !element.played.length;
    if (!showsPoster) tag.attributes.src = still = stillOf(element);
  } catch {
    // Its origin may still let it be fetched.
  }
  // A drawing stays sharp only as its own file.
  if (address && (!still || /^data:image\/svg|\.svg($|[?#])/.test(address))) {
    files.later(files.dataUrl(address, element.baseURI).then((url) => url !== "data:," && (tag.attributes.src = url)));
  }
}
