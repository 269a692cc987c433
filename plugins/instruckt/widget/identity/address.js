// When two addresses show the same thing.

/**
 * The page by which notes are listed: the path, and a hash router's path after it.
 * @param {string} address
 */
export function pageOf(address) {
  const { pathname, hash } = new URL(address, location.href);
  return pathname + (/^#!?\//.test(hash) ? hash.split("?")[0] : "");
}

/**
 * What an address says beyond its page: a fragment that leads to no element, and the queries.
 * @param {string} address
 */
function viewOf(address) {
  const { search, hash } = new URL(address, location.href);
  const [fragment, query] = hash.slice(1).split("?");
  const id = new URLSearchParams(`id=${fragment}`).get("id") ?? "";
  const isAnchor = document.getElementById(id) ?? document.getElementsByName(id)[0];
  const name = /^!?\//.test(fragment) || isAnchor ? "" : fragment;
  return { name, query: new URLSearchParams(`${search}&${query ?? ""}`) };
}

/**
 * How an address of this page stands to the one shown. A parameter that only one of them has is taken for the state of
 * one view, such as its order. One with another value may be that too, or may name another record.
 * @param {string} address
 * @returns {"same" | "doubtful" | "other"}
 */
export function standingOf(address) {
  const [was, now] = [address, location.href].map(viewOf);
  if (was.name !== now.name) return "other";
  const differs = (/** @type {string} */ name) =>
    now.query.has(name) && String(now.query.getAll(name)) !== String(was.query.getAll(name));
  return [...was.query.keys()].some(differs) ? "doubtful" : "same";
}
