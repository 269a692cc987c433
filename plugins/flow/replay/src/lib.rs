//! Takes a page through a flow's steps: right, or not at all.
//!
//! The caller pulls: [`Replay::advance`] does one step, or says what is in the way. The caller may clear that, by
//! [`Replay::confirm`], [`Replay::choose`] and the like, and advance again.
//!
//! This crate only reads the page and gives it input. What to make of a page is decided by `backlot_flow`'s matcher and
//! judge.

mod blocks;
mod cursor;
mod detours;
mod dialogs;
mod ending;
mod fields;
mod host;
mod input;
mod locate;
mod login;
mod perform;
mod progress;
mod reading;
mod replace;
mod stray;
mod tabs;
#[cfg(test)]
mod tests;
mod upload;
mod view;
mod watched;
mod writes;

use std::rc::Rc;
use std::time::Duration;

use backlot_flow::data::Data;
use backlot_flow::judge::evidence::{Evidence, steps_before_reports};
use backlot_flow::judge::fields::Filled;
use backlot_flow::judge::proof::Criteria;
use backlot_flow::judge::view::Departure;
use backlot_flow::matcher::FiredRule;
use backlot_flow::{Description, Flow, Rebase, Step, Values};
use backlot_sdk::browser::{Container, Dialog, Download, Element, Elements, MASK, Page, PictureOptions, Query, Waited};
use backlot_sdk::{Error, Result};

use self::blocks::Block;
pub use self::cursor::{Cursor, Mark, StepId, StepRef};
use self::host::{Host, Sdk};
pub use self::locate::look;
use self::login::LoginState;
pub use self::login::SIGNED_IN;
pub use self::progress::{Done, Finished, Heal, Obstacle, ObstacleKind, Progress};
use self::tabs::Tabs;
pub use self::upload::upload_path;
pub use self::watched::watched;
use self::writes::Watch;

/// How a flow is replayed.
#[derive(Clone, Debug)]
pub struct Options {
    /// Destructive steps go ahead.
    pub confirm: bool,
    /// It stops at the task's first write, which is not sent.
    pub dry_run: bool,
    /// Each step's outcome holds a picture.
    pub picture: Option<PictureOptions>,
    /// The site to use instead of the one that the flow starts at.
    pub base_url: Option<String>,
    /// How long to wait for a target, and for the success criteria.
    pub patience: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { confirm: false, dry_run: false, picture: None, base_url: None, patience: Duration::from_secs(10) }
    }
}

/// A flow on its way through a page.
pub struct Replay {
    host: Rc<dyn Host>,
    cursor: Cursor,
    values: Values,
    options: Options,
    heal_picture: Option<PictureOptions>,
    rebase: Rebase,
    tabs: Tabs,
    login: LoginState,
    /// The view that the last step was to leave.
    departure: Option<Departure>,
    current: Current,
    watch: Watch,
    criteria: Criteria,
    evidence: Evidence,
    /// What the page reports counts from here on.
    reports_from: Mark,
    /// Each with its tab.
    downloads: Vec<(Page, Download)>,
    /// The fields that were filled in one go, each with its step.
    filled: Vec<(StepId, Filled)>,
    /// The steps that were done again because the page undid them.
    refilled: Vec<StepId>,
    rules: Vec<FiredRule>,
    /// The steps that the next one is within, outermost first.
    blocks: Vec<Block>,
    /// How many turns all loops have begun.
    turns: usize,
    data: Data,
    /// Each table that had several pages, with the address of the first and what leads to the next.
    paged: Vec<(String, String, Description)>,
}

/// What is known of the step under way.
#[derive(Default)]
struct Current {
    confirmed: bool,
    /// A person has dealt with the page's CAPTCHA.
    has_met_captcha: bool,
    /// The element that a helper named.
    chosen: Option<Element>,
    /// The ref of the last such element on which a click did nothing.
    idle_pick: Option<String>,
    /// What was done to get at the target.
    detours: Vec<String>,
    /// The view that it is to leave.
    departure: Option<Departure>,
    /// The name and surroundings of each row that a list was scrolled to.
    scrolled_to: Vec<(String, Vec<Container>)>,
    /// The page of a loop's list that is looked on, once its row was not on the one that was shown.
    page_of_list: Option<usize>,
    /// Its list was found, and so is not empty if it goes away.
    has_rows: bool,
    /// How its input, which has been sent, differed from the recording.
    heal: Option<Heal>,
    /// The step was begun, and its dialog waits for an answer.
    asking: Option<(Box<Done>, Dialog)>,
    /// The question or the element that was put to the caller, which is the only one that their yes is for.
    was_asked: Option<String>,
}

impl Replay {
    /// Prepares to replay a flow in a tab, which is usually blank.
    pub fn new(page: Page, flow: Flow, values: Values, options: Options) -> Result<Self> {
        Self::with_host(Rc::new(Sdk), page, flow, values, options)
    }

    fn with_host(host: Rc<dyn Host>, page: Page, flow: Flow, values: Values, options: Options) -> Result<Self> {
        let rebase = options.base_url.as_deref().map(|base| Rebase::new(&flow, &values, base)).transpose()?;
        let (watch, criteria) = (Watch::start(&*host, &page, &flow, options.dry_run)?, Criteria::of(&flow));
        let cursor = Cursor::new(flow);
        Ok(Self {
            watch,
            criteria,
            host,
            reports_from: cursor.mark(steps_before_reports(cursor.flow())),
            cursor,
            values,
            options,
            heal_picture: None,
            rebase: rebase.unwrap_or_default(),
            tabs: Tabs::new(page),
            login: LoginState::default(),
            departure: None,
            current: Current::default(),
            evidence: Evidence::default(),
            downloads: Vec::new(),
            filled: Vec::new(),
            refilled: Vec::new(),
            rules: Vec::new(),
            blocks: Vec::new(),
            turns: 0,
            data: Data::default(),
            paged: Vec::new(),
        })
    }

    /// Has the outcome of each healed step hold a picture, even where the others' hold none.
    pub fn picturing_heals(self, options: PictureOptions) -> Self {
        Self { heal_picture: Some(options), ..self }
    }

    /// Does the next step, or says why not. An error means that a wrong write was stopped, that the site refused the
    /// task, that it was not proved to be done, or that the browser failed.
    pub fn advance(&mut self) -> Result<Progress> {
        let progress = self.tend_writes().and_then(|()| self.check_open()).and_then(|()| self.take_step());
        self.heed_writes(progress)
    }

    fn take_step(&mut self) -> Result<Progress> {
        if self.current.asking.is_none() {
            self.rules.clear();
        }
        if self.is_at_end_of_block() {
            return self.end_block();
        }
        if self.step().is_some_and(|step| step.login)
            && let Some(progress) = self.approach_login()?
        {
            return Ok(progress);
        }
        if self.step().is_some_and(|step| !step.sets_a_field()) && self.current.asking.is_none() {
            self.refill()?;
        }
        let Some(step) = self.step().cloned() else {
            return self.await_proof(&self.criteria.clone()).map(Progress::Finished);
        };
        let during = self.at_step();
        self.check_values(&step)
            .and_then(|()| if step.steers() { self.enter(&step) } else { self.perform(&step) })
            .map_err(during)
    }

    /// A step that was to read a value may have been left out, or have met a secret.
    fn check_values(&self, step: &Step) -> Result<()> {
        let found: Vec<_> = self.cursor.flow().steps.iter().filter_map(Step::defines).collect();
        let used = if found.is_empty() || step.steers() { Default::default() } else { step.parameters() };
        for name in used.iter().filter(|name| found.iter().any(|it| name.split('.').next() == Some(it))) {
            match self.values.open().get(name) {
                None if !self.values.has(name) => {
                    return Err(Error::failed(format!("Nothing was read as \"{name}\".")));
                }
                Some(value) if value.contains(MASK) => {
                    return Err(Error::failed(format!("What was read as \"{name}\" is a secret, and cannot be used.")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What has been read so far.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// In a loop, the number of this turn, from 1.
    pub fn turn_number(&self) -> Option<usize> {
        self.turn().map(|(.., number)| number).filter(|number| *number > 0)
    }

    /// Names the next step, if there is one, in an error.
    fn at_step(&self) -> impl FnOnce(Error) -> Error + use<> {
        let (number, summary) = (self.cursor.here().number, self.next_summary());
        move |error| match summary {
            Some(summary) => error.during(format_args!("Step {number} ({summary})")),
            None => error,
        }
    }

    /// The tab that the replay is in now.
    pub fn page(&self) -> &Page {
        self.tabs.current()
    }

    /// The flow, with the heals so far. Keep it only if the replay finishes.
    pub fn learned(&self) -> &Flow {
        self.cursor.flow()
    }

    /// Whether [`Replay::learned`] differs from the flow that was given. For its writes, see [`Replay::with_writes`].
    pub fn has_learned(&self) -> bool {
        self.cursor.has_changed()
    }

    /// The values of the run.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// Where it stands among the steps.
    pub fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    /// The step that comes next, unless a loop's turn or the like is to be ended first.
    pub fn step(&self) -> Option<&Step> {
        self.cursor.upcoming().first().filter(|_| !self.is_at_end_of_block())
    }

    /// The step that comes next in one line, with its target as this run's values pick it.
    pub fn next_summary(&self) -> Option<String> {
        self.step().map(|step| step.summary_with(&self.values))
    }

    /// The matcher's rules that fired for the step of the last [`Replay::advance`], whatever came of that. A drag has
    /// those of its target and then those of its destination. The run's secrets are masked.
    pub fn rules(&self) -> &[FiredRule] {
        &self.rules
    }

    /// After an error: how the step that failed was done otherwise than it was recorded, if it was.
    pub fn failed_heal(&self) -> Option<&Heal> {
        self.current.heal.as_ref()
    }

    /// Lets the next step go ahead, though it is destructive or its dialog is new.
    pub fn confirm(&mut self) {
        self.current.confirmed = true;
    }

    /// Names the next step's target.
    pub fn choose(&mut self, element: Element) {
        self.current.chosen = Some(element);
    }

    /// Leaves the next step out, this time.
    pub fn skip(&mut self) {
        let within = backlot_flow::count_within(self.cursor.upcoming());
        self.move_on();
        self.cursor.pass_over(within);
    }

    fn move_on(&mut self) {
        self.cursor.advance();
        self.current = Current::default();
    }

    fn skipped(&mut self, reason: &'static str) -> Progress {
        let step = self.cursor.here();
        self.move_on();
        Progress::Skipped { step, reason }
    }

    fn blocked(&self, kind: ObstacleKind, message: String, candidates: Vec<Element>) -> Progress {
        Progress::Blocked(Obstacle { step: self.cursor.here(), kind, message, candidates, missing_value: None })
    }

    fn elements(&self, query: &Query) -> Result<Elements> {
        self.host.describe(self.page(), query)
    }

    fn wait_for_change(&self, revision: &str, timeout: Duration) -> Result<Waited> {
        self.host.wait_for_change(self.page(), revision, timeout)
    }

    fn time_since(&self, began: Duration) -> Duration {
        self.host.elapsed().saturating_sub(began)
    }

    /// Takes in the tabs that opened or closed by themselves, and turns to a step's. Says whether that is another.
    fn refresh_tabs(&mut self, tab: usize) -> Result<bool> {
        Ok(self.tabs.refresh(&self.host.pages()?, tab))
    }
}
