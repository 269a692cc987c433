//! Login steps, and the walls that a signed-out run meets.

use std::time::Duration;

use backlot_sdk::browser::{Elements, Outcome, Query};
use backlot_sdk::{Error, Result, system};
use url::Url;

use super::{ObstacleKind, Progress, Replay, path_of};
use crate::{Step, StepAction};

const LOGIN_POLL: Duration = Duration::from_millis(300);

/// Where a replay stands with signing in.
#[derive(Default)]
pub(super) struct LoginState {
    /// The login steps before this index are not needed.
    skip_until: usize,
    /// The login steps before this index are typed from the run's values.
    type_until: usize,
    /// The address that the replay last asked for, and the step that follows it.
    way_back: Option<(String, usize)>,
    /// The last step sent a form, or pressed a button that left the page.
    in_doubt: bool,
    /// Where the wall stands.
    wall: String,
    /// The step at which the recording's landing page was tried.
    probed: Option<usize>,
}

impl Replay {
    /// Decides about a login step. With nothing to report, the step is done like any other.
    pub(super) fn approach_login(&mut self) -> Result<Option<Progress>> {
        if self.index < self.login.type_until {
            return Ok(None);
        }
        let (end, began) = (self.end_of_login(), system::elapsed());
        self.login.in_doubt = false;
        while self.index >= self.login.skip_until {
            let tab = self.flow.steps[self.index].tab;
            self.tabs.refresh(tab)?;
            let page = self.fields()?;
            let (begins, is_field) = (self.is_in_sight(self.index)?, self.flow.steps[self.index].sets_a_field());
            if begins && !is_field && !page.asks_for_login {
                return Ok(None);
            }
            if page.asks_for_login && self.has_credentials(end) {
                self.login.type_until = end;
                return Ok((!begins && !is_field).then(|| self.skipped("the form is already shown")));
            }
            if page.asks_for_login && !self.probe(end, &page)? {
                return self.login_wall(&page.url).map(Some);
            }
            let waited = system::elapsed().saturating_sub(began);
            let has_target = self.flow.steps.get(end).is_some_and(|next| next.target.is_some());
            let arrived = if has_target { self.is_in_sight(end)? } else { !page.busy && waited > LOGIN_POLL };
            if begins && !arrived && self.has_credentials(end) {
                self.login.type_until = end;
                return Ok(None);
            }
            // With neither the form nor the task in sight, the user is signed in and has landed somewhere else.
            if arrived
                || waited > self.options.patience
                || !page.busy && waited > LOGIN_POLL * 4 && !self.probe(end, &page)?
            {
                self.login.skip_until = end;
            } else {
                self.page().wait_for_change(&page.revision, LOGIN_POLL)?;
            }
        }
        Ok(Some(self.skipped("the user is signed in")))
    }

    /// The index of the first step from here on that is no login step.
    fn end_of_login(&self) -> usize {
        self.index + self.flow.steps[self.index..].iter().take_while(|step| step.login).count()
    }

    fn is_in_sight(&mut self, index: usize) -> Result<bool> {
        let Some(step) = self.flow.steps.get(index).cloned() else { return Ok(false) };
        let Some(target) = &step.target else { return Ok(false) };
        Ok(self.look(&step, target)?.element().is_some_and(|element| !element.state.inert))
    }

    fn fields(&self) -> Result<Elements> {
        self.page().describe(&Query { roles: vec!["textbox".into()], limit: Some(20), ..Query::default() })
    }

    fn has_credentials(&self, end: usize) -> bool {
        let (mut complete, mut any_secret) = (true, false);
        for mut step in self.flow.steps[self.index..end].iter().cloned() {
            step.visit_parameters(&mut |name| {
                complete &= self.values.has(name);
                any_secret |= self.values.secret(name).is_some();
            });
        }
        complete && any_secret
    }

    /// Some sites show their form to anyone who asks for it. Tries, once, the page that the recording reached by
    /// signing in, and says whether that is open.
    fn probe(&mut self, end: usize, page: &Elements) -> Result<bool> {
        let landing = self.flow.steps.get(end).map(|step| self.rebased(&step.page)).unwrap_or_default();
        let asked_for = self.login.way_back.as_ref().map_or("", |(address, _)| address);
        let was_sent_here = page.asks_for_login && path_of(asked_for) != path_of(&page.url);
        // An address with a number in it may be of the recording's own data.
        let is_general = !landing.is_empty() && !path_of(&landing).contains(|letter: char| letter.is_ascii_digit());
        if self.login.probed.replace(end) == Some(end)
            || was_sent_here
            || !is_general
            || path_of(&landing) == path_of(&page.url)
        {
            return Ok(false);
        }
        let refused = self.page().goto(&landing)?.effects.status.is_some_and(|status| status >= 400);
        let there = self.fields()?;
        let open = !refused && !there.asks_for_login && path_of(&there.url) == path_of(&landing);
        if !open {
            self.page().goto(&page.url)?;
        }
        Ok(open)
    }

    pub(super) fn login_wall(&mut self, url: &str) -> Result<Progress> {
        if self.login.in_doubt {
            return Err(Error::failed(format!(
                "The site answered the step before this one by asking you to sign in at {url}, so that step may not \
                 have counted. Sign in, check the site, and run the playbook again."
            )));
        }
        self.login.wall = url.into();
        Ok(self.blocked(ObstacleKind::Login, format!("The site asks you to sign in at {url}"), Vec::new()))
    }

    /// Remembers how to get back to where a wall may come up, without doing anything twice.
    pub(super) fn note_way_back(&mut self, step: &Step, outcome: &Outcome) {
        self.login.in_doubt = step.submits() && !step.login;
        let link = || outcome.element.as_ref()?.attributes.get("href").filter(|_| outcome.effects.navigated);
        let address = match &step.action {
            _ if step.sets_a_field() || step.login => return,
            StepAction::Navigate { url } => Some(self.rebased(&self.values.address(url))),
            _ => link().and_then(|href| Url::parse(&self.rebased(&step.page)).ok()?.join(href).ok()).map(String::from),
        };
        self.login.way_back = address.filter(|it| it.starts_with("http")).map(|address| (address, self.index + 1));
    }

    /// Waits up to `timeout` for the person to sign in, and says whether they have. With `reload`, it first asks for
    /// the page again if the form is untouched, in case they signed in elsewhere.
    pub fn wait_for_login(&mut self, timeout: Duration, reload: bool) -> Result<bool> {
        self.tabs.refresh(self.step().map_or(0, |step| step.tab))?;
        let (mut page, end, way_back) = (self.fields()?, self.end_of_login(), self.login.way_back.clone());
        let untouched = page.elements.iter().all(|field| field.state.value.as_deref().is_none_or(str::is_empty));
        if reload && page.asks_for_login && untouched && page.url == self.login.wall {
            self.login.wall = self.page().goto(way_back.as_ref().map_or(&page.url, |(address, _)| address))?.url;
            self.login.probed = None;
            page = self.fields()?;
            if page.asks_for_login && end > self.index && self.probe(end, &page)? {
                page = self.fields()?;
            }
        }
        let origin = |address: &str| Url::parse(address).ok().map(|url| url.origin());
        let homes = [self.flow.steps.get(end).map(|step| self.rebased(&step.page)), way_back.clone().map(|it| it.0)];
        let homes: Vec<_> = homes.iter().flatten().filter_map(|address| origin(address)).collect();
        // A sign-in that passes through another site is not over until it comes back.
        let is_home = homes.is_empty() || origin(&page.url).is_some_and(|origin| homes.contains(&origin));
        if page.asks_for_login || !is_home {
            self.page().wait_for_change(&page.revision, timeout)?;
            return Ok(false);
        }
        let in_sight = self.is_in_sight(end)?;
        if !in_sight && self.page().wait_for_change(&page.revision, LOGIN_POLL)?.met {
            return Ok(false);
        }
        self.login.skip_until = end;
        if let Some((address, resume)) = way_back.filter(|_| end == self.index) {
            if !in_sight && path_of(&address) != path_of(&page.url) {
                self.page().goto(&address)?;
            }
            // The fields that were filled before the wall came up are empty again.
            self.index = resume.min(self.index);
            self.filled.clear();
        }
        Ok(true)
    }
}
