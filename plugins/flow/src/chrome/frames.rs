//! Which frame an imported step is in, until a run has seen its element.
//!
//! Chrome gives a `target`, which is the address of another tab or of a frame from another site, and a `frame`, which
//! counts child frames down from there. A description keeps those as its frames: the first has the address, if any.

use std::borrow::Cow;

use backlot_shapes::browser::{Element, Elements, Frame};
use url::Url;

use crate::Description;
use crate::address::path_of;

pub(super) fn from_step(target: Option<&str>, indexes: &[u32]) -> Vec<Frame> {
    let root = target.map(|url| Frame { url: url.into(), ..Frame::default() });
    root.into_iter().chain(indexes.iter().map(|index| Frame { index: *index, ..Frame::default() })).collect()
}

/// A description's `target`, if it was imported with one, and its `frame`.
pub(super) fn to_step(description: &Description) -> (Option<&str>, Vec<u32>) {
    let frames = &description.element.frames;
    let root = frames.first().map(|it| it.url.as_str()).filter(|url| !url.is_empty() && !description.was_seen());
    (root, frames.iter().skip(root.iter().len()).map(|frame| frame.index).collect())
}

/// Leaves, of what an imported step's selectors found, those in its frame.
pub(crate) fn keep_selected(page: &mut Elements, description: &Description) {
    let Some(place) = Place::of(description) else {
        // Chrome names no frame for the top one. Nor does a step that release 0.1.0 imported, wherever it was.
        if !description.alternatives.is_empty() && page.elements.iter().any(|it| it.frames.is_empty()) {
            keep(page, |element| element.frames.is_empty());
        }
        return;
    };
    place.keep_exact(page);
}

/// Leaves a page's elements that an imported step may be about, and gives the description to look for among them.
pub(crate) fn narrow<'a>(page: &mut Elements, description: &'a Description) -> Cow<'a, Description> {
    let Some(place) = Place::of(description) else { return Cow::Borrowed(description) };
    let (mut exact, mut narrowed) = (page.clone(), description.clone());
    place.keep_exact(&mut exact);
    narrowed.element.frames = exact.elements.first().map(|it| it.frames.clone()).unwrap_or_default();
    if exact.elements.is_empty() {
        // Chrome may not have counted frames from other sites. A match in one that comes later is a heal.
        let (top, is_later) = (page.url.clone(), |found: &[u32]| {
            found.len() == place.indexes.len() && found.iter().zip(&place.indexes).all(|(found, given)| found >= given)
        });
        keep(page, |element| place.path_to(element, &top).is_some_and(|found| is_later(&found)));
    } else {
        *page = exact;
    }
    Cow::Owned(narrowed)
}

fn keep(page: &mut Elements, is_kept: impl Fn(&Element) -> bool) {
    let count = page.elements.len();
    page.elements.retain(is_kept);
    page.total = page.total.saturating_sub((count - page.elements.len()) as u32);
}

struct Place<'a> {
    root: Option<&'a str>,
    indexes: Vec<u32>,
}

impl<'a> Place<'a> {
    fn of(description: &'a Description) -> Option<Self> {
        let is_imported = !description.was_seen() && !description.alternatives.is_empty();
        let (root, indexes) = to_step(description);
        (is_imported && !description.element.frames.is_empty()).then_some(Self { root, indexes })
    }

    fn keep_exact(&self, page: &mut Elements) {
        let top = page.url.clone();
        keep(page, |element| self.path_to(element, &top).as_ref() == Some(&self.indexes));
        // Two frames may differ only in their queries.
        let has_address = |element: &Element| element.frames.iter().any(|it| Some(it.url.as_str()) == self.root);
        if page.elements.iter().any(has_address) {
            keep(page, has_address);
        }
    }

    /// The indexes of the frames from the root down to an element, if it is under the root. `top` is its tab's address.
    fn path_to(&self, element: &Element, top: &str) -> Option<Vec<u32>> {
        let start = match self.root {
            None => 0,
            Some(root) => match element.frames.iter().position(|it| is_same_document(root, &it.url)) {
                Some(index) => index + 1,
                None => is_tab(root, top).then_some(0)?,
            },
        };
        Some(element.frames[start..].iter().map(|frame| frame.index).collect())
    }
}

fn is_same_origin(one: &str, other: &str) -> bool {
    Url::parse(one).ok().zip(Url::parse(other).ok()).is_some_and(|(one, other)| one.origin() == other.origin())
}

/// A part of a path that has a digit is often a session's.
fn is_same_document(one: &str, other: &str) -> bool {
    let lasting = |part: &str| if part.contains(|it: char| it.is_ascii_digit()) { "*".into() } else { part.to_owned() };
    let path = |address: &str| path_of(address).split('/').map(lasting).collect::<Vec<_>>();
    is_same_origin(one, other) && path(one) == path(other)
}

/// A frame is a target only if it is from another site than its tab. A run may be on another host, with the same paths.
fn is_tab(root: &str, top: &str) -> bool {
    is_same_origin(root, top) || path_of(root) == path_of(top) && path_of(top) != "/"
}
