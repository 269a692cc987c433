// Keeps each element that has an id and `data-live="MILLISECONDS"` as the server would write it now.
//
// It compares the server's new page with its last one, and touches only what differs between those two. So an open
// `<details>`, the focus and text being typed all stay. The document gets a `live` event after each round.

/** @type {WeakMap<Node, Node>} What the server last wrote for a node that is shown. */
const written = new WeakMap();

/** @type {(shown: Node, source: Node) => void} */
function remember(shown, source) {
  written.set(shown, source);
  shown.childNodes.forEach((child, index) => remember(child, source.childNodes[index]));
}

/** @type {(a: Node, b: Node) => boolean} */
const isSameThing = (a, b) => a.nodeName === b.nodeName && idOf(a) === idOf(b);
/** @param {Node} node */
const idOf = (node) => (node instanceof Element ? node.getAttribute("id") : null);

/** @type {(shown: Node, fresh: Node) => void} */
function patch(shown, fresh) {
  const old = written.get(shown) ?? shown;
  if (old.isEqualNode(fresh)) return;
  written.set(shown, fresh);
  if (!(shown instanceof Element && fresh instanceof Element && old instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) shown.setAttribute(name, value);

  const left = [...shown.childNodes];
  const children = [...fresh.childNodes].map((source) => {
    const at = left.findIndex((child) => isSameThing(child, source));
    const child = at < 0 ? document.importNode(source, true) : left.splice(at, 1)[0];
    (at < 0 ? remember : patch)(child, source);
    return child;
  });
  left.forEach((child) => child.remove());
  children.forEach((child, index) => {
    if (shown.childNodes[index] !== child) shown.insertBefore(child, shown.childNodes[index] ?? null);
  });
}

const regions = [...document.querySelectorAll("[data-live][id]")];
let latest = 0;

/** Brings the live elements up to date at once. */
export async function refresh() {
  const round = ++latest;
  const response = await fetch(location.href).catch(() => null);
  const text = await response?.text().catch(() => "");
  if (round !== latest) return;
  const page = new DOMParser().parseFromString(text ?? "", "text/html");
  for (const region of regions) {
    const fresh = page.getElementById(region.id);
    if (fresh) patch(region, fresh);
  }
  document.dispatchEvent(new CustomEvent("live", { detail: { status: response?.status } }));
}

function keepFresh() {
  const pause = Math.min(...regions.map((region) => Number(region.getAttribute("data-live"))));
  setTimeout(() => (document.hidden ? keepFresh() : refresh().finally(keepFresh)), pause);
}

regions.forEach((region) => remember(region, region.cloneNode(true)));
if (regions.length > 0) keepFresh();
