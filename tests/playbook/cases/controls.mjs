// Controls that a page draws itself, with no library: is the value recorded, and not the gesture?

import { setTimeout as sleep } from "node:timers/promises";

import { type } from "../support.mjs";
import { needsHelp } from "./stops.mjs";

const html = String.raw;

const lacks = (step, reason) => ({ ...needsHelp(step, reason), code: "value_not_found" });

async function press({ keyboard }, ...keys) {
  for (const key of keys) await keyboard.press(key, { delay: 30 });
}

const sizes = (labels) => html`<p><label>Size <input id="size" readonly onclick="menu.hidden = false"></label></p>
  <button onclick="done(size.value)">Order</button>
  <div id="menu" hidden style="position: absolute; background: white"
    onclick="size.value = event.target.textContent; menu.hidden = true">
    ${labels.map((label) => `<div style="cursor: pointer">${label}</div>`).join("")}</div>`;

/** Its heading is in German, its weeks are numbered, and no day says which month it is of. */
const calendar = html`<script>
  let shown = new Date(2030, 10, 1);
  function draw(turn) {
    shown = new Date(shown.getFullYear(), shown.getMonth() + turn, 1);
    const first = 1 - ((shown.getDay() + 6) % 7);
    const cell = (index) => {
      const day = new Date(Date.UTC(shown.getFullYear(), shown.getMonth(), first + index));
      const open = index % 7 < 6 ? "onclick=pick('" + day.toJSON().slice(0, 10) + "')" : "aria-disabled=true";
      return (index % 7 ? "" : "<tr><td>" + (index / 7 + 6)) +
        "<td style='cursor: pointer' " + open + ">" + day.getUTCDate();
    };
    sheet.innerHTML = "<button onclick='draw(-1)'>◀</button> " +
      shown.toLocaleDateString("de", { month: "long", year: "numeric" }) +
      " <button onclick='draw(1)'>▶</button><table>" +
      Array.from({ length: 42 }, (_, index) => cell(index)).join("") + "</table>";
  }</script>`;

async function pickDay(page) {
  await page.getByText("▶").click();
  await page.locator("td", { hasText: /^18$/ }).click();
  await page.getByText("Buchen").click();
}

export default {
  "a list with no roles": {
    pages: sizes(["Small", "Large", "Extra large"]),
    async show(page) {
      await page.click("#size");
      await page.getByText("Small").click();
      await page.click("button");
    },
    did: ["Small"],
    replays: {
      "another option, which a longer one holds": { values: { Small: "large" }, does: ["Large"] },
      "an option that is new": { pages: sizes(["Small", "Huge"]), values: { Small: "Huge" }, does: ["Huge"] },
      "a part of an option": { values: { Small: "Extra" }, stops: lacks(2, "It showed: Small, Large, Extra large") },
    },
  },

  "a list whose field lies unseen under its value": {
    pages: html`<label for="s">Status</label>
      <div style="position: relative; width: 240px; height: 32px; border: 1px solid" onclick="menu.hidden = false">
        <div style="position: absolute; opacity: 0; z-index: -1"><input id="s" role="combobox" readonly size="4"></div>
        <div id="shown" style="position: absolute; inset: 0">Draft</div></div>
      <button onclick="done(shown.textContent)">Save</button>
      <ul id="menu" role="listbox" hidden style="position: absolute; background: white"
        onclick="shown.textContent = event.target.textContent; menu.hidden = true">
        <li role="option">Draft<li role="option">On hold<li role="option">Closed</ul>`,
    async show(page) {
      await page.click("#shown");
      await page.getByText("On hold").click();
      await page.click("button");
    },
    did: ["On hold"],
    replays: { "another option": { values: { "On hold": "Closed" }, does: ["Closed"] } },
  },

  "suggestions that the arrow keys write into their field": {
    pages: html`<label>Country <input onfocus="lands.hidden = false" onblur="lands.hidden = true"></label>
      <ul id="lands" hidden style="position: absolute; background: white"><li>Chile<li>Peru<li>Togo</ul>
      <p><label>Host <input id="host" autocomplete="off"></label> <button onclick="done(host.value)">Invite</button>
      <ul id="hits" style="position: absolute"></ul><script>
      let marked;
      host.oninput = () => {
        const found = ["Bo Chen", "Boris Berg", "Ann Leeds", "Ann Lee"].filter((name) => name.startsWith(host.value));
        [hits.innerHTML, marked] = [found.map((name) => "<li>" + name).join(""), -1];
      };
      host.onkeydown = ({ key }) => {
        if (key === "ArrowDown") host.value = hits.children[++marked].textContent;
        if (key === "Enter") hits.innerHTML = "";
      };
      hits.onclick = ({ target }) => ([host.value, hits.innerHTML] = [target.textContent, ""]);</script>`,
    async show(page) {
      await press(page, "Tab", "Tab", "B", "o", "ArrowDown", "Enter", "Tab", "Enter");
    },
    did: ["Bo Chen"],
    parameters: { host: "Bo Chen" },
    steps: 3,
    replays: { "the second suggestion": { values: { "Bo Chen": "Ann Lee" }, does: ["Ann Lee"] } },
  },

  "a code editor that has shortcuts of its own": {
    pages: html`<label>Script</label><div style="position: relative; width: 400px; height: 80px" onclick="keys.focus()">
        <textarea id="keys" aria-label="Cursor at row 1" aria-roledescription="editor"
          style="position: absolute; opacity: 0; width: 1px"></textarea><pre id="code"></pre></div>
      <button onclick="done(code.textContent)">Save</button><script>
      let all = false;
      const put = (text) => ([code.textContent, all, keys.value] = [(all ? "" : code.textContent) + text, false, ""]);
      keys.oninput = () => put(keys.value);
      keys.onpaste = (event) => (event.preventDefault(), put(event.clipboardData.getData("text/plain")));
      keys.oncopy = (event) => (event.preventDefault(), event.clipboardData.setData("text/plain", code.textContent));
      keys.onkeydown = (event) => {
        if (event.key === "ArrowRight") all = false;
        if (!event.ctrlKey || event.key.length > 1) return;
        event.preventDefault();
        if (event.key === "a") all = true;
        else code.textContent = code.textContent.toUpperCase();
      };</script>`,
    async show(page) {
      await page.click("div");
      await page.keyboard.type("run(a)");
      await page.click("button");
    },
    did: ["run(a)"],
    parameters: { script: "run(a)" },
    replays: { "other code": { values: { "run(a)": "stop(b)" }, does: ["stop(b)"] } },
  },

  "a calendar that opens on focus, and is paged by bare links": {
    pages: html`<label>Tag <input id="day" onfocus="sheet.hidden = false; draw(0)"></label>
      <button onclick="done(day.value)">Buchen</button>
      <div id="sheet" hidden style="position: absolute; background: white"></div>
      ${calendar.replaceAll("<button", "<a").replaceAll("</button", "</a")}
      <script>const pick = (text) => ([day.value, sheet.hidden] = [text, true]);</script>`.replace(
      /<a onclick='(draw\(-?1\))'/g,
      "<a onpointerup='$1'",
    ),
    show: (page) => page.click("#day").then(() => pickDay(page)),
    did: ["2030-12-18"],
    replays: { "another month": { values: { "2030-12-18": "2031-02-04" }, does: ["2031-02-04"] } },
  },

  "suggestions that come late and hear only keys": {
    pages: html`<label>Port <input id="port" autocomplete="off"></label> <button onclick="done(chosen)">Sail</button>
      <ul id="hits"></ul><script>
      let [timer, marked, chosen] = [0, -1, "none"];
      port.oninput = () => {
        clearTimeout(timer);
        const found = ["Porto Alegre", "Porto", "Genoa"].filter((name) => name.startsWith(port.value));
        timer = setTimeout(() => ([hits.innerHTML, marked] = [found.map((name) => "<li>" + name).join(""), -1]), 400);
      };
      port.onkeydown = ({ key }) => {
        if (key === "ArrowDown") marked++;
        [...hits.children].forEach((hit, index) => (hit.className = index === marked ? "on" : ""));
        if (key === "Enter")
          [port.value, chosen, hits.innerHTML] = [...Array(2).fill(hits.children[marked].textContent), ""];
      };</script>`,
    async show(page) {
      await type(page, "#port", "Gen");
      await page.waitForSelector("li");
      await press(page, "ArrowDown", "Enter");
      await page.click("button");
    },
    did: ["Genoa"],
    replays: {
      "the second suggestion": { values: { Genoa: "Porto" }, does: ["Porto"] },
      "no suggestion": { values: { Genoa: "Oslo" }, stops: lacks(2, 'has no option "Oslo"') },
    },
  },

  "a calendar that says its month only in its heading": {
    pages: html`<label>Anreise <input id="day" readonly onclick="sheet.hidden = false; draw(0)"></label>
      <button onclick="done(chosen)">Buchen</button><div id="sheet" hidden style="position: absolute"></div>${calendar}
      <script>let chosen; function pick(date) { chosen = date; sheet.hidden = true;
        day.value = date.split("-").reverse().join("."); }</script>`,
    async show(page) {
      await page.click("#day");
      await pickDay(page);
    },
    did: ["2030-12-18"],
    replays: {
      "a day years before, which the next month shows too": {
        values: { "2030-12-18": "2027-03-31" },
        does: ["2027-03-31"],
      },
      "a day that is not offered": {
        values: { "2030-12-18": "2031-01-05" },
        stops: lacks(2, "does not offer 2031-01-05"),
      },
    },
  },

  "a calendar that is always there": {
    pages: html`<h1>Termin</h1><div id="sheet"></div><button onclick="done(chosen)">Buchen</button>${calendar}
      <script>let chosen; function pick(date) { chosen = date; } draw(0);</script>`,
    show: pickDay,
    did: ["2030-12-18"],
    replays: { "another month": { values: { "2030-12-18": "2031-04-01" }, does: ["2031-04-01"] } },
  },

  "a mask that takes the keys, and supplies the country": {
    pages: html`<label>Mobile <input id="mobile"></label><button onclick="done(mobile.value)">Call</button><script>
      let digits = "";
      mobile.onkeydown = (event) => {
        if (event.ctrlKey || event.key === "Tab") return;
        event.preventDefault();
        if (mobile.selectionStart < mobile.selectionEnd) digits = "";
        digits = (digits + event.key.replace(/\D/g, "")).slice(0, 9);
        mobile.value = "+351 " + digits.replace(/(\d{3})(?=\d)/g, "$1 ");
      };</script>`,
    async show(page) {
      await type(page, "#mobile", "912345678");
      await page.click("button");
    },
    did: ["+351 912 345 678"],
    replays: {
      "as it is shown": { values: { "+351 912 345 678": "+351 960 000 111" }, does: ["+351 960 000 111"] },
      "as it is typed": { values: { "+351 912 345 678": "960000111" }, does: ["+351 960 000 111"] },
    },
  },

  "an editor that takes its text through an edit context": {
    pages: html`<div id="pad" role="textbox" aria-label="Memo" tabindex="0" style="min-height: 3em"></div>
      <button onclick="done(pad.editContext.text)">Keep</button><script>
      pad.editContext = new EditContext({ text: "" });
      pad.editContext.ontextupdate = () => (pad.textContent = pad.editContext.text);</script>`,
    async show(page) {
      await type(page, "#pad", "milk");
      await page.click("button");
    },
    did: ["milk"],
    replays: { "new text": { values: { milk: "two eggs" }, does: ["two eggs"] } },
  },

  "a number that is stepped by its buttons": {
    pages: html`<p><label for="seats">Seats</label> <button onclick="seats.value--">−</button>
      <input id="seats" value="1" size="2"> <button onclick="seats.value++">+</button></p>
      <button onclick="done(seats.value)">Reserve</button>`,
    async show(page) {
      for (const button of ["+", "+", "+", "−", "Reserve"]) await page.getByText(button).click({ delay: 20 });
    },
    did: ["3"],
    replays: { "another number": { values: { 3: "12" }, does: ["12"] } },
  },

  "a button that is pressed while a list is still open": {
    pages: html`<div style="height: 60px"><input id="tags" role="combobox" aria-label="Tags"
        onclick="colours.hidden = false">
      <b id="chips"></b><button onclick="done(chips.textContent)">File</button></div>
      <ul id="colours" role="listbox" hidden style="position: absolute"
        onclick="chips.innerHTML += '<span>' + event.target.textContent + '</span>'">
        <li role="option">red<li role="option">green<li role="option">blue</ul>`,
    async show(page) {
      for (const target of ["#tags", "text=red", "text=blue", "button"]) await page.click(target);
    },
    did: ["redblue"],
    replays: {
      "other tags": { values: { "red,blue": ["blue", "green"] }, does: ["bluegreen"] },
      "one that is missing": { values: { "red,blue": ["red", "pink"] }, stops: lacks(2, 'has no option "pink"') },
    },
  },

  "Tab closes what covers the button": {
    pages: html`<label>Code <input id="code" onfocus="hint.hidden = false" onblur="hint.hidden = true"></label>
      <div style="position: relative"><button onclick="done(code.value)">Redeem</button>
      <div id="hint" hidden style="position: absolute; top: 0; width: 20em; height: 6em">Six letters</div></div>`,
    async show(page) {
      await type(page, "#code", "SPRING");
      await press(page, "Tab");
      await page.click("button");
    },
    did: ["SPRING"],
  },

  "Tab brings the button": {
    pages: html`<label>Code <input id="code" onchange="apply.hidden = false"></label> <a href="/">Help</a>
      <button id="apply" hidden onclick="done(code.value)">Redeem</button>`,
    async show(page) {
      await type(page, "#code", "SPRING");
      await press(page, "Tab");
      await page.click("button");
    },
    did: ["SPRING"],
  },

  "terms that have to be scrolled to their end": {
    pages: html`<div id="terms" style="height: 100px; overflow: auto"
      onscroll="agree.disabled = this.scrollTop + 110 < this.scrollHeight">${"<p>Be kind.</p>".repeat(40)}</div>
      <button id="agree" disabled onclick="done('agreed')">Agree</button>`,
    async show(page) {
      await page.hover("#terms");
      for (let turn = 0; turn < 3; turn++) await page.mouse.wheel(0, 800);
      await page.click("button");
    },
    did: ["agreed"],
  },

  "an address that a password manager filled": {
    pages: html`<label>Email <input id="email" autocomplete="email"></label>
      <button onclick="done(email.value)">Invite</button>`,
    async show(page) {
      await sleep(100);
      await page.locator("#email").evaluate((field) => {
        field.value = "ada@example.com";
        field.dispatchEvent(new Event("input", { bubbles: true }));
      });
      await page.click("button");
    },
    did: ["ada@example.com"],
    replays: { "another address": { values: { "ada@example.com": "bo@example.com" }, does: ["bo@example.com"] } },
  },
};
