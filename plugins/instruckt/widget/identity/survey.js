// Reads marks, rows and surroundings off the page. A survey remembers what it read, so it holds for one moment.
import { HOST_TAG, UNSTABLE_NAME } from "../anchor.js";
import { shorten } from "../dom.js";
import { holdsSecret } from "../secrets.js";

const TABLE_ROW = "tr, [role=row]";
const ROW = `${TABLE_ROW}, li, option, [role=listitem], [role=option], [role^=menuitem], [role=tab], [role=treeitem]`;
const HEADER = "th, [role=columnheader]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
export const HEADING = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";
export const POPUP =
  "dialog, [popover], [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=tooltip]";
/** Their words are the app's own, and not those of a record that it shows. */
export const CAPTIONED = "button, label, legend, summary, input, select, textarea, [role=button]";
const SILENT = new Set(["script", "style", "noscript", "template", "textarea", "head", HOST_TAG]);
const NAMES = ["id", "data-testid", "data-test", "data-cy", "name", "for"];
const MOST_MARKS = 12;
const LEAD_IN = 3;
/** How many siblings on each side are looked at. */
const REACH = 40;

/**
 * @template Key, Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
function remembered(compute) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

/**
 * The tags of an element and of two levels within it.
 * @param {Element} element
 * @returns {string}
 */
function buildOf(element, depth = 2) {
  const children = depth && element.childElementCount <= MOST_MARKS ? [...element.children] : [];
  return `${element.localName}(${children.map((child) => buildOf(child, depth - 1))})`;
}

/**
 * An element and those around it in its document or shadow root, up to a menu or a dialog.
 * @param {Element} element
 */
export function lineOf(element) {
  const line = [];
  for (let /** @type {Element | null} */ next = element; next; next = next.parentElement) {
    line.push(next);
    if (next.matches(`${POPUP}, body`)) break;
  }
  return line;
}

/**
 * As `lineOf`, with the row whose details a table row spreads out, which stands before that and has more cells.
 * @param {Element} element
 */
export function ownersOf(element) {
  return lineOf(element).flatMap((outer) => {
    const before = outer.previousElementSibling;
    const isDetail = outer.matches(TABLE_ROW) && outer.querySelector(":scope > [colspan]:not([colspan='1'])");
    return isDetail && before && before.childElementCount > outer.childElementCount ? [outer, before] : [outer];
  });
}

/** @param {Element} element */
const isHeaderRow = (element) =>
  element.matches(TABLE_ROW) && !element.querySelector("td, [role$=cell]") && element.querySelector(HEADER) !== null;

/** @param {Element} element */
export function namesOf(element) {
  const names = NAMES.map((name) => [name, element.getAttribute(name) ?? ""]);
  return Object.fromEntries(names.filter(([name, value]) => value && !(name === "id" && UNSTABLE_NAME.test(value))));
}

export class Survey {
  /** @param {(text: string) => string} [masked] Takes secrets out of what will be stored. */
  constructor(masked = (text) => text) {
    this.masked = masked;
  }

  /**
   * What an element shows by itself, without its children.
   * @type {(element: Element) => string[]}
   */
  ownMarksOf = remembered((element) => {
    let text = "";
    for (let node = element.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) text += node.nodeValue;
    }
    if (!text.trim() && element.hasAttributes()) {
      const name = ["aria-label", "alt", "placeholder", "title"].map((it) => element.getAttribute(it)).find(Boolean);
      if (name && !element.textContent?.trim()) text = name;
    }
    const link = element.localName === "a" ? element.getAttribute("href")?.split("?")[0] : "";
    return [text, link ?? ""].filter((mark) => mark.trim()).map((mark) => shorten(this.masked(mark), 80));
  });

  /**
   * @param {Element} element
   * @param {(inner: Element) => boolean} isSkipped
   * @param {(inner: Element) => string[]} [marksOf]
   * @param {string[]} [marks]
   */
  collect(element, isSkipped, marksOf = this.ownMarksOf, marks = []) {
    if (SILENT.has(element.localName)) return marks;
    marks.push(...marksOf(element));
    for (let child = element.firstElementChild; child && marks.length < MOST_MARKS; child = child.nextElementSibling) {
      if (!isSkipped(child)) this.collect(child, isSkipped, marksOf, marks);
    }
    return marks;
  }

  /**
   * The first marks of an element. The rows within it come and go, and so are left out.
   * @type {(element: Element) => string[]}
   */
  marksOf = remembered((element) => this.collect(element, (inner) => inner.matches(ROW) && this.hasLike(inner)));

  /**
   * The first marks of a row, with what its text fields hold: in a grid of fields, nothing else tells rows apart.
   * @type {(row: Element) => string[]}
   */
  rowMarksOf = remembered((row) =>
    this.collect(
      row,
      (inner) => inner.matches(`${TABLE_ROW}, ${POPUP}`),
      (inner) => {
        const { type, value } = /** @type {HTMLInputElement} */ (inner);
        const isTold = inner.localName === "input" && /^(text|email)$/.test(type) && value && !holdsSecret(inner);
        return isTold ? [shorten(this.masked(value), 80)] : this.ownMarksOf(inner);
      },
    ),
  );

  /** @type {(element: Element) => string} */
  kindOf = remembered((element) =>
    element.matches(ROW) ? element.localName : `${element.classList[0]} ${buildOf(element)}`,
  );

  /** @type {(parent: ParentNode) => Map<string, Element[]>} */
  kindsIn = remembered((parent) => Map.groupBy(parent.children, this.kindOf));

  /**
   * The siblings that are built as an element is, and itself.
   * @param {Element} element
   */
  likesOf(element) {
    return (element.parentNode && this.kindsIn(element.parentNode).get(this.kindOf(element))) ?? [element];
  }

  /** @param {Element} element */
  hasLike(element) {
    return this.likesOf(element).length > 1;
  }

  /**
   * Whether an element is one record or choice of several, by its role or by being repeated.
   * @type {(element: Element) => boolean}
   */
  isRow = remembered(
    (element) =>
      (element.matches(ROW) && !isHeaderRow(element)) ||
      (element.childElementCount > 0 &&
        !element.matches(`${TABLE_ROW}, ${CELL}, ${POPUP}, [role=tabpanel], body`) &&
        !element.parentElement?.matches(TABLE_ROW) &&
        this.hasLike(element) &&
        this.rowMarksOf(element).length > 1),
  );

  /**
   * The marks of a row that none of its like nearby has.
   * @param {Element} row
   */
  tellingOf(row) {
    const likes = this.likesOf(row);
    const index = likes.indexOf(row);
    const others = likes.slice(Math.max(0, index - REACH), index + REACH).filter((other) => other !== row);
    const shared = new Set(others.flatMap(this.rowMarksOf));
    return this.rowMarksOf(row).filter((mark) => !shared.has(mark));
  }

  /** @param {Element} row */
  neighboursOf(row) {
    const likes = this.likesOf(row);
    const index = likes.indexOf(row);
    return /** @type {(Element | undefined)[]} */ ([likes[index - 1], likes[index + 1]]);
  }

  /**
   * The headers of the table that a row is in, or of the one that stands still above that.
   * @type {(row: Element) => string[]}
   */
  columnsOf = remembered((row) => {
    const table = row.closest("table, [role=table], [role$=grid]");
    const header =
      table &&
      lineOf(table)
        .slice(0, 6)
        .map((outer) => outer.querySelector(HEADER))
        .find(Boolean);
    const cells = header?.closest(TABLE_ROW)?.querySelectorAll(CELL) ?? [];
    return cells.length < row.childElementCount ? [] : [...cells].map((cell) => this.marksOf(cell)[0] ?? "");
  });

  /**
   * Where an element stands in a row.
   * @param {Element} element
   * @param {Element} row
   * @returns {{ column?: import("./types.js").Column, path: number[] }}
   */
  placeIn(element, row) {
    const path = [];
    for (let next = element; next !== row && next.parentElement; next = next.parentElement) {
      if (next.matches(CELL)) {
        const index = [...row.querySelectorAll(CELL)].indexOf(next);
        return { column: { name: this.columnsOf(row)[index] ?? "", index }, path };
      }
      path.unshift([...next.parentElement.children].indexOf(next));
    }
    return { path };
  }

  /**
   * The marks beside an element, nearest first, from the smallest part of the page that has enough of them.
   * @param {Element} element
   * @param {number} enough
   * @param {Set<string>} [captions] Gets those of them that are on buttons and labels.
   */
  around(element, enough, captions) {
    const marksOf = (/** @type {Element} */ other) => {
      if (captions && other.closest(CAPTIONED)) for (const mark of this.ownMarksOf(other)) captions.add(mark);
      return this.ownMarksOf(other);
    };
    const isShown = element.checkVisibility();
    const isSkipped = (/** @type {Element} */ other) =>
      this.isRow(other) || other.matches(`${POPUP}, [role=tabpanel]`) || (isShown && !other.checkVisibility());
    const marks = [];
    for (const inner of lineOf(element)) {
      if (marks.length >= enough || inner.matches(`${POPUP}, body`)) break;
      marks.push(...(inner.parentElement ? this.ownMarksOf(inner.parentElement) : []));
      let sides = [inner.previousElementSibling, inner.nextElementSibling];
      for (let distance = 0; distance < REACH && marks.length < 2 * enough; distance++) {
        for (const side of sides) if (side && !isSkipped(side)) marks.push(...this.collect(side, isSkipped, marksOf));
        sides = [sides[0]?.previousElementSibling ?? null, sides[1]?.nextElementSibling ?? null];
      }
    }
    return marks;
  }

  /**
   * The last few words before an element in the smallest part of the page that has any: a question before its answers,
   * or a record before its buttons.
   * @param {Element} element
   */
  leadInOf(element) {
    const isShown = element.checkVisibility();
    const isSkipped = (/** @type {Element} */ other) =>
      this.isRow(other) || other.matches(`${POPUP}, ${CAPTIONED}, nav`) || (isShown && !other.checkVisibility());
    for (const inner of lineOf(element).slice(0, -1)) {
      const marks = [...(inner.parentElement ? this.ownMarksOf(inner.parentElement) : [])];
      let before = inner.previousElementSibling;
      for (let distance = 0; before && distance < REACH && marks.length < LEAD_IN; distance++) {
        if (!isSkipped(before)) marks.unshift(...this.collect(before, isSkipped));
        before = before.previousElementSibling;
      }
      if (marks.length) return marks.slice(-LEAD_IN);
    }
    return [];
  }

  /**
   * The name of the tab whose content an element is. Where no panel is marked, that is all which follows the tabs.
   * @param {Element} element
   */
  tabOf(element) {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const panel = element.closest("[role=tabpanel]");
    const own = panel && (root.getElementById(panel.getAttribute("aria-labelledby") ?? "") ?? panel.ariaLabel);
    if (typeof own === "string") return own;
    const isAbove = (/** @type {Element} */ tab) =>
      (panel || !root.getElementById(tab.getAttribute("aria-controls") ?? "")) &&
      tab.closest(POPUP) === element.closest(POPUP) &&
      !tab.closest("[role=tablist]")?.contains(element) &&
      tab.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING;
    const tab = own ?? [...root.querySelectorAll("[role=tab][aria-selected=true]")].findLast(isAbove);
    // Its words alone: a count in a tab's name changes.
    return tab && this.marksOf(tab)[0]?.replace(/\s*\(\d+\)$/, "");
  }

  /**
   * The heading that an element stands under. One that holds the element, or is held by it, is its own business.
   * @param {Element} element
   */
  headingOf(element) {
    if (element.closest(HEADING)) return undefined;
    const isBefore = (/** @type {Element} */ heading) =>
      heading.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING &&
      (!heading.matches("legend, caption") || heading.parentElement?.contains(element)) &&
      heading.checkVisibility() &&
      !lineOf(heading).some(this.isRow);
    for (const outer of lineOf(element).slice(1)) {
      const heading = [...outer.querySelectorAll(HEADING)].findLast(isBefore);
      if (heading) return this.marksOf(heading).join(" ");
    }
    return undefined;
  }

  /**
   * The elements of a document or shadow root by their own marks.
   * @type {(root: ParentNode) => Map<string, Element[]>}
   */
  holdersIn = remembered((root) => {
    const holders = new Map();
    for (const element of root.querySelectorAll("*")) {
      if (SILENT.has(element.localName)) continue;
      for (const mark of this.ownMarksOf(element)) holders.get(mark)?.push(element) ?? holders.set(mark, [element]);
    }
    return holders;
  });
}
