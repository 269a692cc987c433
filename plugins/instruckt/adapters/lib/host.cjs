// Runs `backlot up` for as long as this process lives, and passes requests to it.
"use strict";

const { spawn } = require("node:child_process");
const { existsSync } = require("node:fs");
const path = require("node:path");

/** @typedef {import("../types/index.cjs").HostOptions} HostOptions */

/** The plugin's own place, which no setting moves. */
const ROUTE = "/instruckt/annotations";
const BODY_LIMIT = 10 * 1024 * 1024;
const START_PATIENCE = 60_000;
/** The host judges `origin`, so a page elsewhere is refused here as it is there. */
const REQUEST_HEADERS = /^(content-type|origin|if-none-match|access-control-request-.*)$/;
const RESPONSE_HEADERS = /^(content-type|cache-control|etag|vary|x-content-type-options|access-control-.*)$/;

class InstrucktError extends Error {
  name = "InstrucktError";

  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {any} */
const shared = globalThis;

/**
 * The hosts' addresses by their options. It is global because development servers load this module again and again.
 * @type {Map<string, Promise<string>>}
 */
const hosts = (shared[Symbol.for("backlot.instruckt.hosts")] ??= new Map());

/**
 * A folder is granted by its path within a project, and the project must exist.
 * @param {string | undefined} dir
 */
function folderVariables(dir) {
  if (dir === undefined) return {};
  const folder = path.resolve(/* turbopackIgnore: true */ dir);
  let project = path.dirname(folder);
  while (!existsSync(/* turbopackIgnore: true */ project) && project !== path.dirname(project))
    project = path.dirname(project);
  return { BACKLOT_PROJECT: project, INSTRUCKT_DIR: path.relative(project, folder).replaceAll(path.sep, "/") };
}

/**
 * @param {HostOptions} options
 * @param {() => void} onEnd
 * @returns {Promise<string>} Its address.
 */
function startHost({ dir, binary = process.env.BACKLOT_BIN || "backlot" }, onEnd) {
  // Any port will do, and the project's usual one stays free for the agent's host.
  const env = { ...process.env, BACKLOT_PORT: "0", ...folderVariables(dir) };
  // Its input closes when this process ends, however it ends.
  const child = spawn(binary, ["up", "--until-stdin-closes"], { env, windowsHide: true });
  return new Promise((resolve, reject) => {
    let output = "";
    const timer = setTimeout(() => child.kill(), START_PATIENCE);
    /** @param {Buffer} chunk */
    const read = (chunk) => {
      output = (output + chunk).slice(-2000);
      const address = output.match(/Backlot is up at (http:\/\/[^\s/]+)\s/)?.[1];
      if (!address) return;
      clearTimeout(timer);
      for (const handle of [child, child.stdin, child.stdout, child.stderr]) /** @type {any} */ (handle).unref();
      resolve(address);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.on("error", (error) => {
      const advice =
        "Install it (`cargo install --path host` in a checkout of Backlot) and put it on the PATH, " +
        "or set BACKLOT_BIN to its path.";
      reject(new InstrucktError(503, `Annotations need Backlot, which could not be run (${error.message}). ${advice}`));
    });
    child.on("close", () => {
      clearTimeout(timer);
      onEnd();
      reject(new InstrucktError(503, `\`backlot up\` ended before it was ready. ${output.trim()}`));
    });
  });
}

/**
 * Sends a request to the host, which is started on first use and again after it ends.
 * @param {HostOptions} options
 * @param {string} rest What follows the route, with any query.
 * @param {RequestInit} [init]
 */
async function askHost(options, rest, init) {
  const key = JSON.stringify([options.binary, folderVariables(options.dir)]);
  const starting = hosts.get(key) ?? startHost(options, () => hosts.delete(key));
  hosts.set(key, starting);
  const url = new URL(ROUTE + rest, await starting);
  // `..` must not lead to the host's other routes.
  if (!`${url.pathname}/`.startsWith(`${ROUTE}/`)) throw new InstrucktError(400, "`..` is not an annotation's id.");
  if (Buffer.byteLength(/** @type {string | Buffer} */ (init?.body ?? "")) > BODY_LIMIT) throw tooLarge();
  return fetch(url, init).catch((error) => {
    throw new InstrucktError(503, `Backlot did not answer (${error.cause?.message ?? error.message}). Try again.`);
  });
}

function tooLarge() {
  return new InstrucktError(413, "The body is over the limit of 10 MB.");
}

/** @param {AsyncIterable<Uint8Array> | Iterable<Uint8Array>} stream */
async function readBody(stream) {
  const chunks = [];
  let size = 0;
  // Reading on past the limit lets the sender see the refusal, and not a broken connection.
  for await (const chunk of stream) if ((size += chunk.length) <= BODY_LIMIT) chunks.push(chunk);
  if (size > BODY_LIMIT) throw tooLarge();
  return Buffer.concat(chunks);
}

/**
 * Passes a page's request on. Every failure becomes an answer.
 * @param {HostOptions} options
 * @param {object} request
 * @param {string} request.method
 * @param {string} request.rest
 * @param {Iterable<[string, unknown]>} request.headers
 * @param {Parameters<typeof readBody>[0]} request.body
 * @returns {Promise<Response>}
 */
async function forward(options, { method, rest, headers, body }) {
  /** @type {(all: Iterable<[string, unknown]>, wanted: RegExp) => [string, string][]} */
  const only = (all, wanted) =>
    [...all].filter(([name]) => wanted.test(name)).map(([name, value]) => [name, String(value)]);
  try {
    const content = method === "GET" || method === "HEAD" ? undefined : await readBody(body);
    const answer = await askHost(options, rest, { method, headers: only(headers, REQUEST_HEADERS), body: content });
    const bytes = await answer.arrayBuffer();
    return new Response(bytes.byteLength ? bytes : null, {
      status: answer.status,
      headers: only(answer.headers, RESPONSE_HEADERS),
    });
  } catch (error) {
    const { status = 502, message } = /** @type {InstrucktError} */ (error);
    return Response.json({ error: message }, { status });
  }
}

module.exports = { InstrucktError, askHost, forward };
