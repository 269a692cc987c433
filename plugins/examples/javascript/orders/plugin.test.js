import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";

import { startHost } from "./.backlot/javascript/testing.js";

const LOGIN = "<form method=post><label>Password <input type=password></label><button>Sign in</button></form>";
const ORDERS = "<table><tr><th>Order<th>Status<tr><td>1001<td>Open<tr><td>1002<td>Shipped</table>";

test("it lists the orders once signed in", async (t) => {
  const shop = http.createServer(({ url, headers }, response) => {
    response.setHeader("content-type", "text/html");
    if (url === "/login?token=test") response.setHeader("set-cookie", "session=ada");
    response.end(headers.cookie === "session=ada" ? ORDERS : LOGIN);
  });
  await once(shop.listen(0, "127.0.0.1"), "listening");
  t.after(() => shop.close().closeAllConnections());
  const site = `http://127.0.0.1:${Object(shop.address()).port}`;

  const host = await startHost(t, { policy: fs.readFileSync("policy.toml", "utf8"), settings: { site } });
  await assert.rejects(host.call("list_orders"), /asks for a login/);
  await host.signIn(`${site}/login?token=test`);
  assert.deepEqual(await host.call("list_orders", { status: "Open" }), [{ Order: "1001", Status: "Open" }]);
});
