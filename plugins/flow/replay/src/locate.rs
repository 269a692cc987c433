//! Looks for a step's target on the live page, and waits for it.

use std::collections::BTreeMap;
use std::time::Duration;

use backlot_flow::judge::target::{
    Look, Next, STILL, Search, Skip, is_at_its_list, may_be_in_menu, namesake_query, query, selector_query,
    telling_values, value_query,
};
use backlot_flow::judge::view::View;
use backlot_flow::matcher::{Match, missing_value};
use backlot_flow::{Description, Step};
use backlot_sdk::Result;
use backlot_sdk::browser::{Element, Page, Query};

use crate::host::{Host, Sdk};
use crate::perform::SLOW_REACTION;
use crate::{Obstacle, ObstacleKind, Progress, Replay};

/// The most elements of a frame that the host describes at once.
const ALL: u32 = 5000;

/// Looks once for a described element, without waiting or acting.
pub fn look(page: &Page, description: &Description, values: &BTreeMap<String, String>) -> Result<Look> {
    look_with(&Sdk, page, description, values)
}

/// Asks for more of the page only while less of it does not settle the matter.
fn look_with(
    host: &dyn Host,
    page: &Page,
    description: &Description,
    values: &BTreeMap<String, String>,
) -> Result<Look> {
    let consider = |query: &Query| host.describe(page, query).map(|page| Look::new(page, description, values));
    if let Some(query) = selector_query(description, values)
        && let Some(look) = Look::by_selectors(host.describe(page, &query)?, description)
    {
        return Ok(look);
    }
    if let Some(query) = namesake_query(description, values) {
        let look = consider(&query)?;
        // Only the whole page shows which form is the login.
        if look.is_exact() && look.is_whole() && !look.page.asks_for_login {
            return Ok(look);
        }
    }
    let query = query(description, values);
    let look = consider(&query)?;
    if look.is_whole() || look.is_exact() { Ok(look) } else { consider(&Query { limit: Some(ALL), ..query }) }
}

/// A target that is ready to be acted on.
pub(crate) struct Located {
    pub element: Element,
    /// What the step should remember from now on.
    pub description: Option<Description>,
    /// Who found it, if anyone had to.
    pub healed_by: Option<&'static str>,
    /// Only what it sends can show that it is the right one.
    pub needs_vouching: bool,
}

impl Located {
    fn new(recorded: &Description, mut look: Look) -> Self {
        let index = look.decision.index().unwrap_or_default();
        let element = &look.page.elements[index];
        let (description, healed_by) = match look.decision.found {
            Match::Healed(_) if recorded.was_seen() || !recorded.alternatives.is_empty() => {
                (Some(Description::among(element, &look.page.elements)), Some("matcher"))
            }
            _ => ((!recorded.was_seen()).then(|| element.into()), None),
        };
        let needs_vouching = look.decision.needs_vouching();
        Self { element: look.page.elements.swap_remove(index), description, healed_by, needs_vouching }
    }
}

impl Replay {
    /// Waits until the target is found, or the step is blocked or not needed. `began` is when the step did.
    pub(crate) fn locate(
        &mut self,
        step: &Step,
        description: &Description,
        began: Duration,
    ) -> Result<Result<Located, Progress>> {
        let mut still = None;
        loop {
            let mut look = self.look(step, description)?;
            if let Some(request) =
                look.page.permission.as_ref().filter(|_| self.time_since(began) < self.options.patience)
            {
                self.answer_permission(request)?;
                continue;
            }
            let search = Search {
                waited: self.time_since(began),
                patience: self.options.patience,
                is_still: still.as_ref() == Some(&look.page.revision),
                has_scrolled: !self.current.scrolled_to.is_empty(),
            };
            let departure = self.departure.as_ref();
            let view = departure.map_or(View::Reached, |it| it.view(step, &look, search.waited, search.patience));
            if view == View::Missed {
                look.refuse_old_view();
            }
            match search.next(step, self.cursor.upcoming().get(1), &look, &self.rebase) {
                Next::Act if view == View::Awaited => {}
                // Some are solved with no help, given a moment.
                Next::Act if self.awaits_captcha(step, &look) && search.waited < SLOW_REACTION.min(search.patience) => {
                }
                Next::Act if self.awaits_captcha(step, &look) => return Ok(Err(self.captcha())),
                // What is on its way may be about to take the place of what is shown.
                Next::Act if step.reads_data() && look.page.busy && search.waited < SLOW_REACTION => {}
                Next::LoginWall
                    if may_be_in_menu(step, &look, &self.rebase) && self.reveal(description, &look.page)? => {}
                Next::LoginWall => return self.login_wall(&look.page.url).map(Err),
                Next::Act => {
                    self.note_rules(&look);
                    return Ok(Ok(Located::new(description, look)));
                }
                Next::Missing { skip, .. } if self.can_skip(skip)? => {
                    self.note_rules(&look);
                    self.keep_nothing(step);
                    return Ok(Err(self.skipped("its target is not there, and the step is optional")));
                }
                Next::Missing { may_open, is_lost, .. }
                    if (is_lost || may_open && search.waited > SLOW_REACTION) && self.keep_no_rows(step, &look)? =>
                {
                    return Ok(Err(self.skipped("the page says that its list is empty")));
                }
                Next::Missing { is_lost: true, .. } if look.page.shows_captcha && !self.current.has_met_captcha => {
                    return Ok(Err(self.captcha()));
                }
                Next::Missing { may_scroll: true, .. } if self.scroll_on(description, &look.page)? => continue,
                Next::Missing { may_open: true, .. } if self.page_on(step, description)? => {}
                Next::Missing { may_open: true, .. }
                    if !step.reads_data() && self.reveal(description, &look.page)? => {}
                Next::Missing { is_lost: true, .. } => {
                    self.note_rules(&look);
                    return self.lost(step, description, &look).map(Err);
                }
                Next::Missing { .. } | Next::Wait => {}
            }
            let changed = self.refresh_tabs(step.tab)? || self.wait_for_change(&look.page.revision, STILL)?.met;
            still = (!changed).then_some(look.page.revision);
        }
    }

    fn awaits_captcha(&self, step: &Step, look: &Look) -> bool {
        let sends = !step.sets_a_field() && (step.submits() || step.task_writes().next().is_some());
        sends && !self.current.has_met_captcha && look.element().is_some_and(|it| it.state.awaits_captcha)
    }

    fn captcha(&self) -> Progress {
        self.blocked(
            ObstacleKind::Captcha,
            "The page has a CAPTCHA, which only a person can answer.".into(),
            Vec::new(),
        )
    }

    /// Whether the page still shows a CAPTCHA that has no answer.
    pub fn shows_captcha(&self) -> Result<bool> {
        Ok(self.elements(&Query { limit: Some(1), ..Query::default() })?.shows_captcha)
    }

    /// Goes on with the next step, since a person says that its CAPTCHA is no obstacle any more.
    pub fn pass_captcha(&mut self) {
        self.current.has_met_captcha = true;
    }

    /// Looks once in the current tab.
    pub(crate) fn look_here(&self, description: &Description) -> Result<Look> {
        look_with(&*self.host, self.page(), description, &telling_values(self.cursor.flow(), &self.values))
    }

    /// Looks once in a step's tab, and takes no field that is another step's, nor a guess that nothing vouches for.
    pub(crate) fn look(&mut self, step: &Step, description: &Description) -> Result<Look> {
        let mut look = match self.look_here(description) {
            Err(_) if self.refresh_tabs(step.tab)? => self.look_here(description)?,
            look => look?,
        };
        for (id, field) in self.filled.iter().filter(|_| step.sets_a_field()) {
            if let Some(filled_as) = self.cursor.find(*id).and_then(|(step, _)| step.target.as_ref()) {
                look.spare_filled(description, field, filled_as);
            }
        }
        if !self.can_vouch(step) {
            look.refuse_unvouched(step);
        }
        Ok(look)
    }

    pub(crate) fn note_rules(&mut self, look: &Look) {
        for mut fired in look.decision.fired(&look.page.elements) {
            fired.element = fired.element.map(|summary| self.values.masked(&summary));
            self.rules.push(fired);
        }
    }

    fn can_skip(&self, skip: Skip) -> Result<bool> {
        match (skip, self.cursor.upcoming().get(1).and_then(|step| step.target.as_ref())) {
            // What is to be read may yet come, whatever else is there.
            (Skip::IfNextIsInSight, _) if self.step().is_some_and(Step::reads_data) => Ok(false),
            (Skip::IfNextIsInSight, Some(next)) => Ok(self.look_here(next)?.is_in_sight()),
            _ => Ok(skip == Skip::Yes),
        }
    }

    fn lost(&self, step: &Step, description: &Description, look: &Look) -> Result<Progress> {
        let Match::Lost { reason, nearest } = &look.decision.found else {
            unreachable!("only a lost target is missing")
        };
        let (target, after) = (description.summary_with(&self.values), self.after_detours());
        let message = format!("The {target} was not found{after}: {reason}.");
        let values = self.values.open();
        let query = value_query(description, values).filter(|_| is_at_its_list(step, look, &self.rebase));
        let shown = query.map(|query| self.elements(&query)).transpose()?;
        let missing = shown.and_then(|shown| missing_value(description, values, &shown.elements));
        Ok(self.not_found(missing, message, nearest.iter().map(|index| look.page.elements[*index].clone()).collect()))
    }

    pub(crate) fn not_found(
        &self,
        missing_value: Option<String>,
        message: String,
        candidates: Vec<Element>,
    ) -> Progress {
        let (step, kind) = (self.cursor.here(), ObstacleKind::Lost);
        Progress::Blocked(Obstacle { step, kind, message, candidates, missing_value })
    }
}
