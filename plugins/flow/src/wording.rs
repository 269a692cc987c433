//! How a target is told to a person: with a run's values in it, and beside the one that took its place.

use std::ops::Range;

use backlot_shapes::browser::Element;

use crate::matcher::Profile;
use crate::{Description, Values};

/// Where `part` stands in `text` as whole words.
pub(crate) fn whole_words<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let joins =
        |one: Option<char>, other: Option<char>| [one, other].iter().all(|it| it.is_some_and(char::is_alphanumeric));
    let places = text.match_indices(part).filter(|_| !part.is_empty()).map(|(at, _)| at..at + part.len());
    places.filter(move |place| {
        !joins(text[..place.start].chars().next_back(), part.chars().next())
            && !joins(part.chars().next_back(), text[place.end..].chars().next())
    })
}

/// A description's summary with each new value where the recorded one stood as whole words, and otherwise after it.
pub(crate) fn summary_with(description: &Description, values: &Values) -> String {
    let summary =
        Description { row: description.row.as_ref().map(|row| values.text(row).into()), ..description.clone() }
            .summary();
    // What is outside the quotes is ours, such as the role.
    let is_quoted = |place: &Range<usize>| summary[..place.start].matches('"').count() % 2 == 1;
    let changed = description.follows.iter().filter_map(|(name, old)| Some((old, values.open().get(name)?)));
    let mut changed: Vec<_> = changed.filter(|(old, new)| old != new).collect();
    changed.sort_by_key(|(old, _)| std::cmp::Reverse(old.len()));
    // All places are found first, so that one value is never put into another.
    let (mut places, mut unplaced) = (Vec::<(Range<usize>, &String)>::new(), String::new());
    for (old, new) in changed {
        let is_free =
            |it: &Range<usize>| places.iter().all(|(taken, _)| taken.end <= it.start || it.end <= taken.start);
        let found: Vec<_> = whole_words(&summary, old).filter(is_quoted).filter(is_free).collect();
        if found.is_empty() {
            unplaced += &format!(" (now for \"{new:.60}\")");
        }
        places.extend(found.into_iter().map(|place| (place, new)));
    }
    places.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
    let mut renewed = summary.clone();
    for (place, new) in places {
        renewed.replace_range(place, &format!("{new:.60}"));
    }
    renewed + &unplaced
}

/// One thing that can be said of an element besides its summary.
type Aspect = fn(&Element) -> String;

/// Most telling first.
const ASPECTS: [Aspect; 11] = [
    |it| said("named", &it.name, "with no name"),
    |it| said("in the section", Profile::new(it).section().map_or("", |section| &section.name), "in no section"),
    |it| said("under the heading", &it.place.heading, "under no heading"),
    region,
    frame,
    |it| {
        said(
            "beside",
            &Profile::new(it).records().next().map(|it| it.texts.join(", ")).unwrap_or_default(),
            "in no row",
        )
    },
    |it| said("leading to", Profile::new(it).attribute("href"), "with no address"),
    |it| said("with the id", Profile::new(it).attribute("id"), "with no id"),
    |it| said("after the text", &it.place.before, "after no text"),
    |it| format!("as number {} of {} alike", it.place.index + 1, it.place.twins + 1),
    |it| said("at", &it.selector.join(" "), "with no selector"),
];

fn said(how: &str, what: &str, otherwise: &str) -> String {
    if what.is_empty() { otherwise.into() } else { format!("{how} \"{what:.100}\"") }
}

fn region(element: &Element) -> String {
    match Profile::new(element).region().landmarks.first() {
        Some(&"aside") => "in the side bar".into(),
        Some(kind) => format!("in the {kind}"),
        None => "in the main part".into(),
    }
}

fn frame(element: &Element) -> String {
    let Some(frame) = element.frames.last() else { return "in no frame".into() };
    let name = [&frame.title, &frame.name, &frame.url].into_iter().find(|name| !name.is_empty());
    said("in the frame", name.map_or("", String::as_str), &format!("in frame {}", frame.index + 1))
}

impl Description {
    /// What this target was and what it is `now`, in words that differ. `values` are those of the run that found it.
    pub fn contrast(&self, now: &Self, values: &Values) -> (String, String) {
        let (before, after) = (self.summary_with(values), now.summary());
        // A summary names more or less of a row, by what was known of the other rows.
        let alone = |it: &Self| Self { shared: None, ..it.clone() };
        if before != after && alone(self).summary_with(values) != alone(now).summary() {
            return (before, after);
        }
        let aspects = ASPECTS.iter().map(|aspect| (aspect(&self.element), aspect(&now.element)));
        // With other values the name is another, and that is no change to the page.
        let mut aspects = aspects.skip(usize::from(!self.follows.is_empty()));
        match aspects.find(|(then, since)| then != since).filter(|_| self.was_seen()) {
            Some((then, since)) => (format!("{after} {then}"), format!("{after} {since}")),
            None if self.was_seen() => (after.clone(), format!("{after}, among other surroundings")),
            None => {
                (format!("{before} as it was written"), format!("{after} {}", ASPECTS[ASPECTS.len() - 1](&now.element)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::{button, changed, inside, rows, under, with};
    use crate::{Flow, Parameter};

    /// The summary of an element that follows parameters, each given as its recorded and its new value.
    fn renewed(element: &Element, values: &[(&str, &str)]) -> String {
        let (mut flow, mut description) = (Flow::from_steps("", Vec::new()), Description::from(element));
        for (index, (old, new)) in values.iter().enumerate() {
            let name = format!("value_{index}");
            description.follows.insert(name.clone(), (*old).into());
            flow.parameters.push(Parameter { name, default: Some(json!(new)), ..Parameter::default() });
        }
        description.summary_with(&Values::new(&flow, &Default::default()).unwrap())
    }

    #[test]
    fn a_value_is_put_in_only_for_whole_words() {
        let row = &rows("Remind", &[vec!["Birch & Co".into()]])[0];
        assert_eq!(renewed(row, &[("Birch", "Zed")]), "button \"Remind\" in \"Zed & Co\"");
        assert_eq!(renewed(row, &[("Bir", "Zed")]), "button \"Remind\" in \"Birch & Co\" (now for \"Zed\")");
        assert_eq!(renewed(&button("Edit Ed"), &[("Ed", "Åsa")]), "button \"Edit Åsa\"");
    }

    #[test]
    fn a_value_is_put_neither_into_another_nor_into_the_role() {
        assert_eq!(renewed(&button("Oslo to Rome"), &[("Oslo", "Rome"), ("Rome", "Oslo")]), "button \"Rome to Oslo\"");
        assert_eq!(renewed(&button("button"), &[("button", "zip")]), "button \"zip\"");
    }

    #[test]
    fn a_heal_that_keeps_the_name_says_what_else_changed() {
        let contrast = |was: Element, now: Element| {
            let (was, now) = Description::from(&was).contrast(&Description::from(&now), &Values::default());
            format!("{was} > {now}").replace("button \"Resolve\"", "it")
        };
        let resolve = || button("Resolve");
        assert_eq!(contrast(resolve(), button("Close")), "it > button \"Close\"");
        assert_eq!(
            contrast(under("Open", resolve()), under("Inbox", resolve())),
            "it under the heading \"Open\" > it under the heading \"Inbox\""
        );
        assert_eq!(contrast(resolve(), inside("dialog", "", resolve())), "it in the main part > it in the dialog");
        assert_eq!(contrast(resolve(), with("id", "go", resolve())), "it with no id > it with the id \"go\"");
        let written = changed(resolve(), |it| it.tag.clear());
        assert_eq!(contrast(written, resolve()), "it as it was written > it at \"#Resolve\"");
        assert_eq!(contrast(resolve(), resolve()), "it > it, among other surroundings");
    }
}
