// Fetches code and source maps for one note. Nothing is kept for the next, since a hot reload may come between.
import { FlattenMap, originalPositionFor, sourceContentFor } from "@jridgewell/trace-mapping";
import { pathOf, viteBaseOf } from "./paths.js";

const send = fetch.bind(window);
const PATIENCE = 15_000;

/** @typedef {import("@jridgewell/trace-mapping").TraceMap} TraceMap */

export class Files {
  signal = AbortSignal.timeout(PATIENCE);
  /** @type {Map<string, Promise<any>>} */
  asked = new Map();

  /** @param {Document} page */
  constructor(page) {
    this.page = page;
    this.viteBase = viteBaseOf(page);
  }

  /**
   * @template T
   * @param {string} key
   * @param {() => Promise<T>} load
   * @returns {Promise<T | undefined>}
   */
  async once(key, load) {
    if (!this.asked.has(key)) this.asked.set(key, load());
    return this.asked.get(key)?.catch(() => undefined);
  }

  /**
   * @param {string} url
   * @param {RequestCache} [cache] By default the browser's copy is neither used nor replaced.
   */
  text(url, cache = "no-store") {
    return this.once(`${cache} ${url}`, async () => {
      const { origin, protocol } = new URL(url);
      // A page's policy may forbid fetching a data URL.
      if (protocol === "data:") {
        const bytes = Uint8Array.from(atob(url.slice(url.indexOf(",") + 1)), (byte) => byte.charCodeAt(0));
        return new TextDecoder().decode(bytes);
      }
      const known = [`${location.origin}/`, ...[...this.page.scripts].map(({ src }) => src)];
      if (!known.some((other) => other.startsWith(`${origin}/`))) return undefined;
      const response = await send(url, { cache, signal: this.signal, redirect: "error" });
      return response.ok ? response.text() : undefined;
    });
  }

  /**
   * @param {string} url Of a source map.
   */
  map(url) {
    return this.once(`map ${url}`, async () => FlattenMap((await this.text(url)) ?? ""));
  }

  /**
   * The map that a script or a stylesheet names.
   * @param {string | undefined} code
   * @param {string} url
   */
  async mapIn(code, url) {
    const link = [...(code ?? "").matchAll(/\/[/*]# sourceMappingURL=([^\s*]+)/g)].at(-1)?.[1];
    if (!link) return undefined;
    const map = await this.map(new URL(link, url).href);
    if (map) {
      // A source that starts with a slash is a path on the disk.
      const isWhole = (/** @type {string} */ source) => /^(\/|\[project\]|[\w-]+:)/.test(source);
      map.resolvedSources = map.resolvedSources.map((it) => (isWhole(it) ? it : new URL(it, url).href));
    }
    return map;
  }

  /**
   * A source file as Vite serves it, and as it was written.
   * @param {string} file
   */
  async viteModule(file) {
    if (!this.viteBase) return {};
    const url = this.viteBase + encodeURI(/^(\/|\w:)/.test(file) ? `@fs/${file.replace(/^\//, "")}` : file);
    const code = await this.text(url);
    const map = await this.mapIn(code, url);
    const index = map?.sources.findIndex((source) => source && file.endsWith(source.replace(/^.*\//, "")));
    return { code, map, text: map?.sourcesContent?.[index ?? 0] ?? undefined };
  }

  /**
   * Where a place in compiled code was written. Lines and columns count from 1.
   * @param {TraceMap | undefined} map
   * @param {{ line: number, column: number }} place
   */
  original(map, { line, column }) {
    const found = map && originalPositionFor(map, { line, column: column - 1 });
    if (!map || !found?.source) return undefined;
    const text = sourceContentFor(map, found.source) ?? undefined;
    return { file: pathOf(found.source, this.page), line: found.line, column: found.column + 1, text };
  }
}

/**
 * The line and column of an offset, counted from 1.
 * @param {string} text
 * @param {number} offset
 */
export function placeAt(text, offset) {
  const before = text.slice(0, offset);
  return { line: before.split("\n").length, column: offset - before.lastIndexOf("\n") };
}
