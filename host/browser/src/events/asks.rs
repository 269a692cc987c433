//! What a page asks of the browser's own dialogs: a permission, or to be printed. `asks.js` holds such a call back.

use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{Answer, Dialog, Download, Happening, PdfOptions};
use backlot_shapes::{Error, Result};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::network::note_download;
use crate::cdp::world::Context;
use crate::family::Family;
use crate::tab::Tab;
use crate::tab::asks::{PermissionRequest, Wanted, call_page};
use crate::tab::state::push_some;

/// How long an action waits for what it made the page ask for.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ask {
    Permission(Wanted),
    Print { title: String },
}

/// Takes in a call from the page's own world. It may be forged, which gains the page nothing.
pub fn asked(family: &Arc<Family>, tab: &Arc<Tab>, page: Context, is_allowed: bool, payload: &str) {
    let Ok(ask) = serde_json::from_str(payload) else { return };
    let (family, tab) = (family.clone(), tab.clone());
    // Who has a plugin's script in their window is trying their own page.
    let is_persons = family.is_attended() && !family.recorder.is_live();
    let is_ours = is_allowed && !is_persons && tab.state().asks.has_room();
    if is_ours {
        tab.update(|state| state.asks.begin(Instant::now() + PATIENCE));
    }
    tokio::spawn(async move {
        match ask {
            Ask::Print { .. } if !is_ours => return drop(call_page(&page, "endPrint", json!(is_persons))),
            Ask::Permission(wanted) if !is_ours => return drop(call_page(&page, "resume", json!(wanted))),
            Ask::Print { title } => print(&family, &tab, &page, &title).await,
            Ask::Permission(wanted) => request(&family, &tab, page, wanted).await,
        }
        tab.update(|state| state.asks.end());
    });
}

/// Gives the page as a PDF download, since no plugin can reach the browser's dialog.
async fn print(family: &Family, tab: &Arc<Tab>, page: &Context, title: &str) {
    let title =
        family.secrets.redact_text(title).replace(|it: char| it.is_control() || "/\\:*?\"<>|".contains(it), " ");
    let name = format!("{:.100}.pdf", Some(title.trim()).filter(|it| !it.is_empty()).unwrap_or("page"));
    if let Some(id) = family.downloads.begin_own() {
        note_download(family, tab, Download { id: id.clone(), url: tab.url(), name });
        let printed = async {
            tab.patiently(call_page(page, "preparePrint", json!(null))).await?;
            family.camera.pdf(tab, &PdfOptions::default()).await
        };
        family.downloads.finish_own(&id, printed.await).await;
    }
    let _ = tab.patiently(call_page(page, "endPrint", json!(false))).await;
}

async fn request(family: &Arc<Family>, tab: &Arc<Tab>, page: Context, wanted: Wanted) {
    // An editor may look for more in the real clipboard, which has nothing to do with that text.
    if wanted == Wanted::ClipboardRead && tab.state().acting.as_ref().is_some_and(|acting| acting.has_pasted) {
        return drop(tab.patiently(call_page(&page, "refuse", json!(wanted))).await);
    }
    let state = permission_state(tab, wanted, false).await;
    let is_open = state.as_deref() == Ok("prompt");
    if is_open && !family.is_attended() {
        let request = PermissionRequest { wanted, page };
        let dialog = request.dialog();
        return tab.update(|state| {
            state.note(|effects| push_some(&mut effects.dialogs, dialog));
            state.asks.add(request);
        });
    }
    drop(call_page(&page, "resume", json!(wanted)));
    if family.recorder.is_live() {
        let (family, tab, dialog) = (family.clone(), tab.clone(), PermissionRequest { wanted, page }.dialog());
        // What the profile remembers is the person's answer too, and a run may be in another.
        tokio::spawn(async move {
            let state = if is_open { permission_state(&tab, wanted, true).await } else { state };
            if let Some(state) = state.ok().filter(|state| state != "prompt") {
                let answer = Some(Answer { accept: state == "granted", text: None });
                family.recorder.record(&tab, Happening::Dialog(Dialog { answer, ..dialog }));
            }
        });
    }
}

/// `granted`, `denied` or `prompt`. With `once_decided`, it waits for as long as the document lasts.
async fn permission_state(tab: &Tab, wanted: Wanted, once_decided: bool) -> Result<String> {
    let world = tab.state().top().world.clone().ok_or_else(|| Error::failed("The page is between two documents."))?;
    let arguments = json!([{ "value": wanted }, { "value": once_decided }]);
    let state = world.call("(...request) => globalThis.backlot.permissionState(...request)", arguments, true).await?;
    Ok(state["value"].as_str().unwrap_or_default().into())
}
