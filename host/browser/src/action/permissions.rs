//! Answering a page's request for a permission.

use std::sync::atomic::Ordering;

use backlot_shapes::browser::{Answer, Dialog};
use backlot_shapes::{Error, Result};
use serde_json::json;
use tokio::time::Instant;

use super::settle::Input;
use super::turn::{SETTLING_TIME, Turn};
use crate::tab::asks::call_page;

impl Turn<'_> {
    /// Answers the oldest, for as long as the family lasts.
    pub async fn answer_permission(&mut self, answer: &Answer) -> Result<()> {
        let oldest = self.tab.state().asks.requests.first().cloned();
        let oldest = oldest.ok_or_else(|| Error::not_found("No dialog is open."))?;
        if answer.accept {
            self.tab.gate().check_permission(oldest.wanted.into())?;
        }
        self.begin()?;
        let (origin, setting) =
            (self.tab.state().top().origin.clone(), if answer.accept { "granted" } else { "denied" });
        let mut request = json!({ "permission": { "name": oldest.wanted }, "setting": setting, "origin": origin });
        if let Some(context) = &self.family.context {
            request["browserContextId"] = context.as_str().into();
        }
        self.family.has_set_permissions.store(true, Ordering::Relaxed);
        self.family.chrome.root.call("Browser.setPermission", request).await?;
        let answered: Vec<_> = self.tab.update(|state| {
            state.note(|effects| effects.dialogs.push(Dialog { answer: Some(answer.clone()), ..oldest.dialog() }));
            state.asks.requests.extract_if(.., |request| request.wanted == oldest.wanted).collect()
        });
        for request in answered {
            let _ = self.tab.patiently(call_page(&request.page, "resume", json!(request.wanted))).await;
        }
        self.settle(None, Input::Command, Instant::now() + SETTLING_TIME).await;
        Ok(())
    }
}
