/** A place in the app's own source. Lines and columns count from 1. What is not known is left out. */
export interface Use {
  component: string;
  source_file?: string;
  source_line?: number;
}

/** The app's nearest component, and where the tag that draws the element stands. */
export interface Framework extends Use {
  framework: string;
  /** The app's own components, outermost first. */
  component_path?: string[];
  source_column?: number;
  /** The library's component that draws the element, as the app wrote it. */
  element?: string;
  /** Where the component is used, and so on upwards. */
  used_in?: Use[];
}

export interface Rule {
  /** With nesting written out. It is `style attribute` for the element's inline style. */
  selector: string;
  declarations: string;
  /** The at-rules around it, as in `@layer base @media (min-width: 600px)`. */
  media?: string;
  /** A path, or the sheet's address if the page tells no more. */
  file?: string;
  line?: number;
}

/** What is known of a tag in the app's source. */
export interface Spot {
  component?: string;
  file?: string;
  line?: number;
  column?: number;
  /** The tag's name, if it is a component's. */
  tag?: string;
}

/** One of the tags that led to an element. */
export interface Site extends Spot {
  /** Asks the development server for more. It gives `null` if the tag turns out to be a library's. */
  refine?(files: import("./files.js").Files): Promise<Spot | null>;
}

/** What was drawn, to tell its tag from the others in a file. */
export interface Shape {
  /** The names that its tag may have. */
  names: string[];
  /** Whether it is a component that may have been imported under any other name. */
  aliased?: boolean;
  /** Its attributes, if they are known. */
  props?: Record<string, unknown>;
  /** The first thing in it, if that is known: text, a tag, or `null` for nothing. */
  first?: string | Shape | null;
}

/** A line of a stack trace. */
export interface Frame {
  name: string;
  url: string;
  line: number;
  column: number;
}
