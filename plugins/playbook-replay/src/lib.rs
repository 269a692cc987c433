//! A task shown once becomes a tool that replays it, or stops.
//!
//! A [`recording`] is a job that watches a person, and ends by adding a playbook to the [`library`]. A [`run`] is a
//! job that replays one, and a [`batch`] starts a run for each of the [`rows`] of a file. The [`tools`] start and follow
//! them. Analysis and matching are in `backlot_flow`, and replaying in `backlot_replay`.

mod batch;
mod config;
mod editing;
mod gemini;
mod library;
mod recording;
mod rows;
mod run;
mod sign_in;
mod storage;
mod tools;
mod web;

use backlot_sdk::{Command, Plugin};

fn plugin() -> Plugin {
    let plugin = Plugin::new("playbook-replay")
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .instructions(
            "To repeat a task in a web app, or read data from one: look in list_playbooks, which has more than are listed \
             as tools, and run_task or run_batch. If there is none, start_recording lets the user show it once.",
        )
        .visit("any")
        .profile(config::PROFILE)
        .profile("*")
        .http("any")
        .secret(gemini::KEY, "x-goog-api-key")
        .typed_secret("*")
        .folder("*")
        .media()
        .job(recording::JOB, recording::record)
        .job(run::JOB, run::work)
        .job(batch::JOB, batch::work)
        .job(sign_in::JOB, sign_in::wait_for_person)
        .routes("/playbooks", web::handle)
        .page("Playbooks", "/")
        .page("Runs", "/runs")
        .page("Batches", "/batches")
        .published(tools::published::call)
        .command(Command::new("record", "Record a task in the browser, as a playbook", "record_playbook"))
        .command(tools::command::declaration())
        .command(Command::new("sign-in", "Sign in to a site, for the playbooks that use it", "sign_in"));
    tools::all().into_iter().fold(plugin, Plugin::with)
}

backlot_sdk::plugin!(plugin());
