//! What a denied plugin lacks, and the least that would give it that.

use backlot_shapes::BrowserAsk;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::grants::asked;
use super::remedy::Remedy;
use super::{BrowserGrant, Destructive, Grants, Mount, OriginList, Origins, Permission, Writes};

/// The longest name that DNS has, with a scheme and a port.
const LONGEST_ORIGIN: usize = 270;

/// The cause of a denial. The audit log keeps it, so that it can be allowed later, under the policy as it is then.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Need {
    Http {
        origin: String,
    },
    Folder {
        name: String,
        write: bool,
    },
    Secret {
        name: String,
        origin: String,
    },
    SecretHeader {
        name: String,
    },
    Browser,
    Visit {
        origin: String,
    },
    Load {
        origin: String,
    },
    /// No `load` list at all.
    LoadAny,
    Certificate {
        origin: String,
    },
    Profile {
        name: String,
    },
    Permission {
        permission: Permission,
    },
    Script {
        granted: bool,
    },
    Destructive,
    Writes,
    Routes,
    Caller {
        origin: String,
    },
    Public,
    Media,
}

/// A name that a plugin chose can stand in a path, and in a command that a person is shown.
fn is_plain(name: &str) -> bool {
    (1..=64).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// Whether a list lacks an origin that the plugin asks for. A host may be named `*`, which the policy would read as all.
fn lacks(list: &Origins, origin: &str) -> Option<bool> {
    let is_exact = origin.len() <= LONGEST_ORIGIN && !origin.contains('*') && origin.parse::<OriginList>().is_ok();
    Url::parse(origin).ok().filter(|_| is_exact).map(|url| !list.is_granted(&url))
}

impl Need {
    /// The least that would meet it. None if it is met, or if no edit would do, as when the plugin does not ask for it.
    pub fn remedy(&self, plugin: &str, grants: &Grants) -> Option<Remedy> {
        let (asks, mut remedy) = (&grants.asks, Remedy::default());
        match self {
            Self::Http { origin } if lacks(&grants.http, origin)? => {
                // A secret that names no origins has those of `http`, and is not to go to the new one.
                let sent = grants.secrets.iter().filter(|(_, secret)| secret.header.is_some());
                for (name, _) in sent.filter(|(name, _)| !grants.writes_out(&["secrets", name, "origins"])) {
                    remedy.copy(&["secrets", name, "origins"], &["http"]);
                }
                remedy.add(&["http"], origin);
            }
            Self::Folder { name, write } if asked(&asks.folders, name)?.write || !write => {
                match grants.folders.get(name) {
                    Some(folder) if *write && !folder.write => remedy.set(&["folders", name, "write"], true),
                    // Only the user knows which folder is meant. A new one gives nothing away.
                    None if is_plain(name) => {
                        let path = format!("~/Backlot/{plugin}/{name}");
                        remedy.set(&["folders", name], json!({ "path": path, "write": write }));
                    }
                    _ => {}
                }
            }
            Self::Secret { name, origin } => secret(&mut remedy, plugin, grants, name, origin)?,
            Self::SecretHeader { name } if grants.secrets.get(name)?.header.is_none() => {
                let ask = asked(&asks.secrets, name)?;
                remedy.set(&["secrets", name, "header"], ask.header.as_deref()?);
                ask.format.iter().for_each(|format| remedy.set(&["secrets", name, "format"], format.as_str()));
            }
            Self::Browser if grants.browser.is_none() && asks.browser.is_some() => {
                remedy.set(&["browser"], json!({ "visit": [] }));
            }
            Self::Routes if grants.routes.mounts.is_empty() => {
                remedy.set(&["routes", "mount"], asks.mount.as_ref()?.parse::<Mount>().ok()?.as_str());
            }
            Self::Caller { origin } if lacks(&grants.routes.origins, origin)? => {
                remedy.add(&["routes", "origins"], origin);
            }
            Self::Public if !grants.routes.public => remedy.set(&["routes", "public"], true),
            Self::Media if asks.media && !grants.media => remedy.set(&["media"], true),
            _ => self.in_browser(&mut remedy, grants, grants.browser.as_ref()?, asks.browser.as_ref()?)?,
        }
        (remedy != Remedy::default()).then_some(remedy)
    }

    fn in_browser(&self, remedy: &mut Remedy, grants: &Grants, grant: &BrowserGrant, ask: &BrowserAsk) -> Option<()> {
        // With no `load`, that list is `visit`.
        let has_load = grants.writes_out(&["browser", "load"]);
        match self {
            Self::Visit { origin } if lacks(&grant.visit, origin)? => {
                remedy.add(&["browser", "visit"], origin);
                if has_load && lacks(&grant.load, origin)? {
                    remedy.add(&["browser", "load"], origin);
                }
            }
            Self::Load { origin } if lacks(&grant.load, origin)? => {
                if !has_load {
                    remedy.copy(&["browser", "load"], &["browser", "visit"]);
                }
                remedy.add(&["browser", "load"], origin);
            }
            Self::LoadAny if grant.is_confined() && OriginList::parse(ask.loads()) == Ok(OriginList::Any) => {
                remedy.set(&["browser", "load"], "any");
            }
            Self::Certificate { origin } if lacks(&grant.untrusted_certificates, origin)? => {
                remedy.add(&["browser", "untrusted_certificates"], origin);
            }
            Self::Profile { name } if is_plain(name) && !grant.profiles.contains(name) => {
                ask.profiles.iter().find(|asked| *asked == name || *asked == "*")?;
                remedy.add(&["browser", "profiles"], name);
            }
            Self::Permission { permission } if !grant.permissions.contains(permission) => {
                remedy.add(&["browser", "permissions"], permission.name());
            }
            Self::Script { granted } if ask.script && grant.script != *granted => {
                remedy.set(&["browser", "script"], *granted);
            }
            Self::Destructive if grant.destructive == Destructive::Deny => {
                remedy.set(&["browser", "destructive"], "confirm");
            }
            Self::Writes if grant.writes == Writes::Deny && !ask.read_only => {
                remedy.set(&["browser", "writes"], "allow");
            }
            _ => {}
        }
        Some(())
    }
}

fn secret(remedy: &mut Remedy, plugin: &str, grants: &Grants, name: &str, origin: &str) -> Option<()> {
    let ask = asked(&grants.asks.secrets, name)?;
    let Some(grant) = grants.secrets.get(name) else {
        lacks(&Origins::default(), origin).filter(|_| is_plain(name))?;
        // Under the plugin's name, so that it cannot ask for a secret that was stored for another.
        let mut secret = json!({ "stored": format!("{plugin}.{name}") });
        for (key, value) in [("header", &ask.header), ("format", &ask.format)] {
            value.iter().for_each(|value| secret[key] = Value::from(value.as_str()));
        }
        secret["origins"] = json!([origin]);
        remedy.set(&["secrets", name], secret);
        return Some(());
    };
    if lacks(&grant.origins, origin)? {
        if !grants.writes_out(&["secrets", name, "origins"]) && *grant.origins.granted() != OriginList::default() {
            remedy.copy(&["secrets", name, "origins"], &["http"]);
        }
        remedy.add(&["secrets", name, "origins"], origin);
    }
    Some(())
}

impl Grants {
    /// Whether the policy has this key, rather than leaving it to follow another.
    fn writes_out(&self, key: &[&str]) -> bool {
        let first = self.written.get(key[0]);
        first.and_then(|first| key[1..].iter().try_fold(first, |value, part| value.get(part))).is_some()
    }
}

#[cfg(test)]
#[path = "need_tests.rs"]
mod tests;
