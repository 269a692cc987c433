//! A flow's steps, and a replay's place among them.
//!
//! Nothing else knows an index. A step is known by its [`StepId`] and a place by a [`Mark`], and both hold while steps
//! are put in and taken out.

use std::collections::BTreeMap;

use backlot_flow::{Flow, Step};

/// Names a step for as long as a replay lasts. No other step of that replay ever has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepId(pub(crate) usize);

/// A step, as a replay and as a person know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepRef {
    /// Which step it is.
    pub id: StepId,
    /// Where it stood in the flow when this was made, from 1.
    pub number: usize,
}

/// The place just after a step or, by default, the start. A step that is put in there comes after the mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    after: Option<StepId>,
}

/// A flow, and the step of it that comes next.
pub struct Cursor {
    flow: Flow,
    /// One for each step, and then one for the end.
    ids: Vec<StepId>,
    /// Where each step that was taken out stood.
    removed: BTreeMap<StepId, Mark>,
    next: usize,
    /// The step that waits while an earlier one is done again.
    waiting: Option<StepId>,
    has_changed: bool,
}

impl Cursor {
    pub(crate) fn new(flow: Flow) -> Self {
        let ids = (0..=flow.steps.len()).map(StepId).collect();
        Self { flow, ids, removed: BTreeMap::new(), next: 0, waiting: None, has_changed: false }
    }

    /// The flow as it is now.
    pub fn flow(&self) -> &Flow {
        &self.flow
    }

    /// Whether a step has been put in, taken out or rewritten.
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// The step that comes next. After the last one it is the end, whose number is one more.
    pub fn here(&self) -> StepRef {
        StepRef { id: self.ids[self.next], number: self.number_at(self.next) }
    }

    /// The steps of a playbook that is run have the number of the step that runs it.
    fn number_at(&self, index: usize) -> usize {
        index + 1 - self.flow.steps.iter().take(index + 1).filter(|step| step.is_borrowed).count()
    }

    /// The steps before the next one.
    pub fn passed(&self) -> &[Step] {
        &self.flow.steps[..self.next]
    }

    /// The next step, and those after it.
    pub fn upcoming(&self) -> &[Step] {
        &self.flow.steps[self.next..]
    }

    /// Each step's id, in order.
    pub(crate) fn ids(&self) -> &[StepId] {
        &self.ids[..self.flow.steps.len()]
    }

    /// The step of this id with its number, unless it has been taken out.
    pub fn find(&self, id: StepId) -> Option<(&Step, usize)> {
        let index = self.index_of(id)?;
        Some((self.flow.steps.get(index)?, self.number_at(index)))
    }

    /// The place that is reached after so many more steps, of those that there are.
    pub fn mark(&self, ahead: usize) -> Mark {
        self.mark_at(self.next + ahead.min(self.upcoming().len()))
    }

    /// The steps from a mark up to the next one. There are none if the mark is still to come.
    pub fn since(&self, mark: Mark) -> &[Step] {
        self.passed().get(self.index_at(mark)..).unwrap_or_default()
    }

    /// The steps from the next one up to a mark. There are none once the mark is reached.
    pub fn until(&self, mark: Mark) -> &[Step] {
        self.flow.steps.get(self.next..self.index_at(mark)).unwrap_or_default()
    }

    /// Whether the next step comes after this one.
    pub fn has_passed(&self, id: StepId) -> bool {
        self.until(Mark { after: Some(id) }).is_empty()
    }

    /// Whether the next step is being done again, while a later one waits.
    pub(crate) fn is_revisiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Goes on to the step that waits, or else to the following one.
    pub(crate) fn advance(&mut self) {
        let waiting = self.waiting.take().and_then(|id| self.index_of(id));
        self.next = waiting.unwrap_or(self.next + 1).min(self.flow.steps.len());
    }

    /// Leaves out the next so many steps.
    pub(crate) fn pass_over(&mut self, count: usize) {
        self.next = (self.next + count).min(self.flow.steps.len());
    }

    /// Whether a step stands after a mark.
    pub(crate) fn is_since(&self, mark: Mark, id: StepId) -> bool {
        self.index_of(id).is_some_and(|index| index >= self.index_at(mark))
    }

    /// Goes back for one step, and from that straight on to the one that was next.
    pub(crate) fn revisit(&mut self, id: StepId) {
        if let Some(index) = self.index_of(id) {
            (self.waiting, self.next) = (Some(self.here().id), index);
        }
    }

    /// Goes back to a mark, to do the steps since then again. It never goes forward.
    pub(crate) fn rewind(&mut self, mark: Mark) {
        self.next = self.next.min(self.index_at(mark));
    }

    /// Puts a step before the next one, and makes it the next.
    pub(crate) fn insert(&mut self, step: Step) -> StepRef {
        self.ids.insert(self.next, StepId(self.ids.len() + self.removed.len()));
        self.flow.steps.insert(self.next, step);
        self.has_changed = true;
        self.here()
    }

    /// Takes a step out. If it was the next or was waiting, the one that followed it is the next.
    pub(crate) fn remove(&mut self, id: StepId) {
        let Some(index) = self.index_of(id).filter(|index| *index < self.flow.steps.len()) else { return };
        if self.waiting.take_if(|waiting| *waiting == id).is_some() {
            self.next = index;
        }
        self.next -= usize::from(index < self.next);
        self.removed.insert(id, self.mark_at(index));
        self.ids.remove(index);
        self.flow.steps.remove(index);
        self.has_changed = true;
    }

    /// Changes what a step says. It keeps its id.
    pub(crate) fn rewrite(&mut self, id: StepId, step: Step) {
        if let Some(old) = self.index_of(id).and_then(|index| self.flow.steps.get_mut(index)) {
            (*old, self.has_changed) = (step, true);
        }
    }

    fn index_of(&self, id: StepId) -> Option<usize> {
        self.ids.iter().position(|it| *it == id)
    }

    fn mark_at(&self, index: usize) -> Mark {
        Mark { after: self.ids[..index].last().copied() }
    }

    /// How many steps stand before a mark.
    fn index_at(&self, mut mark: Mark) -> usize {
        while let Some(earlier) = mark.after.and_then(|id| self.removed.get(&id)) {
            mark = *earlier;
        }
        mark.after.and_then(|id| self.index_of(id)).map_or(0, |index| index + 1)
    }
}
