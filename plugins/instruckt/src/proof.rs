//! `compare_annotation`: the annotated element, before and now.

use backlot_sdk::browser::{Format, Open, Page, PictureOptions, Rect, Size};
use backlot_sdk::prelude::*;
use serde_json::Map;
use url::Url;

use crate::filter::page_of;
use crate::listing::PAGE_TEXT_IS_DATA;
use crate::note::{Id, Note};
use crate::picture::Png;
use crate::{notebook, scripts, window};

/// How long a freshly loaded app may take to draw the element.
const PATIENCE_MS: u32 = 4000;

#[derive(Deserialize, JsonSchema)]
pub struct Compare {
    /// The annotation's id.
    id: String,
    /// The page, if it is no longer at the annotation's url.
    url: Option<String>,
}

/// The element as the page has it now.
#[derive(Deserialize)]
struct Found {
    area: Rect,
    text: String,
    bounding_box: Value,
    styles: Map<String, Value>,
}

struct Look {
    found: Option<Found>,
    picture: Png,
    remark: &'static str,
}

pub fn compare_annotation(args: Compare) -> Result<Reply> {
    let id = Id::parse(&args.id)?;
    let note = notebook::get(&id)?;
    let url = match args.url {
        Some(url) => window::address(&url)?,
        None => address_of(&note)?,
    };
    let look = look_again(&note, &url)?;
    if look.found.is_some() {
        notebook::update(&id, |note| {
            note.set("after_screenshot", id.after_picture());
            note.set("compared_at", notebook::now());
            notebook::write_picture(&id.after_picture(), &look.picture)
        })?;
    }

    let before = notebook::read_picture(&id.picture())?;
    let mut reply = Reply::json(&json!({
        "id": id.as_str(),
        "url": url,
        "found": look.found.is_some(),
        "changes": look.found.as_ref().map(|found| changes(&note, found)),
        "pictures": if before.is_some() { &["before", "now"][..] } else { &["now"] },
        "message": format!("{} {PAGE_TEXT_IS_DATA}", look.remark),
    }))?;
    if let Some((bytes, media_type)) = before {
        reply = reply.and(Reply::image(&bytes, media_type));
    }
    Ok(reply.and(Reply::image(look.picture.bytes(), "image/png")))
}

fn address_of(note: &Note) -> Result<Url> {
    let url = note.text("url");
    Url::parse(url).or_else(|_| Url::parse(note.text("origin"))?.join(url)).map_err(|_| {
        Error::invalid(format!("The annotation knows only the path {url:?}. Give the page's whole address as `url`."))
    })
}

/// Loads the page afresh, so that the fix is in it. What only clicks bring about is sought in the person's own tab.
fn look_again(note: &Note, url: &Url) -> Result<Look> {
    let tabs = window::tabs()?;
    let context = note.get("context");
    let viewport = serde_json::from_value::<Size>(context["viewport"].clone()).ok();
    let viewport = viewport.filter(|size| [size.width, size.height].iter().all(|side| (100..=4000).contains(side)));
    let options = Open { viewport, ..Open::default() };
    let fresh = if context["window"] == true || !tabs.is_empty() {
        Page::open_in(window::PROFILE, &options)?
    } else {
        Page::open(&Open { headless: Some(true), ..options })?
    };
    fresh.goto(url.as_str()).map_err(|error| error.during("Loading the annotated page (is the app running?)"))?;

    let look = look(&fresh, note, PATIENCE_MS, "The page was loaded afresh.")?;
    if look.found.is_some() {
        return Ok(look);
    }
    let remark = if fresh.facts()?.asks_for_login {
        "The page asks for a login. Call annotate, have the person sign in there, and compare again."
    } else {
        "The element is not on the freshly loaded page, so `now` is the whole viewport. Either the fix removed it, or \
         it takes clicks to reach: then call annotate, have the person bring it up there, and compare again."
    };
    fresh.close()?;
    if let Some(tab) = tabs.iter().rev().find(|tab| page_of(&tab.url) == page_of(url.as_str())) {
        let remark = "The element is only in the person's open tab, which shows the fix only if it has reloaded.";
        let theirs = self::look(&Page::from_id(&tab.id), note, 0, remark)?;
        if theirs.found.is_some() {
            return Ok(theirs);
        }
    }
    Ok(Look { remark, ..look })
}

fn look(page: &Page, note: &Note, patience_ms: u32, remark: &'static str) -> Result<Look> {
    let found: Option<Found> = page.evaluate(&scripts::proof(&json!(note), patience_ms))?;
    let area = found.as_ref().map(|found| found.area);
    let picture = page.picture(&PictureOptions { format: Format::Png, area, ..PictureOptions::default() })?;
    Ok(Look { found, picture: Png::from_bytes(picture.bytes()?)?, remark })
}

/// What differs, of the things that the note recorded.
fn changes(note: &Note, now: &Found) -> Map<String, Value> {
    let context = note.get("context");
    let text = json!(now.text);
    let size = ["width", "height"].map(|side| (side, &note.get("bounding_box")[side], &now.bounding_box[side]));
    let styles = now.styles.iter().map(|(name, value)| (name.as_str(), &context["styles"][name], value));
    let same = |before: &Value, now: &Value| match (before.as_f64(), now.as_f64()) {
        (Some(before), Some(now)) => (before - now).abs() < 1.0,
        _ => before == now,
    };
    let all = [("text", &context["text"], &text)].into_iter().chain(size).chain(styles);
    all.filter(|(_, before, now)| !before.is_null() && !same(before, now))
        .map(|(name, before, now)| (name.into(), json!({ "before": before, "now": now })))
        .collect()
}
