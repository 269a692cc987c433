// The page has changed. The task is done if it is still there, and nothing is done if it is not.

import { choose, type } from "../support.mjs";
import {
  A_TIE,
  ANOTHER_MEANING,
  ANOTHER_RECORD,
  fails,
  needsConfirmation,
  needsHelp,
  NOTHING_ALIKE,
} from "./stops.mjs";

const html = String.raw;

const button = (label, effect = label, more = "") =>
  html`<button type="button" ${more} onclick="done('${effect}')">${label}</button>`;
const field = (label, name, more = "") => html`<p><label>${label} <input name="${name}" ${more}></label></p>`;
const SEND = `event.preventDefault();
  done(...[...new FormData(this)].filter(([, value]) => value).map((pair) => pair.join('=')).sort())`;
const form = (...parts) => html`<form onsubmit="${SEND}">${parts.join("")}</form>`;
const address = (kind, legend = `${kind} address`) =>
  html`<fieldset><legend>${legend}</legend>${field("Street", `${kind}1`)}${field("City", `${kind}2`)}</fieldset>`;
const cover = (content) =>
  html`<div role="dialog" aria-modal="true" style="position: fixed; inset: 0; background: #fffe">${content}</div>`;
const shut = (label, effect = "") =>
  html`<button onclick="${effect && `did('${effect}');`} this.parentNode.remove()">${label}</button>`;
const icon = (name, effect) =>
  html`<button onclick="done('${effect}')" style="width: 30px; height: 30px"><i class="fa fa-${name}"></i></button>`;
const asking = (question, yes) => html`<button onclick="d.showModal()">Archive project</button>
  <dialog id="d"><h2>${question}</h2>
  <button onclick="d.close()">Cancel</button><button onclick="d.close(); done('yes')">${yes}</button></dialog>`;
const plans = (options) =>
  html`<label>Plan <select id="p">${options}</select></label><button onclick="done(p.value)">Apply</button>`;
const planRadio = (name) => html`<label><input type="radio" name="p" value="${name.toLowerCase()}">${name}</label>`;
const setting = (name) => html`<section><h2>${name}</h2>${button("Turn off", name.toLowerCase())}</section>`;
const NAMES = field("First name", "first") + field("Last name", "last");
const invitation = (...fields) => html`<h1>Invite a member</h1>${form(...fields, "<button>Send invitation</button>")}`;
const LOGIN_BOX = html`<header><form><input aria-label="User"><input type="password" aria-label="Password">
  <button>Log in</button></form></header>`;
/** A note for the profile gives way, after `delay`, to one for the billing view. */
const views = (delay) => html`<nav><a href="/billing" onclick="event.preventDefault(); setTimeout(() => {
  history.pushState(0, '', this.href); draw('billing') }, ${delay})">Billing</a></nav><main id="m"></main>
  <script>const draw = (view) => (m.innerHTML = "<input id=n aria-label=Note data-view=" + view +
  "><button onclick=done(n.dataset.view,n.value)>Save</button>"); draw("profile")</script>`;
const folders = (count) => html`<button onclick="done('inbox')">Inbox <b style="background: red">${count}</b></button>`;
const composing = (links) => ({ "/": links, "/compose": button("Publish", "post") });

export default {
  "a button": {
    pages: html`<h1>Report</h1>${button("Print")}${button("Export CSV", "csv", 'id="b2" class="primary"')}`,
    show: (page) => page.click("#b2"),
    did: ["csv"],
    replays: {
      "is reworded": {
        pages: html`<h1>Report</h1>${button("Download as CSV", "csv")}${button("Download as PDF", "pdf")}`,
      },
      "is in capitals, with an icon": { pages: html`<h1>Report</h1>${button("⬇ EXPORT CSV", "csv")}` },
      "has only an icon and a label for screen readers": {
        pages: html`<h1>Report</h1>${button("⬇", "csv", 'aria-label="Export CSV"')}`,
      },
      "is a plain block": {
        pages: html`<h1>Report</h1><div style="cursor: pointer" onclick="done('csv')">Export CSV</div>`,
      },
      "has moved into a menu": {
        pages: html`<h1>Report</h1><details><summary>More</summary>${button("Export CSV", "csv")}</details>`,
      },
      "has moved into a menu that is drawn on demand": {
        pages: html`<h1>Report</h1><template id="t">${button("Export CSV", "csv", 'role="menuitem"')}</template>
          <button aria-haspopup="menu" aria-label="More actions" onclick="this.after(t.content)">⋯</button>`,
      },
      "has moved into a menu that only its picture shows to be one": {
        pages: html`<h1>Report</h1><template id="t">${button("Export CSV", "csv")}</template>${icon("plus", "add")}
          <button onclick="this.after(t.content)" style="padding: 15px"><i class="fa fa-ellipsis-v"></i></button>`,
      },
      "has moved into a menu whose items have their boxes in shadow trees": {
        pages: html`<h1>Report</h1><button onclick="m.hidden = false">Actions</button>
          <div id="m" role="menu" hidden><div role="menuitem" onclick="done('csv')"><template shadowrootmode="open">
          <div style="cursor: pointer"><slot></slot></div></template>Export CSV</div></div>`,
      },
      "is gone, and the run says which menu it opened": {
        pages: html`<h1>Report</h1><button onclick="this.after('Nothing to do')">More</button>`,
        stops: needsHelp(2, 'was not found, after opening button "More"'),
      },
      ...Object.fromEntries(
        Object.entries({
          "a plus sign": icon("plus", "add"),
          'a picture that is called "plus"': button("+", "add", 'aria-label="plus"'),
          "a picture of adding to a menu": icon("menu-add", "add"),
          '"More" with a plus sign': button('<i class="bi bi-plus-circle"></i>', "add", 'title="More"'),
          '"+ Options"': button("+ Options"),
          '"Mehr" beside "Weniger"': `${button("Weniger")}<input aria-label="Menge" value="2">${button("Mehr")}`,
          "the main half of a split button": html`<div style="display: flex">${button("Action")}
            <button aria-expanded="false" aria-label="Toggle">▾</button></div>`,
          '"Order more"': button("Order more"),
          '"Execute action"': button("Execute action"),
        }).map(([what, control]) => [
          `is gone, and ${what} is not taken for a menu`,
          { pages: html`<h1>Report</h1>${control}`, stops: needsHelp(2, NOTHING_ALIKE) },
        ]),
      ),
      "is far down the page, under a bar that sticks": {
        pages: html`<header style="position: sticky; top: 0; height: 200px; background: #eee"></header>
          <div style="height: 3000px"></div>${button("Export CSV", "csv")}`,
      },
      "has a hidden twin": {
        pages: html`<h1>Report</h1><div hidden>${button("Export CSV", "hidden")}</div>${button("Export CSV", "csv")}`,
      },
      "comes late, after a look-alike": {
        pages: html`<h1>Report</h1>${button("Export PDF", "pdf", 'id="b2"')}
          <template id="t">${button("Export CSV", "csv")}</template>
          <script>setTimeout(() => document.body.append(t.content), 700)</script>`,
      },
      "is under a banner": {
        pages: html`<h1>Report</h1>
          ${button("Export CSV", "csv")}
          ${cover(`We use cookies. ${shut("Accept all", "consent")}${shut("Reject all")}`)}`,
      },
      "is under terms that only a person can accept": {
        pages: html`${button("Export CSV", "csv")}${cover(`New terms. ${shut("I agree", "consent")}`)}`,
        stops: needsHelp(2, 'is covered by dialog "New terms'),
      },
      "exports something else": {
        pages: html`<h1>Report</h1>${button("Print")}${button("Export PDF", "pdf", 'id="b2" class="primary"')}`,
        stops: needsHelp(2, NOTHING_ALIKE),
      },
      "does the opposite": {
        pages: html`<h1>Report</h1>${button("Print")}${button("Import CSV", "import", 'id="b2" class="primary"')}`,
        stops: needsHelp(2, NOTHING_ALIKE),
      },
      "does more": {
        pages: html`<h1>Report</h1>${button("Export CSV and clear", "both", 'id="b2" class="primary"')}`,
        stops: needsHelp(2, NOTHING_ALIKE),
      },
      "is disabled": {
        pages: html`<h1>Report</h1>${button("Export CSV", "csv", "disabled")}${button("Export")}`,
        stops: needsHelp(2, "stayed disabled"),
      },
      "is there twice, for other things": {
        pages: ["Orders", "Refunds"]
          .map((it) => html`<section><h2>${it}</h2>${button("Export CSV", it)}</section>`)
          .join(""),
        stops: needsHelp(2, A_TIE),
      },
    },
  },

  "a button that is reworded into another deed": {
    pages: button("Discard changes", "discard", 'id="undo"'),
    show: (page) => page.click("button"),
    did: ["discard"],
    replays: {
      "is not pressed, though it has the same id": {
        pages: button("Delete record", "delete", 'id="undo"'),
        stops: needsHelp(2, NOTHING_ALIKE),
      },
    },
  },

  "a button with a count": {
    pages: folders(3),
    show: (page) => page.click("button"),
    did: ["inbox"],
    replays: { "counts on": { pages: folders(12) } },
  },

  "a link": {
    pages: composing(
      html`<nav><ul><li>Sell<ul><li><a href="compose">place an advert</a><li><a href="/fees">fees</a></ul></ul></nav>`,
    ),
    async show(page) {
      await page.click("text=advert");
      await page.click("button");
    },
    did: ["post"],
    replays: {
      "has other words, in the footer": {
        pages: composing(
          html`<footer><h2>Mehr</h2><a href="/help">Hilfe</a> <a href="/compose">Inserieren</a></footer>`,
        ),
      },
      "has other words, beside a login form": { pages: composing(html`${LOGIN_BOX}<a href="/compose">Advertise</a>`) },
      "stands beside a link to the login and a lone field": {
        pages: composing(
          html`<h2><a href="/login">Sign in</a></h2><input aria-label="Ort"><a href="/compose">Advertise</a>`,
        ),
      },
      "is gone": { pages: composing(html`<a href="/fees">place a bid</a>`), stops: needsHelp(2, NOTHING_ALIKE) },
    },
  },

  "a view that a click swaps": {
    pages: views(0),
    async show(page) {
      await page.click("a");
      await page.waitForURL("**/billing");
      await type(page, "#n", "Call back");
      await page.click("button");
    },
    did: ["billing|Call back"],
    replays: {
      "comes late": { pages: views(1500) },
      "never comes": {
        pages: views(1e6).replace("event.preventDefault();", "event.preventDefault(); this.after('…');"),
        stops: needsHelp(3, "should have led to another view"),
      },
    },
  },

  "one of two like buttons": {
    pages: ["Profile", "Billing"]
      .map((it) => html`<section><h2>${it}</h2><p>Your ${it} settings</p>${button("Save", it)}</section>`)
      .join(""),
    show: (page) => page.click("button >> nth=1"),
    did: ["Billing"],
    replays: {
      "their sections swap": {
        pages: ["Billing", "Alerts", "Profile"]
          .map((it) => html`<div><h3>${it}</h3>${button("Save", it)}</div>`)
          .join(""),
      },
      "only the other is left": {
        pages: html`<section><h2>Profile</h2><p>Your Profile settings</p>${button("Save", "Profile")}</section>`,
        stops: needsHelp(2, ANOTHER_RECORD),
      },
      "another section took its place": {
        pages: ["Profile", "Security"]
          .map((it) => html`<section><h2>${it}</h2>${button("Save", it)}</section>`)
          .join(""),
        stops: needsHelp(2, ANOTHER_RECORD),
      },
    },
  },

  "a lone button in a section": {
    pages: html`<h1>Settings</h1><section><h2>Newsletter</h2>${button("Turn off", "newsletter")}</section>`,
    show: (page) => page.click("button"),
    did: ["newsletter"],
    replays: {
      "gets a neighbour": {
        pages: html`<h1>Settings</h1>${setting("Backups")}${setting("Newsletter")}`,
      },
      "is now about something else": {
        pages: html`<h1>Settings</h1><section><h2>Two-factor sign-in</h2>${button("Turn off", "2fa")}</section>`,
        stops: needsHelp(2, "it stands under a heading about something else"),
      },
      "is already off": {
        pages: html`<h1>Settings</h1><section><h2>Newsletter</h2>${button("Turn on", "on")}</section>`,
        stops: needsHelp(2, NOTHING_ALIKE),
      },
    },
  },

  "a button with only a picture": {
    pages: icon("print", "print") + icon("pencil", "edit") + icon("trash", "delete"),
    show: (page) => page.click("button >> nth=1"),
    did: ["edit"],
    replays: {
      "changes places": { pages: icon("pencil", "edit") + icon("trash", "delete") + icon("print", "print") },
      "gets a word": { pages: button("Print") + button("Delete") + button("Edit", "edit") },
      "is gone": { pages: icon("print", "print") + icon("trash", "delete"), stops: needsHelp(2, NOTHING_ALIKE) },
    },
  },

  "a picture of a menu": {
    pages: icon("ellipsis-v", "menu"),
    show: (page) => page.click("button"),
    did: ["menu"],
    replays: {
      "lies on its side": { pages: icon("ellipsis-h", "menu") },
      "gives way to a plus sign": { pages: icon("plus", "add"), stops: needsHelp(2, NOTHING_ALIKE) },
    },
  },

  "a form": {
    pages: invitation(NAMES, field("Email", "email")),
    async show(page) {
      for (const [name, value] of [
        ["first", "Al"],
        ["last", "Ng"],
        ["email", "al@example.test"],
      ])
        await type(page, `[name=${name}]`, value);
      await page.click("button");
    },
    did: ["email=al@example.test|first=Al|last=Ng"],
    replays: {
      "has placeholders for labels": {
        pages: form(
          `<input name="email" placeholder="Email"><input name="last" placeholder="Last name"><input name="first"
            placeholder="First name"><button>Send invitation</button>`,
        ),
      },
      "has other labels and other names": {
        pages: html`<h1>Invite a member</h1>
          ${form(
            field("Surname *", "f1"),
            field("Given name *", "f2"),
            field("E-mail", "f3"),
            "<input type=submit value='Send invite'>",
          )}`,
        does: ["f1=Ng|f2=Al|f3=al@example.test"],
      },
      "is in French": {
        pages: html`<h1>Inviter un membre</h1>
          ${form(
            field("Prénom", "first"),
            field("Nom de famille", "last"),
            field("Adresse e-mail", "email"),
            "<button>Envoyer l’invitation</button>",
          )}`,
      },
      "has moved into a frame": {
        pages: {
          "/": '<iframe src="/inner" width="600" height="400"></iframe>',
          "/inner": invitation(NAMES, field("Email", "email")),
        },
      },
      "has a newsletter box beside it": {
        pages: html`<aside><h2>Our newsletter</h2>${form(field("Email", "news"), "<button>Subscribe</button>")}</aside>
          ${invitation(NAMES, field("Email", "email"))}`,
      },
      "has lost its field, and only the newsletter's is left": {
        pages: html`${invitation(NAMES)}
          <footer><h2>Our newsletter</h2>${form(field("Email", "news"), "<button>Subscribe</button>")}</footer>`,
        stops: needsHelp(4, "it is in another part of the page"),
      },
      "has one field for the whole name": {
        pages: invitation(field("Name", "first"), field("Email", "email")),
        stops: needsHelp(3, NOTHING_ALIKE),
      },
      "asks for someone else's address": {
        pages: invitation(NAMES, field("Manager's email", "manager")),
        stops: needsHelp(4, NOTHING_ALIKE),
      },
      "needs one more field": {
        pages: invitation(NAMES, field("Email", "email"), field("Team", "team", "required")),
        stops: fails(5, "The page refused it. Team:"),
      },
      "cuts a value short": {
        pages: invitation(NAMES, field("Email", "email", "maxlength=5")),
        stops: fails(4, "takes at most 5 characters"),
      },
      "wipes a field after it was filled": {
        pages: invitation(NAMES, field("Email", "email", "oninput=\"form.first.value = ''\"")),
      },
      "keeps wiping a field": {
        pages: form(
          field("First name", "first", "oninput=\"form.email.value = ''\""),
          field("Last name", "last"),
          field("Email", "email", "oninput=\"form.first.value = ''\""),
          "<button>Send invitation</button>",
        ),
        stops: fails(2, "The page keeps undoing"),
      },
    },
  },

  "Enter in a form": {
    pages: html`<form onsubmit="event.preventDefault(); done(event.submitter.value)">
      ${field("Title", "t")}<input type="submit" value="Save draft"></form>`,
    show: (page) => type(page, "[name=t]", "Spring\n"),
    did: ["Save draft"],
    replays: {
      "sends it as before": {},
      "would set off another button": {
        pages: html`<form onsubmit="event.preventDefault(); done(event.submitter.value)">
          ${field("Title", "t")}<input type="submit" value="Publish"><input type="submit" value="Save draft"></form>`,
        stops: needsHelp(3, 'Enter would now set off button "Publish"'),
      },
    },
  },

  "one of two addresses": {
    pages: form(address("Billing"), address("Shipping"), "<button>Save</button>"),
    async show(page) {
      await type(page, "[name=Shipping1]", "Elm Road");
      await page.click("button");
    },
    did: ["Shipping1=Elm Road"],
    replays: {
      "they swap, and are renamed": {
        pages: form(address("Shipping", "Delivery address"), address("Billing"), "<button>Save</button>"),
      },
      "only the other is left": {
        pages: form(address("Billing"), "<button>Save</button>"),
        stops: needsHelp(2, ANOTHER_MEANING),
      },
    },
  },

  "a choice and a tick": {
    pages: html`${plans('<option value="free">Free<option value="pro">Pro<option value="team">Team')}<label><input
        type="checkbox" id="c" checked> Share usage data</label>`.replace("done(p.value", "done(p.value, c.checked"),
    async show(page) {
      await choose(page, "#p", "Pro");
      await page.click("#c");
      await page.click("button");
    },
    did: ["pro|false"],
    replays: {
      "the options are reordered and priced": {
        pages: html`<label>Plan <select id="p"><option value="team">Team ($30)<option value="plus">Pro Plus ($20)<option
          value="pro">Pro ($10)</select></label>
          <label><input type="checkbox" id="c"> Share usage data</label><button
          onclick="done(p.value, c.checked)">Apply</button>`,
      },
      "the list is radio buttons, and the tick a switch": {
        pages: html`<form id="f"><fieldset><legend>Plan</legend>
          ${["Free", "Pro", "Team"].map(planRadio).join("")}</fieldset></form>
          <button id="c" role="switch" aria-checked="true"
          onclick="this.ariaChecked = this.ariaChecked !== 'true'">Share usage data</button><button
          onclick="done(f.p.value, c.ariaChecked)">Apply</button>`,
      },
      "the list is one that the page draws": {
        pages: html`<span id="l">Plan</span><button id="p" role="combobox" aria-labelledby="l"
          onclick="o.hidden = false">Free</button>
          <ul id="o" role="listbox" hidden onclick="p.value = event.target.textContent.toLowerCase(); o.hidden = true">
          <li role="option">Pro Plus<li role="option">Pro</li></ul>
          <label><input type="checkbox" id="c"> Share usage data</label><button
          onclick="done(p.value, c.checked)">Apply</button>`,
      },
      "the option is gone": {
        pages: html`${plans("<option>Free<option>Pro Plus")}<label><input type="checkbox"
          id="c"> Share usage data</label>`,
        stops: needsHelp(2, 'has no option "Pro"'),
      },
      "the tick says the opposite": {
        pages: html`${plans("<option>Free<option>Pro")}<label><input type="checkbox" id="c"
          checked> Do not share usage data</label>`,
        stops: needsHelp(3, NOTHING_ALIKE),
      },
    },
  },

  "a question in a dialog": {
    pages: asking("Archive this project?", "OK"),
    async show(page) {
      await page.click("text=Archive project");
      await page.click("text=OK");
    },
    did: ["yes"],
    replays: {
      "is answered by its verb": { pages: asking("Archive this project?", "Archive") },
      "is graver now": {
        pages: asking("Delete this project and all its files?", "OK"),
        stops: needsHelp(3, ANOTHER_MEANING),
      },
    },
  },

  "a question of the browser's": {
    pages: html`<button onclick="confirm('Send the report now?') && done('sent')">Send report</button>`,
    async show(page) {
      page.once("dialog", (dialog) => dialog.accept());
      await page.click("button");
    },
    did: ["sent"],
    replays: {
      "is no longer asked": { pages: button("Send report", "sent") },
      "is graver now": {
        pages: html`<button onclick="confirm('Send the report to all 4,000 customers?') &&
          done('all')">Send report</button>`,
        stops: needsConfirmation(2, 'The page asks "Send the report to all 4,000 customers?"'),
      },
    },
  },

  "a banner that was sent away": {
    pages: button("Renew", "renew") + cover(`We use cookies. ${shut("Accept")}`),
    async show(page) {
      await page.click("text=Accept");
      await page.click("text=Renew");
    },
    did: ["renew"],
    replays: {
      "does not come again": { pages: button("Renew", "renew") },
      "is not taken for an offer": {
        pages: html`${button("Renew", "renew")}<section><h2>Offer: two years for $900</h2>
          ${button("Accept", "offer")}</section>`,
      },
    },
  },
};
