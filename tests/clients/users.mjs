// What a user has before `backlot setup`: a client that talks to the stand-in model, and reports to nobody.

const codex = (name) => (url) => ({
  client: "codex",
  args: ["exec", "--skip-git-repo-check", "Greet Grace."],
  env: {},
  files: {
    ".codex/config.toml": `model = "${name}"
model_provider = "stand-in"
check_for_update_on_startup = false
# Otherwise it waits a second for its servers, which a busy machine may miss.
mcp_optional_startup_grace_ms = 0
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", trace_exporter = "none", metrics_exporter = "none" }
features = { apps = false, plugins = false }

[model_providers.stand-in]
name = "Stand-in"
base_url = "${url}/v1"
`,
  },
  approvals: ".codex/config.toml",
});

const gemini = (url) => ({
  client: "gemini",
  args: ["--model", "gemini-2.5-pro", "--prompt", "Greet Grace."],
  env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "stand-in", GEMINI_CLI_TRUST_WORKSPACE: "true" },
  files: {
    ".gemini/settings.json": JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    }),
  },
  approvals: ".gemini/policies/backlot.toml",
});

/** By the model's dialect. Each is given the model's address. `approvals` is the file that allows tools. */
export const USERS = { functions: codex("stand-in"), code: codex("gpt-6.2-sol"), gemini };
