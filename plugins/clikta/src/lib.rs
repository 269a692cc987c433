//! An agent drives a browser; out come a guide, a clickable demo and a narrated video.
//!
//! The [`tools`] add steps to a [`recording`]. A [`story`] is a recording as its readers see it, and [`publish`] makes
//! a folder of pages and a video from that. [`shoot`] replays the steps for new pictures, and [`workspace`] mirrors
//! them to a Clikta workspace.

mod blurs;
mod config;
mod downloads;
mod edit;
mod folders;
mod library;
mod pictures;
mod polish;
mod publish;
mod recording;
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
        .job(publish::JOB, publish::run)
        .job(edit::JOB, edit::store_edit)
        .job(shoot::JOB, shoot::run);
    tools::all().into_iter().fold(plugin, Plugin::with)
}

backlot_sdk::plugin!(plugin());
