//! The project's notes on disk: `annotations.json` and `screenshots/`.
//!
//! Every change is made under a lock that all hosts share, and replaces the file in one durable step. A picture is
//! written before the note that names it and removed after it, so a crash never leaves a note without its picture.

use std::time::Duration;

use backlot_sdk::prelude::*;
use backlot_sdk::store::Path;
use chrono::{DateTime, SecondsFormat};

use crate::document::Document;
use crate::input::{self, Draft};
use crate::note::{Id, Note};
use crate::picture::Png;

/// The folder's name in the policy.
pub const FOLDER: &str = "notes";

fn file() -> Path {
    Path::in_folder(FOLDER, "annotations.json")
}

fn picture_file(name: &str) -> Path {
    Path::in_folder(FOLDER, "screenshots").join(name)
}

/// The time as notes hold it.
pub fn now() -> String {
    let time = DateTime::from_timestamp_millis(system::now() as i64).unwrap_or_default();
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// The file's absolute path.
pub fn location() -> Result<String> {
    store::locate(file())
}

pub fn exists() -> Result<bool> {
    Ok(store::stat(file())?.is_some())
}

/// A token that changes whenever the notes do. Take it before reading them.
pub fn version() -> Result<String> {
    store::version(file())
}

/// Waits until the [`version`] is no longer `seen`, or for `timeout`, and returns the version then.
pub fn wait(seen: &str, timeout: Duration) -> Result<String> {
    store::wait(file(), seen, timeout)
}

/// Hands the notes to `look`. With no file there are none.
pub fn read<T>(look: impl FnOnce(Document) -> Result<T>) -> Result<T> {
    let Some(bytes) = store::read(file())? else { return look(Document::default()) };
    match Document::parse(&bytes) {
        Ok(document) => look(document),
        Err(cause) => Err(Error::failed(format!(
            "{} is damaged: {cause}. It was left as it is. Repair it, or move it away to start again.",
            location()?
        ))),
    }
}

pub fn get(id: &Id) -> Result<Note> {
    read(|document| Ok(find(&document, id)?.1))
}

fn find(document: &Document, id: &Id) -> Result<(usize, Note)> {
    document.find("id", id.as_str()).ok_or_else(|| id.unknown())
}

/// Stores a new note. If its `client_id` was stored before, returns that note instead.
pub fn add(draft: Draft) -> Result<Note> {
    let id = Id::parse(&system::uuid())?;
    let _guard = store::lock(file())?;
    read(|mut document| {
        if let Some((_, earlier)) = draft.client_id.and_then(|sent| document.find("client_id", sent.as_str())) {
            return Ok(earlier);
        }
        let mut note = Note::default();
        note.set("id", id.as_str());
        note.0.extend(draft.note.0);
        note.set("resolved", false);
        note.set("created_at", now());
        if let Some(picture) = &draft.picture {
            write_picture(&id.picture(), picture)?;
            note.set("screenshot", id.picture());
        }
        document.push(&note);
        store::write(file(), document.render())?;
        Ok(note)
    })
}

/// Changes a note, and returns it. If `change` fails, the file stays as it was.
pub fn update(id: &Id, change: impl FnOnce(&mut Note) -> Result<()>) -> Result<Note> {
    rewrite(id, |document, index, note| {
        change(note)?;
        input::check_size(note)?;
        document.replace(index, note);
        Ok(())
    })
}

/// Deletes a note and its pictures, and returns it.
pub fn remove(id: &Id) -> Result<Note> {
    let note = rewrite(id, |document, index, _| {
        document.remove(index);
        Ok(())
    })?;
    remove_picture(&id.picture())?;
    remove_picture(&id.after_picture())?;
    Ok(note)
}

fn rewrite(id: &Id, change: impl FnOnce(&mut Document, usize, &mut Note) -> Result<()>) -> Result<Note> {
    // Locking makes the folder, which must not appear before the project's first note.
    store::stat(file())?.ok_or_else(|| id.unknown())?;
    let _guard = store::lock(file())?;
    read(|mut document| {
        let (index, mut note) = find(&document, id)?;
        change(&mut document, index, &mut note)?;
        store::write(file(), document.render())?;
        Ok(note)
    })
}

/// Returns a picture and its media type. The name comes from an [`Id`].
pub fn read_picture(name: &str) -> Result<Option<(Vec<u8>, &'static str)>> {
    let Some(bytes) = store::read(picture_file(name))? else { return Ok(None) };
    let media_type = crate::picture::media_type(&bytes)
        .ok_or_else(|| Error::failed(format!("screenshots/{name} is not a PNG or JPEG picture.")))?;
    Ok(Some((bytes, media_type)))
}

pub fn write_picture(name: &str, picture: &Png) -> Result<()> {
    store::write(picture_file(name), picture.bytes())
}

pub fn remove_picture(name: &str) -> Result<()> {
    store::remove(picture_file(name))
}
