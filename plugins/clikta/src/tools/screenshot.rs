//! The tool that saves a picture to the library.

use backlot_sdk::browser::Page;
use backlot_sdk::prelude::*;

use super::start::given;
use super::with_picture;
use crate::config::{Config, address};
use crate::hiding::{self, Hiding};
use crate::recording::{Recording, checked_url};
use crate::screen::Screen;
use crate::screenshots::Screenshot;
use crate::session::{self, Session};
use crate::workspace::{self, Update, Workspace};
use crate::{pictures, products};

#[derive(Deserialize, JsonSchema)]
pub struct Capture {
    title: Option<String>,
    /// Of this page instead.
    url: Option<String>,
    /// Returns it too.
    show: Option<bool>,
}

pub fn screenshot(args: Capture) -> Result<Reply> {
    let url = given(&args.url).map(checked_url).transpose()?;
    let (shot, mut result) = match Session::any()? {
        Some(session) => during(session, &args, url)?,
        None => alone(&args, url)?,
    };
    let file = Screenshot::picture(&shot.id)?;
    (result["ok"], result["file"]) = (true.into(), store::locate(&file)?.into());
    result["url"] = json!(address(&format!("/screenshots/{}", shot.id)));
    let picture = if args.show == Some(true) { store::read(file)? } else { None };
    with_picture(result, picture.into_iter().map(|bytes| (bytes, shot.size)))
}

fn open(screen: Screen, url: Option<&str>) -> Result<Page> {
    let page = session::open_signed_in(&screen.tab()?)?;
    url.map(|url| page.goto(url)).transpose().map(|_| page)
}

/// Returns it with a warning, if it has one.
fn take(
    page: &Page,
    args: &Capture,
    of: Option<&Recording>,
    hiding: &Hiding,
) -> Result<(Screenshot, Option<&'static str>)> {
    let picture = page.picture(&pictures::options())?;
    let mut shot = Screenshot::new(args.title.as_deref().unwrap_or_default(), page.facts()?)?;
    (shot.tool_id, shot.recording_id) = match of {
        Some(recording) => (recording.tool_id.clone(), Some(recording.id.clone())),
        None => (products::at(&shot.url)?.map(|product| product.id), None),
    };
    let is_searched = shot.store(picture, hiding)?;
    Ok((shot, (!is_searched).then_some(hiding::UNSEARCHED)))
}

fn during(mut session: Session, args: &Capture, url: Option<String>) -> Result<(Screenshot, Value)> {
    let page = if url.is_some() { open(session.recording.screen, url.as_deref())? } else { session.page()? };
    let recording = &mut session.recording;
    let (shot, warning) = take(&page, args, Some(recording), &recording.hiding)?;
    let delivery = workspace::deliver(recording, [Update::Screenshot { id: shot.id.clone(), tool_id: None }])?;
    let result = json!({
        "screenshotId": delivery.answer(|update| matches!(update, Update::Screenshot { .. }), "id").unwrap_or(&json!(shot.id)),
        "notice": session.notice,
        "warning": warning,
        "downloads": session.late_downloads,
        "workspaceWarning": delivery.warning(),
    });
    Ok((shot, result))
}

/// With no recording in progress and no address, it is of the page where the last recording ended.
fn alone(args: &Capture, url: Option<String>) -> Result<(Screenshot, Value)> {
    let recordings = Recording::all()?;
    let last = recordings.first().map(|it| it.recorder.url.clone()).filter(|url| url.starts_with("http"));
    let notice = url.is_none().then(|| match &last {
        Some(last) => format!(
            "No recording is in progress, so this is {last}, where the last one ended. `url` names another page."
        ),
        None => "No page is open, so the picture is blank. Give `url`.".into(),
    });
    let url = url.or(last);
    let (product, mut hiding) = (products::at(url.as_deref().unwrap_or_default())?, Hiding::default());
    Config::load()?.add_hidden(&mut hiding)?;
    for recording in
        recordings.iter().filter(|it| product.as_ref().is_some_and(|product| it.tool_id.as_ref() == Some(&product.id)))
    {
        hiding.rules.extend(recording.hiding.all().cloned());
    }
    let (shot, warning) = take(&open(Screen::usual()?, url.as_deref())?, args, None, &hiding)?;
    let sent = Workspace::configured()?.map(|workspace| workspace.send_screenshot(&shot.id, None)).transpose();
    let theirs = sent.as_ref().ok().and_then(|reply| reply.as_ref()?.get("id").cloned());
    let unsent = sent.err().map(|error| format!("Not sent to the workspace. {error} It is kept on this machine."));
    let result = json!({ "screenshotId": theirs.unwrap_or(json!(shot.id)), "notice": notice, "warning": warning, "workspaceWarning": unsent });
    Ok((shot, result))
}
