// Reads the stack that React 19 keeps of each tag, and follows it through source maps.
import { placeAt } from "./files.js";
import { pathOf } from "./paths.js";

/** @typedef {import("./types.js").Frame} Frame */
/** @typedef {import("./files.js").Files} Files */

/** How Turbopack starts each module in a chunk. */
const MODULE_START = /"(\[project\]\/[^"\n]*)", ?\(/g;

/**
 * Addresses may hold brackets, as those of Next.js's layers and route groups do.
 * @param {Error | undefined} error
 * @returns {Frame[]}
 */
export function framesOf(error) {
  return String(error?.stack ?? "")
    .split("\n")
    .map((text) => /^\s*at (?:(.*?) \()?(.+):(\d+):(\d+)\)?$/.exec(text) ?? /^(.*?)@(.+):(\d+):(\d+)$/.exec(text))
    .flatMap((it) => (it ? { name: it[1] ?? "", url: it[2], line: Number(it[3]), column: Number(it[4]) } : []));
}

/**
 * A hot reload moves the modules in Turbopack's chunk on the server. The page still runs the chunk that it first
 * loaded, and each changed module as a script of its own.
 * @param {Frame} frame
 * @param {string} code The chunk as it is now.
 * @param {Files} files
 * @returns {Promise<{ line: number, id?: string }>} The frame's line in it, and its module.
 */
async function placeNow({ url, line }, code, files) {
  const starts = [...code.matchAll(MODULE_START)];
  if (!starts.length) return { line };
  let id = new URL(decodeURI(url)).searchParams.get("id") ?? undefined;
  let first = 1;
  if (!id) {
    const loaded = (await files.text(url, "force-cache")) ?? code;
    const start = [...loaded.split("\n", line).join("\n").matchAll(MODULE_START)].at(-1);
    if (start) [id, first] = [start[1], placeAt(loaded, start.index).line];
  }
  const start = starts.find((match) => match[1] === id);
  return { id, line: start ? line - first + placeAt(code, start.index).line : Infinity };
}

/**
 * The map of a frame's script, and the frame's line in it.
 * @param {Frame} frame
 * @param {Files} files
 * @returns {Promise<{ map?: import("./files.js").TraceMap, line: number, id?: string }>}
 */
async function mapFor(frame, files) {
  if (/^https?:/.test(frame.url)) {
    const code = (await files.text(frame.url)) ?? "";
    return { map: await files.mapIn(code, frame.url), ...(await placeNow(frame, code, files)) };
  }
  // Only Next.js has the maps of what its server ran, and of what webpack evaluates.
  if (!files.page.querySelector("script[src*='/_next/']")) return { line: frame.line };
  const onServer = /^\w+:\/\/React\/\w+\/(.*)\?\d+$/.exec(frame.url)?.[1];
  const query = new URLSearchParams({ filename: onServer ? decodeURI(onServer) : frame.url });
  return { map: await files.map(`${location.origin}/__nextjs_source-map?${query}`), line: frame.line };
}

/**
 * Where a frame was written. One from before a hot reload may point anywhere, and then has only a file and its text.
 * @param {Frame} frame
 * @param {Files} files
 * @returns {Promise<{ file?: string, text?: string, line?: number, column?: number } | undefined>}
 */
export async function originalOf(frame, files) {
  const { map, line, id } = await mapFor(frame, files);
  const place = files.original(map, { line, column: frame.column });
  const path = pathOf(id?.replace(/ \[.*/, "") ?? frame.url, files.page);
  if (!path || place?.file?.endsWith(path)) return place;
  const paths = map?.resolvedSources.map((source) => pathOf(source, files.page)) ?? [];
  const index = paths.findIndex((other) => other?.endsWith(path));
  // A file that was compiled before has the map of its own sources.
  if (index < 0) return place ?? { file: path };
  return { file: paths[index], text: map?.sourcesContent?.[index] ?? undefined };
}
