//! What a replay tells its caller.

use backlot_flow::judge::proof::Proof;
use backlot_sdk::browser::{Action, Download, Element, Outcome, Page, Picture};
use serde::{Deserialize, Serialize};

use crate::StepRef;

/// What came of [`Replay::advance`](crate::Replay::advance).
#[derive(Debug)]
pub enum Progress {
    /// A step was done.
    Done(Box<Done>),
    /// A step was not needed.
    Skipped {
        /// Which.
        step: StepRef,
        /// Why not.
        reason: &'static str,
    },
    /// A loop's turn, a condition's steps or another playbook's have ended.
    Moved,
    /// A step cannot be done as things are.
    Blocked(Obstacle),
    /// The steps are done, and the task is proved to be.
    Finished(Finished),
    /// A dry run has stopped at the task's first write. With it comes the page just before a click that sent it.
    Rehearsed(Option<Picture>),
}

/// A step that was done.
#[derive(Debug)]
pub struct Done {
    /// Which.
    pub step: StepRef,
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
    /// The step.
    pub step: StepRef,
    /// What would clear it.
    pub kind: ObstacleKind,
    /// The cause, in words.
    pub message: String,
    /// For a lost step, the nearest elements, best first.
    pub candidates: Vec<Element>,
    /// For a lost step, the value of the run for which the page has no row or option.
    pub missing_value: Option<String>,
}

impl Obstacle {
    /// Whether the value's row or option does not exist, as opposed to the control being lost.
    pub fn lacks_value(&self) -> bool {
        self.missing_value.is_some()
    }
}

/// What would clear an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    /// [`Replay::choose`](crate::Replay::choose), [`Replay::skip`](crate::Replay::skip) or
    /// [`Replay::insert_step`](crate::Replay::insert_step).
    Lost,
    /// A person signs in; see [`Replay::wait_for_login`](crate::Replay::wait_for_login).
    Login,
    /// [`Replay::confirm`](crate::Replay::confirm).
    Confirmation,
    /// A person answers it; see [`Replay::shows_captcha`](crate::Replay::shows_captcha).
    Captcha,
}

/// How a replay ended well.
#[derive(Clone, Debug)]
pub struct Finished {
    /// The last tab's address.
    pub url: String,
    /// Its title.
    pub title: String,
    /// What was downloaded, each with its tab.
    pub downloads: Vec<(Page, Download)>,
    /// What showed that the task was done.
    pub proof: Proof,
}
