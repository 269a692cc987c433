// Asks React, Vue and Svelte which component drew an element. They tell only in development builds.
import { ancestorsOf } from "../anchor.js";

/** @typedef {import("../types.js").Framework} Framework */

/** @param {string} file */
function fileStem(file) {
  return file.replace(/^.*[\\/]|\.\w+$/g, "");
}

/**
 * React 19 keeps a stack instead of a place. Its lines are of compiled code, so only the file is taken.
 * @param {string | undefined} stack
 */
function fileInStack(stack) {
  const files = (stack ?? "")
    .split("\n")
    .map((frame) => frame.match(/\w[\w-]*:\/\/[^/]*\/([^?]+?)(\?.*)?:\d+:\d+\)?$/)?.[1]);
  const file = files.find((file) => file && !/node_modules|[_.]next\//.test(file));
  return file?.replace(/^@fs|^\([\w-]+\)\/\.\//, "");
}

/**
 * @param {any} node
 * @returns {Framework | undefined}
 */
function fromReact(node) {
  const fiber = node[Object.keys(node).find((key) => key.startsWith("__reactFiber$")) ?? ""];
  const names = [];
  for (let owner = fiber?._debugOwner; owner && names.length < 6; owner = owner._debugOwner ?? owner.owner) {
    const name = owner.name ?? owner.type?.displayName ?? owner.type?.name ?? owner.type?.render?.name;
    if (name) names.push(name);
  }
  if (!names.length) return undefined;
  return {
    framework: "react",
    component: names[0],
    component_path: names.reverse(),
    source_file: fiber._debugSource?.fileName ?? fileInStack(fiber._debugStack?.stack),
    source_line: fiber._debugSource?.lineNumber,
  };
}

/**
 * @param {any} node
 * @returns {Framework | undefined}
 */
function fromVue(node) {
  const type = node.__vueParentComponent?.type ?? node.__vue__?.$options;
  const component = type?.name ?? type?.__name ?? (type?.__file && fileStem(type.__file));
  return component ? { framework: "vue", component, source_file: type.__file } : undefined;
}

/**
 * @param {any} node
 * @returns {Framework | undefined}
 */
function fromSvelte(node) {
  const place = node.__svelte_meta?.loc;
  if (!place?.file) return undefined;
  return { framework: "svelte", component: fileStem(place.file), source_file: place.file, source_line: place.line };
}

/** @param {Element} element */
function found(element) {
  for (const node of [element, ...ancestorsOf(element)]) {
    const found = fromReact(node) ?? fromVue(node) ?? fromSvelte(node);
    if (found) return found;
  }
  return null;
}

/** @param {Element} element */
export const componentOf = (element) => found(element)?.component;
/** @param {Element} element */
export const frameworkOf = async (element) => found(element);
