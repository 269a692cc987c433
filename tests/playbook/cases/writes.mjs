// What the page sends decides, whatever it says and in whatever language.

import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { type } from "../support.mjs";
import { fails, failsAtTheEnd } from "./stops.mjs";

const html = String.raw;

/** A route that keeps what it is sent, once it has given each of these answers. One is a status, or a body. */
const api =
  (...refusals) =>
  async (request, response, site) => {
    const [body, refusal] = [await text(request), (site.refusals ??= [...refusals]).shift()];
    if (!refusal) site.effects.push(`${request.method} ${request.url} ${body}`.trim());
    response.writeHead(typeof refusal === "number" ? refusal : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(refusal ?? { tallennettu: true }));
  };

const SCRIPT = html`<script>
  const send = (method, path, body) => fetch(path, { method, body: JSON.stringify(body) });
  const post = (aihe = s.value) => send("POST", "/api/track", { aihe });
  const say = (text) => (outcome.textContent = text);
</script>`;

/** A Finnish form, whose button runs `script`. */
const form = (script, ...refusals) => ({
  "/": `${SCRIPT}<h1>Uusi tiketti</h1><label>Aihe <input id="s"></label><button onclick="${script}">Luo</button>`,
  "/api/track": api(...refusals),
  "/api/v2/tiketit": api(),
  "/presence": (_, response) => void response.writeHead(500).end(),
});
const SAVE = "post().then(() => say('Tiketti luotu: ' + s.value))";
const scanner = { values: { Tulostin: "Skanneri" }, does: ['POST /api/track {"aihe":"Skanneri"}'] };
const stopsWith = (pages, stops) => ({ ...scanner, pages, stops });

const autosaving = (delay, value = "s.value") => ({
  "/": `${SCRIPT}<label>Aihe <input id="s"
    oninput="clearTimeout(this.t); this.t = setTimeout(() => post(${value}), ${delay})"></label>`,
  "/api/track": api(),
});

const orders = (label, script) => ({
  "/": `${SCRIPT}<table><tr><th>No.<th>Customer<th>${[
    [7012, "Acme"],
    [7040, "Birch"],
  ]
    .map(([id, name]) => `<tr><td>${id}<td>${name}<td><button onclick="const id = ${id}; ${script}">${label}</button>`)
    .join("")}</table>`,
  "/orders/7012": api(),
  "/orders/7040": api(),
});
const PATCH = "send('PATCH', '/orders/' + id).then(() => say('Done.'))";

export default {
  "a form that is sent by script": {
    pages: form(SAVE),
    async show(page) {
      await type(page, "#s", "Tulostin");
      await page.click("button");
    },
    settled: (page) => page.locator("text=Tiketti luotu").waitFor(),
    did: ['POST /api/track {"aihe":"Tulostin"}'],
    replays: {
      "carries the new value": scanner,
      "carries the example": stopsWith(
        form("post('Tulostin')"),
        fails(3, 'its field "aihe" should hold "Skanneri", and it holds "Tulostin"'),
      ),
      "carries nothing": stopsWith(form("post('')"), fails(3, "it holds nothing")),
      "goes to another API": {
        ...scanner,
        pages: form(SAVE.replace("post()", "send('PUT', '/api/v2/tiketit', { otsikko: s.value })")),
        does: ['PUT /api/v2/tiketit {"otsikko":"Skanneri"}'],
      },
      "goes to another API with the example": stopsWith(
        form("send('PUT', '/api/v2/tiketit', { otsikko: 'Tulostin' })"),
        fails(3, 'it holds "Tulostin"'),
      ),
      "is reported and never sent": stopsWith(
        form("say('Tiketti luotu: ' + s.value)"),
        failsAtTheEnd("the page did not send POST"),
      ),
      "is reported before it is sent": {
        ...scanner,
        pages: form("say('Tiketti luotu: ' + s.value); setTimeout(post, 900)"),
      },
      "is refused with 500": stopsWith(form(SAVE, 500), fails(3, "failed with HTTP 500")),
      "is refused in an answer of 200": stopsWith(
        form(SAVE, { tallennettu: false }),
        fails(3, 'an answer whose tallennettu is "false"'),
      ),
      "is accepted at the second try": {
        ...scanner,
        pages: form(`post().then(() => { say('Request failed'); setTimeout(() => ${SAVE}, 1200) })`, 429),
      },
      "is accepted while another request fails": { ...scanner, pages: form(`send('POST', '/presence'); ${SAVE}`) },
    },
  },

  "a field that saves itself": {
    pages: autosaving(300),
    show: (page) => type(page, "#s", "Tulostin"),
    settled: () => sleep(100),
    did: ['POST /api/track {"aihe":"Tulostin"}'],
    replays: {
      "is waited for": scanner,
      "is waited for when it is slower": { ...scanner, pages: autosaving(1500) },
      "is stopped with another value": stopsWith(autosaving(300, "s.value + '?!x'"), fails(2, "should hold")),
    },
  },

  "a row's button": {
    pages: orders("Update", PATCH),
    show: (page) => page.click("tr:has-text('Acme') button"),
    did: ["PATCH /orders/7012"],
    replays: {
      "names its row": {},
      "names another row": {
        pages: orders("Update", PATCH.replace("+ id", "+ 7040")),
        stops: fails(2, 'it holds "7040"'),
      },
      "has another word, and sends the same": { pages: orders("Save", PATCH) },
      "has another word, and deletes": {
        pages: orders("Save", PATCH.replace("PATCH", "DELETE")),
        stops: fails(2, "the control has changed"),
      },
    },
  },
};
