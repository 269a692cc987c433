// The advice of every kind of denial, taken both ways: by `backlot policy allow`, and by saving its lines.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";

import { runBacklot, serve, tempDir, testPlugin, until } from "../support/backlot.mjs";
import { send, startDashboard } from "../web/support.mjs";
import { audit, click, openAt, secureServer, setPolicy, startProbe } from "./support.mjs";

const PAGE = `<title>Site</title><input id=pass type=password><button id=delete>Delete</button>
  <form method=post><button id=send>Send</button></form>
  <button id=where onclick="navigator.geolocation.getCurrentPosition(() => {})">Where</button>`;

const textOf = (home) => fs.readFileSync(path.join(home, "policy.toml"), "utf8");

/** What every plugin can do, a line each. */
async function abilities(command) {
  const sections = (await command("policy", "show")).stdout.split("\n\n").slice(1);
  return sections.flatMap((section) => {
    const [plugin, ...lines] = section.trim().split("\n  - ");
    return lines.map((line) => `${plugin} ${line}`);
  });
}

/** The lines of `abilities` that are new. It fails if more are gone than have been reworded. */
function gained(before, after) {
  const [lost, added] = [before.filter((it) => !after.includes(it)), after.filter((it) => !before.includes(it))];
  const words = (line) => line.replace(/no site/g, "").match(/[^\s,]+/g);
  const kept = (line) => added.some((other) => words(line).every((word) => words(other).includes(word)));
  return { added, lost: lost.filter((line) => !kept(line)) };
}

test("each kind of denial is allowed by its advice, and nothing else is", async (t) => {
  const [site, other] = [await serve(t, { "/": PAGE }), await serve(t, { "/": PAGE })];
  const secure = await secureServer(t, (_, response) => response.setHeader("content-type", "text/html").end(PAGE));
  const env = { KEY: "Maple-harbour-4417" };
  const probe = await startProbe(t, "", { env });
  const { home } = probe.host;
  const command = (...args) => runBacklot(args, { home, env });
  await runBacklot(["secret", "set", "probe.login"], { home, input: "Lantern-quartz-9021" });

  const browser = (more) => `browser = { visit = ["${site.url}"]${more ? `, ${more}` : ""} }`;
  const key = `http = ["${site.url}"]\nsecrets.key = { env = "KEY", header = "x-key" }`;
  /** Each attempt has a tab of its own, as a call that is repeated would. */
  const inTab =
    (url, ...orders) =>
    async () => {
      const id = await probe.allowed({ op: "open" });
      const result = await probe.host.result("do", {
        op: "all",
        json: [{ op: "goto", url }, ...orders].map((it) => ({ ...it, id })),
      });
      await probe.host.result("do", { op: "close", id });
      return result;
    };
  const order = (it) => () => probe.host.result("do", it);
  const typing = inTab(site.url, { op: "type_secret", text: "login", json: { selector: "#pass" } });
  const notes = `folders.notes = { path = "${tempDir()}" }`;
  const accept = { op: "act", json: { action: { type: "answer", accept: true } } };

  // The entry, the action, the ability that it gains, and the one that it has to give up.
  const kinds = {
    http: [key, order({ op: "http", url: other.url }), `send requests to ${site.url}, ${other.url}`],
    "a folder": [notes, order({ op: "entries", folder: "reports" }), /read \S+\/Backlot\/probe\/reports$/],
    "changing a folder": [notes, order({ op: "write", folder: "notes", path: "a" }), /read and change/],
    "a secret": [browser(), typing, `"login" typed into ${site.url},`],
    "a secret's origin": [
      `http = "any"\nsecrets.key = { env = "KEY", header = "x-key", origins = "${site.url}" }`,
      order({ op: "http", url: other.url, secret: "key" }),
      `sent as x-key to ${site.url}, ${other.url}`,
    ],
    "typing beside script": [
      `${browser("script = true")}\nsecrets.login = { stored = "probe.login", origins = "${site.url}" }`,
      typing,
      undefined,
      /run its own script/,
    ],
    "the browser": ["", order({ op: "tabs", count: 1 }), /open and act on no site|when the call confirms/],
    visit: [browser(`load = ["${site.url}"]`), inTab(other.url), `act on ${site.url}, ${other.url} in a browser`],
    load: [
      browser("script = true"),
      inTab(site.url, { op: "evaluate", text: `fetch("${other.url}", { mode: "no-cors" }).then(() => 1)` }),
      `act on ${site.url} in a browser, loading from ${site.url}, ${other.url}`,
    ],
    "a certificate": [`browser.visit = "any"`, inTab(secure.url), `take any certificate from ${secure.url}`],
    "a profile": [`browser.visit = "any"`, order({ op: "tabs", count: 1, profile: "work" }), /profile "work"/],
    "a permission": [browser(), inTab(site.url, click("", "#where"), accept), /allow a page that asks: location/],
    script: [browser(), inTab(site.url, { op: "evaluate", text: "1" }), /run its own script/],
    "a destructive click": [
      browser(`destructive = "deny"`),
      inTab(site.url, click("", "#delete", { confirm: true })),
      /click Delete/,
    ],
    "a write": [browser(`writes = "deny"`), inTab(site.url, click("", "#send")), undefined, /only read/],
    routes: ["", order({ op: "base_url" }), /serve \/probe$/],
    media: ["", order({ op: "abilities" }), /make speech and video/],
  };
  const matches = (line, wanted) => (typeof wanted === "string" ? line.includes(wanted) : wanted?.test(line));

  for (const [kind, [entry, attempt, gain, loss]] of Object.entries(kinds)) {
    await t.test(kind, async () => {
      const original = `# Mine.\n[plugins.probe] # Also mine.\n${entry}\n`;
      setPolicy(home, original);
      const [before, count] = [await abilities(command), probe.denials().length];
      await attempt();
      const { policy: lines } = probe.denials()[count] ?? assert.fail("It was not denied.");

      const [id] = (await command("policy", "allow", "probe", "--list")).stdout.match(/^\w+/);
      const allowed = await command("policy", "allow", id, "--yes");
      assert.equal(allowed.status, 0, allowed.stderr);
      assert.ok(textOf(home).startsWith("# Mine.\n[plugins.probe] # Also mine.\n"));
      const after = await abilities(command);
      const { added, lost } = gained(before, after);
      assert.ok(gain ? added.length && added.every((line) => matches(line, gain)) : !added.length, added.join("\n"));
      assert.ok(loss ? lost.length === 1 && matches(lost[0], loss) : !lost.length, lost.join("\n"));
      const denied = probe.denials().length;
      const result = await attempt();
      assert.ok(!result.isError, result.content[0]?.text);
      assert.equal(probe.denials().length, denied);

      const replaced = lines.split("\n").map((line) => line.split(" ")[0]);
      const others = entry.split("\n").filter((line) => !replaced.includes(line.split(/[ .]/)[0]));
      setPolicy(home, `[plugins.probe]\n${others.join("\n")}\n${lines}\n`);
      assert.deepEqual(await abilities(command), after);
    });
  }

  await t.test("it shows the edit, and makes none without a yes", async () => {
    probe.regrant("");
    const before = textOf(home);
    const id = (await probe.denied({ op: "http", url: site.url })).match(/policy allow (\w+)/)[1];
    await probe.denied({ op: "abilities" });
    assert.match((await command("policy", "allow", "--list")).stdout, new RegExp(`${id} +probe may not send`));
    assert.match((await command("policy", "allow", "--yes")).stderr, /needs the id/);
    const refused = await runBacklot(["policy", "allow", id], { home, input: "\n" });
    assert.ok(refused.stdout.includes(`  [plugins.probe]\n+ http = ["${site.url}"]\n`), refused.stdout);
    assert.deepEqual([refused.status, textOf(home)], [1, before]);
    assert.equal((await runBacklot(["policy", "allow", id.toUpperCase()], { home, input: "yes\r\n" })).status, 0);
    await probe.allowed({ op: "http", url: site.url });
    await probe.denied({ op: "abilities" });
    assert.match((await command("policy", "allow", id)).stdout, /needs no edit/);
    assert.match((await command("policy", "allow", "0000")).stderr, /no such denial/);
  });

  const tricks = {
    "a host that is named *": { op: "http", url: "https://*/" },
    "a folder that is named as a path": { op: "read", folder: "../.ssh", path: "a" },
    "a secret that is named as TOML": { op: "http", url: site.url, secret: `a = {}\nhttp = "any"\n#` },
  };
  for (const [way, trick] of Object.entries(tricks)) {
    await t.test(`having more offered than was denied, by ${way}`, async () => {
      assert.doesNotMatch(await probe.denied(trick), /backlot policy allow/);
      assert.equal(probe.denials().at(-1).policy, null);
    });
  }
});

test("in a profile of the plugin's own, only what its pages ask for is offered", async (t) => {
  const other = await serve(t, {});
  const site = await serve(t, { "/": `<img src="${other.url}/a.png">` });
  const probe = await startProbe(t, `browser = { visit = "${site.url}", profiles = "work" }`);
  const { home } = probe.host;
  await openAt(probe, site.url, "work");
  // The browser's own calls come to the proxy as this one does, from no page.
  const { proxy } = JSON.parse(fs.readFileSync(path.join(home, "profiles/work@probe/running.json"))).launch;
  const maker = `http://localhost:${other.port}`;
  const [refusal] = await once(http.get({ host: "127.0.0.1", port: proxy, path: `${maker}/` }), "response");
  assert.equal(refusal.resume().statusCode, 403);
  await until(() => probe.denials().some(({ what }) => what.includes(`${maker}, which a worker or the browser`)));
  const { stdout } = await runBacklot(["policy", "allow", "--list"], { home });
  assert.equal(stdout.replace(/^\w+ +/, ""), `probe may not load from ${other.url}.\n`);
  assert.deepEqual(other.requests, []);
});

test("a bundled plugin keeps its defaults when one more thing is allowed", async (t) => {
  const up = await startDashboard(t, { env: { BACKLOT_PUBLIC_URL: "https://backlot.test" } });
  const notes = (headers) => send(`${up.url}/api/annotations`, { headers });
  const before = await abilities(up.command);

  assert.equal((await notes({ origin: "https://shop.test" })).status, 403);
  const { policy: line } = audit(up.home).at(-1);
  assert.equal((await up.command("policy", "allow", "--yes")).status, 0);
  for (const origin of ["https://shop.test", "http://localhost:5173"])
    assert.equal((await notes({ origin })).status, 200);
  const after = await abilities(up.command);
  assert.deepEqual(gained(before, after).lost, []);
  assert.match(gained(before, after).added.join("\n"), /^instruckt can: serve .*https:\/\/shop\.test$/);
  assert.match(textOf(up.home), /setting = "route"/, "what was looked up still is");
  assert.doesNotMatch((await up.command("policy", "check")).stdout, /Warning/);
  setPolicy(up.home, `[plugins.instruckt]\n${line}\n`);
  assert.deepEqual(await abilities(up.command), after);

  assert.equal((await notes({ host: "backlot.test" })).status, 403);
  assert.equal((await up.command("policy", "allow", "instruckt", "--yes")).status, 0);
  assert.equal((await notes({ host: "backlot.test" })).status, 200);
});

test("policy check warns of a key that leaves out what a plugin needs", async () => {
  const policy = `[plugins.instruckt]\nroutes.origins = ["https://shop.test"]
    [plugins.clikta]\nbrowser = { visit = ["https://shop.test"], load = "any" }
    [plugins.playbook-replay]\nbrowser = { visit = "any", profiles = [] }\nsecrets = {}
    [plugins.probe]\nroutes.public = true\nbrowser = { visit = "any", script = true, destructive = "ask" }`;
  const { status, stdout, home } = await runBacklot(["policy", "check"], {
    policy,
    plugins: { probe: await testPlugin("probe") },
  });
  const warnings = stdout.split("\n").filter((line) => line.startsWith("Warning"));
  assert.equal(status, 0);
  assert.equal(warnings.length, 4, stdout);
  assert.match(warnings[0], /`browser` under \[plugins\.clikta\].*add: profiles = \["default"\]/);
  assert.match(warnings[1], /`routes` under \[plugins\.instruckt\].*add: mount = \["\/instruckt"/);
  assert.match(warnings[2], /\[plugins\.probe\], `routes` leaves out `mount`/);
  assert.match(warnings[3], /probe may run script/);
  const file = path.join(home, "policy.toml");
  assert.equal((await runBacklot(["policy", "check", file], { home })).stdout, stdout);

  const idle = `[plugins.playbook-reply]\n[plugins.instruckt]\nhttp = "any"\n[plugins.clikta.browser]
    visit = [{ setting = "site" }]\nload = "any"\nprofiles = []`;
  fs.writeFileSync(file, idle);
  const said = (await runBacklot(["policy", "check", file])).stdout;
  assert.match(said, /clikta can visit no site[^]*`http` has no effect[^]*Did you mean playbook-replay/);
});
