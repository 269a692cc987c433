//! A task shown once becomes a tool that replays it, or stops.
//!
//! A [`recording`] is a job that watches a person, and ends by adding a playbook to the [`library`]. A [`run`] is a
//! job that replays one. The [`tools`] start and follow both. Analysis and matching are in `backlot_flow`, and
//! replaying in `backlot_replay`.

mod config;
mod editing;
mod gemini;
mod library;
mod recording;
mod run;
mod sign_in;
mod storage;
mod tools;
mod web;

use backlot_sdk::{Command, Plugin};

fn plugin() -> Plugin {
    let plugin = Plugin::new("playbook-replay")
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .visit("any")
        .profile(config::PROFILE)
        .http("any")
        .secret(gemini::KEY, "x-goog-api-key")
        .typed_secret("*")
        .folder("*")
        .media()
        .job(recording::JOB, recording::record)
        .job(run::JOB, run::work)
        .job(sign_in::JOB, sign_in::wait_for_person)
        .routes("/playbooks", web::handle)
        .page("Playbooks", "/")
        .page("Runs", "/runs")
        .published(tools::published::call)
        .command(Command::new("record", "Record a task in the browser, as a playbook", "record_playbook"))
        .command(Command::new("run", "Replay a playbook", "run_task").positional("playbook").pairs("parameters"))
        .command(Command::new("sign-in", "Sign in to a site, for the playbooks that use it", "sign_in"));
    tools::all().into_iter().fold(plugin, Plugin::with)
}

backlot_sdk::plugin!(plugin());
