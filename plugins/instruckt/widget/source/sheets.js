// Tells in which file, and on which line, a style rule was written.
import { rulesIn } from "../dom.js";
import { placeAt } from "./files.js";
import { pathOf } from "./paths.js";
import { gistOf } from "./selectors.js";

/**
 * The style rules of a sheet, in the order of its text.
 * @param {any} holder
 * @returns {CSSStyleRule[]}
 */
function styleRulesIn(holder) {
  return rulesIn(holder).flatMap((rule) => [...(rule.selectorText ? [rule] : []), ...styleRulesIn(rule)]);
}

/**
 * Where each rule with a selector starts in a sheet's text.
 * @param {string} text
 * @param {string} gist
 */
function offsetsOf(text, gist) {
  const plain = text.replace(/\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\*[^]*?\*\//g, (part) =>
    part.startsWith("/*") ? " ".repeat(part.length) : part.replace(/[{};]/g, "_"),
  );
  return [...plain.matchAll(/([^\s{};][^{};]*)(\{?)/g)]
    .filter(([, selector, brace]) => brace && gistOf(selector) === gist)
    .map(({ index }) => index);
}

/**
 * Reads the sheet at once, and then asks the server.
 * @param {CSSStyleRule} rule
 * @param {import("./files.js").Files} files
 * @returns {Promise<{ file?: string, line?: number }>}
 */
export async function placeOf(rule, files) {
  const sheet = /** @type {CSSStyleSheet} */ (rule.parentStyleSheet);
  const node = /** @type {HTMLElement | null} */ (sheet.ownerNode);
  const gist = gistOf(rule.selectorText);
  const twins = styleRulesIn(sheet).filter((other) => gistOf(other.selectorText) === gist);
  /** The browser keeps no lines. Rules with one selector are told apart by their order, if none was added or lost. */
  const offsetIn = (/** @type {string} */ text) => {
    const offsets = offsetsOf(text, gist);
    return offsets.length === twins.length ? offsets[twins.indexOf(rule)] : undefined;
  };

  const viteFile = node?.dataset?.viteDevId?.split("?")[0];
  const text = (sheet.href ? await files.text(sheet.href) : node?.textContent) ?? "";
  const offset = offsetIn(text);
  // CSS-in-JS has no file. The maps that it may carry are of single rules.
  if (!sheet.href && !viteFile && !/^\/\*# sourceMappingURL=/m.test(text)) return {};

  const map = await files.mapIn(text, sheet.href ?? files.page.baseURI);
  const original = offset === undefined ? undefined : files.original(map, placeAt(text, offset));
  if (original?.file) return { file: original.file, line: original.line };

  if (viteFile) {
    // Vite's text is compiled. Asking for a sheet with `?raw` would make its next change reload the whole page.
    // A component's styles are in the map of its script.
    const { text: source = "" } = /\.(vue|svelte)$/.test(viteFile) ? await files.viteModule(viteFile) : {};
    const styles = source.replace(/(^|<\/style>)[^]*?(<style\b[^>]*>|$)/g, (rest) => rest.replace(/./g, " "));
    const start = offsetIn(styles);
    return { file: viteFile, line: start === undefined ? undefined : placeAt(styles, start).line };
  }
  // webpack names each file in a banner above its rules.
  const banner = [...text.slice(0, offset ?? 0).matchAll(/!\*\*\* css (?:.*!)?(.+?) \*\*\*!/g)].at(-1);
  if (banner) return { file: pathOf(banner[1], files.page) };
  if (!sheet.href?.startsWith("http")) return {};
  const file = sheet.href.split("?")[0];
  const asWritten = offset !== undefined && !map && file.endsWith(".css") && text.trim().includes("\n");
  return { file, line: asWritten ? placeAt(text, offset).line : undefined };
}
