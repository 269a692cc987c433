//! Whether a candidate stands in the part of the page that the recorded element stood in.

use backlot_sdk::browser::Frame;
use url::Url;

use super::naming::says_more;
use super::profile::{Identifiers, Profile, Purpose};
use super::record::own_record;
use crate::words::{Kind, Term, Terms, means, means_only, plain, terms};

/// How a candidate's surroundings compare.
pub(super) struct Setting {
    pub score: f64,
    /// Its heading, section and frame are as they were.
    pub unchanged: bool,
}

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
        return Agreement::Absent;
    }
    if plain(was) == plain(now) {
        return Agreement::Same;
    }
    let (before, after) = (terms(was), terms(now));
    let mild = before.symmetric_difference(&after).all(|term| !matches!(term.kind, Kind::Scope | Kind::Number));
    let nested = !before.is_disjoint(&after) && (before.is_subset(&after) || after.is_subset(&before));
    if nested && mild { Agreement::Alike } else { Agreement::Other }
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
        (None, None) => Agreement::Same,
        (Some(was), Some(now)) => match (agreement(&was.title, &now.title), agreement(&was.name, &now.name)) {
            (Agreement::Same, _) | (Agreement::Absent, Agreement::Same) => Agreement::Same,
            (Agreement::Absent, Agreement::Absent) if was.url == now.url => Agreement::Same,
            _ if path(was) == path(now) => Agreement::Alike,
            (title, name) if title.agrees() || name.agrees() => Agreement::Alike,
            _ => Agreement::Other,
        },
        _ => Agreement::Absent,
    }
}

/// Gives the reason when the surroundings rule the candidate out.
pub(super) fn compare(was: &Profile, now: &Profile, known: &Circumstances) -> Result<Setting, &'static str> {
    let (ours, theirs) = (&was.element.place, &now.element.place);
    let name_of = |profile: &Profile| profile.section().map_or(String::new(), |section| section.name.clone());
    let (section_was, section_now) = (name_of(was), name_of(now));
    let heading = agreement(&ours.heading, &theirs.heading);
    // A legend may have become a heading, or the other way round.
    let section = match agreement(&section_was, &section_now) {
        Agreement::Absent if section_was.is_empty() => Agreement::Absent,
        Agreement::Absent | Agreement::Other if agreement(&section_was, &theirs.heading) == Agreement::Same => {
            Agreement::Same
        }
        other => other,
    };
    let heading = if heading != Agreement::Same && agreement(&ours.heading, &section_now) == Agreement::Same {
        Agreement::Same
    } else {
        heading
    };
    let frame = frame(&was.element.frames, &now.element.frames);
    let own_label = |profile: &Profile| plain(&profile.element.place.before) == profile.name;
    let before =
        if own_label(was) || own_label(now) { Agreement::Absent } else { agreement(&ours.before, &theirs.before) };
    let column = agreement(column_of(was), column_of(now));
    let outer = agreement(&outer_record(was), &outer_record(now));
    let (region_was, region_now) = (was.region(), now.region());
    let identifiers = known.identifiers;

    if frame == Agreement::Other && !identifiers.telling
        || frame == Agreement::Absent && !identifiers.telling && heading == Agreement::Other
    {
        return Err("it is in another frame");
    }
    if column == Agreement::Other
        && was.purpose != Purpose::Press
        && !known.translated
        && (ours.twins > 0 || was.name.is_empty())
    {
        return Err("it is in another column");
    }
    if means_another_thing(was, now, &section_was, &section_now) {
        return Err("what stands around it gives it another meaning");
    }
    let excused = known.translated && identifiers.same || known.varies;
    let grouped = was.section().is_some_and(|section| matches!(section.kind.as_str(), "fieldset" | "dialog"));
    let unrelated = section == Agreement::Other && terms(&section_was).is_disjoint(&terms(&section_now));
    if grouped && unrelated && !excused && !known.translated && !identifiers.telling && !was.element.submits {
        return Err("it is in another group");
    }
    // "Turn off" says nothing of what it turns off. Its heading does.
    let is_bare = was.purpose == Purpose::Press
        && was.terms.iter().all(Term::is_action)
        && region_was.0.iter().all(|it| *it == "dialog");
    let (subject_was, subject_now) =
        (format!("{section_was} {}", ours.heading), format!("{section_now} {}", theirs.heading));
    let things = |text: &str| terms(text).into_iter().filter(|term| !term.is_action()).collect::<Terms>();
    let (things_was, things_now) = (things(&subject_was), things(&subject_now));
    let other_subject = !things_was.is_empty() && !things_now.is_empty() && things_was.is_disjoint(&things_now);
    if is_bare && other_subject && !known.has_subject && !known.identified && !known.translated && !identifiers.telling
    {
        return Err("it stands under a heading about something else");
    }
    let moved = region_was != region_now;
    let elsewhere = heading == Agreement::Other && !section.agrees() && !known.identified && !excused;
    if elsewhere
        && (identifiers.conflict && !identifiers.telling || known.heading_remains && moved && !identifiers.same)
    {
        return Err("it is in another part of the page");
    }
    let form_of = |region: &(Vec<&str>, Vec<&String>)| !region.1.is_empty();
    let other_form =
        form_of(&region_was) && form_of(&region_now) && region_was.1.iter().all(|it| !region_now.1.contains(it));
    if elsewhere && other_form && known.heading_remains {
        return Err("it is in another form");
    }
    if ours.twins > 0 && !known.identified {
        // It had look-alikes, and any of them may be all that is left.
        let agreements = [section, heading, outer];
        let vouched =
            identifiers.telling && !identifiers.conflict && theirs.twins >= ours.twins || was.does_the_same_as(now);
        let placed = agreements.iter().any(|agreement| agreement.agrees())
            || before == Agreement::Same
            || column == Agreement::Same;
        let displaced = section == Agreement::Other
            || outer == Agreement::Other
            || heading == Agreement::Other && !section.agrees();
        let thinned = theirs.twins < ours.twins
            && (identifiers.conflict
                || region_was.0 != region_now.0
                || !identifiers.telling && before == Agreement::Other
                || agreements.contains(&Agreement::Alike));
        let untouched = theirs.twins == ours.twins && theirs.index == ours.index && theirs.path == ours.path;
        if thinned && !was.does_the_same_as(now) || !vouched && (displaced || !placed && !untouched) {
            return Err("it may be one of the look-alikes");
        }
    }
    let same = |same: bool, weight: f64| if same { weight } else { 0.0 };
    let score = section.worth(2.0)
        + heading.worth(1.5)
        + outer.worth(1.5)
        + column.worth(1.5)
        + frame.worth(2.0)
        + before.worth(if ours.twins > 0 { 1.3 } else { 0.5 })
        + agreement(&ours.after, &theirs.after).worth(0.3)
        + same(region_was.0 == region_now.0, 1.0)
        + same(form_of(&region_was) && region_was.1 == region_now.1, 1.0)
        + same(was.container(&["form"]).is_some() == now.container(&["form"]).is_some(), 0.5)
        + same(ours.path == theirs.path, 0.2);
    let kept = |agreement: Agreement| {
        matches!(agreement, Agreement::Same | Agreement::Absent) || known.varies || known.identified
    };
    Ok(Setting {
        score,
        unchanged: kept(section) && kept(heading) && frame == Agreement::Same && region_was.0 == region_now.0,
    })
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

/// "OK" under "Delete everything?" is not the "OK" that stood under "Archive this?", and the street of the shipping
/// address is not that of the billing address.
fn means_another_thing(was: &Profile, now: &Profile, section_was: &str, section_now: &str) -> bool {
    let said = |profile: &Profile, section: &str| {
        let place = &profile.element.place;
        let question = if profile.container(&["dialog"]).is_some() { place.before.as_str() } else { "" };
        let question = if means_only(question, &["cancel", "close", "back", "not"]) { "" } else { question };
        format!("{section} {} {question} {}", place.heading, profile.title)
    };
    let (before, after) = (said(was, section_was), said(now, section_now));
    let (terms_before, terms_after) = (terms(&before), terms(&after));
    let opposed = terms_before
        .difference(&terms_after)
        .any(|old| terms_after.difference(&terms_before).any(|new| old.opposes(new)));
    let assents = means_only(&was.title, &["ok", "confirm", "next", "submit", "apply", "done"]);
    let in_dialog = now.container(&["dialog"]).is_some() && was.purpose == Purpose::Press;
    let had_a_subject = in_dialog || terms_before.difference(&was.terms).any(Term::is_action);
    let about_cookies = |profile: &Profile, said: &str| {
        let marks = profile
            .element
            .containers
            .iter()
            .flat_map(|it| it.attributes.values())
            .chain(profile.element.attributes.values());
        marks
            .chain([&profile.element.place.before])
            .map(String::as_str)
            .chain([said])
            .any(|text| means(text, &["cookie"]))
    };
    let left_banner = means(&was.title, &["accept", "ok"])
        && about_cookies(was, &before)
        && !about_cookies(now, &after)
        && !in_dialog;
    opposed || left_banner || (assents || in_dialog) && had_a_subject && says_more(&before, &after)
}
