// The frames around what is picked, or what a note is about.
import { boxOf, moved, shownBoxOf, span } from "./anchor.js";
import { h } from "./dom.js";
import { moveTo } from "./layer.js";

/** @typedef {import("./types.js").Box} Box */

export class Outlines {
  container = h("div");
  /** @type {import("./types.js").Choice} */
  choice = { elements: [] };
  caption = "";
  /** @type {Box | undefined} Around all that is outlined. */
  box;

  /**
   * @param {import("./types.js").Choice} choice
   * @param {string} [caption] Of the last element.
   */
  show(choice, caption = "") {
    Object.assign(this, { choice, caption });
    this.place();
  }

  place() {
    const { elements, area } = this.choice;
    const shown = elements.filter(({ isConnected }) => isConnected);
    const boxes = area && shown.length ? [moved(area, boxOf(shown[0]))] : shown.flatMap((it) => shownBoxOf(it) ?? []);
    this.box = boxes.length ? span(boxes) : undefined;
    this.container.replaceChildren(
      ...boxes.map(({ x, y, width, height }, index) => {
        const sides = `${y < 28 ? " at-top" : ""}${x > innerWidth - 240 ? " at-right" : ""}`;
        const caption = h("span", {}, index === boxes.length - 1 && this.caption);
        const outline = h("div", { class: `outline${area ? " area" : ""}${sides}` }, caption);
        moveTo(outline, x, y);
        Object.assign(outline.style, { width: `${width}px`, height: `${height}px` });
        return outline;
      }),
    );
  }
}
