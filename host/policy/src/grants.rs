//! What one plugin may do, with every lookup resolved.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use backlot_shapes::Asks;
use http::HeaderName;
use serde_json::{Map, Value};

use super::{Destructive, Mount, Origins, Permission, SecretKind, Size, Writes};

/// A plugin's grants. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grants {
    pub sha256: Option<String>,
    pub disabled: bool,
    /// Empty, or ending in `_` or `-`.
    pub prefix: String,
    pub disabled_tools: Vec<String>,
    pub settings: Map<String, Value>,
    pub http: Origins,
    pub folders: BTreeMap<String, FolderGrant>,
    pub secrets: BTreeMap<String, SecretGrant>,
    pub browser: Option<BrowserGrant>,
    pub routes: RoutesGrant,
    pub media: bool,
    pub limits: Limits,
    /// What these were narrowed to.
    pub asks: Asks,
    /// The keys that they come from, the defaults among them, with no lookup resolved.
    pub written: toml::Table,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FolderGrant {
    pub path: FolderPath,
    pub write: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FolderPath {
    Absolute(PathBuf),
    /// Relative to the project, which a host may lack.
    Project(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SecretGrant {
    pub env: Vec<String>,
    pub stored: String,
    pub kind: SecretKind,
    /// None for a secret that is typed into pages.
    pub header: Option<HeaderName>,
    pub format: String,
    pub origins: Origins,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BrowserGrant {
    pub visit: Origins,
    pub load: Origins,
    pub profiles: Vec<String>,
    pub script: bool,
    pub destructive: Destructive,
    pub writes: Writes,
    pub untrusted_certificates: Origins,
    pub permissions: Vec<Permission>,
}

impl BrowserGrant {
    /// Whether its pages are held to a `load` list. That takes a browser, and so profiles, of the plugin's own.
    pub fn is_confined(&self) -> bool {
        !self.load.is_any()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoutesGrant {
    pub mounts: Vec<Mount>,
    pub origins: Origins,
    pub public: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub memory: Size,
    pub call: Duration,
    pub cpu: Duration,
    pub job_cpu: Duration,
    pub output: Size,
    pub store: Size,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory: Size::mebibytes(128),
            // Clients give up on a call after 30 s, and should get our error first.
            call: Duration::from_secs(28),
            cpu: Duration::from_secs(10),
            job_cpu: Duration::from_secs(600),
            output: Size::mebibytes(8),
            store: Size::mebibytes(100),
        }
    }
}

/// The ask for a name, or for `*`.
pub(super) fn asked<'a, T>(asks: &'a BTreeMap<String, T>, name: &str) -> Option<&'a T> {
    asks.get(name).or_else(|| asks.get("*"))
}

impl Grants {
    /// Keeps what the plugin also asks for.
    pub fn narrowed(mut self, asks: &Asks) -> Self {
        self.http = self.http.narrowed(&asks.http);
        self.folders.retain(|name, folder| {
            let ask = asked(&asks.folders, name);
            folder.write &= ask.is_some_and(|ask| ask.write);
            ask.is_some()
        });
        self.secrets.retain(|name, _| asked(&asks.secrets, name).is_some());
        self.browser = self.browser.zip(asks.browser.as_ref()).map(|(mut grant, ask)| {
            grant.profiles.retain(|name| ask.profiles.iter().any(|asked| asked == name || asked == "*"));
            let (visit, load) = (grant.visit.narrowed(&ask.visit), grant.load.narrowed(ask.loads()));
            let writes = if ask.read_only { Writes::Deny } else { grant.writes };
            BrowserGrant { visit, load, writes, script: grant.script && ask.script, ..grant }
        });
        if asks.mount.is_none() {
            self.routes = RoutesGrant::default();
        }
        self.media &= asks.media;
        self.asks = asks.clone();
        self
    }
}
