//! A run that cannot go on by itself: it holds its tab, says why, and waits for a login or an answer.

use std::time::Duration;

use backlot_flow::Description;
use backlot_flow::matcher::FiredRule;
use backlot_replay::{Obstacle, ObstacleKind};
use backlot_sdk::Caller;
use backlot_sdk::browser::{Action, Element, Point, Rect, Target, failure};
use backlot_sdk::prelude::*;

use super::picking::{self, Scroll, element_of};
use super::record::{Reason, Run, Status, StepRecord};
use super::worker::Worker;

const TICK: Duration = Duration::from_millis(250);
/// How long `resume_run` waits for the job to take its answer.
const HANDOVER: Duration = Duration::from_secs(20);
const LONGEST_OUTLINE: usize = 8000;
const NO_WINDOW: &str =
    "The browser has no window for that. Run it where there is a display, without BACKLOT_HEADLESS.";
const NO_SUCH_VALUE: &str = "Call cancel_run, and check the value with the user. If the page has it under another name, \
                             call resume_run with that element's ref, which holds for this run alone.";

/// Why a run waits.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Pause {
    /// Counts the run's pauses, so that an answer is never taken for a later question.
    pub number: u32,
    /// From 1.
    pub step: usize,
    /// The cause, and what to do.
    pub message: String,
    /// The cause alone.
    cause: String,
    /// The part of the viewport that the run's picture shows.
    view: Rect,
    pub candidates: Vec<Candidate>,
    /// For a lost step, the page with its refs.
    pub outline: Option<String>,
    /// The matcher's rules that fired for the step's target.
    pub rules: Vec<FiredRule>,
}

/// An element that may be a lost step's target.
#[derive(Serialize, Deserialize)]
pub struct Candidate {
    #[serde(rename = "ref")]
    reference: String,
    summary: String,
    bounds: Rect,
}

/// The way on.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    TryAgain,
    Confirm,
    Skip,
    /// The ref of the step's target.
    Use(String),
    /// Where in the viewport the step's target is.
    At(Point),
    /// Another part of the page is to be shown.
    Scroll(Scroll),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum JobMessage {
    Answer {
        pause: u32,
        answer: Answer,
    },
    /// What was typed under `backlot run`.
    Typed {
        line: String,
    },
}

/// Hands an answer to a paused run, and gives the run once it has taken it.
pub fn resume(run: &Run, answer: Answer) -> Result<Run> {
    let Some(pause) = run.pause.as_ref().map(|pause| pause.number) else {
        return Err(Error::conflict(format!("The run is not paused: its status is {}.", json!(run.status))));
    };
    match (run.status, &answer) {
        (_, answer) if run.reason == Some(Reason::Captcha) && !matches!(answer, Answer::TryAgain) => {
            return Err(Error::invalid("A CAPTCHA is for a person. Once they have answered it, give only run_id."));
        }
        (Status::NeedsConfirmation, Answer::Confirm) | (Status::WaitingForLogin, Answer::TryAgain) => {}
        (Status::NeedsHelp, Answer::TryAgain | Answer::Skip | Answer::Use(_) | Answer::At(_) | Answer::Scroll(_)) => {}
        _ => return Err(Error::invalid(format!("That is no answer to {}. {}", json!(run.status), advice(run.status)))),
    }
    jobs::send(&run.id, &JobMessage::Answer { pause, answer })?;
    Run::wait(&run.id, HANDOVER, |run| run.pause.as_ref().is_none_or(|now| now.number != pause))
}

/// What a client can do about a pause.
fn advice(status: Status) -> &'static str {
    match status {
        Status::NeedsConfirmation => "Ask the user. Then call resume_run with confirm: true, or cancel_run.",
        Status::NeedsHelp => {
            "Call resume_run with the ref of the element that does the same, with skip: true to leave the step out, or \
             with neither to look again. If the page no longer offers this, call cancel_run."
        }
        _ => "The run goes on by itself once the user has signed in.",
    }
}

impl Worker<'_> {
    /// Returns when the obstacle may be gone.
    pub(super) fn wait_until_cleared(&mut self, obstacle: &Obstacle) -> Result<()> {
        let (context, cause) = (backlot_sdk::context(), format!("Step {}: {}", obstacle.step.number, obstacle.message));
        let status = match obstacle.kind {
            ObstacleKind::Login => Status::WaitingForLogin,
            ObstacleKind::Confirmation => Status::NeedsConfirmation,
            ObstacleKind::Lost | ObstacleKind::Captcha => Status::NeedsHelp,
        };
        self.run.reason = (status == Status::NeedsHelp).then_some(match obstacle.lacks_value() {
            _ if obstacle.kind == ObstacleKind::Captcha => Reason::Captcha,
            true => Reason::ValueNotFound,
            false => Reason::TargetNotFound,
        });
        let cause = match &obstacle.missing_value {
            Some(value) => format!("{cause} The page does not have \"{value:.200}\"."),
            None => cause,
        };
        if self.row.is_some_and(|row| !row.may_wait_at(obstacle.kind)) {
            let advice = if status == Status::WaitingForLogin { self.ways_to_sign_in() } else { String::new() };
            return Err(Error::failed(format!("{cause} {advice}").trim_end()));
        }
        let listed = obstacle.candidates.iter().zip(1..).map(|(it, number)| format!("\n  {number}. {}", summary(it)));
        let message = match (status, context.caller == Caller::Command, context.interactive) {
            _ if obstacle.kind == ObstacleKind::Captcha => match (self.visible, context.caller) {
                (true, _) => format!("{cause} Answer it in the browser's window, and leave the rest to the run."),
                (false, Caller::Command) => return Err(Error::failed(format!("{cause} {NO_WINDOW}"))),
                (false, _) => format!("{cause} {NO_WINDOW}"),
            },
            (Status::WaitingForLogin, ..) if self.visible => {
                format!("{cause} Sign in there, in the browser's window, and the run goes on by itself.")
            }
            (Status::WaitingForLogin, true, _) => {
                return Err(Error::failed(format!("{cause} {}", self.ways_to_sign_in())));
            }
            (Status::WaitingForLogin, ..) => format!("{cause} {}", self.ways_to_sign_in()),
            (_, false, _) if obstacle.lacks_value() => format!("{cause} {NO_SUCH_VALUE}"),
            (_, _, false) if obstacle.lacks_value() => return Err(Error::failed(format!("{cause} Check the value."))),
            (_, false, _) => {
                format!("{cause} {} The user can also answer on the dashboard's Runs page.", advice(status))
            }
            (Status::NeedsConfirmation, _, true) => format!("{cause}\nGo ahead? (yes/no)"),
            (Status::NeedsConfirmation, ..) => {
                return Err(Error::failed(format!("{cause} To allow it, add --confirm.")));
            }
            (_, _, true) => format!(
                "{cause}{}\nType a number{} or no, or press Enter to look again.",
                listed.collect::<String>(),
                if obstacle.lacks_value() { "" } else { ", skip" }
            ),
            _ => {
                return Err(Error::failed(format!(
                    "{cause} Run it in a terminal or from an MCP client to point it out."
                )));
            }
        };
        self.pause(status, obstacle, message.clone())?;
        let deadline = system::elapsed() + self.config.longest_pause();
        match status {
            Status::WaitingForLogin => self.await_login(obstacle, &message, deadline)?,
            _ if obstacle.kind == ObstacleKind::Captcha => self.await_captcha(obstacle, deadline)?,
            _ => self.await_answer(obstacle, &message, deadline)?,
        }
        (self.run.status, self.run.pause, self.run.picture, self.run.reason) = (Status::Running, None, None, None);
        self.run.save()
    }

    fn ways_to_sign_in(&self) -> String {
        let parameters = self.replay.learned().clone().without_calls().login_parameters;
        let names: Vec<_> =
            parameters.into_iter().map(|it| it.name).filter(|it| !self.replay.values().has(it)).collect();
        let by_parameters = match names.is_empty() {
            true => String::new(),
            false => format!(" Or run it again with {} among its parameters.", names.join(" and ")),
        };
        format!(
            "The browser has no window to do that in. Stop this Backlot, sign in once with `backlot sign-in --url \
             ADDRESS` where there is a display, and run the playbook again.{by_parameters}"
        )
    }

    fn pause(&mut self, status: Status, obstacle: &Obstacle, message: String) -> Result<()> {
        self.pauses += 1;
        let page = self.replay.page().clone();
        if self.visible {
            page.perform(Action::Show)?;
        }
        // A dialog keeps a page from being read.
        let snapshot = if status == Status::NeedsHelp { page.snapshot().ok() } else { None };
        let outline = snapshot.map(|snapshot| match snapshot.outline.chars().count() > LONGEST_OUTLINE {
            true => format!("{:.LONGEST_OUTLINE$}\n(cut)", snapshot.outline),
            false => snapshot.outline,
        });
        let view = self.run.take_picture(&page, &format!("pause-{}.jpg", self.pauses)).unwrap_or_default();
        log::progress(self.replay.cursor().passed().len(), Some(self.run.total_steps), &message);
        let candidate =
            |it: &Element| Candidate { reference: it.reference.clone(), summary: summary(it), bounds: it.bounds };
        let candidates = obstacle.candidates.iter().map(candidate).collect();
        let (step, cause, rules) = (obstacle.step.number, obstacle.message.clone(), self.replay.rules().into());
        self.run.pause = Some(Pause { number: self.pauses, step, message, cause, view, candidates, outline, rules });
        self.run.status = status;
        self.run.save()
    }

    fn await_login(&mut self, obstacle: &Obstacle, message: &str, deadline: Duration) -> Result<()> {
        self.account.forget()?;
        let (began, mut reloaded) = (system::elapsed(), system::elapsed());
        loop {
            // The person may sign in from another tab. One who can see this tab must not have it reloaded often.
            let interval = Duration::from_secs(if self.visible { 15 } else { 2 }).max((reloaded - began) / 10);
            let asked = self.next_answer(obstacle, Duration::ZERO, deadline)?.is_some();
            let reload = asked || system::elapsed() - reloaded > interval;
            if reload {
                reloaded = system::elapsed();
            }
            if self.replay.wait_for_login(TICK, reload)? {
                return Ok(());
            }
            if asked {
                self.pause(Status::WaitingForLogin, obstacle, message.into())?;
            }
        }
    }

    /// Any answer says that the person has done what they could.
    fn await_captcha(&mut self, obstacle: &Obstacle, deadline: Duration) -> Result<()> {
        while self.replay.shows_captcha()? {
            if self.next_answer(obstacle, TICK, deadline)?.is_some() {
                self.replay.pass_captcha();
                break;
            }
        }
        Ok(())
    }

    fn await_answer(&mut self, obstacle: &Obstacle, message: &str, deadline: Duration) -> Result<()> {
        let obstacle = &mut obstacle.clone();
        loop {
            match self.next_answer(obstacle, TICK, deadline)? {
                None if self.replay.page().info()?.is_none() => {
                    return Err(Error::new(
                        failure::CLOSED,
                        format!("The tab was closed while the run waited. {}", obstacle.message),
                    ));
                }
                None => continue,
                Some(Answer::TryAgain) => {}
                Some(Answer::Confirm) => self.replay.confirm(),
                Some(Answer::Skip) => {
                    let (summary, skipped) =
                        (self.replay.next_summary().unwrap_or_default(), Some("it was asked for".into()));
                    self.run.add_step(&StepRecord {
                        step: obstacle.step.number,
                        summary,
                        skipped,
                        rules: self.replay.rules().into(),
                        ..StepRecord::default()
                    })?;
                    self.replay.skip();
                }
                Some(Answer::Use(reference)) => {
                    let missed = format!("The page has no ref \"{reference:.40}\" now. {message}");
                    if !self.pick(Target::reference(&reference), obstacle, missed)? {
                        continue;
                    }
                }
                Some(Answer::At(Point { x, y })) => {
                    if !self.pick(Target::point(x, y), obstacle, message.into())? {
                        continue;
                    }
                }
                Some(Answer::Scroll(wish)) => {
                    let view = self.run.pause.as_ref().map(|pause| pause.view).unwrap_or_default();
                    picking::scroll(self.replay.page(), wish, (view.width, view.height), obstacle)?;
                    self.pause(Status::NeedsHelp, obstacle, message.into())?;
                    continue;
                }
            }
            return Ok(());
        }
    }

    /// Hands the replay the element that was named, and says so. If there is none, it asks again with `missed`.
    fn pick(&mut self, target: Target, obstacle: &Obstacle, missed: String) -> Result<bool> {
        let Some(element) = element_of(self.replay.page(), target)? else {
            let message = format!("What was picked is not on the page any more. {}", obstacle.message);
            return self.pause(Status::NeedsHelp, &Obstacle { message, ..obstacle.clone() }, missed).map(|()| false);
        };
        self.replay.choose(element);
        Ok(true)
    }

    /// Waits a little for an answer to the present pause. It fails at the deadline, and at a typed "no".
    fn next_answer(&mut self, obstacle: &Obstacle, patience: Duration, deadline: Duration) -> Result<Option<Answer>> {
        if system::elapsed() > deadline {
            let cause = &obstacle.message;
            return Err(Error::timeout(format!(
                "Step {} waited for as long as pause_minutes allows. {cause}",
                obstacle.step.number
            )));
        }
        self.replay.tend_writes()?;
        let line = match jobs::receive(patience)? {
            Some(JobMessage::Typed { line }) => line.trim().to_lowercase(),
            Some(JobMessage::Answer { pause, answer }) if pause == self.pauses => return Ok(Some(answer)),
            _ => return Ok(None),
        };
        let picked = line.parse::<usize>().ok().and_then(|number| obstacle.candidates.get(number.checked_sub(1)?));
        Ok(match (obstacle.kind, line.as_str(), picked) {
            (_, "n" | "no", _) => return Err(Error::cancelled("It was declined.")),
            (ObstacleKind::Confirmation, "y" | "yes", _) => Some(Answer::Confirm),
            (ObstacleKind::Lost, _, Some(element)) => Some(Answer::Use(element.reference.clone())),
            (ObstacleKind::Lost, "skip", _) => Some(Answer::Skip),
            (ObstacleKind::Lost | ObstacleKind::Login | ObstacleKind::Captcha, "", _) => Some(Answer::TryAgain),
            _ => None,
        })
    }
}

fn summary(element: &Element) -> String {
    Description::from(element).summary()
}
