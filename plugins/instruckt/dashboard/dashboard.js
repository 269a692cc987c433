// The Annotations page: its filters, and keeping it live.
import { h } from "../widget/dom.js";
import { actionButton, drafts, noteCard, readable } from "./card.js";

/**
 * @typedef {object} Overview
 * @property {string} version
 * @property {string} script The widget's address.
 * @property {Record<string, { pending: number, resolved: number }>} pages
 * @property {number} matching
 * @property {{ page: string, note: import("../widget/types.js").Note }[]} notes
 */

const PAGE_SIZE = 50;
const RETRY_TIME = 3000;

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Replaces a group of buttons, and keeps the keyboard's place in it.
 * @param {HTMLElement} group
 * @param {HTMLElement[]} buttons
 */
function replaceButtons(group, buttons) {
  const focused = [...group.children].findIndex((child) => child === document.activeElement);
  group.replaceChildren(...buttons);
  buttons[focused]?.focus();
}

class Dashboard {
  base = document.body.dataset.base ?? "";
  view = { status: "pending", page: "", limit: PAGE_SIZE };
  watching = new AbortController();
  /** @type {Map<string, { entry: Overview["notes"][0], element: HTMLElement }>} */
  cards = new Map();

  /**
   * Draws a view, and draws it again whenever the notes change.
   * @param {Partial<Dashboard["view"]>} change
   */
  async show(change) {
    this.view = { ...this.view, limit: PAGE_SIZE, ...change };
    const { status, page } = this.view;
    history.replaceState(
      null,
      "",
      status === "pending" && !page ? location.pathname : `?${new URLSearchParams({ status, page })}`,
    );
    dispatchEvent(new Event("popstate"));
    this.watching.abort();
    const { signal } = (this.watching = new AbortController());
    const query = new URLSearchParams({ ...this.view, limit: String(this.view.limit) });
    while (!signal.aborted) {
      try {
        /** @type {Overview} */
        const overview = await this.request(`/overview?${query}`, { signal });
        if (overview.version !== query.get("seen")) part("problem").textContent = "";
        const shown = query.has("seen") ? await this.withThoseBeingAnswered(overview.notes) : overview.notes;
        if (signal.aborted) return;
        this.drawCards(shown);
        this.draw(overview);
        query.set("seen", overview.version);
      } catch (error) {
        if (signal.aborted) return;
        part("problem").textContent = /** @type {Error} */ (error).message;
        query.delete("seen");
        await new Promise((resolve) => setTimeout(resolve, RETRY_TIME));
      }
    }
  }

  /**
   * @param {string} path
   * @param {RequestInit} options
   */
  async request(path, options) {
    const response = await fetch(this.base + path, options).catch(() => {
      throw new Error("Backlot cannot be reached. Is `backlot up` still running?");
    });
    const body = await response.json();
    if (!response.ok) throw new Error(body.error);
    return body;
  }

  /** @type {import("./card.js").Request} */
  send = (method, path, body) =>
    this.request(path, { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

  /**
   * Keeps in their places the notes that have left the view while an answer to them is being written.
   * @param {Overview["notes"]} notes
   */
  async withThoseBeingAnswered(notes) {
    const all = [...notes];
    for (const [index, [id, { entry }]] of [...this.cards].entries()) {
      if (!drafts.has(id) || notes.some(({ note }) => note.id === id)) continue;
      const note = await this.request(`/annotations/${encodeURIComponent(id)}`, {}).catch(() => entry.note);
      all.splice(index, 0, { ...entry, note });
    }
    return all;
  }

  /** @param {Overview} overview */
  draw(overview) {
    const none = Object.keys(overview.pages).length === 0;
    part("welcome").hidden = !none;
    part("content").hidden = part("statuses").hidden = none;
    part("snippet").textContent = `<script src="${overview.script}"></script>`;
    this.drawFilters(overview.pages);

    const { status, page, limit } = this.view;
    const left = overview.matching - overview.notes.length;
    const nothing = status === "pending" ? "Nothing is pending" : `No ${status} annotations`;
    const more = actionButton("Show more", () => this.show({ limit: 2 * limit }));
    part("rest").replaceChildren(
      this.cards.size ? "" : h("p", { class: "empty" }, `${nothing}${page ? ` on ${readable(page)}` : ""}.`),
      left ? h("p", {}, `${left} older ones are not shown. `, more) : "",
    );
  }

  /** @param {Overview["pages"]} pages */
  drawFilters(pages) {
    /** @type {(status: string, page: string) => number} The empty string stands for all. */
    const count = (status, page) =>
      Object.entries(pages)
        .filter(([name]) => !page || name === page)
        .reduce(
          (sum, [, it]) => sum + (status === "resolved" ? 0 : it.pending) + (status === "pending" ? 0 : it.resolved),
          0,
        );
    /** @type {(label: string, field: "status" | "page", value: string) => HTMLElement} */
    const filter = (label, field, value) => {
      const { status, page } = Object.assign({ ...this.view }, { [field]: value });
      const button = actionButton("", () => this.show({ [field]: value }), {
        "aria-pressed": String(this.view[field] === value),
      });
      button.append(h("span", {}, label), " ", h("span", { class: "count" }, String(count(status, page))));
      return button;
    };
    const statuses = [
      ["Pending", "pending"],
      ["Resolved", "resolved"],
      ["All", ""],
    ];
    replaceButtons(
      part("statuses"),
      statuses.map(([label, status]) => filter(label, "status", status)),
    );
    replaceButtons(
      part("pages"),
      ["", ...Object.keys(pages)].map((page) => filter(readable(page) || "All pages", "page", page)),
    );
  }

  /**
   * Leaves alone the cards that have not changed.
   * @param {Overview["notes"]} notes
   */
  drawCards(notes) {
    const earlier = this.cards;
    this.cards = new Map();
    for (const entry of notes) {
      const old = earlier.get(entry.note.id);
      const isSame = old && JSON.stringify(old.entry) === JSON.stringify(entry);
      const element = isSame ? old.element : noteCard(entry.note, entry.page, this.base, this.send);
      this.cards.set(entry.note.id, { entry, element });
      if (isSame) continue;
      const focused = old?.element.contains(document.activeElement);
      old?.element.replaceWith(element);
      if (focused) element.querySelector("input")?.focus();
    }
    const list = part("notes");
    for (const [id, { element }] of earlier) if (!this.cards.has(id)) element.remove();
    [...this.cards.values()].forEach(({ element }, index) => {
      if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null);
    });
  }
}

export function startDashboard() {
  const query = new URLSearchParams(location.search);
  new Dashboard().show({ status: query.get("status") ?? "pending", page: query.get("page") ?? "" });
  // A sandboxed page can store nothing, so it asks.
  addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
}
