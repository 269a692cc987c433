// However a list is drawn and continued, each of its rows is read once, or the result says that it was cut.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { startHost } from "../support/backlot.mjs";
import { preferShell } from "../support/browser.mjs";
import { add, assertStatus, run, startSite, written } from "./support.mjs";

preferShell();

const numbered = (count) => Array.from({ length: count }, (_, n) => ({ Name: `Row ${n}`, Size: String(n % 3) }));

const HEAD = "<thead><tr><th>Name<th>Size</thead>";
const script = (count, code) => `<script>
  const all = Array.from({ length: ${count} }, (_, n) => ["Row " + n, n % 3]);
  const tr = ([name, size]) => "<tr><td>" + name + "<td>" + size;
  const card = ([name, size]) => '<b class="name">' + name + '</b> <i class="size">' + size + "</i>";
  ${code}</script>`;

/** Draws only the rows in view, into elements that it uses again. `row` makes the markup of one. */
const virtual = (count, outer, row, delay = 0) =>
  `${outer}<div id="port" style="height: 300px; overflow: auto"
    ><div id="rows" style="position: relative; height: ${count * 30}px"></div></div></div>` +
  script(
    count,
    `function draw() {
      const first = Math.floor(port.scrollTop / 30);
      rows.innerHTML = all.slice(first, first + 12).map((one, at) => {
        const n = first + at, style = "position: absolute; height: 30px; top: " + n * 30 + "px";
        return ${row};
      }).join("");
    }
    port.onscroll = () => (${delay} ? setTimeout(draw, ${delay}) : draw());
    draw();`,
  );
const GRID = `<div role="grid"><div role="row"><span role="columnheader">Name</span>
  <span role="columnheader">Size</span></div>`;
const CELLS = `'><span role="gridcell">' + one[0] + '</span> <span role="gridcell">' + one[1] + "</span></div>"`;

const clicked = (count, buttons, code) =>
  `<table>${HEAD}<tbody id="rows"></table>${buttons}` +
  script(
    count,
    `let at = 0; const show = (from, to) => (rows.innerHTML = all.slice(from, to).map(tr).join("")); ${code}`,
  );

/** Asks for 30 more cards whenever their end comes into view, unless it is asking already. */
const endless = (count, code = "") =>
  `<div id="rows"></div><div id="end" style="height: 9px"></div>` +
  script(
    count,
    `let asking;
    const more = () => rows.insertAdjacentHTML("beforeend", all.splice(0, 30)
      .map((one) => '<div class="card" style="height: 60px">' + card(one) + "</div>").join(""));
    const ask = () => fetch("/slow").then(() => { asking = null; more(); });
    more();
    new IntersectionObserver((seen) => seen.at(-1).isIntersecting && (asking ||= ask())).observe(end);
    ${code}`,
  );
const NEXT = { next: { role: "button", name: "Next" } };

/** Each has a page, how many rows it has, and more fields of the step. */
const LISTS = {
  "a table with a total and a heading among its rows": [
    `<table>${HEAD}<tr><td colspan="2">Small ones<tr><td>Row 0<td>0<tr hidden><td>Gone<td>9<tr><td>Row 1<td>1
      <tfoot><tr><td>Sum<td>1</table>`,
    2,
  ],
  "a grid that draws only the rows in view": [
    virtual(400, GRID, `'<div role="row" aria-rowindex="' + (n + 2) + '" style="' + style + '"' + ${CELLS}`),
    400,
    { target: { role: "grid" } },
  ],
  "such a grid that does not number its rows, and draws late": [
    virtual(90, GRID, `'<div role="row" style="' + style + '"' + ${CELLS}`, 120),
    90,
    { target: { role: "grid" } },
  ],
  "such a list with no roles": [
    virtual(150, "<div>", `'<div class="line" style="' + style + '">' + card(one) + "</div>"`),
    150,
    { target: { selector: "#rows" } },
  ],
  "cards that load more at their end, at a pace that a poll might have": [
    endless(250),
    250,
    { target: { selector: "#rows" } },
  ],
  "such cards on a page that draws slowly": [
    endless(70, "onscroll = () => { for (const end = Date.now() + 250; Date.now() < end; ); };"),
    70,
    { target: { selector: "#rows" } },
  ],
  "pages that come late, with a Next that is disabled at the end": [
    clicked(
      25,
      `<button id="next">Next</button>`,
      `show(0, 10); next.onclick = () => fetch("/slow")
        .then(() => { at += 10; show(at, at + 10); next.disabled = at + 10 >= 25; })`,
    ),
    25,
    NEXT,
  ],
  "a Next that goes round to the first page": [
    clicked(
      30,
      `<button id="next">Next</button>`,
      `show(0, 10); next.onclick = () => show((at = (at + 10) % 30), at + 10)`,
    ),
    30,
    NEXT,
  ],
  "a button that adds rows below": [
    clicked(
      25,
      `<button id="next">Show more</button>`,
      `show(0, 10); next.onclick = () => { at += 10; show(0, at + 10); if (at + 10 >= 25) next.remove(); }`,
    ),
    25,
    { next: { role: "button", name: "Show more" } },
  ],
  "pages that have only numbers": [
    clicked(
      35,
      [1, 2, 3, 4].map((n) => `<button onclick="show(${n * 10 - 10}, ${n * 10})">${n}</button>`).join(""),
      "show(0, 10)",
    ),
    35,
    { next: { role: "button", name: "2" } },
  ],
};

test("lists", async (t) => {
  const host = await startHost(t);
  const slow = () => new Promise((resolve) => setTimeout(resolve, 250, "."));
  async function readFrom(t, page, more) {
    const site = await startSite(t, { "/": page, "/slow": slow });
    const step = { action: "read_table", as: "rows", target: { role: "table" }, ...more };
    await add(host, "List", written(site.url, [step], { version: 3 }), { replace: true });
    const result = await run(host, "List");
    assertStatus(result, "succeeded");
    return { ...result, ...JSON.parse(fs.readFileSync(result.outputs.files[0], "utf8")) };
  }

  for (const [name, [page, count, more]] of Object.entries(LISTS))
    await t.test(name, async (t) => {
      const { rows, outputs } = await readFrom(t, page, more);
      assert.deepEqual([rows, outputs.cut], [numbered(count), undefined]);
    });

  await t.test("rows that say the same are all kept", async (t) => {
    const { rows } = await readFrom(t, `<table>${HEAD}${"<tr><td>Oak<td>1".repeat(300)}</table>`);
    assert.equal(rows.length, 300);
  });

  await t.test("a result that was cut says so", async (t) => {
    const [page] = LISTS["a Next that goes round to the first page"];
    const [limited, unpaged] = [await readFrom(t, page, { ...NEXT, limit: 14 }), await readFrom(t, page)];
    assert.deepEqual([limited.rows, limited.outputs.cut], [numbered(14), true]);
    assert.deepEqual([unpaged.rows, unpaged.outputs.cut], [numbered(10), true]);
    assert.match(unpaged.outputs.notes[0], /further pages/);
  });

  await t.test("a client gets a long table in parts", async (t) => {
    let { outputs, run_id } = await readFrom(t, clicked(3000, "", "show(0)"));
    const rows = [...outputs.data.rows];
    assert.deepEqual(outputs.total_rows, { rows: 3000 });
    assert.ok(rows.length < 3000);
    while (outputs.next_data_offset) {
      ({ outputs } = await host.call("get_run_result", { run_id, data_offset: outputs.next_data_offset }));
      rows.push(...outputs.data.rows);
    }
    assert.deepEqual(rows, numbered(3000));
  });

  await t.test("a cell that is not of its column's type stays text, with a note", async (t) => {
    const page = `<table>${HEAD}<tr><td>Oak<td>1,5<tr><td>Elm<td>2 or 3<tr><td>Fir<td>–</table>`;
    const { rows, outputs } = await readFrom(t, page, { columns: [{ name: "size", type: "number" }], locale: "de" });
    assert.deepEqual(rows, [{ size: 1.5 }, { size: "2 or 3" }, { size: null }]);
    assert.match(outputs.notes[0], /"2 or 3"/);
  });
});
