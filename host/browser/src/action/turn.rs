//! What every action has: its turn in the tab, the guard on its target, and its outcome.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use backlot_driver::Approval;
use backlot_policy::{Destructive, origin_of};
use backlot_shapes::Result;
use backlot_shapes::browser::{ActOptions, Element, Outcome, failure};
use futures::future::try_join_all;
use serde_json::{Value, json};
use tokio::sync::MutexGuard;
use tokio::time::Instant;
use url::Url;

use super::keyboard;
use crate::cdp::REPLACED;
use crate::family::Family;
use crate::observe::locate::{Aimed, Request, aim, named};
use crate::safety::destructive::{in_plain_words, permit};
use crate::tab::Tab;
use crate::tab::state::Acting;

pub const TARGET_PATIENCE: Duration = Duration::from_secs(10);
/// How long what an action set off is waited for.
pub const SETTLING_TIME: Duration = Duration::from_secs(13);

/// A tab's turn for one action. What happens in the tab meanwhile counts as that action's effects.
pub struct Turn<'a> {
    pub family: &'a Family,
    pub tab: &'a Arc<Tab>,
    pub options: &'a ActOptions,
    pub began: Instant,
    /// The keys held for the mouse.
    pub modifiers: u8,
    pub outcome: Outcome,
    /// What a person has agreed to for this action.
    approvals: Vec<String>,
    /// It has come to something that one of those is for.
    is_approved: AtomicBool,
    _exclusive: MutexGuard<'a, ()>,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.tab.update(|state| {
            state.acting = None;
            state.traffic.set_typing(false);
        });
    }
}

impl<'a> Turn<'a> {
    /// Waits for the tab's earlier actions to end.
    pub async fn take(family: &'a Family, tab: &'a Arc<Tab>, options: &'a ActOptions) -> Result<Self> {
        let modifiers = options
            .modifiers
            .iter()
            .try_fold(0, |all, name| keyboard::modifier(name, family.chrome.system).map(|bit| all | bit))?;
        let exclusive = tab.input.reserve().await;
        let approvals = tab.update(|state| std::mem::take(&mut state.approvals));
        tab.check_open()?;
        family.downloads.hold();
        family.chrome.restore_window(&tab.target).await;
        let (began, outcome) = (Instant::now(), Outcome::default());
        Ok(Self {
            family,
            tab,
            options,
            began,
            modifiers,
            outcome,
            approvals,
            is_approved: false.into(),
            _exclusive: exclusive,
        })
    }

    pub fn deadline(&self, usual: Duration) -> Instant {
        Instant::now() + self.options.timeout_ms.map_or(usual, |time| Duration::from_millis(time.into()))
    }

    /// From here on, what happens is the action's doing.
    pub fn begin(&mut self) -> Result<()> {
        let confirmed = match self.tab.gate().browser()?.destructive {
            Destructive::Confirm => self.options.confirm,
            // Whoever agreed to the click has answered the page's own "Are you sure?".
            Destructive::Ask => self.is_approved.load(Ordering::Relaxed),
            rule => rule == Destructive::Allow,
        };
        let acting = Acting { answers: self.options.dialogs.iter().cloned().collect(), confirmed, ..Acting::default() };
        self.tab.update(|state| {
            state.last_set_off = self.outcome.element.as_ref().map(in_plain_words);
            state.acting = Some(acting);
            state.late_downloads.clear();
            state.traffic.input();
        });
        self.began = Instant::now();
        Ok(())
    }

    /// Fails if it sent a form that the policy kept in the browser.
    pub fn finish(mut self) -> Result<Outcome> {
        self.tab.update(|state| state.acting.as_mut()?.denied_form.take()).map_or(Ok(()), Err)?;
        let (url, title, mut effects, closed) = self.tab.update(|state| {
            let effects = state.acting.take().unwrap_or_default().effects;
            (state.top().url.clone(), state.title.clone(), effects, state.closed.is_some())
        });
        effects.closed = closed;
        let open = self.family.tabs.open();
        effects.opened.retain(|id| open.iter().any(|tab| tab.id == *id));
        Ok(Outcome { url, title, effects, ..std::mem::take(&mut self.outcome) })
    }

    /// Sends input events in one go. Input that opens a dialog, leaves the page or closes the tab has done its work.
    pub async fn send(&self, events: impl IntoIterator<Item = (&'static str, Value)>) -> Result<()> {
        let replies: Vec<_> = events.into_iter().map(|(method, event)| self.tab.session.call(method, event)).collect();
        match self.tab.patiently(try_join_all(replies)).await {
            Err(error) if [failure::DIALOG, REPLACED].contains(&error.kind) => Ok(()),
            Err(error) if error.kind == failure::CLOSED && self.tab.session.is_connected() => Ok(()),
            result => result.map(drop),
        }
    }

    /// Fails if one of these looks destructive, unless the grant and the caller allow that.
    pub fn guard<'e>(&self, elements: impl IntoIterator<Item = &'e Element>) -> Result<()> {
        // An icon says less than the button that it is in.
        let destructive = elements.into_iter().filter(|element| element.destructive);
        let Some(element) = destructive.min_by_key(|element| element.name.is_empty()) else { return Ok(()) };
        let what = format!("the {}", named(element));
        self.permit(&what, &in_plain_words(element), json!({ "element": element }))
    }

    /// Puts something destructive to the grant. `what` names it for the caller, and `plainly` for a person.
    pub fn permit(&self, what: &str, plainly: &str, detail: Value) -> Result<()> {
        let (url, loaded) = (self.tab.url(), self.tab.state().loaded);
        let place = Url::parse(&url).map(|url| format!("{}{:.200}", origin_of(&url), url.path())).unwrap_or_default();
        // An approval is for this element, with these words around it, in this document.
        let key = backlot_base::digest(json!([self.tab.id, loaded, url, what, plainly]).to_string().as_bytes());
        let is_approved = self.approvals.contains(&key);
        self.is_approved.fetch_or(is_approved, Ordering::Relaxed);
        let approval = (!is_approved).then(|| Approval { key, what: format!("{plainly}, on {place}") });
        permit(&self.tab.gate(), self.options.confirm, approval, what, detail)
    }

    /// Readies a target, puts it to the guard if `sets_off`, and takes the picture.
    pub async fn prepare(&mut self, request: &Request, sets_off: bool, deadline: Instant) -> Result<Aimed> {
        let aimed = aim(self.tab, request, deadline).await?;
        let own = Some(&aimed.element).filter(|_| sets_off);
        let triggers = aimed.triggers.iter().filter(|_| sets_off || request.key.is_some() || request.need == "check");
        self.guard(own.into_iter().chain(triggers)).inspect_err(|_| aimed.view.notify("standDown"))?;
        if let Some(options) = &self.options.picture {
            self.outcome.picture = Some(self.family.camera.capture(self.tab, options, None).await?);
        }
        (self.outcome.element, self.outcome.point) = (Some(aimed.element.clone()), aimed.point);
        self.begin()?;
        Ok(aimed)
    }
}
