//! How a plugin's sandboxed page is told from any other page without an origin.
//!
//! Such a page sends `Origin: null`, as any site can. So it is handed a path prefix, `/~TICKET`, which only the
//! holder of the home's key can make and which opens that one plugin's routes. The ticket that the dashboard
//! hands out also says that the owner is asking, for as long as that sign-in lasts.

use std::sync::OnceLock;

use backlot_base::Config;
use backlot_shapes::{Error, Result};
use backlot_store::Document;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::access::Session;
use crate::host::Host;

/// `ticket-key.json`. It is on disk so that open pages go on working when another host takes over.
#[derive(Default, Serialize, Deserialize)]
struct Key {
    key: Option<String>,
}

#[derive(Default)]
pub struct Tickets(OnceLock<String>);

impl Tickets {
    fn key(&self, config: &Config) -> &str {
        self.0.get_or_init(|| {
            let make =
                |stored: &mut Key| Result::Ok(stored.key.get_or_insert_with(|| backlot_base::random_hex(32)).clone());
            Document::new(config.home.join("ticket-key.json"), 1)
                .update(make)
                .unwrap_or_else(|_| backlot_base::random_hex(32))
        })
    }

    fn make(&self, config: &Config, plugin: &str, holder: &str) -> String {
        backlot_base::digest(format!("{} {holder} {plugin}", self.key(config)).as_bytes())[..32].into()
    }

    /// The ticket of a plugin's pages for anyone who can open them.
    pub fn visitor(&self, config: &Config, plugin: &str) -> String {
        self.make(config, plugin, "visitor")
    }

    /// The ticket of a plugin's pages in one signed-in browser.
    pub fn owner(&self, config: &Config, plugin: &str, session: &Session) -> String {
        self.make(config, plugin, session.id())
    }

    /// Whether a ticket is the owner's. One that does not open this plugin is an error.
    pub fn is_owners(&self, host: &Host, plugin: &str, ticket: &str) -> Result<bool> {
        let is_given = |made: String| bool::from(made.as_bytes().ct_eq(ticket.as_bytes()));
        if is_given(self.visitor(&host.config, plugin)) {
            return Ok(false);
        }
        if host.access.owner.sessions()?.iter().any(|session| is_given(self.owner(&host.config, plugin, session))) {
            return Ok(true);
        }
        Err(Error::denied("This link has expired. Open the page again."))
    }
}
