//! A folder tool. The plugin knows the folder as `notes`; the policy says where that is.

use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;

const MOST_MATCHES: usize = 100;

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// What to look for, in any letter case.
    text: String,
}

fn search(args: Search) -> Result<Reply> {
    let (folder, wanted) = (Path::in_folder("notes", ""), args.text.to_lowercase());
    let mut matches = Vec::new();
    for entry in store::entries(&folder)? {
        if entry.is_folder || !entry.name.to_lowercase().ends_with(".md") {
            continue;
        }
        let text = store::read_text(folder.join(&entry.name))?.unwrap_or_default();
        let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        let found = lines.filter(|(line, _)| line.to_lowercase().contains(&wanted));
        matches.extend(found.map(|(line, number)| json!({ "file": entry.name, "line": number, "text": line })));
    }
    let total = matches.len();
    matches.truncate(MOST_MATCHES);
    Reply::json(&json!({ "total": total, "matches": matches }))
}

#[derive(Deserialize, JsonSchema)]
struct Addition {
    /// The note's file name, without `.md`.
    note: String,
    /// The line to add at its end.
    line: String,
}

/// The name needs no check here: the host refuses any that would lead out of the folder.
fn add(args: Addition) -> Result<Reply> {
    let file = Path::in_folder("notes", format!("{}.md", args.note));
    store::append(&file, args.line + "\n")?;
    Ok(Reply::text(format!("Added to {}.", store::locate(&file)?)))
}

backlot_sdk::plugin!(
    Plugin::new("notes")
        .about("Searches and adds to a folder of Markdown notes.")
        .with(Tool::new("search_notes", "Finds the lines that hold a text.", search).read_only())
        .tool("add_to_note", "Adds a line to a note, making the note if need be.", add)
        .writable_folder("notes")
);
