import type { Identity } from "./identity/types.js";
import type { Framework, Rule } from "./source/types.js";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Message {
  author: string;
  text: string;
  created_at?: string;
}

/** What our widget records beyond the published one. */
export interface Context {
  /** One selector for each frame or shadow host around the element, then its own. */
  selectors?: string[];
  text?: string;
  styles?: Record<string, string>;
  css_rules?: Rule[];
  identity?: Identity;
  /** The other elements that the note is about. */
  elements?: { element_path: string; text: string; framework?: Framework | null; identity: Identity }[];
  /** The area that was drawn, from the element's top left corner. */
  area?: Box;
  /** What was scrolled around the element: a long list may draw only the rows in view. */
  scrolled?: { selectors: string[]; top: number }[];
  /** The pointer was on the element, so its styles and its picture are those of `:hover`. */
  hovered?: boolean;
  /** The page's animations were stopped. */
  frozen?: boolean;
  /** The widget drew the picture, and not the browser. */
  picture_redrawn?: boolean;
  steps?: Step[];
  /** The person did more than the steps tell. */
  steps_cut?: boolean;
  failed_requests?: string[];
  console_errors?: string[];
  viewport?: { width: number; height: number };
  title?: string;
  /** It was pinned in the window that `annotate` opens. */
  window?: boolean;
}

/** One thing that the person did before a note. */
export interface Step {
  action: "click" | "right_click" | "hover" | "type" | "choose" | "press";
  /** Its element, as a person would name it. */
  name: string;
  /** The text, the option or the key. */
  value?: string;
  /** The value is a secret, and was left out. */
  secret?: boolean;
  /** A write was sent after it. */
  wrote?: boolean;
  /** The page's `localStorage` changed after it. */
  stored?: boolean;
  target: Identity;
}

/** What was picked. */
export interface Choice {
  /** The first gets the marker. */
  elements: Element[];
  selection?: string;
  /** From the first element's top left corner. */
  area?: Box;
}

/** Where a note is pinned. */
export interface Place {
  url: string;
  x: number;
  y: number;
  element: string;
  element_path: string;
  css_classes?: string | null;
  bounding_box?: Box | null;
  selected_text?: string | null;
  nearby_text?: string | null;
  framework?: Framework | null;
  context?: Context;
}

/** What the person says. */
export interface Words {
  comment: string;
  intent: string;
  severity: string;
}

export interface Note extends Place, Words {
  id: string;
  client_id?: string;
  screenshot?: string | null;
  after_screenshot?: string;
  compared_at?: string;
  status?: string;
  summary?: string;
  resolved_by?: string;
  resolved_at?: string;
  created_at?: string;
  thread?: Message[];
  /** It is still in the outbox, and `id` is its `client_id`. */
  unsent?: boolean;
  /** It is in the outbox, and may have arrived all the same. */
  tried?: boolean;
}

/** What the host hands to an injected script. */
export interface Bridge {
  send(value: unknown): void;
  onmessage?: (value: any) => void;
}

export interface Transport {
  /** Gives the answer's JSON. It throws an Error, which has a `status` if there was an answer. */
  request(method: string, path: string, body?: unknown): Promise<any>;
  /** Has the browser itself take a picture, as a `data:` URL. */
  picture?(area: Box | null, selector: string[]): Promise<string>;
}
