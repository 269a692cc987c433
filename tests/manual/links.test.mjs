// Where the manual points, and what points into it.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ROOT } from "../support/backlot.mjs";
import { inlineCode, PAGES } from "./pages.mjs";
import { SOURCES } from "./sources.mjs";

const LINKS = PAGES.flatMap(({ file, nodes }) =>
  nodes
    .filter(({ url }) => url !== undefined && !URL.canParse(url))
    .map(({ url }) => {
      const [name, anchor] = url.split("#");
      return { from: file, url, to: name ? path.posix.join(path.posix.dirname(file), name) : file, anchor };
    }),
);

const resolves = ({ to, anchor }) =>
  anchor ? PAGES.find(({ file }) => file === to)?.anchors.includes(anchor) : fs.existsSync(path.join(ROOT, to));

function assertResolve(links) {
  assert.ok(links.length);
  assert.deepEqual(
    links.filter((link) => !resolves(link)).map(({ from, url }) => `${from}: ${url}`),
    [],
  );
}

test("each relative link leads to a file, and each anchor to a heading", () => assertResolve(LINKS));

test("each path of the repository that a page names is there", () => {
  const paths = inlineCode().filter(({ text }) => /^(host|plugins|tests|wit)\/[a-z\d][\w./-]*$/.test(text));
  assertResolve(paths.map(({ file, text }) => ({ from: file, url: text, to: text })));
});

test("each page that the product's messages and comments name is there", () => {
  const named = SOURCES.flatMap(({ file, text }) =>
    [...text.matchAll(/\b(docs\/[\w-]+\.md)(?:#([\w-]+))?/g)].map(([url, to, anchor]) => ({
      from: file,
      url,
      to,
      anchor,
    })),
  );
  assertResolve(named);
});

test("the README leads to each page", () => {
  const listed = LINKS.filter(({ from }) => from === "README.md").map(({ to }) => to);
  assert.deepEqual(
    PAGES.map(({ file }) => file).filter((file) => file.startsWith("docs/") && !listed.includes(file)),
    [],
  );
});
