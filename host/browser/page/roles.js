// What an element is and what it is called, after ARIA in HTML and the accessible name computation.

import { segmentsOf } from "./controls/segments.js";
import { editorOfSink, sinkOfEditor } from "./controls/sinks.js";
import {
  attribute,
  boxOf,
  childrenOf,
  closest,
  descendants,
  elementAt,
  holds,
  holdsValue,
  isEditor,
  isInline,
  isRendered,
  isShown,
  isUnseen,
  parentOf,
  referenced,
  remembered,
  selectAll,
  styleOf,
  TEXT_LIMIT,
  textOf,
  tidy,
} from "./dom.js";
import { veilOver } from "./veils.js";

/** @type {(text: string) => Set<string>} */
export const words = (text) => new Set(text.split(/\s+/));

/** @type {(text: string) => Map<string, string>} */
const pairs = (text) => new Map(text.split(/\s+/).map((pair) => /** @type {[string, string]} */ (pair.split(":"))));

const TAG_ROLES = pairs(`article:article aside:complementary button:button details:group dialog:dialog fieldset:group
  figure:figure footer:contentinfo form:form h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading
  header:banner hr:separator iframe:iframe frame:iframe img:img li:listitem main:main menu:list meter:meter
  nav:navigation ol:list optgroup:group option:option output:status p:paragraph progress:progressbar search:search
  summary:button table:table td:cell textarea:textbox tr:row ul:list`);
const INPUT_ROLES = pairs(`button:button checkbox:checkbox file:button hidden:generic image:button number:spinbutton
  radio:radio range:slider reset:button search:searchbox submit:button`);
const TABLE_PART_ROLES = pairs("caption:caption tbody:rowgroup tfoot:rowgroup thead:rowgroup");
/** A header or footer in one of these is that part's, and not the page's. */
const SECTIONING = `article, aside, main, nav, section,
  [role=article], [role=complementary], [role=main], [role=navigation], [role=region]`;
const CONTROL_ROLES = words(`button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio
  searchbox slider spinbutton switch tab textbox treeitem`);
const NAMED_BY_CONTENT = words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);
const TICK_ROLES = words("checkbox radio switch menuitemcheckbox menuitemradio");
const UNTYPED_INPUTS = words("button checkbox file hidden image radio reset submit");
const CAPTIONS = pairs("fieldset:legend table:caption figure:figcaption svg:title details:summary");

/** @type {(element: Element) => string} */
export const inputType = (element) => (element instanceof HTMLInputElement ? element.type : "");

/**
 * The role by an element's own tag and attributes. Containers go by it, and older stored targets hold it.
 * @type {(element: Element) => string}
 */
export const basicRoleOf = remembered((element) => {
  const [given] = attribute(element, "role").trim().toLowerCase().split(/\s+/);
  if (given && given !== "none" && given !== "presentation") return given === "image" ? "img" : given;
  const tag = element.localName;
  if (tag === "input")
    return element.hasAttribute("list") ? "combobox" : (INPUT_ROLES.get(inputType(element)) ?? "textbox");
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : "generic";
  if (isEditor(element)) return "textbox";
  if (given && tag !== "button") return "generic";
  if (tag === "th") return element.parentElement?.querySelector(":scope > td") ? "rowheader" : "columnheader";
  if (tag === "section" && element.matches("[aria-label], [aria-labelledby]")) return "region";
  return TAG_ROLES.get(tag) ?? "generic";
});

/**
 * The role of a part of the page's structure, where HTML gives it a more exact one than the basic role.
 * @type {(element: Element) => string | undefined}
 */
function structuralRoleOf(element) {
  const tag = element.localName;
  if (tag === "section") return authoredName(element) ? undefined : "generic";
  if (tag !== "header" && tag !== "footer") return TABLE_PART_ROLES.get(tag);
  return closest(parentOf(element), (outer) => outer.matches(SECTIONING)) ? `section${tag}` : undefined;
}

/** @type {(element: Element) => string} */
export const roleOf = remembered((element) => {
  const structural = !element.hasAttribute("role") && !isEditor(element) && structuralRoleOf(element);
  return structural || (basicRoleOf(element) === "generic" && segmentsOf(element) ? "group" : basicRoleOf(element));
});

/** @type {(element: Element) => boolean} */
export const isControl = (element) =>
  CONTROL_ROLES.has(roleOf(element)) || element.localName === "select" || segmentsOf(element) !== undefined;

/** @type {(element: Element) => boolean} */
export const isTick = (element) => TICK_ROLES.has(roleOf(element)) || /^(checkbox|radio)$/.test(inputType(element));

/** @type {(element: Element) => boolean} */
export const takesText = (element) =>
  element.localName === "input"
    ? !UNTYPED_INPUTS.has(inputType(element))
    : element.localName === "textarea" || isEditor(element);

/** @type {(element: Element) => boolean} */
export const takesValue = (element) =>
  takesText(element) || /^(slider|spinbutton)$/.test(roleOf(element)) || segmentsOf(element) !== undefined;

/** @type {(element: Element) => boolean} */
export const isField = (element) =>
  takesValue(element) ||
  isTick(element) ||
  inputType(element) === "file" ||
  /^(combobox|listbox)$/.test(roleOf(element));

/**
 * Whether an element that is no control looks as if it could be clicked or dragged.
 * @type {(element: Element) => boolean}
 */
export const looksClickable = remembered((element) => {
  const parent = parentOf(element);
  if (!parent || element === document.body || controlOfLabel(element)) return false;
  if (element.matches("[onclick], [ondblclick], [onmousedown], [ondrop], [draggable=true], [aria-haspopup]"))
    return true;
  const { cursor } = styleOf(element);
  if (/^(pointer|grab|move)$/.test(cursor) && styleOf(parent).cursor !== cursor) return true;
  return attribute(element, "tabindex") === "0" && textOf(element).length < 80 && !descendants(element).some(isControl);
});

/** @type {(element: Element) => boolean} */
export const isActionable = (element) =>
  isControl(element) ||
  (looksClickable(element) && !closest(parentOf(element), (outer) => /^(button|link)$/.test(roleOf(outer))));

/** @type {(element: Element) => Element | null} */
export const controlOfLabel = (element) => (element instanceof HTMLLabelElement ? element.control : null);

/**
 * What a click on a node is meant for.
 * @type {(node: Node | null) => Element | null}
 */
export function controlAround(node) {
  const found = closest(node, (element) => isActionable(element) || controlOfLabel(element) || sinkOfEditor(element));
  return found && (controlOfLabel(found) ?? sinkOfEditor(found) ?? found);
}

/** @type {(root: Document) => Map<Element | null, Element[]>} */
const labelsByControl = remembered(() => Map.groupBy(selectAll("label"), controlOfLabel));

/** @type {(element: Element) => Element[]} */
export const labelsOf = (element) => ("labels" in element && labelsByControl(document).get(element)) || [];

/**
 * What a person sees of an element and clicks: itself, the label that stands in for a tick or a file input, or the code
 * editor that it takes the keys for.
 * @type {(element: Element) => Element | null}
 */
export function surfaceOf(element) {
  if (editorOfSink(element)) return editorOfSink(element);
  const label = /^(checkbox|radio|file)$/.test(inputType(element)) ? labelsOf(element).find(isShown) : undefined;
  if (veilOver(label ?? element)) return null;
  if (!isShown(element)) return label ?? null;
  const box = boxOf(element);
  return label && (box.width <= 2 || box.right < 0 || styleOf(element).pointerEvents === "none") ? label : element;
}

/** @type {(root: Element, without?: Element) => string} */
function contentName(root, without) {
  const everything = !isRendered(root) || styleOf(root).visibility !== "visible";
  let name = "";
  /** @param {Element} element */
  const visit = (element) => {
    for (const child of childrenOf(element)) {
      if (name.length > 4 * TEXT_LIMIT) return;
      if (child instanceof Text) name += child.data.replace(/\s+/g, " ");
      if (!(child instanceof Element) || child === without || isUnseen(child) || holdsValue(child)) continue;
      if (attribute(child, "aria-hidden") === "true" || /^(group|menu)$/.test(basicRoleOf(child))) continue;
      if (!everything && (!isRendered(child) || styleOf(child).visibility !== "visible")) continue;
      const own = attribute(child, "aria-label").trim() || attribute(child, "alt") || captionOf(child);
      const gap = own || !isInline(child) ? " " : "";
      name += gap + own;
      if (!own) visit(child);
      name += gap;
    }
  };
  visit(root);
  return tidy(name);
}

/** @type {(element: Element) => string} */
function captionOf(element) {
  const tag = CAPTIONS.get(element.localName);
  const caption = tag && element.querySelector(`:scope > ${tag}`);
  return caption ? contentName(caption) : "";
}

/** @type {(element: Element) => string} */
function generatedText(element) {
  const texts = ["::before", "::after"].map(
    (part) => /^"(.*)"$/.exec(getComputedStyle(element, part).content)?.[1] ?? "",
  );
  return texts.join(" ").replace(/\p{Co}/gu, "");
}

/** @type {(element: Element) => string} */
function nativeName(element) {
  const type = inputType(element);
  if (/^(button|submit|reset)$/.test(type)) {
    return element.getAttribute("value") ?? (type === "submit" ? "Submit" : type === "reset" ? "Reset" : "");
  }
  const labels = labelsOf(element).map((label) => contentName(label, element));
  return labels.join(" ").trim() || attribute(element, "alt") || captionOf(element);
}

/** @type {(element: Element) => string} */
function authoredName(element) {
  const labelling = referenced(element, "aria-labelledby");
  return (
    tidy(labelling.map((label) => attribute(label, "aria-label") || contentName(label)).join(" ")) ||
    tidy(attribute(element, "aria-label"))
  );
}

/** @type {(element: Element) => string} */
export const nameOf = remembered((element) => {
  const given = authoredName(element) || tidy(nativeName(element));
  if (given) return given;
  const byContent =
    !holdsValue(element) && (NAMED_BY_CONTENT.has(roleOf(element)) || (!isField(element) && looksClickable(element)));
  const hint = ["title", "placeholder", "aria-placeholder", "data-placeholder"]
    .map((name) => attribute(element, name))
    .find(Boolean);
  if (!byContent) return tidy(hint ?? "");
  const inner = () => element.querySelector("[title]")?.getAttribute("title");
  return contentName(element) || tidy(hint || inner() || generatedText(element)) || textOf(element);
});

/** @type {(element: Element) => boolean} */
export const isDisabled = (element) =>
  element.matches(":disabled") || closest(element, (outer) => attribute(outer, "aria-disabled") === "true") !== null;

/** @type {(element: Element) => boolean} */
export const isOnTop = (element) => {
  const box = boxOf(element);
  return holds(element, elementAt(box.x + box.width / 2, box.y + box.height / 2));
};

/**
 * The dialog that keeps the rest of the page from being used. A banner that only calls itself modal is not one.
 * @type {(root: Document) => Element | undefined}
 */
const modalOf = remembered(() => {
  const native = selectAll("dialog:modal").at(-1);
  const declared = selectAll("[aria-modal=true]").findLast(isShown);
  if (native || !declared) return native;
  const edges = [elementAt(2, innerHeight / 2), elementAt(innerWidth / 2, 2)];
  return edges.every((edge) => closest(edge, (outer) => styleOf(outer).position === "fixed")) ? declared : undefined;
});

/** @type {(element: Element) => boolean} */
export function isInert(element) {
  const modal = modalOf(document);
  if (modal && !holds(modal, element)) return !isOnTop(element);
  return (
    closest(element, (outer) => outer.hasAttribute("inert") || attribute(outer, "aria-hidden") === "true") !== null
  );
}

/** @type {(element: Element, name: string) => boolean | undefined} */
export const flag = (element, name) => (element.hasAttribute(name) ? attribute(element, name) === "true" : undefined);

/** @type {(element: Element) => boolean | undefined} */
export function checkedOf(element) {
  if (element instanceof HTMLInputElement && isTick(element)) return element.checked;
  return flag(element, "aria-checked") ?? flag(element, "aria-pressed") ?? (isTick(element) ? false : undefined);
}

/** @type {(element: Element) => boolean} */
export const submits = (element) =>
  (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
  element.form !== null &&
  /^(submit|image)$/.test(element.type);
