//! Learns, from a task that was done, the writes of each step and which fields carried what.

use std::collections::BTreeSet;

use backlot_shapes::browser::{Stage, Write};

use super::answer;
use super::check::{is_ticked, stranger};
use super::compare::{is_weak, normal, truth};
use super::input::{Input, PICK, Sort, TICK, last_word};
use super::request::{Request, is_address_part};
use super::roles::{self, Seen};
use super::shape::{Carried, Expected, Form};
use crate::{Step, StepAction};

/// The most writes that a step keeps, and the most fields that one value is followed in.
const MOST_WRITES: usize = 20;
const MOST_PLACES: usize = 8;
/// How long after an input a page may well save it.
const LATE_MS: u64 = 3000;

/// A write, as it followed a step.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// The write, with its answer.
    pub write: Write,
    /// How long after the step's input it began.
    pub after_ms: u64,
    /// It came from a document that was loaded after that input.
    pub after_load: bool,
}

impl Sighting {
    /// A write that followed the input which `began` at this Unix time, in milliseconds.
    pub fn new(write: &Write, began: u64) -> Self {
        Self { write: write.clone(), after_ms: write.time.saturating_sub(began), after_load: write.loaded > began }
    }
}

/// What was seen of one step.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// What it gave.
    pub inputs: Vec<Input>,
    /// What the page sent from then until the next step.
    pub sightings: Vec<Sighting>,
}

/// All the writes of a demonstration.
#[derive(Clone, Debug, Default)]
pub struct Watched {
    /// Oldest first.
    pub writes: Vec<Write>,
    /// When the watching ended, in Unix milliseconds.
    pub ended: u64,
}

impl Watched {
    /// Has steps with literal values, which `began` at these Unix times, [`learn`] their writes.
    pub fn teach_by_time(&self, steps: &mut [Step], began: &[u64]) {
        let shown = |(step, sightings): (&Step, _)| {
            let mut step = step.clone();
            step.restate();
            Shown { inputs: Input::shown(&step), sightings }
        };
        let shown: Vec<_> = steps.iter().zip(self.by_step(began)).map(shown).collect();
        self.teach(steps, &shown, began.last().copied().unwrap_or_default());
    }

    /// The writes that followed each of the inputs that `began` at these times.
    pub(crate) fn by_step(&self, began: &[u64]) -> Vec<Vec<Sighting>> {
        let mut sightings = vec![Vec::new(); began.len()];
        for write in &self.writes {
            if let Some(index) = began.iter().rposition(|time| *time <= write.time) {
                sightings[index].push(Sighting::new(write, began[index]));
            }
        }
        sightings
    }

    /// A last step that had sent nothing when the watching ended may have been about to. That is left to a run.
    pub(crate) fn teach(&self, steps: &mut [Step], shown: &[Shown], last_input: u64) {
        learn(steps, shown);
        let was_cut_short = self.ended.saturating_sub(last_input) < LATE_MS;
        // A page that was opened and then read has done what it was going to.
        let ends_reading = steps.last().is_some_and(Step::reads_data);
        let is_over = |step: &Step| ends_reading && (step.target.is_none() || step.caused.url.is_some());
        let last = steps.iter_mut().rfind(|step| !step.reads_data());
        if let Some(last) = last.filter(|it| was_cut_short && it.task_writes().next().is_none() && !is_over(it)) {
            last.writes = None;
        }
    }
}

/// Gives each step its `writes` and its `carried`, in place of what it had.
pub fn learn(steps: &mut [Step], shown: &[Shown]) {
    let mut seen: Vec<Seen> = Vec::new();
    for (index, Shown { sightings, .. }) in shown.iter().enumerate() {
        // The last of several alike is the one with the whole value, or the retry that was accepted.
        let (first, mut kept) = (seen.len(), Vec::<Seen>::new());
        for sighting in sightings.iter().rev().filter(|it| it.write.stage != Stage::Dropped) {
            let now = see(steps, shown, index, sighting, &seen[..first]);
            let is_full = kept.len() == MOST_WRITES;
            match kept.iter_mut().find(|later| later.repeats(&now, steps[index].sets_a_field())) {
                Some(later) => later.absorb(&now),
                None if !is_full => kept.push(now),
                None => {}
            }
        }
        seen.extend(kept.into_iter().rev());
    }
    // A page names the tab or the record that it shows in its reads and its notes too, so that is no sign of a task.
    let set_aside = |it: &mut Seen| it.carried.extract_if(.., |(_, place)| place.of == PICK).collect::<Vec<_>>();
    let picked: Vec<_> = seen.iter_mut().map(set_aside).collect();
    roles::assign(steps, shown, &mut seen);
    seen.iter_mut().zip(picked).for_each(|(it, picked)| it.carried.extend(picked));
    steps.iter_mut().for_each(|step| (step.writes, step.carried) = (Some(Vec::new()), Vec::new()));
    for (Seen { step, expected, carried, .. }, id) in seen.into_iter().zip(1..) {
        for (giver, place) in carried.into_iter().filter(|_| roles::is_checked(expected.role)) {
            steps[giver].carried.push(Carried { write: id, ..place });
        }
        steps[step].writes.get_or_insert_default().push(Expected { id, ..expected });
    }
}

fn see<'a>(steps: &[Step], shown: &[Shown], index: usize, sighting: &'a Sighting, earlier: &[Seen]) -> Seen<'a> {
    let request = Request::new(&sighting.write);
    let inputs =
        || shown[..=index].iter().enumerate().flat_map(|(giver, it)| it.inputs.iter().map(move |it| (giver, it)));
    let mut found: Vec<_> = inputs().map(|(giver, input)| (giver, input, places(&request, input))).collect();
    let claimed: BTreeSet<_> =
        found.iter().flat_map(|it| &it.2).filter(|it| it.named).map(|it| it.field.clone()).collect();
    let picked: Vec<_> = found.iter().filter(|it| !it.1.is_value()).map(|it| (it.0, it.2.clone())).collect();
    for (giver, input, places) in &mut found {
        let has_left = steps[*giver..index].iter().any(|step| step.caused.url.is_some());
        let was_sent = earlier.iter().any(|it| it.carried.iter().any(|(step, _)| step == giver));
        let has_name = places.iter().any(|place| place.named);
        // What was searched for goes on as the row that it found.
        let is_picked = |place: &Carried| {
            let later = picked.iter().filter(|(step, _)| step > giver).flat_map(|(_, places)| places);
            input.is_value() && later.into_iter().any(|it| it.field == place.field && it.form == place.form)
        };
        places.retain_mut(|place| {
            let is_sure = !input.readings.iter().any(|(of, value)| *of == place.of && is_weak(value));
            let is_near = match input.sort {
                // The page's number is no id of the site's, and a small one is easily some other id too.
                Sort::Picked if matches!(steps[*giver].action, StepAction::Navigate { .. }) => {
                    is_address_part(&place.field)
                }
                Sort::Picked => {
                    *giver == index || is_address_part(&place.field) || last_word(&place.field).ends_with("id")
                }
                _ => !has_name && !was_sent && !has_left && !is_address_part(&place.field),
            };
            let is_filter = has_left && (input.sort == Sort::Chosen || input.is_search);
            let is_taken = claimed.contains(&place.field) || is_picked(place);
            // What was searched for may have been only a part of the name in an address.
            if is_filter && is_sure && !is_taken && is_address_part(&place.field) {
                place.form = Form::Derived;
                return true;
            }
            place.named && !is_picked(place) || !is_taken && !is_filter && (is_sure || is_near)
        });
        // Text that is made of a value, or that quotes it, says less than the value itself.
        for lesser in [|form: &Form| *form == Form::Derived, |form: &Form| matches!(form, Form::Within { .. })] {
            if places.iter().any(|place| !lesser(&place.form)) {
                places.retain(|place| !lesser(&place.form));
            }
        }
        places.sort_by_key(|place| !place.named);
        places.truncate(MOST_PLACES);
    }
    found.retain(|(_, _, places)| !places.is_empty());
    let given: Vec<_> = found.iter().map(|it| it.1).collect();
    for (giver, input, places) in &mut found {
        let is_of_a_row =
            shown[*giver].inputs.iter().any(|it| !it.is_value()) && matches!(input.sort, Sort::Tick(_) | Sort::Picked);
        places
            .iter_mut()
            .for_each(|place| place.alone = is_of_a_row && stranger(&request, &place.field, &given).is_none());
    }
    let is_carried = |field: &str| found.iter().flat_map(|it| &it.2).any(|place| place.field == field);
    let is_value = |field: &str, word: &str| {
        let mut values = found.iter().flat_map(|it| &it.1.readings).map(|(_, value)| normal(value));
        let is_whole = |place: &Carried| place.field == field && !matches!(place.form, Form::Within { .. });
        found.iter().flat_map(|it| &it.2).any(is_whole)
            || is_carried(field) && values.any(|value| normal(word).contains(&value) || value.contains(&normal(word)))
    };
    let expected = Expected {
        method: sighting.write.method.clone(),
        url: request.pattern(is_carried),
        operation: sighting.write.operation.clone(),
        after_ms: sighting.after_ms,
        fields: request.names(),
        words: request.words(is_value),
        answer: answer::shape(&sighting.write),
        ..Expected::default()
    };
    let values = found.iter().filter(|it| it.1.is_value()).map(|it| it.0).collect();
    let mut carried: Vec<_> =
        found.into_iter().flat_map(|(giver, _, places)| places.into_iter().map(move |place| (giver, place))).collect();
    carried.dedup();
    Seen::new(index, sighting, expected, values, carried)
}

/// Every field that holds an input, whether by chance or not.
fn places(request: &Request, input: &Input) -> Vec<Carried> {
    if let Sort::Tick(checked) = input.sort {
        return tick_place(request, input, checked).into_iter().collect();
    }
    let mut places = Vec::<Carried>::new();
    for (field, content) in &request.fields {
        // An option's value outlasts its label.
        let mut readings = input.readings.iter().filter(|(_, value)| !value.is_empty() || input.is_named(field));
        let found = readings.find_map(|(of, value)| {
            let is_loose =
                |form: &Form| is_weak(value) && *form != Form::Whole && field != "body" && !input.is_named(field);
            // A row has many texts, and one of them is easily near some number or date.
            let is_far = |form: &Form| !input.is_value() && matches!(form, Form::Scaled { .. } | Form::Date { .. });
            let form = content.form_of(value).filter(|form| !is_loose(form) && !is_far(form))?;
            // "dhl" is the code of the option "DHL", and another option's code need not be its label.
            let is_code = input.sort == Sort::Chosen && form == Form::Whole && content.raw.trim() != value.trim();
            Some((of, if is_code && value.contains(char::is_alphabetic) { Form::Derived } else { form }))
        });
        if let Some((of, form)) = found.filter(|_| places.iter().all(|place| place.field != *field)) {
            let item =
                input.readings.iter().find_map(|(_, value)| content.item_of(value)).map(|it| (it, content.items()));
            let (item, named) = (item.filter(|_| matches!(form, Form::Within { .. })), input.is_named(field));
            places.push(Carried { write: 0, field: field.clone(), of: (*of).into(), form, named, item, alone: false });
        }
    }
    places
}

/// Any field may say yes or no, so a tick is known by its name, or by being the only one.
fn tick_place(request: &Request, input: &Input, checked: bool) -> Option<Carried> {
    let place = |field: &str, form, named| Carried {
        write: 0,
        field: field.into(),
        of: TICK.into(),
        form,
        named,
        ..Carried::default()
    };
    let mut named = request.fields.iter().filter(|(name, _)| input.is_named(name));
    if let Some((field, _)) = named.next() {
        let held: Vec<_> = request.named(field).collect();
        let is_plain = held.iter().all(|it| truth(&it.raw).is_some()) || checked;
        let agrees = is_ticked(&held, &input.readings[0].1, &Form::Whole) == Some(checked);
        return (agrees && is_plain).then(|| place(field, Form::Whole, true));
    }
    let states = request.fields.iter().flat_map(|(field, content)| {
        let forms = [true, false].map(|state| Some((state, content.form_of(&state.to_string())?)));
        let is_told = move |form: &Form| *form == Form::Whole || field == "body";
        forms
            .into_iter()
            .flatten()
            .filter(move |(_, form)| is_told(form))
            .map(move |(state, form)| (field, state, form))
    });
    match &states.collect::<Vec<_>>()[..] {
        [(field, state, form)] if *state == checked => Some(place(field, form.clone(), false)),
        _ => None,
    }
}
