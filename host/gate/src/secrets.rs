//! The values of `backlot secret`: in the system's keychain or, without one, in a file that only the user can read.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use backlot_policy::SecretGrant;
use backlot_shapes::{Error, OrError, Result};
use backlot_store::{Document, Stamp, blocking};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

/// How long a keychain that has refused is left alone, since each try may put a question to the user.
const RETRY_TIME: Duration = Duration::from_secs(10);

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

/// A stored secret as it was last read.
struct Reading {
    /// Of the index, which each `backlot secret set` writes.
    stamp: Stamp,
    time: Instant,
    value: Result<Option<SecretString>>,
}

/// The stored secrets of one home. A keychain may ask the user, so the calls that are not async can block.
pub struct Secrets {
    index: Document<Index>,
    service: String,
    /// By name. Each is locked while it is read.
    readings: std::sync::Mutex<BTreeMap<String, Arc<tokio::sync::Mutex<Option<Reading>>>>>,
}

impl Secrets {
    pub fn new(home: &Path) -> Self {
        let (index, service) = (Document::new(home.join("secrets.json"), 1), format!("backlot:{}", home.display()));
        Self { index, service, readings: Default::default() }
    }

    fn keychain(&self, name: &str) -> keyring::Result<keyring::Entry> {
        keyring::Entry::new(&self.service, name)
    }

    /// A granted secret's value: the first of its variables that is set, or else the stored one.
    pub async fn value(self: &Arc<Self>, grant: &SecretGrant) -> Result<Option<SecretString>> {
        if let Some(value) = grant.env.iter().flat_map(std::env::var).find(|value| !value.trim().is_empty()) {
            return Ok(Some(value.trim().into()));
        }
        let Some(stamp) = Stamp::of(self.index.path()) else { return Ok(None) };
        let slot = self.readings.lock().unwrap().entry(grant.stored.clone()).or_default().clone();
        let mut last = slot.lock_owned().await;
        let holds = |it: &&Reading| it.stamp == stamp && (it.value.is_ok() || it.time.elapsed() < RETRY_TIME);
        if let Some(reading) = last.as_ref().filter(holds) {
            return reading.value.clone();
        }
        let (secrets, name) = (self.clone(), grant.stored.clone());
        // The lock goes along, so that callers who give up do not each leave a thread waiting for the keychain.
        blocking(move || {
            let value = secrets.read(&name);
            last.insert(Reading { stamp, time: Instant::now(), value }).value.clone()
        })
        .await
    }

    fn read(&self, name: &str) -> Result<Option<SecretString>> {
        Ok(match self.index.read()?.secrets.remove(name) {
            None => None,
            Some(Kept::File { value }) => Some(value.into()),
            Some(Kept::Keychain) => match self.keychain(name).and_then(|entry| entry.get_password()) {
                Err(keyring::Error::NoEntry) => None,
                value => Some(value.or_failed(format_args!("Reading {name:?} from the keychain"))?.into()),
            },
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
