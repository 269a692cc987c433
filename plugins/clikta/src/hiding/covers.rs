//! What has to be painted over in one picture, and the values that can be learned from what is.

use backlot_sdk::browser::{Contents, Rect, Word};
use backlot_sdk::prelude::*;

use super::anchors;
use super::censor::Censor;
use super::kinds::{Kind, TEXT_BREAK};
use super::rules::Rule;
use super::selectors;
use super::values::Letters;
use crate::layout::{joined, lines_of, outwards};
use crate::pictures::{Cover, Lettering};

/// Fewer letters and digits are too common to be hidden everywhere unasked.
const SHORTEST_LEARNED: usize = 3;
/// More are a passage and no value.
const LONGEST_LEARNED: usize = 200;

/// Words in a row that hold something hidden.
pub struct Run<'a> {
    pub words: &'a [Word],
    has_samples: bool,
}

pub fn runs<'a>(words: &'a [Word], censor: &Censor) -> Vec<Run<'a>> {
    let hits = censor.find(&joined(words));
    let (mut runs, mut end) = (Vec::<(usize, usize, bool)>::new(), 0);
    for (place, word) in words.iter().enumerate().filter(|_| !hits.is_empty()) {
        let start = end + word.text.len() - word.text.trim_start().len();
        end += word.text.len();
        for hit in hits.iter().filter(|hit| hit.at.start < end && start < hit.at.end) {
            match runs.last_mut().filter(|run| run.1 > place || hit.at.start < start) {
                Some(run) => *run = (run.0, place + 1, run.2 && hit.sample.is_some()),
                None => runs.push((place, place + 1, hit.sample.is_some())),
            }
        }
    }
    runs.into_iter().map(|(from, to, has_samples)| Run { words: &words[from..to], has_samples }).collect()
}

/// Covers words: with a text in the first of their lines, or else with a blur.
fn over(contents: &Contents, words: &[&Word], text: Option<String>) -> Vec<Cover> {
    let element = words.iter().find(|word| word.bounds.is_some()).map(|word| &contents.elements[word.element]);
    let size = element.filter(|element| element.tag != "textarea").map(|element| element.font_size);
    let lines = lines_of(words.iter().copied());
    let lettering = text.zip(size).map(|(text, size)| Lettering { text, size });
    let lettering = lettering.filter(|it| lines.first().is_some_and(|line| it.can_be_read_in(line.width)));
    let cover = |(line, area): (usize, Rect)| match &lettering {
        Some(it) => Cover {
            area,
            lettering: Some(Lettering { text: if line == 0 { it.text.clone() } else { String::new() }, ..*it }),
        },
        None => Cover::blur(Rect { x: area.x - 1.0, width: area.width + 2.0, ..area }),
    };
    lines.into_iter().enumerate().map(cover).collect()
}

pub fn of_values(contents: &Contents, censor: &Censor) -> Vec<Cover> {
    let cover = |run: Run| {
        let text = run.has_samples.then(|| censor.text(joined(run.words).trim()));
        over(contents, &run.words.iter().collect::<Vec<_>>(), text)
    };
    // A name may stand in two cells, or on two lines.
    let mut all = Vec::new();
    for words in &contents.texts {
        all.push(Word { text: TEXT_BREAK.into(), ..Word::default() });
        all.extend_from_slice(words);
    }
    runs(&all, censor).into_iter().flat_map(cover).collect()
}

/// The words of each text that pass a test, with all of that text.
type Taken<'a> = Vec<(Vec<&'a Word>, &'a [Word])>;

fn taken(contents: &Contents, test: impl Fn(&Word, Rect) -> bool) -> Taken<'_> {
    let of = |words: &'_ Vec<Word>| words.iter().any(|word| word.bounds.is_some_and(|bounds| test(word, bounds)));
    let texts = contents.texts.iter().filter(|words| of(words));
    texts
        .map(|words| (words.iter().filter(|it| it.bounds.is_some_and(|at| test(it, at))).collect(), &words[..]))
        .collect()
}

/// Among hidden words, the values that are worth hiding everywhere: all of them if they are one text, and else the
/// emails, the phone numbers, what was `typed`, and the entries. The rest is as likely to be headings and buttons.
fn values(contents: &Contents, taken: &Taken, typed: &[String]) -> Vec<String> {
    let kinds = Kind::ALL.map(|kind| Rule { kind: Some(kind), ..Rule::default() });
    let typed: Vec<_> = typed.iter().map(|value| Rule::value(value, None)).collect();
    let (censor, mut values) = (Censor::of(kinds.iter().chain(&typed)), Vec::new());
    for (hidden, all) in taken {
        let is_touched = |run: &Run| run.words.iter().any(|word| hidden.iter().any(|it| std::ptr::eq(*it, word)));
        for text in runs(all, &censor).into_iter().filter(is_touched).map(|run| joined(run.words)) {
            values.extend(censor.find(&text).into_iter().map(|hit| text[hit.at].to_owned()));
        }
    }
    if let ([(only, _)], true) = (&taken[..], values.is_empty()) {
        let text = joined(only.iter().copied()).trim().to_owned();
        // One word in a list to choose from is the app's, as "None" is.
        values.extend((contents.elements[only[0].element].tag != "select" || text.contains(' ')).then_some(text));
    }
    let texts: Vec<_> = taken.iter().map(|(hidden, _)| joined(hidden.iter().copied()).trim().to_owned()).collect();
    let is_unique = |text: &String| texts.iter().filter(|other| *other == text).count() == 1;
    let entries = taken.iter().zip(&texts).filter(|((hidden, _), text)| is_entry(contents, hidden) && is_unique(text));
    values.extend(entries.map(|(_, text)| text.clone()));
    values.retain(|value| is_learnable(value));
    values
}

/// Whether these are several words or a long number in a cell or an item, and not its heading or its button.
fn is_entry(contents: &Contents, words: &[&Word]) -> bool {
    let is_data = |place: usize| {
        let element = &contents.elements[place];
        match element.attributes.get("role").unwrap_or(&element.tag).as_str() {
            "td" | "dd" | "li" | "cell" | "gridcell" | "listitem" | "option" | "rowheader" => Some(true),
            "thead" | "columnheader" | "button" | "label" | "nav" | "navigation" | "menuitem" | "tab" => Some(false),
            _ => (element.tag == "tr").then_some(true),
        }
    };
    let parts: Vec<_> = outwards(contents, words[0].element).filter_map(is_data).collect();
    let is_several = words.iter().filter(|word| word.text.contains(char::is_alphanumeric)).count() > 1;
    let has_more_digits_than_a_year = words.iter().flat_map(|word| word.text.matches(char::is_numeric)).count() > 4;
    (is_several || has_more_digits_than_a_year) && !parts.is_empty() && !parts.contains(&false)
}

pub fn is_learnable(value: &str) -> bool {
    (SHORTEST_LEARNED..=LONGEST_LEARNED).contains(&Letters::of(value).len())
}

fn under<'a>(contents: &'a Contents, areas: &[Rect]) -> Taken<'a> {
    taken(contents, |word, bounds| areas.iter().any(|area| anchors::covers(contents, *area, word.element, bounds)))
}

pub fn values_under(contents: &Contents, areas: &[Rect], typed: &[String]) -> Vec<String> {
    values(contents, &under(contents, areas), typed)
}

pub fn texts_under(contents: &Contents, areas: &[Rect]) -> Vec<String> {
    under(contents, areas).into_iter().map(|(words, _)| joined(words)).filter(|text| is_learnable(text)).collect()
}

/// What a rule with a selector covers, and the values in that.
pub fn of_elements(contents: &Contents, rule: &Rule, typed: &[String]) -> Result<(Vec<Cover>, Vec<String>)> {
    let (mut covers, mut found) = (Vec::new(), Vec::new());
    for element in
        rule.selector.iter().map(|it| selectors::matching(contents, it)).next().transpose()?.unwrap_or_default()
    {
        let is_within = |inner: usize| outwards(contents, inner).any(|place| place == element);
        let taken = taken(contents, |word, _| is_within(word.element));
        found.extend(values(contents, &taken, typed));
        let inner =
            || (element..contents.elements.len()).filter(|place| is_within(*place)).map(|it| &contents.elements[it]);
        match (&taken[..], &rule.sample) {
            ([(words, _)], Some(sample)) => {
                covers.extend(over(contents, words, Some(sample.clone())));
                covers.extend(inner().filter(|it| it.is_figure).filter_map(|it| it.bounds).map(Cover::blur));
            }
            _ => {
                // What it holds may stand outside it.
                let own = contents.elements[element].bounds;
                let shown = taken.iter().flat_map(|(words, _)| lines_of(words.iter().copied()));
                let shown = shown.chain(inner().filter(|it| it.is_figure).filter_map(|it| it.bounds));
                let outside = shown.filter(|it| own.is_none_or(|own| own.union(*it) != own));
                covers.extend(own.into_iter().chain(outside).map(Cover::blur));
            }
        }
    }
    Ok((covers, found))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::tests::page;

    const ALL: Rect = Rect { x: 0.0, y: 0.0, width: 900.0, height: 900.0 };

    #[test]
    fn only_the_words_of_a_value_are_covered_and_a_sample_never_shows_what_another_rule_blurs() {
        let mut contents = page(&[(None, "p", "Hello Ada Byron again")]);
        let rules = [Rule::value("Ada Byron", Some("Kim")), Rule::value("again", None)];
        let covers = of_values(&contents, &Censor::of(&rules));
        let told: Vec<_> =
            covers.iter().map(|it| (it.area.x, it.lettering.as_ref().map(|it| it.text.as_str()))).collect();
        assert_eq!(told, [(60.0, Some("Kim")), (159.0, None)]);

        contents.texts[0] = vec![Word { text: "Hello Ada Byron again".into(), element: 0, bounds: Some(ALL) }];
        assert!(matches!(&of_values(&contents, &Censor::of(&rules))[..], [Cover { lettering: None, .. }]));
    }

    #[test]
    fn one_text_is_a_value_and_of_a_table_only_what_is_plainly_data() {
        assert_eq!(values_under(&page(&[(None, "b", "Ada Byron")]), &[ALL], &[]), ["Ada Byron"]);
        let cell = |text| (None, "td", text);
        let head = [(None, "thead", ""), (Some(0), "td", "Full name"), (None, "p", "To ada@x.example")];
        let table = page(&[&head[..], &["Newcomer", "Bo Lind", "Active", "Sign off", "Sign off"].map(cell)].concat());
        assert_eq!(values_under(&table, &[ALL], &["newcomer".into()]), ["ada@x.example", "Newcomer", "Bo Lind"]);
        assert_eq!(values_under(&page(&["72,461", "2031"].map(cell)), &[ALL], &[]), ["72,461"]);
    }
}
