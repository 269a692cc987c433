//! Playbooks in and out.

use backlot_flow::{Flow, MAX_BYTES, chrome, for_reply, playwright, read_json};
use backlot_replay::upload_path;
use backlot_sdk::prelude::*;

use super::playbooks::describe;
use super::reply;
use crate::library::{self, IfTaken, Playbook};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Backlot,
    Chrome,
    Playwright,
}

#[derive(Deserialize, JsonSchema)]
pub struct Export {
    playbook: String,
    /// chrome is for Chrome's Recorder, playwright a test file.
    format: Option<Format>,
}

pub fn export(args: Export) -> Result<Reply> {
    let Playbook { key, flow } = Playbook::find(&args.playbook)?;
    let limit = backlot_sdk::context().text_limit;
    let (content, file, gaps) = match args.format {
        None | Some(Format::Backlot) => {
            (for_reply(&Playbook::as_written(&key)?.flow, limit), library::file(&key), Vec::new())
        }
        Some(Format::Playwright) => {
            let whole = flow.with_calls(&mut |name| Ok(Playbook::find(name)?.flow))?;
            let playwright::Exported { source, gaps } = playwright::export(&whole);
            let file = library::exported_file(&key, library::PLAYWRIGHT_ENDING);
            store::write(&file, &source)?;
            (for_reply(&source, limit).map(|_| source), file, gaps)
        }
        Some(Format::Chrome) => {
            let (chrome::Exported { document, gaps }, file) = (
                chrome::export(&flow, backlot_sdk::context().macos),
                library::exported_file(&key, library::CHROME_ENDING),
            );
            store::write_json(&file, &document)?;
            (for_reply(&document, limit), file, gaps)
        }
    };
    let note = content.is_none().then_some("It is too long for a reply. Read the file.");
    let gaps = Some(gaps).filter(|gaps| !gaps.is_empty());
    reply(json!({ "name": flow.name, "file": store::locate(file)?, "note": note, "gaps": gaps, "content": content }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Import {
    name: Option<String>,
    content: Option<String>,
    /// Instead, the `file` of clikta_export, or one in a granted folder.
    file: Option<String>,
    replace: Option<bool>,
}

pub fn import(args: Import) -> Result<Reply> {
    let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
    let content = match (given(args.content), given(args.file)) {
        (Some(content), None) => content,
        (None, Some(file)) => read(&file)?,
        _ => return Err(Error::invalid("Give one of content and file.")),
    };
    let mut flow = Flow::import(read_json(&content)?)?;
    flow.name = args.name.unwrap_or(flow.name);
    let if_taken = if args.replace == Some(true) { IfTaken::Replace } else { IfTaken::Refuse };
    describe(&Playbook::add(flow, if_taken)?, 0, false)
}

fn read(file: &str) -> Result<String> {
    let path = upload_path(file)?;
    match store::stat(&path)?.map_or(0, |entry| entry.size) {
        size if size > MAX_BYTES as u64 => {
            Err(Error::limit(format!("The file has {size} bytes, and the limit is {MAX_BYTES}.")))
        }
        _ => Ok(store::read_text(path)?.unwrap_or_default()),
    }
}
