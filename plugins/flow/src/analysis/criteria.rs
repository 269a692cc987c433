//! What showed, in the recording, that the task was done.

use backlot_shapes::browser::Message;

use crate::address::path_of;
use crate::judge::reports::{fresh_lines, is_complaint};
use crate::words::{Tone, holds, is_volatile, plain, tone};
use crate::{Criterion, Flow, ParameterType, Step, StepAction, Text};

/// The kind of a message that was plain text on the page, in no live region.
const PLAIN_TEXT: &str = "text";

/// Finds, among the lines that a page gained, what it said about a task. `typed` are the values that were typed.
pub fn report_in(before: &str, after: &str, typed: &[String]) -> Option<Message> {
    let fresh = fresh_lines(before, after);
    // A whole new page has all sorts of words on it, and says what matters first.
    let praise = fresh.iter().take(4).find(|line| line.len() < 200 && tone(line) == Tone::Good && !is_volatile(line));
    let echo = || fresh.iter().find(|line| typed.iter().any(|value| holds(&plain(line), &plain(value))));
    praise.or_else(echo).map(|line| Message { kind: PLAIN_TEXT.into(), text: line.chars().take(300).collect() })
}

/// The criterion that the page reports this again, with the values of each run in it.
pub fn expecting(flow: &Flow, report: &str) -> Criterion {
    Criterion::Message { text: with_parameters(report, &examples(flow)) }
}

/// Whether a criterion only says what the recording showed. Any other was written by a person.
pub(crate) fn is_recorded(flow: &Flow, criterion: &Criterion) -> bool {
    let Criterion::Message { text } = criterion else { return derive(flow).contains(criterion) };
    // A parameter may have been given another example since.
    let template = text.render(&mut |_| "\0".into());
    let pieces: Vec<_> = template.split('\0').collect();
    let says_it = |report: &String| match &pieces[..] {
        [first, middle @ .., last] => {
            report.starts_with(first) && report.ends_with(last) && middle.iter().all(|it| report.contains(it))
        }
        _ => *report == template,
    };
    flow.steps.iter().flat_map(|step| step.caused.reports()).any(says_it)
}

pub(super) fn derive(flow: &Flow) -> Vec<Criterion> {
    let examples = examples(flow);
    let task: Vec<_> = flow.steps.iter().filter(|step| !step.only_looks()).collect();
    let is_lookup = flow.steps.last().is_some_and(Step::reads_data) && flow.required_writes().next().is_none();
    if is_lookup && task.iter().all(|step| step.caused.downloads.is_empty() && report(step, false, &[]).is_none()) {
        return Vec::new();
    }
    let Some(last) = task.last() else { return vec![Criterion::Reaction {}] };
    let mut criteria = Vec::new();
    if task.iter().any(|step| !step.caused.downloads.is_empty()) {
        criteria.push(Criterion::Download {});
    }
    // What was reported before the last form was sent says nothing of that form.
    let since = task.iter().rposition(|step| step.submits() || step.sets_a_field()).unwrap_or(0);
    let given: Vec<_> = flow
        .parameters
        .iter()
        .filter_map(|it| Some((it.name.as_str(), it.example_text()?)))
        .filter(|it| !it.1.is_empty())
        .collect();
    let reported = task[since..].iter().rev().find_map(|step| Some((*step, report(step, step == last, &given)?)));
    if let Some((_, text)) = reported {
        criteria.push(expecting(flow, text));
    }
    if reported.is_some_and(|(step, _)| step == *last) || !last.caused.downloads.is_empty() {
        return criteria;
    }
    match last.caused.url.as_deref().map(path_of).filter(|path| *path != path_of(&last.page) && !last.login) {
        Some(path) => criteria.push(Criterion::Url { path: pattern(&path, &examples).into() }),
        None => {
            let lines = last.caused.messages.iter().filter(|message| message.kind == PLAIN_TEXT);
            let shown = lines.map(|line| plain(&line.text)).collect::<Vec<_>>();
            // What was clicked was on the page all along.
            let is_typed = |name: &str| flow.parameters.iter().any(|it| it.name == name && it.default.is_none());
            let mut typed = examples.iter().filter(|(name, _)| is_typed(name));
            let echoed = typed.find(|(_, example)| shown.iter().any(|line| holds(line, &plain(example))));
            criteria.extend(echoed.map(|(name, _)| Criterion::Text { text: Text::parameter(name) }));
            criteria.push(Criterion::Reaction {});
        }
    }
    criteria
}

/// The parameters' names and examples, longest first, where those are long enough to be known again.
fn examples(flow: &Flow) -> Vec<(&str, String)> {
    let parameters = flow.parameters.iter().filter(|parameter| parameter.kind != ParameterType::Boolean);
    let mut examples: Vec<_> = parameters.filter_map(|it| Some((it.name.as_str(), it.example_text()?))).collect();
    examples.extend(flow.steps.iter().filter_map(|step| step.defines().zip(step.as_parameter()?.example_text())));
    let addresses = flow.steps.iter().filter(|step| matches!(step.action, StepAction::Navigate { .. }));
    let ids: Vec<_> = addresses.flat_map(Step::parameters).collect();
    let is_id = |name: &str, example: &str| example.len() > 1 && ids.iter().any(|id| id == name);
    examples.retain(|(name, example)| example.chars().count() > 2 && !is_volatile(example) || is_id(name, example));
    examples.sort_by_key(|(_, example)| std::cmp::Reverse(example.len()));
    examples
}

/// The last thing that a step made the page say, if that can mean success.
fn report<'a>(step: &'a Step, is_last: bool, examples: &[(&str, String)]) -> Option<&'a str> {
    if step.login
        || matches!(
            step.action,
            StepAction::Navigate { .. } | StepAction::Back {} | StepAction::Forward {} | StepAction::Reload {}
        )
    {
        return None;
    }
    let said = || step.caused.messages.iter().rev().filter(|it| !is_complaint(it) && tone(&it.text) != Tone::Pending);
    // A line that repeats the value "Done" praises nothing.
    let own_words = |text: &str| with_parameters(text, examples).render(&mut |_| " ".into());
    let praises = |message: &&Message| message.kind == "success" || tone(&own_words(&message.text)) == Tone::Good;
    let praise = said().filter(praises).min_by_key(|message| message.kind == PLAIN_TEXT);
    let alert = step.caused.dialogs.iter().rev().find(|it| it.kind == "alert" && tone(&it.message) != Tone::Bad);
    // A new page's live regions hold all sorts of things.
    let neutral = || said().find(|message| message.kind != PLAIN_TEXT && is_last && step.caused.url.is_none());
    let text = praise.map(|it| &it.text).or(alert.map(|it| &it.message)).or_else(|| neutral().map(|it| &it.text));
    text.map(String::as_str).filter(|text| !plain(text).is_empty())
}

fn with_parameters(text: &str, examples: &[(&str, String)]) -> Text {
    let is_edge = |letter: Option<char>| !letter.is_some_and(char::is_alphanumeric);
    let found = examples.iter().find_map(|(name, example)| {
        let (before, after) = text.split_once(example.as_str())?;
        (is_edge(before.chars().next_back()) && is_edge(after.chars().next())).then_some((before, name, after))
    });
    let Some((before, name, after)) = found else { return text.into() };
    let flat = |text: &str| match with_parameters(text, examples) {
        Text::Joined(parts) => parts,
        Text::Literal(text) if text.is_empty() => Vec::new(),
        text => vec![text],
    };
    Text::Joined([flat(before), vec![Text::parameter(name)], flat(after)].concat())
}

/// A path with `*` for the parts that will differ next time: numbers, and what was made of a value.
fn pattern(path: &str, examples: &[(&str, String)]) -> String {
    let varies = |part: &str| {
        let said = plain(part);
        let from_value = |(_, example): &(&str, String)| holds(&said, &plain(example)) || holds(&plain(example), &said);
        part.contains(|letter: char| letter.is_ascii_digit() || letter == '%') || examples.iter().any(from_value)
    };
    path.split('/').map(|part| if varies(part) { "*" } else { part }).collect::<Vec<_>>().join("/")
}
