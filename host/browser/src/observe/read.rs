//! What a tab shows, gathered from every frame that the plugin may visit, and waiting for that to change.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{Elements, Facts, Query, Snapshot, SnapshotOptions, Target, Wait, Waited, failure};
use backlot_shapes::{Error, Result};
use futures::future::select_all;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::locate::{Request, Survey, aim};
use crate::cdp::REPLACED;
use crate::tab::Tab;
use crate::tab::asks::PermissionRequest;
use crate::tab::view::{Reply, View, across_documents, ask_all};

const USUAL_WAIT: Duration = Duration::from_secs(10);
/// A wait inside a page must end before the page counts as hung.
const LONGEST_ASK: Duration = Duration::from_secs(1);
/// In characters.
const LONGEST_TEXT: usize = 4_000_000;
/// Starts a line of an outline that stands for the frame whose id follows.
const FRAME_MARK: char = '\u{1}';

/// Differs whenever the tab's content, address or frames do.
pub fn revision_of<T>(tab: &Arc<Tab>, replies: &[(&View, Reply<T>)]) -> String {
    let shown = replies.iter().filter(|(view, _)| !view.hidden).map(|(_, reply)| reply.revision.as_str());
    format!("{}:{}", tab.state().epoch, shown.collect::<Vec<_>>().join(","))
}

pub async fn snapshot(tab: &Arc<Tab>, options: &SnapshotOptions) -> Result<Snapshot> {
    let root = match &options.within {
        Some(target) => Some(aim(tab, &Request::new(target, "view"), Instant::now()).await?),
        None => None,
    };
    across_documents(|| async {
        let views = View::all(tab).await?;
        let frame = root.as_ref().map_or(&tab.target, |root| &root.view.frame);
        let request = |view: &View| {
            let reference = root.as_ref().filter(|_| view.frame == *frame).map(|root| &root.element.reference);
            json!({ "ref": reference, "controls_only": options.controls_only, "keep_refs": options.keep_refs })
        };
        let replies = ask_all::<Snapshot>(&views, "outline", request).await?;
        let outlines = replies.iter().map(|(view, reply)| (view.frame.as_str(), &*reply.value.outline)).collect();
        let asked =
            |request: &PermissionRequest| format!("dialog {:?} (accept or dismiss)\n", request.dialog().message);
        let mut outline: String = tab.state().asks.requests.iter().filter(|_| root.is_none()).map(asked).collect();
        nest(&outlines, frame, "", &mut outline);
        Ok(Snapshot { url: tab.url(), title: replies[0].1.value.title.clone(), outline: outline.trim_end().into() })
    })
    .await
}

pub async fn describe(tab: &Arc<Tab>, query: &Query) -> Result<Elements> {
    let is_aimed = |it: &&Target| query.sought.is_none() && (it.point.is_some() || **it == Target::focused());
    if let Some(target) = query.target.as_ref().filter(is_aimed) {
        let element = aim(tab, &Request::new(target, "view"), Instant::now()).await?.element;
        return Ok(Elements { elements: vec![element], total: 1, url: tab.url(), ..Elements::default() });
    }
    across_documents(|| async {
        let mut views = View::all(tab).await?;
        views.retain(|view| query.hidden || !view.hidden);
        let replies = ask_all::<Elements>(&views, "describe", |_| json!(query)).await?;
        let (revision, busy) = (revision_of(tab, &replies), tab.state().is_busy());
        let mut all = Elements { url: tab.url(), busy, revision, ..Elements::default() };
        all.asks_for_login = tab.state().asks_for_login();
        all.permission = tab.state().asks.requests.first().map(PermissionRequest::dialog);
        for (view, Reply { value: mut found, .. }) in replies {
            found.elements.iter_mut().for_each(|element| view.complete(element));
            all.elements.extend(found.elements);
            all.total += found.total;
            all.asks_for_login |= found.asks_for_login && !view.hidden;
            all.shows_captcha |= found.shows_captcha && !view.hidden;
        }
        Ok(all)
    })
    .await
}

/// `visible` says whether a person can see the tab.
pub async fn facts(tab: &Arc<Tab>, visible: bool) -> Result<Facts> {
    let read = across_documents(|| async {
        let mut views = View::all(tab).await?;
        views.retain(|view| !view.hidden);
        let replies = ask_all::<Facts>(&views, "facts", |_| Value::Null).await?;
        let revision = revision_of(tab, &replies);
        let merged = replies.into_iter().map(|(_, reply)| reply.value).reduce(|mut all, more| {
            all.headings.extend(more.headings);
            all.text = format!("{}\n{}", all.text, more.text);
            all.messages.extend(more.messages);
            all.invalid.extend(more.invalid);
            all.asks_for_login |= more.asks_for_login;
            all
        });
        Ok(Facts { revision, ..merged.unwrap_or_default() })
    });
    let shown = match read.await {
        Err(error) if error.kind == failure::DIALOG => {
            Facts { title: tab.state().title.clone(), revision: BLOCKED.into(), ..Facts::default() }
        }
        shown => shown?,
    };
    let state = tab.state();
    let (url, dialog) = (state.top().url.clone(), state.dialog.clone());
    let asks_for_login = shown.asks_for_login || state.asks_for_login();
    Ok(Facts { url, asks_for_login, status: state.status, dialog, busy: state.is_busy(), visible, ..shown })
}

/// All that the tab's shown frames say.
pub async fn text(tab: &Arc<Tab>) -> Result<String> {
    across_documents(|| async {
        let mut views = View::all(tab).await?;
        views.retain(|view| !view.hidden);
        let replies = ask_all::<Option<String>>(&views, "text", |_| json!(LONGEST_TEXT)).await?;
        let texts: Option<Vec<_>> = replies.into_iter().map(|(_, reply)| reply.value).collect();
        let text = texts.map(|texts| texts.join("\n")).filter(|text| text.chars().count() <= LONGEST_TEXT);
        text.ok_or_else(|| Error::limit(format!("The page shows more than {LONGEST_TEXT} characters of text.")))
    })
    .await
}

pub async fn wait(tab: &Arc<Tab>, wait: &Wait) -> Result<Waited> {
    let patience = wait.timeout_ms.map_or(USUAL_WAIT, |time| Duration::from_millis(time.into()));
    let deadline = Instant::now() + patience;
    let is_bare = Wait { timeout_ms: None, ..wait.clone() } == Wait::default();
    if is_bare {
        tab.until_loaded(None, deadline).await;
    }
    loop {
        let revision = until_changed(tab, "", deadline).await?;
        let mut met = wait.changed_since.as_ref() != Some(&revision)
            && wait.url_contains.as_ref().is_none_or(|part| tab.url().contains(part))
            && !(is_bare && tab.state().is_busy());
        for (target, wanted) in [(&wait.shown, true), (&wait.gone, false)] {
            if let Some(target) = target.as_ref().filter(|_| met) {
                met = across_documents(|| shows(tab, target)).await? == wanted;
            }
        }
        if met || Instant::now() >= deadline {
            return Ok(Waited { met, revision });
        }
        // Being shown may depend on styles alone.
        until_changed(tab, &revision, deadline.min(Instant::now() + LONGEST_ASK / 4)).await?;
    }
}

async fn shows(tab: &Arc<Tab>, target: &Target) -> Result<bool> {
    let views = View::all(tab).await?;
    let surveys = ask_all::<Survey>(&views, "survey", |_| json!({ "target": target })).await?;
    Ok(surveys.iter().any(|(view, survey)| survey.value.shown && !view.hidden))
}

/// Waits for the tab to differ from a revision, and gives the one that it has then.
pub async fn until_changed(tab: &Arc<Tab>, since: &str, deadline: Instant) -> Result<String> {
    loop {
        let looked = async {
            let mut views = View::all(tab).await?;
            views.retain(|view| !view.hidden);
            let replies = ask_all::<Value>(&views, "title", |_| Value::Null).await?;
            let (revision, epoch) = (revision_of(tab, &replies), tab.state().epoch);
            let left = deadline.saturating_duration_since(Instant::now());
            if revision != since || left.is_zero() {
                return Ok(Some(revision));
            }
            let changes = replies.iter().map(|(view, reply)| {
                let wait = json!({ "since": reply.revision, "timeout": left.min(LONGEST_ASK).as_millis() as u64 });
                Box::pin(view.ask::<Value>("nextChange", wait))
            });
            tokio::select! {
                _ = select_all(changes) => {}
                () = tab.until(|state| state.epoch != epoch) => {}
            }
            Ok::<_, Error>(None)
        };
        match looked.await {
            Ok(Some(revision)) => return Ok(revision),
            Ok(None) => {}
            Err(error) if error.kind == failure::DIALOG && since == BLOCKED && Instant::now() < deadline => {
                let answered = tab.until(|state| state.dialog.is_none() || state.closed.is_some());
                let _ = tokio::time::timeout_at(deadline, answered).await;
            }
            Err(error) if error.kind == failure::DIALOG => return Ok(BLOCKED.into()),
            Err(error) if error.kind == REPLACED && Instant::now() >= deadline => return Ok(String::new()),
            Err(error) if error.kind == REPLACED => tokio::time::sleep(Duration::from_millis(5)).await,
            Err(error) => return Err(error),
        }
    }
}

/// The revision of a page that waits on a dialog.
const BLOCKED: &str = "dialog";

/// Writes a frame's outline, with those of its frames in their places.
fn nest(outlines: &HashMap<&str, &str>, frame: &str, indent: &str, into: &mut String) {
    for line in outlines.get(frame).unwrap_or(&"(not readable)").lines() {
        match line.split_once(FRAME_MARK) {
            Some((deeper, inner)) => nest(outlines, inner, &format!("{indent}{deeper}"), into),
            None => into.extend([indent, line, "\n"]),
        }
    }
}
