//! The OAuth clients that have registered. Anyone can register, and it opens nothing.

use std::path::PathBuf;

use backlot_shapes::{Error, Result};
use backlot_store::Document;
use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::name::checked_name;

/// How many clients may be waiting for their first approval.
const WAITING_LIMIT: usize = 100;
/// For this long a waiting client does not have to make room for a new one.
const GRACE: TimeDelta = TimeDelta::minutes(10);

#[derive(Clone, Serialize, Deserialize)]
pub struct Client {
    pub id: String,
    /// What it calls itself.
    pub name: String,
    pub redirect_uris: Vec<String>,
    pub registered: DateTime<Utc>,
    /// The owner has let it in at some time. It is then kept, so that it can ask again.
    pub approved: bool,
}

/// `access/clients.json`, oldest first.
#[derive(Default, Serialize, Deserialize)]
struct Registered {
    clients: Vec<Client>,
}

impl Registered {
    /// Returns which client would have to go to make room, if any.
    fn in_the_way(&self) -> Result<Option<usize>> {
        let waiting: Vec<_> = self.clients.iter().enumerate().filter(|(_, client)| !client.approved).collect();
        match waiting[..] {
            [(at, oldest), ..] if waiting.len() >= WAITING_LIMIT && oldest.registered + GRACE < Utc::now() => {
                Ok(Some(at))
            }
            _ if waiting.len() >= WAITING_LIMIT => Err(Error::limit(format!(
                "{WAITING_LIMIT} clients are waiting for approval. Try again in {} minutes.",
                GRACE.num_minutes()
            ))),
            _ => Ok(None),
        }
    }
}

pub struct Clients(Document<Registered>);

impl Clients {
    pub(super) fn new(path: PathBuf) -> Self {
        Self(Document::new(path, 1))
    }

    pub fn register(&self, name: &str, redirect_uris: Vec<String>) -> Result<Client> {
        let (id, name) = (backlot_base::random_hex(16), checked_name(name)?);
        let client = Client { id, name, redirect_uris, registered: Utc::now(), approved: false };
        self.0.update(|registered| {
            registered.in_the_way()?.map(|at| registered.clients.remove(at));
            registered.clients.push(client.clone());
            Ok(client)
        })
    }

    pub fn find(&self, id: &str) -> Result<Option<Client>> {
        Ok(self.0.read()?.clients.into_iter().find(|client| client.id == id))
    }

    /// Keeps a client for good, even one that had to make room while the owner was deciding.
    pub fn approve(&self, client: &Client) -> Result<()> {
        self.0.update(|registered| {
            registered.clients.retain(|other| other.id != client.id);
            registered.clients.push(Client { approved: true, ..client.clone() });
            Ok(())
        })
    }
}
