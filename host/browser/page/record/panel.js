// Shows what would be read, and takes its name, its types and its next page.

import { describe } from "../describe.js";
import { forget } from "../dom.js";
import { nextPageOf } from "../read/pagers.js";
import { labelOfValue, valueOf } from "../read/values.js";
import { nameOf } from "../roles.js";
import { make } from "./badge.js";
import { reportListRead, reportValueRead, sampleOf } from "./readings.js";

/** @typedef {import("../read/lists.js").List} List */
/** @typedef {{holder?: Element, part?: string, list?: List}} Offer What the person may have meant by a click. */

const TYPES = ["text", "number", "money", "date"];
const PREVIEWED = 4;

export class Panel {
  element = make("div.panel");
  name = Object.assign(document.createElement("input"), { ariaLabel: "Name", maxLength: 64, spellcheck: false });
  /** By column. A value's is under the empty key. @type {Record<string, string>} */
  types = {};
  /** @type {Element | undefined} */
  next;

  /**
   * @param {Offer} offer
   * @param {{redraw: () => void, pointAtNext: () => void, end: () => void}} owner
   */
  constructor(offer, owner) {
    this.offer = offer;
    this.owner = owner;
    this.next = offer.list && nextPageOf(offer.list);
    /** @type {"part" | "value" | "list"} */
    this.choice = offer.list ? "list" : offer.part ? "part" : "value";
    this.element.role = "dialog";
    this.element.ariaLabel = "Read from the page";
  }

  /** What is outlined on the page. */
  get marked() {
    return this.choice === "list" ? [this.offer.list?.root, this.next] : [this.offer.holder];
  }

  /** @type {(text: string, isOn: boolean, command: () => void) => HTMLElement} */
  toggle(text, isOn, command) {
    const button = make("button", [text], () => (command(), this.owner.redraw()));
    button.ariaPressed = String(isOn);
    return button;
  }

  /** @param {List} list */
  tableOf(list) {
    const { columns, rows } = sampleOf(list, PREVIEWED);
    const header = (/** @type {{key: string, name: string}} */ { key, name }) => {
      const type = this.types[key] ?? TYPES[0];
      const turn = () => (this.types[key] = TYPES[(TYPES.indexOf(type) + 1) % TYPES.length]);
      const button = this.toggle(type, type !== TYPES[0], turn);
      button.ariaLabel = `${name} as ${type}`;
      return make("th", [name, button]);
    };
    const lines = rows.map((row) =>
      make(
        "tr",
        row.map(({ text }) => make("td", [text])),
      ),
    );
    return make("table", [make("tr", columns.map(header)), ...lines]);
  }

  pagingLine() {
    const words = this.next ? `All pages, by “${nameOf(this.next) || "its button"}”` : "This page only";
    const change = this.next
      ? make("button", ["This page only"], () => ((this.next = undefined), this.owner.redraw()))
      : undefined;
    return make("div.line", [
      make("small", [words]),
      make("button", ["Point at Next"], this.owner.pointAtNext),
      change,
    ]);
  }

  draw() {
    forget();
    const [{ holder, part, list }, { choice }] = [this.offer, this];
    const option = (/** @type {string} */ text, /** @type {Panel["choice"]} */ kind) =>
      this.toggle(text, choice === kind, () => (this.choice = kind));
    const options = [
      list && option(`The whole ${list.item ? "list" : "table"}`, "list"),
      holder && part && option(`Only “${part}”`, "part"),
      holder && option("This value", "value"),
    ];
    const label = holder ? labelOfValue(holder).text : "";
    const types = TYPES.map((type) =>
      this.toggle(type, (this.types[""] ?? TYPES[0]) === type, () => (this.types[""] = type)),
    );
    const shown = (choice === "part" ? part : holder && valueOf(holder).text) || "(empty)";
    const body =
      list && choice === "list"
        ? [make("div.preview", [this.tableOf(list)]), this.pagingLine()]
        : [
            make("div.preview", [label && make("small", [`${label}  `]), make("div", [shown])]),
            make("div.line", [make("small", ["As"]), ...types]),
          ];
    this.name.placeholder = choice === "list" ? "Name, such as orders" : "Name, such as total";
    const ends = [make("button.keep", ["Keep"], () => this.keep()), make("button", ["Cancel"], this.owner.end)];
    this.element.replaceChildren(make("div.line", options), ...body, make("div.line", [this.name, ...ends]));
    this.name.focus({ preventScroll: true });
  }

  keep() {
    forget();
    const [{ holder, part, list }, wish] = [this.offer, { name: this.name.value, types: this.types }];
    if (list && this.choice === "list") reportListRead(list, { ...wish, next: this.next && describe(this.next) });
    else if (holder) reportValueRead(holder, { ...wish, part: this.choice === "part" ? part : undefined });
    this.owner.end();
  }
}
