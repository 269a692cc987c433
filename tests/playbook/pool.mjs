// A pool of browsers, which is several Chromiums behind one address.

import net from "node:net";

import { serve } from "../support/backlot.mjs";
import { startBrowser } from "../support/browser.mjs";

export const TOKEN = "pool-token-5521";

/** Starts a new browser for each connection that has the token, up to `size` at once. `taken` lists those. */
export async function startPool(t, size) {
  const pool = { taken: new Set(), size };
  const hasToken = ({ url }) => new URL(url, "http://pool").searchParams.get("token") === TOKEN;
  const { url, server } = await serve(t, (request, response) => {
    if (!hasToken(request) || !request.url.startsWith("/json/version?")) return response.writeHead(401).end();
    // As one in a container names itself.
    response.end(JSON.stringify({ webSocketDebuggerUrl: "ws://0.0.0.0:3000/" }));
  });
  server.on("upgrade", async (request, socket) => {
    socket.on("error", () => {});
    if (!hasToken(request) || pool.taken.size >= pool.size) return socket.end("HTTP/1.1 429 Too Many Requests\r\n\r\n");
    const { endpoint, kill } = await startBrowser(t);
    const { port, pathname } = new URL(endpoint);
    const onward = net.connect(port, "127.0.0.1").on("error", () => {});
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${pathname} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.setNoDelay().pipe(onward.setNoDelay()).pipe(socket);
    const lose = () => (pool.taken.delete(lose), socket.destroy(), kill());
    pool.taken.add(lose);
    socket.on("end", lose).on("close", lose);
  });
  return Object.assign(pool, { url });
}
