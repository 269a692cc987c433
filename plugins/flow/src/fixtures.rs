//! Elements for the tests, as the host would describe them.

use backlot_shapes::browser::{Container, Element, Place, State};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn button(name: &str) -> Element {
    let selector = vec![format!("#{}", name.replace(' ', "-"))];
    Element {
        role: "button".into(),
        tag: "button".into(),
        name: name.into(),
        text: name.into(),
        selector,
        ..Element::default()
    }
}

pub fn field(label: &str) -> Element {
    let state = State { editable: true, ..State::default() };
    Element {
        role: "textbox".into(),
        tag: "input".into(),
        label: label.into(),
        text: String::new(),
        state,
        ..button(label)
    }
}

pub fn secret(label: &str, kind: &str) -> Element {
    let mut field = field(label);
    field.state.secret = Some(kind.into());
    field
}

pub fn under(heading: &str, mut element: Element) -> Element {
    element.place.heading = heading.into();
    element
}

pub fn link(name: &str, href: &str) -> Element {
    with("href", href, Element { role: "link".into(), tag: "a".into(), ..button(name) })
}

pub fn with(attribute: &str, value: &str, mut element: Element) -> Element {
    element.attributes.insert(attribute.into(), value.into());
    element
}

/// Puts a container around those that the element has.
pub fn inside(kind: &str, name: &str, mut element: Element) -> Element {
    element.containers.push(Container { kind: kind.into(), name: name.into(), ..Container::default() });
    element
}

pub fn changed(mut element: Element, change: impl FnOnce(&mut Element)) -> Element {
    change(&mut element);
    element
}

/// A table with a button of this name in each row.
pub fn rows(name: &str, rows: &[Vec<String>]) -> Vec<Element> {
    let row = |(index, texts): (usize, &Vec<String>)| {
        let place = Place { twins: rows.len() as u32 - 1, index: index as u32, ..Place::default() };
        let containers = vec![Container { kind: "row".into(), texts: texts.clone(), ..Container::default() }];
        let mut element =
            Element { place, containers, selector: vec![format!("tr:nth-of-type({index})")], ..button(name) };
        element.bounds.y = index as f64 * 30.0;
        element
    };
    rows.iter().enumerate().map(row).collect()
}
