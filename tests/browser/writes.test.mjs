import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { serve, until } from "../support/backlot.mjs";
import { audit } from "../sandbox/support.mjs";
import { button, field, refused, startDriver } from "./driver.mjs";

const driver = await startDriver({ after });
const MASK = "••••••";
/** Long enough for a request that has left to arrive. */
const ARRIVAL = 700;

const HELPERS = `const post = (url, body, more) => fetch(url, { method: "POST", body, ...more });`;
const html = (body) => `<!doctype html><meta charset="utf-8"><script>${HELPERS}</script>${body}`;
const answer = (status, headers, body) => (_, response) => response.writeHead(status, headers).end(body);
const script = (code) => answer(200, { "content-type": "text/javascript" }, HELPERS + code);
const json = (value) => answer(200, { "content-type": "application/json" }, JSON.stringify(value));
const fieldsOf = ({ fields = [] }) => Object.fromEntries(fields.map(({ name, value }) => [name, value]));
const pathOf = ({ url }) => new URL(url).pathname;
const arrived = (site) => site.requests.filter(({ method }) => method !== "GET").map(({ url }) => url);
const click = (name) => ["act", { action: { type: "click" }, target: button(name) }];

/** A tab at `body` whose writes are watched. `/save` accepts anything. */
async function watched(t, body, { pages, options = {}, using = driver, site, profile } = {}) {
  site ??= await serve(t, { "/": html(body), "/save": json({ ok: true }), ...pages });
  const page = await using.open(profile);
  t.after(() => page.call("close").catch(() => {}));
  await page.call("watch_writes", { options });
  await page.goto(site.url);
  const log = (values) => page.call("writes", values);
  const orders = (calls) =>
    calls.map(([name, values = {}, id = page.id]) => ({ function: name, page: id, with: values }));
  /** Makes calls in one instance of the plugin. Each gives `{Ok}` or `{Err}`. */
  const together = (...calls) => page.call("all", { orders: orders(calls) });
  return {
    ...page,
    site,
    log,
    orders,
    together,
    /** The writes, once there are so many and all are at one of these stages. */
    reached: (count, stages = /answered|failed|dropped/) =>
      until(
        async () => {
          const { writes } = await log();
          return writes.length >= count && writes.every(({ stage }) => stages.test(stage)) && writes;
        },
        `${count} writes at ${stages}`,
        20_000,
      ),
    /** The answers to calls under a judge that drops the writes which hold "wrong". */
    async judged(...calls) {
      const results = await together(["hold_writes", { text: "wrong" }], ...calls);
      return results.slice(1).map(({ Ok, Err }) => (Err ? assert.fail(Err.message) : Ok));
    },
  };
}

test("a write is reported with its fields and its answer, and a read is not", async (t) => {
  const before = Date.now();
  const page = await watched(t, "", { pages: { "/plain": answer(422, { "content-type": "Text/Plain; a=b" }, "No") } });
  await page.evaluate(`(async () => {
    await post("/save?tab=1#top", JSON.stringify({ user: { emails: ["a@b.c"], age: 3 } }));
    await post("/plain", new URLSearchParams({ _method: "delete", name: "José & co" }));
    const headers = { "X-HTTP-Method-Override": "PUT" };
    await post("/save", JSON.stringify({ query: "mutation Star { star }" }), { headers });
    await fetch("/save");
    navigator.sendBeacon(location.origin.replace("127.0.0.1", "localhost") + "/save", "seen");
  })()`);
  const [first, second, third, beacon, ...rest] = await page.reached(4);
  assert.deepEqual(rest, []);
  assert.deepEqual(fieldsOf(first), { "?tab": "1", "user.emails[0]": "a@b.c", "user.age": "3" });
  assert.deepEqual(
    [first.id, first.page, first.method, first.url, first.sender, first.own_site],
    [1, page.id, "POST", `${page.site.url}/save`, "script", true],
  );
  assert.ok(before <= first.loaded && first.loaded <= first.time && first.time <= first.response.time);
  assert.deepEqual(fieldsOf(first.response), { ok: "true" });
  assert.deepEqual([second.method, fieldsOf(second).name], ["DELETE", "José & co"]);
  const { status, media_type } = second.response;
  assert.deepEqual([status, media_type, fieldsOf(second.response)], [422, "text/plain", { body: "No" }]);
  assert.deepEqual([third.method, third.operation], ["PUT", "mutation Star"]);
  assert.deepEqual([beacon.sender, beacon.own_site, fieldsOf(beacon)], ["beacon", false, { body: "seen" }]);

  const { revision, read_at, socket_at } = await page.log();
  assert.ok(read_at >= third.time && !socket_at);
  assert.deepEqual((await page.log({ since: revision, ms: 50 })).writes, []);
  await page.evaluate(`void setTimeout(() => post("/save"), 300)`);
  assert.equal((await page.log({ since: revision, ms: 20_000 })).writes[0].id, 5);
});

test("a form gives its files by name, and a redirect that sends it again is the same write", async (t) => {
  const page = await watched(
    t,
    `<form method="post" action="/old" enctype="multipart/form-data"><input type="file" name="scan">
    <input type="file" name="none"><input name="title" value="Rent"><button>Send</button></form>`,
    {
      pages: {
        "/old": answer(307, { location: "/new" }),
        "/new": answer(303, { location: "/done?n=1" }),
        "/done": "Done",
      },
    },
  );
  await page.call("upload", { name: "a b.txt", text: "content", target: { selector: "[name=scan]" } });
  const [outcome, { writes }] = await page.judged(click("Send"), ["writes"]);
  assert.equal(outcome.url, `${page.site.url}/done?n=1`);
  assert.deepEqual(arrived(page.site), ["/old", "/new"]);
  assert.deepEqual(writes.map(fieldsOf), [{ scan: "a b.txt", none: "", title: "Rent" }]);
  const [{ sender, unread, response }] = writes;
  assert.deepEqual(
    [sender, unread, response.status, response.location],
    ["form", undefined, 303, `${page.site.url}/done`],
  );
});

test("a body that cannot be read says so, and a write with no answer has failed", async (t) => {
  const page = await watched(t, "", { pages: { "/cut": (request) => request.socket.destroy(), "/never": () => {} } });
  await page.evaluate(`(async () => {
    await post("/save", "x".repeat(5e6));
    await post("/save", new Uint8Array([255, 0, 1]));
    const form = new FormData();
    form.append("film", new File([new Uint8Array(5e6)], "film.mp4"));
    form.append("title", "Film");
    await post("/save", form);
    await post("/cut").catch(() => {});
    await post("/never", "", { signal: AbortSignal.timeout(1500) }).catch(() => {});
  })()`);
  const [large, binary, form, cut, abandoned] = await page.reached(5);
  assert.match(large.unread, /over 4 MiB/);
  assert.match(binary.unread, /not text/);
  assert.deepEqual([form.unread, fieldsOf(form)], [undefined, { film: "film.mp4", title: "Film" }]);
  for (const { stage, error } of [cut, abandoned]) assert.ok(stage === "failed" && error, stage);
});

const SENDERS = {
  form: `document.forms[0].submit()`,
  fetch: `post("/save", v.value).then(() => (out.textContent = "Saved"), () => (out.textContent = "Failed"))`,
  "synchronous XHR": `const x = new XMLHttpRequest(); x.open("POST", "/save", false); x.send(v.value)`,
  "fetch whose page then leaves": `post("/save", v.value).catch(() => {}); location = "/slow"`,
  "form in a new tab": `document.forms[0].target = "_blank"; document.forms[0].submit()`,
};
for (const [name, code] of Object.entries(SENDERS)) {
  test(`a judge stops a wrong ${name} and lets a right one go, within the click`, async (t) => {
    const body = `<form method="post" action="/save"><label>Value <input id="v" name="v"></label></form><p id="out"></p>
      <button onclick='${code}'>Save</button>`;
    const slow = (_, response) =>
      setTimeout(() => response.writeHead(200, { "content-type": "text/html" }).end(html(body)), 300);
    const page = await watched(t, body, { pages: { "/slow": slow } });
    const save = (text) =>
      page.judged(["act", { action: { type: "type", text }, target: field("Value") }], click("Save"), ["writes"]);
    const began = Date.now();
    const [, , { writes }] = await save("wrong");
    assert.deepEqual(
      writes.map(({ stage }) => stage),
      ["dropped"],
    );
    await sleep(ARRIVAL);
    assert.deepEqual(arrived(page.site), []);
    await save("right");
    assert.equal((await page.reached(2))[1].stage, "answered");
    assert.deepEqual(arrived(page.site), ["/save"]);
    assert.ok(Date.now() - began < 11_000, "no action waited for a held write until its time ran out");
  });
}

test("without a judge, a call fails as held and is resumed", async (t) => {
  const page = await watched(t, `<form method="post" action="/save"><button>Save</button></form>`);
  const results = await page.together(
    ["watch_writes", { options: { hold: true } }],
    click("Save"),
    ["resume"],
    ["writes"],
    ["release_write", { id: 2 }],
    ["release_write", { id: 1 }],
    ["drop_write", { id: 1 }],
    ["resume"],
    ["resume"],
  );
  const kinds = results.map(({ Err }) => Err?.kind ?? "ok").join(" ");
  assert.equal(kinds, "ok held held ok not-found ok ok ok conflict");
  assert.equal(results[3].Ok.writes[0].stage, "held");
  assert.equal(results[7].Ok.url, `${page.site.url}/save`);
  assert.deepEqual(arrived(page.site), ["/save"]);
});

test("reading calls go on past a write that blocks the page", async (t) => {
  const page = await watched(t, `<p>Here</p>`);
  const block = `void setTimeout(() => { const x = new XMLHttpRequest(); x.open("POST", "/save", false); x.send() })`;
  const reads = [["text"], ["pdf"], ["facts"], ["picture"]];
  const [, text, , pdf] = await page.judged(...reads.flatMap((read) => [["evaluate", { text: block }], read]), [
    "text",
  ]);
  assert.deepEqual([text, pdf], ["Here", "%PDF-"]);
  assert.equal(arrived(page.site).length, reads.length);
});

test("writes are held in frames, popups and every kind of worker", async (t) => {
  const page = await watched(t, `<button onclick="window.open('/popup')">Open</button>`, {
    options: { hold: true },
    pages: {
      "/frame": html(`<script>post("/from-frame", "a")</script>`),
      "/popup": html(`<script>post("/from-popup", "a")</script>`),
      "/worker.js": script(`post("/from-worker", "a"); new Worker("/inner.js")`),
      "/inner.js": script(`post("/from-inner", "a")`),
      "/shared.js": script(`post("/from-shared", "a")`),
      "/service.js": script(`onactivate = () => clients.claim(); onmessage = () => post("/from-service", "a");
        onfetch = (e) => { if (e.request.method === "POST") e.respondWith(fetch(e.request)) }`),
    },
  });
  await page.evaluate(`navigator.serviceWorker.register("/service.js") && new Promise((resolve) =>
    (navigator.serviceWorker.oncontrollerchange = () => resolve()))`);
  await page.together(["watch_writes", { options: { hold: true } }], click("Open"));
  const release = async (count) => {
    const held = await until(
      async () => {
        const writes = (await page.log()).writes.filter(({ stage }) => stage === "held");
        return writes.length >= count && writes;
      },
      `${count} held writes`,
      20_000,
    );
    const before = arrived(page.site).length;
    await sleep(ARRIVAL);
    assert.equal(arrived(page.site).length, before);
    for (const { id } of held) await page.call("release_write", { id });
  };
  await release(1);
  // No document loads while a write is held.
  await page.evaluate(
    `document.body.appendChild(document.createElement("iframe")).src = "//localhost:${page.site.port}/frame"`,
  );
  await release(1);
  await page.evaluate(`new Worker("/worker.js"); new SharedWorker("/shared.js"); post("/through-service", "a");
    navigator.serviceWorker.controller.postMessage("go")`);
  await release(5);
  const paths = "/from-frame /from-inner /from-popup /from-service /from-shared /from-worker /through-service".split(
    " ",
  );
  const writes = await page.reached(paths.length, /answered/);
  assert.deepEqual(writes.map(pathOf).sort(), paths);
  assert.deepEqual(arrived(page.site).sort(), paths);
  assert.deepEqual(
    writes.map(fieldsOf),
    paths.map(() => ({ body: "a" })),
  );
});

test("tabs that share a profile's service worker each see only their own writes", async (t) => {
  const one = await watched(t, "", {
    profile: "default",
    pages: {
      "/service.js": script(`onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(fetch(e.request))`),
    },
  });
  await one.evaluate(`navigator.serviceWorker.register("/service.js") && navigator.serviceWorker.ready.then(() => 1)`);
  const other = await watched(t, "", { profile: "default", site: one.site });
  for (const page of [one, other]) await page.evaluate(`post("/save", "${page.id}").then(() => 1)`);
  for (const page of [one, other]) assert.deepEqual((await page.reached(1)).map(fieldsOf), [{ body: page.id }]);
});

test("workers that start again are still watched", async (t) => {
  const site = await serve(t, {
    "/": html(""),
    "/save": json({}),
    "/shared.js": script(`post("/save", "wrong").catch(() => post("/save", "shared"))`),
    "/service.js": script(`onfetch = (e) => e.respondWith(fetch(e.request))`),
  });
  const earlier = await startDriver(t);
  const first = await watched(t, "", { site, using: earlier, profile: "default" });
  await first.evaluate(
    `navigator.serviceWorker.register("/service.js") && navigator.serviceWorker.ready.then(() => 1)`,
  );
  await until(() => first.evaluate(`navigator.serviceWorker.ready.then((it) => it.active.state === "activated")`));
  await earlier.host.stop();
  const using = await startDriver(t, { home: earlier.host.home });
  const page = await watched(t, "", { site, using, profile: "default" });
  assert.ok(await page.evaluate("Boolean(navigator.serviceWorker.controller)"));
  await page.judged(["evaluate", { text: `post("/save", "wrong").catch(() => 1)` }]);
  assert.deepEqual(arrived(site), []);
  for (const count of [1, 2]) {
    await page.goto(`${site.url}/?${count}`);
    await sleep(ARRIVAL);
    await page.evaluate(`void new SharedWorker("/shared.js")`);
    await until(async () => (await page.judged(["writes"])) && arrived(site).length === count, "a write", 20_000);
  }
  const { writes } = await page.log();
  assert.equal(writes.filter(({ stage }) => stage === "dropped").length, 3);
});

const PARTING = `<script>for (const type of ["pagehide", "unload", "visibilitychange"]) addEventListener(type, () => {
  navigator.sendBeacon("/bye"); post("/bye", "", { keepalive: true }) });
  globalThis.fetchLater?.("/bye", { method: "POST" })</script>`;

test("a page sends nothing as it closes, if that was asked for or a write was dropped or held", async (t) => {
  const start = async (options, profile) => {
    const page = await watched(t, PARTING, { options, profile, pages: { "/frame": html(PARTING) } });
    await page.evaluate(`new Promise((resolve) => document.body.append(Object.assign(document.createElement("iframe"),
      { src: "//localhost:${page.site.port}/frame", onload: () => resolve() })))`);
    return page;
  };
  const [asked, thrownAway] = [await start({ silent_close: true }, "default"), await start({ silent_close: true })];
  const [dropped, held, free] = [
    await start({}, "default"),
    await start({ hold: true }, "default"),
    await start({}, "default"),
  ];
  await dropped.judged(["evaluate", { text: `post("/save", "wrong").catch(() => 1)` }]);
  await held.evaluate(`void post("/save", "late")`);
  await held.reached(1, /held/);
  for (const page of [asked, thrownAway, dropped, held, free]) await page.call("close");
  await until(() => arrived(free.site).length);
  await sleep(3000);
  for (const page of [asked, thrownAway, dropped, held]) assert.deepEqual(arrived(page.site), []);
  assert.equal((await held.log()).writes[0].stage, "dropped");
});

test("nothing that is held leaves when the host stops, or from a page that a write blocks", async (t) => {
  const using = await startDriver(t);
  const page = await watched(t, PARTING, { using, profile: "default", options: { hold: true } });
  await page.evaluate(`void setTimeout(() => { for (const n of [1, 2]) try {
    const x = new XMLHttpRequest(); x.open("POST", "/save", false); x.send() } catch { alert("Failed") } })`);
  await page.reached(1, /held/);
  await using.host.stop();
  await sleep(ARRIVAL);
  assert.deepEqual(arrived(page.site), []);
});

test("a cancelled job learns what it has sent, also from a tab that it has closed", async (t) => {
  const page = await watched(t, `<button onclick="post('/never', 'a')">Save</button>`, {
    pages: { "/never": () => {} },
  });
  const orders = page.orders([["hold_writes"], click("Save"), ["writes"], ["close"], ["writes"]]);
  const job = await page.call("start", { order: { function: "all", with: { orders } } });
  await until(() => arrived(page.site).length);
  await page.call("cancel", { text: job });
  const [, clicked, open, , closed] = (await page.call("status", { text: job, ms: 20_000 })).result;
  assert.equal(clicked.Err.kind, "cancelled");
  assert.deepEqual(
    [open, closed].map(({ Ok }) => Ok.writes[0].stage),
    ["sent", "failed"],
  );
});

test("secrets are masked in fields, addresses and answers, and the grant holds", async (t) => {
  const [secret, typed] = [`k3y/"quartz"+&é`, "tr0ub4dor &3"];
  const stranger = await serve(t, {
    "/": html(`<script>post("/save", "private")</script>`),
    "/save": json({ a: "private" }),
  });
  const unlisted = await serve(t, {});
  const site = await serve(t, (request, response) => {
    if (request.method === "POST") return json({ echo: `It is ${secret}`, access_token: "quartz" })(request, response);
    const body = `<label>Key <input id="key"></label><label>Word <input type="password" id="word"></label>
      <button onclick="post('/in/' + encodeURIComponent(key.value) + '?w=' + encodeURIComponent(word.value),
        new URLSearchParams({ data: JSON.stringify({ key: key.value }), [word.value]: 1 }));
        post('${unlisted.url}/save').catch(() => {})">Go</button><iframe src="${stranger.url}"></iframe>`;
    answer(200, { "content-type": "text/html" }, html(body))(request, response);
  });
  const policy = `[plugins.driver]
browser = { visit = "${site.url}", load = ["${site.url}", "${stranger.url}"] }
secrets.key = { env = "DRIVER_KEY", origins = ["${site.url}"] }`;
  const using = await startDriver(t, { policy, env: { DRIVER_KEY: secret } });
  const page = await watched(t, "", { site, using });
  await page.reached(1);
  await page.call("type_secret", { text: "key", target: field("Key") });
  await page.type({ selector: "#word" }, typed);
  await page.click(button("Go"));
  const [embedded, ...sent] = await page.reached(3);
  const [own, denied] = [site, unlisted].map(({ url }) => sent.find((write) => write.url.startsWith(`${url}/`)));
  assert.equal(own.url, `${site.url}/in/${MASK}`);
  assert.deepEqual(fieldsOf(own), { "?w": MASK, "data.key": MASK, [MASK]: "1" });
  assert.deepEqual(fieldsOf(own.response), { echo: `It is ${MASK}`, access_token: MASK });
  assert.match(embedded.unread, /may not visit/);
  assert.doesNotMatch(JSON.stringify(await page.log()), /quartz|tr0ub|private/);
  assert.deepEqual([denied.stage, unlisted.requests], ["dropped", []]);
  assert.ok(audit(using.host.home).some(({ event }) => event === "denial"));
});

test("a WebSocket is noticed", async (t) => {
  const page = await watched(t, "");
  page.site.server.on("upgrade", ({ headers }, socket) => {
    const key = createHash("sha1").update(`${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`);
    const lines = [
      "HTTP/1.1 101 OK",
      "Upgrade: websocket",
      "Connection: Upgrade",
      `Sec-WebSocket-Accept: ${key.digest("base64")}`,
    ];
    socket.on("data", () => socket.destroy()).write(`${lines.join("\r\n")}\r\n\r\n`);
  });
  await page.evaluate(
    `new WebSocket("ws://" + location.host).addEventListener("open", (event) => event.target.send("a"))`,
  );
  await until(async () => (await page.log()).socket_at);
});

test("a recorded action says when it began, which is before its write", async (t) => {
  const page = await watched(
    t,
    `<label>Name <input oninput="post('/save')"></label><button onpointerdown="post('/save')">Go</button>`,
  );
  await page.call("start_recording");
  const events = [];
  const recorded = (type) =>
    until(async () => {
      events.push(...(await page.call("recorded", { ms: 200 })).events);
      return events.find(({ what }) => what.type === type);
    });
  const before = Date.now();
  await page.press("a", field("Name"));
  const typing = await recorded("type");
  await page.click(button("Go"));
  const [clicking, [first, second]] = [await recorded("click"), await page.reached(2)];
  const times = [before, typing.began, first.time, typing.time, clicking.began, second.time];
  assert.deepEqual(
    times,
    times.toSorted((one, other) => one - other),
  );
});

test("a reload that sends a form again needs confirm", async (t) => {
  const page = await driver.show(
    t,
    `<form method="post"><button>Save</button><button formaction="/away">Send</button></form>`,
    { "/away": answer(303, { location: "/" }) },
  );
  const reload = (options) => page.act({ type: "reload" }, {}, options);
  await refused(page.call("writes"), "invalid");
  await page.click(button("Send"));
  await reload();
  await page.click(button("Save"));
  assert.match((await refused(reload(), "unconfirmed")).message, /form again/);
  assert.deepEqual(arrived(page.site), ["/away", "/"]);
  await reload({ confirm: true });
  await refused(reload(), "unconfirmed");
  assert.equal(arrived(page.site).length, 3);
  await page.goto(`${page.site.url}/?other`);
  await reload();
});

test("the text of a page is whole, or refused", async (t) => {
  const page = await driver.show(
    t,
    `<p>${"word ".repeat(20_000)}</p><p hidden>Unseen</p><p>End</p><iframe srcdoc="Inner"></iframe>`,
  );
  assert.match(await page.call("text"), /^(word ){19999}word\nEnd\nInner$/);
  await page.evaluate(`document.body.innerHTML = "<p>" + "longer ".repeat(600_000); 1`);
  await refused(page.call("text"), "limit");
});
