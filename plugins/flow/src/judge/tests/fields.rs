use backlot_shapes::browser::{Choice, Outcome};

use super::*;
use crate::Description;
use crate::fixtures::{button, changed, field, inside};
use crate::judge::fields::{Filled, option_label, other_default_button};

fn holding(value: &str) -> Element {
    changed(field("City"), |it| (it.reference, it.state.value) = ("e1".into(), Some(value.into())))
}

fn list(options: &[(&str, &str)]) -> Element {
    let choice =
        |&(label, value): &(&str, &str)| Choice { label: label.into(), value: value.into(), ..Choice::default() };
    changed(field("Plan"), |it| it.state.options = options.iter().map(choice).collect())
}

#[test]
fn a_field_is_undone_when_it_is_emptied_or_reset_but_not_when_it_is_formatted() {
    let outcome = Outcome { element: Some(holding("Oslo")), value: Some("rome".into()), ..Outcome::default() };
    let filled = Filled::new(&outcome).unwrap();
    assert_eq!(
        ["", "Oslo", "rome", "Rome, IT"].map(|now| filled.is_undone(&[holding(now)])),
        [true, true, false, false]
    );
    assert!(!filled.is_undone(&[changed(holding(""), |it| it.reference = "e2".into())]));
    assert!(filled.has_become_tag("Cities: Rome ×") && !filled.has_become_tag("Cities: Romeo ×"));
}

#[test]
fn a_reworded_option_is_known_by_its_stem_or_a_telling_value() {
    let was = Description::from(&list(&[("Free", "1"), ("Pro", "pro")]));
    let label = |label, now: &[_]| option_label(label, Some(&was), Some(&list(now))).ok();
    assert_eq!(label("Pro", &[("Pro Plus ($20)", "a"), ("Pro ($10)", "b")]), Some("Pro ($10)".into()));
    assert_eq!(label("Pro", &[("Business", "pro")]), Some("Business".into()));
    assert_eq!(label("Free", &[("Trial", "1")]), None);
    assert_eq!(label("Pro", &[("Free", "1"), ("Pro Plus", "plus")]), None);
    assert_eq!(label("Pro", &[("Pro (monthly)", "a"), ("Pro (yearly)", "b")]), None);
}

#[test]
fn enter_sets_off_the_forms_first_button() {
    let [draft, publish] =
        ["Save draft", "Publish"].map(|it| inside("form", "", changed(button(it), |it| it.submits = true)));
    let (recorded, title) = (Description::from(&draft), inside("form", "", field("Title")));
    let other = |buttons: [&Element; 2]| {
        other_default_button(&recorded, &title, &buttons.map(Clone::clone), &values(&[]), false).cloned()
    };
    assert_eq!((other([&draft, &publish]), other([&publish, &draft])), (None, Some(publish)));

    let reworded = [changed(draft, |it| it.name = "Entwurf speichern".into())];
    let is_other = |can_vouch| other_default_button(&recorded, &title, &reworded, &values(&[]), can_vouch).is_some();
    assert_eq!([false, true].map(is_other), [true, false]);
}
