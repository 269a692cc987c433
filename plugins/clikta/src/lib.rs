//! An agent drives a browser; out come a guide, a clickable demo and a narrated video.
//!
//! The [`tools`] add steps to a [`recording`], and [`hiding`] takes out of it what must not be seen. A [`story`] is a
//! recording as its readers see it, and [`publish`] makes a folder of pages and a video from that, or one site of a
//! [`course`]. [`shoot`] replays the steps for new pictures, and [`workspace`] mirrors them to a Clikta workspace.

mod config;
mod course;
mod dialogs;
mod downloads;
mod edit;
mod folders;
mod hiding;
mod layout;
mod pictures;
mod polish;
mod products;
mod publish;
mod recording;
mod screen;
mod screenshots;
mod session;
mod shoot;
mod staging;
mod story;
mod templates;
mod tools;
mod web;
mod wording;
mod workspace;

use backlot_sdk::Plugin;

fn plugin() -> Plugin {
    let plugin = Plugin::new("clikta")
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .instructions(
            "For a demo, guide, tutorial or video of a web app: clikta_start_recording, do the task with clikta_click, \
             clikta_type and clikta_act, each with a note, then clikta_finish_recording.",
        )
        .visit("any")
        .profile(session::PROFILE)
        .http("any")
        .secret(workspace::TOKEN, "authorization: Bearer {}")
        .secret(polish::KEY, "x-goog-api-key")
        .typed_secret("*")
        .writable_folder("*")
        .media()
        .routes("/clikta", web::handle)
        .page("Demos", "/")
        .job(session::HOLD, session::hold)
        .detached_job(publish::JOB, publish::run)
        .detached_job(workspace::closing::JOB, workspace::closing::run)
        .job(edit::JOB, edit::store_edit)
        .job(shoot::JOB, shoot::run);
    tools::all().into_iter().fold(plugin, Plugin::with)
}

backlot_sdk::plugin!(plugin());
