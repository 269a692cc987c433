// Stands in front of a real app on loopback. It notes the secrets that pass, and can make the app's pages misbehave.

import { randomUUID } from "node:crypto";
import http from "node:http";
import net from "node:net";
import { pipeline } from "node:stream";
import { buffer, text } from "node:stream/consumers";

import { serve } from "../support/backlot.mjs";

/** Runs in the page. Its forms and its XHRs send `wrong` in place of `right`, which its fields go on showing. */
function swap({ right, wrong }) {
  // This event comes when a form is submitted, and also when a script reads one to send it with `fetch`.
  addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (value === right) formData.set(name, wrong);
  });
  const { send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.send = function (body) {
    send.call(this, typeof body === "string" ? body.replaceAll(right, wrong) : body);
  };
}

const SECRET = /csrf|password|session|i_like_gitea/i;

const cookiesIn = (headers) => (headers["set-cookie"] ?? []).map((cookie) => cookie.match(/^(.*?)=([^;]*)/).slice(1));

/** Django masks its token anew for each page, so that of a form which is never sent is seen only here. */
const inputsIn = (html) => [...html.matchAll(/<input [^>]*name="(.+?)" value="(.*?)"/g)].map((match) => match.slice(1));

const fieldsIn = (body, type = "") =>
  /form-data|urlencoded/.test(type) ? new Response(body, { headers: { "content-type": type } }).formData() : [];

/**
 * Starts a proxy for the app at `target`. While its `swap` is `{right, wrong}`, the pages that it serves swap them.
 * `secrets`, which proxies may share, maps each token, session cookie and password that it has seen to its name.
 * The Host header is passed on as it is, so the app takes the proxy's origin for its own.
 */
export async function startProxy(t, target, secrets = new Map()) {
  const { hostname: host, port } = new URL(target);
  const proxy = { swap: undefined, secrets };
  const note = (pairs) => {
    // A cookie that is being removed is empty, and a setting about passwords is true or false.
    for (const [name, value] of pairs) if (SECRET.test(name) && value.length > 5) secrets.set(value, name);
  };
  // As a gateway would give one. So even an app without a login has a cookie to keep out of a playbook.
  const session = `gateway_session=${randomUUID()}; Path=/; HttpOnly`;

  async function forward(request, response) {
    const [{ method, url: path }, body] = [request, await buffer(request)];
    note(Object.entries(request.headers));
    note(await fieldsIn(body, request.headers["content-type"]));
    const headers = { ...request.headers, "accept-encoding": "identity" };
    const answer = await new Promise((resolve, reject) =>
      http.request({ host, port, method, path, headers, agent: false }, resolve).on("error", reject).end(body),
    );
    note(cookiesIn(answer.headers));
    if (!answer.headers["content-type"]?.startsWith("text/html"))
      return pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {});

    const html = await text(answer);
    const own = { "cache-control": "no-store", "set-cookie": [...(answer.headers["set-cookie"] ?? []), session] };
    note([...inputsIn(html), ...cookiesIn(own)]);
    // None of the apps has a content security policy that forbids this script.
    const script = proxy.swap ? `<script>(${swap})(${JSON.stringify(proxy.swap)})</script>` : "";
    delete answer.headers["content-length"];
    response.writeHead(answer.statusCode, { ...answer.headers, ...own });
    response.end(html.replace("</head>", () => `${script}</head>`));
  }

  const { url, server } = await serve(t, (request, response) =>
    forward(request, response).catch((error) => response.destroy(error)),
  );
  server.on("upgrade", ({ method, url, headers }, socket, head) => {
    const app = net.connect(port, host);
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    app.write(`${method} ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    app.write(head);
    pipeline(socket, app, socket, () => {});
  });
  return Object.assign(proxy, { url });
}

/** A proxy for each of these releases of an app, with one list of secrets. */
export function startProxies(t, ...apps) {
  const secrets = new Map();
  return Promise.all(apps.map(({ url }) => startProxy(t, url, secrets)));
}
