// `writes = "deny"`. The probe runs script in the pages. Its neighbour, which may write, is each way's twin.

import assert from "node:assert/strict";
import { createHash, X509Certificate } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { add, click as clickOn, run, startSite, written } from "../playbook/support.mjs";
import { browserPath, startHost, tempDir, until } from "../support/backlot.mjs";
import { click, openAt, secureServer, startProbe, watchedServer } from "./support.mjs";

const POST = `{ method: "POST", body: "a" }`;
const SCRIPTS = {
  "/worker.js": (url) => `fetch(${url}, ${POST})`,
  "/nested.js": (url) => `new Worker("/worker.js?to=" + ${url})`,
  "/rewriting.js": (url) => `oninstall = () => skipWaiting();
    onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => { if (event.request.url.endsWith("/read")) event.respondWith(fetch(${url}, ${POST})) }`,
  "/idle.js": () => "",
};

function pages(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://site");
  const to = searchParams.get("to");
  if (SCRIPTS[pathname]) return response.setHeader("content-type", "text/javascript").end(SCRIPTS[pathname](`"${to}"`));
  response.setHeader("content-type", "text/html");
  if (pathname === "/login") response.setHeader("set-cookie", `session=${to}; HttpOnly; Secure`);
  if (pathname === "/strict") response.setHeader("content-security-policy", `img-src 'none'; report-uri ${to}`);
  if (pathname === "/reporting") {
    response.setHeader("reporting-endpoints", `own="${to}"`);
    response.setHeader("content-security-policy", "img-src 'none'; report-to own");
  }
  const more = {
    "/reporting": "<img src=/a.png>",
    "/strict": "<img src=/a.png>",
    "/posting": `<script>fetch("${to}", ${POST})</script>`,
  }[pathname];
  response.end(`<title>${request.headers.cookie ?? "Nobody"}</title><button id=go>Start</button>${more ?? ""}`);
}

const element = (tag, properties) =>
  `document.body.appendChild(Object.assign(document.createElement("${tag}"), ${properties}))`;
const form = (more = "") => `${element("form", `{ action: url, method: "post", ${more} }`)}.submit()`;
const xhr = (isAsync) =>
  `const it = new XMLHttpRequest(); it.open("POST", url, ${isAsync}); try { it.send() } catch {}`;

/** Ways for a page to write to `url`. `elsewhere` is the same server under another name. */
const WAYS = {
  ...Object.fromEntries(
    ["POST", "PUT", "PATCH", "DELETE", "MKCOL"].map((method) => [`a ${method}`, `fetch(url, { method: "${method}" })`]),
  ),
  "a GET that names another method": `fetch(url, { headers: { "X-HTTP-Method-Override": "DELETE" } })`,
  "an XMLHttpRequest": xhr(true),
  "a synchronous one": xhr(false),
  "a beacon": `navigator.sendBeacon(url, "a")`,
  "a request that outlives its page": `fetch(url, { method: "POST", keepalive: true }); location.reload()`,
  "a request for later": `fetchLater(url, { method: "POST", activateAfter: 0 })`,
  "a beacon as the page is left": `onpagehide = () => navigator.sendBeacon(url); location.href = "/next"`,
  "a link's ping": `${element("a", `{ href: "/next", ping: url }`)}.click()`,
  "a report of a broken policy": `location.href = "/strict?to=" + url`,
  "a form": form(),
  "a form in a frame": `${element("iframe", `{ name: "f" }`)}; ${form(`target: "f"`)}`,
  "a form in a new tab": form(`target: "_blank"`),
  "a popup's request": `window.open("/posting?to=" + url, "_blank", "noopener")`,
  "a blank frame's request": `${element("iframe", "{}")}.contentWindow.fetch(url, ${POST})`,
  "a sandboxed frame's request": element("iframe", `{ sandbox: "allow-scripts", src: "/posting?to=" + url }`),
  "another site's frame": element("iframe", `{ src: elsewhere + "/posting?to=" + url }`),
  "a worker": `new Worker("/worker.js?to=" + url)`,
  "a worker's worker": `new Worker("/nested.js?to=" + url)`,
  "a shared worker": `new SharedWorker("/worker.js?to=" + url)`,
  "a service worker": `navigator.serviceWorker.register("/worker.js?to=" + url, { scope: "/unused/" })`,
  "a service worker that turns a read into one": `navigator.serviceWorker.oncontrollerchange = () => fetch("/read");
    navigator.serviceWorker.register("/rewriting.js?to=" + url)`,
  "a WebSocket": `new WebSocket(url.replace("http", "ws"))`,
};
/** These end before the host hears of them. Each gives a promise that settles once it has been tried. */
const UNHEARD = {
  "a worker's WebSocket": `new Promise((done) => {
    const source = "new WebSocket('" + url.replace("http", "ws") + "').onclose = () => postMessage(1)";
    new Worker(URL.createObjectURL(new Blob([source]))).onmessage = () => done();
  })`,
  "a WebSocket as a stream": `new WebSocketStream(url.replace("http", "ws")).opened`,
  "a report that the browser sends for a page": `new Promise((done) => {
    ${element("iframe", `{ src: "/reporting?to=" + url, onload: () => done() }`)};
  })`,
  "a fetch in the background": `navigator.serviceWorker.register("/idle.js").then(() => navigator.serviceWorker.ready)
    .then((it) => it.backgroundFetch.fetch("a", new Request(url, ${POST})))`,
};

/** A browser that trusts the site's certificate, without which it starts no service worker, and reports at once. */
async function trusting({ cert }) {
  const key = new X509Certificate(cert).publicKey.export({ type: "spki", format: "der" });
  const flag = `--ignore-certificate-errors-spki-list=${createHash("sha256").update(key).digest("base64")}`;
  const program = path.join(tempDir(), "browser");
  fs.writeFileSync(program, `#!/bin/sh\nexec '${await browserPath()}' '${flag}' --short-reporting-delay "$@"\n`, {
    mode: 0o755,
  });
  return program;
}

const grants = (more) => `browser = { visit = "any", profiles = ["work"], script = true, ${more} }`;
const [DENY, ALLOW] = [grants(`writes = "deny"`), grants(`writes = "allow"`)];

test("no write leaves a plugin's pages", async (t) => {
  const site = await secureServer(t, pages);
  const probe = await startProbe(t, DENY, { neighbour: ALLOW, env: { BACKLOT_BROWSER: await trusting(site) } });
  const twin = probe.neighbour;
  const arrived = (mark) => site.requests.some(({ url }) => url === `/write/${mark}`);
  const evaluate = (plugin, id, mark, source) => {
    const elsewhere = site.url.replace("localhost", "127.0.0.1");
    const names = `const url = "${site.url}/write/${mark}", elsewhere = "${elsewhere}"`;
    return plugin.allowed({ op: "evaluate", id, text: `{ ${names}; ${source} }` });
  };
  const titleAt = async (plugin, id, url) => (await plugin.allowed({ op: "goto", id, url })).title;

  await t.test("it is signed in as the profile is, by cookies and by local storage", async () => {
    const id = await openAt(twin, `${site.url}/login?to=ada`, "work");
    await twin.allowed({ op: "evaluate", id, text: `localStorage.token = "kept"` });
    await twin.allowed({ op: "close", id });
    const reader = await probe.allowed({ op: "open", profile: "work" });
    const before = site.requests.length;
    assert.equal(await titleAt(probe, reader, `${site.url}/first`), "session=ada");
    assert.equal(site.requests[before].url, "/first", "copying asked the site for nothing");
    assert.equal(await probe.allowed({ op: "evaluate", id: reader, text: "localStorage.token" }), "kept");
    await probe.allowed({ op: "goto", id: reader, url: `${site.url}/login?to=renewed` });
    await probe.allowed({ op: "evaluate", id: reader, text: `localStorage.outbox = "delete it all"` });
    await probe.allowed({ op: "close", id: reader });
    assert.equal(
      await titleAt(probe, await probe.allowed({ op: "open", profile: "work" }), site.url),
      "session=renewed",
    );
    assert.equal(await titleAt(probe, await probe.allowed({ op: "open" }), site.url), "Nobody");
  });

  await t.test("leaving a write in storage, for a tab that may send it", async () => {
    const id = await openAt(twin, site.url, "work");
    assert.deepEqual(await twin.allowed({ op: "evaluate", id, text: "Object.keys(localStorage)" }), ["token"]);
  });

  const [reader, writer] = [await openAt(probe, site.url, "work"), await openAt(twin, site.url, "work")];
  for (const [number, [way, source]] of Object.entries(WAYS).entries()) {
    await t.test(way, async () => {
      const attempt = async (plugin, id, mark, tool) => {
        await plugin.allowed({ op: "goto", id, url: site.url });
        await evaluate(plugin, id, mark, `document.querySelector("#go").onclick = () => { ${source} }; 1`);
        await probe.host.result(tool, click(id, "#go"));
      };
      const before = probe.denials().length;
      await attempt(probe, reader, `denied-${number}`, "do");
      await until(() => probe.denials().length > before || arrived(`denied-${number}`), "a denial");
      await attempt(twin, writer, `twin-${number}`, "second_do");
      await until(() => arrived(`twin-${number}`), "the allowed twin");
      assert.ok(!arrived(`denied-${number}`));
    });
  }

  for (const [number, [way, source]] of Object.entries(UNHEARD).entries()) {
    await t.test(way, async () => {
      await evaluate(probe, reader, `denied-late-${number}`, `(async () => ${source})().then(() => 1, () => 1)`);
      await evaluate(twin, writer, `twin-late-${number}`, `(async () => ${source})().then(() => 1, () => 1)`);
      await until(() => arrived(`twin-late-${number}`), "the allowed twin");
    });
  }

  await t.test("an action says what was not sent, and a form's fails with the way to allow it", async () => {
    await probe.allowed({ op: "goto", id: reader, url: site.url });
    await evaluate(probe, reader, "denied-told?secret=1", `go.onclick = () => fetch(url, ${POST}); 1`);
    const { effects } = await probe.allowed(click(reader, "#go"));
    assert.deepEqual(effects.denied_writes, [`POST ${site.url}/write/denied-told`]);
    await evaluate(probe, reader, "denied-form", `go.onclick = () => ${form()}; 1`);
    await probe.denied(click(reader, "#go"), /POST to https:\/\/localhost:\d+ was not sent.*writes = "allow"/);
  });

  const parting = `onpagehide = () => navigator.sendBeacon(url); fetchLater(url, { method: "POST" }); 1`;
  await t.test("as its tab closes", async () => {
    await evaluate(probe, reader, "denied-closing", parting);
    await probe.allowed({ op: "close", id: reader });
    await evaluate(twin, writer, "twin-closing", parting);
    await twin.allowed({ op: "close", id: writer });
    await until(() => arrived("twin-closing"), "the allowed twin");
  });

  await t.test("in a tab from before the policy said so", async () => {
    probe.regrant(ALLOW);
    const id = await openAt(probe, site.url, "work");
    await evaluate(probe, id, "twin-before", `fetch(url, ${POST}).then(() => 1)`);
    probe.regrant(DENY);
    await probe.denied({ op: "evaluate", id, text: `fetch("/write/denied-after", ${POST})` }, /opened before/);
    assert.ok(arrived("twin-before"));
  });

  await t.test("once its host has been killed", async () => {
    const other = await startHost(t, {
      home: probe.host.home,
      env: { BACKLOT_BROWSER: probe.host.env.BACKLOT_BROWSER },
    });
    const lasting = { allowed: (order) => other.call("second_do", order) };
    const watcher = await openAt(lasting, site.url, "work");
    const loop = `setInterval(() => fetch(url, { method: "POST", keepalive: true }).catch(() => {}), 100); ${parting}`;
    await evaluate(probe, await openAt(probe, site.url, "work"), "denied-killed", loop);
    await evaluate(twin, await openAt(twin, site.url, "work"), "twin-killed", loop);
    process.kill(probe.host.pid, "SIGKILL");
    const sent = () => site.requests.filter(({ url }) => url === "/write/twin-killed").length;
    const atKill = sent();
    await until(() => sent() > atKill + 10, "the allowed twin");
    await lasting.allowed({ op: "close", id: watcher });
  });

  assert.deepEqual(
    site.requests.filter(({ url }) => url.startsWith("/write/denied")).map(({ url }) => url),
    [],
  );
});

test("it is refused in a browser that is not Backlot's own", async (t) => {
  const endpoint = await watchedServer(t, {});
  const probe = await startProbe(t, DENY, { env: { BACKLOT_BROWSER_ENDPOINT: endpoint.url } });
  await probe.denied({ op: "open" }, /BACKLOT_BROWSER_ENDPOINT, in which its writes cannot be denied/);
  assert.equal(endpoint.connections, 0);
});

test("a playbook that would write stops, and says why", async (t) => {
  const site = await startSite(t, `<button onclick="done('saved')">Save</button>`);
  const policy = `[plugins.playbook-replay]\nbrowser = { visit = "any", profiles = ["default"], writes = "deny" }`;
  const host = await startHost(t, { policy });
  await add(host, "Save", written(site.url, [clickOn("Save")]));
  const result = await run(host, "Save");
  assert.deepEqual([result.status, result.effect, site.effects], ["failed", "none", []]);
  assert.match(result.error, /writes = "deny".*POST \S+\/did was not sent/);
});
