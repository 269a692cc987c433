// What the tests of real sites share.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import path from "node:path";

import { filesHolding, tempDir } from "../support/backlot.mjs";

export const page = (body, title = "Page") => `<!doctype html><title>${title}</title>${body}`;

export const respond = (response, body, status = 200) =>
  response.writeHead(status, { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" }).end(body);

/** A handler that gives `body` only for this login, as `user:password`. */
export const behindLogin = (login, body) => (request, response) =>
  request.headers.authorization === `Basic ${btoa(login)}`
    ? respond(response, body)
    : response.writeHead(401, { "www-authenticate": 'Basic realm="Staff"' }).end("Who is it?");

/** The paths of a new self-signed certificate for localhost, and of its key. */
export function selfSigned() {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => path.join(tempDir(), name));
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { key, cert };
}

/** The code of a base32 seed, by RFC 6238, `periods` from now. */
export function codeOf(seed, periods = 0) {
  const bits = [...seed].map((it) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(it).toString(2).padStart(5, "0"));
  const key = Buffer.from(
    bits
      .join("")
      .match(/.{8}/g)
      .map((byte) => parseInt(byte, 2)),
  );
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000) + periods));
  const digest = createHmac("sha1", key).update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

/** Fails if a text, or a file under a folder, holds a secret in any usual form. */
export function assertNowhere(secrets, { texts = [], folders = [] }) {
  const forms = (it) => [it, encodeURIComponent(it), btoa(it.slice(0, it.length - (it.length % 3)))];
  for (const form of new Set(secrets.flatMap(forms))) {
    for (const text of texts) assert.ok(!text.includes(form), `${form} is in: ${text.slice(0, 3000)}`);
    for (const folder of folders) assert.deepEqual(filesHolding(folder, form), [], form);
  }
}

export const textOfPdf = (file) => execFileSync("pdftotext", [file, "-"], { encoding: "utf8" }).trim();

/** Keeps the text of all that a host answers in `host.said`. */
export function overhearing(host) {
  const [said, callTool] = [[], host.client.callTool.bind(host.client)];
  host.client.callTool = async (...request) => {
    const result = await callTool(...request);
    said.push(JSON.stringify(result));
    return result;
  };
  return Object.assign(host, { said });
}
