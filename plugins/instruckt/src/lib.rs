//! Notes pinned on a running page reach the coding agent.
//!
//! [`note`], [`document`], [`input`], [`filter`], [`listing`], [`picture`] and [`scripts`] are plain logic.
//! [`notebook`] keeps the files, and the rest are the ways in: tools, routes and the browser window.

mod api;
mod dashboard;
mod document;
mod filter;
mod inbox;
mod input;
mod listing;
mod note;
mod notebook;
mod picture;
mod proof;
mod routes;
mod scripts;
mod steps;
mod tools;
mod window;

use backlot_sdk::Command;
use backlot_sdk::prelude::*;

fn plugin() -> Plugin {
    let list = "Lists the unresolved annotations, oldest first: notes that a person pinned on their app.";
    let wait = "Waits for annotations, edits and answers that you have not read. Call it in a loop.";
    let compare = "Shows an annotated element as it was and as it is now, to check a fix.";
    let reply = "Writes to the person under an annotation. Answers come through wait_for_annotations.";
    let annotate = "Opens a page of the person's app in a window, for them to pin notes on.";
    let harmless = |tool: Tool| tool.destructive(false).open_world(false);

    Plugin::new("instruckt")
        .instructions(
            "When the user speaks of notes, annotations or feedback that they pinned on their app: get_all_pending, fix \
             each, check it with compare_annotation, then resolve it.",
        )
        .about("Notes pinned on a running page reach the coding agent.")
        .with(Tool::new("get_all_pending", list, tools::get_all_pending).read_only())
        .with(Tool::new("get_screenshot", "Returns an annotation's picture.", tools::get_screenshot).read_only())
        .with(harmless(Tool::new("resolve", "Marks an annotation as done, and removes its marker.", tools::resolve)))
        .with(Tool::new("wait_for_annotations", wait, tools::wait_for_annotations).read_only())
        .with(harmless(Tool::new("reply_to_annotation", reply, tools::reply_to_annotation)))
        .with(harmless(Tool::new("compare_annotation", compare, proof::compare_annotation)))
        .with(Tool::new("annotate", annotate, window::annotate).destructive(false))
        .command(
            Command::new("annotate", "Open a page and pin notes on it for your agent", "annotate").positional("url"),
        )
        .job(window::JOB, window::serve)
        .routes("/instruckt", routes::handle)
        .page("Annotations", "/")
        .writable_folder(notebook::FOLDER)
        .visit("any")
        .profile(window::PROFILE)
        .script()
}

backlot_sdk::plugin!(plugin());
