//! The tools. The first nine have the names, inputs and results of Clikta's own MCP server.

mod act;
mod edit;
mod exchange;
mod listing;
mod read;
mod record;
mod reshoot;

use backlot_sdk::prelude::*;

pub fn all() -> Vec<Tool> {
    vec![
        Tool::new(
            "clikta_start_recording",
            "Starts a product demo in a real browser. Then look with clikta_snapshot, explain with clikta_note, act, and \
             call clikta_finish_recording for a guide, a clickable demo and a narrated video.",
            record::start,
        ),
        Tool::new("clikta_navigate", "Goes to a URL, as a step.", act::navigate),
        Tool::new(
            "clikta_click",
            "Clicks, as a step. Name the target by ref, else role and name, else text, else selector (CSS). Names and \
             text match as substrings.",
            act::click,
        ),
        Tool::new(
            "clikta_type",
            "Replaces a field's content, as a step. Target as in clikta_click. Passwords are never stored.",
            act::fill,
        ),
        Tool::new("clikta_note", "Says why the next step is done. It becomes that step's narration.", record::note),
        Tool::new(
            "clikta_screenshot",
            "Saves a picture of the page to the library. It is no step.",
            record::screenshot,
        ),
        Tool::new(
            "clikta_finish_recording",
            "Closes the page, and writes the guide and the demo. The video follows: see clikta_get_recording.",
            record::finish,
        ),
        Tool::new("clikta_list_recordings", "Lists recordings, with their files.", listing::recordings).read_only(),
        Tool::new("clikta_list_tools", "Lists the products that demos are of.", listing::products).read_only(),
        Tool::new("clikta_snapshot", "The page as an outline, with refs that work as targets.", record::snapshot)
            .read_only(),
        Tool::new("clikta_act", "Does any other action, as a step. Target as in clikta_click.", act::other),
        Tool::new("clikta_get_recording", "A recording's steps, files and video status.", listing::recording)
            .read_only(),
        Tool::new(
            "clikta_edit_recording",
            "Rewords, hides, reorders, blurs or brands a recording, and renders it again. Steps keep their numbers.",
            edit::change,
        ),
        Tool::new("clikta_delete_recording", "Deletes a recording and its files from this machine.", edit::delete),
        Tool::new(
            "clikta_reshoot",
            "Replays a recording in today's app, really doing each step, and renders it again with its edits. If a step \
             is lost, nothing changes.",
            reshoot::again,
        ),
        Tool::new(
            "clikta_export",
            "Exports a static site, a PDF guide, or a playbook for import_playbook.",
            exchange::export,
        ),
        Tool::new(
            "clikta_import",
            "Makes a recording of an exported playbook, really doing each step for its picture.",
            exchange::import,
        ),
    ]
}

/// A JSON reply without its empty fields.
fn reply(mut result: Value) -> Result<Reply> {
    if let Value::Object(fields) = &mut result {
        fields.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    }
    Reply::json(&result)
}
