//! One pass through a recording's steps, which stores new pictures beside the old.

use std::time::Duration;

use backlot_flow::{Description, Step, StepAction, Values};
use backlot_replay::{Done, Heal, Obstacle, ObstacleKind, Options, Progress, Replay};
use backlot_sdk::browser::{Outcome, Page};
use backlot_sdk::prelude::*;

use super::job::OUT_OF_DATE;
use super::{Order, Part};
use crate::pictures::{self, UnstoredView};
use crate::recording::{Recording, View};
use crate::screen::Screen;
use crate::session;

const LOGIN_PATIENCE: Duration = Duration::from_secs(300);

/// What a pass gave. Nothing in the stored recording names its pictures yet.
pub struct Take {
    /// The steps as they were done this time.
    pub steps: Vec<Step>,
    /// The steps' views, then the ending's. A step that was skipped has none.
    pub views: Vec<Option<View>>,
    pub heals: Vec<Heal>,
    /// Each with its number and the reason.
    pub skipped: Vec<(usize, &'static str)>,
}

/// The tab that the passes of one job share, so that a chapter goes on with the login of the one before.
#[derive(Default)]
pub struct Stage(Option<(Screen, Page)>);

impl Stage {
    fn page(&mut self, part: &Part, values: &Values) -> Result<Page> {
        // Signing in is part of the demo, and is seen only by someone who is not signed in yet.
        let login = &part.flow.login_parameters;
        let signs_in = !login.is_empty() && login.iter().all(|it| values.has(&it.name));
        if let Some((_, page)) = self.0.as_ref().filter(|(screen, _)| *screen == part.screen && !signs_in) {
            return Ok(page.clone());
        }
        let tab = part.screen.tab()?;
        let page = if signs_in { Page::open(&tab)? } else { session::open_signed_in(&tab)? };
        self.0.replace((part.screen, page.clone())).map_or(Ok(()), |(_, earlier)| earlier.close()).map(|()| page)
    }
}

pub fn take(stage: &mut Stage, recording: &Recording, order: &Order, part: &Part) -> Result<Take> {
    let (plan, flow, values) = (&order.plan, part.flow.clone(), order.values(part)?);
    let page = stage.page(part, &values)?;
    let options = Options {
        confirm: plan.confirm.unwrap_or(false),
        picture: Some(pictures::options()),
        base_url: plan.base_url.clone(),
        ..Options::default()
    };
    let total = flow.steps.len();
    let mut replay = Replay::new(page, flow, values, options)?;
    let (mut views, mut outcomes) = (vec![None; total], vec![None; total]);
    let (mut heals, mut skipped, mut address) = (Vec::new(), Vec::new(), String::new());
    loop {
        let passed = replay.cursor().passed().len();
        log::progress(passed, Some(total), format_args!("Step {} of {total}", total.min(passed + 1)));
        match replay.advance().map_err(|error| redacted(&replay, error))? {
            Progress::Done(done) => {
                let Done { step, outcome, heal, .. } = *done;
                // A pass puts no step in and takes none out, so its numbers are the recording's.
                let index = step.number - 1;
                let before = std::mem::replace(&mut address, outcome.url.clone());
                let page = if outcome.effects.navigated { before } else { String::new() };
                let step = Step { page, ..recording.steps[index].step.clone() };
                views[index] = Some(UnstoredView::of_step(replay.page(), &step, &outcome).store(recording)?);
                outcomes[index] = Some(Outcome { picture: None, ..outcome });
                heals.extend(heal);
            }
            Progress::Moved => {}
            Progress::Skipped { step, reason } => skipped.push((step.number, reason)),
            Progress::Blocked(obstacle) => {
                let error = wait_for_login_or_fail(&mut replay, &obstacle).map_err(|it| redacted(&replay, it));
                let is_stale =
                    obstacle.kind == ObstacleKind::Lost && !obstacle.lacks_value() && !has_failed_login(&replay);
                error.map_err(|it| if is_stale { it.with_detail(json!({ OUT_OF_DATE: recording.id })) } else { it })?;
            }
            Progress::Finished(_) | Progress::Rehearsed(_) => break,
        }
    }
    views.push(Some(UnstoredView::of_page(replay.page()).store(recording)?));
    Ok(Take { steps: steps_as_done(&replay, outcomes)?, views, heals, skipped })
}

/// A step that is lost on a page that still asks for a login says nothing of the app.
fn has_failed_login(replay: &Replay) -> bool {
    replay.page().facts().is_ok_and(|facts| facts.asks_for_login) && !replay.step().is_some_and(|step| step.login)
}

/// Waits for a person to sign in, if there is a window for that. Every other obstacle ends the pass.
fn wait_for_login_or_fail(replay: &mut Replay, obstacle: &Obstacle) -> Result<()> {
    if obstacle.kind == ObstacleKind::Login && replay.page().info()?.is_some_and(|tab| tab.visible) {
        log::progress(replay.cursor().passed().len(), None, "Waiting for you to sign in, in the browser's window");
        let until = system::elapsed() + LOGIN_PATIENCE;
        while system::elapsed() < until {
            if replay.wait_for_login(Duration::from_secs(2), false)? {
                return Ok(());
            }
        }
    }
    let login: Vec<_> = replay.learned().login_parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let (state, advice) = match obstacle.kind {
        ObstacleKind::Login if login.is_empty() => ("needs a login", "Sign in during a recording first".into()),
        ObstacleKind::Login => ("needs a login", format!("Give the right {}", login.join(" and "))),
        ObstacleKind::Confirmation => {
            ("was not done", "It has to be allowed. Ask the user, and call again with `confirm: true`".into())
        }
        ObstacleKind::Captcha => ("needs a person", "Shoot it on a copy of the site that has none".into()),
        ObstacleKind::Lost => ("is lost", "If the app has changed that much, record the demo anew".into()),
    };
    let (number, cause) = (obstacle.step.number, obstacle.message.trim_end_matches('.'));
    let step = replay.step().map(Step::summary).unwrap_or_default();
    Err(Error::failed(format!("Step {number} ({step}) {state}: {cause}. {advice}.")))
}

fn redacted(replay: &Replay, error: Error) -> Error {
    Error::new(error.kind, replay.values().masked(&error.message))
}

/// The steps with this pass's values, targets and messages. Their addresses stay as they were recorded.
fn steps_as_done(replay: &Replay, outcomes: Vec<Option<Outcome>>) -> Result<Vec<Step>> {
    let mut flow = replay.learned().clone();
    for parameter in flow.parameters.iter_mut().chain(&mut flow.login_parameters) {
        parameter.example = replay.values().open().get(&parameter.name).map(|value| json!(value));
    }
    for step in &mut flow.steps {
        if let StepAction::Check { checked, parameter: Some(name) } = &mut step.action {
            *checked = replay.values().open().get(name).map_or(*checked, |value| value == "true");
        }
    }
    let mut steps = flow.literal_steps();
    for (step, outcome) in steps.iter_mut().zip(outcomes) {
        let Some(Outcome { element, effects, .. }) = outcome else { continue };
        if let Some((target, element)) = step.target.as_mut().zip(element) {
            target.element = Description::from(&element).element;
        }
        for (asked, again) in
            step.caused.dialogs.iter_mut().zip(effects.dialogs).filter(|(it, again)| it.kind == again.kind)
        {
            asked.message = replay.values().masked(&again.message);
        }
        if !effects.messages.is_empty() {
            let mut messages = json!(effects.messages);
            replay.values().redact(&mut messages);
            step.caused.messages = serde_json::from_value(messages)?;
        }
    }
    Ok(steps)
}
