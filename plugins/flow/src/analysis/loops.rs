//! What was done to two rows of a list may be meant for all. That is offered, and never assumed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use backlot_shapes::{Error, Result};

use super::identifier;
use crate::{Flow, Step, StepAction, Text};

/// Some steps that were done for one row, and then again for others.
pub struct Repetition {
    /// The indexes of those for the first row.
    first: Range<usize>,
    /// Where those for the last row end.
    end: usize,
    /// The parameter that picks the first row.
    pick: String,
    /// What the rows were known by.
    keys: Vec<String>,
    /// Reads the keys of all rows.
    list: Step,
}

impl Repetition {
    /// What could be done instead, in words.
    pub fn summary(&self) -> String {
        let keys: Vec<_> = self.keys.iter().take(3).map(|key| format!("\"{key:.40}\"")).collect();
        let (first, last, keys) = (self.first.start + 1, self.end, keys.join(" and "));
        format!("Steps {first} to {last} do the same for {keys}. They can become a loop over every row of that list.")
    }
}

/// A row that was picked from a list.
struct Pick<'a> {
    name: &'a String,
    key: &'a String,
    list: &'a Step,
    /// The first step that is about it.
    start: usize,
}

impl Flow {
    /// The first steps that could become a loop.
    pub fn repetition(&self) -> Option<Repetition> {
        let mut picks = Vec::<Pick>::new();
        for step in self.steps.iter().filter(|step| step.depth == 0) {
            let Some(((name, key), list)) =
                step.target.as_ref().and_then(|it| it.picked_by()).zip(step.list.as_deref())
            else {
                continue;
            };
            let start = self.steps.iter().position(|step| step.parameters().contains(name))?;
            let is_clicked = self.parameters.iter().any(|it| it.name == *name && it.default.is_some());
            picks.extend((is_clicked && picks.iter().all(|it| it.name != name)).then_some(Pick {
                name,
                key,
                list,
                start,
            }));
        }
        (0..picks.len()).find_map(|index| self.repetition_of(&picks[index], &picks[index + 1..]))
    }

    fn repetition_of(&self, first: &Pick, later: &[Pick]) -> Option<Repetition> {
        let is_same_list = |other: &&Pick| {
            let path = |it: &Pick| {
                it.list
                    .target
                    .as_ref()
                    .map(|target| (target.element.place.path.clone(), target.element.place.heading.clone()))
            };
            let key_column = |it: &Pick| match &it.list.action {
                StepAction::ReadTable { columns, .. } => columns.first().map(|it| it.name.clone()),
                _ => None,
            };
            let (ours, theirs) = (path(first), path(other));
            let is_same_place = ours
                .zip(theirs)
                .is_some_and(|(ours, theirs)| ours.0 == theirs.0 && words_of(&ours.1) == words_of(&theirs.1));
            is_same_place && key_column(first) == key_column(other)
        };
        let mut others = later.iter().filter(is_same_list).peekable();
        let body = self.steps.get(first.start..others.peek()?.start).filter(|body| !body.is_empty())?;
        let (mut end, mut keys) = (first.start + body.len(), vec![first.key.clone()]);
        for other in others {
            let again = body.iter().zip(&self.steps[other.start..]);
            let count = again.take_while(|(one, two)| self.is_alike((one, first.name), (two, other.name))).count();
            // Nobody goes back to the list after the last row.
            let is_whole =
                count == body.len() || other.start + count == self.steps.len() && body[count..].iter().all(is_way_back);
            if other.start != end || count == 0 || !is_whole {
                break;
            }
            end += count;
            keys.push(other.key.clone());
        }
        let list = Step { tab: body[0].tab, page: body[0].page.clone(), ..first.list.clone() };
        (keys.len() > 1).then(|| Repetition {
            first: first.start..first.start + body.len(),
            end,
            pick: first.name.clone(),
            keys,
            list,
        })
    }

    /// Whether two steps do the same, each for the row that its parameter picks.
    fn is_alike(&self, one: (&Step, &String), other: (&Step, &String)) -> bool {
        let form = |(step, pick): (&Step, &String)| {
            let (mut step, known) = (step.clone(), self.known_values());
            let example = |name: &str| known.iter().find(|it| it.name == name && name != pick)?.example_text();
            step.texts_mut().for_each(|text| *text = text.render(&mut |name| example(name).unwrap_or_default()).into());
            let target = step.target.take().map(|it| match it.follows.get(pick) {
                Some(key) => (it.element.role.clone(), it.title().replace(key.as_str(), "")),
                None => (it.element.role.clone(), it.title()),
            });
            match &mut step.action {
                StepAction::Check { parameter, .. } => *parameter = None,
                StepAction::Read { name, example, .. } => (*name, *example) = Default::default(),
                _ => {}
            }
            (step.action, step.reply, target)
        };
        form(one) == form(other)
    }

    /// Makes a loop over all rows of the [`Flow::repetition`].
    pub fn take_loop(&mut self) -> Result<()> {
        let none = || Error::invalid("No steps of this playbook do the same for two rows of a list.");
        let Repetition { first, end, pick, mut list, .. } = self.repetition().ok_or_else(none)?;
        let (idle, rows, row) = (self.unused_parameters(), self.free_name("rows"), self.free_name("row"));
        let StepAction::ReadTable { name, columns, .. } = &mut list.action else { return Err(none()) };
        name.clone_from(&rows);
        let column =
            Some(identifier(&columns[0].name, 36)).filter(|it| !it.is_empty()).unwrap_or(columns[0].name.clone());
        list.writes = Some(Vec::new());
        let each = StepAction::ForEach { over: rows, name: row.clone() };
        let head = Step { writes: Some(Vec::new()), tab: list.tab, ..Step::new(each, None) };
        let is_last = end == self.steps.len();
        let body: Vec<_> = self.steps[first.clone()].iter().map(|step| Step { depth: 1, ..step.clone() }).collect();
        self.steps.splice(first.start..end, [list, head].into_iter().chain(body));
        self.steps.iter_mut().for_each(|step| step.list = None);
        // Each turn is proved by its own writes, and there may be none.
        if is_last {
            self.success_criteria.clear();
        }
        self.parameters.retain(|parameter| parameter.name != pick);
        self.rename_parameters(&BTreeMap::from([(pick, format!("{row}.{column}"))]));
        let unused: BTreeSet<_> = &self.unused_parameters() - &idle;
        self.drop_parameters(&unused);
        Ok(())
    }
}

/// A heading may count the rows under it.
fn words_of(heading: &str) -> String {
    heading.replace(|letter: char| !letter.is_alphabetic(), "")
}

fn is_way_back(step: &Step) -> bool {
    let goes = matches!(step.action, StepAction::Back {} | StepAction::Navigate { url: Text::Literal(_) });
    (goes || step.follows_a_link() || step.optional) && step.task_writes().next().is_none()
}
