// Finds the tags in JSX or in a template that could have drawn something.
import { placeAt } from "./files.js";

/** @typedef {import("./types.js").Shape} Shape */
/** @typedef {{ name: string, offset: number, line: number, column: number }} Tag */

/** Attributes that a framework keeps to itself, or hands on in another form. */
const NOT_A_PROP = /^(key|ref|style|css|is)$|^v-|[:@#.]/;

/**
 * Templates take `my-button` for `MyButton`.
 * @param {string} name
 */
const camel = (name) => name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());

/**
 * Reads an opening tag. Its `head` is what follows the name, with each expression emptied.
 * @param {string} text
 * @param {number} offset
 */
function readTag(text, offset) {
  const name = /^<([\w$.:-]+)/.exec(text.slice(offset, offset + 100))?.[1];
  if (!name) return undefined;
  const parts = /"[^"]*"|'[^'\n]*'|`[^`]*`|\/\*[^]*?\*\/|\/\/.*|[^]/gy;
  parts.lastIndex = offset + name.length + 1;
  let [head, depth] = ["", 0];
  for (const { 0: part, index } of text.matchAll(parts)) {
    if (part === ">" && !depth) return { name, head, end: index + 1 };
    if (part === "}") depth--;
    if (!depth && !/^\/[/*]/.test(part)) head += part;
    if (part === "{") depth++;
  }
  return undefined;
}

/**
 * Whether nothing in a tag speaks against its having drawn a shape.
 * @param {string} text
 * @param {number} offset
 * @param {Shape} shape
 * @returns {boolean}
 */
function fits(text, offset, { names, aliased, props, first }) {
  const tag = readTag(text, offset);
  if (!tag) return false;
  const named = names.some((name) => [tag.name, camel(tag.name), camel(`-${tag.name}`)].includes(name));
  // A component that has a tag of its name in the file has no other name there.
  const renamed = () => /^[A-Z]|\./.test(tag.name) && !names.some((name) => text.includes(`</${name}>`));
  if (!named && !(aliased && renamed())) return false;

  for (const [, name, , value] of tag.head.matchAll(/([^\s={}/]+)(?:=(?:(["'])([^]*?)\2|[^\s]*))?/g)) {
    if (!props || NOT_A_PROP.test(name)) continue;
    if (!(name in props)) return false;
    // What is spread in may replace a value, and an entity changes it.
    if (!value || /(^|\s)\{|v-bind=/.test(tag.head) || value.includes("&")) continue;
    if (!value.split(/\s+/).every((word) => String(props[name]).includes(word))) return false;
  }

  if (first === undefined || tag.head.endsWith("/")) return true;
  const [, space, word] = /^(\s*)([^\s<{&]*)/.exec(text.slice(tag.end)) ?? [];
  if (word) return typeof first === "string" && first.trimStart().startsWith(word);
  const inner = tag.end + space.length;
  if (!readTag(text, inner)) return true;
  return typeof first === "string" ? !first.trim() : first !== null && fits(text, inner, first);
}

/**
 * @param {string} text
 * @param {Shape} shape
 * @returns {Tag[]}
 */
export function tagsFitting(text, shape) {
  // Comments are matched so that the tags in them are not.
  return [...text.matchAll(/<!--[^]*?-->|(?<![^\s{])\/\*[^]*?\*\/|^\s*\/\/.*|<([a-z_$][\w$.:-]*)/gim)]
    .filter((match) => match[1] && fits(text, match.index, shape))
    .map((match) => ({ name: match[1], offset: match.index, ...placeAt(text, match.index) }));
}

/**
 * The tag's place, if there is no other that it could be.
 * @param {Tag[]} tags
 */
export function onlyOf(tags) {
  return tags.length === 1 ? tags[0] : undefined;
}
