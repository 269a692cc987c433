//! Keeps the success criteria true of a step that begins or ceases to follow a parameter.

use crate::analysis::is_recorded;
use crate::wording::whole_words;
use crate::words::{holds, is_volatile, plain};
use crate::{Criterion, Flow, Text};

/// Where a criterion only repeats what the page showed of the `recorded` text, has it expect the run's value.
pub(super) fn generalise(flow: &mut Flow, name: &str, recorded: &str) {
    // A short or common text may stand there by chance.
    if recorded.chars().count() < 3 || is_volatile(recorded) {
        return;
    }
    let is_made_of_it = |part: &str| holds(&plain(part), &plain(recorded)) || holds(&plain(recorded), &plain(part));
    let generalised = |criterion: &Criterion| match criterion {
        _ if !is_recorded(flow, criterion) => criterion.clone(),
        Criterion::Message { text } => Criterion::Message { text: joined(with_parameter(text, name, recorded)) },
        Criterion::Url { path: Text::Literal(path) } => {
            let parts: Vec<_> = path.split('/').map(|part| if is_made_of_it(part) { "*" } else { part }).collect();
            Criterion::Url { path: parts.join("/").into() }
        }
        _ => criterion.clone(),
    };
    flow.success_criteria = flow.success_criteria.iter().map(generalised).collect();
}

/// Has `successor` stand for a parameter in the criteria, if no step uses that any more.
pub(super) fn hand_over(flow: &mut Flow, name: &str, successor: &Text) {
    if flow.steps.iter().any(|step| step.parameters().contains(name)) {
        return;
    }
    let old = Text::parameter(name);
    for text in flow.success_criteria.iter_mut().filter_map(Criterion::text_mut) {
        if parts(text).contains(&old) {
            *text = joined(parts(text).into_iter().map(|it| if it == old { successor.clone() } else { it }).collect());
        }
    }
}

fn parts(text: &Text) -> Vec<Text> {
    match text {
        Text::Joined(texts) => texts.iter().flat_map(parts).collect(),
        _ => vec![text.clone()],
    }
}

fn with_parameter(text: &Text, name: &str, recorded: &str) -> Vec<Text> {
    let split = |part: Text| {
        let Text::Literal(literal) = &part else { return vec![part] };
        let (mut pieces, mut done) = (Vec::new(), 0);
        for place in whole_words(literal, recorded) {
            pieces.extend([literal[done..place.start].into(), Text::parameter(name)]);
            done = place.end;
        }
        pieces.push(literal[done..].into());
        pieces
    };
    parts(text).into_iter().flat_map(split).filter(|part| *part != Text::from("")).collect()
}

/// Parts as one text, which is plain if none is a parameter.
fn joined(parts: Vec<Text>) -> Text {
    let is_plain = parts.iter().all(|part| matches!(part, Text::Literal(_)));
    if is_plain { Text::Joined(parts).to_string().into() } else { Text::Joined(parts) }
}
