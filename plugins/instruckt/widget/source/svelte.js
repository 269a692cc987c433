// The app's tags that led to an element in Svelte. Only a development build tells.
import { isLibrary, stemOf } from "./paths.js";
import { onlyOf, tagsFitting } from "./tags.js";

/** @typedef {import("./types.js").Site} Site */

/**
 * @param {{ file: string, line: number, column: number, componentTag?: string }} place
 * @param {string} name The tag's.
 * @returns {Site}
 */
function siteAt({ file, line, column, componentTag }, name) {
  return {
    component: stemOf(file),
    file,
    line,
    column: column + 1,
    tag: componentTag,
    // Svelte counts lines after a preprocessor has run.
    async refine(files) {
      const { text } = await files.viteModule(file);
      if (!text) return {};
      const tags = tagsFitting(text, { names: [name, "svelte:element", "svelte:component", "svelte:self"] });
      const tag = tags.find((it) => it.line === line && it.column === column + 1) ?? onlyOf(tags);
      return { line: tag?.line, column: tag?.column };
    },
  };
}

/**
 * @param {any} node
 * @returns {Generator<Site>} Nearest first.
 */
export function* svelteSites(node) {
  const { loc, parent } = node.__svelte_meta ?? {};
  if (!loc?.file) return;
  // Svelte 4, which also gives `char`, counts lines from 0.
  if (!isLibrary(loc.file)) yield siteAt({ ...loc, line: loc.line + Number("char" in loc) }, node.localName);
  let [writer, inside] = [loc.file, loc.file];
  for (let block = parent; block; inside = block.file, block = block.parent) {
    // The chain also passes through the components that only render a snippet of the writer's.
    if (block.type !== "component" || inside !== writer) continue;
    writer = block.file;
    if (writer && !isLibrary(writer)) yield siteAt(block, block.componentTag);
  }
}
