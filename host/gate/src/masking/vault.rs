//! Values that are to be masked. A vault forgets none.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{OnceLock, RwLock};

use backlot_shapes::{Error, Result};
use regex::bytes::{Regex, RegexBuilder};

use super::patterns::{encoded, is_number, spelled};

/// Enough for the largest batch, with two secrets a row.
const MOST_VALUES: usize = 25_000;
const MOST_BYTES: usize = 2 << 20;
const LONGEST_VALUE: usize = 16 << 10;
/// A new value has only its own group compiled again.
const GROUP_SIZE: usize = 32;

/// Where a value is looked for. The more it is like other text, the fewer the places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// As all of a field's value, or of one in an address.
    Value,
    /// Also as a word or a number of its own, in its own letter case.
    Word,
    /// Also within other words, in any letter case.
    Anywhere,
}

impl Reach {
    /// For what was typed. A password such as "admin" is also a word of its site.
    pub fn of(secret: &str) -> Self {
        match secret.trim().len() {
            12.. => Self::Anywhere,
            6.. if is_number(secret) => Self::Word,
            6.. if !secret.chars().all(char::is_alphabetic) => Self::Anywhere,
            _ => Self::Value,
        }
    }
}

#[derive(Default)]
struct Group {
    secrets: Vec<(String, Reach)>,
    /// What counts anywhere, and what counts as a word of its own.
    compiled: OnceLock<[Option<Regex>; 2]>,
}

impl Group {
    fn compile(&self) -> [Option<Regex>; 2] {
        let (mut anywhere, mut words) = (Vec::new(), Vec::new());
        for (secret, reach) in &self.secrets {
            anywhere.extend(encoded(secret));
            if *reach == Reach::Anywhere { &mut anywhere } else { &mut words }.push(spelled(secret));
        }
        [(anywhere, true), (words, false)].map(|(patterns, in_any_case)| {
            let mut builder = RegexBuilder::new(&patterns.join("|"));
            builder.case_insensitive(in_any_case).size_limit(usize::MAX).dfa_size_limit(256 << 10);
            (!patterns.is_empty()).then(|| builder.build().expect("escaped text is a valid pattern"))
        })
    }

    fn find(&self, text: &[u8], found: &mut Vec<Range<usize>>) {
        let [anywhere, words] = self.compiled.get_or_init(|| self.compile());
        found.extend(anywhere.iter().flat_map(|it| it.find_iter(text)).map(|it| it.range()));
        let words = words.iter().flat_map(|it| it.find_iter(text)).map(|it| it.range());
        found.extend(words.filter(|at| stands_alone(text, at)));
    }
}

fn stands_alone(text: &[u8], at: &Range<usize>) -> bool {
    let continues = match (&text[..at.start], text[at.start]) {
        ([.., b'%', _, _], _) => false,
        ([.., before], first) if first.is_ascii_digit() => before.is_ascii_digit(),
        ([.., before], first) => first.is_ascii_alphabetic() && before.is_ascii_alphanumeric(),
        ([], _) => false,
    };
    !continues && !text.get(at.end).is_some_and(u8::is_ascii_alphanumeric)
}

#[derive(Default)]
struct Entries {
    reaches: HashMap<String, Reach>,
    bytes: usize,
    groups: Vec<Group>,
}

#[derive(Default)]
pub struct Vault(RwLock<Entries>);

impl Vault {
    /// Fails if it has no room for this value, which must then not be given to a page.
    pub fn check_room(&self, secret: &str) -> Result<()> {
        let entries = self.0.read().unwrap();
        if secret.len() > LONGEST_VALUE {
            return Err(Error::limit("A secret may have 16 KiB at most."));
        }
        let has_room = entries.reaches.len() < MOST_VALUES && entries.bytes + secret.len() <= MOST_BYTES;
        if has_room || entries.reaches.contains_key(secret) {
            return Ok(());
        }
        Err(Error::limit(format!(
            "Backlot masks {MOST_VALUES} secrets or 2 MiB of them for a plugin, and can take no more. Restart it."
        )))
    }

    /// Keeps a value, whether or not there is room.
    pub fn keep(&self, secret: &str, reach: Reach) {
        let entries = &mut *self.0.write().unwrap();
        if secret.trim().is_empty() || entries.reaches.get(secret).is_some_and(|known| *known >= reach) {
            return;
        }
        entries.reaches.insert(secret.into(), reach);
        entries.bytes += secret.len();
        if reach > Reach::Value {
            let open = entries.groups.pop_if(|group| group.secrets.len() < GROUP_SIZE);
            let mut secrets = open.map(|group| group.secrets).unwrap_or_default();
            secrets.push((secret.into(), reach));
            // Or a secret that begins with another would keep its end.
            secrets.sort_by_key(|(secret, _)| std::cmp::Reverse(secret.len()));
            entries.groups.push(Group { secrets, compiled: OnceLock::new() });
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.read().unwrap().reaches.is_empty()
    }

    pub(super) fn has(&self, value: &str) -> bool {
        self.0.read().unwrap().reaches.contains_key(value)
    }

    pub(super) fn find(&self, text: &[u8], found: &mut Vec<Range<usize>>) {
        self.0.read().unwrap().groups.iter().for_each(|group| group.find(text, found));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_vault_refuses_new_values_and_forgets_none() {
        let vault = Vault::default();
        (0..MOST_VALUES).for_each(|number| vault.keep(&format!("v{number}"), Reach::Value));
        assert!(vault.check_room("one more").is_err() && vault.check_room("v0").is_ok());
        vault.keep("typed by a person", Reach::Anywhere);
        assert!(vault.has("v0") && vault.has("typed by a person"));
    }
}
