// The page as a short outline with refs.

import { choicesOf, expandedOf, hasValue, iconOf, refOf } from "./describe.js";
import {
  attribute,
  childrenOf,
  descendants,
  holdsValue,
  isInline,
  isShown,
  showsContent,
  showsOwnText,
  textOf,
  tidy,
} from "./dom.js";
import { frameIn } from "./frames.js";
import { labelOf } from "./labels.js";
import {
  checkedOf,
  controlOfLabel,
  flag,
  inputType,
  isActionable,
  isControl,
  isDisabled,
  isInert,
  nameOf,
  roleOf,
  surfaceOf,
  words,
} from "./roles.js";
import { maskedValue } from "./secrets.js";

/** Starts a line that the host replaces with the outline of the frame whose id follows. */
const FRAME_MARK = "\u0001";
const GROUP_ROLES = words(
  "dialog alertdialog navigation table grid treegrid menu listbox tablist tree radiogroup alert",
);
const NAMED_GROUP_ROLES = words("form group region tabpanel search");
const MOST_LISTED = 20;

/**
 * A page's words must not pass for one of our refs.
 * @type {(text: string, limit?: number) => string}
 */
const plain = (text, limit = Infinity) => tidy(text, limit).replace(/\[((?:f\d+)?e\d+)\]/g, "($1)");

/** @type {(text: string) => string} */
const quoted = (text) => JSON.stringify(plain(text, 200));

/** @type {(element: Element, name: string) => string} */
function controlLine(element, name) {
  const role = roleOf(element);
  const type = inputType(element);
  const value = hasValue(element) ? maskedValue(element) : role === "combobox" ? textOf(element) : "";
  const others = element.localName === "select" ? choicesOf(element).filter((choice) => !choice.selected) : [];
  const listed = others.slice(0, MOST_LISTED).map((choice) => plain(choice.label, 60));
  const parts = [
    isControl(element) ? role : "clickable",
    name && quoted(name),
    `[${refOf(element)}]`,
    !name && plain(iconOf(element) || attribute(element, "name") || attribute(element, "href"), 40),
    /^(password|file|date|time|datetime-local|month|week|color)$/.test(type) && type,
    value && `= ${quoted(value)}`,
    listed.length > 0 &&
      `(or ${listed.join(", ")}${others.length > MOST_LISTED ? `, and ${others.length - MOST_LISTED} more` : ""})`,
    checkedOf(element) && "checked",
    flag(element, "aria-selected") && "selected",
    expandedOf(element) !== undefined && (expandedOf(element) ? "open" : "closed"),
    isDisabled(element) && "disabled",
    flag(element, "aria-invalid") && "invalid",
  ];
  return parts.filter(Boolean).join(" ");
}

/** Gathers lines. Inside a table's row, what would be lines are joined into one. */
class Outline {
  /** @type {string[]} */
  lines = [];
  text = "";
  indent = "";

  /** @param {boolean} controlsOnly */
  constructor(controlsOnly) {
    this.controlsOnly = controlsOnly;
  }

  endText() {
    const text = this.text && plain(this.text);
    if (text && !this.controlsOnly) this.lines.push(this.indent + text);
    this.text = "";
  }

  /** @param {string} line */
  add(line) {
    this.endText();
    this.lines.push(this.indent + line);
  }

  /** @param {Element} element @param {boolean} [muted] Its text is already said by a control's name. */
  addContent(element, muted = false) {
    const speaks = !muted && showsOwnText(element);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) this.addElement(child, muted);
      else if (speaks && child instanceof Text) this.text += child.data;
    }
  }

  /** @param {string} line @param {Element} element @param {boolean} muted */
  addGroup(line, element, muted) {
    this.add(line);
    const { length } = this.lines;
    this.indent += " ";
    this.addContent(element, muted);
    this.endText();
    this.indent = this.indent.slice(1);
    if (this.lines.length === length && !isActionable(element)) this.lines.pop();
  }

  /** @param {Element} row */
  addRow(row) {
    const cells = childrenOf(row)
      .filter((cell) => cell instanceof Element)
      .filter(showsContent)
      .map((cell) => {
        const inner = new Outline(false);
        inner.addElement(cell, false);
        inner.endText();
        return inner.lines.map((line) => line.trim()).join(" ");
      });
    const line = (isActionable(row) ? `[${refOf(row)}] ` : "") + cells.join("|");
    if (cells.some(Boolean) && (!this.controlsOnly || /\[\w+\]/.test(line))) this.add(line);
  }

  /** @param {Element} element @param {boolean} muted */
  addControl(element, muted) {
    const holdsMore =
      !holdsValue(element) &&
      descendants(element).some((inner) => isControl(inner) || (!isControl(element) && isActionable(inner)));
    if (!isControl(element) && (holdsMore || textOf(element).length > 200))
      return this.addGroup(controlLine(element, ""), element, muted);
    const name = nameOf(element) || labelOf(element);
    if (name && tidy(this.text) === name) this.text = "";
    const line = controlLine(element, name);
    return holdsMore ? this.addGroup(line, element, true) : this.add(line);
  }

  /** @param {Element} element @param {boolean} muted */
  addElement(element, muted) {
    if (!showsContent(element) && !(inputType(element) && surfaceOf(element))) return;
    const role = roleOf(element);
    if (role === "iframe") {
      if (isShown(element))
        this.add(`iframe ${quoted(nameOf(element))}\n${this.indent} ${FRAME_MARK}${frameIn(element) ?? ""}`);
    } else if (role === "row" && !element.querySelector("table, iframe, form, h1, h2")) {
      this.addRow(element);
    } else if (isActionable(element) && surfaceOf(element)) {
      this.addControl(element, muted);
    } else if (holdsValue(element)) {
      this.endText();
    } else if (role === "heading" && textOf(element)) {
      const hasControls = descendants(element).some(isActionable);
      const level = Number(element.localName[1]) || Number(attribute(element, "aria-level")) || 2;
      const line = `${"#".repeat(level)} ${plain(textOf(element))}`;
      if (hasControls) this.addGroup(line, element, true);
      else if (isShown(element)) this.add(line);
    } else if (role === "img") {
      if (!muted && nameOf(element) && !this.controlsOnly) this.add(`img ${quoted(nameOf(element))}`);
    } else if (
      GROUP_ROLES.has(role) ||
      (NAMED_GROUP_ROLES.has(role) && nameOf(element) && element.localName !== "details")
    ) {
      this.addGroup(nameOf(element) ? `${role} ${quoted(nameOf(element))}` : role, element, muted);
    } else {
      const control = controlOfLabel(element);
      const isSaid =
        /^(legend|caption)$/.test(element.localName) ||
        (control !== null &&
          surfaceOf(control) !== null &&
          !isInert(control) &&
          nameOf(control).includes(textOf(element)));
      const breaks = !isInline(element);
      if (breaks) this.endText();
      this.addContent(element, muted || isSaid);
      if (breaks) this.endText();
    }
  }
}

/** @type {(root: Element, controlsOnly: boolean) => string} */
export function outline(root, controlsOnly) {
  const result = new Outline(controlsOnly);
  result.addElement(root, false);
  result.endText();
  return result.lines.join("\n");
}
