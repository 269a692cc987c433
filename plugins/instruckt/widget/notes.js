// The pending notes of the current page, kept in step with the plugin.
import { agentSpokeLast, threadOf } from "./dom.js";
import { pageOf } from "./identity/address.js";
import { Outbox } from "./outbox.js";

/** @typedef {import("./types.js").Note} Note */

const POLL = { busy: 1500, failing: 4000, idle: 15_000 };
/** The statuses of a note that would be refused again. */
const REFUSED = [400, 413];
const DISMISSED = { status: "dismissed" };
const WORDS = /** @type {const} */ (["comment", "intent", "severity"]);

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
  /** @type {Map<string, Note>} Every stored note that was listed since the page was loaded. */
  seen = new Map();
  /** @type {Map<string, Note>} Notes that were dismissed, and can still be had back. */
  leaving = new Map();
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
    addEventListener("pagehide", () => this.leaving.forEach((note) => this.write(note, DISMISSED).catch(() => {})));
    this.sync();
  }

  /** Oldest first. */
  all() {
    const unsent = this.outbox.notes.filter((note) => pageOf(note.url) === this.page);
    const stored = this.stored.filter((note) => !unsent.some(({ id }) => id === keyOf(note)));
    return [...stored, ...unsent].filter((note) => note.status !== "dismissed" && !this.leaving.has(keyOf(note)));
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
   * @param {import("./types.js").Place & import("./types.js").Words & Partial<Note>} content
   * @param {Promise<Partial<Note>>} rest What takes a moment, such as its picture.
   * @returns {string} Its key.
   */
  add(content, rest) {
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    /** @type {Note} */
    const note = { ...content, id, client_id: id, created_at: new Date().toISOString(), unsent: true };
    const kept = this.outbox.put(note);
    const whole = Promise.all([rest, kept]).then(([more]) => this.outbox.put(Object.assign(note, more)));
    this.inTurn(() => whole);
    this.listener.changed();
    this.sync();
    return id;
  }

  /**
   * @param {string} key
   * @param {Partial<Note>} change
   */
  update(key, change) {
    return this.act(key, (note) => this.write(note, change));
  }

  /**
   * @param {Note} note
   * @param {Partial<Note>} change
   */
  async write(note, change) {
    if (!note.unsent) await this.transport.request("PATCH", `/${encodeURIComponent(note.id)}`, change);
    else await this.outbox.put(Object.assign(note, change));
  }

  /**
   * Takes a note off the page at once, and deletes it after a time, or as the page is left.
   * @param {string} key
   * @param {number} delay
   * @param {(error: Error) => void} failed
   * @returns {() => void} Brings it back, until then.
   */
  dismiss(key, delay, failed) {
    const note = this.get(key);
    const end = () => {
      clearTimeout(timer);
      this.leaving.delete(key);
      this.listener.changed();
    };
    const timer = setTimeout(() => this.update(key, DISMISSED).catch(failed).finally(end), delay);
    if (note) this.leaving.set(key, note);
    this.listener.changed();
    return end;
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
    await this.inTurn(async () => {
      const note = [...this.outbox.notes, ...this.stored].find((it) => keyOf(it) === key) ?? this.seen.get(key);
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
      const state = () => [this.stored, this.outbox.notes.length, this.problem];
      const before = state();
      try {
        const refusal = await this.flush();
        await this.fetchList();
        this.problem = refusal;
      } catch (error) {
        this.problem = /** @type {Error} */ (error).message;
      }
      if (state().some((part, index) => part !== before[index])) this.listener.changed();

      const watched = this.outbox.notes.length || (this.stored.length && !document.hidden);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.sync(), watched ? POLL[this.problem ? "failing" : "busy"] : POLL.idle);
    });
  }

  /** @returns {Promise<string>} Why a note was refused, if one was. It stays, and does not hold up the others. */
  async flush() {
    let refusal = "";
    for (const note of [...this.outbox.notes]) {
      try {
        await (note.status === "dismissed" ? this.withdraw(note) : this.deliver(note));
        await this.outbox.remove(note);
      } catch (error) {
        const { status, message } = /** @type {Error & { status: number }} */ (error);
        if (!REFUSED.includes(status)) throw error;
        refusal = message;
      }
    }
    return refusal;
  }

  /** @param {Note} note One of the outbox. */
  async deliver(note) {
    const content = { ...note, unsent: undefined, tried: undefined };
    if (!note.tried) await this.outbox.put(Object.assign(note, { tried: true }));
    /** @type {Note} */
    let stored = await this.transport.request("POST", "", content).catch((error) => {
      if (!note.screenshot || !REFUSED.includes(error.status)) throw error;
      return this.transport.request("POST", "", { ...content, screenshot: null });
    });
    // An earlier try arrived and lost its answer, and the note has been edited since.
    if (WORDS.some((name) => stored[name] !== note[name])) {
      const words = Object.fromEntries(WORDS.map((name) => [name, note[name]]));
      stored = await this.transport.request("PATCH", `/${stored.id}`, { ...words, status: "pending" });
    }
    this.seen.set(note.id, stored);
    if (pageOf(note.url) === this.page) this.stored = [...this.stored.filter(({ id }) => id !== stored.id), stored];
  }

  /** @param {Note} note One of the outbox, which was dismissed. A try may have arrived. */
  async withdraw(note) {
    /** @type {Note[]} */
    const all = note.tried ? await this.transport.request("GET", `?page=${encodeURIComponent(note.url)}`) : [];
    const stored = all.find((it) => keyOf(it) === note.id);
    if (stored) await this.write(stored, DISMISSED);
  }

  async fetchList() {
    const { page } = this;
    /** @type {Note[]} */
    const notes = await this.transport.request("GET", `?status=pending&page=${encodeURIComponent(page)}`);
    if (page !== this.page || notes === this.stored) return;
    const earlier = this.stored;
    this.stored = notes;
    for (const note of notes) this.seen.set(keyOf(note), note);
    for (const old of earlier) {
      const now = notes.find(({ id }) => id === old.id);
      if (!now) this.reportGone(old);
      else if (threadOf(now).length > threadOf(old).length && agentSpokeLast(now)) this.listener.answered(now);
    }
  }

  /** @param {Note} old */
  async reportGone(old) {
    const note = await this.transport.request("GET", `/${encodeURIComponent(old.id)}`).catch(() => undefined);
    if (note?.resolved_by === "agent") this.listener.resolved(note);
  }
}
