// Pages as trees that are easy to change.
//
// A node's attributes are written out, apart from these, which tell the mutations what they may do:
//   list     its children can stand in any order
//   more     children that it could gain: other things of the same sort
//   unit     it goes when the target in it goes, like a field's label and wrapper
//   says     it is a label: these are other ways to say the same
//   unlike   labels of controls that look like this one and do something else
//   target   a control that is looked for, by this name

const HINTS = new Set(["list", "more", "unit", "says", "unlike", "target"]);

export const h = (tag, attributes = {}, ...children) => ({ tag, attributes, children: children.flat() });

export function render(node) {
  if (typeof node === "string") return node.replaceAll("&", "&amp;");
  const written = Object.entries(node.attributes).filter(([name, value]) => !HINTS.has(name) && value !== undefined);
  const open = `<${node.tag}${written.map(([name, value]) => ` ${name}="${value}"`).join("")}>`;
  return node.tag === "input" ? open : `${open}${node.children.map(render).join(" ")}</${node.tag}>`;
}

/** A node and all the elements in it. */
export const all = (node) => (typeof node === "string" ? [] : [node, ...node.children.flatMap(all)]);

/** The elements from the root down to this one. */
export const pathTo = (root, node) => all(root).filter((outer) => all(outer).includes(node));

export const parentOf = (root, node) => pathTo(root, node).at(-2);

/** Puts other nodes, or none, in a node's place. */
export function replace(root, node, ...others) {
  const { children } = parentOf(root, node);
  children.splice(children.indexOf(node), 1, ...others);
}

/** Seeded choices (mulberry32). */
export function dice(seed) {
  const next = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return {
    below,
    chance: (share) => next() < share,
    pick: (items) => items[below(items.length)],
    shuffled: (items) =>
      items
        .map((item) => [next(), item])
        .sort(([one], [other]) => one - other)
        .map(([, item]) => item),
    token: () => `${below(36 ** 3).toString(36)}${below(10)}${below(36 ** 2).toString(36)}`,
  };
}
