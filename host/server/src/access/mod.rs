//! Who may use the HTTP server: the owner, in a browser, and the clients that the owner has let in.
//!
//! Every secret is 256 random bits, and only its hash is kept. The files are shared by all hosts of one home.

mod attempts;
mod authorizations;
mod clients;
mod connections;
mod endpoint;
mod hashed;
mod name;
mod owner;
mod redirect;
mod tickets;
mod tokens;

use std::path::Path;

pub use self::attempts::Attempts;
pub use self::authorizations::{Authorization, Authorizations, Callback, Code, Decided};
pub use self::clients::{Client, Clients};
pub use self::connections::{Connection, Connections};
pub use self::endpoint::Endpoint;
pub use self::name::checked_name;
pub use self::owner::{Owner, SESSION_LIFE, Session};
pub use self::redirect::Receiver;
use self::tickets::Tickets;
pub use self::tokens::{ACCESS_LIFE, Tokens};

/// The sign-ins and tokens of one home.
pub struct Access {
    pub(crate) owner: Owner,
    pub(crate) clients: Clients,
    pub connections: Connections,
    pub(crate) tickets: Tickets,
    pub(crate) attempts: Attempts,
    pub(crate) authorizations: Authorizations,
}

impl Access {
    pub fn new(home: &Path) -> Self {
        let folder = home.join("access");
        Self {
            owner: Owner::new(folder.join("owner.json")),
            clients: Clients::new(folder.join("clients.json")),
            connections: Connections::new(folder.join("connections.json")),
            tickets: Tickets::new(home),
            attempts: Attempts::default(),
            authorizations: Authorizations::default(),
        }
    }
}
