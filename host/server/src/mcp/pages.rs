//! Keeps the rest of a reply that is too long for one result, and the tool that reads on.

use std::collections::VecDeque;
use std::sync::Mutex;

use backlot_runtime::tools::reply;
use backlot_shapes::{Content, Error, Reply};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

pub const TOOL: &str = "backlot_more";
/// For each connection. One more ends the oldest.
const MOST_KEPT: usize = 8;

pub fn tool() -> Tool {
    let schema = json!({ "type": "object", "properties": { "cursor": { "type": "string" } }, "required": ["cursor"] });
    Tool::new(TOOL, "The next page of a cut result.", rmcp::model::object(schema))
        .with_annotations(ToolAnnotations::new().read_only(true))
}

/// One connection's long replies by their ids, oldest first.
#[derive(Default)]
pub struct Pages(Mutex<VecDeque<(String, Vec<Vec<Content>>)>>);

impl Pages {
    /// The reply itself if it fits, and otherwise its first page.
    pub fn first(&self, Reply { content, is_error }: Reply) -> Reply {
        let mut pages = reply::paged(content);
        let mut content = pages.remove(0);
        if !pages.is_empty() {
            let (id, mut kept) = (backlot_base::random_hex(4), self.0.lock().unwrap());
            content.push(footer(&id, 1, pages.len() + 1));
            kept.push_back((id, pages));
            if kept.len() > MOST_KEPT {
                kept.pop_front();
            }
        }
        Reply { content, is_error }
    }

    /// Answers a call of [`TOOL`].
    pub fn next(&self, arguments: &JsonObject) -> Reply {
        let cursor = arguments.get("cursor").and_then(Value::as_str).unwrap_or_default();
        let page = || {
            let (id, number) = cursor.split_once('-')?;
            let (number, kept) = (number.parse::<usize>().ok()?, self.0.lock().unwrap());
            let (_, rest) = kept.iter().find(|(known, _)| known == id)?;
            let mut content = rest.get(number.checked_sub(2)?)?.clone();
            content.push(footer(id, number, rest.len() + 1));
            Some(Reply { content, is_error: false })
        };
        page().unwrap_or_else(|| {
            reply::failure(Error::not_found(format!(
                "No page has the cursor {cursor:.40?}. Give the one at the end of a cut result. The last {MOST_KEPT} of \
                 those are kept."
            )))
        })
    }
}

fn footer(id: &str, number: usize, count: usize) -> Content {
    let text = match number < count {
        true => format!(
            r#"[Cut: page {number} of {count}. For the next, call {TOOL} with {{"cursor": "{id}-{}"}}.]"#,
            number + 1
        ),
        false => format!("[Page {number} of {count}.]"),
    };
    Content::Text { text }
}
