//! What a widget can ask for, whether by HTTP or from the window that `annotate` opens.

use backlot_sdk::json::from_value;
use backlot_sdk::prelude::*;
use backlot_sdk::web::Request;

use crate::filter::Filter;
use crate::input::{self, Change, Draft, Fields};
use crate::note::{Author, Id, Note, Status};
use crate::notebook;

/// An HTTP status, and JSON text unless it is 304.
pub struct Answer {
    pub status: u16,
    pub json: String,
    pub etag: Option<String>,
}

impl Answer {
    fn note(status: u16, note: &Note) -> Result<Self> {
        Ok(Self { status, json: serde_json::to_string(note)?, etag: None })
    }
}

/// Answers a request for `path`, which is what follows the route.
pub fn answer(request: &Request, path: &[&str]) -> Result<Answer> {
    match (request.method.as_str(), path) {
        ("GET", []) => list(request),
        ("POST", []) => Answer::note(201, &create(request)?.with_status()),
        ("GET", [id]) => Answer::note(200, &notebook::get(&Id::parse(id)?)?.with_status()),
        ("PATCH", []) => Err(Error::invalid("The annotation's id is missing: send PATCH to <route>/<id>.")),
        ("PATCH", [id]) => Answer::note(200, &change(&Id::parse(id)?, input::object(&request.body)?)?),
        ("POST", [id, "replies"]) => Answer::note(201, &reply(&Id::parse(id)?, input::object(&request.body)?)?),
        (method, [] | [_] | [_, "replies"]) => {
            let error = format!("{method} is not offered here. Use GET or POST <route>, or PATCH <route>/<id>.");
            Ok(Answer { status: 405, json: json!({ "error": error }).to_string(), etag: None })
        }
        _ => Err(Error::not_found("There is no such route.")),
    }
}

/// Reads the `page`, `severity`, `intent` and `status` of a query.
pub fn query(request: &Request) -> Result<(Filter, Option<Status>)> {
    let value = |name| request.parameter(name).filter(|value| !value.is_empty());
    let filter =
        from_value(json!({ "page": value("page"), "severity": value("severity"), "intent": value("intent") }))?;
    Ok((filter, from_value(json!(value("status"))).map_err(|error| error.during("status"))?))
}

fn list(request: &Request) -> Result<Answer> {
    let (filter, status) = query(request)?;
    let etag = format!("\"{}\"", notebook::version()?.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-"));
    if request.header("if-none-match").is_some_and(|known| known.contains(&etag)) {
        return Ok(Answer { status: 304, json: String::new(), etag: Some(etag) });
    }
    let wanted = filter.test(status);
    notebook::read(|document| {
        let mut json = String::from("[");
        for entry in document.entries() {
            let outline = entry.outline()?;
            if wanted(&outline) {
                if json.len() > 1 {
                    json.push(',');
                }
                entry.write_with_status(&outline, &mut json)?;
            }
        }
        json.push(']');
        Ok(Answer { status: 200, json, etag: Some(etag) })
    })
}

fn create(request: &Request) -> Result<Note> {
    let mut draft = Draft::parse(input::object(&request.body)?)?;
    // A path alone would not let `compare_annotation` find the page again.
    if let Some(origin) = request.header("origin").filter(|origin| origin.starts_with("http"))
        && draft.note.text("url").starts_with('/')
    {
        draft.note.set("origin", origin);
    }
    notebook::add(draft)
}

fn change(id: &Id, fields: Fields) -> Result<Note> {
    let Change::Edit(edit) = Change::parse(fields)? else {
        let mut note = notebook::remove(id)?;
        note.set("severity", "dismissed");
        note.set("status", "dismissed");
        return Ok(note);
    };
    let note = notebook::update(id, |note| {
        edit.apply(note, &notebook::now());
        if let Some(picture) = &edit.picture {
            picture.as_ref().map(|picture| notebook::write_picture(&id.picture(), picture)).transpose()?;
            note.set("screenshot", picture.as_ref().map(|_| id.picture()));
        }
        Ok(())
    })?;
    if let Some(None) = edit.picture {
        notebook::remove_picture(&id.picture())?;
    }
    Ok(note.with_status())
}

/// The person's message. It reopens a resolved note, or the agent would never read it.
fn reply(id: &Id, fields: Fields) -> Result<Note> {
    #[derive(Deserialize)]
    struct Message {
        text: String,
    }
    let message: Message = from_value(fields.into())?;
    let text = input::message("text", &message.text)?;
    let note = notebook::update(id, |note| {
        let now = notebook::now();
        note.reopen(&now);
        note.say(Author::Human, text, &now);
        Ok(())
    })?;
    Ok(note.with_status())
}
