// What people really do: is all of it recorded, and done again with new values?

import { choose, type } from "../support.mjs";

const html = String.raw;

export default {
  "keyboard only, with a slip put right": {
    pages: html`<form onsubmit="event.preventDefault(); done(this.a.value, this.b.value, this.c.checked)">
      <label>Title <input name="a" autofocus></label><label>Owner <input name="b"></label>
      <label><input type="checkbox" name="c"> Urgent</label><button>Add task</button></form>`,
    async show(page) {
      const { keyboard } = page;
      await page.locator("[autofocus]:focus").waitFor();
      await keyboard.type("Fix rooof");
      for (const key of ["Backspace", "Backspace", "f", "Tab"]) await keyboard.press(key);
      await keyboard.type("Ops");
      for (const key of ["Tab", "Space", "Tab", "Enter"]) await keyboard.press(key);
    },
    did: ["Fix roof|Ops|true"],
    replays: {
      "new values": {
        values: { "Fix roof": 'Paint \\ "wall"', Ops: "", true: false },
        does: ['Paint \\ "wall"||false'],
      },
    },
  },

  "an input method and a paste": {
    pages: html`<p id="code">ZX-81</p><label>Name <input id="a"></label><label>Code <input id="b"></label>
      <button onclick="done(a.value, b.value)">Register</button>`,
    async show(page) {
      await page.click("#a");
      const input = await page.context().newCDPSession(page);
      await input.send("Input.imeSetComposition", { text: "やま", selectionStart: 2, selectionEnd: 2 });
      await input.send("Input.insertText", { text: "山田" });
      await page.click("#code", { clickCount: 3 });
      await page.keyboard.press("ControlOrMeta+c");
      await page.click("#b");
      await page.keyboard.press("ControlOrMeta+v");
      await page.click("button");
    },
    did: ["山田|ZX-81"],
    replays: {
      "what was copied is read anew": {
        pages: html`<p id="code">QL-84</p><label>Name <input id="a"></label><label>Code <input id="b"></label>
          <button onclick="done(a.value, b.value)">Register</button>`,
        values: { 山田: "佐藤" },
        does: ["佐藤|QL-84"],
      },
    },
  },

  "radio buttons, a date, a number and a slider": {
    pages: html`<form onsubmit="event.preventDefault(); done(...new FormData(this).values())">
      <fieldset><legend>Size</legend><label><input type="radio" name="s" value="s" checked> Small</label>
      <label><input type="radio" name="s" value="m"> Medium</label><label><input type="radio" name="s"
      value="l"> Large</label></fieldset>
      <label>Day <input type="date" name="d"></label><label>Guests <input type="number" name="g"></label>
      <label>Volume <input type="range" name="v" max="10" value="0"></label><button>Book</button></form>`,
    async show(page) {
      await page.click("text=Medium");
      await page.focus("[name=d]");
      await page.keyboard.type("03032031");
      await type(page, "[name=g]", "4");
      await page.focus("[name=v]");
      for (let presses = 0; presses < 3; presses++) await page.keyboard.press("ArrowRight");
      await page.click("button");
    },
    did: ["m|2031-03-03|4|3"],
    replays: {
      "new values": {
        values: { Medium: "Large", "2031-03-03": "2032-12-01", 4: 12, 3: 9 },
        does: ["l|2032-12-01|12|9"],
      },
    },
  },

  "several lines, and Enter that sends": {
    pages: html`<label>Address <textarea id="a"></textarea></label>
      <textarea id="m" placeholder="Message" onkeydown="if (event.key === 'Enter') { event.preventDefault();
      done(a.value, this.value); this.value = '' }"></textarea>`,
    async show(page) {
      await type(page, "#a", "1 Main St\nDover");
      await type(page, "#m", "On my way\n");
    },
    did: ["1 Main St\nDover|On my way"],
    replays: {
      "new values": { values: { "1 Main St\nDover": "a\nb\nc", "On my way": "Late" }, does: ["a\nb\nc|Late"] },
    },
  },

  "a double click that edits in place": {
    pages: html`<ul><li><span ondblclick="edit(this)">Milk</span><li><span ondblclick="edit(this)">Bread</span></ul>
      <script>function edit(span) { const was = span.textContent, field = document.createElement("input");
      field.value = was;
        field.onkeydown = (event) => void (event.key === "Enter" && done(was, field.value)); span.replaceWith(field);
      field.focus(); field.select(); }</script>`,
    async show(page) {
      await page.dblclick("text=Bread");
      await page.keyboard.type("Rye\n");
    },
    did: ["Bread|Rye"],
    replays: { "new values": { values: { Rye: "Spelt" }, does: ["Bread|Spelt"] } },
  },

  "drag and drop": {
    pages: html`<style>section { display: inline-block; width: 200px; height: 200px; border: 1px solid;
      vertical-align: top }</style>
      ${["To do", "Doing", "Shipped"]
        .map(
          (column, index) => html`<section ondragover="event.preventDefault()"
        ondrop="done(event.dataTransfer.getData('text'), '${column}')"><h2>${column}</h2>${
          index
            ? ""
            : ["Logo", "Menu bar"]
                .map(
                  (card) =>
                    html`<p draggable="true" ondragstart="event.dataTransfer.setData('text', '${card}')">${card}</p>`,
                )
                .join("")
        }</section>`,
        )
        .join("")}`,
    show: (page) => page.locator("text=Menu bar").dragTo(page.locator("section").nth(1), { steps: 6 }),
    did: ["Menu bar|Doing"],
  },

  "a drag with the mouse alone": {
    pages: html`<p id="chip" style="cursor: grab; width: 80px; user-select: none">Chip</p>
      <div id="bin" aria-label="Tray" style="height: 90px; border: 1px solid"></div>
      <script>let held; chip.onmousedown = () => (held = true); bin.onmouseup = () => held && done("dropped");
      onmouseup = () => (held = false)</script>`,
    show: (page) => page.locator("#chip").dragTo(page.locator("#bin"), { steps: 6 }),
    did: ["dropped"],
  },

  "a shortcut and a context menu": {
    pages: html`<p id="doc" oncontextmenu="event.preventDefault(); menu.hidden = false">Budget.xls</p>
      <ul id="menu" role="menu" hidden><li role="menuitem" onclick="did('pin')">Pin</li>
      <li role="menuitem" onclick="did('hide')">Hide</li></ul>
      <script>onkeydown = (event) => event.ctrlKey && event.key === "s" &&
      (event.preventDefault(), done("save"))</script>`,
    async show(page) {
      await page.click("#doc", { button: "right" });
      await page.click("text=Pin");
      await page.keyboard.press("Control+s");
    },
    did: ["pin", "save"],
  },

  "an option that vanishes when it is pressed": {
    pages: html`<button id="open" aria-haspopup="listbox" onclick="list.innerHTML = ['Red', 'Green', 'Blue'].map((it) =>
      '<li role=option>' + it).join('')">Colour</button>
      <ul id="list" role="listbox" aria-label="Colour" onmousedown="const { textContent } = event.target;
      this.innerHTML = ''; done(textContent)"></ul>`,
    async show(page) {
      await page.click("#open");
      await page.click("text=Green");
    },
    did: ["Green"],
    replays: { "another option": { values: { Green: "Blue" }, does: ["Blue"] } },
  },

  "a menu that a script opens under the mouse": {
    pages: html`<div onmouseenter="this.lastChild.innerHTML = '<button onclick=done(1)>Weekly</button>'"
      onmouseleave="this.lastChild.innerHTML = ''"
      style="width: 9em; margin: 3em"><a href="#">Reports</a><div></div></div>`,
    async show(page) {
      await page.hover("text=Reports");
      await page.click("text=Weekly");
    },
    did: ["1"],
  },

  "a prompt, and a question answered with no": {
    pages: html`<button onclick="const name = prompt('Folder name:');
      done(name, confirm('Share it with the team?'))">New folder</button>`,
    async show(page) {
      page.on("dialog", (dialog) => (dialog.type() === "prompt" ? dialog.accept("Taxes") : dialog.dismiss()));
      await page.click("button");
    },
    did: ["Taxes|false"],
    replays: { "new values": { values: { Taxes: "Trips" }, does: ["Trips|false"] } },
  },

  "back and forward": {
    pages: {
      "/": html`<h1>Home</h1><a href="/help">Help</a> <button onclick="did('home')">Mark as read</button>`,
      "/help": html`<h1>Help</h1><button onclick="done('help')">This helped</button>`,
    },
    async show(page) {
      await page.click("a");
      await page.waitForURL("**/help");
      await page.goBack();
      await page.click("text=Mark as read");
      await page.goForward();
      await page.click("text=This helped");
    },
    did: ["home", "help"],
  },

  "a window that opens, is used and closes itself": {
    pages: {
      "/": html`<button onclick="open('/picker', '', 'width=400,height=300')">Pick a room</button>
        <output id="room"></output><button onclick="done(room.value)">Reserve</button>`,
      "/picker": html`<label>Room <input id="r"></label><button onclick="opener.room.value = r.value;
        window.close()">Use this room</button>`,
    },
    async show(page) {
      const [popup] = await Promise.all([page.waitForEvent("popup"), page.click("text=Pick a room")]);
      await type(popup, "#r", "Atrium");
      await Promise.all([popup.waitForEvent("close"), popup.click("button").catch(() => {})]);
      await page.click("text=Reserve");
    },
    did: ["Atrium"],
    replays: { "new values": { values: { Atrium: "Loft" }, does: ["Loft"] } },
  },

  "a shadow root in a frame of another site, in a frame": {
    pages: {
      "/": html`<iframe title="Shell" src="/shell" width="600" height="300"></iframe>`,
      "/shell": html`<iframe title="Widget" src="ELSEWHERE/widget" width="500" height="200"></iframe>`,
      "/widget": html`<x-form></x-form>
        <script>const root = document.querySelector("x-form").attachShadow({ mode: "open" });
        root.innerHTML =
        "<label>Plan <select><option>Free<option>Pro<option>Team</select></label>" +
        "<label>Seats <input></label><button>Apply</button>";
        root.lastChild.onclick = () =>
        done(root.querySelector("select").value, root.querySelector("input").value)</script>`,
    },
    async show(page) {
      const widget = page.frameLocator("iframe").frameLocator("iframe");
      await type(widget, "input", "five");
      await page.keyboard.press("Shift+Tab");
      await page.keyboard.type("Pro");
      await widget.locator("button").click();
    },
    did: ["Pro|five"],
    replays: { "new values": { values: { Pro: "Team", five: "nine" }, does: ["Team|nine"] } },
  },

  "a wizard whose second list is filled by the first": {
    pages: {
      "/": html`<h1>Where to?</h1><form action="/when"><label>Country <select name="country"
        onchange="setTimeout(() => (city.innerHTML =
        { Spain: '<option><option>Vigo<option>Leon', Peru: '<option><option>Lima<option>Cusco' }[this.value]), 150)">
        <option><option>Spain<option>Peru</select></label><label>City <select id="city"
        name="city"></select></label><button>Next</button></form>`,
      "/when": html`<h1>When?</h1>
        <label>Month <input id="m"></label><button onclick="done(location.search, m.value)">Finish</button>`,
    },
    async show(page) {
      await choose(page, "[name=country]", "Spain");
      await page.locator("option:text('Leon')").waitFor({ state: "attached" });
      await choose(page, "#city", "Leon");
      await page.click("text=Next");
      await type(page, "#m", "June");
      await page.click("text=Finish");
    },
    did: ["?country=Spain&city=Leon|June"],
    replays: {
      "another country's city": {
        values: { Spain: "Peru", Leon: "Cusco", June: "May" },
        does: ["?country=Peru&city=Cusco|May"],
      },
    },
  },

  "a field that formats what is typed, and a switch": {
    pages: html`<label>Phone <input id="p" oninput="this.value = this.value.replace(/\D/g, '')
      .replace(/(\d{3})(?=\d)/g, '$1-')"></label>
      <button id="s" role="switch" aria-checked="false"
      onclick="this.ariaChecked = this.ariaChecked !== 'true'">Text me</button>
      <button onclick="done(p.value, s.ariaChecked)">Save</button>`,
    async show(page) {
      await type(page, "#p", "555123456");
      await page.click("#s");
      await page.click("text=Save");
    },
    did: ["555-123-456|true"],
    replays: { "new values": { values: { "555-123-456": "555000111" }, does: ["555-000-111|true"] } },
  },

  "tags, entered one after another in one field": {
    pages: html`<input id="t" aria-label="Add a tag" onkeydown="if (event.key === 'Enter') {
      tags.append(this.value + ','); this.value = '' }">
      <p id="tags"></p><button onclick="done(tags.textContent)">Save</button>`,
    async show(page) {
      await type(page, "#t", "red\ngreen\n");
      await page.click("button");
    },
    did: ["red,green,"],
    replays: { "new values": { values: { red: "blue", green: "teal" }, does: ["blue,teal,"] } },
  },

  "one button, pressed three times": {
    pages: html`<p>Copies: <span id="n">0</span> <button onclick="n.textContent++">+</button>
      <button onclick="n.textContent--">−</button></p>
      <button onclick="done(n.textContent)">Print</button>`,
    async show(page) {
      await page.click("text=+", { clickCount: 3 });
      await page.click("text=Print");
    },
    did: ["3"],
  },

  "a heading that opens its section, and a click on nothing": {
    pages: html`<h2 id="h">Advanced</h2><p>Rarely needed.</p><div id="more"></div>
      <script>h.addEventListener("click", () => (more.innerHTML =
      "<button onclick=done(1)>Rebuild index</button>"))</script>`,
    async show(page) {
      await page.click("#h");
      await page.click("text=Rarely");
      await page.click("button");
    },
    did: ["1"],
  },

  "a shape that hangs on the mouse, and is put down": {
    pages: html`<label>Text <input oninput="shape.lastChild.textContent = this.value"></label><br>
      <svg width="600" height="300" onmousemove="shape.setAttribute('transform', 'translate(' + (event.clientX - 40) +
      ' ' + (event.clientY - 50) + ')')"
        onmouseup="done(shape.textContent, Math.round(event.clientX / 100))"><g id="shape" style="cursor: move"><rect
      width="80" height="40" fill="#ccc"/><text y="20"></text></g></svg>`,
    async show(page) {
      await type(page, "input", "Pump");
      await page.mouse.click(400, 200);
    },
    did: ["Pump|4"],
    replays: { "new values": { values: { Pump: "Valve" }, does: ["Valve|4"] } },
  },

  "a spot on a canvas": {
    pages: html`<canvas width="300" height="100" aria-label="Seats"
      onclick="done(Math.floor(event.offsetX / 100))"></canvas>`,
    show: (page) => page.click("canvas", { position: { x: 250, y: 40 } }),
    did: ["2"],
  },

  "a form that was refused, put right and sent again": {
    pages: html`<form onsubmit="event.preventDefault(); problem.textContent = '';
      e.value.includes('@') ? done(e.value) : (problem.textContent = 'That address is invalid.')">
      <label>Email <input id="e"></label><button>Subscribe</button><p id="problem" role="alert"></p></form>`,
    async show(page) {
      await type(page, "#e", "nobody");
      await page.click("button");
      await type(page, "#e", "a@example.test");
      await page.click("button");
    },
    did: ["a@example.test"],
    replays: { "new values": { values: { "a@example.test": "b@example.test" }, does: ["b@example.test"] } },
  },

  "clicks that the page makes itself": {
    pages: html`<button id="bait" onclick="did('bait')" hidden>Transfer</button><input id="f" aria-label="Payee">
      <button onclick="if (!location.hash) { bait.click(); f.value = 'x';
      for (const type of ['input', 'change']) f.dispatchEvent(new Event(type, { bubbles: true }));
        window.backlotReport?.('{}'); f.focus();
      document.execCommand('insertText', false, 'y') } done('real')">Refresh</button>`,
    show: (page) => page.click("text=Refresh"),
    did: ["bait", "real"],
    replays: {
      "are no steps": {
        pages: html`<button onclick="did('bait')">Transfer</button><button onclick="done('real')">Refresh</button>`,
        does: ["real"],
      },
    },
  },
};
