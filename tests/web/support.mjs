// `backlot up` as its owner and its clients meet it.

import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

import { runBacklot, startUp, until } from "../support/backlot.mjs";

export const CALLBACK = "http://127.0.0.1:9/callback";

/** Sends exactly these headers, Host among them, and follows no redirect. */
export async function send(url, { json, form, body, method, headers } = {}) {
  const type = json ? "application/json" : form ? "application/x-www-form-urlencoded" : undefined;
  const content = json ? JSON.stringify(json) : form ? String(new URLSearchParams(form)) : body;
  const options = {
    method: method ?? (content ? "POST" : "GET"),
    headers: { ...(type && { "content-type": type }), ...headers },
  };
  const request = http.request(url, { ...options, agent: false }).on("error", () => {});
  const [response] = await once(request.end(content), "response");
  const answer = await text(response);
  const isJson = response.headers["content-type"]?.includes("json");
  return {
    status: response.statusCode,
    headers: response.headers,
    text: answer,
    json: isJson && answer ? JSON.parse(answer) : undefined,
  };
}

/** Starts `backlot up`, and adds the sign-in `links` that it prints and `command`, which runs another in its home. */
export async function startDashboard(t, options) {
  const up = await startUp(t, options);
  await until(() => up.output.stdout.includes("Ctrl+C"));
  const links = up.output.stdout.match(/\S+\/dashboard\/sign-in\S+/g);
  const command = (...args) => runBacklot(args, { home: up.home, project: up.project });
  return { ...up, links, command };
}

/** Makes a bearer token on the command line. */
export async function makeToken(up, name = "script", ...flags) {
  const { status, stdout, stderr } = await up.command("token", "create", name, ...flags);
  assert.equal(status, 0, stderr);
  return stdout.trim();
}

/** Spends the first link, and returns the headers that the owner's browser would then send. */
export async function signIn(up) {
  const { status, headers } = await send(up.links[0]);
  assert.equal(status, 303);
  return { cookie: headers["set-cookie"][0].split(";")[0], origin: up.url };
}

/** Opens a session of the handshake revisions, and returns the answer. */
export function initialize(url, token, headers) {
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "tests", version: "1" } };
  return send(url, {
    json: { jsonrpc: "2.0", id: 1, method: "initialize", params },
    headers: {
      accept: "application/json, text/event-stream",
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
  });
}

/** Connects the official client. */
export async function connect(t, url, transportOptions, clientOptions) {
  const client = new Client({ name: "tests", version: "1" }, clientOptions);
  t.after(() => client.close());
  await client.connect(new StreamableHTTPClientTransport(new URL(url), transportOptions));
  return client;
}

export const bearer = (token) => ({ requestInit: { headers: { authorization: `Bearer ${token}` } } });

/** An OAuth client that takes each step by hand, so that a test can get any of them wrong. */
export async function registerClient(up, { name = "By hand", redirect = CALLBACK, endpoint = "/mcp" } = {}) {
  const registered = await send(`${up.url}/oauth/register`, { json: { client_name: name, redirect_uris: [redirect] } });
  assert.equal(registered.status, 201, registered.text);
  const common = { client_id: registered.json.client_id, resource: up.url + endpoint };
  const verifier = randomBytes(32).toString("base64url");
  const given = (fields) => Object.entries(fields).filter(([, value]) => value !== undefined);
  const exchange = (fields) => send(`${up.url}/oauth/token`, { form: given({ ...common, ...fields }) });
  return {
    id: common.client_id,
    authorizeUrl(changes) {
      const pkce = {
        code_challenge: createHash("sha256").update(verifier).digest("base64url"),
        code_challenge_method: "S256",
      };
      const fields = { ...common, ...pkce, response_type: "code", redirect_uri: redirect, state: "a&b", ...changes };
      return `${up.url}/oauth/authorize?${new URLSearchParams(given(fields))}`;
    },
    async consentUrl() {
      return (await send(this.authorizeUrl())).headers.location;
    },
    /** The parameters that come back when the owner decides. */
    async decided(owner, decision = "allow") {
      const answer = await send(await this.consentUrl(), { form: { decision }, headers: owner });
      assert.equal(answer.status, 303, answer.text);
      return Object.fromEntries(new URL(answer.headers.location).searchParams);
    },
    redeem: (code, changes) =>
      exchange({ grant_type: "authorization_code", code, code_verifier: verifier, redirect_uri: redirect, ...changes }),
    refresh: (token, changes) => exchange({ grant_type: "refresh_token", refresh_token: token, ...changes }),
    async tokens(owner) {
      const answer = await this.redeem((await this.decided(owner)).code);
      assert.equal(answer.status, 200, answer.text);
      return answer.json;
    },
  };
}

/** Has the probe plugin publish an endpoint with one tool, and returns its path. */
export async function publishEndpoint(up, key) {
  const json = { endpoint_tools: [{ name: "only", description: "The one tool." }] };
  const { status, stdout, stderr } = await up.command("call", "do", JSON.stringify({ op: "publish", id: key, json }));
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}
