// What the host can ask about the data on a page.

import { containersOf } from "../containers.js";
import { describe, elementOf } from "../describe.js";
import { elementAt, isShown, positionOf, remembered, selectAll, textOf } from "../dom.js";
import { best, matchesOf, rankText } from "../find.js";
import { pathOf } from "../peers.js";
import { nameOf } from "../roles.js";
import { buildOf } from "./cards.js";
import { listAt, listMeantBy, listsIn, listsOf } from "./lists.js";
import { localeOf } from "./locale.js";
import { readRows } from "./rows.js";
import { holdersIn, labelOfValue, valueAt, valueOf } from "./values.js";

/** @typedef {import("./lists.js").List} List */
/** @typedef {{kind: "value" | "table", label?: string, identifiers?: string[], path?: string, item?: string}} Sought */

const IDENTIFIERS = ["id", "name", "data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

/** @type {(root: Document) => Map<string, Element[]>} */
const holdersByLabel = remembered((root) => Map.groupBy(holdersIn(root), (holder) => labelOfValue(holder).text));

/** @type {(root: Document) => Map<string, Element[]>} */
const holdersByBuild = remembered((root) => Map.groupBy(holdersIn(root), (holder) => pathOf(holder) + buildOf(holder)));

/** @type {(element: Element, alike: Element[]) => object} */
function placeAmong(element, alike) {
  const twins = alike.filter((one) => one !== element);
  return { twins: twins.length, index: twins.filter((one) => positionOf(one) < positionOf(element)).length };
}

/**
 * An `Element` of the contract that has its label for a name.
 * @type {(holder: Element) => any}
 */
export function describeValue(holder) {
  const [described, label] = [/** @type {any} */ (describe(holder)), labelOfValue(holder)];
  const isData = (/** @type {string} */ name) => /^(title|badge|blocks|href|address)$/.test(name);
  const attributes = Object.fromEntries(Object.entries(described.attributes).filter(([name]) => !isData(name)));
  return {
    ...described,
    name: label.text,
    label: label.text,
    label_kind: label.kind,
    shows_value: undefined,
    text: "",
    attributes,
    state: { value: valueOf(holder).text.slice(0, 2000), secret: described.state.secret, inert: described.state.inert },
    place: {
      ...described.place,
      ...placeAmong(holder, (label.text && holdersByLabel(document).get(label.text)) || []),
    },
    containers: containersOf(holder),
    readable: {
      kind: "value",
      is_alone: (holdersByBuild(document).get(pathOf(holder) + buildOf(holder)) ?? []).every((one) => one === holder),
    },
  };
}

/** @type {(list: List) => string} */
const signOf = (list) =>
  list.item ||
  JSON.stringify(
    list
      .columns()
      .map(({ key }) => key)
      .sort(),
  );

/** @type {(list: List, others?: List[]) => any} */
export function describeList(list, others = listsIn(document)) {
  const described = /** @type {any} */ (describe(list.root));
  const keys = new Set(list.columns().map(({ key }) => key));
  const isAlike = (/** @type {List} */ other) =>
    signOf(other) === signOf(list) && other.columns().some(({ key }) => keys.has(key));
  return {
    ...described,
    name: list.root.matches("table, [aria-label], [aria-labelledby]") ? nameOf(list.root) : "",
    text: "",
    attributes: { ...described.attributes, blocks: undefined, badge: undefined },
    place: {
      ...described.place,
      ...placeAmong(
        list.root,
        others.filter(isAlike).map(({ root }) => root),
      ),
    },
    readable: { kind: "table", columns: [...keys], item: list.item },
  };
}

/** @type {(identifiers: string[]) => Element[]} */
const identifiedBy = (identifiers) =>
  identifiers
    .flatMap((value) => selectAll(IDENTIFIERS.map((name) => `[${name}="${CSS.escape(value)}"]`).join()))
    .filter((one) => one.checkVisibility());

/** @type {(target: import("../find.js").Target) => Element[]} */
function meantBy(target) {
  const hit = target.point && elementAt(target.point.x, target.point.y);
  return target.point
    ? hit && hit.localName !== "iframe"
      ? [hit]
      : []
    : best(matchesOf(target)).filter((one) => one.checkVisibility());
}

/** @type {(sought: Sought, target?: import("../find.js").Target) => Element[]} */
export function findValues({ label, identifiers = [], path }, target) {
  const wanted = label || target?.name || target?.text;
  const labelled = [...holdersByLabel(document)].flatMap(([text, holders]) =>
    wanted && rankText(wanted, [text]) <= 2 ? holders : [],
  );
  if (target) return labelled.length ? labelled : [...new Set(meantBy(target).map(valueAt))];
  const atPath = holdersIn(document).filter(
    (one) => pathOf(one) === path && holdersByBuild(document).get(path + buildOf(one))?.length === 1,
  );
  return [...new Set([...labelled, ...identifiedBy(identifiers), ...atPath])].sort(
    (one, other) => positionOf(one) - positionOf(other),
  );
}

/** @type {(sought: Sought, target?: import("../find.js").Target) => List[]} */
export function findLists({ identifiers = [], item }, target) {
  const lists = target
    ? meantBy(target).flatMap((one) => listMeantBy(one) ?? [])
    : [
        ...(item ? listsOf(item) : listsIn(document)),
        ...identifiedBy(identifiers)
          .filter((one) => !textOf(one) || isShown(one))
          .map((one) => listAt(one, item)),
      ];
  return [...Map.groupBy(lists, ({ root }) => root).values()].map(([list]) => list);
}

/**
 * Gives nothing if the ref is another document's, or is stale.
 * @param {{ref: string, readable: {kind: string, item?: string}, from: any, locale?: string}} request
 * @returns {Promise<object | undefined>}
 */
export async function read({ ref, readable, from, locale: tag }) {
  const element = elementOf(ref);
  if (!element) return undefined;
  const locale = from === "last" ? {} : localeOf(element, tag);
  return {
    locale,
    ...(readable.kind === "table" ? await readRows(element, readable.item ?? "", from) : { value: valueOf(element) }),
  };
}
