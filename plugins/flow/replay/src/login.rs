//! Login steps, and the walls that a signed-out run meets.

use std::time::Duration;

use backlot_flow::Step;
use backlot_flow::judge::login::{self, Approach, Arrival, AtLogin, POLL};
use backlot_sdk::browser::{ActOptions, Elements, Outcome, Query};
use backlot_sdk::{Error, Result};

use crate::{Mark, ObstacleKind, Progress, Replay};

/// Why a login step is skipped, where the login was not needed.
pub const SIGNED_IN: &str = "the user is signed in";

/// Where a replay stands with signing in.
#[derive(Default)]
pub(crate) struct LoginState {
    /// The login steps before this are not needed.
    skip_until: Mark,
    /// The login steps before this are typed from the run's values.
    type_until: Mark,
    /// The address that the replay last asked for, and the place that it had reached with that.
    way_back: Option<(String, Mark)>,
    /// The last step sent a form, or pressed a button that left the page.
    in_doubt: bool,
    /// Where the wall stands.
    wall: String,
    /// The end of the login whose landing page was tried.
    probed: Option<Mark>,
}

impl LoginState {
    /// The way back after a wall never leads over the edge of a loop's turn or a condition, which would be done again.
    pub fn keep_to(&mut self, edge: Mark) {
        self.way_back.iter_mut().for_each(|(_, mark)| *mark = edge);
    }
}

impl Replay {
    /// Decides about a login step. With nothing to report, the step is done like any other.
    pub(crate) fn approach_login(&mut self) -> Result<Option<Progress>> {
        if !self.cursor.until(self.login.type_until).is_empty() {
            return Ok(None);
        }
        let (end, began) = (self.end_of_login(), self.host.elapsed());
        self.login.in_doubt = false;
        while self.cursor.until(self.login.skip_until).is_empty() {
            let step = self.cursor.upcoming()[0].clone();
            self.refresh_tabs(step.tab)?;
            let page = self.fields()?;
            let at = AtLogin {
                is_in_sight: self.is_in_sight(&step)? == Some(true),
                is_field: step.sets_a_field(),
                asks_for_login: page.asks_for_login,
                has_credentials: login::has_credentials(self.cursor.until(end), &self.values)
                    && !login::is_browsers_own(&page),
            };
            match at.approach() {
                Approach::Perform => return Ok(None),
                approach @ (Approach::Type | Approach::SkipAndType) => {
                    self.login.type_until = end;
                    return Ok((approach == Approach::SkipAndType).then(|| self.skipped("the form is already shown")));
                }
                Approach::Wall if !self.probe(&page)? => return self.login_wall(&page.url).map(Some),
                Approach::Wall | Approach::LookForTask => {}
            }
            let waited = self.time_since(began);
            match at.arrival(self.is_task_in_sight()?, page.busy, waited, self.options.patience) {
                Arrival::Type => {
                    self.login.type_until = end;
                    return Ok(None);
                }
                Arrival::SignedIn => self.login.skip_until = end,
                Arrival::Elsewhere if !self.probe(&page)? => self.login.skip_until = end,
                Arrival::Elsewhere | Arrival::Wait => drop(self.wait_for_change(&page.revision, POLL)?),
            }
        }
        Ok(Some(self.skipped(SIGNED_IN)))
    }

    /// The place after the login steps that come next, if any do.
    fn end_of_login(&self) -> Mark {
        self.cursor.mark(self.cursor.upcoming().iter().take_while(|step| step.login).count())
    }

    /// The first step from here on that is no login step.
    fn task_step(&self) -> Option<&Step> {
        self.cursor.upcoming().iter().find(|step| !step.login)
    }

    /// The page that the recording reached by signing in.
    fn landing(&self) -> Option<String> {
        self.task_step().map(|step| self.rebase.apply(&step.page))
    }

    /// None for a step that has no target.
    fn is_in_sight(&mut self, step: &Step) -> Result<Option<bool>> {
        step.target.as_ref().map(|target| Ok(self.look(step, target)?.is_in_sight())).transpose()
    }

    fn is_task_in_sight(&mut self) -> Result<Option<bool>> {
        self.task_step().cloned().map_or(Ok(None), |step| self.is_in_sight(&step))
    }

    fn fields(&self) -> Result<Elements> {
        self.elements(&Query { roles: vec!["textbox".into()], limit: Some(20), ..Query::default() })
    }

    fn go_to(&self, address: &str) -> Result<Outcome> {
        self.host.navigate(self.page(), address, &ActOptions::default())
    }

    /// Tries the landing page, once, and says whether it is open.
    fn probe(&mut self, page: &Elements) -> Result<bool> {
        let (end, landing) = (self.end_of_login(), self.landing().unwrap_or_default());
        let asked_for = self.login.way_back.as_ref().map_or("", |(address, _)| address);
        if self.login.probed.replace(end) == Some(end) || !login::is_worth_probing(&landing, asked_for, page) {
            return Ok(false);
        }
        let open = login::is_open(&landing, &self.go_to(&landing)?, &self.fields()?);
        if !open {
            self.go_to(&page.url)?;
        }
        Ok(open)
    }

    pub(crate) fn login_wall(&mut self, url: &str) -> Result<Progress> {
        if self.login.in_doubt {
            return Err(Error::failed(format!(
                "The site answered the step before this one by asking you to sign in at {url}, so that step may not \
                 have counted. Sign in, check the site, and run the playbook again."
            )));
        }
        self.login.wall = url.into();
        Ok(self.blocked(ObstacleKind::Login, format!("The site asks you to sign in at {url}"), Vec::new()))
    }

    /// Remembers how to get back to where a wall may come up after the next step, which has been done.
    pub(crate) fn note_way_back(&mut self, step: &Step, outcome: &Outcome) {
        self.login.in_doubt = step.submits() && !step.login;
        if !step.sets_a_field() && !step.login {
            let address = login::way_back(step, outcome, &self.values, &self.rebase);
            self.login.way_back = address.map(|address| (address, self.cursor.mark(1)));
        }
    }

    /// Waits up to `timeout` for the person to sign in, and says whether they have. With `reload`, it first asks for
    /// the page again if the form is untouched, in case they signed in elsewhere.
    pub fn wait_for_login(&mut self, timeout: Duration, reload: bool) -> Result<bool> {
        self.refresh_tabs(self.step().map_or(0, |step| step.tab))?;
        let (mut page, way_back) = (self.fields()?, self.login.way_back.clone());
        let at_login_step = self.step().is_some_and(|step| step.login);
        if reload && login::is_untouched_wall(&page, &self.login.wall) {
            self.login.wall = self.go_to(way_back.as_ref().map_or(&page.url, |(address, _)| address))?.url;
            self.login.probed = None;
            page = self.fields()?;
            if page.asks_for_login && at_login_step && self.probe(&page)? {
                page = self.fields()?;
            }
        }
        let homes: Vec<_> = self.landing().into_iter().chain(way_back.clone().map(|(address, _)| address)).collect();
        if !login::is_signed_in(&page, &homes) {
            self.wait_for_change(&page.revision, timeout)?;
            return Ok(false);
        }
        let in_sight = self.is_task_in_sight()? == Some(true);
        if !in_sight && self.wait_for_change(&page.revision, POLL)?.met {
            return Ok(false);
        }
        self.login.skip_until = self.end_of_login();
        if let Some((address, mark)) = way_back.filter(|_| !at_login_step) {
            if !in_sight && !login::is_at(&address, &page) {
                self.go_to(&address)?;
            }
            // The fields that were filled before the wall came up are empty again.
            self.cursor.rewind(mark);
            self.filled.clear();
        }
        Ok(true)
    }
}
