//! Playbooks in and out.

use backlot_flow::{Flow, chrome, for_reply, read_json};
use backlot_sdk::prelude::*;

use super::playbooks::describe;
use super::reply;
use crate::library::{self, IfTaken, Playbook};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Backlot,
    Chrome,
}

#[derive(Deserialize, JsonSchema)]
pub struct Export {
    playbook: String,
    /// chrome is for Chrome's Recorder.
    format: Option<Format>,
}

pub fn export(args: Export) -> Result<Reply> {
    let Playbook { key, flow } = Playbook::find(&args.playbook)?;
    let (content, file, gaps) = match args.format {
        None | Some(Format::Backlot) => (for_reply(&flow), library::file(&key), Vec::new()),
        Some(Format::Chrome) => {
            let (chrome::Exported { document, gaps }, file) = (chrome::export(&flow), library::chrome_file(&key));
            store::write_json(&file, &document)?;
            (for_reply(&document), file, gaps)
        }
    };
    let note = content.is_none().then_some("It is too long for a reply. Read the file.");
    let gaps = Some(gaps).filter(|gaps| !gaps.is_empty());
    reply(json!({ "name": flow.name, "file": store::locate(file)?, "note": note, "gaps": gaps, "content": content }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Import {
    /// Its own name unless given.
    name: Option<String>,
    /// JSON text.
    content: String,
    /// Overwrite the playbook of that name.
    replace: Option<bool>,
}

pub fn import(args: Import) -> Result<Reply> {
    let mut flow = Flow::import(read_json(&args.content)?)?;
    flow.name = args.name.unwrap_or(flow.name);
    let if_taken = if args.replace == Some(true) { IfTaken::Replace } else { IfTaken::Refuse };
    describe(&Playbook::add(flow, if_taken)?, 0, false)
}
