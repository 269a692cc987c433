//! `policy.toml` as it is written. The comments on its fields become the JSON Schema's descriptions.

use std::collections::BTreeMap;

use http::HeaderName;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::origin::OriginList;
use super::signatures::SignaturesTable;
use super::values::{Digest, Many, Mount, Size, Text, Time};

pub type OriginTexts = Many<Text<OriginList>>;

/// What each of Backlot's plugins may do.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "Backlot policy")]
pub struct PolicyFile {
    /// The format's version.
    #[schemars(with = "Option<u32>", range(min = 1, max = 1))]
    version: Option<Version>,
    /// Whose plugins may be installed.
    pub(super) signatures: SignaturesTable,
    /// An entry for each plugin, by its file's name without `.wasm`.
    pub(super) plugins: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(try_from = "i64")]
struct Version;

impl TryFrom<i64> for Version {
    type Error = String;

    fn try_from(version: i64) -> Result<Self, String> {
        (version == 1).then_some(Self).ok_or(format!("this Backlot reads version 1, not {version}; update Backlot"))
    }
}

/// One plugin's grants. Each key replaces that key of a bundled plugin's default entry.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    /// Only the binary with this digest is loaded.
    pub sha256: Option<Text<Digest>>,
    /// False switches the plugin off.
    pub enabled: Option<bool>,
    /// Put before the names of its tools and prompts.
    pub prefix: Option<Text<String>>,
    /// Tools to switch off, by the plugin's own names for them.
    pub disabled_tools: Option<Many<String>>,
    /// Values for the plugin to read. They are no secret from it.
    pub settings: Map<String, Value>,
    /// The origins that it may send requests to, or "any".
    pub http: Option<OriginTexts>,
    /// Folders, by the names that the plugin knows them by.
    pub folders: Option<BTreeMap<String, Folder>>,
    /// Secrets that the host uses for it, by the names that the plugin knows them by.
    pub secrets: Option<BTreeMap<String, Secret>>,
    /// Use of the browser.
    pub browser: Option<Browser>,
    /// Pages and APIs on Backlot's loopback port.
    pub routes: Option<Routes>,
    /// Speech and video.
    pub media: Option<bool>,
    /// What it may use up.
    pub limits: Limits,
}

impl Entry {
    /// This entry, with what it leaves out taken from `default`. Settings and limits are taken one by one.
    pub fn over(self, default: Self) -> Self {
        Self {
            sha256: self.sha256.or(default.sha256),
            enabled: self.enabled.or(default.enabled),
            prefix: self.prefix.or(default.prefix),
            disabled_tools: self.disabled_tools.or(default.disabled_tools),
            settings: default.settings.into_iter().chain(self.settings).collect(),
            http: self.http.or(default.http),
            folders: self.folders.or(default.folders),
            secrets: self.secrets.or(default.secrets),
            browser: self.browser.or(default.browser),
            routes: self.routes.or(default.routes),
            media: self.media.or(default.media),
            limits: Limits {
                memory: self.limits.memory.or(default.limits.memory),
                call: self.limits.call.or(default.limits.call),
                cpu: self.limits.cpu.or(default.limits.cpu),
                job_cpu: self.limits.job_cpu.or(default.limits.job_cpu),
                output: self.limits.output.or(default.limits.output),
                store: self.limits.store.or(default.limits.store),
            },
        }
    }
}

/// A folder: give `path` or `project`.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "FolderKeys")]
pub struct Folder {
    pub path: Text<String>,
    pub in_project: bool,
    pub write: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FolderKeys {
    /// Absolute, or from `~`, or from the folder of policy.toml.
    path: Option<Text<String>>,
    /// From the project's folder.
    project: Option<Text<String>>,
    /// Whether the plugin may change it.
    #[serde(default)]
    write: bool,
}

impl TryFrom<FolderKeys> for Folder {
    type Error = &'static str;

    fn try_from(FolderKeys { path, project, write }: FolderKeys) -> Result<Self, Self::Error> {
        match (path, project) {
            (Some(path), None) => Ok(Self { path, in_project: false, write }),
            (None, Some(path)) => Ok(Self { path, in_project: true, write }),
            _ => Err("a folder needs exactly one of `path` and `project`"),
        }
    }
}

/// A secret. The plugin refers to it by name, and never sees it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Secret {
    /// Environment variables that may hold it.
    pub env: Many<String>,
    /// Its name in `backlot secret set`, used when no variable is set. By default, its name here.
    pub stored: Option<String>,
    /// What its value is.
    pub kind: SecretKind,
    /// The header that carries it. Without one, it can only be typed into pages.
    pub header: Option<Text<HeaderName>>,
    /// The header's value, with {} for the secret.
    pub format: Option<Text<Format>>,
    /// Where it may go. For a header, those of `http` by default.
    pub origins: Option<OriginTexts>,
}

/// What a secret's value is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SecretKind {
    /// The text to send or to type.
    #[default]
    Plain,
    /// USER:PASSWORD, with which the browser answers a site's HTTP authentication.
    Basic,
    /// A seed in base32 or an otpauth:// address, whose current code is typed.
    Totp,
}

#[derive(Clone)]
pub struct Format(pub String);

impl std::str::FromStr for Format {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.contains("{}").then(|| Self(text.into())).ok_or("a format needs {} for the secret, as in \"Bearer {}\"")
    }
}

/// Use of the browser.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Browser {
    /// The origins that it may open, read and act on, or "any".
    pub visit: OriginTexts,
    /// The origins that those pages may load from, or "any". By default, those of `visit`.
    pub load: Option<OriginTexts>,
    /// Lasting profiles, with their logins.
    pub profiles: Many<String>,
    /// Whether it may run its own script in pages.
    pub script: bool,
    /// What becomes of a click on Delete, Pay and the like.
    pub destructive: Destructive,
    /// Whether its pages may send requests that can change something.
    pub writes: Writes,
    /// The origins whose certificate is taken though nobody vouches for it.
    pub untrusted_certificates: OriginTexts,
    /// What it may allow a page that asks.
    pub permissions: Many<Permission>,
}

/// What a page needs the browser's leave for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    /// To know where the machine is.
    Location,
    /// To show notifications.
    Notifications,
    /// To read the clipboard.
    Clipboard,
}

impl Permission {
    /// As the policy writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Location => "location",
            Self::Notifications => "notifications",
            Self::Clipboard => "clipboard",
        }
    }
}

/// What becomes of an action on a target that looks destructive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Destructive {
    /// It goes ahead.
    Allow,
    /// It goes ahead only when the call confirms it.
    #[default]
    Confirm,
    /// It goes ahead only when a person agrees, whatever the call says.
    Ask,
    /// It is refused.
    Deny,
}

/// What becomes of a page's request that may change something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Writes {
    /// It is sent.
    #[default]
    Allow,
    /// It never leaves the browser.
    Deny,
}

/// Pages and APIs.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Routes {
    /// The path that they are served under, or several.
    pub mount: Many<Text<Mount>>,
    /// The origins whose pages may call them.
    pub origins: OriginTexts,
    /// Whether anyone who reaches the public URL may call them, without signing in.
    pub public: bool,
}

/// What a plugin may use up.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The memory of one call or job, such as "128MiB".
    pub memory: Option<Text<Size>>,
    /// The wall clock of one call, such as "28s".
    pub call: Option<Text<Time>>,
    /// The computing time of one call.
    pub cpu: Option<Text<Time>>,
    /// The computing time of one job.
    pub job_cpu: Option<Text<Time>>,
    /// The size of one result.
    pub output: Option<Text<Size>>,
    /// The size of its private store.
    pub store: Option<Text<Size>>,
}
