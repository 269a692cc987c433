//! Looking for a step's target: what to ask of the page, and whether to act on the answer or to wait.

use std::collections::BTreeMap;
use std::time::Duration;

use backlot_shapes::browser::{Element, Elements, Like, Point, Query, ReadKind, Sought, Target};

use super::fields::Filled;
use super::wall::{is_on_its_page, is_wall};
use crate::matcher::{self, Decision, Distinction, Match, Profile, Rule, is_plain, keys, own_record};
use crate::words::plain;
use crate::{Description, Flow, Rebase, Step, Values, chrome};

/// A page must be still for this long before a heal is trusted, since the true target may yet appear.
pub const STILL: Duration = Duration::from_millis(300);
/// A page that keeps loading or changing for this long is taken as it is.
pub(super) const LONGEST_UNSETTLED: Duration = Duration::from_secs(3);

/// One look at a page.
pub struct Look {
    /// The elements that were considered.
    pub page: Elements,
    /// What the matcher made of them.
    pub decision: Decision,
    /// The run asks for something else than what was clicked, so the step cannot be done without.
    is_for_another: bool,
}

impl Look {
    /// Puts a page's elements to the matcher.
    pub fn new(mut page: Elements, description: &Description, values: &BTreeMap<String, String>) -> Self {
        let description = &*chrome::narrow(&mut page, description);
        let is_for_another = description.is_for_another(values);
        Self { decision: matcher::find(description, values, &page.elements), page, is_for_another }
    }

    /// Takes the answer to a [`selector_query`], unless that is not one element of the name that the import gave.
    pub fn by_selectors(mut page: Elements, description: &Description) -> Option<Self> {
        chrome::keep_selected(&mut page, description);
        let (name, text) = (plain(&description.element.name), plain(&description.element.text));
        let agrees = |element: &Element| {
            if element.readable.is_some() {
                return true;
            }
            let said = [&element.name, &element.label, &element.text].map(|it| plain(it));
            // Chrome cuts a long text short.
            let is_text = |said: &String| *said == text || text.len() > 11 && said.starts_with(&text);
            if name.is_empty() { text.is_empty() || said.iter().any(is_text) } else { said.contains(&name) }
        };
        matches!(&page.elements[..], [only] if agrees(only)).then(|| Self {
            page,
            decision: Decision::by_selector(),
            is_for_another: false,
        })
    }

    /// The element that was found.
    pub fn element(&self) -> Option<&Element> {
        self.decision.index().map(|index| &self.page.elements[index])
    }

    /// Whether the description still names the element.
    pub fn is_exact(&self) -> bool {
        matches!(self.decision.found, Match::Exact(_))
    }

    /// Whether the host left no element out.
    pub fn is_whole(&self) -> bool {
        self.page.total as usize <= self.page.elements.len()
    }

    /// Whether the element was found, and is behind no dialog.
    pub fn is_in_sight(&self) -> bool {
        self.element().is_some_and(|element| !element.state.inert)
    }

    /// Takes back a heal to a field that was `filled` as another one: two fields of the recording are never one.
    pub fn spare_filled(&mut self, description: &Description, filled: &Filled, filled_as: &Description) {
        let is_it = self.element().is_some_and(|it| it.reference == filled.reference);
        if matches!(self.decision.found, Match::Healed(_)) && is_it && !filled_as.is_same(description) {
            self.decision.veto_as_filled();
        }
    }

    /// Takes back a match in the view that the step before was to leave.
    pub fn refuse_old_view(&mut self) {
        let reason =
            format!("the step before it should have led to another view, and the tab is still at {}", self.page.url);
        self.decision.take_back(Rule::OldView, reason);
    }

    /// Takes back a match that [needs vouching](Decision::needs_vouching), if the step would set it off.
    pub fn refuse_unvouched(&mut self, step: &Step) {
        let sets_off = !step.only_looks() && !step.sets_a_field() && !step.login;
        if let Some(element) = self.element().filter(|_| sets_off && self.decision.needs_vouching()) {
            let reason =
                format!("there is a {}, but nothing shows that it does the same", Description::from(element).summary());
            self.decision.take_back(Rule::Unvouched, reason);
        }
    }
}

fn is_varied(description: &Description, values: &BTreeMap<String, String>) -> bool {
    description.follows.iter().any(|(name, old)| values.get(name).is_some_and(|new| new != old))
}

/// For a step that was imported or written, and has selectors: the query for what they find.
pub fn selector_query(description: &Description, values: &BTreeMap<String, String>) -> Option<Query> {
    if description.was_seen() || is_varied(description, values) || description.row.is_some() {
        return None;
    }
    let own = Some(description.element.selector.clone()).filter(|chain| !chain.is_empty());
    let alternatives: Vec<_> = description.alternatives.iter().cloned().chain(own).collect();
    let target = (!alternatives.is_empty()).then(|| Target { alternatives, ..Target::default() })?;
    let sought = description.element.readable.as_ref().map(|it| Sought { kind: it.kind, ..Sought::default() });
    Some(Query { target: Some(target), sought, ..Query::default() })
}

/// The query for what may be the described value or table.
fn readable_query(description: &Description, values: &BTreeMap<String, String>) -> Option<Query> {
    let (element, readable) = (&description.element, description.element.readable.as_ref()?);
    let label = description.followed(values).fold(description.title(), |label, (old, new, _)| label.replace(old, new));
    let names = ["id", "name", "data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
    let identifiers = names.iter().filter_map(|name| element.attributes.get(*name).cloned()).collect();
    // A role alone may name a value, as a page's one status does.
    let by_role = !description.was_seen() && readable.kind == ReadKind::Value && label.is_empty();
    let target = by_role.then(|| Target { role: Some(element.role.clone()), ..Target::default() });
    let sought = Sought {
        kind: readable.kind,
        label,
        identifiers,
        path: element.place.path.clone(),
        item: readable.item.clone(),
    };
    Some(Query { sought: Some(sought), target, ..Query::default() })
}

/// The query for an element's namesakes. Most steps find their page unchanged, and then those are all that matter.
pub fn namesake_query(description: &Description, values: &BTreeMap<String, String>) -> Option<Query> {
    let element = &description.element;
    let is_named = !element.name.is_empty() && !matches!(element.role.as_str(), "generic" | "radio");
    // These are called after what they hold.
    let is_named = is_named && !element.shows_value && !description.is_cell() && element.readable.is_none();
    (description.was_seen() && !is_varied(description, values) && is_named)
        .then(|| Query { target: Some(Target::role(&element.role, &element.name)), ..query(description, values) })
}

/// The query for every element that could be the described one.
pub fn query(description: &Description, values: &BTreeMap<String, String>) -> Query {
    let (element, profile) = (&description.element, Profile::new(&description.element));
    let followed = description.picking(values);
    let record = own_record(&profile).map(|(_, texts)| keys(&texts, description.shared.as_deref().unwrap_or_default()));
    let record = record.filter(|_| followed.is_empty()).unwrap_or_default().into_iter().map(String::from);
    let prefer = record.chain([element.name.clone()]).chain(followed.clone()).filter(|text| !text.is_empty()).collect();
    if let Some(query) = readable_query(description, values) {
        return Query { prefer, ..query };
    }
    let controls = ["button", "link", "textbox", "searchbox", "combobox", "checkbox", "radio", "menuitem", "tab"];
    if controls.contains(&element.role.as_str()) {
        return Query { prefer, ..Query::default() };
    }
    let also_texts =
        [element.name.clone(), element.text.clone()].into_iter().chain(followed).filter(|it| !it.is_empty());
    let also_selectors = element.selector.last().cloned().into_iter().collect();
    let is_content = description.one_of.as_ref().is_some_and(|peers| peers.by == Distinction::Place);
    let is_picture = is_plain(element) && profile.name.is_empty() && element.place.twins > 0;
    let is_other_entry = description.is_for_another(values);
    let column = profile.container(&["row"]).map(|row| row.column.clone()).unwrap_or_default();
    let also_like =
        (is_content || is_picture || is_other_entry).then(|| Like { path: element.place.path.clone(), column });
    Query { prefer, also_texts: also_texts.collect(), also_selectors, also_like, ..Query::default() }
}

/// The query for whatever shows the values that pick an element, be it a control or not. None if no value does.
pub fn value_query(description: &Description, values: &BTreeMap<String, String>) -> Option<Query> {
    let also_texts = description.picking(values);
    (!also_texts.is_empty()).then(|| Query { also_texts, ..query(description, values) })
}

/// A run's values, without those that are still what was clicked, and so say nothing new about any page.
pub fn telling_values(flow: &Flow, values: &Values) -> BTreeMap<String, String> {
    let targets = || flow.steps.iter().flat_map(Step::descriptions);
    let is_as_clicked = |name: &String, value: &String| {
        targets().any(|it| it.follows.get(name) == Some(value) && it.picks.contains_key(value))
    };
    let mut telling = values.open().clone();
    telling.retain(|name, value| !is_as_clicked(name, value));
    telling
}

/// How the search for a step's target stands.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// The time since the step began.
    pub waited: Duration,
    /// How long a target is waited for.
    pub patience: Duration,
    /// The page has not changed for [`STILL`].
    pub is_still: bool,
    /// A list has been scrolled for this step.
    pub has_scrolled: bool,
}

/// What follows a look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The element that was found is acted on.
    Act,
    /// The page gets more time.
    Wait,
    /// The site asks for a login in the task's place.
    LoginWall,
    /// The target is not there. What is allowed is tried in the order of the fields.
    Missing {
        /// The step is optional, and may be left out.
        skip: Skip,
        /// A list may be scrolled on.
        may_scroll: bool,
        /// A menu or a tab may be opened.
        may_open: bool,
        /// The time is up, so the step is lost.
        is_lost: bool,
    },
}

/// Whether a step whose target is missing is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    /// Not yet, or never.
    No,
    /// As soon as the following step can be done.
    IfNextIsInSight,
    /// At once.
    Yes,
}

impl Search {
    /// Decides on a look for the target of `step`. `following` is the step after that.
    pub fn next(self, step: &Step, following: Option<&Step>, look: &Look, rebase: &Rebase) -> Next {
        let overdue = self.waited >= self.patience;
        let settled = self.is_still && !look.page.busy || self.waited > LONGEST_UNSETTLED || overdue;
        if is_wall(step, &look.page, &look.decision.found, rebase) {
            return if settled { Next::LoginWall } else { Next::Wait };
        }
        let is_optional = step.optional && !look.is_for_another;
        match look.decision.found {
            Match::Exact(_) => Next::Act,
            Match::Healed(_) | Match::Followed(_) if settled => Next::Act,
            Match::Healed(_) | Match::Followed(_) => Next::Wait,
            Match::Lost { .. } => Next::Missing {
                skip: if is_optional { self.skip(following, settled) } else { Skip::No },
                may_scroll: (settled || self.has_scrolled) && !is_optional,
                may_open: settled && !is_optional,
                is_lost: overdue,
            },
        }
    }

    fn skip(self, following: Option<&Step>, settled: bool) -> Skip {
        let has_waited = settled && self.waited > self.patience.min(LONGEST_UNSETTLED) / 2;
        match following.is_some_and(|step| step.target.is_some()) {
            true if !has_waited => Skip::IfNextIsInSight,
            _ if settled => Skip::Yes,
            _ => Skip::No,
        }
    }
}

/// Whether a look was at the list that should have had the step's value. On another page, it is the list that is lost.
pub fn is_at_its_list(step: &Step, look: &Look, rebase: &Rebase) -> bool {
    is_on_its_page(step, &look.page, rebase) || look.decision.saw_other_values()
}

/// Whether a target that is missing beside a login form is worth looking for in the page's menus.
pub fn may_be_in_menu(step: &Step, look: &Look, rebase: &Rebase) -> bool {
    look.element().is_none() && is_on_its_page(step, &look.page, rebase)
}

/// The same spot of an element whose size has changed.
pub fn scaled(offset: Option<Point>, was: Option<&Description>, now: Option<&Element>) -> Option<Point> {
    let (offset, was, now) = (offset?, was?.element.bounds, now?.bounds);
    // A surface that is larger than any window has grown at its far end, and was not stretched.
    let scale = |along: f64, was: f64, now: f64| if was > 0.0 && was < 4000.0 { along / was * now } else { along };
    Some(Point { x: scale(offset.x, was.width, now.width), y: scale(offset.y, was.height, now.height) })
}
