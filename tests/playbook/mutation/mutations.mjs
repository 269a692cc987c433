// The ways in which a page is changed. Each takes the page, its target and the dice.

import { all, h, parentOf, pathTo, replace } from "./tree.mjs";

const unitsAround = (page, target) => pathTo(page, target).filter((node) => node.attributes.unit);
const labelIn = (unit) => all(unit).find((node) => node.attributes.unlike?.length);

/** A copy of the target's smallest unit that does something else. `inherits` keeps its id, as a successor would. */
function lookAlike(page, target, dice, inherits) {
  const copy = structuredClone(unitsAround(page, target).at(-1));
  const label = labelIn(copy);
  const text = dice.pick(label.attributes.unlike);
  const key = text.toLowerCase().replace(/\W+/g, "_");
  Object.assign(label, { children: [text] }).attributes.says = undefined;
  for (const { attributes } of all(copy)) {
    attributes.truth = undefined;
    attributes.name &&= key;
    attributes.href &&= `/${key}`;
    for (const name of inherits ? [] : ["id", "for"]) attributes[name] &&= `id_${key}`;
  }
  return copy;
}

/** After these, the target is still there. */
export const KEEPING = {
  ids(page, _, dice) {
    const ids = all(page).flatMap(({ attributes }) => attributes.id ?? []);
    const fresh = dice.chance(0.4) ? dice.shuffled(ids) : ids.map(() => `:r${dice.token()}:`);
    for (const { attributes } of all(page))
      for (const name of ["id", "for"]) attributes[name] &&= fresh[ids.indexOf(attributes[name])];
  },

  classes(page, _, dice) {
    const fresh = new Map();
    for (const { attributes } of all(page).filter((node) => node.attributes.class)) {
      if (!fresh.has(attributes.class))
        fresh.set(attributes.class, dice.chance(0.2) ? undefined : `css-${dice.token()}`);
      attributes.class = fresh.get(attributes.class);
    }
  },

  wrappers(page, target, dice) {
    const wrappable = all(page)
      .slice(1)
      .filter(({ tag }) => /^(button|a|input|select|textarea|form|table|ul|section)$/.test(tag));
    for (const node of wrappable.filter((one) => dice.chance(one === target ? 0.8 : 0.3))) {
      const { unit } = node.attributes;
      node.attributes.unit = undefined;
      replace(page, node, h(dice.pick(["div", "span"]), { unit }, node));
    }
  },

  order(page, _, dice) {
    for (const node of all(page).filter(({ attributes }) => attributes.list))
      node.children = dice.shuffled(node.children);
  },

  /** Equal labels change together, as they do when a template does. */
  wording(page, _, dice) {
    const chosen = new Map();
    const style = dice.pick([(text) => text, (text) => text, (text) => text.toUpperCase(), (text) => `${text}…`]);
    for (const node of all(page).filter(({ attributes }) => attributes.says)) {
      const { says } = node.attributes;
      if (!chosen.has(says[0])) chosen.set(says[0], style(dice.pick(says)));
      node.children = [chosen.get(says[0])];
    }
  },

  tags(page, _, dice) {
    const attributes = dice.pick([{ href: "#" }, { role: "button", tabindex: "0" }]);
    for (const node of all(page).filter((one) => one.attributes.type === "button")) {
      node.tag = attributes.href ? "a" : "div";
      Object.assign(node.attributes, attributes, { type: undefined });
    }
  },

  "look-alikes"(page, target, dice) {
    const unit = unitsAround(page, target).at(-1);
    const pair = [unit, lookAlike(page, target, dice, false)];
    replace(page, unit, ...dice.shuffled(pair));
    for (const { attributes, children } of all(page).filter((node) => node.attributes.more)) {
      children.splice(dice.below(children.length + 1), 0, structuredClone(dice.pick(attributes.more)));
    }
  },
};

/** After these, it is not. */
export const REMOVING = {
  removed: (page, target, dice) => replace(page, dice.pick(unitsAround(page, target))),

  replaced(page, target, dice) {
    const unit = dice.pick(unitsAround(page, target));
    const others = unit === unitsAround(page, target).at(-1) ? undefined : parentOf(page, unit).attributes.more;
    replace(page, unit, others ? structuredClone(dice.pick(others)) : lookAlike(page, target, dice, true));
  },
};
