//! Taking a tab to another document.

use std::sync::Arc;
use std::time::Duration;

use backlot_shapes::browser::{ActOptions, Answer, Outcome};
use backlot_shapes::{Error, Result};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::settle::Input;
use super::turn::{SETTLING_TIME, Turn};
use super::unreachable::explain;
use crate::cdp::Fields;
use crate::family::Family;
use crate::tab::Tab;
use crate::tab::state::{Challenge, Load};

const SERVER_PATIENCE: Duration = Duration::from_secs(20);
/// What is left of a call for the page to load in, if its server took all of the time.
const LOADING_TIME: Duration = Duration::from_secs(4);

pub async fn navigate(family: &Family, tab: &Arc<Tab>, url: &str, options: &ActOptions) -> Result<Outcome> {
    let mut url = tab.gate().visit(url.trim())?;
    family.logins.take_from(&mut url, &family.secrets)?;
    if let Some(loan) = &family.loan {
        loan.extend_to(&url).await?;
    }
    let mut turn = Turn::take(family, tab, options).await?;
    turn.leave("Page.navigate", json!({ "url": url }), url.as_str()).await?;
    turn.finish()
}

impl Turn<'_> {
    pub async fn reload(&mut self) -> Result<()> {
        if self.tab.state().posted {
            let what = "a reload that sends the page's form again";
            self.permit(what, what, json!({ "url": self.tab.url() }))?;
        }
        self.leave("Page.reload", json!({}), &self.tab.url()).await
    }

    /// Moves through the tab's history.
    pub async fn travel(&mut self, by: i64) -> Result<()> {
        let history = self.tab.session.call("Page.getNavigationHistory", json!({})).await?;
        let index = history["currentIndex"].as_i64().and_then(|index| usize::try_from(index + by).ok());
        let entry = index.map(|index| &history["entries"][index]).filter(|entry| entry.text("url").starts_with("http"));
        let way = if by < 0 { "back" } else { "forward" };
        let entry = entry.ok_or_else(|| Error::invalid(format!("There is no page to go {way} to.")))?;
        self.tab.gate().visit(entry.text("url"))?;
        self.leave("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] }), entry.text("url")).await
    }

    async fn leave(&mut self, method: &'static str, params: Value, url: &str) -> Result<()> {
        let (tab, deadline) = (self.tab, self.deadline(SERVER_PATIENCE));
        if tab.update(|state| state.dialog.take()).is_some() {
            let _ = tab.answer_dialog(&Answer::default()).await;
        }
        self.begin()?;
        tab.update(|state| state.frames[0].set_load(Load::Requested));
        let answered = async {
            let reply = tab.session.call(method, params).await;
            tab.until_by(self.began + LOADING_TIME, |state| state.top().load() != Load::Requested).await;
            tab.until_by(deadline + LOADING_TIME, |state| state.top().load() != Load::Started).await;
            tab.check_open().and(reply)
        };
        let Ok(reply) = timeout_at(deadline, answered).await else {
            tab.session.tell("Page.stopLoading", json!({}));
            tab.update(|state| state.frames[0].set_load(Load::Done));
            let waited = self.began.elapsed().as_secs();
            return Err(Error::timeout(format!(
                "{url:.300} did not answer within {waited} s. Check it, and try again."
            )));
        };
        self.check_arrival(&reply?, url)?;
        self.settle(None, Input::Other, (deadline + LOADING_TIME).min(Instant::now() + SETTLING_TIME)).await;
        tab.check_open()?;
        if let Some(options) = self.options.picture.as_ref().filter(|_| tab.check_running().is_ok()) {
            self.outcome.picture = Some(self.family.camera.picture(tab, options).await?);
        }
        Ok(())
    }

    fn check_arrival(&self, reply: &Value, url: &str) -> Result<()> {
        let (gate, state) = (self.tab.gate(), self.tab.state());
        let blocked = state.acting.as_ref().and_then(|acting| acting.effects.blocked.first());
        let certificate = state.acting.as_ref().and_then(|acting| acting.refused_certificate.as_ref());
        let is_new = state.acting.as_ref().is_some_and(|acting| acting.effects.navigated);
        match state.next_challenge.as_ref().or(state.challenge.as_ref().filter(|_| is_new)) {
            Some(Challenge::Unmet(error)) => return Err(error.clone()),
            Some(Challenge::Asked) => return Ok(()),
            None => {}
        }
        match (reply.text("errorText"), blocked, certificate) {
            ("" | "net::ERR_HTTP_RESPONSE_CODE_FAILURE", ..) => Ok(()),
            (_, Some(blocked), _) => gate.visit(blocked).map(drop),
            (_, _, Some((address, cause))) => Err(explain(&gate, address, cause)),
            // A download, or an answer with no content, leaves the page as it is.
            ("net::ERR_ABORTED", ..) => Ok(()),
            // It may be where a redirect led that failed.
            (cause, ..) => Err(explain(&gate, if is_new { &state.top().url } else { url }, cause)),
        }
    }
}
