//! Whether a write carries the values that it should.

use super::compare::{Content, is_weak, normal, truth};
use super::input::{Input, Sort};
use super::request::{Request, is_address_part};
use super::shape::{Carried, Form};

/// What a write does with one input.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Finding {
    /// It carries it, as far as that can be known.
    Right,
    /// It carries what the control holds while it is still being set.
    Early,
    /// It does not, as this says.
    Wrong(String),
}

/// Checks an input against the places where a write carried it. `others` are the run's other inputs.
pub(super) fn check(request: &Request, input: &Input, places: &[&Carried], others: &[&Input], is_set: bool) -> Finding {
    let places: Vec<_> = places.iter().filter(|place| input.readings.iter().any(|(of, _)| *of == place.of)).collect();
    let is_right = |place: &Carried| carries(request, input, place);
    let is_stale = |place: &Carried| {
        let example = stale_example(input, others);
        example.is_some_and(|example| request.named(&place.field).any(|it| it.holds(example, &place.form)))
    };
    let known: Vec<_> = places.iter().filter(|place| place.form != Form::Derived).collect();
    let named_fault = known.iter().find(|place| place.named && !is_right(place));
    // Without a name to go by, one of the fields may have held the example by chance.
    let none_right = || known.first().filter(|_| !known.iter().any(|place| is_right(place)));
    let fault = named_fault.or_else(none_right).copied();
    let fault = fault.or_else(|| places.iter().find(|place| is_displaced(request, input, place, others)));
    let Some(place) = fault.or_else(|| places.iter().find(|place| !is_right(place) && is_stale(place))) else {
        return Finding::Right;
    };
    let held: Vec<_> = request.named(&place.field).collect();
    let is_before = |it: &&Content| input.before.as_ref().is_some_and(|before| it.holds(before, &place.form));
    let is_typing = |it: &&Content| input.sort == Sort::Typed && it.is_on_the_way_to(&input.readings[0].1, &place.form);
    if !is_set && held.iter().any(|it| is_typing(it) && !is_stale(place) || is_before(it)) {
        return Finding::Early;
    }
    Finding::Wrong(mismatch(request, input, &place.field))
}

/// Where several fields have one name: what one of them holds that stands for none of these inputs.
pub(super) fn stranger<'a>(request: &'a Request, field: &'a str, inputs: &[&Input]) -> Option<&'a str> {
    let held: Vec<_> = request.named(field).filter(|it| !it.raw.is_empty() && truth(&it.raw) != Some(false)).collect();
    let is_given =
        |it: &Content| inputs.iter().flat_map(|input| &input.readings).any(|(_, value)| it.form_of(value).is_some());
    held.iter().find(|it| held.len() > 1 && !is_given(it)).map(|it| it.raw.as_str())
}

/// Whether a write has an input's value anywhere, where that could be no coincidence.
pub(super) fn mentions(request: &Request, input: &Input) -> bool {
    let is_in = |value: &str, name: &str, content: &Content| {
        (!is_weak(value) || input.is_named(name)) && !value.is_empty() && content.form_of(value).is_some()
    };
    let readings = || input.readings.iter().map(|(_, value)| value);
    request.fields.iter().any(|(name, content)| readings().any(|value| is_in(value, name, content)))
}

/// For a write of which nothing was learned: what is wrong if it has the recorded example, and not the run's value.
pub(super) fn stale(request: &Request, input: &Input, others: &[&Input]) -> Option<String> {
    let example = stale_example(input, others).filter(|_| !mentions(request, input))?;
    let is_stale = |name: &str, content: &Content| match content.form_of(example) {
        Some(Form::Whole) => !is_address_part(name),
        Some(Form::Within { .. }) => name == "body" || input.is_named(name),
        _ => false,
    };
    let (name, _) = request.fields.iter().find(|(name, content)| is_stale(name, content))?;
    Some(mismatch(request, input, name))
}

/// Whether another of the run's values has taken an input's place in a list, as when two are swapped.
fn is_displaced(request: &Request, input: &Input, place: &Carried, others: &[&Input]) -> bool {
    let Some(((item, of), list)) = place.item.zip(request.named(&place.field).next()) else { return false };
    let item_of = |input: &Input| input.readings.iter().find_map(|(_, value)| list.item_of(value));
    let is_moved = input.is_value() && item_of(input).is_some_and(|own| own != item);
    is_moved && list.items() == of && others.iter().any(|other| item_of(other) == Some(item))
}

/// The recorded example, unless the run has given that to another control.
fn stale_example<'a>(input: &'a Input, others: &[&Input]) -> Option<&'a str> {
    let mut given = others.iter().flat_map(|other| &other.readings);
    input.example.as_deref().filter(|example| given.all(|(_, value)| !normal(value).contains(&normal(example))))
}

fn carries(request: &Request, input: &Input, place: &Carried) -> bool {
    let held: Vec<_> = request.named(&place.field).collect();
    if let Sort::Tick(checked) = input.sort {
        return is_ticked(&held, &input.readings[0].1, &place.form) == Some(checked);
    }
    let values = || input.readings.iter().map(|(_, value)| value.as_str());
    match &held[..] {
        // A new release may call the field something else. Pages leave out a field that is empty.
        [] => mentions(request, input) || values().any(str::is_empty),
        [one] => values().any(|value| one.holds(value, &place.form)),
        // Lines become blocks, and tags become a list.
        several => values().any(|value| {
            let mut pieces = value.split(['\n', ',']).filter(|piece| !piece.trim().is_empty()).peekable();
            let is_held = |text: &str| several.iter().any(|it| it.holds(text, &place.form));
            is_held(value) || pieces.peek().is_some() && pieces.all(is_held)
        }),
    }
}

/// Whether the fields of a tick's name say that it is ticked. A form leaves out one that is not.
pub(super) fn is_ticked(held: &[&Content], value: &str, form: &Form) -> Option<bool> {
    if let Form::Within { .. } = form {
        return [true, false].into_iter().find(|state| held.iter().any(|it| it.holds(&state.to_string(), form)));
    }
    let is_plain = truth(value).is_some();
    Some(held.iter().any(|it| it.raw == value || truth(&it.raw) == Some(true) && (is_plain || it.raw == "true")))
}

fn mismatch(request: &Request, input: &Input, field: &str) -> String {
    let held: Vec<_> = request.named(field).filter(|it| !it.raw.is_empty()).take(3).collect();
    let held = match (&held[..], &request.write.unread) {
        ([], Some(why)) => format!("it could not be read ({})", why.trim_end_matches('.')),
        ([], None) => "it holds nothing".into(),
        _ => {
            format!("it holds {}", held.iter().map(|it| format!("\"{:.200}\"", it.raw)).collect::<Vec<_>>().join(", "))
        }
    };
    let place = if is_address_part(field) { "a part of its address".into() } else { format!("its field \"{field}\"") };
    format!("{place} should hold {}, and {held}", input.summary())
}
