// Reads which modules of a Rust crate import which, from its source.

import fs from "node:fs";
import path from "node:path";

/** The paths of a `use` tree: `a::{b, c::{self, d}}` gives `a::b`, `a::c` and `a::c::d`. */
function flatten(tree) {
  const group = tree.match(/([\w:]*)\{([^{}]*)\}/);
  if (!group) return tree.split(",").map((one) => one.trim().replace(/::self$/, ""));
  const items = group[2].split(",").filter((item) => item.trim());
  return flatten(tree.replace(group[0], items.map((item) => group[1] + item.trim()).join(",")));
}

/** Maps the path of each module under `src`, such as `tab::view`, to its code without comments and tests. */
export function readModules(src) {
  const files = fs.readdirSync(src, { recursive: true }).filter((file) => /(?<!tests)\.rs$/.test(file));
  const name = (file) => file.replace(/(^|\/)(mod|lib|main)\.rs$|\.rs$/, "").replaceAll("/", "::");
  const code = (file) =>
    fs.readFileSync(path.join(src, file), "utf8").replace(/^#\[cfg\(test\)\]\nmod \w+ \{[^]*/m, "");
  return new Map(files.map((file) => [name(file), code(file).replace(/^\s*\/\/.*$/gm, "")]));
}

/** Gives `[importer, imported]` pairs. A re-export is no import, and counts as the module that it leads to. */
export function imports(modules) {
  const statement = /^\s*(pub(?:\(\w+\))? )?use ([^;]+);/gm;
  const used = (code, isExport) =>
    [...code.matchAll(statement)].filter((it) => Boolean(it[1]) === isExport).flatMap((it) => flatten(it[2]));
  const within = (module, name) => (module ? `${module}::${name}` : name);

  function resolve(module, [first, ...rest]) {
    if (first === undefined) return module;
    if (first === "crate") return resolve("", rest);
    if (first === "self") return resolve(module, rest);
    if (first === "super") return resolve(module.split("::").slice(0, -1).join("::"), rest);
    // A module and a function may have one name.
    if (modules.has(within(module, first))) return resolve(within(module, first), rest);
    const exported = used(modules.get(module), true).find(
      (one) => one.endsWith(`::${first}`) || one.endsWith(` ${first}`),
    );
    return exported ? resolve(module, [...exported.replace(/ as \w+$/, "").split("::"), ...rest]) : module;
  }

  return [...modules].flatMap(([module, code]) => {
    const written = [...used(code, false), ...(code.replace(statement, "").match(/(?<![\w:])\w+(::\w+)+/g) ?? [])];
    const isOwn = ([first]) => ["crate", "super", "self"].includes(first) || modules.has(within(module, first));
    const paths = written.map((one) => one.replace(/ as \w+$/, "").split("::")).filter(isOwn);
    const targets = new Set(paths.map((one) => resolve(module, one)));
    return [...targets].filter((target) => target !== module).map((target) => [module, target]);
  });
}

/** One circle among `[from, to]` pairs, as the names along it, or nothing. */
export function findCircle(pairs) {
  const done = new Set();
  function visit(name, trail) {
    if (trail.includes(name)) return [...trail.slice(trail.indexOf(name)), name];
    if (done.has(name)) return undefined;
    done.add(name);
    for (const [from, to] of pairs) {
      const circle = from === name && visit(to, [...trail, name]);
      if (circle) return circle;
    }
  }
  return pairs.map(([name]) => visit(name, [])).find(Boolean);
}

/** The same pairs between folders: each end is cut off where the two paths part. */
export function betweenFolders(pairs) {
  return pairs.flatMap((pair) => {
    const [from, to] = pair.map((name) => name.split("::"));
    const parting = from.findIndex((part, index) => part !== to[index]);
    return parting < 0 ? [] : [[from, to].map((parts) => parts.slice(0, parting + 1).join("::"))];
  });
}
