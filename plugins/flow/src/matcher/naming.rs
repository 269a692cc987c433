//! Whether a candidate's name says what the recorded name said.

use std::collections::BTreeSet;

use super::count::is_recounted;
use super::profile::{Identifiers, Profile, Purpose, lasting_classes, without_states};
use super::{Rule, keys, link};
use crate::words::{Kind, Term, Terms, plain, spaced, terms, vague_nouns};

/// How a candidate is named, compared with the recorded element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Naming {
    Same,
    /// It has no label of its own, and its name, id or placeholder is the same.
    SameKeys,
    /// It says the same in other words.
    Reworded,
    /// Only a count in it has changed.
    Recounted,
    /// It is a link that leads to the same address.
    SameAddress,
    /// The names tell nothing either way, and its identifiers vouch for it.
    Vouched,
    /// As `Vouched`, on a page in another language.
    Translated,
}

/// Verbs that may stand for one another anywhere.
const ALIKE: [&[&str]; 2] = [&["save", "apply", "update"], &["ok", "done", "confirm"]];

/// Verbs that may stand for one another on the button that ends a form. "Save" may create or update, but neither of
/// those stands for the other.
const ALIKE_AT_THE_END: [&[&str]; 7] = [
    &["save", "apply", "submit", "ok", "done", "confirm", "update"],
    &["save", "apply", "submit", "ok", "done", "confirm", "create"],
    &["send", "submit", "post"],
    &["post", "publish"],
    &["search", "filter", "apply"],
    &["signin", "next", "submit"],
    &["signup", "create", "submit"],
];

/// Fails with a veto if the candidate's name says something else.
pub(super) fn compare(
    was: &Profile,
    now: &Profile,
    identifiers: Identifiers,
    translated: bool,
) -> Result<Naming, Rule> {
    if keys::outweigh_label(was, now) && keys::agree(was, now, identifiers)? {
        return match field(was, now, &Change::new(was, now), identifiers) {
            Err(veto @ (Rule::OppositeField | Rule::OtherFieldContent | Rule::ConfirmationField)) => Err(veto),
            _ => Ok(Naming::SameKeys),
        };
    }
    let is_list = was.element.shows_value;
    if was.name == now.name && !was.name.is_empty() {
        // The buttons of two date fields have one name.
        let labels = [was, now].map(|it| plain(&it.element.label));
        let of_another = labels.iter().all(|label| !label.is_empty()) && labels[0] != labels[1];
        Rule::OtherLabel.veto_if(of_another && was.purpose == Purpose::Press && was.element.place.twins > 0)?;
        // A stale aria-label must not hide what the control now shows.
        let shown = terms(&now.element.text);
        let known = &was.terms | &terms(&was.element.text);
        let heavier = shown.iter().any(|term| term.kind == Kind::Weighty && !known.contains(term));
        Rule::GraverText.veto_if(heavier && was.purpose == Purpose::Press && !now.element.shows_value)?;
        return Ok(Naming::Same);
    }
    if is_list && was.name.is_empty() {
        return unlabelled_list(was, now);
    }
    let was_harmless = !was.element.destructive && was.terms.iter().all(|term| term.kind != Kind::Weighty);
    Rule::NewlyDestructive.veto_if(now.element.destructive && was_harmless)?;
    if link::is_reworded(was, now) {
        return Ok(Naming::SameAddress);
    }
    if was.name.is_empty() || now.name.is_empty() {
        return unnamed(was, now, identifiers);
    }
    let is_identified = identifiers.telling && !identifiers.conflict;
    if was.purpose == Purpose::Press && is_recounted(was, now, is_identified) {
        return Ok(Naming::Recounted);
    }
    let change = Change::new(was, now);
    let naming = match was.purpose {
        Purpose::Press | Purpose::Tick if !is_list => action(was, now, &change, identifiers),
        _ => field(was, now, &change, identifiers),
    };
    match naming {
        Err(_) if translated && is_translation(was, now, &change, identifiers) => Ok(Naming::Translated),
        naming => naming,
    }
}

/// The meanings that one name has and the other lacks.
struct Change {
    dropped: Vec<Term>,
    added: Vec<Term>,
    kept: bool,
    /// What the recorded page said around the element, which a new name may spell out.
    around: Terms,
}

impl Change {
    fn new(was: &Profile, now: &Profile) -> Self {
        let around = terms_around(was);
        let implied = |term: &&Term, around: &Terms| {
            around.contains(term) && !term.is_action() && !matches!(term.meaning.as_str(), "all" | "forever" | "not")
        };
        let around_now = terms_around(now);
        let dropped = was.terms.difference(&now.terms).filter(|term| !implied(term, &around_now));
        // A draft that is no longer called one is not implied by anything.
        let narrowed = was.terms.difference(&now.terms).filter(|it| it.kind == Kind::Scope && implied(it, &around_now));
        Self {
            dropped: dropped.chain(narrowed.filter(|_| was.purpose == Purpose::Press)).cloned().collect(),
            added: now.terms.difference(&was.terms).filter(|term| !implied(term, &around)).cloned().collect(),
            kept: !was.terms.is_disjoint(&now.terms),
            around,
        }
    }
}

/// What the headings, containers and identifiers around an element say.
fn terms_around(profile: &Profile) -> Terms {
    let element = profile.element;
    let mut around = terms(&element.place.heading);
    for container in &element.containers {
        around.extend(terms(&container.name));
        around.extend(terms(&container.column));
        around.extend(container.attributes.values().flat_map(|value| terms(&spaced(value))));
    }
    around.extend(profile.records().take(1).flat_map(|record| &record.texts).take(2).flat_map(|text| terms(text)));
    if profile.purpose != Purpose::Press {
        around.extend(profile.identifier_terms());
        around.extend(terms(profile.attribute("type")));
    }
    around
}

/// A button's name is its promise, so every word that came or went must be accounted for.
fn action(was: &Profile, now: &Profile, change: &Change, identifiers: Identifiers) -> Result<Naming, Rule> {
    // "OK" under "Archive this?" may now say "Archive".
    let in_dialogs = was.container(&["dialog"]).is_some() && now.container(&["dialog"]).is_some();
    let assents = |term: &Term| matches!(term.meaning.as_str(), "ok" | "confirm");
    let asked = |term: &Term| {
        change.around.contains(term) && !matches!(term.meaning.as_str(), "cancel" | "close" | "back" | "not")
    };
    if in_dialogs
        && !was.terms.is_empty()
        && was.terms.iter().all(assents)
        && now.terms.iter().any(Term::is_action)
        && now.terms.iter().all(|it| assents(it) || asked(it))
    {
        return Ok(Naming::Reworded);
    }
    let ends_form = was.element.submits && now.element.submits || identifiers.same && !identifiers.conflict;
    let groups = || ALIKE.iter().chain(ALIKE_AT_THE_END.iter().filter(|_| ends_form));
    let alike = |one: &Term, other: &Term| {
        groups().any(|group| group.contains(&one.meaning.as_str()) && group.contains(&other.meaning.as_str()))
            || is_respelled(one, other)
    };
    // "Settings" and "Open settings" differ by a verb that adds nothing.
    let idle = |term: &Term, other: &Profile| match term.meaning.as_str() {
        "open" | "select" => !other.terms.iter().any(Term::is_action),
        "enable" => was.purpose == Purpose::Tick,
        _ => false,
    };
    // A name may spell out the thing that its identifier always named.
    let object = |term: &Term| {
        ends_form && !term.is_action() && term.kind != Kind::Scope && was.identifier_terms().contains(term)
    };
    let dropped = change.dropped.iter().all(|term| change.added.iter().any(|it| alike(term, it)) || idle(term, now));
    let added = change
        .added
        .iter()
        .all(|term| change.dropped.iter().any(|it| alike(term, it)) || idle(term, was) || object(term));
    let swapped = change.dropped.iter().any(|term| change.added.iter().any(|it| alike(term, it)));
    // Both names may have lost their noun to the surroundings: "Add user" is not "Add group".
    let is_thing = |term: &&Term| !term.is_action();
    let (lost, won) =
        (was.terms.difference(&now.terms).find(is_thing), now.terms.difference(&was.terms).find(is_thing));
    let other_thing = lost.zip(won).is_some_and(|(lost, won)| !is_respelled(lost, won)) || weighs_on_another(was, now);
    if dropped && added && (change.kept || swapped) && !other_thing {
        return Ok(Naming::Reworded);
    }
    let harmless = |term: &Term| !matches!(term.kind, Kind::Weighty | Kind::Scope | Kind::Side | Kind::Number);
    let mild = change.added.iter().all(harmless);
    // A tick sends its name with the form, whatever it is called.
    let same = |name: &str| !was.attribute(name).is_empty() && was.attribute(name) == now.attribute(name);
    let tick = was.purpose == Purpose::Tick && same("name") && same_value(was, now) && change.kept;
    let new_verb = change.added.iter().any(Term::is_action) && change.dropped.iter().any(Term::is_action);
    let vouched = mild && !new_verb && identifiers.telling && !identifiers.conflict && tick;
    vouched.then_some(Naming::Vouched).ok_or(if other_thing { Rule::OtherObject } else { Rule::OtherWording })
}

/// "Delete" may become "Delete record", but "Delete changes" may not.
fn weighs_on_another(was: &Profile, now: &Profile) -> bool {
    let (before, after) = (vague_nouns(&was.title), vague_nouns(&now.title));
    let is_weighty = now.terms.iter().any(|term| term.kind == Kind::Weighty);
    is_weighty && !before.is_empty() && !after.is_empty() && before.is_disjoint(&after)
}

fn same_value(was: &Profile, now: &Profile) -> bool {
    was.attribute("value") == now.attribute("value")
}

/// A field's label may be put in many ways, so its identifiers count for more than a button's.
fn field(was: &Profile, now: &Profile, change: &Change, identifiers: Identifiers) -> Result<Naming, Rule> {
    let has = |terms: &[Term], kinds: &[Kind]| terms.iter().any(|term| kinds.contains(&term.kind));
    let opposed = was.terms.iter().chain(&change.around).any(|old| {
        !now.terms.contains(old) && now.terms.iter().any(|new| old.opposes(new) && !change.around.contains(new))
    });
    let repeats = |terms: &[Term]| terms.iter().any(|term| term.meaning == "confirm");
    let counted = has(&change.added, &[Kind::Number]) && has(&change.dropped, &[Kind::Number]);
    let other_content =
        has(&change.added, &[Kind::Field]) && was.terms.difference(&now.terms).any(|it| it.kind == Kind::Field);
    let narrows = |terms: &[Term]| has(terms, &[Kind::Scope, Kind::Weighty]);
    Rule::OppositeField.veto_if(opposed)?;
    Rule::OtherFieldNumber.veto_if(counted)?;
    Rule::OtherFieldContent.veto_if(other_content)?;
    Rule::ConfirmationField.veto_if(repeats(&change.added) || repeats(&change.dropped))?;
    Rule::OtherFieldScope.veto_if(narrows(&change.added) || narrows(&change.dropped))?;
    let unexplained = |ours: &[Term], theirs: &[Term]| {
        let is_part = |profile: &Profile| profile.terms.iter().any(|term| term.meaning.starts_with("part."));
        let idle = |term: &Term| match term.meaning.as_str() {
            // "Surname" is "Last name".
            "name" => is_part(was) && is_part(now),
            // "Order number" is "Order", but "Street number" is not "Street".
            "number" => was.terms.iter().chain(&now.terms).all(|it| it.kind != Kind::Field || it.meaning == "phone"),
            meaning => matches!(meaning, "select" | "address" | "text" | "write"),
        };
        ours.iter().any(|term| !idle(term) && !theirs.iter().any(|it| is_respelled(term, it)))
    };
    let (dropped, added) = (unexplained(&change.dropped, &change.added), unexplained(&change.added, &change.dropped));
    let respelled = change.dropped.iter().any(|term| change.added.iter().any(|it| is_respelled(term, it)));
    let related = change.kept || respelled;
    let renamed_with_key = identifiers.conflict && !identifiers.telling && was.terms != now.terms;
    if related && !dropped && !added && !renamed_with_key {
        return Ok(Naming::Reworded);
    }
    let same_options = same_options(was, now);
    // An id may pass to a successor, but a field that is sent under another name is another field.
    let sent_alike = was.attribute("name") == now.attribute("name");
    let vouched =
        if related && !(dropped && added) { identifiers.same && sent_alike } else { identifiers.telling && !dropped };
    if (vouched || same_options) && !identifiers.conflict { Ok(Naming::Vouched) } else { Err(Rule::OtherLabel) }
}

/// Whether two lists offer the same choices, and more than yes and no.
fn same_options(was: &Profile, now: &Profile) -> bool {
    let labels =
        |profile: &Profile| profile.element.state.options.iter().map(|it| plain(&it.label)).collect::<Vec<_>>();
    was.element.state.options.len() > 2 && labels(was) == labels(now) && was.identifiers(now).same
}

/// On a page in another language, words that the lexicon lacks are no evidence against a candidate.
fn is_translation(was: &Profile, now: &Profile, change: &Change, identifiers: Identifiers) -> bool {
    let unknown = |terms: &[Term]| terms.iter().any(|term| term.kind == Kind::Unknown);
    let is_noun = |term: &Term| matches!(term.kind, Kind::Unknown | Kind::Noun);
    let field = !matches!(was.purpose, Purpose::Press | Purpose::Tick);
    let open = |term: &Term| is_noun(term) || field && term.kind == Kind::Field && unknown(&change.dropped);
    let fits = change.added.iter().all(open) && (unknown(&change.added) || change.dropped.iter().all(is_noun));
    let (ours, theirs) = (was.element, now.element);
    let same_path = ours.place.path == theirs.place.path && ours.tag == theirs.tag && same_value_or_label(was, now);
    let vouched = identifiers.telling || same_path && (identifiers.same || ours.submits && theirs.submits);
    let counted = change.dropped.iter().any(|term| term.kind == Kind::Number);
    fits && vouched && !counted && !identifiers.conflict
}

/// An `<input type=submit>` shows its value, so there the value is translated too.
fn same_value_or_label(was: &Profile, now: &Profile) -> bool {
    same_value(was, now) || was.purpose == Purpose::Press && was.element.tag == "input"
}

/// A list with neither a label nor keys has only its place, and what it showed.
fn unlabelled_list(was: &Profile, now: &Profile) -> Result<Naming, Rule> {
    let (ours, theirs) = (was.element, now.element);
    let is_only_one = ours.place.twins + theirs.place.twins == 0 && ours.place.path == theirs.place.path;
    match (now.name.is_empty() && (ours.selector == theirs.selector || is_only_one), ours.text == theirs.text) {
        (true, true) if theirs.shows_value => Ok(Naming::Same),
        (true, _) | (_, true) if theirs.shows_value => Ok(Naming::Vouched),
        _ => Err(Rule::UnnamedUnknown),
    }
}

/// One of the two has no name, as with an icon.
fn unnamed(was: &Profile, now: &Profile, identifiers: Identifiers) -> Result<Naming, Rule> {
    let actions = |profile: &Profile| profile.said().into_iter().filter(Term::is_action).collect::<Terms>();
    let (before, after) = (actions(was), actions(now));
    let both = was.name.is_empty() && now.name.is_empty();
    let [icon_was, icon_now] = [was, now].map(|it| without_states(it.attribute("icon")));
    let [class_was, class_now] = [was, now].map(|it| lasting_classes(it.element));
    let is_picture = matches!(was.element.tag.as_str(), "svg" | "img" | "i")
        || !class_now.is_empty() && class_now.is_subset(&icon_now);
    // Release 0.1.0 gave no icon for an element that is a picture itself.
    let is_same_picture =
        is_picture && icon_was.is_empty() && was.element.tag == now.element.tag && class_was == class_now;
    let heavier = !is_same_picture
        && after
            .iter()
            .any(|it| it.kind == Kind::Weighty && !before.contains(it) && !was.identifier_terms().contains(it));
    Rule::OtherIcon.veto_if(heavier || !before.is_empty() && !after.is_empty() && before != after)?;
    Rule::UnnamedConflict.veto_if(identifiers.conflict && !identifiers.telling)?;
    // A choice that has no label is known by what it offers.
    let labels =
        |profile: &Profile| profile.element.state.options.iter().map(|it| plain(&it.label)).collect::<BTreeSet<_>>();
    if labels(was).len() > 2 && labels(was).is_subset(&labels(now))
        || labels(was).len() == 2 && labels(was) == labels(now) && identifiers.same
    {
        return Ok(if both { Naming::Same } else { Naming::Vouched });
    }
    if both && (icon_was == icon_now || is_same_picture) {
        // With no picture either, only an identifier, a row or an untouched place tells what it is.
        let placed = was.element.selector == now.element.selector && class_was == class_now;
        let in_record = was.records().next().is_some() && was.purpose != Purpose::Press;
        let known = !icon_was.is_empty() || identifiers.telling || placed || in_record;
        return if known && now.element.has_role(&was.element.role) {
            Ok(Naming::Same)
        } else {
            Err(Rule::UnnamedUnknown)
        };
    }
    if !before.is_empty() && was.said() == now.said() {
        return Ok(Naming::Reworded);
    }
    let other_picture = both && !icon_was.is_empty() && !icon_now.is_empty() && before.is_empty() != after.is_empty();
    Rule::OtherIcon.veto_if(other_picture)?;
    if identifiers.telling && !identifiers.conflict { Ok(Naming::Vouched) } else { Err(Rule::UnnamedUnknown) }
}

/// "Colour" and "Color", but not "Lock" and "Unlock", nor two people's names.
fn is_respelled(one: &Term, other: &Term) -> bool {
    let folded =
        |term: &Term| term.meaning.replace("our", "or").replace("is", "iz").replace("re", "er").replace("ll", "l");
    one.kind == Kind::Unknown && other.kind == Kind::Unknown && one.meaning.len() > 4 && folded(one) == folded(other)
}

/// Whether a question or a heading now says something graver than it did, or speaks of the opposite thing.
pub(crate) fn says_more(was: &str, now: &str) -> bool {
    let (before, after) = (terms(was), terms(now));
    after.difference(&before).any(|term| {
        term.kind == Kind::Weighty
            || matches!(term.meaning.as_str(), "all" | "forever")
            || before.iter().any(|old| old.opposes(term) && !after.contains(old))
    })
}
