//! What a run has learned, without that run's own data.

use backlot_shapes::browser::Element;

use crate::wording::whole_words;
use crate::{Description, Flow, Step, Values};

impl Description {
    /// Keeps the row or the entry that `earlier` was about, where this was found for other values.
    pub(crate) fn keep_subject_of(&mut self, earlier: &Self, changed: &[(&str, &str)]) {
        let (now, was) = (&mut self.element, &earlier.element);
        let is_of_the_thing = |name: &str, value: &str| {
            matches!(name, "href" | "address" | "value" | "blocks" | "title" | "formaction" | "aria-label")
                || value.contains(char::is_numeric) && name != "class"
                || name.starts_with("data-") && !name.starts_with("data-test")
        };
        now.attributes.retain(|name, value| !is_of_the_thing(name, value));
        now.attributes.extend(was.attributes.clone().into_iter().filter(|(name, value)| is_of_the_thing(name, value)));
        let is_named = changed.iter().any(|(old, _)| was.name.to_lowercase().contains(&old.to_lowercase()));
        if is_named || earlier.is_cell() {
            (now.name, now.text) = (was.name.clone(), was.text.clone());
        }
        (now.containers, now.selector) = (was.containers.clone(), was.selector.clone());
        (now.place.before, now.place.after) = (was.place.before.clone(), was.place.after.clone());
        (self.shared, self.one_of) = (earlier.shared.clone(), earlier.one_of.clone());
    }
}

impl Flow {
    /// This flow's steps as a run with these values has `learned` them, with the examples wherever it saw its values.
    pub fn lesson(&self, mut learned: Vec<Step>, values: &Values) -> Vec<Step> {
        let known = self.known_values();
        let example = |name: &str| known.iter().find(|it| it.name == name).and_then(|it| it.example_text());
        let pairs =
            values.open().iter().map(|(name, value)| (value, example(name).unwrap_or_else(|| format!("{{{name}}}"))));
        let mut pairs: Vec<_> =
            pairs.filter(|(value, example)| value.chars().count() > 2 && *value != example).collect();
        pairs.sort_by_key(|(value, _)| std::cmp::Reverse(value.len()));
        let scrub = |text: &mut String| {
            for (value, example) in &pairs {
                let encoded = [crate::values::escape(value), crate::values::escape(value).replace("%20", "+")];
                for value in encoded.iter().chain([*value]) {
                    let places: Vec<_> = whole_words(text, value).collect();
                    places.into_iter().rev().for_each(|place| text.replace_range(place, example));
                }
            }
        };
        for step in &mut learned {
            let is_recorded = |it: &Description| self.steps.iter().flat_map(Step::descriptions).any(|old| old == it);
            for target in step.descriptions_mut().filter(|it| !is_recorded(it)) {
                let is_named_by_value = !target.follows.is_empty();
                target.follows.values_mut().chain(target.shared.iter_mut().flatten()).for_each(scrub);
                target.one_of.iter_mut().for_each(|peers| scrub(&mut peers.key));
                texts_of(&mut target.element, is_named_by_value).for_each(scrub);
            }
            if self.steps.iter().all(|old| old.caused != step.caused || old.page != step.page) {
                let caused = &mut step.caused;
                let said = caused
                    .messages
                    .iter_mut()
                    .map(|it| &mut it.text)
                    .chain(caused.dialogs.iter_mut().map(|it| &mut it.message));
                said.chain(&mut caused.url).chain(&mut caused.downloads).chain([&mut step.page]).for_each(scrub);
            }
        }
        learned
    }

    /// How the steps of `proposed` differ from this flow's, in words.
    pub fn changes_to(&self, proposed: &[Step]) -> Vec<String> {
        let is_same = |one: &Step, other: &Step| one.action == other.action && one.target == other.target;
        let mut changes = Vec::new();
        if self.steps.len() == proposed.len() {
            for ((was, now), number) in
                self.steps.iter().zip(proposed).zip(1..).filter(|((was, now), _)| !is_same(was, now))
            {
                let both = was
                    .descriptions()
                    .zip(now.descriptions())
                    .find(|(was, now)| was != now)
                    .filter(|_| was.sets_a_field() == now.sets_a_field());
                let (before, after) =
                    both.map_or((was.summary(), now.summary()), |(was, now)| was.contrast(now, &Values::default()));
                changes.push(format!("Step {number}: {before} becomes {after}."));
            }
        } else {
            let only_in = |ours: &[Step], theirs: &[Step], how: &str| -> Vec<_> {
                let own = ours.iter().zip(1..).filter(|(step, _)| !theirs.iter().any(|other| is_same(step, other)));
                own.map(|(step, number)| format!("Step {number} {how}: {}.", step.summary())).collect()
            };
            changes = [only_in(&self.steps, proposed, "goes"), only_in(proposed, &self.steps, "is new")].concat();
        }
        let writes =
            |steps: &[Step]| steps.iter().flat_map(Step::task_writes).map(|it| it.summary()).collect::<Vec<_>>();
        let fresh: Vec<_> = writes(proposed).into_iter().filter(|it| !writes(&self.steps).contains(it)).collect();
        changes.extend((!fresh.is_empty()).then(|| format!("The task is known to send {}.", fresh.join(", "))));
        changes
    }
}

/// What an element says of the page's data. Its own name is the control's, unless a value picks it.
fn texts_of(element: &mut Element, is_named_by_value: bool) -> impl Iterator<Item = &mut String> {
    let Element { name, text, attributes, place, containers, frames, .. } = element;
    let around = containers.iter_mut().flat_map(|it| {
        let texts = it.texts.iter_mut().chain(&mut it.phrases).chain(&mut it.links).chain(it.attributes.values_mut());
        texts.chain([&mut it.name, &mut it.heading])
    });
    let is_data =
        |name: &str| matches!(name, "href" | "address" | "value" | "blocks" | "title") || name.starts_with("data-");
    let attributes = attributes.iter_mut().filter(move |(name, _)| is_data(name)).map(|(_, value)| value);
    let own = [name, text].into_iter().filter(move |_| is_named_by_value);
    let near = [&mut place.heading, &mut place.before, &mut place.after];
    around.chain(attributes).chain(own).chain(near).chain(frames.iter_mut().map(|frame| &mut frame.url))
}
