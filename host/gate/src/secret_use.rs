//! Where a plugin may have the host use a secret, and the masking of all that it is granted.

use std::sync::Arc;
use std::time::Duration;

use backlot_policy::{Need, SecretGrant, SecretKind, origin_of};
use backlot_shapes::{Error, Result};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::codes::Codes;
use super::gate::Gate;
use super::masking::{Mask, Reach, Vault};

/// A host secret on its way into a field. Its text is had only for an origin that it is bound to.
pub struct Typable {
    gate: Gate,
    name: String,
    value: Option<SecretString>,
}

impl Typable {
    /// Judges the typing into a field of a frame at `url`, and gives the text.
    pub fn text_for(&self, url: &Url) -> Result<SecretString> {
        let Self { gate, name, .. } = self;
        if gate.browser()?.script {
            return Err(gate.deny_for(
                "type secrets while it may run script, which could read them",
                Need::Script { granted: false },
            ));
        }
        let grant = gate.secret_grant(name, url)?;
        let value = self.value.clone().ok_or_else(|| no_value(name, grant))?;
        match (grant.kind, &grant.header) {
            (SecretKind::Plain, None) => Ok(value),
            (SecretKind::Totp, _) => Ok(gate.codes(name, grant, &value)?.take().into()),
            (SecretKind::Basic, _) => {
                Err(gate.deny(format_args!("type the secret {name:?}, which only answers a site's challenge")))
            }
            _ => Err(gate.deny(format_args!("type the secret {name:?}, which the policy binds to a header"))),
        }
    }
}

/// A user's name and password, for HTTP authentication.
#[derive(Clone)]
pub struct Login {
    pub user: String,
    pub password: SecretString,
}

fn no_value(name: &str, grant: &SecretGrant) -> Error {
    let variable = grant.env.first().map(|name| format!(", or set {name}")).unwrap_or_default();
    Error::unavailable(format!(
        "The secret {name:?} has no value. Run `backlot secret set {}`{variable}.",
        grant.stored
    ))
}

impl Gate {
    /// Whether a secret is granted and has a value.
    pub async fn has_secret(&self, name: &str) -> bool {
        match self.grants().secrets.get(name) {
            Some(grant) => matches!(self.keeper().secrets().value(grant).await, Ok(Some(_))),
            None => false,
        }
    }

    /// Has every secret that the plugin is granted masked from now on. It is called before each look at a page, and
    /// fails if one that pages may have been given cannot be read.
    pub async fn mask_granted(&self) -> Result<()> {
        for (name, grant) in &self.grants().secrets {
            match self.value_of(name, grant).await {
                Err(error) if grant.header.is_none() => {
                    return Err(error.during(format_args!("The secret {name:?} cannot be masked, so no page is shown")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The only way to a granted secret's value, so that none is ever used unmasked.
    async fn value_of(&self, name: &str, grant: &SecretGrant) -> Result<Option<SecretString>> {
        let Some(value) = self.keeper().secrets().value(grant).await? else { return Ok(None) };
        let (own, whole) = (self.keeper().vaults().of(self.plugin()), value.expose_secret());
        let part = match grant.kind {
            SecretKind::Plain => None,
            SecretKind::Basic => whole.split_once(':').map(|(_, password)| password.to_owned()),
            SecretKind::Totp => self.codes(name, grant, &value).ok().map(|codes| codes.base32()),
        };
        for secret in [whole].into_iter().chain(part.as_deref()) {
            match Reach::of(secret) {
                Reach::Value => own.plain.keep(secret, Reach::Word),
                reach => own.secrets.keep(secret, reach),
            }
        }
        Ok(Some(value))
    }

    /// Where what is typed for this plugin is kept.
    pub fn vault(&self) -> Arc<Vault> {
        self.keeper().vaults().of(self.plugin()).secrets
    }

    /// What is masked in a tab of this plugin's. `profile` names one that other plugins may use too.
    pub fn mask_in_tab(&self, profile: Option<&str>) -> Mask {
        self.keeper().vaults().mask_in_tab(self.plugin(), profile)
    }

    /// Puts into a vault the values that a server at this origin may have been given, and says whether there are any.
    pub(super) async fn keep_secrets_bound_to(&self, url: &Url, vault: &Vault) -> bool {
        let mut any = false;
        for (name, grant) in &self.grants().secrets {
            if let Some(value) = self.value_of(name, grant).await.ok().flatten().filter(|_| grant.origins.allows(url)) {
                vault.keep(value.expose_secret(), Reach::Anywhere);
                any = true;
            }
        }
        any
    }

    /// Judges a secret's use at an origin.
    fn secret_grant(&self, name: &str, url: &Url) -> Result<&SecretGrant> {
        let origin = origin_of(url);
        let what = match self.grants().secrets.get(name) {
            Some(grant) if grant.origins.allows(url) => return Ok(grant),
            Some(_) => format!("use the secret {name:?} at {origin}"),
            None => format!("use the secret {name:?}"),
        };
        Err(self.deny_for(what, Need::Secret { name: name.into(), origin }))
    }

    /// As [`Self::secret_grant`], with the value.
    pub(super) async fn secret(&self, name: &str, url: &Url) -> Result<(&SecretGrant, SecretString)> {
        let grant = self.secret_grant(name, url)?;
        Ok((grant, self.value_of(name, grant).await?.ok_or_else(|| no_value(name, grant))?))
    }

    /// Readies a secret to be typed, wherever its field turns out to be.
    pub async fn typable(&self, name: &str) -> Result<Typable> {
        let value = match self.grants().secrets.get(name) {
            Some(grant) => self.value_of(name, grant).await?,
            None => None,
        };
        Ok(Typable { gate: self.clone(), name: name.into(), value })
    }

    /// How long it is until a secret of kind `totp` has a code that a site will take. Any other is ready.
    pub async fn until_fresh(&self, name: &str) -> Result<Duration> {
        let Some(grant) = self.grants().secrets.get(name).filter(|it| it.kind == SecretKind::Totp) else {
            return Ok(Duration::ZERO);
        };
        let seed = self.value_of(name, grant).await?.ok_or_else(|| no_value(name, grant))?;
        Ok(self.codes(name, grant, &seed)?.until_fresh())
    }

    fn codes(&self, name: &str, grant: &SecretGrant, seed: &SecretString) -> Result<Codes> {
        let config = self.keeper().config();
        let key = backlot_base::digest(format!("{}\n{}", config.home.display(), grant.stored).as_bytes());
        Codes::new(name, seed.expose_secret(), config.cache.join("codes").join(key))
    }

    /// The secret of kind `basic` that answers a challenge from this origin, with its name.
    pub async fn login_at(&self, url: &Url) -> Result<Option<(String, Login)>> {
        let mut secrets = self.grants().secrets.iter();
        let Some((name, _)) = secrets.find(|(_, it)| it.kind == SecretKind::Basic && it.origins.allows(url)) else {
            return Ok(None);
        };
        let (_, value) = self.secret(name, url).await?;
        let (user, password) = value.expose_secret().split_once(':').ok_or_else(|| {
            Error::invalid(format!("The secret {name:?} is of kind \"basic\", so its value must be USER:PASSWORD."))
        })?;
        Ok(Some((name.clone(), Login { user: user.into(), password: password.into() })))
    }
}
