//! Jobs, each of which runs whole on the test's own thread.

use std::collections::VecDeque;

use backlot_shapes::{JobState, JobStatus};

use crate::testing::state::{self, JOB_TIME, Job, Wire, with};
use crate::{Context, Error, ErrorKind, context, json};

fn with_job<T>(id: &str, work: impl FnOnce(&mut Job) -> T) -> Wire<T> {
    let found = with(|state| state.jobs.iter_mut().find(|job| job.id == id).map(work));
    Ok(found.ok_or_else(|| Error::not_found(format!("There is no job {id:?}.")))?)
}

pub fn start(kind: &str, input: &str) -> Wire<String> {
    let Context { caller, client, session, interactive, .. } = context();
    with(|state| {
        let id = format!("job-{}", state.jobs.len() + 1);
        let job = Some(id.clone());
        let context = Context { caller, client, session, interactive, job, time_limit: JOB_TIME, ..Context::default() };
        let status = JobStatus { kind: kind.into(), ..JobStatus::default() };
        state.jobs.push(Job { id: id.clone(), order: Some((input.into(), context)), status, inbox: VecDeque::new() });
        Ok(id)
    })
}

/// Runs a job to its end, unless it has begun or was cancelled.
pub fn run(id: &str) {
    let Ok((kind, Some((input, context)))) = with_job(id, |job| (job.status.kind.clone(), job.order.take())) else {
        return;
    };
    let export = with(|state| state.run_job);
    let outcome = state::run(context, |context| export(kind, input, context)).and_then(|result| json::decode(&result));
    let record = |Job { status, .. }: &mut Job| {
        status.state = match &outcome {
            Ok(_) => JobState::Succeeded,
            Err(error) if error.kind == ErrorKind::CANCELLED => JobState::Cancelled,
            Err(_) => JobState::Failed,
        };
        (status.result, status.error) = (outcome.clone().ok(), outcome.clone().err());
    };
    with_job(id, record).ok();
}

pub fn status(id: &str, timeout: u32) -> Wire<String> {
    if timeout > 0 {
        let began = with(|state| state.now);
        run(id);
        // The host would have cut the wait short, so a job's time must not count against the call that waits.
        with(|state| {
            let excess = (state.now - began).saturating_sub(timeout.into());
            state.began = state.began.map(|began| began + excess);
        });
    }
    with_job(id, |job| json::encode(&job.status))
}

pub fn cancel(id: &str) -> Wire<()> {
    with_job(id, |job| {
        if job.order.take().is_some() {
            job.status.state = JobState::Cancelled;
            job.status.error = Some(Error::cancelled("It was cancelled before its turn came."));
        }
    })
}

pub fn send(id: &str, message: &str) -> Wire<()> {
    with_job(id, |job| {
        if job.status.state != JobState::Running {
            return Err(Error::conflict("The job has ended.").into());
        }
        job.inbox.push_back(message.into());
        Ok(())
    })?
}

pub fn receive(timeout: u32) -> Wire<Option<String>> {
    let id = context().job.ok_or_else(|| Error::invalid("Only a job receives messages."))?;
    let message = with_job(&id, |job| job.inbox.pop_front())?;
    if message.is_none() {
        with(|state| state.wait(timeout));
    }
    Ok(message)
}
