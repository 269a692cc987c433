// The pending notes of the current page, kept in step with the plugin.
import { agentSpokeLast, threadOf } from "./dom.js";
import { Outbox } from "./outbox.js";

/** @typedef {import("./types.js").Note} Note */

const POLL = { busy: 1500, failing: 4000, idle: 15_000 };
/** The statuses of a note that would be refused again. */
const REFUSED = [400, 413];

/**
 * The path, and a hash router's path after it.
 * @param {string} address
 */
function pageOf(address) {
  const { pathname, hash } = new URL(address, location.href);
  return pathname + (/^#!?\//.test(hash) ? hash.split("?")[0] : "");
}

/**
 * Names a note both before and after it is sent.
 * @param {Note} note
 */
export function keyOf(note) {
  return note.client_id ?? note.id;
}

export class Notes {
  /** @type {Note[]} */
  stored = [];
  /** @type {Map<string, Note>} Notes that were resolved while this page was open. */
  gone = new Map();
  outbox = new Outbox();
  page = pageOf(location.href);
  /** Why the last exchange failed. */
  problem = "";
  /** @type {Promise<unknown>} Exchanges go one at a time, so that an old list never replaces a newer one. */
  queue = this.outbox.load();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer;

  /**
   * @param {import("./types.js").Transport} transport
   * @param {{ changed(): void, resolved(note: Note): void, answered(note: Note): void }} listener
   */
  constructor(transport, listener) {
    this.transport = transport;
    this.listener = listener;
    for (const type of ["online", "focus", "visibilitychange"]) addEventListener(type, () => this.sync());
    this.sync();
  }

  /** Oldest first. */
  all() {
    const unsent = this.outbox.notes.filter((note) => pageOf(note.url) === this.page);
    return [...this.stored, ...unsent.filter((note) => !this.stored.some((other) => keyOf(other) === note.id))];
  }

  /** @param {string} key */
  get(key) {
    return this.all().find((note) => keyOf(note) === key);
  }

  /** Call it whenever the address may have changed. */
  followRoute() {
    if (this.page === pageOf(location.href)) return;
    this.page = pageOf(location.href);
    this.stored = [];
    this.listener.changed();
    this.sync();
  }

  /**
   * Keeps a note at once, and sends it when it can.
   * @param {import("./types.js").Place & import("./types.js").Words} content
   * @param {Promise<string | null>} picture
   * @returns {string} Its key.
   */
  add(content, picture) {
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    /** @type {Note} */
    const note = { ...content, id, client_id: id, created_at: new Date().toISOString(), unsent: true };
    const kept = this.outbox.put(note);
    const pictured = Promise.all([picture, kept]).then(([screenshot]) =>
      this.outbox.put(Object.assign(note, { screenshot })),
    );
    this.inTurn(() => pictured);
    this.listener.changed();
    this.sync();
    return id;
  }

  /**
   * @param {string} key
   * @param {Partial<Note>} change
   */
  update(key, change) {
    return this.act(key, async (note) => {
      if (!note.unsent) await this.transport.request("PATCH", `/${encodeURIComponent(note.id)}`, change);
      else if (change.status === "dismissed") await this.outbox.remove(note);
      else await this.outbox.put(Object.assign(note, change));
    });
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  reply(key, text) {
    return this.act(key, (note) => this.transport.request("POST", `/${encodeURIComponent(note.id)}/replies`, { text }));
  }

  /**
   * @param {string} key
   * @param {(note: Note) => Promise<unknown>} action
   */
  async act(key, action) {
    // A note that the agent resolves meanwhile is no longer listed, but an answer to it must still go out.
    const known = this.get(key) ?? this.gone.get(key);
    await this.inTurn(async () => {
      const note = this.get(key) ?? known;
      if (note) await action(note);
    });
    await this.sync();
  }

  /** @param {() => Promise<unknown>} exchange */
  inTurn(exchange) {
    const done = this.queue.then(exchange);
    this.queue = done.catch(() => {});
    return done;
  }

  /** Sends what waits, fetches the list, and plans the next time. */
  sync() {
    return this.inTurn(async () => {
      const before = JSON.stringify([this.stored, this.outbox.notes.length, this.problem]);
      try {
        const refusal = await this.flush();
        await this.fetchList();
        this.problem = refusal;
      } catch (error) {
        this.problem = /** @type {Error} */ (error).message;
      }
      if (before !== JSON.stringify([this.stored, this.outbox.notes.length, this.problem])) this.listener.changed();

      const watched = this.outbox.notes.length || (this.stored.length && !document.hidden);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.sync(), watched ? POLL[this.problem ? "failing" : "busy"] : POLL.idle);
    });
  }

  /** @returns {Promise<string>} Why a note was refused, if one was. It stays, and does not hold up the others. */
  async flush() {
    let refusal = "";
    for (const note of [...this.outbox.notes]) {
      /** @param {string | null | undefined} screenshot */
      const send = (screenshot) => this.transport.request("POST", "", { ...note, screenshot, unsent: undefined });
      try {
        const sent = await send(note.screenshot).catch((error) => {
          if (note.screenshot && REFUSED.includes(error.status)) return send(null);
          throw error;
        });
        if (pageOf(note.url) === this.page && !this.stored.some(({ id }) => id === sent.id)) this.stored.push(sent);
        await this.outbox.remove(note);
      } catch (error) {
        const { status, message } = /** @type {Error & { status: number }} */ (error);
        if (!REFUSED.includes(status)) throw error;
        refusal = message;
      }
    }
    return refusal;
  }

  async fetchList() {
    const { page } = this;
    /** @type {Note[]} */
    const notes = await this.transport.request("GET", `?status=pending&page=${encodeURIComponent(page)}`);
    if (page !== this.page) return;
    const earlier = this.stored;
    this.stored = notes;
    for (const old of earlier) {
      const now = notes.find(({ id }) => id === old.id);
      if (!now) this.reportGone(old);
      else if (threadOf(now).length > threadOf(old).length && agentSpokeLast(now)) this.listener.answered(now);
    }
  }

  /** @param {Note} old */
  async reportGone(old) {
    this.gone.set(keyOf(old), old);
    const note = await this.transport.request("GET", `/${encodeURIComponent(old.id)}`).catch(() => undefined);
    if (note?.resolved_by === "agent") this.listener.resolved(note);
  }
}
