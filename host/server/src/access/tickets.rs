//! How a plugin's sandboxed page is told from any other page without an origin.
//!
//! Such a page sends `Origin: null`, as any site can. So it is handed a path prefix, `/~TICKET`, which only the
//! holder of the home's key can make and which opens that one plugin's routes. The ticket that the dashboard
//! hands out also says that the owner is asking, for as long as that sign-in lasts.

use std::path::Path;
use std::sync::OnceLock;

use backlot_base::{digest, random_hex};
use backlot_shapes::{Error, Result};
use backlot_store::Document;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::owner::{Owner, Session};

/// `ticket-key.json`. It is on disk so that open pages go on working when another host takes over.
#[derive(Default, Serialize, Deserialize)]
struct Key {
    key: Option<String>,
}

pub struct Tickets {
    stored: Document<Key>,
    key: OnceLock<String>,
}

impl Tickets {
    pub fn new(home: &Path) -> Self {
        Self { stored: Document::new(home.join("ticket-key.json"), 1), key: OnceLock::new() }
    }

    fn key(&self) -> &str {
        self.key.get_or_init(|| {
            let make = |stored: &mut Key| Ok(stored.key.get_or_insert_with(|| random_hex(32)).clone());
            self.stored.update(make).unwrap_or_else(|_| random_hex(32))
        })
    }

    fn make(&self, plugin: &str, holder: &str) -> String {
        digest(format!("{} {holder} {plugin}", self.key()).as_bytes())[..32].into()
    }

    /// The ticket of a plugin's pages for anyone who can open them.
    pub fn visitor(&self, plugin: &str) -> String {
        self.make(plugin, "visitor")
    }

    /// The ticket of a plugin's pages in one signed-in browser.
    pub fn owner(&self, plugin: &str, session: &Session) -> String {
        self.make(plugin, session.id())
    }

    /// Whether a ticket is the owner's. One that does not open this plugin is an error.
    pub fn is_owners(&self, owner: &Owner, plugin: &str, ticket: &str) -> Result<bool> {
        let is_given = |made: String| bool::from(made.as_bytes().ct_eq(ticket.as_bytes()));
        if is_given(self.visitor(plugin)) {
            return Ok(false);
        }
        if owner.sessions()?.iter().any(|session| is_given(self.owner(plugin, session))) {
            return Ok(true);
        }
        Err(Error::denied(
            "You have been signed out, or this link has expired. Open the dashboard again, in another tab if you have typed something here.",
        ))
    }
}
