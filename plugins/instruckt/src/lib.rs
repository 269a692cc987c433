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
    let list = "Lists the unresolved annotations, oldest first: notes that a person pinned on elements of their app.";
    let wait = "Waits for annotations, edits and answers that you have not read yet, and returns them at once. \
                Call it in a loop to work through notes as they come.";
    let compare = "Shows an annotated element as it was and as it is now. Check your fix with it before you resolve.";
    let reply = "Asks or tells the person something about an annotation. It stays pending, and their answer comes \
                 through wait_for_annotations.";
    let annotate = "Opens a page of the person's app in a browser window with the annotation widget in it.";

    Plugin::new("instruckt")
        .about("Notes pinned on a running page reach the coding agent, with a picture and context.")
        .with(Tool::new("get_all_pending", list, tools::get_all_pending).read_only())
        .with(Tool::new("get_screenshot", "Returns an annotation's picture.", tools::get_screenshot).read_only())
        .tool("resolve", "Marks an annotation as done, which removes its marker from the page.", tools::resolve)
        .with(Tool::new("wait_for_annotations", wait, tools::wait_for_annotations).read_only())
        .tool("reply_to_annotation", reply, tools::reply_to_annotation)
        .tool("compare_annotation", compare, proof::compare_annotation)
        .tool("annotate", annotate, window::annotate)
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
