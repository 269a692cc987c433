//! What the owner has allowed: one client or script at one endpoint, and the tokens that prove it.

use std::path::PathBuf;

use backlot_shapes::{Error, Result};
use backlot_store::Document;
use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::clients::Client;
use super::endpoint::Endpoint;
use super::hashed::Hashed;
use super::name::checked_name;
use super::tokens::{Issued, Standing, Tokens};

const CONNECTION_LIMIT: usize = 500;
/// `used` is written no more often than this.
const USE_NOTED_EVERY: TimeDelta = TimeDelta::minutes(1);

#[derive(Clone, Serialize, Deserialize)]
pub struct Connection {
    pub id: String,
    pub name: String,
    /// None for a token that was made on the command line.
    pub client: Option<String>,
    pub endpoint: Endpoint,
    pub created: DateTime<Utc>,
    pub used: Option<DateTime<Utc>>,
    #[serde(flatten)]
    tokens: Issued,
}

impl Connection {
    /// When it ends, unless it is refreshed.
    pub fn expires(&self) -> DateTime<Utc> {
        self.tokens.expires()
    }
}

/// `access/connections.json`.
#[derive(Default, Serialize, Deserialize)]
struct Stored {
    connections: Vec<Connection>,
}

pub struct Connections(Document<Stored>);

impl Connections {
    pub(super) fn new(path: PathBuf) -> Self {
        Self(Document::new(path, 1))
    }

    /// Those that have not expired, oldest first.
    pub fn all(&self) -> Result<Vec<Connection>> {
        Ok(self.0.read()?.connections.into_iter().filter(|connection| connection.expires() > Utc::now()).collect())
    }

    fn change<R>(&self, change: impl FnOnce(&mut Vec<Connection>) -> Result<R>) -> Result<R> {
        self.0.update(|stored| {
            stored.connections.retain(|connection| connection.expires() > Utc::now());
            change(&mut stored.connections)
        })
    }

    /// Returns the new connection's id.
    fn add(&self, name: &str, client: Option<String>, endpoint: Endpoint, tokens: Issued) -> Result<String> {
        let (id, name, created) = (backlot_base::random_hex(6), checked_name(name)?, Utc::now());
        self.change(|connections| {
            if connections.len() >= CONNECTION_LIMIT {
                return Err(Error::limit(format!("There are {CONNECTION_LIMIT} connections. Revoke some first.")));
            }
            connections.push(Connection { id: id.clone(), name, client, endpoint, created, used: None, tokens });
            Ok(id)
        })
    }

    /// Returns a bearer token, which cannot be refreshed.
    pub fn open_for_script(&self, name: &str, endpoint: Endpoint, life: TimeDelta) -> Result<String> {
        let (issued, token) = Issued::for_script(Utc::now() + life);
        self.add(name, None, endpoint, issued).map(|_| token)
    }

    /// Returns the connection's id, and its first tokens.
    pub fn open_for_client(&self, client: &Client, endpoint: Endpoint) -> Result<(String, Tokens)> {
        let (issued, tokens) = Issued::for_client(Utc::now());
        self.add(&client.name, Some(client.id.clone()), endpoint, issued).map(|id| (id, tokens))
    }

    /// The connection that an access token opens at this endpoint.
    pub fn admit(&self, token: &str, endpoint: &Endpoint) -> Result<Option<Connection>> {
        let (hash, now) = (Hashed::of(token), Utc::now());
        let opens = |it: &Connection| it.tokens.admits(&hash, now) && it.endpoint == *endpoint;
        let found = self.all()?.into_iter().find(opens);
        if found.as_ref().is_some_and(|found| found.used.is_none_or(|used| used + USE_NOTED_EVERY < now)) {
            let noted = self.change(|all| Ok(all.iter_mut().find(|it| opens(it)).map(|it| it.used = Some(now))));
            noted.inspect_err(|error| tracing::warn!("{error}")).ok();
        }
        Ok(found)
    }

    /// Trades a refresh token for new tokens. One that has leaked ends its connection.
    pub fn refresh(&self, token: &str, client: &str, endpoint: Option<&Endpoint>) -> Result<Option<Tokens>> {
        let (hash, now) = (Hashed::of(token), Utc::now());
        self.change(|connections| {
            let found = connections.iter().enumerate().find_map(|(at, it)| Some((at, it.tokens.standing(&hash, now)?)));
            let Some((at, standing)) = found else { return Ok(None) };
            let connection = &mut connections[at];
            let is_own = connection.client.as_deref() == Some(client);
            if standing == Standing::Spent || (standing == Standing::JustTraded && !is_own) {
                connections.remove(at);
                return Ok(None);
            }
            let fits = is_own && endpoint.is_none_or(|asked| connection.endpoint == *asked);
            Ok(fits.then(|| connection.tokens.trade(&hash, now)))
        })
    }

    /// Ends a connection, and says whether there was one.
    pub fn revoke(&self, id: &str) -> Result<bool> {
        self.change(|connections| Ok(connections.extract_if(.., |connection| connection.id == id).count() > 0))
    }

    /// Ends the connection that a token of either kind belongs to, if there is one.
    pub fn revoke_token(&self, token: &str) -> Result<()> {
        let hash = Hashed::of(token);
        let found = self.all()?.into_iter().find(|it| it.tokens.has(&hash));
        found.map_or(Ok(()), |connection| self.revoke(&connection.id).map(drop))
    }
}
