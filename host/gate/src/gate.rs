//! One plugin under the policy, and the wording of its denials.

use std::fmt::Display;
use std::sync::Arc;

use backlot_policy::{BrowserGrant, Grants, Permission};
use backlot_shapes::{Error, Result};
use backlot_store::Quota;
use serde_json::json;

use super::audit::Event;
use super::gatekeeper::Gatekeeper;

/// One plugin under one version of the policy. It is cheap to clone.
#[derive(Clone)]
pub struct Gate {
    plugin: Arc<str>,
    grants: Arc<Grants>,
    quota: Arc<Quota>,
    keeper: Arc<Gatekeeper>,
}

impl Gate {
    /// The gate of a plugin that is granted nothing yet.
    pub fn new(keeper: &Arc<Gatekeeper>, plugin: &str) -> Self {
        Self { plugin: plugin.into(), grants: Arc::default(), quota: Arc::default(), keeper: keeper.clone() }
    }

    /// The same plugin under other grants.
    pub fn with_grants(&self, grants: Grants) -> Self {
        Self { grants: Arc::new(grants), ..self.clone() }
    }

    pub fn keeper(&self) -> &Gatekeeper {
        &self.keeper
    }

    pub(super) fn quota(&self) -> Arc<Quota> {
        self.quota.clone()
    }

    pub fn plugin(&self) -> &str {
        &self.plugin
    }

    /// What the plugin both asks for and is granted.
    pub fn grants(&self) -> &Grants {
        &self.grants
    }

    /// Audits a denial and words it. `what` follows "may not"; `policy_line` would allow it, and is empty if none would.
    pub fn deny(&self, what: impl Display, policy_line: impl Display) -> Error {
        let (plugin, what) = (&self.plugin, format!("{:.500}", what.to_string()));
        let policy = Some(format!("{:.2000}", policy_line.to_string())).filter(|line| !line.is_empty());
        let mut message = format!("Denied: {plugin} may not {what}.");
        if let Some(line) = &policy {
            message += &format!(
                " If the plugin asks for it, the user can allow it in policy.toml, under [plugins.{plugin}]: {line}"
            );
        }
        let error = Error::denied(message).with_detail(json!({ "policy": policy }));
        self.keeper.audit().record(plugin, Event::Denial { what, policy });
        error
    }

    pub fn browser(&self) -> Result<&BrowserGrant> {
        let line = r#"browser = { visit = ["https://example.com"], load = "any" }"#;
        self.grants.browser.as_ref().ok_or_else(|| self.deny("use the browser", line))
    }

    /// Judges the use of a browser profile.
    pub fn check_profile(&self, name: &str) -> Result<()> {
        let mut grant = self.browser()?.clone();
        if grant.profiles.iter().any(|granted| granted == name) {
            return Ok(());
        }
        if let Some(granted) = grant.profiles.iter().find(|granted| granted.eq_ignore_ascii_case(name)) {
            return Err(Error::invalid(format!("The granted profile is spelled {granted:?}, not {name:?}.")));
        }
        grant.profiles.push(name.into());
        Err(self.deny(format_args!("use the browser profile {name:?}"), grant.line()))
    }

    /// Judges saying yes to a page that asks for a permission.
    pub fn check_permission(&self, permission: Permission) -> Result<()> {
        let mut grant = self.browser()?.clone();
        if grant.permissions.contains(&permission) {
            return Ok(());
        }
        grant.permissions.push(permission);
        Err(self.deny(format_args!("give a page the permission {:?}", permission.name()), grant.line()))
    }

    /// Judges the running of a plugin's own script in a page.
    pub fn check_script(&self) -> Result<()> {
        if self.browser()?.script { Ok(()) } else { Err(self.deny("run script in a page", "browser.script = true")) }
    }

    /// Judges the making of speech and video.
    pub fn check_media(&self) -> Result<()> {
        if self.grants.media { Ok(()) } else { Err(self.deny("make speech and video", "media = true")) }
    }
}
