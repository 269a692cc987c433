import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { block } from "../manual/pages.mjs";
import { argumentsOf } from "../manual/shell.mjs";
import { BINARY, tempDir } from "../support/backlot.mjs";

const APPLICATIONS = process.platform === "darwin" ? "Library/Application Support" : ".config";
const FILES = {
  "claude-code": ".claude.json",
  "claude-desktop": `${APPLICATIONS}/Claude/claude_desktop_config.json`,
  cursor: ".cursor/mcp.json",
  vscode: `${APPLICATIONS}/Code/User/mcp.json`,
  codex: ".codex/config.toml",
  gemini: ".gemini/settings.json",
};
const command = fs.realpathSync(BINARY);

/** A new user whose file holds `before`. `setUp` runs the command with no other variables than `env`. */
function userOf(client, before, env = {}) {
  const HOME = tempDir();
  const file = path.join(HOME, FILES[client]);
  if (before !== undefined) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, before, { mode: 0o640 });
  }
  function setUp(...flags) {
    const result = spawnSync(BINARY, ["setup", client, ...flags], {
      env: { HOME, ...env },
      cwd: HOME,
      encoding: "utf8",
    });
    return {
      ...result,
      ...(fs.existsSync(file) && { text: fs.readFileSync(file, "utf8"), mode: fs.statSync(file).mode & 0o777 }),
    };
  }
  return { HOME, file, setUp };
}

const setUp = (client, before, ...flags) => userOf(client, before).setUp(...flags);

/** The entry, as another parser than Backlot's reads it. */
function entryOf(client, text) {
  const { mcpServers, servers, mcp_servers } = client === "codex" ? parseToml(text) : JSON.parse(text);
  return (mcpServers ?? servers ?? mcp_servers).backlot;
}

const parseToml = (input) => {
  const script = "import json, sys, tomllib; json.dump(tomllib.load(sys.stdin.buffer), sys.stdout)";
  return JSON.parse(execFileSync("python3", ["-c", script], { input }));
};

test("each client gets an entry in its own form, and a second run changes nothing", () => {
  const stdio = { type: "stdio", command, args: ["mcp"] };
  for (const [client, expected] of [
    ["claude-code", { mcpServers: { backlot: stdio } }],
    ["claude-desktop", { mcpServers: { backlot: { command, args: ["mcp"] } } }],
    ["cursor", { mcpServers: { backlot: { ...stdio, env: { BACKLOT_PROJECT: "${workspaceFolder}" } } } }],
    ["vscode", { servers: { backlot: stdio } }],
  ]) {
    const { text } = setUp(client);
    assert.deepEqual(JSON.parse(text), expected);
    assert.equal(setUp(client, text).text, text);
  }
  for (const client of ["codex", "gemini"]) {
    const { text, mode } = setUp(client);
    const { env, env_vars, ...rest } = entryOf(client, text);
    const timeouts = client === "codex" && { startup_timeout_sec: 60, tool_timeout_sec: 600 };
    assert.deepEqual([rest, mode], [{ command, args: ["mcp"], ...timeouts }, 0o600]);
    assert.ok(env ?? env_vars);
    const again = setUp(client, text);
    assert.deepEqual([again.text, /already/.test(again.stdout)], [text, true]);
  }
});

test("every setting goes into the entry, and stays when it is not given again", () => {
  for (const client of Object.keys(FILES)) {
    const user = userOf(client);
    const flags = "--home h --project p --port 1 --headless --browser bin/b --cache c --log debug --browser-endpoint";
    const { text } = user.setUp(...flags.split(" "), "http://127.0.0.1:1");
    const settings = Object.entries(entryOf(client, text).env).filter(([name]) => name.startsWith("BACKLOT_"));
    assert.deepEqual(Object.fromEntries(settings), {
      BACKLOT_HOME: `${user.HOME}/h`,
      BACKLOT_PROJECT: `${user.HOME}/p`,
      BACKLOT_PORT: "1",
      BACKLOT_HEADLESS: "true",
      BACKLOT_BROWSER: `${user.HOME}/bin/b`,
      BACKLOT_BROWSER_ENDPOINT: "http://127.0.0.1:1",
      BACKLOT_CACHE: `${user.HOME}/c`,
      BACKLOT_LOG: "debug",
    });
    assert.equal(user.setUp().text, text);
  }
  const { text } = setUp("vscode", undefined, "--browser", "chromium", "--project", "${workspaceFolder}/web");
  assert.deepEqual(entryOf("vscode", text).env, {
    BACKLOT_PROJECT: "${workspaceFolder}/web",
    BACKLOT_BROWSER: "chromium",
  });
});

test("a project or a browser that is not there is warned of", () => {
  const { status, stdout } = setUp("vscode", undefined, "--project", "lost", "--browser", "gone");
  assert.equal(status, 0);
  assert.match(stdout, /Warning: .*lost is not a project's folder[^]*Warning: gone is not a program/);
  assert.doesNotMatch(setUp("vscode", undefined, "--project", ".", "--browser", "/bin/sh").stdout, /Warning/);
});

test("a browser's address that may hold a key is left out, and that is said", () => {
  for (const client of Object.keys(FILES)) {
    const { text, stdout } = setUp(client, undefined, "--browser-endpoint", "ws://127.0.0.1:1/?token=sesame");
    assert.doesNotMatch(text + stdout, /sesame/);
    assert.match(stdout, /left out.*BACKLOT_BROWSER_ENDPOINT/);
    assert.equal(text.includes("BACKLOT_BROWSER_ENDPOINT"), ["codex", "gemini"].includes(client));
  }
});

test("a client that hides variables is told the names in the policy, and no value", () => {
  const BACKLOT_HOME = tempDir();
  const write = (text) => fs.writeFileSync(path.join(BACKLOT_HOME, "policy.toml"), text);
  write(`[plugins.shop]
    http = [{ env = ["SHOP_URL", "OLD_SHOP_URL"] }]
    secrets = { key = { env = "SHOP_KEY" } }
    settings = { region = { env = "SHOP_REGION" } }
    [plugins.clikta]
    enabled = false`);
  const env = {
    BACKLOT_HOME,
    SHOP_URL: "https://shop.example",
    SHOP_KEY: "sesame",
    HTTPS_PROXY: "http://u:sesame@127.0.0.1:1",
  };
  const named = [
    "SHOP_URL",
    "OLD_SHOP_URL",
    "SHOP_KEY",
    "SHOP_REGION",
    "GEMINI_API_KEY",
    "INSTRUCKT_DIR",
    "HTTPS_PROXY",
  ];

  const mine = ["MINE", { name: "SHOP_KEY", source: "local" }];
  const toml =
    "[mcp_servers.backlot]\ntool_timeout_sec = 5\n" +
    'env_vars = ["MINE", { name = "SHOP_KEY", source = "local" }] # Kept\n';
  const codex = userOf("codex", toml, env).setUp().text;
  const { env_vars, tool_timeout_sec } = entryOf("codex", codex);
  assert.deepEqual([env_vars.slice(0, 2), tool_timeout_sec, codex.includes("] # Kept\n")], [mine, 5, true]);
  for (const name of [...named, "BACKLOT_HOME", "BACKLOT_FFMPEG"]) {
    assert.equal(env_vars.filter((known) => (known.name ?? known) === name).length, 1, name);
  }

  const gemini = userOf("gemini", '{"mcpServers": {"backlot": {"env": {"GOOGLE_API_KEY": "$MINE"}}}}', env).setUp()
    .text;
  for (const name of named) assert.equal(entryOf("gemini", gemini).env[name], `\${${name}}`);
  assert.equal(entryOf("gemini", gemini).env.GOOGLE_API_KEY, "$MINE");
  assert.doesNotMatch(codex + gemini, /sesame|CLIKTA/);

  write("[plugins");
  const broken = userOf("codex", toml, env);
  const { status, stderr, text } = broken.setUp();
  assert.deepEqual([status, text, /policy .* is broken/.test(stderr)], [1, toml, true]);
  assert.equal(broken.setUp("--remove").text, "");
});

const SAMPLES = {
  "claude-code": [
    '{\n  "theme": "dark",\n  "projects": {\n    "/a": { "mcpServers": { "backlot": {} } }\n  }\n}\n',
    '{\n\n\t"mcpServers": {\n\n\t\t"other": { "command": "é" } // Mine\n\t\t// More\n\n\t},\n\t"z": 1\n\n}\n\n\n',
    '// Mine\n{\n    "mcpServers": {\n        "other": {},\n    },\n}\n',
    '{"a":1,"mcpServers":{"other":{"command":"x"}}}\n',
    '{ "a": 1 }\n',
    '{\n  "mcpServers": {\n    // None yet\n  }\n}\n',
    "{}\n",
  ],
  vscode: ['{\n\t"servers": {},\n\t"inputs": []\n}\n'],
  codex: [
    '# Mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x" # Kept\n\n[tui]\na = 1\n# b = 2\n\n\n',
    'notes = """\none\n[mcp_servers.backlot]\n"""\n',
    'mcp_servers.other.command = "x"\n',
    "# Only this\n",
    'a.x = 1\nb.y = 2\na.z = 3\n[p."q"]\n[ "p" . r ]\n',
  ],
};
const SAVED = {
  clean: (text) => text,
  windows: (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  unended: (text) => text.trimEnd().replaceAll("\n", "\r\n"),
  mixed: (text) => text.replace("\n", "\r\n"),
};

test("however a file was saved, setup only adds to it, and --remove gives it back byte for byte", () => {
  for (const [client, samples] of Object.entries(SAMPLES)) {
    for (const [way, before] of samples.flatMap((text) =>
      Object.entries(SAVED).map(([way, save]) => [way, save(text)]),
    )) {
      const user = userOf(client, before);
      const { text, stderr } = user.setUp("--port", "1");
      assert.match(text, /BACKLOT_PORT/, stderr);
      let at = 0;
      for (const character of before)
        assert.ok((at = text.indexOf(character, at) + 1), `${character} of ${before} in ${text}`);
      if (way === "windows") assert.doesNotMatch(text, /[^\r]\n/);
      assert.equal(user.setUp("--port", "1").text, text);
      assert.equal(user.setUp("--remove").text, before);
    }
  }
});

test("--remove takes out the whole entry wherever it stands, and nothing else", () => {
  for (const [client, before, after] of [
    ["cursor", '{"mcpServers": {"backlot": {}, "b": {}}}', '{"mcpServers": { "b": {}}}'],
    [
      "cursor",
      '{"mcpServers": {\n  "a": {},\n  "backlot": {\n  },\n  "b": {}\n}}',
      '{"mcpServers": {\n  "a": {},\n  "b": {}\n}}',
    ],
    ["cursor", '{"mcpServers": {"a": {}, // A\n"backlot": {}}}', '{"mcpServers": {"a": {} // A\n}}'],
    [
      "codex",
      '# Top\n[mcp_servers.backlot]\nargs = [\n  "mcp",\n]\nenv.A = "1"\n\n' +
        "# Mine\n[tui]\n\n[mcp_servers.backlot.tools.a]\nb = 1\n",
      "# Top\n\n# Mine\n[tui]\n",
    ],
    ["codex", '[mcp_servers]\nbacklot = { command = "x" }\na.command = "y"\n', '[mcp_servers]\na.command = "y"\n'],
    ["codex", "mcp_servers = { backlot = {}, a = {} }\n", "mcp_servers = { a = {} }\n"],
  ]) {
    assert.equal(setUp(client, before, "--undo").text, after);
    const again = setUp(client, after, "--undo");
    assert.deepEqual([again.status, again.text, /is not in/.test(again.stdout)], [0, after, true]);
  }
  const missing = setUp("gemini", undefined, "--remove");
  assert.deepEqual([missing.status, missing.text], [0, undefined]);
});

test("an entry is brought up to date in its place, in whichever form it was written", () => {
  const [above, below] = ["a.x = 1\nb.y = 2\na.z = 3\n\n# Mine\n", "\n# Theirs\n[tui]\nc.x = 1\nd = 2\nc.z = 3\n"];
  const { text } = setUp("codex", `${above}[mcp_servers.backlot]\ncommand = "old" # Kept\n${below}`, "--port", "1");
  assert.ok(
    text.startsWith(`${above}[mcp_servers.backlot]\ncommand = "${command}" # Kept\n`) && text.endsWith(below),
    text,
  );
  for (const before of [
    '[mcp_servers.backlot.env]\nA = "1"\n',
    '[mcp_servers.backlot]\n[tui]\n[mcp_servers.backlot.env]\nA = "1"\n',
    '[mcp_servers]\nbacklot.env.A = "1"\n',
    '[mcp_servers]\nbacklot = { env = { A = "1" } }\n',
  ]) {
    const user = userOf("codex", before);
    const { text } = user.setUp("--port", "1");
    const entry = entryOf("codex", text);
    assert.deepEqual([entry.command, entry.env, user.setUp().text], [command, { A: "1", BACKLOT_PORT: "1" }, text]);
  }
});

test("an empty file, an inline list of servers and a link to a file are set up too", () => {
  for (const [client, before] of [
    ["cursor", ""],
    ["codex", "\n"],
    ["codex", "mcp_servers = { a = {} }\n"],
  ]) {
    const { command: program, env } = entryOf(client, setUp(client, before, "--port", "1").text);
    assert.deepEqual([program, env.BACKLOT_PORT], [command, "1"]);
  }
  const [user, real] = [userOf("claude-code"), path.join(tempDir(), "claude.json")];
  fs.writeFileSync(real, "{}");
  fs.symlinkSync(real, user.file);
  assert.equal(user.setUp().text, fs.readFileSync(real, "utf8"));
  assert.ok(fs.lstatSync(user.file).isSymbolicLink());
});

test("comments, other servers, the entry's own variables and the file's permissions are kept", () => {
  const json =
    '\ufeff{\r\n\t// Mine\r\n\t"servers": {\r\n\t\t"other": { "command": "x" },\r\n' +
    '\t\t"backlot": { "command": "old", "env": { "A": "1" } },\r\n\t},\r\n}\r\n';
  const { text, mode } = setUp("vscode", json, "--project", "/srv/my app");
  for (const part of [
    "\t// Mine\r\n",
    '"other": { "command": "x" }',
    '"A": "1"',
    '"BACKLOT_PROJECT": "/srv/my app"',
    command,
  ]) {
    assert.ok(text.includes(part), `${part} in ${text}`);
  }
  assert.equal(mode, 0o640);
  const toml = '# Mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x" # Kept\n';
  assert.ok(setUp("codex", toml).text.startsWith(toml));
});

test("a file that cannot be read is left as it was", () => {
  for (const [client, before, cause] of [
    ["cursor", '{\n"mcpServers": {', /line 2/],
    ["cursor", '{"mcpServers": []}', /mcpServers is not an object/],
    ["cursor", '{"a": 1\n"b": 2}', /comma/],
    ["cursor", '{"mcpServers": {}, "mcpServers": {}}', /mcpServers is there twice/],
    ["gemini", '{"mcpServers": {"backlot": {"httpUrl": "x"}}}', /connects by URL.*--remove/],
    ["codex", '[mcp_servers.backlot]\nurl = "x"', /connects by URL.*--remove/],
    ["codex", '[mcp_servers.backlot]\nenv_vars = "A"', /env_vars. is not a list/],
    ["codex", "mcp_servers = 1", /mcp_servers. is not a table/],
  ]) {
    const { status, stderr, text } = setUp(client, before);
    assert.deepEqual([status, text], [1, before]);
    assert.match(stderr, cause);
  }
});

test("the manual's examples do what it says", () => {
  const user = userOf("claude-code", "{}");
  const [added, removed] = argumentsOf(block("clients.md#clients sh")).map(
    ([, , ...flags]) => user.setUp(...flags).text,
  );
  const byHand = entryOf("any", block("clients.md#clients json"));
  assert.deepEqual([entryOf("claude-code", added).args, removed], [byHand.args, "{}"]);
  const [[, client, ...flags]] = argumentsOf(block("clients.md#settings sh"));
  const { env } = entryOf(client, setUp(client, undefined, ...flags).text);
  assert.deepEqual([env.BACKLOT_BROWSER, env.BACKLOT_HEADLESS], ["/opt/chrome/chrome", "true"]);
});
