// `<backlot-connect name="…" url="…">` shows an MCP endpoint's address, and how to give it to common clients.

/** @param {unknown} value */
const json = (value) => JSON.stringify(value, null, 2);

/** @type {(name: string, url: string) => [client: string, advice: string, snippet: string][]} */
const recipes = (name, url) => [
  ["Claude Code", "Run this, then /mcp in Claude Code to sign in.", `claude mcp add --transport http ${name} ${url}`],
  ["Cursor", "Add this to .cursor/mcp.json.", json({ mcpServers: { [name]: { url } } })],
  ["VS Code", "Add this to .vscode/mcp.json.", json({ servers: { [name]: { type: "http", url } } })],
  ["Codex", "Run these.", `codex mcp add ${name} --url ${url}\ncodex mcp login ${name}`],
  ["Gemini CLI", "Run this, then /mcp auth in Gemini CLI.", `gemini mcp add --transport http ${name} ${url}`],
  [
    "Script",
    "This prints a token for this endpoint. Send it as “Authorization: Bearer TOKEN”.",
    `backlot token create my-script --endpoint ${new URL(url).pathname}`,
  ],
];

/** @type {(tag: string, attributes: Record<string, string>, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

/** @param {string} text */
function snippet(text) {
  const copy = element("button", { type: "button", class: "small", "data-copy": "" }, "Copy");
  return element("div", { class: "snippet" }, element("pre", {}, text), copy);
}

class Connect extends HTMLElement {
  connectedCallback() {
    const url = this.getAttribute("url") ?? "";
    const name = (this.getAttribute("name") ?? "backlot").replace(/[^\w-]/g, "-");
    const shown = element("div", { "aria-live": "polite" });
    const tabs = recipes(name, url).map(([client, advice, text]) => {
      const tab = element("button", { type: "button" }, client);
      tab.addEventListener("click", () => {
        tabs.forEach((other) => other.setAttribute("aria-pressed", String(other === tab)));
        shown.replaceChildren(element("p", { class: "muted" }, advice), snippet(text));
      });
      return tab;
    });
    tabs[0].click();
    this.replaceChildren(
      snippet(url),
      element("div", { class: "tabs", role: "group", "aria-label": "Client" }, ...tabs),
      shown,
    );
  }
}

customElements.define("backlot-connect", Connect);
