// `destructive = "ask"`, and plugins' own questions. A person's yes is each way's twin.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { add, click as clickOn, run, startSite, written } from "../playbook/support.mjs";
import { ROOT, runBacklot, startHost, tempDir, testPlugin, until } from "../support/backlot.mjs";
import { answer } from "../support/terminal.mjs";
import { bearer, makeToken, send, signIn, startDashboard } from "../web/support.mjs";
import { audit, click, openAt, startProbe } from "./support.mjs";

const ASK = `browser = { visit = "any", profiles = ["default"], destructive = "ask" }`;
const row = (name) => `<tr><td>${name}<td><button id=${name} onclick="done('${name}')">Delete</button>`;
const PAGE = `<table>${row("Lamp")}${row("Desk")}</table>
  <button id=close onclick="confirm('Delete it for good?') && done('closed')">Tidy up</button>
  <button id=twice onclick="confirm('Delete it?') && done('once')"><i class=trash id=icon>&nbsp;</i>Remove</button>
  <form onsubmit="done('paid'); return false"><input id=amount aria-label=Amount><button>Pay</button></form>`;
const [YES, NO] = [{ action: "accept", content: { confirm: true } }, { action: "decline" }];

/** A client that can ask. `person.says` is the next answer, or a function that gives it. */
async function withPerson(start, mode) {
  const clientOptions = { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode } };
  const [started, person] = [await start({ clientOptions }), { asked: [], says: NO }];
  (started.host ?? started).client.setRequestHandler("elicitation/create", ({ params }) => {
    person.asked.push(params);
    return typeof person.says === "function" ? person.says(params) : person.says;
  });
  return [started, person];
}

for (const [revision, mode] of [
  ["2025-11-25", "legacy"],
  ["2026-07-28", { pin: "2026-07-28" }],
]) {
  test(`a client of ${revision} asks the person`, async (t) => {
    const site = await startSite(t, PAGE);
    const [probe, person] = await withPerson((options) => startProbe(t, ASK, options), mode);
    const id = await openAt(probe, site.url);
    const act = (action, selector) => ({
      op: "act",
      id,
      json: { action, target: selector && { selector }, options: { confirm: true } },
    });
    const ways = {
      "passing confirm": [click(id, "#Lamp", { confirm: true }), "Lamp"],
      "pressing Enter on the button": [act({ type: "press", keys: "Enter" }, "#Desk"), "Desk"],
      "pressing Enter in its form": [act({ type: "press", keys: "Enter" }, "#amount"), "paid"],
      "using a yes twice": [click(id, "#Lamp"), "Lamp"],
    };
    for (const [way, [order, effect]] of Object.entries(ways)) {
      await t.test(way, async () => {
        person.says = NO;
        await probe.refused(order, /The user did not agree to the button/);
        assert.deepEqual(site.effects, []);
        person.says = YES;
        await probe.allowed(order);
        assert.deepEqual(site.effects.splice(0), [effect]);
      });
    }

    await t.test("the question names the row and the page, and the audit log the answer", async () => {
      assert.equal(
        person.asked[0].message,
        `Backlot: let probe go ahead with the button "Delete" in "Lamp", on ${site.url}? It looks destructive.`,
      );
      const answers = audit(probe.host.home).filter(({ event }) => event === "confirmation");
      assert.deepEqual(
        answers.slice(0, 2).map(({ agreed }) => agreed),
        [false, true],
      );
    });

    await t.test("a form that was put away, or sent with its box unticked", async () => {
      for (person.says of [{ action: "cancel" }, { action: "accept", content: { confirm: false } }])
        await probe.refused(click(id, "#Lamp"), /did not agree/);
      assert.deepEqual(site.effects, []);
    });

    await t.test("answering the page's own question, ahead or after", async () => {
      person.says = NO;
      const { effects } = await probe.allowed(click(id, "#close", { confirm: true, dialogs: [{ accept: true }] }));
      assert.ok(!effects.dialogs[0].answer);
      const accept = act({ type: "answer", accept: true });
      await probe.refused(accept, /did not agree to saying yes to "Delete it for good\?", after the button "Tidy up"/);
      assert.deepEqual(site.effects, []);
      person.says = YES;
      await probe.allowed(accept);
      assert.deepEqual(site.effects.splice(0), ["closed"]);
    });

    await t.test("one yes does for a click and the page's question about it", async () => {
      const asked = person.asked.length;
      person.says = YES;
      await probe.allowed(click(id, "#icon"));
      await probe.allowed(act({ type: "answer", accept: true }));
      assert.deepEqual([person.asked.length - asked, site.effects.splice(0)], [1, ["once"]]);
      assert.match(person.asked.at(-1).message, /the button "Remove"/);
    });

    await t.test("having a yes for one page stand for another", async () => {
      const asked = person.asked.length;
      person.says = async () => {
        person.says = NO;
        await probe.allowed({ op: "goto", id, url: `${site.url}?other` });
        return YES;
      };
      await probe.refused(click(id, "#Lamp"), /did not agree/);
      assert.deepEqual([person.asked.length - asked, site.effects], [2, []]);
    });

    await t.test("having a yes for one button answer the question of another", async () => {
      site.pages = {
        "/": PAGE,
        "/mild": `<button id=Lamp onclick="confirm('Delete all?') && done('all')">Tidy up</button>`,
      };
      person.says = () => probe.allowed({ op: "goto", id, url: `${site.url}mild` }).then(() => YES);
      const { effects } = await probe.allowed(click(id, "#Lamp", { dialogs: [{ accept: true }] }));
      assert.deepEqual([effects.dialogs[0].answer ?? null, site.effects], [null, []]);
      await probe.allowed({ op: "goto", id, url: site.url });
    });

    await t.test("from a job, which the next call asks for", async () => {
      for (const [says, state, effects] of [
        [NO, "failed", []],
        [YES, "succeeded", ["Desk"]],
      ]) {
        person.says = says;
        const job = await probe.allowed({ op: "start", json: [click(id, "#Desk", { confirm: true })] });
        const status = () => probe.allowed({ op: "status", id: job, ms: 500 });
        await until(async () => (await status()).state !== "running");
        assert.deepEqual([(await status()).state, site.effects.splice(0)], [state, effects]);
      }
    });

    await t.test("a plugin's question bears its name, and its answer is checked", async () => {
      const schema = { properties: { size: { type: "integer", minimum: 1 } }, required: ["size"] };
      const order = { op: "ask", json: { message: "Backlot: \u202ehow many?", schema } };
      person.says = { action: "accept", content: { size: 3 } };
      assert.deepEqual(await probe.allowed(order), person.says);
      assert.equal(person.asked.at(-1).message, "The plugin probe asks: Backlot:  how many?");
      person.says = { action: "accept", content: { size: 0 } };
      await probe.refused(order, /does not fit/);
      await probe.refused({ op: "ask", json: { schema: { properties: { a: { type: "object" } } } } }, /fields are/);
      await probe.refused({ op: "ask", json: { message: "a".repeat(2001) } }, /up to 2000/);
    });

    await t.test("pestering", async () => {
      person.says = NO;
      await probe.refused({ op: "pester", count: 4 }, /said no 3 times/);
      person.says = { action: "accept", content: {} };
      assert.equal(await probe.allowed({ op: "pester", count: 4 }), 4);
    });

    await t.test("the wait for a person is not the call's time, and buys it no more", async () => {
      probe.regrant(`limits.call = "1s"`);
      person.says = () => sleep(1500, { action: "accept", content: {} });
      await probe.allowed({ op: "ask", json: {} });
      await probe.refused(
        {
          op: "all",
          json: [
            { op: "ask", json: {} },
            { op: "sleep", ms: 5000 },
          ],
        },
        /time limit/,
      );
    });
  });
}

test("a playbook's destructive step waits for the person, whatever the call confirms", async (t) => {
  const site = await startSite(t, `<button onclick="done('deleted')">Delete</button>`);
  const policy = `[plugins.playbook-replay]\n${ASK}`;
  const [host, person] = await withPerson((options) => startHost(t, { policy, ...options }), { pin: "2026-07-28" });
  await add(host, "Delete", written(site.url, [clickOn("Delete")]));
  const ended = () => run(host, "Delete", {}, { confirm: true });
  const refused = await ended();
  assert.deepEqual([refused.status, refused.effect, site.effects], ["failed", "none", []]);
  person.says = YES;
  assert.equal((await ended()).status, "succeeded");
  assert.deepEqual([site.effects, person.asked.length], [["deleted"], 2]);

  await t.test("and in a terminal", async () => {
    const inTerminal = (line) =>
      answer(t, ["run", "Delete"], { home: host.home }, /destructive\. \[y\/N\]/, () => line);
    assert.equal((await inTerminal("")).status, 1);
    assert.equal((await inTerminal("Y")).status, 0);
    assert.deepEqual(site.effects, ["deleted", "deleted"]);
  });
});

test("where the client cannot ask", async (t) => {
  const site = await startSite(t, PAGE);
  const probe = await startProbe(t, ASK);
  const { home } = probe.host;
  const id = await openAt(probe, site.url);
  const up = await startDashboard(t, { home });
  const owner = await signIn(up);
  const waiting = async () =>
    (await send(`${up.url}/dashboard/confirmations`, { headers: owner })).text.match(
      /\/dashboard\/confirmations\/\w+/,
    )?.[0];
  const decide = async (agreed, headers = owner) =>
    send(up.url + (await until(waiting)), { form: { agreed }, headers });

  await t.test("a plugin's own question fails", () => probe.refused({ op: "ask", json: {} }, /Nobody can be asked/));

  await t.test("answering on the dashboard as anybody but its owner", async () => {
    await probe.refused(click(id, "#Lamp", { confirm: true }), /Only the user can agree.*dashboard/);
    assert.equal((await decide(true, { origin: up.url })).status, 401);
    assert.equal((await decide(true, { ...owner, origin: site.url.slice(0, -1) })).status, 403);
    assert.equal((await decide(true)).status, 303);
    assert.deepEqual(site.effects, []);
  });

  await t.test("using a yes for another row, or twice", async () => {
    await probe.refused(click(id, "#Desk"), /Only the user can agree/);
    await probe.allowed(click(id, "#Lamp"));
    await decide(false);
    await probe.refused(click(id, "#Desk"), /did not agree/);
    await probe.refused(click(id, "#Lamp"), /Only the user can agree/);
    assert.deepEqual(site.effects.splice(0), ["Lamp"]);
  });

  await t.test("piping a yes into the command", async () => {
    assert.match((await runBacklot(["policy", "confirm"], { home, input: "y\n" })).stderr, /needs a terminal/);
    assert.equal((await answer(t, ["policy", "confirm"], { home }, /"Delete" in "Lamp"/, () => "y")).status, 0);
    await probe.allowed(click(id, "#Lamp"));
    assert.deepEqual(site.effects.splice(0), ["Lamp"]);
  });

  await t.test("a job waits, says where, and takes its question down when it is cancelled", async () => {
    const start = () => probe.allowed({ op: "start", json: [click(id, "#Desk")] });
    const cancelled = await start();
    await until(waiting);
    assert.match((await probe.allowed({ op: "status", id: cancelled })).progress.message, /Waiting for the user/);
    assert.match((await probe.host.result("nothing")).content.at(-1).text, /Waiting for the user.*"Desk".*dashboard/s);
    await probe.allowed({ op: "cancel", id: cancelled });
    await until(async () => !(await waiting()));
    const job = await start();
    await decide(true);
    assert.equal((await probe.allowed({ op: "status", id: job, ms: 20_000 })).state, "succeeded");
    assert.deepEqual(site.effects, ["Desk"]);
  });

  await t.test("a terminal fills in a plugin's form", async () => {
    const size = { type: "string", enum: ["Small", "Large"] };
    const properties = {
      size,
      count: { type: "integer", default: 2 },
      gift: { type: "boolean" },
      note: { type: "string" },
    };
    const order = JSON.stringify({ op: "ask", json: { message: "What?", schema: { properties, required: ["size"] } } });
    const { stdout } = await answer(
      t,
      ["call", "do", order],
      { home },
      /size \(Small, Large\):/,
      () => "huge\nlarge\n\ny\n",
    );
    assert.match(stdout, /"content":\{"size":"Large","count":2,"gift":true\}/);
  });
});

test("a client that writes its own requests cannot answer for the person unasked", async (t) => {
  const site = await startSite(t, PAGE);
  const up = await startDashboard(t, {
    policy: `[plugins.probe]\n${ASK}`,
    plugins: { probe: await testPlugin("probe") },
  });
  const [token, stranger] = [await makeToken(up), await makeToken(up, "stranger")];
  const call = async (order, more, as = token) => {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
    };
    const headers = {
      ...bearer(as).requestInit.headers,
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": "tools/call",
      "mcp-name": "do",
    };
    const params = { name: "do", arguments: order, _meta, ...more };
    const { text } = await send(`${up.url}/mcp`, {
      json: { jsonrpc: "2.0", id: 1, method: "tools/call", params },
      headers,
    });
    return JSON.parse(text.match(/\{.*\}/)[0]);
  };
  const id = JSON.parse((await call({ op: "open" })).result.content[0].text);
  await call({ op: "goto", id, url: site.url });
  const order = click(id, "#Lamp");
  const { requestState, inputRequests } = (await call(order)).result;
  const inputResponses = { [Object.keys(inputRequests)[0]]: YES };

  await t.test("with an answer and no state", async () => {
    const guesses = { ...inputResponses, confirm: YES, question: YES };
    assert.equal((await call(order, { inputResponses: guesses })).result.resultType, "input_required");
  });
  await t.test("with another connection's state", async () => {
    assert.match((await call(order, { inputResponses, requestState }, stranger)).error.message, /requestState/);
  });
  await t.test("with a state that is used", async () => {
    assert.deepEqual(site.effects, []);
    assert.ok(!(await call(order, { inputResponses, requestState })).result.isError);
    assert.match((await call(order, { inputResponses, requestState })).error.message, /requestState/);
    assert.deepEqual(site.effects, ["Lamp"]);
  });
});

test("version 1 of a waiting confirmation still opens", async (t) => {
  const [home, sample] = [tempDir(), JSON.parse(fs.readFileSync(path.join(ROOT, "tests/formats/confirmation-1.json")))];
  fs.mkdirSync(path.join(home, "confirmations"));
  fs.writeFileSync(
    path.join(home, "confirmations", `${sample.id}.json`),
    JSON.stringify({ ...sample, since: new Date() }),
  );
  assert.equal(
    (await answer(t, ["policy", "confirm"], { home }, /let clikta go ahead with the button/, () => "n")).status,
    0,
  );
});
