// What a field is called by the text around it, and how far that text can be trusted to be its label.

import { editorOfSink } from "./controls/sinks.js";
import {
  attribute,
  boxOf,
  childrenOf,
  closest,
  descendants,
  holds,
  holdsValue,
  isEditor,
  isShown,
  neighbourWithText,
  parentOf,
  piecesOf,
  referenced,
  remembered,
  selectAll,
  showsContent,
  styleOf,
  textBeside,
  textOf,
  tidy,
} from "./dom.js";
import { controlOfLabel, isControl, isField, isTick, labelsOf, nameOf, roleOf, takesText } from "./roles.js";

/**
 * @typedef {{text: string, kind?: "caption" | "nearby"}} Label With no kind, the markup ties it to its field.
 * @typedef {{text: string, holder: Element, box: DOMRect}} Run A text beside a field.
 */

/** How many wrappers a widget puts around its field. */
const MOST_WRAPPERS = 4;
const NO_LABEL = { text: "" };

/** @type {(element: Element) => Element[]} */
function wrappersOf(element) {
  const wrappers = [];
  for (let outer = parentOf(element); outer && wrappers.length < MOST_WRAPPERS; outer = parentOf(outer)) {
    if (outer === document.body || /^(cell|gridcell|listitem|form)$/.test(roleOf(outer))) break;
    wrappers.push(outer);
  }
  return wrappers;
}

/** @type {(field: Element) => boolean} */
const isPutAway = (field) => !isShown(field) || boxOf(field).width <= 2 || attribute(field, "aria-hidden") === "true";

/** @type {(root: Element) => Element[]} */
const fieldsIn = remembered((root) =>
  descendants(root).filter((inner) => isField(inner) && !isTick(inner) && !isPutAway(inner)),
);

/** @type {(element: Element) => boolean} */
const hasBorder = (element) =>
  parseFloat(styleOf(element).borderBottomWidth) > 0 || styleOf(element).boxShadow !== "none";

/** @type {(node: Node, side: "previousSibling" | "nextSibling") => Text | undefined} */
function nearestText(node, side) {
  if (node instanceof Text) return tidy(node.data) ? node : undefined;
  if (!(node instanceof Element) || !showsContent(node) || holdsValue(node)) return undefined;
  for (const child of side === "nextSibling" ? childrenOf(node) : childrenOf(node).reverse()) {
    const text = nearestText(child, side);
    if (text) return text;
  }
  return undefined;
}

/** @type {(element: Element, side: "previousSibling" | "nextSibling") => Run | undefined} */
function runBeside(element, side) {
  const neighbour = neighbourWithText(element, side);
  const node = neighbour && nearestText(neighbour, side);
  const holder = node && parentOf(node);
  // What is announced to a screen reader tells of the field's state.
  if (!node || !holder || holder.closest("[role=log]")) return undefined;
  const range = new Range();
  range.selectNode(node);
  return { text: textBeside(element, side), holder, box: range.getBoundingClientRect() };
}

/** @type {(run: Run | undefined) => boolean} */
const isMarkedAsLabel = (run) =>
  Boolean(run && closest(run.holder, (outer) => outer.localName === "label" && !controlOfLabel(outer)));

/**
 * Whether a text has a job of its own, as a heading, a control's name or another field's label.
 * @type {(run: Run, field: Element) => boolean}
 */
const isTaken = ({ holder }, field) =>
  Boolean(
    closest(
      holder,
      (outer) => (isControl(outer) || roleOf(outer) === "heading" || controlOfLabel(outer)) && !holds(outer, field),
    ),
  );

/** @type {(field: Element) => Run | undefined} */
const runBelow = remembered((field) => {
  const run = runBeside(field, "nextSibling");
  if (!run || isTaken(run, field)) return undefined;
  const box = boxOf(field);
  return run.box.left < box.right && run.box.bottom > box.top && run.box.top < box.bottom + 24 ? run : undefined;
});

/**
 * A text between two fields could be either's, so the whole group decides.
 * @type {(group: Element) => boolean}
 */
const hasLabelsBelow = remembered((group) => {
  const fields = fieldsIn(group);
  if (!fields.length || !fields.every(runBelow)) return false;
  const before = fields.map((field) => runBeside(field, "previousSibling"));
  const lacksOne = before.some((run, index) => !run || isTaken(run, fields[index]));
  return lacksOne || (!isMarkedAsLabel(before[0]) && fields.map(runBelow).every(isMarkedAsLabel));
});

/** @type {(field: Element) => Run | undefined} */
function labelBelow(field) {
  const run = runBelow(field);
  if (!run) return undefined;
  const around = [...wrappersOf(field), closest(field, (outer) => outer.matches("form, body"))];
  const group = around.find((outer) => outer && fieldsIn(outer).length > 1) ?? parentOf(field);
  return group && hasLabelsBelow(group) ? run : undefined;
}

/**
 * Whether a text is set as a field's label, though no attribute says so.
 * @type {(run: Run, field: Element) => boolean}
 */
function isCaption(run, field) {
  const record = closest(field, (outer) => /^(row|listitem|article)$/.test(roleOf(outer)));
  if (isMarkedAsLabel(run) || run.holder.closest("dt, legend") || (record && holds(record, run.holder))) return true;
  if (isTaken(run, field) || /^\d/.test(run.text)) return false;
  const box = boxOf(field);
  const middle = run.box.top + run.box.height / 2;
  return /[:：*]$/.test(run.text) || (middle > box.top && middle < box.bottom);
}

/** @type {(field: Element) => string} */
const keysOf = (field) =>
  `${attribute(field, "name")}\n${attribute(field, "placeholder")}`.trim() || attribute(field, "id");

/** @type {(root: Document) => Map<string, Element[]>} */
const fieldsByKeys = remembered(() =>
  Map.groupBy(selectAll("input, textarea, select, [contenteditable]").filter(isShown), keysOf),
);

/**
 * Without a name, a placeholder or an id of its own, a field has only the text near it to be known by.
 * @type {(field: Element) => boolean}
 */
const hasOwnKeys = (field) => keysOf(field) !== "" && (fieldsByKeys(document).get(keysOf(field))?.length ?? 1) === 1;

/**
 * The labels that the markup gives, without the part of the element that shows its value.
 * @type {(element: Element) => string}
 */
function ownLabel(element) {
  const labels = [...labelsOf(element), ...referenced(element, "aria-labelledby")];
  const outside = [...new Set(labels)].filter((label) => !holds(element, label));
  return tidy(outside.flatMap((label) => piecesOf(label, { skip: (inner) => inner === element })).join(" "));
}

/**
 * The native field, out of sight, that a drawn list stands in for.
 * @type {(list: Element) => Element | undefined}
 */
export const nativeFieldOf = remembered((list) => {
  const levels = [list, ...wrappersOf(list).filter((outer) => textOf(outer) === textOf(list))];
  for (const level of levels) {
    const beside = [level.previousElementSibling, level.nextElementSibling].flatMap((one) =>
      one?.matches("select, input:not([type=hidden], [type=checkbox], [type=radio], [type=file])") && isPutAway(one)
        ? [one]
        : [],
    );
    const agrees = (/** @type {Element} */ one) =>
      one instanceof HTMLSelectElement && tidy(one.selectedOptions[0]?.label ?? "") === textOf(list);
    if (beside.length) return beside.find(agrees) ?? beside[0];
  }
  return [...list.querySelectorAll("select")].find(isPutAway);
});

/**
 * Whether an element opens a list or a picker, and its text is what was chosen there.
 * @type {(element: Element) => boolean}
 */
export const showsValue = remembered((element) => {
  if (holdsValue(element)) return false;
  const popup = attribute(element, "aria-haspopup");
  if (roleOf(element) === "combobox" || popup === "listbox") return true;
  if (!popup || popup === "false" || !textOf(element)) return false;
  return ownLabel(element) !== "" || isMarkedAsLabel(runBeside(element, "previousSibling"));
});

/** @type {(list: Element) => Label} */
function labelOfList(list) {
  const [native, shown, given] = [nativeFieldOf(list), textOf(list), tidy(attribute(list, "aria-label"))];
  const withoutValue = shown && given.endsWith(shown) ? given.slice(0, -shown.length).replace(/[\s:,–-]+$/, "") : given;
  const text = ownLabel(list) || withoutValue || (native && (ownLabel(native) || attribute(native, "aria-label")));
  if (text) return { text };
  const run = runBeside(list, "previousSibling") ?? (native && runBeside(native, "previousSibling"));
  if (!run || isTaken(run, list)) return NO_LABEL;
  return { text: run.text, kind: isCaption(run, list) ? "caption" : "nearby" };
}

/**
 * The label of the field that a button with only a picture is a part of, as the one that opens a calendar is.
 * @type {(button: Element) => string}
 */
function labelOfAdorned(button) {
  if (roleOf(button) !== "button" || textOf(button)) return "";
  const fits = (/** @type {Element} */ outer) => boxOf(outer).height <= 2 * boxOf(button).height;
  const frame = wrappersOf(button).find((outer) => fits(outer) && fieldsIn(outer).length);
  if (!frame) return "";
  if (roleOf(frame) === "group") return nameOf(frame);
  const [field, ...others] = fieldsIn(frame);
  const isInside = labelsOf(field).some((label) => holds(frame, label));
  return others.length || !takesText(field) || hasBorder(field) || isInside ? "" : ownLabel(field);
}

/**
 * What a person sees as the field. The box that is drawn around a list's input also shows what was chosen, and an
 * editor begins at its toolbar.
 * @type {(field: Element) => Element}
 */
function outlineOf(field) {
  const before = [field, ...wrappersOf(field)].map((one) => one.previousElementSibling).find(Boolean);
  const isToolbar = before && before.querySelectorAll("button").length > 2 && !fieldsIn(before).some(takesText);
  if (isToolbar && isEditor(field)) return before;
  if (roleOf(field) !== "combobox" || field.localName !== "input" || hasBorder(field)) return field;
  const isOwn = (/** @type {Element} */ outer) =>
    fieldsIn(outer).length <= 1 && boxOf(outer).height < 100 && !outer.querySelector("label");
  return wrappersOf(field).filter(isOwn).find(hasBorder) ?? field;
}

/** @type {(element: Element) => Label} */
export const labellingOf = remembered((element) => {
  if (showsValue(element)) return labelOfList(element);
  if (!isField(element)) return { text: labelOfAdorned(element) };
  const text = ownLabel(element);
  if (text) return { text };
  if (isTick(element))
    return { text: textOf(element) || textBeside(element, "nextSibling") || textBeside(element, "previousSibling") };
  const outline = editorOfSink(element) ?? outlineOf(element);
  const run = labelBelow(element) ?? runBeside(outline, "previousSibling");
  if (!run)
    return outline === element || editorOfSink(element) || isEditor(element) ? NO_LABEL : { text: "", kind: "caption" };
  return { text: run.text, kind: isCaption(run, outline) || !hasOwnKeys(element) ? "caption" : "nearby" };
});

/**
 * A field's visible label.
 * @type {(element: Element) => string}
 */
export const labelOf = (element) => (isField(element) ? labellingOf(element).text : "");
