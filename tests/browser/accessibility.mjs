// Sets the role and name that Backlot gives each shown element beside those in Chrome's accessibility tree.

import { isDeepStrictEqual } from "node:util";

import { until } from "../support/backlot.mjs";

const MARK = "compared";

/** Chrome's nodes for the elements of these `selector` lists, in their order. */
async function chromesNodes(page, selectors) {
  await page.evaluate(
    ([mark, selectors]) => {
      const within = (host, selector) => (host ? host.shadowRoot : document).querySelector(selector);
      for (const element of document.querySelectorAll(`[${mark}]`)) element.removeAttribute(mark);
      selectors.forEach((parts, index) => parts.reduce(within, null)?.setAttribute(mark, index));
    },
    [MARK, selectors],
  );
  const session = await page.context().newCDPSession(page);
  const { root } = await session.send("DOM.getDocument", { depth: -1, pierce: true });
  const { nodes } = await session.send("Accessibility.getFullAXTree");
  await session.detach();

  const [byElement, found] = [new Map(nodes.map((node) => [node.backendDOMNodeId, node])), []];
  const visit = ({ backendNodeId, attributes = [], children = [], shadowRoots = [] }) => {
    const at = attributes.findIndex((name, index) => index % 2 === 0 && name === MARK);
    if (at >= 0) found[attributes[at + 1]] = byElement.get(backendNodeId);
    [...children, ...shadowRoots].forEach(visit);
  };
  visit(root);
  return found;
}

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

/**
 * Gives `{ours, chrome}` for each shown element of the top frame that Chrome exposes. `ours` is Backlot's description,
 * and `chrome` has a `role`, a `name`, and the `source` of that name.
 * `tab` is the driver's hold on a tab, and `page` is Playwright's on the same one.
 */
export function sideBySide(tab, page) {
  const describe = async () => {
    const { elements } = await tab.call("describe", { options: { target: { selector: "body *" }, limit: 5000 } });
    return elements.filter(({ frames }) => !frames?.length).map((it) => ({ name: "", attributes: {}, ...it }));
  };
  const gist = (elements) => elements.map(({ ref, role, name }) => [ref, role, name]);
  return until(
    async () => {
      const elements = await describe();
      const nodes = await chromesNodes(
        page,
        elements.map(({ selector }) => selector),
      );
      if (!isDeepStrictEqual(gist(elements), gist(await describe()))) return false;
      return elements.flatMap((ours, index) => {
        const node = nodes[index];
        if (!node || node.ignored) return [];
        const source = node.name?.sources?.find(({ value, superseded }) => value?.value && !superseded);
        const chrome = {
          role: node.role.value,
          name: oneLine(node.name?.value ?? ""),
          source: source?.attribute ?? source?.nativeSource ?? source?.type,
        };
        return { ours, chrome };
      });
    },
    "the page keeps still while both look at it",
    170_000,
  );
}
