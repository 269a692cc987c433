//! Whether what a page says is the report that a run waits for.

use backlot_shapes::browser::Message;

use super::reports::{is_complaint, likeness, without_values};
use crate::matcher::{Profile, keys, own_record, says_more};
use crate::words::{Kind, Terms, Tone, holds, means, plain, terms, tone};
use crate::{Description, Text, Values};

/// A page may cut a long value short in its report, but hardly to less than this.
const SHORTEST_QUOTE: usize = 24;

/// What a message has in common with the expected report. The greater is the closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    /// It is the same report, about something else.
    NamesAnother,
    /// It says no, or says less or more than was asked for.
    Against,
    /// Nothing can be made of it.
    Unknown,
    /// It is good news of some kind.
    GoodNews,
    /// It reports the same deed, with this run's values.
    SameDeed,
    /// It holds the very words.
    Verbatim,
}

/// A `message` criterion, in one run.
pub(super) struct ExpectedReport<'a> {
    /// Without its values.
    template: String,
    whole: String,
    /// What it must name: the run's values, and the row that was acted on.
    names: Vec<String>,
    values: &'a Values,
}

impl<'a> ExpectedReport<'a> {
    pub fn new(text: &Text, rows: &[String], values: &'a Values) -> Self {
        let mut names = Vec::new();
        let template = text.render(&mut |name| {
            names.extend(values.open().get(name).map(|value| plain(value)).filter(|value| !value.is_empty()));
            " ".into()
        });
        names.extend(rows.iter().filter(|key| holds(&plain(&template), key)).cloned());
        Self { template, whole: plain(&values.text(text)), names, values }
    }

    /// Whether a line of plain text is about the same thing.
    pub fn is_like(&self, line: &str) -> bool {
        likeness(&self.template, &without_values(line, self.values)) > 0.7
    }

    pub fn closeness(&self, message: &Message) -> Closeness {
        let (template, said) = (&self.template, without_values(&message.text, self.values));
        let is_complaint = is_complaint(&Message { kind: message.kind.clone(), text: said.clone() });
        if is_complaint && tone(template) != Tone::Bad {
            return Closeness::Against;
        }
        if holds(&plain(&message.text), &self.whole) && !says_more(template, &said) {
            return Closeness::Verbatim;
        }
        let (wanted, found) = (self.deed(template), self.deed(&said));
        let is_praise = |meaning: &str| tone(meaning) == Tone::Good;
        let keeps_deed = wanted.difference(&found).all(|term| !is_praise(&term.meaning) && !term.is_action());
        let is_same = !wanted.is_empty() && wanted.is_subset(&found) || keeps_deed && likeness(template, &said) >= 0.75;
        let has_names = self.names.iter().all(|name| quotes(&plain(&message.text), name));
        let has_zero = |text: &str| terms(text).iter().any(|term| term.meaning == "0");
        let did_nothing = has_zero(&said) && !has_zero(template) && tone(template) == Tone::Good;
        let did_less = means(&said, &["draft"]) && !means(template, &["draft"]);
        match () {
            () if is_same && !has_names && !terms(&said).is_subset(&terms(template)) => Closeness::NamesAnother,
            () if did_nothing || did_less || says_more(template, &said) => Closeness::Against,
            () if tone(&said) == Tone::Pending && tone(template) != Tone::Pending => Closeness::Against,
            () if is_same && has_names => Closeness::SameDeed,
            () if is_same || likeness(template, &said) >= 0.6 && tone(&said) == tone(template) => Closeness::GoodNews,
            () if message.kind == "success" || tone(&said) == Tone::Good => Closeness::GoodNews,
            () => Closeness::Unknown,
        }
    }

    /// What a text says, apart from numbers and names.
    fn deed(&self, text: &str) -> Terms {
        let names = terms(&self.names.join(" "));
        terms(text).into_iter().filter(|term| term.kind != Kind::Number && !names.contains(term)).collect()
    }
}

/// Whether a text holds a name, or as much of a long one as a page would show. Both are [`plain`].
fn quotes(text: &str, name: &str) -> bool {
    let start: String = name.chars().take(SHORTEST_QUOTE).collect();
    holds(text, name) || name.chars().count() > SHORTEST_QUOTE && text.contains(&start)
}

/// The keys, [`plain`], of the rows that a run acts on just as they were recorded.
pub(super) fn fixed_rows(targets: &[Description], values: &Values) -> Vec<String> {
    let targets = targets.iter().filter(|it| it.picking(values.open()).is_empty());
    let own_keys = |target: &Description| {
        let (record, texts) = own_record(&Profile::new(&target.element))?;
        let shared = target.shared.as_deref().unwrap_or_default();
        let all = keys(&texts, shared).into_iter().chain(texts.first().copied());
        (record.kind == "row" || target.element.place.twins > 0).then(|| all.map(plain).collect::<Vec<_>>())
    };
    targets.filter_map(own_keys).flatten().collect()
}
