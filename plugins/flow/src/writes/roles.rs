//! Tells the writes that do a task from reads and noise, by what the demonstration showed and never by their address.

use std::collections::BTreeSet;

use backlot_shapes::browser::{Sender, Write};

use super::answer::has_content;
use super::learn::{Shown, Sighting};
use super::request::is_address_part;
use super::shape::{Carried, Expected, Role};
use crate::{Step, StepAction};

/// What a page sends later than this after an input, it may have sent by itself.
const IDLE_MS: u64 = 1500;

/// One kind of write that followed a step.
pub(super) struct Seen<'a> {
    /// The step's index.
    pub step: usize,
    pub expected: Expected,
    /// The steps whose typed or chosen values it carries.
    pub values: BTreeSet<usize>,
    /// Each with the step that gave it.
    pub carried: Vec<(usize, Carried)>,
    write: &'a Write,
    times: usize,
    /// It came at least once with no input to explain it.
    idle: bool,
    after_load: bool,
}

impl<'a> Seen<'a> {
    pub fn new(
        step: usize,
        sighting: &'a Sighting,
        expected: Expected,
        values: BTreeSet<usize>,
        carried: Vec<(usize, Carried)>,
    ) -> Self {
        let Sighting { write, after_ms, after_load } = sighting;
        Self { step, expected, values, carried, write, times: 1, idle: *after_ms > IDLE_MS, after_load: *after_load }
    }

    fn is_alike(&self, other: &Self) -> bool {
        let key = |it: &Expected| (it.method.clone(), it.url.clone(), it.operation.clone());
        let agrees = |(name, word)| other.expected.words.get(name).is_none_or(|its| its == word);
        key(&self.expected) == key(&other.expected) && self.expected.words.iter().all(agrees)
    }

    /// Whether it is an earlier write of its step over again. While a field is typed in, each has more of the value.
    pub fn repeats(&self, earlier: &Self, is_field: bool) -> bool {
        let is_growing = is_field && self.write.url == earlier.write.url && self.values.contains(&self.step);
        let is_growing = is_growing && self.expected.fields == earlier.expected.fields;
        is_growing && self.write.operation == earlier.write.operation
            || self.is_alike(earlier) && earlier.carried.iter().all(|place| self.carried.contains(place))
    }

    pub fn absorb(&mut self, earlier: &Self) {
        self.times += 1;
        self.idle |= earlier.idle;
    }

    fn was_refused(&self) -> bool {
        self.write.response.as_ref().is_some_and(|response| response.status >= 400)
    }
}

/// Whether the values in a write of this role are checked.
pub(super) fn is_checked(role: Role) -> bool {
    matches!(role, Role::Task | Role::Aside)
}

/// Whether a write is one that GraphQL itself calls a read.
pub(super) fn is_query(write: &Write) -> bool {
    write.operation.split(' ').next() == Some("query")
}

pub(super) fn assign(steps: &[Step], shown: &[Shown], seen: &mut [Seen]) {
    let roles: Vec<_> = seen.iter().map(|it| own_role(steps, shown, seen, it)).collect();
    seen.iter_mut().zip(roles).for_each(|(it, role)| it.expected.role = role);
    let upkeep: Vec<_> = seen.iter().map(|it| it.expected.role == Role::Task && is_upkeep(steps, seen, it)).collect();
    if seen.iter().zip(&upkeep).any(|(it, is_upkeep)| it.expected.role == Role::Task && !is_upkeep) {
        seen.iter_mut()
            .zip(upkeep)
            .filter(|(_, is_upkeep)| *is_upkeep)
            .for_each(|(it, _)| it.expected.role = Role::Aside);
    }
    let tasks = || seen.iter().filter(|it| it.expected.role == Role::Task);
    let is_lesser = |it: &Seen| {
        let step = &steps[it.step];
        let (own, mut later) = (weight(seen, it), tasks().filter(|other| other.step > it.step));
        let outweighed = tasks().any(|other| other.step == it.step && weight(seen, other) > own.max(Weight::Single))
            || own == Weight::Recurring && tasks().any(|other| weight(seen, other) > own && other.step == it.step);
        let is_button = step.target.as_ref().is_some_and(|target| {
            target.element.role == "button" && target.element.state.expanded.is_none() || step.submits()
        });
        match own {
            Weight::Sure if step.sets_a_field() && !matches!(step.action, StepAction::Upload { .. }) => {
                let is_draft_of =
                    |other: &Seen| !steps[other.step].sets_a_field() && it.values.is_subset(&other.values);
                !it.values.is_empty() && later.any(is_draft_of)
            }
            // It only names what was opened, as a lock or a note of the visit does, and a later write changes that.
            Weight::Sure if !is_button && !is_command(it.write) && !step.submits() => {
                let only_names = it.carried.iter().all(|(_, place)| is_address_part(&place.field));
                only_names && !it.values.is_empty() && later.any(|other| it.values.is_subset(&other.values))
            }
            Weight::Sure => false,
            Weight::Elsewhere => outweighed,
            Weight::Single | Weight::Recurring => outweighed || !is_button && later.next().is_some(),
        }
    };
    let lesser: Vec<_> = seen.iter().map(|it| it.expected.role == Role::Task && is_lesser(it)).collect();
    seen.iter_mut().zip(lesser).filter(|(_, is_lesser)| *is_lesser).for_each(|(it, _)| it.expected.role = Role::Aside);
}

/// Whether a write keeps the page's own state, such as its layout: it goes to one address after several steps, at least
/// once with no input to explain it, and never with a value or a row.
fn is_upkeep(steps: &[Step], seen: &[Seen], it: &Seen) -> bool {
    let key = |it: &Seen<'_>| (it.write.method.clone(), it.write.url.clone(), it.write.operation.clone());
    let all: Vec<_> = seen.iter().filter(|other| key(other) == key(it)).collect();
    let is_uncaused = |other: &&Seen| other.idle || other.after_load || is_typing(&steps[other.step]);
    let is_script_command = is_command(it.write) && it.write.sender == Sender::Script;
    let recurs = all.iter().any(|other| other.step != it.step) && all.iter().any(is_uncaused);
    is_script_command && recurs && all.iter().all(|other| other.carried.is_empty())
}

/// How surely a write is the task's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// It carries nothing, and other steps sent it too.
    Recurring,
    /// It carries nothing.
    Single,
    /// It carries something, but as a beacon or to another site.
    Elsewhere,
    /// It carries something to the site, or its method or its form says that it changes something.
    Sure,
}

fn weight(seen: &[Seen], it: &Seen) -> Weight {
    let is_direct = it.write.own_site && it.write.sender != Sender::Beacon;
    match it.carried.is_empty() {
        _ if is_command(it.write) => Weight::Sure,
        false if is_direct => Weight::Sure,
        false => Weight::Elsewhere,
        true if seen.iter().any(|other| other.step != it.step && other.is_alike(it)) => Weight::Recurring,
        true => Weight::Single,
    }
}

/// Whether a write's very kind says that it changes something.
pub(super) fn is_command(write: &Write) -> bool {
    write.method != "POST" || write.sender == Sender::Form || write.operation.starts_with("mutation")
}

/// The role that a write has by itself, before it is weighed against the others.
fn own_role(steps: &[Step], shown: &[Shown], seen: &[Seen], it: &Seen) -> Role {
    // A single-page app may fetch the view behind a link by POST.
    let fills_view = steps[it.step].follows_a_link() && !is_command(it.write) && it.write.sender == Sender::Script;
    if is_query(it.write) || is_search(steps, shown, it) || fills_view && it.values.is_empty() {
        return Role::Read;
    }
    let alike = || seen.iter().filter(|other| other.is_alike(it) && other.values.is_empty());
    let on_load = |other: &Seen| other.after_load || matches!(steps[other.step].action, StepAction::Navigate { .. });
    let uncaused = |other: &Seen| other.idle || steps[other.step].only_looks() || is_typing(&steps[other.step]);
    let recurs = alike().map(|other| other.times).sum::<usize>() > 1 && alike().any(uncaused);
    let is_own_doing = it.values.is_empty() && (alike().any(on_load) || recurs);
    let is_direct = it.write.own_site && it.write.sender != Sender::Beacon;
    // A row's own button is no heartbeat, however often it was pressed.
    let is_about_row = !on_load(it) && it.carried.iter().any(|(giver, _)| *giver == it.step);
    match (is_own_doing && !is_about_row, is_command(it.write)) {
        (true, false) if it.write.sender == Sender::Script && on_load(it) && has_content(it.write) => Role::Read,
        (true, false) => Role::Background,
        (true, true) if on_load(it) && it.write.sender != Sender::Form => Role::Aside,
        _ if it.was_refused() => Role::Aside,
        (_, false) if !is_direct && it.carried.is_empty() => Role::Aside,
        _ => Role::Task,
    }
}

fn is_typing(step: &Step) -> bool {
    matches!(step.action, StepAction::Type { .. })
}

/// Whether a POST fetched what was looked for. One sign is the control, and the other what came of it.
fn is_search(steps: &[Step], shown: &[Shown], it: &Seen) -> bool {
    let (Some(&giver), 1, "POST") = (it.values.first(), it.values.len(), it.write.method.as_str()) else {
        return false;
    };
    let next = steps.get(it.step + 1).and_then(|step| step.target.as_ref());
    let picks_option = it.step == giver && next.is_some_and(|target| target.element.role == "option");
    let is_search_field = shown[giver].inputs.iter().any(|input| input.is_search) && is_typing(&steps[giver]);
    // A suggestion box may well be a field of a form that is then saved.
    let is_box = steps[giver].target.as_ref().is_some_and(|target| target.element.role == "combobox");
    let is_prompt = it.step == giver || it.step == giver + 1 && !is_box && shown[it.step].inputs.is_empty();
    let lists = it.write.response.as_ref().is_some_and(|answer| answer.fields.iter().any(|it| it.name.contains('[')));
    let picks_row = shown.get(it.step + 1).is_some_and(|next| next.inputs.iter().any(|input| !input.is_value()));
    let is_mutation = it.write.operation.starts_with("mutation");
    !is_mutation && (picks_option || is_search_field && is_prompt) && has_content(it.write) && (lists || picks_row)
}
