//! Looks for a step's target on the live page, and waits for it.

use std::collections::BTreeMap;
use std::time::Duration;

use backlot_sdk::browser::{Element, Elements, Page, Query, Target};
use backlot_sdk::{Result, system};

use super::fields::Filled;
use super::{ObstacleKind, Progress, Replay, path_of};
use crate::matcher::{self, Decision, Match, Profile, keys, own_record};
use crate::words::plain;
use crate::{Description, Step};

/// A page must be still for this long before a heal is trusted, since the true target may yet appear.
pub(super) const STILL: Duration = Duration::from_millis(300);
/// A page that keeps loading or changing for this long is taken as it is.
const LONGEST_UNSETTLED: Duration = Duration::from_secs(3);
/// The most elements of a frame that the host describes at once.
const ALL: u32 = 5000;

/// One look at a page.
pub struct Look {
    /// The elements that were considered.
    pub page: Elements,
    /// What the matcher made of them.
    pub decision: Decision,
}

impl Look {
    /// The element that was found.
    pub fn element(&self) -> Option<&Element> {
        self.decision.index().map(|index| &self.page.elements[index])
    }
}

/// Looks once for a described element, without waiting or acting.
pub fn look(page: &Page, description: &Description, values: &BTreeMap<String, String>) -> Result<Look> {
    let varied = description.follows.iter().any(|(name, old)| values.get(name).is_some_and(|new| new != old));
    let element = &description.element;
    if !description.was_seen() && !varied {
        if let Some(look) = by_selectors(page, description)? {
            return Ok(look);
        }
    } else if !varied && !element.name.is_empty() && element.role != "generic" && element.role != "radio" {
        // Most steps find their page unchanged, and then the element's namesakes are all that matter.
        let target = Some(Target::role(&element.role, &element.name));
        let look = consider(page, &Query { target, ..query(description, values) }, description, values)?;
        if matches!(look.decision.found, Match::Exact(_)) && is_whole(&look.page) {
            return Ok(look);
        }
    }
    let query = query(description, values);
    let look = consider(page, &query, description, values)?;
    if is_whole(&look.page) || matches!(look.decision.found, Match::Exact(_)) {
        return Ok(look);
    }
    consider(page, &Query { limit: Some(ALL), ..query }, description, values)
}

fn is_whole(page: &Elements) -> bool {
    page.total as usize <= page.elements.len()
}

fn consider(page: &Page, query: &Query, description: &Description, values: &BTreeMap<String, String>) -> Result<Look> {
    let page = page.describe(query)?;
    Ok(Look { decision: matcher::find(description, values, &page.elements), page })
}

pub(super) fn query(description: &Description, values: &BTreeMap<String, String>) -> Query {
    let (element, profile) = (&description.element, Profile::new(&description.element));
    let followed: Vec<_> = description.follows.keys().filter_map(|name| values.get(name)).cloned().collect();
    let record = own_record(&profile).map(|(_, texts)| keys(&texts, description.shared.as_deref().unwrap_or_default()));
    let record = record.filter(|_| followed.is_empty()).unwrap_or_default().into_iter().map(String::from);
    let prefer = record.chain([element.name.clone()]).chain(followed.clone()).filter(|text| !text.is_empty()).collect();
    let controls = ["button", "link", "textbox", "searchbox", "combobox", "checkbox", "radio", "menuitem", "tab"];
    if controls.contains(&element.role.as_str()) {
        return Query { prefer, ..Query::default() };
    }
    let also_texts =
        [element.name.clone(), element.text.clone()].into_iter().chain(followed).filter(|it| !it.is_empty());
    let also_selectors = element.selector.last().cloned().into_iter().collect();
    Query { prefer, also_texts: also_texts.collect(), also_selectors, ..Query::default() }
}

/// An imported step trusts its selectors, unless what they find has another name than they gave.
fn by_selectors(page: &Page, description: &Description) -> Result<Option<Look>> {
    let own = Some(description.element.selector.clone()).filter(|chain| !chain.is_empty());
    let alternatives: Vec<_> = description.alternatives.iter().cloned().chain(own).collect();
    if alternatives.is_empty() {
        return Ok(None);
    }
    let page =
        page.describe(&Query { target: Some(Target { alternatives, ..Target::default() }), ..Query::default() })?;
    let (name, text) = (plain(&description.element.name), plain(&description.element.text));
    let agrees = |element: &Element| {
        let said = [&element.name, &element.label, &element.text].map(|it| plain(it));
        // Chrome cuts a long text short.
        let is_text = |said: &String| *said == text || text.len() > 11 && said.starts_with(&text);
        if name.is_empty() { text.is_empty() || said.iter().any(is_text) } else { said.contains(&name) }
    };
    Ok(matches!(&page.elements[..], [only] if agrees(only)).then_some(Look { page, decision: Decision::by_selector() }))
}

/// A target that is ready to be acted on.
pub(super) struct Located {
    pub element: Element,
    /// What the step should remember from now on, and who found it, if anyone had to.
    pub update: Option<(Description, Option<&'static str>)>,
}

impl Located {
    fn new(description: &Description, mut look: Look) -> Self {
        let index = look.decision.index().unwrap_or_default();
        let element = &look.page.elements[index];
        let update = match look.decision.found {
            Match::Healed(_) if description.was_seen() || !description.alternatives.is_empty() => {
                Some((Description::among(element, &look.page.elements), Some("matcher")))
            }
            _ if !description.was_seen() => Some((element.into(), None)),
            _ => None,
        };
        Self { element: look.page.elements.swap_remove(index), update }
    }
}

impl Replay {
    /// Waits until the target is found, or the step is blocked or not needed. `began` is when the step did.
    pub(super) fn locate(
        &mut self,
        step: &Step,
        description: &Description,
        began: Duration,
    ) -> Result<Result<Located, Progress>> {
        let mut still = None;
        loop {
            let look = self.look(step, description)?;
            let waited = system::elapsed().saturating_sub(began);
            let overdue = waited >= self.options.patience;
            let settled =
                still.as_ref() == Some(&look.page.revision) && !look.page.busy || waited > LONGEST_UNSETTLED || overdue;
            let walled = look.page.asks_for_login && !step.login && !self.belongs_beside_login(step, &look);
            let may_scroll = (settled || !self.current.scrolled_to.is_empty()) && !step.optional;
            match &look.decision.found {
                _ if walled && settled => return self.login_wall(&look.page.url).map(Err),
                _ if walled => {}
                Match::Exact(_) => return Ok(Ok(Located::new(description, look))),
                Match::Healed(_) | Match::Followed(_) if settled => return Ok(Ok(Located::new(description, look))),
                Match::Lost { .. } if step.optional && self.can_do_without(settled, waited)? => {
                    return Ok(Err(self.skipped("its target is not there, and the step is optional")));
                }
                Match::Lost { .. } if may_scroll && self.scroll_on(description, &look.page)? => continue,
                Match::Lost { .. } if settled && !step.optional && self.reveal(description, &look.page)? => {}
                Match::Lost { reason, nearest } if overdue => {
                    let message = format!("The {} was not found: {reason}.", self.wanted(description));
                    let candidates = nearest.iter().map(|index| look.page.elements[*index].clone()).collect();
                    return Ok(Err(self.blocked(ObstacleKind::Lost, message, candidates)));
                }
                _ => {}
            }
            let changed = self.tabs.refresh(step.tab)? || self.page().wait_for_change(&look.page.revision, STILL)?.met;
            still = (!changed).then_some(look.page.revision);
        }
    }

    pub(super) fn look(&mut self, step: &Step, description: &Description) -> Result<Look> {
        let mut look = match look(self.page(), description, self.values.open()) {
            Err(_) if self.tabs.refresh(step.tab)? => look(self.page(), description, self.values.open())?,
            look => look?,
        };
        // Two fields of the recording are never one field now.
        let is_taken = |field: &Filled| {
            let other = self.flow.steps.get(field.index).and_then(|step| step.target.as_ref());
            look.element().is_some_and(|it| it.reference == field.reference)
                && other.is_some_and(|it| !it.is_same(description))
        };
        if matches!(look.decision.found, Match::Healed(_)) && step.sets_a_field() && self.filled.iter().any(is_taken) {
            look.decision.veto_as_filled();
        }
        Ok(look)
    }

    /// A page may have a form for signing in beside the task's own fields.
    fn belongs_beside_login(&self, step: &Step, look: &Look) -> bool {
        let same_page = step.page.is_empty() || path_of(&self.rebased(&step.page)) == path_of(&look.page.url);
        let has_secret = step.target.as_ref().is_some_and(|target| target.element.state.secret.is_some());
        match look.decision.found {
            Match::Exact(_) => same_page || !step.sets_a_field() && !step.submits(),
            _ => same_page && (step.optional || has_secret && look.element().is_some()),
        }
    }

    /// An optional step is given up as soon as the next one can be done, or after a short wait.
    fn can_do_without(&self, settled: bool, waited: Duration) -> Result<bool> {
        if settled && waited > self.options.patience.min(LONGEST_UNSETTLED) / 2 {
            return Ok(true);
        }
        let Some(next) = self.flow.steps.get(self.index + 1).and_then(|step| step.target.as_ref()) else {
            return Ok(settled);
        };
        Ok(look(self.page(), next, self.values.open())?.element().is_some_and(|element| !element.state.inert))
    }

    /// The target in words, with the values that pick it now.
    pub fn wanted(&self, description: &Description) -> String {
        let renew = |summary: String, (name, old): (&String, &String)| match self.values.open().get(name) {
            Some(new) if new != old && summary.contains(old) => summary.replace(old, new),
            Some(new) if new != old => format!("{summary} (now for \"{new}\")"),
            _ => summary,
        };
        description.follows.iter().fold(description.summary(), renew)
    }
}
