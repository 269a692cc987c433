//! Where a plugin may have the host use a secret.

use backlot_policy::{SecretGrant, origin_of};
use backlot_shapes::{Error, Result};
use secrecy::SecretString;
use url::Url;

use super::gate::Gate;

impl Gate {
    /// Whether a secret is granted and has a value.
    pub fn has_secret(&self, name: &str) -> bool {
        self.grants().secrets.get(name).is_some_and(|grant| matches!(self.keeper().secrets().value(grant), Ok(Some(_))))
    }

    /// The values that a server at this origin may have been given.
    pub(super) fn secrets_bound_to(&self, url: &Url) -> Vec<SecretString> {
        let bound = self.grants().secrets.values().filter(|grant| grant.origins.allows(url));
        bound.filter_map(|grant| self.keeper().secrets().value(grant).ok()?).collect()
    }

    /// Judges a secret's use at an origin.
    pub(super) fn secret(&self, name: &str, url: &Url) -> Result<(&SecretGrant, SecretString)> {
        let origin = origin_of(url);
        let Some(grant) = self.grants().secrets.get(name) else {
            let line = format!(
                "secrets.{name} = {{ origins = [{origin:?}] }}, with a `header` unless it is typed into a page"
            );
            return Err(self.deny(format_args!("use the secret {name:?}"), line));
        };
        if !grant.origins.allows(url) {
            let line = format!("secrets.{name}.origins = [{origin:?}]");
            return Err(self.deny(format_args!("use the secret {name:?} at {origin}"), line));
        }
        let value = self.keeper().secrets().value(grant)?.ok_or_else(|| {
            let variable = grant.env.first().map(|name| format!(", or set {name}")).unwrap_or_default();
            Error::unavailable(format!(
                "The secret {name:?} has no value. Run `backlot secret set {}`{variable}.",
                grant.stored
            ))
        })?;
        Ok((grant, value))
    }

    /// Judges the typing of a secret into a field of a frame at `url`.
    pub fn secret_for_field(&self, name: &str, url: &Url) -> Result<SecretString> {
        if self.browser()?.script {
            return Err(
                self.deny("type secrets while it may run script, which could read them", "browser.script = false")
            );
        }
        match self.secret(name, url)? {
            (SecretGrant { header: None, .. }, value) => Ok(value),
            _ => Err(self.deny(format_args!("type the secret {name:?}, which the policy binds to a header"), "")),
        }
    }
}
