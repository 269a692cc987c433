/** What an element is known by. A mark is one thing that it shows: a text, a link's address or an icon's name. */
export interface Identity {
  version: number;
  /** One selector for each frame or shadow host around the element, then its own. */
  selectors: string[];
  tag: string;
  /** Its id, test id and the like. */
  names: Record<string, string>;
  marks: string[];
  /** How many elements it holds, which tells it from a wrapper that shows the same. */
  size: number;
  /** The rows that it is or stands in, from the inside out. */
  rows: Row[];
  /** In a row: its column, and its place among the children from its cell, or else from that row. */
  column?: Column;
  path?: number[];
  /** In no row: the marks nearest to it, those of them that are on buttons and labels, and the heading above it. */
  around?: string[];
  captions?: string[];
  heading?: string;
  /** In no row: the last words before it. */
  lead_in?: string[];
  /** The tab that shows it. */
  tab?: string;
  /** What opened the menu or dialog that it is in. */
  opener?: Identity;
}

/** One among its like: a table's row, a card, an item of a list or a menu. */
export interface Row {
  tag: string;
  marks: string[];
  /** Those of its marks that its like do not have. */
  telling: string[];
  /** The telling marks of its neighbours, or null at an end. */
  before: string[] | null;
  after: string[] | null;
  /** How many there are, itself included. */
  count: number;
}

export interface Column {
  name: string;
  index: number;
}

/**
 * What may explain a difference. With `edits`, the page is known to be in the state that it was in, so the code has
 * changed. With `state`, another record may be showing. With `nothing`, the address already suggests that.
 */
export type Leeway = "edits" | "state" | "nothing";
