//! Reads the values and the rows that a page shows.

use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{Read, Reading, failure};
use backlot_shapes::{Error, Result};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use crate::cdp::REPLACED;
use crate::tab::Tab;
use crate::tab::view::{View, ask_all};

/// How long the rows that scrolling asked for are waited for.
const LOADING_TIME: Duration = Duration::from_secs(20);
/// In characters.
const LONGEST_TEXT: usize = 100_000;

/// What `read` in `readables.js` gives.
#[derive(Deserialize)]
struct Answer {
    #[serde(flatten)]
    reading: Reading,
    #[serde(default)]
    has_scrolled: bool,
    #[serde(default)]
    is_lost: bool,
}

pub async fn read(tab: &Arc<Tab>, request: &Read) -> Result<Reading> {
    let stale = || Error::new(failure::STALE, "What was to be read is no longer on the page. Describe it again.");
    let _turn = tab.input.reserve().await;
    let (began, views) = (Instant::now(), View::all(tab).await?);
    // Scrolling is input: the loads that it sets off come at a pace, and are yet no poll of the page's own.
    tab.update(|state| state.traffic.input());
    let replies = match ask_all::<Option<Answer>>(&views, "read", |_| json!(request)).await {
        Err(error) if error.kind == REPLACED => return Err(stale()),
        replies => replies?,
    };
    let mut answer = replies.into_iter().find_map(|(_, reply)| reply.value).ok_or_else(stale)?;
    if answer.is_lost {
        return Err(Error::conflict("The list changed while it was read, so rows might be missed or doubled."));
    }
    let mut cells = answer.reading.rows.iter().flatten().chain([&answer.reading.value]);
    if cells.any(|cell| cell.text.len() > LONGEST_TEXT && cell.text.chars().count() > LONGEST_TEXT) {
        return Err(Error::limit(format!("A text that is read may have {LONGEST_TEXT} characters at most.")));
    }
    drop(cells);
    let (since, scrolled) = tab.update(|state| {
        let since = state.list_began.filter(|_| answer.reading.continues).unwrap_or(began);
        state.list_began = Some(since);
        (since, std::mem::replace(&mut state.scrolled, answer.has_scrolled.then(Instant::now)))
    });
    // The request that the last scrolling set off may have been heard of only since.
    let is_last = !answer.reading.has_more && answer.reading.continues;
    if answer.has_scrolled || scrolled.is_some_and(|time| is_last && tab.state().traffic.has_begun_since(time)) {
        tab.until_loaded(Some(since), Instant::now() + LOADING_TIME).await;
        answer.reading.has_more = true;
    }
    Ok(answer.reading)
}
