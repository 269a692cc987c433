// Draws part of a page without the browser's help: a copy with its computed styles, painted as an SVG image.
import { styleOf } from "../anchor.js";
import { PageCopy } from "./copy.js";
import { fontRulesOf } from "./fonts.js";
import { Tag, XHTML, svgOf } from "./markup.js";

const LONGEST_SIDE = 2000;
const NESTED_LOAD = 100;

/**
 * The colour behind a page that has no background.
 * @param {Document} source
 */
function paperOf(source) {
  const { colorScheme } = styleOf(source.documentElement);
  const stated = source.querySelector("meta[name=color-scheme]")?.getAttribute("content") ?? "";
  const scheme = colorScheme === "normal" ? stated : colorScheme;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  return scheme.includes("dark") && (prefersDark || !scheme.includes("light")) ? "#121212" : "#fff";
}

/**
 * @param {Document} source
 * @param {import("../types.js").Box} area In the document's viewport.
 * @returns {Promise<string>} A PNG of the area, as a `data:` URL.
 */
export async function drawPicture(source, area) {
  const page = new PageCopy();
  const viewport = page.copyDocument(source, area).set({ margin: `${-area.y}px 0 0 ${-area.x}px` });
  // Laid out in the screen's own pixels, thin borders and letters fall where they do on the page.
  const zoom = devicePixelRatio;
  const stage = new Tag("div", { xmlns: XHTML }).set({ zoom: `${zoom}`, display: "flow-root" });
  stage.add([viewport, page.drawings.definitions]);
  const fonts = Array.from(page.areas.keys(), (it) => fontRulesOf(it, page.styles.fontStacks, page.files));
  const [faces] = await Promise.all([Promise.all(fonts), page.files.settled()]);

  const sizeAt = (/** @type {number} */ scale) => ({
    width: Math.max(1, Math.round(area.width * scale)),
    height: Math.max(1, Math.round(area.height * scale)),
  });
  const image = new Image();
  const svg = svgOf(stage, [...faces.flat(), page.styles.rule], sizeAt(zoom));
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  // Firefox loads the drawings within an image only afterwards, and gives no sign of it.
  if (svg.includes("data:image/svg")) await new Promise((resolve) => setTimeout(resolve, NESTED_LOAD));

  const size = sizeAt(Math.min(zoom, 2, LONGEST_SIDE / Math.max(area.width, area.height)));
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = paperOf(source);
  pen.fillRect(0, 0, size.width, size.height);
  pen.drawImage(image, 0, 0, size.width, size.height);
  return canvas.toDataURL("image/png");
}
