//! What a run says of its writes.

use backlot_shapes::browser::{Field, MASK};
use backlot_shapes::is_default;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::answer::Reception;
use super::compare::normal;
use super::input::last_word;
use super::ledger::{Entry, Halt, Ledger, Mode, Objection};
use super::request::lasting_name;
use super::shape::Role;
use super::standing::Fate;
use crate::StepAction;

/// How much of a run's writes is told.
const MOST_WRITES: usize = 30;
const MOST_FIELDS: usize = 40;
const LONGEST_VALUE: usize = 300;
const FIELD_BYTES: usize = 12_000;
/// A run of letters and digits as long as this may be a token.
const TOKEN_LENGTH: usize = 16;

/// What a run did to the site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// No write left the browser.
    #[default]
    None,
    /// Each expected write was accepted.
    Done,
    /// Some left, and not all were accepted.
    Partial,
    /// One was sent and not answered, or the task makes no write that can be seen.
    Unknown,
}

/// One write of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WriteRecord {
    /// The step that it followed, from 1.
    pub step: usize,
    /// As in `POST`.
    pub method: String,
    /// Without its query, which is among the fields.
    pub url: String,
    /// It left the browser.
    pub sent: bool,
    /// The answer's HTTP status.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// What it held, with secrets and tokens masked. A name that comes several times has a list.
    pub fields: Map<String, Value>,
    /// How many more fields it had.
    #[serde(skip_serializing_if = "is_default")]
    pub more_fields: usize,
    /// Why its body could not be read, and so was not checked.
    #[serde(skip_serializing_if = "is_default")]
    pub unread: Option<String>,
}

/// What a run has sent so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// What that amounts to.
    pub effect: Effect,
    /// The last of them. Reads, signing in and what the page sends by itself are left out.
    pub writes: Vec<WriteRecord>,
    /// How many came before those.
    #[serde(skip_serializing_if = "is_default")]
    pub earlier_writes: usize,
}

impl Ledger {
    /// What the run has sent so far.
    pub fn report(&self) -> Report {
        let listed: Vec<_> = self.listed().collect();
        let count = self.past.count + listed.len();
        let room = FIELD_BYTES / count.clamp(1, MOST_WRITES);
        let own = listed[listed.len().saturating_sub(MOST_WRITES)..].iter().map(|entry| self.record(entry, room));
        let mut writes: Vec<_> = self.past.records.iter().cloned().chain(own).collect();
        writes.drain(..writes.len().saturating_sub(MOST_WRITES));
        Report { effect: self.effect(), earlier_writes: count - writes.len(), writes }
    }

    /// Keeps for later reports the writes that followed the steps after the first so many.
    pub(super) fn keep_in_report(&mut self, count: usize) {
        let ended = self.listed().filter(|entry| entry.after >= Some(count));
        let records: Vec<_> = ended.map(|entry| self.record(entry, FIELD_BYTES / MOST_WRITES)).collect();
        self.past.count += records.len();
        self.past.records.extend(records);
        self.past.records.drain(..self.past.records.len().saturating_sub(MOST_WRITES));
    }

    /// The writes that may change something at the site. What a page sends once a run is stopped is not the run's.
    fn listed(&self) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(|it| it.role == Role::Task || it.role == Role::Aside && it.write.own_site && it.values > 0)
    }

    fn effect(&self) -> Effect {
        let sent: Vec<_> = self.listed().filter(|entry| entry.has_left()).collect();
        let is_in_doubt = |entry: &&Entry| {
            let is_gateway = entry.write.response.as_ref().is_some_and(|it| matches!(it.status, 502 | 504));
            let is_again = |it: &&Entry| it.write.id > entry.write.id && it.write.url == entry.write.url;
            let is_settled = sent.iter().any(|it| is_again(it) && self.is_accepted(it));
            entry.role == Role::Task
                && !is_settled
                && (is_gateway || matches!(self.fate(entry), Fate::Open | Fate::Lost))
        };
        let is_accepted = |id: &u32| self.tries(*id).iter().any(|entry| self.is_accepted(entry));
        let is_doubtful =
            |entry: &&Entry| entry.role == Role::Task && self.fate(entry) == Fate::Answered(Reception::Doubtful);
        let is_over = self.is_proved || !self.is_open_ended;
        let is_done = is_over && !self.required.is_empty() && self.required.iter().all(is_accepted);
        let has_task =
            self.past.count > 0 || sent.iter().any(|entry| entry.role == Role::Task && self.is_accepted(entry));
        // An answer that said yes in so many words outweighs the page.
        let last_input = self.begun.iter().rposition(|it| !it.step.only_looks());
        let is_open_to_doubt = |it: &&Entry| {
            let is_bare = matches!(self.fate(it), Fate::Answered(Reception::Accepted | Reception::Doubtful));
            it.role == Role::Task && it.after >= last_input && is_bare
        };
        let objection = self.objection.filter(|_| sent.iter().any(is_open_to_doubt));
        match () {
            () if objection == Some(Objection::Refusal) && !sent.iter().any(is_in_doubt) => Effect::Partial,
            () if objection.is_some() => Effect::Unknown,
            () if is_done && (self.is_proved || !sent.iter().any(is_doubtful)) => Effect::Done,
            () if sent.iter().any(is_in_doubt) || self.log.lost => Effect::Unknown,
            () if self.is_proved && has_task => Effect::Done,
            () if is_done || self.may_have_acted_unseen() => Effect::Unknown,
            () if sent.is_empty() && self.past.count == 0 => Effect::None,
            () => Effect::Partial,
        }
    }

    /// Whether the task may have been done in a way that is no write: over a socket, by GET, or in the browser alone.
    fn may_have_acted_unseen(&self) -> bool {
        let mut inputs =
            self.begun.iter().filter(|it| !it.signs_in && it.step.target.is_some() && !it.step.only_looks());
        let used_socket = |time: u64| self.log.socket_at.is_some_and(|at| at >= time);
        let was_held_back = self.entries.iter().any(|entry| entry.role == Role::Task && !entry.has_left());
        let is_command = |action: &StepAction| !matches!(action, StepAction::Type { .. });
        match self.mode {
            _ if was_held_back => false,
            Mode::ReadOnly => false,
            Mode::DryRun if self.halt == Some(Halt::Rehearsed) => inputs.any(|it| used_socket(it.time)),
            _ if self.is_proved && self.is_open_ended && self.required.is_empty() => {
                inputs.any(|it| used_socket(it.time))
            }
            _ if self.is_proved => inputs.next().is_some() || self.required.is_empty(),
            _ if self.required.is_empty() && self.is_learned && !self.is_open_ended => {
                inputs.any(|it| is_command(&it.step.action) || used_socket(it.time))
            }
            _ => inputs.any(|it| {
                let is_missing = it.step.writes.is_none() || self.due(it).any(|write| self.tries(write.id).is_empty());
                is_missing && used_socket(it.time)
            }),
        }
    }

    fn record(&self, entry: &Entry, mut room: usize) -> WriteRecord {
        let write = &entry.write;
        let given: Vec<_> = self.begun.iter().flat_map(|it| &it.inputs).flat_map(|it| &it.readings).collect();
        let is_given = |value: &str| given.iter().any(|(_, it)| it.len() > 2 && normal(value).contains(&normal(it)));
        let mut ranked: Vec<(usize, &Field)> = write.fields.iter().enumerate().collect();
        if ranked.len() > MOST_FIELDS
            || write.fields.iter().map(|it| it.name.len() + it.value.len()).sum::<usize>() > room
        {
            ranked
                .sort_by_cached_key(|(_, it)| (!is_given(&it.value), !entry.checked.contains(&lasting_name(&it.name))));
        }
        let fits = |(_, field): &(usize, &Field)| {
            let had_room = room > 0;
            room = room.saturating_sub(field.name.len() + field.value.len().min(LONGEST_VALUE));
            had_room
        };
        let mut told: Vec<_> = ranked.into_iter().take(MOST_FIELDS).take_while(fits).collect();
        told.sort_by_key(|(place, _)| *place);
        let mut fields = Map::new();
        for (_, Field { name, value }) in &told {
            let cut = if value.chars().count() > LONGEST_VALUE { "…" } else { "" };
            let value = match is_credential(name) && !value.is_empty() && !is_given(value) {
                true => Value::from(MASK),
                false => format!("{:.LONGEST_VALUE$}{cut}", self.without_tokens(value)).into(),
            };
            match fields.entry(format!("{:.100}", self.without_tokens(name))).or_insert(Value::Null) {
                place @ Value::Null => *place = value,
                Value::Array(several) => several.push(value),
                first => *first = vec![first.take(), value].into(),
            }
        }
        WriteRecord {
            step: entry.after.map_or(0, |index| self.begun[index].number),
            method: write.method.clone(),
            url: self.without_tokens(&write.url),
            sent: entry.has_left(),
            status: write.response.as_ref().map(|response| response.status),
            fields,
            more_fields: write.fields.len() - told.len(),
            unread: write.unread.clone(),
        }
    }

    /// A text with whatever looks like a token masked, unless the run gave it. The host masks those that it knows.
    pub fn without_tokens(&self, text: &str) -> String {
        let is_part = |sign: char| sign.is_ascii_alphanumeric() || "-_".contains(sign);
        let is_given = |word: &str| {
            let values = self.begun.iter().flat_map(|it| &it.inputs).filter(|input| input.is_value());
            values.flat_map(|input| &input.readings).any(|(_, value)| value.contains(word))
        };
        let is_random = |word: &str| {
            let kinds = |pair: &[u8]| {
                let kind = |it: &u8| (it.is_ascii_digit(), it.is_ascii_uppercase());
                pair.iter().all(u8::is_ascii_alphanumeric) && kind(&pair[0]) != kind(&pair[1])
            };
            let is_hex =
                word.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-') && word.contains(char::is_alphabetic);
            word.len() >= TOKEN_LENGTH
                && (is_hex || word.as_bytes().windows(2).filter(|pair| kinds(pair)).count() * 4 >= word.len())
        };
        let masked = |piece: &str| {
            let word = piece.trim_end_matches(|sign| !is_part(sign));
            if is_random(word) && !is_given(word) { format!("{MASK}{}", &piece[word.len()..]) } else { piece.into() }
        };
        text.split_inclusive(|sign| !is_part(sign)).map(masked).collect()
    }
}

/// Whether a field is named as those are that prove who sends a request. Their values need not look random.
fn is_credential(name: &str) -> bool {
    let name = last_word(name);
    let parts = ["token", "csrf", "xsrf", "nonce", "secret", "session", "cookie", "signature"];
    parts.iter().any(|part| name.contains(part))
        || name.split(' ').any(|word| matches!(word, "auth" | "sid" | "jwt" | "apikey"))
        || name.ends_with("api key")
}
