//! What is clicked for the next page of a list.

use backlot_shapes::browser::{Element, Query, Target};

use crate::Description;
use crate::words::plain;

/// A list's pages, and how far they have been turned.
pub struct Pager<'a> {
    /// What led from the first page to the second.
    pub recorded: &'a Description,
    /// From 1.
    page: usize,
    /// The page was seen to offer a next one, so it can also be seen when it no longer does.
    was_offered: bool,
}

impl<'a> Pager<'a> {
    /// At the first page.
    pub fn new(recorded: &'a Description) -> Self {
        Self::at(recorded, 1)
    }

    /// At any page, from 1.
    pub fn at(recorded: &'a Description, page: usize) -> Self {
        Self { recorded, page, was_offered: false }
    }

    /// The page that is shown, from 1.
    pub fn page(&self) -> usize {
        self.page
    }

    /// Takes note that the next page was asked for.
    pub fn turn(&mut self) {
        self.page += 1;
    }

    /// Takes in whether this page `is_offering` a next one, and says whether that shows it to be the last.
    pub fn has_ended(&mut self, is_offering: bool) -> bool {
        self.was_offered |= is_offering;
        self.was_offered && !is_offering && !self.counts() && self.recorded.was_seen()
    }

    /// Whether each page has a control of its own, which has its number.
    pub fn counts(&self) -> bool {
        self.number().is_some()
    }

    fn number(&self) -> Option<usize> {
        let element = &self.recorded.element;
        [&element.text, &element.name].into_iter().find(|it| !it.is_empty())?.parse().ok()
    }

    fn name(&self) -> String {
        let (title, recorded) = (self.recorded.title(), &self.recorded.element);
        let title = [title, recorded.name.clone(), recorded.text.clone()]
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        self.number()
            .map_or(title.clone(), |first| title.replace(&first.to_string(), &(first + self.page - 1).to_string()))
    }

    /// The query for the controls that are called as the next page's is.
    pub fn query(&self) -> Query {
        let (element, name) = (&self.recorded.element, Some(self.name()).filter(|name| !name.is_empty()));
        let is_selected = name.is_none() || !self.recorded.was_seen() && !element.selector.is_empty() && !self.counts();
        let target = match element.role.as_str() {
            _ if is_selected => Target { alternatives: vec![element.selector.clone()], ..Target::default() },
            "" | "generic" if element.name.is_empty() => Target { text: name, ..Target::default() },
            role => Target { role: Some(role.to_owned()).filter(|it| !it.is_empty()), name, ..Target::default() },
        };
        Query { target: Some(target), limit: Some(1000), ..Query::default() }
    }

    /// The one among those that is to be clicked, unless it is disabled.
    pub fn pick<'e>(&self, namesakes: &'e [Element]) -> Option<&'e Element> {
        let (recorded, name) = (&self.recorded.element, self.name());
        let is_called = |said: &String| *said == name || !plain(&name).is_empty() && plain(said) == plain(&name);
        let in_row =
            |it: &Element| it.containers.iter().any(|around| around.kind == "row" && !around.headers.is_empty());
        let named = |exactly: bool| {
            let is_it = |it: &&Element| {
                !in_row(it) && (name.is_empty() || is_called(&it.name) || is_called(&it.text) || !exactly)
            };
            namesakes.iter().filter(is_it).collect::<Vec<_>>()
        };
        // Someone who writes "Next" means "Next page" too.
        let mut alike = Some(named(true))
            .filter(|it| !it.is_empty() || self.counts() || self.recorded.was_seen())
            .unwrap_or_else(|| named(false));
        if alike.iter().any(|it| it.place.path == recorded.place.path) {
            alike.retain(|it| it.place.path == recorded.place.path);
        }
        let own = alike.get(recorded.place.index as usize).filter(|_| alike.len() == recorded.place.twins as usize + 1);
        own.or(alike.last()).copied().filter(|it| !it.state.disabled)
    }
}
