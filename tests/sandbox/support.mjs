// Gives orders to the probe plugin, which asks for everything, so that the policy alone decides.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import path from "node:path";

import { selfSigned } from "../sites/support.mjs";
import { serve, startHost, testPlugin } from "../support/backlot.mjs";

/** The records of a home's audit log. */
export function audit(home) {
  const file = path.join(home, "audit", "audit.jsonl");
  const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

/** Replaces a home's policy in one step. */
export function setPolicy(home, text) {
  fs.writeFileSync(path.join(home, "next.toml"), text);
  fs.renameSync(path.join(home, "next.toml"), path.join(home, "policy.toml"));
}

function orders(host, plugin, tool) {
  const denials = () => audit(host.home).filter((record) => record.event === "denial" && record.plugin === plugin);
  return {
    denials,
    allowed: (order) => host.call(tool, order),
    /** The order fails for this reason, and costs nothing but its own result. */
    async refused(order, reason) {
      const message = await host.fail(tool, order);
      assert.match(message, reason);
      await host.call(tool, { op: "settings" });
      return message;
    },
    /** The policy refuses the order, and the audit log says so. */
    async denied(order, reason = /./) {
      const before = denials().length;
      const message = await host.fail(tool, order);
      assert.match(message, /Denied: /);
      assert.match(message, reason);
      assert.ok(denials().length > before, `The audit log lacks: ${message}`);
      return message;
    },
  };
}

/**
 * Starts a host with the probe under the policy keys `grants`. With `neighbour`, a second copy runs under those keys.
 * `regrant` changes the first one's keys.
 */
export async function startProbe(t, grants = "", { neighbour, ...options } = {}) {
  const file = await testPlugin("probe");
  const second = neighbour === undefined ? "" : `[plugins.second]\nprefix = "second"\n${neighbour}\n`;
  const policy = (keys) => `${second}[plugins.probe]\n${keys}\n`;
  const plugins = { probe: file, ...(second && { second: file }) };
  const host = await startHost(t, { plugins, policy: policy(grants), ...options });
  const regrant = (keys) => setPolicy(host.home, policy(keys));
  return { host, regrant, ...orders(host, "probe", "do"), neighbour: orders(host, "second", "second_do") };
}

/** As `serve`, and counts connections, so that a test can tell that nothing at all arrived. */
export async function watchedServer(t, pages) {
  const site = { ...(await serve(t, pages)), connections: 0 };
  site.server.on("connection", () => site.connections++);
  site.server.on("upgrade", (request, socket) => {
    site.requests.push({ method: "UPGRADE", url: request.url, headers: request.headers });
    socket.destroy();
  });
  return site;
}

/** As `watchedServer`, over TLS that nobody vouches for, where a proxy sees no method. */
export async function secureServer(t, handler) {
  const files = Object.fromEntries(Object.entries(selfSigned()).map(([name, file]) => [name, fs.readFileSync(file)]));
  const requests = [];
  const server = https.createServer(files, (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    handler(request, response);
  });
  server.on("upgrade", (request, socket) => {
    requests.push({ method: "UPGRADE", url: request.url, headers: request.headers });
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => void server.close().closeAllConnections());
  return { url: `https://localhost:${server.address().port}`, requests, cert: files.cert };
}

export const click = (id, selector, options) => ({
  op: "act",
  id,
  json: { action: { type: "click" }, target: { selector }, options },
});

/** Opens a tab at an address, and gives its id. */
export async function openAt(probe, url, profile) {
  const id = await probe.allowed({ op: "open", profile });
  await probe.allowed({ op: "goto", id, url });
  return id;
}
