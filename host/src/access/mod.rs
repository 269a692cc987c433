//! Who may use the HTTP server: the owner, in a browser, and the clients that the owner has let in.
//!
//! Every secret is 256 random bits, and only its hash is kept. The files are shared by all hosts of one home.

mod clients;
mod connections;
mod endpoint;
mod owner;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::clients::{Client, Clients};
pub use self::connections::{ACCESS_LIFE, Connection, Connections, Tokens};
pub use self::endpoint::Endpoint;
pub use self::owner::{Owner, SESSION_LIFE, Session};

pub struct Access {
    pub owner: Owner,
    pub clients: Clients,
    pub connections: Connections,
}

impl Access {
    pub fn new(home: &Path) -> Self {
        let folder = home.join("access");
        Self {
            owner: Owner::new(folder.join("owner.json")),
            clients: Clients::new(folder.join("clients.json")),
            connections: Connections::new(folder.join("connections.json")),
        }
    }
}

/// The SHA-256 of a secret.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hashed(String);

impl Hashed {
    pub fn of(secret: &str) -> Self {
        Self(backlot_base::digest(secret.as_bytes()))
    }

    /// Makes a secret. The prefix tells people and secret scanners what they have found.
    pub fn new_secret(prefix: &str) -> (String, Self) {
        let secret = format!("{prefix}{}", backlot_base::random_hex(32));
        let hashed = Self::of(&secret);
        (secret, hashed)
    }
}

/// The longest name of a client or a token, in characters.
const NAME_LIMIT: usize = 100;

/// Returns a name that is fit to show in a terminal or on the consent page.
pub fn checked_name(name: &str) -> backlot_shapes::Result<String> {
    let reorders_text = |letter: char| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let name = name.trim();
    if (1..=NAME_LIMIT).contains(&name.chars().count()) && !name.contains(|c: char| c.is_control() || reorders_text(c))
    {
        return Ok(name.into());
    }
    Err(backlot_shapes::Error::invalid(format!("A name is 1 to {NAME_LIMIT} characters, and none of them a control.")))
}
