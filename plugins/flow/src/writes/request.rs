//! A write, read for what lasts from one run to the next.

use std::collections::{BTreeMap, BTreeSet};

use backlot_shapes::browser::{MASK, Write};
use url::{Position, Url};

use super::compare::{Content, normal};
use super::shape::Expected;

/// How many fields' names, and how many words, are kept of a write.
const KEPT_FIELDS: usize = 40;
const LONGEST_WORD: usize = 30;

/// A write with its fields by their lasting names. The parts of its address are among them.
pub(super) struct Request<'a> {
    pub write: &'a Write,
    pub fields: Vec<(String, Content)>,
}

impl<'a> Request<'a> {
    pub fn new(write: &'a Write) -> Self {
        let open = write.fields.iter().map(|field| (lasting_name(&field.name), Content::new(&field.value)));
        let path = parts(&write.url);
        let path = path.iter().rev().zip(1..).map(|(part, place)| (format!("/{place}"), Content::new(part)));
        Self { write, fields: open.chain(path).collect() }
    }

    /// What the fields of one name hold.
    pub fn named<'b>(&'b self, name: &'b str) -> impl Iterator<Item = &'b Content> {
        self.fields.iter().filter(move |(it, _)| it == name).map(|(_, content)| content)
    }

    /// The names of its first fields.
    pub fn names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for (name, _) in self.fields.iter().filter(|(name, _)| !is_address_part(name)) {
            if names.len() < KEPT_FIELDS {
                names.insert(name.clone());
            }
        }
        names
    }

    /// The word that each field begins with, unless it `is_value`.
    pub fn words(&self, is_value: impl Fn(&str, &str) -> bool) -> BTreeMap<String, u16> {
        let word = |name: String| {
            let mut all = self.named(&name);
            let word = leading_word(&all.next().filter(|_| all.next().is_none())?.raw)?.to_owned();
            drop(all);
            (!is_value(&name, &word)).then(|| (name, fingerprint(&word)))
        };
        self.names().into_iter().filter_map(word).collect()
    }

    /// Its address, with `*` for each part that holds a number or a token, or is `carried`.
    pub fn pattern(&self, carried: impl Fn(&str) -> bool) -> String {
        let origin = Url::parse(&self.write.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        origin + &path_pattern(&self.write.url, |place| carried(&format!("/{place}")))
    }

    /// Whether it goes where an expected write did. The site may have another host, and may have moved into a folder.
    pub fn is_at(&self, expected: &Expected) -> bool {
        let host = |address: &str| Url::parse(address).ok().and_then(|url| url.host_str().map(String::from));
        (self.write.own_site || host(&self.write.url) == host(&expected.url)) && fits(&expected.url, &self.write.url)
    }

    /// How it compares with an expected write of its method, address and operation.
    pub fn likeness(&self, expected: &Expected) -> Option<Likeness> {
        let Write { method, operation, .. } = self.write;
        if *method != expected.method || *operation != expected.operation || !self.is_at(expected) {
            return None;
        }
        let is_same = |(name, word): &(&String, &u16)| {
            self.named(name).any(|content| leading_word(&content.raw).map(fingerprint) == Some(**word))
        };
        let same_words = expected.words.iter().filter(is_same).count();
        let shared = expected.fields.iter().filter(|name| self.named(name).next().is_some()).count();
        let likeness = Likeness {
            same_words: same_words == expected.words.len(),
            some_words: same_words > 0 || expected.words.is_empty(),
            same_fields: self.names() == expected.fields,
            shared,
        };
        // Many commands may share one address, as with JSON-RPC.
        let is_another = !likeness.some_words && shared * 2 <= expected.fields.len() && self.write.unread.is_none();
        (!is_another).then_some(likeness)
    }
}

/// How alike two writes to one address are. The greater is the closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness {
    pub same_words: bool,
    pub some_words: bool,
    pub same_fields: bool,
    shared: usize,
}

pub(super) fn is_address_part(name: &str) -> bool {
    name.starts_with('/')
}

fn parts(address: &str) -> Vec<String> {
    let path =
        Url::parse(address).map_or(address.into(), |url| url[Position::BeforePath..Position::AfterPath].to_owned());
    path.split('/').filter(|part| !part.is_empty()).map(String::from).collect()
}

/// An address's path, with `*` for each part that holds a number or a token, or whose place from the end `varies`.
pub(super) fn path_pattern(address: &str, varies: impl Fn(usize) -> bool) -> String {
    let parts = parts(address);
    let is_generated = |part: &str| part.contains(|it: char| it.is_ascii_digit() || it == '%') || part.len() > 24;
    let part = |(index, part): (usize, &String)| match is_generated(part) || varies(parts.len() - index) {
        true => "/*".into(),
        false => format!("/{part}"),
    };
    Some(parts.iter().enumerate().map(part).collect::<String>()).filter(|path| !path.is_empty()).unwrap_or("/".into())
}

/// Whether an address's path ends as a pattern does.
pub(super) fn fits(pattern: &str, address: &str) -> bool {
    let (pattern, path) = (parts(pattern), parts(address));
    let is_anchored = pattern.first().is_some_and(|first| first != "*");
    (path.len() == pattern.len() || is_anchored && path.len() > pattern.len())
        && pattern.iter().rev().zip(path.iter().rev()).all(|(wanted, part)| wanted == part || wanted == "*")
}

/// A field's name without places in lists and without generated keys.
pub(super) fn lasting_name(name: &str) -> String {
    let mut previous = ' ';
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(['.', '[', ']']);
        let digits = word.chars().filter(char::is_ascii_digit).count();
        let is_index = previous == '[' && digits == word.len();
        let is_generated = digits > 3 || word.len() > 60;
        previous = piece.chars().next_back().unwrap_or(' ');
        let lasting = if is_index {
            ""
        } else if is_generated {
            "*"
        } else {
            word
        };
        format!("{lasting}{}", &piece[word.len()..])
    };
    name.split_inclusive(['.', '[', ']']).map(piece).collect()
}

/// The word that a text is, or begins with before a sign that parts a list.
pub(super) fn leading_word(text: &str) -> Option<&str> {
    let word = text.split(['|', ',', ';', ':', '\t', '\n']).next()?;
    let is_word = word.chars().all(|letter| letter.is_alphabetic() || "_-./ ".contains(letter));
    (is_word && word != MASK && (1..=LONGEST_WORD).contains(&word.len())).then_some(word)
}

/// Enough to tell two words apart, and too little to give one away.
pub(super) fn fingerprint(word: &str) -> u16 {
    crc32fast::hash(normal(word).as_bytes()) as u16
}
