// Notes that the plugin has not yet acknowledged. They are in IndexedDB, which has room for pictures.

/** @typedef {import("./types.js").Note} Note */

/**
 * @param {(store: IDBObjectStore) => IDBRequest} work
 * @returns {Promise<any>} The request's result once it is committed, or undefined where the page may store nothing.
 */
function inOutboxStore(work) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("backlot-notes", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("outbox", { keyPath: "id" });
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("outbox", "readwrite");
      const request = work(transaction.objectStore("outbox"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  }).catch(() => undefined);
}

export class Outbox {
  /** @type {Note[]} Oldest first. */
  notes = [];

  /** Takes in what earlier visits left. */
  async load() {
    /** @type {Note[]} */
    const stored = (await inOutboxStore((store) => store.getAll())) ?? [];
    const left = stored.filter((note) => !this.notes.some(({ id }) => id === note.id));
    left.sort((one, other) => String(one.created_at).localeCompare(String(other.created_at)));
    this.notes = [...left, ...this.notes];
  }

  /** @param {Note} note */
  async put(note) {
    if (!this.notes.includes(note)) this.notes.push(note);
    await inOutboxStore((store) => store.put(note));
  }

  /** @param {Note} note */
  async remove(note) {
    this.notes = this.notes.filter(({ id }) => id !== note.id);
    await inOutboxStore((store) => store.delete(note.id));
  }
}
