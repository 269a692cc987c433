//! The tokens of one connection, and what a refresh does to them.
//!
//! A client's windows start from one pair, and each refreshes when it sees fit. Whether they go on to share one of the
//! new pairs or keep one each cannot be known, so every pair that was handed out is good until it is traded.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::hashed::Hashed;

pub const ACCESS_LIFE: TimeDelta = TimeDelta::hours(1);
const REFRESH_LIFE: TimeDelta = TimeDelta::days(90);
/// For this long after it was first traded, a refresh token can be traded again.
const GRACE: TimeDelta = TimeDelta::seconds(30);
/// How many tokens each list holds. A new one then ends the oldest.
const MOST_KEPT: usize = 64;
const ACCESS_PREFIX: &str = "backlot_at_";
const REFRESH_PREFIX: &str = "backlot_rt_";

#[derive(Clone, Serialize, Deserialize)]
struct Token {
    hash: Hashed,
    expires: DateTime<Utc>,
}

impl Token {
    fn new(prefix: &str, expires: DateTime<Utc>) -> (String, Self) {
        let (secret, hash) = Hashed::new_secret(prefix);
        (secret, Self { hash, expires })
    }

    fn is(&self, hash: &Hashed, now: DateTime<Utc>) -> bool {
        self.hash == *hash && self.expires > now
    }
}

/// What an OAuth client is handed.
pub struct Tokens {
    pub access: String,
    pub refresh: String,
}

/// What a refresh token is to a connection.
#[derive(Debug, PartialEq)]
pub enum Standing {
    Unused,
    /// It was traded a moment ago, most likely by another window of the same client.
    JustTraded,
    /// It was traded before, so whoever has it now may have stolen it.
    Spent,
}

/// The lists are oldest first.
#[derive(Clone, Serialize, Deserialize)]
pub struct Issued {
    /// The newest of each kind.
    access: Token,
    refresh: Option<Token>,
    spent: Vec<Hashed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    older_access: Vec<Token>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    older_refresh: Vec<Token>,
    /// Each expires with its grace.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    just_traded: Vec<Token>,
}

fn keep_newest<T>(list: &mut Vec<T>) {
    list.drain(..list.len().saturating_sub(MOST_KEPT));
}

impl Issued {
    /// One bearer token, which cannot be refreshed.
    pub fn for_script(expires: DateTime<Utc>) -> (Self, String) {
        let (secret, access) = Token::new(ACCESS_PREFIX, expires);
        let (spent, older_access, older_refresh, just_traded) = Default::default();
        (Self { access, refresh: None, spent, older_access, older_refresh, just_traded }, secret)
    }

    pub fn for_client(now: DateTime<Utc>) -> (Self, Tokens) {
        let (issued, access) = Self::for_script(now + ACCESS_LIFE);
        let (refresh, token) = Token::new(REFRESH_PREFIX, now + REFRESH_LIFE);
        (Self { refresh: Some(token), ..issued }, Tokens { access, refresh })
    }

    /// When the last of them does.
    pub fn expires(&self) -> DateTime<Utc> {
        self.refresh.as_ref().unwrap_or(&self.access).expires
    }

    pub fn admits(&self, hash: &Hashed, now: DateTime<Utc>) -> bool {
        self.older_access.iter().chain([&self.access]).any(|token| token.is(hash, now))
    }

    /// None for a token that is not one of these, or has expired.
    pub fn standing(&self, hash: &Hashed, now: DateTime<Utc>) -> Option<Standing> {
        if self.older_refresh.iter().chain(&self.refresh).any(|token| token.is(hash, now)) {
            Some(Standing::Unused)
        } else if self.just_traded.iter().any(|token| token.is(hash, now)) {
            Some(Standing::JustTraded)
        } else {
            self.spent.contains(hash).then_some(Standing::Spent)
        }
    }

    /// Whether a token of either kind is one of these, good or not.
    pub fn has(&self, hash: &Hashed) -> bool {
        let tokens = self.older_access.iter().chain([&self.access]).chain(&self.older_refresh).chain(&self.refresh);
        tokens.map(|token| &token.hash).chain(&self.spent).any(|known| known == hash)
    }

    /// Hands out a new pair for a refresh token that is unused or just traded.
    pub fn trade(&mut self, hash: &Hashed, now: DateTime<Utc>) -> Tokens {
        let (Self { access, refresh, .. }, tokens) = Self::for_client(now);
        self.older_access.push(std::mem::replace(&mut self.access, access));
        self.older_refresh.extend(std::mem::replace(&mut self.refresh, refresh));
        for traded in self.older_refresh.extract_if(.., |token| token.hash == *hash) {
            self.spent.push(traded.hash.clone());
            self.just_traded.push(Token { expires: now + GRACE, ..traded });
        }
        for list in [&mut self.older_access, &mut self.older_refresh, &mut self.just_traded] {
            list.retain(|token| token.expires > now);
            keep_newest(list);
        }
        keep_newest(&mut self.spent);
        tokens
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: DateTime<Utc> = DateTime::UNIX_EPOCH;
    const SECOND: TimeDelta = TimeDelta::seconds(1);

    #[test]
    fn the_grace_runs_from_the_first_trade() {
        let (mut issued, first) = Issued::for_client(START);
        let hash = Hashed::of(&first.refresh);
        issued.trade(&hash, START);
        assert_eq!(issued.standing(&hash, START + GRACE - SECOND), Some(Standing::JustTraded));
        issued.trade(&hash, START + GRACE - SECOND);
        assert_eq!(issued.standing(&hash, START + GRACE), Some(Standing::Spent));
    }

    #[test]
    fn an_older_token_expires_at_its_own_time() {
        let (mut issued, first) = Issued::for_client(START);
        let older = Hashed::of(&issued.trade(&Hashed::of(&first.refresh), START).refresh);
        issued.trade(&Hashed::of(&first.refresh), START + SECOND);
        let admits = |now| issued.admits(&Hashed::of(&first.access), now);
        assert_eq!([admits(START + ACCESS_LIFE - SECOND), admits(START + ACCESS_LIFE)], [true, false]);
        assert_eq!(issued.standing(&older, START + REFRESH_LIFE - SECOND), Some(Standing::Unused));
        assert_eq!(issued.standing(&older, START + REFRESH_LIFE), None);
    }

    #[test]
    fn windows_that_race_every_hour_go_on_and_leave_a_bounded_trail() {
        let (mut issued, mut stored) = Issued::for_client(START);
        for hour in 1..500 {
            let (now, shared) = (START + TimeDelta::hours(hour), Hashed::of(&stored.refresh));
            assert_eq!(issued.standing(&shared, now), Some(Standing::Unused));
            let [one, other] = [issued.trade(&shared, now), issued.trade(&shared, now)];
            assert!([&one, &other].iter().all(|pair| issued.admits(&Hashed::of(&pair.access), now)));
            stored = if hour % 2 == 0 { one } else { other };
        }
        let lengths =
            [issued.older_access.len(), issued.just_traded.len(), issued.older_refresh.len(), issued.spent.len()];
        assert_eq!(lengths, [1, 1, MOST_KEPT, MOST_KEPT]);
    }
}
