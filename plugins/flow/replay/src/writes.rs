//! Holds each write for the ledger's verdict, and waits for those that a step is to send.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

use backlot_flow::judge::evidence::failure;
use backlot_flow::writes::{Basis, Begun, Found, Halt, Input, Ledger, Mode, Report, Standing, learn};
use backlot_flow::{Flow, Step};
use backlot_sdk::browser::{Outcome, Page, Picture, Verdict, WatchWrites};
use backlot_sdk::{Error, ErrorKind, Result, json};

use crate::host::Host;
use crate::locate::Located;
use crate::{ObstacleKind, Progress, Replay};

/// How often a wait for a write looks at the clock.
const TICK: Duration = Duration::from_millis(100);
/// A page that keeps sending the task's write is not waited for any longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

type Listener = Box<dyn Fn(&Report)>;

/// What the judge of held writes shares with the replay.
struct Shared {
    ledger: RefCell<Ledger>,
    listener: RefCell<Option<Listener>>,
    /// What the listener last heard.
    told: RefCell<Report>,
}

impl Shared {
    fn tell(&self) {
        if let Some(listener) = &*self.listener.borrow() {
            let report = self.ledger.borrow().report();
            if self.told.replace(report.clone()) != report {
                listener(&report);
            }
        }
    }
}

/// The writes of a replay's tabs.
pub(crate) struct Watch {
    shared: Rc<Shared>,
    /// The first tab, whose writes include those of the others.
    page: Page,
    is_dry: bool,
    /// The ledger's count of news, and when that last grew or a step gave its input.
    news: (usize, Duration),
    /// When the last step began.
    began: Duration,
    /// In a dry run, the page before the last click.
    picture: Option<Picture>,
}

impl Watch {
    pub fn start(host: &dyn Host, page: &Page, flow: &Flow, dry_run: bool) -> Result<Self> {
        let mode = match (flow.read_only, dry_run) {
            (true, _) => Mode::ReadOnly,
            (false, true) => Mode::DryRun,
            (false, false) => Mode::Live,
        };
        let (ledger, listener, told) = (Ledger::new(flow, mode).into(), Default::default(), Default::default());
        let shared = Rc::new(Shared { ledger, listener, told });
        let its = shared.clone();
        let judge = move |write: &_| {
            let leaves = its.ledger.borrow_mut().admits(write);
            its.tell();
            if leaves { Verdict::Release } else { Verdict::Drop }
        };
        let options = WatchWrites { hold: true, silent_close: mode != Mode::Live, fresh: true };
        host.hold_writes(page, &options, Box::new(judge))?;
        let (news, began) = Default::default();
        Ok(Self { shared, page: page.clone(), is_dry: mode == Mode::DryRun, news, began, picture: None })
    }

    /// It must not be held across a call to the browser, which may ask for a verdict.
    pub fn ledger(&self) -> RefMut<'_, Ledger> {
        self.shared.ledger.borrow_mut()
    }

    pub fn last_news(&self) -> Duration {
        self.news.1
    }
}

impl Replay {
    /// Calls `listener` whenever [`Replay::writes`] changes, and so just before each write leaves.
    pub fn reporting_writes(self, listener: impl Fn(&Report) + 'static) -> Self {
        let values = self.values.clone();
        self.watch.shared.listener.replace(Some(Box::new(move |report| listener(&masked(report, &values)))));
        self
    }

    /// What has been sent so far, and what that amounts to.
    pub fn writes(&self) -> Report {
        masked(&self.watch.ledger().report(), &self.values)
    }

    /// Whether no more writes leave. The next [`Replay::advance`] says why.
    pub fn has_halted(&self) -> bool {
        self.watch.ledger().halt().is_some()
    }

    /// Whether that is because one was wrong.
    pub fn has_stopped_a_write(&self) -> bool {
        matches!(self.watch.ledger().halt(), Some(Halt::Stopped(_)))
    }

    /// Judges the writes that are held. A caller that lets time pass between two steps calls this meanwhile.
    pub fn tend_writes(&mut self) -> Result<()> {
        self.follow_writes(Duration::ZERO)
    }

    /// Ends a replay that did not finish. Nothing more leaves, and what has come of the writes is taken in.
    pub fn give_up(&mut self) {
        self.watch.ledger().end(false);
        // The browser may be gone, and then nothing more can be known.
        self.tend_writes().ok();
    }

    /// The steps of a finished replay with the writes that they were seen to send, if the flow did not know those.
    pub fn with_writes(&self) -> Option<Vec<Step>> {
        let (ledger, mut steps) = (self.watch.ledger(), self.learned().steps.clone());
        let shown: Vec<_> = self.cursor.ids().iter().map(|id| ledger.shown(id.0)).collect();
        let may_be_left_out = |step: &Step| step.login || step.optional || step.steers() || step.depth > 0;
        let was_left_out = steps.iter().zip(&shown).any(|(step, it)| it.is_none() && !may_be_left_out(step));
        if was_left_out || !ledger.has_shown_more() {
            return None;
        }
        let unseen: Vec<_> = shown.iter().map(Option::is_none).collect();
        learn(&mut steps, &shown.into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>());
        // A branch that was not taken may send anything.
        let untaken =
            steps.iter_mut().zip(unseen).filter(|(step, is_unseen)| *is_unseen && step.depth > 0 && !step.login);
        untaken.for_each(|(step, _)| step.writes = None);
        Some(steps)
    }

    /// Whether a step's writes will show, before they leave, that a doubtful control is the right one. One that
    /// sent nothing must send nothing now, and lead on to a write.
    pub(crate) fn can_vouch(&self, step: &Step) -> bool {
        let mut ahead = [step].into_iter().chain(self.cursor.upcoming().iter().skip(1));
        !step.login && step.writes.is_some() && ahead.any(|it| !it.login && it.task_writes().next().is_some())
    }

    pub(crate) fn follow_writes(&mut self, timeout: Duration) -> Result<()> {
        let since = self.watch.ledger().revision();
        let log = self.host.writes(&self.watch.page, since, timeout)?;
        self.watch.ledger().update(log);
        self.watch.shared.tell();
        let news = self.watch.ledger().news();
        if news != self.watch.news.0 {
            self.watch.news = (news, self.host.elapsed());
        }
        Ok(())
    }

    /// Fails once no more writes leave, so that no more input is given. [`Replay::heed_writes`] says why.
    pub(crate) fn check_open(&self) -> Result<()> {
        if self.has_halted() { Err(Error::failed("The run has ended.")) } else { Ok(()) }
    }

    /// What comes of a step, once a write that was stopped has had its say.
    pub(crate) fn heed_writes(&mut self, progress: Result<Progress>) -> Result<Progress> {
        let halt = self.watch.ledger().halt().cloned();
        let progress = match (progress, halt) {
            (Err(error), _) if error.kind == ErrorKind::CANCELLED => Err(error),
            // The next advance says it.
            (Ok(done @ (Progress::Done(_) | Progress::Skipped { .. })), _) => Ok(done),
            (_, Some(Halt::Stopped(why))) => Err(self.at_step()(Error::failed(why))),
            (_, Some(Halt::Rehearsed)) => Ok(Progress::Rehearsed(self.watch.picture.clone())),
            (Ok(Progress::Finished(_)), _) if self.watch.is_dry => Err(Error::failed(
                "The dry run did every step, and the page sent no write that could be stopped. If the site saves in \
                 another way, such as over a WebSocket, the task has been done.",
            )),
            (progress, _) => progress,
        };
        match &progress {
            Ok(Progress::Finished(_)) => self.watch.ledger().end(true),
            Ok(Progress::Blocked(it)) if it.kind == ObstacleKind::Login => self.watch.ledger().await_login(),
            _ => {}
        }
        let message = |error: &Error| self.watch.ledger().without_tokens(&error.message);
        progress.map_err(|error| Error { message: message(&error), ..error })
    }

    /// Tells the ledger of a step whose input is about to be given.
    pub(crate) fn announce(&mut self, step: &Step, located: &[Located]) -> Result<()> {
        if self.watch.is_dry {
            let options = self.heal_picture.as_ref().filter(|_| step.target.is_some() && !step.sets_a_field());
            self.watch.picture = options.and_then(|options| self.host.picture(self.page(), options).ok());
            let is_last = self.cursor.upcoming()[1..].iter().all(Step::only_looks) && !step.reads_data();
            let flow = self.learned();
            if is_last && flow.knows_its_writes() && flow.required_writes().next().is_none() {
                self.watch.ledger().rehearse();
            }
        }
        self.check_open()?;
        let (here, first) = (self.cursor.here(), located.first());
        let found = match first {
            Some(it) if it.needs_vouching && !step.sets_a_field() && self.can_vouch(step) => Found::Unvouched,
            Some(it) if it.healed_by == Some("matcher") => Found::Healed,
            _ => Found::Surely,
        };
        let inputs = Input::given(step, first.map(|it| &it.element), &self.values, Some(self.learned()));
        let (step, signs_in, time) = (step.clone(), step.login, self.host.now());
        self.watch.ledger().begin(Begun { key: here.id.0, number: here.number, step, inputs, found, signs_in, time });
        self.watch.began = self.host.elapsed();
        Ok(())
    }

    /// Tells the ledger that a list's page is about to be turned. If its control `is_sure`, what that sends only reads.
    pub(crate) fn announce_paging(&mut self, step: &Step, is_sure: bool) -> Result<()> {
        self.check_open()?;
        let (here, time) = (self.cursor.here(), self.host.now());
        let step = Step { reads: is_sure, writes: Some(Vec::new()), carried: Vec::new(), ..step.clone() };
        // It is no step of the flow, so nothing is learned from it.
        let (key, found) = (usize::MAX, Found::Surely);
        self.watch.ledger().begin(Begun {
            key,
            number: here.number,
            step,
            inputs: Vec::new(),
            found,
            signs_in: false,
            time,
        });
        Ok(())
    }

    /// Whether no write of the last step is waited for any more. It fails if one was stopped, refused or lost.
    pub(crate) fn are_writes_settled(&mut self, is_end: bool) -> Result<bool> {
        self.tend_writes()?;
        self.check_open()?;
        let (quiet, patience) = (self.time_since(self.watch.last_news()), self.options.patience);
        let standing = self.watch.ledger().standing(quiet, patience, is_end);
        let is_settled = match standing {
            Standing::Failed(how) => return Err(Error::failed(how)),
            Standing::Settled => true,
            Standing::Waiting => false,
            // A page may fetch or upload something before it saves.
            Standing::Overdue => quiet >= patience || !self.host.facts(self.page()).is_ok_and(|facts| facts.busy),
        };
        Ok(is_settled || self.time_since(self.watch.began) > LONGEST_WAIT + patience)
    }

    /// Waits for the writes of a step that has given its input.
    pub(crate) fn await_writes(&mut self, step: &Step, outcome: &mut Outcome) -> Result<()> {
        self.watch.news.1 = self.host.elapsed();
        loop {
            match self.are_writes_settled(false) {
                Ok(true) => break,
                Ok(false) => self.follow_writes(TICK)?,
                Err(error) if error.kind != ErrorKind::FAILED => return Err(error),
                Err(error) => return Err(failure(&error.message, step, outcome, &self.values)),
            }
        }
        if self.watch.ledger().has_retried() {
            self.evidence.forgive(outcome);
        }
        Ok(())
    }

    /// Whether the writes so far, a step's among them, were all accepted.
    pub(crate) fn has_written(&self, step: &Step) -> bool {
        step.task_writes().next().is_some() && matches!(self.basis(), Basis::Writes | Basis::WritesAndPage)
    }

    /// Later steps must not build on a write that never came. A field's may yet come, when the field is left.
    pub(crate) fn check_writes_came(&self, step: &Step) -> Result<()> {
        if step.sets_a_field() || step.only_looks() || self.is_at_last_step() {
            return Ok(());
        }
        match self.basis() {
            Basis::Nothing(why) => Err(Error::failed(format!("No later step was done, since {why}."))),
            _ => Ok(()),
        }
    }

    pub(crate) fn basis(&self) -> Basis {
        self.watch.ledger().basis()
    }
}

/// The host masks the secrets that were typed. This also covers one that was given and not typed yet.
fn masked(report: &Report, values: &backlot_flow::Values) -> Report {
    let mut document = backlot_sdk::prelude::json!(report);
    values.redact(&mut document);
    json::from_value(document).unwrap_or_else(|_| Report { effect: report.effect, ..Report::default() })
}
