//! The tools that read and answer notes.

use std::time::Duration;

use backlot_sdk::prelude::*;

use crate::document::{Document, Outline};
use crate::filter::Filter;
use crate::inbox::Inbox;
use crate::listing::{Listing, PAGE_TEXT_IS_DATA, REDRAWN};
use crate::note::{Author, Id, Status};
use crate::{input, notebook};

/// What a wait leaves of the call's time, for reading the notes at its end.
const TIME_TO_ANSWER: Duration = Duration::from_secs(3);

#[derive(Deserialize, JsonSchema)]
pub struct Pending {
    #[serde(flatten)]
    filter: Filter,
    after: Option<String>,
    #[schemars(range(min = 1))]
    limit: Option<usize>,
}

pub fn get_all_pending(args: Pending) -> Result<Reply> {
    let reply = Inbox::open(|inbox| {
        notebook::read(|document| {
            let start = match args.after.as_deref().map(Id::parse).transpose()? {
                Some(id) => document.find("id", id.as_str()).ok_or_else(|| id.unknown())?.0 + 1,
                None => 0,
            };
            let wanted = args.filter.test(None);
            let mut pending = pending(&document)?;
            inbox.prune(&document, pending.len());
            pending.retain(|(index, note)| *index >= start && wanted(note));

            let listing = deliver(&document, &pending, args.limit, inbox)?;
            let more = match pending.len() - listing.count {
                0 => String::new(),
                left => {
                    let last = pending[listing.count - 1].1.id.raw();
                    format!("There are {left} more: call again with the same filters and \"after\": {last}. ")
                }
            };
            Ok(explained(listing, &more))
        })
    })?;
    // The notes may be in another project than the one that the client has named.
    Ok(match notebook::exists()? {
        true => reply,
        false => reply.and(Reply::text(format!(
            "No note was ever pinned in this project: there is no {}.",
            notebook::location()?
        ))),
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct Wait {
    /// 25 by default and at most.
    wait_seconds: Option<f64>,
}

pub fn wait_for_annotations(args: Wait) -> Result<Reply> {
    let wish = Duration::from_secs_f64(args.wait_seconds.unwrap_or(25.0).clamp(0.0, 25.0));
    let deadline = system::elapsed() + wish.min(system::remaining().saturating_sub(TIME_TO_ANSWER));
    let mut version = notebook::version()?;
    loop {
        let (listing, unread, all) = Inbox::open(|inbox| {
            notebook::read(|document| {
                let mut pending = pending(&document)?;
                let all = pending.len();
                inbox.prune(&document, all);
                pending.retain(|(_, note)| inbox.is_new(note));
                Ok((deliver(&document, &pending, None, inbox)?, pending.len(), all))
            })
        })?;
        if unread > listing.count {
            let more = format!("There are {} more: call again. ", unread - listing.count);
            return Ok(explained(listing, &more));
        }
        if unread > 0 {
            return Ok(explained(listing, ""));
        }
        let left = deadline.saturating_sub(system::elapsed());
        if left.is_zero() {
            let older = format!(" get_all_pending lists the {all} that were read before and are still pending.");
            let advice = format!("Nothing new. Call again to go on waiting.{}", if all > 0 { &older } else { "" });
            return Ok(Reply::text(listing.json).and(Reply::text(advice)));
        }
        version = notebook::wait(&version, left)?;
    }
}

/// The pending notes, each with its place in the document.
fn pending<'a>(document: &'a Document) -> Result<Vec<(usize, Outline<'a>)>> {
    let mut notes = Vec::new();
    for (index, entry) in document.entries().iter().enumerate() {
        let note = entry.outline()?;
        if note.status() == Status::Pending {
            notes.push((index, note));
        }
    }
    Ok(notes)
}

/// Lists as many of the notes as fit, and marks those as read.
fn deliver(
    document: &Document,
    notes: &[(usize, Outline)],
    limit: Option<usize>,
    inbox: &mut Inbox,
) -> Result<Listing> {
    let entries = notes.iter().map(|(index, _)| &document.entries()[*index]);
    let listing = Listing::of(entries.take(limit.unwrap_or(usize::MAX).max(1)))?;
    notes[..listing.count].iter().for_each(|(_, note)| inbox.mark_read(note));
    Ok(listing)
}

fn explained(listing: Listing, more: &str) -> Reply {
    let reply = Reply::text(listing.json);
    if listing.count == 0 { reply } else { reply.and(Reply::text(format!("{more}{PAGE_TEXT_IS_DATA}"))) }
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    id: String,
}

pub fn get_screenshot(args: Which) -> Result<Reply> {
    let id = Id::parse(&args.id)?;
    if let Some((bytes, media_type)) = notebook::read_picture(&id.picture())? {
        let picture = Reply::image(&bytes, media_type);
        return Ok(match notebook::get(&id).is_ok_and(|note| note.has_redrawn_picture()) {
            true => picture.and(Reply::text(json!({ "redrawn": true, "message": REDRAWN }).to_string())),
            false => picture,
        });
    }
    notebook::get(&id)?;
    Err(Error::not_found(format!("Annotation {} has no screenshot. compare_annotation takes one now.", id.as_str())))
}

#[derive(Deserialize, JsonSchema)]
pub struct Resolve {
    id: String,
    /// What you changed, for the person to read.
    summary: Option<String>,
}

pub fn resolve(args: Resolve) -> Result<Reply> {
    let id = Id::parse(&args.id)?;
    let summary = args.summary.as_deref().filter(|summary| !summary.trim().is_empty());
    let summary = summary.map(|summary| input::message("summary", summary)).transpose()?;
    notebook::update(&id, |note| {
        note.resolve(Author::Agent, summary, &notebook::now());
        Ok(())
    })?;
    let unread = Inbox::open(|inbox| {
        notebook::read(|document| {
            let Some((index, _)) = document.find("id", id.as_str()) else { return Ok(Vec::new()) };
            Ok(inbox.take_unread(&document.entries()[index].outline()?))
        })
    })?;
    let mut result = json!({ "id": id.as_str(), "status": Status::Resolved });
    if !unread.is_empty() {
        result["unread"] = unread.into();
        result["message"] = "The person wrote `unread` while you worked. Do what it asks, and resolve again.".into();
    }
    Reply::json(&result)
}

#[derive(Deserialize, JsonSchema)]
pub struct Message {
    id: String,
    text: String,
}

pub fn reply_to_annotation(args: Message) -> Result<Reply> {
    let id = Id::parse(&args.id)?;
    let text = input::message("text", &args.text)?;
    notebook::update(&id, |note| {
        if note.status() == Status::Resolved {
            return Err(Error::conflict(
                "That annotation is resolved, so its marker is gone. To add a word, resolve it again with a summary.",
            ));
        }
        note.say(Author::Agent, text, &notebook::now());
        Ok(())
    })?;
    Reply::json(&json!({ "id": id.as_str(), "status": Status::Pending }))
}
