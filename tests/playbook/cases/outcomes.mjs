// The steps can all be done. Did the task work? A run succeeds only if the page shows that it did.

import { type } from "../support.mjs";
import { fails, failsAtTheEnd } from "./stops.mjs";

const html = String.raw;

/** A form whose sending runs `script`. */
const ticket = (
  script,
) => html`<h1>New ticket</h1><form onsubmit="event.preventDefault(); ${script}"><label>Subject <input id="s"></label>
  <button>Create</button></form><p id="note"></p><p id="problem" role="alert"></p><ul id="list"></ul>`;
const posting = `<h1>New ticket</h1><form action="/create" method="post">
  <label>Subject <input id="s" name="s"></label><button>Create</button></form>`;
const failing = (status) => (_, response) => void response.writeHead(status).end();
const redirecting = (to) => (_, response, site) => (
  site.effects.push("created"),
  void response.writeHead(303, { location: to }).end()
);

async function show(page) {
  await type(page, "#s", "Printer jam");
  await page.click("button");
}

const values = { "Printer jam": "Login failed" };

export default {
  "a message": {
    pages: ticket("did(s.value); outcome.textContent = 'Ticket 41 “' + s.value + '” was created.'"),
    show,
    did: ["Printer jam"],
    replays: {
      "has other values, which sound like a failure": { values, does: ["Login failed"] },
      "is reworded, and comes late": {
        pages: ticket("did(s.value); setTimeout(() => (outcome.textContent = 'Thanks! We have received it.'), 900)"),
      },
      "is gone in a moment": { pages: ticket("done(s.value); setTimeout(() => (outcome.textContent = ''), 150)") },
      "never comes": { pages: ticket(""), stops: failsAtTheEnd('expected that the page reports "Ticket 41') },
      "was there before": {
        pages: ticket("") + "<p role=status>Ticket 40 “Printer jam” was created.</p>",
        stops: failsAtTheEnd('expected that the page reports "Ticket 41'),
      },
      "says no": {
        pages: ticket("outcome.textContent = 'Ticket “' + s.value + '” was not created.'"),
        stops: fails(3, "was not created"),
      },
      "says that it is still at work": {
        pages: ticket("outcome.textContent = 'Creating the ticket…'"),
        stops: failsAtTheEnd('The page reported "Creating the ticket…"'),
      },
      "is an alert of the browser's that says no": {
        pages: ticket("alert('You do not have permission.')"),
        stops: fails(3, "You do not have permission"),
      },
      "comes though the request failed": {
        pages: {
          "/": ticket("outcome.textContent = 'Ticket 42 was created.'; fetch('/api', { method: 'POST' })"),
          "/api": failing(500),
        },
        stops: fails(3, "failed with HTTP 500"),
      },
    },
  },

  "plain text": {
    pages: ticket("did(s.value); note.textContent = 'Your ticket was sent.'"),
    show,
    did: ["Printer jam"],
    replays: {
      "comes again": { values, does: ["Login failed"] },
      "is a refusal": {
        pages: ticket("note.textContent = 'Your quota is used up.'"),
        stops: failsAtTheEnd('expected that the page reports "Your ticket was sent."'),
      },
    },
  },

  "a new item in a list": {
    pages: ticket(
      "did(s.value); list.append(Object.assign(document.createElement('li'), { textContent: s.value })); s.value = ''",
    ),
    show,
    did: ["Printer jam"],
    replays: {
      "has the new value": { values: { "Printer jam": "No toner" }, does: ["No toner"] },
      "does not appear": {
        pages: ticket("s.value = ''"),
        stops: failsAtTheEnd('expected that the page shows "Printer jam"'),
      },
    },
  },

  "another page": {
    pages: { "/": posting, "/create": redirecting("/tickets/41"), "/tickets/41": "<h1>Ticket 41</h1>" },
    show,
    settled: (page) => page.locator("text=Ticket 41").waitFor(),
    did: ["created"],
    replays: {
      "has another number": {
        pages: { "/": posting, "/create": redirecting("/tickets/42"), "/tickets/42": "<h1>Ticket 42</h1>" },
      },
      "is the form again": {
        pages: { "/": posting, "/create": posting },
        stops: failsAtTheEnd("expected that the tab ends at /tickets/*"),
      },
      "is a server's error": {
        pages: { "/": posting, "/create": failing(500) },
        stops: fails(3, "failed with HTTP 500"),
      },
      "asks for a login": {
        pages: {
          "/": posting,
          "/create": `<h1>Sign in</h1><form>
            <input aria-label="User"><input type="password" aria-label="Password"><button>Sign in</button></form>`,
        },
        stops: failsAtTheEnd("the site asks you to sign in"),
      },
    },
  },

  "a step on the way": {
    pages: html`<button onclick="done('attached')">Attach the report</button><button
      onclick="done('sent')">Send</button>`,
    async show(page) {
      await page.click("text=Attach");
      await page.locator("text=Saved").waitFor();
      await page.click("text=Send");
    },
    did: ["attached", "sent"],
    replays: {
      "does nothing": {
        pages: html`<button>Attach the report</button><button onclick="done('sent')">Send</button>`,
        stops: fails(2, "did not react to it at all"),
      },
      "is refused": {
        pages: html`<button onclick="outcome.textContent = 'The file is too large.'">Attach the report</button><button
          onclick="done('sent')">Send</button>`,
        stops: fails(2, "The file is too large"),
      },
    },
  },

  "no word at all": {
    pages: ticket("did(s.value)"),
    show,
    did: ["Printer jam"],
    replays: {
      "as before": {},
      "and no request either": {
        pages: ticket(""),
        stops: failsAtTheEnd("expected that the page reacts to the last step"),
      },
      "but a complaint": {
        pages: ticket("problem.textContent = 'Subject is already taken.'"),
        stops: fails(3, "Subject is already taken"),
      },
    },
  },
};
