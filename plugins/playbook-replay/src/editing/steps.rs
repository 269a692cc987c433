//! Edits to steps. Every number means a step as it was before any of them.

use backlot_flow::{Flow, Parameter, Step, StepAction, count_within, flatten, spell_out_targets};
use backlot_sdk::json::from_value;
use backlot_sdk::prelude::*;

use super::{Object, patched};

/// One entry of `steps`.
pub struct Edit {
    /// The step that is changed, from 1. Without one, a step is added.
    step: Option<usize>,
    /// The step after whose place it goes. 0 is the start.
    after: Option<usize>,
    remove: bool,
    choice: Option<Choice>,
    fields: Object,
}

/// What is to decide what a step acts on.
enum Choice {
    Parameter(String),
    Recording,
}

/// A step on its way into the new list.
struct Draft {
    step: Step,
    choice: Option<Choice>,
    /// It has left its place.
    is_moved: bool,
    /// Its depth is given, and not that of the place where it goes.
    has_depth: bool,
    /// The steps that were written within it, with depths from its own.
    within: Vec<Step>,
}

pub fn read(entries: Vec<Object>, steps: &[Step]) -> Result<Vec<Edit>> {
    entries.into_iter().enumerate().map(|(index, fields)| Edit::read(fields, steps).map_err(at(index))).collect()
}

fn at(index: usize) -> impl Fn(Error) -> Error {
    move |error| error.during(format_args!("steps[{index}]"))
}

impl Edit {
    fn read(mut fields: Object, steps: &[Step]) -> Result<Self> {
        // The last four are what `get_playbook` adds, whose steps may be given back.
        let [step, after, remove, follows, fixed, ..] =
            ["step", "after", "remove", "follows", "fixed", "summary", "sends"].map(|name| fields.shift_remove(name));
        let last = steps.len();
        let misplaced = || Error::invalid(format!("give step, from 1 to {last}, or after, from 0 to {last}, or both."));
        let number = |value: Option<Value>, first: usize| {
            let read = |value: Value| usize::try_from(value.as_u64()?).ok().filter(|it| (first..=last).contains(it));
            value.map(|value| read(value).ok_or_else(misplaced)).transpose()
        };
        let (step, after) = (number(step, 1)?, number(after, 0)?);
        let before = step.map(|number| &steps[number - 1]);
        step.or(after).ok_or_else(misplaced)?;

        let is_boolean = matches!(before.map(|it| &it.action), Some(StepAction::Check { parameter: Some(_), .. }));
        let choice = match fields.get("parameter") {
            None => None,
            // A tick has that field itself, and null removes it as it does any other.
            Some(Value::Null) => (!is_boolean).then_some(Choice::Recording),
            Some(_) => {
                let name = from_value(fields.shift_remove("parameter").unwrap_or_default());
                Some(Choice::Parameter(name.map_err(|error| error.during("parameter"))?))
            }
        };
        if let Some(used) = before.map(Step::parameters).filter(|_| choice.is_none())
            && (follows.is_some_and(|it| it != json!(used)) || fixed.is_some_and(|it| it != json!(used.is_empty())))
        {
            return Err(Error::invalid("follows and fixed only report. Set parameter to a name, or to null."));
        }
        Ok(Self { step, after, remove: remove == Some(true.into()), choice, fields })
    }
}

pub fn edit(flow: &mut Flow, edits: Vec<Edit>) -> Result<()> {
    let parameters: Vec<_> = flow.all_parameters().cloned().collect();
    let draft = |step| Some(Draft { step, choice: None, is_moved: false, has_depth: false, within: Vec::new() });
    // First the steps that there were, and then those that are added. A removed one is none.
    let mut drafts: Vec<_> = flow.steps.iter().cloned().map(draft).collect();
    // The drafts that go after each place. Place 0 is before the first step.
    let mut followers = vec![Vec::new(); drafts.len() + 1];
    for (index, Edit { step, after, remove, choice, fields }) in edits.into_iter().enumerate() {
        let own = step.map_or(drafts.len(), |number| number - 1);
        let (has_depth, has_steps) =
            (fields.contains_key("depth"), fields.contains_key("steps") || fields.contains_key("else"));
        let mut written = flatten(vec![fields.into()], 0).map_err(at(index))?.into_iter();
        let fields: Object = from_value(written.next().unwrap_or_default())?;
        let within = written
            .map(|inner| changed(None, from_value(inner)?, &parameters))
            .collect::<Result<_>>()
            .map_err(at(index))?;
        if step.is_none() {
            let step = changed(None, fields.clone(), &parameters).map_err(at(index))?;
            drafts.push(draft(step));
        }
        let refuse = |why: &str| Err(at(index)(Error::invalid(format!("step {} {why}.", own + 1))));
        let inner = own + 1..own + 1 + step.map_or(0, |_| count_within(&flow.steps[own..]));
        if after.is_some() && !inner.is_empty() {
            return refuse("has steps within it, and cannot be moved");
        }
        if remove || has_steps {
            drafts[inner].fill_with(|| None);
        }
        let Some(edited) = &mut drafts[own] else { return refuse("is removed by an earlier edit") };
        if step.is_some() && remove {
            drafts[own] = None;
            continue;
        }
        if step.is_some() {
            edited.step = changed(Some(&edited.step), fields, &parameters).map_err(at(index))?;
        }
        (edited.has_depth, edited.within) = (edited.has_depth || has_depth, within);
        edited.choice = choice.or(edited.choice.take());
        if let Some(place) = after {
            if std::mem::replace(&mut edited.is_moved, true) {
                return refuse("is moved twice");
            }
            followers[place].push(own);
        }
    }
    let mut ordered = Vec::new();
    for (place, followers) in followers.into_iter().enumerate() {
        ordered.extend(place.checked_sub(1).and_then(|own| drafts[own].take_if(|draft| !draft.is_moved)));
        // What goes after a loop's or a condition's own step is the first within that.
        let before = place.checked_sub(1).map(|own| &flow.steps[own]);
        let nesting = before
            .map_or((0, false), |it| if it.holds_steps() { (it.depth + 1, false) } else { (it.depth, it.otherwise) });
        for mut follower in followers.into_iter().filter_map(|follower| drafts[follower].take()) {
            if !follower.has_depth {
                (follower.step.depth, follower.step.otherwise) = nesting;
            }
            ordered.push(follower);
        }
    }
    let choices: Vec<_>;
    let unfolded = |Draft { step, choice, within, .. }| {
        let depth = step.depth;
        [(step, choice)]
            .into_iter()
            .chain(within.into_iter().map(move |it| (Step { depth: it.depth + depth, ..it }, None)))
    };
    (flow.steps, choices) = ordered.into_iter().flat_map(unfolded).unzip();
    for (index, choice) in choices.into_iter().enumerate() {
        let chosen = match choice {
            Some(Choice::Parameter(name)) => flow.follow(index, &name),
            Some(Choice::Recording) => flow.fix(index),
            None => Ok(()),
        };
        chosen.map_err(|error| error.during(format_args!("Step {} ({})", index + 1, flow.steps[index].summary())))?;
    }
    Ok(())
}

/// A step, or a new one, with these fields.
fn changed(before: Option<&Step>, fields: Object, parameters: &[Parameter]) -> Result<Step> {
    let (before, mut fields) = (before.map_or(json!({}), |step| json!(step)), Value::Object(fields));
    spell_out_targets(&mut fields, parameters)?;
    let mut step: Step = patched(before.clone(), from_value(fields)?)?;
    step.mark_readable();
    // What it sent before says nothing of another control, so the next proven run learns that anew.
    if ["action", "target", "to", "keys", "url"].iter().any(|name| before[name] != json!(step)[name]) {
        (step.writes, step.carried) = (None, Vec::new());
    }
    Ok(step)
}
