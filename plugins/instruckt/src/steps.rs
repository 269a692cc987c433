//! Repeats what the person did before a note, as far as that writes nothing.

use std::time::Duration;

use backlot_sdk::browser::{ActOptions, Action, Button, Page, Target, Verdict, WatchWrites, failure};
use backlot_sdk::prelude::*;

use crate::note::Note;
use crate::scripts;

/// How long an app may take to draw the element of the first step, and of each later one.
const PATIENCE_MS: [u32; 2] = [8000, 2000];
/// What the steps leave of the call's time, for looking.
const TIME_TO_LOOK: Duration = Duration::from_secs(8);

/// `Step` in `widget/types.d.ts`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Step {
    action: String,
    name: String,
    value: String,
    secret: bool,
    wrote: bool,
    stored: bool,
    target: Value,
}

impl Step {
    /// What to do, or why not to. `is_shared` says that the browser's storage is the person's own.
    fn plan(&self, is_shared: bool) -> Result<Action, &'static str> {
        match self.action.as_str() {
            _ if self.wrote => Err("it sent a write"),
            _ if self.stored && is_shared => Err("it changed what the browser stores"),
            _ if self.secret => Err("its value is a secret"),
            "click" => Ok(Action::CLICK),
            "right_click" => Ok(Action::Click { button: Button::Right, count: 1 }),
            "hover" => Ok(Action::Hover),
            "type" => Ok(Action::fill(&self.value)),
            "choose" => Ok(Action::Choose { options: vec![self.value.clone()] }),
            "press" => Ok(Action::Press { keys: self.value.clone() }),
            _ => Err("this Backlot does not know its action"),
        }
    }
}

/// How the steps fared.
#[derive(Default)]
pub struct Repeated {
    pub count: usize,
    /// Each that was left out, with the reason.
    pub skipped: Vec<String>,
}

pub fn repeat(page: &Page, note: &Note, is_shared: bool) -> Result<Repeated> {
    let steps: Vec<Step> = serde_json::from_value(note.get("context")["steps"].clone()).unwrap_or_default();
    let (mut repeated, mut has_looked) = (Repeated::default(), false);
    if note.get("context")["steps_cut"] == true {
        repeated.skipped.push("earlier steps, or keys such as arrows: the note does not keep them".into());
    }
    let targets = steps.iter().map(|step| &step.target).chain([&note.get("context")["identity"]]);
    let openers: Vec<_> = targets.map(|target| &target["opener"]).filter(|opener| opener.is_object()).collect();
    for step in &steps {
        let is_same_state = repeated.skipped.is_empty();
        let mut skip = |reason: &str| repeated.skipped.push(format!("{} {}: {reason}", step.action, step.name));
        let action = match step.plan(is_shared) {
            Ok(_) if system::remaining() < TIME_TO_LOOK => Err("there was no time left"),
            plan => plan,
        };
        let Ok(action) = action.map_err(&mut skip) else { continue };
        let patience = PATIENCE_MS[usize::from(std::mem::replace(&mut has_looked, true))];
        let patience = patience.min(system::remaining().as_millis() as u32 / 4);
        let Some(selectors) =
            page.evaluate(&scripts::proof("locate", &json!([step.target, patience, is_same_state])))?
        else {
            skip("its element was not found");
            continue;
        };
        // Only now, since an app may load its data by POST.
        forbid_writes(page)?;
        let target = Target { alternatives: vec![selectors], ..Target::default() };
        // A "Delete" that opened a question has deleted nothing.
        let confirm =
            openers.iter().any(|it| ["selectors", "marks", "rows"].iter().all(|of| it[of] == step.target[of]));
        match page.act(action, target, &ActOptions { confirm, timeout_ms: Some(patience), ..ActOptions::default() }) {
            Err(error) if error.kind == failure::UNCONFIRMED => skip("it looks destructive"),
            Ok(_) => repeated.count += 1,
            Err(error) => skip(&error.message),
        }
    }
    Ok(repeated)
}

/// A step that wrote nothing for the person may write now, after a change of the code.
fn forbid_writes(page: &Page) -> Result<()> {
    page.hold_writes(&WatchWrites { silent_close: true, ..WatchWrites::default() }, |write| {
        if write.operation.starts_with("query") { Verdict::Release } else { Verdict::Drop }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_that_changed_storage_is_repeated_only_in_a_browser_that_is_thrown_away() {
        let step = Step { action: "click".into(), stored: true, ..Step::default() };
        assert_eq!((step.plan(false).is_ok(), step.plan(true).is_ok()), (true, false));
        assert!(Step { wrote: true, ..step }.plan(false).is_err());
    }
}
