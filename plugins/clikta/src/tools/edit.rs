//! The tools that change or delete a recording.

use backlot_sdk::prelude::*;

use super::reply;
use crate::course::Subject;
use crate::edit::{self, Edit};

pub fn change(edit: Edit) -> Result<Reply> {
    reply(edit::apply(edit)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delete {
    recording_id: String,
}

pub fn delete(args: Delete) -> Result<Reply> {
    if let Subject::Course(course) = Subject::find(&args.recording_id)? {
        let notice = "The recordings of its chapters stay, and so does any copy in the workspace.";
        return course.delete().and_then(|()| reply(json!({ "ok": true, "deleted": course.name, "notice": notice })));
    }
    let recording = edit::delete(&args.recording_id)?;
    let kept = recording.workspace_id.map(|_| "Its copy in the workspace stays. Delete that there.");
    reply(json!({ "ok": true, "deleted": recording.name, "notice": kept }))
}
