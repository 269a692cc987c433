// Keeps the element marked `data-live="MILLISECONDS"` up to date, by replacing those of its children that change.

const region = /** @type {HTMLElement | null} */ (document.querySelector("[data-live]"));
/** The children as the server last wrote them. The page's own may differ, as when a `<details>` is opened. */
let written = [...(region?.children ?? [])].map((child) => child.outerHTML);

/** @param {HTMLElement} region */
async function refresh(region) {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const fresh = [...(page.querySelector("[data-live]")?.children ?? [])];
  if (fresh.length === 0) return;
  const follows = "follow" in region.dataset && innerHeight + scrollY >= document.body.scrollHeight - 80;
  const [old, grew] = [[...region.children], fresh.length > written.length];
  const sources = fresh.map((child) => child.outerHTML);
  fresh.forEach((child, index) => {
    if (!old[index]) region.append(child);
    else if (sources[index] !== written[index]) old[index].replaceWith(child);
  });
  old.slice(fresh.length).forEach((child) => child.remove());
  written = sources;
  if (follows && grew) scrollTo(0, document.body.scrollHeight);
}

/** @param {HTMLElement} region */
async function keepFresh(region) {
  // A host that is restarting is asked again next time.
  if (!document.hidden) await refresh(region).catch(() => {});
  setTimeout(keepFresh, Number(region.dataset.live), region);
}

if (region) setTimeout(keepFresh, Number(region.dataset.live), region);
