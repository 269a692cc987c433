// A site at which members are added, and the files that batches are run from.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";

import { serve, tempDir, until } from "../support/backlot.mjs";
import { click, fill, written } from "./support.mjs";

export const PASSWORD = "Harbour-plum-7731";

const FORM = (button) => `<h1>New member</h1><form method="post" action="/members">
  <label>Name <input name="name"></label> <label>Zip <input name="zip"></label> <button>${button}</button></form>`;
const LOGIN = `<h1>Sign in</h1><form method="post" action="/login">
  <label>Password <input name="password" type="password"></label> <button>Sign in</button></form>`;

/**
 * `members` lists what was saved, as `name|zip`, and `logins` counts the sessions. A name in `refused` is not saved.
 * `onForm` and `onSave` are awaited before the form is served and before a save is answered.
 */
export async function startDesk(t, { needsLogin = false, button = "Save" } = {}) {
  const desk = { members: [], sessions: [], logins: 0, refused: new Set(), onForm() {}, onSave() {} };
  const { url } = await serve(t, async (request, response) => {
    const page = (body, status = 200) =>
      response
        .writeHead(status, { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" })
        .end(`<!doctype html><link rel="icon" href="data:,"><title>Desk</title>${body}`);
    const fields = new URLSearchParams(await text(request));
    if (fields.get("password") === PASSWORD)
      return response.writeHead(303, { location: "/", "set-cookie": `session=${++desk.logins}` }).end();
    if (needsLogin && !request.headers.cookie) return page(LOGIN);
    if (request.method === "GET") return (await desk.onForm(), page(FORM(button)));
    const name = fields.get("name");
    if (desk.refused.has(name)) return page(`<p role="alert">Error: that name is taken.</p>${FORM(button)}`, 422);
    desk.members.push(`${name}|${fields.get("zip")}`);
    desk.sessions.push(request.headers.cookie);
    await desk.onSave(name);
    page(`<p role="status">The member was saved.</p>`);
  });
  const password = { ...fill("Password", "login_password"), target: { selector: ["[name=password]"] } };
  const login = [password, click("Sign in")].map((step) => ({ ...step, login: true }));
  const steps = [...(needsLogin ? login : []), fill("Name", "full_name"), fill("Zip", "zip"), click(button)];
  const playbook = written(`${url}/`, steps, {
    name: "Add member",
    parameters: [{ name: "full_name" }, { name: "zip", default: "none" }],
    login_parameters: needsLogin ? [{ name: "login_password", type: "secret" }] : [],
  });
  return Object.assign(desk, { url, playbook });
}

/** Rows with the names "Member 1" and so on, and what the desk has once they are saved. */
export function members(count) {
  const rows = Array.from({ length: count }, (_, index) => ({ full_name: `Member ${index + 1}` }));
  return { rows, saved: rows.map(({ full_name }) => `${full_name}|none`) };
}

/** A promise, with what fulfils it. */
export function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open: () => open() });
}

/** Writes a file into a new folder, and gives its path. */
export function fileWith(name, content) {
  const file = path.join(tempDir(), name);
  fs.writeFileSync(file, content);
  return file;
}

/** Writes rows of texts as an XLSX file, and gives its path. */
export function workbookWith(name, rows) {
  const escaped = (value) => value.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const cell = (value) => `<c t="inlineStr"><is><t>${escaped(value)}</t></is></c>`;
  const lines = rows.map((row) => `<row>${row.map(cell).join("")}</row>`);
  const [schemas, office] = ["http://schemas.openxmlformats.org", "officeDocument/2006/relationships"];
  const related = (type, target) =>
    `<Relationships><Relationship Id="r1" Type="${schemas}/${office}/${type}" Target="${target}"/></Relationships>`;
  const parts = {
    "_rels/.rels": related("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": related("worksheet", "sheet.xml"),
    "xl/workbook.xml": `<workbook xmlns:r="${schemas}/${office}">
      <sheets><sheet name="Rows" sheetId="1" r:id="r1"/></sheets></workbook>`,
    "xl/sheet.xml": `<worksheet><sheetData>${lines.join("")}</sheetData></worksheet>`,
  };
  const script = `import json, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    for name, content in json.load(sys.stdin).items(): archive.writestr(name, content)`;
  const file = path.join(tempDir(), name);
  execFileSync("python3", ["-c", script, file], { input: JSON.stringify(parts) });
  return file;
}

/** A batch's result once it is not running. */
export function batchResult(host, batch_id) {
  const look = async () => {
    const result = await host.call("get_batch_result", { batch_id, wait_seconds: 5 });
    return result.status !== "running" && result;
  };
  return until(look, "the batch ends", 170_000);
}

export const runBatch = async (host, args) => batchResult(host, (await host.call("run_batch", args)).batch_id);

/** Each row's status and effect. */
export const fates = ({ rows }) => rows.map(({ status, effect }) => `${status} ${effect}`);

/** The id that `backlot run --each` has printed. */
export const batchIdIn = (stderr) => stderr.match(/--resume (\w+)/)?.[1] ?? assert.fail(stderr);
