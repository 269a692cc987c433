// The widget's way to draw a page, and the libraries that do the same job, each as a script for a page.

import { build } from "esbuild";

import { ROOT } from "../../support/backlot.mjs";
import { installPins } from "./real-pages.mjs";

const PINS = ["@zumer/snapdom@3.3.6", "modern-screenshot@4.7.0", "html-to-image@1.11.13", "html2canvas-pro@2.6.9"];

/** Two cannot draw a part of a page. They draw all of it, moved so that the area is in the corner. */
const moved = (x, y) => `{
  width, height, backgroundColor: "#fff", filter: (node) => node.localName !== "noscript",
  style: {
    width: root.offsetWidth + "px", height: Math.max(root.offsetHeight, innerHeight) + "px",
    transform: "translate(" + -(${x}) + "px, " + -(${y}) + "px)",
  },
}`;
const library = (imports, call) => `${imports};
  window.drawPicture = async ({ documentElement: root }, { x, y, width, height }) => (await ${call}).toDataURL();`;

const SOURCES = {
  Backlot: `import { drawPicture } from "./plugins/instruckt/widget/picture/draw.js"; window.drawPicture = drawPicture`,
  snapdom: library(
    `import { snapdom } from "@zumer/snapdom"`,
    `snapdom.toCanvas(root, {
      clip: { x: x + scrollX, y: y + scrollY, width, height }, backgroundColor: "#fff", invalidate: true,
    })`,
  ),
  "modern-screenshot": library(
    `import { domToCanvas } from "modern-screenshot"`,
    `domToCanvas(root, { features: { restoreScrollPosition: true }, ...${moved("x", "y")} })`,
  ),
  "html-to-image": library(
    `import { toCanvas } from "html-to-image"`,
    `toCanvas(root, { onImageErrorHandler() {}, ...${moved("x + scrollX", "y + scrollY")} })`,
  ),
  "html2canvas-pro": library(
    `import html2canvas from "html2canvas-pro"`,
    `html2canvas(root, { x: x + scrollX, y: y + scrollY, width, height, logging: false })`,
  ),
};

/** Gives each drawer's name with a script that sets `window.drawPicture(document, area)`. */
export async function bundleDrawers(sources = SOURCES) {
  const options = { bundle: true, minify: true, write: false, nodePaths: [await installPins(PINS)] };
  const bundle = async ([name, contents]) => {
    const { outputFiles } = await build({ stdin: { contents, resolveDir: ROOT }, ...options });
    return [name, outputFiles[0].text];
  };
  return Object.fromEntries(await Promise.all(Object.entries(sources).map(bundle)));
}
