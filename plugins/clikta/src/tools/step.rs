//! What every action goes through: its note, its step, and the report of what it caused.

use backlot_flow::{Step, StepAction};
use backlot_sdk::browser::{Act, ActOptions, Action, Outcome, Page, Target};
use backlot_sdk::prelude::*;
use url::Url;

use super::{changes, reply};
use crate::recording::{MAX_NOTE, checked_text};
use crate::session::Session;
use crate::workspace::{self, Update};
use crate::{downloads, pictures, wording};

pub fn options(confirm: Option<bool>) -> ActOptions {
    ActOptions { confirm: confirm.unwrap_or(false), picture: Some(pictures::options()), ..ActOptions::default() }
}

/// One call that acts on the page.
pub struct Turn {
    pub session: Session,
    /// Why it is done, if the caller has said.
    pub note: String,
    /// The page's outline before the action.
    before: Option<String>,
}

impl Turn {
    pub fn take(note: Option<&str>) -> Result<Self> {
        let session = Session::current()?;
        let note = checked_text("The note", note.unwrap_or_default(), MAX_NOTE)?;
        checked_text(
            "With the notes before it, the note",
            &format!("{}\n{note}", session.recording.ending.note),
            MAX_NOTE,
        )?;
        Ok(Self { note: if session.is_aside() { String::new() } else { note }, session, before: None })
    }

    /// Call it just before acting.
    pub fn look_at(&mut self, page: &Page) {
        self.before = changes::outline(page);
    }

    /// Stores a step with its note.
    pub fn add(&mut self, page: &Page, step: Step, outcome: &Outcome) -> Result<Option<usize>> {
        self.session.add_note(&self.note)?;
        let reversal = reversal(&step.action, outcome);
        let number = self.session.add(page, step, outcome)?;
        if number.is_some() && reversal.is_some() {
            self.session.recording.recorder.reversal = reversal;
            self.session.recording.save()?;
        }
        Ok(number)
    }

    /// Does something in the current tab that gives a step, and answers with the target's label under `field`.
    pub fn perform(
        mut self,
        field: &str,
        action: impl FnOnce(&Page) -> Result<(Option<Step>, Outcome)>,
    ) -> Result<Reply> {
        self.session.check_room()?;
        let page = self.session.page_to_act_on()?;
        self.look_at(&page);
        let (step, outcome) = action(&page)?;
        let step =
            step.ok_or_else(|| Error::failed("It was done, but the page did not say to what, so it is no step."))?;
        let number = self.add(&page, step, &outcome)?;
        let mut result = self.report(&page, number, &outcome)?;
        result[field] = json!(outcome.element.as_ref().map(wording::label));
        reply(result)
    }

    pub fn act(self, field: &str, action: Action, target: Target, confirm: Option<bool>) -> Result<Reply> {
        self.perform(field, |page| {
            let outcome = page.act(action.clone(), target, &options(confirm))?;
            Ok((Step::performed(&action, &outcome), outcome))
        })
    }

    /// Sends the step to the workspace, and says what the action caused.
    pub fn report(&mut self, page: &Page, step: Option<usize>, outcome: &Outcome) -> Result<Value> {
        let note = (!self.note.is_empty()).then(|| Update::Note { text: self.note.clone(), timestamp: system::now() });
        let session = &mut self.session;
        let delivery = workspace::deliver(
            &mut session.recording,
            step.map(|step| Update::Event { step }).into_iter().chain(note),
        )?;
        let effects = &outcome.effects;
        let has_other_tab = effects.closed || !effects.opened.is_empty();
        let now = if has_other_tab { session.any_page()? } else { page.clone() };
        let is_waiting = effects.dialogs.iter().any(|dialog| dialog.answer.is_none());
        let changes = changes::outline(&now)
            .and_then(|after| changes::account(self.before.as_deref().unwrap_or_default(), &after, outcome));
        let saved = effects.downloads.iter().map(|download| downloads::save(&session.recording, page, download));
        let downloads: Vec<_> = session.late_downloads.iter().cloned().chain(saved).collect();
        Ok(json!({
                "ok": true,
                "eventOrder": delivery.answer(|update| matches!(update, Update::Event { .. }), "order").unwrap_or(&json!(step)),
                "recorded": session.is_aside().then_some(false),
                "url": if has_other_tab { now.info()?.map(|tab| tab.url) } else { effects.navigated.then(|| outcome.url.clone()) },
                "tab": (has_other_tab && !session.is_aside()).then_some(session.recording.recorder.current + 1),
            "status": effects.status.filter(|status| *status >= 400),
            "stillLoading": effects.busy.then_some(true),
            "messages": effects.messages,
            "invalid": effects.invalid,
            "failedRequests": effects.failed_requests,
            "blocked": effects.blocked,
            "writesDeniedByPolicy": effects.denied_writes,
            "downloads": downloads,
            "dialogs": effects.dialogs,
            "changes": changes,
            "next": is_waiting.then_some("A dialog is open. Answer it with clikta_act: accept or dismiss."),
            "notice": session.notice,
            "workspaceWarning": delivery.warning(),
        }))
    }
}

/// What would give a field back what it held before a step.
fn reversal(action: &StepAction, outcome: &Outcome) -> Option<Act> {
    let element = outcome.element.as_ref().filter(|element| element.state.secret.is_none())?;
    let before = element.state.value.clone().unwrap_or_default();
    let action = match action {
        StepAction::Type { value: Some(_) } => Action::fill(before),
        StepAction::Check { .. } => Action::Check { checked: element.state.checked? },
        StepAction::Choose { .. } if element.tag == "select" => Action::Choose { options: vec![before] },
        _ => return None,
    };
    Some(Act { action, target: Target::reference(&element.reference), ..Act::default() })
}

/// Navigates, and gives the step without any password that the address holds.
pub fn go_to(page: &Page, address: &str) -> Result<(Step, Outcome)> {
    let outcome = page.navigate(address, &options(None))?;
    Ok((Step::navigated(&without_credentials(address), &outcome), outcome))
}

fn without_credentials(address: &str) -> String {
    let Some(mut url) = Url::parse(address).ok().filter(|url| url.password().is_some() || !url.username().is_empty())
    else {
        return address.into();
    };
    url.set_password(None).and(url.set_username("")).map_or_else(|()| address.into(), |()| url.into())
}
