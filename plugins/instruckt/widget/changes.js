// Tells when the page may have changed, without polling it.

/** What moves elements, or shows them, with no change of the document. */
const QUIET_CHANGES = ["load", "transitionend", "animationend", "pointerover", "focusin", "input"];
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [16, 500];
/** The pause after a look is this many times as long as the look took, so a busy page keeps its time. */
const THRIFT = 15;

export class Changes {
  mutations = new MutationObserver((records) => this.notice(records.some((it) => it.attributeName !== "style")));
  sizes = new ResizeObserver(() => this.notice(false));
  /** @type {WeakSet<Node>} */
  roots = new WeakSet();
  /** @type {Set<Element>} */
  measured = new Set();
  isDue = false;
  hasMutated = false;
  earliest = 0;

  /** @param {(hasMutated: boolean) => void} look */
  constructor(look) {
    this.look = look;
    this.watch(document);
    this.notice(true);
    for (const type of ["popstate", "hashchange", "pageshow"]) addEventListener(type, () => this.notice(true));
    /** @type {any} */ (window).navigation?.addEventListener("currententrychange", () => this.notice(true));
  }

  /** @param {Document | ShadowRoot} root */
  watch(root) {
    if (this.roots.has(root)) return;
    this.roots.add(root);
    this.mutations.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    // A frame that has loaded has another document.
    for (const type of QUIET_CHANGES) root.addEventListener(type, () => this.notice(/load|input/.test(type)), true);
  }

  /** @param {Element[]} elements Those whose size matters now. */
  measure(elements) {
    const wanted = new Set(elements.length ? [...elements, document.body] : []);
    for (const element of this.measured.difference(wanted)) this.sizes.unobserve(element);
    for (const element of wanted.difference(this.measured)) this.sizes.observe(element);
    this.measured = wanted;
  }

  /** @param {boolean} hasMutated */
  notice(hasMutated) {
    this.hasMutated ||= hasMutated;
    if (this.isDue) return;
    this.isDue = true;
    setTimeout(() => this.run(), this.earliest - performance.now());
  }

  run() {
    const [began, { hasMutated }] = [performance.now(), this];
    this.isDue = this.hasMutated = false;
    this.look(hasMutated);
    const now = performance.now();
    this.earliest = now + Math.min(LONGEST_PAUSE, Math.max(SHORTEST_PAUSE, THRIFT * (now - began)));
  }
}
