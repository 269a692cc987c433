//! The tools. Each checks its arguments, asks the module that does the work, and words the reply.

mod batches;
pub mod command;
mod exchange;
mod playbooks;
pub mod published;
mod recordings;
mod runs;

use std::time::Duration;

use backlot_sdk::json::without_nulls;
use backlot_sdk::prelude::*;

use crate::library::offer;
use crate::sign_in;

/// How much of a reply a list may take. The host pages one at 38,000 bytes.
const PAGE_BYTES: usize = 28_000;

pub fn all() -> Vec<Tool> {
    vec![
        Tool::new(
            "start_recording",
            "Opens a tab in which the user shows a task once. It becomes a playbook when they close the tab, or at \
             stop_recording. Passwords are never kept.",
            recordings::start,
        )
        .destructive(false),
        Tool::new("stop_recording", "Ends a recording and makes its playbook.", recordings::stop)
            .destructive(false)
            .open_world(false),
        Tool::new("get_recording_status", "A recording's status and, once done, its playbook.", recordings::status)
            .read_only(),
        Tool::new("list_playbooks", "Lists the tasks that can be replayed.", playbooks::list).read_only(),
        Tool::new("get_playbook", "A playbook's parameters, steps, login points and success criteria.", playbooks::get)
            .read_only(),
        Tool::new("update_playbook", "Changes what is given of a playbook.", playbooks::update).open_world(false),
        Tool::new("delete_playbook", "Deletes a playbook and its recording, for good.", playbooks::delete)
            .open_world(false),
        Tool::new("export_playbook", "A playbook as a file, and as text.", exchange::export)
            .destructive(false)
            .open_world(false),
        Tool::new("import_playbook", "Adds an exported playbook, or a Chrome Recorder flow.", exchange::import)
            .open_world(false),
        Tool::new("run_task", runs::START, runs::start),
        Tool::new("get_run_result", offer::RESULT, runs::result).read_only(),
        Tool::new("resume_run", runs::RESUME, runs::resume),
        Tool::new("cancel_run", runs::CANCEL, runs::cancel).destructive(false).open_world(false),
        Tool::new("list_runs", "Lists runs, newest first.", runs::list).read_only(),
        Tool::new("run_batch", batches::START, batches::start),
        Tool::new("get_batch_result", batches::RESULT, batches::result).read_only(),
        Tool::new(command::START, "Starts the run or the batch of `backlot run`.", command::start).hidden(),
        Tool::new(command::END, "Says how `backlot run` ends.", command::end).hidden(),
        Tool::new(
            "record_playbook",
            "Records a task until Enter is pressed or the tab is closed.",
            recordings::command,
        )
        .hidden(),
        Tool::new("sign_in", "Opens a window in which to sign in to a site.", sign_in::start).hidden(),
    ]
}

/// Where the next page begins, if there is one.
fn next_offset(offset: usize, shown: usize, total: usize) -> Option<usize> {
    Some(offset.saturating_add(shown)).filter(|next| *next < total)
}

/// The longest that this call can wait and still answer.
fn longest_wait() -> Duration {
    system::remaining().saturating_sub(Duration::from_secs(3))
}

/// A reply of an object's fields, without those that are null.
fn reply(object: Value) -> Result<Reply> {
    Reply::json(&without_nulls(object))
}
