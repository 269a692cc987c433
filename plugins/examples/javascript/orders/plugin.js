// Reads a table from a site that you are signed in to, and can change nothing there.

import { browser, plugin, settings } from "./.backlot/javascript/backlot.js";

export const tools = plugin({
  name: "orders",
  description: "Reads the shop's orders.",
  // The user names the site, so the plugin asks for "any" origin, and gets those that the policy grants.
  asks: { browser: { visit: ["any"], load: ["any"], profiles: ["default"], read_only: true } },
  tools: {
    list_orders: {
      description: "Lists the shop's orders.",
      properties: { status: { type: "string", enum: ["Open", "Shipped"] } },
      readOnly: true,
      run({ status }) {
        const page = browser.open("default", { headless: true });
        page.goto(`${settings.get("site")}/orders`);
        return page.table().filter((row) => !status || row.Status === status);
      },
    },
  },
});
