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

pub const ACCESS_LIFE: TimeDelta = TimeDelta::hours(1);
const REFRESH_LIFE: TimeDelta = TimeDelta::days(90);
/// How many replaced refresh tokens of a connection are still recognised as replayed.
const SPENT_KEPT: usize = 16;
const CONNECTION_LIMIT: usize = 500;
/// `used` is written no more often than this.
const USE_NOTED_EVERY: TimeDelta = TimeDelta::minutes(1);
const ACCESS_PREFIX: &str = "backlot_at_";
const REFRESH_PREFIX: &str = "backlot_rt_";

#[derive(Clone, Serialize, Deserialize)]
struct Token {
    hash: Hashed,
    expires: DateTime<Utc>,
}

impl Token {
    fn new(prefix: &str, life: TimeDelta) -> (String, Self) {
        let (secret, hash) = Hashed::new_secret(prefix);
        (secret, Self { hash, expires: Utc::now() + life })
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Connection {
    pub id: String,
    pub name: String,
    /// None for a token that was made on the command line.
    pub client: Option<String>,
    pub endpoint: Endpoint,
    pub created: DateTime<Utc>,
    pub used: Option<DateTime<Utc>>,
    access: Token,
    refresh: Option<Token>,
    spent: Vec<Hashed>,
}

impl Connection {
    /// When it ends, unless it is refreshed.
    pub fn expires(&self) -> DateTime<Utc> {
        self.refresh.as_ref().unwrap_or(&self.access).expires
    }

    fn has_refresh(&self, hash: &Hashed) -> bool {
        self.refresh.as_ref().is_some_and(|token| token.hash == *hash)
    }

    /// Replaces both tokens.
    fn rotate(&mut self) -> Tokens {
        let (access, refresh) = (Token::new(ACCESS_PREFIX, ACCESS_LIFE), Token::new(REFRESH_PREFIX, REFRESH_LIFE));
        self.access = access.1;
        self.spent.extend(self.refresh.replace(refresh.1).map(|old| old.hash));
        self.spent.drain(..self.spent.len().saturating_sub(SPENT_KEPT));
        Tokens { access: access.0, refresh: refresh.0 }
    }
}

/// What an OAuth client is handed.
pub struct Tokens {
    pub access: String,
    pub refresh: String,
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

    fn add(&self, connection: Connection) -> Result<()> {
        self.change(|connections| {
            if connections.len() >= CONNECTION_LIMIT {
                return Err(Error::limit(format!("There are {CONNECTION_LIMIT} connections. Revoke some first.")));
            }
            connections.push(connection);
            Ok(())
        })
    }

    /// Returns a connection with no client, which is not stored yet, and its access token.
    fn draft(name: &str, endpoint: Endpoint, life: TimeDelta) -> Result<(Connection, String)> {
        let ((secret, access), id, name) =
            (Token::new(ACCESS_PREFIX, life), backlot_base::random_hex(6), checked_name(name)?);
        let created = Utc::now();
        Ok((
            Connection { id, name, client: None, endpoint, created, used: None, access, refresh: None, spent: vec![] },
            secret,
        ))
    }

    /// Returns a bearer token, which cannot be refreshed.
    pub fn open_for_script(&self, name: &str, endpoint: Endpoint, life: TimeDelta) -> Result<String> {
        let (connection, token) = Self::draft(name, endpoint, life)?;
        self.add(connection).map(|()| token)
    }

    /// Returns the connection's id, and its first tokens.
    pub fn open_for_client(&self, client: &Client, endpoint: Endpoint) -> Result<(String, Tokens)> {
        let mut connection = Self::draft(&client.name, endpoint, ACCESS_LIFE)?.0;
        connection.client = Some(client.id.clone());
        let opened = (connection.id.clone(), connection.rotate());
        self.add(connection).map(|()| opened)
    }

    /// The connection that an access token opens at this endpoint.
    pub fn admit(&self, token: &str, endpoint: &Endpoint) -> Result<Option<Connection>> {
        let (hash, now) = (Hashed::of(token), Utc::now());
        let opens = |it: &Connection| it.access.hash == hash && it.access.expires > now && it.endpoint == *endpoint;
        let found = self.all()?.into_iter().find(opens);
        if found.as_ref().is_some_and(|found| found.used.is_none_or(|used| used + USE_NOTED_EVERY < now)) {
            let noted = self.change(|all| Ok(all.iter_mut().find(|it| opens(it)).map(|it| it.used = Some(now))));
            noted.inspect_err(|error| tracing::warn!("{error}")).ok();
        }
        Ok(found)
    }

    /// Trades a refresh token for new tokens. One that was traded before has leaked, and ends its connection.
    pub fn refresh(&self, token: &str, client: &str, endpoint: Option<&Endpoint>) -> Result<Option<Tokens>> {
        let hash = Hashed::of(token);
        self.change(|connections| {
            connections.retain(|connection| !connection.spent.contains(&hash));
            let fits = |it: &Connection| {
                it.client.as_deref() == Some(client) && endpoint.is_none_or(|asked| it.endpoint == *asked)
            };
            Ok(connections.iter_mut().find(|it| it.has_refresh(&hash) && fits(it)).map(Connection::rotate))
        })
    }

    /// Ends a connection, and says whether there was one.
    pub fn revoke(&self, id: &str) -> Result<bool> {
        self.change(|connections| Ok(connections.extract_if(.., |connection| connection.id == id).count() > 0))
    }

    /// Ends the connection that a token of either kind belongs to, if there is one.
    pub fn revoke_token(&self, token: &str) -> Result<()> {
        let hash = Hashed::of(token);
        let found = self.all()?.into_iter().find(|it| it.access.hash == hash || it.has_refresh(&hash));
        found.map_or(Ok(()), |connection| self.revoke(&connection.id).map(drop))
    }
}
