//! What can be worked out from where a picture's texts stand: its lines, a ring that cuts none, and its subject.

use backlot_sdk::browser::{Contents, Rect, ShownElement, Word};

/// How far a ring's outer edge stands from its target, where there is room.
pub const RING_REACH: f64 = 8.0;

const WIDEST_PANEL: f64 = 560.0;

pub fn joined<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    words.into_iter().map(|word| word.text.as_str()).collect()
}

pub fn bounding(areas: impl IntoIterator<Item = Rect>) -> Option<Rect> {
    areas.into_iter().reduce(Rect::union)
}

/// How much of an area another covers, from 0 to 1.
pub fn share(area: Rect, covering: Rect) -> f64 {
    area.intersection(covering).map_or(0.0, |common| common.width * common.height / (area.width * area.height))
}

/// A box for each line that these words stand in.
pub fn lines_of<'a>(words: impl IntoIterator<Item = &'a Word>) -> Vec<Rect> {
    let mut lines: Vec<Rect> = Vec::new();
    for bounds in words.into_iter().filter_map(|word| word.bounds) {
        let goes_on = |line: &&mut Rect| {
            let apart = (bounds.x - line.right()).max(line.x - bounds.right());
            (bounds.center().y - line.center().y).abs() < bounds.height / 2.0 && apart < 1.5 * bounds.height
        };
        match lines.last_mut().filter(goes_on) {
            Some(line) => *line = line.union(bounds),
            None => lines.push(bounds),
        }
    }
    lines
}

/// An element, and those that hold it.
pub fn outwards(contents: &Contents, element: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(element), |place| contents.elements[*place].parent)
}

/// The element of a text's first word in view, and those that hold it.
fn around<'a>(contents: &'a Contents, words: &[Word]) -> impl Iterator<Item = &'a ShownElement> + use<'a> {
    let first = words.iter().find(|word| word.bounds.is_some()).map(|word| word.element);
    first.into_iter().flat_map(|element| outwards(contents, element)).map(|place| &contents.elements[place])
}

pub fn is_field(tag: &str) -> bool {
    matches!(tag, "input" | "textarea" | "select")
}

/// The lines of text, and the pictures that are small enough to be taken in at a glance.
pub fn things(contents: &Contents) -> Vec<Rect> {
    let narrowed = |words: &Vec<Word>| match (&words[..], contents.elements.get(words[0].element)) {
        // What a field holds fills only the start of its box.
        ([Word { text, bounds: Some(bounds), .. }], Some(element)) if is_field(&element.tag) => {
            vec![Rect { width: bounds.width.min(text.chars().count() as f64 * element.font_size * 0.6), ..*bounds }]
        }
        _ => lines_of(words),
    };
    let figures = contents.elements.iter().filter(|element| element.is_figure).filter_map(|element| element.bounds);
    contents.texts.iter().flat_map(narrowed).chain(figures.filter(|it| it.width.max(it.height) < 320.0)).collect()
}

/// The outer edge of a ring around a target, which on each side stops short of what stands there.
pub fn ring(target: Rect, things: &[Rect]) -> Rect {
    let beside =
        things.iter().filter(|it| share(**it, target) < 0.5 && it.intersection(target.grown(RING_REACH)).is_some());
    let mut room = [RING_REACH; 4];
    for thing in beside {
        let gaps =
            [target.x - thing.right(), target.y - thing.bottom(), thing.x - target.right(), thing.y - target.bottom()];
        let side = (0..4).max_by(|one, other| gaps[*one].total_cmp(&gaps[*other])).unwrap_or_default();
        room[side] = room[side].min(gaps[side].max(0.0));
    }
    // Opposite sides agree, so that the target stays in the middle.
    let (across, down) = (room[0].min(room[2]), room[1].min(room[3]));
    Rect {
        x: target.x - across,
        y: target.y - down,
        width: target.width + 2.0 * across,
        height: target.height + 2.0 * down,
    }
}

/// Where a small screen should look when a step has no target: at a message, or else at the largest text. It is as
/// wide as the panel that this heads, as that of a login.
pub fn subject(contents: &Contents) -> Option<Rect> {
    let weight = |words: &&Vec<Word>| {
        let has_role = |roles: &[&str]| {
            around(contents, words).any(|it| {
                roles.contains(&it.tag.as_str())
                    || it.attributes.get("role").is_some_and(|role| roles.contains(&role.as_str()))
            })
        };
        let size = around(contents, words).next().map_or(0, |element| element.font_size as u32);
        (
            has_role(&["alert", "status", "dialog"]),
            !has_role(&["header", "banner", "nav", "navigation", "footer"]),
            size,
        )
    };
    let sayings =
        contents.texts.iter().filter(|words| joined(*words).chars().filter(|c| c.is_alphabetic()).count() > 2);
    let words = sayings.rev().max_by_key(weight)?;
    let text = bounding(lines_of(words))?;
    let panel = around(contents, words).filter_map(|it| it.bounds).take_while(|it| it.width <= WIDEST_PANEL).last();
    Some(panel.map_or(text, |panel| Rect { x: panel.x, width: panel.width, ..text }))
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Elements by their parent, `tag#id` or `tag.class`, and text. Each text has a line of its own, 20 pixels high, and
    /// each character is 10 wide.
    pub fn page(elements: &[(Option<usize>, &str, &str)]) -> Contents {
        let mut contents = Contents::default();
        for (place, (parent, name, text)) in elements.iter().enumerate() {
            let (tag, rest) = name.split_at(name.find(['#', '.']).unwrap_or(name.len()));
            let attribute = rest
                .get(1..)
                .map(|it| (if rest.starts_with('#') { "id" } else { "class" }.into(), it.replace('.', " ")));
            let (y, mut x) = (20.0 * contents.texts.len() as f64, 0.0);
            let bounds = Some(Rect { x, y, width: 400.0, height: 20.0 });
            let attributes = attribute.into_iter().collect();
            contents.elements.push(ShownElement {
                parent: *parent,
                tag: tag.into(),
                attributes,
                bounds,
                is_figure: false,
                font_size: 14.0,
            });
            let word = |(index, text): (usize, &str)| {
                let bounds = Rect { x, y, width: 10.0 * text.len() as f64, height: 20.0 };
                x = bounds.right() + 10.0;
                Word {
                    text: format!("{}{text}", if index > 0 { " " } else { "" }),
                    element: place,
                    bounds: Some(bounds),
                }
            };
            contents.texts.extend((!text.is_empty()).then(|| text.split(' ').enumerate().map(word).collect()));
        }
        contents
    }

    #[test]
    fn a_ring_stops_short_of_a_label() {
        let (field, label) =
            (Rect { x: 0.0, y: 23.0, width: 200.0, height: 30.0 }, things(&page(&[(None, "label", "Full name")])));
        assert_eq!(label, [Rect { x: 0.0, y: 0.0, width: 90.0, height: 20.0 }]);
        assert_eq!(ring(field, &label), Rect { x: -8.0, y: 20.0, width: 216.0, height: 36.0 });
        assert_eq!(ring(label[0], &label), label[0].grown(RING_REACH));
    }
}
