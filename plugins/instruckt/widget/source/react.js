// The app's tags that led to an element in React. Only a development build tells.
import { contentsOf, elementFor, fiberFor, fibersOf, nameOf, unwrap } from "./fibers.js";
import { placeAt } from "./files.js";
import { isLibrary, pathOf } from "./paths.js";
import { framesOf, originalOf } from "./stacks.js";
import { onlyOf, tagsFitting } from "./tags.js";

/** @typedef {import("./types.js").Site} Site */
/** @typedef {import("./types.js").Spot} Spot */
/** @typedef {import("./files.js").Files} Files */

const DECLARATION = /^(?:export |default |async )*(?:function|class|const|let|var) ([\w$]+)/gm;
/** What stands before a tag that is one of a component's results. */
const BRANCH = /(return|=>|[?:])[\s(]*$/;

/**
 * The owner of a fiber, of an element, or of a server component, which has only a record.
 * @param {any} made
 */
const ownerOf = (made) => made._debugOwner ?? made._owner ?? made.owner;

/**
 * Whether the development server compiled a component's JSX. Installed packages come compiled for production.
 * @param {any} fiber
 */
function hasOwnJsx(fiber) {
  const code = unwrap(fiber?.type);
  return typeof code === "function" && /jsxDEV|__source/.test(String(code.prototype?.render ?? code));
}

/**
 * Where a tag stands, as far as can be told at once. It gives nothing for a library's tag.
 * @param {any} made
 * @param {Document} page
 * @returns {{ file?: string, source?: any, frame?: import("./types.js").Frame } | undefined}
 */
function originOf(made, page) {
  const source = made._debugSource ?? made._source;
  if (source) return isLibrary(source.fileName) ? undefined : { source, file: pathOf(source.fileName, page) };
  const [maker, ...callers] = framesOf(made._debugStack ?? made.debugStack);
  const frame = callers.find(({ name }) => !/\bjsx(s|DEV)?\d*$/.test(name));
  // React stops keeping stacks in a very large render.
  if (!frame || /UnknownOwner/.test(maker.name + frame.name)) return hasOwnJsx(ownerOf(made)) ? {} : undefined;
  if (isLibrary(frame.url) || frame.url.startsWith("<")) return undefined;
  const file = pathOf(frame.url, page);
  // A bundle's address does not tell whose code it is. Its map will.
  const own = /jsxDEV|fakeJSX/.test(maker.name) || (/createElement/.test(maker.name) && hasOwnJsx(ownerOf(made)));
  return file || own ? { file, frame } : undefined;
}

/**
 * @param {any} type
 * @param {any} props
 * @returns {import("./types.js").Shape}
 */
function shapeOf(type, props, depth = 3) {
  const [child = null] = contentsOf(props?.children);
  const first = !child?.props ? child : depth ? shapeOf(child.type, child.props, depth - 1) : undefined;
  // A server component has left only what it drew.
  const known = props && !(child?.props && child._owner?.env);
  return { names: [nameOf(type) ?? ""], aliased: typeof type !== "string", props, first: known ? first : undefined };
}

/**
 * React 18 has the compiler's count of lines. Some of Vite's plugins put lines above a file before it is counted.
 * @param {any} source
 * @param {Files} files
 */
async function unshifted({ fileName, lineNumber, columnNumber: column }, files) {
  if (!files.viteBase) return { file: pathOf(fileName, files.page), line: lineNumber, column, text: undefined };
  const { code = "", map, text } = await files.viteModule(fileName);
  if (!text) return undefined;
  const counted = [...code.matchAll(/\blineNumber: (\d+)/g)].map((match) => Number(match[1]));
  const written = [...code.matchAll(/jsxDEV\(/g)].map(({ index }) => files.original(map, placeAt(code, index))?.line);
  const shift = Math.min(...counted) - Math.min(...written.map((line) => line ?? Infinity));
  return { file: fileName, line: lineNumber - shift, column, text };
}

/**
 * @typedef {object} Doubts
 * @property {boolean} reused The stack is that of an earlier render, which may have taken another branch.
 * @property {boolean} reloaded The code may have changed since then.
 * @property {boolean} root The tag is all that its component returned.
 * @property {boolean} bundled The stack names a bundle, which a change to any of its files shifts.
 */

/**
 * Checks a place against the source as it is now. A doubtful place gives way to the only tag that fits.
 * @param {{ file: string, text: string, line?: number, column?: number }} place
 * @param {import("./types.js").Shape} shape
 * @param {string} component
 * @param {Doubts} doubts
 * @returns {Spot}
 */
function confirm({ file, text, line = 0, column = 0 }, shape, component, { reused, reloaded, root, bundled }) {
  const declarations = [...text.matchAll(DECLARATION)];
  const around = (/** @type {{ offset: number }} */ tag) => declarations.findLast((it) => it.index < tag.offset)?.[1];
  // A compiler numbers a function that has the name of a variable.
  const name = [component, component.replace(/\d$/, "")].find((it) => declarations.some((match) => match[1] === it));
  // A sure place may have any name, such as that of a variable which holds a tag's.
  const written = !reused && !bundled && /^<([\w$.]+)/.exec(text.split("\n")[line - 1]?.slice(column - 1))?.[1];
  const tags = tagsFitting(text, written ? { ...shape, names: [written] } : shape);
  let tag = tags.findLast((it) => it.line === line && it.column <= column);
  if (reused) {
    const own = tags.filter((it) => name && around(it) === name);
    const branches = own.filter((it) => BRANCH.test(text.slice(Math.max(0, it.offset - 80), it.offset)));
    if (!tag || reloaded || (branches.includes(tag) && branches.length > 1)) {
      tag = onlyOf(name ? own : tags) ?? onlyOf(root ? branches : []);
    }
  }
  if (bundled && !tag && !name) return {};
  return {
    file,
    component: name ?? (component || (tag && around(tag))),
    ...(tag && { line: tag.line, column: tag.column }),
    ...(tag && shape.aliased && { tag: tag.name }),
  };
}

/**
 * @param {Element} node
 * @returns {Generator<Site>} Nearest first.
 */
export function* reactSites(node) {
  const page = node.ownerDocument;
  const path = fibersOf(node);
  /** @type {any} */
  let owner;
  for (let fiber = path[0]; fiber; fiber = owner && fiberFor(owner, path)) {
    owner = ownerOf(fiber);
    if (!originOf(fiber, page)) continue;
    const parent = path[path.indexOf(fiber) + 1];
    const cloned = typeof unwrap(parent?.type) === "function" && !hasOwnJsx(parent);
    const element = path.includes(fiber) ? elementFor(fiber, path, cloned) : undefined;
    const made = element ?? fiber;
    const origin = originOf(made, page);
    if (!origin) continue;
    const { file, source, frame } = origin;

    // A library that calls a render prop owns what that makes.
    const isApps = (/** @type {any} */ it) => it.env || hasOwnJsx(it) || (frame && frame.name === nameOf(it.type));
    owner = ownerOf(made);
    while (owner && !isApps(owner)) owner = ownerOf(owner);
    // The tag with which an app is mounted is in no component.
    if (!owner) return;
    owner = path.find((it) => it.alternate === owner) ?? owner;
    const component = owner.env ? owner.name : nameOf(owner.type);
    const type = fiber.type ?? { name: fiber.name };
    const shape = shapeOf(type, element?.props ?? fiber.memoizedProps);
    // React 18 keeps the place up to date, but only on one of the two fibers.
    const moved = Boolean(source) && source.lineNumber !== fiber.alternate?._debugSource?.lineNumber;
    const doubts = {
      reused: Boolean(!element && fiber.alternate && (moved || !source)),
      bundled: !file,
      reloaded: moved || Boolean(owner.env) || unwrap(owner.elementType) !== unwrap(owner.type),
      root: !element && parent === owner && owner.child === fiber && !fiber.sibling,
    };

    yield {
      component,
      file,
      tag: shape.aliased ? nameOf(type) : undefined,
      async refine(files) {
        const place = source ? await unshifted(source, files) : frame && (await originalOf(frame, files));
        if (!place?.file) return {};
        if (isLibrary(place.file)) return null;
        const { text, line, column } = place;
        if (!text) return doubts.reused ? { file: place.file } : { file: place.file, line, column };
        return confirm({ file: place.file, text, line, column }, shape, component ?? "", doubts);
      },
    };
  }
}
