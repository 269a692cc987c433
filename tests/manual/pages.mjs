// Reads the manual: its pages, their headings and their fenced blocks.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { parsers } from "prettier/plugins/markdown";

import { ROOT } from "../support/backlot.mjs";

const inDocs = fs.readdirSync(path.join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
const FILES = ["README.md", ...inDocs.map((name) => `docs/${name}`), "plugins/instruckt/adapters/README.md"];

export const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];

/** A heading's anchor, as GitHub makes it. */
function anchorOf(heading) {
  const words = flatten(heading).flatMap((node) => node.value ?? []);
  return words
    .join("")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
}

async function readPage(file) {
  const nodes = flatten(await parsers.markdown.parse(fs.readFileSync(path.join(ROOT, file), "utf8"), {}));
  const [anchors, blocks] = [[], []];
  for (const node of nodes) {
    if (node.type === "heading") anchors.push(anchorOf(node));
    if (node.type !== "code") continue;
    const kind = `${file.replace(/^docs\//, "")}#${anchors.at(-1)} ${node.lang ?? "text"}`;
    const earlier = blocks.filter((block) => block.kind === kind).length;
    const id = earlier ? `${kind} ${earlier + 1}` : kind;
    blocks.push({ id, kind, file, language: node.lang, text: `${node.value}\n` });
  }
  return { file, nodes, anchors, blocks };
}

/** Each has its `file`, its Markdown `nodes` as one list, its `anchors` and its `blocks`. */
export const PAGES = await Promise.all(FILES.map(readPage));

export const BLOCKS = PAGES.flatMap((page) => page.blocks);

/** Each span of code within a line, as its `text` and its page's `file`. */
export const inlineCode = () =>
  PAGES.flatMap(({ file, nodes }) =>
    nodes.filter(({ type }) => type === "inlineCode").map(({ value }) => ({ file, text: value.replace(/\s+/g, " ") })),
  );

/**
 * The text of a fenced block. Its id is `PAGE#HEADING LANGUAGE`, with ` 2` after it for the second of that language
 * under that heading. A call with the id written out claims the block for the test that makes it.
 */
export const block = (id) => (BLOCKS.find((one) => one.id === id) ?? assert.fail(`The manual has no block ${id}`)).text;
