//! Whether a candidate stands in the part of the page that the recorded element stood in.

use backlot_shapes::browser::Frame;
use url::Url;

use self::Agreement::{Absent, Alike, Other, Same};
use super::column::is_other_cell;
use super::naming::says_more;
use super::profile::{Identifiers, Profile, Purpose, Region};
use super::record::own_record;
use super::rule::{Rule, Score};
use crate::words::{Kind, Term, Terms, means, means_only, plain, terms};

/// What is known besides the two elements.
pub(super) struct Circumstances {
    pub identifiers: Identifiers,
    /// Its row or card, or a parameter's value, already tells it from its twins.
    pub identified: bool,
    /// Headings and sections may name a parameter's value, or what it picked.
    pub varies: bool,
    pub translated: bool,
    /// The fields filled before it, or a value of the run in its heading, say what it is about.
    pub has_subject: bool,
    /// The recorded heading is still over other controls.
    pub heading_remains: bool,
    /// A parameter's value is in its name.
    pub named_by_value: bool,
    /// Both are links to one address.
    pub same_address: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Agreement {
    Absent,
    Same,
    /// One says what the other does, and perhaps more.
    Alike,
    Other,
}

fn agreement(was: &str, now: &str) -> Agreement {
    if was.is_empty() || now.is_empty() {
        return Absent;
    }
    if plain(was) == plain(now) {
        return Same;
    }
    let (before, after) = (terms(was), terms(now));
    let mild = before.symmetric_difference(&after).all(|term| !matches!(term.kind, Kind::Scope | Kind::Number));
    let nested = !before.is_disjoint(&after) && (before.is_subset(&after) || after.is_subset(&before));
    if nested && mild { Alike } else { Other }
}

impl Agreement {
    fn worth(self, weight: f64) -> f64 {
        match self {
            Self::Same => weight,
            Self::Alike => weight * 0.3,
            Self::Absent | Self::Other => 0.0,
        }
    }

    fn agrees(self) -> bool {
        matches!(self, Self::Same | Self::Alike)
    }
}

fn frame(was: &[Frame], now: &[Frame]) -> Agreement {
    let path = |frame: &Frame| Url::parse(&frame.url).map(|url| url.path().to_owned()).ok();
    match (was.last(), now.last()) {
        (None, None) => Same,
        (Some(was), Some(now)) => match (agreement(&was.title, &now.title), agreement(&was.name, &now.name)) {
            (Same, _) | (Absent, Same) => Same,
            (Absent, Absent) if was.url == now.url => Same,
            _ if path(was) == path(now) => Alike,
            (title, name) if title.agrees() || name.agrees() => Alike,
            _ => Other,
        },
        _ => Absent,
    }
}

fn opposes(was: &str, now: &str) -> bool {
    let (before, after) = (terms(was), terms(now));
    before.difference(&after).any(|old| after.difference(&before).any(|new| old.opposes(new)))
}

/// Whether the names, headings or sections of two elements say the opposite of each other.
pub(super) fn are_opposite(was: &Profile, now: &Profile) -> bool {
    let [was, now] =
        [was, now].map(|it| format!("{} {}", it.title, said_around(it, it.section().map_or("", |it| &it.name))));
    opposes(&was, &now)
}

/// How the surroundings of a candidate compare with those of the recorded element.
pub(super) struct Surroundings<'a> {
    was: &'a Profile<'a>,
    now: &'a Profile<'a>,
    known: Circumstances,
    /// The names of the two sections.
    sections: [&'a str; 2],
    regions: [Region<'a>; 2],
    /// What [`said_around`] gives for each.
    said: [String; 2],
    section: Agreement,
    heading: Agreement,
    frame: Agreement,
    before: Agreement,
    column: Agreement,
    outer_record: Agreement,
}

impl<'a> Surroundings<'a> {
    pub fn compare(was: &'a Profile<'a>, now: &'a Profile<'a>, known: Circumstances) -> Self {
        let (ours, theirs) = (&was.element.place, &now.element.place);
        let sections = [was, now].map(|it| it.section().map_or("", |section| section.name.as_str()));
        // A legend may have become a heading, or the other way round.
        let section = match agreement(sections[0], sections[1]) {
            Absent | Other if agreement(sections[0], &theirs.heading) == Same => Same,
            section => section,
        };
        let heading = match agreement(&ours.heading, sections[1]) {
            Same => Same,
            _ => agreement(&ours.heading, &theirs.heading),
        };
        let own_label = |profile: &Profile| plain(&profile.element.place.before) == profile.name;
        // A field's own button stands after that field's label.
        let adorns =
            |it: &Profile| it.purpose == Purpose::Press && !it.element.shows_value && !it.element.label.is_empty();
        let before = match () {
            () if adorns(was) && adorns(now) => agreement(&was.element.label, &now.element.label),
            () if own_label(was) || own_label(now) => Absent,
            () => agreement(&ours.before, &theirs.before),
        };
        Self {
            was,
            now,
            known,
            sections,
            regions: [was.region(), now.region()],
            said: [said_around(was, sections[0]), said_around(now, sections[1])],
            section,
            heading,
            frame: frame(&was.element.frames, &now.element.frames),
            before,
            column: agreement(column_of(was), column_of(now)),
            outer_record: agreement(&outer_record(was), &outer_record(now)),
        }
    }

    /// Fails with the first veto that applies.
    pub fn check(&self) -> Result<(), Rule> {
        Rule::OtherFrame.veto_if(self.is_other_frame())?;
        Rule::OtherColumn.veto_if(self.is_other_column())?;
        if self.known.same_address && !self.is_button_in_dialog() {
            return Ok(());
        }
        Rule::OppositeSurroundings.veto_if(self.says_the_opposite())?;
        Rule::OutsideCookieBanner.veto_if(self.has_left_cookie_banner())?;
        Rule::GraverQuestion.veto_if(self.is_graver_question())?;
        Rule::OtherGroup.veto_if(self.is_other_group())?;
        Rule::OtherSubject.veto_if(self.is_other_subject())?;
        Rule::OtherPart.veto_if(self.is_other_part())?;
        Rule::OtherForm.veto_if(self.is_other_form())?;
        // It had look-alikes, and any of them may be all that is left.
        if self.was.element.place.twins > 0 && !self.known.identified && !self.was.does_the_same_as(self.now) {
            Rule::FewerLookAlikes.veto_if(self.is_among_fewer())?;
            if !self.is_vouched_among_twins() {
                Rule::DisplacedLookAlike.veto_if(self.is_displaced())?;
                Rule::UnplacedLookAlike.veto_if(!self.is_placed())?;
            }
        }
        Ok(())
    }

    pub fn score(&self) -> Score {
        let (ours, theirs) = (&self.was.element.place, &self.now.element.place);
        let [region_was, region_now] = &self.regions;
        let in_form = |profile: &Profile| profile.container(&["form"]).is_some();
        let mut score = Score::default();
        score.add(Rule::SameSection, self.section.worth(2.0));
        score.add(Rule::SameHeading, self.heading.worth(1.5));
        score.add(Rule::SameOuterRecord, self.outer_record.worth(1.5));
        score.add(Rule::SameColumn, self.column.worth(1.5));
        score.add(Rule::SameFrame, self.frame.worth(2.0));
        score.add(Rule::SameTextBefore, self.before.worth(if ours.twins > 0 { 1.3 } else { 0.5 }));
        score.add(Rule::SameTextAfter, agreement(&ours.after, &theirs.after).worth(0.3));
        score.add_if(region_was.landmarks == region_now.landmarks, Rule::SameRegion, 1.0);
        score.add_if(!region_was.form.is_empty() && region_was.form == region_now.form, Rule::SameForm, 1.0);
        score.add_if(in_form(self.was) == in_form(self.now), Rule::SameFormUse, 0.5);
        score.add_if(ours.path == theirs.path, Rule::SamePath, 0.2);
        score
    }

    /// Whether its heading, section and frame are as they were.
    pub fn are_unchanged(&self) -> bool {
        let kept = |part: Agreement| matches!(part, Same | Absent) || self.known.varies || self.known.identified;
        let same_region = self.regions[0].landmarks == self.regions[1].landmarks;
        kept(self.section) && kept(self.heading) && self.frame == Same && same_region
    }

    fn is_other_frame(&self) -> bool {
        !self.known.identifiers.telling && (self.frame == Other || self.frame == Absent && self.heading == Other)
    }

    fn is_other_column(&self) -> bool {
        if self.was.purpose == Purpose::Press {
            // The days of a calendar change their columns with the month.
            let is_name = self.was.terms.iter().any(|term| term.kind != Kind::Number);
            let rows = self.was.container(&["row"]).zip(self.now.container(&["row"]));
            return self.known.named_by_value && is_name && rows.is_some_and(|(was, now)| is_other_cell(was, now));
        }
        let known_by_column = self.was.element.place.twins > 0 || self.was.name.is_empty();
        self.column == Other && known_by_column && !self.known.translated
    }

    /// The street of the shipping address is not that of the billing address.
    fn says_the_opposite(&self) -> bool {
        opposes(&self.said[0], &self.said[1])
    }

    fn has_left_cookie_banner(&self) -> bool {
        means(&self.was.title, &["accept", "ok"])
            && is_about_cookies(self.was, &self.said[0])
            && !is_about_cookies(self.now, &self.said[1])
            && !self.is_button_in_dialog()
    }

    /// "OK" under "Delete everything?" is not the "OK" that stood under "Archive this?".
    fn is_graver_question(&self) -> bool {
        let assents = || means_only(&self.was.title, &["ok", "confirm", "next", "submit", "apply", "done"]);
        let had_a_subject = || terms(&self.said[0]).difference(&self.was.terms).any(Term::is_action);
        (self.is_button_in_dialog() || assents() && had_a_subject()) && says_more(&self.said[0], &self.said[1])
    }

    fn is_button_in_dialog(&self) -> bool {
        self.now.container(&["dialog"]).is_some() && self.was.purpose == Purpose::Press
    }

    fn is_other_group(&self) -> bool {
        let grouped = self.was.section().is_some_and(|section| matches!(section.kind.as_str(), "fieldset" | "dialog"));
        let unrelated = self.section == Other && terms(self.sections[0]).is_disjoint(&terms(self.sections[1]));
        let excused = self.known.varies || self.known.translated || self.known.identifiers.telling;
        grouped && unrelated && !excused && !self.was.element.submits
    }

    /// "Turn off" says nothing of what it turns off. Its heading does.
    fn is_other_subject(&self) -> bool {
        let is_bare = self.was.purpose == Purpose::Press
            && self.was.terms.iter().all(Term::is_action)
            && self.regions[0].landmarks.iter().all(|it| *it == "dialog");
        let things = |profile: &Profile, section: &str| -> Terms {
            let subject = terms(&format!("{section} {}", profile.element.place.heading));
            subject.into_iter().filter(|term| !term.is_action()).collect()
        };
        let (before, after) = (things(self.was, self.sections[0]), things(self.now, self.sections[1]));
        let known = &self.known;
        let excused = known.has_subject || known.identified || known.translated || known.identifiers.telling;
        is_bare && !before.is_empty() && !after.is_empty() && before.is_disjoint(&after) && !excused
    }

    fn is_other_part(&self) -> bool {
        let Identifiers { same, telling, conflict, .. } = self.known.identifiers;
        let moved = self.known.heading_remains && self.regions[0] != self.regions[1] && !same;
        self.is_elsewhere() && (conflict && !telling || moved)
    }

    fn is_other_form(&self) -> bool {
        let (ours, theirs) = (&self.regions[0].form, &self.regions[1].form);
        let differs = !ours.is_empty() && !theirs.is_empty() && ours.iter().all(|it| !theirs.contains(it));
        self.is_elsewhere() && differs && self.known.heading_remains
    }

    /// Whether it is under another heading, with nothing to account for that.
    fn is_elsewhere(&self) -> bool {
        let known = &self.known;
        let excused = known.identified || known.varies || known.translated && known.identifiers.same;
        self.heading == Other && !self.section.agrees() && !excused
    }

    fn is_among_fewer(&self) -> bool {
        let Identifiers { telling, conflict, .. } = self.known.identifiers;
        let differs = conflict
            || self.regions[0].landmarks != self.regions[1].landmarks
            || !telling && self.before == Other
            || [self.section, self.heading, self.outer_record].contains(&Alike);
        self.now.element.place.twins < self.was.element.place.twins && differs
    }

    fn is_vouched_among_twins(&self) -> bool {
        let Identifiers { telling, conflict, .. } = self.known.identifiers;
        telling && !conflict && self.now.element.place.twins >= self.was.element.place.twins
    }

    fn is_displaced(&self) -> bool {
        self.section == Other || self.outer_record == Other || self.heading == Other && !self.section.agrees()
    }

    /// Whether anything around it, or its place among as many twins, says which of them it is.
    fn is_placed(&self) -> bool {
        let (ours, theirs) = (&self.was.element.place, &self.now.element.place);
        let untouched = theirs.twins == ours.twins && theirs.index == ours.index && theirs.path == ours.path;
        let agrees = [self.section, self.heading, self.outer_record].into_iter().any(Agreement::agrees);
        agrees || self.before == Same || self.column == Same || untouched
    }
}

fn column_of<'a>(profile: &Profile<'a>) -> &'a str {
    profile.container(&["row"]).map_or("", |row| &row.column)
}

/// The title of the record around the element's own, such as the board that a card is on.
fn outer_record(profile: &Profile) -> String {
    let own = own_record(profile).map(|(record, _)| record);
    let outer = profile.records().skip_while(|record| Some(*record) != own).nth(1);
    outer.map_or(String::new(), |it| if it.name.is_empty() { it.texts[0].clone() } else { it.name.clone() })
}

/// An element's section, heading and name, with the question before it if it is in a dialog.
fn said_around(profile: &Profile, section: &str) -> String {
    let place = &profile.element.place;
    let question = if profile.container(&["dialog"]).is_some() { place.before.as_str() } else { "" };
    let question = if means_only(question, &["cancel", "close", "back", "not"]) { "" } else { question };
    format!("{section} {} {question} {}", place.heading, profile.title)
}

fn is_about_cookies(profile: &Profile, said: &str) -> bool {
    let element = profile.element;
    let marks = element.containers.iter().flat_map(|it| it.attributes.values()).chain(element.attributes.values());
    marks.chain([&element.place.before]).map(String::as_str).chain([said]).any(|text| means(text, &["cookie"]))
}
