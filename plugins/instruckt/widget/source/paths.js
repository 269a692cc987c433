// Turns the addresses that bundlers give to files into paths.

/**
 * Whether code is installed or generated, and so not the app's own. Vite marks what is installed with `?v=`.
 * @param {string} address
 */
export function isLibrary(address) {
  return /node_modules|\.yarn\/|\.svelte-kit\/|\?v=[\da-f]{8}$/.test(address);
}

/** @param {string} file */
export function stemOf(file) {
  return file.replace(/^.*[\\/]|\.\w+$/g, "");
}

/**
 * The address under which Vite serves the project, if it serves the page.
 * @param {Document} page
 */
export function viteBaseOf(page) {
  const client = /** @type {HTMLScriptElement | null} */ (page.querySelector("script[src$='/@vite/client']"));
  if (client) return client.src.slice(0, -"@vite/client".length);
  // Frameworks that write their own HTML import the client from a module.
  const served = page.querySelector("[data-vite-dev-id]") || "__vite_plugin_react_preamble_installed__" in window;
  return served ? `${location.origin}/` : undefined;
}

/**
 * The path of the source file at an address. A bundle has none.
 * @param {string} address
 * @param {Document} page
 */
export function pathOf(address, page) {
  const base = viteBaseOf(page);
  let path = address.replace(/^(about|rsc):\/\/React\/\w+\/|\?.*/g, "");
  if (base && path.startsWith(base)) path = path.slice(base.length).replace(/^@fs/, "");
  if (/^https?:|\/\.next\/|^$/.test(path)) return undefined;
  return path
    .replace(/(%[\da-f]{2})+/gi, (code) => new URLSearchParams(`c=${code}`).get("c") ?? code)
    .replace(/^webpack(-internal)?:\/\/[^/]*\/(\([\w-]+\)\/)?|^(turbopack:\/\/\/)?\[project\]\/|^file:\/\//, "")
    .replace(/^\.\/|^\/(?=\w:)/, "");
}
