//! Takes a page through a flow's steps: right, or not at all.
//!
//! The caller pulls: [`Replay::advance`] does one step, or says what is in the way. The caller may clear that, by
//! [`Replay::confirm`], [`Replay::choose`] and the like, and advance again.

mod clearing;
mod dialogs;
mod evidence;
mod fields;
mod locate;
mod login;
mod perform;
mod reading;
mod replace;
mod tabs;

use std::time::Duration;

use backlot_sdk::browser::{Action, Container, Dialog, Element, Outcome, Page, PictureOptions};
use backlot_sdk::{Error, OrError, Result};
use serde::{Deserialize, Serialize};
use url::{Position, Url};

use self::evidence::Evidence;
pub use self::evidence::Finished;
use self::fields::Filled;
pub use self::locate::{Look, look};
use self::login::LoginState;
pub use self::perform::upload_path;
pub(crate) use self::reading::{fresh_lines, is_complaint, path_of};
use self::tabs::Tabs;
use crate::{Description, Flow, Step, StepAction, Values, matcher};

/// How a flow is replayed.
#[derive(Clone, Debug)]
pub struct Options {
    /// Destructive steps go ahead.
    pub confirm: bool,
    /// Each step's outcome holds a picture.
    pub picture: Option<PictureOptions>,
    /// The site to use instead of the one that the flow starts at.
    pub base_url: Option<String>,
    /// How long to wait for a target, and for the success criteria.
    pub patience: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { confirm: false, picture: None, base_url: None, patience: Duration::from_secs(10) }
    }
}

/// What came of [`Replay::advance`].
#[derive(Debug)]
pub enum Progress {
    /// A step was done.
    Done(Box<Done>),
    /// A step was not needed.
    Skipped {
        /// Which, from 0.
        index: usize,
        /// Why not.
        reason: &'static str,
    },
    /// A step cannot be done as things are.
    Blocked(Obstacle),
    /// The steps are done, and the success criteria were seen.
    Finished(Finished),
}

/// A step that was done.
#[derive(Debug)]
pub struct Done {
    /// Which, from 0.
    pub index: usize,
    /// The action, with a secret masked. None for a navigation, an upload or a wait.
    pub action: Option<Action>,
    /// What it did.
    pub outcome: Outcome,
    /// How it differed from the recording, if it did.
    pub heal: Option<Heal>,
}

/// A step that was done otherwise than it was recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heal {
    /// The step's number, from 1.
    pub step: usize,
    /// The recorded element.
    pub was: String,
    /// The element used, and what was done to reach it.
    pub now: String,
    /// Who found it: `matcher`, `helper` or `computer_use`.
    pub by: String,
}

/// What keeps a step from being done.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// The step, from 0.
    pub index: usize,
    /// What would clear it.
    pub kind: ObstacleKind,
    /// The cause, in words.
    pub message: String,
    /// For a lost step, the nearest elements, best first.
    pub candidates: Vec<Element>,
}

/// What would clear an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    /// [`Replay::choose`], [`Replay::skip`] or [`Replay::insert_step`].
    Lost,
    /// A person signs in; see [`Replay::wait_for_login`].
    Login,
    /// [`Replay::confirm`].
    Confirmation,
}

/// A flow on its way through a page.
pub struct Replay {
    flow: Flow,
    values: Values,
    options: Options,
    /// The origin that the flow starts at, and what stands for it.
    rebase: Option<(String, String)>,
    index: usize,
    tabs: Tabs,
    evidence: Evidence,
    login: LoginState,
    current: Current,
    /// The fields that were filled in one go.
    filled: Vec<Filled>,
    /// The steps that were done again because the page undid them.
    refilled: Vec<usize>,
    /// The step that waits meanwhile.
    come_back_to: Option<usize>,
    learned: bool,
    heal_picture: Option<PictureOptions>,
}

/// What is known of the step under way.
#[derive(Default)]
struct Current {
    confirmed: bool,
    /// The element that a helper named.
    chosen: Option<Element>,
    /// What was done to get at the target.
    detours: Vec<String>,
    /// The name and surroundings of each row that a list was scrolled to.
    scrolled_to: Vec<(String, Vec<Container>)>,
    /// How its input, which has been sent, differed from the recording.
    heal: Option<Heal>,
    /// The step was begun, and its dialog waits for an answer.
    asking: Option<(Box<Done>, Dialog)>,
    /// The question that was put to the caller, which is the only one that their yes answers.
    was_asked: Option<String>,
}

impl Replay {
    /// Prepares to replay a flow in a tab, which is usually blank.
    pub fn new(page: Page, flow: Flow, values: Values, options: Options) -> Result<Self> {
        let rebase = options.base_url.as_deref().map(|base| rebase(&flow, &values, base)).transpose()?;
        let (evidence, tabs) = (Evidence::new(&flow), Tabs::new(page));
        let (index, login, current, learned, heal_picture) = Default::default();
        let (filled, refilled, come_back_to) = Default::default();
        Ok(Self {
            flow,
            values,
            options,
            rebase,
            index,
            tabs,
            evidence,
            login,
            current,
            filled,
            refilled,
            come_back_to,
            learned,
            heal_picture,
        })
    }

    /// Has the outcome of each healed step hold a picture, even where the others' hold none.
    pub fn picturing_heals(self, options: PictureOptions) -> Self {
        Self { heal_picture: Some(options), ..self }
    }

    /// Does the next step, or says why not. An error means that the page refused the task, that the success criteria
    /// were not seen, or that the browser failed.
    pub fn advance(&mut self) -> Result<Progress> {
        if self.step().is_some_and(|step| step.login)
            && let Some(progress) = self.approach_login()?
        {
            return Ok(progress);
        }
        if self.step().is_some_and(|step| !step.sets_a_field()) && self.current.asking.is_none() {
            self.refill()?;
        }
        let Some(step) = self.step().cloned() else {
            return self
                .evidence
                .judge(&self.flow, &self.values, &mut self.tabs, self.options.patience)
                .map(Progress::Finished);
        };
        let (number, summary) = (self.index + 1, self.next_summary().unwrap_or_default());
        self.perform(&step).map_err(|error| error.during(format_args!("Step {number} ({summary})")))
    }

    /// The tab that the replay is in now.
    pub fn page(&self) -> &Page {
        self.tabs.current()
    }

    /// The flow, with the heals so far. Keep it only if the replay finishes.
    pub fn learned(&self) -> &Flow {
        &self.flow
    }

    /// Whether [`Replay::learned`] differs from the flow that was given.
    pub fn has_learned(&self) -> bool {
        self.learned
    }

    /// The values of the run.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The index of the step that comes next.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The step that comes next.
    pub fn step(&self) -> Option<&Step> {
        self.flow.steps.get(self.index)
    }

    /// The step that comes next in one line, with its target as this run's values pick it.
    pub fn next_summary(&self) -> Option<String> {
        self.step().map(|step| self.summary_of(step))
    }

    /// As [`Replay::next_summary`], for any step.
    pub fn summary_of(&self, step: &Step) -> String {
        let target = step.target.as_ref().map(|target| (target.summary(), self.wanted(target)));
        target.into_iter().fold(step.summary(), |summary, (then, now)| summary.replace(&then, &now))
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
        self.move_on(1);
    }

    /// Takes note of an action that was done in the replay's tab. It fails if the page refused it.
    fn observe(&mut self, step: &Step, outcome: &Outcome) -> Result<()> {
        let page = self.tabs.current().clone();
        self.tabs.note(step, outcome);
        self.evidence.note(step, outcome, &page, &self.values)
    }

    fn move_on(&mut self, steps: usize) {
        self.index = self.come_back_to.take().unwrap_or(self.index + steps);
        self.current = Current::default();
    }

    fn skipped(&mut self, reason: &'static str) -> Progress {
        let index = self.index;
        self.move_on(1);
        Progress::Skipped { index, reason }
    }

    fn blocked(&self, kind: ObstacleKind, message: String, candidates: Vec<Element>) -> Progress {
        Progress::Blocked(Obstacle { index: self.index, kind, message, candidates })
    }

    /// A recorded address, on the site of this run.
    fn rebased(&self, address: &str) -> String {
        let Some(((old, new), url)) = self.rebase.as_ref().zip(Url::parse(address).ok()) else { return address.into() };
        if url.origin().ascii_serialization() != *old {
            return address.into();
        }
        let rest = &url[Position::BeforePath..];
        let (origin, prefix) = new.split_at(new.match_indices('/').nth(2).map_or(new.len(), |(index, _)| index));
        if rest.starts_with(prefix) { format!("{origin}{rest}") } else { format!("{new}{rest}") }
    }

    /// Puts a description in the place of the next step's, and reports the heal.
    fn learn(&mut self, slot: usize, description: Description, by: &str) -> Option<Heal> {
        let earlier = self.flow.steps[self.index].descriptions_mut().nth(slot)?;
        let heal = Heal { step: self.index + 1, was: earlier.summary(), now: description.summary(), by: by.into() };
        // Only the recorded list says that the step is a choice, and among what.
        if !matcher::is_drawn_list(&description.element) || matcher::is_drawn_list(&earlier.element) {
            *earlier = description.replacing(earlier, self.values.open());
            self.learned = true;
        }
        Some(heal)
    }
}

fn rebase(flow: &Flow, values: &Values, base: &str) -> Result<(String, String)> {
    let start = flow.steps.iter().find_map(|step| match &step.action {
        StepAction::Navigate { url } => Url::parse(&values.address(url)).ok(),
        _ => None,
    });
    let start = start.ok_or_else(|| Error::invalid("base_url: no step goes to an address."))?;
    let base = Url::parse(base.trim()).or_invalid("base_url")?;
    Ok((start.origin().ascii_serialization(), base[..Position::AfterPath].trim_end_matches('/').into()))
}
