// Printing a document as it was a moment ago, or one that is in a frame: the browser prints only a whole tab, as it is.

const HOLDER = "backlot-print";
const LOADING_TIME = 3000;

/**
 * A copy that needs nothing of its original, and loads nothing until it is shown.
 * @type {(source: Document) => Element}
 */
export function copyForPrint(source) {
  const paper = document.implementation.createHTMLDocument();
  const copy = paper.importNode(source.documentElement, true);
  const selector = "style, canvas, select, img, link";
  const copies = copy.querySelectorAll(selector);
  source.querySelectorAll(selector).forEach((/** @type {any} */ original, index) => {
    const twin = /** @type {any} */ (copies[index]);
    try {
      if (original.localName === "style")
        twin.textContent = [...original.sheet.cssRules].map((rule) => rule.cssText).join("\n");
      if (original.localName === "canvas")
        twin.replaceWith(Object.assign(paper.createElement("img"), { src: original.toDataURL() }));
      if (original.localName === "select") twin.selectedIndex = original.selectedIndex;
      if (original.localName === "img") Object.assign(twin, { src: original.src, loading: "eager" });
      if (original.localName === "link") twin.href = original.href;
    } catch {
      // It is of another origin, and stays as it was copied.
    }
  });
  for (const active of copy.querySelectorAll("script, iframe, meta, base")) active.remove();
  return copy;
}

/**
 * Has this tab print a copy in place of its own content. Gives the way back.
 * @type {(copy: Element) => Promise<() => void>}
 */
export async function showInPrint(copy) {
  const [holder, sheet] = [document.createElement(HOLDER), new CSSStyleSheet()];
  sheet.replaceSync(`
    @media screen { ${HOLDER} { display: none !important } }
    @media print {
      :root { height: auto !important; overflow: visible !important }
      :root > :not(${HOLDER}) { display: none !important }
      ${HOLDER} { all: initial; display: block }
    }`);
  document.adoptedStyleSheets.push(sheet);
  const loads = [...copy.querySelectorAll("img[src], link[rel~=stylesheet]")].map(
    (part) => new Promise((resolve) => ["load", "error"].forEach((type) => part.addEventListener(type, resolve))),
  );
  holder.attachShadow({ mode: "open" }).append(copy);
  document.documentElement.append(holder);
  await Promise.race([Promise.all(loads), new Promise((resolve) => setTimeout(resolve, LOADING_TIME))]);
  return () => {
    holder.remove();
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}
