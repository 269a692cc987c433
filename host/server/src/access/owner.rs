//! The owner's sign-in: one-time links, and the browser sessions that they open.

use std::path::PathBuf;

use backlot_shapes::Result;
use backlot_store::Document;
use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::hashed::Hashed;

const LINK_LIFE: TimeDelta = TimeDelta::hours(1);
pub const SESSION_LIFE: TimeDelta = TimeDelta::days(30);
/// Of links, and of sessions. A new one then ends the oldest.
const MOST_KEPT: usize = 50;

#[derive(Serialize, Deserialize)]
struct Pass {
    hash: Hashed,
    expires: DateTime<Utc>,
}

/// `access/owner.json`.
#[derive(Default, Serialize, Deserialize)]
struct Passes {
    links: Vec<Pass>,
    sessions: Vec<Pass>,
}

fn add(passes: &mut Vec<Pass>, life: TimeDelta) -> String {
    let (secret, hash) = Hashed::new_secret("");
    passes.retain(|pass| pass.expires > Utc::now());
    passes.push(Pass { hash, expires: Utc::now() + life });
    passes.drain(..passes.len().saturating_sub(MOST_KEPT));
    secret
}

fn position(passes: &[Pass], secret: &str) -> Option<usize> {
    let hash = Hashed::of(secret);
    passes.iter().position(|pass| pass.hash == hash && pass.expires > Utc::now())
}

/// One signed-in browser.
#[derive(Clone)]
pub struct Session(Hashed);

impl Session {
    /// Names the session, and cannot open it.
    pub fn id(&self) -> &str {
        self.0.as_str()
    }
}

pub struct Owner(Document<Passes>);

impl Owner {
    pub(super) fn new(path: PathBuf) -> Self {
        Self(Document::new(path, 1))
    }

    /// Returns the code of a new sign-in link.
    pub fn invite(&self) -> Result<String> {
        self.0.update(|passes| Ok(add(&mut passes.links, LINK_LIFE)))
    }

    /// Spends a link's code, and returns a new session's secret. None if the code is unknown, used or too old.
    pub fn sign_in(&self, code: &str) -> Result<Option<String>> {
        if position(&self.0.read()?.links, code).is_none() {
            return Ok(None);
        }
        self.0.update(|passes| {
            let spent = position(&passes.links, code).map(|at| passes.links.remove(at));
            Ok(spent.map(|_| add(&mut passes.sessions, SESSION_LIFE)))
        })
    }

    pub fn sign_out(&self, session: &Session) -> Result<()> {
        self.0.update(|passes| {
            passes.sessions.retain(|pass| pass.hash != session.0);
            Ok(())
        })
    }

    pub fn session(&self, secret: &str) -> Result<Option<Session>> {
        Ok(position(&self.0.read()?.sessions, secret).map(|_| Session(Hashed::of(secret))))
    }

    pub fn sessions(&self) -> Result<Vec<Session>> {
        let passes = self.0.read()?.sessions.into_iter();
        Ok(passes.filter(|pass| pass.expires > Utc::now()).map(|pass| Session(pass.hash)).collect())
    }
}
