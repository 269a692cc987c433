//! Finds what is to be read. A value is known by its label and a table by its columns, never by what they hold.

use backlot_shapes::browser::{Element, LabelKind, ReadKind, Readable};

use super::profile::Profile;
use super::record::own_record;
use super::surroundings::are_opposite;
use super::wanted::Wanted;
use super::{Decision, LISTED, Match, Rule};
use crate::folded;
use crate::words::plain;

pub(super) fn find(wanted: &Wanted, readable: &Readable, elements: &[Element]) -> Decision {
    let was = Profile::new(&wanted.element);
    let profiles: Vec<_> = elements.iter().map(Profile::new).collect();
    let mut search =
        Search { wanted, was: &was, profiles: &profiles, left: (0..elements.len()).collect(), vetoes: Vec::new() };
    let rule = match readable.kind {
        ReadKind::Value => search.by_label(readable),
        ReadKind::Table => search.by_columns(readable),
    };
    search.by_surroundings();
    let Search { left, vetoes, .. } = search;
    let lost = |reason: String| Match::Lost { reason, nearest: (0..elements.len().min(LISTED)).collect() };
    let (found, choices) = match left[..] {
        [only] if matches!(rule, Rule::SameName | Rule::SamePlace) => {
            (Match::Exact(only), vec![(Rule::ClearLead, only)])
        }
        [only] => (Match::Healed(only), vec![(Rule::ClearLead, only)]),
        [first, ..] => (lost(format!("{} fit equally well", left.len())), vec![(Rule::Tie, first)]),
        [] => {
            let objection = vetoes.iter().rev().find_map(|(veto, _)| veto.objection());
            (
                lost(
                    objection
                        .map_or("nothing on the page is the same".into(), |why| format!("there is one, but {why}")),
                ),
                Vec::new(),
            )
        }
    };
    Decision {
        scores: found.index().map(|_| (rule, 5.0)).into_iter().collect(),
        found,
        vetoes,
        choices,
        needs_vouching: false,
    }
}

struct Search<'a> {
    wanted: &'a Wanted<'a>,
    was: &'a Profile<'a>,
    profiles: &'a [Profile<'a>],
    /// The candidates that no veto has ruled out.
    left: Vec<usize>,
    vetoes: Vec<(Rule, usize)>,
}

impl Search<'_> {
    fn keep(&mut self, veto: Rule, passes: impl Fn(&Profile) -> bool) {
        let struck = self.left.extract_if(.., |index| !passes(&self.profiles[*index]));
        self.vetoes.extend(struck.map(|index| (veto, index)));
    }

    /// As `keep`, unless none would pass. Says whether any does.
    fn prefer(&mut self, veto: Rule, passes: impl Fn(&Profile) -> bool) -> bool {
        let any = self.left.iter().any(|index| passes(&self.profiles[*index]));
        if any {
            self.keep(veto, passes);
        }
        any
    }

    fn by_label(&mut self, readable: &Readable) -> Rule {
        let was = self.was;
        let (ours, label) = (was.element, plain(&was.title));
        let is_identified = |now: &Profile| was.identifiers(now).telling && !was.identifiers(now).conflict;
        let is_firm = !label.is_empty() && ours.label_kind != LabelKind::Nearby;
        if !label.is_empty() && self.prefer(Rule::OtherLabel, |now| plain(&now.title) == label) {
            return Rule::SameName;
        }
        if label.is_empty() && !self.wanted.description.was_seen() && !ours.role.is_empty() {
            return Rule::SamePlace;
        }
        if self.prefer(Rule::OtherLabel, is_identified) {
            return if is_firm { Rule::VouchedName } else { Rule::SamePlace };
        }
        // What only stood near it may have been data. Then its markup must be unlike any other's, then and now.
        let class = |it: &Profile| it.attribute("class").split(' ').next().map(String::from);
        self.keep(Rule::OtherLabel, |now| {
            let is_alone = readable.is_alone && now.element.readable.as_ref().is_some_and(|it| it.is_alone);
            let is_loose = now.title.is_empty() || now.element.label_kind == LabelKind::Nearby;
            !is_firm && is_loose && is_alone && ours.place.path == now.element.place.path && class(was) == class(now)
        });
        Rule::SamePlace
    }

    fn by_columns(&mut self, readable: &Readable) -> Rule {
        let (was, is_seen) = (self.was, self.wanted.description.was_seen());
        let columns = |it: &Profile| {
            it.element.readable.iter().flat_map(|it| &it.columns).map(|it| folded(it)).collect::<Vec<_>>()
        };
        let shared = |now: &Profile| readable.columns.iter().filter(|key| columns(now).contains(&folded(key))).count();
        let is_named = |now: &Profile| {
            let names = [&now.title, &now.element.place.heading].into_iter().chain(now.section().map(|it| &it.name));
            names.into_iter().any(|name| plain(name) == was.name)
        };
        if !is_seen {
            let is_list = |it: &Profile| it.element.readable.as_ref().is_some_and(|it| !it.item.is_empty());
            self.keep(Rule::OtherLabel, |now| was.name.is_empty() || is_named(now));
            self.prefer(Rule::OtherLabel, |now| !was.name.is_empty() && now.name == was.name);
            self.prefer(Rule::OtherPurpose, |now| now.element.has_role(&was.element.role));
            let wants_table = matches!(was.element.role.as_str(), "table" | "grid" | "treegrid");
            self.keep(Rule::OtherPurpose, |now| !wants_table || !is_list(now));
            self.prefer(Rule::OtherColumns, |now| shared(now) == readable.columns.len());
            return Rule::SameName;
        }
        // An empty list of cards has no columns.
        let is_its_holder = |now: &Profile| was.identifiers(now).telling && columns(now).is_empty();
        let most = self.profiles.iter().map(shared).max().unwrap_or(0);
        self.keep(Rule::OtherColumns, |now| shared(now) * 2 >= readable.columns.len().max(1) || is_its_holder(now));
        if was.element.place.twins == 0 && !self.prefer(Rule::OtherPart, |now| was.identifiers(now).telling) {
            self.prefer(Rule::OtherColumns, |now| shared(now) == most);
        }
        Rule::SameName
    }

    fn by_surroundings(&mut self) {
        let (wanted, was) = (self.wanted, self.was);
        let ours = was.element;
        self.keep(Rule::RecordLacksValue, |now| wanted.is_in_written_row(now));
        self.prefer(Rule::BehindDialog, |now| !now.element.state.inert);
        if !wanted.description.was_seen() {
            return;
        }
        self.keep(Rule::OtherFrame, |now| now.element.frames.len() == ours.frames.len());
        self.keep(Rule::HeadingLacksValue, |now| wanted.fits_heading(&now.element.place.heading));
        self.keep(Rule::OppositeSurroundings, |now| !are_opposite(was, now));
        let is_cell = was.container(&["row"]).is_some_and(|row| !row.column.is_empty());
        if own_record(was).is_some() && (is_cell || wanted.description.one_of.is_some()) {
            return self.by_record();
        }
        let section = |it: &Profile| it.section().map(|section| plain(&section.name));
        let is_same_part = |now: &Profile| {
            let is_same_name = !was.name.is_empty() && was.name == now.name && ours.label.is_empty();
            is_same_name
                || section(was) == section(now) && plain(&ours.place.heading) == plain(&now.element.place.heading)
        };
        let is_identified = |now: &Profile| was.identifiers(now).telling && !was.identifiers(now).conflict;
        if self.prefer(Rule::OtherPart, is_identified) && self.left.len() == 1 {
            return;
        }
        let is_placed = self.prefer(Rule::OtherPart, is_same_part)
            || self.prefer(Rule::OtherPart, |now| section(was).is_some() && section(was) == section(now));
        if ours.place.twins == 0 {
            self.prefer(Rule::OtherPart, |now| now.element.place.path == ours.place.path);
        } else if !is_placed
            || self.left.len() > 1
            || self.profiles.len() <= ours.place.twins as usize && ours.place.heading.is_empty()
        {
            // It had look-alikes, and only its place among them is left to go by.
            let place = |it: &Element| (it.place.twins, it.place.index, it.place.path.clone());
            let heading_remains = |now: &Profile| now.element.place.heading == ours.place.heading;
            let is_moved = !is_placed && self.profiles.iter().any(heading_remains);
            self.keep(Rule::UnplacedLookAlike, |now| {
                place(ours) == place(now.element) && !is_moved && (is_placed || wanted.has_values())
            });
        }
    }

    fn by_record(&mut self) {
        let (wanted, was) = (self.wanted, self.was);
        // The one row that a search gave is whichever it gives this time.
        let is_only_result = |now: &Profile| {
            was.element.place.twins + now.element.place.twins == 0
                && wanted.description.follows.is_empty()
                && wanted.has_values()
        };
        let veto = if wanted.varies() { Rule::RecordLacksValue } else { Rule::OtherRecordKey };
        self.keep(veto, |now| is_only_result(now) || own_record(now).is_some() && wanted.is_its_record(was, now));
        self.prefer(Rule::OtherPart, |now| now.element.place.heading == was.element.place.heading);
    }
}
