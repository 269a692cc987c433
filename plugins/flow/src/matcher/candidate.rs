//! Puts one element to the vetoes, and scores it if it passes them.

use backlot_shapes::browser::Element;

use super::commitment::{commits, keeps_its_words};
use super::count::differs_in_figures;
use super::naming::{self, Naming};
use super::peers::{is_in_one_list, shown};
use super::profile::lasting_classes;
use super::record::Record;
use super::rule::Score;
use super::surroundings::{Circumstances, Surroundings};
use super::wanted::Wanted;
use super::written::has_unwritten_purpose;
use super::{Match, Profile, Purpose, Rule, is_drawn_list, link};
use crate::words::{is_foreign, plain};

/// What holds for a whole page.
pub(super) struct Page {
    translated: bool,
    heading_remains: bool,
    /// Something is drawn as the recorded element and its like were.
    has_list: bool,
}

impl Page {
    pub fn new(was: &Profile, profiles: &[Profile]) -> Self {
        let heading = plain(&was.element.place.heading);
        let heading_remains = profiles.iter().any(|now| plain(&now.element.place.heading) == heading);
        let has_list = profiles.iter().any(|now| is_in_one_list(was.element, now.element));
        Self { translated: is_translated(was, profiles), heading_remains, has_list }
    }
}

/// An element that no veto has ruled out.
pub(super) struct Candidate {
    pub index: usize,
    pub score: Score,
    /// What it is if it is chosen.
    pub found: Match,
    /// It may change something, or the recorded one did.
    pub commits: bool,
    /// Its name, a value or an identifier says that it is the recorded one.
    pub is_identified: bool,
}

impl Candidate {
    /// Fails with the first veto that applies.
    pub fn assess(wanted: &Wanted, was: &Profile, now: &Profile, page: &Page, index: usize) -> Result<Self, Rule> {
        check_kind(was, now)?;
        Rule::RecordLacksValue.veto_if(!wanted.is_in_written_row(now))?;
        let identifiers = was.identifiers(now);
        Rule::OutsideItsList.veto_if(!wanted.is_in_its_list(was, now, page.has_list))?;
        Rule::HeadingLacksValue.veto_if(!wanted.fits_heading(&now.element.place.heading))?;
        let (name, points) = match naming::compare(was, now, identifiers, page.translated) {
            _ if wanted.goes_by_place() => {
                Rule::OtherPlace.veto_if(!wanted.is_in_its_place(was, now))?;
                (Rule::SamePlace, 5.0)
            }
            Ok(Naming::Same) => (Rule::SameName, 5.0),
            // A row has only one tick, whatever that is called.
            _ if wanted.description.row.is_some() && was.name.is_empty() && now.element.has_role(&was.element.role) => {
                (Rule::SamePlace, 5.0)
            }
            _ if wanted.entry.is_some() => (Rule::ValueInName, wanted.holds_values(was, now).ok_or(Rule::OtherEntry)?),
            // A value names one thing: "Bergen" is not "Bergen Airport", and "Bill" is not "Invoice".
            _ if wanted.renamed => (Rule::ValueInName, wanted.holds_values(was, now).ok_or(Rule::NameLacksValue)?),
            // They outweigh a field that has come between it and the text before it.
            Ok(Naming::SameKeys) => (Rule::SameKeys, 6.5),
            Ok(Naming::Reworded) => (Rule::RewordedName, 3.0),
            Ok(Naming::Recounted) => (Rule::RecountedName, 3.0),
            Ok(Naming::SameAddress) => (Rule::SameAddress, 3.0),
            Ok(Naming::Vouched) => (Rule::VouchedName, 1.5),
            Ok(Naming::Translated) => (Rule::TranslatedName, 1.5),
            Err(veto) => return Err(veto),
        };
        // A figure that told it from a neighbour is no count.
        let is_it = |rival: &String| {
            plain(rival) == now.name || name == Rule::RecountedName && differs_in_figures(rival, &now.title)
        };
        let is_rival = || name != Rule::SameAddress && wanted.description.rivals.iter().any(is_it);
        let is_same = matches!(name, Rule::SameName | Rule::SameKeys | Rule::SamePlace);
        Rule::KnownRival.veto_if(!is_same && wanted.entry.is_none() && is_rival())?;
        let record = wanted.record(was, now)?;
        let circumstances = Circumstances {
            identifiers,
            identified: wanted.varies() || record != Record::Irrelevant && wanted.was_told_apart(was),
            varies: wanted.varies(),
            translated: page.translated,
            has_subject: wanted.has_subject(&now.element.place.heading),
            heading_remains: page.heading_remains,
            named_by_value: wanted.is_named_by_value,
            same_address: link::is_same(was, now),
        };
        let surroundings = Surroundings::compare(was, now, circumstances);
        surroundings.check()?;

        let same_attribute = |name: &str| !was.attribute(name).is_empty() && was.attribute(name) == now.attribute(name);
        let same_role = now.element.has_role(&was.element.role);
        let mut score = Score::default();
        score.add(name, points);
        if let Record::Same(unchanged) = record {
            score.add(Rule::SameRecord, 3.0 * unchanged);
        }
        score.include(identifiers.score());
        score.include(surroundings.score());
        score.add_if(same_role, Rule::SameRole, if was.element.role == "generic" { 0.5 } else { 1.3 });
        score.add_if(was.element.submits == now.element.submits, Rule::SameSubmitting, 0.5);
        score.add_if(same_attribute("placeholder"), Rule::SamePlaceholder, 0.5);
        let classes = lasting_classes(was.element);
        score.add_if(!classes.is_empty() && classes == lasting_classes(now.element), Rule::SameClass, 0.2);
        if let Some(entry) = wanted.entry {
            score.add_if(shown(now.element).contains(entry.trim()), Rule::SameSpelling, 2.5);
            score.add_if(list_of(was.element) == list_of(now.element), Rule::SameList, 2.5);
        }
        let found = if name == Rule::ValueInName || record == Record::Partly {
            Match::Followed(index)
        } else if is_same && (same_role || name == Rule::SamePlace) && surroundings.are_unchanged() {
            Match::Exact(index)
        } else {
            Match::Healed(index)
        };
        let is_identified = is_same
            || matches!(name, Rule::ValueInName | Rule::RecountedName | Rule::SameAddress)
            || identifiers.telling && !identifiers.conflict
            || keeps_its_words(was, now);
        Ok(Self { index, score, found, commits: commits(was) || commits(now), is_identified })
    }
}

/// An element's selector without the places among its like, which leaves the way to its list.
fn list_of(element: &Element) -> Vec<&str> {
    let steps = element.selector.iter().flat_map(|selector| selector.split(" > "));
    steps.filter_map(|step| step.split(":nth-of-type").next()).collect()
}

/// Fails unless an element is of a kind that can take the recorded one's part.
fn check_kind(was: &Profile, now: &Profile) -> Result<(), Rule> {
    let (ours, theirs) = (was.element, now.element);
    let is_redrawn = was.purpose == Purpose::Choose && is_drawn_list(theirs);
    Rule::OtherPurpose.veto_if(was.purpose != now.purpose && !is_redrawn && !has_unwritten_purpose(was, now))?;

    let types = [was.attribute("type"), now.attribute("type")];
    let is_special = |kind: &&str| matches!(*kind, "email" | "tel" | "url" | "number" | "date" | "time" | "color");
    Rule::OtherInputType.veto_if(types.iter().all(is_special) && types[0] != types[1])?;

    // A written target has no tag, and says nothing of attributes or masking.
    let is_keyed_alike = ours.tag.is_empty() || ours.attributes.get("name") == theirs.attributes.get("name");
    let named_alike = was.name == now.name && is_keyed_alike;
    Rule::OtherMasking.veto_if(ours.state.secret.is_some() != theirs.state.secret.is_some() && !named_alike)?;

    // Plain text that says "Save" is no button.
    let is_text =
        |it: &Element| matches!(it.role.as_str(), "heading" | "paragraph" | "columnheader") || it.tag == "label";
    Rule::PlainText.veto_if(is_text(theirs) && !is_text(ours))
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
