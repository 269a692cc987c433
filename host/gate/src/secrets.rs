//! The values of `backlot secret`: in the system's keychain or, without one, in a file that only the user can read.

use std::collections::BTreeMap;
use std::path::Path;

use backlot_policy::SecretGrant;
use backlot_shapes::{Error, OrError, Result};
use backlot_store::Document;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

/// `secrets.json`. It names the keychain's secrets too, since a keychain cannot be listed.
#[derive(Default, Serialize, Deserialize)]
struct Index {
    secrets: BTreeMap<String, Kept>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "in", rename_all = "snake_case")]
enum Kept {
    Keychain,
    File { value: String },
}

/// The stored secrets of one home. A keychain may ask the user, so these calls can block.
pub struct Secrets {
    index: Document<Index>,
    service: String,
}

impl Secrets {
    pub fn new(home: &Path) -> Self {
        Self { index: Document::new(home.join("secrets.json"), 1), service: format!("backlot:{}", home.display()) }
    }

    fn keychain(&self, name: &str) -> keyring::Result<keyring::Entry> {
        keyring::Entry::new(&self.service, name)
    }

    /// A granted secret's value: the first of its variables that is set, or else the stored one.
    pub fn value(&self, grant: &SecretGrant) -> Result<Option<SecretString>> {
        if let Some(value) = grant.env.iter().flat_map(std::env::var).find(|value| !value.trim().is_empty()) {
            return Ok(Some(value.trim().into()));
        }
        Ok(match self.index.read()?.secrets.remove(&grant.stored) {
            None => None,
            Some(Kept::File { value }) => Some(value.into()),
            Some(Kept::Keychain) => {
                let value = self.keychain(&grant.stored).and_then(|entry| entry.get_password());
                Some(value.or_failed(format_args!("Reading {:?} from the keychain", grant.stored))?.into())
            }
        })
    }

    /// Keeps a value, and says where.
    pub fn set(&self, name: &str, value: &SecretString) -> Result<String> {
        let kept = match self.keychain(name).and_then(|entry| entry.set_password(value.expose_secret())) {
            Ok(()) => Kept::Keychain,
            Err(_) => Kept::File { value: value.expose_secret().into() },
        };
        let place = self.place(&kept);
        self.index.update(|index| Ok(index.secrets.insert(name.into(), kept)))?;
        Ok(place)
    }

    /// Each name, and where its value is.
    pub fn list(&self) -> Result<Vec<(String, String)>> {
        Ok(self.index.read()?.secrets.into_iter().map(|(name, kept)| (name, self.place(&kept))).collect())
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        self.index.update(|index| match index.secrets.remove(name) {
            None => Err(Error::not_found(format!("There is no secret {name:?}. `backlot secret list` names them."))),
            Some(Kept::File { .. }) => Ok(()),
            Some(Kept::Keychain) => match self.keychain(name).and_then(|entry| entry.delete_credential()) {
                Err(keyring::Error::NoEntry) => Ok(()),
                removed => removed.or_failed("Removing it from the keychain"),
            },
        })
    }

    fn place(&self, kept: &Kept) -> String {
        match kept {
            Kept::Keychain => "the system's keychain".into(),
            Kept::File { .. } => self.index.path().display().to_string(),
        }
    }
}
