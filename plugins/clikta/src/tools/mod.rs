//! The tools. Those that Clikta's own MCP server has keep its names, inputs and results.

mod act;
mod aside;
mod changes;
mod courses;
mod edit;
mod exchange;
mod listing;
mod products;
mod read;
mod record;
mod reshoot;
mod screenshot;
mod start;
mod step;

use backlot_sdk::browser::Size;
use backlot_sdk::prelude::*;

use crate::pictures;

pub fn all() -> Vec<Tool> {
    vec![
        Tool::new(
            "clikta_start_recording",
            "Starts a product demo in a real browser. Act, each time with a note, and call clikta_finish_recording for a \
             guide, a clickable demo and a video.",
            start::start,
        ).destructive(false),
        Tool::new("clikta_navigate", "Goes to a URL, as a step.", act::navigate).destructive(false),
        Tool::new(
            "clikta_click",
            "Clicks, as a step. The target is ref, else role and name, else text, else selector (CSS).",
            act::click,
        ),
        Tool::new("clikta_type", "Fills a field, as a step. Target as in clikta_click.", act::fill),
        Tool::new("clikta_act", "Any other action. Target as in clikta_click.", act::other),
        Tool::new("clikta_note", "Narration for the next step, or the ending.", record::note).destructive(false).open_world(false),
        Tool::new("clikta_undo", "Drops the last step.", aside::undo).open_world(false),
        Tool::new("clikta_snapshot", "The page as an outline with refs.", record::snapshot).read_only(),
        Tool::new("clikta_screenshot", "Saves a picture to the library. No step.", screenshot::screenshot).destructive(false),
        Tool::new("clikta_finish_recording", "Writes the guide and the demo. The video follows.", record::finish).destructive(false).open_world(false),
        Tool::new("clikta_list_recordings", "Lists recordings.", listing::recordings).read_only(),
        Tool::new("clikta_get_recording", "A recording's steps, files and video.", listing::recording).read_only(),
        Tool::new("clikta_edit_recording", "Rewords, hides, reorders or brands a recording.", edit::change),
        Tool::new("clikta_delete_recording", "Deletes a recording.", edit::delete).open_world(false),
        Tool::new(
            "clikta_reshoot",
            "Really does a recording's or a module's steps again, for new pictures. Edits are kept.",
            reshoot::again,
        ),
        Tool::new("clikta_export", "Exports a recording, or a module's site.", exchange::export),
        Tool::new("clikta_import", "Makes a recording of a playbook, really doing each step.", exchange::import),
        Tool::new("clikta_list_tools", "Lists the products that demos are of.", products::list).read_only(),
        Tool::new("clikta_create_tool", "Adds a product.", products::create).destructive(false).open_world(false),
        Tool::new("clikta_describe_tool", "What is known of a product.", products::describe).read_only(),
        Tool::new("clikta_plan_demo", "Helps to plan a demo.", products::plan_demo).read_only(),
        Tool::new("clikta_plan_module", "Helps to plan a course.", products::plan_module).read_only(),
        Tool::new("clikta_create_module", "Makes a course, whose chapters are then recorded.", courses::create).destructive(false).open_world(false),
        Tool::new("clikta_list_modules", "A product's courses.", courses::list).read_only(),
        Tool::new("clikta_get_module", "A course's chapters and link.", courses::get).read_only(),
    ]
}

/// A JSON reply without its empty fields.
fn reply(mut result: Value) -> Result<Reply> {
    if let Value::Object(fields) = &mut result {
        fields.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    }
    Reply::json(&result)
}

/// As [`reply`], with pictures in which a pixel is one of the viewport's, as a blur's are.
fn with_picture(result: Value, pictures: impl IntoIterator<Item = (Vec<u8>, Size)>) -> Result<Reply> {
    let add = |reply: Reply, (bytes, size)| {
        Ok(reply.and(Reply::image(&pictures::at_plain_density(bytes, size)?, "image/jpeg")))
    };
    pictures.into_iter().try_fold(reply(result)?, add)
}
