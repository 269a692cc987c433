//! Finds a recorded element among those of a page, or declines.
//!
//! A candidate is first tested for contradictions: another purpose, another meaning, another row, another part of the
//! page. No score outweighs one. Of those that remain, the best must lead by a margin.

mod naming;
mod profile;
mod record;
mod setting;

use std::collections::BTreeMap;

use backlot_sdk::browser::Element;

use self::naming::Naming;
pub(crate) use self::naming::says_more;
pub(crate) use self::profile::{Profile, Purpose};
use self::record::Record;
pub(crate) use self::record::{keys, own_record};
use self::setting::Circumstances;
use crate::Description;
use crate::words::{begins_word, holds, is_foreign, plain, terms};

/// By how much the best candidate must beat the next. Place and look together are worth less than this.
const MARGIN: f64 = 1.25;
/// How many candidates a refusal lists.
const LISTED: usize = 8;

/// What the matcher found. Numbers index the elements that it was given.
#[derive(Clone, Debug, PartialEq)]
pub enum Match {
    /// The description still names this element.
    Exact(usize),
    /// This is the only element that holds a parameter's new value, as a part of a longer text.
    Followed(usize),
    /// The element changed, and this is clearly it.
    Healed(usize),
    /// No element is clearly it.
    Lost {
        /// Why not, in words.
        reason: String,
        /// The nearest ones, best first.
        nearest: Vec<usize>,
    },
}

impl Match {
    /// The element that was found.
    pub fn index(&self) -> Option<usize> {
        match self {
            Self::Exact(index) | Self::Followed(index) | Self::Healed(index) => Some(*index),
            Self::Lost { .. } => None,
        }
    }
}

/// Finds the described element. `values` holds the values of the parameters that it follows.
pub fn find(description: &Description, values: &BTreeMap<String, String>, elements: &[Element]) -> Match {
    let profiles: Vec<_> = elements.iter().map(Profile::new).collect();
    let found = find_as(description, values, &profiles);
    if matches!(found, Match::Exact(_)) {
        return found;
    }
    let mut earlier = description.formerly.iter().map(|former| find_as(former, values, &profiles));
    earlier.find(|found| matches!(found, Match::Exact(_))).unwrap_or(found)
}

/// Whether an element is in another row, item or card than the described one.
pub fn is_in_another_record(description: &Description, values: &BTreeMap<String, String>, element: &Element) -> bool {
    let wanted = Wanted::new(description, values);
    let (was, now) = (Profile::new(&wanted.element), Profile::new(element));
    own_record(&now).is_some() && wanted.record(&was, &now) == Record::Other
}

/// The names of other elements that could pass for this one if it went away.
pub(crate) fn rivals(element: &Element, others: &[Element]) -> Vec<String> {
    let was = Profile::new(element);
    let rival = |now: &Profile| {
        now.purpose == was.purpose
            && now.name != was.name
            && !now.name.is_empty()
            && naming::compare(&was, now, was.identifiers(now), false) != Naming::Other
    };
    let mut names: Vec<_> = others.iter().map(Profile::new).filter(rival).map(|now| now.title).collect();
    names.sort();
    names.dedup();
    names
}

/// A description, with its parameters' values put in.
struct Wanted<'a> {
    description: &'a Description,
    values: &'a BTreeMap<String, String>,
    element: Element,
    /// New values that are a part of the name, where the rest of the name may differ too.
    in_name: Vec<String>,
    /// New values in the record, each with whether it is a whole text there.
    in_record: Vec<(String, bool)>,
    /// A new value is in the name.
    renamed: bool,
}

impl<'a> Wanted<'a> {
    fn new(description: &'a Description, values: &'a BTreeMap<String, String>) -> Self {
        let recorded = Profile::new(&description.element);
        let texts = own_record(&recorded).map(|(_, texts)| texts).unwrap_or_default();
        let element = description.element.clone();
        let mut wanted = Self { description, values, element, in_name: vec![], in_record: vec![], renamed: false };
        for (parameter, old) in &description.follows {
            let old = plain(old);
            let Some(new) = values.get(parameter).map(|value| plain(value)).filter(|new| *new != old) else { continue };
            if begins_word(&recorded.name, &old) {
                let name = format!(" {}", Profile::new(&wanted.element).name).replacen(
                    &format!(" {old}"),
                    &format!(" {new}"),
                    1,
                );
                let whole = recorded.name == old;
                wanted.element.name =
                    if name.contains(&new) { name.trim().into() } else { recorded.name.replace(&old, &new) };
                wanted.element.text = wanted.element.name.clone();
                wanted.in_name.extend((!whole).then_some(new));
                wanted.renamed = true;
            } else {
                let whole = texts.iter().any(|text| record::pieces(text).any(|piece| piece == old));
                wanted.in_record.push((new, whole));
            }
        }
        if wanted.varies() {
            // These named the thing that was picked then.
            let of_the_thing =
                |name: &String| matches!(name.as_str(), "href" | "id" | "value") || name.starts_with("data-");
            wanted.element.attributes.retain(|name, _| !of_the_thing(name));
        }
        wanted
    }

    fn varies(&self) -> bool {
        self.renamed || !self.in_record.is_empty()
    }

    /// Whether its row or card said anything that no other did.
    fn was_told_apart(&self, was: &Profile) -> bool {
        own_record(was).is_some() && !self.description.has_double
    }

    fn names_a_value(&self, text: &str) -> bool {
        self.values.values().any(|value| holds(&plain(text), &plain(value)))
    }

    fn record(&self, was: &Profile, now: &Profile) -> Record {
        if self.renamed && self.in_record.is_empty() {
            return Record::Irrelevant;
        }
        record::compare(was, self.description.shared.as_deref(), &self.in_record, now, was.identifiers(now))
    }

    /// Whether a name holds the new values, and does to them what the recorded one did. Gives its worth.
    fn holds_values(&self, was: &Profile, now: &Profile) -> Option<f64> {
        let actions = |profile: &Profile| {
            let of_values: Vec<_> = self.in_name.iter().flat_map(|value| terms(value)).collect();
            profile.terms.iter().filter(|it| it.is_action() && !of_values.contains(it)).cloned().collect::<Vec<_>>()
        };
        let holds = !self.in_name.is_empty() && self.in_name.iter().all(|value| begins_word(&now.name, value));
        let parts: Vec<_> = now.title.split([',', '(', '<']).flat_map(record::pieces).collect();
        let whole = self.in_name.iter().all(|value| parts.contains(value));
        let alike =
            (was.element.role == now.element.role || was.element.role.is_empty()) && actions(was) == actions(now);
        // "Lisbon" was all of a part of "Lisbon, Portugal", so "Bergen" must be all of one too.
        let recorded = Profile::new(&self.description.element);
        let mut recorded_parts = recorded.title.split([',', '(', '<']).flat_map(record::pieces);
        let was_whole = recorded_parts.any(|part| self.description.follows.values().any(|old| plain(old) == part));
        (holds && alike && (whole || !was_whole)).then_some(if whole { 3.0 } else { 1.0 })
    }
}

struct Candidate {
    index: usize,
    score: f64,
    found: Match,
}

fn find_as(description: &Description, values: &BTreeMap<String, String>, profiles: &[Profile]) -> Match {
    let wanted = Wanted::new(description, values);
    let was = Profile::new(&wanted.element);
    let heading = plain(&was.element.place.heading);
    let page = Page {
        translated: is_translated(&was, profiles),
        heading_remains: profiles.iter().any(|now| plain(&now.element.place.heading) == heading),
    };
    let (mut candidates, mut objection) = (Vec::new(), None);
    for (index, now) in profiles.iter().enumerate().filter(|(_, now)| serves(&was, now)) {
        match judge(&wanted, &was, now, &page, index) {
            Ok(candidate) => candidates.push(candidate),
            Err(reason) => objection = objection.or(reason.map(|reason| (now, reason))),
        }
    }
    // What lies behind a dialog is waited for, but never preferred to what is in front.
    if candidates.iter().any(|it| matches!(it.found, Match::Exact(_)) && !profiles[it.index].element.state.inert) {
        candidates.retain(|candidate| !profiles[candidate.index].element.state.inert);
    }
    candidates.sort_by(|one, other| other.score.total_cmp(&one.score));
    let lost = |reason: String| Match::Lost { reason, nearest: nearest(&was, profiles, &candidates) };
    let Some(best) = candidates.first() else {
        return lost(match objection {
            Some((now, reason)) => format!("there is a {} \"{}\", but {reason}", now.element.role, now.title),
            None => "nothing on the page says the same".into(),
        });
    };
    let close = |it: &&Candidate| best.score - it.score < MARGIN;
    let tied: Vec<_> = candidates.iter().take_while(close).collect();
    if tied[1..].iter().all(|it| profiles[it.index].does_the_same_as(&profiles[best.index])) {
        return best.found.clone();
    }
    // Its place decides only where nothing else ever did.
    let by_place = !wanted.varies() && (!wanted.was_told_apart(&was) || description.shared.is_none());
    let untouched = |it: &&&Candidate| by_place && is_untouched(was.element, profiles[it.index].element);
    match tied.iter().filter(untouched).collect::<Vec<_>>()[..] {
        [only] if only.score >= best.score => only.found.clone(),
        _ => lost(format!("{} elements fit equally well", tied.len())),
    }
}

/// What holds for a whole page.
struct Page {
    translated: bool,
    heading_remains: bool,
}

/// Fails with a reason where the candidate is named right but is another element.
fn judge(
    wanted: &Wanted,
    was: &Profile,
    now: &Profile,
    page: &Page,
    index: usize,
) -> Result<Candidate, Option<&'static str>> {
    let identifiers = was.identifiers(now);
    let naming = match naming::compare(was, now, identifiers, page.translated) {
        Naming::Same => Naming::Same,
        // A value names one thing: "Bergen" is not "Bergen Airport", and "Bill" is not "Invoice".
        _ if wanted.renamed => Naming::Other,
        naming => naming,
    };
    let followed = (naming == Naming::Other).then(|| wanted.holds_values(was, now).ok_or(None)).transpose()?;
    if naming != Naming::Same && wanted.description.rivals.iter().any(|rival| plain(rival) == now.name) {
        return Err(Some("that was already there beside the recorded one"));
    }
    let record = wanted.record(was, now);
    if record == Record::Other {
        return Err(Some("it belongs to another row or card"));
    }
    let circumstances = Circumstances {
        identifiers,
        identified: wanted.varies() || record != Record::Irrelevant && wanted.was_told_apart(was),
        varies: wanted.varies(),
        translated: page.translated,
        has_subject: wanted.description.ends_form || wanted.names_a_value(&now.element.place.heading),
        heading_remains: page.heading_remains,
    };
    let setting = setting::compare(was, now, &circumstances).map_err(Some)?;
    let same = |same: bool, weight: f64| if same { weight } else { 0.0 };
    let same_attribute = |name: &str| !was.attribute(name).is_empty() && was.attribute(name) == now.attribute(name);
    let same_role = was.element.role == now.element.role;
    let score = followed.unwrap_or(match naming {
        Naming::Same => 5.0,
        Naming::Reworded => 3.0,
        _ => 1.5,
    }) + match record {
        Record::Same(unchanged) => 3.0 * unchanged,
        _ => 0.0,
    } + identifiers.score
        + setting.score
        + same(same_role, if now.element.role == "generic" { 0.5 } else { 1.3 })
        + same(was.element.submits == now.element.submits, 0.5)
        + same(same_attribute("placeholder"), 0.5)
        + same(same_attribute("class"), 0.2);
    let found = if followed.is_some() || record == Record::Partly {
        Match::Followed(index)
    } else if naming == Naming::Same && same_role && setting.unchanged {
        Match::Exact(index)
    } else {
        Match::Healed(index)
    };
    Ok(Candidate { index, score, found })
}

/// Whether an element opens a list of options that the page draws itself.
pub(crate) fn is_drawn_list(element: &Element) -> bool {
    element.role == "combobox" && element.tag != "select" && !element.state.editable
}

/// Whether a candidate can take the recorded element's part at all.
fn serves(was: &Profile, now: &Profile) -> bool {
    let special = |profile: &Profile| match profile.attribute("type") {
        kind @ ("email" | "tel" | "url" | "number" | "date" | "time" | "color") => Some(kind.to_owned()),
        _ => None,
    };
    let other_content = special(was).zip(special(now)).is_some_and(|(ours, theirs)| ours != theirs);
    let (ours, theirs) = (was.element, now.element);
    // Plain text that says "Save" is no button.
    let mere_text = |element: &Element| {
        matches!(element.role.as_str(), "heading" | "paragraph" | "columnheader") || element.tag == "label"
    };
    (was.purpose == now.purpose || was.purpose == Purpose::Choose && is_drawn_list(theirs))
        && !other_content
        && (ours.state.secret.is_some() == theirs.state.secret.is_some()
            || was.name == now.name && ours.attributes.get("name") == theirs.attributes.get("name"))
        && (!mere_text(theirs) || mere_text(ours))
}

/// Whether an element is where the recorded one was, among as many twins, with the same text on both sides.
fn is_untouched(was: &Element, now: &Element) -> bool {
    let frames = |element: &Element| element.frames.iter().map(|frame| frame.index).collect::<Vec<_>>();
    was.place == now.place && was.selector == now.selector && was.role == now.role && frames(was) == frames(now)
}

/// Whether the page is in another language than the recorded one, and none of the recorded words are left.
fn is_translated(was: &Profile, profiles: &[Profile]) -> bool {
    let place = &was.element.place;
    let recorded = [was.title.as_str(), &place.heading];
    let shown =
        || profiles.iter().flat_map(|now| [now.title.as_str(), &now.element.place.heading]).filter(|it| !it.is_empty());
    if shown().any(|text| recorded.contains(&text)) {
        return false;
    }
    let mostly_foreign = shown().filter(|text| is_foreign(text)).count() * 4 >= shown().count();
    mostly_foreign != recorded.into_iter().any(is_foreign)
}

/// The candidates that remain, and then the elements that look most like the recorded one.
fn nearest(was: &Profile, profiles: &[Profile], candidates: &[Candidate]) -> Vec<usize> {
    let likeness = |index: usize| {
        let now = &profiles[index];
        let remains = candidates.iter().take(LISTED).find(|it| it.index == index).map_or(0.0, |it| 10.0 + it.score);
        let same_path = f64::from(u8::from(was.element.place.path == now.element.place.path));
        let same_role = f64::from(u8::from(was.element.role == now.element.role));
        remains + 3.0 * strsim::sorensen_dice(&was.name, &now.name) + was.identifiers(now).score + same_path + same_role
    };
    let fitting = (0..profiles.len()).filter(|index| profiles[*index].purpose == was.purpose);
    let mut ranked: Vec<_> = fitting.map(|index| (index, likeness(index))).collect();
    ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
    ranked.into_iter().take(LISTED).map(|(index, _)| index).collect()
}

#[cfg(test)]
mod tests;
