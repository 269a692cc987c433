import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { filesHolding, until } from "../support/backlot.mjs";
import { click, openAt, startProbe, watchedServer } from "./support.mjs";

const PASSWORD = "Lantern-quartz-9021";
const target = (request) => new URL(request.url, "http://site").searchParams.get("to");
const script = (source) => (request, response) => {
  response.setHeader("content-type", "text/javascript").end(source(JSON.stringify(target(request))));
};
const PAGES = {
  "/": `<title>Site</title><button id=go>Start</button><input id=file type=file>
    <p id=copy></p><input id=pass type=password oninput="copy.textContent = 'You typed ' + value">
    <button id=delete onclick="document.title = 'Deleted'">Delete</button>`,
  "/page": "<title>Reached</title><h1>Words of the frame</h1><button id=inner>Inner</button>",
  "/go": (request, response) => response.writeHead(302, { location: target(request) }).end(),
  "/file": (_, response) => response.setHeader("content-disposition", "attachment; filename=a.txt").end("content"),
  "/worker.js": script((url) => `fetch(${url}, { mode: "no-cors" })`),
};
const element = (tag, properties) =>
  `document.body.appendChild(Object.assign(document.createElement("${tag}"), ${properties}))`;

/** Ways for a page to fetch from `url`. */
const LOADS = {
  "a request": `fetch(url, { mode: "no-cors" })`,
  "a redirected request": `fetch("/go?to=" + url, { mode: "no-cors" })`,
  "a picture": `new Image().src = url`,
  "a script": element("script", "{ src: url }"),
  "a style sheet": element("link", `{ rel: "stylesheet", href: url }`),
  "a beacon": `navigator.sendBeacon(url, "data")`,
  "an event stream": `new EventSource(url)`,
  "a WebSocket": `new WebSocket(url.replace("http", "ws"))`,
  "a worker": `new Worker("/worker.js?to=" + url)`,
  "a shared worker": `new SharedWorker("/worker.js?to=" + url)`,
  "a service worker": `navigator.serviceWorker.register("/worker.js?to=" + url)`,
  "a frame": element("iframe", "{ src: url }"),
};
/** Ways for a page to go to `url`. */
const VISITS = {
  "a link": `${element("a", "{ href: url }")}.click()`,
  "a redirect": `location.href = "/go?to=" + url`,
  "a form": `${element("form", `{ action: url, method: "post" }`)}.submit()`,
  "a form in a frame": `${element("iframe", `{ name: "f" }`)};
    ${element("form", `{ action: url, method: "post", target: "f" }`)}.submit()`,
  "a popup": `window.open(url)`,
  "a popup with no opener": `window.open(url, "_blank", "noopener")`,
  "a download": `${element("a", `{ href: url.replace("/page", "/file"), download: "a" }`)}.click()`,
};

const sites = (t) => Promise.all([1, 2, 3].map(() => watchedServer(t, PAGES)));

/** Each way is denied towards `other`, and reaches `friend`. A person's click starts it, as popups need. */
async function tryWays(t, probe, ways, [site, friend, other], profile) {
  const denials = () => probe.denials().filter((denial) => denial.what.includes(other.url.slice(7))).length;
  const id = await probe.allowed({ op: "open", profile });
  let count = 0;
  for (const [way, source] of Object.entries(ways)) {
    await t.test(way, async () => {
      const [before, mark] = [denials(), `?way=${count++}`];
      const attempt = async ({ url }) => {
        await probe.allowed({ op: "goto", id, url: site.url });
        const text = `{ const url = "${url}/page${mark}";
          document.querySelector("#go").onclick = () => { ${source} }; 1 }`;
        await probe.allowed({ op: "evaluate", id, text });
        await probe.allowed(click(id, "#go"));
      };
      await attempt(other);
      await until(() => denials() > before || other.requests.length, "a denial");
      assert.deepEqual(other.requests.splice(0), []);
      await attempt(friend);
      await until(() => friend.requests.some(({ url }) => url.endsWith(mark)), "the allowed twin");
    });
  }
  await probe.allowed({ op: "close", id });
}

for (const profile of [undefined, "work"]) {
  test(`pages ${profile ? "in a profile" : "in a throw-away context"} stay within the lists`, async (t) => {
    const [site, friend, other] = await sites(t);
    const lists = `visit = ["${site.url}", "${friend.url}"]`;
    const probe = await startProbe(t, `browser = { ${lists}, profiles = ["work"], script = true }`);
    // In a profile, a worker's request is logged only for an origin that is not in the log yet.
    const some = ["a service worker", "a request", "a WebSocket", "a frame", "a popup"];
    const all = { ...LOADS, ...VISITS };
    const ways = profile ? Object.fromEntries(some.map((way) => [way, all[way]])) : all;
    await tryWays(t, probe, ways, [site, friend, other], profile);
    assert.equal(other.connections, 0);
  });
}

test("the visit list holds where pages may load from anywhere", async (t) => {
  const [site, friend, other] = await sites(t);
  const grants = `browser = { visit = ["${site.url}", "${friend.url}"], load = "any", script = true }`;
  const probe = await startProbe(t, grants);
  await tryWays(t, probe, VISITS, [site, friend, other]);
  const id = await openAt(probe, site.url);

  await t.test("going to another origin, or to no web page", async () => {
    await probe.denied({ op: "goto", id, url: other.url }, /browser = \{.*visit = /);
    await probe.denied({ op: "goto", id, url: `${site.url}/go?to=${other.url}` });
    for (const url of [
      import.meta.url,
      "javascript:alert(1)",
      "data:text/html,a",
      "chrome://version",
      `view-source:${site.url}`,
    ]) {
      await probe.refused({ op: "goto", id, url }, /Only http and https/);
    }
    assert.deepEqual(other.requests, []);
    assert.equal((await probe.allowed({ op: "goto", id, url: `${friend.url}/page` })).title, "Reached");
  });

  await t.test("reading or clicking in an embedded frame", async () => {
    const embed = async ({ url }) => {
      await probe.allowed({ op: "goto", id, url: site.url });
      const text = `new Promise((onload) => ${element("iframe", `{ src: "${url}/page", onload }`)}).then(() => 1)`;
      await probe.allowed({ op: "evaluate", id, text });
      const reads = ["snapshot", "facts", "describe"].map((op) => probe.allowed({ op, id }));
      return JSON.stringify(await Promise.all(reads));
    };
    assert.doesNotMatch(await embed(other), /Words of the frame|Inner/);
    await probe.refused(click(id, "#inner", { timeout_ms: 200 }), /#inner/);
    const text = `(({ x, y }) => ({ x: x + 30, y: y + 30 }))(document.querySelector("iframe").getBoundingClientRect())`;
    const point = await probe.allowed({ op: "evaluate", id, text });
    await probe.refused({ op: "act", id, json: { action: { type: "click" }, target: { point } } }, /may not visit/);
    assert.match(await embed(friend), /Words of the frame/);
    await probe.allowed(click(id, "#inner"));
  });

  await t.test("a page that the policy no longer allows", async () => {
    probe.regrant(`browser = { visit = ["${friend.url}"], load = "any", script = true }`);
    for (const op of ["snapshot", "facts", "picture", "evaluate"]) await probe.denied({ op, id, text: "1" });
    probe.regrant(grants);
    assert.equal((await probe.allowed({ op: "facts", id })).title, "Site");
  });

  await t.test("WebRTC, which would go round the proxy", async () => {
    const relay = createSocket("udp4");
    t.after(() => relay.close());
    await once(relay.bind(0, "127.0.0.1"), "listening");
    let packets = 0;
    relay.on("message", () => packets++);
    const server = JSON.stringify({ urls: `turn:127.0.0.1:${relay.address().port}`, username: "a", credential: "b" });
    const call = `window.peer = new RTCPeerConnection({ iceServers: [${server}], iceTransportPolicy: "relay" });
      peer.createDataChannel("a"); peer.setLocalDescription().then(() => 1)`;
    probe.regrant(`browser = { visit = ["${site.url}"], script = true }`);
    const confined = await openAt(probe, site.url);
    await probe.allowed({ op: "evaluate", id: confined, text: call });
    const gathered = () =>
      probe.allowed({ op: "evaluate", id: confined, text: `peer.iceGatheringState == "complete"` });
    await until(async () => packets || (await gathered()));
    assert.equal(packets, 0);
    probe.regrant(grants);
    await probe.allowed({ op: "evaluate", id, text: call });
    await until(() => packets);
  });
});

test("the rest of the browser grant", async (t) => {
  const [site, friend] = await sites(t);
  const grants = (more = "") => `http = "any"
routes = { mount = "/probe" }
secrets.login = { env = "PROBE_LOGIN", origins = ["${site.url}"] }
secrets.key = { env = "PROBE_LOGIN", header = "x-key", origins = ["${site.url}"] }
[plugins.probe.browser]
visit = "any"
profiles = ["work"]
${more}`;
  const neighbour = `browser = { visit = "any" }`;
  const probe = await startProbe(t, grants(), { neighbour, env: { PROBE_LOGIN: PASSWORD } });
  const id = await openAt(probe, site.url, "work");

  await t.test("a profile that is not granted", async () => {
    await probe.denied({ op: "open", profile: "default" }, /profiles = \["work", "default"\]/);
    await probe.neighbour.denied({ op: "open", profile: "work" }, /profiles = \[.*"work"\]/);
  });

  await t.test("another plugin's tab", async () => {
    for (const op of ["facts", "goto", "picture"])
      await probe.neighbour.refused({ op, id, url: site.url }, /never this plugin's/);
    await probe.neighbour.allowed({ op: "close", id });
    assert.deepEqual(await probe.neighbour.allowed({ op: "pages" }), []);
    assert.equal((await probe.allowed({ op: "facts", id })).title, "Site");
  });

  await t.test("script", async () => {
    for (const op of ["evaluate", "inject"]) await probe.denied({ op, id, text: "1" }, /script = true/);
    probe.regrant(grants("script = true"));
    assert.equal(await probe.allowed({ op: "evaluate", id, text: "document.title" }), "Site");
  });

  await t.test("typing a secret where it is not bound, or could be read", async () => {
    const type = (text) => ({ op: "type_secret", id, text, json: { selector: "#pass" } });
    await probe.denied(type("login"), /while it may run script/);
    probe.regrant(grants());
    await probe.denied(type("key"), /binds to a header/);
    await probe.allowed({ op: "goto", id, url: friend.url });
    await probe.denied(type("login"), /use the secret "login" at/);
    await probe.allowed({ op: "goto", id, url: site.url });
    const said = [await probe.allowed(type("login")), await probe.allowed({ op: "snapshot", id })];
    assert.match((await probe.allowed({ op: "facts", id })).text, /You typed •+/);
    assert.doesNotMatch(JSON.stringify(said), /quartz/);
    assert.deepEqual(filesHolding(path.join(probe.host.home, "audit"), PASSWORD), []);
  });

  await t.test("a destructive click", async () => {
    await probe.refused(click(id, "#delete"), /confirm/);
    probe.regrant(grants(`destructive = "deny"`));
    await probe.denied(click(id, "#delete", { confirm: true }));
    assert.equal((await probe.allowed({ op: "facts", id })).title, "Site");
    probe.regrant(grants(`destructive = "allow"`));
    assert.equal((await probe.allowed(click(id, "#delete"))).title, "Deleted");
  });

  await t.test("uploading from, or downloading to, outside its store", async () => {
    const upload = (at) => ({ op: "upload", id, path: at, json: { selector: "#file" } });
    await probe.denied(upload("../../policy.toml"));
    const { effects } = await probe.allowed({ op: "goto", id, url: `${site.url}/file` });
    const save = (at) => ({ op: "save_download", id, text: effects.downloads[0].id, path: at });
    await probe.denied(save("../../plugins/a.wasm"));
    assert.equal(await probe.allowed(save("a.txt")), 7);
    await probe.allowed(upload("a.txt"));
  });

  await t.test("Backlot's own port, and the browser's", async (t) => {
    const own = await probe.allowed({ op: "base_url" });
    await probe.denied({ op: "goto", id, url: new URL(own).origin }, /Backlot's own port/);
    assert.equal((await probe.allowed({ op: "goto", id, url: `${own}/page?html=<title>Own</title>` })).title, "Own");

    const running = JSON.parse(fs.readFileSync(path.join(probe.host.home, "profiles/work/running.json"), "utf8"));
    const url = `http://${new URL(running.endpoint).host}/json/version`;
    await probe.denied({ op: "goto", id, url }, /browser's own ports/);
    await probe.denied({ op: "http", url }, /browser's own ports/);
    const another = await startProbe(t, "", { home: probe.host.home, plugins: {}, policy: undefined });
    await another.denied({ op: "http", url }, /browser's own ports/);
    assert.equal((await another.allowed({ op: "http", url: site.url })).status, 200);
  });

  await t.test("flooding tabs", async () => {
    await probe.allowed({ op: "goto", id, url: site.url });
    probe.regrant(`limits = { call = "150s" }\n${grants()}`);
    assert.equal(await probe.allowed({ op: "tabs", count: 2 }), 2);
    await probe.refused({ op: "tabs", count: 100, profile: "work" }, /32 tabs open/);
    assert.equal((await probe.allowed({ op: "pages" })).length, 1);
  });
});
