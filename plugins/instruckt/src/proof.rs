//! `compare_annotation`: the annotated element, before and now.

use std::time::Duration;

use backlot_sdk::browser::{Format, Open, Page, PictureOptions, Rect, Size};
use backlot_sdk::prelude::*;
use serde_json::Map;
use url::Url;

use crate::filter::page_of;
use crate::listing::{PAGE_TEXT_IS_DATA, REDRAWN};
use crate::note::{Id, Note};
use crate::picture::Png;
use crate::{notebook, scripts, steps, window};

/// How long a freshly loaded app may take to draw the element.
const PATIENCE_MS: u32 = 4000;
/// What loading the page once more and looking at it may take.
const TIME_TO_RELOAD: Duration = Duration::from_secs(10);
const CANNOT_TELL: &str = "No element of the freshly loaded page can be told to be the annotated one, so nothing is \
    compared and `now` is the whole viewport. Either the fix removed it or changed all that it was known by, or it takes \
    other steps to reach: then call annotate, have the person bring it up there, and compare again.";

#[derive(Deserialize, JsonSchema)]
pub struct Compare {
    id: String,
    /// If the page has moved.
    url: Option<String>,
}

/// The element as the page has it now.
#[derive(Deserialize)]
struct Found {
    area: Rect,
    text: String,
    bounding_box: Value,
    styles: Map<String, Value>,
    /// How many of the note's other elements were not found.
    others_missing: usize,
}

struct Look {
    found: Option<Found>,
    picture: Png,
    remark: &'static str,
}

pub fn compare_annotation(args: Compare) -> Result<Reply> {
    let id = Id::parse(&args.id)?;
    let note = notebook::get(&id)?;
    let is_moved = args.url.is_some();
    let url = match args.url {
        Some(url) => window::address(&url)?,
        None => address_of(&note)?,
    };
    let (look, repeated) = look_again(&note, &url, is_moved)?;
    if look.found.is_some() {
        notebook::update(&id, |note| {
            note.set("after_screenshot", id.after_picture());
            note.set("compared_at", notebook::now());
            notebook::write_picture(&id.after_picture(), &look.picture)
        })?;
    }

    let before = notebook::read_picture(&id.picture())?;
    let redrawn =
        if before.is_some() && note.has_redrawn_picture() { format!(" `before`: {REDRAWN}") } else { "".into() };
    let mut report = json!({
        "id": id.as_str(),
        "url": url,
        "found": look.found.is_some(),
        "changes": look.found.as_ref().map(|found| changes(&note, found)),
        "pictures": if before.is_some() { &["before", "now"][..] } else { &["now"] },
        "message": format!("{}{redrawn} {PAGE_TEXT_IS_DATA}", look.remark),
    });
    if repeated.count + repeated.skipped.len() > 0 {
        report["steps"] = json!({ "repeated": repeated.count, "skipped": repeated.skipped });
    }
    if let Some(found) = look.found.as_ref().filter(|found| found.others_missing > 0) {
        report["other_elements_not_found"] = found.others_missing.into();
    }
    let mut reply = Reply::json(&report)?;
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

/// Loads the page afresh, so that the fix is in it, and repeats the note's steps. What those do not bring about is
/// sought in the person's own tab.
fn look_again(note: &Note, url: &Url, is_moved: bool) -> Result<(Look, steps::Repeated)> {
    let tabs = window::tabs()?;
    let context = note.get("context");
    let viewport = serde_json::from_value::<Size>(context["viewport"].clone()).ok();
    let viewport = viewport.filter(|size| [size.width, size.height].iter().all(|side| (100..=4000).contains(side)));
    let options = Open { viewport, ..Open::default() };
    let is_shared = context["window"] == true || !tabs.is_empty();
    let load = || {
        let page = match is_shared {
            true => Page::open_in(window::PROFILE, &options)?,
            false => Page::open(&Open { headless: Some(true), ..options.clone() })?,
        };
        let loaded = page.goto(url.as_str());
        loaded.map(|_| page).map_err(|error| error.during("Loading the annotated page (is the app running?)"))
    };
    let look_at = |page: &Page, patience_ms: u32, is_same_state: bool, remark| {
        look(page, &json!([note, patience_ms, { "isSameState": is_same_state, "anywhere": is_moved }]), remark)
    };

    let fresh = load()?;
    let repeated = steps::repeat(&fresh, note, is_shared)?;
    let look = look_at(&fresh, PATIENCE_MS, repeated.skipped.is_empty(), "The page was loaded afresh.")?;
    if look.found.is_some() {
        return Ok((look, repeated));
    }
    let remark = match fresh.facts()?.asks_for_login {
        true => "The page asks for a login. Call annotate, have the person sign in there, and compare again.",
        false => CANNOT_TELL,
    };
    fresh.close()?;
    // Some of the steps may lead elsewhere than all of them did.
    if repeated.count > 0 && system::remaining() > TIME_TO_RELOAD {
        let plain = look_at(
            &load()?,
            PATIENCE_MS,
            false,
            "The element is on the freshly loaded page, but not after the steps.",
        )?;
        if plain.found.is_some() {
            return Ok((plain, repeated));
        }
    }
    if let Some(tab) = tabs.iter().rev().find(|tab| page_of(&tab.url) == page_of(url.as_str())) {
        let remark = "The element is only in the person's open tab, which shows the fix only if it has reloaded.";
        let theirs = look_at(&Page::from_id(&tab.id), 0, false, remark)?;
        if theirs.found.is_some() {
            return Ok((theirs, repeated));
        }
    }
    Ok((Look { remark, ..look }, repeated))
}

/// The `arguments` are those of `inspect` in `proof.js`.
fn look(page: &Page, arguments: &Value, remark: &'static str) -> Result<Look> {
    let seen = page.evaluate::<Option<Found>>(&scripts::proof("inspect", arguments)).and_then(|found| {
        let area = found.as_ref().map(|found| found.area);
        let picture = page.picture(&PictureOptions { format: Format::Png, area, ..PictureOptions::default() })?;
        Ok(Look { found, picture: Png::from_bytes(picture.bytes()?)?, remark })
    });
    let undone = page.evaluate::<Value>(&scripts::proof("undo", &json!([])));
    seen.and_then(|look| undone.map(|_| look))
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
