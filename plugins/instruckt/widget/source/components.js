// Names the app's own component that drew an element, and where it did.
import { ancestorsOf } from "../anchor.js";
import { Files } from "./files.js";
import { stemOf } from "./paths.js";
import { reactSites } from "./react.js";
import { svelteSites } from "./svelte.js";
import { vueSites } from "./vue.js";

/** @typedef {import("./types.js").Site} Site */

const READERS = { react: reactSites, vue: vueSites, svelte: svelteSites };
const MOST_USES = 5;

/**
 * Asks about the element, and then about those around it, since a script may have put it there.
 * @param {Element} element
 * @param {number} limit
 */
function sitesOf(element, limit) {
  for (const node of [element, ...ancestorsOf(element)]) {
    for (const [framework, read] of Object.entries(READERS)) {
      /** @type {Site[]} */
      const sites = [];
      try {
        for (const site of read(node)) if (sites.push(site) === limit) break;
      } catch {
        // The internals of another version may differ.
      }
      if (sites.length) return { framework, sites, exact: node === element };
    }
  }
  return undefined;
}

/**
 * @param {Element} element
 * @returns {string | undefined}
 */
export function componentOf(element) {
  const site = sitesOf(element, 1)?.sites[0];
  return site?.component ?? (site?.file && stemOf(site.file));
}

/**
 * @param {Element} element
 * @returns {Promise<import("./types.js").Framework | null>}
 */
export async function frameworkOf(element) {
  const found = sitesOf(element, 1 + MOST_USES);
  if (!found) return null;
  const files = new Files(element.ownerDocument);
  const refined = found.sites.map(async (site) => {
    const more = await site.refine?.(files).catch(() => undefined);
    const spot = { ...site, ...more };
    const component = spot.component ?? (spot.file && stemOf(spot.file));
    return more !== null && component ? [{ ...spot, component }] : [];
  });
  const spots = (await Promise.all(refined)).flat();
  if (!spots.length) return null;

  const [nearest, ...above] = spots;
  return {
    framework: found.framework,
    component: nearest.component,
    component_path: spots.map(({ component }) => component).reverse(),
    source_file: nearest.file,
    ...(found.exact && { source_line: nearest.line, source_column: nearest.column, element: nearest.tag }),
    used_in: above.map(({ component, file, line }) => ({ component, source_file: file, source_line: line })),
  };
}
