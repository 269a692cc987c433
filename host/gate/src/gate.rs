//! One plugin under the policy, and the wording of its denials.

use std::fmt::Display;
use std::sync::Arc;

use backlot_base::Project;
use backlot_policy::{BrowserGrant, Grants, Need, Permission, Writes};
use backlot_shapes::{Error, Result};
use backlot_store::Quota;
use serde_json::json;

use super::audit::{Event, denial_id};
use super::gatekeeper::Gatekeeper;

/// One plugin under one version of the policy. It is cheap to clone.
#[derive(Clone)]
pub struct Gate {
    plugin: Arc<str>,
    grants: Arc<Grants>,
    quota: Arc<Quota>,
    keeper: Arc<Gatekeeper>,
    pub(super) project: Project,
}

impl Gate {
    /// The gate of a plugin that is granted nothing yet.
    pub fn new(keeper: &Arc<Gatekeeper>, plugin: &str) -> Self {
        let (keeper, project) = (keeper.clone(), keeper.config().project.clone());
        Self { plugin: plugin.into(), grants: Arc::default(), quota: Arc::default(), keeper, project }
    }

    /// The same plugin under other grants.
    pub fn with_grants(&self, grants: Grants) -> Self {
        Self { grants: Arc::new(grants), ..self.clone() }
    }

    /// The same, with the project's folders in this one.
    pub fn within(self, project: &Project) -> Self {
        Self { project: project.clone(), ..self }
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

    /// Audits and words a denial that no policy would allow. `what` follows "may not".
    pub fn deny(&self, what: impl Display) -> Error {
        self.denial(what, None)
    }

    /// As [`Self::deny`], with the way to allow it if there is one.
    pub fn deny_for(&self, what: impl Display, need: Need) -> Error {
        self.denial(what, Some(need))
    }

    fn denial(&self, what: impl Display, need: Option<Need>) -> Error {
        let (plugin, what) = (&self.plugin, format!("{:.500}", what.to_string()));
        let policy = need.as_ref().and_then(|need| need.remedy(plugin, &self.grants)?.lines(&self.grants).ok());
        let mut message = format!("Denied: {plugin} may not {what}.");
        let id = need.as_ref().filter(|_| policy.is_some()).map(|need| denial_id(plugin, need));
        match id.as_ref().zip(policy.as_ref()) {
            Some((id, lines)) => {
                message += &format!(
                    " The user can allow it with `backlot policy allow {id}`, or by setting this in policy.toml, under \
                     [plugins.{plugin}]: {lines}"
                );
            }
            None if need.is_some() => {
                message += " Either the plugin does not ask for that, or the policy cannot name it."
            }
            None => {}
        }
        let error = Error::denied(message).with_detail(json!({ "policy": policy, "denial": id }));
        self.keeper.audit().record(plugin, Event::Denial { what, policy, need: need.filter(|_| id.is_some()) });
        error
    }

    pub fn browser(&self) -> Result<&BrowserGrant> {
        self.grants.browser.as_ref().ok_or_else(|| self.deny_for("use the browser", Need::Browser))
    }

    /// The gate of a window in which a person signs in for the plugin, which takes writes.
    pub fn for_signing_in(&self) -> Self {
        let browser = self.grants.browser.clone().map(|grant| BrowserGrant { writes: Writes::Allow, ..grant });
        self.with_grants(Grants { browser, ..Grants::clone(&self.grants) })
    }

    /// Judges the use of a browser profile.
    pub fn check_profile(&self, name: &str) -> Result<()> {
        let grant = self.browser()?;
        if grant.profiles.iter().any(|granted| granted == name) {
            return Ok(());
        }
        if let Some(granted) = grant.profiles.iter().find(|granted| granted.eq_ignore_ascii_case(name)) {
            return Err(Error::invalid(format!("The granted profile is spelled {granted:?}, not {name:?}.")));
        }
        Err(self.deny_for(format_args!("use the browser profile {name:?}"), Need::Profile { name: name.into() }))
    }

    /// Judges saying yes to a page that asks for a permission.
    pub fn check_permission(&self, permission: Permission) -> Result<()> {
        let grant = self.browser()?;
        if grant.permissions.contains(&permission) {
            return Ok(());
        }
        Err(self.deny_for(
            format_args!("give a page the permission {:?}", permission.name()),
            Need::Permission { permission },
        ))
    }

    /// Judges the running of a plugin's own script in a page.
    pub fn check_script(&self) -> Result<()> {
        if self.browser()?.script {
            Ok(())
        } else {
            Err(self.deny_for("run script in a page", Need::Script { granted: true }))
        }
    }

    /// Judges the making of speech and video.
    pub fn check_media(&self) -> Result<()> {
        if self.grants.media { Ok(()) } else { Err(self.deny_for("make speech and video", Need::Media)) }
    }
}
