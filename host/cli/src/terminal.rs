//! Calls and jobs as a person in a terminal sees them.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use backlot_base::platform;
use backlot_runtime::tools::Offer;
use backlot_runtime::{Call, Job, Person, Runtime};
use backlot_shapes::{Caller, Context, JobState, JobStatus, Progress};
use futures::future::OptionFuture;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};
use tokio::sync::broadcast::{Receiver, error::TryRecvError};

use crate::output::errln;
use crate::questions::{self, next_line};

/// Calls a tool as a command, showing its progress. Ctrl-C cancels it.
pub async fn call_in_terminal(
    runtime: &Runtime,
    tool: &Offer,
    arguments: Map<String, Value>,
) -> Result<backlot_shapes::Reply> {
    let context =
        Context { caller: Caller::Command, interactive: std::io::stdin().is_terminal(), ..Context::default() };
    let display = ProgressDisplay::new();
    let person = display.person();
    let call =
        Call { context, person, progress: Some(Arc::new(move |progress| display.show(&progress))), ..Call::default() };
    let cancel = call.cancel.clone();
    let interrupt = async {
        platform::asked_to_stop().await;
        cancel.cancel();
        std::future::pending().await
    };
    tokio::select! {
        reply = runtime.call_tool(tool, arguments, call) => Ok(reply?),
        never = interrupt => never,
    }
}

/// The next job that a command has to wait for. One that another job started, and that has ended, was that one's affair.
pub fn next_job(started: &mut Receiver<Arc<Job>>) -> Option<Arc<Job>> {
    loop {
        match started.try_recv() {
            Ok(job) if !job.is_nested || job.status.borrow().state == JobState::Running => return Some(job),
            Ok(_) | Err(TryRecvError::Lagged(_)) => {}
            Err(_) => return None,
        }
    }
}

/// Shows a job's progress until it ends, asks its questions, and hands it the lines that are typed meanwhile. Ctrl-C cancels it.
pub async fn wait_for(runtime: &Runtime, job: &Job) -> JobStatus {
    let (mut statuses, display) = (job.status.subscribe(), ProgressDisplay::new());
    let (person, mut reading) = (display.person(), true);
    let mut shown = None;
    loop {
        let status = statuses.borrow_and_update().clone();
        if status.progress != shown {
            shown = status.progress.clone().inspect(|progress| display.show(progress));
        }
        if status.state != JobState::Running {
            return status;
        }
        tokio::select! {
            _ = statuses.changed() => {}
            () = platform::asked_to_stop() => job.cancel.cancel(),
            question = runtime.asking().relay.next(&job.plugin, ""), if person.is_some() => tokio::select! {
                _ = OptionFuture::from(person.as_ref().map(|person| question.put_to(person))) => {}
                () = platform::asked_to_stop() => job.cancel.cancel(),
            },
            line = next_line(), if reading => match line {
                Some(line) => drop(runtime.jobs().send(&job.plugin, &job.id, &json!({ "line": line }).to_string())),
                _ => reading = false,
            },
        }
    }
}

/// On a terminal a spinner, with a bar if the whole is known; elsewhere, a line for each new message.
struct ProgressDisplay(Mutex<ProgressBar>);

impl ProgressDisplay {
    fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(ProgressBar::new_spinner())))
    }

    /// Whoever watches it, if they can answer.
    fn person(self: &Arc<Self>) -> Option<Person> {
        let display = self.clone();
        questions::person(move || put_away(&mut display.0.lock().unwrap()))
    }

    fn show(&self, Progress { done, total, message }: &Progress) {
        let mut spinner = self.0.lock().unwrap();
        if spinner.is_hidden() {
            if spinner.message() != *message {
                errln!("{message}");
                spinner.set_message(message.clone());
            }
        } else if message.contains('\n') {
            // It may be a question.
            put_away(&mut spinner);
            errln!("{message}");
        } else {
            spinner.enable_steady_tick(Duration::from_millis(100));
            let layout =
                if total.is_some() { "{spinner} {bar:20} [{pos}/{len}] {wide_msg}" } else { "{spinner} {msg}" };
            spinner.set_style(ProgressStyle::with_template(layout).expect("the layouts are valid"));
            spinner.set_length(total.unwrap_or_default() as u64);
            spinner.set_position(*done as u64);
            spinner.set_message(message.clone());
        }
    }
}

/// A spinner would draw over an answer as it is typed.
fn put_away(spinner: &mut ProgressBar) {
    std::mem::replace(spinner, ProgressBar::new_spinner()).finish_and_clear();
}
