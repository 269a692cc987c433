//! Giving files to a page.

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{ActOptions, Button, Outcome, Target};
use backlot_shapes::{Error, OrError, Result};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::time::Instant;

use super::settle::Input;
use super::turn::{SETTLING_TIME, TARGET_PATIENCE, Turn};
use crate::cdp::Session;
use crate::family::Family;
use crate::observe::locate::{Aimed, Request, named};
use crate::tab::Tab;
use crate::tab::state::State;

const CHOOSER_PATIENCE: Duration = Duration::from_secs(3);

/// Gives the page copies of these files, each with its name. The browser is never told where the originals are.
pub async fn upload(
    family: &Family,
    tab: &Arc<Tab>,
    files: Vec<(String, File)>,
    target: &Target,
    options: &ActOptions,
) -> Result<Outcome> {
    if !family.chrome.local {
        return Err(Error::unavailable("The browser of BACKLOT_BROWSER_ENDPOINT cannot read this machine's files."));
    }
    tokio::fs::create_dir_all(&family.chrome.transfers).await?;
    let mut paths = Vec::new();
    for (name, file) in files {
        let folder = TempDir::with_prefix_in("upload-", &family.chrome.transfers)?;
        let mut copy = tokio::fs::File::create(folder.path().join(&name)).await?;
        tokio::io::copy(&mut tokio::fs::File::from_std(file), &mut copy).await.or_failed(format_args!("{name}"))?;
        paths.push(folder.path().join(name));
        family.keep_upload(folder);
    }

    let mut turn = Turn::take(family, tab, options).await?;
    let aimed = turn.prepare(&Request::new(target, "upload"), true, turn.deadline(TARGET_PATIENCE)).await?;
    let (session, mut input, takes_several) = turn.file_input(&aimed).await?;
    if paths.len() > 1 && !takes_several {
        return Err(Error::invalid(format!("The {} takes only one file.", named(&aimed.element))));
    }
    input["files"] = json!(paths);
    tab.patiently(session.call("DOM.setFileInputFiles", input)).await?;
    turn.settle(Some(&aimed.view), Input::Command, Instant::now() + SETTLING_TIME).await;
    turn.finish()
}

impl Turn<'_> {
    /// The target, or the input whose chooser a click on it opens: its session, its node, and whether it takes several.
    async fn file_input(&self, aimed: &Aimed) -> Result<(Session, Value, bool)> {
        let (tab, world) = (self.tab, &aimed.view.world);
        if aimed.point.is_none() {
            let input =
                tab.patiently(world.call("() => globalThis.backlot.currentElement()", json!([]), false)).await?;
            let takes_several = aimed.element.attributes.contains_key("multiple");
            return Ok((world.session.clone(), json!({ "objectId": input["objectId"] }), takes_several));
        }
        let intercept =
            |enabled| world.session.call("Page.setInterceptFileChooserDialog", json!({ "enabled": enabled }));
        tab.patiently(intercept(true)).await?;
        let clicked = self.click(aimed, Button::Left, 1).await;
        let has_opened = |state: &State| state.acting.as_ref().is_some_and(|it| it.chooser.is_some());
        tab.until_by(Instant::now() + CHOOSER_PATIENCE, has_opened).await;
        drop(intercept(false));
        clicked?;
        let (session, chooser) = tab.update(|state| state.acting.as_mut()?.chooser.take()).ok_or_else(|| {
            Error::invalid(format!(
                "A click on the {} opened no file chooser. Name the file input.",
                named(&aimed.element)
            ))
        })?;
        Ok((session, json!({ "backendNodeId": chooser["backendNodeId"] }), chooser["mode"] == "selectMultiple"))
    }
}
