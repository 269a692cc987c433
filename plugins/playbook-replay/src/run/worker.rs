//! The job that replays.

use backlot_flow::Flow;
use backlot_replay::{Finished, ObstacleKind, Options, Progress, Replay, SIGNED_IN, StepId};
use backlot_sdk::ErrorKind;
use backlot_sdk::browser::{Action, Page, Picture};
use backlot_sdk::prelude::*;

use super::account::Account;
use super::record::{Outputs, Reason, Run, Status, StepRecord, picture_options, prune};
use super::{Order, Row, data, sent, turn};
use crate::config::{Config, open_tab};
use crate::gemini;

pub(super) struct Worker<'a> {
    pub run: &'a mut Run,
    pub replay: Replay,
    pub config: &'a Config,
    pub account: Account,
    /// It is a row of a batch.
    pub row: Option<&'a Row>,
    /// A person can see the tab.
    pub visible: bool,
    /// How often it has paused.
    pub pauses: u32,
    /// Destructive steps go ahead.
    pub confirm: bool,
    /// The steps that were done are all that it took, so the playbook may keep them.
    pub is_worth_learning: bool,
}

/// How a replay ends well.
enum Ending {
    Finished(Finished),
    Rehearsed(Option<Picture>),
}

const LAST_PICTURE: &str = "end.jpg";

/// Gives what `backlot run` prints.
pub fn work(order: Order) -> Result<String> {
    let config = Config::read()?;
    let batch = order.row.as_ref().map(|row| row.batch.clone());
    let mut run = Run::begin(&order.playbook, &order.values()?, order.warning(), batch)?;
    let ending = order.whole_flow().and_then(|flow| {
        await_turn(&order, &flow, &mut run).and_then(|_turn| replay_in_tab(&order, &flow, &config, &mut run))
    });
    run.status = match &ending {
        Ok((status, _)) => *status,
        Err(error) if error.kind == ErrorKind::CANCELLED => Status::Cancelled,
        Err(_) => Status::Failed,
    };
    // A replay's own failures say what to make of them.
    let ending = ending.map_err(|error| match run.caution().filter(|_| error.kind != ErrorKind::FAILED) {
        Some(caution) => Error { message: format!("{} {caution}", error.message), ..error },
        None => error,
    });
    let is_told = run.status == Status::Failed || run.caution().is_some();
    run.error = ending.as_ref().err().filter(|_| is_told).map(|error| error.message.clone());
    (run.pause, run.is_queued, run.duration_ms) = (None, false, Some(system::elapsed().as_millis() as u64));
    if let Some(row) = &order.row {
        return row.end(&mut run).map(|()| String::new());
    }
    run.save()?;
    // Nobody needs a picture to go on after a success, so the result does not wait for one.
    if let Some((_, page)) = ending.as_ref().ok().filter(|_| run.picture.is_none()) {
        run.take_picture(page, LAST_PICTURE);
        run.save().unwrap_or_else(log::warning);
    }
    prune(config.keep_runs).unwrap_or_else(log::warning);
    let failed = |error: Error| {
        let lines = [error.message.clone()].into_iter().chain(sent::lines(&run.sent)).collect::<Vec<_>>();
        Error { message: lines.join("\n"), ..error }.during(format_args!("Run {} did not succeed", run.id))
    };
    ending.map_err(failed)?;
    closing_message(&run)
}

fn await_turn(order: &Order, flow: &Flow, run: &mut Run) -> Result<Option<store::Guard>> {
    let browser = order.row.as_ref().map_or(0, |row| row.tab.browser);
    let lock = turn::lock_for(flow, &order.values()?, order.base_url.as_deref(), browser)?;
    let Some(lock) = lock.filter(|_| !order.dry_run) else { return Ok(None) };
    run.is_queued = true;
    run.save()?;
    let turn = store::lock(lock)?;
    run.is_queued = false;
    run.save().map(|()| Some(turn))
}

/// Gives how it ends well, and in which tab.
fn replay_in_tab(order: &Order, flow: &Flow, config: &Config, run: &mut Run) -> Result<(Status, Page)> {
    let row = order.row.as_ref();
    let (page, visible) =
        row.map_or_else(|| open_tab(order.profile.as_deref()), |row| Ok((row.tab.page.clone(), row.tab.visible)))?;
    // A site lays itself out by the window's width. A window that a person sees stays as they have it.
    if let Some(size) = flow.viewport.filter(|_| !visible && row.is_none_or(|row| row.tab.uses == 0)) {
        page.perform(Action::Resize(size))?;
    }
    let options = Options {
        confirm: order.confirm,
        dry_run: order.dry_run,
        picture: order.pictures.then(picture_options),
        base_url: order.base_url.clone(),
        patience: config.patience(),
    };
    let (folder, armed) = (run.folder(), row.cloned());
    let replay = Replay::new(page, flow.clone(), order.values()?, options)?
        .picturing_heals(picture_options())
        .reporting_writes(move |report| {
            armed.iter().for_each(|row| row.before_write(report));
            sent::keep(&folder, report);
        });
    let browser = row.map_or(0, |row| row.tab.browser);
    let site = turn::site_of(flow, replay.values(), order.base_url.as_deref(), browser)?;
    let account = Account::new(order.profile.as_deref(), site, flow, replay.values(), &order.parameters);
    let mut worker = Worker {
        run,
        replay,
        config,
        account,
        row,
        visible,
        pauses: 0,
        confirm: order.confirm,
        is_worth_learning: true,
    };
    let ending = worker.replay_all(order.computer_use);
    let Worker { run, replay, .. } = &mut worker;
    if replay.has_stopped_a_write() {
        run.reason = Some(Reason::WriteStopped);
    }
    if ending.is_err() {
        replay.give_up();
    }
    (run.total_steps, run.sent) = (replay.learned().steps.iter().filter(|it| !it.is_borrowed).count(), replay.writes());
    run.data =
        data::keep(&run.folder(), replay.data()).map_err(|error| error.during("What was read could not be saved"))?;
    match &ending {
        Ok(Ending::Rehearsed(Some(picture))) => run.picture = run.keep_picture(LAST_PICTURE, picture),
        Ok(Ending::Finished(_)) if !order.pictures => {}
        _ => drop(run.take_picture(replay.page(), LAST_PICTURE)),
    }
    let page = replay.page().clone();
    let Ending::Finished(finished) = ending? else { return Ok((Status::Rehearsed, page)) };
    worker.collect_outputs(finished)?;
    if worker.is_worth_learning && order.learns() {
        let replay = &worker.replay;
        let steps = replay.with_writes().or_else(|| replay.has_learned().then(|| replay.learned().steps.clone()));
        let own = steps
            .map(|steps| Flow { steps: flow.lesson(steps, replay.values()), ..flow.clone() }.without_calls().steps);
        let fresh = own.filter(|steps| *steps != order.playbook.flow.steps);
        let propose = |steps| match order.is_from_file() {
            true => worker.run.propose(Flow { steps, ..order.playbook.flow.clone() }),
            false => order.playbook.propose(steps),
        };
        let kept = fresh.map(propose).map(|kept| kept.inspect_err(|error| log::warning(error)));
        worker.run.learned = replay.has_learned() && kept.is_some_and(|kept| kept.is_ok());
    }
    Ok((Status::Succeeded, page))
}

impl Worker<'_> {
    fn replay_all(&mut self, by_computer_use: bool) -> Result<Ending> {
        // The lost step that the model last had its go at, and why it stopped.
        let mut declined: Option<(StepId, String)> = None;
        loop {
            let stretch = if by_computer_use { self.replay.replaceable_steps(usize::MAX) } else { 0 };
            if stretch > 0 && !self.replay.has_halted() && !self.replay.page().facts()?.asks_for_login {
                match self.use_computer(stretch, None)? {
                    Some(why) if !self.replay.has_halted() => {
                        return Err(Error::failed(format!("Gemini did not finish the task: {why}.")));
                    }
                    _ => continue,
                }
            }
            let (began, total) = (system::elapsed(), self.replay.learned().steps.len());
            let summary = self.replay.next_summary();
            let passed = self.replay.cursor().passed().len();
            log::progress(passed, Some(total), summary.as_deref().unwrap_or("Checking the result"));
            let mut record = StepRecord { summary: summary.unwrap_or_default(), ..StepRecord::default() };
            let ms = || (system::elapsed() - began).as_millis() as u64;
            self.row.map_or(Ok(()), |row| row.before_step(&self.replay))?;
            let tells = self.replay.step().map(|step| step.reads_data() || step.steers());
            let types_login = self.replay.step().is_some_and(|step| step.login && step.sets_a_field());
            let progress = self.replay.advance();
            (record.rules, record.turn) = (self.replay.rules().into(), self.replay.turn_number());
            if progress.as_ref().is_err_and(|error| error.kind != ErrorKind::CANCELLED) && tells.is_some() {
                (record.step, record.heal) = (self.replay.cursor().here().number, self.replay.failed_heal().cloned());
                (record.failed, record.ms) = (true, ms());
                self.run.add_step(&record)?;
            }
            match progress? {
                Progress::Done(done) => {
                    if types_login {
                        self.account.note_login()?;
                    }
                    (record.step, record.heal) = (done.step.number, done.heal);
                    record.result = done.outcome.value.filter(|_| tells == Some(true));
                    let turn = record.turn.map(|turn| format!("-{turn}")).unwrap_or_default();
                    let name = format!("step-{}{turn}.jpg", record.step);
                    record.picture = done.outcome.picture.and_then(|picture| self.run.keep_picture(&name, &picture));
                }
                Progress::Moved => continue,
                Progress::Skipped { step, reason } => {
                    if reason == SIGNED_IN {
                        self.run.warning = self.account.check_signed_in()?.or(self.run.warning.take());
                    }
                    (record.step, record.skipped) = (step.number, Some(reason.into()))
                }
                Progress::Blocked(mut obstacle) => {
                    if obstacle.kind == ObstacleKind::Lost
                        && gemini::is_available()
                        && self.replay.replaceable_steps(1) > 0
                    {
                        let lost = obstacle.step.id;
                        match declined.as_ref().filter(|(then, _)| *then == lost) {
                            Some((_, why)) => obstacle.message += &format!(" Gemini tried, and {why}."),
                            None => {
                                declined = self.use_computer(1, Some(&obstacle))?.map(|why| (lost, why));
                                continue;
                            }
                        }
                    }
                    self.wait_until_cleared(&obstacle)?;
                    continue;
                }
                Progress::Finished(finished) => return Ok(Ending::Finished(finished)),
                Progress::Rehearsed(picture) => return Ok(Ending::Rehearsed(picture)),
            }
            self.run.add_step(&StepRecord { ms: ms(), ..record })?;
        }
    }

    fn collect_outputs(&mut self, Finished { url, title, downloads, proof }: Finished) -> Result<()> {
        let (messages, seen, proof) = (proof.messages, proof.seen, Some(proof.kind));
        self.run.outputs = Outputs { url, title, messages, downloads: Vec::new(), seen, proof };
        for ((page, download), number) in downloads.iter().zip(1..) {
            let name = download.name.replace(|letter: char| letter.is_control() || "/\\:".contains(letter), "_");
            let name = Some(name.trim_start_matches('.')).filter(|name| !name.is_empty()).unwrap_or("download");
            let path = format!("downloads/{number}/{name}");
            let saved = page.save_download(download, &self.run.folder().join(&path));
            saved.map_err(|error| error.during(format_args!("The steps were done, but {name} was not downloaded")))?;
            self.run.outputs.downloads.push(path);
        }
        Ok(())
    }
}

fn closing_message(run: &Run) -> Result<String> {
    let seconds = run.duration_ms.unwrap_or_default() as f64 / 1000.0;
    let mut lines = vec![match run.status {
        Status::Rehearsed => format!("Run {} was rehearsed in {seconds:.1} s. Nothing was sent.", run.id),
        _ => format!("Run {} succeeded in {seconds:.1} s, at {}", run.id, run.outputs.url),
    }];
    lines.extend(run.warning.clone());
    lines.extend(sent::lines(&run.sent));
    if let Some(picture) = run.picture.as_ref().filter(|_| run.status == Status::Rehearsed) {
        lines.push(format!("The page then: {}", store::locate(run.folder().join(picture))?));
    }
    let heals = run.steps()?.into_iter().filter_map(|step| step.heal);
    lines.extend(heals.map(|heal| format!("Step {} was healed: {} is now {}", heal.step, heal.was, heal.now)));
    lines.extend(run.proposed()?.map(|file| format!("The playbook with what this run learned, to review: {file}")));
    lines.extend(run.outputs.messages.iter().map(|message| format!("The page reported: {message}")));
    lines.extend(data::lines(&run.folder(), &run.data)?);
    for download in &run.outputs.downloads {
        lines.push(format!("Downloaded: {}", store::locate(run.folder().join(download))?));
    }
    Ok(lines.join("\n"))
}
